"""The board game's rules, as a machine that stops at decisions. Start at `flow/turn.py`.

Imports run one way. The files here are the state and the rules that every box shares. Each box's
folder builds on them, and on no other box. `flow/` puts them all together into a game.

Throughout, `s` is the `State`, and `f` is the frame on top of its stack: the step, move or Event
that is under way (see `kinds.py`). A set of spaces, cards, colours or seats is the bits of an
integer (`core/bits.py`), and a tally is several small counts packed into one (`core/tally.py`).
"""
