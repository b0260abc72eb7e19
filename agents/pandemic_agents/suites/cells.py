"""The games of one agent with or against another, over all their training seeds."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pandemic_agents.statistics.means import Means, rate_estimate
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.played_games import PlayedGame, PlayedGames
from pandemic_agents.suites.scores import Score, WinTest, won


@dataclass(frozen=True)
class Cell:
    """One cell of a scenario's matrix, with the test for which of its games count as won.

    Attributes:
        agent: The name of the row's agent.
        other: That of its partner or opponent, if it has one.
        parts: Each matchup with its games, under the names of the seeds in it. The other's seed
            changes faster than the agent's.
        seeds: The number of the agent's seeds.
        is_win: The test.
    """

    agent: str
    other: str | None
    parts: dict[str, tuple[Matchup, list[PlayedGame]]]
    seeds: int
    is_win: WinTest = won

    @classmethod
    def of(
        cls, plan: Plan, played_games: PlayedGames, scenario: str, agent: str, other: str | None
    ) -> Self:
        matchups = [plan.matchups[scenario, *pair] for pair in plan.seed_pairs(agent, other)]
        parts = {}
        for matchup in matchups:
            seeds = " and ".join(name for name in matchup.names if name not in plan.seeds)
            parts[seeds] = matchup, played_games.games_of(matchup)
        return cls(agent, other, parts, len(plan.seeds[agent]))

    def counting(self, is_win: WinTest) -> "Cell":
        return replace(self, is_win=is_win)

    @cached_property
    def failed(self) -> bool:
        return any(game.failure for _, games in self.parts.values() for game in games)

    @cached_property
    def wins(self) -> NDArray[np.bool_]:
        """Whether each game was won, with a row for each matchup."""
        return self._of_each_game(self.is_win).astype(bool)

    @cached_property
    def win_means(self) -> Means:
        return self._means(self.wins)

    def means(self, measure: Callable[[Matchup, PlayedGame], float]) -> Means:
        return self._means(self._of_each_game(measure))

    @cached_property
    def score(self) -> Score:
        scores = {name: Score.of(*part, self.is_win) for name, part in self.parts.items()}
        if len(scores) == 1:
            return next(iter(scores.values()))
        # The matchups differ only in who plays, so any of them can score all the games.
        matchup, _ = next(iter(self.parts.values()))
        games = [game for _, games in self.parts.values() for game in games]
        _, low, high = rate_estimate(self.win_means)
        pooled = Score.of(matchup, games, self.is_win)
        return replace(pooled, interval=(float(low), float(high)), seeds=scores)

    def _of_each_game(self, measure: Callable[[Matchup, PlayedGame], float]) -> np.ndarray:
        return np.array([[measure(m, game) for game in games] for m, games in self.parts.values()])

    def _means(self, values: np.ndarray) -> Means:
        by_seeds = values.reshape(self.seeds, -1, values.shape[-1])
        return Means.of(by_seeds, self.agent, self.other or "")
