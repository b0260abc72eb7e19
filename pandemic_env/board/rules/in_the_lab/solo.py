"""The solo game: its opening discards, and the CDC's actions.

The CDC is a seat with a hand and no pawn. Its turn is one action, with no draw and no infections.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.world import ALL_CITIES, STANDARD_COLOURS, cities_of, colour_of
from pandemic_env.board.rules import kinds, purposes
from pandemic_env.board.rules.hands import add_card, remove_card
from pandemic_env.board.rules.kinds import Move, finish_action, register
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.player_deck import AFTER_WINDOW
from pandemic_env.board.rules.questions import at_station
from pandemic_env.board.rules.role_changes import change_role, unused_roles
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, lowest, members, set_of
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers

CDC_VERBS: Final = (
    bit(actions.REASSIGN)
    | bit(actions.EXCHANGE)
    | bit(actions.DRAW_PLAYER_CARD)
    | bit(actions.CURE)
)
_DISCARDS: Final = {4: 8, 5: 12, 6: 14, 7: 16}  # by the number of Epidemics
_MOST_OF_A_COLOUR: Final = 6


def discard_cities(s: State) -> None:
    while True:
        shuffled = s.chance.shuffle(purposes.SOLO_DISCARDS, members(ALL_CITIES))
        s.discarded_cards = set_of(list(shuffled[-_DISCARDS[s.variant.epidemics] :]))
        sizes = [count(s.discarded_cards & cities_of(c)) for c in range(STANDARD_COLOURS)]
        if max(sizes) <= _MOST_OF_A_COLOUR:
            break
    for city in members(s.discarded_cards):
        s.note("{space} starts in the Player discards", space=city)


@final
class ReassignRole(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return at_station(s, s.seats[0]) and unused_roles(s) & ~s.retired_roles != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.ROLE, unused_roles(s) & ~s.retired_roles)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        finish_action(s)
        s.retired_roles |= bit(s.seats[0].role)
        change_role(s, s.seats[0], action - actions.ROLE)


@final
class ExchangeData(Move):
    """Pick any City card of the CDC's to swap for one of the player's in her city's colour."""

    def available(self, s: State, seat: Seat) -> bool:
        return at_station(s, s.seats[0]) and seat.cards != 0 and self._wanted(s.seats[0]) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.CARD, self._wanted(s.seats[0]) if f.cards else s.seats[f.seat].cards)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.cards == 0:
            f.cards = bit(action - actions.CARD)
            return
        finish_action(s)
        cdc, player = s.seats[f.seat], s.seats[0]
        remove_card(cdc, lowest(f.cards))
        add_card(player, lowest(f.cards))
        remove_card(player, action - actions.CARD)
        add_card(cdc, action - actions.CARD)

    def _wanted(self, player: Seat) -> i64:
        return player.cards & cities_of(colour_of(player.city))


@final
class DrawCard(Move):
    """The CDC draws one Player card."""

    def available(self, s: State, seat: Seat) -> bool:
        return s.player_cards_left > 0

    def run(self, s: State, f: Frame) -> bool:
        finish_action(s)
        draw = s.push(kinds.DRAW_CARDS, f.seat)
        draw.number = 1
        # Events were offered just before this action, but the Field Operative wasn't asked to
        # return samples there. So he needs a window.
        if any(disease.samples for disease in s.diseases):
            draw.step = AFTER_WINDOW
        return False


register(actions.REASSIGN, ReassignRole())
register(actions.EXCHANGE, ExchangeData())
register(actions.DRAW_PLAYER_CARD, DrawCard())
