"""The Emergency Events that change moves, hands and draws, and the infection rate."""

import pytest

from support.board import BLUE, RED, YELLOW
from support.emergencies import after_drawing, emergency_at, in_force
from support.games import (
    FAR_AWAY,
    QUIET_NIGHT,
    TERRORIST,
    apply_words,
    assert_refused,
    choices,
    city_of,
    cubes,
    hand,
    last_player_cards,
    pile,
    play,
    player,
    prompt,
    terrorist,
)


def grounded(*players, **keys):
    keys = {"stations": ["atlanta", "lima"]} | keys
    return emergency_at(*players, in_force=["cdc_planes_grounded"], **keys)


def his_turn(card, hidden, *players):
    keys = {"challenges": ["bioterrorist"], "phase": "bioterrorist", "turn": 1}
    return emergency_at(*players, in_force=[card], bioterrorist=hidden, **keys)


class TestCdcPlanesGrounded:
    @pytest.mark.parametrize(
        "move", ["direct paris", "charter cairo", "shuttle lima", "event airlift player_1 cairo"]
    )
    def test_it_bars_the_three_flights_and_airlift(self, move):
        flier = player(hand=["paris", "atlanta", "airlift"])
        play(emergency_at(flier, stations=["atlanta", "lima"]), move)
        assert_refused(grounded(flier), move)

    def test_a_grounded_airlift_opens_no_window(self):
        game = play(grounded(player(), player(hand=["airlift"])), "drive chicago")
        assert (city_of(game), prompt(game)) == ("chicago", ("player_0", "action"))

    def test_it_bars_the_troubleshooters_flight(self):
        assert_refused(grounded(player("troubleshooter", hand=["paris"])), "direct paris")

    def test_the_dispatcher_may_only_drive_a_pawn_or_send_it_to_another(self):
        game = grounded(player("dispatcher", hand=["paris", "lima"]), player(city="lima"))
        moves = choices(apply_words(game, "dispatch", "player_1"))
        assert moves == {"to atlanta", "drive bogota", "drive mexico_city", "drive santiago"}

    def test_special_orders_give_only_the_drive(self):
        game = grounded(player(hand=["paris", "special_orders"]), player(city="lima"))
        play(game, "event special_orders player_1")
        for flight in ("direct paris", "shuttle atlanta"):
            assert_refused(game, f"dispatch player_1 {flight}")
        assert city_of(play(game, "dispatch player_1 drive bogota"), 1) == "bogota"

    @pytest.mark.parametrize(
        ("role", "move", "city"),
        [
            ("operations_expert", "operations_flight cairo paris", "cairo"),
            ("pilot", "fly bogota", "bogota"),
            ("first_responder", "rush lima", "lima"),
            ("veterinarian", "visit hinterland_red", "hinterland_red"),
            ("scientist", "event emergency_conference player_1 player_0", "santiago"),
        ],
    )
    def test_moves_that_are_none_of_the_three_flights_remain(self, role, move, city):
        mover = player(role, hand=["paris", "emergency_conference"])
        assert city_of(play(grounded(mover, challenges=["hinterlands"]), move)) == city

    def test_it_bars_regional_response_team(self):
        game = grounded(player(hand=["regional_response_team_red"]), challenges=["superbug"])
        assert_refused(game, "respond regional_response_team_red tokyo")

    @pytest.mark.parametrize(
        ("city", "move", "landing"),
        [
            ("cairo", "direct moscow", "moscow"),
            ("moscow", "charter lagos", "lagos"),
            (None, "escape moscow", "moscow"),
        ],
    )
    def test_the_bioterrorist_still_flies_and_escapes(self, city, move, landing):
        hidden = {"city": city, "hand": ["moscow"], "captured": city is None}
        assert terrorist(play(his_turn("cdc_planes_grounded", hidden), move))["city"] == landing


