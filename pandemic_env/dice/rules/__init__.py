"""The rules of the dice game. Start reading at `turn.py`.

Throughout, `s` is the `State`, and `f` is the frame on top of its stack: the step, move or Event
that is under way (see `kinds.py`). A set of regions, colours, faces or seats is the bits of an
integer (`core/bits.py`), and a group of dice is a tally: several small counts packed into one
integer (`core/tally.py`).
"""
