"""How the planner's seats hand over cards when hands are private.

The heuristic plans a meeting only for cards that it can see, so with private hands it hardly ever
plans one. The convention needs no knowledge of the other hand:

- A player who can spare a card ends the turn in that card's city, near a partner.
- A player who collects a colour walks to a partner who stands in a city of that colour, and asks
  for its card. A refusal costs no action.
"""

import json
import math
from importlib.resources import files
from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import ALL_CITIES, Action, Prompt, Role
from pandemic_agents.heuristic.players import PlayersEvaluator
from pandemic_agents.heuristic.search import Evaluator
from pandemic_agents.heuristic.turns import turns_to_act, turns_until
from pandemic_env.search import NONE, bit, count, has, lowest, tally
from pandemic_env.search.board import CITIES, STANDARD_COLOURS, Seat, State, cities_of, colour_of

# The convention's weights, and those of the heuristic's score that differ with private hands.
PRIVATE_WEIGHTS: Final[dict[str, float]] = json.loads(
    files("pandemic_agents.planner").joinpath("convention.json").read_bytes()
)
_MOST: Final = 32  # more than any count of steps or of cards


def unknown_cards(seat: Seat) -> i64:
    return seat.hand_size - count(seat.cards) - count(seat.events) - tally.total(seat.bonus_cards)


def _missing(seat: Seat, colour: i64) -> i64:
    return max(0, seat.cards_to_cure(colour) - count(seat.cards & cities_of(colour)))


def _shares_anywhere(giver: Seat, taker: Seat) -> bool:
    return giver.role == Role.RESEARCHER or taker.role == Role.EPIDEMIOLOGIST


@final
class ConventionWeights:
    """The weights as attributes. All are positive, and a value of 1 is roughly one action."""

    def __init__(self, w: dict[str, float]) -> None:
        self.offer = w["offer"]  # ending the turn in the city of a card that a partner wants
        self.offer_anywhere = w["offer_anywhere"]  # the same, if the card can be given in any city
        self.false_offer = w["false_offer"]  # ending it in a city without its card
        self.together = w["together"]  # being near a partner at all
        # By the steps that the partner must take, which leave no action to ask from four on.
        self.by_steps = vec[float](
            [
                (1 + w["offer_fade"]) ** -steps / (1 + w["offer_far"] * (steps > 3))
                for steps in range(_MOST)
            ]
        )
        self.by_wait = 1 / (1 + w["wait_fade"])  # for each turn before the partner's
        # Asking for a card, by how many the asker lacks.
        self.request = vec[float]([w[f"request_{cards}"] if cards else 0.0 for cards in range(5)])
        self.request_anywhere = w["request_anywhere"]
        self.other_reason = 1 / (1 + w["other_reason"])  # a partner at a station or by cubes
        self.spare_action = w["spare_action"]  # each action that is left after the request
        self.reach = w["reach"]  # the share of either gain that orders the beam
        # How many cards of an uncured colour a hidden hand has, as a multiple of a random hand's.
        self.hoarding = w["hoarding"]
        self.hoarding_per_cure = w["hoarding_per_cure"]
        self.certainty = w["certainty"]  # how much a lead of one card says about who should collect
        self.first_seat = w["first_seat"]  # the lead, in cards, that breaks a tie
        self.generosity = w["generosity"]  # the lead of its own at which a seat still offers a card
        self.compliance = w["compliance"]  # and at which it still gives one that is asked for


