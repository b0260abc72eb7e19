"""The rules of purple that the Mutation and Bio-Terrorist challenges share."""

from functools import partial
from itertools import combinations
from random import Random

import pytest

from pandemic_env import Game
from support.board import BLUE, COLOURS, NEIGHBOURS
from support.games import (
    QUIET_NIGHT,
    apply_words,
    assert_refused,
    choices,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    game_at,
    hand,
    outbreaks,
    pass_until_turn,
    pile,
    play,
    player,
    seen,
    supply,
    together,
)
from support.playouts import prompts_of

MIXED = ["paris", "lima", "cairo", "tokyo", "essen", "lagos", "delhi"]
THREE_CURES = dict.fromkeys(COLOURS[1:], "eradicated")


@pytest.fixture(params=["mutation", "bioterrorist"])
def purple_game(request):
    return partial(game_at, challenges=[request.param])


class TestPurpleInfections:
    def test_a_card_of_a_city_with_purple_brings_one_cube_of_each(self, purple_game):
        game = purple_game(infection_deck=["paris", "lima"], cubes=cubes_of("purple", paris=1))
        board = play(game, "pass").position()["cubes"]
        assert board == {"paris": {"blue": 1, "purple": 2}, "lima": {"yellow": 1}}

    def test_purple_still_comes_when_the_cards_own_disease_is_eradicated(self, purple_game):
        keys = {"cubes": cubes_of("purple", paris=1), "diseases": {"blue": "eradicated"}}
        game = play(purple_game(infection_deck=["paris"], **keys), "pass")
        assert game.position()["cubes"]["paris"] == {"purple": 2}

    def test_one_card_can_start_an_outbreak_of_each(self, purple_game):
        game = purple_game(infection_deck=["milan"], cubes={"milan": {"blue": 3, "purple": 3}})
        board = play(game, "pass").position()["cubes"]
        assert [board[city] for city in NEIGHBOURS["milan"]] == [{"blue": 1, "purple": 1}] * 3
        assert outbreaks(game) == 2

    def test_the_purple_cube_goes_first(self, purple_game):
        purple = cubes_of("purple", paris=1, lima=2, cairo=3, tokyo=3, delhi=3)
        keys = {"cubes": together(purple, cubes_of("blue", paris=3)), "outbreaks": 7}
        assert play(purple_game(infection_deck=["paris"], **keys), "pass").result.reason == "cubes"

    def test_an_epidemic_brings_no_purple(self, purple_game):
        keys = {"player_deck": ["epidemic"], "infection_bottom": ["paris"], **QUIET_NIGHT}
        game = play(purple_game(cubes=cubes_of("purple", paris=1), **keys), "pass")
        assert game.position()["cubes"] == {"paris": {"blue": 3, "purple": 1}}

    def test_another_colours_outbreak_brings_no_purple(self, purple_game):
        board = {"paris": {"blue": 3}, "essen": {"purple": 1}}
        game = play(purple_game(infection_deck=["paris"], cubes=board), "pass")
        assert cubes(game, "purple") == {"essen": 1}

    def test_there_are_twelve_cubes_and_the_thirteenth_loses(self, purple_game):
        board = cubes_of("purple", paris=1, lima=2, cairo=3, tokyo=3, delhi=2)
        game = play(purple_game(infection_deck=["paris", "essen", "lima"], cubes=board), "pass")
        assert (game.result, supply(game, "purple")) == (None, 0)
        assert pass_until_turn(game, 3).result.reason == "cubes"

    def test_the_medic_keeps_cured_purple_out(self, purple_game):
        keys = {"cubes": cubes_of("purple", miami=3, lima=1), "diseases": {"purple": "cured"}}
        game = play(purple_game(player("medic"), **keys), "drive miami")
        assert cubes(game, "purple") == {"lima": 1}


