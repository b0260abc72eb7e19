"""Choosing among plans by simulation: all run in the same worlds, and the laggards drop out."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Final

import numpy as np
from numpy.typing import NDArray

WORLDS_AT_ONCE: Final = 4
LEAST_WORLDS_TO_JUDGE: Final = 8
MOST_WORLDS: Final = 1024
STANDARD_ERRORS: Final = 2.0
NEGLIGIBLE: Final = 0.001  # a gain in the chance of winning that isn't worth more worlds

Chances = NDArray[np.float64]
# For some plans and some worlds: each world's chance of winning by each plan, and the nodes used.
Trial = Callable[[list[int], range], tuple[Chances, int]]


@dataclass(frozen=True)
class Race:
    """`trust` is how much the heuristic's opinion counts beside that of one world."""

    nodes: float
    trust: float

    def winner(self, deficits: list[float], trial: Trial) -> int:
        """The field shrinks by equal ratios as the nodes are spent, and sooner if it can."""
        running, spent = np.arange(len(deficits)), 0
        chances = np.empty((0, len(deficits)))
        while len(running) > 1:
            worlds = range(len(chances), len(chances) + WORLDS_AT_ONCE)
            latest, nodes = trial(running.tolist(), worlds)
            chances, spent = np.vstack([chances, latest]), spent + nodes
            share_left = 1 - max(spent / self.nodes, len(chances) / MOST_WORLDS)
            places = math.ceil(len(deficits) ** max(0.0, share_left))
            kept = self._contenders(chances, np.take(deficits, running))[:places]
            running, chances = running[kept], chances[:, kept]
        return int(running[0])

    def _contenders(self, chances: Chances, deficits: Chances) -> NDArray[np.intp]:
        """The columns that may yet prove best, with the leader first."""
        worlds, means = len(chances), chances.mean(axis=0)
        # A point of the heuristic's score matters most in an even game.
        stake = means.max() * (1 - means.max()) + NEGLIGIBLE
        merits = means - self.trust * stake * deficits / worlds
        order = np.argsort(-merits, kind="stable")
        if worlds < LEAST_WORLDS_TO_JUDGE:
            return order
        gaps = chances[:, order] - chances[:, order[:1]]
        margins = STANDARD_ERRORS * gaps.std(axis=0, ddof=1) / math.sqrt(worlds)
        hopeful = merits[order] + margins > merits[order[0]] + NEGLIGIBLE
        hopeful[0] = True
        contenders: NDArray[np.intp] = order[hopeful]
        return contenders
