"""The policy: find some plans, race them, and follow the winner."""

import math
import zlib
from functools import lru_cache, partial
from typing import Final, cast

import numpy as np

from pandemic_agents.planner.board import BoardSimulator
from pandemic_agents.planner.dice import DiceSimulator
from pandemic_agents.planner.race import MOST_WORLDS, Chances, Race
from pandemic_agents.planner.simulator import Agenda, Candidate, Simulator
from pandemic_agents.planner.values import HEADS, Values, shipped_values
from pandemic_env.board.rules.variant import Variant as BoardVariant
from pandemic_env.core.frames import NONE
from pandemic_env.core.state import BaseVariant
from pandemic_env.dice.rules.variant import Variant as DiceVariant
from pandemic_env.engine.rulebook import rulebook_named
from pandemic_env.engine.view import View
from pandemic_env.errors import OptionError, PandemicError
from pandemic_env.policies import Policy

# The dice game has a decision after every roll, so each gets less.
NODES: Final = {"board": 100_000, "dice": 20_000}
TRUST: Final = {"board": 0.6, "dice": 3.0}
PLANS: Final = 24
FEWEST_PLANS: Final = 3
# Even the fewest plans and worlds would overshoot a small budget many times in a whole round.
NODES_FOR_A_TURN: Final = 500
# The widths of the beam that finds plans, and of the one that plays simulations.
BEAMS: Final = {"board": (32, 2), "dice": (12, 2)}


@lru_cache(maxsize=64)
def simulator_for(variant: BaseVariant) -> Simulator:
    rules = rulebook_named(variant.resolved.game)
    if isinstance(variant, BoardVariant):
        return BoardSimulator(rules, variant, *BEAMS["board"])
    return DiceSimulator(rules, cast(DiceVariant, variant), *BEAMS["dice"])


def _plans_for(share: float) -> int:
    """A share of the default budget cuts the plans, and the worlds for each, by the same ratio."""
    return max(FEWEST_PLANS, round(PLANS * math.sqrt(min(share, 1))))


class Planner:
    """Plays any seat of either game. Its answers depend on its views alone.

    `nodes` is the budget of a decision among a full field of `plans`: the moves that it may try, in
    its simulations. `horizon` is the turns to simulate after the one under way.
    `values` replaces the shipped ones.
    """

    def __init__(
        self,
        nodes: int | None = None,
        *,
        plans: int | None = None,
        horizon: int | None = None,
        values: Values | None = None,
    ) -> None:
        for name, number in (("nodes", nodes), ("plans", plans), ("horizon", horizon)):
            if number is not None and not (isinstance(number, int) and 0 < number < 2**40):
                raise OptionError(f"{name} must be a positive whole number, not {number!r}")
        self.nodes, self.plans, self.horizon, self.values = nodes, plans, horizon, values

    def __call__(self, view: View) -> int:
        """Plan afresh. A seat from `start` is quicker, since it plans once for a whole turn."""
        return self._answer(Agenda(), view)

    def start(self, agent: str, seed: int) -> Policy:
        return partial(self._answer, Agenda())

    def _answer(self, agenda: Agenda, view: View) -> int:
        if view.offers is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        simulator = simulator_for(view.known.seating)
        planned = agenda.follow(simulator.moment(view.known), view.offers)
        if planned == NONE or simulator.has_news(view):
            return agenda.begin(self._best(simulator, view).steps)
        return planned

    def _best(self, simulator: Simulator, view: View) -> Candidate:
        game = view.options.game
        budget = self.nodes or NODES[game]
        plans = self.plans or _plans_for(budget / NODES[game])
        candidates = simulator.candidates(view, plans)
        if len(candidates) == 1:
            return candidates[0]
        values = self.values or shipped_values(game)
        usual = simulator.last_turn(view.known, NONE) - view.known.turns
        horizon = self.horizon or min(usual, max(1, budget // NODES_FOR_A_TURN))
        head = HEADS.index(view.side) if view.side in HEADS else 0
        first_seed = zlib.crc32(view.observe()["observation"].data) * MOST_WORLDS

        def trial(running: list[int], worlds: range) -> tuple[Chances, int]:
            before = simulator.nodes
            seeds = range(first_seed + worlds.start, first_seed + worlds.stop)
            field = [candidates[index] for index in running]
            leaves = simulator.simulate(view, field, seeds, horizon)
            chances = np.array(leaves.outcomes, np.float64)
            features = np.array(leaves.features, np.float32).reshape(-1, values.inputs)
            chances[chances == NONE] = values.chances(features)[:, head]
            return chances.reshape(len(worlds), -1), simulator.nodes - before

        nodes = budget * math.log(len(candidates), plans)
        deficits = [candidate.deficit for candidate in candidates]
        return candidates[Race(nodes, TRUST[game]).winner(deficits, trial)]