class TestCuringPurple:
    @pytest.mark.parametrize(
        ("seat", "sizes"),
        [
            ({"role": "medic"}, [5]),
            ({"role": "scientist"}, [4]),
            ({"role": "field_operative", "samples": {"purple": 3}}, [3, 5]),
        ],
        ids=["medic", "scientist", "field_operative"],
    )
    @pytest.mark.parametrize("infected", [["essen"], ["paris", "cairo"]], ids=" ".join)
    def test_its_cures_are_those_of_a_naive_enumeration(self, seat, sizes, infected):
        board = cubes_of("purple", seoul=1, **dict.fromkeys(infected, 1))
        game = game_at(player(hand=MIXED[:6], **seat), cubes=board, challenges="mutation")
        ends = endings_of_move(game, "cure")
        assert {frozenset(pile(end, "player_discard")) for end in ends} == {
            frozenset(cards)
            for size in sizes
            for cards in combinations(MIXED[:6], size)
            if set(cards) & set(infected)
        }
        assert all(diseases(end) == {"purple": "cured"} for end in ends)

    def test_five_cards_of_any_colours_cure_it(self, purple_game):
        game = purple_game(player(hand=MIXED[:5]), cubes=cubes_of("purple", lima=1))
        assert (diseases(play(game, "cure purple")), hand(game)) == ({"purple": "cured"}, set())

    def test_one_card_must_be_of_a_city_with_purple(self, purple_game):
        board = {"seoul": {"purple": 3}, "atlanta": {"purple": 1}, "paris": {"blue": 1}}
        assert_refused(purple_game(player(hand=MIXED), cubes=board), "cure purple")

    def test_it_needs_five_city_cards_and_a_station(self, purple_game):
        board = cubes_of("purple", paris=1)
        assert_refused(purple_game(player(hand=[*MIXED[:4], "airlift"]), cubes=board), "cure")
        assert_refused(purple_game(player(None, "miami", MIXED), cubes=board), "cure")

    def test_five_of_one_colour_may_cure_either(self, purple_game):
        game = purple_game(player(hand=BLUE[:5]), cubes=cubes_of("purple", essen=1))
        assert choices(apply_words(game, "cure")) == {"blue", "purple"}

    def test_it_is_treated_and_eradicated_like_any_disease(self, purple_game):
        game = purple_game(
            player(hand=["atlanta", *MIXED[:4]]), cubes=cubes_of("purple", atlanta=3)
        )
        assert cubes(play(game, "treat purple"), "purple") == {"atlanta": 2}
        assert diseases(play(game, "cure purple", "treat purple")) == {"purple": "eradicated"}

    def test_clearing_it_uncured_does_not_eradicate_it(self, purple_game):
        game = play(purple_game(cubes=cubes_of("purple", atlanta=1)), "treat purple")
        assert (diseases(game), game.result) == ({}, None)


class TestWinningWithPurple:
    def test_four_cures_win_with_no_purple_on_the_board(self, purple_game):
        game = play(purple_game(player(hand=BLUE[:5]), diseases=THREE_CURES), "cure blue")
        assert (game.result.winning_sides, game.result.reason) == (("players",), "cured")

    def test_otherwise_removing_the_last_purple_cube_wins_at_once(self, purple_game):
        board = cubes_of("purple", atlanta=2)
        game = purple_game(player(hand=BLUE[5:10]), diseases=THREE_CURES, cubes=board)
        assert play(game, "cure blue", "treat purple").result is None
        assert play(game, "treat purple").result.winning_sides == ("players",)

    @pytest.mark.parametrize(
        ("seat", "move"),
        [
            (player("field_operative"), "sample purple"),
            (player(hand=["remote_treatment"]), "event remote_treatment atlanta purple"),
            (player(None, "miami"), "drive atlanta"),
        ],
    )
    def test_any_way_of_removing_it_wins(self, purple_game, seat, move):
        keys = {"diseases": THREE_CURES | {"blue": "eradicated"}, "effects": ["mobile_hospital"]}
        game = purple_game(seat, cubes=cubes_of("purple", atlanta=1), **keys)
        assert play(game, move).result.winning_sides == ("players",)

    @pytest.mark.parametrize(("last", "cured"), [("purple", "blue"), ("blue", "purple")])
    def test_five_cures_win_whatever_is_on_the_board(self, purple_game, last, cured):
        keys = {
            "cubes": {"essen": {"purple": 3, "blue": 1}},
            "diseases": THREE_CURES | {cured: "cured"},
        }
        result = play(purple_game(player(hand=BLUE[:5]), **keys), f"cure {last}").result
        assert (result.winning_sides, result.cures) == (("players",), 5)

    def test_purple_stands_in_for_none_of_the_four(self, purple_game):
        game = purple_game(
            player(hand=BLUE[:5]), cubes=cubes_of("purple", essen=1), diseases=THREE_CURES
        )
        assert play(game, "cure purple").result is None


@pytest.mark.parametrize("challenges", [[], ["virulent_strain"]])
class TestWithoutAPurpleChallenge:
    def test_four_cures_win_and_mixed_cards_cure_nothing(self, challenges):
        keys = {"challenges": challenges, "expansions": "on_the_brink", "diseases": THREE_CURES}
        assert_refused(game_at(player(hand=MIXED), **keys), "cure purple")
        assert play(game_at(player(hand=BLUE[:5]), **keys), "cure blue").result.reason == "cured"

    def test_purple_shows_nowhere(self, challenges):
        start = Game.new(seed=1, challenges=challenges, expansions="on_the_brink")
        for game in prompts_of(start, Random(1)):
            tensors = seen(game, "player_0")
            assert not any(tensors[name][4].any() for name in ("cubes", "supply", "cured"))
        assert "purple" not in f"{game.position()} {game.text()} {game.log()}".lower()
        assert "mutation" not in f"{game.position()} {game.log()}"
