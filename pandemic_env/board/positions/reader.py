"""Lays a position out in a fresh state, and checks it against the rules."""

from pandemic_env.board.data import events
from pandemic_env.board.data.amounts import MOST_EPIDEMICS
from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.cards import (
    MEMBER_NAMES,
    MUTATION_EVENT_NAMES,
    PLAYER_CARD_NAMES,
    is_epidemic,
)
from pandemic_env.board.data.emergencies import EMERGENCIES
from pandemic_env.board.data.events import DECLINED_NAMES, EVENTS
from pandemic_env.board.data.roles import CONTINGENCY_PLANNER, FIELD_OPERATIVE, ROLES
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.data.world import ALL_CITIES, CITY_NAMES, COLOUR_NAMES
from pandemic_env.board.options import MODES
from pandemic_env.board.positions import in_the_lab, on_the_brink, state_of_emergency
from pandemic_env.board.positions.bonus_cards import read_bonus_cards
from pandemic_env.board.positions.layers import read_layers
from pandemic_env.board.positions.names import disease_named, space_named, spaces_named
from pandemic_env.board.positions.schema import REQUEST_NAMES, Cdc, Lab, Player, Position
from pandemic_env.board.rules import kinds, purposes
from pandemic_env.board.rules.cubes import apply_medic
from pandemic_env.board.rules.flow.turn import begin_turn
from pandemic_env.board.rules.hands import add_card
from pandemic_env.board.rules.infection_deck import with_places_seen
from pandemic_env.board.rules.pieces import ERADICATED, STATUS_NAMES, Seat, memory_of
from pandemic_env.board.rules.questions import hand_limit, has_won
from pandemic_env.board.rules.state import ONCE_A_TURN_NAMES, State
from pandemic_env.core.bits import bit, members, set_of
from pandemic_env.core.named import named_set, names_in
from pandemic_env.core.seats import EVERYONE
from pandemic_env.errors import PositionError
from pandemic_env.formats.positions import each_once, require


def lay_out(s: State, position: Position) -> None:
    """Fill a fresh state from a position, and leave it at that position's action prompt."""
    listed, pawns = len(position.players), s.variant.pawns
    require(listed == pawns, f"it lists {listed} players, but the options give {pawns} pawns")
    _refuse_keys_of_other_games(s, position)
    players = list(zip(s.seats, _hands(s, position), strict=True))
    _roles(s, position)
    _board(s, position)
    if s.emergency_deck is not None:
        state_of_emergency.read_emergencies(s, s.emergency_deck, position)
    for seat, player in players:
        _player(s, seat, player)
    on_the_brink.read_strain(s, position)
    if s.lab is not None:
        in_the_lab.read_lab(s, s.lab, position.lab or Lab())
    if s.teams:
        in_the_lab.read_teams(s, position.teams)
    if s.vaccines is not None:
        state_of_emergency.read_vaccines(s, s.vaccines, position)
    _check_diseases(s)
    _player_cards(s, position)
    _turn(s, position)
    _effects(s, position)
    _infection_cards(s, position)
    for seat, player in players:
        _secrets(s, seat, player)


def _hands(s: State, position: Position) -> list[Player]:
    """The players, and in a solo game the CDC as if it were one."""
    cdc = position.cdc or Cdc()
    return [*position.players, *[Player(hand=cdc.hand, reminders=cdc.reminders)] * s.variant.solo]


def _refuse_keys_of_other_games(s: State, position: Position) -> None:
    held = [card for player in _hands(s, position) for card in player.hand]
    cards = [*position.player_deck, *position.player_discard, *held]
    infection = [*position.infection_deck, *position.infection_bottom, *position.infection_discard]
    bonus = position.top_pile_bonus or named_set(cards, BONUS_NAMES)
    used = {
        "virulent_strain": position.virulent_strain or named_set(cards, STRAIN_CARDS.names),
        "mutation": named_set(cards, MUTATION_EVENT_NAMES)
        or any("mutation" in n for n in infection),
        "bioterrorist": position.bioterrorist or position.phase == "bioterrorist",
        "lab": position.lab,
        "solo": position.cdc,
        "superbug": position.superbug
        or any(player.doses for player in position.players)
        or any("superbug" in name or "isolated" in name for name in [*infection, *cards]),
        "team": position.teams is not None or (bonus and not s.variant.superbug),
        "quarantines": position.quarantines is not None,
        "emergency_events": position.emergency_events or named_set(cards, EMERGENCIES.names),
    }
    on = {*s.variant.options.rules_on, *["mutation"] * s.variant.mutation}
    for rules, needed in used.items():
        name = f"{rules} {'mode' if rules in MODES else 'challenge'}"
        require(rules in on or not needed, f"it has keys or cards of the {name}, which is off")
    roles = [player.role for player in position.players if player.role]
    cards += [player.stored_event for player in position.players if player.stored_event]
    cards += [*position.player_removed, *position.event_pool, *position.effects]
    s.variant.options.check_cards([*roles, *cards], PositionError)


