"""Which of the players' answers are worth searching. A prompt unknown here keeps them all."""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import (
    FIRST_EVENT_CARD,
    Action,
    Event,
    Prompt,
    Role,
)
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.threats import Threats
from pandemic_agents.heuristic.turns import partner_follows
from pandemic_env.search import NONE, bit, count, has, lowest, members, set_of
from pandemic_env.search.board import (
    CITIES,
    PURPLE,
    STANDARD_COLOURS,
    Seat,
    SetUp,
    State,
    cities_of,
    colour_of,
)

_HUB_LINKS: Final = 5
_FLIGHTS: Final[i64] = set_of([Action.CHARTER, Action.OPERATIONS_FLIGHT])
_IDLE_VERBS: Final[i64] = set_of([Action.WAIT, Action.REFUSE, Action.ANY])

_BY_COLOUR: Final = [Action.CHARACTERIZE, Action.TEST, Action.SUPPRESS, Action.EXCHANGE]
_PRECIOUS: Final = 3  # a card that the Superbug's cure needs counts as this many more of its colour
_LEFT_TO_PARTNER: Final = 2  # the most actions that a team's first player can pass on

_AIRLIFT: Final = Prompt.AIRLIFT
_GOVERNMENT_GRANT: Final = Prompt.GOVERNMENT_GRANT
_VACCINE: Final = Prompt.RAPID_VACCINE_DEPLOYMENT
_RE_EXAMINED_RESEARCH: Final = Prompt.RE_EXAMINED_RESEARCH
_LOCAL_INITIATIVE: Final = Prompt.LOCAL_INITIATIVE
_REMOTE_TREATMENT: Final = Prompt.REMOTE_TREATMENT


def cheapest_card(s: State, seat: Seat) -> i64:
    """The offered City card of the colour that the hand has least use for, or NONE."""
    cheapest: i64 = NONE
    least: i64 = CITIES
    rest = seat.cards
    while rest:
        city = lowest(rest)
        rest &= rest - 1
        colour = colour_of(city)
        use = count(seat.cards & cities_of(colour)) if not s.diseases[colour].is_cured else 0
        if s.set_up.superbug and not s.diseases[PURPLE].is_cured:
            use += _PRECIOUS if has(s.diseases[PURPLE].infected, city) else 0
        if use < least and s.is_legal(Action.CARD + city):
            cheapest, least = city, use
    return cheapest


def _one_of_each_colour(s: State, cards: i64) -> i64:
    kept: i64 = 0
    for city in members(cards):
        if s.is_legal(Action.CARD + city) and not kept & cities_of(colour_of(city)):
            kept |= bit(city)
    return kept


def _cards(s: State) -> i64:
    """The City cards to try further down a line. All are tried once that pick has come."""
    if s.prompt in (Action.CURE, Action.OPERATIONS_FLIGHT, Action.CORDON, Prompt.HAND_LIMIT):
        card = cheapest_card(s, s.seats[s.decider])
        return 0 if card == NONE else bit(card)
    if s.prompt in _BY_COLOUR:
        cards = s.seats[s.decider].cards | s.seats[0].cards
        infected = cards & s.diseases[PURPLE].infected if s.set_up.superbug else 0
        return _one_of_each_colour(s, cards & ~infected) | infected
    if s.prompt != _RE_EXAMINED_RESEARCH:
        return -1
    cards = s.occupied
    for colour in range(i64(STANDARD_COLOURS)):
        discarded = s.discarded_cards & cities_of(colour)
        cards |= discarded & -discarded
    return cards


def _is_useful_verb(s: State, verb: i64, first: bool, nearer: i64) -> bool:
    if verb == Action.PASS:
        return first or (partner_follows(s) and s.actions_left <= _LEFT_TO_PARTNER)
    if has(_FLIGHTS, verb):
        # A flight with the last action is looked at when that action has come.
        return first or s.actions_left > 1
    if verb == Action.DISPATCH:
        # Other pawns can as well be moved before the Dispatcher's own trip.
        return nearer == 0
    return not has(_IDLE_VERBS, verb)


def _is_useful_event(s: State, event: i64, first: bool) -> bool:
    """Every prompt is searched afresh, so a line needs an Event only as its first move."""
    return (first or event in (Event.ACQUIRE, Event.LAB_BONUS)) and s.is_key_moment(event)


