"""Seeded play that reaches what uniform play from the deal hardly ever does: cures and shares."""

from pandemic_env import Game
from support.board import BASE_EVENTS, CITIES, CITIES_OF, COLOUR_OF, COLOURS

# By a choice's first word. Flights are rare, so that hands fill up; a word not listed weighs 6.
_WEIGHTS = {"cure": 60, "treat": 12, "drive": 2, "direct": 0.3, "pass": 4, "wait": 1, "event": 1.5}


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


def late_game(random, **options):
    resolved = Game.new(seed=0, **options).options
    events = BASE_EVENTS if resolved.events is None else resolved.events
    position = late_position(random, resolved.pawns, events)
    return Game.from_position(position, seed=random.randrange(1 << 32), **options)
