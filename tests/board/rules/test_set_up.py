from collections import Counter
from itertools import accumulate, pairwise

import pytest
from scipy.stats import chisquare

from pandemic_env import Game
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.options import CHALLENGES
from support.board import BASE_EVENTS, BASE_ROLES, CITIES, COLOUR_OF, POPULATION
from support.games import by_city, game_at, hand, seen

# The 53 cards less the hands, split as evenly as can be, and then an Epidemic in each pile.
PILES_FROM_THE_TOP = {
    (2, 4): [13, 12, 12, 12],
    (2, 5): [10, 10, 10, 10, 10],
    (2, 6): [9, 9, 9, 8, 8, 8],
    (3, 4): [12, 12, 12, 12],
    (3, 5): [10, 10, 10, 10, 9],
    (3, 6): [9, 9, 8, 8, 8, 8],
    (4, 4): [13, 12, 12, 12],
    (4, 5): [10, 10, 10, 10, 10],
    (4, 6): [9, 9, 9, 8, 8, 8],
}


def dealt(*hands):
    """A four-player game with these hands."""
    cards = [card for cards in hands for card in cards]
    return Game.new(seed=0, chance={"player_cards": [cards]})


def test_pawns_and_one_station_start_in_atlanta_with_every_marker_at_its_start():
    game = Game.new(seed=1)
    position = game.position()
    assert [seat["city"] for seat in position["players"]] == ["atlanta"] * 4
    assert position["stations"] == ["atlanta"]
    assert (position["outbreaks"], position["infection_marker"]) == (0, 0)
    assert (position["diseases"], position["player_discard"]) == ({}, [])
    assert (game.turns, position["actions_left"], game.result) == (1, 4, None)


def test_nine_cities_take_three_two_and_one_cubes_in_the_order_drawn():
    nine = CITIES[::5][:9]
    position = Game.new(seed=0, chance={"infection_deck": [nine]}).position()
    numbers = [3, 3, 3, 2, 2, 2, 1, 1, 1]
    assert position["cubes"] == {c: {COLOUR_OF[c]: n} for c, n in zip(nine, numbers, strict=True)}
    assert set(position["infection_discard"]) == set(nine)
    assert sorted(position["infection_deck"] + nine) == sorted(CITIES)


@pytest.mark.parametrize(("players", "cards"), [(2, 4), (3, 3), (4, 2)])
def test_hands_are_dealt_from_the_city_cards_and_five_events(players, cards):
    position = Game.new(seed=2, players=players).position()
    hands = [seat["hand"] for seat in position["players"]]
    assert [len(held) for held in hands] == [cards] * players
    everything = [card for pile in [*hands, position["player_deck"]] for card in pile]
    assert sorted(everything) == sorted([*CITIES, *BASE_EVENTS, *["epidemic"] * 5])


@pytest.mark.parametrize(("name", "epidemics"), [("introductory", 4), (None, 5), ("heroic", 6)])
def test_difficulty_sets_the_number_of_epidemics(name, epidemics):
    assert Game.new(name, seed=0).position()["player_deck"].count("epidemic") == epidemics


@pytest.mark.parametrize(("players", "epidemics"), PILES_FROM_THE_TOP)
def test_each_pile_hides_one_epidemic_anywhere_and_the_larger_piles_are_on_top(players, epidemics):
    edges = [0, *accumulate(PILES_FROM_THE_TOP[players, epidemics])]
    places = set()
    for seed in range(150):
        deck = Game.new(seed=seed, players=players, epidemics=epidemics).position()["player_deck"]
        assert all(deck[top:floor].count("epidemic") == 1 for top, floor in pairwise(edges))
        places |= {place for place, card in enumerate(deck) if card == "epidemic"}
    assert places == set(range(edges[-1]))


def test_each_player_gets_a_different_one_of_the_seven_roles_at_random():
    deals = [Game.new(seed=seed).position()["players"] for seed in range(700)]
    assert all(len({seat["role"] for seat in seats}) == 4 for seats in deals)
    for index in range(4):
        counts = Counter(seats[index]["role"] for seats in deals)
        assert set(counts) == set(BASE_ROLES)
        assert chisquare(list(counts.values())).pvalue > 0.001


def test_the_options_can_fix_the_roles_and_the_events():
    game = Game.new(seed=0, players=2, roles=["scientist", "medic"], events=["forecast"])
    position = game.position()
    assert [seat["role"] for seat in position["players"]] == ["scientist", "medic"]
    cards = {*position["player_deck"], *hand(game, 0), *hand(game, 1)}
    assert cards == {*CITIES, "forecast", "epidemic"}


def test_the_holder_of_the_most_populous_city_goes_first():
    game = dealt(["essen", "paris"], ["osaka", "seoul"], ["milan", "jakarta"], ["delhi", "lima"])
    assert (game.agent, game.position()["turn"]) == ("player_2", 2)


def test_every_population_ranks_as_printed():
    for lesser, greater in pairwise(sorted(CITIES, key=POPULATION.get)):
        cards = [*BASE_EVENTS[:3], lesser, BASE_EVENTS[3], greater, BASE_EVENTS[4], "essen"]
        if lesser != "essen" and POPULATION[lesser] < POPULATION[greater]:
            assert dealt(cards).position()["turn"] == 2


@pytest.mark.parametrize("tied", [("chicago", "lima"), ("lima", "chicago")])
def test_the_earliest_seat_goes_first_on_a_population_tie(tied):
    game = dealt(["essen", "osaka"], [tied[0], "milan"], ["miami", "sydney"], [tied[1], "london"])
    assert game.position()["turn"] == 1


def test_seats_with_no_city_card_never_go_first_ahead_of_one_with_any():
    cards = [*BASE_EVENTS, "essen", "osaka", "algiers"]
    game = Game.new(seed=0, players=2, chance={"player_cards": [cards]})
    assert game.position()["turn"] == 1


def test_purple_plays_no_part_without_its_challenge():
    tensors = seen(Game.new(seed=0), "player_0")
    assert not tensors["cubes"][4].any()
    assert (tensors["supply"][4], tensors["cured"][4], tensors["eradicated"][4]) == (0, 0, 0)
    assert tensors["supply"][:4].sum() == 4 * 24 - 18


@pytest.mark.parametrize(
    "options", [{}, {"challenges": ["bioterrorist"]}, {"mode": "team"}, {"mode": "solo"}], ids=str
)
def test_everyone_sees_both_discard_piles_even_with_private_hands(options):
    piles = {"player_discard": ["paris", "lima", "airlift"], "infection_discard": ["cairo"]}
    game = game_at(hands="private", **piles, **options)
    for agent in game.agents:
        tensors = seen(game, agent)
        assert set(by_city(tensors["player_discard"])) == {"paris", "lima"}
        assert set(by_city(tensors["infection_discard"])) == {"cairo"}
        assert tensors["spent_events"].sum() == 1


@pytest.mark.parametrize(
    "options",
    [{"preset": name} for name in CHALLENGES] + [{"mode": "team", "challenges": ["superbug"]}],
    ids=str,
)
def test_a_challenge_may_be_tried_with_three_epidemics(options):
    game = Game.new(epidemics=3, seed=0, **options)
    start = game.position()
    epidemics = [card == "epidemic" or card in STRAIN_CARDS.names for card in start["player_deck"]]
    edges = [0, *accumulate(start["player_piles"]), len(epidemics)]
    assert [sum(epidemics[top:bottom]) for top, bottom in pairwise(edges)] == [1, 1, 1]
    game.play_out(0)
    assert game.replay().final_game().result == game.result
