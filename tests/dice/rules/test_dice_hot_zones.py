import pytest

from support.dice import (
    COLOURS,
    assert_all_refused,
    board,
    cdc,
    center,
    cured,
    dice_at,
    ending,
    hot,
    in_bag,
    infected,
    marker,
    pawns,
    player,
    selling,
    showing,
    zones,
)
from support.games import choices, outbreaks, play

EPIDEMIC = {"infection_marker": 3, "rolls": "biohazard"}
FULL = "evacuation evacuation evacuation"
LOCKDOWN = "transportation_lockdown"
INFLUX = "influx_of_patients"
HAZARD = "hazardous_samples"


class TestEpidemics:
    def test_the_segments_die_is_rolled_into_the_current_players_region(self):
        game = dice_at(player(region=5), zone_rolls=LOCKDOWN, **EPIDEMIC, **hot({}))
        assert (zones(game), game.position()["track_zones"]) == ({5: LOCKDOWN}, 5)

    def test_it_comes_after_the_epidemics_own_dice(self):
        game = dice_at(infects="blue 1", zone_rolls="rate_effect", **EPIDEMIC, **hot({}))
        assert (zones(game), in_bag(game)) == ({1: "rate_effect"}, 45)

    def test_a_fourth_die_breaks_out_clockwise_and_keeps_its_face(self):
        keys = {"infects": "blue 1", "zone_rolls": f"{LOCKDOWN} {HAZARD}"}
        game = dice_at(player(region=6), **keys, **EPIDEMIC, **hot({6: FULL}))
        assert (zones(game), outbreaks(game)) == ({6: FULL, 1: LOCKDOWN}, 1)

    def test_a_chain_of_full_regions_counts_each(self):
        game = dice_at(infects="blue 1", zone_rolls=HAZARD, **EPIDEMIC, **hot({1: FULL, 2: FULL}))
        assert (zones(game)[3], outbreaks(game)) == (HAZARD, 2)

    def test_their_outbreak_can_lose_the_game(self):
        game = dice_at(infects="blue 1", outbreaks=7, **EPIDEMIC, **hot({1: FULL}))
        assert ending(game) == "outbreaks"

    def test_two_epidemics_bring_two_dice(self):
        keys = {"infection_marker": 3, "rolls": "biohazard " * 6}
        game = dice_at(player("generalist"), zone_rolls=f"{HAZARD} {LOCKDOWN}", **keys, **hot({}))
        assert zones(game) == {1: f"{HAZARD} {LOCKDOWN}"}


class TestTheyAreNotInfectionDice:
    def test_they_take_no_infection_dies_place(self):
        game = infected(infects="blue 1, blue 1, blue 1", **hot({1: FULL}))
        assert (board(game), outbreaks(game)) == ({1: {"blue": 3}}, 0)

    def test_they_are_neither_treated_nor_contained(self):
        game = dice_at(player("containment_specialist"), dice="sail treat", **hot({2: FULL}))
        play(game, "sail 2")
        assert (zones(game), center(game), choices(game, "treat")) == ({2: FULL}, {}, set())

    def test_the_quarantine_specialist_does_not_keep_them_out(self):
        game = dice_at(player("quarantine_specialist"), zone_rolls=HAZARD, **EPIDEMIC, **hot({}))
        assert zones(game) == {1: HAZARD}


class TestRollingOneAgain:
    def test_each_cross_rolls_one_again_and_goes_to_the_bag(self):
        keys = {"cdc": {"red": 2}, "zone_rolls": f"{INFLUX} {HAZARD}"}
        game = dice_at(dice="fly", **keys, **hot({1: "rate_effect evacuation"}))
        play(game, "reroll_zone rate_effect", f"reroll_zone {INFLUX}")
        assert (zones(game), cdc(game), in_bag(game)) == ({1: f"evacuation {HAZARD}"}, {}, 48)
        assert_all_refused(game, "reroll_zone evacuation")

    def test_only_dice_in_the_players_region_are_rolled_or_spent(self):
        game = dice_at(dice="fly", cdc={"red": 1}, **hot({2: "evacuation"}))
        assert_all_refused(game, "reroll_zone evacuation", "evacuate itself 3")

    def test_neither_this_nor_evacuation_is_open_after_the_actions(self):
        keys = {"phase": "cure", "cdc": {"red": 1}} | hot({1: "evacuation"})
        game = dice_at(player(samples={"red": 3}), **keys)
        assert choices(game) == {"pass", "cure"}


