import pytest

from support.dice import (
    assert_all_refused,
    board,
    cdc,
    center,
    cured,
    dice_at,
    in_bag,
    marker,
    pawns,
    player,
    showing,
    stored,
)
from support.games import pass_until_turn, play, prompt, samples


class TestContainmentSpecialist:
    @pytest.mark.parametrize("move", ["fly 2", "sail 2"])
    def test_entering_sends_a_die_of_each_colour_with_two_or_more_to_the_center(self, move):
        dice = {1: {"red": 2}, 2: {"blue": 3, "yellow": 2, "red": 1}}
        game = play(dice_at(player("containment_specialist"), dice="fly sail", regions=dice), move)
        assert board(game) == {1: {"red": 2}, 2: {"blue": 2, "yellow": 1, "red": 1}}
        assert center(game) == {"blue": 1, "yellow": 1}

    def test_each_paid_entry_counts(self):
        him = player("containment_specialist")
        game = dice_at(him, dice="sail sail sail", regions={2: {"blue": 3}})
        assert center(play(game, "sail 2", "sail 1", "sail 2")) == {"blue": 2}

    def test_it_works_when_another_player_moves_him(self):
        seats = player("dispatcher"), player("containment_specialist")
        game = dice_at(*seats, dice="helicopter", regions={3: {"black": 2}})
        assert center(play(game, "helicopter player_1 3")) == {"black": 1}

    def test_a_discharge_returns_up_to_three_of_the_centers_dice(self):
        dice = {"center": {"red": 3, "blue": 1}, "regions": {1: {"black": 1}}}
        game = dice_at(player("containment_specialist"), dice="discharge fly", **dice)
        assert_all_refused(game, "treat black")
        play(game, "clear red", "clear blue", "clear red")
        assert (center(game), in_bag(game), showing(game)) == ({"red": 1}, 46, "fly")
        assert_all_refused(game, "clear red")


class TestContingencyPlanner:
    def test_his_cross_moves_a_die_from_his_region_to_the_cdc(self):
        dice = {1: {"red": 2}, 2: {"blue": 1}}
        game = dice_at(player("contingency_planner"), dice="cross fly", regions=dice)
        assert_all_refused(game, "requisition blue")
        play(game, "requisition red")
        assert (board(game)[1], cdc(game), showing(game)) == ({"red": 1}, {"red": 1}, "fly")


class TestDispatcher:
    @pytest.mark.parametrize(("pawn", "after"), [("player_0", [6, 4]), ("player_1", [1, 6])])
    def test_a_helicopter_moves_any_pawn_anywhere(self, pawn, after):
        game = play(dice_at(player("dispatcher"), dice="helicopter fly"), f"helicopter {pawn} 6")
        assert (pawns(game), showing(game)) == (after, "fly")

    def test_a_stored_helicopter_flies_in_another_players_turn(self):
        game = play(dice_at(player("dispatcher"), dice="helicopter"), "store helicopter", "pass")
        assert game.turns == 2
        play(game, "player_0: helicopter player_1 2")
        assert (pawns(game), stored(game), prompt(game)) == ([1, 2], [], ("player_1", "action"))

    def test_she_is_asked_between_actions_and_never_within_an_infection(self):
        her = player("dispatcher", stored=["helicopter"])
        game = play(dice_at(player(), her, dice="fly sail", infects="blue 2"), "fly 3")
        assert prompt(game) == ("player_1", "window")
        play(game, "pass", "player_0: pass")
        assert (game.turns, board(game)) == (2, {2: {"blue": 1}})

    def test_her_fly_moves_no_other_pawn(self):
        assert_all_refused(dice_at(player("dispatcher"), player(), dice="fly"), "fly 3 player_1")


class TestGeneralist:
    def test_she_rolls_seven_dice(self):
        assert len(showing(dice_at(player("generalist"))).split()) == 7

    def test_her_first_biohazard_leaves_the_marker_but_loses_its_die(self):
        game = dice_at(player("generalist"), rolls="biohazard" + " fly" * 6 + " biohazard")
        assert (marker(game), len(showing(game).split())) == (0, 6)
        assert marker(play(game, "reroll fly")) == 1

    def test_of_several_together_one_is_ignored(self):
        assert marker(dice_at(player("generalist"), rolls="biohazard biohazard biohazard")) == 2

    def test_it_holds_in_each_of_her_turns_and_in_no_other(self):
        game = dice_at(
            player("generalist"), rolls="fly " * 7 + "biohazard " + "fly " * 4 + "biohazard"
        )
        assert [marker(pass_until_turn(game, turn)) for turn in (2, 3)] == [1, 1]


class TestMedic:
    @pytest.mark.parametrize(("face", "dice"), [("treat_twice", 2), ("treat_thrice", 3)])
    def test_one_die_treats_two_or_three_times(self, face, dice):
        game = dice_at(player("medic"), dice=f"{face} sail", center={"red": 5})
        assert center(play(game, *["clear red"] * dice)) == {"red": 5 - dice}
        assert_all_refused(game, "clear red")

    def test_his_treats_may_mix_colours_and_places(self):
        game = dice_at(player("medic"), dice="treat_thrice", regions={1: {"red": 1, "blue": 1}})
        play(game, "treat red", "treat blue", "clear red")
        assert (board(game), center(game)) == ({}, {"blue": 1})

    def test_they_come_in_a_row_and_he_may_stop(self):
        game = dice_at(player("medic"), dice="treat_thrice sail", regions={1: {"red": 3}})
        assert_all_refused(play(game, "treat red"), "sail 2")
        assert_all_refused(play(game, "pass"), "treat red")
        assert (board(game), showing(game)) == ({1: {"red": 2}}, "sail")


class TestResearcher:
    def test_she_gives_samples_to_a_player_in_any_region(self):
        game = dice_at(player("researcher", samples={"red": 2}), player(region=4), phase="give")
        assert samples(play(game, "give red player_1"), 1) == {"red": 2}


class TestScientist:
    @pytest.mark.parametrize(("roll", "found"), [("6 4 1", {"red"}), ("6 4 cross", set())])
    def test_she_needs_only_eleven(self, roll, found):
        game = dice_at(player("scientist", samples={"red": 3}), phase="cure", cure=roll)
        assert cured(play(game, "cure red")) == found

    @pytest.mark.parametrize(("region", "found"), [(1, {"red"}), (2, set())])
    def test_she_helps_a_player_in_her_region(self, region, found):
        seats = player(samples={"red": 3}), player("scientist", region)
        assert cured(play(dice_at(*seats, phase="cure", cure="6 4 1"), "cure red")) == found
