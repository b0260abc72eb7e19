"""Local Initiative is tested with the Quarantines, and the two that look at a deck apart."""

from itertools import combinations, permutations

import pytest

from support.board import RED, YELLOW
from support.games import (
    CDC,
    actions_left,
    apply_words,
    assert_refused,
    awards,
    blue_strain,
    cdc_hand,
    cdcs_turn,
    choices,
    city_of,
    cubes,
    cubes_of,
    endings_of_move,
    epidemic_in,
    game_at,
    hand,
    his_turn,
    markers,
    outbreaks,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
    teams_at,
)

FIRST, SECOND, RIVAL = "team_0_player_0", "team_0_player_1", "team_1_player_0"


def emergency(*effects):
    return {"challenges": ["emergency_events"], "emergency_events": {"effects": list(effects)}}


def pawns(game):
    return tuple(seat["city"] for seat in game.position()["players"])


class TestAdvanceTeam:
    def played(self, *others, **keys):
        return play(game_at(player(hand=["advance_team"]), *others, **keys), "event advance_team")

    def test_it_cancels_one_outbreak_and_is_then_discarded(self):
        game = self.played(cubes=cubes_of("blue", paris=3), infection_deck=["paris"])
        assert (hand(game), pile(game, "player_discard"), actions_left(game)) == (set(), set(), 4)
        play(game, "pass")
        assert (cubes(game, "blue"), outbreaks(game)) == ({"paris": 3}, 0)
        assert (pile(game, "player_discard"), pile(game, "effects")) == ({"advance_team"}, set())

    def test_it_takes_the_next_outbreak_and_no_later_one(self):
        board = {"paris": {"blue": 3}, "santiago": {"yellow": 3}}
        game = play(self.played(cubes=board, infection_deck=["paris", "santiago"]), "pass")
        assert (cubes(game, "blue"), outbreaks(game)) == ({"paris": 3}, 1)
        assert cubes(game, "yellow") == {"santiago": 3, "lima": 1}

    def test_the_cancelled_outbreak_starts_no_chain(self):
        board = cubes_of("blue", paris=3, essen=3)
        game = play(self.played(cubes=board, infection_deck=["paris"], outbreaks=7), "pass")
        assert (cubes(game, "blue"), game.result) == ({"paris": 3, "essen": 3}, None)

    def test_an_epidemic_still_fills_the_city(self):
        game = play(self.played(cubes=cubes_of("blue", paris=1), **epidemic_in("paris")), "pass")
        assert (cubes(game, "blue"), outbreaks(game)) == ({"paris": 3}, 0)

    def test_it_waits_through_other_turns(self):
        deck = ["lima", "lagos", "paris"]
        game = pass_until_turn(self.played(cubes=cubes_of("blue", paris=3), infection_deck=deck), 3)
        assert (outbreaks(game), "paris" in pile(game, "infection_discard")) == (0, True)

    def test_it_lapses_at_the_current_players_next_turn_whoever_held_it(self):
        game = play(game_at(player(), player(hand=["advance_team"])), "drive miami")
        play(game, "player_1: event advance_team")
        assert pile(pass_until_turn(game, 2), "effects") == {"advance_team"}
        assert pile(pass_until_turn(game, 3), "effects") == set()
        assert "advance_team" in pile(game, "player_discard")

    def test_the_contingency_planner_takes_it_only_once_it_is_discarded(self):
        game = self.played()
        assert_refused(game, "retrieve advance_team")
        assert "retrieve" in choices(pass_until_turn(game, 3))

    def test_played_from_his_card_it_works_and_leaves_the_game(self):
        planner = player("contingency_planner", stored_event="advance_team")
        game = game_at(planner, cubes=cubes_of("blue", paris=3), infection_deck=["paris"])
        play(game, "event advance_team", "pass")
        assert (outbreaks(game), pile(game, "player_discard")) == (0, set())
        assert pile(game, "player_removed") == {"advance_team"}

    def test_a_quarantine_marker_goes_first(self):
        keys = {"challenges": ["quarantines"], "quarantines": {"paris": 1}}
        game = self.played(cubes=cubes_of("blue", paris=3), infection_deck=["paris"], **keys)
        assert (markers(play(game, "pass")), pile(game, "effects")) == ({}, {"advance_team"})

    def test_emergency_events_wait_for_a_real_outbreak(self):
        keys = emergency("containment_failure", "widespread_panic")
        game = self.played(cubes=cubes_of("blue", paris=3), infection_deck=["paris"], **keys)
        assert outbreaks(play(game, "pass")) == 0
        assert game.position()["emergency_events"] == keys["emergency_events"]

    def test_it_cancels_the_bioterrorists_outbreak_and_its_flare_out(self):
        game = his_turn("paris", cubes=cubes_of("purple", paris=3), effects=["advance_team"])
        play(game, "infect_locally")
        assert (cubes(game, "purple"), outbreaks(game)) == ({"paris": 3}, 0)


