"""Move pruning for the players: which of the legal actions are worth searching.

Less is pruned at the root, since every prompt gets a new search: an action that is skipped deep in
a plan is still considered when its prompt comes. At a prompt that this module doesn't know, all
actions are kept.
"""

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import FIRST_EVENT_CARD, Action, Event, Prompt, Role
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.threats import ThreatScore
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
_EVERYTHING: Final = -1  # the set with every bit, which prunes nothing

# The moves in which only a card's colour matters.
_BY_COLOUR: Final = [Action.CHARACTERIZE, Action.TEST, Action.SUPPRESS, Action.EXCHANGE]
_SUPERBUG_CARD_BONUS: Final = 3  # added to the usefulness of a card that the Superbug's cure needs
_LEFT_TO_PARTNER: Final = 2  # the most actions that a team's first player can pass on


def cheapest_card(s: State, seat: Seat) -> i64:
    """The offered City card of the colour that the hand has least use for, or NONE."""
    cheapest: i64 = NONE
    least: i64 = CITIES
    rest = seat.cards
    while rest:
        city = lowest(rest)
        rest &= rest - 1
        colour = colour_of(city)
        usefulness = count(seat.cards & cities_of(colour)) if not s.diseases[colour].is_cured else 0
        if s.set_up.superbug and not s.diseases[PURPLE].is_cured:
            usefulness += _SUPERBUG_CARD_BONUS if has(s.diseases[PURPLE].infected, city) else 0
        if usefulness < least and s.is_legal(Action.CARD + city):
            cheapest, least = city, usefulness
    return cheapest


def _one_of_each_colour(s: State, cards: i64) -> i64:
    kept: i64 = 0
    for city in members(cards):
        if s.is_legal(Action.CARD + city) and not kept & cities_of(colour_of(city)):
            kept |= bit(city)
    return kept


def _cards_to_try(s: State) -> i64:
    """The set of City cards to try at a prompt below the root."""
    if s.prompt in (Action.CURE, Action.OPERATIONS_FLIGHT, Action.CORDON, Prompt.HAND_LIMIT):
        card = cheapest_card(s, s.seats[s.decider])
        return 0 if card == NONE else bit(card)
    if s.prompt in _BY_COLOUR:
        cards = s.seats[s.decider].cards | s.seats[0].cards
        infected = cards & s.diseases[PURPLE].infected if s.set_up.superbug else 0
        return _one_of_each_colour(s, cards & ~infected) | infected
    if s.prompt != Prompt.RE_EXAMINED_RESEARCH:
        return _EVERYTHING
    cards = s.occupied
    for colour in range(i64(STANDARD_COLOURS)):
        discarded = s.discarded_cards & cities_of(colour)
        cards |= discarded & -discarded
    return cards


def _is_useful_verb(s: State, verb: i64, at_root: bool, detours: i64) -> bool:
    if verb == Action.PASS:
        return at_root or (partner_follows(s) and s.actions_left <= _LEFT_TO_PARTNER)
    if has(_FLIGHTS, verb):
        # A flight with the turn's last action is considered only at the root.
        return at_root or s.actions_left > 1
    if verb == Action.DISPATCH:
        # Other pawns can just as well be moved before the Dispatcher starts a trip.
        return detours == 0
    return not has(_IDLE_VERBS, verb)


def _is_useful_event(s: State, event: i64, at_root: bool) -> bool:
    """Every prompt gets a new search, so a plan needs an Event only as its first move."""
    return (at_root or event in (Event.ACQUIRE, Event.LAB_BONUS)) and s.is_key_moment(event)


def _is_rival(s: State, action: i64) -> bool:
    return s.set_up.are_rivals(s.decider, s.seat_named_by(action))


