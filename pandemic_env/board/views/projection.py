"""The one place where a game becomes what a seat knows of it."""

from mypy_extensions import i64

from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.infection_deck import add_layer
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.windows import holdings, marks
from pandemic_env.core.bits import has


def project(s: State, viewer: i64, known: State) -> None:
    """Fill `known` with the public state and the viewer's own secrets.

    `known` is a state that has never held more than a view, so its decks and its chance are blank.
    """
    known.load_public(s)
    in_sight: i64 = 0
    for seat in s.seats:
        if has(seat.audience, viewer):
            known.seats[seat.index].load_secrets(seat)
            in_sight |= marks(seat, holdings(seat))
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
    known.declined = s.declined & in_sight
    known.waiting = s.waiting & in_sight
    known.load_stack(s, _frames_in_sight(s, viewer))


def _frames_in_sight(s: State, viewer: i64) -> i64:
    if s.ending:
        return 0
    top = s.stack[-1]
    # A window shows who holds an Event, and a move of the Bio-Terrorist's what he is about to do.
    his_move = top.seat == s.variant.players and kinds.KINDS[top.kind].continues
    if (top.kind == kinds.WINDOW or his_move) and not has(s.variant.audiences[top.seat], viewer):
        return len(s.stack) - 1
    return len(s.stack)


def tidy(known: State) -> None:
    """Give equal knowledge of the Infection deck one form, however it came about."""
    add_layer(known, 0)
    for seat in known.seats:
        if seat.memory is not None and seat.memory.agrees_with(known.memory):
            seat.memory = None
