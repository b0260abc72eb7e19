"""The keys that State of Emergency adds to a position."""

from typing import Any

from pandemic_env.board.data import emergencies
from pandemic_env.board.data.amounts import DOSES, MARKERS_WITH_COLONEL
from pandemic_env.board.data.cards import FIRST_EMERGENCY
from pandemic_env.board.data.world import CITY_NAMES, NOWHERE, PURPLE, SPACE_NAMES
from pandemic_env.board.positions import schema
from pandemic_env.board.positions.names import space_named, spaces_named
from pandemic_env.board.rules.emergency_pieces import EmergencyDeck, Vaccines
from pandemic_env.board.rules.pieces import ACTIVE
from pandemic_env.board.rules.player_deck import look_at_top
from pandemic_env.board.rules.questions import quarantine_markers, stations_in_game
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import count, has, lowest, members
from pandemic_env.core.named import named_set, names_in
from pandemic_env.formats.positions import each_once, require, unless_empty

_EMERGENCIES = emergencies.EMERGENCIES.names


def read_quarantines(s: State, markers: dict[str, int], had_colonel: bool) -> None:
    """Place the markers. The Colonel's two extra ones stay on the board if his role has left."""
    s.quarantined = spaces_named(s, [name for name, shows in markers.items() if shows])
    s.doubly_quarantined = spaces_named(s, [name for name, shows in markers.items() if shows == 2])
    most = MARKERS_WITH_COLONEL if had_colonel else quarantine_markers(s)
    require(count(s.quarantined) <= most, f"this game has only {most} quarantine markers")


def read_vaccines(s: State, vaccines: Vaccines, position: schema.Position) -> None:
    factories = (position.superbug or schema.Superbug()).factories
    vaccines.factories = spaces_named(s, factories)
    for name, doses in factories.items():
        vaccines.stock(space_named(s, name), doses)
    vaccines.supply -= sum(seat.doses for seat in s.seats)
    require(vaccines.supply >= 0, f"it has more than the {DOSES} doses")
    if s.diseases[PURPLE].status == ACTIVE:
        require(not factories and vaccines.supply == DOSES, "factories and doses need purple cured")
    require(not s.diseases[PURPLE].samples, "the Field Operative can't sample the Superbug")
    left = stations_in_game(s)
    require(count(s.stations) <= left, f"its factories leave only {left} stations in the game")


def read_emergencies(s: State, deck: EmergencyDeck, position: schema.Position) -> None:
    """Set up the Emergency Events. For all that the players know, unnamed ones are in the deck."""
    given = position.emergency_events or schema.EmergencyEvents()
    elsewhere = [n for n in (*position.player_deck, *position.player_discard) if n in _EMERGENCIES]
    each_once([*given.effects, *elsewhere], "Emergency Event")
    s.emergencies = named_set(given.effects, _EMERGENCIES)
    fleeting = names_in(s.emergencies & ~emergencies.LASTING, _EMERGENCIES)
    require(not fleeting, f"emergency_events: {', '.join(fleeting)} has no effect that lasts")
    continuing = names_in(s.emergencies & emergencies.CONTINUING, _EMERGENCIES)
    require(len(continuing) <= 1, f"{' and '.join(continuing)} can't be in force together")
    deck.spent = named_set(position.player_discard, _EMERGENCIES)
    in_force = has(s.emergencies, emergencies.PATIENT_ZERO)
    require(in_force == bool(given.patient_zero), "patient_zero needs both its effect and its city")
    deck.patient_zero = CITY_NAMES.index(given.patient_zero) if given.patient_zero else NOWHERE


def count_emergencies(s: State, deck: EmergencyDeck) -> None:
    found = [card >= FIRST_EMERGENCY for card in s.player_deck]
    deck.left = sum(found)
    deck.under = bytes(sum(found[:floor]) for floor in s.pile_floors)


def read_plan(s: State, plan: schema.Plan) -> None:
    require(plan.seat < len(s.seats), f"player_plan names seat {plan.seat}, which doesn't exist")
    require(plan.cards <= s.player_cards_left, "player_plan has more cards than the deck")
    look_at_top(s, s.seats[plan.seat], plan.cards)


def write_state_of_emergency(s: State) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    if s.planned:
        keys["player_plan"] = {"cards": s.planned, "seat": lowest(s.planners)}
    if s.variant.quarantines:
        keys["quarantines"] = markers(s)
    if s.emergency_deck is not None:
        city = s.emergency_deck.patient_zero
        keys["emergency_events"] = {"effects": names_in(s.emergencies, _EMERGENCIES)}
        keys["emergency_events"] |= unless_empty(
            patient_zero="" if city == NOWHERE else CITY_NAMES[city],
            drawn=names_in(s.emergency_deck.drawn, _EMERGENCIES),
        )
    if s.vaccines is not None:
        keys["superbug"] = {"factories": factories(s.vaccines)}
    return keys


def markers(s: State) -> dict[str, int]:
    return {SPACE_NAMES[at]: 1 + has(s.doubly_quarantined, at) for at in members(s.quarantined)}


def factories(vaccines: Vaccines) -> dict[str, int]:
    return {SPACE_NAMES[at]: vaccines.doses[at] for at in members(vaccines.factories)}
