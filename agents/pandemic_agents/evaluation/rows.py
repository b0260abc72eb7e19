"""What an evaluation records of each game."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pandemic_env.engine.replay import Replay
from pandemic_env.options.base import Options


@dataclass(frozen=True)
class Failure:
    """Why a game stopped: `seat` crashed, broke the rules or timed out on decision `move`."""

    seat: str
    move: int
    error: str


@dataclass(frozen=True)
class GameRow:
    """One game of an evaluation. `Game.new(seed=row.seed, **row.options)` deals it again.

    `options` are the game's own. With a `mix`, `entry` names the entry that they came from.
    `roles` are those of the seats as the first turn began. `position` is the one that the game
    began from, if any, and `agents` says who played each seat. `moves` counts each seat's
    decisions, and `fallback_moves` those that a `TextPolicy` left to its fallback.
    """

    seed: int
    reason: str
    turns: int
    decisions: int
    winning_sides: tuple[str, ...] = ()
    returns: Mapping[str, float] = field(default_factory=dict)
    cures: int = 0
    outbreaks: int = 0
    failure: Failure | None = None
    options: Options | None = field(default=None, repr=False)
    entry: str = ""
    roles: Mapping[str, str] = field(default_factory=dict)
    replay: Replay | None = field(default=None, repr=False)
    position: Mapping[str, Any] | None = field(default=None, repr=False)
    agents: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    moves: Mapping[str, int] = field(default_factory=dict, repr=False)
    fallback_moves: Mapping[str, int] = field(default_factory=dict)
