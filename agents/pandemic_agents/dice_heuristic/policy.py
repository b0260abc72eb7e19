"""The policy. It answers some prompts by a fixed rule, and the others by a search."""

from collections.abc import Mapping
from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.numbers import Action, Phase, Prompt
from pandemic_agents.dice_heuristic.search import BeamSearch
from pandemic_agents.dice_heuristic.weights import DEFAULTS, Weights
from pandemic_agents.settings.weights import with_changes
from pandemic_env import OptionError, PandemicError, View
from pandemic_env.search import count, tally
from pandemic_env.search.dice import SetUp, State

_SET_UPS_KEPT: Final = 64


@final
class DiceHeuristic:
    """A fast policy for the dice game, which plans its unspent dice by a beam search.

    Its action depends on the view alone, so one instance can play any seats of any games.

    Args:
        weights: Replacements for some of the weights in `weights.json`.
        width: How many unfinished plans the beam search keeps.

    Raises:
        OptionError: A weight is unknown or not positive, or the width is below 1.

    Example:
        >>> from pandemic_agents.dice_heuristic import DiceHeuristic
        >>> from pandemic_env import Game
        >>> game = Game.new("introductory", game="dice", players=2, seed=1)
        >>> view = game.view(game.agent)
        >>> DiceHeuristic({"biohazard": 20})(view) in view.legal_actions()
        True
    """

    def __init__(self, weights: Mapping[str, float] | None = None, width: int = 4) -> None:
        if width < 1:
            raise OptionError(f"width must be at least 1, not {width}")
        self.weights = with_changes(DEFAULTS, weights or {})
        self.width = width
        self._w = Weights(self.weights)
        self._searches: dict[SetUp, BeamSearch] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return DiceHeuristic, (self.weights, self.width)

    def __call__(self, view: View) -> int:
        """The action id for the view's prompt."""
        if view.options.game != "dice":
            raise PandemicError("DiceHeuristic plays the dice game only")
        if view.prompt is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        s = State.of(view)
        if s.set_up not in self._searches:
            if len(self._searches) == _SET_UPS_KEPT:
                self._searches.clear()
            self._searches[s.set_up] = BeamSearch(self._w, view, self.width)
        return choose_action(self._searches[s.set_up], s)


def choose_action(search: BeamSearch, s: State) -> i64:
    """The heuristic's action for whichever seat is asked."""
    prompt = s.prompt
    if prompt == Prompt.DRAFT:
        return max([(search.w.roles[role - Action.ROLE], role) for role in s.legal_actions()])[1]
    if prompt == Prompt.PLACE_ZONE:
        return s.legal_actions()[0]
    if prompt == Prompt.BIOHAZARDS:
        return Action.ISOLATE
    if prompt == Prompt.CURE_ROLL:
        # Each of the Hazardous Samples that the cure needs moves the infection marker.
        wins = count(s.cured) + 1 == s.set_up.colours
        return Action.HAZARD if wins or s.picked_number < s.spaces_left else Action.PASS
    if prompt in (Prompt.EPIDEMIC, Prompt.FAILED_CURE):
        # The score doesn't look ahead to an epidemic's roll, or to a Hot Zone die's next face.
        return Action.PASS
    if prompt == Prompt.CURE:
        return _likeliest_cure(s)
    # While the active seat has dice to spend, it is too soon to tell what others should do.
    too_soon = prompt == Prompt.WINDOW and s.phase == Phase.ACTIONS
    action = Action.PASS if too_soon else search.best_action(s)
    if action == Action.PASS and s.is_legal(Action.CURE) and s.curable:
        return Action.CURE
    return Action.WAIT if action == Action.PASS and s.is_legal(Action.WAIT) else action


def _likeliest_cure(s: State) -> i64:
    actions = s.legal_actions()
    best, best_chance = actions[0], 0.0
    for action in actions:
        colour = action - Action.COLOUR
        chance = s.cure_chance(colour, tally.number(s.active_seat.samples, colour))
        if chance > best_chance:
            best, best_chance = action, chance
    return best
