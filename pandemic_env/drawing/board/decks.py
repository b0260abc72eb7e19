"""The two decks, as the viewer remembers them. The referee sees their next cards too."""

from collections import Counter
from itertools import groupby

from pandemic_env.board.data.cards import PLAYER_CARD_NAMES
from pandemic_env.board.data.world import STANDARD_COLOURS, cities_of
from pandemic_env.board.positions.writer import player_discards
from pandemic_env.board.rules.infection_deck import may_be_in_deck, memory_of_viewer
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import count
from pandemic_env.core.named import names_in
from pandemic_env.drawing.blocks import Block, Panel, heading, label, note, row
from pandemic_env.drawing.board.pieces import mention, plain_chip
from pandemic_env.drawing.tokens import listing, mark
from pandemic_env.formats.spelling import counted

_NEXT_CARDS = 4
_MOST_NAMED = 12  # of the cards that a seat knows to be near the top


def _threats(s: State) -> list[Block]:
    left = [counted(s.epidemics_left, "Epidemic")]
    if s.emergency_deck is not None:
        left.append(counted(s.emergency_deck.left, "Emergency Event"))
    if s.variant.mutation:
        left.append(counted(count(s.mutation_events), "Mutation Event"))
    return [note("Holds"), *[label(f"{part},") for part in left[:-1]], label(left[-1])]


def _top_pile(s: State) -> list[Block]:
    if not s.player_cards_left:
        return []
    cards = counted(s.player_cards_left - s.pile_floors[-1], "card")
    epidemics = counted(s.epidemics_left - s.epidemics_under[-1], "Epidemic")
    return [note("Top pile"), label(f"{cards}, {epidemics}")]


def _next_player_cards(s: State, viewer: int | None) -> list[Block]:
    known = s.plan if viewer is not None else s.player_deck[: s.player_cards_left][-_NEXT_CARDS:]
    cards = [mention(PLAYER_CARD_NAMES[card]) for card in reversed(known)]
    if s.planned and not cards:
        cards = [label(f"{s.planned} reordered in secret")]
    return listing("Next", cards)


def _discards_by_colour(s: State) -> list[Block]:
    cities = [count(s.discarded_cards & cities_of(colour)) for colour in range(STANDARD_COLOURS)]
    counts = [row([mark(c, 13, hollow=True), label(str(n))], 2) for c, n in enumerate(cities)]
    return [*counts, label(f"and {len(player_discards(s)) - sum(cities)} more")]


def player_deck(s: State, viewer: int | None) -> Panel:
    known = [_threats(s), _top_pile(s), _next_player_cards(s, viewer)]
    discards = [
        mention(name) if copies == 1 else row([mention(name), label(f"×{copies}")], 2)
        for name, copies in Counter(player_discards(s)).items()
    ]
    return Panel(
        heading("Player deck", counted(s.player_cards_left, "card")),
        [*known, listing("Discards", discards)],
        weight=1.15,
        shorter=[*known, listing("Discards", _discards_by_colour(s))],
    )


def _layers(s: State, viewer: int | None) -> list[tuple[int, int]]:
    """From the top, each layer's size and the set of cards that may be in it."""
    memory = s.memory if viewer is None else memory_of_viewer(s, viewer)
    places, in_deck = list(memory.places)[s.infection_bottom : s.infection_top], may_be_in_deck(s)
    runs = groupby(cards & in_deck for cards in reversed(places))
    return [(len(list(run)), cards) for cards, run in runs]


def _next_infection_cards(s: State, viewer: int | None) -> list[Block]:
    names = s.variant.infection_names
    if viewer is None:
        top = s.infection_deck[s.infection_bottom : s.infection_top][-_NEXT_CARDS:]
        return listing("Next", [mention(names[card]) for card in reversed(top)])
    found: list[Block] = []
    named = 0
    for size, cards in _layers(s, viewer):
        if (named := named + count(cards)) > _MOST_NAMED:
            break
        lead = "then" if found else "Next"
        found.append(note(lead if count(cards) == 1 else f"{lead} {size} of"))
        found += map(mention, names_in(cards, names))
    return found


def infection_deck(s: State, viewer: int | None) -> Panel:
    sizes = [plain_chip(str(size)) for size, _ in _layers(s, viewer)]
    discards = names_in(s.infection_discard, s.variant.infection_names)
    body = [
        listing("Layers from the top", sizes if len(sizes) > 1 else []),
        _next_infection_cards(s, viewer),
        listing("Discards", [*map(mention, discards)]),
    ]
    cards = counted(s.infection_top - s.infection_bottom, "card")
    return Panel(heading("Infection deck", cards), body, weight=1.3)
