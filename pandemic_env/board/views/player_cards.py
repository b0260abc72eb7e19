"""Deals the Player cards that a view doesn't show: hidden hands, and the deck pile by pile."""

from mypy_extensions import i64

from pandemic_env.board.data import events
from pandemic_env.board.data.cards import (
    EPIDEMIC,
    FIRST_BONUS,
    FIRST_EMERGENCY,
    FIRST_EVENT,
    FIRST_MUTATION_EVENT,
    FIRST_STRAIN_CARD,
    is_bonus,
    is_epidemic,
)
from pandemic_env.board.data.emergencies import ALL_EMERGENCIES
from pandemic_env.board.data.world import ALL_CITIES
from pandemic_env.board.rules.hands import add_card
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, members
from pandemic_env.core.chance import Stream


def deal_player_cards(s: State, random: Stream) -> None:
    """Deal the unseen Player cards at random. Top cards that the viewer has seen stay in place."""
    hidden: i64 = 0
    for seat in s.seats:
        hidden += _unknown_cards(seat)
    bonus = _unseen_bonus_cards(s, random)
    epidemics = _unseen_epidemics(s, random)
    emergencies = _unseen_emergencies(s, random)
    mutations = bytes([FIRST_MUTATION_EVENT + event for event in members(s.mutation_events)])
    mutations = bytes([card for card in mutations if card not in s.plan])
    places = s.player_cards_left - len(s.plan) - len(epidemics) - len(emergencies)
    cards = _unseen_cards(s, hidden + places - len(mutations) - len(bonus), random)
    top_places = places - _ordinary_places_under(s)
    in_deck = _bonus_in_deck(s, len(bonus), hidden, top_places, places - len(mutations), random)
    in_hands = bytearray()
    for _each in range(len(bonus) - in_deck):
        in_hands.append(bonus.pop())
    while len(in_hands) < hidden:
        in_hands.append(cards.pop())
    _fill_hands(s, in_hands, random)
    if mutations:
        # They were shuffled in after the hands were dealt, and are never held.
        cards += mutations
        random.shuffle(cards)
    s.player_deck = _stack_piles(s, cards, epidemics, emergencies, bonus, random) + s.plan
    s.plan = s.player_deck[s.player_cards_left - s.planned :]


def _fill_hands(s: State, cards: bytearray, random: Stream) -> None:
    random.shuffle(cards)
    for seat in s.seats:
        for _each in range(_unknown_cards(seat)):
            seat.hand_size -= 1
            add_card(seat, cards.pop())


def _unknown_cards(seat: Seat) -> i64:
    return seat.hand_size - count(seat.cards) - count(seat.events) - tally.total(seat.bonus)


def _unseen_cards(s: State, room: i64, random: Stream) -> bytearray:
    """Shuffle the unseen City cards with as many Events of the pool as there is room for."""
    cities = ALL_CITIES & ~s.cards_on_table()
    pool = s.event_pool & ~(s.discarded_events | s.removed_events | s.in_force & events.FACE_UP)
    for seat in s.seats:
        cities &= ~seat.cards
        pool &= ~(seat.events | seat.stored)
    for card in s.plan:
        if card < FIRST_EVENT:
            cities &= ~bit(card)
        elif card < FIRST_BONUS:
            pool &= ~bit(card - FIRST_EVENT)
    unseen_events = members(pool)
    random.shuffle(unseen_events)
    cards = members(cities)
    for index in range(room - count(cities)):
        cards.append(FIRST_EVENT + unseen_events[index])
    random.shuffle(cards)
    return cards


def _planned_bonus(s: State) -> i64:
    return tally.from_list([card - FIRST_BONUS for card in s.plan if is_bonus(card)])


def _unseen_bonus_cards(s: State, random: Stream) -> bytearray:
    if s.bonus_cards == 0:
        return bytearray()
    seen = s.discarded_bonus + _planned_bonus(s)
    for seat in s.seats:
        seen += seat.bonus
    cards = bytearray([FIRST_BONUS + c for c in tally.listed(s.variant.printed.bonus_cards - seen)])
    random.shuffle(cards)
    return cards[: s.bonus_cards - tally.total(seen)]


