import pytest

from support.dice import (
    assert_all_refused,
    board,
    cdc,
    center,
    cured,
    dice_at,
    hot,
    in_bag,
    infected,
    locked,
    pawns,
    player,
    selling,
    showing,
    stored,
)
from support.games import choices, outbreaks, pass_until_turn, play, prompt, samples


def with_magnifier(other, **keys):
    return dice_at(player("archivist"), other, dice="magnifier fly", center={"red": 2}, **keys)


class TestArchivist:
    @pytest.mark.parametrize("role", ["medic", "field_operative", "epidemiologist"])
    def test_the_magnifier_adds_a_die_to_anyones_sample_anywhere(self, role):
        game = play(with_magnifier(player(role, 4, samples={"red": 1})), "archive red player_1")
        assert (samples(game, 1), center(game), showing(game)) == ({"red": 2}, {"red": 1}, "fly")

    def test_the_magnifier_is_not_locked(self):
        her = player("archivist", samples={"red": 1})
        game = play(dice_at(her, dice="magnifier", center={"red": 1}), "archive red player_0")
        assert (samples(game), len(showing(pass_until_turn(game, 3)).split())) == ({"red": 2}, 4)

    def test_it_needs_a_sample_of_the_same_colour(self):
        game = with_magnifier(player(samples={"blue": 1}))
        assert_all_refused(game, "archive red player_1", "archive blue player_1", "sample red")

    def test_a_sample_has_no_limit_of_size(self):
        game = with_magnifier(player(samples={"red": 10}, locked={"red": [1]}))
        assert samples(play(game, "archive red player_1"), 1) == {"red": 11}

    def test_the_grown_sample_is_given_as_usual(self):
        her = player("archivist", samples={"red": 1})
        game = dice_at(her, player(), dice="magnifier", center={"red": 1})
        play(game, "archive red player_0", "give red player_1")
        assert (samples(game, 1), locked(game, 1)) == ({"red": 2}, {"red": [0]})


def activist(**keys):
    return player("celebrity_activist", **keys)


class TestCelebrityActivist:
    def test_a_dollar_turns_a_drawn_die_into_a_cross(self):
        game = dice_at(activist(), dice="dollar", drawn="blue blue black", landing="1 2")
        play(game, "store dollar")
        assert_all_refused(game, "dollar red")
        play(game, "dollar black")
        assert (cdc(game), set(board(game)), stored(game)) == ({"black": 1}, {1, 2}, [])

    def test_dollars_work_in_anyones_turn_and_several_on_one_draw(self):
        game = infected(
            player(), activist(stored=["dollar"] * 2), drawn="blue blue red", landing="6"
        )
        play(game, "player_1: dollar blue", "player_1: dollar blue")
        assert (cdc(game), board(game)) == ({"blue": 2}, {6: {"red": 1}})

    def test_the_centers_dice_in_an_epidemic_are_out_of_a_dollars_reach(self):
        keys = {"infection_marker": 3, "center": {"red": 1}, "drawn": "blue blue blue"}
        game = dice_at(player(), activist(stored=["dollar"]), rolls="biohazard", **keys)
        assert prompt(game) == ("player_1", "dice_drawn")
        assert_all_refused(game, "dollar red")

    def test_a_dollar_works_on_the_draw_for_times_two_and_not_for_minus_one(self):
        keys = {"drawn": "blue blue purple red black", "landing": "1 1 -1  x2  2"}
        game = infected(activist(stored=["dollar"]), challenges=["mutation"], **keys)
        play(game, "pass", "dollar black")
        assert (cdc(game), game.position()["boxed"]) == ({"black": 1}, {"red": 1})

    def test_stored_dice_are_picked_up_only_if_she_wishes(self):
        game = dice_at(activist(stored=["dollar", "dollar"]))
        play(game, "pick_up dollar", "pass")
        assert (stored(game), len(showing(game).split())) == (["dollar"], 4)
        assert_all_refused(game, "pick_up dollar", "reroll dollar")

    def test_an_unspent_dollar_is_stored_when_her_actions_end(self):
        assert stored(play(dice_at(activist(), dice="dollar fly"), "pass")) == ["dollar"]

    def test_double_fly_is_two_flights_each_with_its_own_passenger(self):
        game = dice_at(activist(), player(), player(region=3), dice="double_fly treat")
        play(game, "fly 3 player_1", "fly 5 player_2")
        assert (pawns(game), showing(game)) == ([5, 3, 5], "treat")

    def test_an_ordinary_flight_may_take_one_pawn_from_her_region(self):
        game = dice_at(activist(), player(), player(), player(region=2), dice="fly")
        assert_all_refused(game, "fly 3 player_3", "fly 3 player_1 player_2")
        assert pawns(play(game.copy(), "fly 3 done")) == [3, 1, 1, 2]
        assert pawns(play(game, "fly 3 player_2")) == [3, 1, 3, 2]

    @pytest.mark.parametrize(
        "between",
        [
            "treat black",
            "reroll treat",
            "evacuate black 2",
            "reroll_zone evacuation",
            "event lucky_break",
        ],
    )
    def test_no_other_die_is_spent_between_the_two_flights(self, between):
        keys = hot({3: "evacuation"}) | selling("lucky_break", 1) | {"regions": {3: {"black": 1}}}
        game = dice_at(activist(), dice="double_fly treat treat", **keys)
        assert_all_refused(play(game, "fly 3", between), "fly 5")

    def test_nor_does_a_helicopter_come_between_them(self):
        other = player("dispatcher", 4, stored=["helicopter"])
        game = dice_at(activist(), other, dice="double_fly treat")
        assert showing(play(game, "fly 3", "player_1: helicopter player_1 3")) == "treat"

    def test_she_is_never_given_samples(self):
        game = dice_at(player(samples={"red": 1}), activist(), player(), phase="give")
        assert_all_refused(game, "give red player_1")

    def test_no_event_brings_her_samples(self):
        keys = {"on_show": ["blood_drive", "sample_delivery"], "cdc": {"red": 2}}
        game = dice_at(
            activist(), player(samples={"red": 1}), dice="fly", center={"red": 1}, **keys
        )
        assert choices(game, "event") == set()