def evacuating(*players, shown=None, **keys):
    return dice_at(
        *players,
        dice="fly",
        **{"zone_rolls": HAZARD} | keys,
        **hot({1: "evacuation"} | (shown or {})),
    )


class TestEvacuation:
    def test_it_moves_an_infection_die_next_door_and_is_rolled_again(self):
        game = evacuating(regions={1: {"red": 2}})
        assert_all_refused(game, "evacuate red 3")
        play(game, "evacuate red 6")
        assert (board(game), zones(game)) == ({1: {"red": 1}, 6: {"red": 1}}, {1: HAZARD})
        assert showing(game) == "fly"

    def test_it_may_come_up_again_and_be_spent_again(self):
        game = evacuating(regions={1: {"red": 2}}, zone_rolls="evacuation")
        assert board(play(game, "evacuate red 6", "evacuate red 2")) == {
            2: {"red": 1},
            6: {"red": 1},
        }

    def test_another_hot_zone_die_keeps_its_face(self):
        game = play(evacuating(shown={1: "evacuation rate_effect"}), "evacuate rate_effect 2")
        assert zones(game) == {1: HAZARD, 2: "rate_effect"}

    def test_moving_itself_it_is_rolled_and_stays_there(self):
        assert zones(play(evacuating(), "evacuate itself 2")) == {2: HAZARD}

    def test_an_infection_die_can_break_out_where_it_arrives(self):
        game = play(evacuating(regions={1: {"red": 1}, 2: {"red": 3}}), "evacuate red 2")
        assert (board(game), outbreaks(game)) == ({2: {"red": 3}, 3: {"red": 1}}, 1)

    def test_a_hot_zone_die_can_break_out_where_it_arrives(self):
        game = play(evacuating(shown={2: FULL}), "evacuate itself 2")
        assert (zones(game), outbreaks(game)) == ({2: FULL, 3: HAZARD}, 1)

    def test_an_infection_die_sets_off_a_rate_effect(self):
        game = evacuating(
            shown={2: "rate_effect"}, regions={1: {"red": 1}}, infects="blue 3, blue 6"
        )
        assert set(board(play(game, "evacuate red 2"))) == {2, 3, 6}

    def test_a_hot_zone_die_does_not(self):
        game = play(evacuating(shown={2: "rate_effect"}), "evacuate itself 2")
        assert (zones(game), in_bag(game)) == ({2: f"{HAZARD} rate_effect"}, 48)

    def test_a_die_sent_to_the_quarantine_specialist_goes_to_the_bag(self):
        game = evacuating(player(), player("quarantine_specialist", 2), regions={1: {"red": 1}})
        assert (board(play(game, "evacuate red 2")), in_bag(game)) == ({}, 48)