class TestEmergencyConference:
    def holding(self, *others, **keys):
        return game_at(player(hand=["emergency_conference"]), *others, **keys)

    def test_any_of_the_other_pawns_join_any_player_for_no_action(self):
        start = ("atlanta", "lima", "cairo", "cairo")
        game = self.holding(*[player(city=city) for city in start[1:]])
        ends = endings_of_move(game, "event emergency_conference")
        assert {pawns(end) for end in ends} == {
            tuple(venue if seat in guests else city for seat, city in enumerate(start))
            for venue in start
            for number in range(4)
            for guests in combinations(range(4), number)
        }
        assert {actions_left(end) for end in ends} == {4}

    def test_a_guests_power_works_where_he_arrives(self):
        keys = {"cubes": cubes_of("blue", atlanta=2, paris=1), "diseases": {"blue": "cured"}}
        game = self.holding(player("medic", "lima"), **keys)
        assert cubes(play(game, "event emergency_conference player_0 player_1"), "blue") == {
            "paris": 1
        }

    def test_government_interference_holds_a_guest_but_not_a_host(self):
        keys = blue_strain("government_interference") | {"cubes": cubes_of("blue", paris=1)}
        game = self.holding(player(city="paris"), player(city="lima"), **keys)
        assert_refused(game, "event emergency_conference player_0 player_1 done")
        play(game, "event emergency_conference player_1 player_0 player_2")
        assert pawns(game) == ("paris",) * 3

    def test_it_is_no_flight(self):
        game = self.holding(**emergency("cdc_planes_grounded"))
        assert city_of(play(game, "event emergency_conference player_1 player_0")) == "santiago"

    def test_it_is_not_offered_when_nobody_could_move(self):
        assert choices(self.holding(player()), "event") == set()

    def test_a_rival_may_come_uninvited(self):
        game = apply_words(self.holding(mode="team"), "event emergency_conference", FIRST, "done")
        play(game, f"{RIVAL}: {RIVAL} done")
        assert pawns(game)[2:] == ("atlanta", "santiago")


