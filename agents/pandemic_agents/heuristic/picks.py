"""Which of the players' answers are worth searching. A prompt unknown here keeps them all."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.threats import Threats
from pandemic_agents.heuristic.turns import partner_follows
from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.cards import FIRST_EVENT
from pandemic_env.board.data.world import (
    CITIES,
    PURPLE,
    STANDARD_COLOURS,
    Map,
    cities_of,
    colour_of,
)
from pandemic_env.board.rules import kinds, windows
from pandemic_env.board.rules.kinds import EVENT_KIND, KINDS, chosen_seat
from pandemic_env.board.rules.pieces import ACTIVE, Seat
from pandemic_env.board.rules.questions import occupied, stations_for
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has, lowest, members, set_of
from pandemic_env.core.frames import NOBODY, NONE, Frame
from pandemic_env.core.offers import Offers

_HUB_LINKS: Final = 5
_FLIGHTS: Final[i64] = set_of([actions.CHARTER, actions.OPERATIONS_FLIGHT])
_IDLE_VERBS: Final[i64] = set_of([actions.WAIT, actions.REFUSE, actions.ANY])

_BY_COLOUR: Final = [actions.CHARACTERIZE, actions.TEST, actions.SUPPRESS, actions.EXCHANGE]
_PRECIOUS: Final = 3  # a card that the Superbug's cure needs counts as this many more of its colour
_LEFT_TO_PARTNER: Final = 2  # the most actions that a team's first player can pass on

_AIRLIFT: Final = EVENT_KIND + events.AIRLIFT
_GOVERNMENT_GRANT: Final = EVENT_KIND + events.GOVERNMENT_GRANT
_VACCINE: Final = EVENT_KIND + events.RAPID_VACCINE_DEPLOYMENT
_RE_EXAMINED_RESEARCH: Final = EVENT_KIND + events.RE_EXAMINED_RESEARCH
_LOCAL_INITIATIVE: Final = EVENT_KIND + events.LOCAL_INITIATIVE
_REMOTE_TREATMENT: Final = EVENT_KIND + events.REMOTE_TREATMENT


def is_timely(f: Frame, event: i64) -> bool:
    """Events are kept for the moments of `key` windows, or played rather than discarded."""
    if f.kind == kinds.HAND_LIMIT:
        return True
    moment = bit(f.number) if f.kind == kinds.WINDOW else windows.OWN_ACTION
    return KINDS[EVENT_KIND + event].key_moments & moment != 0


def cheapest_card(s: State, seat: Seat, offers: Offers) -> i64:
    """The offered City card of the colour that the hand has least use for, or NONE."""
    cheapest: i64 = NONE
    least: i64 = CITIES
    rest = seat.cards
    while rest:
        city = lowest(rest)
        rest &= rest - 1
        colour = colour_of(city)
        use = count(seat.cards & cities_of(colour)) if s.diseases[colour].status == ACTIVE else 0
        if s.variant.superbug and s.diseases[PURPLE].status == ACTIVE:
            use += _PRECIOUS if has(s.diseases[PURPLE].one, city) else 0
        if use < least and offers.allows(actions.CARD + city):
            cheapest, least = city, use
    return cheapest


def _one_of_each_colour(offers: Offers, cards: i64) -> i64:
    kept: i64 = 0
    for city in members(cards):
        if offers.allows(actions.CARD + city) and not kept & cities_of(colour_of(city)):
            kept |= bit(city)
    return kept


def _cards(s: State, f: Frame, offers: Offers) -> i64:
    """The City cards to try further down a line. All are tried once that pick has come."""
    if f.kind in (actions.CURE, actions.OPERATIONS_FLIGHT, actions.CORDON, kinds.HAND_LIMIT):
        card = cheapest_card(s, s.seats[f.seat], offers)
        return 0 if card == NONE else bit(card)
    if f.kind in _BY_COLOUR:
        cards = s.seats[f.seat].cards | s.seats[0].cards
        infected = cards & s.diseases[PURPLE].one if s.variant.superbug else 0
        return _one_of_each_colour(offers, cards & ~infected) | infected
    if f.kind != _RE_EXAMINED_RESEARCH:
        return -1
    cards = occupied(s)
    for colour in range(i64(STANDARD_COLOURS)):
        discarded = s.discarded_cards & cities_of(colour)
        cards |= discarded & -discarded
    return cards


def _is_useful_verb(s: State, verb: i64, first: bool, nearer: i64) -> bool:
    if verb == actions.PASS:
        return first or (partner_follows(s) and s.actions_left <= _LEFT_TO_PARTNER)
    if has(_FLIGHTS, verb):
        # A flight with the last action is looked at when that action has come.
        return first or s.actions_left > 1
    if verb == actions.DISPATCH:
        # Other pawns can as well be moved before the Dispatcher's own trip.
        return nearer == 0
    return not has(_IDLE_VERBS, verb)


def _is_useful_event(f: Frame, event: i64, first: bool) -> bool:
    """Every prompt is searched afresh, so a line needs an Event only as its first move."""
    return (first or event in (events.ACQUIRE, events.LAB_BONUS)) and is_timely(f, event)


def _is_rival(s: State, f: Frame, action: i64) -> bool:
    return s.are_rivals(f.seat, chosen_seat(s, f.seat, action))


@final
class Picks:
    def __init__(self, routes: Routes, threats: Threats, board: Map) -> None:
        self.board = board
        self.hubs = set_of([c for c in range(CITIES) if count(board.links[c]) >= _HUB_LINKS])
        self.routes = routes
        self.threats = threats
        self.hot_spots: i64 = 0  # the cities that most need treating
        self.destinations: i64 = 0  # where a pawn has something to do
        self.airports: i64 = 0  # and the cities next to those

    def prepare(self, destinations: i64, hot_spots: i64) -> None:
        self.destinations, self.hot_spots = destinations | hot_spots, hot_spots
        self.airports = self.destinations | self.board.linked_to(self.destinations)

    def worth_trying(self, s: State, offers: Offers, first: bool, nearer: i64) -> vec[i64]:
        f = s.stack[-1]
        cards: i64 = -1 if first else _cards(s, f, offers)
        spaces = self._spaces(s, f, offers, first)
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
                keep = has(cards, action - actions.CARD)
            elif actions.EVENT <= action < actions.COLOUR:
                keep = _is_useful_event(f, action - actions.EVENT, first)
            elif actions.SEAT <= action < actions.ROLE:
                # A rival's consent is not to be counted on, but asking for a card costs nothing.
                keep = f.kind == actions.TAKE or not _is_rival(s, f, action)
            else:
                keep = first or f.kind != actions.COLLECT or not offers.allows(action + 1)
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
        start = s.seats[0].city if pawn.role == roles.CDC else pawn.city
        self.routes.update(s, stations_for(s, s.seats[f.seat]))
        return has(useful, city) and self.routes.steps(start, city) > 1

    def _spaces(self, s: State, f: Frame, offers: Offers, first: bool) -> i64:
        if f.kind in (actions.CHARTER, actions.OPERATIONS_FLIGHT, _AIRLIFT):
            return self.destinations
        if f.kind == actions.RESPOND and not first:
            return self.destinations | self._worst_offered(s, f, offers)
        if f.kind in (actions.CORDON, _LOCAL_INITIATIVE) and not first:
            return self.hot_spots
        if f.kind == actions.DISPENSE and not first:
            purple = s.diseases[PURPLE].one if s.variant.superbug else 0
            return self._worst_offered(s, f, offers) | purple & -purple
        if f.kind == _GOVERNMENT_GRANT:
            return occupied(s) | (self.hubs & ~self.board.linked_to(s.stations))
        if f.kind in (_VACCINE, _REMOTE_TREATMENT, actions.TEST, actions.SUPPRESS) and not first:
            return self._worst_offered(s, f, offers)
        return -1

    def _worst_offered(self, s: State, f: Frame, offers: Offers) -> i64:
        """Of the cities offered, the one where a cube less saves most."""
        worst: i64 = 0
        most = float("-inf")
        for disease in s.diseases:
            for city in members(disease.one if f.colour in (NONE, disease.colour) else 0):
                saving = self.threats.saving(disease, city)
                if saving > most and offers.allows(actions.SPACE + city):
                    worst, most = bit(city), saving
        return worst
