"""Turns a view of the dice game into an observation."""

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.bits import lowest
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.writer import Writer
from pandemic_env.dice.data import cards, faces
from pandemic_env.dice.data.world import CENTER, COLOURS, MAX_SEATS, REGIONS
from pandemic_env.dice.rules import hand, kinds
from pandemic_env.dice.rules.questions import infection_rate, segment
from pandemic_env.dice.rules.state import Seat, State
from pandemic_env.dice.rules.turn import dice_to_roll
from pandemic_env.dice.views import tensors as t


def encode(known: State, viewer: i64, asked: bool, out: Writer) -> None:
    for region in known.regions:
        out.put_tally(t.DICE + region.index, region.dice, REGIONS)
        if region.landing | region.zones:
            out.put_tally(t.LANDING + region.index, region.landing, REGIONS)
            out.put_tally(t.ZONES + region.index, region.zones, REGIONS)
    for seat in known.seats:
        _seat(known, seat, viewer, out)
    _turn(known, out)
    _dice_outside_regions(known, out)
    _track(known, out)
    _events(known, out)
    out.put_set(t.RULES, known.variant.switches)
    if asked:
        _prompt(known, viewer, known.stack[-1], out)


def _relative(s: State, first: i64, seat: i64) -> i64:
    """How many seats after `first` a seat is."""
    return seat - first if seat >= first else seat - first + s.variant.players


def _seat(s: State, seat: Seat, viewer: i64, out: Writer) -> None:
    row = _relative(s, viewer, seat.index)
    out.put(t.PRESENT + row)
    out.put(t.ACTIVE + row, int(seat.index == s.active))
    out.put(t.PAWNS + row * REGIONS + seat.region)
    if seat.centers:
        out.put_set(t.CENTERS, seat.centers)
    if seat.role == NONE:
        out.put_set(t.ROLES + row * cards.ROLE_SLOTS, seat.dealt, 2)
        return
    out.put(t.ROLES + row * cards.ROLE_SLOTS + seat.role)
    out.put_set(t.POWERS + row * cards.POWER_SLOTS, seat.card.powers)
    out.count_each(t.SIDES + row * faces.SLOTS, seat.card.sides)
    out.put(t.FREE_DICE + row, dice_to_roll(seat))
    if seat.stored:
        for index, face in enumerate((faces.HELICOPTER, faces.DOLLAR, faces.RESPONSE_TEAM)):
            out.put(t.STORED + row * 3 + index, hand.how_many(seat, seat.stored, face))
    if seat.samples:
        _samples(s, seat, viewer, out)
    if seat.reminders:
        out.put_set(
            t.IN_FORCE, seat.reminders, _relative(s, s.active, seat.index) or s.variant.players
        )


def _samples(s: State, holder: Seat, viewer: i64, out: Writer) -> None:
    out.put_tally(t.SAMPLES + _relative(s, viewer, holder.index) * COLOURS, holder.samples)
    colours = tally.kinds(holder.samples)
    while colours:
        colour = lowest(colours)
        colours &= colours - 1
        for owner in range(s.variant.players):
            locked: i64 = holder.locks[colour * MAX_SEATS + owner]
            if locked:
                out.add(t.LOCKED + _relative(s, viewer, owner) * COLOURS + colour, locked)


def _turn(s: State, out: Writer) -> None:
    turn = s.turn
    out.put(t.PHASE + s.phase)
    slots = tally.kinds(turn.showing)
    while slots:
        out.put(
            t.SHOWING + s.player().card.faces[lowest(slots)],
            tally.number(turn.showing, lowest(slots)),
        )
        slots &= slots - 1
    out.put(t.SPENT, turn.spent)
    out.put(t.BIOHAZARDS, turn.biohazards)
    if turn.biohazards_to_ignore | turn.cure_bonus | turn.retries or turn.hospital or turn.quiet:
        out.put(t.TURN_EFFECTS, min(turn.biohazards_to_ignore, t.MOST_COUNTED))
        out.put(t.TURN_EFFECTS + 1, min(turn.cure_bonus, t.MOST_COUNTED))
        out.put(t.TURN_EFFECTS + 2, min(turn.retries, t.MOST_COUNTED))
        out.put(t.TURN_EFFECTS + 3, int(turn.hospital))
        out.put(t.TURN_EFFECTS + 4, int(turn.quiet))
    out.put_set(t.GIVEN, turn.given)
    out.put_set(t.VISITED, turn.visited)
    out.put_set(t.CONTAINED, turn.contained)


def _dice_outside_regions(s: State, out: Writer) -> None:
    out.put_tally(t.BAG, s.bag)
    out.put_tally(t.CENTER, s.center)
    out.put_tally(t.CDC, s.cdc + s.crosses)
    if s.boxed | s.drawn | s.in_hand:
        out.put_tally(t.BOXED, s.boxed)
        out.put_tally(t.DRAWN, s.drawn)
        out.put_tally(t.IN_HAND, s.in_hand)
    out.put_set(t.CURED, s.cured)


def _track(s: State, out: Writer) -> None:
    track, here = s.variant.track, segment(s)
    end: i64 = s.marker
    while end < len(track) and track[end] == here:
        end += 1
    out.put(t.OUTBREAKS, s.outbreaks)
    out.put(t.INFECTION_RATE, infection_rate(s, here))
    out.put(t.SPACES_LEFT, len(track) - s.marker)
    out.put(t.UNTIL_EPIDEMIC, end - s.marker)
    out.put(t.EPIDEMICS_LEFT, len(s.variant.rates) - 1 - here)
    out.put(t.TRACK_ZONES, s.track_zones)


def _events(s: State, out: Writer) -> None:
    out.put_set(t.EVENT_DECK, s.event_deck)
    events = s.on_show
    while events:
        out.put(t.ON_SHOW + lowest(events), s.variant.events[lowest(events)].cost)
        events &= events - 1
    for frame in s.stack:
        if frame.kind == kinds.PURCHASE:
            out.put(t.BOUGHT + frame.number)


def _prompt(s: State, viewer: i64, f: Frame, out: Writer) -> None:
    out.put(t.PROMPT + f.kind)
    out.put(t.PICKED_NUMBER, f.number)
    out.put(t.PICKED_STEP, f.step)
    out.put_tally(t.PICKED_ZONE, f.cards)
    if f.pawn != NONE:
        out.put(t.PICKED_SEAT + _relative(s, viewer, f.pawn))
    if f.space != NONE:
        out.put(t.PICKED_CENTER if f.space == CENTER else t.PICKED_SPACE + f.space)
    if f.colour != NONE:
        out.put(t.PICKED_COLOUR + f.colour)


def encode_referee(s: State, out: Writer) -> None:
    """Write seat 0's observation with the prompt, whoever is asked, and then who decides."""
    encode(s, 0, not s.ending, out)
    if not s.ending:
        out.put(t.DECIDER + s.stack[-1].seat)
