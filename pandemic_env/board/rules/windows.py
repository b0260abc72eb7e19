"""The moments at which Events may be played, and asking their holders.

A window is a prompt at which one seat may play an Event, pass or wait. With `event_windows`
set to `all`, an Event is offered at every moment that the rules allow. With `key`, it is offered
only at the moments at which it is most useful.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.cards import FIRST_EVENT
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.hands import discard
from pandemic_env.board.rules.kinds import EVENT_KIND, KINDS, Event, Kind, Prompt, register
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, count, has, lowest
from pandemic_env.core.frames import NOBODY, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import EVERYONE

MOMENT_SLOTS: Final = 16
MOMENT_NAMES: Final[list[str]] = []


def _moment(name: str) -> i64:
    MOMENT_NAMES.append(name)
    return bit(len(MOMENT_NAMES) - 1)


OWN_ACTION: Final = _moment("own_action")
OWN_DISCARD: Final = _moment("own_discard")
TURN_START: Final = _moment("turn_start")
BETWEEN_ACTIONS: Final = _moment("between_actions")
BEFORE_DRAW: Final = _moment("before_draw")
BEFORE_INTENSIFY: Final = _moment("before_intensify")
BETWEEN_EPIDEMICS: Final = _moment("between_epidemics")
BEFORE_DISCARD: Final = _moment("before_discard")
BEFORE_INFECTIONS: Final = _moment("before_infections")
BETWEEN_INFECTIONS: Final = _moment("between_infections")
AFTER_CURE: Final = _moment("after_cure")
TURN_END: Final = _moment("turn_end")
# The end of a turn, when nothing happens before the next begins. Few Events are offered here, since
# most can be played just as well at the start of the next turn.
BETWEEN_TURNS: Final = _moment("between_turns")
AFTER_EPIDEMIC: Final = _moment("after_epidemic")
BEFORE_PRODUCTION: Final = _moment("before_production")

# "Any time" leaves out the middle of an Epidemic, since no Event may come between drawing a card
# and resolving it. AFTER_CURE and BETWEEN_TURNS are only for the Events that name them.
ANY_TIME: Final = (bit(MOMENT_SLOTS) - 1) & ~(BEFORE_INTENSIFY | AFTER_CURE | BETWEEN_TURNS)
WHILE_ACTING: Final = OWN_ACTION | TURN_START
# A free action may come before or after any of the player's actions.
FREE_ACTION: Final = OWN_ACTION | BEFORE_DRAW

# For each moment, the set of Events that it allows: first with `all` windows, and then with `key`.
_ALLOWED: Final = vec[i64]([0] * (2 * MOMENT_SLOTS))
_ROLE_POWERS: Final = vec[i64]([0] * roles.SLOTS)


def register_event(event: i64, kind: Kind) -> None:
    register(EVENT_KIND + event, kind)
    # Playing an Event stays a way down to the hand limit in `key` games too.
    key_moments = kind.key_moments | (kind.moments & OWN_DISCARD)
    for moment in range(i64(MOMENT_SLOTS)):
        if has(kind.moments, moment):
            _ALLOWED[moment] |= bit(event)
        if has(key_moments, moment):
            _ALLOWED[MOMENT_SLOTS + moment] |= bit(event)


def register_power(role: i64, power: i64, kind: Kind) -> None:
    """Give a role a power that costs no action, and is offered in windows like an Event."""
    register_event(power, kind)
    _ROLE_POWERS[role] |= bit(power)


def _allowed(s: State, moment: i64) -> i64:
    return _ALLOWED[lowest(moment) + (MOMENT_SLOTS if s.variant.key_windows else 0)]


def holdings(seat: Seat) -> i64:
    """The Events and powers that the seat has, whether or not it can play them now."""
    return seat.events | _face_up_holdings(seat)


def _face_up_holdings(seat: Seat) -> i64:
    held = seat.stored | _ROLE_POWERS[seat.role]
    return held | bit(events.RETURN_DOSE) if seat.doses else held


def passed_over_bits(seat: Seat, passed_over: i64) -> i64:
    """The bits to add to `declined` or `waiting` when the seat passes over Events and powers.

    They are the same set, except that each seat has a bit of its own for returning a dose.
    """
    if has(passed_over, events.RETURN_DOSE):
        return passed_over & ~bit(events.RETURN_DOSE) | bit(events.KEPT_DOSES + seat.index)
    return passed_over


def _available(s: State, seat: Seat, candidates: i64) -> i64:
    rest = candidates
    while rest:
        event = lowest(rest)
        rest &= rest - 1
        if not KINDS[EVENT_KIND + event].available(s, seat):
            candidates &= ~bit(event)
    return candidates


def playable(s: State, seat: Seat, moment: i64) -> i64:
    """The Events and powers that the seat could play at this moment."""
    return _available(s, seat, holdings(seat) & _allowed(s, moment))


def interrupted(s: State, moment: i64, skip: i64 = NOBODY) -> bool:
    """Open a window for the next seat that could play something, and return whether one could.

    Call it again after each window, until it returns False. Nobody is asked twice about an Event
    unless something has changed, so moments that follow each other share one window. `skip` is a
    seat that needs no window, since its own next prompt will offer its Events.
    """
    wanted = _allowed(s, moment) & ~(s.declined | s.waiting)
    index = s.active
    if s.variant.teams:
        # The team whose turn it is has the first say, so not even its acting player is skipped.
        index, skip = index & ~1, NOBODY
    if s.clock is not None:
        s.clock.window(s, _hidden_candidates(s, moment, index, skip))
    for _each in range(s.variant.players):
        seat = s.seats[index]
        candidates = holdings(seat) & wanted
        if seat.doses and has(s.declined | s.waiting, events.KEPT_DOSES + index):
            candidates &= ~bit(events.RETURN_DOSE)
        if candidates and index != skip and _available(s, seat, candidates):
            s.push(kinds.WINDOW, index).number = lowest(moment)
            return True
        index = index + 1 if index + 1 < s.variant.players else 0
    return False


def _hidden_candidates(s: State, moment: i64, first: i64, skip: i64) -> list[int]:
    """The seats with hidden hands that could hold a playable Event, going by public facts."""
    unplayed = s.event_pool & ~(s.discarded_events | s.removed_events)
    found: list[int] = []
    for later in range(s.variant.players):
        seat = s.seats[(first + later) % s.variant.players]
        possible = _face_up_holdings(seat)
        if seat.hand_size > count(seat.shown):
            possible |= unplayed
        if possible & _allowed(s, moment) and seat.index != skip and seat.audience != EVERYONE:
            found.append(seat.index)
    return found


def play_event(s: State, seat: Seat, event: i64) -> None:
    if has(seat.stored, event):
        seat.stored = 0
        s.removed_events |= bit(event)
    elif event < events.SLOTS:
        discard(s, seat, FIRST_EVENT + event)
    if event < events.SLOTS:
        s.something_happened()
    if s.variant.teams:
        s.credit = seat.index // 2
    s.push(EVENT_KIND + event, seat.index)


@final
class FaceUp(Event):
    """An Event that lies face up while in force, so the Contingency Planner can't retrieve it.

    One that lasts for a round lies in front of the current player, until his next turn.
    """

    def run(self, s: State, f: Frame) -> bool:
        s.pop()
        card = bit(f.kind - EVENT_KIND)
        s.discarded_events &= ~card
        s.seats[s.active].reminders |= card & events.FOR_A_ROUND
        s.in_force |= card
        return False


@final
class Window(Prompt):
    """One seat's chance to play an Event. `f.number` is the moment's index in MOMENT_NAMES."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        out.add(actions.WAIT)
        out.add_set(actions.EVENT, playable(s, s.seats[f.seat], bit(f.number)))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        seat = s.seats[f.seat]
        s.pop()
        if action == actions.PASS:
            s.declined |= passed_over_bits(seat, playable(s, seat, bit(f.number)))
        elif action == actions.WAIT:
            s.waiting |= passed_over_bits(seat, playable(s, seat, bit(f.number)))
        else:
            play_event(s, seat, action - actions.EVENT)

    def audience(self, s: State, f: Frame, action: i64) -> i64:
        # A pass is secret, since only a seat that holds an Event is asked.
        return (
            s.seats[f.seat].audience if action < actions.EVENT else super().audience(s, f, action)
        )


register(kinds.WINDOW, Window())
