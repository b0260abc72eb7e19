"""Writes a state down as a position."""

from itertools import pairwise
from typing import Any

from pandemic_env.board.data.cards import (
    FIRST_EVENT,
    MEMBER_NAMES,
    MUTATION_EVENT_NAMES,
    PLAYER_CARD_NAMES,
    PURPLE_CARDS,
)
from pandemic_env.board.data.emergencies import EMERGENCIES
from pandemic_env.board.data.events import DECLINED_NAMES, EVENTS, FACE_UP
from pandemic_env.board.data.roles import FIELD_OPERATIVE, ROLES
from pandemic_env.board.data.world import (
    ALL_CITIES,
    CITY_NAMES,
    COLOUR_NAMES,
    NOWHERE,
    OFF_BOARD,
    SPACE_NAMES,
)
from pandemic_env.board.positions.bonus_cards import bonus_names
from pandemic_env.board.positions.in_the_lab import write_lab, write_team
from pandemic_env.board.positions.layers import write_layers
from pandemic_env.board.positions.on_the_brink import write_bioterrorist, write_strain
from pandemic_env.board.positions.schema import REQUEST_NAMES
from pandemic_env.board.positions.state_of_emergency import write_state_of_emergency
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.pieces import ACTIVE, STATUS_NAMES, Seat
from pandemic_env.board.rules.state import (
    ACTIONS,
    BIOTERRORIST_TURN,
    ONCE_A_TURN_NAMES,
    PHASE_NAMES,
    State,
)
from pandemic_env.core.bits import bit, members, set_of
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import names_in
from pandemic_env.formats.positions import VERSION, unless_empty


def write_position(s: State) -> dict[str, Any]:
    return {
        "version": VERSION,
        "players": [_player(s, seat) for seat in s.seats[: s.variant.pawns]],
        **_turn(s),
        **_board(s),
        **_player_cards(s),
        **_infection_cards(s),
        **({"virulent_strain": write_strain(s)} if s.variant.virulent_strain else {}),
        **({"bioterrorist": write_bioterrorist(s, s.bioterrorist)} if s.bioterrorist else {}),
        **({"lab": write_lab(s, s.lab)} if s.lab else {}),
        **({"cdc": _cdc(s, s.seats[-1])} if s.variant.solo else {}),
        **unless_empty(
            teams=[write_team(s, team) for team in s.teams],
            top_pile_bonus=[s.top_bonus_least, s.top_bonus_most] * s.variant.bonus_cards,
        ),
        **write_state_of_emergency(s),
    }


def known_hand(seat: Seat) -> list[str]:
    events = names_in(seat.events, EVENTS.names)
    return names_in(seat.cards, CITY_NAMES) + events + bonus_names(seat.bonus)


def player_discards(s: State) -> list[str]:
    return [
        *names_in(s.discarded_cards, CITY_NAMES),
        *names_in(s.discarded_events, EVENTS.names),
        *bonus_names(s.discarded_bonus),
        *names_in(s.spent_mutation_events, MUTATION_EVENT_NAMES),
        *names_in(s.emergency_deck.spent if s.emergency_deck else 0, EMERGENCIES.names),
    ]


def _cdc(s: State, cdc: Seat) -> dict[str, Any]:
    return {
        "hand": known_hand(cdc),
        **unless_empty(
            reminders=names_in(cdc.reminders, EVENTS.names),
            retired_roles=names_in(s.retired_roles, ROLES.names),
        ),
    }


def _player(s: State, seat: Seat) -> dict[str, Any]:
    layers = write_layers(s, seat.memory or s.memory)
    peeked = [s.infection_top - place for place in reversed(members(seat.peeked))]
    peeked = [place for place in peeked if 0 < place <= s.infection_top - s.infection_bottom]
    samples = {COLOUR_NAMES[disease.colour]: disease.samples for disease in s.diseases}
    return {
        "role": None if seat.role == NONE else ROLES.names[seat.role],
        "city": None if seat.city == OFF_BOARD else SPACE_NAMES[seat.city],
        "hand": known_hand(seat),
        **unless_empty(
            stored_event="".join(names_in(seat.stored, EVENTS.names)),
            samples=unless_empty(**samples) if seat.role == FIELD_OPERATIVE else {},
            reminders=names_in(seat.reminders, EVENTS.names),
            doses=seat.doses,
            shown=names_in(seat.shown, MEMBER_NAMES),
            refused=names_in(seat.refused, REQUEST_NAMES),
            pile_draws=seat.pile_draws,
            peeked=peeked,
        ),
        **({"infection_layers": layers} if peeked or layers != write_layers(s, s.memory) else {}),
    }


