"""The second step of a turn: draw Player cards, and resolve Epidemics."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data.cards import FIRST_EPIDEMIC, FIRST_MUTATION_EVENT, is_epidemic
from pandemic_env.board.data.world import colour_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.hands import deal_card, enforce_hand_limit
from pandemic_env.board.rules.infection_deck import draw_bottom, intensify
from pandemic_env.board.rules.kinds import Kind, register
from pandemic_env.board.rules.on_the_brink import virulent_strain
from pandemic_env.board.rules.pieces import NONE, Frame, Seat
from pandemic_env.board.rules.questions import has_won
from pandemic_env.board.rules.state import CONTAINED, LAST_MARKER_SPACE, LOST_TO_CARDS, State
from pandemic_env.board.rules.windows import (
    BEFORE_DRAW,
    BEFORE_INTENSIFY,
    BETWEEN_EPIDEMICS,
    interrupted,
)
from pandemic_env.core.bits import bit

CARDS_PER_TURN: Final = 2

_DRAW: Final = 0
_FIRST: Final = 1
_LATER: Final = 2
AFTER_PARTNER: Final = 3


def _next_pile(s: State) -> None:
    s.pile_floors = s.pile_floors[:-1]
    s.epidemics_under = s.epidemics_under[:-1]
    if s.variant.teams:
        left: i64 = s.bonus_under[-1]
        s.bonus_under = s.bonus_under[:-1]
        s.top_bonus_least = s.top_bonus_most = left - (s.bonus_under[-1] if left else 0)


def _draw_card(s: State, seat: Seat) -> None:
    s.player_cards_left -= 1
    card: i64 = s.player_deck[s.player_cards_left]
    s.top_bonus_least = max(0, s.top_bonus_least - 1)
    if s.player_cards_left == s.pile_floors[-1]:
        _next_pile(s)
    if card < FIRST_EPIDEMIC:
        deal_card(s, seat, card)
        return
    s.note("{seat} turns up {card}", seat=seat.index, card=card)
    if is_epidemic(card):
        s.unresolved += bytes([card])
        s.epidemics_left -= 1
    else:
        s.mutation_events &= ~bit(card - FIRST_MUTATION_EVENT)


@final
class DrawCards(Kind):
    """Draw `number` cards together. Mutation Events go first, then Epidemics, then the limit."""

    def run(self, s: State, f: Frame) -> bool:
        seat = s.seats[f.seat]
        if f.step == AFTER_PARTNER:
            if not interrupted(s, BEFORE_DRAW):
                f.step = _DRAW
        elif f.step == _DRAW:
            f.step = _FIRST
            self._draw(s, seat, f.number)
        elif len(s.unresolved) == 0:
            s.pop()
            enforce_hand_limit(s, seat)
        elif f.step == _FIRST or not interrupted(s, BETWEEN_EPIDEMICS):
            f.step = _LATER
            s.push(kinds.EPIDEMIC, f.seat).number = s.unresolved[0]
            s.unresolved = s.unresolved[1:]
        return False

    def _draw(self, s: State, seat: Seat, cards: i64) -> None:
        if s.player_cards_left < cards:
            s.note("the Player deck runs out")
            s.end(CONTAINED if s.lab is not None and has_won(s, s.lab.absent) else LOST_TO_CARDS)
            return
        s.changed()
        in_deck = s.mutation_events
        for _ in range(cards):
            _draw_card(s, seat)
        if s.mutation_events != in_deck:
            s.push(kinds.MUTATION_EVENTS, seat.index).number = in_deck & ~s.mutation_events


@final
class Epidemic(Kind):
    """Increase, Infect, Intensify. `number` is the card."""

    def run(self, s: State, f: Frame) -> bool:
        if f.step == 0:
            f.step = 1
            s.something_happened()
            s.infection_marker = min(s.infection_marker + 1, LAST_MARKER_SPACE)
            self._infect(s)
            if s.variant.virulent_strain and not s.ending:
                virulent_strain.take_hold(s, f.number)
        elif not interrupted(s, BEFORE_INTENSIFY):
            s.pop()
            virulent_strain.immediate_effect(s, f.number)
            if not s.ending:
                intensify(s)
        return False

    def _infect(self, s: State) -> None:
        city = draw_bottom(s)
        if city != NONE:
            s.note("the Epidemic strikes {space}", space=city)
            place_cubes(s, s.diseases[colour_of(city)], city, 3)


register(kinds.DRAW_CARDS, DrawCards())
register(kinds.EPIDEMIC, Epidemic())
