"""Playing the games of an evaluation."""

from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from typing import Any, Literal

import numpy as np

from pandemic_agents.distributed.workers import use_ray
from pandemic_agents.evaluation.clock import DEFAULT_TIMEOUT, checked_timeout
from pandemic_agents.evaluation.fallback import fallback_caveats
from pandemic_agents.evaluation.jobs import Job, Keep, is_batched, keep_all
from pandemic_agents.evaluation.match import Match, arrange_evaluation
from pandemic_agents.evaluation.rows import Failure, GameRow
from pandemic_agents.evaluation.schedule import games_per_job, play_jobs
from pandemic_agents.registry.loading import as_policy, game_of
from pandemic_agents.settings.agent_names import Agent
from pandemic_agents.settings.setups import MAX_GAMES
from pandemic_env.envs.seating import give_caveat
from pandemic_env.errors import OptionError
from pandemic_env.formats.positions import PositionSource
from pandemic_env.options.seeds import game_seed, secret_seed

__all__ = [
    "DEFAULT_TIMEOUT",
    "Failure",
    "GameRow",
    "Keep",
    "checked_timeout",
    "evaluate",
    "evaluation_seeds",
    "finished_games",
    "games_per_job",
    "keep_all",
    "play_games",
]


def evaluate(
    policy: Agent,
    preset: str | None = None,
    *,
    games: int = 100,
    seed: int | Literal["secret"] = 0,
    opponent: Agent | None = None,
    seats: Mapping[str, Agent] | None = None,
    position: PositionSource | None = None,
    workers: int | None = None,
    ray: str | None = None,
    replays: bool = False,
    timeout: float | None = None,
    **options: Any,
) -> list[GameRow]:
    """Play `games` seeded games and return a row for each, the same for any `workers`.

    `policy` plays the players, `opponent` (random by default) the other sides, and `seats`
    single seats or sides. Each is a policy, or a name that `load` accepts. A run folder plays
    the side that it was trained as, and with no `preset` or `position` its own set-up and opponent
    are the default. They play in this process, in `workers` others, or on `ray`, which is as for
    `use_ray`. With `replays`, each row has its game's. The seed `"secret"` draws a long one.

    A game fails if one of its decisions takes more than `timeout` seconds, by default 600. Giving
    a finite `timeout` also moves your policy to a worker process, where any hang can be stopped.

    Raises:
        KeyboardInterrupt: On Ctrl-C, with the games that had finished as its `rows`.
    """
    checked_timeout(timeout)
    if game := game_of(as_policy(policy)):
        options = {"game": game} | options
    if position is not None:
        options |= {"position": position}
    match = arrange_evaluation(policy, preset, options, opponent, seats)
    seeds = evaluation_seeds(secret_seed() if seed == "secret" else seed, games)
    for caveat in match.caveats():  # Also imports what Ray must send, before it starts.
        give_caveat(caveat)
    keep, rows = keep_all if replays else None, dict[int, GameRow]()
    finishing = finished_games(match, seeds, 1 if workers is None else workers, keep, timeout)
    try:
        with use_ray(ray, workers), closing(finishing):
            rows.update(finishing)
    except KeyboardInterrupt as interrupt:
        vars(interrupt)["rows"] = [rows[index] for index in sorted(rows)]
        raise
    played = [rows[index] for index in sorted(rows)]
    for caveat in fallback_caveats(match, played):
        give_caveat(caveat)
    return played


def evaluation_seeds(seed: int, games: int) -> list[int]:
    if not isinstance(games, int | np.integer) or not 1 <= games <= MAX_GAMES:
        raise OptionError(f"games is a whole number, at least 1 and at most {MAX_GAMES:,}: {games}")
    return [game_seed("evaluation", seed, index) for index in range(games)]


def finished_games(
    match: Match,
    seeds: Sequence[int],
    workers: int = 1,
    keep: Keep | None = None,
    timeout: float | None = None,
) -> Generator[tuple[int, GameRow]]:
    """Yield each seed's index and its game's row as the game finishes, in any order."""
    size, portable = games_per_job(len(seeds), is_batched(match.policies())), match.portable()
    jobs = [
        Job(portable, dict(enumerate(seeds[first : first + size], first)), keep)
        for first in range(0, len(seeds), size)
    ]
    yield from play_jobs(jobs, workers, timeout)


def play_games(
    match: Match,
    seeds: Sequence[int],
    workers: int = 1,
    keep: Keep | None = None,
    timeout: float | None = None,
) -> Generator[GameRow]:
    """Yield the row of each seed's game, in order."""
    early, due = dict[int, GameRow](), 0
    with closing(finished_games(match, seeds, workers, keep, timeout)) as games:
        for index, row in games:
            early[index] = row
            while due in early:
                yield early.pop(due)
                due += 1
