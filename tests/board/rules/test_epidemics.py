from collections import Counter

import pytest
from scipy.stats import chisquare

from support.board import YELLOW
from support.games import (
    cubes,
    cubes_of,
    game_at,
    hand,
    last_infection_cards,
    outbreaks,
    pile,
    play,
    player,
)


def epidemic_in(city, *players, **keys):
    """Draw an Epidemic, and skip the infections after it so that its own effect shows."""
    keys = {"player_deck": ["epidemic", "tokyo"], "effects": ["one_quiet_night"]} | keys
    return play(game_at(*players, infection_bottom=[city], **keys), "pass")


@pytest.mark.parametrize(("before", "after"), [(0, 1), (2, 3), (5, 6), (6, 6)])
def test_increase_moves_the_marker_on_until_the_end_of_its_track(before, after):
    assert epidemic_in("lagos", infection_marker=before).position()["infection_marker"] == after


def test_the_increased_rate_applies_in_the_same_turn():
    game = epidemic_in("lagos", infection_marker=2, effects=[])
    assert len(pile(game, "infection_discard")) == 3


def test_infect_puts_three_cubes_on_the_bottom_cards_city():
    game = epidemic_in("lagos")
    assert (game.position()["cubes"], outbreaks(game)) == ({"lagos": {"yellow": 3}}, 0)


@pytest.mark.parametrize("present", [1, 2, 3])
def test_a_city_with_cubes_of_that_colour_fills_up_and_breaks_out_once(present):
    game = epidemic_in("santiago", cubes=cubes_of("yellow", santiago=present))
    assert (cubes(game, "yellow"), outbreaks(game)) == ({"santiago": 3, "lima": 1}, 1)


def test_cubes_of_another_colour_cause_no_outbreak():
    game = epidemic_in("lagos", cubes=cubes_of("blue", lagos=3))
    assert (game.position()["cubes"], outbreaks(game)) == ({"lagos": {"blue": 3, "yellow": 3}}, 0)


def test_an_epidemics_outbreak_can_chain():
    assert outbreaks(epidemic_in("santiago", cubes=cubes_of("yellow", santiago=1, lima=3))) == 2


def test_an_eradicated_disease_gets_no_cubes_but_the_other_steps_happen():
    position = epidemic_in("lagos", diseases={"yellow": "eradicated"}).position()
    assert (position["cubes"], position["diseases"]) == ({}, {"yellow": "eradicated"})
    assert (position["infection_marker"], position["infection_deck"][0]) == (1, "lagos")


def test_a_cured_disease_is_struck_as_usual():
    game = epidemic_in("lagos", cubes=cubes_of("yellow", lima=1), diseases={"yellow": "cured"})
    assert cubes(game, "yellow") == {"lagos": 3, "lima": 1}


def test_intensify_puts_the_discards_and_the_struck_city_on_top_of_the_deck():
    game = epidemic_in("paris", infection_discard=YELLOW[:3], infection_deck=["cairo", "delhi"])
    deck = game.position()["infection_deck"]
    assert (set(deck[:4]), deck[4:6]) == ({"paris", *YELLOW[:3]}, ["cairo", "delhi"])
    assert (len(deck), pile(game, "infection_discard")) == (48, set())


def test_intensify_shuffles_fairly():
    games = [epidemic_in("paris", infection_discard=YELLOW[:2], seed=seed) for seed in range(300)]
    orders = Counter(tuple(game.position()["infection_deck"][:3]) for game in games)
    assert len(orders) == 6
    assert chisquare(list(orders.values())).pvalue > 0.001


@pytest.mark.parametrize("drawn", [["epidemic", "tokyo"], ["tokyo", "epidemic"]])
def test_an_epidemic_is_not_replaced_and_leaves_the_game(drawn):
    game = epidemic_in("lagos", player_deck=drawn)
    assert (hand(game), pile(game, "player_discard")) == ({"tokyo"}, set())
    assert "epidemic" not in pile(game, "player_deck")


def test_the_second_of_two_epidemics_leaves_its_own_card_on_top():
    game = game_at(
        player(),
        player_deck=["epidemic", "epidemic"],
        infection_bottom=["paris", "santiago"],
        infection_discard=["cairo"],
        chance={"intensify": [["cairo", "paris"]]},
    )
    play(game, "pass")
    assert (game.position()["infection_marker"], hand(game)) == (2, set())
    assert (cubes(game, "yellow"), outbreaks(game)) == ({"santiago": 3, "lima": 1}, 1)
    assert (cubes(game, "black"), cubes(game, "blue")) == ({"cairo": 1}, {"paris": 3})


def test_an_epidemic_on_an_exhausted_deck_draws_from_the_reshuffled_discards():
    keys = last_infection_cards([], ["paris", "lagos"]) | {"effects": ["one_quiet_night"]}
    game = game_at(**keys, player_deck=["epidemic"], chance={"intensify": [["paris", "lagos"]]})
    position = play(game, "pass").position()
    assert position["cubes"] == {"lagos": {"yellow": 3}}
    assert position["infection_deck"] == ["lagos", "paris"]
