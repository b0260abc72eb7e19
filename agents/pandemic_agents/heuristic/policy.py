"""The policy: which prompts are searched, and which have a rule of their own."""

from collections.abc import Mapping
from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.heuristic.bioterrorist import Bioterrorist
from pandemic_agents.heuristic.laboratory import lab_of, most_advanced_line
from pandemic_agents.heuristic.numbers import DISHES, Action, Prompt
from pandemic_agents.heuristic.orders import next_emergency, next_planned_card
from pandemic_agents.heuristic.picks import cheapest_card
from pandemic_agents.heuristic.players import Players
from pandemic_agents.heuristic.search import Search
from pandemic_agents.heuristic.team import SET_UP_PROMPTS, set_up_choice
from pandemic_agents.heuristic.weights import DEFAULTS, Weights, emphasised
from pandemic_agents.settings.weights import with_changes
from pandemic_env import OptionError, PandemicError, View
from pandemic_env.search import NONE, count, lowest
from pandemic_env.search.board import SPACES, SetUp, State, cities_of, colour_of

_SET_UPS_KEPT: Final = 64
_TRUCE: Final = 20  # with this few Player cards left, rivals need each other's cures


@final
class Searches:
    """The searches for one set-up. They hold reusable buffers only, so no call affects another."""

    def __init__(self, weights: Weights, view: View, width: i64) -> None:
        state = State.of(view)
        self.players = Players(weights, state)
        self.search = Search(self.players, view, width)
        self.his_search = Search(Bioterrorist(weights, state.set_up), view, width)

    def answer(self, s: State, viewer: i64) -> i64:
        ruled = self.by_rule(s, viewer)
        return self.search_for(s, viewer).best_answer(s, viewer) if ruled == NONE else ruled

    def search_for(self, s: State, viewer: i64) -> Search:
        return self.his_search if viewer == s.set_up.players else self.search

    def by_rule(self, s: State, viewer: i64) -> i64:
        """The answer to a prompt that has a rule of its own, or NONE."""
        if passes_at_once(s):
            return Action.PASS
        if s.prompt == Prompt.REQUEST:
            return _reply(s)
        if s.prompt == Prompt.CONSENT:
            # A card is welcome, but the pawn is where the team wants it.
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
        self.players.prepare(s, viewer)
        return [(self._harm(s, action), action) for action in s.legal_actions()]

    def _harm(self, s: State, action: i64) -> float:
        if action >= Action.PURPLE_CARD:
            return self.players.w.harm[2]
        return self.players.threats.harm(s, action - Action.CARD)


@final
class Heuristic:
    """Its answer depends on the view alone, so one instance can play any seats of any games.

    `weights` replaces some of those in `weights.json`. `width` is that of the beam.
    """

    def __init__(self, weights: Mapping[str, float] | None = None, width: int = 4) -> None:
        if width < 1:
            raise OptionError(f"width must be at least 1, not {width}")
        self.weights = with_changes(DEFAULTS, weights or {})
        self.width = width
        self._searches: dict[SetUp, Searches] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Heuristic, (self.weights, self.width)

    def __call__(self, view: View) -> int:
        s = State.of(view)
        if view.prompt is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        if s.set_up not in self._searches:
            if len(self._searches) == _SET_UPS_KEPT:
                self._searches.clear()
            weights = Weights(emphasised(self.weights, s.set_up.rules_on))
            self._searches[s.set_up] = Searches(weights, view, self.width)
        return self._searches[s.set_up].answer(s, s.viewer)


def passes_at_once(s: State) -> bool:
    """Whether it is a window with no timely Event."""
    if s.prompt != Prompt.WINDOW:
        return False
    return not any(
        a >= Action.EVENT and s.is_key_moment(a - Action.EVENT) for a in s.legal_actions()
    )


def _reply(s: State) -> i64:
    """Trust that the asker needs the card, unless it is part of a set that is well under way."""
    holder = s.seats[s.decider]
    if s.set_up.are_rivals(s.decider, s.picked_seat) and s.player_cards_left > _TRUCE:
        return Action.REFUSE
    if not s.is_legal(Action.ACCEPT):
        card = cheapest_card(s, holder)
        return Action.REFUSE if card == NONE else Action.CARD + card
    member = lowest(s.picked_cards)
    colour = member - SPACES if member >= SPACES else colour_of(member)
    missing = holder.cards_to_cure(colour) - count(holder.cards & cities_of(colour))
    collecting = not s.diseases[colour].is_cured and missing <= 2
    return Action.REFUSE if collecting else Action.ACCEPT
