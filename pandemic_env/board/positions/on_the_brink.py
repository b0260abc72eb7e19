"""The keys that the challenges of On the Brink add to a position."""

from typing import Any

from pandemic_env.board.data import strains
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES, NOWHERE, PURPLE, SPACE_NAMES
from pandemic_env.board.positions.names import disease_named, space_named, spaces_named
from pandemic_env.board.positions.schema import Bioterrorist, Position, VirulentStrain
from pandemic_env.board.rules import purposes, trail
from pandemic_env.board.rules.on_the_brink.bioterrorist import begin_turn, is_playing
from pandemic_env.board.rules.pieces import BioterroristSeat
from pandemic_env.board.rules.questions import occupied
from pandemic_env.board.rules.state import BIOTERRORIST_TURN, State
from pandemic_env.core import tally
from pandemic_env.core.bits import has
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import named_set, names_in
from pandemic_env.formats.positions import each_once, require, unless_empty

_STRAIN_CARDS = strains.STRAIN_CARDS.names


def read_strain(s: State, position: Position) -> None:
    given = position.virulent_strain or VirulentStrain()
    in_deck = [name for name in position.player_deck if name in _STRAIN_CARDS]
    each_once([*given.effects, *in_deck], "Virulent Strain card")
    for colour, cities in given.treated.items():
        disease_named(s, colour).treated = spaces_named(s, cities)
    if given.colour is None:
        require(not given.effects and not given.lost_cubes, "virulent_strain needs its colour")
        return
    s.strain = disease_named(s, given.colour).colour
    require(
        s.strain != PURPLE or s.variant.major_purple,
        "only worldwide_panic and superbug have a purple strain",
    )
    s.strain_cards = named_set(given.effects, _STRAIN_CARDS)
    s.diseases[s.strain].supply -= given.lost_cubes


def write_strain(s: State) -> dict[str, Any]:
    treated = {COLOUR_NAMES[d.colour]: names_in(d.treated, SPACE_NAMES) for d in s.diseases}
    extras = unless_empty(treated=unless_empty(**treated))
    if s.strain == NONE:
        return {"colour": None, "effects": [], **extras}
    strain = s.diseases[s.strain]
    lost = s.variant.cubes[s.strain] - strain.supply - strain.samples - strain.on_board()
    if s.lab is not None:
        lost -= tally.number(s.lab.cubes(), s.strain)
    return {
        "colour": COLOUR_NAMES[s.strain],
        "effects": names_in(s.strain_cards, _STRAIN_CARDS),
        **unless_empty(lost_cubes=lost),
        **extras,
    }


def read_bioterrorist(s: State, bioterrorist: BioterroristSeat, position: Position) -> None:
    """Set up the Bio-Terrorist.

    By default he hides in a random city with no cards, and is suspected wherever no pawn is.
    """
    given = position.bioterrorist or Bioterrorist()
    bioterrorist.cards = named_set(given.hand, CITY_NAMES)
    bioterrorist.hand_size = len(given.hand)
    playing = is_playing(s)
    bioterrorist.captured = given.captured and playing
    require(not (given.captured and given.city), "a captured Bio-Terrorist is in no city")
    if playing and not given.captured:
        _place(s, bioterrorist, given)
    if position.phase == "bioterrorist":
        require(playing, "the Bio-Terrorist has no turn once purple is eradicated")
        _resume_turn(s, bioterrorist, given)
    else:
        moved = given.actions or given.drives or given.trail
        require(not moved, "actions, drives and trail belong to the phase 'bioterrorist'")


def _place(s: State, bioterrorist: BioterroristSeat, given: Bioterrorist) -> None:
    suspects = s.variant.map.spaces if given.suspects is None else spaces_named(s, given.suspects)
    if given.city is None:
        require(suspects & ~occupied(s), "the Bio-Terrorist's suspects leave him nowhere to hide")
        bioterrorist.city = s.chance.shuffle_set(purposes.HIDING_PLACE, suspects & ~occupied(s))[-1]
    else:
        bioterrorist.city = space_named(s, given.city)
    require(has(suspects, bioterrorist.city), "the Bio-Terrorist's suspects leave out his city")
    bioterrorist.suspects = suspects
    trail.update_spotted(s, bioterrorist)


def _resume_turn(s: State, bioterrorist: BioterroristSeat, given: Bioterrorist) -> None:
    drives_possible = trail.MOVES_PER_TURN - given.actions
    require(given.drives <= drives_possible, "the Bio-Terrorist has made over 3 moves")
    require(not (given.captured and given.drives), "a captured Bio-Terrorist hasn't driven")
    bioterrorist.actions, bioterrorist.drives = given.actions, given.drives
    begin_turn(s)
    if given.trail is None:
        return
    steps = [spaces_named(s, cities) for cities in given.trail]
    require(len(steps) == drives_possible + 1, f"trail needs {drives_possible + 1} lists of cities")
    bioterrorist.trail = tuple(steps)
    trail.acted_in(s, bioterrorist, s.variant.map.spaces)
    fits = given.captured or has(bioterrorist.trail[given.drives], bioterrorist.city)
    require(fits, "the Bio-Terrorist's trail leaves out his city")


def write_bioterrorist(s: State, bioterrorist: BioterroristSeat) -> dict[str, Any]:
    his_turn = s.phase == BIOTERRORIST_TURN
    return {
        "city": None if bioterrorist.city == NOWHERE else SPACE_NAMES[bioterrorist.city],
        "hand": names_in(bioterrorist.cards, CITY_NAMES),
        "captured": bioterrorist.captured,
        "suspects": names_in(bioterrorist.suspects, SPACE_NAMES),
        **unless_empty(
            actions=bioterrorist.actions,
            drives=bioterrorist.drives,
            trail=[names_in(cities, SPACE_NAMES) for cities in bioterrorist.trail if his_turn],
        ),
    }
