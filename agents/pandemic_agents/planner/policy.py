"""The policy: find some plans, race them, and follow the winner."""

import math
import zlib
from functools import partial
from typing import Final

import numpy as np

from pandemic_agents.planner.board import BoardRollouts
from pandemic_agents.planner.dice import DiceRollouts
from pandemic_agents.planner.race import MOST_WORLDS, Chances, Race
from pandemic_agents.planner.rollouts import Agenda, Candidate, Rollouts
from pandemic_agents.planner.values import HEADS, Values, shipped_values
from pandemic_env import OptionError, Options, PandemicError, Policy, View
from pandemic_env.search import NONE

# The dice game has a decision after every roll, so each gets less.
NODES: Final = {"board": 100_000, "dice": 20_000}
TRUST: Final = {"board": 0.6, "dice": 3.0}
PLANS: Final = 24
FEWEST_PLANS: Final = 3
# Even the fewest plans and worlds would overshoot a small budget many times in a whole round.
NODES_FOR_A_TURN: Final = 500
# The widths of the beam that finds plans, and of the one that plays simulations.
BEAMS: Final = {"board": (32, 2), "dice": (12, 2)}

_SET_UPS_KEPT: Final = 64
_ROLLOUTS: Final[dict[Options, Rollouts]] = {}


def rollouts_for(view: View) -> Rollouts:
    """Their buffers take a while to make, so games with equal options share them."""
    if (rollouts := _ROLLOUTS.get(view.options)) is None:
        if len(_ROLLOUTS) == _SET_UPS_KEPT:
            _ROLLOUTS.clear()
        kind = BoardRollouts if view.options.game == "board" else DiceRollouts
        rollouts = _ROLLOUTS[view.options] = kind(view, *BEAMS[view.options.game])
    return rollouts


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
        if view.prompt is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        rollouts = rollouts_for(view)
        state = rollouts.state_of(view)
        planned = agenda.follow(rollouts.moment(state), state)
        if planned == NONE or rollouts.should_replan(state):
            return agenda.begin(self._best(rollouts, view).steps)
        return planned

    def _best(self, rollouts: Rollouts, view: View) -> Candidate:
        game = view.options.game
        budget = self.nodes or NODES[game]
        plans = self.plans or _plans_for(budget / NODES[game])
        candidates = rollouts.candidates(view, plans)
        if len(candidates) == 1:
            return candidates[0]
        values = self.values or shipped_values(game)
        state = rollouts.state_of(view)
        usual = rollouts.last_turn(state, NONE) - state.turns
        horizon = self.horizon or min(usual, max(1, budget // NODES_FOR_A_TURN))
        head = HEADS.index(view.side) if view.side in HEADS else 0
        first_seed = zlib.crc32(view.observe()["observation"].data) * MOST_WORLDS

        def trial(running: list[int], worlds: range) -> tuple[Chances, int]:
            before = rollouts.nodes
            seeds = range(first_seed + worlds.start, first_seed + worlds.stop)
            field = [candidates[index] for index in running]
            leaves = rollouts.simulate(view, field, seeds, horizon)
            chances = np.array(leaves.outcomes, np.float64)
            features = np.array(leaves.features, np.float32).reshape(-1, values.inputs)
            chances[chances == NONE] = values.chances(features)[:, head]
            return chances.reshape(len(worlds), -1), rollouts.nodes - before

        nodes = budget * math.log(len(candidates), plans)
        deficits = [candidate.deficit for candidate in candidates]
        return candidates[Race(nodes, TRUST[game]).winner(deficits, trial)]
