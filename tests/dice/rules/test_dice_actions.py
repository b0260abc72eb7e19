import pytest

from support.dice import (
    assert_all_refused,
    board,
    center,
    dice_at,
    in_bag,
    locked,
    marker,
    pawns,
    player,
    showing,
)
from support.games import choices, pass_until_turn, play, prompt, samples


class TestTheTurn:
    def test_it_is_actions_then_giving_then_a_cure_then_infection(self):
        game = dice_at(player(samples={"red": 3}), player(), dice="fly", infects="blue 2")
        steps = [prompt(game)[1]] + [prompt(play(game, "pass"))[1] for _ in range(2)]
        assert (steps, board(game)) == (["action", "give_samples", "find_cure"], {})
        play(game, "pass")
        assert (board(game), prompt(game)) == ({2: {"blue": 1}}, ("player_1", "action"))

    def test_play_goes_round_the_seats(self):
        game = dice_at(player(), player(), player(), turn=1, dice="fly")
        assert [play(game, "pass").agent for _ in range(3)] == ["player_2", "player_0", "player_1"]

    def test_all_dice_are_rolled_but_those_locked_under_samples(self):
        assert showing(dice_at()) == "treat treat treat treat treat"
        assert showing(dice_at(player(samples={"red": 2}), rolls="fly sail")) == "fly sail treat"

    def test_unused_dice_are_not_kept_for_the_next_turn(self):
        game = pass_until_turn(dice_at(dice="fly sail"), 3)
        assert (pawns(game), showing(game)) == ([1, 4], "treat treat treat treat treat")


class TestRollingAgain:
    def test_dice_are_rolled_again_one_at_a_time_and_without_limit(self):
        game = dice_at(dice="sail sail", rolls="sail " * 20 + "fly")
        assert showing(play(game, *["reroll sail"] * 21)) == "fly sail"

    def test_spending_and_rolling_may_alternate(self):
        game = dice_at(dice="fly treat sample", rolls="sail fly")
        play(game, "fly 3", "reroll treat", "sail 4", "reroll sample", "fly 6")
        assert pawns(game)[0] == 6

    def test_a_spent_die_is_not_rolled_again(self):
        assert choices(play(dice_at(dice="fly sail"), "fly 3"), "reroll") == {"reroll sail"}


class TestBiohazards:
    def test_each_moves_the_marker_a_space_and_its_die_is_out(self):
        game = dice_at(rolls="biohazard fly biohazard fly fly")
        assert (marker(game), showing(game)) == (2, "fly fly fly")
        assert choices(game, "reroll") == {"reroll fly"}

    def test_one_that_is_rolled_later_takes_effect_at_once(self):
        game = play(dice_at(dice="fly sail", rolls="biohazard"), "reroll fly")
        assert (marker(game), showing(game)) == (1, "sail")

    def test_its_die_is_back_next_turn(self):
        assert len(showing(pass_until_turn(dice_at(rolls="biohazard"), 3)).split()) == 5


class TestMoving:
    def test_fly_goes_to_any_other_region(self):
        game = dice_at(player(region=2), dice="fly treat")
        assert choices(game, "fly") == {f"fly region_{region}" for region in (1, 3, 4, 5, 6)}
        assert (pawns(play(game, "fly 5")), showing(game)) == ([5, 4], "treat")

    @pytest.mark.parametrize(
        ("region", "sides"), [(1, "62"), (2, "13"), (3, "24"), (4, "35"), (5, "46"), (6, "51")]
    )
    def test_sail_goes_either_way_round_the_ring(self, region, sides):
        game = dice_at(player(region=region), dice="sail")
        assert choices(game, "sail") == {f"sail region_{side}" for side in sides}

    def test_a_region_also_goes_by_the_name_on_its_tile(self):
        names = ["europe", "east_asia", "india", "africa", "south_america", "north_america"]
        game = dice_at(player("generalist"), dice="sail " * 7)
        assert [pawns(play(game, f"sail {name}"))[0] for name in names] == [2, 3, 4, 5, 6, 1]

    def test_each_action_needs_its_own_face(self):
        keys = {"regions": {1: {"red": 1}}, "center": {"red": 1}}
        assert_all_refused(dice_at(dice="fly", **keys), "sail 2", "treat red", "clear red")
        assert_all_refused(dice_at(dice="treat", **keys), "fly 2", "sample red")


