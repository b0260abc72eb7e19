"""The network that plays the board game, and the policy made from it."""
