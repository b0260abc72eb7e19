"""The policy: which prompts are searched, and which have a rule of their own."""

from collections.abc import Mapping
from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_agents.heuristic.bioterrorist import Bioterrorist
from pandemic_agents.heuristic.laboratory import most_advanced_line
from pandemic_agents.heuristic.orders import next_emergency, next_planned_card
from pandemic_agents.heuristic.picks import cheapest_card, is_timely
from pandemic_agents.heuristic.players import Players
from pandemic_agents.heuristic.search import Search
from pandemic_agents.heuristic.team import SET_UP_PROMPTS, set_up_choice
from pandemic_agents.heuristic.weights import Weights, emphasised, with_defaults
from pandemic_env.board.data import actions, events
from pandemic_env.board.data.cards import SAMPLE_MEMBER
from pandemic_env.board.data.lab import DISHES
from pandemic_env.board.data.world import NOWHERE, cities_of, colour_of
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.in_the_lab.bench import lab_of
from pandemic_env.board.rules.kinds import EVENT_KIND
from pandemic_env.board.rules.pieces import ACTIVE
from pandemic_env.board.rules.questions import cards_to_cure
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.variant import Variant
from pandemic_env.core.bits import count, lowest
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import BIOTERRORIST
from pandemic_env.engine.view import View
from pandemic_env.errors import OptionError, PandemicError

_VARIANTS_KEPT: Final = 64
_TRUCE: Final = 20  # with this few Player cards left, rivals need each other's cures


@final
class Searches:
    """The searches of one variant. They keep scratch space, and nothing that sways an answer."""

    def __init__(self, weights: Weights, variant: Variant, width: i64) -> None:
        self.players = Players(weights, variant)
        self.search = Search(self.players, width)
        self.his_search = Search(Bioterrorist(weights, variant), width)

    def answer(self, s: State, viewer: i64, offers: Offers) -> i64:
        ruled = self.by_rule(s, viewer, offers)
        return self.search_for(s, viewer).best_answer(s, viewer, offers) if ruled == NONE else ruled

    def search_for(self, s: State, viewer: i64) -> Search:
        return self.his_search if s.variant.sides[viewer] == BIOTERRORIST else self.search

    def by_rule(self, s: State, viewer: i64, offers: Offers) -> i64:
        """The answer to a prompt that has a rule of its own, or NONE."""
        f = s.stack[-1]
        if passes_at_once(f, offers):
            return actions.PASS
        if f.kind == kinds.REQUEST:
            return _reply(s, f, offers)
        if f.kind == kinds.CONSENT:
            # A card is welcome, but the pawn is where the team wants it.
            return actions.ACCEPT if f.space == NOWHERE else actions.REFUSE
        if f.kind in SET_UP_PROMPTS:
            return set_up_choice(self.players.w, s, offers)
        if f.kind == kinds.CLOSE_LINE:
            line = actions.NUMBER + DISHES + most_advanced_line(lab_of(s))
            return line if offers.allows(line) else offers.at(0)
        if f.kind == kinds.MUTATION_EVENTS:
            # The Mutation Intensifies is listed last, and does least before the others add cubes.
            return offers.at(offers.size() - 1)
        if f.kind == kinds.EMERGENCY_EVENTS:
            return next_emergency(offers)
        if f.kind == EVENT_KIND + events.RESOURCE_PLANNING:
            return next_planned_card(s, f, offers)
        if f.kind == EVENT_KIND + events.FORECAST:
            # The worst cards go deepest, which leaves time to treat their cities.
            return min(self._harms(s, viewer, offers))[1]
        if f.kind == EVENT_KIND + events.INFECTION_RUMOR:
            return max(self._harms(s, viewer, offers))[1]
        return NONE

    def _harms(self, s: State, viewer: i64, offers: Offers) -> list[tuple[float, int]]:
        self.players.prepare(s, viewer)
        return [(self._harm(s, action), action) for action in offers.ids()]

    def _harm(self, s: State, action: i64) -> float:
        if action >= actions.PURPLE_CARD:
            return self.players.w.harm[2]
        return self.players.threats.harm(s, action - actions.CARD)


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
        self._searches: dict[Variant, Searches] = {}

    def __reduce__(self) -> tuple[object, ...]:
        return Heuristic, (self.weights, self.width)

    def __call__(self, view: View) -> int:
        offers = view.offers
        if offers is None:
            raise PandemicError(f"{view.agent} has nothing to decide")
        known = cast(State, view.known)
        return self._searches_for(known.variant).answer(known, view.seat, offers)

    def _searches_for(self, variant: Variant) -> Searches:
        if variant not in self._searches:
            if len(self._searches) == _VARIANTS_KEPT:
                self._searches.clear()
            weights = Weights(emphasised(self.weights, variant.options.rules_on))
            self._searches[variant] = Searches(weights, variant, self.width)
        return self._searches[variant]


def passes_at_once(f: Frame, offers: Offers) -> bool:
    """Whether it is a window with no timely Event."""
    if f.kind != kinds.WINDOW:
        return False
    return not any(a >= actions.EVENT and is_timely(f, a - actions.EVENT) for a in offers.ids())


def _reply(s: State, f: Frame, offers: Offers) -> i64:
    """Trust that the asker needs the card, unless it is part of a set that is well under way."""
    holder = s.seats[f.seat]
    if s.are_rivals(f.seat, f.pawn) and s.player_cards_left > _TRUCE:
        return actions.REFUSE
    if not offers.allows(actions.ACCEPT):
        card = cheapest_card(s, holder, offers)
        return actions.REFUSE if card == NONE else actions.CARD + card
    member = lowest(f.cards)
    colour = member - SAMPLE_MEMBER if member >= SAMPLE_MEMBER else colour_of(member)
    missing = cards_to_cure(s, holder, colour) - count(holder.cards & cities_of(colour))
    collecting = s.diseases[colour].status == ACTIVE and missing <= 2
    return actions.REFUSE if collecting else actions.ACCEPT
