"""The features of a board game's state, which the value network reads.

A row starts with a summary, which is mostly parts of the heuristic's score. Its colours are sorted
by how near their cure is, and its seats by who acts next, so that similar states get similar
features. Three sets follow: the diseases, the worst cities and the pawns.

A network may read only the start of the summary, so a new feature at its end leaves stored networks
valid. Any other change needs the values to be learnt again.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.heuristic.bioterrorist import BioterroristEvaluator
from pandemic_agents.heuristic.numbers import ALL_CITIES, Event, Role
from pandemic_agents.heuristic.players import PlayersEvaluator
from pandemic_agents.heuristic.research import CureProgress
from pandemic_agents.heuristic.team import team_value
from pandemic_agents.heuristic.turns import turns_left, turns_to_act, turns_until
from pandemic_agents.heuristic.weights import Weights
from pandemic_agents.planner.features.cures import COLLECTING_FEATURES, CureFeatures
from pandemic_agents.planner.features.encoding import (
    Features,
    add_bits,
    add_flag,
    add_thermometer,
    add_zeros,
)
from pandemic_agents.planner.features.pawns import PAWN_FEATURES, PAWNS, PawnFeatures
from pandemic_agents.planner.features.reach import Reach
from pandemic_agents.planner.features.threats import THREAT_FEATURES, THREATS, ThreatFeatures
from pandemic_env import View
from pandemic_env.search import count, has, lowest
from pandemic_env.search.board import (
    PURPLE,
    STANDARD_COLOURS,
    Disease,
    Seat,
    Simulator,
    State,
    number,
)

# The sizes with which the values were learnt.
_SEATS: Final = 4  # only the next four to act are described
_SEAT_FEATURES: Final = 11
_CUBE_FEATURES: Final = 16
_CURE_FEATURES: Final = 19
_RULE_BITS: Final = 16
_STRAIN_CARDS: Final = 10
_EMERGENCIES: Final = 12
_EVENTS: Final = 28
_ROLES: Final = 28
_LASTING_EVENTS: Final = 20  # no later Event stays in force
_AIRLIFT: Final[i64] = number("event", "airlift")
# The bits of the `rules` tensor that make no difference to who wins.
_IGNORED_RULE_BITS: Final = 0b110
_FAR: Final = 6
_CONTEXT_FEATURES: Final = 12  # the rest of what `_disease` appends
_DISEASE_FEATURES: Final = _CUBE_FEATURES + _CURE_FEATURES + COLLECTING_FEATURES + _CONTEXT_FEATURES
# For each set, its number of members and the features of each member.
SETS: Final = [
    (STANDARD_COLOURS, _DISEASE_FEATURES),
    (THREATS, THREAT_FEATURES),
    (PAWNS, PAWN_FEATURES),
]
_LOWEST_SCORE: Final = -60.0  # scores are clipped here, so that lost positions are not outliers


@final
class BoardFeatures:
    """Turns the states of one set-up into the inputs of the value network."""

    def __init__(self, weights: Weights, view: View) -> None:
        self.w = weights
        self.known = Simulator(view)
        self.players = PlayersEvaluator(weights, self.known.state)
        self.terrorist = BioterroristEvaluator(weights, self.known.state.set_up)
        self.reach = Reach(self.players)
        self.cures = CureFeatures(self.players, self.reach)
        self.threats = ThreatFeatures(self.players, self.reach)
        self.pawns = PawnFeatures(self.players, self.reach)

    def append_features(self, world: State, viewer: i64, out: Features) -> None:
        """Append a row to `out`, with the features of a sampled world.

        Most come from a player's view: the viewer's, or the active player's if the viewer is the
        Bio-Terrorist. A few come from the world itself, and describe the opposing sides.
        With private hands all come from the world, so that a hand-over shows in both hands.
        """
        s, seat = self.known.state, viewer if viewer < world.set_up.players else world.active
        if world.set_up.private_hands:
            self.known.load(world)
        else:
            self.known.load_view(world, seat)
        self.players.prepare(s, seat)
        self._summary(s, out)
        self._rivals(world, seat, out)
        self._outlook(s, out)
        self.reach.prepare(s)
        for cure in self.players.research.cures:
            self._disease(s, cure, out)
        self.threats.append_features(s, seat, out)
        self.pawns.append_features(s, out)
        out.end_row()

    def _summary(self, s: State, out: Features) -> None:
        self._scores(s, out)
        self._tracks_and_rules(s, out)
        self._cards_and_roles(s, out)
        for _rank, colour in sorted([(self._rank(s, c), c) for c in range(STANDARD_COLOURS)]):
            self._cubes(s, s.diseases[colour], out)
            self._cure(s, self.players.research.cures[colour], out)
        if s.set_up.colours > PURPLE:
            self._cubes(s, s.diseases[PURPLE], out)
        else:
            add_zeros(out, _CUBE_FEATURES)
        for wait in range(i64(_SEATS)):
            if wait < s.set_up.players:
                self._seat(s, s.seats[(s.active + 1 + wait) % s.set_up.players], out)
            else:
                add_zeros(out, _SEAT_FEATURES)

    def _outlook(self, s: State, out: Features) -> None:
        """The Events in force, the Epidemics to come, and the cards that the cures still lack."""
        add_bits(out, s.events_in_force, _LASTING_EVENTS)
        for cards in (6, 12, 16):
            out.append(s.chance_of_no_epidemic(cards))
        add_thermometer(out, s.epidemics_left, 4)
        add_thermometer(out, turns_left(s) // 2 - 3, 8)
        add_thermometer(out, count(s.stations) - 1, 4)
        missing: i64 = 0
        for cure in self.players.research.cures:
            missing += 0 if s.diseases[cure.colour].is_cured else 1 + cure.fewest_missing
        out.append(float(missing))
        out.append(min(4.0, float(missing) / float(turns_left(s) + 1)))

    def _disease(self, s: State, cure: CureProgress, out: Features) -> None:
        disease = s.diseases[cure.colour]
        self._cubes(s, disease, out)
        self._cure(s, cure, out)
        self.cures.append_features(s, cure, out)
        out.append(float(turns_left(s)))
        out.append(1.0 / float(turns_left(s) + 1))
        out.append(float(s.set_up.pawns))
        out.append(float(disease.samples))
        out.append(float(disease.on_board))
        out.append(1.0 / float(1 + count(disease.infected)))
        out.append(float(count(s.stations & cure.cities)))
        out.append(float(count(s.occupied & cure.cities)))
        out.append(float(count(s.infection_discard & cure.cities)))
        add_flag(out, disease.is_researched)
        dispatcher, airlift = False, False
        for seat in s.seats:
            dispatcher = dispatcher or seat.role == Role.DISPATCHER
            airlift = airlift or has(seat.events | seat.stored_events, _AIRLIFT)
        add_flag(out, dispatcher)
        add_flag(out, airlift)

    def _scores(self, s: State, out: Features) -> None:
        p = self.players
        out.append(max(5 * _LOWEST_SCORE, p.value(s)))
        out.append(max(5 * _LOWEST_SCORE, p.threats.value(s)))
        out.append(max(_LOWEST_SCORE, p.research.value(s)))
        out.append(p.routes.remoteness)
        out.append(float(count(s.stations)))
        out.append(0.0 if p.purple is None else p.purple.value(s))
        out.append(0.0 if p.superbug is None else p.superbug.value(s))
        out.append(0.0 if p.laboratory is None else p.laboratory.value(s))
        out.append(float(count(s.quarantined) + count(s.doubly_quarantined)))

    def _tracks_and_rules(self, s: State, out: Features) -> None:
        turns = turns_left(s)
        out.append(float(turns))
        out.append(1.0 / float(turns + 1))
        add_thermometer(out, turns, 6)
        out.append(float(s.epidemics_left))
        out.append(float(s.set_up.epidemics))
        for cards in (2, 4, 8):
            out.append(s.chance_of_no_epidemic(cards))
        out.append(float(s.infection_rate))
        out.append(float(s.infection_marker))
        out.append(float(count(s.infection_discard)))
        add_thermometer(out, s.outbreaks, 7)
        add_thermometer(out, len([d for d in s.diseases if d.is_cured]), 4)
        add_thermometer(out, s.set_up.pawns - 1, 4)
        add_bits(out, s.set_up.rules_tensor & ~_IGNORED_RULE_BITS, _RULE_BITS)
        add_bits(out, s.strain_cards, _STRAIN_CARDS)
        add_bits(out, s.emergencies_in_force, _EMERGENCIES)

    def _cards_and_roles(self, s: State, out: Features) -> None:
        held: i64 = 0
        playing: i64 = 0
        for seat in s.seats:
            held |= seat.events | seat.stored_events
            playing |= 1 << seat.role
        add_bits(out, held, _EVENTS)
        add_bits(out, playing, _ROLES)
        out.append(float(count(held)))
        out.append(float(s.set_up.events - count(held | s.spent_events)))
        out.append(float(has(s.events_in_force, Event.ONE_QUIET_NIGHT)))
        out.append(float(has(s.events_in_force, Event.COMMERCIAL_TRAVEL_BAN)))

    def _rank(self, s: State, colour: i64) -> float:
        disease = s.diseases[colour]
        if disease.is_cured:
            return 1000.0 + float(disease.supply)
        return self.players.research.cures[colour].value

    def _cubes(self, s: State, disease: Disease, out: Features) -> None:
        threats, odds = self.players.threats, self.players.threats.odds
        out.append(float(disease.is_cured))
        out.append(float(disease.is_eradicated))
        out.append(float(disease.colour == s.strain))
        out.append(self.w.by_supply[disease.supply])
        exposed = ~(disease.protected | s.quarantined)
        for cities in (
            disease.infected & ~disease.two_or_more,
            disease.two_or_more & ~disease.full,
            disease.full,
        ):
            now, later = 0.0, 0.0
            rest: i64 = cities & exposed
            while rest:
                now += odds.now[lowest(rest)]
                later += odds.later[lowest(rest)]
                rest &= rest - 1
            out.append(float(count(cities)))
            out.append(now)
            out.append(later)
        chains, epidemic = 0.0, 0.0
        rest = disease.infected & exposed
        while rest:
            city = lowest(rest)
            rest &= rest - 1
            epidemic += odds.epidemic[city]
            if disease.full >> city & 1:
                full = count(s.set_up.links(city) & disease.full)
                chains += float(full) * (odds.now[city] + 0.5 * odds.later[city])
        out.append(chains)
        out.append(epidemic)
        out.append(0.0 if disease.is_eradicated else threats.by_disease[disease.colour].cost)

    def _cure(self, s: State, cure: CureProgress, out: Features) -> None:
        if s.diseases[cure.colour].is_cured:
            add_zeros(out, _CURE_FEATURES)
            return
        research, routes = self.players.research, self.players.routes
        holder = s.seats[s.active]
        for wait in range(s.set_up.players, 0, -1):
            index = (s.active + wait) % s.set_up.players
            holder = s.seats[index] if cure.missing[index] == cure.fewest_missing else holder
        out.append(max(_LOWEST_SCORE, cure.value))
        out.append(research.meeting_value(s, cure))
        out.append(research.station_value(s, cure) if cure.fewest_missing <= 1 else 0.0)
        add_thermometer(out, cure.fewest_missing, 4)
        out.append(float(cure.in_hands))
        out.append(float(cure.in_hands - count(holder.cards & cure.cities)))
        out.append(float(cure.unseen))
        add_thermometer(out, cure.spare + 1, 4)
        out.append(float(min(_FAR, routes.to_station[holder.city])))
        out.append(float(turns_until(s, holder)))
        out.append(float(min(3, turns_to_act(s, holder.index))))
        out.append(float(holder.hand_size))
        out.append(float(cure.unseen * turns_to_act(s, holder.index)) / float(turns_left(s) + 1))

    def _seat(self, s: State, seat: Seat, out: Features) -> None:
        routes = self.players.routes
        full: i64 = 0
        useful: i64 = 0
        for disease in s.diseases:
            full |= disease.full
            if not disease.is_cured and disease.colour != PURPLE:
                useful |= self.players.research.cures[disease.colour].cities
        nearest: i64 = _FAR
        for other in s.seats:
            if other is not seat and other.role != Role.CDC:
                nearest = min(nearest, routes.steps(seat.city, other.city))
        out.append(float(seat.hand_size))
        out.append(float(count(seat.cards & useful)))
        out.append(float(count(seat.cards & ALL_CITIES & ~useful)))
        out.append(float(min(_FAR, routes.to_station[seat.city])))
        out.append(self.w.to_threat[routes.to_nearest(seat.city, full)])
        out.append(float(nearest))
        out.append(float(seat.doses))
        for role in (Role.MEDIC, Role.RESEARCHER, Role.DISPATCHER, Role.SCIENTIST):
            out.append(float(seat.role == role))

    def _rivals(self, world: State, viewer: i64, out: Features) -> None:
        terrorist = world.bioterrorist
        if terrorist is None:
            add_zeros(out, 4)
        else:
            self.terrorist.prepare(world, terrorist.index)
            out.append(max(_LOWEST_SCORE, self.terrorist.value(world)))
            out.append(float(terrorist.hand_size))
            out.append(float(terrorist.is_captured))
            out.append(float(count(terrorist.suspects)))
        if not world.teams:
            add_zeros(out, 4)
            return
        own = viewer // 2
        rivals = [team for team in world.teams if team.index != own]
        lead = world.teams[own].prestige - max([team.prestige for team in rivals])
        out.append(float(lead))
        out.append(float(lead >= 0))
        best = max([team_value(self.w, world, team.index) for team in rivals])
        out.append(team_value(self.w, world, own) - best)
        out.append(float(world.active // 2 == own))
