"""The dice game's panels: the track, this turn's dice, the Events, the bag and the seats."""

from itertools import groupby

from pandemic_env.core import tally
from pandemic_env.core.bits import count, members
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import names_in
from pandemic_env.dice.data.cards import ROLE_NAMES
from pandemic_env.dice.data.world import PRINTED_NAMES
from pandemic_env.dice.positions.writer import face_names
from pandemic_env.dice.rules.questions import infection_rate, segment
from pandemic_env.dice.rules.state import Seat, State
from pandemic_env.dice.rules.turn import dice_to_roll
from pandemic_env.dice.text import effect_of
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, Panel, column, heading, label, note, row, words
from pandemic_env.drawing.dice import pieces
from pandemic_env.drawing.dice.ring import dice_by_colour
from pandemic_env.drawing.tokens import (
    chip,
    counts_of,
    event_chip,
    listing,
    seat_title,
    threat_chip,
    track,
)
from pandemic_env.formats.spelling import counted


def track_panel(s: State) -> Panel:
    segments, first = [], 0
    for index, run in groupby(s.variant.track):
        size = len(list(run))
        rate = label(f"rate {s.variant.rates[index]}", 12, style.MUTED)
        segments.append(column([track([""] * size, s.marker - first, 12), rate], 1, 0.5))
        first += size
    lost = track(["☠"], s.marker - first, fatal=0)
    segments.append(column([lost, label("lost", 12, style.MUTED)], 1, 0.5))
    aside = f"rate {infection_rate(s, segment(s))}, space {s.marker} of {first}"
    aside += f", Hot Zone dice {s.track_zones}" * s.variant.hot_zones
    return Panel(heading("Infection track", aside), [segments])


def turn_panel(s: State) -> Panel:
    seat = s.player()
    dice = [pieces.player_die(f, style.PAWNS[seat.index]) for f in face_names(seat, s.turn.showing)]
    title = heading(f"Dice of {s.variant.agents[seat.index]}", f"{s.turn.spent} spent")
    return Panel(title, [[row(dice, 4)] if dice else [note("None showing")]])


def _event(s: State, card: int) -> list[Block]:
    event = s.variant.events[card]
    name = event_chip(style.titled(s.variant.event_names[card]))
    return [
        name,
        label(f"costs {event.cost}", bold=True),
        *words(effect_of(event), 13, style.MUTED),
    ]


def events_panel(s: State) -> Panel:
    aside = f"{count(s.event_deck)} in the deck, {count(s.event_discard)} discarded"
    body = [_event(s, card) for card in members(s.on_show)]
    return Panel(heading("Events", aside), body or [[note("None on show")]])


def _this_turn(s: State) -> list[Block]:
    turn = s.turn
    effects = {
        f"Ignore {counted(turn.biohazards_to_ignore, 'biohazard')}": turn.biohazards_to_ignore,
        f"Cure roll +{turn.cure_bonus}": turn.cure_bonus,
        counted(turn.retries, "more cure roll"): turn.retries,
        "Hospital": turn.hospital,
        "No Infect step": turn.quiet,
    }
    pending = [threat_chip(f"{counted(turn.biohazards, 'biohazard')} pending")]
    return [event_chip(text) for text, on in effects.items() if on] + pending[: turn.biohazards]


def effects_panel(s: State) -> Panel:
    lasting = [
        event_chip(f"{style.titled(name)} · {s.variant.agents[seat.index]}")
        for seat in s.seats
        for name in names_in(seat.reminders, s.variant.event_names)
    ]
    return Panel(heading("In force"), [lasting + _this_turn(s) or [note("Nothing")]])


def infection_dice_panel(s: State) -> Panel:
    body = [
        [note("Bag"), *(counts_of(s.bag, 16) or [label("empty")])],
        [note("CDC crosses"), *(counts_of(s.cdc + s.crosses, 16) or [label("none")])],
        listing("To roll", dice_by_colour(s.drawn + s.in_hand, 20)),
        listing("Out of the game", counts_of(s.boxed, 16)),
    ]
    return Panel(heading("Infection dice", f"{tally.total(s.bag)} in the bag"), body)


def seat_panel(s: State, seat: Seat) -> Panel:
    agent, token = s.variant.agents[seat.index], pieces.player_pawn(s, seat)
    if seat.role == NONE:
        dealt = [chip(style.titled(role), style.PAPER) for role in names_in(seat.dealt, ROLE_NAMES)]
        return Panel(seat_title(token, "No role yet", agent), [listing("Dealt", dealt)])
    place = style.titled(PRINTED_NAMES[seat.region])
    stored = [style.spoken(face) for face in face_names(seat, seat.stored)]
    body = [
        [label(f"{dice_to_roll(seat)} of {seat.card.dice} dice free, {seat.locked} locked")],
        listing("Samples", dice_by_colour(seat.samples, 22)),
        listing("Stored", [chip(face, style.PAWNS[seat.index]) for face in stored]),
    ]
    title = seat_title(token, style.titled(ROLE_NAMES[seat.role]), f"{agent} · {place}")
    return Panel(title, body, active=pieces.has_the_turn(s, seat))
