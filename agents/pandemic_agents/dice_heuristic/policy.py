"""The policy: which prompts are searched, and which have a rule of their own."""

from collections.abc import Mapping
from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.research import chance_now
from pandemic_agents.dice_heuristic.search import Search
from pandemic_agents.dice_heuristic.weights import Weights, with_defaults
from pandemic_env.core import tally
from pandemic_env.core.bits import count
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions
from pandemic_env.dice.rules import kinds
from pandemic_env.dice.rules.cures import within_reach
from pandemic_env.dice.rules.state import ACTIONS, State
from pandemic_env.dice.rules.variant import Variant
from pandemic_env.engine.view import View
from pandemic_env.errors import OptionError, PandemicError

_VARIANTS_KEPT: Final = 64


@final
class DiceHeuristic:
    """Its answer depends on the view alone, so one instance can play any seats of any games.

    `weights` replaces some of those in `weights.json`. `width` is that of the beam.
    """

    def __init__(self, weights: Mapping[str, float] | None = None, width: int = 4) -> None:
        if width < 1:
            raise OptionError(f"width must be at least 1, not {width}")
        self.weights = with_defaults(weights or {})
        self.width = width
        self._w = Weights(self.weights)
        self._searches: dict[Variant, Search] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return DiceHeuristic, (self.weights, self.width)

    def __call__(self, view: View) -> int:
        s, offers = view.known, view.offers
        if not isinstance(s, State):
            raise PandemicError("DiceHeuristic plays the dice game only")
        if offers is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        return self.answer(s, offers)

    def answer(self, s: State, offers: Offers) -> i64:
        f = s.stack[-1]
        if f.kind == kinds.DRAFT:
            return max([(self._w.roles[role - actions.ROLE], role) for role in offers.ids()])[1]
        if f.kind == kinds.PLACE_ZONE:
            return offers.at(0)
        if f.kind == kinds.BIOHAZARDS:
            return actions.ISOLATE
        if f.kind == kinds.CURE_ROLL:
            wins = count(s.cured) + 1 == s.variant.colours
            return (
                actions.HAZARD
                if wins or s.marker + f.number < len(s.variant.track)
                else actions.PASS
            )
        if f.kind in (kinds.EPIDEMIC, kinds.FAILED_CURE):
            # The score doesn't look ahead to an epidemic's roll, or to a Hot Zone die's next face.
            return actions.PASS
        if f.kind == actions.CURE:
            return _likeliest_cure(s, offers)
        # While the current player has dice, it is too soon to tell what others should do.
        too_soon = f.kind == kinds.WINDOW and s.phase == ACTIONS
        answer = actions.PASS if too_soon else self.search_for(s.variant).best_answer(s, offers)
        if answer == actions.PASS and offers.allows(actions.CURE) and within_reach(s, s.player()):
            return actions.CURE
        return actions.WAIT if answer == actions.PASS and offers.allows(actions.WAIT) else answer

    def search_for(self, variant: Variant) -> Search:
        if variant not in self._searches:
            if len(self._searches) == _VARIANTS_KEPT:
                self._searches.clear()
            self._searches[variant] = Search(self._w, variant, self.width)
        return self._searches[variant]


def _likeliest_cure(s: State, offers: Offers) -> i64:
    best, best_chance = offers.at(0), 0.0
    for index in range(offers.size()):
        colour = offers.at(index) - actions.COLOUR
        chance = chance_now(s, colour, tally.number(s.player().samples, colour))
        if chance > best_chance:
            best, best_chance = offers.at(index), chance
    return best
