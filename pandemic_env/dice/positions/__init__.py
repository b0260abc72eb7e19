"""Positions of the dice game, as plain JSON."""
