"""What the players can work out about the Bio-Terrorist, against brute force."""

from collections import Counter
from functools import cache
from itertools import chain, pairwise, permutations, product
from random import Random

import pytest

from pandemic_env.board.options import resolve
from secrecy.evidence import HIM, pawn_cities
from secrecy.routes import Place, manhunt, map_of
from secrecy.stories import dealt_start, late_start, lively_choice, tell
from support.board import BLACK, CITIES, HINTERLANDS
from support.games import by_city, game_at, last_infection_cards, play, player, seen


def close_chase(moment, random):
    """Both sides keep near each other, so that he is often spotted and captured."""
    him, pawns = moment.position["bioterrorist"], pawn_cities(moment.position)
    quarry = pawns if moment.agent == HIM else {him["city"]} - {None}
    links = map_of(moment.game.options)
    near = {*quarry, *chain.from_iterable(links[city] for city in quarry)}
    closing = [word for word in moment.choices if word.split()[-1] in near]
    if closing and moment.prompt != "cure" and random.random() < 0.4:
        return random.choice(closing)
    return lively_choice(moment, random)


def wild_chase(moment, random):
    """He makes for the Hinterlands, and infects them."""
    wild = [word for word in moment.choices if word.split()[-1] in (*HINTERLANDS, "charter")]
    if moment.position["bioterrorist"]["city"] in HINTERLANDS:
        wild = [word for word in moment.choices if word.startswith(("infect_locally", "direct"))]
    if wild and random.random() < 0.6:
        return random.choice(wild)
    return close_chase(moment, random)


@cache
def hunts():
    """Each moment of some short games, with the places where he could be then."""
    games = []
    for seed in range(36):
        random, wild = Random(seed), seed >= 30
        challenges = ["bioterrorist", *["hinterlands"] * wild]
        options = resolve("bioterrorist", players=3, challenges=challenges)
        chase = wild_chase if wild else close_chase if seed % 3 else lively_choice
        start = (dealt_start, late_start)[seed % 2](options, random)
        story = tell(start, random, chase, turns=6)
        games.append([(moment, set(hunt.routes)) for moment, hunt in manhunt(story, random)])
    return games


def spaces(plane):
    return {space for space, value in zip([*CITIES, *HINTERLANDS], plane, strict=True) if value}


def cities(places):
    return {place.city for place in places} - {None}


def test_the_cities_where_he_could_be_equal_a_brute_force_enumeration():
    for moment, places in chain.from_iterable(hunts()):
        for agent in moment.game.agents:
            suspects = spaces(seen(moment.game, agent)["suspects"])
            assert suspects == cities(places), moment.game.log()


def test_the_enumerated_games_hold_every_kind_of_evidence():
    verbs = Counter()
    for moment, _ in chain.from_iterable(game[:-1] for game in hunts()):
        verb, city = moment.choice.split()[0], moment.position["bioterrorist"]["city"]
        if moment.agent == HIM or verb == "capture":
            verbs[verb, "spotted" if city in pawn_cities(moment.position) else "unseen"] += 1
    anywhere = product(["drive", "direct", "charter", "draw", "pass"], ["spotted", "unseen"])
    unseen = product(["infect_locally", "infect_remotely", "sabotage", "escape"], ["unseen"])
    assert [kind for kind in (*anywhere, *unseen, ("capture", "spotted")) if not verbs[kind]] == []


def test_the_enumerated_games_take_him_into_the_hinterlands_and_out():
    deeds = set()
    for (before, _), (after, _) in chain.from_iterable(map(pairwise, hunts())):
        ends = [m.position["bioterrorist"]["city"] in HINTERLANDS for m in (before, after)]
        if before.agent == HIM:
            charters = before.prompt == "bioterrorist_charter"
            deeds.add(("charter" if charters else before.choice.split()[0], *ends))
    wanted = {("drive", False, True), ("drive", True, False), ("charter", False, True)}
    assert deeds >= wanted | {("direct", True, False), ("infect_locally", True, True)}


