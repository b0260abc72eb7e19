"""Whose view a picture or a replay shows, when a user names an agent or a whole side."""

from pandemic_env.engine.game import Game
from pandemic_env.engine.guide import guide_named
from pandemic_env.errors import OptionError
from pandemic_env.formats.spelling import lookup


def viewer_named(game: Game, name: str) -> str:
    """The agent of that name, or the first of that side if all of its seats know the same."""
    names = (*game.agents, *game.options.sides)
    name = names[lookup(name, names, "agent or side")]
    if name in game.agents:
        return name
    agents = [agent for agent in game.agents if game.options.side_of(agent) == name]
    guide, views = guide_named(game.rules.name), [game.view(agent) for agent in agents]
    if not all(guide.shares_secrets(view, other.seat) for view in views for other in views):
        raise OptionError(
            f"the seats of {name} keep their hands from each other in this game, so they have no "
            f"common view: choose from {', '.join(agents)}"
        )
    return agents[0]
