"""The second step of a turn: draw Player cards, and resolve Epidemics."""

from typing import Final, final

from pandemic_env.board.data import events, roles
from pandemic_env.board.data.world import NOWHERE
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.epidemics import infect_bottom_city
from pandemic_env.board.rules.hands import enforce_hand_limit
from pandemic_env.board.rules.infection_deck import intensify
from pandemic_env.board.rules.kinds import Kind, register
from pandemic_env.board.rules.on_the_brink import virulent_strain
from pandemic_env.board.rules.player_deck import AFTER_WINDOW, draw_cards
from pandemic_env.board.rules.state import LAST_MARKER_SPACE, State
from pandemic_env.board.rules.windows import (
    AFTER_EPIDEMIC,
    BEFORE_DRAW,
    BEFORE_INTENSIFY,
    BETWEEN_EPIDEMICS,
    interrupted,
)
from pandemic_env.core.bits import has
from pandemic_env.core.frames import NOBODY, Frame

_DRAW: Final = 0
_FIRST_EPIDEMIC: Final = 1
_LATER_EPIDEMICS: Final = 2


@final
class DrawCards(Kind):
    """Draw `f.number` cards at once, and resolve them.

    Emergency Events go first, then Mutation Events, then Epidemics, and then the hand limit.
    `f.step` is the stage: AFTER_WINDOW if a window comes first, _DRAW, _FIRST_EPIDEMIC once the
    cards are drawn, and _LATER_EPIDEMICS once one has begun. `f.cards` is the Mutation Events that
    were in the deck before the draw, which shows which were drawn.
    """

    def run(self, s: State, f: Frame) -> bool:
        seat = s.seats[f.seat]
        if f.step == AFTER_WINDOW:
            if not interrupted(s, BEFORE_DRAW):
                f.step = _DRAW
        elif f.step == _DRAW:
            f.step, f.cards = _FIRST_EPIDEMIC, s.mutation_events
            draw_cards(s, seat, f.number)
        elif s.emergency_deck is not None and s.emergency_deck.drawn:
            s.push(kinds.EMERGENCY_EVENTS, f.seat)
        elif f.cards != s.mutation_events:
            s.push(kinds.MUTATION_EVENTS, f.seat).number = f.cards & ~s.mutation_events
            f.cards = s.mutation_events
        elif len(s.unresolved) == 0:
            s.pop()
            enforce_hand_limit(s, seat)
        elif f.step == _FIRST_EPIDEMIC or not interrupted(s, BETWEEN_EPIDEMICS):
            f.step = _LATER_EPIDEMICS
            s.push(kinds.EPIDEMIC, f.seat).number = s.unresolved[0]
            s.unresolved = s.unresolved[1:]
        return False


@final
class Epidemic(Kind):
    """Increase, Infect and Intensify.

    `f.number` is the Epidemic card. `f.step` is 0 at first, and 1 once the city `f.space` has been
    infected.
    """

    def run(self, s: State, f: Frame) -> bool:
        if f.step == 0:
            f.step = 1
            s.something_happened()
            s.infection_marker = min(s.infection_marker + 1, LAST_MARKER_SPACE)
            f.space = infect_bottom_city(s, "the Epidemic strikes {space}")
            if s.variant.virulent_strain and not s.ending:
                virulent_strain.activate_card(s, f.number)
        elif not interrupted(s, BEFORE_INTENSIFY):
            s.pop()
            virulent_strain.immediate_effect(s, f.number)
            if not s.ending:
                intensify(s)
            if f.space != NOWHERE and _may_be_responded_to(s):
                s.push(kinds.AFTER_EPIDEMIC, f.seat).space = f.space
        return False


def _may_be_responded_to(s: State) -> bool:
    """Whether anyone could respond to an Epidemic, going by what everyone knows."""
    if has(s.event_pool, events.EMERGENCY_RESPONSE) or has(
        s.variant.role_pool, roles.FIRST_RESPONDER
    ):
        return True
    return any(seat.role == roles.FIRST_RESPONDER for seat in s.seats)


@final
class AfterEpidemic(Kind):
    """Opens the windows straight after an Epidemic in `f.space`.

    `f.step` is 1 once the First Responder has used her power on it, and `f.pawn` is her seat while
    she is doing so.
    """

    def run(self, s: State, f: Frame) -> bool:
        f.pawn = NOBODY
        if not interrupted(s, AFTER_EPIDEMIC):
            s.pop()
        return False


register(kinds.DRAW_CARDS, DrawCards())
register(kinds.EPIDEMIC, Epidemic())
register(kinds.AFTER_EPIDEMIC, AfterEpidemic())
