"""The scene of the dice game."""