class TestLimitedOptions:
    def test_every_hand_comes_down_to_six_at_once_in_turn_order_from_the_drawer(self):
        seats = [player(hand=cards[:7]) for cards in (BLUE, RED)]
        seats.insert(1, player(hand=YELLOW[6:]))
        game = after_drawing("limited_options", *seats, turn=1)
        play(game, "player_1: discard kinshasa", f"player_2: discard {RED[0]}")
        play(game, f"player_0: discard {BLUE[0]}")
        assert [len(hand(game, seat)) for seat in range(3)] == [6, 6, 6]
        assert prompt(game) == ("player_2", "action")

    def test_the_hands_come_down_before_an_epidemic_drawn_with_it(self):
        keys = {"infection_bottom": ["paris"]} | QUIET_NIGHT
        game = after_drawing(["epidemic", "limited_options"], player(hand=RED[:7]), **keys)
        assert (prompt(game), cubes(game, "blue")) == (("player_0", "hand_limit"), {})
        assert cubes(play(game, f"discard {RED[0]}"), "blue") == {"paris": 3}

    def test_playing_an_event_is_a_way_down(self):
        game = after_drawing("limited_options", player(hand=[*RED[:5], "government_grant"]))
        play(game, "event government_grant lima")
        assert (len(hand(game)), prompt(game)) == (6, ("player_1", "action"))

    def test_a_later_seat_may_play_its_event_first(self):
        seats = [player(hand=RED[:6]), player(hand=[*BLUE[:6], "government_grant"])]
        game = play(after_drawing("limited_options", *seats), "player_1: pass")
        play(game, "player_1: event government_grant lima", "player_0: discard kinshasa")
        assert (len(hand(game, 1)), prompt(game)) == (6, ("player_1", "action"))

    def test_events_played_on_the_way_down_precede_that_epidemic(self):
        seats = [player(hand=RED[:7]), player(hand=["local_initiative"])]
        keys = {"infection_bottom": ["paris"], "challenges": ["quarantines"]} | QUIET_NIGHT
        game = play(after_drawing(["epidemic", "limited_options"], *seats, **keys), "pass")
        play(game, "player_1: event local_initiative paris", f"player_0: discard {RED[0]}")
        assert (cubes(game, "blue"), game.position()["quarantines"]) == ({}, {"paris": 1})

    def test_it_holds_for_later_draws(self):
        game = after_drawing(YELLOW[:2], player(hand=RED[:5]), in_force=["limited_options"])
        assert prompt(game) == ("player_0", "hand_limit")

    def test_it_holds_for_a_card_received(self):
        seats = [player(hand=["atlanta"]), player(hand=RED[:6])]
        game = play(emergency_at(*seats, in_force=["limited_options"]), "give atlanta player_1")
        assert prompt(game) == ("player_1", "hand_limit")

    def test_the_archivist_keeps_seven(self):
        game = after_drawing("limited_options", player("archivist", hand=RED[:7]))
        play(game, "discard kinshasa")
        assert (len(hand(game)), prompt(game)) == (7, ("player_1", "action"))

    def test_the_bioterrorist_keeps_seven(self):
        game = his_turn("limited_options", {"city": "cairo", "hand": BLUE[:6]})
        play(game, "draw")
        assert prompt(game) == (TERRORIST, "bioterrorist_action")
        assert len(terrorist(game)["hand"]) == 7

    def test_a_seventh_card_drawn_with_the_next_emergency_event_is_kept(self):
        game = after_drawing("widespread_panic", player(hand=RED[:6]), in_force=["limited_options"])
        assert (len(hand(game)), prompt(game)) == (7, ("player_1", "action"))


class TestLogisticsFailure:
    def test_the_infections_happen_twice_in_this_turn_alone(self):
        game = after_drawing("logistics_failure")
        assert cubes(game, "red") == dict.fromkeys(FAR_AWAY[:4], 1)
        assert cubes(play(game, "pass"), "red") == dict.fromkeys(FAR_AWAY[:6], 1)

    def test_with_one_quiet_night_they_happen_once(self):
        game = after_drawing("logistics_failure", **QUIET_NIGHT)
        assert (set(cubes(game, "red")), pile(game, "effects")) == (set(FAR_AWAY[:2]), set())

    def test_one_quiet_night_between_the_two_steps_skips_the_second(self):
        game = after_drawing("logistics_failure", player(hand=["one_quiet_night"]))
        play(game, "pass", "pass", "event one_quiet_night")
        assert (set(cubes(game, "red")), pile(game, "effects")) == (set(FAR_AWAY[:2]), set())

    @pytest.mark.parametrize(("effects", "rolls"), [([], 2), (["one_quiet_night"], 1)])
    def test_the_hinterlands_die_is_rolled_for_each_step(self, effects, rolls):
        keys = {"challenges": ["hinterlands"], "chance": {"hinterlands_die": [["blue"]] * 3}}
        game = after_drawing("logistics_failure", effects=effects, **keys)
        assert cubes(game, "blue") == {"hinterland_blue": rolls}

    def test_commercial_travel_ban_covers_both_steps(self):
        game = after_drawing("logistics_failure", effects=["commercial_travel_ban"])
        assert set(cubes(game, "red")) == set(FAR_AWAY[:2])

    def test_rate_effect_is_reckoned_for_each_step(self):
        strain = {"colour": "blue", "effects": ["rate_effect"]}
        keys = {"challenges": ["virulent_strain"], "virulent_strain": strain}
        game = after_drawing("logistics_failure", infection_deck=["paris"], **keys)
        assert pile(game, "infection_discard") == {"paris", *FAR_AWAY[:4]}

    def test_a_second_emergency_event_does_not_end_it(self):
        game = after_drawing(["logistics_failure", "widespread_panic"])
        assert len(cubes(play(game, "resolve logistics_failure"), "red")) == 4

    def test_the_bioterrorist_moves_once_after_both_steps(self):
        keys = {"challenges": ["bioterrorist"], "bioterrorist": {"city": "cairo"}}
        game = after_drawing("logistics_failure", **keys)
        assert len(cubes(game, "red")) == 4
        assert play(game, f"{TERRORIST}: pass").agent == "player_1"


