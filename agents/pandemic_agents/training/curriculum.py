"""A curriculum: PPO's games start from late or easy positions, and then move back to the deal.

The late positions come from an agent's won games, as in Backplay. The easy ones are the user's.
Only views are kept, and each start is a new world sampled from one. So the order of the decks and
the rolls to come are never the same twice, and cannot be learned by heart.
"""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count
from typing import Any, Final, TypeAlias

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.errors import AgentError, ConfigError
from pandemic_agents.registry.loading import policy_for
from pandemic_agents.training.games import stream_seed
from pandemic_env import Game, Options, View
from pandemic_env.envs.driver import Driver
from pandemic_env.envs.seating import side_aliases
from pandemic_env.errors import PositionError
from pandemic_env.options.mixture import Entry, Mixture
from pandemic_env.options.seeds import game_seed

# At any time, starts are spread over this share of the way from the easiest one to the deal.
WINDOW: Final = 0.25
# An agent that wins none of this many games is refused.
TRIES_FOR_FIRST_WIN: Final = 200
# An agent that seldom wins gives fewer games than were asked for, and does not hold the run up.
TRIES_FOR_EACH_WIN: Final = 10

# Views to start from, the easiest first: a won game's turns from last to first, or the positions.
Stages: TypeAlias = list[View]


class Curriculum:
    """Chooses where each of PPO's games starts.

    At first, `curriculum.share` of the games start in the easiest quarter of the stages, such as
    the last four turns of a game that was won in sixteen. That window slides back through the
    stages and off their far end, beyond which lies the deal. At `curriculum.until` it has left
    them. With both an agent and positions, each gives half of the starts.

    In a mix, starts have each entry's options as often as its weight says. The agent's games are
    played at the first call that needs one.

    Args:
        config: The run's config. Its seed decides the games that are kept, so these are the same
            in every learner process and after resuming.
        sides: The sides that learn. The agent plays them, and `config.opponent` the others.
        seed: Decides which starts are chosen, and how each is shuffled.

    Example:
        >>> from pandemic_agents.checkpoints.config import load_config
        >>> from pandemic_agents.training.curriculum import Curriculum
        >>> settings = {"curriculum": {"agent": "heuristic", "games": 2, "share": 1, "until": 0.5}}
        >>> curriculum = Curriculum(load_config("default", settings), ["players"], seed=0)
        >>> curriculum.start(0.0).turns > 5, curriculum.start(0.5)
        (True, None)
    """

    def __init__(self, config: Config, sides: Sequence[str], seed: int) -> None:
        self._config, self._sides = config, sides
        self._mix = config.setup.resolve()
        self._random = random.Random(seed)
        self._seeds = _game_seeds(seed, "curriculum's starts")

    def start(self, fraction: float) -> Game | None:
        """The game to play next, `fraction` of the way through PPO, or None for the real deal.

        Raises:
            ConfigError: As `check_curriculum` does.
        """
        settings, draw = self._config.curriculum, self._random
        if not settings.is_used or draw.random() >= settings.share:
            return None
        if (difficulty := fraction / settings.until + WINDOW * draw.random()) >= 1:
            return None
        seed = next(self._seeds)
        if not (sources := self._sources[self._mix.index(seed)]):
            return None
        stages = draw.choice(draw.choice(sources))
        return stages[int(difficulty * len(stages))].sample_world(seed)

    @cached_property
    def _sources(self) -> list[list[list[Stages]]]:
        """For each entry of the mix, its won games and its positions, where it has any."""
        return _collect(self._config, self._sides, self._config.curriculum.games)


def check_curriculum(config: Config) -> None:
    """Raise whatever error the config's curriculum would raise later.

    Raises:
        ConfigError: If a position fits none of the run's games, or if the agent can't be loaded,
            can't play this game, or wins none of its first games.
    """
    if config.curriculum.is_used:
        _collect(config, (config.side, *config.other_sides), games=1)


