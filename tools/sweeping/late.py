"""Late positions, from which random play reaches what it hardly ever does from the deal."""

from collections import Counter
from random import Random
from typing import Any

from pandemic_env.board.data import emergencies
from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.cards import MUTATION_EVENT_NAMES
from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.lab import DISH_NAMES, SEQUENCE_NAMES
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES, SPACE_NAMES, colour_of
from pandemic_env.board.options import BoardOptions
from pandemic_env.board.positions.in_the_lab import cube_counts
from pandemic_env.board.rules.variant import variant_of
from pandemic_env.core import tally
from pandemic_env.core.named import names_in

Position = dict[str, Any]

_COLOURS = COLOUR_NAMES[:4]
_COLOUR_OF = {name: COLOUR_NAMES[colour_of(space)] for space, name in enumerate(SPACE_NAMES)}
_CITIES_OF = {colour: [c for c in CITY_NAMES if _COLOUR_OF[c] == colour] for colour in _COLOURS}
_BASE_EVENTS = EVENTS.pool(())


def late_position(random: Random, players: int, events: list[str] = _BASE_EVENTS) -> Position:
    """Pawns close together near stations, full hands that lean to one colour, and some cures."""
    stations = random.sample(CITY_NAMES, random.choice([1, 3, 5, 6, 6]))
    haunts = [*stations[:2], random.choice(CITY_NAMES)]
    cards = random.sample([*CITY_NAMES, *events], len(CITY_NAMES) + len(events))
    seats = [{"city": random.choice(haunts), "hand": _hand(random, cards)} for _ in range(players)]
    discards = [cards.pop() for _ in range(random.randrange(len(cards) // 2))]
    deck = [*cards, *["epidemic"] * random.randint(1, 3)]
    cured = random.sample(_COLOURS, random.choice([0, 1, 2, 3, 3]))
    stricken = [city for city in random.sample(CITY_NAMES, 12) if city not in haunts]
    cubes = _cubes(random, [*stricken, *(city for city in haunts if _COLOUR_OF[city] not in cured)])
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
        "infection_discard": random.sample(CITY_NAMES, random.randrange(8)),
    }


def _hand(random: Random, cards: list[str]) -> list[str]:
    suit = _CITIES_OF[random.choice(_COLOURS)]
    hand = [card for card in cards if card in suit][: random.randint(2, 6)]
    hand += [card for card in cards if card not in _COLOUR_OF][: random.randint(0, 1)]
    cards[:] = [card for card in cards if card not in hand]
    return hand


def _cubes(random: Random, cities: list[str]) -> dict[str, dict[str, int]]:
    """Seven cities of a colour at most, so that its 24 cubes suffice."""
    kept = [[city for city in cities if city in suit][:7] for suit in _CITIES_OF.values()]
    return {city: {_COLOUR_OF[city]: random.randint(1, 3)} for suit in kept for city in suit}


def late_position_for(random: Random, options: BoardOptions) -> Position:
    """A late position with the keys and the cards of all the rules that are on."""
    variant = variant_of(options)
    position = late_position(random, variant.players, options.event_pool)
    if variant.solo:
        position["cdc"] = {"hand": position["players"].pop()["hand"]}
    _add_roles(position, random, options)
    if random.random() < 0.5:
        _ready_a_cure(position, random)
    if variant.colours > len(_COLOURS):
        _add_purple(position, random, options)
    if random.random() < 0.3:
        _ready_an_eradication(position, random)
    for rules, add in _ADDITIONS.items():
        if rules in options.rules_on:
            add(position, random, options)
    if variant.bonus_cards:
        _add_bonus_cards(position, random, options)
    _eradicate_what_is_gone(position, options)
    _cut_piles(position, random)
    return position


def _add_roles(position: Position, random: Random, options: BoardOptions) -> None:
    roles = options.roles or random.sample(options.role_pool, options.pawns)
    colours = COLOUR_NAMES[: variant_of(options).colours - ("superbug" in options.challenges)]
    for seat, role in zip(position["players"], roles, strict=True):
        seat["role"] = role
        if role == "field_operative":
            seat["samples"] = {colour: random.choice([0, 2, 2, 3]) for colour in colours}


def _ready_a_cure(position: Position, random: Random) -> None:
    """Put a player at a station with about enough cards, or with those of a mixed cure."""
    seat = random.choice(position["players"])
    seat["city"] = position["stations"][0]
    colour = random.choice([c for c in _COLOURS if c not in position["diseases"]])
    wanted = [colour] * random.choice([4, 5, 5, 6])
    if seat["role"] in ("gene_splicer", "virologist"):
        wanted = [colour, colour, *_COLOURS, random.choice(_COLOURS)]
    deck = position["player_deck"]
    deck += seat["hand"]
    seat["hand"] = []
    for suit in wanted:
        seat["hand"] += [c for c in deck if c in _CITIES_OF[suit] and c not in seat["hand"]][:1]
    deck[:] = [card for card in deck if card not in seat["hand"]]


def _add_purple(position: Position, random: Random, options: BoardOptions) -> None:
    """Nine cubes at most, near the pawns and on their cards. Sometimes it is all that is left."""
    cured = ["cured"] * (3 if "superbug" in options.challenges else 1)
    status = random.choice(["active", "active", "active", *cured, "eradicated"])
    if status != "active":
        position["diseases"]["purple"] = status
    if status == "eradicated":
        return
    near = {name for seat in position["players"] for name in [seat["city"], *seat["hand"]]}
    cities = [city for city in CITY_NAMES if city in near]
    # In a Medic's city they might go at once, and the game be won before it starts.
    cities = [city for city in cities if city not in _medics_city(position)] or ["lima", "osaka"]
    for city in random.sample(cities, min(len(cities), random.randint(1, 3))):
        position["cubes"].setdefault(city, {})["purple"] = random.randint(1, 3)
    if (status == "active" or "superbug" in options.challenges) and random.random() < 0.2:
        position["diseases"] = dict.fromkeys(_COLOURS, "cured") | position["diseases"]


def _ready_an_eradication(position: Position, random: Random) -> None:
    """Leave a cured disease its last cube, under a pawn, and the other cured colours none."""
    diseases = position["diseases"]
    cities = [s["city"] for s in position["players"] if s["city"] not in _medics_city(position)]
    if not (cities and diseases):
        return
    last = "purple" if "purple" in diseases else random.choice([*diseases])
    for colour in diseases:
        for cubes in position["cubes"].values():
            cubes.pop(colour, None)
    diseases[last] = "cured"
    position["cubes"].setdefault(random.choice(cities), {})[last] = 1


def _medics_city(position: Position) -> list[str]:
    return [seat["city"] for seat in position["players"] if seat["role"] == "medic"]


def _add_virulent_strain(position: Position, random: Random, options: BoardOptions) -> None:
    variant = variant_of(options)
    cards = names_in(variant.strain_pool, STRAIN_CARDS.names)
    random.shuffle(cards)
    deck = [cards.pop() if card == "epidemic" else card for card in position["player_deck"]]
    position["player_deck"] = deck
    if random.random() < 0.75:
        colour = random.choice([*_COLOURS, *["purple"] * 3 * variant.major_purple])
        position["virulent_strain"] = {"colour": colour, "effects": cards[: random.randint(1, 4)]}
    gone = [colour for colour in _COLOURS if position["diseases"].get(colour) == "eradicated"]
    if gone and "hidden_pocket" in deck:
        position["virulent_strain"] = {"colour": gone[0], "effects": []}
        deck.insert(0, deck.pop(deck.index("hidden_pocket")))


def _add_mutation(position: Position, random: Random, options: BoardOptions) -> None:
    for card in MUTATION_EVENT_NAMES:
        position["player_deck"].insert(random.randrange(8), card)
    _add_purple_cards(position, random, options)


def _add_purple_cards(position: Position, random: Random, options: BoardOptions) -> None:
    for card in variant_of(options).infection_names[len(CITY_NAMES) :]:
        pile = random.choice(["infection_deck", "infection_discard", "infection_bottom"])
        position.setdefault(pile, []).append(card)


def _face_down(position: Position) -> list[str]:
    away = [*position["infection_discard"], *position.get("bioterrorist", {}).get("hand", [])]
    return [city for city in CITY_NAMES if city not in away]


def _add_bioterrorist(position: Position, random: Random, options: BoardOptions) -> None:
    city = random.choice([None, random.choice(CITY_NAMES), *position["stations"][:3]])
    hand = random.sample(_face_down(position), random.choice([0, 2, 4, 7]))
    position["bioterrorist"] = {"city": city, "hand": hand, "captured": city is None}
    if city and "lab" in options.challenges and random.random() < 0.6:
        position["stations"] = sorted({city, position["stations"][0]})  # for Sabotage to bite


def _add_hinterlands(position: Position, random: Random, options: BoardOptions) -> None:
    """Cubes there, and sometimes two pawns to share cards, or a station."""
    hinterlands = SPACE_NAMES[len(CITY_NAMES) :]
    for space in hinterlands:
        colour = _COLOUR_OF[space]
        cubes = min(random.randrange(4), _supply(position, options)[colour])
        if cubes and position["diseases"].get(colour) != "eradicated":
            position["cubes"][space] = {colour: cubes}
    camp = random.choice(hinterlands)
    for seat in position["players"][-2:]:
        if seat["role"] == "veterinarian" or random.random() < 0.25:
            seat["city"] = camp
    if len(position["stations"]) < 6 and random.random() < 0.3:
        position["stations"].append(camp)


def _add_quarantines(position: Position, random: Random, options: BoardOptions) -> None:
    colonel = any(seat["role"] == "colonel" for seat in position["players"])
    spaces = sorted({*position["cubes"], *position["stations"]})
    marked = random.sample(spaces, min(len(spaces), random.randint(0, 6 if colonel else 4)))
    position["quarantines"] = {space: random.randint(1, 2) for space in marked}


def _add_emergency_events(position: Position, random: Random, options: BoardOptions) -> None:
    """Several near the top of the deck, so that they meet, and often some in force."""
    names = emergencies.EMERGENCIES.names
    effects = [random.choice(names_in(emergencies.CONTINUING, names))]
    effects += names_in(emergencies.LASTING & ~emergencies.CONTINUING, names)
    effects = [card for card in effects if random.random() < 0.3]
    position["emergency_events"] = {"effects": effects}
    if "patient_zero" in effects:
        position["emergency_events"]["patient_zero"] = random.choice(_face_down(position))
    for seat in _hands(position):
        while len(seat["hand"]) > _hand_limit(position):
            position["player_discard"].append(seat["hand"].pop())
    for card in random.sample([card for card in names if card not in effects], 4):
        position["player_deck"].insert(random.randrange(10), card)


def _hands(position: Position) -> list[dict[str, Any]]:
    return [*position["players"], *filter(None, [position.get("cdc")])]


def _hand_limit(position: Position) -> int:
    return 7 - ("limited_options" in position.get("emergency_events", {}).get("effects", []))


def _add_superbug(position: Position, random: Random, options: BoardOptions) -> None:
    """After the cure, factories under the pawns, and sometimes nearly every dose in use."""
    _add_purple_cards(position, random, options)
    if "purple" not in position["diseases"]:
        return
    stations = position["stations"]
    sites = random.sample(stations, random.randint(1, min(4, len(stations))))
    position["stations"] = [city for city in stations if city not in sites]
    holders = [*sites, *range(options.pawns)]
    doses = Counter(random.choices(holders, k=random.choice([2, 6, 22, 24])))
    position["superbug"] = {"factories": {site: doses[site] for site in sites}}
    for index, seat in enumerate(position["players"]):
        seat["doses"] = doses[index]


def _supply(position: Position, options: BoardOptions) -> Counter[str]:
    variant = variant_of(options)
    supply = Counter(dict(zip(COLOUR_NAMES[: variant.colours], variant.cubes, strict=False)))
    for cubes in [*position["cubes"].values(), *(s.get("samples") for s in position["players"])]:
        supply.subtract(cubes)
    return supply


def _add_lab(position: Position, random: Random, options: BoardOptions) -> None:
    """Cubes in most dishes, and lines at every stage, often for the colour of a hand."""
    spare = _supply(position, options)
    if "superbug" in options.challenges:
        spare["purple"] -= 1
    held = [_COLOUR_OF[c] for seat in _hands(position) for c in seat["hand"] if c in _COLOUR_OF]
    uncured = [colour for colour in [*held, *spare] if colour not in position["diseases"]]
    lines: dict[str, dict[str, Any]] = {}
    for colour in random.choices(uncured, k=min(2, len(position["stations"]), len(uncured))):
        if colour not in lines:
            taken = [line["sequence"] for line in lines.values()]
            lines[colour] = _line(position, random, options, colour, taken)
            if "cubes" in lines[colour]:
                lines[colour]["cubes"] = _take(spare, lines[colour]["cubes"])
    heaps = {dish: random.choices([*spare], k=random.randrange(4)) for dish in DISH_NAMES}
    dishes = {dish: _take(spare, heap) for dish, heap in heaps.items()}
    position["lab"] = {"lines": [*lines.values()], "dishes": dishes}
    if random.random() < 0.05:
        _leave_one_unseen(position)


def _take(spare: Counter[str], wanted: Any) -> dict[str, int]:
    taken = Counter(wanted) & spare
    spare.subtract(taken)
    return dict(taken)


def _line(
    position: Position, random: Random, options: BoardOptions, colour: str, taken: list[str]
) -> dict[str, Any]:
    cure = COLOUR_NAMES.index(colour)
    printed = dict(zip(SEQUENCE_NAMES, variant_of(options).printed.sequences, strict=True))
    name = random.choice([n for n in printed if printed[n].vials >> cure & 1 and n not in taken])
    cards = [c for c in position["player_deck"] if c in _CITIES_OF.get(colour, CITY_NAMES)]
    stage = min(random.choice([0, 1, 2, 2, 2]), len(cards))
    if stage == 0:
        return {"sequence": name}
    position["player_deck"] = [c for c in position["player_deck"] if c not in cards[:stage]]
    wanted = cube_counts(printed[name].spots(cure))
    if random.random() < 0.4:
        wanted = {c: random.randint(0, number) for c, number in wanted.items()}
    played = dict(zip(["characterized", "tested"], cards[:stage], strict=False))
    return {"sequence": name, "colour": colour, "cubes": wanted, **played}


def _leave_one_unseen(position: Position) -> None:
    """Let an uncured colour never have appeared, with the Player deck about to run out."""
    for colour in [c for c in _COLOURS if c not in position["diseases"]][:1]:
        for cubes in position["cubes"].values():
            cubes.pop(colour, None)
        position["lab"]["never_appeared"] = [colour]
        deck = position["player_deck"]
        position["player_discard"] += [card for card in deck[2:] if card in _COLOUR_OF]
        del deck[2:]


def _add_teams(position: Position, random: Random, options: BoardOptions) -> None:
    """A station for each team, where a pawn stands if it can."""
    cities = [*(seat["city"] for seat in position["players"]), *random.sample(CITY_NAMES, 3)]
    sites = [city for city in dict.fromkeys(cities) if city in CITY_NAMES]
    position["teams"] = [{"station": city} for city in sites[: options.players // 2]]


def _add_bonus_cards(position: Position, random: Random, options: BoardOptions) -> None:
    box = [BONUS_NAMES[card] for card in tally.listed(variant_of(options).printed.bonus_cards)]
    for card in random.sample(box, 7):
        roomy = [s["hand"] for s in _hands(position) if len(s["hand"]) < _hand_limit(position)]
        pile = random.choice([*roomy, position["player_deck"]])
        pile.insert(random.randint(0, len(pile)), card)


def _eradicate_what_is_gone(position: Position, options: BoardOptions) -> None:
    """A cured colour with no cubes is eradicated. In a team game a third would have won."""
    diseases, gone = position["diseases"], []
    cubes = {
        city: counts
        for city, counts in position["cubes"].items()
        if city not in _medics_city(position)
    }
    for colour in diseases:
        if not any(colour in counts for counts in cubes.values()):
            gone.append(colour)
            for counts in position["cubes"].values():
                counts.pop(colour, None)
    diseases |= dict.fromkeys(gone, "eradicated")
    if options.mode == "team":
        for colour in [colour for colour in gone if colour != "purple"][2:]:
            del diseases[colour]


def _cut_piles(position: Position, random: Random) -> None:
    size = len(position["player_deck"]) // 3
    if size:
        position["player_piles"] = [random.randint(1, size) for _ in range(random.randrange(3))]


# The lab comes last, since it takes the cubes that are left.
_ADDITIONS = {
    "virulent_strain": _add_virulent_strain,
    "mutation": _add_mutation,
    "worldwide_panic": _add_mutation,
    "bioterrorist": _add_bioterrorist,
    "hinterlands": _add_hinterlands,
    "quarantines": _add_quarantines,
    "emergency_events": _add_emergency_events,
    "superbug": _add_superbug,
    "team": _add_teams,
    "lab": _add_lab,
}
