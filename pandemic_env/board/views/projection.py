"""The one place where a game becomes what a seat knows of it."""

from mypy_extensions import i64

from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.infection_deck import add_layer
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.windows import holdings, passed_over_bits
from pandemic_env.core.bits import has


def project(s: State, viewer: i64, known: State) -> None:
    """Fill `known` with the public state and the viewer's own secrets.

    `known` must never have held more than a view, so that its decks and its random streams are
    blank.
    """
    known.load_public(s)
    visible: i64 = 0
    for seat in s.seats:
        if has(seat.audience, viewer):
            known.seats[seat.index].load_secrets(seat)
            visible |= passed_over_bits(seat, holdings(seat))
    if (
        s.bioterrorist is not None
        and known.bioterrorist is not None
        and viewer == s.bioterrorist.index
    ):
        known.bioterrorist.load_secrets(s.bioterrorist)
    if s.variant.teams:
        known.teams[viewer // 2].load_secrets(s.teams[viewer // 2])
    if has(s.planners, viewer):
        known.plan = s.plan
    known.declined = s.declined & visible
    known.waiting = s.waiting & visible
    known.load_stack(s, _visible_frames(s, viewer))


def _visible_frames(s: State, viewer: i64) -> i64:
    """How many frames, from the bottom of the stack, the viewer may know of."""
    if s.ending:
        return 0
    top = s.stack[-1]
    # A window would reveal who holds an Event, and the Bio-Terrorist's move what he is about to do.
    his_move = top.seat == s.variant.players and kinds.KINDS[top.kind].continues
    if (top.kind == kinds.WINDOW or his_move) and not has(s.variant.audiences[top.seat], viewer):
        return len(s.stack) - 1
    return len(s.stack)


def tidy(known: State) -> None:
    """Put the memories of the Infection deck in a standard form, so that equal views are equal."""
    add_layer(known, 0)
    for seat in known.seats:
        if seat.memory is not None and seat.memory.agrees_with(known.memory):
            seat.memory = None