class TestEmergencyResponse:
    def struck(self, *others, **keys):
        game = game_at(player(hand=["emergency_response"]), *others, **epidemic_in("paris") | keys)
        while prompt(game)[1] == "action":
            play(game, "pass")
        return game

    def test_any_player_goes_to_the_epidemic_and_treats_any_colour(self):
        game = self.struck(cubes=cubes_of("black", paris=2))
        ends = endings_of_move(game, "event emergency_response")
        assert {
            (pawns(e), cubes(e, "blue")["paris"], cubes(e, "black")["paris"]) for e in ends
        } == {
            (cities, *left)
            for cities in [("paris", "santiago"), ("atlanta", "paris")]
            for left in [(2, 2), (3, 1)]
        }

    def test_it_comes_after_intensify_and_before_the_infections(self):
        game = self.struck(effects=[])
        assert game.position()["infection_deck"][0] == "paris"
        play(game, "event emergency_response player_1")
        assert (cubes(game, "blue"), outbreaks(game), game.turns) == ({"paris": 3}, 0, 2)

    def test_it_has_no_other_moment(self):
        game = game_at(player(hand=["emergency_response"]))
        assert choices(game, "event") == set()
        assert prompt(play(game, "pass")) == ("player_1", "action")
        assert prompt(play(self.struck(), "pass")) == ("player_1", "action")

    @pytest.mark.parametrize(
        ("role", "left"), [("medic", {}), ("containment_specialist", {"paris": 1})]
    )
    def test_the_player_sent_uses_his_own_powers(self, role, left):
        game = play(self.struck(player(role)), "event emergency_response player_1")
        assert cubes(game, "blue") == left

    def test_a_pawn_already_there_just_treats_and_enters_nothing(self):
        game = self.struck(player("containment_specialist", "paris"))
        assert cubes(play(game, "event emergency_response player_1"), "blue") == {"paris": 2}

    def test_government_interference_holds_a_pawn_back(self):
        keys = blue_strain("government_interference") | {"cubes": cubes_of("blue", essen=1)}
        game = self.struck(player(city="essen"), **keys)
        assert_refused(game, "event emergency_response player_1")

    def test_it_and_the_first_responder_may_both_answer(self):
        game = self.struck(player("first_responder"))
        play(game, "event emergency_response player_1", "player_1: first_response")
        assert cubes(game, "blue") == {"paris": 1}

    def test_drawn_with_the_epidemic_it_comes_before_the_hand_limit(self):
        game = game_at(player(hand=RED[:7]), **epidemic_in("paris", "emergency_response"))
        play(game, "pass", "event emergency_response player_1")
        assert (hand(game), game.turns) == (set(RED[:7]), 2)

    def test_other_events_may_be_played_in_its_window(self):
        game = game_at(player(hand=["emergency_response", "airlift"]), **epidemic_in("paris"))
        play(game, "pass", "event airlift player_0 lima", "event emergency_response player_1")
        assert pawns(game) == ("lima", "paris")

    def test_the_cdc_sends_the_player(self):
        game = play(cdcs_turn(["emergency_response"], **epidemic_in("paris")), "draw_card")
        assert_refused(game, f"event emergency_response {CDC}")
        assert city_of(play(game, f"{CDC}: event emergency_response player_0")) == "paris"

    def test_a_rival_must_consent_and_picks_his_own_treatment(self):
        game = self.struck(mode="team", cubes=cubes_of("red", paris=1))
        play(game, f"event emergency_response {RIVAL}", f"{RIVAL}: accept red")
        assert (city_of(game, 2), cubes(game, "red")) == ("paris", {})

    def test_after_a_rivals_refusal_another_is_sent(self):
        game = play(self.struck(mode="team"), f"event emergency_response {RIVAL}", "refuse")
        assert_refused(game, RIVAL)
        assert pawns(play(game, SECOND))[1:3] == ("paris", "santiago")

    def test_an_eradication_goes_to_the_team_that_played_it(self):
        game = self.struck(mode="team", diseases={"blue": "cured"})
        play(game, f"event emergency_response {RIVAL}", "accept")
        assert ("blue_eradication" in awards(game, 0), awards(game, 1)) == (True, set())


