"""Positions: a game at an action prompt, as plain JSON."""
