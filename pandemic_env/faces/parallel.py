"""The AEC environment behind PettingZoo's parallel API."""

from typing import Any

from gymnasium.error import ResetNeeded
from pettingzoo.utils.conversions import turn_based_aec_to_parallel_wrapper

from pandemic_env.errors import IllegalMoveError
from pandemic_env.faces.aec import Observation, PandemicEnv

Infos = dict[str, dict[str, Any]]


class PandemicParallelEnv(turn_based_aec_to_parallel_wrapper[str, Observation, int]):
    """Each step takes the action of `info["active_agent"]`, and ignores the others'.

    PettingZoo's conversion hands out the lists and infos that it goes on to change; this copies.
    """

    aec_env: PandemicEnv

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        env = self.aec_env
        env.reset(seed, options)
        env.deal_again_while_over(options)
        self.agents = list(env.agents)
        return {agent: env.observe(agent) for agent in self.agents}, _copied(env.infos)

    def step(self, actions: dict[str, int | None]) -> tuple[Any, Any, Any, Any, Infos]:
        if not self.aec_env.agents:
            raise ResetNeeded("no game is in play: call reset() before step()")
        if (agent := self.aec_env.agent_selection) not in actions:
            raise IllegalMoveError(f"{agent} is to decide, and the actions have none for it")
        step = super().step(actions)  # type: ignore[no-untyped-call]
        observations, rewards, terminations, truncations, infos = step
        self.agents = list(self.agents)
        return observations, rewards, terminations, truncations, _copied(infos)


def _copied(infos: Infos) -> Infos:
    return {agent: dict(info) for agent, info in infos.items()}


def parallel_env(preset: str | None = None, **options: Any) -> PandemicParallelEnv:
    """Either game as a PettingZoo parallel environment: an optional preset, then options."""
    return PandemicParallelEnv(PandemicEnv(preset, **options))
