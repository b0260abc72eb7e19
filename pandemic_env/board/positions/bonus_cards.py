"""The Bonus cards in a position."""

from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.cards import is_bonus
from pandemic_env.board.positions.schema import Position
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.formats.positions import require


def read_bonus_cards(s: State, position: Position, named: list[str]) -> None:
    """Count the Bonus cards. Each pile's count is public, unless `top_pile_bonus` gives a range."""
    box = tally.listed(s.variant.printed.bonus_cards)
    for card, name in enumerate(BONUS_NAMES):
        require(named.count(name) <= box.count(card), f"the box has only {box.count(card)} {name}")
        s.bonus_cards += named.count(name)
        s.discarded_bonus += tally.of(card, position.player_discard.count(name))
    s.bonus_under = bytes(sum(map(is_bonus, s.player_deck[:floor])) for floor in s.pile_floors)
    there = sum(map(is_bonus, s.player_deck[max(s.pile_floors, default=0) :]))
    s.top_bonus_least, s.top_bonus_most = position.top_pile_bonus or (there, there)
    fits = s.top_bonus_least <= there <= s.top_bonus_most
    require(fits, f"top_pile_bonus doesn't allow for the {there} in the top pile")


def bonus_names(cards: int) -> list[str]:
    return [BONUS_NAMES[card] for card in tally.listed(cards)]
