"""Writes a state of the dice game down as a position."""

from typing import Any

from pandemic_env.core import tally
from pandemic_env.core.bits import members
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import counts_in, names_in
from pandemic_env.dice.data.cards import ROLE_NAMES
from pandemic_env.dice.data.faces import FACE_NAMES
from pandemic_env.dice.data.world import COLOUR_NAMES, COLOURS, MAX_SEATS, REGION_NAMES, ZONE_NAMES
from pandemic_env.dice.rules.kinds import KIND_NAMES
from pandemic_env.dice.rules.state import OVER, PHASE_NAMES, Seat, State
from pandemic_env.dice.rules.turn import STEP_KINDS
from pandemic_env.formats.positions import VERSION, unless_empty


def counts(dice: int) -> dict[str, int]:
    return counts_in(dice, COLOUR_NAMES)


def face_names(seat: Seat, dice: int) -> list[str]:
    return [FACE_NAMES[seat.card.faces[slot]] for slot in tally.listed(dice)]


def zone_names(zones: int) -> list[str]:
    return [[*ZONE_NAMES, "spent"][face] for face in tally.listed(zones)]


def write_position(s: State) -> dict[str, Any]:
    events = s.variant.event_names
    zones = {REGION_NAMES[region.index]: zone_names(region.zones) for region in s.regions}
    being_rolled = s.drawn + s.in_hand + s.crosses + sum(region.landing for region in s.regions)
    return {
        "version": VERSION,
        "players": [_player(s, seat) for seat in s.seats],
        "turn": s.active,
        "phase": _phase(s),
        "dice": face_names(s.player(), s.turn.showing),
        "this_turn": _this_turn(s),
        **unless_empty(declined=list(members(s.declined)), waiting=list(members(s.waiting))),
        "regions": unless_empty(**{REGION_NAMES[r.index]: counts(r.dice) for r in s.regions}),
        "center": counts(s.center),
        "cdc": counts(s.cdc),
        "bag": counts(s.bag),
        **unless_empty(boxed=counts(s.boxed), being_rolled=counts(being_rolled)),
        "cured": names_in(s.cured, COLOUR_NAMES),
        "outbreaks": s.outbreaks,
        "infection_marker": s.marker,
        **(
            {"hot_zones": unless_empty(**zones), "track_zones": s.track_zones}
            if s.variant.hot_zones
            else {}
        ),
        "on_show": names_in(s.on_show, events),
        "event_deck": names_in(s.event_deck, events),
        "event_discard": names_in(s.event_discard, events),
    }


def _phase(s: State) -> str:
    """The step's name at its own prompt, which alone can be restored, or else the prompt's name."""
    kind = s.stack[-1].kind
    return (
        PHASE_NAMES[s.phase]
        if s.phase == OVER or kind in STEP_KINDS
        else f"{KIND_NAMES[kind]}_prompt"
    )


def _player(s: State, seat: Seat) -> dict[str, Any]:
    locked = {
        colour: [o.index for o in s.seats for _ in range(seat.locks[at * MAX_SEATS + o.index])]
        for at, colour in enumerate(COLOUR_NAMES)
    }
    return {
        "role": None if seat.role == NONE else ROLE_NAMES[seat.role],
        "region": REGION_NAMES[seat.region],
        "samples": counts(seat.samples),
        "locked": unless_empty(**locked),
        **unless_empty(
            stored=face_names(seat, seat.stored),
            operations_centers=names_in(seat.centers, REGION_NAMES),
            reminders=names_in(seat.reminders, s.variant.event_names),
            roles_dealt=names_in(seat.dealt, ROLE_NAMES),
        ),
    }


def _this_turn(s: State) -> dict[str, Any]:
    turn = s.turn
    return {
        "ignored_biohazards": turn.biohazards_to_ignore,
        **unless_empty(
            spent=turn.spent,
            biohazards=turn.biohazards,
            cure_bonus=turn.cure_bonus,
            retries=turn.retries,
            hospital=turn.hospital,
            quiet=turn.quiet,
            visited=names_in(turn.visited, REGION_NAMES),
            contained=names_in(turn.contained, REGION_NAMES),
            shuttled=names_in(turn.shuttled, REGION_NAMES),
            given=names_in(turn.given, COLOUR_NAMES),
            taken=[[at // COLOURS, COLOUR_NAMES[at % COLOURS]] for at in members(turn.taken)],
        ),
    }
