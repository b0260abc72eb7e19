"""The games that a config describes, for learning and for judging."""

import zlib
from typing import Any

import numpy as np

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.match import Match
from pandemic_agents.registry.loading import policy_for
from pandemic_agents.settings.agent_names import Agent
from pandemic_env.envs.batch import Batch
from pandemic_env.envs.seating import find_side, side_aliases
from pandemic_env.envs.side_batch import SideBatch
from pandemic_env.options.seeds import game_seed


def check_game(config: Config) -> None:
    """Raise whatever error the game, the opponent or the teacher would raise later."""
    mix = config.setup.resolve()
    find_side(mix, config.side)
    for key, given in {"opponent": config.opponent, "ppo.pool": config.ppo.pool}.items():
        if given and len(mix.sides) == 1:
            raise ConfigError(f"`{key}` needs a rival side, as in the preset `bioterrorist`")
    for opponent in (None, *config.ppo.pool):
        side_batch(config, 1, config.seed, opponent).reset()
    if config.imitation.samples:
        policy_for(config.game, config.imitation.teacher)


def portable_config(config: Config) -> Config:
    """The config with its game spelt out, for a worker that has none of this machine's files."""
    return config.model_copy(update={"preset": None, "options": config.setup.portable().options})


def side_batch(config: Config, size: int, seed: int, opponent: Agent | None = None) -> SideBatch:
    """Games in which the learner plays its side, and the frozen opponent every other."""
    batch = Batch(config.preset, size=size, seed=seed, position=config.position, **config.options)
    rival = policy_for(config.game, opponent or config.opponent or "random")
    rivals = {side: rival for side in batch.mix.sides if side not in side_aliases(config.side)}
    return SideBatch(batch, config.side, rivals, seed)


def match_for(config: Config, learner: Agent, opponent: Agent | None = None) -> Match:
    own, opponent = side_aliases(config.side), opponent or config.opponent or "random"
    sides = config.setup.resolve().sides
    return Match(config.setup, {side: learner if side in own else opponent for side in sides})


def rival_configs(config: Config) -> list[Config]:
    """For each other side, the config of an ordinary run on the games that have that side."""
    mix, own = config.setup.resolve(), side_aliases(config.side)
    drawn = [entry.options.sides for entry in mix.entries if entry.weight]
    return [
        config.model_copy(update=_game_with(side, config) | _own_settings(side, config))
        for side in mix.sides
        if side not in own and any(side in sides for sides in drawn)
    ]


def _own_settings(side: str, config: Config) -> dict[str, Any]:
    seed = stream_seed(config.seed, side)
    return {"side": side, "seed": seed, "rllib": False, "start_from": None}


def _game_with(side: str, config: Config) -> dict[str, Any]:
    mix = config.setup.resolve()
    if not mix.is_mixed:
        return {}
    options = mix.as_dict()
    pairs = zip(mix.entries, options["mix"], strict=True)
    kept = [plain for entry, plain in pairs if side in entry.options.sides]
    return {"preset": None, "options": options | {"mix": kept}}


def validation_seeds(config: Config) -> list[int]:
    """Deals for choosing among networks. No evaluation has them, whatever its seed."""
    return _deals(config, "validation")


def strength_seeds(config: Config) -> list[int]:
    """Deals for measuring a network that was chosen. It would look too strong on the others."""
    return _deals(config, "strength")


def _deals(config: Config, purpose: str) -> list[int]:
    seed = stream_seed(config.seed, purpose)
    return [
        game_seed("training", seed, index) for index in range(config.evaluation.validation_games)
    ]


def stream_seed(seed: int, purpose: str, index: int = 0) -> int:
    """An independent 32-bit seed for one use within a run."""
    sequence = np.random.SeedSequence(seed, spawn_key=(zlib.crc32(purpose.encode()), index))
    return int(sequence.generate_state(1)[0])
