"""The Events of On the Brink. Commercial Travel Ban's effect is in `questions.infection_rate`."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events
from pandemic_env.board.data.world import NOWHERE, Map
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import colours_in, remove_cubes, treat_cubes
from pandemic_env.board.rules.hands import take_from_discards
from pandemic_env.board.rules.kinds import (
    Event,
    Move,
    chosen_seat,
    offer_seats,
    register,
)
from pandemic_env.board.rules.pieces import Disease, Seat
from pandemic_env.board.rules.questions import partner_follows
from pandemic_env.board.rules.role_changes import change_role, unused_roles
from pandemic_env.board.rules.state import ACTIONS, State
from pandemic_env.board.rules.windows import (
    AFTER_CURE,
    ANY_TIME,
    BEFORE_DRAW,
    BEFORE_INFECTIONS,
    BETWEEN_TURNS,
    WHILE_ACTING,
    FaceUp,
    register_event,
)
from pandemic_env.core.bits import bit, count, has, lowest, members
from pandemic_env.core.frames import NOBODY, Frame
from pandemic_env.core.offers import Offers

BORROWED_ACTIONS: Final = 2
VACCINATED_CUBES: Final = 5
REMOTELY_TREATED_CUBES: Final = 2


def _everyone(s: State) -> i64:
    return bit(s.variant.players) - 1


def _moves_to_come(s: State) -> bool:
    """Whether a pawn has actions left in this turn."""
    return (s.actions_left > 0 and s.active < s.variant.pawns) or partner_follows(s)


@final
class BorrowedTime(Event):
    """The actions go to whoever is taking the turn, until the cards are drawn."""

    def available(self, s: State, seat: Seat) -> bool:
        return s.phase == ACTIONS

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        s.actions_left += BORROWED_ACTIONS
        return False


@final
class MobileHospital(Event):
    def available(self, s: State, seat: Seat) -> bool:
        return _moves_to_come(s)

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        s.in_force |= bit(events.MOBILE_HOSPITAL)
        s.hospital_team = f.seat // 2 if s.are_rivals(f.seat, s.active) else NOBODY
        return False


@final
class MobileHospitalVisit(Move):
    """Pick the cube to remove after a drive to `f.space`, once the role's own power has acted."""

    def __init__(self) -> None:
        super().__init__()
        self.may_pause = True

    def run(self, s: State, f: Frame) -> bool:
        if colours_in(s, f.space):
            return True
        s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.COLOUR, colours_in(s, f.space))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        if s.hospital_team != NOBODY:
            s.credit = s.hospital_team
        treat_cubes(s, s.diseases[action - actions.COLOUR], f.space, 1)


