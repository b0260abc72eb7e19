"""The rules, as a machine that stops at decisions. Start reading at `flow/turn.py`.

Imports run one way. The files here are the state and the rules that every box shares. Each box's
folder builds on them, and on no other box. `flow/` puts them all together into a game.
"""
