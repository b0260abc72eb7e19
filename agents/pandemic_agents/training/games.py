"""The games that a config describes, for learning and for judging."""

import zlib
from copy import deepcopy
from typing import Any, Final

import numpy as np

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.phases import SELF_PLAY
from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.match import Match
from pandemic_agents.registry.loading import policy_for
from pandemic_agents.settings.agent_names import Agent
from pandemic_env.envs.batch import Batch
from pandemic_env.envs.driver import Masks, Observations
from pandemic_env.envs.seating import find_side, side_aliases
from pandemic_env.envs.side_batch import SideBatch
from pandemic_env.options.seeds import game_seed
from pandemic_env.policies import random_actions

SAMPLE_GAMES: Final = 3
SAMPLE_MOVES: Final = 8


def check_game(config: Config) -> None:
    """Raise whatever error the game, the sides, the opponents or the teacher would raise later."""
    mix = config.setup.resolve()
    find_side(mix, config.side)
    for key in ("other_sides", "opponent", "ppo.pool"):
        if config.value_of(key) and len(mix.sides) == 1:
            raise ConfigError(f"`{key}` needs a rival side, as in the preset `bioterrorist`")
    for side in config.other_sides:
        if find_side(mix, side) in side_aliases(config.side):
            raise ConfigError(f"`other_sides` lists {side}, which is `side` itself in this game")
    if len(learning_rivals(config)) < len(config.other_sides):
        raise ConfigError("`other_sides` lists a side twice, or one whose games have no weight")
    for opponent in (None, *config.ppo.pool):
        if opponent != SELF_PLAY:
            side_batch(config, 1, config.seed, opponent).reset()
    if config.imitation.samples:
        policy_for(config.game, config.imitation.teacher)


def sample_positions(config: Config) -> tuple[Observations, Masks]:
    """A few positions from the config's games, at the deal and after some random moves."""
    games = side_batch(config, SAMPLE_GAMES, config.seed, "random")
    generator, seen = np.random.default_rng(config.seed), [deepcopy(games.reset())]
    for _ in range(SAMPLE_MOVES):
        seen.append(deepcopy(games.step(random_actions(seen[-1][1], generator))[:2]))
    observations, masks = map(np.concatenate, zip(*seen, strict=True))
    return observations, masks


def portable_config(config: Config) -> Config:
    """The config with its game spelt out, for a worker that has none of this machine's files."""
    return config.model_copy(update={"preset": None, "options": config.setup.portable().options})


def side_batch(config: Config, size: int, seed: int, opponent: Agent | None = None) -> SideBatch:
    """Games in which the learner plays its side, and the frozen opponent every other."""
    batch = Batch(config.preset, size=size, seed=seed, position=config.position, **config.options)
    rival = policy_for(config.game, _first_given(opponent, config.opponent))
    rivals = {side: rival for side in batch.mix.sides if side not in side_aliases(config.side)}
    return SideBatch(batch, config.side, rivals, seed)


def match_for(config: Config, learner: Agent, opponent: Agent | None = None) -> Match:
    own, opponent = side_aliases(config.side), _first_given(opponent, config.opponent)
    sides = config.setup.resolve().sides
    return Match(config.setup, {side: learner if side in own else opponent for side in sides})


def _first_given(*agents: Agent | None) -> Agent:
    """A policy object is not tested for truth, since one with a length may be empty."""
    return next((agent for agent in agents if agent is not None and agent != ""), "random")


def rival_configs(config: Config) -> list[Config]:
    """For each other side, the config of an ordinary run on the games that have that side."""
    mix, own = config.setup.resolve(), side_aliases(config.side)
    drawn = [entry.options.sides for entry in mix.entries if entry.weight]
    return [
        config.model_copy(update=_game_with(side, config) | _own_settings(side, config))
        for side in mix.sides
        if side not in own and any(side in sides for sides in drawn)
    ]


def learning_rivals(config: Config) -> list[Config]:
    """Those of `rival_configs` whose sides learn at the same time as the config's own.

    The config's pool and curriculum serve the PPO that they all share, so these have neither.
    """
    if not (config.rllib or config.other_sides):
        return []
    wanted = {alias for side in config.other_sides for alias in side_aliases(side)}
    return [
        rival.with_value("ppo.pool", []).with_value("curriculum.share", 0.0)
        for rival in rival_configs(config)
        if config.rllib or rival.side in wanted
    ]


def _own_settings(side: str, config: Config) -> dict[str, Any]:
    alone = {"other_sides": [], "share_network": False, "rllib": False}
    return alone | {"side": side, "seed": stream_seed(config.seed, side), "start_from": None}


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
