"""The PettingZoo parallel environment: every seat observes every step, and at most one decides."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray
from pettingzoo import ParallelEnv

from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState
from pandemic_env.engine.clock import Step
from pandemic_env.engine.game import PROGRESS_UNIT, Game
from pandemic_env.engine.view import observe
from pandemic_env.envs import referee
from pandemic_env.envs.pettingzoo_base import Observation, PettingZooBase
from pandemic_env.envs.side_batch import MAX_SKIPPED_GAMES
from pandemic_env.errors import IllegalMoveError, OptionError

NO_OP = 0  # `pass`, in both games

Infos = dict[str, dict[str, Any]]
Observations = dict[str, Observation]
Flags = dict[str, bool]


class Snapshot(NamedTuple):
    """The observation that a waiting seat is shown, and its side's progress for shaped rewards."""

    observation: NDArray[np.uint8]
    progress: float


class PandemicParallelEnv(PettingZooBase, ParallelEnv[str, Observation, int]):
    """Either game as a PettingZoo parallel environment. Make one with `pandemic_env.parallel_env`.

    The seat whose mask allows several actions decides. The others' masks allow only `pass`.

    In a game with secrets there are also steps in which nobody decides, so that no seat learns
    anything from counting steps. `game`, `state()` and `render()` are the referee's: they show
    secrets, and are already at the next decision during such steps.
    """

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        """Deal a new game. One that is over before its first step is skipped.

        Args:
            seed: Deals the same game as `Game.new(seed=seed)`. Without one, the game is the next in
                the series that the last seed began, or a random one if there has been no seed.
            options: A `position`, a `preset` or options of the game, for this one game only.

        Returns:
            The observations and the infos, by agent.

        Raises:
            OptionError: If the options are wrong, or every game ends before anyone decides.
        """
        known = referee.known_reset_options(self._referee.rules.name, options)
        for attempt in range(MAX_SKIPPED_GAMES):
            game = self._deal(None if attempt else seed, known)
            self._clock = game.rules.clock(game.origin.variant)
            steps = self._clock.steps_until(game.origin.begin(Offers(), clock=self._clock))
            if game.result is None or len(steps) > 1:
                break
        else:
            self.agents = []
            raise OptionError(f"{MAX_SKIPPED_GAMES} games in a row ended before anyone decided")
        self.agents = list(game.agents)
        self._infos: Infos = {agent: {} for agent in self.agents}
        self._waiting_mask = np.zeros(self._referee.layout.actions, np.int8)
        self._waiting_mask[NO_OP] = 1
        self._queue_steps(steps)
        self._shown = self._queued.popleft()
        return self._observations(), self._copied_infos()

    def step(
        self, actions: dict[str, int]
    ) -> tuple[Observations, dict[str, float], Flags, Flags, Infos]:
        """Take the deciding seat's action.

        Args:
            actions: Action ids by agent. Those of waiting seats are ignored, and may be left out.

        Returns:
            The observations, rewards, terminations, truncations and infos, by agent.

        Raises:
            IllegalMoveError: If the deciding seat's action is missing, or is illegal and
                `illegal_action` is not `substitute`.
            ResetNeeded: If no game is in play.
        """
        if not self.agents:
            raise ResetNeeded("no game is in play: call reset() before step()")
        if (decider := self._decider()) is not None:
            if decider not in actions:
                raise IllegalMoveError(f"{decider} is to decide, and the actions have none for it")
            self._decide(decider, actions[decider])
        before, self._shown = self._shown, self._shown | self._queued.popleft()
        rewards = {a: self._shown[a].progress - before[a].progress for a in self.agents}
        observations, infos = self._observations(), self._copied_infos()
        truncations = dict.fromkeys(self.agents, False)
        if self._queued or (result := self.game.result) is None:
            return observations, rewards, dict(truncations), truncations, infos
        for agent in self.agents:
            rewards[agent] += 1.0 if agent in result.winners else -1.0
            infos[agent]["result"] = result.as_dict()
        terminations, self.agents = dict.fromkeys(self.agents, True), []
        return observations, rewards, terminations, truncations, infos

    def render(self) -> Any:
        """The board as the next seat to decide sees it, unless `render_view` says otherwise."""
        game = self.game
        return self._renderer.render_one(game, game.agent or game.agents[0], self.metadata)

    def _decider(self) -> str | None:
        """The seat that decides in this step, or None while there are queued steps to show."""
        return None if self._queued else self.game.agent

    def _decide(self, agent: str, action: int) -> None:
        """Apply the action, and repeat it on a copy whose clock lists the steps that it takes."""
        game = self.game
        s = game.rules.copy(game.true_state)
        info = self._infos[agent] = self._referee.act(action)
        played = int(info.get("substitute", action))
        self._clock.before_answer(s, played)
        s.clock = self._clock
        game.rules.machine.step(s, played, Offers())
        self._queue_steps(self._clock.steps_until(s))

    def _queue_steps(self, steps: list[Step]) -> None:
        """Queue, for each step up to the next decision, the seats' new observations."""
        game = self.game
        self._queued = deque(
            {} if shown is None else {agent: _snapshot(game, shown, agent) for agent in game.agents}
            for shown in steps
        )
        if (agent := game.agent) is not None and steps[-1] is None:
            self._queued[-1][agent] = _snapshot(game, game.true_state, agent)
        if self.render_mode == "human":
            self.render()

    def _observations(self) -> Observations:
        decider = self._decider()
        return {
            agent: self.game.observe(agent)
            if agent == decider
            else {"observation": shown.observation.copy(), "action_mask": self._waiting_mask.copy()}
            for agent, shown in self._shown.items()
        }

    def _copied_infos(self) -> Infos:
        return {agent: dict(info) for agent, info in self._infos.items()}


def _snapshot(game: Game, state: BaseState, agent: str) -> Snapshot:
    rules, variant = game.rules, game.origin.variant
    seat, known = variant.seat_of[agent], rules.blank(variant)
    rules.project(state, seat, known)
    progress = rules.rewarded_progress(state, variant.sides[seat]) / PROGRESS_UNIT
    return Snapshot(observe(rules, known, seat, None)["observation"], progress)


def parallel_env(preset: str | None = None, **options: Any) -> PandemicParallelEnv:
    """Make either game as a PettingZoo parallel environment, with an agent for each seat.

    Every seat observes every step, but at most one decides: the one whose mask allows several
    actions. The others' masks allow only `pass` (id 0), and their actions are ignored.

    Args:
        preset: A named set of options, such as `introductory` or `standard` (the default).
        **options: Values that replace the preset's, such as `players=2` or `game="dice"`.
            `help(pandemic_env.env)` and `help(pandemic_env.dice_env)` list all presets and options.

    Returns:
        The environment, which must be `reset` before use. Its observations and rewards are those
        of `env`, in dictionaries by agent.

    Raises:
        OptionError: If a preset or an option is unknown, or they can't be played together.

    Example:
        >>> import pandemic_env
        >>> env = pandemic_env.parallel_env("introductory", players=2)
        >>> observations, infos = env.reset(seed=7)
        >>> while env.agents:
        ...     masks = {agent: observations[agent]["action_mask"] for agent in env.agents}
        ...     actions = {agent: env.action_space(agent).sample(masks[agent]) for agent in masks}
        ...     observations, rewards, terminations, truncations, infos = env.step(actions)
        >>> rewards
        {'player_0': -1.0, 'player_1': -1.0}
    """
    return PandemicParallelEnv(preset, **options)
