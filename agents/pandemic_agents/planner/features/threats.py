"""The cities that most need treating: how soon each may be infected, and who can get there."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import Role
from pandemic_agents.heuristic.players import PlayersEvaluator
from pandemic_agents.planner.features.encoding import Features, add_flag, add_zeros
from pandemic_agents.planner.features.reach import FAR, Reach, actions_of, arrival
from pandemic_env.search import NONE, count, has, lowest
from pandemic_env.search.board import Disease, Seat, State

THREATS: Final = 8
_PAWNS: Final = 4  # only the next four to act are described
_PAWN_FEATURES: Final = 3
_CITY_FEATURES: Final = 24
THREAT_FEATURES: Final = _CITY_FEATURES + _PAWNS * _PAWN_FEATURES
_DEPTH: Final = 16  # how many cards of the Infection deck are read
_SPACES: Final = 64  # more than there are, so that a colour and a space pack into one integer
_LATEST: Final = 8


def cubes_treated(seat: Seat, disease: Disease, cubes: i64, steps: i64) -> i64:
    """How many of a city's cubes a pawn that is so many steps away can remove in one turn."""
    actions = actions_of(seat) - steps
    if seat.role == Role.MEDIC and disease.is_cured:
        return cubes if actions >= 0 else 0
    if actions <= 0:
        return 0
    return cubes if seat.role == Role.MEDIC or disease.is_cured else min(cubes, actions)


@final
class ThreatFeatures:
    """Describes the worst cities. The heuristic must just have evaluated the state."""

    def __init__(self, players: PlayersEvaluator, reach: Reach) -> None:
        self.w = players.w
        self.routes = players.routes
        self.threats = players.threats
        self.reach = reach
        self.worst = vec[i64]([NONE] * THREATS)  # each as a colour and a space, the worst first
        self.urgency = vec[float]([0.0] * THREATS)
        self.layers = vec[i64]([0] * _DEPTH)  # the cards that could be at each depth of the deck

    def append_features(self, s: State, viewer: i64, out: Features) -> None:
        self._find_worst(s)
        for depth in range(i64(_DEPTH)):
            self.layers[depth] = (
                s.infection_layer(depth, viewer) if depth < s.infection_cards_left else 0
            )
        for place in range(i64(THREATS)):
            packed = self.worst[place]
            if packed == NONE:
                add_zeros(out, THREAT_FEATURES)
            else:
                self._city(s, s.diseases[packed // _SPACES], packed % _SPACES, out)

    def _find_worst(self, s: State) -> None:
        for place in range(i64(THREATS)):
            self.worst[place], self.urgency[place] = NONE, -1.0
        for disease in s.diseases:
            rest = disease.two_or_more
            while rest:
                city = lowest(rest)
                rest &= rest - 1
                urgency = self.threats.by_disease[disease.colour].urgency[city]
                self._insert(disease.colour * _SPACES + city, urgency)

    def _insert(self, packed: i64, urgency: float) -> None:
        place: i64 = THREATS
        while place and self.urgency[place - 1] < urgency:
            place -= 1
            if place + 1 < THREATS:
                self.worst[place + 1] = self.worst[place]
                self.urgency[place + 1] = self.urgency[place]
        if place < THREATS:
            self.worst[place], self.urgency[place] = packed, urgency

    def _city(self, s: State, disease: Disease, city: i64, out: Features) -> None:
        odds, links = self.threats.odds, s.set_up.links(city)
        out.append(1.0)
        add_flag(out, has(disease.full, city))
        out.append(self.threats.by_disease[disease.colour].urgency[city])
        out.append(odds.now[city])
        out.append(odds.later[city])
        add_flag(out, odds.epidemic[city] > 0)
        add_flag(out, has(s.infection_discard, city))
        out.append(float(count(links)))
        out.append(float(count(links & disease.full)))
        out.append(float(count(links & disease.two_or_more)))
        out.append(float(count(links & disease.infected)))
        add_flag(out, disease.is_cured)
        out.append(self.w.by_supply[disease.supply])
        add_flag(out, has(disease.protected | s.quarantined, city))
        out.append(float(min(FAR, self.routes.to_base[city])))
        out.append(float(s.outbreaks))
        out.append(s.chance_of_no_epidemic(s.cards_per_turn))
        walking: i64 = _LATEST  # the turns until some pawn can treat the city
        flying: i64 = _LATEST
        for wait in range(i64(_PAWNS)):
            seat = s.seats[(s.active + 1 + wait) % s.set_up.pawns]
            if wait >= s.set_up.pawns or has(self.threats.rivals, seat.index):
                add_zeros(out, _PAWN_FEATURES)
                continue
            steps, quickest = self.routes.steps(seat.city, city), self.reach.steps(seat, city, 0)
            walking = min(walking, arrival(s, seat, steps + 1))
            flying = min(flying, arrival(s, seat, quickest + 1))
            out.append(1.0 / float(1 + steps))
            out.append(float(cubes_treated(seat, disease, disease.cubes(city), steps)))
            add_flag(out, quickest < actions_of(seat))
        out.append(1.0 / float(walking))
        out.append(1.0 / float(flying))
        out.append(self._chance_of_draw(s, city, 2))
        out.append(self._chance_of_draw(s, city, 4))
        out.append(self._chance_of_draw(s, city, walking))
        out.append(self._chance_of_draw(s, city, flying))
        out.append(1.0 - s.chance_of_no_epidemic(s.cards_per_turn * walking))

    def _chance_of_draw(self, s: State, city: i64, turns: i64) -> float:
        """The chance that so many Infect steps draw a city's card, if no Epidemic comes."""
        chance = 0.0
        for depth in range(min(i64(_DEPTH), turns * s.infection_rate)):
            if self.layers[depth] >> city & 1:
                chance += 1.0 / float(count(self.layers[depth]))
        return chance
