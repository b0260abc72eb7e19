"""The planner's policy: list candidate plans, compare them by rollouts, and follow the best."""

import math
import threading
import zlib
from functools import partial
from typing import Final, NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from pandemic_agents.planner.board import BoardRollouts
from pandemic_agents.planner.dice import DiceRollouts
from pandemic_agents.planner.elimination import MOST_WORLDS, Chances, SuccessiveElimination
from pandemic_agents.planner.ranking import can_rank, has_no_secrets
from pandemic_agents.planner.rollouts import Candidate, PlanFollower, Rollouts
from pandemic_agents.planner.values import HEADS, Values, game_of, shipped_values
from pandemic_env import OptionError, Options, PandemicError, Policy, View, layout
from pandemic_env.search import NONE, board

# The default budget of a decision. It is smaller where there are more decisions: after every roll
# of the dice, and with private hands after every request for a card.
NODES: Final = {"board": 75_000, "private_hands": 50_000, "dice": 20_000}
# These rules change what a side plays for, so each has a value network of its own. A game with
# several of them uses the first.
RULES_WITH_OWN_VALUES: Final = ("superbug", "bioterrorist", "team")
PRIOR_WEIGHT: Final = {"board": 0.6, "dice": 3.0}
LASTING_WEIGHT: Final = 0.05  # for the scores that come from the value network
FEWEST_PLANS: Final = 3
# A small budget also shortens the horizon, to one turn for this many nodes. Rollouts of a whole
# round would exceed it many times over, even with the fewest plans and worlds.
NODES_PER_TURN: Final = 500
CANDIDATE_WIDTH: Final = {"board": 32, "dice": 12}  # of the beam search that finds candidates


class RolloutSettings(NamedTuple):
    """How rollouts are played, and so how many plans the default budget can compare.

    Attributes:
        width: The width of the beam search that plays them.
        plans_to_rank: How many of that search's plans the value network chooses among.
        horizon: The turns to simulate after the current one, or NONE for the game's default.
        plans: The most candidates that a decision compares.
    """

    width: int
    plans_to_rank: int
    horizon: int
    plans: int


HEURISTIC_ROLLOUTS: Final = RolloutSettings(width=2, plans_to_rank=1, horizon=NONE, plans=24)
# These play much better, and a turn of them costs about four times as much.
RANKED_ROLLOUTS: Final = RolloutSettings(width=4, plans_to_rank=10, horizon=2, plans=12)
NODES_FOR_RANKED_ROLLOUTS: Final = 20_000

_SET_UPS_KEPT: Final = 64
_ROLLOUTS: Final[dict[tuple[Options, Values, RolloutSettings], Rollouts]] = {}
_THREAD_POOLS: Final = ThreadpoolController()
# All planners share the cached rollouts and the limit on BLAS threads, so they decide in turn.
_DECIDING: Final = threading.Lock()


def kind_of_game(view: View) -> str:
    """The name of the value network that fits a view's game."""
    if view.options.game == "dice":
        return "dice"
    set_up = board.State.of(view).set_up
    if set_up.private_hands:
        return "private_hands"
    return next((rule for rule in RULES_WITH_OWN_VALUES if rule in set_up.rules_on), "board")


def rollouts_for(
    view: View, values: Values, settings: RolloutSettings = HEURISTIC_ROLLOUTS
) -> Rollouts:
    """The rollouts for a view's options. They are cached, since their buffers are slow to make."""
    game, key = view.options.game, (view.options, values, settings)
    if key not in _ROLLOUTS:
        if game_of(values) != game:
            raise OptionError(
                f"these values are for the {game_of(values)} game, not the {game} game"
            )
        if len(_ROLLOUTS) == _SET_UPS_KEPT:
            _ROLLOUTS.clear()
        widths = (CANDIDATE_WIDTH[game], settings.width)
        if game == "board":
            _ROLLOUTS[key] = BoardRollouts(view, values, *widths, settings.plans_to_rank)
        else:
            _ROLLOUTS[key] = DiceRollouts(view, *widths)
    return _ROLLOUTS[key]


def _settings_for(view: View, budget: int) -> RolloutSettings:
    can_afford = view.options.game == "board" and budget >= NODES_FOR_RANKED_ROLLOUTS
    is_ranked = can_afford and has_no_secrets(board.State.of(view))
    return RANKED_ROLLOUTS if is_ranked else HEURISTIC_ROLLOUTS


def _plans_for(settings: RolloutSettings, share: float) -> int:
    """The number of candidates for this share of the default budget.

    The square root shrinks the number of plans and the worlds for each plan by the same ratio.
    """
    return max(FEWEST_PLANS, round(settings.plans * math.sqrt(min(share, 1))))


