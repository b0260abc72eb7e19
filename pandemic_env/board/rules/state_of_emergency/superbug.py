"""The Superbug challenge: its factories and doses.

Its Infection cards are in `flow/infect_step.py`, the cards for its cure and the win in
`questions.py`, the Medic's dose in `cubes.py`, and its Bonus cards in `bonus_cards.py`.
"""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.amounts import DOSES, FACTORIES
from pandemic_env.board.data.world import PURPLE
from pandemic_env.board.rules import kinds, windows
from pandemic_env.board.rules.cubes import apply_medic
from pandemic_env.board.rules.emergency_pieces import Vaccines
from pandemic_env.board.rules.kinds import Event, Move, Prompt, finish_action, register
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.treating import may_vaccinate, treat
from pandemic_env.core.bits import bit, count, has, members
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers

VACCINE_VERBS: Final = bit(actions.FACTORY) | bit(actions.COLLECT) | bit(actions.DISTRIBUTE)


def vaccines_of(s: State) -> Vaccines:
    return cast(Vaccines, s.vaccines)


def _site(s: State, builder: Seat) -> i64:
    """The city where a seat would build. The CDC, which has no pawn, builds in the player's."""
    return s.seats[0].city if builder.role == roles.CDC else builder.city


def has_site(s: State, builder: Seat) -> bool:
    """Whether the seat is at a station that can become a factory. A team's own can't."""
    sites = s.stations & ~s.factories()
    return count(s.factories()) < FACTORIES and has(sites, _site(s, builder))


def build_factory(s: State, builder: Seat) -> None:
    vaccines, site = vaccines_of(s), _site(s, builder)
    s.note("the station in {space} becomes a factory", space=site)
    s.stations &= ~bit(site)
    vaccines.factories |= bit(site)
    vaccines.stock(site, min(1, vaccines.supply))


@final
class BuildFactory(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return has_site(s, seat)

    def run(self, s: State, f: Frame) -> bool:
        finish_action(s)
        build_factory(s, s.seats[f.seat])
        return False


@final
class CollectVaccines(Move):
    """Pick how many doses to take from the factory."""

    def __init__(self) -> None:
        super().__init__()
        self.numbers = ["", *[str(doses + 1) for doses in range(DOSES)]]

    def available(self, s: State, seat: Seat) -> bool:
        return vaccines_of(s).doses[seat.city] > 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.NUMBER + 1, bit(vaccines_of(s).doses[s.seats[f.seat].city]) - 1)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        finish_action(s)
        vaccines_of(s).collect(s.seats[f.seat], action - actions.NUMBER)
        apply_medic(s, s.seats[f.seat])


@final
class DistributeVaccines(Move):
    def available(self, s: State, seat: Seat) -> bool:
        return may_vaccinate(s, seat, seat.city)

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        treat(s, s.seats[f.seat], s.diseases[PURPLE], s.seats[f.seat].city)
        return False


@final
class ReturnDose(Event):
    """Return a dose to the supply. It is offered only when the supply could run short."""

    def available(self, s: State, seat: Seat) -> bool:
        return vaccines_of(s).supply <= count(s.factories())

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        vaccines_of(s).take_back(s.seats[f.seat], 1)
        return False


@final
class ProduceDoses(Prompt):
    """Each factory makes a dose. If the supply has too few, the player picks which do.

    `f.cards` is the set of factories that have made theirs.
    """

    def run(self, s: State, f: Frame) -> bool:
        vaccines = vaccines_of(s)
        unserved = vaccines.factories & ~f.cards
        short = vaccines.supply < count(unserved)
        if short and f.cards == 0 and windows.interrupted(s, windows.BEFORE_PRODUCTION):
            return False
        if short and vaccines.supply > 0:
            return True
        s.pop()
        for factory in members(0 if short else unserved):
            self.answer(s, f, actions.SPACE + factory)
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.SPACE, s.factories() & ~f.cards)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.note("the factory in {space} makes a dose", space=action - actions.SPACE)
        s.changed()
        f.cards |= bit(action - actions.SPACE)
        vaccines_of(s).stock(action - actions.SPACE, 1)

    def lead(self, action: i64) -> str:
        return "produce" if actions.SPACE <= action < actions.CARD else ""


_WHEN_DOSES_ARE_MADE: Final = (
    windows.WHILE_ACTING | windows.BETWEEN_ACTIONS | windows.BEFORE_PRODUCTION
)

register(actions.FACTORY, BuildFactory())
register(actions.COLLECT, CollectVaccines())
register(actions.DISTRIBUTE, DistributeVaccines())
register(kinds.PRODUCE_DOSES, ProduceDoses())
windows.register_event(
    events.RETURN_DOSE,
    ReturnDose(_WHEN_DOSES_ARE_MADE, windows.OWN_ACTION | windows.BEFORE_PRODUCTION),
)
