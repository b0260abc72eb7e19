"""Lays a position out in a fresh state, and checks it against the rules."""

from collections import Counter
from collections.abc import Iterable, Sequence

from pandemic_env.board.data import events
from pandemic_env.board.data.cards import (
    INFECTION_CARD_NAMES,
    PLAYER_CARD_NAMES,
    is_epidemic,
)
from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.roles import CONTINGENCY_PLANNER, ROLES
from pandemic_env.board.data.seats import EVERYONE
from pandemic_env.board.data.world import ALL_CITIES, CITY_NAMES, COLOUR_NAMES
from pandemic_env.board.positions.schema import REQUEST_NAMES, Layer, Player, Position
from pandemic_env.board.rules import kinds, purposes
from pandemic_env.board.rules.hands import add_card
from pandemic_env.board.rules.infection_deck import with_sight
from pandemic_env.board.rules.pieces import (
    ERADICATED,
    STATUS_NAMES,
    Disease,
    Memory,
    Seat,
    memory_of,
)
from pandemic_env.board.rules.questions import hand_limit, has_won
from pandemic_env.board.rules.state import ONCE_A_TURN_NAMES, State
from pandemic_env.board.rules.turn import begin_turn
from pandemic_env.board.rules.windows import INTERRUPT_NAMES
from pandemic_env.board.views.tensors import MOST_EPIDEMICS
from pandemic_env.core.bits import members, set_of
from pandemic_env.errors import PositionError


def require(holds: object, fault: str) -> None:
    if not holds:
        raise PositionError(f"bad position: {fault}")


def named_set(names: Iterable[str], table: Sequence[str]) -> int:
    return set_of([table.index(name) for name in names if name in table])


def each_once(names: Iterable[str], what: str) -> None:
    for name, times in Counter(names).items():
        require(times == 1, f"the {what} {name!r} appears {times} times")


def lay_out(s: State, position: Position) -> None:
    """Leave the state at the action prompt of the position's turn."""
    listed, pawns = len(position.players), len(s.seats)
    require(listed == pawns, f"it lists {listed} players, but the options give {pawns} pawns")
    _roles(s, position)
    _board(s, position)
    _player_cards(s, position)
    _infection_cards(s, position)
    _turn(s, position)
    for seat, player in zip(s.seats, position.players, strict=True):
        _player(s, seat, player)
    require(not has_won(s), "the players have already won")


def _roles(s: State, position: Position) -> None:
    named = [player.role for player in position.players]
    for index, fixed in enumerate(s.variant.options.roles or ()):
        require(named[index] in (None, fixed), f"the roles option makes player {index} the {fixed}")
        named[index] = fixed
    each_once(filter(None, named), "role")
    unused = s.variant.role_pool & ~named_set(filter(None, named), ROLES.names)
    dealt = s.chance.shuffle_set(purposes.ROLES, unused) if None in named else bytearray()
    for seat, role in zip(s.seats, named, strict=True):
        seat.role = ROLES.names.index(role) if role else dealt.pop()


def _disease(s: State, colour: str) -> Disease:
    require(COLOUR_NAMES.index(colour) < len(s.diseases), f"{colour} needs a challenge that has it")
    return s.diseases[COLOUR_NAMES.index(colour)]


def _board(s: State, position: Position) -> None:
    each_once(position.stations, "station in")
    s.stations = named_set(position.stations, CITY_NAMES)
    s.outbreaks = position.outbreaks
    s.infection_marker = position.infection_marker
    for city, cubes in position.cubes.items():
        for colour, number in cubes.items():
            _disease(s, colour).set_cubes(CITY_NAMES.index(city), number)
    for colour, status in position.diseases.items():
        _disease(s, colour).status = STATUS_NAMES.index(status)
    for disease, colour in zip(s.diseases, COLOUR_NAMES, strict=False):
        require(disease.supply >= 0, f"it needs {-disease.supply} more {colour} cubes than exist")
        gone = disease.status == ERADICATED
        require(not (gone and disease.one), f"{colour} is eradicated but has cubes on the board")


def _player_cards(s: State, position: Position) -> None:
    named = [*position.player_deck, *position.player_discard, *position.player_removed]
    for player in position.players:
        named += [*player.hand, *filter(None, [player.stored_event])]
    each_once((name for name in named if name != "epidemic"), "Player card")
    s.discarded_cards = named_set(position.player_discard, CITY_NAMES)
    s.discarded_events = named_set(position.player_discard, EVENTS.names)
    s.removed_events = named_set(position.player_removed, EVENTS.names)
    s.event_pool = named_set([*named, *position.event_pool], EVENTS.names)
    if s.variant.options.events is not None:
        for event in members(s.event_pool & ~s.variant.event_pool):
            require(False, f"the events option leaves out {EVENTS.names[event]}")
    unnamed = members(ALL_CITIES & ~named_set(named, CITY_NAMES))
    listed = bytes(PLAYER_CARD_NAMES.index(name) for name in reversed(position.player_deck))
    s.player_deck = bytes(s.chance.shuffle(purposes.PLAYER_CARDS, unnamed)) + listed
    _piles(s, position.player_piles)