def _phase(s: State) -> str:
    """The phase to write. In the middle of a move, it is the name of the prompt instead.

    So `actions` and `bioterrorist` appear only at action prompts, the only ones that can be
    restored.
    """
    action_prompts = (kinds.ACTION, kinds.BIOTERRORIST_ACTION)
    if s.phase in (ACTIONS, BIOTERRORIST_TURN) and s.stack[-1].kind not in action_prompts:
        return kinds.KIND_NAMES[s.stack[-1].kind]
    return PHASE_NAMES[s.phase]


def _turn(s: State) -> dict[str, Any]:
    return {
        "turn": s.active,
        "phase": _phase(s),
        "actions_left": s.actions_left,
        **unless_empty(
            used=names_in(s.used, ONCE_A_TURN_NAMES),
            effects=names_in(s.in_force, EVENTS.names),
            special_orders=list(members(s.ordered)),
            declined=names_in(s.declined, DECLINED_NAMES),
            waiting=names_in(s.waiting, DECLINED_NAMES),
        ),
    }


def _board(s: State) -> dict[str, Any]:
    cubes = {
        name: {COLOUR_NAMES[d.colour]: d.cubes(city) for d in s.diseases if d.cubes(city)}
        for city, name in enumerate(SPACE_NAMES)
    }
    return {
        "stations": names_in(s.stations, SPACE_NAMES),
        "cubes": unless_empty(**cubes),
        "diseases": {
            COLOUR_NAMES[d.colour]: STATUS_NAMES[d.status] for d in s.diseases if d.status != ACTIVE
        },
        "outbreaks": s.outbreaks,
        "infection_marker": s.infection_marker,
    }


def _player_cards(s: State) -> dict[str, Any]:
    deck = s.player_deck[: s.player_cards_left]
    edges = [s.player_cards_left, *reversed(s.pile_floors)]
    in_play = s.discarded_events | s.removed_events | s.in_force & FACE_UP
    in_play |= set_of(
        [card - FIRST_EVENT for card in deck if PLAYER_CARD_NAMES[card] in EVENTS.names]
    )
    for seat in s.seats:
        in_play |= seat.events | seat.stored
    return {
        "player_deck": [PLAYER_CARD_NAMES[card] for card in reversed(deck)],
        "player_discard": player_discards(s),
        **unless_empty(
            player_piles=[upper - lower for upper, lower in pairwise(edges)][:-1],
            player_removed=names_in(s.removed_events, EVENTS.names),
            event_pool=names_in(s.event_pool, EVENTS.names) if s.event_pool != in_play else [],
        ),
    }


def removed_infection_cards(s: State) -> int:
    """The set of Infection cards that have left the game."""
    in_game = s.infection_unseen | s.infection_discard
    if s.emergency_deck and s.emergency_deck.patient_zero != NOWHERE:
        in_game |= bit(s.emergency_deck.patient_zero)
    return (ALL_CITIES | (PURPLE_CARDS if s.variant.superbug else 0)) & ~in_game


def _infection_cards(s: State) -> dict[str, Any]:
    names = s.variant.infection_names
    deck = s.infection_deck[s.infection_bottom : s.infection_top]
    return {
        "infection_deck": [names[card] for card in reversed(deck)],
        "infection_bottom": [],
        "infection_discard": names_in(s.infection_discard, names),
        **unless_empty(
            infection_layers=write_layers(s, s.memory),
            infection_removed=names_in(removed_infection_cards(s) & ALL_CITIES, names),
        ),
    }
