"""Which of a prompt's answers are worth searching. A prompt that is unknown here keeps them all."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pandemic_agents.heuristic.score import Score
from pandemic_env.board.data import actions, events
from pandemic_env.board.data.cards import FIRST_EVENT
from pandemic_env.board.data.world import CITIES, LINKS, cities_of, colour_of, linked_to
from pandemic_env.board.rules import kinds, windows
from pandemic_env.board.rules.kinds import EVENT_KIND, KINDS
from pandemic_env.board.rules.pieces import ACTIVE, NOBODY, Frame, Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has, lowest, set_of
from pandemic_env.core.offers import Offers

_HUBS: Final[i64] = set_of([city for city in range(CITIES) if count(LINKS[city]) >= 5])
_FLIGHTS: Final[i64] = set_of([actions.CHARTER, actions.OPERATIONS_FLIGHT])
_IDLE_VERBS: Final[i64] = set_of([actions.WAIT, actions.REFUSE, actions.ANY])


def is_timely(f: Frame, event: i64) -> bool:
    """Events are kept for the moments of `key` windows, or played rather than discarded."""
    if f.kind == kinds.HAND_LIMIT:
        return True
    moment = bit(f.number) if f.kind == kinds.WINDOW else windows.OWN_ACTION
    return KINDS[EVENT_KIND + event].key_moments & moment != 0


def _pawn_cities(s: State) -> i64:
    cities: i64 = 0
    for index in range(s.variant.players):
        cities |= bit(s.seats[index].city)
    return cities


def cheapest_card(s: State, seat: Seat, offers: Offers) -> i64:
    """The offered City card of the colour that the hand has least use for, or -1."""
    cheapest: i64 = -1
    least: i64 = CITIES
    rest = seat.cards
    while rest:
        city = lowest(rest)
        rest &= rest - 1
        colour = colour_of(city)
        use = count(seat.cards & cities_of(colour)) if s.diseases[colour].status == ACTIVE else 0
        if use < least and offers.allows(actions.CARD + city):
            cheapest, least = city, use
    return cheapest


def _pays_with_cards(f: Frame) -> bool:
    return f.kind in (actions.CURE, actions.OPERATIONS_FLIGHT, kinds.HAND_LIMIT)


def _is_useful_verb(s: State, verb: i64, first: bool, nearer: i64) -> bool:
    if verb == actions.PASS:
        return first
    if has(_FLIGHTS, verb):
        # A flight with the last action is looked at when that action has come.
        return first or s.actions_left > 1
    if verb == actions.DISPATCH:
        # Other pawns can as well be moved before the Dispatcher's own trip.
        return nearer == 0
    return not has(_IDLE_VERBS, verb)


@final
class Picks:
    def __init__(self, score: Score) -> None:
        self.score = score
        self.destinations: i64 = 0  # where a pawn has something to do
        self.airports: i64 = 0  # and the cities next to those

    def prepare(self, s: State) -> None:
        self.destinations = self.score.research.destinations(s) | self.score.threats.worst_cities(s)
        self.airports = self.destinations | linked_to(self.destinations)

    def worth_trying(self, s: State, offers: Offers, first: bool, nearer: i64) -> vec[i64]:
        """`first` marks the prompt being answered, and `nearer` the cities not to move to."""
        f = s.stack[-1]
        only_card: i64 = -1
        if not first and _pays_with_cards(f):
            only_card = cheapest_card(s, s.seats[f.seat], offers)
        spaces = self._spaces(s, f)
        kept = vec[i64]()
        for offer in offers.ids():
            action: i64 = offer
            if action < actions.DRIVE:
                keep = _is_useful_verb(s, action, first, nearer)
            elif action < actions.TREAT:
                keep = self._is_useful_trip(s, f, action, first, nearer)
            elif actions.SPACE <= action < actions.CARD:
                keep = has(spaces, action - actions.SPACE)
            elif actions.CARD <= action < actions.CARD + FIRST_EVENT:
                keep = only_card < 0 or action == actions.CARD + only_card
            elif actions.EVENT <= action < actions.POWER:
                keep = first and is_timely(f, action - actions.EVENT)
            else:
                keep = True
            if keep:
                kept = append(kept, action)
        return kept

    def _is_useful_trip(self, s: State, f: Frame, action: i64, first: bool, nearer: i64) -> bool:
        """A Direct Flight opens a trip, since it goes to the same city from anywhere."""
        if actions.DIRECT <= action < actions.SHUTTLE:
            in_time = first or (nearer == 0 and s.actions_left > 1)
            return in_time and self._saves_steps(s, f, action - actions.DIRECT)
        city = action - (actions.DRIVE if action < actions.DIRECT else actions.SHUTTLE)
        return f.kind != kinds.ACTION or not has(nearer, city)

    def _saves_steps(self, s: State, f: Frame, city: i64) -> bool:
        pawn = s.seats[f.seat if f.pawn == NOBODY else f.pawn]
        useful = self.airports if pawn.index == f.seat else self.destinations
        return has(useful, city) and self.score.routes.steps(pawn.city, city) > 1

    def _spaces(self, s: State, f: Frame) -> i64:
        if f.kind in (actions.CHARTER, actions.OPERATIONS_FLIGHT, EVENT_KIND + events.AIRLIFT):
            return self.destinations
        if f.kind == EVENT_KIND + events.GOVERNMENT_GRANT:
            return _pawn_cities(s) | (_HUBS & ~linked_to(s.stations))
        return -1