class TestIsolationWard:
    def test_it_rolls_a_biohazard_again_before_it_takes_effect(self):
        keys = {"dice": "sail", "rolls": "biohazard fly", "zone_rolls": HAZARD}
        game = play(
            dice_at(infection_marker=27, **keys, **hot({1: "isolation_ward"})), "reroll sail"
        )
        assert choices(game) == {"isolate", "pass"}
        play(game, "isolate")
        assert (marker(game), showing(game), zones(game)) == (27, "fly", {1: HAZARD})

    def test_it_need_not_be_spent(self):
        game = play(dice_at(rolls="biohazard", **hot({1: "isolation_ward"})), "pass")
        assert (marker(game), zones(game)) == (1, {1: "isolation_ward"})
        assert_all_refused(game, "isolate")

    def test_the_new_result_may_be_a_biohazard_again(self):
        rolls = "biohazard fly fly fly fly biohazard"
        game = dice_at(rolls=rolls, zone_rolls=HAZARD, **hot({1: "isolation_ward"}))
        assert marker(play(game, "isolate")) == 1

    def test_a_ward_that_comes_up_again_serves_again(self):
        keys = {"rolls": "biohazard " * 3, "zone_rolls": f"isolation_ward {HAZARD}"}
        game = play(dice_at(**keys, **hot({1: "isolation_ward"})), "isolate", "isolate")
        assert (marker(game), len(showing(game).split())) == (1, 4)

    def test_one_in_another_region_is_no_help(self):
        assert marker(dice_at(rolls="biohazard", **hot({2: "isolation_ward"}))) == 1

    def test_wards_come_first_and_the_generalist_ignores_one_of_the_rest(self):
        keys = {"rolls": "biohazard biohazard", "zone_rolls": HAZARD} | hot({1: "isolation_ward"})
        game = play(dice_at(player("generalist"), **keys), "isolate")
        assert (marker(game), len(showing(game).split())) == (0, 6)


def attempt(roll, hazards=1, colour="red", **keys):
    holder = player(samples={colour: len(roll.split())})
    keys = hot({1: f"{HAZARD} " * hazards}) | {"zone_rolls": f"{LOCKDOWN} {INFLUX}"} | keys
    return play(dice_at(holder, phase="cure", cure=roll, **keys), f"cure {colour}")