class TestTreat:
    def test_it_moves_one_die_from_the_pawns_region_to_the_center(self):
        game = dice_at(dice="treat", regions={1: {"red": 2}, 2: {"blue": 1}})
        assert_all_refused(game, "treat blue")
        play(game, "treat red")
        assert (board(game), center(game)) == ({1: {"red": 1}, 2: {"blue": 1}}, {"red": 1})

    @pytest.mark.parametrize("region", range(1, 7))
    def test_the_center_is_reached_from_any_region(self, region):
        game = dice_at(player(region=region), dice="treat sample", center={"red": 3})
        play(game, "clear red", "sample red")
        assert (center(game), in_bag(game, "red"), samples(game)) == ({"red": 1}, 10, {"red": 1})

    def test_one_treat_moves_all_the_dice_of_a_cured_colour(self):
        dice = {1: {"red": 3, "blue": 2}}
        game = dice_at(dice="treat treat", cured=["red"], regions=dice, center={"red": 1})
        assert center(play(game, "treat red")) == {"red": 4}
        play(game, "clear red")
        assert (board(game), center(game), in_bag(game, "red")) == ({1: {"blue": 2}}, {}, 11)

    @pytest.mark.parametrize("move", ["clear red", "sample red"])
    def test_a_split_face_gives_one_of_its_two_actions(self, move):
        game = dice_at(player("researcher"), dice="treat_or_sample fly", center={"red": 2})
        assert (center(play(game, move)), showing(game)) == ({"red": 1}, "fly")


class TestCollectSample:
    def test_it_takes_a_die_from_the_center_and_locks_the_die_that_paid(self):
        game = play(dice_at(dice="sample", center={"red": 2}), "sample red")
        assert (samples(game), locked(game), center(game)) == ({"red": 1}, {"red": [0]}, {"red": 1})
        assert len(showing(pass_until_turn(game, 3)).split()) == 4

    def test_it_takes_nothing_from_a_region(self):
        assert_all_refused(dice_at(dice="sample", regions={1: {"red": 1}}), "sample red")

    def test_several_colours_may_be_held(self):
        game = dice_at(dice="sample sample", center={"red": 1, "blue": 1})
        assert samples(play(game, "sample red", "sample blue")) == {"red": 1, "blue": 1}

    def test_a_cured_colour_is_not_sampled(self):
        assert_all_refused(dice_at(dice="sample", center={"red": 1}, cured=["red"]), "sample red")


class TestGiveSamples:
    def test_all_of_a_colour_go_together_with_their_locked_dice(self):
        game = dice_at(player(samples={"red": 2, "blue": 1}), player(), phase="give")
        play(game, "give red player_1")
        assert (samples(game, 0), samples(game, 1)) == ({"blue": 1}, {"red": 2})
        assert locked(game, 1) == {"red": [0, 0]}

    def test_the_giver_rolls_fewer_dice_and_the_receiver_does_not(self):
        game = play(dice_at(player(samples={"red": 2}), player(), phase="give"), "give red")
        assert len(showing(game).split()) == 5
        assert len(showing(pass_until_turn(game, 3)).split()) == 3

    def test_they_go_only_to_a_player_in_the_region(self):
        game = dice_at(player(samples={"red": 1}), player(region=2), player(), phase="give")
        assert_all_refused(game, "give red player_1")
        assert samples(play(game, "give red player_2"), 2) == {"red": 1}

    def test_they_are_not_given_during_the_actions(self):
        assert_all_refused(dice_at(player(samples={"red": 1}), player(), dice="fly"), "give red")

    def test_each_colour_may_go_to_a_different_player(self):
        game = dice_at(player(samples={"red": 1, "blue": 1}), player(), player(), phase="give")
        play(game, "give red player_1", "give blue player_2")
        assert [samples(game, seat) for seat in range(3)] == [{}, {"red": 1}, {"blue": 1}]

    def test_a_colour_is_given_once_a_turn(self):
        giver = player("epidemiologist", samples={"red": 1, "blue": 1})
        game = play(dice_at(giver, player(), phase="give"), "give red", "take red")
        assert_all_refused(game, "give red")
