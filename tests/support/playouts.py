"""Seeded play that reaches what uniform play from the deal hardly ever does: cures and shares."""

from collections import Counter

from pandemic_env import Game
from support.board import (
    BASE_EVENTS,
    BASE_ROLES,
    BONUS_CARDS,
    BRINK_EVENTS,
    BRINK_ROLES,
    CITIES,
    CITIES_OF,
    COLOUR_OF,
    COLOURS,
    DISHES,
    LAB_EVENTS,
    LAB_ROLES,
    LAB_STRAIN_CARDS,
    MUTATION_CARDS,
    MUTATION_EVENTS,
    SEQUENCES,
    STRAIN_CARDS,
    spots,
)

# By a choice's first word. Flights are rare, so that hands fill up; a word not listed weighs 6.
_WEIGHTS = {"cure": 60, "treat": 12, "drive": 2, "direct": 0.3, "pass": 4, "wait": 1, "event": 1.5}
_WEIGHTS |= {"capture": 30, "sabotage": 30, "samples": 30, "return_sample": 0.5}
_WEIGHTS |= {"characterize": 30, "process": 30, "test": 40, "sequence": 3, "line_1": 20}
_PURPLE_CHALLENGES = {"mutation", "worldwide_panic", "bioterrorist"}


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


def _add_expansions(position, random, options):
    pool = [role for role in [*BASE_ROLES, *BRINK_ROLES, *LAB_ROLES] if role in options.role_pool]
    roles = options.roles or random.sample(pool, options.pawns)
    purple = _PURPLE_CHALLENGES & set(options.challenges)
    for seat, role in zip(position["players"], roles, strict=True):
        seat["role"] = role
        if role == "field_operative":
            colours = [*COLOURS, *["purple"] * len(purple)]
            seat["samples"] = {colour: random.choice([0, 2, 3, 3]) for colour in colours}
    if purple:
        _add_purple(position, random)
    for challenge in options.challenges:
        _CHALLENGES[challenge](position, random, options)


def _add_purple(position, random):
    """Nine cubes at most, near the pawns and on their cards. Sometimes it is all that is left."""
    status = random.choice(["active", "active", "active", "cured", "eradicated"])
    position["diseases"]["purple"] = status
    if status == "eradicated":
        return
    near = {name for seat in position["players"] for name in [seat["city"], *seat["hand"]]}
    near = [city for city in CITIES if city in near]
    for city in random.sample(near, min(len(near), random.randint(1, 3))):
        position["cubes"].setdefault(city, {})["purple"] = random.randint(1, 3)
    if status == "active" and random.random() < 0.2:
        position["diseases"] = dict.fromkeys(COLOURS, "cured") | position["diseases"]


def _add_virulent_strain(position, random, options):
    cards = [*STRAIN_CARDS, *LAB_STRAIN_CARDS * ("in_the_lab" in options.expansions)]
    cards = [card for card in cards if (card, options.mode) != ("hidden_pocket", "team")]
    cards = random.sample(cards, len(cards))
    colours = [*COLOURS, *["purple"] * 3 * ("worldwide_panic" in options.challenges)]
    deck = [cards.pop() if card == "epidemic" else card for card in position["player_deck"]]
    position["player_deck"] = deck
    if random.random() < 0.75:
        effects = cards[: random.randint(1, 4)]
        position["virulent_strain"] = {"colour": random.choice(colours), "effects": effects}


def _add_mutation(position, random, options):
    for card in MUTATION_EVENTS:
        position["player_deck"].insert(random.randrange(8), card)
    for card in MUTATION_CARDS:
        pile = random.choice(["infection_deck", "infection_discard", "infection_bottom"])
        position.setdefault(pile, []).append(card)


def _add_bioterrorist(position, random, options):
    face_down = [city for city in CITIES if city not in position["infection_discard"]]
    city = random.choice([None, random.choice(CITIES), *position["stations"][:3]])
    hand = random.sample(face_down, random.choice([0, 2, 4, 7]))
    position["bioterrorist"] = {"city": city, "hand": hand, "captured": city is None}


