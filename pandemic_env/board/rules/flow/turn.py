"""A player's turn, and its first step: the actions."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.world import PURPLE
from pandemic_env.board.rules import kinds, windows
from pandemic_env.board.rules.in_the_lab.lab import LAB_VERBS
from pandemic_env.board.rules.in_the_lab.roles import may_escort
from pandemic_env.board.rules.in_the_lab.solo import CDC_VERBS
from pandemic_env.board.rules.infection_deck import peek
from pandemic_env.board.rules.kinds import KINDS, ROLE_VERBS, Kind, Prompt, register
from pandemic_env.board.rules.movement import is_movement, offer_movement, start_movement
from pandemic_env.board.rules.on_the_brink import bioterrorist
from pandemic_env.board.rules.pieces import ACTIVE, Seat
from pandemic_env.board.rules.player_deck import AFTER_WINDOW
from pandemic_env.board.rules.questions import (
    actions_per_turn,
    cards_per_turn,
    infection_rate,
    interference_lifted,
    partner_follows,
)
from pandemic_env.board.rules.state import (
    ACTIONS,
    DRAW,
    END_OF_TURN,
    FIFTH_ACTION,
    INFECT,
    SET_UP,
    State,
)
from pandemic_env.board.rules.state_of_emergency.superbug import VACCINE_VERBS
from pandemic_env.board.rules.treating import treat, treatable
from pandemic_env.board.rules.windows import interrupted, play_event, playable
from pandemic_env.core.bits import bit, lowest
from pandemic_env.core.frames import NOBODY, Frame
from pandemic_env.core.offers import Offers

_COMMON_VERBS: Final = (
    bit(actions.BUILD) | bit(actions.GIVE) | bit(actions.TAKE) | bit(actions.CURE)
)
_LEAST_ACTIONS_IN_A_TEAM: Final = 2


def begin_turn(s: State, index: i64) -> None:
    """Begin a player's turn, a team's or the CDC's, with this seat's actions."""
    if index < s.variant.pawns:
        s.turns += 1
    s.phase = ACTIONS
    s.used = 0
    s.something_happened()
    s.note("{seat} begins a turn", seat=index)
    _begin_actions(s, s.seats[index], 0)


def _begin_actions(s: State, seat: Seat, fewer: i64) -> None:
    s.active = seat.index
    s.actions_left = actions_per_turn(s, seat) - fewer
    if s.variant.teams:
        s.credit = seat.index // 2
    s.push(kinds.ACTION, seat.index)


def _begin_partners_actions(s: State) -> None:
    """Go on to a team's second player, who has 2 actions and up to 2 that the first left over."""
    s.used &= ~FIFTH_ACTION
    fewer = max(0, _LEAST_ACTIONS_IN_A_TEAM - s.actions_left)
    second = s.seats[s.active + 1]
    if second.role == roles.FIELD_DIRECTOR:
        s.waiting &= ~bit(events.ESCORT)  # his `wait` lasts only while his partner acts
    _begin_actions(s, second, fewer)


def _start_turn(s: State, first: Seat) -> None:
    begin_turn(s, first.index)
    end = first.index + (2 if s.variant.teams else 1)
    for index in range(first.index, end):
        s.lapse(s.seats[index].reminders)
        s.seats[index].reminders = 0
    for index in range(first.index, end):
        if s.seats[index].role == roles.TROUBLESHOOTER:
            s.note("the Troubleshooter looks at the Infection deck")
            peek(s, s.seats[index], infection_rate(s))


def _after_actions(s: State) -> None:
    if partner_follows(s):
        _begin_partners_actions(s)
    elif s.active >= s.variant.pawns:
        s.phase = END_OF_TURN
    elif s.variant.teams:
        s.phase = DRAW
        second = s.push(kinds.DRAW_CARDS, s.active)
        second.step, second.number = AFTER_WINDOW, 1
        s.push(kinds.DRAW_CARDS, s.active - 1).number = cards_per_turn(s) - 1
    else:
        s.phase = DRAW
        s.push(kinds.DRAW_CARDS, s.active).number = cards_per_turn(s)


def _next_seat(s: State) -> Seat:
    return s.seats[(s.active + 1) % s.variant.players]


