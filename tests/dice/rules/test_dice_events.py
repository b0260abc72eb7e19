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
    marker,
    pawns,
    player,
    selling,
    showing,
    zones,
)
from support.games import (
    apply_words,
    choices,
    outbreaks,
    pass_until_turn,
    pile,
    play,
    prompt,
    samples,
)

THREE = ["airlift", "lucky_break", "one_quiet_night"]


def offered(event, crosses, *players, **keys):
    """A game at which the Event can just be paid for. With a cross fewer, it must not be."""
    keys = {"dice": "fly sail"} | keys if "phase" not in keys else keys
    short = dice_at(*players, **selling(event, crosses - 1), **keys)
    assert choices(short, "event") == set() or short.turns > 1
    return dice_at(*players, **selling(event, crosses), **keys)


def reminders(game, seat=0):
    return game.position()["players"][seat].get("reminders", [])


class TestTheDisplay:
    def test_the_players_choose_the_crosses_which_go_back_to_the_bag(self):
        game = dice_at(dice="fly", on_show=["government_grant"], cdc={"red": 2, "blue": 1})
        play(game, "event government_grant paying blue paying red")
        assert (cdc(game), in_bag(game, "blue"), in_bag(game, "red")) == ({"red": 1}, 12, 11)

    def test_only_a_card_on_show_is_bought(self):
        game = dice_at(dice="fly", on_show=THREE, event_deck=["clean_room"], cdc={"red": 5})
        assert_all_refused(game, "event clean_room")

    def test_a_bought_card_is_discarded_and_replaced_after_its_effect(self):
        game = dice_at(dice="fly", on_show=THREE, event_deck=["clean_room"], cdc={"red": 1})
        assert pile(apply_words(game, "event airlift"), "on_show") == set(THREE)
        play(game, "player_1 2")
        assert pile(game, "on_show") == {"clean_room", "lucky_break", "one_quiet_night"}
        assert (pile(game, "event_discard"), showing(game)) == ({"airlift"}, "fly")

    def test_an_empty_deck_is_made_again_from_the_earlier_discards(self):
        game = dice_at(dice="fly", on_show=THREE, event_discard=["clean_room"], cdc={"red": 1})
        play(game, "event lucky_break")
        assert pile(game, "on_show") == {"airlift", "clean_room", "one_quiet_night"}

    @pytest.mark.parametrize("phase", ["start", "actions", "give", "cure", "infect"])
    def test_the_current_player_buys_at_any_step(self, phase):
        game = dice_at(phase=phase, turn=1, **selling("airlift", 1))
        assert pawns(play(game, "player_1: event airlift player_0 2")) == [2, 4]

    def test_a_step_is_not_asked_if_all_it_offers_was_just_passed_over(self):
        game = play(dice_at(dice="fly", **selling("airlift", 1)), "pass")
        assert prompt(game) == ("player_1", "turn_start")

    def test_a_failed_cure_roll_opens_the_offer_again(self):
        keys = selling("one_quiet_night", 3) | {"infects": "blue 1", "cure": "1 1 1"}
        game = play(dice_at(player(samples={"red": 3}), dice="fly", **keys), "pass", "cure red")
        assert board(play(game, "player_0: event one_quiet_night")) == {}

    def test_nothing_is_bought_between_rolling_and_resolving_infection_dice(self):
        keys = {"on_show": ["field_clinic"], "regions": {1: {"blue": 3}}, "infects": "blue 1"}
        game = infected(**keys)
        assert (outbreaks(game), game.turns, choices(game, "event")) == (
            1,
            2,
            {"event field_clinic"},
        )

    @pytest.mark.parametrize("event", ["outpatient_care", "field_clinic", "borrowed_time"])
    def test_a_card_with_nothing_to_affect_is_not_offered(self, event):
        assert choices(dice_at(dice="fly", **selling(event, 5)), "event") == set()


class TestCommercialTravelBan:
    def test_for_two_crosses_the_rate_is_one_lower(self):
        game = offered("commercial_travel_ban", 2, infects="blue 1, blue 2, blue 3")
        assert set(board(play(game, "event commercial_travel_ban", "pass"))) == {1, 2}

    def test_it_lies_by_the_current_player_and_is_replaced_at_once(self):
        keys = {"on_show": ["commercial_travel_ban", *THREE[:2]], "event_deck": THREE[2:]}
        game = play(
            dice_at(turn=1, dice="fly", cdc={"red": 2}, **keys), "event commercial_travel_ban"
        )
        assert (reminders(game, 1), pile(game, "on_show")) == (
            ["commercial_travel_ban"],
            set(THREE),
        )
        assert pile(game, "event_discard") == set()

    def test_it_lasts_until_that_players_next_turn_begins(self):
        seats = player(reminders=["commercial_travel_ban"]), player(), player()
        game = dice_at(*seats, dice="fly", on_show=THREE, infects="blue 1, blue 2, blue 3")
        drawn = [48 - in_bag(pass_until_turn(game, turn)) for turn in (2, 3, 4)]
        assert (reminders(game), pile(game, "event_discard")) == ([], {"commercial_travel_ban"})
        assert [*drawn, 48 - in_bag(pass_until_turn(game, 5))] == [2, 4, 6, 9]

    def test_it_lowers_an_epidemics_draw(self):
        other = player(reminders=["commercial_travel_ban"])
        assert in_bag(dice_at(player(), other, infection_marker=11, rolls="biohazard")) == 48 - 3


