"""What an evaluation plays: a set-up, and who sits in each seat."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pandemic_agents.errors import AgentError
from pandemic_agents.registry import Agent, as_policy, portable
from pandemic_env.engine.game import Game
from pandemic_env.engine.layout import Layout
from pandemic_env.engine.rulebook import Rulebook, choose_game
from pandemic_env.errors import OptionError
from pandemic_env.mixture import Mixture
from pandemic_env.names import lookup
from pandemic_env.options import BaseOptions
from pandemic_env.policies import HOME_SIDES, Policy, assign_policies, caveats


@dataclass(frozen=True)
class Setup:
    """A game as the user described it, so that a later option can still replace part of it."""

    preset: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    position: Mapping[str, Any] | None = None

    @property
    def rules(self) -> Rulebook:
        return choose_game(self.options)[0]

    def resolve(self) -> Mixture[BaseOptions]:
        rules, options = choose_game(self.options)
        position = None if self.position is None else rules.parse(self.position)
        mix = rules.resolve_mix(self.preset, options, position)
        if position is not None:
            Game.start(mix.draw(0).options, 0, position)  # Finds its faults before a worker does.
        return mix

    def portable(self) -> "Setup":
        """The same games with every option spelt out, and so a components file's values."""
        return Setup(None, self.resolve().as_dict(), self.position)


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


def game_of(policy: Policy) -> str | None:
    """The one game that a policy can play, if it has a `layout` to say so, as a network does."""
    layout = getattr(policy, "layout", None)
    return layout.game if isinstance(layout, Layout) else None


def policy_for(game: str, agent: Agent) -> Policy:
    policy = as_policy(agent)
    if (own := game_of(policy)) not in (None, game):
        name = "this policy" if agent is policy else agent
        raise AgentError(f"{name} plays only the {own} game, not the {game} game")
    return policy
