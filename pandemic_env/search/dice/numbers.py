"""The numbers by which a search names the dice game's things, and the ring of regions."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.core.bits import bit
from pandemic_env.dice.data import actions, cards, faces, world
from pandemic_env.dice.rules.kinds import KIND_NAMES
from pandemic_env.dice.rules.state import PHASE_NAMES
from pandemic_env.errors import OptionError
from pandemic_env.formats.spelling import lookup

REGIONS: Final[i64] = world.REGIONS
COLOURS: Final[i64] = world.COLOURS  # with purple, which only the Mutation challenge uses
DICE_PER_COLOUR: Final[i64] = world.DICE_PER_COLOUR
MOST_IN_A_REGION: Final[i64] = world.MOST_IN_A_REGION  # dice of a colour; one more is an outbreak
FATAL_OUTBREAKS: Final[i64] = world.FATAL_OUTBREAKS

_NAMES: Final = {
    "space": world.REGION_NAMES,
    "colour": world.COLOUR_NAMES,
    "role": cards.ROLE_NAMES,
    "power": list(cards.POWERS),
    "face": faces.FACE_NAMES,
    "zone": world.ZONE_NAMES,
    "effect": list(cards.EFFECTS),
    "verb": actions.VERB_NAMES,
    "prompt": KIND_NAMES,
    "phase": PHASE_NAMES,
}
_FACES_BY_MOVE: Final = {
    "fly": faces.FLYING,
    "sail": faces.SAILING,
    "treat": faces.TREATING,
    "sample": faces.SAMPLING,
    "store": faces.STORABLE,
    "reroll": bit(faces.PRINTABLE) - 1 - bit(faces.BIOHAZARD),
}


def names(kind: str) -> tuple[str, ...]:
    """The names of one kind of thing, in the order of their numbers. A spare number has `""`.

    Events are named by the components in use, so they are in `state.set_up.events`.

    Args:
        kind: `space` (the regions), `colour`, `role`, `power` (of a role), `face` (of a player's
            die), `zone` (the faces of a Hot Zone die), `effect` (of an Event), `verb` (whose
            number is also its action id), `prompt` or `phase`.

    Returns:
        A tuple in which each name stands at its number.

    Raises:
        OptionError: There is no such kind.

    Example:
        >>> from pandemic_env.search import dice
        >>> dice.names("face")[:5]
        ('biohazard', 'fly', 'sail', 'treat', 'sample')
    """
    kinds = list(_NAMES)
    return tuple(_NAMES[kinds[lookup(kind, kinds, "kind of thing")]])


def number(kind: str, name: str) -> i64:
    """The number of one of `names(kind)`. Look it up once, outside your search.

    Args:
        kind: A kind of thing that `names` takes.
        name: The thing's name, however it is capitalised.

    Returns:
        Its place among `names(kind)`.

    Raises:
        OptionError: There is no such kind or name.

    Example:
        >>> from pandemic_env.search import dice
        >>> dice.number("space", "region_4")
        3
    """
    return lookup(name, names(kind), kind)


def faces_for(move: str) -> i64:
    """The set of faces with which a die can be used for a move.

    Args:
        move: `fly`, `sail`, `treat`, `sample`, `store` or `reroll`. Only a biohazard, and what is
            left of a die that gives two actions, can't be rolled again.

    Returns:
        An integer with a bit for each such face, among `names("face")`.

    Raises:
        OptionError: It is none of these.

    Example:
        >>> from pandemic_env.search import dice, members
        >>> [dice.names("face")[face] for face in members(dice.faces_for("store"))]
        ['helicopter', 'dollar', 'response_team']
    """
    moves = list(_FACES_BY_MOVE)
    return _FACES_BY_MOVE[moves[lookup(move, moves, "move")]]


def clockwise(region: i64) -> i64:
    """The next region round the ring, into which this one's outbreaks spread.

    Args:
        region: From 0 to 5.

    Returns:
        The region after it.

    Example:
        >>> from pandemic_env.search import dice
        >>> dice.clockwise(0), dice.clockwise(5)
        (1, 0)
    """
    return world.clockwise(region)


def neighbours(region: i64) -> i64:
    """The set of the two regions to which a pawn can sail from this one.

    Args:
        region: From 0 to 5.

    Returns:
        An integer with a bit for each of the two.

    Example:
        >>> from pandemic_env.search import dice, members
        >>> list(members(dice.neighbours(0)))
        [1, 5]
    """
    return world.neighbours(region)


def distance(start: i64, end: i64) -> i64:
    """The fewest Sail actions from one region to another.

    Args:
        start: A region, from 0 to 5.
        end: Another, or the same.

    Returns:
        From 0 to 3.

    Raises:
        OptionError: There is no such region.

    Example:
        >>> from pandemic_env.search import dice
        >>> [dice.distance(0, region) for region in range(dice.REGIONS)]
        [0, 1, 2, 3, 2, 1]
    """
    if not (0 <= start < REGIONS and 0 <= end < REGIONS):
        raise OptionError(f"regions are 0 to 5, not {start} and {end}")
    steps = (end - start) % REGIONS
    return min(steps, REGIONS - steps)
