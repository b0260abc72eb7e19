"""The baseline called `heuristic`."""

from pandemic_agents.dice_heuristic import DiceHeuristic
from pandemic_agents.heuristic import Heuristic
from pandemic_env.engine.view import View
from pandemic_env.policies import Policy


class EitherHeuristic:
    """A policy that passes each view to the board game's heuristic or to the dice game's."""

    def __init__(self) -> None:
        self._by_game: dict[str, Policy] = {"board": Heuristic(), "dice": DiceHeuristic()}

    def __call__(self, view: View) -> int:
        return self._by_game[view.options.game](view)