def _collect(config: Config, sides: Sequence[str], games: int) -> list[list[list[Stages]]]:
    """Share out `games` among the mix's entries, and find so many of each source for each."""
    mix = config.setup.resolve()
    learning = {alias for side in sides for alias in side_aliases(side)}
    total = sum(entry.weight for entry in mix.entries)
    fitting = _fitting_positions(config.curriculum.positions, mix)
    collected = []
    for entry, positions in zip(mix.entries, fitting, strict=True):
        sources = []
        if entry.weight and learning & set(entry.options.sides):
            wanted = math.ceil(games * entry.weight / total)
            if positions:
                sources.append(_laid_out(positions, entry.options, wanted, config.seed))
            if config.curriculum.agent is not None:
                sources.append(_won_games(config, config.curriculum.agent, learning, entry, wanted))
        collected.append(sources)
    return collected


def _fitting_positions(
    positions: Sequence[Mapping[str, Any]], mix: Mixture[Options]
) -> list[list[Mapping[str, Any]]]:
    """For each entry of the mix, the positions that fit its options. Each must fit some entry."""
    fitting: list[list[Mapping[str, Any]]] = [[] for _ in mix.entries]
    drawn = [(own, entry) for own, entry in zip(fitting, mix.entries, strict=True) if entry.weight]
    for number, position in enumerate(positions, 1):
        faults = []
        for own, entry in drawn:
            try:
                _first_view(position, entry.options, 0)
                own.append(position)
            except PositionError as error:
                faults.append(f"in {entry.name}, {error}" if entry.name else str(error))
        if len(faults) == len(drawn):
            raise ConfigError(f"curriculum.positions, position {number}: {'; '.join(faults)}")
    return fitting


def _laid_out(
    positions: Sequence[Mapping[str, Any]], options: Options, games: int, seed: int
) -> list[Stages]:
    """About `games` views of the positions, which differ in what is dealt face up, such as roles.

    Laying a position out takes a hundred times as long as sampling a world, so it is done now.
    """
    seeds = _game_seeds(seed, "curriculum's positions")
    return [
        [_first_view(position, options, next(seeds)) for position in positions]
        for _ in range(math.ceil(games / len(positions)))
    ]


def _first_view(position: Mapping[str, Any], options: Options, seed: int) -> View:
    game = Game.start(options, seed, position)
    if game.agent is None:
        raise PositionError("the game can end before anyone has a decision to make")
    return game.view(game.agent)


def _won_games(
    config: Config, agent: str, learning: set[str], entry: Entry[Options], games: int
) -> list[Stages]:
    """Up to `games` games that the agent won for a side that learns."""
    try:
        policy = policy_for(config.game, agent)
    except AgentError as error:
        raise ConfigError(f"curriculum.agent: {error}") from error
    rival, options = policy_for(config.game, config.opponent or "random"), entry.options
    seats = {
        seat: policy if options.side_of(seat) in learning else rival for seat in options.agents
    }
    seeds = _game_seeds(config.seed, f"curriculum's games of {entry.name}")
    won: list[Stages] = []
    for tries, seed in enumerate(seeds, 1):
        driver = Driver(Game.start(options, seed, config.position), seats)
        if stages := _play(driver, learning):
            won.append(stages)
        if len(won) == games or (won and tries >= TRIES_FOR_EACH_WIN * games):
            break
        if not won and tries == TRIES_FOR_FIRST_WIN:
            where = f" of the mix's entry {entry.name}" if entry.name else ""
            raise ConfigError(
                f"curriculum.agent: {agent} won none of {tries} games{where}, so it gives no late "
                "positions. Name a stronger agent, or give curriculum.positions instead"
            )
    return won


def _play(driver: Driver, learning: set[str]) -> Stages:
    """Play a game out. If a side that learns won it, give its first view in each turn."""
    game = driver.game
    views: dict[str, dict[int, View]] = {side: {} for side in learning}
    while (result := game.result) is None:
        turns = views.get(game.side or "")
        if turns is not None and game.turns not in turns:
            turns[game.turns] = game.view(game.agent)
        driver.play()
    winner = next((side for side in result.winning_sides if side in learning), None)
    return [] if winner is None else list(reversed(views[winner].values()))


def _game_seeds(seed: int, purpose: str) -> Iterator[int]:
    """Seeds in training's range, which no evaluation uses."""
    return count(game_seed("training", stream_seed(seed, purpose), 0))
