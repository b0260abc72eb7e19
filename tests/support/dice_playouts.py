"""Seeded dice games with any options and components, played under the invariants."""

from collections import Counter
from random import Random

from pandemic_env import Game
from pandemic_env.dice.components import DIFFICULTIES, InUse
from pandemic_env.dice.data.cards import EFFECTS, POWERS, ROLE_NAMES
from pandemic_env.dice.data.faces import FACE_NAMES, PRINTABLE

COLOURS = ["blue", "yellow", "black", "red", "purple"]
STEP_PROMPTS = ("turn_start", "action", "give_samples", "find_cure", "before_infection")
STEP_PHASES = ("start", "actions", "give", "cure", "infect")
HALVES = ("spare_fly", "spare_treat", "second_flight")
MOST_PROMPTS = 20_000

# By a choice's first word; a word not listed weighs 4. Uniform play would hardly ever cure.
_WEIGHTS = {"cure": 200, "sample": 40, "archive": 40, "treat": 15, "clear": 5, "event": 8}
_WEIGHTS |= {"fly": 1, "sail": 2, "reroll": 0.5, "pass": 1.5, "wait": 0.5}


def verbs(game):
    """The first word of each legal action."""
    view = game.view(game.agent)
    return {action: view.describe(action).split()[0] for action in view.legal_actions()}


def lively_action(game, random):
    words = verbs(game)
    return random.choices(list(words), [_WEIGHTS.get(word, 4) for word in words.values()])[0]


def any_options(random, **fixed):
    options = {
        "game": "dice",
        "players": random.randint(2, 5),
        "difficulty": random.choice(DIFFICULTIES),
        "expansions": random.choice([[], ["experimental_meds"]]),
        "event_windows": random.choice(["all", "all", "key"]),
        "reward": random.choice(["outcome", "shaped"]),
    } | fixed
    if random.random() < 0.6:
        options.setdefault("roles", random.sample(ROLE_NAMES, options["players"]))
    if random.random() < 0.4:
        names = list(InUse(Game.new(seed=0, **options).options.components).events)
        options.setdefault("events", random.sample(names, random.choice([0, 1, 2, 4, 10])))
    return options


