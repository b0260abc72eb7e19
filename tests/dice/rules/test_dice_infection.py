import pytest

from support.dice import (
    COLOURS,
    board,
    cdc,
    center,
    cured,
    dice_at,
    ending,
    in_bag,
    infected,
    marker,
    player,
)
from support.games import outbreaks, play, samples

MUTATION = {"challenges": ["mutation"]}


def full(colour, *regions):
    return {region: {colour: 3} for region in regions}


class TestInfectStep:
    def test_numbers_go_to_their_regions_and_crosses_to_the_cdc(self):
        game = infected(infects="blue 6, yellow cross, black 4")
        assert (board(game), cdc(game)) == ({4: {"black": 1}, 6: {"blue": 1}}, {"yellow": 1})
        assert in_bag(game) == 45

    @pytest.mark.parametrize(
        ("space", "rate"), [(0, 3), (11, 3), (12, 4), (19, 4), (20, 5), (27, 5)]
    )
    def test_it_draws_as_many_dice_as_the_rate(self, space, rate):
        assert in_bag(infected(infection_marker=space)) == 48 - rate

    def test_a_cured_colour_still_infects(self):
        assert board(infected(cured=["blue"], infects="blue 2")) == {2: {"blue": 1}}

    def test_the_centers_dice_stay_where_they_are(self):
        assert center(infected(center={"black": 2}, infects="blue 2")) == {"black": 2}


class TestOutbreaks:
    def test_three_of_each_colour_fit_in_a_region(self):
        game = infected(regions={2: {"blue": 2, "yellow": 3}}, infects="blue 2")
        assert (board(game), outbreaks(game)) == ({2: {"blue": 3, "yellow": 3}}, 0)

    @pytest.mark.parametrize(("region", "following"), [(1, 2), (3, 4), (6, 1)])
    def test_a_fourth_die_goes_on_clockwise(self, region, following):
        game = infected(regions=full("blue", region), infects=f"blue {region}")
        assert (board(game), outbreaks(game)) == ({region: {"blue": 3}, following: {"blue": 1}}, 1)

    def test_any_surplus_is_one_outbreak(self):
        game = infected(regions=full("blue", 1), infects="blue 1, blue 1, blue 1")
        assert (board(game), outbreaks(game)) == (full("blue", 1, 2), 1)

    def test_each_link_of_a_chain_counts(self):
        game = infected(regions=full("blue", 6, 1, 2), infects="blue 6")
        assert (board(game)[3], outbreaks(game)) == ({"blue": 1}, 3)

    def test_all_dice_are_placed_before_any_outbreak(self):
        game = infected(regions=full("blue", 1, 2), infects="blue 1, blue 2")
        assert (board(game)[3], outbreaks(game)) == ({"blue": 2}, 2)

    def test_they_are_resolved_from_region_1_which_can_break_out_again(self):
        game = infected(regions=full("blue", 6, 1), infects="blue 6, blue 1")
        assert (board(game)[2], outbreaks(game)) == ({"blue": 2}, 3)

    def test_two_colours_in_one_region_are_two_outbreaks(self):
        game = infected(regions={2: {"blue": 3, "yellow": 3}}, infects="blue 2, yellow 2")
        assert (board(game)[3], outbreaks(game)) == ({"blue": 1, "yellow": 1}, 2)


class TestEpidemics:
    @pytest.mark.parametrize("space", range(27))
    def test_one_comes_with_each_new_segment(self, space):
        game = dice_at(infection_marker=space, rolls="biohazard")
        assert (in_bag(game) < 48) == (space + 1 in (4, 8, 12, 16, 20, 24))

    def test_passing_the_mark_brings_it_too(self):
        game = dice_at(infection_marker=3, rolls="biohazard biohazard", infects="blue 1")
        assert (marker(game), board(game), in_bag(game)) == (5, {1: {"blue": 1}}, 45)

    def test_the_centers_dice_are_rolled_with_the_new_ones(self):
        game = dice_at(
            player(samples={"red": 1}),
            infection_marker=3,
            rolls="biohazard",
            center={"black": 2},
            regions=full("black", 3),
            drawn="blue blue yellow",
            landing="1 cross 2  3 cross",
        )
        assert board(game) == {1: {"blue": 1}, 2: {"yellow": 1}, 3: {"black": 3}, 4: {"black": 1}}
        assert (center(game), cdc(game), outbreaks(game)) == ({}, {"blue": 1, "black": 1}, 1)
        assert samples(game) == {"red": 1}

    def test_it_draws_at_the_new_rate(self):
        assert in_bag(dice_at(infection_marker=11, rolls="biohazard")) == 48 - 4

    def test_the_turn_goes_on_and_still_has_its_infect_step(self):
        infects = "blue 1; blue 2, blue 3, blue 6"
        game = dice_at(infection_marker=3, dice="fly sail", rolls="biohazard", infects=infects)
        assert set(board(play(game, "reroll fly"))) == {1}
        assert set(board(play(game, "player_0: sail 2"))) == {1, 2, 3, 6}

    def test_two_marks_bring_two_epidemics_each_at_its_own_rate(self):
        infects = "blue 1, blue 1, blue 1; red 4, red 4, red 6, red 6"
        game = dice_at(
            player("generalist"), infection_marker=7, rolls="biohazard " * 6, infects=infects
        )
        assert (marker(game), in_bag(game, "blue"), in_bag(game, "red")) == (12, 12 - 3, 12 - 4)