class TestSanitationBreakdown:
    def test_the_marker_advances_for_this_turns_infections(self):
        game = after_drawing("sanitation_breakdown", infection_marker=2, infection_discard=["lima"])
        assert game.position()["infection_marker"] == 3
        assert pile(game, "infection_discard") == {"lima", *FAR_AWAY[:3]}

    def test_the_marker_stays_on_its_last_space(self):
        game = after_drawing("sanitation_breakdown", infection_marker=6)
        assert (game.position()["infection_marker"], len(cubes(game, "red"))) == (6, 4)

    def test_with_an_epidemic_it_advances_twice(self):
        game = after_drawing(["sanitation_breakdown", "epidemic"])
        assert game.position()["infection_marker"] == 2


class TestTimeRunsOut:
    def test_one_more_card_is_drawn_now_and_three_in_later_turns(self):
        game = after_drawing(["time_runs_out", *BLUE[:9]])
        assert hand(game) == set(BLUE[:2])
        play(game, "pass", "pass")
        assert (hand(game), hand(game, 1)) == ({*BLUE[:2], *BLUE[5:8]}, set(BLUE[2:5]))

    def test_the_hand_limit_waits_for_the_extra_card(self):
        game = after_drawing(["time_runs_out", *BLUE[:2]], player(hand=RED[:7]))
        assert (prompt(game), len(hand(game))) == (("player_0", "hand_limit"), 9)

    @pytest.mark.parametrize("extra", ["epidemic", "the_mutation_threatens"])
    def test_the_extra_card_is_resolved_like_any_other(self, extra):
        keys = {"challenges": ["mutation"], "infection_bottom": ["paris"]} | QUIET_NIGHT
        game = after_drawing(["time_runs_out", "lima", extra], **keys)
        colour = "blue" if extra == "epidemic" else "purple"
        assert game.position()["cubes"] == {"paris": {colour: 3}}

    def test_an_emergency_event_as_the_extra_card_ends_it_and_precedes_the_epidemic(self):
        keys = {"infection_bottom": ["paris", "lima"]} | QUIET_NIGHT
        game = after_drawing(["time_runs_out", "epidemic", "patient_zero"], **keys)
        assert in_force(game) == {"patient_zero"}
        assert game.position()["cubes"] == {"paris": {"blue": 1}, "lima": {"yellow": 3}}

    def test_all_three_cards_are_drawn_though_the_first_ends_it(self):
        game = after_drawing(["widespread_panic", *BLUE[:5]], in_force=["time_runs_out"])
        play(game, "pass")
        assert (hand(game), hand(game, 1)) == (set(BLUE[:2]), set(BLUE[2:4]))

    def test_three_epidemics_are_all_resolved(self):
        keys = {"infection_bottom": ["paris", "lima", "cairo"]} | QUIET_NIGHT
        game = after_drawing(["epidemic"] * 3, in_force=["time_runs_out"], **keys)
        assert game.position()["infection_deck"][:3] == ["cairo", "lima", "paris"]

    @pytest.mark.parametrize(("left", "reason"), [(2, "cards"), (3, None)])
    def test_a_deck_that_cannot_supply_the_third_card_loses(self, left, reason):
        game = emergency_at(in_force=["time_runs_out"], **last_player_cards(BLUE[:left]))
        assert getattr(play(game, "pass").result, "reason", None) == reason

    def test_a_deck_that_cannot_supply_the_extra_card_loses(self):
        game = emergency_at(**last_player_cards(["time_runs_out", "paris"]))
        assert play(game, "pass").result.reason == "cards"
