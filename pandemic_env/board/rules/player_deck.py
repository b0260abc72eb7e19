"""The Player deck: drawing cards, and what everyone knows of the piles that it was made from."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data.cards import (
    FIRST_EMERGENCY,
    FIRST_EPIDEMIC,
    FIRST_MUTATION_EVENT,
    is_epidemic,
)
from pandemic_env.board.rules.hands import deal_card
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import has_won
from pandemic_env.board.rules.state import CONTAINED, LOST_TO_CARDS, State
from pandemic_env.core.bits import bit
from pandemic_env.core.seats import EVERYONE

# A DRAW_CARDS frame that starts with this as its `step` opens a window for Events before it draws.
AFTER_WINDOW: Final = 3


def draw_cards(s: State, seat: Seat, cards: i64) -> None:
    """Draw some cards at once. Those that don't go to the hand are recorded, to resolve later."""
    if s.player_cards_left < cards:
        s.note("the Player deck runs out")
        s.end(CONTAINED if s.lab is not None and has_won(s, s.lab.absent) else LOST_TO_CARDS)
        return
    s.changed()
    for _each in range(cards):
        _turn_up(s, seat, _take_top(s, seat))


def _take_top(s: State, drawer: Seat) -> i64:
    """Remove and return the top card, and update the public counts of the piles."""
    s.player_cards_left -= 1
    card: i64 = s.player_deck[s.player_cards_left]
    if s.variant.bonus_cards and card < FIRST_EPIDEMIC and drawer.audience != EVERYONE:
        drawer.pile_draws += 1
    s.top_bonus_least = max(0, s.top_bonus_least - 1)
    if s.player_cards_left == s.pile_floors[-1]:
        s.top_bonus_least = s.top_bonus_most = 0
        _join_next_pile(s)
        for seat in s.seats:
            seat.pile_draws = 0
    if s.planned:
        s.planned -= 1
        s.plan = s.plan[:-1]
        s.planners = s.planners if s.planned else 0
    return card


def _turn_up(s: State, seat: Seat, card: i64) -> None:
    if card < FIRST_EPIDEMIC:
        deal_card(s, seat, card)
        return
    s.note("{seat} turns up {card}", seat=seat.index, card=card)
    if is_epidemic(card):
        s.unresolved += bytes([card])
        s.epidemics_left -= 1
    elif card < FIRST_EMERGENCY:
        s.mutation_events &= ~bit(card - FIRST_MUTATION_EVENT)
    elif s.emergency_deck is not None:
        s.emergency_deck.left -= 1
        s.emergency_deck.drawn |= bit(card - FIRST_EMERGENCY)


def _join_next_pile(s: State) -> None:
    """Count what is left of the top pile and the pile under it as one."""
    s.pile_floors = s.pile_floors[:-1]
    s.epidemics_under = s.epidemics_under[:-1]
    if s.emergency_deck is not None:
        s.emergency_deck.under = s.emergency_deck.under[:-1]
    if s.variant.bonus_cards:
        left: i64 = s.bonus_under[-1]
        s.bonus_under = s.bonus_under[:-1]
        in_next = left - (s.bonus_under[-1] if left else 0)
        s.top_bonus_least += in_next
        s.top_bonus_most += in_next


def look_at_top(s: State, looker: Seat, cards: i64) -> None:
    """Show the top cards to a seat that may reorder them.

    If they span two piles, cards may change piles, so those are counted as one from now on.
    """
    s.planned = min(cards, s.player_cards_left)
    s.planners = looker.audience
    s.plan = s.player_deck[s.player_cards_left - s.planned : s.player_cards_left]
    while s.player_cards_left - s.planned < s.pile_floors[-1]:
        _join_next_pile(s)


def lift_player_card(s: State, depth: i64, new_depth: i64) -> None:
    """Move one of the cards looked at further up. The top card's depth is 0."""
    plan = bytearray(s.plan)
    plan.insert(s.planned - 1 - new_depth, plan.pop(s.planned - 1 - depth))
    s.plan = bytes(plan)
    s.player_deck = s.player_deck[: s.player_cards_left - s.planned] + s.plan