class TestSampleDelivery:
    def holding(self, cards, *others, **keys):
        return game_at(player(hand=["sample_delivery", *cards]), *others, **keys)

    def test_any_player_may_give_any_city_card_to_any_other_anywhere(self):
        start = [{"paris"}, {"lima", "cairo"}, set()]
        game = self.holding(["paris"], player(None, "tokyo", start[1]), player(city="lagos"))
        ends = endings_of_move(game, "event sample_delivery")
        expected = {tuple(map(frozenset, start))} | {
            tuple(
                frozenset(h | {card} if seat == taker else h - {card})
                for seat, h in enumerate(start)
            )
            for giver, taker in permutations(range(3), 2)
            for card in start[giver]
        }
        assert {tuple(frozenset(hand(end, seat)) for seat in range(3)) for end in ends} == expected
        assert {actions_left(end) for end in ends} == {4}

    def test_each_card_is_offered_once(self):
        game = self.holding(["paris"], player(hand=["lima"]), player())
        apply_words(game, "event sample_delivery", "player_0")
        assert (choices(game), len(game.legal_actions())) == ({"paris", "done"}, 2)

    @pytest.mark.parametrize("card", ["airlift", "isolated_disease_sample_red"])
    def test_only_a_city_card_will_do(self, card):
        assert_refused(self.holding([card], challenges=["superbug"]), "event sample_delivery")

    def test_the_hand_limit_applies_afterwards(self):
        game = self.holding(["paris"], player(hand=RED[:7]))
        play(game, "event sample_delivery player_0 paris player_1", f"player_1: discard {RED[0]}")
        assert hand(game, 1) == {"paris", *RED[1:7]}

    def test_at_the_hand_limit_it_sheds_two_cards(self):
        game = play(self.holding(RED[:6], player_deck=YELLOW[:2]), "pass")
        assert prompt(game) == ("player_0", "hand_limit")
        play(game, f"event sample_delivery player_0 {RED[0]} player_1")
        assert (len(hand(game)), hand(game, 1), game.turns) == (7, {RED[0]}, 2)

    def test_a_giver_with_a_hidden_hand_picks_and_may_decline(self):
        game = self.holding(["paris"], player(hand=["lima"]), hands="private")
        play(game, "event sample_delivery player_1")
        assert hand(play(game.copy(), "player_1: done")) == {"paris"}
        assert hand(play(game, "player_1: lima")) == {"paris", "lima"}

    def test_a_hidden_hand_may_be_chosen_though_it_has_no_city_card(self):
        game = self.holding([], player(hand=["emergency_response"]), hands="private")
        assert hand(play(game, "event sample_delivery player_1")) == set()

    def test_the_cdc_may_give_or_get(self):
        game = cdcs_turn(["sample_delivery", "paris"], player(hand=["lima"]))
        given = play(game.copy(), f"event sample_delivery {CDC} paris")
        assert (hand(given), cdc_hand(given)) == ({"lima", "paris"}, set())
        assert cdc_hand(play(game, "event sample_delivery player_0 lima")) == {"lima", "paris"}

    def test_a_rival_may_refuse_the_card_which_can_then_go_elsewhere(self):
        game = teams_at(player(hand=["sample_delivery", "paris"]))
        play(game, f"event sample_delivery {FIRST} paris {RIVAL}")
        assert hand(play(game.copy(), f"{RIVAL}: accept"), 2) == {"paris"}
        play(game, f"{RIVAL}: refuse", f"{FIRST}: paris {SECOND}")
        assert (hand(game, 1), actions_left(game)) == ({"paris"}, 4)


@pytest.mark.parametrize(
    ("event", "moments"),
    [
        ("advance_team", {"before_draw", "before_infections"}),
        ("emergency_conference", {"start"}),
        ("infection_rumor", {"before_infections"}),
        ("local_initiative", {"start", "before_infections"}),
        ("resource_planning", {"start", "before_draw"}),
        ("sample_delivery", {"start"}),
    ],
)
def test_key_windows_keep_the_useful_moments_of_this_boxs_events(event, moments):
    game = game_at(player(hand=[event]), event_windows="key", challenges=["quarantines"])
    game, asked = pass_until_turn(game, 2), set()
    names = {
        ("window", 4): "start",
        ("window", 0): "before_draw",
        ("infect", 0): "before_infections",
    }
    while game.turns == 2:
        if game.agent == "player_0":
            asked.add(names[game.position()["phase"], actions_left(game)])
        play(game, "pass" if game.agent == "player_0" else min(choices(game, "drive")))
    assert asked == moments
