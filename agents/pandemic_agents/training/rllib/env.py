"""The AEC environment as RLlib takes it."""

from typing import Any

from gymnasium import spaces
from ray.rllib.env.env_context import EnvContext
from ray.rllib.env.wrappers.pettingzoo_env import PettingZooEnv

from pandemic_agents.distributed.cluster.tasks import require_sources
from pandemic_agents.settings.setups import Setup
from pandemic_agents.training.games import stream_seed
from pandemic_env.envs.aec import PandemicEnv
from pandemic_env.envs.side_batch import MAX_SKIPPED_GAMES
from pandemic_env.errors import OptionError
from pandemic_env.options.seeds import game_seed


class RllibEnv(PettingZooEnv):
    """`context` holds a portable `setup`, and the fingerprint of the driver's `sources`."""

    env: PandemicEnv

    def __init__(self, context: EnvContext) -> None:
        require_sources(context["sources"])
        setup: Setup = context["setup"]
        env = PandemicEnv(setup.preset, position=setup.position, **setup.options)
        super().__init__(env)
        self._runner = context.worker_index
        # The wrapper takes the seats of the first game dealt, and a mix's games differ in theirs.
        self._agent_ids = set(env.possible_agents)
        self.agents, self.possible_agents = list(env.possible_agents), list(env.possible_agents)
        self.observation_spaces = dict.fromkeys(self.agents, env.observation_space(self.agents[0]))
        self.action_spaces = dict.fromkeys(self.agents, env.action_space(self.agents[0]))
        self.observation_space = spaces.Dict(self.observation_spaces)
        self.action_space = spaces.Dict(self.action_spaces)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        # RLlib adds a runner's number to its game's, so neighbouring runners would deal alike.
        if seed is not None:
            seed = game_seed("training", stream_seed(seed, "runner", self._runner), 0)
        # RLlib's reset can't report a game that ended before anyone decided.
        for attempt in range(MAX_SKIPPED_GAMES):
            self.env.reset(seed=None if attempt else seed)
            if (agent := self.env.game.agent) is not None:
                return {agent: self.env.observe(agent)}, {}
        raise OptionError(f"{MAX_SKIPPED_GAMES} games in a row ended before anyone decided")