class TestPurpleInfections:
    def test_times_two_draws_another_die_and_is_rolled_again(self):
        game = infected(drawn="blue blue purple yellow", landing="1 1 x2  2 5", **MUTATION)
        assert board(game) == {1: {"blue": 2}, 2: {"yellow": 1}, 5: {"purple": 1}}

    def test_minus_one_boxes_a_die_of_any_colour_and_is_rolled_again(self):
        game = infected(drawn="blue blue purple yellow", landing="1 1 -1  cross", **MUTATION)
        assert (board(game), cdc(game)) == ({1: {"blue": 2}}, {"purple": 1})
        assert (game.position()["boxed"], in_bag(game, "yellow")) == ({"yellow": 1}, 11)

    def test_one_die_may_ask_for_several(self):
        drawn = "blue blue purple  red black yellow yellow"
        game = infected(drawn=drawn, landing="1 1 -1  -1  x2  2 x2  2 4", **MUTATION)
        assert board(game) == {1: {"blue": 2}, 2: {"yellow": 2}, 4: {"purple": 1}}
        assert game.position()["boxed"] == {"red": 1, "black": 1}

    def test_a_die_drawn_for_times_two_may_be_special_itself(self):
        game = infected(
            drawn="blue blue purple purple red", landing="1 1 x2  2 x2  6 5", **MUTATION
        )
        assert board(game) == {1: {"blue": 2}, 2: {"purple": 1}, 5: {"purple": 1}, 6: {"red": 1}}

    def test_nothing_is_placed_until_they_are_all_resolved(self):
        keys = {"drawn": "blue red purple blue", "landing": "1 cross x2  1 cross"}
        game = infected(regions=full("blue", 1), **keys, **MUTATION)
        assert (board(game)[2], outbreaks(game)) == ({"blue": 2}, 1)

    @pytest.mark.parametrize("face", ["x2", "-1"])
    def test_no_die_to_draw_for_them_loses(self, face):
        assert ending(infected(bag={"purple": 3}, landing=f"2 2 {face}", **MUTATION)) == "bag"

    def test_they_work_in_an_epidemic(self):
        keys = {"drawn": "blue blue blue red", "landing": "1 1 1 x2  6 2", "center": {"purple": 1}}
        game = dice_at(infection_marker=3, rolls="biohazard", **keys, **MUTATION)
        assert board(game) == {1: {"blue": 3}, 2: {"purple": 1}, 6: {"red": 1}}

    def test_purple_breaks_out_like_any_colour(self):
        game = infected(regions=full("purple", 5), infects="purple 5", **MUTATION)
        assert (board(game)[6], outbreaks(game)) == ({"purple": 1}, 1)

    def test_the_rulebooks_example_of_adeles_infection(self):
        game = infected(
            drawn="purple purple black red black", landing="4 2 -1  x2  3 2", **MUTATION
        )
        assert board(game) == {2: {"purple": 2}, 3: {"black": 1}, 4: {"black": 1}}
        assert (game.position()["boxed"], in_bag(game)) == ({"red": 1}, 55)


def purple_attempt(roll, *others, **keys):
    holder = player(samples={"purple": len(roll.split())})
    return play(dice_at(holder, *others, phase="cure", cure=roll, **MUTATION | keys), "cure purple")


class TestPurpleCure:
    def test_the_rulebooks_example_of_donnas_cure(self):
        game = purple_attempt("5 5 cross -1 x2")
        assert "the cure roll comes to 18" in game.log()
        assert cured(game) == {"purple"}

    def test_the_rulebooks_example_of_phils_failure(self):
        game = purple_attempt("4 -1 x2 x2")
        assert "the cure roll comes to 12" in game.log()
        assert cured(game) == set()

    def test_the_rulebooks_example_of_adeles_cure_beside_the_scientist(self):
        game = purple_attempt("2 2 2 -1 x2", player("scientist"))
        assert "the cure roll comes to 14" in game.log()
        assert cured(game) == {"purple"}

    def test_the_special_faces_draw_nothing_in_a_cure_roll(self):
        assert in_bag(purple_attempt("2 -1 x2")) == 57

    def test_two_dice_can_do_it_beside_the_scientist(self):
        assert cured(purple_attempt("5 x2", player("scientist"))) == {"purple"}

    def test_four_cures_do_not_win_even_with_no_purple_in_play(self):
        keys = {"cured": ["blue", "yellow", "black"], "phase": "cure", "cure": "6 6 6"}
        game = play(dice_at(player(samples={"red": 3}), **keys, **MUTATION), "cure red")
        assert (len(cured(game)), board(game), ending(game)) == (4, {}, None)

    def test_the_fifth_cure_wins(self):
        assert ending(purple_attempt("5 4 4", cured=COLOURS[:4])) == "cured"
