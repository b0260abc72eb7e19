"""Deals the Player cards that a view doesn't show: hidden hands, and the deck pile by pile."""

from mypy_extensions import i64

from pandemic_env.board.data import events
from pandemic_env.board.data.cards import (
    EPIDEMIC,
    FIRST_BONUS,
    FIRST_EVENT,
    FIRST_MUTATION_EVENT,
    FIRST_STRAIN_CARD,
)
from pandemic_env.board.data.world import ALL_CITIES
from pandemic_env.board.rules.hands import add_card
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import count, members
from pandemic_env.core.chance import Stream


def deal_player_cards(s: State, random: Stream) -> None:
    hidden: i64 = 0
    for seat in s.seats:
        hidden += _unknown_cards(seat)
    bonus = _unseen_bonus_cards(s, random)
    room = hidden + s.player_cards_left - s.epidemics_left - count(s.mutation_events) - len(bonus)
    cards = _unseen_cards(s, room, random)
    in_hands = bytearray()
    for _ in range(len(bonus) - _bonus_in_deck(s, len(bonus), hidden, random)):
        in_hands.append(bonus.pop())
    while len(in_hands) < hidden:
        in_hands.append(cards.pop())
    random.shuffle(in_hands)
    for seat in s.seats:
        for _ in range(_unknown_cards(seat)):
            seat.hand_size -= 1
            add_card(seat, in_hands.pop())
    if s.mutation_events:
        # They were shuffled in after the hands were dealt, and are never held.
        cards += bytes([FIRST_MUTATION_EVENT + event for event in members(s.mutation_events)])
        random.shuffle(cards)
    s.player_deck = _stack_piles(s, cards, bonus, random)


def _unknown_cards(seat: Seat) -> i64:
    return seat.hand_size - count(seat.cards) - count(seat.events) - tally.total(seat.bonus)


def _unseen_cards(s: State, room: i64, random: Stream) -> bytearray:
    """Shuffle the unseen City cards with as many Events of the pool as there is room for."""
    cities = ALL_CITIES & ~s.cards_on_table()
    pool = s.event_pool & ~(s.discarded_events | s.removed_events | s.in_force & events.FACE_UP)
    for seat in s.seats:
        cities &= ~seat.cards
        pool &= ~(seat.events | seat.stored)
    unseen_events = members(pool)
    random.shuffle(unseen_events)
    cards = members(cities)
    for index in range(room - count(cities)):
        cards.append(FIRST_EVENT + unseen_events[index])
    random.shuffle(cards)
    return cards


def _unseen_bonus_cards(s: State, random: Stream) -> bytearray:
    if s.bonus_cards == 0:
        return bytearray()
    seen = s.discarded_bonus
    for seat in s.seats:
        seen += seat.bonus
    cards = bytearray([FIRST_BONUS + c for c in tally.listed(s.variant.printed.bonus_cards - seen)])
    random.shuffle(cards)
    return cards[: s.bonus_cards - tally.total(seen)]


def _bonus_in_deck(s: State, unseen: i64, hidden: i64, random: Stream) -> i64:
    """The lower piles hold theirs. The top pile's may have gone to a hidden hand."""
    if unseen == 0 or s.player_cards_left == 0:
        return 0
    under: i64 = s.bonus_under[-1]
    places = s.player_cards_left - s.pile_floors[-1] - s.epidemics_left + s.epidemics_under[-1]
    least = max(s.top_bonus_least, unseen - under - hidden)
    most = min(min(s.top_bonus_most, unseen - under), places)
    return under + least + random.below(most - least + 1)


def _unseen_epidemics(s: State, random: Stream) -> bytearray:
    """Enough Epidemic cards for the deck, to be taken from the end."""
    cards = bytearray([EPIDEMIC] * s.epidemics_left)
    if s.variant.virulent_strain:
        unseen = [FIRST_STRAIN_CARD + c for c in members(s.variant.strain_pool & ~s.strain_cards)]
        strain_cards = bytearray([card for card in unseen if card not in s.unresolved])
        random.shuffle(strain_cards)
        cards += strain_cards
    return cards


def _stack_piles(s: State, cards: bytearray, bonus: bytearray, random: Stream) -> bytes:
    """Put each Epidemic and Bonus card at a random place in its own pile, and the rest around."""
    deck = bytearray(s.player_cards_left)
    ceiling = s.player_cards_left
    epidemic_cards = _unseen_epidemics(s, random)
    epidemics = s.epidemics_left
    dealt: i64 = 0
    for pile in range(i64(len(s.pile_floors)) - 1, -1, -1):
        floor: i64 = s.pile_floors[pile]
        epidemics_under: i64 = s.epidemics_under[pile]
        bonus_under: i64 = s.bonus_under[pile] if s.bonus_cards else 0
        for place in range(floor, ceiling):
            lot = random.below(ceiling - place) - (epidemics - epidemics_under)
            if lot < 0:
                deck[place] = epidemic_cards.pop()
                epidemics -= 1
            elif lot < len(bonus) - bonus_under:
                deck[place] = bonus.pop()
            else:
                deck[place] = cards[dealt]
                dealt += 1
        ceiling = floor
    return bytes(deck)
