"""The scene of the board game."""
