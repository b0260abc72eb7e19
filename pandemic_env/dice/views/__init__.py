"""Observations of the dice game."""
