"""Moves that take several ids reach just the outcomes that a naive reading of the rules lists."""

from itertools import combinations, permutations

import pytest

from support.board import BLUE, CITIES, NEIGHBOURS, RED, cities_except
from support.games import (
    actions_left,
    choices,
    city_of,
    endings_of_move,
    game_at,
    hand,
    pile,
    player,
)

SIX_STATIONS = ["atlanta", "lima", "cairo", "tokyo", "delhi", "lagos"]


def outcomes(game, first_pick, feature, cost):
    endings = endings_of_move(game, first_pick)
    assert {actions_left(ending) for ending in endings} == {4 - cost}
    return {feature(ending) for ending in endings}


def pawns(game):
    return tuple(city_of(game, seat) for seat in range(len(game.agents)))


def hands(game):
    return tuple(frozenset(hand(game, seat)) for seat in range(len(game.agents)))


def stations(game):
    return frozenset(pile(game, "stations"))


def pawns_and_spent(game):
    return pawns(game), *pile(game, "player_discard")


def moved(cities, seat, city):
    return (*cities[:seat], city, *cities[seat + 1 :])


def test_charter_flight():
    game = game_at(player(hand=["atlanta", "lima"]))
    expected = {((city, "santiago"), "atlanta") for city in cities_except("atlanta")}
    assert outcomes(game, "charter", pawns_and_spent, 1) == expected


def test_build_with_six_stations_out():
    game = game_at(player(None, "paris", ["paris"]), stations=SIX_STATIONS)
    expected = {frozenset([*kept, "paris"]) for kept in combinations(SIX_STATIONS, 5)}
    assert outcomes(game, "build", stations, 1) == expected


@pytest.mark.parametrize(("role", "needed"), [("medic", 5), ("scientist", 4)])
@pytest.mark.parametrize("held", [5, 6])
def test_discover_a_cure(role, needed, held):
    game = game_at(player(role, hand=[*BLUE[:held], RED[0]]))
    spent = outcomes(game, "cure", lambda ending: frozenset(pile(ending, "player_discard")), 1)
    assert spent == set(map(frozenset, combinations(BLUE[:held], needed)))


@pytest.mark.parametrize("turn", range(4))
@pytest.mark.parametrize("holder", range(3))
def test_give_and_take(turn, holder):
    roles = ["medic", "researcher", "scientist", "dispatcher"]
    cities = ["paris", "paris", "paris", "lima"]
    held = [{"cairo"}, {"tokyo", "delhi"}, {"essen"}, {"lima"}]
    held[holder].add("paris")
    game = game_at(*map(player, roles, cities, held), turn=turn)
    for verb, pairs in [
        ("give", [(turn, o) for o in range(4)]),
        ("take", [(o, turn) for o in range(4)]),
    ]:
        expected = {
            tuple(frozenset(c ^ {card} if n in (giver, taker) else c) for n, c in enumerate(held))
            for giver, taker in pairs
            for card in held[giver]
            if giver != taker and cities[giver] == cities[taker]
            if card == cities[giver] or roles[giver] == "researcher"
        }
        assert (outcomes(game, verb, hands, 1) if verb in choices(game) else set()) == expected


@pytest.mark.parametrize(
    "cities",
    [("atlanta", "paris", "lima"), ("lima", "lima", "lima"), ("paris", "cairo", "cairo")],
)
def test_dispatcher(cities):
    held = ["paris", "tokyo", "cairo"]
    seats = map(player, ["dispatcher", "medic", "scientist"], cities, [held, ["lima"], []])
    game = game_at(*seats, stations=SIX_STATIONS[:3])
    expected = set()
    for seat, start in enumerate(cities):
        ways = [(city,) for city in cities]
        if seat:
            ways += [(city,) for city in NEIGHBOURS[start]]
            ways += [(city,) for city in SIX_STATIONS[:3] if start in SIX_STATIONS[:3]]
            ways += [(city, city) for city in held]
            ways += [(city, start) for city in CITIES if start in held]
        expected |= {(moved(cities, seat, end), *card) for end, *card in ways if end != start}
    assert outcomes(game, "dispatch", pawns_and_spent, 1) == expected


def test_operations_expert():
    game = game_at(player("operations_expert", hand=["lima", "atlanta", "airlift"]))
    cities = cities_except("atlanta")
    expected = {((city, "santiago"), card) for city in cities for card in ["lima", "atlanta"]}
    assert outcomes(game, "operations_flight", pawns_and_spent, 1) == expected


def test_contingency_planner():
    game = game_at(player("contingency_planner"), player_discard=["airlift", "forecast", "lima"])
    stored = outcomes(game, "retrieve", lambda end: end.position()["players"][0]["stored_event"], 1)
    assert stored == {"airlift", "forecast"}


def test_airlift():
    cities = ("paris", "lima", "paris")
    game = game_at(*map(player, [None] * 3, cities, [[], ["airlift"], []]), turn=1)
    expected = {moved(cities, seat, city) for seat in range(3) for city in CITIES} - {cities}
    assert outcomes(game, "event airlift", pawns, 0) == expected


def test_forecast():
    game = game_at(player(hand=["forecast"]), infection_deck=BLUE)
    orders = outcomes(
        game, "event forecast", lambda e: tuple(e.position()["infection_deck"][:7]), 0
    )
    assert orders == {(*order, BLUE[6]) for order in permutations(BLUE[:6])}


@pytest.mark.parametrize("built", [2, 6])
def test_government_grant(built):
    before = SIX_STATIONS[:built]
    game = game_at(player(hand=["government_grant"]), stations=before)
    kept = list(combinations(before, min(built, 5)))
    expected = {frozenset([*old, new]) for old in kept for new in cities_except(*before)}
    assert outcomes(game, "event government_grant", stations, 0) == expected


def test_resilient_population():
    game = game_at(player(hand=["resilient_population"]), infection_discard=BLUE[:4])
    left = outcomes(
        game, "event resilient_population", lambda e: frozenset(pile(e, "infection_discard")), 0
    )
    assert left == set(map(frozenset, combinations(BLUE[:4], 3)))