class TestInfectionZoneTravelBan:
    @pytest.mark.parametrize("players", range(2, 6))
    def test_it_costs_a_cross_for_each_player(self, players):
        game = offered("infection_zone_travel_ban", players, *[player()] * players)
        play(game, "event infection_zone_travel_ban")
        assert (cdc(game), reminders(game)) == ({}, ["infection_zone_travel_ban"])

    def test_surplus_dice_go_to_the_bag_and_no_outbreak_counts(self):
        other = player(reminders=["infection_zone_travel_ban"])
        game = infected(player(), other, regions={1: {"blue": 2}}, infects="blue 1, blue 1, blue 1")
        assert (board(game), outbreaks(game), in_bag(game, "blue")) == ({1: {"blue": 3}}, 0, 9)

    def test_it_is_gone_before_its_buyer_rolls_again(self):
        keys = {"regions": {1: {"blue": 3}}, "infection_marker": 3, "infects": "blue 1"}
        seats = player(), player(reminders=["infection_zone_travel_ban"])
        game = dice_at(*seats, dice="fly", this_turn={"quiet": True}, rolls="biohazard", **keys)
        assert outbreaks(play(game, "pass")) == 1

    def test_hot_zone_dice_still_break_out(self):
        other = player(reminders=["infection_zone_travel_ban"])
        keys = hot({1: "evacuation", 2: "evacuation evacuation evacuation"})
        assert (
            outbreaks(play(dice_at(player(), other, dice="fly", **keys), "evacuate itself 2")) == 1
        )


class TestMobileHospital:
    def test_each_region_newly_entered_sends_a_die_to_the_center(self):
        game = offered("mobile_hospital", 2, regions={3: {"blue": 2, "black": 1}, 4: {"red": 2}})
        play(game, "event mobile_hospital", "fly 3")
        assert choices(game) == {"admit blue", "admit black"}
        assert center(play(game, "admit black", "sail 4")) == {"black": 1, "red": 1}

    def test_regions_visited_earlier_in_the_turn_are_not_new_nor_is_the_first(self):
        keys = {"dice": "sail sail sail sail", "regions": {1: {"red": 1}, 2: {"blue": 1}}}
        game = offered("mobile_hospital", 2, **keys)
        assert (
            center(play(game, "sail 2", "sail 3", "event mobile_hospital", "sail 2", "sail 1"))
            == {}
        )

    def test_it_serves_only_the_buyer_and_only_this_turn(self):
        keys = {"dice": "helicopter", "rolls": "fly", "regions": {2: {"blue": 1}, 3: {"blue": 1}}}
        game = offered("mobile_hospital", 2, player("dispatcher"), **keys)
        play(game, "event mobile_hospital", "helicopter player_1 2", "player_1: fly 3")
        assert center(game) == {}

    def test_the_containment_specialists_power_comes_first(self):
        game = offered(
            "mobile_hospital", 2, player("containment_specialist"), regions={2: {"blue": 2}}
        )
        assert center(play(game, "event mobile_hospital", "sail 2")) == {"blue": 2}


class TestSampleDelivery:
    def test_samples_of_a_colour_go_between_any_two_players(self):
        holder = player(region=3, samples={"red": 2, "blue": 1})
        game = offered("sample_delivery", 1, player(), holder, player("field_operative", 5))
        play(game, "event sample_delivery player_1 red player_2")
        assert (samples(game, 1), samples(game, 2)) == ({"blue": 1}, {"red": 2})
        assert locked(game, 2) == {"red": [1, 1]}


class TestRelocationOrders:
    def test_it_moves_up_to_two_dice_to_any_regions(self):
        game = offered("relocation_orders", 1, regions={2: {"blue": 3}})
        one = play(game.copy(), "event relocation_orders 2 blue 5 done")
        play(game, "event relocation_orders 2 blue 5 2 blue 4")
        assert board(one) == {2: {"blue": 2}, 5: {"blue": 1}}
        assert board(game) == {2: {"blue": 1}, 4: {"blue": 1}, 5: {"blue": 1}}

    def test_a_die_moved_into_a_full_region_breaks_out(self):
        game = offered("relocation_orders", 1, regions={2: {"blue": 1}, 5: {"blue": 3}})
        play(game, "event relocation_orders 2 blue 5 done")
        assert (board(game), outbreaks(game)) == ({5: {"blue": 3}, 6: {"blue": 1}}, 1)

    def test_it_moves_a_hot_zone_die_with_its_face(self):
        game = offered("relocation_orders", 1, **hot({2: "rate_effect"}))
        assert zones(play(game, "event relocation_orders 2 rate_effect 5 done")) == {
            5: "rate_effect"
        }

    def test_no_other_event_touches_hot_zone_dice(self):
        keys = {"on_show": ["field_clinic", "remote_treatment"], "cdc": {"red": 3}}
        assert choices(dice_at(dice="fly", **keys, **hot({1: "rate_effect"})), "event") == set()