def test_a_waiting_player_notices_neither_a_hidden_drive_nor_a_move_half_made():
    checked = Counter()
    for (before, _), (after, _) in chain.from_iterable(map(pairwise, hunts())):
        if before.agent == after.agent == HIM and before.game.turns == after.game.turns:
            ends = {moment.position["bioterrorist"]["city"] for moment in (before, after)}
            drove = before.choice.startswith("drive") and not ends & pawn_cities(after.position)
            if drove or after.prompt not in ("bioterrorist_action", "bioterrorist_hand_limit"):
                checked[drove] += 1
                assert before.game.view("player_0").key() == after.game.view("player_0").key()
                assert before.game.log("player_0") == after.game.log("player_0")
    assert min(checked[True], checked[False]) >= 20


def test_a_sampled_world_fits_the_evidence():
    for seed, (moment, places) in enumerate(chain.from_iterable(hunts())):
        if places and moment.agent:
            view = moment.game.view("player_0")
            world = view.sample_world(seed)
            position, true = world.position(), moment.position
            him = position["bioterrorist"]
            assert Place(him["city"], him.get("actions", 0), him.get("drives", 0)) in places
            assert len(him["hand"]) == len(true["bioterrorist"]["hand"])
            face_down = [*true["bioterrorist"]["hand"], *true["infection_deck"]]
            assert sorted([*him["hand"], *position["infection_deck"]]) == sorted(face_down)
            assert world.view("player_0").key() == view.key()


def test_sampled_worlds_reach_every_city_where_he_could_be():
    moments = [pair for pair in chain.from_iterable(hunts()) if len(cities(pair[1])) > 1]
    for moment, places in Random(0).sample(moments, 40):
        view, unreached = moment.game.view("player_0"), cities(places)
        for seed in range(20 * len(unreached)):
            unreached -= spaces(seen(view.sample_world(seed), HIM)["bioterrorist_city"])
            if not unreached:
                break
        assert not unreached


CARDS = BLACK[:8]


def hands_that_fit(orders, happenings):
    """`None` is a draw of his; a card comes off the deck face up, or with `-` from his hand."""
    hands = set()
    for order in orders:
        deck, hand = iter(order), set()
        for happening in happenings:
            if happening is None:
                hand.add(next(deck))
            elif happening[0] == "-" and happening[1:] in hand:
                hand.remove(happening[1:])
            elif happening[0] == "-" or next(deck) != happening:
                break
        else:
            hands.add(frozenset(hand))
    return hands


@pytest.mark.parametrize("forecast", [False, True])
@pytest.mark.parametrize("layers", [[1, 3, 4], [3, 2, 3], [2, 5, 1], [5, 3]])
def test_sampled_hands_are_just_those_that_fit_the_layers_and_his_discards(layers, forecast):
    edges = pairwise([sum(layers[:index]) for index in range(len(layers) + 1)])
    shuffles = product(*(permutations(CARDS[top:bottom]) for top, bottom in edges))
    orders = {tuple(chain(*shuffle)) for shuffle in shuffles}
    game = game_at(
        player(),
        player(hand=["forecast"] * forecast),
        **last_infection_cards(CARDS),
        **{"infection_layers": layers, "effects": ["one_quiet_night"], "turn": 1},
        **{"bioterrorist": {"city": "lima"}, "challenges": ["bioterrorist"], "hands": "private"},
    )
    if forecast:
        play(game, f"event forecast {' '.join(CARDS[:6])}")
        parts = {(frozenset(order[:6]), order[6:]) for order in orders}
        orders = {(*top, *rest) for cards, rest in parts for top in permutations(cards)}
    play(game, "player_1: pass", "draw", "draw", "pass", "player_0: pass")
    play(game, "draw", f"infect_remotely {CARDS[1]}", "pass")
    possible = hands_that_fit(orders, [None, None, CARDS[2], CARDS[3], None, f"-{CARDS[1]}"])
    view = game.view("player_0")
    worlds = (view.sample_world(seed).position() for seed in range(30 * len(possible)))
    assert {frozenset(world["bioterrorist"]["hand"]) for world in worlds} == possible
    suspected = by_city(seen(game, "player_0")["bioterrorist_hand"])
    assert suspected == {
        card: 1 + all(card in hand for hand in possible) for card in frozenset().union(*possible)
    }
