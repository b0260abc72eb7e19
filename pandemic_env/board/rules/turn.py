"""A player's turn, and its first step: the actions."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.rules import kinds, windows
from pandemic_env.board.rules.cures import offer_treatment, treat
from pandemic_env.board.rules.infection_deck import peek
from pandemic_env.board.rules.kinds import KINDS, ROLE_VERBS, Kind, Prompt, register
from pandemic_env.board.rules.movement import is_movement, offer_movement, start_movement
from pandemic_env.board.rules.on_the_brink import bioterrorist
from pandemic_env.board.rules.pieces import Frame, Seat
from pandemic_env.board.rules.questions import actions_per_turn, infection_rate, released
from pandemic_env.board.rules.state import ACTIONS, DRAW, END_OF_TURN, INFECT, SET_UP, State
from pandemic_env.board.rules.windows import interrupted, play_event, playable
from pandemic_env.core.bits import bit, lowest
from pandemic_env.core.offers import Offers

_COMMON_VERBS: Final = (
    bit(actions.BUILD) | bit(actions.GIVE) | bit(actions.TAKE) | bit(actions.CURE)
)


def begin_turn(s: State, index: i64) -> None:
    s.turns += 1
    s.active = index
    s.phase = ACTIONS
    s.actions_left = actions_per_turn(s, s.seats[index])
    s.used = 0
    s.something_happened()
    s.note("{seat} begins a turn", seat=index)
    s.push(kinds.ACTION, index)


def _start_turn(s: State, seat: Seat) -> None:
    begin_turn(s, seat.index)
    s.in_force &= ~seat.reminders
    s.discarded_events |= seat.reminders & ~s.removed_events
    seat.reminders = 0
    if seat.role == roles.TROUBLESHOOTER:
        s.note("the Troubleshooter looks at the Infection deck")
        peek(s, seat, infection_rate(s))


def _next_seat(s: State) -> Seat:
    return s.seats[s.active + 1 if s.active + 1 < s.variant.players else 0]


def _last_moment(s: State) -> i64:
    """The end of a turn is a window of its own only where the next turn's start would be late."""
    peek_follows = s.variant.private_hands and _next_seat(s).role == roles.TROUBLESHOOTER
    if bioterrorist.is_playing(s) or peek_follows or released(s):
        return windows.TURN_END
    return windows.BETWEEN_TURNS


def _end_turn(s: State) -> None:
    s.in_force &= ~events.FOR_THE_TURN
    s.ordered = 0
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
    """Lies at the bottom of the stack, and starts each step when the one before has ended."""

    def run(self, s: State, f: Frame) -> bool:
        if s.phase == ACTIONS:
            s.phase = DRAW
            s.push(kinds.DRAW_CARDS, s.active)
        elif s.phase == DRAW:
            s.phase = INFECT
            s.push(kinds.INFECT_CITIES, s.active)
        elif s.phase == INFECT:
            s.phase = END_OF_TURN
        elif s.phase == END_OF_TURN:
            if not interrupted(s, _last_moment(s)):
                _end_turn(s)
        else:
            _start_turn(s, s.seats[s.active] if s.phase == SET_UP else _next_seat(s))
        return False


@final
class Action(Prompt):
    def run(self, s: State, f: Frame) -> bool:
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
        offer_movement(s, seat, seat, out)
        offer_treatment(s, seat, out)
        out.add_set(actions.EVENT, playable(s, seat, windows.OWN_ACTION))
        verbs: i64 = ROLE_VERBS[seat.role]
        verbs |= _COMMON_VERBS
        if s.ordered:
            verbs |= bit(actions.DISPATCH)
        if s.terrorist is not None:
            verbs |= bit(actions.CAPTURE)
        while verbs:
            if KINDS[lowest(verbs)].available(s, seat):
                out.add(lowest(verbs))
            verbs &= verbs - 1

    def answer(self, s: State, f: Frame, action: i64) -> None:
        seat = s.seats[f.seat]
        if action == actions.PASS:
            s.actions_left = 0
            s.declined |= playable(s, seat, windows.OWN_ACTION)
        elif is_movement(action):
            start_movement(s, seat, seat, action)
        elif action >= actions.EVENT:
            play_event(s, seat, action - actions.EVENT)
        elif action >= actions.TREAT:
            treat(s, seat, s.diseases[action - actions.TREAT])
        else:
            s.push(action, f.seat)


register(kinds.TURN, Turn())
register(kinds.ACTION, Action())