class TestEpidemiologist:
    @pytest.mark.parametrize("dice", [1, 2])
    def test_two_vials_bottle_one_or_two_dice_under_one_locked_die(self, dice):
        game = dice_at(player("epidemiologist"), dice="two_vials", center={"red": 3})
        play(game, f"sample red {dice}")
        assert (samples(game), locked(game)) == ({"red": dice}, {"red": [0]})

    def test_the_two_dice_are_of_one_colour(self):
        game = dice_at(player("epidemiologist"), dice="two_vials", center={"red": 1, "blue": 1})
        assert_all_refused(game, "sample red 2", "sample red blue")

    def test_the_bottled_sample_is_given_as_usual(self):
        game = dice_at(player("epidemiologist"), player(), dice="two_vials", center={"red": 2})
        play(game, "sample red 2", "give red player_1")
        assert (samples(game, 1), locked(game, 1)) == ({"red": 2}, {"red": [0]})

    def test_she_takes_samples_from_any_players_in_her_region(self):
        holders = [player(region=region, samples={"red": 1}) for region in (1, 1, 2)]
        game = dice_at(player("epidemiologist"), *holders, dice="fly")
        assert_all_refused(game, "take red player_3")
        play(game, "take red player_1", "take red player_2")
        assert (samples(game), locked(game), showing(game)) == ({"red": 2}, {"red": [1, 2]}, "fly")

    def test_she_takes_from_a_player_who_passes_through_in_his_own_turn(self):
        game = dice_at(player(samples={"red": 2}), player("epidemiologist", 2), dice="sail sail")
        play(game, "sail 2", "player_1: take red player_0", "player_0: sail 3")
        assert (samples(game, 0), samples(game, 1)) == ({}, {"red": 2})

    def test_she_takes_just_before_her_cure_roll(self):
        seats = player("epidemiologist", samples={"red": 1}), player(samples={"red": 2})
        game = dice_at(*seats, phase="cure", cure="6 6 1")
        assert cured(play(game, "take red player_1", "cure red")) == {"red"}


class TestFieldDirector:
    def test_he_treats_in_a_neighbouring_region(self):
        dice = {6: {"red": 2}, 2: {"blue": 1}, 3: {"black": 1}}
        game = dice_at(player("field_director"), dice="treat fly", regions=dice)
        assert_all_refused(game, "treat_nearby 3 black")
        play(game, "treat_nearby 6 red")
        assert (board(game)[6], center(game), showing(game)) == ({"red": 1}, {"red": 1}, "fly")

    def test_he_keeps_the_two_usual_treats(self):
        game = dice_at(player("field_director"), dice="treat treat", regions={1: {"red": 1}})
        assert in_bag(play(game, "treat red", "clear red")) == 48

    def test_nobody_else_treats_next_door(self):
        game = dice_at(player(), player("field_director"), dice="treat", regions={2: {"blue": 1}})
        assert_all_refused(game, "treat_nearby 2 blue")

    def test_he_brings_pawns_in_from_next_door_for_free(self):
        others = [player(region=region) for region in (2, 6, 3)]
        game = dice_at(player("field_director"), *others, dice="fly")
        assert_all_refused(game, "summon player_3")
        play(game, "summon player_1", "summon player_2")
        assert (pawns(game), showing(game)) == ([1, 1, 1, 3], "fly")

    def test_he_does_so_at_any_step_of_his_turn(self):
        him = player("field_director", samples={"red": 3})
        game = dice_at(him, player("scientist", 2), phase="cure", cure="6 4 1")
        assert cured(play(game, "summon player_1", "cure red")) == {"red"}

    def test_he_does_not_in_anothers_turn(self):
        game = play(dice_at(player(), player("field_director", 3), dice="sail fly"), "sail 2")
        assert (prompt(game), choices(game, "summon")) == (("player_0", "action"), set())

    def test_pulling_the_containment_specialist_in_works_once_a_region(self):
        seats = player("field_director"), player("containment_specialist", 2)
        game = dice_at(*seats, dice="sail sail fly", regions={1: {"red": 3}})
        play(game, "summon player_1", "sail 2", "summon player_1", "sail 1", "summon player_1")
        assert (pawns(game), center(game)) == ([1, 1], {"red": 1})


