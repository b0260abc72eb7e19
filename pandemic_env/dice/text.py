"""The dice game as text. Every seat sees the same."""

from pandemic_env.core.bits import members
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import names_in
from pandemic_env.dice.data.cards import EFFECTS, ROLE_NAMES
from pandemic_env.dice.data.world import COLOUR_NAMES, FATAL_OUTBREAKS, PRINTED_NAMES, REGION_NAMES
from pandemic_env.dice.positions.writer import counts, face_names, zone_names
from pandemic_env.dice.rules.kinds import KIND_NAMES
from pandemic_env.dice.rules.questions import infection_rate, segment
from pandemic_env.dice.rules.state import ENDING_NAMES, PHASE_NAMES, Region, Seat, State
from pandemic_env.dice.rules.turn import dice_to_roll
from pandemic_env.dice.rules.variant import EventCard
from pandemic_env.formats.positions import listed

_SINGULARS = {
    "1 dice": "1 die",
    "dice to other regions": "die to another region",
    "1 pawns": "1 pawn",
    "1 times": "1 time",
    "1 biohazards don't": "1 biohazard doesn't",
    "of cured colours": "of a cured colour",
    "become the player's samples": "becomes the player's sample",
    "any regions": "any region",
}


def _by_colour(dice: int) -> str:
    return listed([f"{number} {colour}" for colour, number in counts(dice).items()])


def _extras(**parts: list[str]) -> str:
    return "".join(
        f"; {key.replace('_', ' ')} {listed(names)}" for key, names in parts.items() if names
    )


def draw_board(s: State) -> str:
    track = f"infection marker {s.marker} of {len(s.variant.track)}"
    track += f", rate {infection_rate(s, segment(s))}"
    lines = [
        _heading(s),
        f"Outbreaks {s.outbreaks} of {FATAL_OUTBREAKS}; {track}",
        f"Cured: {listed(names_in(s.cured, COLOUR_NAMES))}",
        *[_seat(s, seat) for seat in s.seats],
        _dice(s),
        *[_region(region) for region in s.regions],
        f"Treatment Center: {_by_colour(s.center)}",
        f"CDC: {_by_colour(s.cdc)}",
        f"Bag: {_by_colour(s.bag)}",
        *([f"Out of the game: {_by_colour(s.boxed)}"] if s.boxed else []),
        *(
            [f"Drawn: {_by_colour(s.drawn)}; also to roll: {_by_colour(s.in_hand)}"]
            if s.drawn
            else []
        ),
        *[_event(s, card) for card in members(s.on_show)],
    ]
    return "\n".join(lines)


def _heading(s: State) -> str:
    if s.ending:
        return f"The game is over after turn {s.turns}: {ENDING_NAMES[s.ending]}"
    agents, top = s.variant.agents, s.stack[-1]
    asked = f"{agents[top.seat]} decides ({KIND_NAMES[top.kind]})"
    return f"Turn {s.turns}, {agents[s.active]}: {PHASE_NAMES[s.phase]}; {asked}"


def _seat(s: State, seat: Seat) -> str:
    agent = s.variant.agents[seat.index]
    if seat.role == NONE:
        return f"{agent} is dealt {listed(names_in(seat.dealt, ROLE_NAMES))}"
    return (
        f"{agent} ({ROLE_NAMES[seat.role]}) in {REGION_NAMES[seat.region]}: "
        f"{dice_to_roll(seat)} of {seat.card.dice} dice free; samples {_by_colour(seat.samples)}"
    ) + _extras(
        stores=face_names(seat, seat.stored),
        centers_in=names_in(seat.centers, REGION_NAMES),
        in_force=names_in(seat.reminders, s.variant.event_names),
    )


def _dice(s: State) -> str:
    turn = s.turn
    effects = {
        "biohazards pending": turn.biohazards,
        "biohazards to ignore": turn.biohazards_to_ignore,
        "cure bonus": turn.cure_bonus,
        "retries": turn.retries,
    }
    now = [f"{name} {number}" for name, number in effects.items() if number]
    now += ["hospital"] * turn.hospital + ["no Infect step"] * turn.quiet
    return f"Dice: {listed(face_names(s.player(), turn.showing))}" + _extras(this_turn=now)


def _region(region: Region) -> str:
    name = f"{REGION_NAMES[region.index]} ({PRINTED_NAMES[region.index]})"
    return f"{name}: {_by_colour(region.dice)}" + _extras(hot_zones=zone_names(region.zones))


def _event(s: State, card: int) -> str:
    event = s.variant.events[card]
    return f"Event {s.variant.event_names[card]}, cost {event.cost}: {effect_of(event)}"


def effect_of(event: EventCard) -> str:
    meaning = list(EFFECTS.values())[event.effect].replace(" N ", f" {event.amount} ")
    for plural, singular in _SINGULARS.items() if event.amount == 1 else ():
        meaning = meaning.replace(plural, singular)
    return meaning