def _piles(s: State, sizes: list[int]) -> None:
    deck = s.player_deck
    require(sum(sizes) <= len(deck), f"player_piles has {sum(sizes)} cards, the deck {len(deck)}")
    floors = {len(deck) - sum(sizes[: pile + 1]) for pile in range(len(sizes))}
    s.pile_floors = bytes(sorted(floors | {0})) if deck else b""
    s.player_cards_left = len(deck)
    s.epidemics_left = sum(map(is_epidemic, deck))
    require(s.epidemics_left <= MOST_EPIDEMICS, f"it has over {MOST_EPIDEMICS} Epidemics")
    s.epidemics_under = bytes(sum(map(is_epidemic, deck[:floor])) for floor in s.pile_floors)


def _infection_cards(s: State, position: Position) -> None:
    names = INFECTION_CARD_NAMES
    away = [*position.infection_discard, *position.infection_removed]
    named = [*position.infection_deck, *position.infection_bottom, *away]
    each_once(named, "Infection card")
    unnamed = s.chance.shuffle_set(purposes.INFECTION_DECK, ALL_CITIES & ~named_set(named, names))
    bottom = bytes(names.index(name) for name in position.infection_bottom)
    top = bytes(names.index(name) for name in reversed(position.infection_deck))
    s.infection_deck = bottom + bytes(unnamed) + top
    s.infection_top = len(s.infection_deck)
    s.infection_unseen = set_of(list(s.infection_deck))
    s.infection_discard = named_set(position.infection_discard, names)
    s.memory = _memory(s, position.infection_layers)


def _memory(s: State, layers: list[Layer]) -> Memory:
    """The places that no layer covers form one last layer."""
    deck = list(reversed(s.infection_deck))
    places: list[int] = []
    for layer in layers:
        size = layer if isinstance(layer, int) else layer.places
        there = set_of(deck[len(places) : len(places) + size])
        cards = there if isinstance(layer, int) else named_set(layer.cards, INFECTION_CARD_NAMES)
        require(not there & ~cards, "infection_layers leaves out a card that lies at its places")
        places += [cards] * size
        require(len(places) <= len(deck), f"infection_layers covers over {len(deck)} cards")
    places += [set_of(deck[len(places) :])] * (len(deck) - len(places))
    return memory_of(places[::-1])


def _turn(s: State, position: Position) -> None:
    require(position.turn < len(s.seats), f"turn is {position.turn}, but no such seat exists")
    s.push(kinds.TURN, 0)
    begin_turn(s, position.turn)
    if position.actions_left is not None:
        s.actions_left = position.actions_left
    s.used = named_set(position.used, ONCE_A_TURN_NAMES)
    s.declined = named_set(position.declined, INTERRUPT_NAMES)
    s.waiting = named_set(position.waiting, INTERRUPT_NAMES)
    s.in_force = named_set(position.effects, EVENTS.names)
    for event in members(s.in_force & ~events.LASTING):
        require(False, f"effects: {EVENTS.names[event]} has no effect that lasts")


def _player(s: State, seat: Seat, player: Player) -> None:
    agent = s.variant.agents[seat.index]
    seat.city = CITY_NAMES.index(player.city)
    for name in player.hand:
        add_card(seat, PLAYER_CARD_NAMES.index(name))
    limit = hand_limit(s, seat)
    require(seat.hand_size <= limit, f"{agent}'s hand is over the hand limit of {limit}")
    if player.stored_event:
        planner = seat.role == CONTINGENCY_PLANNER
        require(planner, f"{agent} stores an Event but is not the Contingency Planner")
        seat.stored = named_set([player.stored_event], EVENTS.names)
    require(set(player.shown) <= set(player.hand), f"{agent} has shown a card that it doesn't hold")
    seat.refused = named_set(player.refused, REQUEST_NAMES)
    if seat.audience == EVERYONE:
        secret = player.peeked or player.infection_layers is not None
        require(not secret, f"{agent} has a memory of its own, but here all seats share theirs")
        return
    seat.shown = named_set(player.shown, CITY_NAMES)
    size = s.infection_top
    require(max(player.peeked, default=0) <= size, f"{agent} has peeked below the Infection deck")
    seat.peeked = set_of([size - place for place in player.peeked])
    if player.infection_layers is not None:
        seat.memory = _memory(s, player.infection_layers)
    elif seat.peeked:
        seat.memory = with_sight(s, s.memory, seat.peeked)
