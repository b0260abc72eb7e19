"""The course of a game: its set-up, the steps of a turn, and the machine that runs them.

These modules put the shared rules and those of every box together, so only they import a box.
"""
