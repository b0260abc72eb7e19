"""PPO's games, on several cores where a frozen opponent makes them dear.

The config alone splits the games among tables, and each table has its own seed. So a table plays
the same games in whichever process holds it. Nothing here imports torch, so workers start quickly.
"""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, Final, NamedTuple

import numpy as np
from joblib import cpu_count
from joblib.externals.loky.backend import get_context
from numpy.typing import NDArray

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.errors import RunError
from pandemic_agents.registry.loading import policy_for
from pandemic_agents.training.games import side_batch, stream_seed
from pandemic_env.envs.driver import Actions, Masks, Observations, takes_batches
from pandemic_env.envs.side_batch import Dones, Rewards, SideBatch

GAMES_PER_TABLE: Final = 32


class Step(NamedTuple):
    """A row for each game. The last three describe the move that led there, whoever made it."""

    observations: Observations
    masks: Masks
    asked: NDArray[np.bool_]  # Whether the learner decides there.
    rewards: Rewards
    dones: Dones
    wins: NDArray[np.bool_]

    @classmethod
    def join(cls, steps: Sequence["Step"]) -> "Step":
        if len(steps) == 1:
            return steps[0]
        return cls._make(map(np.concatenate, zip(*steps, strict=True)))


class Table(NamedTuple):
    games: int
    seed: int
    opponent: str | None = None


class LocalTables:
    """Tables in this process."""

    def __init__(self, config: Config, tables: Iterable[Table]) -> None:
        self._batches = [side_batch(config, *table) for table in tables]
        self._ends = np.cumsum([games.batch.size for games in self._batches])[:-1]
        self._now: list[Step] = []

    def reset(self) -> Step:
        self._now = [_deal(games) for games in self._batches]
        return Step.join(self._now)

    def step(self, actions: Actions) -> Step:
        """One decision in each game: the opponent's, or the learner's unless that is `WAIT`."""
        self._now = list(map(_play, self._batches, self._now, np.split(actions, self._ends)))
        return Step.join(self._now)

    def close(self) -> None:
        """They hold no process."""


class WorkerTables:
    """Tables shared out among processes, each of which keeps its own from step to step."""

    def __init__(self, config: Config, tables: Sequence[Table], workers: int) -> None:
        self._config = config
        self._shares = [
            tables[len(tables) * n // workers : len(tables) * (n + 1) // workers]
            for n in range(workers)
        ]
        self._ends = np.cumsum([sum(table.games for table in own) for own in self._shares])[:-1]
        # loky's way of starting a process does not run the user's script again.
        self._workers = [
            ProcessPoolExecutor(1, get_context("loky"), _follow_parent, (os.getpid(),))
            for _ in range(workers)
        ]

    def reset(self) -> Step:
        return self._ask(_hold, [(self._config, share) for share in self._shares])

    def step(self, actions: Actions) -> Step:
        return self._ask(_step_held, [(own,) for own in np.split(actions, self._ends)])

    def close(self) -> None:
        for worker in self._workers:
            worker.shutdown(cancel_futures=True)

    def _ask(self, work: Callable[..., Step], arguments: Sequence[tuple[Any, ...]]) -> Step:
        try:
            asked = zip(self._workers, arguments, strict=True)
            answers = [worker.submit(work, *own) for worker, own in asked]
            return Step.join([answer.result() for answer in answers])
        except BrokenExecutor as error:
            raise RunError(
                "a worker died while it played PPO's games, perhaps for lack of memory: "
                "--resume continues from the last checkpoint"
            ) from error


def open_tables(config: Config, seed: int) -> LocalTables | WorkerTables:
    """The games of a PPO phase. Call `reset` first, and `close` last."""
    tables = _tables(config, seed)
    workers = min(config.workers, cpu_count(), len(tables))
    return WorkerTables(config, tables, workers) if workers > 1 else LocalTables(config, tables)


def _tables(config: Config, seed: int) -> list[Table]:
    """The pool's opponents share the games evenly."""
    games, pool = config.ppo.games, config.ppo.pool
    if not pool:
        return _split(config, Table(games, seed, config.opponent))
    shares = [len(share) for share in np.array_split(range(games), len(pool))]
    return [
        table
        for place, opponent in enumerate(pool)
        for table in _split(
            config, Table(shares[place], stream_seed(seed, "pool", place), opponent)
        )
    ]


def _split(config: Config, whole: Table) -> list[Table]:
    """Without an opponent that takes one decision at a time, one large batch is quickest."""
    games, seed, opponent = whole
    if takes_batches(policy_for(config.game, opponent or "random")):
        return [whole]
    return [
        Table(min(GAMES_PER_TABLE, games - first), stream_seed(seed, "table", first), opponent)
        for first in range(0, games, GAMES_PER_TABLE)
    ]


def _deal(games: SideBatch) -> Step:
    nothing = np.zeros(games.batch.size, np.bool_)
    return Step(*games.reset(), ~nothing, nothing.astype(np.float32), nothing, nothing)


def _play(games: SideBatch, now: Step, actions: Actions) -> Step:
    observations, masks, rewards, dones = games.step_once(actions, now.observations, now.masks)
    step = Step(observations, masks, games.asked, rewards, dones, np.zeros_like(dones))
    for record in games.finished:
        step.wins[record.row] = games.won(record)
    return step


_held: LocalTables  # In a worker.


def _hold(config: Config, tables: Sequence[Table]) -> Step:
    global _held
    _held = LocalTables(config, tables)
    return _held.reset()


def _step_held(actions: Actions) -> Step:
    return _held.step(actions)


def _follow_parent(parent: int) -> None:
    """Leave signals to the parent, which saves before it stops, and end if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