def _roles_may_have_changed(s: State, position: Position) -> bool:
    spent = [*position.player_discard, *position.player_removed]
    spent += [player.stored_event or "" for player in position.players]
    return s.variant.solo or "new_assignment" in spent


def _roles(s: State, position: Position) -> None:
    named = [player.role for player in position.players]
    may_differ = _roles_may_have_changed(s, position)
    for index, fixed in enumerate(s.variant.options.roles or ()):
        named[index] = named[index] or fixed
        same = named[index] == fixed
        require(same or may_differ, f"the roles option makes player {index} the {fixed}")
    each_once(filter(None, named), "role")
    unused = s.variant.role_pool & ~named_set(filter(None, named), ROLES.names)
    dealt = s.chance.shuffle(purposes.ROLES, members(unused)) if None in named else bytearray()
    for seat, role in zip(s.seats, named, strict=False):
        seat.role = ROLES.names.index(role) if role else dealt.pop()
    if position.cdc:
        s.retired_roles = named_set(position.cdc.retired_roles, ROLES.names)


def _board(s: State, position: Position) -> None:
    each_once(position.stations, "station in")
    s.stations = spaces_named(s, position.stations)
    s.outbreaks = position.outbreaks
    marker = position.infection_marker
    s.infection_marker = s.variant.first_marker_space if marker is None else marker
    for city, cubes in position.cubes.items():
        for colour, number in cubes.items():
            disease_named(s, colour).set_cubes(space_named(s, city), number)
    for colour, status in position.diseases.items():
        disease_named(s, colour).status = STATUS_NAMES.index(status)
    had_colonel = _roles_may_have_changed(s, position)
    state_of_emergency.read_quarantines(s, position.quarantines or {}, had_colonel)


def _check_diseases(s: State) -> None:
    for disease, colour in zip(s.diseases, COLOUR_NAMES, strict=False):
        require(disease.supply >= 0, f"it needs {-disease.supply} more {colour} cubes than exist")
        gone = disease.status == ERADICATED
        require(
            not (gone and disease.infected), f"{colour} is eradicated but has cubes on the board"
        )
    for seat in s.seats:
        apply_medic(s, seat)
    require(not has_won(s), "the players have already won")


def _player(s: State, seat: Seat, player: Player) -> None:
    agent = s.variant.agents[seat.index]
    if seat.index < s.variant.pawns:
        seat.city = space_named(s, player.city)
    limit = hand_limit(s, seat)
    require(len(player.hand) <= limit, f"{agent}'s hand is over the hand limit of {limit}")
    for name in player.hand:
        add_card(seat, PLAYER_CARD_NAMES.index(name))
    if player.stored_event:
        planner = seat.role == CONTINGENCY_PLANNER
        require(planner, f"{agent} stores an Event but is not the Contingency Planner")
        seat.stored = named_set([player.stored_event], EVENTS.names)
    for colour, cubes in player.samples.items():
        require(seat.role == FIELD_OPERATIVE, f"{agent} has samples but is not the Field Operative")
        disease_named(s, colour).samples = cubes
        disease_named(s, colour).supply -= cubes
    seat.doses = player.doses
    seat.reminders = named_set(player.reminders, EVENTS.names)
    require(not seat.reminders & ~events.FOR_A_ROUND, f"{agent} has a reminder that is none")
    seat.refused = named_set(player.refused, REQUEST_NAMES)


def _player_cards(s: State, position: Position) -> None:
    named = [*position.player_deck, *position.player_discard, *position.player_removed]
    named += in_the_lab.lab_cards(position)
    for player in _hands(s, position):
        named += [*player.hand, *filter(None, [player.stored_event])]
    face_up = names_in(named_set(position.effects, EVENTS.names) & events.FACE_UP, EVENTS.names)
    reminders = [name for player in _hands(s, position) for name in player.reminders]
    each_once(reminders, "reminder")
    # One played from the Contingency Planner's card is a reminder and out of the game at once.
    named += sorted({*face_up, *reminders} - set(position.player_removed))
    each_once((name for name in named if name not in ("epidemic", *BONUS_NAMES)), "Player card")
    s.discarded_cards = named_set(position.player_discard, CITY_NAMES)
    s.discarded_events = named_set(position.player_discard, EVENTS.names)
    s.removed_events = named_set(position.player_removed, EVENTS.names)
    s.mutation_events = named_set(position.player_deck, MUTATION_EVENT_NAMES)
    s.spent_mutation_events = named_set(position.player_discard, MUTATION_EVENT_NAMES)
    s.event_pool = named_set([*named, *position.event_pool], EVENTS.names)
    if s.variant.options.events is not None:
        extra = names_in(s.event_pool & ~s.variant.event_pool, EVENTS.names)
        require(not extra, f"the events option leaves out {', '.join(extra)}")
    unnamed = members(ALL_CITIES & ~named_set(named, CITY_NAMES))
    listed = bytes(PLAYER_CARD_NAMES.index(name) for name in reversed(position.player_deck))
    s.player_deck = bytes(s.chance.shuffle(purposes.PLAYER_CARDS, unnamed)) + listed
    _piles(s, position.player_piles)
    if s.variant.bonus_cards:
        read_bonus_cards(s, position, named)
    if s.emergency_deck is not None:
        state_of_emergency.count_emergencies(s, s.emergency_deck)
    if position.player_plan:
        state_of_emergency.read_plan(s, position.player_plan)