class TestFieldOperative:
    def test_collecting_spends_his_die_and_it_is_back_next_turn(self):
        game = dice_at(
            player("field_operative"), dice="sample sample", center={"red": 1, "blue": 1}
        )
        assert showing(play(game, "sample red")) == "sample"
        assert (samples(play(game, "sample blue")), locked(game)) == ({"red": 1, "blue": 1}, {})
        assert len(showing(pass_until_turn(game, 3)).split()) == 5

    def test_he_has_no_give_samples_step(self):
        game = dice_at(player("field_operative", samples={"red": 3}), player(), dice="fly")
        assert prompt(play(game, "pass")) == ("player_0", "find_cure")

    def test_neither_the_epidemiologist_nor_sample_delivery_takes_from_him(self):
        seats = player("epidemiologist"), player("field_operative", samples={"red": 1})
        game = dice_at(*seats, dice="fly", **selling("sample_delivery", 1))
        assert_all_refused(game, "take red player_1", "event sample_delivery player_1 red player_0")

    def test_he_may_be_given_samples_whose_dice_stay_locked(self):
        game = dice_at(player(samples={"red": 2}), player("field_operative"), phase="give")
        play(game, "give red player_1")
        assert (samples(game, 1), locked(game, 1)) == ({"red": 2}, {"red": [0, 0]})


def expert(*centers):
    return player("operations_expert", 4, operations_centers=list(centers))


def centers(game, seat=0):
    return game.position()["players"][seat].get("operations_centers", [])


class TestOperationsExpert:
    @pytest.mark.parametrize(("pick", "region"), [("2", 2), ("done", 4)])
    def test_he_leaves_a_center_and_may_then_move_anywhere(self, pick, region):
        game = play(dice_at(expert(), dice="operations_center sail"), f"establish {pick}")
        assert (centers(game), pawns(game)[0], showing(game)) == (["region_4"], region, "sail")

    def test_he_may_come_back_to_it_for_free(self):
        game = play(dice_at(expert(), dice="operations_center sail"), "establish 1", "shuttle 4")
        assert (pawns(game)[0], showing(game)) == (4, "sail")

    def test_anyone_moves_to_a_center_for_free_in_their_own_turn(self):
        game = dice_at(player(), expert(3, 5), dice="fly")
        assert_all_refused(game, "shuttle 2")
        play(game, "shuttle 3")
        assert (pawns(game), showing(game), game.agent) == ([3, 4], "fly", "player_0")

    def test_a_center_may_be_used_after_the_actions(self):
        game = dice_at(player(samples={"red": 1}), expert(4), phase="give")
        assert samples(play(game, "shuttle 4", "give red player_1"), 1) == {"red": 1}

    def test_he_must_take_them_all_back_to_roll(self):
        game = play(dice_at(player(), expert(3, 5), dice="fly"), "pass")
        assert (centers(game, 1), len(showing(game).split())) == ([], 5)

    def test_a_center_is_entered_once_between_uses_of_dice(self):
        game = play(dice_at(player(), expert(3, 5), dice="sail fly"), "shuttle 3", "shuttle 5")
        assert_all_refused(game, "shuttle 3")
        assert pawns(play(game, "sail 6", "shuttle 3"))[0] == 3

    def test_containment_follows_only_the_first_trip_to_a_center(self):
        him = player("containment_specialist")
        game = dice_at(him, expert(3), dice="sail sail fly", regions={3: {"black": 3}})
        assert center(play(game, "shuttle 3", "sail 2", "shuttle 3")) == {"black": 1}
        assert center(play(game, "sail 2", "fly 3")) == {"black": 2}

    def test_mobile_hospital_gains_nothing_by_going_to_and_fro(self):
        dice = {3: {"black": 3}, 5: {"yellow": 3}}
        game = dice_at(
            player(), expert(3, 5), dice="fly", regions=dice, **selling("mobile_hospital", 2)
        )
        play(game, "event mobile_hospital", "shuttle 3", "shuttle 5", "reroll fly", "shuttle 3")
        assert center(game) == {"black": 1, "yellow": 1}