def _add_lab(position, random, options):
    """Cubes in most dishes, and lines at every stage, often for the colour of a hand."""
    purple = _PURPLE_CHALLENGES & set(options.challenges)
    spare = Counter(dict.fromkeys(COLOURS, 24) | ({"purple": 12} if purple else {}))
    for cubes in position["cubes"].values():
        spare.subtract(cubes)

    def take(wanted):
        taken = Counter(wanted) & spare
        spare.subtract(taken)
        return dict(taken)

    if (lair := position.get("bioterrorist", {}).get("city")) and random.random() < 0.6:
        position["stations"] = sorted({lair, position["stations"][0]})  # for Sabotage to bite
    held = [COLOUR_OF[c] for seat in position["players"] for c in seat["hand"] if c in CITIES]
    uncured = [c for c in [*held, *spare] if position["diseases"].get(c, "active") == "active"]
    lines = {}
    for colour in random.choices(uncured, k=min(2, len(position["stations"]))):
        fitting = [name for name, (vials, _) in SEQUENCES.items() if colour in vials]
        free = [name for name in fitting if all(name != o["sequence"] for o in lines.values())]
        if colour not in lines:
            lines[colour] = _line(position, random, random.choice(free), colour, take)
    dishes = {dish: take(random.choices([*spare], k=random.randrange(4))) for dish in DISHES}
    position["lab"] = {"lines": [*lines.values()], "dishes": dishes}


def _line(position, random, sequence, colour, take):
    cards = [card for card in position["player_deck"] if card in CITIES_OF.get(colour, CITIES)]
    stage = min(random.choice([0, 1, 2, 2, 2]), len(cards))
    if stage == 0:
        return {"sequence": sequence}
    position["player_deck"] = [c for c in position["player_deck"] if c not in cards[:stage]]
    wanted = spots(sequence, colour)
    if random.random() < 0.4:
        wanted = {c: random.randint(0, number) for c, number in wanted.items()}
    played = dict(zip(["characterized", "tested"], cards[:stage], strict=False))
    return {"sequence": sequence, "colour": colour, "cubes": take(wanted), **played}


def _add_teams(position, random):
    """A station for each team where a pawn stands, and Bonus cards in hands and in the deck."""
    seats, diseases = position["players"], position["diseases"]
    cities = dict.fromkeys([*(seat["city"] for seat in seats), *random.sample(CITIES, 3)])
    position["teams"] = [{"station": city} for city in [*cities][: len(seats) // 2]]
    for card in random.sample(BONUS_CARDS * 2, 7):
        pile = random.choice([*(s["hand"] for s in seats if len(s["hand"]) < 7), None])
        pile = position["player_deck"] if pile is None else pile
        pile.insert(random.randint(0, len(pile)), card)
    eradicated = [colour for colour in COLOURS if diseases.get(colour) == "eradicated"]
    if len(eradicated) == 3:
        del diseases[eradicated[0]]


_CHALLENGES = {
    "lab": _add_lab,
    "worldwide_panic": _add_mutation,
    "virulent_strain": _add_virulent_strain,
    "mutation": _add_mutation,
    "bioterrorist": _add_bioterrorist,
}


def late_game(random, **options):
    resolved = Game.new(seed=0, **options).options
    pool = [e for e in [*BASE_EVENTS, *BRINK_EVENTS, *LAB_EVENTS] if e in resolved.event_pool]
    events = pool if resolved.events is None else resolved.events
    solo = resolved.mode == "solo"
    position = late_position(random, resolved.pawns + solo, events)
    if solo:
        position["cdc"] = {"hand": position["players"].pop()["hand"]}
    if resolved.expansions:
        _add_expansions(position, random, resolved)
    if resolved.mode == "team":
        _add_teams(position, random)
    return Game.from_position(position, seed=random.randrange(1 << 32), **options)
