"""The games that a config describes, for learning and for judging."""

import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.match import Match
from pandemic_agents.registry import Agent, load
from pandemic_agents.training.config import Config
from pandemic_env.batch import Arrays, Batch
from pandemic_env.board.game import Game
from pandemic_env.board.options import Options
from pandemic_env.board.positions.schema import parse
from pandemic_env.faces.side_batch import SideBatch
from pandemic_env.policies import find_side
from pandemic_env.seeds import game_seed


def check_game(config: Config) -> None:
    """Raise whatever error the game, the opponent or the teacher would raise later."""
    options = config.setup.resolve()
    find_side(options, config.side)
    if config.opponent is not None and len(options.sides) == 1:
        raise ConfigError("`opponent` needs a rival side, as in the preset `bioterrorist`")
    side_batch(config, 1, config.seed).reset()
    if config.imitation.samples:
        load(config.imitation.teacher)


def side_batch(config: Config, size: int, seed: int) -> SideBatch:
    """Games in which the learner plays its side, and the frozen opponent every other."""
    options = config.setup.resolve()
    opponent = load(config.opponent or "random")
    rivals = {side: opponent for side in options.sides if side != config.side}
    if config.position is None:
        batch = Batch(size=size, seed=seed, **options.as_dict())
    else:
        batch = PositionBatch(config.position, size, seed, options)
    return SideBatch(batch, config.side, rivals, seed)


class PositionBatch(Batch):
    """A batch whose games all start from one position, with the rest of the decks shuffled."""

    def __init__(self, position: Mapping[str, Any], size: int, seed: int, options: Options) -> None:
        super().__init__(size=size, seed=seed, **options.as_dict())
        self._position = parse(position)

    def reset(self, seed: int | None = None, *, out: Arrays | None = None) -> Arrays:
        assert out is None
        super().reset(seed)
        return self._replace_deals(range(self.size))

    def step(self, actions: ArrayLike, *, out: Arrays | None = None) -> Arrays:
        assert out is None
        _, _, rewards, dones = super().step(actions)
        return *self._replace_deals(record.row for record in self.finished), rewards, dones

    def _replace_deals(self, rows: Iterable[int]) -> Arrays:
        for row in rows:
            self.load(row, Game.start(self.options, self.game(row).seed, self._position))
        return self.observe()


def match_for(config: Config, learner: Agent) -> Match:
    agents: dict[str, Agent] = dict.fromkeys(
        config.setup.resolve().sides, config.opponent or "random"
    )
    return Match(config.setup, agents | {config.side: learner})


def validation_seeds(config: Config) -> list[int]:
    """Deals for choosing among networks. No evaluation has them, whatever its seed."""
    seed = stream_seed(config.seed, "validation")
    return [
        game_seed("training", seed, index) for index in range(config.evaluation.validation_games)
    ]


def stream_seed(seed: int, purpose: str, index: int = 0) -> int:
    """An independent 32-bit seed for one use within a run."""
    sequence = np.random.SeedSequence(seed, spawn_key=(zlib.crc32(purpose.encode()), index))
    return int(sequence.generate_state(1)[0])
