"""What a result says of the games that were played: their options, and the same in words."""

from collections.abc import Iterator, Mapping
from typing import Any, Final

from pandemic_env.board.rules.state import State as BoardState
from pandemic_env.dice.positions.schema import parse as parse_dice_position
from pandemic_env.engine.game import Game
from pandemic_env.formats.spelling import counted
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture

Position = Mapping[str, Any] | None

# These change what a learner is paid or shown, and not who wins a game of an evaluation.
WITHOUT_EFFECT_ON_WINS: Final = ("reward", "illegal_action", "render_mode")


def options_played(options: Options, position: Position) -> dict[str, Any]:
    """The options, with those left blank that only steer the set-up which a position replaces."""
    plain = options.as_dict()
    if position is None:
        return plain
    if options.game == "board":
        return plain | {"epidemics": None, "events": None, "goal_draft": False}
    sets_the_marker = parse_dice_position(position).infection_marker is not None
    return plain | {"events": None} | ({"difficulty": None} if sets_the_marker else {})


def mix_played(mix: Mixture[Options], position: Position) -> dict[str, Any]:
    """As `options_played`, for options that may hold a mix."""
    if not mix.is_mixed:
        return options_played(mix.entries[0].options, position)
    plain = mix.as_dict()
    for listed, entry in zip(plain["mix"], mix.entries, strict=True):
        listed.update(options_played(entry.options, position))
        listed.pop("game", None)  # It is named once, beside the list.
    return plain


def describe(mix: Mixture[Options], position: Position = None) -> str:
    """The games in words. For a mix, that is what all the entries that can be drawn share."""
    drawn = [list(_phrases(entry.options, position)) for entry in mix.entries if entry.weight]
    shared = [phrase for phrase in drawn[0] if all(phrase in each for each in drawn)]
    return ", ".join([f"a mix of {len(drawn)}"] * mix.is_mixed + shared)


def describe_entries(mix: Mixture[Options], position: Position) -> list[tuple[str, str]]:
    """The name of each entry of a mix that can be drawn, with its games in words."""
    drawn = [entry for entry in mix.entries if entry.weight and mix.is_mixed]
    return [(entry.name, ", ".join(_phrases(entry.options, position))) for entry in drawn]


def _phrases(options: Options, position: Position) -> Iterator[str]:
    played = options_played(options, position)
    if options.game == "dice":
        yield "the dice game"
    if position is not None:
        yield _start_from(position, options)
    yield counted(played["players"], "player")
    if played.get("epidemics"):
        yield counted(played["epidemics"], "Epidemic")
    if played.get("difficulty"):
        yield played["difficulty"]
    if played["mode"] != "coop":
        yield f"{played['mode']} game"
    yield from played["challenges"]
    for option, label in {"expansions": "expansions", "roles": "roles", "events": "Events"}.items():
        if played[option]:
            yield f"{label} {' + '.join(played[option])}"
    if played["events"] == []:
        yield "no Events"
    if played.get("goal_draft"):
        yield "drafted Goals"
    if played.get("hands") == "private":
        yield "private hands"
    if played["components"]:
        yield "components from a file"
    yield f"`{played['event_windows']}` windows"


def _start_from(position: Mapping[str, Any], options: Options) -> str:
    state = Game.start(options, 0, position).true_state
    if isinstance(state, BoardState):
        return f"from a position with {counted(state.epidemics_left, 'Epidemic')} left to draw"
    return "from a position"