class TestHazardousSamples:
    def test_it_adds_one_after_the_roll_and_moves_the_marker(self):
        game = play(attempt("4 4 4"), "hazard")
        assert (cured(game), marker(game), zones(game)) == ({"red"}, 1, {1: LOCKDOWN})

    def test_the_rulebooks_example_of_johns_two_dice(self):
        game = play(attempt("6 4 1", hazards=2), "hazard")
        assert (cured(game), marker(game), zones(game)) == ({"red"}, 2, {1: f"{INFLUX} {LOCKDOWN}"})

    def test_it_may_be_declined(self):
        game = play(attempt("4 4 4"), "player_0: pass")
        assert (cured(game), marker(game), zones(game)) == (set(), 0, {1: HAZARD})

    @pytest.mark.parametrize(("roll", "found"), [("6 6 1", {"red"}), ("6 4 1", set())])
    def test_key_windows_offer_it_only_when_it_turns_failure_into_success(self, roll, found):
        game = attempt(roll, event_windows="key")
        assert (game.turns, cured(game), marker(game), zones(game)) == (2, found, 0, {1: HAZARD})

    def test_it_is_not_offered_once_the_roll_has_reached_thirteen(self):
        game = attempt("6 6 1")
        assert (game.turns, cured(game), marker(game), zones(game)) == (2, {"red"}, 0, {1: HAZARD})

    def test_spent_on_a_roll_that_still_fails_it_is_rolled_again_and_the_marker_stays(self):
        game = play(attempt("6 4 1"), "player_0: hazard")
        assert (game.turns, cured(game), marker(game), zones(game)) == (2, set(), 0, {1: LOCKDOWN})

    @pytest.mark.parametrize(
        ("answers", "faces"),
        [
            ("pass", f"{HAZARD} {HAZARD}"),
            ("hazard pass", f"{HAZARD} {LOCKDOWN}"),
            ("hazard hazard", f"{INFLUX} {LOCKDOWN}"),
        ],
    )
    def test_any_number_may_be_spent_on_a_failed_roll(self, answers, faces):
        game = play(attempt("1 1 1", hazards=2), *answers.split())
        assert (game.turns, zones(game)) == (2, {1: faces})

    def test_each_is_spent_once_in_an_attempt_even_if_it_comes_up_again(self):
        game = play(attempt("1 1 1", hazards=2, zone_rolls=f"{HAZARD} {HAZARD}"), "hazard")
        assert zones(game) == {1: f"{HAZARD} spent"}
        assert (play(game, "hazard").turns, zones(game)) == (2, {1: f"{HAZARD} {HAZARD}"})

    def test_too_few_to_make_the_cure_may_be_spent_after_declining_it(self):
        game = play(attempt("6 4 1", hazards=2), "pass", "hazard")
        assert (game.turns, cured(game), zones(game)) == (2, set(), {1: f"{HAZARD} {LOCKDOWN}"})

    def test_a_roll_that_is_to_be_retried_spends_none(self):
        keys = {"this_turn": {"retries": 1}, "cure": "1 1 1 6 6 6"} | hot({1: HAZARD})
        game = play(dice_at(player(samples={"red": 3}), phase="cure", **keys), "cure red")
        assert (game.turns, cured(game), zones(game)) == (2, {"red"}, {1: HAZARD})

    def test_samples_that_cannot_reach_thirteen_may_be_rolled_in_order_to_spend_it(self):
        assert zones(play(attempt("6"), "hazard")) == {1: LOCKDOWN}
        keys = hot({1: HAZARD}) | {"event_windows": "key"}
        assert dice_at(player(samples={"red": 1}), phase="cure", **keys).turns == 2

    def test_no_more_are_spent_than_are_needed(self):
        game = play(attempt("4 4 4", hazards=2), "hazard")
        assert (marker(game), zones(game)) == (1, {1: f"{HAZARD} {LOCKDOWN}"})

    def test_it_brings_two_samples_within_reach(self):
        assert cured(play(attempt("6 6"), "hazard")) == {"red"}

    def test_it_is_added_before_purple_doubles(self):
        game = attempt("4 2 x2", colour="purple", challenges=["hot_zones", "mutation"])
        assert cured(play(game, "hazard")) == {"purple"}
        game = attempt(
            "4 -1 2 x2", hazards=2, colour="purple", challenges=["hot_zones", "mutation"]
        )
        assert (cured(play(game, "hazard")), marker(game)) == ({"purple"}, 2)

    def test_the_center_is_cleared_before_the_epidemic_that_it_brings(self):
        keys = {"drawn": "blue blue blue", "landing": "2 2 2 3", "this_turn": {"quiet": True}}
        game = attempt("4 4 4", infection_marker=3, center={"red": 2, "black": 1}, **keys)
        assert board(play(game, "hazard")) == {2: {"blue": 3}, 3: {"black": 1}}

    def test_a_spent_die_keeps_its_place_until_it_is_rolled(self):
        keys = {"infection_marker": 3, "infects": "blue 2", "this_turn": {"quiet": True}}
        game = play(attempt("4 4 4", hazards=3, **keys), "hazard")
        assert zones(game) == {1: f"{HAZARD} {HAZARD} {INFLUX}", 2: LOCKDOWN}
        assert outbreaks(game) == 1

    @pytest.mark.parametrize(("cures", "reason"), [(3, "cured"), (2, "infection_track")])
    def test_the_last_cure_wins_before_the_marker_moves(self, cures, reason):
        game = attempt("4 4 4", infection_marker=27, cured=COLOURS[:cures])
        assert ending(play(game, "hazard")) == reason


def locked_down(*players, dice, lockdowns=1, **keys):
    return dice_at(*players, dice=dice, **hot({2: f"{LOCKDOWN} " * lockdowns}), **keys)


