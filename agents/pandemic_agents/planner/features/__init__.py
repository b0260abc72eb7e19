"""The inputs of the planner's value networks. `board.py` and `dice.py` put each game's together."""