@final
class ConventionEvaluator(Evaluator):
    """The heuristic's score, plus the worth of offering a card and of going to ask for one."""

    def __init__(self, weights: dict[str, float], players: PlayersEvaluator) -> None:
        super().__init__(players.set_up)
        self.w = ConventionWeights(weights)
        self.players = players
        self.routes = players.routes
        self.viewer: i64 = 0
        self.partners: i64 = 0  # the set of those who will act again
        self.start: i64 = 0  # the viewer's city at the root
        self.unseen: i64 = 0
        # For each partner and colour, the cards that the partner is expected to lack.
        self.lacking = vec[float]([0.0] * (self.set_up.players * STANDARD_COLOURS))

    def prepare(self, s: State, viewer: i64) -> None:
        self.players.prepare(s, viewer)
        self._read_partners(s, viewer)
        pruner, places = self.players.pruner, i64(0)
        for partner in s.seats:
            if partner.index != viewer and self._request_value(s, partner) > 0:
                places |= bit(partner.city)
        pruner.prepare(pruner.destinations | places, pruner.hot_spots)

    def _read_partners(self, s: State, viewer: i64) -> None:
        self.viewer, self.start, self.partners = viewer, s.seats[viewer].city, 0
        self.unseen = ALL_CITIES & ~s.face_up_cards
        face_down = s.player_cards_left - s.epidemics_left
        for seat in s.seats:
            self.unseen &= ~seat.cards
            face_down += unknown_cards(seat)
        cures = len([disease for disease in s.diseases if disease.is_cured])
        hoarding = self.w.hoarding + self.w.hoarding_per_cure * float(cures)
        for seat in s.seats:
            ally = seat.index != viewer and not self.set_up.are_rivals(viewer, seat.index)
            if ally and turns_to_act(s, seat.index):
                self.partners |= bit(seat.index)
            share = min(1.0, hoarding * float(unknown_cards(seat)) / float(max(1, face_down)))
            tie = self.w.first_seat if seat.index > viewer else -self.w.first_seat
            for colour in range(i64(STANDARD_COLOURS)):
                held = share * float(count(self.unseen & cities_of(colour)))
                lacking = float(_missing(seat, colour)) - held + tie
                self.lacking[seat.index * STANDARD_COLOURS + colour] = lacking

    def _lead(self, own: Seat, partner: i64, colour: i64) -> float:
        """By how many cards the viewer is expected to be nearer to this cure than the partner."""
        return self.lacking[partner * STANDARD_COLOURS + colour] - float(_missing(own, colour))

    def answer_request(self, s: State) -> i64:
        """Give a partner the card unless the holder is clearly nearer to that cure.

        Returns:
            NONE for a request that the convention leaves to the heuristic.
        """
        if s.prompt != Prompt.REQUEST or not s.is_legal(Action.ACCEPT):
            return NONE
        card = lowest(s.picked_cards)
        if card >= CITIES or self.set_up.are_rivals(s.decider, s.picked_seat):
            return NONE
        self._read_partners(s, s.decider)
        holder, colour = s.seats[s.decider], colour_of(card)
        if s.diseases[colour].is_cured or not turns_to_act(s, holder.index):
            return Action.ACCEPT
        behind = self._lead(holder, s.picked_seat, colour) < self.w.compliance
        return Action.ACCEPT if behind and _missing(holder, colour) else Action.REFUSE

    def candidate_actions(self, s: State, at_root: bool, detours: i64) -> vec[i64]:
        return self.players.candidate_actions(s, at_root, detours)

    def can_move(self, s: State) -> bool:
        """A plan ends where the viewer has come to ask for a card, since the answer is unknown."""
        return self.players.can_move(s) and self._request_on_arrival(s) == 0

    def detours_after(self, before: State, action: i64, after: State, detours: i64) -> i64:
        return self.players.detours_after(before, action, after, detours)

    def value(self, s: State) -> float:
        total = self.players.value(s)
        self.potential = self.players.potential
        if s.is_over:
            return total
        own = s.seats[self.viewer]
        best, reachable = 0.0, 0.0
        for partner in s.seats:
            if has(self.partners, partner.index):
                best = max(best, self._offer_value(s, own, partner))
            if s.active == self.viewer and partner.index != self.viewer:
                steps = self.routes.steps(own.city, partner.city)
                if 0 < steps < s.actions_left and partner.city != self.start:
                    reachable = max(reachable, self._request_value(s, partner))
        if has(self.unseen & ~own.cards, own.city) and self._is_open(s, own.city):
            total -= self.w.false_offer
        self.potential += self.w.reach * reachable
        request = self._request_on_arrival(s)
        if request:
            return total + request + self.w.spare_action * float(s.actions_left - 1)
        return total + best

    def _is_open(self, s: State, city: i64) -> bool:
        return city < CITIES and not s.diseases[colour_of(city)].is_cured

    def _offer_value(self, s: State, own: Seat, partner: Seat) -> float:
        ease = self.w.by_steps[self.routes.steps(partner.city, own.city)]
        for _each in range(turns_until(s, partner) - 1):
            ease *= self.w.by_wait
        worth = 0.0
        if _shares_anywhere(own, partner):
            for colour in range(i64(STANDARD_COLOURS)):
                if own.cards & cities_of(colour) and not s.diseases[colour].is_cured:
                    worth += self.w.offer_anywhere * self._is_wanted(own, partner, colour)
        elif has(own.cards, own.city) and self._is_open(s, own.city):
            worth = self.w.offer * self._is_wanted(own, partner, colour_of(own.city))
        return ease * (self.w.together + worth)

    def _is_wanted(self, own: Seat, partner: Seat, colour: i64) -> float:
        """About the chance that a card of this colour does more good in the partner's hand."""
        lead = self._lead(own, partner.index, colour) - self.w.generosity
        return 1.0 / (1.0 + math.exp(min(30.0, self.w.certainty * lead)))

    def _request_on_arrival(self, s: State) -> float:
        """The worth of asking for a card now, if the plan has brought the viewer to a partner."""
        own = s.seats[self.viewer]
        best = 0.0
        if own.city == self.start or s.active != self.viewer or s.actions_left == 0:
            return best
        for partner in s.seats:
            if partner is not own and partner.city == own.city and s.is_legal(Action.TAKE):
                best = max(best, self._request_value(s, partner))
        return best

    def _request_value(self, s: State, partner: Seat) -> float:
        own = s.seats[self.viewer]
        if self.set_up.are_rivals(own.index, partner.index) or not unknown_cards(partner):
            return 0.0
        if _shares_anywhere(partner, own):
            best = 0.0
            for colour in range(i64(STANDARD_COLOURS)):
                if self.unseen & cities_of(colour) and not s.diseases[colour].is_cured:
                    best = max(best, self._card_value(own, colour))
            return self.w.request_anywhere * best
        if not has(self.unseen, partner.city) or not self._is_open(s, partner.city):
            return 0.0
        colour = colour_of(partner.city)
        busy = has(s.stations | s.diseases[colour].infected, partner.city)
        return self._card_value(own, colour) * (self.w.other_reason if busy else 1.0)

    def _card_value(self, own: Seat, colour: i64) -> float:
        missing = _missing(own, colour)
        return self.w.request[missing] if missing < len(self.w.request) else 0.0