def _ordinary_places_under(s: State) -> i64:
    """The places below the top pile that hold neither an Epidemic nor an Emergency Event."""
    if s.player_cards_left == 0:
        return 0
    emergencies: i64 = 0 if s.emergency_deck is None else s.emergency_deck.under[-1]
    return s.pile_floors[-1] - s.epidemics_under[-1] - emergencies


def _bonus_in_deck(
    s: State, unseen: i64, hidden: i64, places: i64, room: i64, random: Stream
) -> i64:
    """Choose how many of the unseen Bonus cards are in the deck, and not in hidden hands.

    Those of the lower piles certainly are. The top pile's may have been drawn in secret. `places`
    are those of the top pile, and `room` is what the Mutation Events leave of the whole deck.
    """
    if unseen == 0 or s.player_cards_left == 0:
        return 0
    under: i64 = s.bonus_under[-1]
    planned = tally.total(_planned_bonus(s))
    least = max(max(0, s.top_bonus_least - planned), unseen - under - hidden)
    most = min(min(s.top_bonus_most - planned, min(unseen, room) - under), places)
    gone = sum([min(seat.pile_draws, _unknown_cards(seat)) for seat in s.seats])
    staying = [random.below(places + gone) < places for _ in range(most - least)]
    return under + least + staying.count(True)


def _unseen_epidemics(s: State, random: Stream) -> bytearray:
    needed = s.epidemics_left - len([card for card in s.plan if is_epidemic(card)])
    cards = bytearray([EPIDEMIC] * needed)
    if s.variant.virulent_strain:
        unseen = [FIRST_STRAIN_CARD + c for c in members(s.variant.strain_pool & ~s.strain_cards)]
        strain_cards = bytearray([card for card in unseen if card not in s.unresolved + s.plan])
        random.shuffle(strain_cards)
        cards += strain_cards
    return cards[len(cards) - needed :]


def _unseen_emergencies(s: State, random: Stream) -> bytearray:
    deck = s.emergency_deck
    if deck is None:
        return bytearray()
    unseen = members(ALL_EMERGENCIES & ~(s.emergencies | deck.drawn | deck.spent))
    cards = bytearray([FIRST_EMERGENCY + c for c in unseen if FIRST_EMERGENCY + c not in s.plan])
    planned = len(unseen) - len(cards)
    random.shuffle(cards)
    return cards[: deck.left - planned]


def _stack_piles(
    s: State,
    cards: bytearray,
    epidemics: bytearray,
    emergencies: bytearray,
    bonus: bytearray,
    random: Stream,
) -> bytes:
    """Put each card that belongs to a pile at a random place in it, and `cards` around them."""
    ceiling = s.player_cards_left - len(s.plan)
    deck = bytearray(ceiling)
    dealt: i64 = 0
    for pile in range(i64(len(s.pile_floors)) - 1, -1, -1):
        floor: i64 = s.pile_floors[pile]
        own_epidemics: i64 = len(epidemics) - s.epidemics_under[pile]
        own_bonus: i64 = len(bonus) - s.bonus_under[pile] if s.bonus_cards else 0
        own_emergencies: i64 = 0
        if s.emergency_deck is not None:
            own_emergencies = len(emergencies) - s.emergency_deck.under[pile]
        for place in range(floor, ceiling):
            lot = random.below(ceiling - place)
            if lot < own_epidemics:
                deck[place] = epidemics.pop()
                own_epidemics -= 1
            elif lot < own_epidemics + own_bonus:
                deck[place] = bonus.pop()
                own_bonus -= 1
            elif lot < own_epidemics + own_bonus + own_emergencies:
                deck[place] = emergencies.pop()
                own_emergencies -= 1
            else:
                deck[place] = cards[dealt]
                dealt += 1
        ceiling = floor
    return bytes(deck)
