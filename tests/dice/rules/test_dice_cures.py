import pytest

from support.dice import (
    assert_all_refused,
    board,
    cdc,
    center,
    cured,
    dice_at,
    ending,
    in_bag,
    infected,
    locked,
    player,
    showing,
)
from support.games import outbreaks, pass_until_turn, play, prompt, samples


def with_samples(*others, held=None, **keys):
    return dice_at(player(samples=held or {"red": 3}), *others, phase="cure", **keys)


class TestFindingACure:
    @pytest.mark.parametrize(
        ("roll", "found"), [("6 6 1", True), ("4 4 4", False), ("6 6 cross", False)]
    )
    def test_it_takes_thirteen_and_a_cross_counts_nothing(self, roll, found):
        game = play(with_samples(cure=roll), "cure red")
        assert (cured(game) == {"red"}, cdc(game)) == (found, {})

    def test_all_samples_of_the_colour_are_rolled_and_no_others(self):
        game = play(with_samples(held={"red": 4, "blue": 1}, cure="4 4 4 1"), "cure red")
        assert (cured(game), samples(game)) == ({"red"}, {"blue": 1})

    def test_a_failure_keeps_the_samples_and_their_locked_dice(self):
        game = play(with_samples(cure="1 1 1"), "cure red")
        assert (samples(game), locked(game)) == ({"red": 3}, {"red": [0, 0, 0]})

    def test_there_is_one_attempt_a_turn(self):
        holder = player("generalist", samples={"red": 3, "blue": 3})
        game = play(dice_at(holder, phase="cure", cure="1 1 1"), "cure red")
        assert prompt(game) == ("player_1", "action")

    def test_the_attempt_is_optional(self):
        game = play(with_samples(cure="6 6 6"), "pass")
        assert (cured(game), samples(game), game.turns) == (set(), {"red": 3}, 2)

    def test_samples_that_cannot_reach_thirteen_are_not_offered(self):
        assert_all_refused(with_samples(held={"red": 3, "blue": 2}), "cure blue")

    def test_one_sample_marks_the_cure_and_the_rest_go_to_the_bag(self):
        assert in_bag(play(with_samples(cure="6 6 6"), "cure red"), "red") == 11

    def test_the_center_loses_that_colour_and_the_regions_do_not(self):
        game = with_samples(cure="6 6 6", center={"red": 2, "blue": 1}, regions={1: {"red": 1}})
        play(game, "cure red")
        assert (center(game), board(game)) == ({"blue": 1}, {1: {"red": 1}})
        assert in_bag(game, "red") == 10

    def test_locked_dice_go_back_to_their_owners(self):
        holder = player(samples={"red": 3}, locked={"red": [0, 1, 1]})
        game = play(dice_at(holder, phase="cure", cure="6 6 6"), "cure red")
        assert len(showing(game).split()) == len(showing(pass_until_turn(game, 3)).split()) == 5

    def test_everyones_samples_of_the_colour_go_back(self):
        other = player(region=3, samples={"red": 2, "blue": 1})
        game = play(with_samples(other, cure="6 6 6"), "cure red")
        assert (samples(game, 1), in_bag(game, "red")) == ({"blue": 1}, 11)
        assert len(showing(game).split()) == 4


class TestEndings:
    def test_the_fourth_cure_wins_at_once(self):
        game = with_samples(cured=["blue", "yellow", "black"], cure="6 6 1", infects="blue 1")
        play(game, "cure red")
        assert (ending(game), game.result.winners) == ("cured", ("player_0", "player_1"))
        assert board(game) == {}

    def test_the_third_cure_does_not(self):
        game = play(with_samples(cured=["blue", "yellow"], cure="6 6 1"), "cure red")
        assert (len(cured(game)), ending(game)) == (3, None)

    @pytest.mark.parametrize(("space", "reason"), [(26, None), (27, "infection_track")])
    def test_the_end_of_the_track_loses(self, space, reason):
        assert ending(dice_at(infection_marker=space, rolls="biohazard")) == reason

    def test_passing_the_end_of_the_track_loses_too(self):
        game = dice_at(infection_marker=27, rolls="biohazard biohazard biohazard")
        assert (ending(game), game.result.winners) == ("infection_track", ())

    @pytest.mark.parametrize(("before", "reason"), [(6, None), (7, "outbreaks")])
    def test_the_eighth_outbreak_loses(self, before, reason):
        game = infected(outbreaks=before, regions={1: {"blue": 3}}, infects="blue 1")
        assert ending(game) == reason

    def test_a_chain_stops_at_the_eighth_outbreak(self):
        full = {region: {"blue": 3} for region in (1, 2, 3)}
        game = infected(outbreaks=7, regions=full, infects="blue 1")
        assert (ending(game), outbreaks(game), game.result.winners) == ("outbreaks", 8, ())

    @pytest.mark.parametrize(("dice", "reason"), [(3, None), (2, "bag")])
    def test_too_few_dice_for_a_draw_lose_but_an_empty_bag_does_not(self, dice, reason):
        assert ending(infected(bag={"blue": dice})) == reason

    def test_too_few_dice_for_an_epidemic_lose(self):
        game = dice_at(infection_marker=3, rolls="biohazard", bag={"blue": 2}, center={"red": 5})
        assert (ending(game), game.result.winners) == ("bag", ())
