"""All that `pandemic_env.search` tells of a view."""

from pandemic_env.search import board


def searched(view):
    """The read-only state, the states after the first few moves, and a world played for a turn."""
    state, simulator = board.State.of(view), board.Simulator(view)
    found = [_members(state), state.infection_odds()]
    for action in state.legal_actions()[:3]:
        simulator.load(state)
        simulator.apply(action)
        found.append(simulator.state.observation().tobytes())
    world = board.World(view, seed=0)
    while world.run(last_turn=state.turns + 1):
        world.answer(world.state.legal_actions()[0])
    return [*found, _members(world.state)]


def _members(part):
    """Every public property and attribute, so that one added later is compared too."""
    if isinstance(part, list):
        return [_members(item) for item in part]
    if not type(part).__module__.startswith("pandemic_env.search"):
        return part
    values = (getattr(part, name) for name in dir(part) if not name.startswith("_"))
    return [_members(value) for value in values if not callable(value)]