class PlayersChoice(Event):
    """An Event whose holder selects a player (`f.pawn`), who then gets a role or a card.

    If the holder can see that player's hand, the holder also picks for him. If not, `f.step`
    becomes 1 and the player picks for himself, or declines with `done`.
    """

    def players(self, s: State) -> i64:
        return _everyone(s)

    def offer_choices(self, s: State, out: Offers) -> None:
        raise NotImplementedError

    def grant(self, s: State, seat: Seat, action: i64) -> None:
        raise NotImplementedError

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.pawn == NOBODY:
            offer_seats(s, f.seat, self.players(s), out)
            return
        self.offer_choices(s, out)
        if f.step:
            out.add(actions.DONE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.pawn == NOBODY:
            f.pawn = chosen_seat(s, f.seat, action)
            if not has(s.seats[f.pawn].audience, f.seat):
                f.step, f.seat = 1, f.pawn
            return
        s.pop()
        if action != actions.DONE:
            self.grant(s, s.seats[f.pawn], action)


@final
class NewAssignment(PlayersChoice):
    def available(self, s: State, seat: Seat) -> bool:
        return unused_roles(s) != 0

    def players(self, s: State) -> i64:
        return bit(s.variant.pawns) - 1

    def offer_choices(self, s: State, out: Offers) -> None:
        out.add_set(actions.ROLE, unused_roles(s))

    def grant(self, s: State, seat: Seat, action: i64) -> None:
        change_role(s, seat, action - actions.ROLE)


@final
class RapidVaccineDeployment(Event):
    """Pick a city for each cube to remove.

    `f.cards` is the set of cities picked so far, and `f.number` is how many cubes are removed.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return _just_cured(s).infected != 0

    def run(self, s: State, f: Frame) -> bool:
        f.colour = _just_cured(s).colour
        if f.number < VACCINATED_CUBES and _just_cured(s).infected:
            return True
        s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        infected = s.diseases[f.colour].infected
        for city in members(infected):
            if _can_connect(
                s.variant.map, f.cards | bit(city), infected, VACCINATED_CUBES - f.number - 1
            ):
                out.add(actions.SPACE + city)
        if f.cards and _can_connect(s.variant.map, f.cards, infected, 0):
            out.add(actions.DONE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if action == actions.DONE:
            s.pop()
            return
        f.cards |= bit(action - actions.SPACE)
        f.number += 1
        remove_cubes(s, s.diseases[f.colour], action - actions.SPACE, 1)


def _just_cured(s: State) -> Disease:
    return next(s.diseases[frame.colour] for frame in s.stack if frame.kind == kinds.AFTER_CURE)


def _can_connect(board: Map, picked: i64, infected: i64, picks_left: i64) -> bool:
    """Whether the picks left can put each picked city next to another. A lone city is fine."""
    alone = picked & ~board.linked_to(picked)
    if alone == 0 or count(picked) == 1:
        return True
    if picks_left == 0:
        return False
    return any(
        _can_connect(board, picked | bit(city), infected, picks_left - 1)
        for city in members(board.links[lowest(alone)] & infected)
    )


@final
class ReExaminedResearch(PlayersChoice):
    def available(self, s: State, seat: Seat) -> bool:
        return s.discarded_cards != 0

    def offer_choices(self, s: State, out: Offers) -> None:
        out.add_set(actions.CARD, s.discarded_cards)

    def grant(self, s: State, seat: Seat, action: i64) -> None:
        take_from_discards(s, seat, action - actions.CARD)


@final
class RemoteTreatment(Event):
    """Twice, pick a city and a colour there. `f.number` is how many cubes are removed so far."""

    def available(self, s: State, seat: Seat) -> bool:
        return self._infected(s) != 0

    def run(self, s: State, f: Frame) -> bool:
        if f.number < REMOTELY_TREATED_CUBES and self._infected(s):
            return True
        s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.space == NOWHERE:
            out.add_set(actions.SPACE, self._infected(s))
        else:
            out.add_set(actions.COLOUR, colours_in(s, f.space))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.space == NOWHERE:
            f.space = action - actions.SPACE
            return
        remove_cubes(s, s.diseases[action - actions.COLOUR], f.space, 1)
        f.space = NOWHERE
        f.number += 1

    def _infected(self, s: State) -> i64:
        spaces: i64 = 0
        for disease in s.diseases:
            spaces |= disease.infected
        return spaces


@final
class SpecialOrders(Event):
    """Name the pawn that the current player may then `dispatch`."""

    def available(self, s: State, seat: Seat) -> bool:
        return _moves_to_come(s)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        # A team's first player may name himself, for his partner to move.
        offer_seats(s, f.seat, _everyone(s) & ~(0 if partner_follows(s) else bit(s.active)), out)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.in_force |= bit(events.SPECIAL_ORDERS)
        s.ordered |= bit(chosen_seat(s, f.seat, action))


register_event(events.BORROWED_TIME, BorrowedTime(ANY_TIME, WHILE_ACTING | BEFORE_DRAW))
register_event(events.COMMERCIAL_TRAVEL_BAN, FaceUp(ANY_TIME, BEFORE_INFECTIONS))
register_event(events.MOBILE_HOSPITAL, MobileHospital(ANY_TIME, WHILE_ACTING))
register(kinds.HOSPITAL_VISIT, MobileHospitalVisit())
register_event(events.NEW_ASSIGNMENT, NewAssignment(ANY_TIME | BETWEEN_TURNS, WHILE_ACTING))
register_event(events.RAPID_VACCINE_DEPLOYMENT, RapidVaccineDeployment(AFTER_CURE, AFTER_CURE))
register_event(events.RE_EXAMINED_RESEARCH, ReExaminedResearch(ANY_TIME, WHILE_ACTING))
register_event(events.REMOTE_TREATMENT, RemoteTreatment(ANY_TIME, WHILE_ACTING | BEFORE_INFECTIONS))
register_event(events.SPECIAL_ORDERS, SpecialOrders(ANY_TIME, WHILE_ACTING))
