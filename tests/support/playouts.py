"""Seeded play that reaches what uniform play from the deal hardly ever does: cures and shares."""

from pandemic_env import Game
from support.board import (
    BASE_EVENTS,
    BASE_ROLES,
    BRINK_EVENTS,
    BRINK_ROLES,
    CITIES,
    CITIES_OF,
    COLOUR_OF,
    COLOURS,
    MUTATION_CARDS,
    MUTATION_EVENTS,
    STRAIN_CARDS,
)

# By a choice's first word. Flights are rare, so that hands fill up; a word not listed weighs 6.
_WEIGHTS = {"cure": 60, "treat": 12, "drive": 2, "direct": 0.3, "pass": 4, "wait": 1, "event": 1.5}
_WEIGHTS |= {"capture": 30, "sabotage": 30, "samples": 30, "return_sample": 0.5}


def lively_action(game, random):
    view = game.view(game.agent)
    actions = view.legal_actions()
    weights = [_WEIGHTS.get(view.describe(action).split()[0], 6) for action in actions]
    return random.choices(actions, weights)[0]


def prompts_of(game, random, at_most=5000):
    """Play a game to its end, and yield it at every prompt and once it is over."""
    for _ in range(at_most):
        yield game
        if game.result is not None:
            return
        game.apply(lively_action(game, random))
    raise AssertionError(f"the game is still going after {at_most} decisions")


def late_position(random, players, events=BASE_EVENTS):
    """Pawns close together near stations, full hands that lean to one colour, and some cures."""
    stations = random.sample(CITIES, random.choice([1, 3, 5, 6, 6]))
    haunts = [*stations[:2], random.choice(CITIES)]
    cards = random.sample([*CITIES, *events], len(CITIES) + len(events))
    seats = [{"city": random.choice(haunts), "hand": _hand(random, cards)} for _ in range(players)]
    discards = [cards.pop() for _ in range(random.randrange(len(cards) // 2))]
    deck = [*cards, *["epidemic"] * random.randint(1, 3)]
    cured = random.sample(COLOURS, random.choice([0, 1, 2, 3, 3]))
    stricken = [city for city in random.sample(CITIES, 12) if city not in haunts]
    cubes = _cubes(random, [*stricken, *(city for city in haunts if COLOUR_OF[city] not in cured)])
    present = {colour for counts in cubes.values() for colour in counts}
    return {
        "players": seats,
        "turn": random.randrange(players),
        "stations": stations,
        "cubes": cubes,
        "diseases": {colour: "cured" if colour in present else "eradicated" for colour in cured},
        "outbreaks": random.randrange(6),
        "infection_marker": random.randrange(5),
        "player_deck": random.sample(deck, len(deck)),
        "player_discard": discards,
        "infection_discard": random.sample(CITIES, random.randrange(8)),
    }


def _hand(random, cards):
    suit = CITIES_OF[random.choice(COLOURS)]
    hand = [card for card in cards if card in suit][: random.randint(2, 6)]
    hand += [card for card in cards if card not in CITIES][: random.randint(0, 1)]
    cards[:] = [card for card in cards if card not in hand]
    return hand


def _cubes(random, cities):
    """Seven cities of a colour at most, so that its 24 cubes suffice."""
    kept = [[city for city in cities if city in suit][:7] for suit in CITIES_OF.values()]
    return {city: {COLOUR_OF[city]: random.randint(1, 3)} for suit in kept for city in suit}


def _add_on_the_brink(position, random, options):
    roles = options.roles or random.sample([*BASE_ROLES, *BRINK_ROLES], options.pawns)
    purple = {"mutation", "bioterrorist"} & set(options.challenges)
    for seat, role in zip(position["players"], roles, strict=True):
        seat["role"] = role
        if role == "field_operative":
            colours = [*COLOURS, *["purple"] * len(purple)]
            seat["samples"] = {colour: random.choice([0, 2, 3, 3]) for colour in colours}
    if purple:
        _add_purple(position, random)
    for challenge in options.challenges:
        _CHALLENGES[challenge](position, random)


def _add_purple(position, random):
    """Nine cubes at most, near the pawns and on their cards. Sometimes it is all that is left."""
    status = random.choice(["active", "active", "active", "cured", "eradicated"])
    position["diseases"]["purple"] = status
    if status == "eradicated":
        return
    near = {name for seat in position["players"] for name in [seat["city"], *seat["hand"]]}
    for city in random.sample([city for city in CITIES if city in near], random.randint(1, 3)):
        position["cubes"].setdefault(city, {})["purple"] = random.randint(1, 3)
    if status == "active" and random.random() < 0.2:
        position["diseases"] = dict.fromkeys(COLOURS, "cured") | position["diseases"]


def _add_virulent_strain(position, random):
    cards = random.sample(STRAIN_CARDS, len(STRAIN_CARDS))
    deck = [cards.pop() if card == "epidemic" else card for card in position["player_deck"]]
    position["player_deck"] = deck
    if random.random() < 0.75:
        effects = cards[: random.randint(1, 4)]
        position["virulent_strain"] = {"colour": random.choice(COLOURS), "effects": effects}


def _add_mutation(position, random):
    for card in MUTATION_EVENTS:
        position["player_deck"].insert(random.randrange(8), card)
    for card in MUTATION_CARDS:
        pile = random.choice(["infection_deck", "infection_discard", "infection_bottom"])
        position.setdefault(pile, []).append(card)


def _add_bioterrorist(position, random):
    face_down = [city for city in CITIES if city not in position["infection_discard"]]
    city = random.choice([None, random.choice(CITIES), *position["stations"][:3]])
    hand = random.sample(face_down, random.choice([0, 2, 4, 7]))
    position["bioterrorist"] = {"city": city, "hand": hand, "captured": city is None}


_CHALLENGES = {
    "virulent_strain": _add_virulent_strain,
    "mutation": _add_mutation,
    "bioterrorist": _add_bioterrorist,
}


def late_game(random, **options):
    resolved = Game.new(seed=0, **options).options
    brink = "on_the_brink" in resolved.expansions
    pool = [*BASE_EVENTS, *BRINK_EVENTS * brink]
    events = pool if resolved.events is None else resolved.events
    position = late_position(random, resolved.pawns, events)
    if brink:
        _add_on_the_brink(position, random, resolved)
    return Game.from_position(position, seed=random.randrange(1 << 32), **options)
