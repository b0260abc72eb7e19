"""How soon each pawn can be in a city, with or without spending a card on a flight."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import MAX_SEATS, Role
from pandemic_agents.heuristic.players import PlayersEvaluator
from pandemic_agents.heuristic.turns import turns_until
from pandemic_env.search import has, lowest
from pandemic_env.search.board import Seat, State, number

FAR: Final = 7  # distances are clipped here
_GENERALIST: Final[i64] = number("role", "generalist")
_SPARE_IN_COLOUR: Final = 2  # a colour needs this many cards to spare before one is flown away


def actions_of(seat: Seat) -> i64:
    return 5 if seat.role == _GENERALIST else 4


def arrival(s: State, seat: Seat, steps: i64) -> i64:
    """The turns from now until a seat has taken this many actions.

    Each seat counts as a turn, even where a team's players, or a player and the CDC, share one. So
    in the team and solo games this is about twice the number of Infect steps.
    """
    if steps == 0:
        return 0
    return turns_until(s, seat) + s.set_up.players * ((steps - 1) // actions_of(seat))


@final
class Reach:
    """Distances that allow one flight with a spare card: one that no likely cure needs."""

    def __init__(self, players: PlayersEvaluator) -> None:
        self.routes = players.routes
        self.cures = players.research.cures
        self.spare_cards = vec[i64]([0] * MAX_SEATS)  # for each seat, the set of its spare cards

    def prepare(self, s: State) -> None:
        """Find the spare cards. The heuristic must just have evaluated this state."""
        for seat in s.seats:
            spare: i64 = 0
            for cure in self.cures:
                behind = cure.missing[seat.index] > cure.fewest_missing
                if s.diseases[cure.colour].is_cured or (behind and cure.spare >= _SPARE_IN_COLOUR):
                    spare |= cure.cities
            self.spare_cards[seat.index] = seat.cards & spare if s.planes_fly else 0

    def steps(self, seat: Seat, city: i64, kept: i64) -> i64:
        """The actions that take a pawn to a city, if it won't spend the set of cards `kept`."""
        fewest = self.routes.steps(seat.city, city)
        cards = self.spare_cards[seat.index] & ~kept
        if fewest <= 1 or cards == 0:
            return fewest
        if has(cards, seat.city):
            return 1
        if seat.role == Role.OPERATIONS_EXPERT:
            fewest = min(fewest, 1 + min(1, self.routes.to_station[seat.city]))
        return min(fewest, 1 + self.routes.to_nearest(city, cards))

    def steps_to_station(self, seat: Seat, kept: i64) -> i64:
        """The actions that take a pawn to a station or build one, with the same cards to spend."""
        fewest = self.routes.to_station[seat.city]
        cards = self.spare_cards[seat.index] & ~kept
        if fewest > 1 and (has(cards, seat.city) or seat.role == Role.OPERATIONS_EXPERT):
            return 1
        while cards:
            city = lowest(cards)
            cards &= cards - 1
            by_building = 1 + self.routes.steps(seat.city, city)
            fewest = min(fewest, min(by_building, 1 + self.routes.to_station[city]))
        return fewest