class TestTransportationLockdown:
    @pytest.mark.parametrize("face", ["fly", "sail"])
    def test_entering_takes_one_more_of_the_same_result(self, face):
        assert_all_refused(locked_down(dice="fly sail"), f"{face} 2")
        game = play(locked_down(dice=f"{face} {face} treat"), f"{face} 2")
        assert (pawns(game)[0], showing(game)) == (2, "treat")

    def test_the_rulebooks_example_of_beths_three_flights(self):
        assert_all_refused(locked_down(dice="fly fly", lockdowns=2), "fly 2")
        game = play(locked_down(dice="fly fly fly fly", lockdowns=2), "fly 2")
        assert (pawns(game)[0], showing(game)) == (2, "fly")

    def test_leaving_costs_nothing_more(self):
        assert showing(play(locked_down(player(region=2), dice="fly fly"), "fly 5")) == "fly"

    @pytest.mark.parametrize(
        ("seats", "dice", "move"),
        [
            ([player()], "treat", "event airlift player_0 2"),
            ([player("dispatcher")], "helicopter", "helicopter player_0 2"),
            ([player("operations_expert")], "operations_center", "establish 2"),
            ([player(), player("operations_expert", operations_centers=[2])], "treat", "shuttle 2"),
            ([player("field_director", 2), player()], "treat", "summon player_1"),
        ],
    )
    def test_it_taxes_only_fly_and_sail(self, seats, dice, move):
        game = play(locked_down(*seats, dice=dice, **selling("airlift", 1)), move)
        assert pawns(game).count(2) == 1 + move.startswith("summon")

    def test_a_double_fly_pays_for_one_entry(self):
        game = locked_down(player("celebrity_activist"), player(), dice="double_fly treat")
        assert (pawns(play(game, "fly 2 player_1")), showing(game)) == ([2, 2], "treat")

    @pytest.mark.parametrize(
        "moves",
        [
            ("treat red", "treat red with fly_and_treat", "fly 2"),
            ("treat red", "fly 2 with spare_fly", "treat blue"),
            ("fly 2", "treat blue", "treat blue"),
        ],
    )
    def test_the_troubleshooter_combines_dice_and_treats_at_either_end(self, moves):
        keys = {
            "dice": "fly_and_treat fly_and_treat sail",
            "regions": {1: {"red": 3}, 2: {"blue": 3}},
        }
        game = play(locked_down(player("troubleshooter"), **keys), *moves)
        assert (pawns(game)[0], sum(center(game).values()), showing(game)) == (2, 2, "sail")


def overflowing(*players, influxes=1, **keys):
    keys = {"regions": {1: {"blue": 3}}, "infects": "blue 1"} | keys
    return infected(*players, **hot({1: f"{INFLUX} " * influxes}), **keys)


class TestInfluxOfPatients:
    def test_an_outbreak_there_puts_four_unrolled_dice_in_the_center(self):
        game = overflowing(infects="blue 1; black 3, black 3, black 3, yellow 2")
        assert (center(game), set(board(game))) == ({"black": 3, "yellow": 1}, {1, 2})

    def test_the_rulebooks_example_of_chriss_eight_dice(self):
        assert sum(center(overflowing(influxes=2)).values()) == 8

    def test_it_answers_each_outbreak(self):
        game = overflowing(regions={1: {"blue": 3, "red": 3}}, infects="blue 1, red 1")
        assert sum(center(game).values()) == 8

    def test_an_outbreak_into_its_region_does_nothing(self):
        game = overflowing(regions={6: {"blue": 3}}, infects="blue 6")
        assert (outbreaks(game), center(game)) == (1, {})

    def test_it_answers_an_outbreak_of_hot_zone_dice(self):
        game = play(evacuating(shown={2: f"evacuation evacuation {INFLUX}"}), "evacuate itself 2")
        assert sum(center(game).values()) == 4

    def test_the_die_that_spills_over_does_not_answer_its_own_outbreak(self):
        game = play(evacuating(shown={2: FULL}, zone_rolls=INFLUX), "evacuate itself 2")
        assert (outbreaks(game), center(game)) == (1, {})

    def test_it_does_not_answer_an_outbreak_that_is_ignored(self):
        assert center(overflowing(player(reminders=["infection_zone_travel_ban"]))) == {}

    def test_its_dice_are_out_of_a_response_teams_reach(self):
        game = play(overflowing(player("troubleshooter", stored=["response_team"])), "pass")
        assert (game.turns, sum(center(game).values())) == (2, 4)

    @pytest.mark.parametrize(("black", "reason"), [(4, None), (3, "bag")])
    def test_too_few_dice_for_it_lose(self, black, reason):
        assert ending(overflowing(bag={"blue": 1, "red": 2, "black": black})) == reason