def guarding(region, **keys):
    return player("quarantine_specialist", region, **keys)


class TestQuarantineSpecialist:
    def test_dice_that_roll_her_region_go_to_the_bag(self):
        game = infected(player(), guarding(2), regions={2: {"blue": 3}}, infects="blue 2, blue 3")
        assert board(game) == {2: {"blue": 3}, 3: {"blue": 1}}
        assert (outbreaks(game), in_bag(game, "blue"), cdc(game)) == (0, 8, {"red": 1})

    def test_so_do_an_epidemics(self):
        game = dice_at(guarding(1), infection_marker=3, rolls="biohazard", infects="blue 1")
        assert (board(game), in_bag(game, "blue")) == ({}, 12)

    def test_an_outbreak_into_her_region_counts_but_its_dice_go_to_the_bag(self):
        game = infected(player(), guarding(2), regions={1: {"blue": 3}}, infects="blue 1, blue 1")
        assert (board(game), outbreaks(game), in_bag(game, "blue")) == ({1: {"blue": 3}}, 1, 9)

    def test_she_moves_anywhere_for_free_just_before_her_infect_step(self):
        game = dice_at(guarding(1, samples={"red": 3}), dice="fly", infects="blue 3, blue 1")
        assert_all_refused(game, "redeploy 3")
        assert_all_refused(play(game, "pass"), "redeploy 3")
        play(game, "pass", "redeploy 3")
        assert (pawns(game)[0], board(game)) == (3, {1: {"blue": 1}})

    def test_nothing_comes_between_that_move_and_the_infection(self):
        seats = guarding(1, samples={"red": 1}), player("epidemiologist", 3)
        game = infected(*seats, infects="blue 1", **selling("airlift", 1))
        assert (play(game, "redeploy 3").turns, samples(game)) == (2, {"red": 1})

    def test_she_may_stay(self):
        game = play(infected(guarding(1), infects="blue 1"), "player_0: pass")
        assert (pawns(game)[0], board(game)) == (1, {})


def troubleshooter(teams=0):
    return player("troubleshooter", stored=["response_team"] * teams)


class TestTroubleshooter:
    def test_a_response_team_returns_two_drawn_dice_which_are_not_replaced(self):
        game = dice_at(troubleshooter(), dice="response_team", drawn="blue black red", landing="4")
        play(game, "store response_team", "response_team blue red")
        assert (board(game), in_bag(game), stored(game)) == ({4: {"black": 1}}, 47, [])

    def test_it_may_return_just_one_and_in_anyones_turn(self):
        game = infected(player(), troubleshooter(1), drawn="blue black red", landing="4 6")
        play(game, "player_1: response_team blue done")
        assert board(game) == {4: {"black": 1}, 6: {"red": 1}}

    def test_two_teams_can_empty_a_draw(self):
        game = infected(troubleshooter(2), drawn="blue black red")
        assert in_bag(play(game, "response_team blue red", "response_team black")) == 48

    def test_a_team_that_is_passed_over_is_kept(self):
        game = play(infected(troubleshooter(1), infects="blue 1"), "pass")
        assert (board(game), stored(game)) == ({1: {"blue": 1}}, ["response_team"])

    def test_an_unused_team_may_be_picked_up_and_rolled(self):
        game = play(dice_at(troubleshooter(1)), "pick_up response_team")
        assert (stored(game), len(showing(game).split())) == ([], 5)

    @pytest.mark.parametrize("moves", [("fly 3", "treat black"), ("treat red", "fly 3")])
    def test_fly_and_treat_gives_both_in_either_order(self, moves):
        dice = {1: {"red": 1}, 3: {"black": 1}}
        game = play(dice_at(troubleshooter(), dice="fly_and_treat sail", regions=dice), *moves)
        assert (pawns(game)[0], sum(center(game).values()), showing(game)) == (3, 1, "sail")

    def test_the_other_half_lapses_unless_it_is_used_next(self):
        game = dice_at(troubleshooter(), dice="fly_and_treat sail sample", regions={4: {"red": 1}})
        assert_all_refused(play(game, "fly 3", "sail 4"), "treat red")

    def test_half_a_die_is_not_rolled_again(self):
        game = play(dice_at(troubleshooter(), dice="fly_and_treat sail"), "fly 3")
        assert choices(game, "reroll") == {"reroll sail"}