def _piles(s: State, sizes: list[int]) -> None:
    deck = s.player_deck
    s.epidemics_left = sum(map(is_epidemic, deck))
    require(s.epidemics_left <= MOST_EPIDEMICS, f"it has over {MOST_EPIDEMICS} Epidemics")
    require(sum(sizes) <= len(deck), f"player_piles has {sum(sizes)} cards, the deck {len(deck)}")
    floors = {len(deck) - sum(sizes[: pile + 1]) for pile in range(len(sizes))}
    s.pile_floors = bytes(sorted(floors | {0})) if deck else b""
    s.player_cards_left = len(deck)
    s.epidemics_under = bytes(sum(map(is_epidemic, deck[:floor])) for floor in s.pile_floors)


def _turn(s: State, position: Position) -> None:
    require(position.turn < len(s.seats), f"turn is {position.turn}, but no such seat exists")
    s.push(kinds.TURN, 0)
    if position.phase == "actions":
        begin_turn(s, position.turn)
        s.turns = 1
        if position.actions_left is not None:
            s.actions_left = position.actions_left
    else:
        s.turns, s.active = 1, position.turn
    if s.bioterrorist is not None:
        on_the_brink.read_bioterrorist(s, s.bioterrorist, position)
    s.used = named_set(position.used, ONCE_A_TURN_NAMES)
    s.declined = named_set(position.declined, DECLINED_NAMES)
    s.waiting = named_set(position.waiting, DECLINED_NAMES)


def _effects(s: State, position: Position) -> None:
    """Put Events in force. One that lasts a round is the current player's reminder by default."""
    s.in_force = named_set(position.effects, EVENTS.names)
    fleeting = names_in(s.in_force & ~events.LASTING, EVENTS.names)
    require(not fleeting, f"effects: {', '.join(fleeting)} has no effect that lasts")
    placed = named_set(
        (n for player in _hands(s, position) for n in player.reminders), EVENTS.names
    )
    s.seats[s.active].reminders |= s.in_force & events.FOR_A_ROUND & ~placed
    s.in_force |= placed
    others = set(range(s.variant.pawns)) - (set() if s.teams else {s.active})
    require(set(position.special_orders) <= others, "special_orders lists other players' seats")
    s.ordered = set_of(position.special_orders)
    if s.ordered:
        s.in_force |= bit(events.SPECIAL_ORDERS)
    ordered = s.ordered or not s.is_in_force(events.SPECIAL_ORDERS)
    require(ordered, "the key special_orders must list the seat that is under them")


def _infection_cards(s: State, position: Position) -> None:
    names = s.variant.infection_names
    hand = position.bioterrorist.hand if position.bioterrorist else []
    away = [*position.infection_discard, *position.infection_removed, *hand]
    if position.emergency_events and position.emergency_events.patient_zero:
        away.append(position.emergency_events.patient_zero)
    named = [*position.infection_deck, *position.infection_bottom, *away]
    each_once(named, "Infection card")
    unnamed = s.chance.shuffle_set(purposes.INFECTION_DECK, ALL_CITIES & ~named_set(named, names))
    bottom = bytes(names.index(name) for name in position.infection_bottom)
    top = bytes(names.index(name) for name in reversed(position.infection_deck))
    s.infection_deck = bottom + bytes(unnamed) + top
    s.infection_top = len(s.infection_deck)
    s.infection_unseen = set_of(list(s.infection_deck)) | named_set(hand, names)
    s.infection_discard = named_set(position.infection_discard, names)
    s.memory = read_layers(s, position.infection_layers)


def _secrets(s: State, seat: Seat, player: Player) -> None:
    agent = s.variant.agents[seat.index]
    require(set(player.shown) <= set(player.hand), f"{agent} has shown a card that it doesn't hold")
    size = s.infection_top
    require(max(player.peeked, default=0) <= size, f"{agent} has peeked below the Infection deck")
    peeked, memory = set_of([size - place for place in player.peeked]), None
    if player.infection_layers is not None:
        memory = read_layers(s, player.infection_layers)
    elif peeked:
        memory = with_places_seen(s, s.memory, peeked)
    if seat.audience != EVERYONE:
        seat.pile_draws = player.pile_draws
        seat.shown = named_set(player.shown, MEMBER_NAMES)
        seat.peeked, seat.memory = peeked, memory
    elif memory is not None:
        fault = f"{agent} has a memory of its own, but here all seats share theirs"
        require(s.bioterrorist is not None, fault)
        # The Bio-Terrorist hears what the players remember, so it joins what everyone knows.
        places = [
            ours & theirs for ours, theirs in zip(s.memory.places, memory.places, strict=True)
        ]
        s.memory = memory_of(places, list(memory.held))
