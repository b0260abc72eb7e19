"""The games of a `Batch` with workers, as the batch's own process sees them."""

import os
import pickle
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from pandemic_env.engine.batched_games import BatchedGames
from pandemic_env.engine.game import Game, played_again
from pandemic_env.engine.origin import Origin
from pandemic_env.engine.result import Result
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.envs.finished import Finished
from pandemic_env.envs.local_games import Arrays, Step, check_deals, facts_of
from pandemic_env.envs.workers.memory import SharedArrays, memory_file
from pandemic_env.envs.workers.processes import Processes
from pandemic_env.errors import PandemicError, WorkerError
from pandemic_env.formats.schemas import Model
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture

_LOST: Final = "Its games are lost, and reset() starts new workers with new games"
_INTERRUPTED: Final = f"the batch was interrupted while it waited for its workers. {_LOST}"


class WorkerGames:
    """Games that are shared out among processes, with the members of `LocalGames`.

    New games take consecutive seeds in row order, as in one process. So a step has two rounds:
    the workers step their games and say how many ended, and are then told which seeds to deal.
    """

    def __init__(
        self,
        rules: Rulebook,
        position: Model | None,
        size: int,
        observation_size: int,
        workers: int,
    ) -> None:
        self._rules, self._position, self._size = rules, position, size
        self._shape = size, observation_size
        self._bounds = [size * worker // workers for worker in range(workers + 1)]
        self._shards = [range(*ends) for ends in pairwise(self._bounds)]
        self._closed = False
        self._fault: str | None = None  # why the games can't be used
        self.next_seed = 0
        self._start()

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts workers of its own."""
        with self._exchange():
            for worker, rows in enumerate(self._shards):
                self._send(worker, "games", rows)
            games = [game for shard in self._receive_all() for game in shard]
        made = self._rules, self._position, *self._shape, len(self._shards)
        return WorkerGames, made, (self._mix, self.next_seed, games)

    def __setstate__(self, state: tuple[Mixture[Options], int, list[Game]]) -> None:
        mix, next_seed, games = state
        self.deal(mix, next_seed)
        self.next_seed = next_seed
        for row, game in enumerate(games):
            self.load(row, game)

    def _start(self) -> None:
        with memory_file() as memory:
            self._shared = SharedArrays(memory.fileno(), self._rules, self._shape)
            self._processes = Processes(len(self._shards), memory.fileno())
        # For each worker, the games that go with its next request, and the options it has sent.
        self._loads: list[dict[int, bytes]] = [{} for _ in self._shards]
        self._options: list[list[Options]] = [[] for _ in self._shards]
        self._fault = None
        with self._exchange():
            for worker, rows in enumerate(self._shards):
                self._processes.send(worker, (self._rules, self._position, self._shape, rows))

    def deal(self, mix: Mixture[Options], first_seed: int) -> None:
        """Deal a new game in every row, with new workers if the games were lost."""
        check_deals(self._rules, mix, self._position, first_seed)
        if not self._closed and (self._fault or self._processes.owner != os.getpid()):
            self._processes.stop()
            self._start()
        with self._exchange():
            self._mix, self.next_seed = mix, first_seed
            self._deal_in_order(dict(enumerate(map(len, self._shards))), "deal", mix)

    def _deal_in_order(self, counts: Mapping[int, int], method: str, *arguments: object) -> None:
        """Have each of these workers deal so many games, with the seeds that follow the last's.

        They all deal at once, on the guess that no seed is skipped. A position can make one be
        skipped, and then each later worker deals again.
        """
        guesses = dict(
            zip(counts, accumulate(counts.values(), initial=self.next_seed), strict=False)
        )
        for worker, guess in guesses.items():
            self._send(worker, method, guess, *arguments)
        for worker, guess in guesses.items():
            following = self._processes.receive(worker)
            if guess != self.next_seed:
                self._send(worker, method, self.next_seed, *arguments)
                following = self._processes.receive(worker)
            self.next_seed = following

    def set_mix(self, mix: Mixture[Options]) -> None:
        check_deals(self._rules, mix, self._position, self.next_seed)
        with self._exchange():
            self._send_all("set_mix", mix)
            self._receive_all()
            self._mix = mix

    def illegal_rows(self, actions: NDArray[np.int64]) -> list[int]:
        self._check()
        legal = self._shared.legal
        byte = legal.take(np.arange(0, legal.size, legal.shape[1]) + (actions >> 3), mode="clip")
        in_range = (actions >= 0) & (actions < self._rules.machine.actions)
        allowed = in_range & (byte << (actions & 7) & 128 != 0)
        rows: list[int] = np.flatnonzero(~allowed & (actions != -1)).tolist()
        return rows

    def first_legal(self, row: int) -> int:
        return int(np.unpackbits(self._shared.legal[row]).argmax())

    def start_step(self, actions: NDArray[np.int64]) -> None:
        self._check()
        self._fault = _INTERRUPTED  # until `finish_step` is through
        shared = self._shared
        shared.actions[:] = actions
        self._slots = shared.observations.free()[0], shared.masks.free()[0]
        with self._reporting():
            self._send_all("step", *self._slots)

    def finish_step(self, out: Arrays | None) -> Step:
        self._check_open()
        with self._reporting():
            counts, new_options, records = zip(*self._receive_all(), strict=True)
            self._deal_in_order({worker: n for worker, n in enumerate(counts) if n}, "restart")
        for known, new in zip(self._options, new_options, strict=True):
            known += new
        self._fault = None
        shared = self._shared
        return Step(
            shared.observations.take(self._slots[0]),
            shared.masks.take(self._slots[1]),
            shared.rewards.copy(),
            shared.dones.copy(),
            _Records(self._rules, self._position, self._options, records),
        )

    def facts(self) -> NDArray[np.int64]:
        self._check()
        return self._shared.facts

    def states(self) -> NDArray[np.uint8]:
        with self._exchange():
            slot = self._shared.states.free()[0]
            self._send_all("states", slot)
            self._receive_all()
        return self._shared.states.take(slot)

    def game(self, row: int) -> Game:
        """A copy of a row's game."""
        with self._exchange():
            self._send(worker := self._worker_of(row), "games", range(row, row + 1))
            games: list[Game] = self._processes.receive(worker)
        return games[0]

    def load(self, row: int, game: Game) -> None:
        """Put a copy of a game in a row, without waiting for its worker."""
        pickled, alone = pickle.dumps(game), BatchedGames(self._rules, self._mix, None, 0)
        alone.hold([game])
        with self._exchange():
            self._loads[self._worker_of(row)][row] = pickled
            self._shared.facts[row] = facts_of(alone)[0]
            self._shared.legal[row] = np.packbits(game.mask(game.agent))

    def close(self) -> None:
        """End the workers. The shared memory is freed once no array that was returned is held."""
        if not self._closed:
            self._closed = True
            self._processes.stop()
            del self._shared

    def _worker_of(self, row: int) -> int:
        return bisect_right(self._bounds, row) - 1

    def _send(self, worker: int, method: str, *arguments: object) -> None:
        loads, self._loads[worker] = self._loads[worker], {}
        self._processes.send(worker, (loads, method, arguments))

    def _send_all(self, method: str, *arguments: object) -> None:
        for worker in range(len(self._shards)):
            self._send(worker, method, *arguments)

    def _receive_all(self) -> list[Any]:
        return [self._processes.receive(worker) for worker in range(len(self._shards))]

    def _check_open(self) -> None:
        if self._closed:
            raise PandemicError("the batch is closed, and its workers have ended")
        if self._processes.owner != os.getpid():
            raise PandemicError(
                "a forked process can't use the workers of its parent's batch: "
                "call reset(), which starts its own"
            )

    def _check(self) -> None:
        self._check_open()
        if self._fault:
            raise WorkerError(self._fault)

    @contextmanager
    def _exchange(self) -> Iterator[None]:
        """Requests and their replies. If Ctrl-C cuts them short, no later reply can be trusted."""
        self._check()
        self._fault = _INTERRUPTED
        with self._reporting():
            yield
        self._fault = None

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except WorkerError as error:
            self._fault = f"{error}. {_LOST}"
            self._processes.stop()
            raise WorkerError(self._fault) from None


@dataclass(frozen=True)
class _Records:
    """The games that a step ended, as each worker's `Shard.step` sent them."""

    rules: Rulebook
    position: Model | None
    options: list[list[Options]]
    pickled: tuple[bytes, ...]

    def __iter__(self) -> Iterator[Finished]:
        for known, records in zip(self.options, self.pickled, strict=True):
            for row, seed, number, result, is_loaded, content in pickle.loads(records):
                options = known[number]
                game = (
                    partial(pickle.loads, content)
                    if is_loaded
                    else partial(_dealt_again, self.rules, options, seed, self.position, content)
                )
                yield Finished(row, seed, options, game, Result(**result))


def _dealt_again(
    rules: Rulebook, options: Options, seed: int, position: Model | None, history: bytes
) -> Game:
    return played_again(Origin(rules, rules.variant(options), seed, position), history)