def hostile_components(random):
    """Valid, but at the limits: roles with many powers, and Events that give much for little."""
    segments = [
        {"spaces": random.choice([1, 2, 6, 20]), "rate": random.choice([1, 1, 2, 3, 9])}
        for _ in range(random.choice([1, 4, 12]))
    ]
    last = sum(segment["spaces"] for segment in segments) - 1
    starts = dict(zip(DIFFICULTIES, [0, last // 4, last // 2], strict=True))
    effects = random.sample(list(EFFECTS), random.choice([2, 5, 15]))
    cards = [(f"card {number}", _hostile_event(random, effects)) for number in range(24)]
    return {
        "track": {"segments": segments, "starts": starts},
        "roles": {role: _hostile_role(random) for role in ROLE_NAMES},
        "events": dict(cards[:10]),
        "experimental_meds_events": dict(cards[10:]),
    }


def _hostile_role(random):
    faces = [*random.sample(FACE_NAMES[:PRINTABLE], random.choice([1, 3, 12])), "cross"]
    return {
        "dice": random.choice([1, 5, 9, 9]),
        "faces": ["biohazard", *random.choices(faces, k=5)],
        "powers": random.sample(list(POWERS), random.choice([0, 3, 6, len(POWERS)])),
    }


def _hostile_event(random, effects):
    cost = random.choice([1, 1, 1, 2, 9, "players"])
    return {"cost": cost, "effect": random.choice(effects), "amount": random.choice([1, 3, 12])}


def late_game(random, **options):
    """A dealt game, with crosses to spend, dice in the Center, samples held and some cures."""
    game = Game.new(seed=random.getrandbits(32), **options)
    while game.agent and game.position()["phase"] not in STEP_PHASES:
        game.apply(lively_action(game, random))
    if game.agent is None:
        return game
    position = game.position()
    bag = Counter(position.pop("bag"))
    position.pop("boxed", None)
    position["cured"] = random.sample(list(bag), random.choice([0, 1, len(bag) - 1]))
    bag -= Counter(position["cured"])
    for heap, dice in (("cdc", 6), ("center", 4)):
        moved = Counter(random.sample(list(bag.elements()), min(dice, bag.total())))
        position[heap], bag = Counter(position[heap]) + moved, bag - moved
    roles = InUse(game.options.components).roles
    for player in position["players"]:
        player["region"] = random.choice([1, 1, 2, 4])
        uncured = [colour for colour in bag if colour not in position["cured"]]
        if uncured and "no_samples" not in roles[player["role"]].powers:
            player["samples"] = Counter([random.choice(uncured)] * random.randrange(4)) & bag
            bag -= player["samples"]
    return Game.start(game.options, random.getrandbits(64), position)


def dice_in_use(position, seat):
    """A seat's own dice that are locked, stored, showing or spent."""
    players = position["players"]
    locked = [owner for p in players for owners in p["locked"].values() for owner in owners]
    dice = locked.count(seat) + len(players[seat].get("stored", []))
    if seat == position["turn"]:
        dice += sum(face not in HALVES for face in position["dice"])
        dice += sum(position["this_turn"].get(key, 0) for key in ("spent", "biohazards"))
    return dice


def _infection_dice(position):
    heaps = [position.get(key, {}) for key in ("bag", "center", "cdc", "boxed", "being_rolled")]
    heaps += [*position["regions"].values(), *(p["samples"] for p in position["players"])]
    dice = Counter(position["cured"])
    for heap in heaps:
        dice.update(heap)
    return dice


def _events(position):
    piles = [position[key] for key in ("on_show", "event_deck", "event_discard")]
    piles += [player.get("reminders", []) for player in position["players"]]
    return sorted(card for pile in piles for card in pile)


class Playout:
    """Steps a game from any prompt, and checks the invariants in each position that it writes."""

    def __init__(self, game):
        self.game, self.prompts = game, 0
        self._colours = COLOURS[: 4 + ("mutation" in game.options.challenges)]
        self._roles = InUse(game.options.components).roles
        self._last = game.position()
        self._events, self._zones = _events(self._last), None
        self._check()

    def step(self, action):
        self.prompts += 1
        assert self.prompts < MOST_PROMPTS, "every game ends"
        self.game.apply(action)
        self._check()

    def run(self, stream):
        random = Random(stream.below(1 << 30))
        while self.game.agent:
            self.step(lively_action(self.game, random))

    def _check(self):
        game, last, now = self.game, self._last, self.game.position()
        assert len(game.legal_actions()) > 1 if game.agent else not game.legal_actions()
        assert _infection_dice(now) == dict.fromkeys(self._colours, 12)
        assert _events(now) == self._events
        assert last["outbreaks"] <= now["outbreaks"] <= 8
        assert last["infection_marker"] <= now["infection_marker"]
        assert set(last["cured"]) <= set(now["cured"])
        self._check_players(now)
        self._check_zones(now)
        if now["phase"] in STEP_PHASES:
            assert "being_rolled" not in now
            assert all(p["locked"].keys() <= p["samples"].keys() for p in now["players"])
            assert all(dice <= 3 for heap in now["regions"].values() for dice in heap.values())
            assert len(now["on_show"]) == 3 or not now["event_deck"] + now["event_discard"]
        if game.result:
            assert (game.result.reason == "cured") == (len(now["cured"]) == len(self._colours))
            assert (game.result.reason == "outbreaks") == (now["outbreaks"] == 8)
        self._last = now

    def _check_players(self, now):
        for seat, player in enumerate(now["players"]):
            dice = self._roles[player["role"]].dice if player["role"] else 0
            assert dice_in_use(now, seat) <= dice
            assert not player["samples"].keys() & now["cured"]

    def _check_zones(self, now):
        if "hot_zones" in now and now["phase"] != "place_zone_prompt":
            placed = [len(faces) for faces in now["hot_zones"].values()]
            dice = sum(placed) + now["track_zones"]
            self._zones = self._zones or dice
            assert dice == self._zones <= 11
            assert max(placed) <= 3


def prompts_of(game, random, choose=lively_action):
    """Play a game to its end, and yield it at every prompt and once it is over."""
    playout = Playout(game)
    while game.agent:
        yield game
        playout.step(choose(game, random))
    yield game