def _last_moment(s: State) -> i64:
    """The moment that ends this turn.

    It is TURN_END, at which Events are offered, only if waiting for the next turn's start could
    make a difference.
    """
    peek_follows = s.variant.private_hands and _next_seat(s).role == roles.TROUBLESHOOTER
    if bioterrorist.is_playing(s) or s.variant.teams or peek_follows or interference_lifted(s):
        return windows.TURN_END
    return windows.BETWEEN_TURNS


def _end_turn(s: State) -> None:
    s.in_force &= ~events.FOR_THE_TURN
    s.ordered = 0
    s.hospital_team = NOBODY
    for seat in s.seats:
        seat.refused = 0
    for disease in s.diseases:
        disease.treated = 0
    if bioterrorist.is_playing(s):
        bioterrorist.begin_turn(s)
    else:
        _start_turn(s, _next_seat(s))


@final
class Turn(Kind):
    """The frame at the bottom of the stack. It starts each step when the one before has ended."""

    def run(self, s: State, f: Frame) -> bool:
        if s.phase == ACTIONS:
            _after_actions(s)
        elif s.phase == DRAW:
            s.phase = INFECT
            s.push(kinds.INFECT_CITIES, s.active)
        elif s.phase == INFECT:
            s.phase = END_OF_TURN
            if s.factories():
                s.push(kinds.PRODUCE_DOSES, s.active)
        elif s.phase == END_OF_TURN:
            if not interrupted(s, _last_moment(s)):
                _end_turn(s)
        else:
            _start_turn(s, s.seats[s.active] if s.phase == SET_UP else _next_seat(s))
        return False


def _verbs(s: State, seat: Seat) -> i64:
    """The verbs that the rules in play give this seat, whether or not it can use them now."""
    verbs: i64 = ROLE_VERBS[seat.role]
    verbs |= CDC_VERBS if seat.role == roles.CDC else _COMMON_VERBS
    if s.variant.quarantines and seat.role != roles.CDC:
        verbs |= bit(actions.QUARANTINE)
        if s.variant.superbug and s.diseases[PURPLE].status != ACTIVE:
            verbs |= VACCINE_VERBS
    if s.ordered:
        verbs |= bit(actions.DISPATCH)
    if s.bioterrorist is not None:
        verbs |= bit(actions.CAPTURE)
    if s.lab is not None:
        verbs |= LAB_VERBS
    if seat.bonus:
        verbs |= bit(actions.RESPOND)
    return verbs


@final
class Action(Prompt):
    """The current player picks an action, plays an Event, or passes."""

    def run(self, s: State, f: Frame) -> bool:
        if s.variant.teams:
            s.credit = f.seat // 2
        if s.actions_left > 0:
            fresh = s.actions_left == actions_per_turn(s, s.seats[f.seat])
            moment = windows.TURN_START if fresh else windows.BETWEEN_ACTIONS
            return not interrupted(s, moment, f.seat)
        if not interrupted(s, windows.BEFORE_DRAW):
            s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        out.add(actions.PASS)
        if seat.role == roles.CDC:
            offer_movement(s, seat, s.seats[0], out)
        else:
            out.add_set(actions.TREAT, treatable(s, seat.city, s.actions_left))
            if seat.role != roles.PILOT:
                offer_movement(s, seat, seat, out)
        out.add_set(actions.EVENT, playable(s, seat, windows.OWN_ACTION))
        if seat.role == roles.FIELD_DIRECTOR and may_escort(s, seat):
            out.add(actions.EVENT + events.ESCORT)
        verbs = _verbs(s, seat)
        while verbs:
            if KINDS[lowest(verbs)].available(s, seat):
                out.add(lowest(verbs))
            verbs &= verbs - 1

    def answer(self, s: State, f: Frame, action: i64) -> None:
        seat = s.seats[f.seat]
        if action == actions.PASS and partner_follows(s):
            s.pop()
            _begin_partners_actions(s)
        elif action == actions.PASS:
            s.actions_left = 0
            s.declined |= windows.passed_over_bits(seat, playable(s, seat, windows.OWN_ACTION))
        elif is_movement(action):
            start_movement(s, seat, s.seats[0] if seat.role == roles.CDC else seat, action)
        elif action >= actions.EVENT:
            play_event(s, seat, action - actions.EVENT)
        elif action >= actions.TREAT:
            treat(s, seat, s.diseases[action - actions.TREAT], seat.city)
        else:
            s.push(action, f.seat)


register(kinds.TURN, Turn())
register(kinds.ACTION, Action())
