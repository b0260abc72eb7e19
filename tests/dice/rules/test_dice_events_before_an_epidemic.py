"""Only an infection or a Hot Zone roll bars Events, so one fits just before an epidemic."""

import pytest

from support.dice import board, center, dice_at, hot, marker, player, selling, zones
from support.games import apply_words, choices, play, prompt

BEFORE_EPIDEMIC = ("player_0", "epidemic")
HAZARD = "hazardous_samples"


def biohazard(**keys):
    keys = {"infection_marker": 3, "rolls": "biohazard", "infects": "blue 2"} | keys
    return play(dice_at(dice="fly sail", **keys), "reroll fly")


def epidemics(game):
    return game.log().count("an epidemic strikes")


def dice_rolled(game):
    return sum(" die rolls " in line and "Hot Zone" not in line for line in game.log())


@pytest.mark.parametrize("windows", ["all", "key"])
def test_an_event_may_be_bought_between_a_biohazard_and_its_epidemic(windows):
    game = biohazard(center={"black": 1}, event_windows=windows, **selling("outpatient_care", 1))
    assert (prompt(game), marker(game), center(game)) == (BEFORE_EPIDEMIC, 4, {"black": 1})
    play(game, "event outpatient_care black")
    assert (epidemics(game), dice_rolled(game), board(game)) == (1, 3, {2: {"blue": 1}})


def test_a_travel_ban_bought_then_lowers_that_epidemics_draw():
    game = biohazard(**selling("commercial_travel_ban", 2))
    assert dice_rolled(play(game.copy(), "pass")) == 3
    assert dice_rolled(play(game, "event commercial_travel_ban")) == 2


def test_several_may_be_bought():
    game = biohazard(on_show=["airlift", "lucky_break"], cdc={"red": 2})
    play(game, "event lucky_break")
    assert (prompt(game), epidemics(game)) == (BEFORE_EPIDEMIC, 0)
    assert epidemics(play(game, "event airlift player_1 2")) == 1


def test_nobody_is_asked_with_nothing_to_buy_or_with_no_epidemic():
    assert prompt(biohazard(**selling("one_quiet_night", 2)))[1] == "action"
    assert prompt(biohazard(infection_marker=2, **selling("airlift", 1)))[1] == "action"


def test_a_biohazard_has_moved_the_marker_before_an_event_can_be_bought():
    game = play(biohazard(**selling("protective_gear", 1)), "event protective_gear")
    assert (marker(game), epidemics(game)) == (4, 1)


def test_the_crosses_of_one_epidemic_buy_an_event_before_the_next():
    keys = {"rolls": "biohazard " * 5, "infects": "blue 2", "on_show": ["airlift"]}
    game = dice_at(infection_marker=3, **keys)
    assert (prompt(game), marker(game), epidemics(game)) == (BEFORE_EPIDEMIC, 8, 1)


def test_the_event_whose_roll_brought_the_epidemic_is_not_bought_again():
    keys = {"rolls": "biohazard", "on_show": ["borrowed_time", "airlift"], "cdc": {"red": 5}}
    game = dice_at(dice="fly", this_turn={"spent": 2}, infection_marker=3, **keys)
    play(game, "event borrowed_time")
    assert (prompt(game), choices(game)) == (BEFORE_EPIDEMIC, {"pass", "event airlift"})


def test_epidemics_keep_their_order_when_the_event_rolls_on_to_the_next():
    """The segments from spaces 8 and 12 have the rates 3 and 4."""
    keys = {
        "rolls": "biohazard " * 5,
        "this_turn": {"spent": 4, "quiet": True},
        "infection_marker": 7,
    }
    keys |= {"drawn": "red " * 7, "landing": "cross " * 7} | selling("double_shift", 3)
    game = play(dice_at(dice="fly", **keys), "reroll fly", "event double_shift")
    story = "\n".join(game.log()).split("an epidemic strikes")[1:]
    assert (marker(game), [part.count("die rolls") for part in story]) == (12, [3, 4])


class TestAfterHazardousSamples:
    def cured_with_one(self, event):
        keys = hot({1: HAZARD}) | selling(event, 1) | {"regions": {"region_1": {"blue": 1}}}
        game = dice_at(
            player(samples={"red": 3}), phase="cure", cure="4 4 4", infection_marker=3, **keys
        )
        return play(game, "cure red", "hazard")

    def test_the_spent_die_cannot_be_relocated_before_it_is_rolled(self):
        game = self.cured_with_one("relocation_orders")
        assert (prompt(game), zones(game)) == (BEFORE_EPIDEMIC, {1: "spent"})
        assert choices(apply_words(game, "event relocation_orders")) == {
            f"region_{number}" for number in range(2, 7)
        }

    def test_an_event_for_the_cure_roll_has_nothing_left_to_affect(self):
        assert epidemics(self.cured_with_one("lucky_break")) == 1
