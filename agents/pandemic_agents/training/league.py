"""League self-play: the sides train in turn, each against its rivals' frozen earlier selves.

Every side's every generation is an ordinary run, in `generation-N/SIDE`. Generation 0 imitates,
and each later one goes on from the last by PPO.
"""

from pathlib import Path
from typing import Any, Final

import numpy as np

from pandemic_agents.checkpoints.config import Config
from pandemic_agents.checkpoints.record import (
    LEAGUE_FILE,
    LeagueRecord,
    Strength,
    read_league,
)
from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.report import Report
from pandemic_agents.output.console import OUT
from pandemic_agents.training.charts import draw_strengths
from pandemic_agents.training.checks import checked, game_workers, with_own_class
from pandemic_agents.training.folders import claimed, require_no_run
from pandemic_agents.training.games import rival_configs, stream_seed, strength_seeds
from pandemic_agents.training.network_choice import with_network_chosen
from pandemic_agents.training.resuming import config_for_resuming
from pandemic_agents.training.trainer import Run
from pandemic_agents.training.validation import FixedGames
from pandemic_env.formats.files import write_atomically, write_json

PLOT_FILE: Final = "league.png"


class League:
    """Make one by `start` or `resume`. Its recorded strengths say how far it has come."""

    def __init__(self, folder: Path, config: Config) -> None:
        config = checked(config)
        self.folder, self.config = folder, config
        # A league chooses its own pools, and must not load what a file has named in this one.
        rivals = rival_configs(
            config.with_value("ppo", config.rival_ppo).with_value("ppo.pool", [])
        )
        self.sides = {own.side: own for own in [config, *map(checked, rivals)]}
        if len(self.sides) == 1:
            raise ConfigError("a league needs a rival side, as in the preset `bioterrorist`")
        self.record = LeagueRecord(config=config)

    @classmethod
    def start(cls, config: Config, folder: Path) -> "League":
        require_no_run(folder)
        league = cls(folder, with_network_chosen(config))
        if config.ppo.pool or config.rival_ppo.pool:
            raise ConfigError(
                "a league chooses each turn's opponents itself: remove `ppo.pool`, and name the "
                "fixed opponent in `opponent`"
            )
        with claimed(folder):
            league._save()
        return league

    @classmethod
    def resume(cls, folder: Path, config: Config | None = None) -> "League":
        """`config` may add generations. Its other changes leave finished generations alone."""
        record = read_league(folder)
        league = cls(folder, config_for_resuming(folder, record.config, config))
        league.record = record
        return league

    def train(self) -> None:
        """Ctrl-C saves, and then raises `KeyboardInterrupt`."""
        finished = [(each.generation, each.side) for each in self.record.strengths]
        if self.config.validation_settings != self.record.config.validation_settings:
            self.record.strengths = [self._measure(*turn) for turn in finished]
        self.record.config = self.config
        self._save()
        for generation in range(self.config.league.generations + 1):
            for side in self.sides:
                if (generation, side) not in finished:
                    self._train(generation, side)

    def evaluate(self) -> Report:
        """Each side's last generation plays unseen games against `opponent`."""
        last = self.config.league.generations
        own, *rivals = (
            Run.open(self._config_for(last, side), self.folder_of(last, side)).evaluate()
            for side in self.sides
        )
        for report in rivals:
            report.show()
        return own

    def folder_of(self, generation: int, side: str) -> Path:
        return self.folder / f"generation-{generation}" / side

    def pool_for(self, generation: int, side: str) -> list[str]:
        """The fixed opponent, a latest rival, and any earlier ones, drawn by lot."""
        order = list(self.sides)
        rivals = [
            str(self.folder_of(number, rival))
            for number in range(generation + 1)
            for rival in order
            if rival != side and (number, order.index(rival)) < (generation, order.index(side))
        ]
        chance = np.random.default_rng(stream_seed(self.sides[side].seed, "pool", generation))
        drawn = chance.choice(rivals, self.config.league.pool_size - 2).tolist()
        return [self.config.opponent or "random", rivals[-1], *drawn]

    def _train(self, generation: int, side: str) -> None:
        OUT.print(f"Generation {generation}: {side}")
        Run.open(self._config_for(generation, side), self.folder_of(generation, side)).train()
        self.record.strengths.append(self._measure(generation, side))
        self._save()

    def _measure(self, generation: int, side: str) -> Strength:
        own = self.sides[side]
        games = FixedGames(own, strength_seeds(own), game_workers(own))
        summary = games.play(with_own_class(own, self.folder_of(generation, side)))
        return Strength(generation=generation, side=side, games=summary.games, wins=summary.wins)

    def _config_for(self, generation: int, side: str) -> Config:
        """A side's generations share its seed, and so its validation games."""
        own = self.sides[side]
        changes: dict[str, Any] = {"league": own.league.model_copy(update={"generations": 0})}
        if generation == 0:
            changes["ppo"] = own.ppo.model_copy(update={"samples": 0})
        else:
            changes["start_from"] = str(self.folder_of(generation - 1, side))
            changes["imitation"] = own.imitation.model_copy(update={"samples": 0})
            changes["ppo"] = own.ppo.model_copy(update={"pool": self.pool_for(generation, side)})
        return own.model_copy(update=changes)

    def _save(self) -> None:
        write_json(self.folder / LEAGUE_FILE, self.record.model_dump(mode="json"))
        if self.record.strengths:
            write_atomically(self.folder / PLOT_FILE, draw_strengths(self.record))