class Planner:
    """The strongest baseline: a Monte Carlo planner for any seat of either game.

    The heuristic's beam search proposes plans for the turn. In the cooperative and solo board game
    with open hands, a value network ranks them. The best are played forward in worlds sampled from
    the view, and the network scores where those rollouts stop. The planner sees only its seat's
    views and reads no clock, so on one machine the same views always give the same actions.

    Args:
        nodes: The budget of a decision, as the number of actions to try in rollouts. A decision
            with fewer than `plans` candidates uses only part of it. The default is 75,000 in the
            board game, 50,000 with private hands, and 20,000 in the dice game.
        plans: The most candidates that a decision compares. The default is 24, or 12 where the
            network plays the rollouts, and fewer with a smaller budget, such as 20 with private
            hands.
        horizon: The number of turns to simulate after the current one. The default is a round in
            the board game, or 2 where the network plays the rollouts, and less with a small budget.
            In the dice game it is none.
        values: A `pandemic_agents.planner.values.Values` to replace the shipped value network.

    Raises:
        OptionError: `nodes`, `plans` or `horizon` is not a positive whole number.

    Example:
        >>> from pandemic_agents.planner import Planner
        >>> from pandemic_env import Game
        >>> game = Game.new("introductory", players=2, seed=0)
        >>> policy = Planner(nodes=500).start(game.agent, seed=0)
        >>> view = game.view(game.agent)
        >>> policy(view) in view.legal_actions()
        True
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
        """Plan from scratch, and return the first action. The policy from `start` is faster."""
        return self._choose_action(PlanFollower(), view)

    def start(self, agent: str, seed: int) -> Policy:
        """Make a policy for one seat of one game, which plans once and then follows its plan.

        It plans again if the game departs from the plan, or if an Event becomes worth playing.

        Args:
            agent: The seat's name. Unused, since each view says whose it is.
            seed: Unused, since the worlds are seeded from the view.

        Returns:
            A callable from that seat's views to action ids.
        """
        return partial(self._choose_action, PlanFollower())

    def _choose_action(self, follower: PlanFollower, view: View) -> int:
        if view.prompt is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        kind = kind_of_game(view)
        values = self.values or shipped_values(kind)
        budget = self.nodes or NODES.get(kind, NODES["board"])
        settings = _settings_for(view, budget)
        # More threads would gain nothing on matrices this small, and could change the rounding.
        with _DECIDING, _THREAD_POOLS.limit(limits=1, user_api="blas"):
            rollouts = rollouts_for(view, values, settings)
            state = rollouts.state_of(view)
            planned = follower.next_action(rollouts.prompt_key(state), state)
            if planned == NONE or rollouts.should_replan(state):
                best = self._best_candidate(view, rollouts, values, settings, budget)
                return follower.begin(best.steps)
        return planned

    def _best_candidate(
        self, view: View, rollouts: Rollouts, values: Values, settings: RolloutSettings, budget: int
    ) -> Candidate:
        game, state = view.options.game, rollouts.state_of(view)
        plans = self.plans or _plans_for(settings, budget / NODES[game])
        candidates = rollouts.candidates(view, plans)
        if len(candidates) == 1:
            return candidates[0]
        default_horizon = rollouts.last_turn(state, settings.horizon) - state.turns
        horizon = self.horizon or min(default_horizon, max(1, budget // NODES_PER_TURN))
        head = HEADS.index(view.side) if view.side in HEADS else 0
        seen = view.observe()["observation"][: layout(game).size]  # without any history
        first_seed = zlib.crc32(seen.data) * MOST_WORLDS

        def simulate_plans(remaining: list[int], worlds: range) -> tuple[Chances, int]:
            before = rollouts.nodes
            seeds = range(first_seed + worlds.start, first_seed + worlds.stop)
            compared = [candidates[index] for index in remaining]
            results = rollouts.simulate(view, compared, seeds, horizon)
            chances = np.array(results.outcomes, np.float64)
            if results.features.rows:
                chances[chances == NONE] = values.chances(results.features.array())[:, head]
            return chances.reshape(len(worlds), -1), rollouts.nodes - before

        nodes = budget * math.log(len(candidates), plans)
        score_gaps = [candidate.score_gap for candidate in candidates]
        is_ranked = isinstance(state, board.State) and can_rank(state)
        lasting_weight = LASTING_WEIGHT if is_ranked else 0.0
        elimination = SuccessiveElimination(nodes, PRIOR_WEIGHT[game], lasting_weight)
        return candidates[elimination.best_plan(score_gaps, simulate_plans)]
