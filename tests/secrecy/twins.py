"""Builds the twin of a game in hindsight, so that the two stay alike to the last prompt.

Whatever the watchers never got to see is dealt again: the seed, the cards, the Bio-Terrorist's
route, and the answers in windows. The public moves are then played as before.
"""

from collections import deque
from itertools import pairwise

from secrecy.deals import other_start
from secrecy.evidence import HIM, drafts_seen, evidence, planned_cards
from secrecy.routes import manhunt
from secrecy.stories import Moment, Story


class DriftError(AssertionError):
    """The twin couldn't follow its original: something in public depends on a secret."""


def twin_of(story, watchers, random):
    route = _other_route(story, random) if _is_hunted(story, watchers) else ()
    start = other_start(story, watchers, random)
    if start.position and _is_hunted(story, watchers):
        (_, (first,)), *route = route
        start.position["bioterrorist"]["city"] = first.split()[1]
    return Understudy(story, watchers, route, random).retell(start)


def _is_hunted(story, watchers):
    return story.options.has_bioterrorist and HIM not in watchers


def _other_route(story, random):
    *_, (last, hunt) = manhunt(story, random)
    city = last.position["bioterrorist"]["city"]
    elsewhere = [route for place, route in hunt.routes.items() if place.city != city]
    return random.choice(elsewhere or list(hunt.routes.values()))


def _hidden_plans(story, watchers):
    """For each Resource Planning out of the watchers' sight, the old places in the new order."""
    for opening, pick in pairwise(story.picks):
        if opening.word == pick.move[0] == "event resource_planning" and pick.agent not in watchers:
            cards, places = planned_cards(story.moments[pick.moment].position), []
            for card in pick.move[1:]:
                places.append(cards.index(card))
                cards[places[-1]] = None
            yield places


def _blank_rolls(moment):
    """All see a blank Hinterlands die, but it leaves no trace in a position."""
    rolled = "hinterlands" in moment.game.options.challenges
    return moment.game.log().count("the Hinterlands die is blank") if rolled else 0


class Understudy:
    """Plays every seat of the twin: public picks as in the original, secret ones afresh."""

    def __init__(self, story, watchers, route, random):
        self._story = story
        self._watchers = watchers
        self._random = random
        self._route = deque((turn, word) for turn, move in route for word in move)
        self._picks = deque(pick for pick in story.picks if not self._is_secret(pick))
        self._plans = deque(_hidden_plans(story, watchers))
        self._plan = deque()  # the picks left of the one under way

    def _is_secret(self, pick):
        if pick.agent in self._watchers:
            return pick.forced
        prompt = self._original(pick).prompt
        declines = prompt in ("window", "request") and pick.word in ("pass", "wait", "refuse")
        declines |= pick.word == "done" and (pick.forced or prompt == "sample_delivery")
        plans = prompt == "resource_planning"
        return pick.agent == HIM or declines or plans or (prompt == "forecast" and pick.forced)

    def retell(self, start):
        twin, game = Story(start), start.deal()
        while True:
            twin.moments.append(moment := Moment(game))
            if moment.agent is None:
                return twin
            moment.choice = self._choose(moment)
            if moment.choice is None:
                return twin
            game.apply(moment.choices[moment.choice])

    def _choose(self, moment):
        if moment.prompt != "resource_planning":
            self._plan.clear()
        if moment.agent in self._watchers:
            return self._repeat_own(moment)
        if moment.agent == HIM:
            return self._follow_route(moment)
        if moment.prompt == "window" and not self._is_due(moment):
            plays_later = any(pick.agent == moment.agent for pick in self._window_plays())
            return "pass" if plays_later else self._random.choice(["pass", "wait"])
        if moment.prompt == "request" and not self._is_due(moment):
            return "refuse"
        if moment.prompt == "sample_delivery" and "done" in moment.choices:
            return self._deliver(moment)
        if moment.prompt in ("forecast", "infection_rumor"):
            return self._same_place(moment)
        if moment.prompt == "resource_planning":
            return self._same_plan(moment)
        if moment.prompt in ("draft_goal", "draft_roles"):
            return self._draft(moment)
        return self._repeat_public(moment)

    def _original(self, pick):
        return self._story.moments[pick.moment]

    def _window_plays(self):
        return (pick for pick in self._picks if self._original(pick).prompt == "window")

    def _next_opening(self):
        """The picks before it were forced in the twin, since it is already past their move."""
        return next((p for p in self._picks if not p.forced and p.word == p.move[0]), None)

    def _is_due(self, moment):
        pick = self._next_opening()
        if pick is None or pick.agent != moment.agent or not moment.is_fresh(pick.word):
            return False
        original = self._original(pick)
        alike = evidence(original, self._watchers) == evidence(moment, self._watchers)
        alike &= original.prompt == moment.prompt
        return alike and _blank_rolls(original) == _blank_rolls(moment)

    def _repeat_own(self, moment):
        while self._picks:
            pick = self._picks.popleft()
            if pick.agent in self._watchers:
                return pick.word if pick.word in moment.choices else None
        return None

    def _repeat_public(self, moment):
        """A pick that was forced in one twin may be a choice in the other, with another hand."""
        chosen = next((pick for pick in self._picks if not pick.forced), None)
        if chosen and self._original(chosen).choices == moment.choices:
            while self._picks[0] is not chosen:
                self._picks.popleft()
        while self._picks and self._picks[0].agent not in self._watchers:
            pick = self._picks.popleft()
            # A city's name may stand for its card or for its space.
            ids = (moment if pick.forced else self._original(pick)).choices
            if pick.word in moment.choices and moment.choices[pick.word] == ids[pick.word]:
                return pick.word
        raise DriftError(f"{moment.agent} has no pick to repeat at its {moment.prompt} prompt")

    def _follow_route(self, moment):
        while self._route and self._route[0][0] <= moment.game.turns:
            if (word := self._route.popleft()[1]) in moment.choices:
                return word
        return "pass"

    def _draft(self, moment):
        """A pick that the watchers come to see is repeated, and any other is made afresh."""
        seen = {f"draft {name}" for name in drafts_seen(self._story, self._watchers)}
        word = self._picks.popleft().word
        return word if word in seen else self._random.choice(list(moment.choices))

    def _deliver(self, moment):
        """The giver declines, unless the next public pick is the card that he hands over."""
        pick = self._picks[0] if self._picks else None
        original = pick and self._original(pick)
        gives = pick and not pick.forced and "done" in original.choices
        alike = gives and evidence(original, self._watchers) == evidence(moment, self._watchers)
        return self._repeat_public(moment) if alike else "done"

    def _same_plan(self, moment):
        if not self._plan:
            cards = planned_cards(moment.position)
            self._plan.extend(cards[place] for place in self._plans.popleft())
        return self._plan.popleft()

    def _same_place(self, moment):
        """The card that lies where the original's pick lay."""
        pick = self._picks.popleft()
        place = self._original(pick).position["infection_deck"].index(pick.word)
        return moment.position["infection_deck"][place]
