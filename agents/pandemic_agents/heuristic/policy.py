"""The heuristic's policy. It answers some prompts by a fixed rule, and the others by a search."""

from collections.abc import Mapping
from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.heuristic.bioterrorist import BioterroristEvaluator
from pandemic_agents.heuristic.laboratory import lab_of, most_advanced_line
from pandemic_agents.heuristic.numbers import DISHES, Action, Prompt
from pandemic_agents.heuristic.orders import next_emergency, next_planned_card
from pandemic_agents.heuristic.players import PlayersEvaluator
from pandemic_agents.heuristic.pruning import cheapest_card
from pandemic_agents.heuristic.search import BeamSearch
from pandemic_agents.heuristic.team import SET_UP_PROMPTS, set_up_choice
from pandemic_agents.heuristic.weights import DEFAULTS, Weights, emphasised
from pandemic_agents.settings.weights import with_changes
from pandemic_env import OptionError, PandemicError, View
from pandemic_env.search import NONE, count, lowest
from pandemic_env.search.board import SPACES, SetUp, State, cities_of, colour_of

_SET_UPS_KEPT: Final = 64
# With this few Player cards left, rivals need each other's cures.
_FEW_CARDS_LEFT: Final = 20


@final
class ActionChooser:
    """Chooses actions in one set-up. It holds reusable buffers only, so no call affects another."""

    def __init__(self, weights: Weights, view: View, width: i64) -> None:
        state = State.of(view)
        self.players = PlayersEvaluator(weights, state)
        self.players_search = BeamSearch(self.players, view, width)
        self.bioterrorist_search = BeamSearch(
            BioterroristEvaluator(weights, state.set_up), view, width
        )

    def choose_action(self, s: State, viewer: i64) -> i64:
        fixed = self.fixed_rule_action(s, viewer)
        return self.search_for(s, viewer).best_action(s, viewer) if fixed == NONE else fixed

    def search_for(self, s: State, viewer: i64) -> BeamSearch:
        return self.bioterrorist_search if viewer == s.set_up.players else self.players_search

    def fixed_rule_action(self, s: State, viewer: i64) -> i64:
        """The action for a prompt that has a fixed rule, or NONE if the prompt needs a search."""
        if passes_at_once(s):
            return Action.PASS
        if s.prompt == Prompt.REQUEST:
            return _answer_request(s)
        if s.prompt == Prompt.CONSENT:
            # Accept a card from a rival, but never let one move our pawn.
            return Action.ACCEPT if s.picked_space == NONE else Action.REFUSE
        if s.prompt in SET_UP_PROMPTS:
            return set_up_choice(self.players.w, s)
        if s.prompt == Prompt.CLOSE_LINE:
            line = Action.NUMBER + DISHES + most_advanced_line(lab_of(s))
            return line if s.is_legal(line) else s.legal_actions()[0]
        if s.prompt == Prompt.MUTATION_EVENTS:
            # The Mutation Intensifies is listed last, and does least before the others add cubes.
            return s.legal_actions()[-1]
        if s.prompt == Prompt.EMERGENCY_EVENTS:
            return next_emergency(s)
        if s.prompt == Prompt.RESOURCE_PLANNING:
            return next_planned_card(s)
        if s.prompt == Prompt.FORECAST:
            # The worst cards go deepest, which leaves time to treat their cities.
            return min(self._harms(s, viewer))[1]
        if s.prompt == Prompt.INFECTION_RUMOR:
            return max(self._harms(s, viewer))[1]
        return NONE

    def _harms(self, s: State, viewer: i64) -> list[tuple[float, int]]:
        """Each Infection card on offer, as the harm of drawing it and its action."""
        self.players.prepare(s, viewer)
        return [(self._harm(s, action), action) for action in s.legal_actions()]

    def _harm(self, s: State, action: i64) -> float:
        if action >= Action.PURPLE_CARD:
            return self.players.w.harm[2]
        return self.players.threats.harm(s, action - Action.CARD)


@final
class Heuristic:
    """A fast policy for any seat of the board game, which plans its turn by a beam search.

    Its action depends on the view alone, so one instance can play any seats of any games.

    Args:
        weights: Replacements for some of the score's weights, by name. `Heuristic().weights` has
            all the names and their defaults.
        width: How many unfinished plans the beam search keeps. A wider beam is slower.

    Raises:
        OptionError: A weight is unknown or not positive, or the width is below 1.

    Example:
        >>> from pandemic_agents.heuristic import Heuristic
        >>> from pandemic_env import Game
        >>> game = Game.new("introductory", players=2, seed=0)
        >>> view = game.view(game.agent)
        >>> Heuristic({"cure": 20}, width=8)(view) in view.legal_actions()
        True
    """

    def __init__(self, weights: Mapping[str, float] | None = None, width: int = 4) -> None:
        if width < 1:
            raise OptionError(f"width must be at least 1, not {width}")
        self.weights = with_changes(DEFAULTS, weights or {})
        self.width = width
        self._choosers: dict[SetUp, ActionChooser] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Heuristic, (self.weights, self.width)

    def __call__(self, view: View) -> int:
        """The action id for the view's prompt."""
        s = State.of(view)
        if view.prompt is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        if s.set_up not in self._choosers:
            if len(self._choosers) == _SET_UPS_KEPT:
                self._choosers.clear()
            weights = Weights(emphasised(self.weights, s.set_up.rules_on))
            self._choosers[s.set_up] = ActionChooser(weights, view, self.width)
        return self._choosers[s.set_up].choose_action(s, s.viewer)


def passes_at_once(s: State) -> bool:
    """Whether this is a window in which no Event on offer is at one of its key moments."""
    if s.prompt != Prompt.WINDOW:
        return False
    return not any(
        a >= Action.EVENT and s.is_key_moment(a - Action.EVENT) for a in s.legal_actions()
    )


def _answer_request(s: State) -> i64:
    """Answer a request for a card: give it, unless the holder is close to that colour's cure."""
    holder = s.seats[s.decider]
    if s.set_up.are_rivals(s.decider, s.picked_seat) and s.player_cards_left > _FEW_CARDS_LEFT:
        return Action.REFUSE
    if not s.is_legal(Action.ACCEPT):
        card = cheapest_card(s, holder)
        return Action.REFUSE if card == NONE else Action.CARD + card
    member = lowest(s.picked_cards)
    colour = member - SPACES if member >= SPACES else colour_of(member)
    missing = holder.cards_to_cure(colour) - count(holder.cards & cities_of(colour))
    collecting = not s.diseases[colour].is_cured and missing <= 2
    return Action.REFUSE if collecting else Action.ACCEPT