@final
class MovePruner:
    """Prunes the players' actions. `prepare` tells it where pawns have something to do."""

    def __init__(self, routes: Routes, threats: ThreatScore, set_up: SetUp) -> None:
        self.set_up = set_up
        self.hubs = set_of([c for c in range(CITIES) if count(set_up.links(c)) >= _HUB_LINKS])
        self.routes = routes
        self.threats = threats
        self.hot_spots: i64 = 0  # the cities that most need treating
        self.destinations: i64 = 0  # where a pawn has something to do
        self.flight_targets: i64 = 0  # those and their neighbours, which are worth a Direct Flight

    def prepare(self, destinations: i64, hot_spots: i64) -> None:
        self.destinations, self.hot_spots = destinations | hot_spots, hot_spots
        self.flight_targets = self.destinations | self.set_up.linked_to(self.destinations)

    def candidate_actions(self, s: State, at_root: bool, detours: i64) -> vec[i64]:
        """The legal actions that are worth searching. See `Evaluator.candidate_actions`."""
        cards: i64 = _EVERYTHING if at_root else _cards_to_try(s)
        spaces = self._spaces_to_try(s, at_root)
        kept = vec[i64]()
        for legal in s.legal_actions():
            action: i64 = legal
            if action < Action.DRIVE:
                keep = _is_useful_verb(s, action, at_root, detours)
            elif action < Action.TREAT:
                keep = self._is_useful_trip(s, action, at_root, detours)
            elif Action.SPACE <= action < Action.CARD:
                keep = has(spaces, action - Action.SPACE)
            elif Action.CARD <= action < Action.CARD + FIRST_EVENT_CARD:
                keep = has(cards, action - Action.CARD)
            elif Action.EVENT <= action < Action.COLOUR:
                keep = _is_useful_event(s, action - Action.EVENT, at_root)
            elif Action.SEAT <= action < Action.ROLE:
                # A rival is unlikely to consent, but asking for a card costs nothing.
                keep = s.prompt == Action.TAKE or not _is_rival(s, action)
            else:
                keep = at_root or s.prompt != Action.COLLECT or not s.is_legal(action + 1)
            if keep:
                kept = append(kept, action)
        return kept

    def _is_useful_trip(self, s: State, action: i64, at_root: bool, detours: i64) -> bool:
        """A Direct Flight is tried only at the start of a trip, since it works from anywhere."""
        if Action.DIRECT <= action < Action.SHUTTLE:
            in_time = at_root or (detours == 0 and s.actions_left > 1)
            return in_time and self._saves_steps(s, action - Action.DIRECT)
        city = action - (Action.DRIVE if action < Action.DIRECT else Action.SHUTTLE)
        return s.prompt != Prompt.ACTION or not has(detours, city)

    def _saves_steps(self, s: State, city: i64) -> bool:
        pawn = s.seats[s.decider if s.picked_seat == NONE else s.picked_seat]
        useful = self.flight_targets if pawn.index == s.decider else self.destinations
        start = s.seats[0].city if pawn.role == Role.CDC else pawn.city
        self.routes.update(s, s.seats[s.decider].stations)
        return has(useful, city) and self.routes.steps(start, city) > 1

    def _spaces_to_try(self, s: State, at_root: bool) -> i64:
        """The set of spaces to try at this prompt."""
        if s.prompt in (Action.CHARTER, Action.OPERATIONS_FLIGHT, Prompt.AIRLIFT):
            return self.destinations
        if s.prompt == Action.RESPOND and not at_root:
            return self.destinations | self._worst_offered(s)
        if s.prompt in (Action.CORDON, Prompt.LOCAL_INITIATIVE) and not at_root:
            return self.hot_spots
        if s.prompt == Action.DISPENSE and not at_root:
            purple = s.diseases[PURPLE].infected if s.set_up.superbug else 0
            return self._worst_offered(s) | purple & -purple
        if s.prompt == Prompt.GOVERNMENT_GRANT:
            return s.occupied | (self.hubs & ~self.set_up.linked_to(s.stations))
        if (
            s.prompt
            in (
                Prompt.RAPID_VACCINE_DEPLOYMENT,
                Prompt.REMOTE_TREATMENT,
                Action.TEST,
                Action.SUPPRESS,
            )
            and not at_root
        ):
            return self._worst_offered(s)
        return _EVERYTHING

    def _worst_offered(self, s: State) -> i64:
        """The offered city in which removing one cube saves most, as a set."""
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
