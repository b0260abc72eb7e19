"""The rules of the dice game. Start reading at `turn.py`."""
