"""What an evaluation records of each game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pandemic_agents.evaluation.teams import TeamResult
from pandemic_env.engine.replay import Replay
from pandemic_env.options.base import Options


@dataclass(frozen=True)
class Failure:
    """Why a game stopped early: a policy raised an error, played an illegal action or timed out.

    Attributes:
        seat: The seat whose policy failed, such as `player_0`.
        move: The number of the decision that failed, counting all seats' decisions from 1.
        error: What went wrong, in words.
    """

    seat: str
    move: int
    error: str


@dataclass(frozen=True)
class FileUse:
    """The files that policies opened in a game, and had not opened earlier in its job.

    Attributes:
        read: The digest of each file that they only read.
        written: The files that they wrote.
        dict_sizes: If they wrote any, the sizes of the dicts that each seat's or side's policy
            holds. A suite finds a policy's caches by these.
    """

    read: Mapping[str, str]
    written: Sequence[str]
    dict_sizes: Mapping[str, Mapping[str, int]]


@dataclass(frozen=True)
class GameRow:
    """The record of one game of an evaluation, as `evaluate` returns it.

    `Game.new(seed=row.seed, **row.options)` deals the game again.

    Attributes:
        seed: The game's own seed.
        reason: How it ended, such as `cured` or `outbreaks`, or `failed` if a policy failed.
        turns: The number of turns played.
        decisions: The number of decisions that all the seats made.
        winning_sides: The sides that won, such as `("players",)`. It is empty if nobody won.
        returns: Each side's total reward.
        cures: The number of diseases cured.
        outbreaks: The number of outbreaks.
        failure: Why the game stopped early, or None if it was played to its end.
        options: The game's options.
        entry: With a `mix`, the name of the entry that the options came from.
        roles: Each seat's role as the first turn began.
        replay: The game's replay, if `evaluate` was asked for replays.
        position: The position that the game began from, if any.
        agents: In games with rival sides, a name for each seat's policy. `paired_difference` tells
            opponents apart by it.
        moves: The number of decisions that each seat made.
        fallback_moves: How many of those a `TextPolicy` left to its fallback.
        file_use: The files that the policies opened. Only a suite records this.
        teams: In the team game, each team's prestige, Goal and awards, by its side.
        agent_roles: The part of `roles` that the evaluated agent held: the seats of its side,
            except those that `seats` named one by one.
        played_by: The name of each seat's agent as it was given, such as `heuristic`. A policy
            object has its `name` there, or else that of its function or class.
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
    file_use: FileUse | None = field(default=None, repr=False, compare=False)
    teams: Mapping[str, TeamResult] = field(default_factory=dict, repr=False)
    agent_roles: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
    played_by: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)
