"""A game that is checked at every prompt, and a random policy that reaches the rarer rules."""

from typing import Final, cast, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.board.audit import pieces
from pandemic_env.board.audit.cards import Census, require
from pandemic_env.board.data import actions, emergencies, events, roles
from pandemic_env.board.data.amounts import MARKERS
from pandemic_env.board.data.cards import PURPLE_CARDS
from pandemic_env.board.data.lab import DISHES
from pandemic_env.board.data.world import ALL_CITIES, PURPLE
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.pieces import ACTIVE, ERADICATED
from pandemic_env.board.rules.state import SET_UP, State
from pandemic_env.board.rules.words import ACTION_NAMES
from pandemic_env.core.bits import bit, count, has
from pandemic_env.core.chance import Stream
from pandemic_env.core.offers import Offers
from pandemic_env.engine.game import Game

MOST_PROMPTS: Final = 20_000

# The weight of each action id goes by the first word of its name. Flights are rare, so that hands
# fill up.
_USUAL_WEIGHT: Final = 60
_WORDS_BY_WEIGHT: Final = {
    4: "direct return_sample",
    15: "wait event",
    20: "drive",
    35: "pass sequence quarantine",
    120: "treat",
    300: "capture sabotage samples characterize process test factory collect distribute",
    900: "cure",
}


def _weights() -> vec[i64]:
    listed = {word: weight for weight, words in _WORDS_BY_WEIGHT.items() for word in words.split()}
    weights = vec[i64]([listed.get(name.split(" ")[0], _USUAL_WEIGHT) for name in ACTION_NAMES])
    weights[actions.NUMBER + DISHES] = 200  # the first research line
    return weights


_WEIGHTS: Final = _weights()


def lively_choice(offers: Offers, random: Stream) -> i64:
    """A random legal action, weighted towards the moves that lead to cures and to rare rules."""
    ids = offers.ids()
    total: i64 = 0
    for action in ids:
        total += _WEIGHTS[action]
    lot = random.below(total)
    for action in ids:
        lot -= _WEIGHTS[action]
        if lot < 0:
            return action
    raise IndexError("nothing is offered")


@final
class Playout:
    """Steps a game from any prompt, and raises `AssertionError` when an invariant fails."""

    def __init__(self, game: Game) -> None:
        s = cast(State, game.true_state)
        self.game = game
        self.prompts: i64 = 0
        self._first = Census(s)
        self._marker: i64 = s.infection_marker - _increases(s)
        self._had_colonel = count(s.quarantined) > MARKERS
        self._removals = i64(_asked(s) == kinds.EVENT_KIND + events.RESILIENT_POPULATION)
        self._lost_cubes: i64 = 0
        self._outbreaks: i64 = 0
        self._stations: i64 = 0
        self._cures: i64 = 0
        self._check(s)

    def step(self, action: i64) -> None:
        require(self.game.offers.allows(action), "a policy's choice is legal")
        self.prompts += 1
        require(self.prompts < MOST_PROMPTS, "every game ends")
        self._removals += i64(action == actions.EVENT + events.RESILIENT_POPULATION)
        self.game.step_unchecked(action)
        self._check(cast(State, self.game.true_state))

    def run(self, random: Stream, prompts: i64 = MOST_PROMPTS) -> None:
        """Answer this many prompts by `lively_choice`, or fewer if the game ends."""
        while prompts and not self.game.true_state.ending:
            self.step(lively_choice(self.game.offers, random))
            prompts -= 1

    def _check(self, s: State) -> None:
        choices = self.game.offers.size()
        # A sampled world may start at a pick to which a hand just dealt has only one answer.
        least: i64 = 1 if self.prompts == 0 and self.game.origin.view is not None else 2
        require(choices == 0 if s.ending else choices >= least, "someone has a choice to the end")
        self._check_cards(s, Census(s))
        self._check_tracks(s)
        pieces.check_ending(s)
        if s.lab is not None:
            pieces.check_lab(s, s.lab)
        if s.vaccines is not None:
            pieces.check_vaccines(s, s.vaccines)
        if s.phase == SET_UP:
            return
        self._check_markers(s, pieces.check_pawns(s))
        pieces.check_teams(s)
        if s.bioterrorist is not None:
            pieces.check_bioterrorist(s, s.bioterrorist)
        if _asked(s) == kinds.ACTION:
            pieces.check_action_prompt(s)

    def _check_cards(self, s: State, now: Census) -> None:
        first = self._first
        require(now.events == first.events, "Events are conserved")
        require(now.bonus == first.bonus, "Bonus cards are conserved")
        require(now.emergencies == first.emergencies, "Emergency Events are conserved")
        removed = first.infection_cards & ~now.infection_cards
        if s.variant.superbug and s.diseases[PURPLE].status == ERADICATED:
            removed &= ALL_CITIES
        lawful = removed & PURPLE_CARDS == 0 and count(removed) <= self._removals
        require(lawful, "only Resilient Population takes an Infection card out of the game")
        if _asked(s) == kinds.ACTION:
            # Elsewhere a card that was just drawn or played may have yet to take effect.
            require(count(removed) == self._removals, "Resilient Population removes a card")
            missing = first.mutation_events & ~now.mutation_events
            missing |= first.strain_cards & ~now.strain_cards
            require(missing == 0, "Mutation Events and Virulent Strain cards are conserved")

    def _check_tracks(self, s: State) -> None:
        lost = pieces.check_cubes(s)
        require(self._lost_cubes == 0 or self._lost_cubes == lost, "cubes are lost only once")
        require(self._outbreaks <= s.outbreaks <= 8, "the outbreaks marker only advances, up to 8")
        space = min(self._marker + _increases(s), 6)
        require(s.infection_marker == space, "the infection rate follows the cards drawn")
        cures: i64 = 0
        for disease in s.diseases:
            cures |= i64(disease.status != ACTIVE) << disease.colour
        require(self._cures & ~cures == 0, "a cure is never lost")
        self._lost_cubes, self._outbreaks, self._cures = lost, s.outbreaks, cures

    def _check_markers(self, s: State, roles_in_play: i64) -> None:
        stations = count(s.stations) + count(s.factories())
        least: i64 = 0 if s.bioterrorist is not None else self._stations
        require(least <= stations <= 6, "stations are conserved, up to 6")
        self._stations = stations
        self._had_colonel = self._had_colonel or has(roles_in_play, roles.COLONEL)
        markers: i64 = (6 if self._had_colonel else 4) if s.variant.quarantines else 0
        require(count(s.quarantined) <= markers, "there are 4 markers, or 6 with the Colonel")
        require(s.doubly_quarantined & ~s.quarantined == 0, "only a marker shows 2")
        built = s.stations | s.factories() | s.quarantined
        require(built & ~s.variant.map.spaces == 0, "stations and markers are on the map")


def _asked(s: State) -> i64:
    return -1 if s.ending else s.stack[-1].kind


def _increases(s: State) -> i64:
    """A number that rises by one with each Epidemic begun, and with Sanitation Breakdown."""
    spent: i64 = 0 if s.emergency_deck is None else s.emergency_deck.spent
    breakdown = count(spent & bit(emergencies.SANITATION_BREAKDOWN))
    return breakdown - s.epidemics_left - len(s.unresolved)
