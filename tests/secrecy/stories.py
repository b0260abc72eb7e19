"""Seeded games, written down as the referee saw them."""

from dataclasses import dataclass, field
from functools import cached_property

from pandemic_env import Game
from secrecy.evidence import HIM
from support.board import BONUS_CARDS, CITIES, COLOUR_OF, EMERGENCY_EVENTS, ISOLATED_SAMPLES
from support.playouts import late_position

# By a choice's first word; one not listed weighs 6. Hands fill up, and he mostly lies low.
_WEIGHTS = {"cure": 60, "treat": 12, "drive": 2, "direct": 0.3, "pass": 4, "wait": 2, "event": 1}
_WEIGHTS |= {"capture": 20, "take": 15, "sequence": 15, "quarantine": 2}
# These Events have few moments, or hold the secrets, so they are played more readily.
_WEIGHTS |= {"event infection_rumor": 20, "event emergency_response": 10}
_WEIGHTS |= {"event resource_planning": 3}
_HIS_WEIGHTS = {"drive": 3, "draw": 6, "pass": 1.5, "direct": 1, "charter": 20}
_HIS_WEIGHTS |= {"infect_locally": 0.7, "infect_remotely": 1.5, "sabotage": 20}


@dataclass
class Start:
    """All that a game is dealt from."""

    options: object
    seed: int
    position: dict | None = None
    chance: dict | None = None

    def deal(self):
        return Game.start(self.options, self.seed, self.position, self.chance)


class Moment:
    """A prompt, or the end of the game."""

    def __init__(self, game):
        self.game = game.copy()
        self.agent = game.agent
        view = game.agent and game.view(game.agent)
        self.prompt = view and view.prompt
        self.choices = {view.describe(a): a for a in view.legal_actions()} if view else {}
        self.choice = None

    @cached_property
    def position(self):
        return self.game.position()

    def is_fresh(self, word):
        """Whether a window offers this play for its own sake, and not beside another one."""
        put_off = [*self.position.get("declined", []), *self.position.get("waiting", [])]
        return word in self.choices and word.split()[-1] not in put_off


@dataclass
class Pick:
    """One id of a move. A forced pick shares the `moment` of the last real choice."""

    agent: str
    word: str
    move: tuple
    ends_move: bool
    moment: int
    forced: bool

    @property
    def verb(self):
        return self.move[0].split()[0]


@dataclass
class Story:
    start: Start
    moments: list = field(default_factory=list)

    @property
    def options(self):
        return self.start.options

    @property
    def game(self):
        return self.moments[-1].game

    @property
    def actions(self):
        return [moment.choices[moment.choice] for moment in self.moments[:-1]]

    @cached_property
    def picks(self):
        """The choices, with the forced picks that complete their moves."""
        picks, index = [], -1
        chosen = [entry for entry in self.game.journal().entries if entry.chosen]
        for entry in chosen:
            move = tuple(word for word, _ in entry.words)
            for count, word in enumerate(move, 1):
                forced = index + 2 == len(self.moments) or word != self.moments[index + 1].choice
                index += not forced
                agent = entry.agent if forced else self.moments[index].agent
                picks.append(Pick(agent, word, move, count == len(move), index, forced))
        if self.moments[-1].prompt in _MID_MOVE:
            picks[-1].ends_move = False
        return picks

    def until(self, index):
        return Story(self.start, self.moments[: index + 1])


_MID_MOVE = {"bioterrorist_charter", "infect_remotely", "sabotage", "escape"}


def lively_choice(moment, random):
    words = list(moment.choices)
    if moment.prompt == "window":
        words = [word for word in words if moment.is_fresh(word)]
    if moment.prompt == "cure":
        # A hand with no card to spare lays its cards down in this order, so every hand does.
        return words[0]
    if moment.prompt in ("take", "acquire") and random.random() < 0.5:
        # A lucky guess, so that some refusals are of a card that is there.
        held = {card for player in moment.position["players"] for card in player["hand"]}
        words = [word for word in words if word in held] or words
    weights = _HIS_WEIGHTS if moment.agent == HIM else _WEIGHTS
    odds = [weights.get(word) or weights.get(word.split()[0], 6) for word in words]
    return random.choices(words, odds)[0]


def tell(start, random, choose=lively_choice, turns=None):
    """Play a game to its end, or for so many turns."""
    story, game = Story(start), start.deal()
    while True:
        story.moments.append(moment := Moment(game))
        if game.result is not None or (turns and game.turns > turns):
            return story
        moment.choice = choose(moment, random)
        game.apply(moment.choices[moment.choice])


def dealt_start(options, random):
    return Start(options, random.randrange(1 << 32))


def late_start(options, random):
    """Full hands near stations, where cures, requests and wins are within reach."""
    events = options.events or Game.start(options, 0).position().get("event_pool")
    position = late_position(random, options.pawns, *filter(None, [events]))
    if options.mode == "team":
        # Three eradications would already have won.
        position["diseases"] = dict.fromkeys(position["diseases"], "cured")
    if options.has_bioterrorist:
        unseen = [city for city in CITIES if city not in position["infection_discard"]]
        city, *hand = random.sample(unseen, 5)
        position["bioterrorist"] = {"city": city, "hand": [city, *hand]}
    if "superbug" in options.challenges:
        _add_superbug(position, random)
    if "emergency_events" in options.challenges:
        for card in ("limited_options", *random.sample(EMERGENCY_EVENTS[5:], 2)):
            position["player_deck"].insert(random.randrange(len(position["player_deck"])), card)
    seed = random.randrange(1 << 32)
    return Start(options, seed, Game.start(options, seed, position).position())


def _add_superbug(position, random):
    """The pawns meet, and each hand gets a Bonus card: the last, a Sample to be shared there."""
    city = position["players"][0]["city"]
    cards = random.sample([*ISOLATED_SAMPLES, *BONUS_CARDS[1:]], 8)
    cards.sort(key=lambda card: card == f"isolated_disease_sample_{COLOUR_OF[city]}")
    for seat in reversed(position["players"]):
        seat["city"] = city
        if len(seat["hand"]) < 7:
            seat["hand"].append(cards.pop())
    position["player_deck"].insert(random.randrange(8), cards[0])
    position["infection_deck"] = ["superbug"]
    position["infection_discard"].append("superbug")
    position["cubes"].setdefault(random.choice(CITIES), {})["purple"] = 1