class TestStandInEvents:
    def test_airlift_moves_a_pawn_anywhere(self):
        assert pawns(play(offered("airlift", 1), "event airlift player_1 2")) == [1, 2]

    def test_emergency_summit_moves_up_to_three(self):
        game = offered("emergency_summit", 2, *[player()] * 4)
        play(game, "event emergency_summit player_0 3 player_1 3 player_3 5")
        assert pawns(game) == [3, 3, 1, 5]

    def test_one_quiet_night_skips_this_turns_infect_step_alone(self):
        game = play(offered("one_quiet_night", 3, infects="blue 1"), "event one_quiet_night")
        assert board(pass_until_turn(game, 2)) == {}
        assert board(pass_until_turn(game, 3)) == {1: {"blue": 1}}

    @pytest.mark.parametrize(
        ("event", "cost", "dice"), [("borrowed_time", 2, 2), ("double_shift", 3, 4)]
    )
    def test_spent_dice_are_rolled_again_by(self, event, cost, dice):
        game = offered(event, cost, dice="", this_turn={"spent": 5}, rolls="biohazard")
        play(game, f"event {event}")
        assert (showing(game).split(), marker(game)) == (["treat"] * (dice - 1), 1)

    def test_borrowed_time_brings_back_no_locked_die_and_no_biohazard(self):
        keys = {"dice": "fly sample sail", "center": {"red": 1}, "rolls": "biohazard"}
        game = play(offered("borrowed_time", 2, **keys), "fly 2", "sample red", "reroll sail")
        assert showing(play(game, "event borrowed_time")) == "treat"

    @pytest.mark.parametrize(
        ("event", "cost", "roll", "found"),
        [
            ("government_grant", 2, "6 4 1", {"red"}),
            ("government_grant", 2, "6 4 cross", set()),
            ("lucky_break", 1, "4 4 4", {"red"}),
            ("lucky_break", 1, "6 4 1", set()),
            ("second_opinion", 2, "1 1 1  6 6 1", {"red"}),
            ("second_opinion", 2, "1 1 1  1 1 1  6 6 6", set()),
        ],
    )
    def test_the_cure_roll_is_helped_by(self, event, cost, roll, found):
        game = offered(event, cost, player(samples={"red": 3}), phase="cure", cure=roll)
        assert cured(play(game, f"event {event}", "cure red")) == found

    @pytest.mark.parametrize(
        ("event", "cost", "left"), [("protective_gear", 1, 3), ("clean_room", 2, 1)]
    )
    def test_the_next_biohazards_are_ignored_by(self, event, cost, left):
        game = offered(
            event, cost, phase="start", rolls="biohazard " * 4, drawn="blue " * 3, landing="1 1 1"
        )
        assert (marker(play(game, f"event {event}")), showing(game)) == (left, "treat")

    @pytest.mark.parametrize(
        ("event", "cost", "dice"), [("outpatient_care", 1, 3), ("mass_discharge", 2, 8)]
    )
    def test_the_centers_dice_go_to_the_bag_by(self, event, cost, dice):
        game = offered(event, cost, center={"blue": 8, "black": 2})
        play(game, f"event {event} black" + " blue" * (dice - 1))
        assert (center(game), in_bag(game)) == ({"blue": 9 - dice, "black": 1}, 38 + dice)

    @pytest.mark.parametrize(
        ("event", "cost", "dice"), [("field_clinic", 1, 1), ("remote_treatment", 2, 3)]
    )
    def test_dice_from_any_regions_go_to_the_center_by(self, event, cost, dice):
        game = offered(event, cost, regions={3: {"blue": 3}, 5: {"black": 2}})
        play(game, f"event {event} 5 black" + " 3 blue" * (dice - 1))
        assert (board(game), sum(center(game).values())) == (
            {3: {"blue": 4 - dice}, 5: {"black": 1}},
            dice,
        )

    def test_blood_drive_collects_a_sample_and_locks_nothing(self):
        game = play(offered("blood_drive", 2, center={"blue": 2}), "event blood_drive blue")
        assert (samples(game), locked(game), center(game)) == ({"blue": 1}, {}, {"blue": 1})

    def test_vaccination_campaign_bags_up_to_four_dice_of_cured_colours(self):
        dice = {2: {"blue": 3}, 3: {"blue": 2, "black": 1}}
        game = offered("vaccination_campaign", 1, cured=["blue"], regions=dice)
        assert_all_refused(game, "event vaccination_campaign 3 black done")
        play(game, "event vaccination_campaign 3 blue 2 blue 2 blue 2 blue")
        assert (board(game), in_bag(game, "blue")) == ({3: {"blue": 1, "black": 1}}, 10)
