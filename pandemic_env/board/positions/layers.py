"""What a seat knows of the Infection cards, as a position's `infection_layers`."""

from itertools import groupby
from typing import Any

from pandemic_env.board.positions.schema import Layer, MixedLayer
from pandemic_env.board.rules.pieces import Memory, memory_of
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, members, set_of
from pandemic_env.core.named import named_set, names_in
from pandemic_env.formats.positions import require


def read_layers(s: State, layers: list[Layer]) -> Memory:
    """The memory of the Infection cards that these layers describe, from the top down.

    The places that no layer covers, including the Bio-Terrorist's hand, form one last layer.
    """
    deck = list(reversed(s.infection_deck))
    hand: int = 0 if s.bioterrorist is None else s.bioterrorist.cards
    places: list[int] = []
    held: list[int] = []
    for layer in layers:
        if isinstance(layer, MixedLayer) and layer.held:
            held += [named_set(layer.cards, s.variant.infection_names)] * layer.places
        else:
            places += _places(s, layer, deck[len(places) :])
    rest = set_of(deck[len(places) :]) | (0 if held else hand)
    held = held or [rest] * hand.bit_count()
    require(_fits(hand, held), "infection_layers doesn't fit the Bio-Terrorist's hand")
    places += [rest] * (len(deck) - len(places))
    return memory_of(places[::-1], held)


def _places(s: State, layer: Layer, deck: list[int]) -> list[int]:
    size = layer if isinstance(layer, int) else layer.places
    require(size <= len(deck), "infection_layers covers more cards than the deck has")
    there = set_of(deck[:size])
    cards = there if isinstance(layer, int) else named_set(layer.cards, s.variant.infection_names)
    require(not there & ~cards, "infection_layers leaves out a card that lies at its places")
    return [cards] * size


def _fits(hand: int, held: list[int]) -> bool:
    """Whether each card of the hand can be matched with a different set of candidates in `held`."""
    if len(held) != hand.bit_count():
        return False
    return not held or any(_fits(hand & ~bit(card), held[1:]) for card in members(hand & held[0]))


def write_layers(s: State, memory: Memory, name_cards: bool = False) -> list[Any]:
    """The deck's layers from the top down, and then those of the Bio-Terrorist's hand.

    The bottom layer is left out if it is simply the remaining cards. A layer whose cards are all
    known is written as its size, unless `name_cards` is set.
    """
    places = reversed(range(s.infection_bottom, s.infection_top))
    groups = groupby(places, lambda place: memory.places[place] & s.infection_unseen)
    runs = [(len(list(group)), cards) for cards, group in groups]
    if runs and runs[-1][0] == runs[-1][1].bit_count():
        runs.pop()
    layers: list[Any] = [
        _mixed_layer(s, size, cards) if name_cards or size != cards.bit_count() else size
        for size, cards in runs
    ]
    for cards, group in groupby(sorted(cards & s.infection_unseen for cards in memory.held)):
        layers.append(_mixed_layer(s, len(list(group)), cards) | {"held": True})
    return layers


def _mixed_layer(s: State, places: int, cards: int) -> dict[str, Any]:
    return {"places": places, "cards": names_in(cards, s.variant.infection_names)}
