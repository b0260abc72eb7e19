"""The policy: which prompts are searched, and which have a rule of their own."""

from collections.abc import Mapping
from typing import final

from mypy_extensions import i64

from pandemic_agents.heuristic.picks import cheapest_card, is_timely
from pandemic_agents.heuristic.score import Score
from pandemic_agents.heuristic.search import Search
from pandemic_agents.heuristic.weights import Weights, with_defaults
from pandemic_env.board.data import actions, events
from pandemic_env.board.data.world import CITIES, cities_of, colour_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.kinds import EVENT_KIND
from pandemic_env.board.rules.pieces import ACTIVE, Frame
from pandemic_env.board.rules.questions import cards_to_cure
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.variant import Variant
from pandemic_env.board.views.view import View
from pandemic_env.core.bits import count, lowest
from pandemic_env.core.offers import Offers
from pandemic_env.errors import OptionError, PandemicError


@final
class Heuristic:
    """Its answer depends on the view alone, so one instance can play any seats of any games.

    `weights` replaces some of those in `weights.json`. `width` is that of the beam.
    """

    def __init__(self, weights: Mapping[str, float] | None = None, width: int = 4) -> None:
        if width < 1:
            raise OptionError(f"width must be at least 1, not {width}")
        self.weights = with_defaults(weights or {})
        self.width = width
        self._weights = Weights(self.weights)
        self._search: Search | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Heuristic, (self.weights, self.width)

    def __call__(self, view: View) -> int:
        offers = view.offers
        if offers is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        s = view.known
        f = s.stack[-1]
        if f.kind == kinds.WINDOW and not _has_timely_event(f, offers):
            return actions.PASS
        if f.kind == kinds.REQUEST:
            return _reply(s, f, offers)
        search = self._search_for(s.variant)
        if f.kind == EVENT_KIND + events.FORECAST:
            return _mildest_card(search.score, s, view.seat, offers)
        return search.best_answer(s, view.seat, offers.at(0))

    def _search_for(self, variant: Variant) -> Search:
        if self._search is None or self._search.variant is not variant:
            self._search = Search(Score(self._weights, variant), variant, self.width)
        return self._search


def _has_timely_event(f: Frame, offers: Offers) -> bool:
    return any(a >= actions.EVENT and is_timely(f, a - actions.EVENT) for a in offers.ids())


def _reply(s: State, f: Frame, offers: Offers) -> i64:
    """Trust that the asker needs the card, unless it is part of a set that is well under way."""
    holder = s.seats[f.seat]
    if not offers.allows(actions.ACCEPT):
        card = cheapest_card(s, holder, offers)
        return actions.REFUSE if card < 0 else actions.CARD + card
    colour = colour_of(lowest(f.cards))
    missing = cards_to_cure(s, holder, colour) - count(holder.cards & cities_of(colour))
    collecting = s.diseases[colour].status == ACTIVE and missing <= 2
    return actions.REFUSE if collecting else actions.ACCEPT


def _mildest_card(score: Score, s: State, viewer: i64, offers: Offers) -> i64:
    """Forecast: the worst cards go deepest, which leaves time to treat their cities."""
    score.prepare(s, viewer)
    mildest = offers.at(0)
    least = float("inf")
    for city in range(i64(CITIES)):
        if offers.allows(actions.CARD + city) and score.threats.harm(s, city) < least:
            mildest, least = actions.CARD + city, score.threats.harm(s, city)
    return mildest