def _is_rival(s: State, action: i64) -> bool:
    return s.set_up.are_rivals(s.decider, s.seat_named_by(action))


@final
class Picks:
    def __init__(self, routes: Routes, threats: Threats, set_up: SetUp) -> None:
        self.set_up = set_up
        self.hubs = set_of([c for c in range(CITIES) if count(set_up.links(c)) >= _HUB_LINKS])
        self.routes = routes
        self.threats = threats
        self.hot_spots: i64 = 0  # the cities that most need treating
        self.destinations: i64 = 0  # where a pawn has something to do
        self.airports: i64 = 0  # and the cities next to those

    def prepare(self, destinations: i64, hot_spots: i64) -> None:
        self.destinations, self.hot_spots = destinations | hot_spots, hot_spots
        self.airports = self.destinations | self.set_up.linked_to(self.destinations)

    def worth_trying(self, s: State, first: bool, nearer: i64) -> vec[i64]:
        cards: i64 = -1 if first else _cards(s)
        spaces = self._spaces(s, first)
        kept = vec[i64]()
        for offer in s.legal_actions():
            action: i64 = offer
            if action < Action.DRIVE:
                keep = _is_useful_verb(s, action, first, nearer)
            elif action < Action.TREAT:
                keep = self._is_useful_trip(s, action, first, nearer)
            elif Action.SPACE <= action < Action.CARD:
                keep = has(spaces, action - Action.SPACE)
            elif Action.CARD <= action < Action.CARD + FIRST_EVENT_CARD:
                keep = has(cards, action - Action.CARD)
            elif Action.EVENT <= action < Action.COLOUR:
                keep = _is_useful_event(s, action - Action.EVENT, first)
            elif Action.SEAT <= action < Action.ROLE:
                # A rival's consent is not to be counted on, but asking for a card costs nothing.
                keep = s.prompt == Action.TAKE or not _is_rival(s, action)
            else:
                keep = first or s.prompt != Action.COLLECT or not s.is_legal(action + 1)
            if keep:
                kept = append(kept, action)
        return kept

    def _is_useful_trip(self, s: State, action: i64, first: bool, nearer: i64) -> bool:
        """A Direct Flight opens a trip, since it goes to the same city from anywhere."""
        if Action.DIRECT <= action < Action.SHUTTLE:
            in_time = first or (nearer == 0 and s.actions_left > 1)
            return in_time and self._saves_steps(s, action - Action.DIRECT)
        city = action - (Action.DRIVE if action < Action.DIRECT else Action.SHUTTLE)
        return s.prompt != Prompt.ACTION or not has(nearer, city)

    def _saves_steps(self, s: State, city: i64) -> bool:
        pawn = s.seats[s.decider if s.picked_seat == NONE else s.picked_seat]
        useful = self.airports if pawn.index == s.decider else self.destinations
        start = s.seats[0].city if pawn.role == Role.CDC else pawn.city
        self.routes.update(s, s.seats[s.decider].stations)
        return has(useful, city) and self.routes.steps(start, city) > 1

    def _spaces(self, s: State, first: bool) -> i64:
        if s.prompt in (Action.CHARTER, Action.OPERATIONS_FLIGHT, _AIRLIFT):
            return self.destinations
        if s.prompt == Action.RESPOND and not first:
            return self.destinations | self._worst_offered(s)
        if s.prompt in (Action.CORDON, _LOCAL_INITIATIVE) and not first:
            return self.hot_spots
        if s.prompt == Action.DISPENSE and not first:
            purple = s.diseases[PURPLE].infected if s.set_up.superbug else 0
            return self._worst_offered(s) | purple & -purple
        if s.prompt == _GOVERNMENT_GRANT:
            return s.occupied | (self.hubs & ~self.set_up.linked_to(s.stations))
        if s.prompt in (_VACCINE, _REMOTE_TREATMENT, Action.TEST, Action.SUPPRESS) and not first:
            return self._worst_offered(s)
        return -1

    def _worst_offered(self, s: State) -> i64:
        """Of the cities offered, the one where a cube less saves most."""
        worst: i64 = 0
        most = float("-inf")
        for disease in s.diseases:
            for city in members(
                disease.infected if s.picked_colour in (NONE, disease.colour) else 0
            ):
                saving = self.threats.saving(disease, city)
                if saving > most and s.is_legal(Action.SPACE + city):
                    worst, most = bit(city), saving
        return worst
