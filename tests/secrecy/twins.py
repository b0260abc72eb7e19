"""Builds the twin of a game in hindsight, so that the two stay alike to the last prompt.

Whatever the watchers never got to see is dealt again: the seed, the cards, the Bio-Terrorist's
route, and the answers in windows. The public moves are then played as before.
"""

from collections import deque
from copy import deepcopy

from secrecy.evidence import HIM, evidence, infection_cards_glimpsed, player_cards_seen
from secrecy.routes import manhunt
from secrecy.stories import Moment, Start, Story
from support.board import CITIES

_TRIES = 200


class DriftError(AssertionError):
    """The twin couldn't follow its original: something in public depends on a secret."""


def twin_of(story, watchers, random):
    route = _other_route(story, random) if _is_hunted(story, watchers) else ()
    start = _other_start(story, watchers, random)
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


def _other_start(story, watchers, random):
    """Who goes first is public and follows from the hands, so it may take a few deals."""
    seen = player_cards_seen(story, watchers)
    happened = story.game.replay().chance
    for _ in range(_TRIES):
        start = Start(story.options, random.randrange(1 << 32), deepcopy(story.start.position))
        start.chance = deepcopy(happened)
        dealt = _redeal_player_cards(story, start, seen, random)
        if dealt and start.deal().position()["turn"] == story.moments[0].position["turn"]:
            break
    else:
        start.position, start.chance = deepcopy(story.start.position), deepcopy(happened)
    _redeal_infection_cards(story, start, watchers, random)
    return start


def _shuffled(cards, random):
    cards = sorted(cards)
    return dict(zip(cards, random.sample(cards, len(cards)), strict=True))


def _renamed(cards, names):
    return [names.get(card, card) for card in cards]


def _redeal_player_cards(story, start, seen, random):
    """False if the new hands hold more Events than the game has."""
    first, last = story.moments[0].position, story.moments[-1].position
    deck = first["player_deck"]
    drawn = deck[: len(deck) - len(last["player_deck"])]
    hands = [player["hand"] for player in first["players"]]
    held = {card for player in last["players"] for card in player["hand"]}
    if start.position:
        names = _shuffled({*held, *last["player_deck"]} - seen - {"epidemic"}, random)
        for player in start.position["players"]:
            player["hand"] = _renamed(player["hand"], names)
        rest = _renamed(random.sample(last["player_deck"], len(deck) - len(drawn)), names)
        start.position["player_deck"] = _renamed(drawn, names) + rest
        return True
    events = start.chance["events"][0]
    names = _shuffled({*CITIES, *events} - seen, random)
    return _script_deal(story, start.chance, hands, _renamed(drawn, names), names)


def _script_deal(story, chance, hands, drawn, names):
    """Script the cards that left the deck. The new seed shuffles all the others."""
    events, shuffles = chance["events"][0], chance["player_cards"]
    dealt = _renamed(shuffles[0][: sum(map(len, hands))], names)
    in_play = [card for card in [*dealt, *drawn] if card in events]
    enough = len(in_play) <= len(set(events) & set(shuffles[0]))
    chance["events"] = [in_play]
    chance["strain_cards"] = [[c for c in drawn if c in o] for o in chance.get("strain_cards", [])]
    ordinary = [card for card in drawn if card in (*CITIES, *events, *shuffles[-1])]
    chance["player_cards"] = [dealt, ordinary] if len(shuffles) > 1 else [dealt + ordinary]
    piles = []
    for pile in chance["player_pile"]:
        piles.append(drawn[: len(pile)])
        drawn = drawn[len(pile) :]
    chance["player_pile"] = piles
    return enough


def _redeal_infection_cards(story, start, watchers, random):
    """Within each shuffle, the cards that have stayed face down since then change places."""
    last = story.moments[-1].position
    unseen = {*last["infection_deck"], *last.get("bioterrorist", {}).get("hand", [])}
    unseen -= infection_cards_glimpsed(story, watchers)
    for layer in reversed(start.chance.get("intensify", [])):
        layer[:] = _renamed(layer, _shuffled(unseen & set(layer), random))
        unseen -= set(layer)
    names = _shuffled(unseen, random)
    if start.position:
        piles = [start.position["infection_deck"]]
        piles += [start.position["bioterrorist"]["hand"]] if "bioterrorist" in last else []
        start.position.pop("infection_layers", None)
    else:
        piles = start.chance["infection_deck"]
    for pile in piles:
        pile[:] = _renamed(pile, names)


class Understudy:
    """Plays every seat of the twin: public picks as in the original, secret ones afresh."""

    def __init__(self, story, watchers, route, random):
        self._story = story
        self._watchers = watchers
        self._random = random
        self._route = deque((turn, word) for turn, move in route for word in move)
        self._picks = deque(pick for pick in story.picks if not self._is_secret(pick))

    def _is_secret(self, pick):
        if pick.agent in self._watchers:
            return pick.forced
        if pick.agent == HIM or pick.word == "refuse":
            return True
        prompt = self._story.moments[pick.moment].prompt
        return (prompt == "window" and pick.word in ("pass", "wait")) or (
            prompt == "forecast" and pick.forced
        )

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
        if moment.agent in self._watchers:
            return self._repeat_own(moment)
        if moment.agent == HIM:
            return self._follow_route(moment)
        if moment.prompt == "window" and not self._is_due(moment):
            plays_later = any(pick.agent == moment.agent for pick in self._window_plays())
            return "pass" if plays_later else self._random.choice(["pass", "wait"])
        if moment.prompt == "request" and not self._is_due(moment):
            return "refuse"
        if moment.prompt == "forecast":
            return self._same_place(moment)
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
        return alike and original.prompt == moment.prompt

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
            if (word := self._picks.popleft().word) in moment.choices:
                return word
        raise DriftError(f"{moment.agent} has no pick to repeat at its {moment.prompt} prompt")

    def _follow_route(self, moment):
        while self._route and self._route[0][0] <= moment.game.turns:
            if (word := self._route.popleft()[1]) in moment.choices:
                return word
        return "pass"

    def _same_place(self, moment):
        """The card that lies where the original's pick lay."""
        pick = self._picks.popleft()
        place = self._original(pick).position["infection_deck"].index(pick.word)
        return moment.position["infection_deck"][place]
