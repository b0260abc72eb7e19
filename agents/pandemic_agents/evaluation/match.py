"""What an evaluation plays: a set-up, and who sits in each seat."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.names import Agent, run_folder
from pandemic_agents.registry import policy_for, portable
from pandemic_agents.setups import Setup
from pandemic_env.errors import OptionError
from pandemic_env.faces.seating import HOME_SIDES, assign_policies, caveats
from pandemic_env.names import lookup
from pandemic_env.policies import Policy


@dataclass(frozen=True)
class Match:
    """`agents` maps every side, and any seat that differs from its side, to who plays it."""

    setup: Setup
    agents: Mapping[str, Agent]

    @classmethod
    def arrange(
        cls,
        setup: Setup,
        agent: Agent,
        opponent: Agent | None = None,
        seats: Mapping[str, Agent] | None = None,
    ) -> "Match":
        """Seat `agent` on the players' side and `opponent` on the others, then apply `seats`."""
        mix = setup.resolve()
        if opponent is not None and len(mix.sides) == 1:
            raise OptionError("an opponent needs a rival side, as in the preset `bioterrorist`")
        rival = "random" if opponent is None else opponent
        agents = {side: agent if side in HOME_SIDES else rival for side in mix.sides}
        places = (*mix.agents, *mix.sides)
        for name, sitter in (seats or {}).items():
            agents[places[lookup(name, places, "seat or side", error=OptionError)]] = sitter
        return cls(setup, agents)

    @property
    def home_side(self) -> str:
        return next(side for side in HOME_SIDES if side in self.agents)

    def portable(self) -> "Match":
        """The same match, for a worker that has none of this machine's files."""
        agents = {place: portable(agent) for place, agent in self.agents.items()}
        return Match(self.setup.portable(), agents)

    def policies(self) -> dict[str, Policy]:
        """The policy of each seat. A side's seats share one, and so share its batches."""
        game = self.setup.rules.name
        loaded = {place: policy_for(game, agent) for place, agent in self.agents.items()}
        return assign_policies(self.setup.resolve(), loaded)

    def caveats(self) -> list[str]:
        """Since it loads the policies, this also finds any mistake in their names."""
        return caveats(self.setup.resolve(), self.policies())


def training_setup(agents: Iterable[Agent | None]) -> Setup:
    """The set-up that the first run folder among the agents was trained on."""
    folder = next(filter(None, (run_folder(agent) for agent in agents if agent)), None)
    return read_record(folder).config.setup if folder else Setup()
