"""The players' evaluator, which adds up the parts of their score."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.laboratory import LabScore
from pandemic_agents.heuristic.numbers import ACTIONS_PHASE, ALL_CITIES, Action, Event, Prompt
from pandemic_agents.heuristic.pruning import MovePruner
from pandemic_agents.heuristic.purple import PurpleScore
from pandemic_agents.heuristic.research import ResearchScore
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.search import WIN_VALUE, Evaluator
from pandemic_agents.heuristic.superbug import SuperbugScore
from pandemic_agents.heuristic.team import team_value
from pandemic_agents.heuristic.threats import ThreatScore
from pandemic_agents.heuristic.turns import cards_drawn_by, partner_follows
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import NONE, bit, has, lowest
from pandemic_env.search.board import PURPLE, Seat, State, colour_of

_FULL_DECK: Final = 50.0
_LAST_CARDS: Final = 12.0  # an Event in hand loses its value over the deck's last cards
_FORECAST_SHARE: Final = 0.8  # Forecast's value, as a share of One Quiet Night's
_RUMOR_CARDS: Final = 2.0  # an Infect step's worst card does the harm of about this many cards
_PARTNER_ACTIONS: Final = 2  # the fewest actions that a team's second player gets


def _players_have_won(s: State) -> bool:
    """Whether the diseases are beaten, whichever team that leaves as the winner."""
    return any(s.has_won(index) for index in range(s.set_up.players))


def _is_movement(action: i64) -> bool:
    return Action.DRIVE <= action < Action.TREAT or action == Action.CHARTER


@final
class PlayersEvaluator(Evaluator):
    """Evaluates states for the players, or in a team game for the viewer's team."""

    def __init__(self, weights: Weights, root: State) -> None:
        set_up = root.set_up
        super().__init__(set_up)
        self.w = weights
        self.routes = Routes(set_up)
        self.threats = ThreatScore(weights, self.routes, set_up)
        self.research = ResearchScore(weights, self.routes, set_up.players)
        ordinary_purple = set_up.colours > PURPLE and not set_up.superbug
        self.purple = PurpleScore(weights, self.routes) if ordinary_purple else None
        self.superbug = SuperbugScore(weights, self.routes) if set_up.superbug else None
        self.pruner = MovePruner(self.routes, self.threats, set_up)
        self.laboratory = LabScore(weights, self.routes) if set_up.lab else None
        self.root = root  # the state that the search started from
        self.viewer: i64 = 0
        self.rivals: i64 = 0  # the set of seats in other teams
        self.team_station: i64 = 0
        self.time_left = 1.0  # the share of the Player deck that is left
        self.patience = 1.0  # 1 for most of the game, falling to 0 over the deck's last cards
        self.may_finish = True  # the planner turns this off to find plans for a team that trails

    def prepare(self, s: State, viewer: i64) -> None:
        self.root, self.viewer, self.rivals, self.team_station = s, viewer, 0, 0
        for team in s.teams:
            self.rivals |= 0 if team.index == viewer // 2 else 0b11 << 2 * team.index
        if s.teams and s.teams[viewer // 2].station != NONE:
            self.team_station = bit(s.teams[viewer // 2].station)
        self.time_left = float(s.player_cards_left) / _FULL_DECK
        self.patience = min(1.0, float(s.player_cards_left) / _LAST_CARDS)
        self.routes.update(s, s.stations | self.team_station)
        self.threats.prepare(s, viewer, self.rivals, self.time_left)
        self.research.prepare(s, self.rivals)
        self.pruner.prepare(self._prepare_parts(s), self.threats.worst_cities(s))

    def _prepare_parts(self, s: State) -> i64:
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

    def candidate_actions(self, s: State, at_root: bool, detours: i64) -> vec[i64]:
        return self.pruner.candidate_actions(s, at_root, detours)

    def can_move(self, s: State) -> bool:
        acting = s.actions_left > 0 and s.prompt == Prompt.ACTION
        return acting and not self.rivals >> s.active & 1

    def detours_after(self, before: State, action: i64, after: State, detours: i64) -> i64:
        """A trip is a detour if a shorter one ends in the same city.

        That holds only while the trip changes nothing else. The Medic's, for one, can remove cubes.
        """
        if not _is_movement(action) or before.prompt != Prompt.ACTION:
            return 0
        if before.active != after.active or before.active >= before.set_up.pawns:
            return 0
        if before.doubly_quarantined != after.doubly_quarantined:
            return 0
        for colour in range(before.set_up.colours):
            if before.diseases[colour].supply != after.diseases[colour].supply:
                return 0
        origin = before.seats[before.active].city
        bases = before.stations | before.factories if before.planes_fly else 0
        shuttles = bases if has(bases, origin) else 0
        return detours | bit(origin) | before.set_up.links(origin) | shuttles

    def value(self, s: State) -> float:
        if s.is_over:
            return WIN_VALUE if _players_have_won(s) and self.may_finish else -WIN_VALUE
        self.routes.update(s, s.stations | self.team_station)
        total = self.threats.value(s) + self.research.value(s) + self._events_played(s)
        total -= self.w.network * self.routes.remoteness * self.time_left
        for seat in s.seats:
            total += self._hand_value(s, seat) + self.w.roles[seat.role] * self.time_left
        potential = max(self.threats.potential, self.research.potential)
        if self.purple is not None:
            total += self.purple.value(s)
            potential = max(potential, self.purple.potential(s))
        if self.superbug is not None:
            total += self.superbug.value(s)
            potential = max(potential, self.superbug.potential)
        if self.laboratory is not None:
            total += self.laboratory.value(s)
            potential = max(potential, self.laboratory.potential)
        actions_left = s.actions_left + (_PARTNER_ACTIONS if partner_follows(s) else 0)
        self.potential = self.w.promise * potential + self.w.action * float(actions_left)
        if s.set_up.teams:
            return total + team_value(self.w, s, self.viewer // 2)
        return total + self._cdc_draws(s) if s.set_up.solo else total

    def _cdc_draws(self, s: State) -> float:
        """The value of the cards that the CDC has drawn during the plan.

        A draw is good if the hand has room and the player loses no turn by it: early in the game,
        or when it takes the deck's odd card.
        """
        drawn = self.root.player_cards_left - s.player_cards_left
        cdc = s.seats[-1]
        affordable = self.patience == 1 or s.player_cards_left % 2 == 0
        wanted = affordable and cdc.hand_size + drawn <= cdc.hand_limit
        return float(drawn) * (self.w.cdc_draw if wanted else -self.w.cdc_draw)

    def _hand_value(self, s: State, seat: Seat) -> float:
        crowding = max(0, seat.hand_size + cards_drawn_by(s, seat) - seat.hand_limit)
        total = self.w.card * float(seat.hand_size) - self.w.crowding * float(crowding)
        held = seat.events | seat.stored_events
        while held:
            total += self.w.events[lowest(held)] * self.patience
            held &= held - 1
        return total

    def _events_played(self, s: State) -> float:
        """The value of the Events played in the plan whose effects don't show on the board."""
        postponed = self._share_postponed(s)
        total = self.w.respite * postponed * self.threats.next_infections(s) if postponed else 0.0
        begun = s.events_in_force & ~self.root.events_in_force
        if begun and has(begun, Event.INFECTION_ZONE_BAN):
            total += self.w.zone_ban * self.threats.next_chain_reactions(s)
        if begun and has(begun, Event.ADVANCE_TEAM):
            total += self.w.respite * self.threats.next_outbreak(s)
        if s.prompt == Prompt.RESOURCE_PLANNING and s.phase == ACTIONS_PHASE:
            total += self.w.planning
        removed = self.root.infection_discard & ~s.infection_discard & ALL_CITIES
        return total + self._removal_value(s, lowest(removed)) if removed else total

    def _share_postponed(self, s: State) -> float:
        """The share of the next Infect step that the Events played in the plan would postpone."""
        begun = s.events_in_force & ~self.root.events_in_force
        if begun and has(begun, Event.ONE_QUIET_NIGHT):
            return 1.0
        if begun and has(begun, Event.COMMERCIAL_TRAVEL_BAN):
            turns = float(s.set_up.players + 1) / 2
            return turns * (1.0 - 1.0 / float(self.root.infection_rate))
        if s.prompt == Prompt.INFECTION_RUMOR:
            return _RUMOR_CARDS / float(s.infection_rate + 1)
        return _FORECAST_SHARE if s.prompt == Prompt.FORECAST else 0.0

    def _removal_value(self, s: State, city: i64) -> float:
        """The value of removing a city's Infection card from the game."""
        if s.diseases[colour_of(city)].is_eradicated:
            return 0.0
        draws = self.threats.odds.now[city] + self.threats.odds.later[city]
        return self.w.removal * draws * (self.threats.harm(s, city) + self.w.harm[1])
