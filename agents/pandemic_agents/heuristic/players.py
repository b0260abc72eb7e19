"""The players' side: what a position is worth to them."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.laboratory import Laboratory
from pandemic_agents.heuristic.numbers import (
    ACTIONS_PHASE,
    ALL_CITIES,
    Action,
    Event,
    Prompt,
)
from pandemic_agents.heuristic.picks import Picks
from pandemic_agents.heuristic.purple import Purple
from pandemic_agents.heuristic.research import Research
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.search import VICTORY, Side
from pandemic_agents.heuristic.superbug import Superbug
from pandemic_agents.heuristic.team import standing
from pandemic_agents.heuristic.threats import Threats
from pandemic_agents.heuristic.turns import cards_drawn_by, partner_follows
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import NONE, bit, has, lowest
from pandemic_env.search.board import (
    PURPLE,
    Seat,
    State,
    colour_of,
)

_FULL_DECK: Final = 50.0
_LAST_CARDS: Final = 12.0  # an Event in hand loses its worth over these
_FORECAST_SHARE: Final = 0.8  # of the good that a quiet night would do
_RUMOR_CARDS: Final = 2.0  # the worst card of a step does about this many cards' harm
_PARTNER_ACTIONS: Final = 2  # the least that a team's second player gets
_FORECAST: Final = Prompt.FORECAST
_INFECTION_RUMOR: Final = Prompt.INFECTION_RUMOR
_RESOURCE_PLANNING: Final = Prompt.RESOURCE_PLANNING


def _is_saved(s: State) -> bool:
    """Whether the diseases are beaten, whichever team that leaves as the winner."""
    return any(s.has_won(index) for index in range(s.set_up.players))


def _is_movement(action: i64) -> bool:
    return Action.DRIVE <= action < Action.TREAT or action == Action.CHARTER


@final
class Players(Side):
    def __init__(self, weights: Weights, start: State) -> None:
        set_up = start.set_up
        super().__init__(set_up)
        self.w = weights
        self.routes = Routes(set_up)
        self.threats = Threats(weights, self.routes, set_up)
        self.research = Research(weights, self.routes, set_up.players)
        mutant = set_up.colours > PURPLE and not set_up.superbug
        self.purple = Purple(weights, self.routes) if mutant else None
        self.superbug = Superbug(weights, self.routes) if set_up.superbug else None
        self.picks = Picks(self.routes, self.threats, set_up)
        self.laboratory = Laboratory(weights, self.routes) if set_up.lab else None
        self.start = start
        self.viewer: i64 = 0
        self.rivals: i64 = 0
        self.team_station: i64 = 0
        self.time_left = 1.0
        self.patience = 1.0
        self.may_finish = True  # a team that trails may want lines that leave the game open

    def prepare(self, s: State, viewer: i64) -> None:
        self.start, self.viewer, self.rivals, self.team_station = s, viewer, 0, 0
        for team in s.teams:
            self.rivals |= 0 if team.index == viewer // 2 else 0b11 << 2 * team.index
        if s.teams and s.teams[viewer // 2].station != NONE:
            self.team_station = bit(s.teams[viewer // 2].station)
        self.time_left = float(s.player_cards_left) / _FULL_DECK
        self.patience = min(1.0, float(s.player_cards_left) / _LAST_CARDS)
        self.routes.update(s, s.stations | self.team_station)
        self.threats.prepare(s, viewer, self.rivals, self.time_left)
        self.research.prepare(s, self.rivals)
        self.picks.prepare(self._destinations(s), self.threats.worst_cities(s))

    def _destinations(self, s: State) -> i64:
        """Prepare each part of the score, and gather the places that it would send a pawn to."""
        destinations = self.research.destinations(s)
        if self.superbug is not None:
            self.superbug.prepare(s, self.rivals, self.patience)
            destinations |= self.superbug.destinations(s)
        if self.purple is not None:
            self.purple.prepare(s, self.time_left, self.patience)
            destinations |= self.purple.destinations(s)
        if self.laboratory is not None:
            self.laboratory.prepare(s, self.research)
            destinations |= s.stations
        return destinations

    def worth_trying(self, s: State, first: bool, nearer: i64) -> vec[i64]:
        return self.picks.worth_trying(s, first, nearer)

    def may_act(self, s: State) -> bool:
        acting = s.actions_left > 0 and s.prompt == Prompt.ACTION
        return acting and not self.rivals >> s.active & 1

    def nearer_after(self, before: State, action: i64, after: State, nearer: i64) -> i64:
        """A trip that takes no cubes off the board is pointless if a shorter one ends the same."""
        if not _is_movement(action) or before.prompt != Prompt.ACTION:
            return 0
        if before.active != after.active or before.active >= before.set_up.pawns:
            return 0
        if before.doubly_quarantined != after.doubly_quarantined:
            return 0
        for colour in range(before.set_up.colours):
            if before.diseases[colour].supply != after.diseases[colour].supply:
                return 0
        start = before.seats[before.active].city
        bases = before.stations | before.factories if before.planes_fly else 0
        shuttles = bases if has(bases, start) else 0
        return nearer | bit(start) | before.set_up.links(start) | shuttles

    def value(self, s: State) -> float:
        if s.is_over:
            return VICTORY if _is_saved(s) and self.may_finish else -VICTORY
        self.routes.update(s, s.stations | self.team_station)
        total = self.threats.value(s) + self.research.value(s) + self._events_played(s)
        total -= self.w.network * self.routes.remoteness * self.time_left
        for seat in s.seats:
            total += self._hand(s, seat) + self.w.roles[seat.role] * self.time_left
        promise = max(self.threats.promise, self.research.promise)
        if self.purple is not None:
            total += self.purple.value(s)
            promise = max(promise, self.purple.promise(s))
        if self.superbug is not None:
            total += self.superbug.value(s)
            promise = max(promise, self.superbug.promise)
        if self.laboratory is not None:
            total += self.laboratory.value(s)
            promise = max(promise, self.laboratory.promise)
        actions_left = s.actions_left + (_PARTNER_ACTIONS if partner_follows(s) else 0)
        self.promise = self.w.promise * promise + self.w.action * float(actions_left)
        if s.set_up.teams:
            return total + standing(self.w, s, self.viewer // 2)
        return total + self._cdc_draws(s) if s.set_up.solo else total

    def _cdc_draws(self, s: State) -> float:
        """The CDC fills its hand while there is time. The deck's odd card costs the player none."""
        drawn = self.start.player_cards_left - s.player_cards_left
        cdc = s.seats[-1]
        affordable = self.patience == 1 or s.player_cards_left % 2 == 0
        wanted = affordable and cdc.hand_size + drawn <= cdc.hand_limit
        return float(drawn) * (self.w.cdc_draw if wanted else -self.w.cdc_draw)

    def _hand(self, s: State, seat: Seat) -> float:
        crowding = max(0, seat.hand_size + cards_drawn_by(s, seat) - seat.hand_limit)
        total = self.w.card * float(seat.hand_size) - self.w.crowding * float(crowding)
        held = seat.events | seat.stored_events
        while held:
            total += self.w.events[lowest(held)] * self.patience
            held &= held - 1
        return total

    def _events_played(self, s: State) -> float:
        """The good of Events that act on the Infection deck, and leave the board as it is."""
        put_off = self._share_put_off(s)
        total = self.w.respite * put_off * self.threats.next_infections(s) if put_off else 0.0
        if s.events_in_force and has(
            s.events_in_force & ~self.start.events_in_force, Event.INFECTION_ZONE_BAN
        ):
            total += self.w.zone_ban * self.threats.next_chain_reactions(s)
        if s.events_in_force and has(
            s.events_in_force & ~self.start.events_in_force, Event.ADVANCE_TEAM
        ):
            total += self.w.respite * self.threats.next_outbreak(s)
        if s.prompt == _RESOURCE_PLANNING and s.phase == ACTIONS_PHASE:
            total += self.w.planning
        removed = self.start.infection_discard & ~s.infection_discard & ALL_CITIES
        return total + self._removal(s, lowest(removed)) if removed else total

    def _share_put_off(self, s: State) -> float:
        """How much of the next Infect step the Events just played would put off."""
        begun = s.events_in_force & ~self.start.events_in_force
        if begun and has(begun, Event.ONE_QUIET_NIGHT):
            return 1.0
        if begun and has(begun, Event.COMMERCIAL_TRAVEL_BAN):
            turns = float(s.set_up.players + 1) / 2
            return turns * (1.0 - 1.0 / float(self.start.infection_rate))
        if s.prompt == _INFECTION_RUMOR:
            return _RUMOR_CARDS / float(s.infection_rate + 1)
        return _FORECAST_SHARE if s.prompt == _FORECAST else 0.0

    def _removal(self, s: State, city: i64) -> float:
        if s.diseases[colour_of(city)].is_eradicated:
            return 0.0
        draws = self.threats.odds.now[city] + self.threats.odds.later[city]
        return self.w.removal * draws * (self.threats.harm(s, city) + self.w.harm[1])