class TestRateEffect:
    def test_new_dice_turn_it_to_evacuation_and_two_more_go_where_they_roll(self):
        game = infected(infects="blue 2, blue 2; black 5, yellow cross", **hot({2: "rate_effect"}))
        assert (board(game), zones(game)) == ({2: {"blue": 2}, 5: {"black": 1}}, {2: "evacuation"})
        assert (cdc(game), in_bag(game)) == ({"red": 1, "yellow": 1}, 43)

    def test_dice_elsewhere_or_already_there_leave_it_alone(self):
        game = infected(infects="blue 1", regions={2: {"blue": 1}}, **hot({2: "rate_effect"}))
        assert (zones(game), in_bag(game)) == ({2: "rate_effect"}, 44)

    def test_each_of_two_goes_off(self):
        infects = "blue 2; black 3, black 4; black 5, black 5"
        game = infected(infects=infects, **hot({2: "rate_effect rate_effect"}))
        assert (zones(game), in_bag(game)) == ({2: "evacuation evacuation"}, 41)

    def test_its_dice_can_set_off_another(self):
        infects = "blue 3; blue 1, blue 6; black 5, black 5"
        game = infected(infects=infects, **hot({3: "rate_effect", 1: "rate_effect"}))
        assert (zones(game), board(game)[5]) == ({1: "evacuation", 3: "evacuation"}, {"black": 2})

    def test_the_quarantine_specialist_keeps_it_quiet(self):
        her = player("quarantine_specialist", 2)
        game = infected(player(), her, infects="blue 2", **hot({2: "rate_effect"}))
        assert zones(game) == {2: "rate_effect"}

    def test_neither_travel_ban_weakens_it(self):
        buyer = player(reminders=["commercial_travel_ban", "infection_zone_travel_ban"])
        keys = {"drawn": "blue red black black", "landing": "2 cross 5 5"}
        game = infected(buyer, regions={2: {"blue": 3}}, **keys, **hot({2: "rate_effect"}))
        assert board(game) == {2: {"blue": 3}, 5: {"black": 2}}

    def test_purples_special_faces_work_in_its_roll(self):
        keys = hot({2: "rate_effect"}) | {"challenges": ["hot_zones", "mutation"]}
        game = infected(drawn="blue blue blue black purple red", landing="2 2 2  3 x2  6 5", **keys)
        assert board(game) == {2: {"blue": 3}, 3: {"black": 1}, 5: {"purple": 1}, 6: {"red": 1}}

    def test_a_response_team_works_on_its_draw(self):
        her = player("troubleshooter", stored=["response_team"])
        game = infected(her, infects="blue 2; black 3, black 3", **hot({2: "rate_effect"}))
        assert board(play(game, "pass", "response_team black black")) == {2: {"blue": 1}}

    def test_outbreaks_go_on_clockwise_and_come_round_to_earlier_regions(self):
        dice = {1: {"blue": 3}, 2: {"blue": 3}, 6: {"blue": 3}}
        game = infected(infects="blue 2; blue 1, blue 6", regions=dice, **hot({3: "rate_effect"}))
        broke_out = [line[-1] for line in game.log() if "breaks out" in line]
        assert (broke_out, board(game)[3]) == (["2", "6", "1", "2"], {"blue": 3})

    def test_all_of_a_regions_colours_break_out_before_it_answers(self):
        dice = {2: {"blue": 3, "yellow": 3}}
        infects = "blue 2, yellow 2; yellow 2, yellow 2"
        game = infected(infects=infects, regions=dice, **hot({3: "rate_effect"}))
        assert (outbreaks(game), board(game)[3]) == (3, {"blue": 1, "yellow": 3})

    def test_the_rulebooks_example_of_susans_infection(self):
        game = infected(
            regions={2: {"blue": 3}},
            infects="blue 2; blue 2, black 5; black 4, red 4",
            **hot({2: "rate_effect", 3: "rate_effect"}),
        )
        assert board(game) == {
            2: {"blue": 3},
            3: {"blue": 2},
            4: {"black": 1, "red": 1},
            5: {"black": 1},
        }
        assert (outbreaks(game), zones(game)) == (1, {2: "evacuation", 3: "evacuation"})
