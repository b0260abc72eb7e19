"""Player cards going into and out of hands."""

from mypy_extensions import i64

from pandemic_env.board.data.cards import FIRST_BONUS, FIRST_EVENT, FIRST_SAMPLE, member_of
from pandemic_env.board.rules.kinds import HAND_LIMIT
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import hand_limit
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit
from pandemic_env.core.seats import EVERYONE


def add_card(seat: Seat, card: i64) -> None:
    seat.hand_size += 1
    if card < FIRST_EVENT:
        seat.cards |= bit(card)
    elif card < FIRST_BONUS:
        seat.events |= bit(card - FIRST_EVENT)
    else:
        seat.bonus += tally.of(card - FIRST_BONUS)


def remove_card(seat: Seat, card: i64) -> None:
    seat.hand_size -= 1
    if card < FIRST_EVENT:
        seat.cards &= ~bit(card)
        seat.shown &= ~bit(card)
    elif card < FIRST_BONUS:
        seat.events &= ~bit(card - FIRST_EVENT)
    else:
        seat.bonus -= tally.of(card - FIRST_BONUS)
        if card >= FIRST_SAMPLE:
            seat.shown &= ~bit(member_of(card))


def deal_card(s: State, seat: Seat, card: i64) -> None:
    """Add a card from the deck to a hand. The log names it only to those who see that hand."""
    add_card(seat, card)
    s.note("{seat} draws {card}", seat=seat.index, card=card, audience=seat.audience)
    s.note("{seat} draws a card", seat=seat.index, audience=~seat.audience)


def discard(s: State, seat: Seat, card: i64) -> None:
    remove_card(seat, card)
    if card < FIRST_EVENT:
        s.discarded_cards |= bit(card)
    elif card < FIRST_BONUS:
        s.discarded_events |= bit(card - FIRST_EVENT)
        s.waiting &= ~bit(card - FIRST_EVENT)
    else:
        s.discarded_bonus += tally.of(card - FIRST_BONUS)


def show(s: State, seat: Seat, card: i64) -> None:
    """Record that everyone now knows that this hand holds a City card or a Sample."""
    if seat.audience != EVERYONE:
        seat.shown |= bit(member_of(card))


def receive(s: State, seat: Seat, card: i64) -> None:
    """Take a card that everyone sees. The hand limit applies at once."""
    add_card(seat, card)
    show(s, seat, card)
    enforce_hand_limit(s, seat)


def take_from_discards(s: State, seat: Seat, city: i64) -> None:
    s.discarded_cards &= ~bit(city)
    receive(s, seat, city)


def enforce_hand_limit(s: State, seat: Seat) -> None:
    """Ask the seat to discard, if it is over its limit."""
    if seat.hand_size > hand_limit(s, seat):
        s.push(HAND_LIMIT, seat.index)
