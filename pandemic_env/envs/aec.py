"""The PettingZoo AEC environment: one agent for each seat."""

from typing import Any

from gymnasium.error import ResetNeeded
from pettingzoo import AECEnv

from pandemic_env.engine.game import Game
from pandemic_env.engine.rulebook import choose_game
from pandemic_env.envs import referee
from pandemic_env.envs.seats import Observation, SeatsEnv
from pandemic_env.errors import OptionError


class PandemicEnv(SeatsEnv, AECEnv[str, Observation, int | None]):
    """Needs no wrappers: it checks the order of calls and each action itself.

    `game`, `state()` and `agent_selection` are the referee's, and show secrets.
    """

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        known = referee.known_reset_options(self._referee.rules.name, options)
        game = self._deal(seed, known)
        self.agents = list(game.agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        # PettingZoo's conversion to a parallel environment adds this key only after a step.
        self.infos = {agent: {"active_agent": game.agent} for agent in self.agents}
        self._just_reset = True
        self._unasked = set(self.agents)
        self._skip_agent_selection = None  # type: ignore[assignment]
        self.agent_selection = self.agents[0]
        if game.result is not None:
            self._pay(game.result.returns)
        self._select(game)

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise ResetNeeded("no game is in play: call reset() before step()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        info = self._referee.act(action)
        if self._just_reset:
            self._just_reset = False
            self.infos = {other: {} for other in self.agents}
        self.infos[agent] = info
        self._cumulative_rewards[agent] = 0.0
        game = self._referee.game
        if game.may_have_paid():
            self._pay(game.rewards)
        self._select(game)

    def observe(self, agent: str) -> Observation:
        return self._referee.game.observe(agent)

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise ResetNeeded("no game is in play: call reset() before last()")
        agent = self.agent_selection
        seen = self.observe(agent) if observe else None
        reward = self._cumulative_rewards[agent]
        return seen, reward, self.terminations[agent], self.truncations[agent], self.infos[agent]

    def render(self) -> Any:
        """The board as the selected agent sees it, unless `render_view` says otherwise."""
        return self._renderer.render_one(self.game, self.agent_selection, self.metadata)

    def _pay(self, by_side: dict[str, float]) -> None:
        self.rewards = {agent: by_side[self._sides[agent]] for agent in self.agents}
        self._accumulate_rewards()

    def _select(self, game: Game) -> None:
        """Pass to whoever decides next, or end the game for everyone."""
        if (agent := game.agent) is not None:
            self.agent_selection = agent
            if agent in self._unasked:
                # Every first prompt has the key, or its absence would show that another came first.
                self._unasked.remove(agent)
                self.infos[agent] = {"active_agent": agent}
        elif (result := game.result) is not None:
            self.terminations = dict.fromkeys(self.agents, True)
            ending = {"result": result.as_dict()}
            self.infos = {agent: info | ending for agent, info in self.infos.items()}
            # Seat order, so that the final steps say nothing of who decided last.
            self.agent_selection = self.agents[0]
        if self.render_mode == "human":
            self.render()


def env(preset: str | None = None, **options: Any) -> PandemicEnv:
    """The board game as a PettingZoo AEC environment: an optional preset, then options."""
    return PandemicEnv(preset, **options)


def dice_env(preset: str | None = None, **options: Any) -> PandemicEnv:
    """The same for the dice game, many of whose components are stand-ins: see docs/dice.md."""
    rules, others = choose_game({"game": "dice"} | options)
    if rules.name != "dice":
        raise OptionError(f"dice_env() plays the dice game; use env() for game={rules.name!r}")
    return PandemicEnv(preset, game="dice", **others)
