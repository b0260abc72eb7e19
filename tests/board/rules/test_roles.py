import pytest

from pandemic_env import Game
from support.board import BLUE, RED
from support.games import (
    actions_left,
    assert_refused,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    game_at,
    hand,
    outbreaks,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
)


def stored(game):
    return game.position()["players"][0].get("stored_event")


class TestContingencyPlanner:
    def test_an_action_stores_any_discarded_event(self):
        game = game_at(
            player("contingency_planner"), player_discard=["airlift", "forecast", "lima"]
        )
        assert_refused(game, "retrieve lima")
        play(game, "retrieve forecast")
        assert (stored(game), hand(game), actions_left(game)) == ("forecast", set(), 3)
        assert pile(game, "player_discard") == {"airlift", "lima"}

    def test_he_stores_one_at_a_time(self):
        planner = player("contingency_planner", stored_event="airlift")
        game = game_at(planner, player_discard=["forecast"])
        assert_refused(game, "retrieve forecast")
        assert stored(play(game, "event airlift player_0 lima", "retrieve forecast")) == "forecast"

    def test_an_event_played_from_his_role_card_leaves_the_game(self):
        game = game_at(player("contingency_planner", hand=["government_grant"]))
        play(game, "event government_grant lima", "retrieve", "event government_grant cairo")
        assert pile(game, "stations") == {"atlanta", "lima", "cairo"}
        assert (stored(game), pile(game, "player_discard")) == (None, set())
        assert_refused(game, "retrieve government_grant")

    def test_the_stored_event_is_outside_the_hand_limit(self):
        planner = player("contingency_planner", hand=RED[:7], stored_event="airlift")
        game = play(game_at(planner), "pass")
        assert_refused(game, "discard airlift")
        play(game, "event airlift player_0 lima", "discard bangkok")
        assert (prompt(game), len(hand(game))) == (("player_0", "hand_limit"), 8)

    def test_he_may_store_an_event_with_a_full_hand(self):
        game = game_at(player("contingency_planner", hand=RED[:7]), player_discard=["airlift"])
        assert prompt(play(game, "retrieve airlift")) == ("player_0", "action")

    def test_he_may_play_it_on_anothers_turn(self):
        game = game_at(player("contingency_planner", stored_event="airlift"), turn=1)
        play(game, "player_1: drive lima", "player_0: event airlift player_1 paris")
        assert city_of(game, 1) == "paris"

    def test_the_stored_event_is_public_when_hands_are_private(self):
        game = game_at(player("contingency_planner", stored_event="airlift"), hands="private")
        assert "airlift" in game.text("player_1")


class TestDispatcher:
    def game(self, held=(), theirs=(), role="scientist", **keys):
        others = player(role, "paris", theirs), player("researcher", "lima")
        return game_at(player("dispatcher", "atlanta", held), *others, **keys)

    @pytest.mark.parametrize(("seat", "city"), [(0, "paris"), (1, "atlanta"), (1, "lima")])
    def test_he_sends_any_pawn_to_another_pawn(self, seat, city):
        game = play(self.game(), f"dispatch player_{seat} to {city}")
        assert (city_of(game, seat), actions_left(game)) == (city, 3)
        assert prompt(game) == ("player_0", "action")

    def test_he_sends_no_pawn_to_an_empty_city(self):
        assert_refused(self.game(), "dispatch player_1 to essen")

    def test_he_drives_and_shuttles_anothers_pawn_from_where_it_stands(self):
        game = self.game(stations=["atlanta", "essen", "cairo"])
        assert_refused(game, "dispatch player_1 drive chicago")
        assert_refused(game, "dispatch player_1 shuttle cairo")
        play(game, "dispatch player_1 drive essen", "dispatch player_1 shuttle cairo")
        assert (city_of(game, 0), city_of(game, 1), actions_left(game)) == ("atlanta", "cairo", 2)

    def test_he_pays_for_a_direct_flight_from_his_own_hand(self):
        game = self.game(held=["cairo"], theirs=["delhi"])
        assert_refused(game, "dispatch player_1 direct delhi")
        play(game, "dispatch player_1 direct cairo")
        assert (city_of(game, 1), hand(game, 0), hand(game, 1)) == ("cairo", set(), {"delhi"})

    def test_his_charter_card_names_the_city_that_the_moved_pawn_leaves(self):
        game = self.game(held=["atlanta", "lima"], theirs=["paris"])
        assert_refused(game, "dispatch player_1 charter cairo")
        play(game, "dispatch player_2 charter cairo")
        assert (city_of(game, 2), hand(game), actions_left(game)) == ("cairo", {"atlanta"}, 3)

    @pytest.mark.parametrize("order", ["treat blue", "build", "operations_flight cairo delhi"])
    def test_he_orders_nothing_but_ordinary_movement(self, order):
        keys = {"stations": ["paris"], "cubes": cubes_of("blue", paris=1)}
        game = self.game(["delhi"], ["tokyo"], "operations_expert", **keys)
        assert_refused(game, f"dispatch player_1 {order}")

    def test_a_medic_that_he_moves_clears_cured_cubes(self):
        board = cubes_of("blue", essen=2, lima=3)
        game = self.game(role="medic", cubes=board, diseases={"blue": "cured"})
        assert cubes(play(game, "dispatch player_1 drive essen"), "blue") == {"lima": 3}
        assert diseases(play(game, "dispatch player_1 to lima")) == {"blue": "eradicated"}


class TestMedic:
    def test_treating_clears_every_cube_of_one_colour(self):
        game = play(
            game_at(player("medic"), cubes={"atlanta": {"blue": 3, "red": 2}}), "treat blue"
        )
        assert (game.position()["cubes"], actions_left(game)) == ({"atlanta": {"red": 2}}, 3)

    @pytest.mark.parametrize("way", ["drive", "direct", "charter", "shuttle"])
    def test_cured_cubes_vanish_for_free_however_he_arrives(self, way):
        game = game_at(
            player("medic", hand=["atlanta", "miami"]),
            stations=["atlanta", "miami"],
            cubes={"miami": {"blue": 3, "yellow": 2, "red": 1}, "paris": {"blue": 1}},
            diseases={"blue": "cured", "red": "cured"},
        )
        play(game, f"{way} miami")
        assert (game.position()["cubes"]["miami"], actions_left(game)) == ({"yellow": 2}, 3)
        assert diseases(game) == {"blue": "cured", "red": "eradicated"}

    def test_an_airlift_on_anothers_turn_clears_where_he_lands(self):
        keys = {"cubes": cubes_of("blue", paris=3), "diseases": {"blue": "cured"}}
        game = game_at(player(hand=["airlift"]), player("medic"), **keys)
        assert diseases(play(game, "event airlift player_1 paris")) == {"blue": "eradicated"}

    def test_his_city_clears_the_instant_anyone_cures_which_can_eradicate(self):
        board = cubes_of("red", lima=3)
        game = play(game_at(player(hand=RED[:5]), player("medic", "lima"), cubes=board), "cure red")
        assert (cubes(game, "red"), diseases(game)) == ({}, {"red": "eradicated"})

    def cured_blue(self, **keys):
        keys = {"cubes": cubes_of("blue", essen=3), "diseases": {"blue": "cured"}} | keys
        return play(game_at(player("medic", "paris"), **keys), "pass")

    def test_he_keeps_a_cured_disease_out_of_his_city_but_not_its_neighbours(self):
        game = self.cured_blue(infection_deck=["paris", "essen"])
        assert cubes(game, "blue") == {"essen": 3, "london": 1, "milan": 1, "st_petersburg": 1}

    def test_he_blocks_an_epidemic_of_a_cured_disease(self):
        game = self.cured_blue(player_deck=["epidemic"], infection_bottom=["paris"])
        assert (cubes(game, "blue"), outbreaks(game)) == ({"essen": 3}, 0)

    def test_he_does_not_block_an_uncured_disease(self):
        assert cubes(self.cured_blue(diseases={}, infection_deck=["paris"]), "blue")["paris"] == 1

    def test_a_position_starts_with_his_city_cleared_of_cured_cubes(self):
        cubes = cubes_of("blue", atlanta=1, paris=1)
        game = game_at(player("medic"), cubes=cubes, diseases={"blue": "cured"})
        assert game.position()["cubes"] == cubes_of("blue", paris=1)


class TestOperationsExpert:
    def test_he_builds_with_no_card(self):
        game = play(game_at(player("operations_expert", "lima")), "build")
        assert (pile(game, "stations"), actions_left(game)) == ({"atlanta", "lima"}, 3)
        assert_refused(game, "build")

    def test_he_keeps_the_citys_card_when_he_builds(self):
        game = play(game_at(player("operations_expert", "lima", ["lima"])), "build")
        assert hand(game) == {"lima"}

    def test_with_six_stations_out_he_moves_one(self):
        game = play(game_at(player("operations_expert", "lima"), stations=RED[:6]), "build bangkok")
        assert pile(game, "stations") == {*RED[1:6], "lima"}

    def test_any_city_card_flies_him_from_a_station_to_any_city(self):
        game = game_at(player("operations_expert", hand=["lima", "cairo"]))
        play(game, "operations_flight tokyo cairo")
        assert (city_of(game), hand(game), actions_left(game)) == ("tokyo", {"lima"}, 3)
        assert pile(game, "player_discard") == {"cairo"}

    def test_his_flight_needs_a_station_and_a_city_card(self):
        assert_refused(game_at(player("operations_expert", "lima", RED[:2])), "operations_flight")
        assert "operations_flight" not in choices(
            game_at(player("operations_expert", hand=["airlift"]))
        )

    def test_he_flies_so_once_a_turn(self):
        game = game_at(player("operations_expert", hand=["lima", "cairo"]))
        play(game, "operations_flight tokyo cairo", "build")
        assert_refused(game, "operations_flight paris lima", "once a turn")
        assert city_of(play(pass_until_turn(game, 3), "operations_flight paris lima")) == "paris"


class TestQuarantineSpecialist:
    def night(self, **keys):
        return play(game_at(player(), player("quarantine_specialist", "paris"), **keys), "pass")

    def test_no_cube_lands_in_her_city_or_its_neighbours(self):
        deck = ["paris", "algiers", "essen", "st_petersburg"]
        game = self.night(infection_deck=deck, infection_marker=6)
        assert game.position()["cubes"] == {"st_petersburg": {"blue": 1}}
        assert pile(game, "infection_discard") == set(deck)

    def test_a_full_city_under_her_care_does_not_break_out(self):
        game = self.night(
            cubes=cubes_of("blue", paris=3, essen=3), infection_deck=["paris", "essen"]
        )
        assert (cubes(game, "blue"), outbreaks(game)) == ({"paris": 3, "essen": 3}, 0)

    def test_an_outbreak_from_outside_neither_spills_in_nor_chains(self):
        game = self.night(cubes=cubes_of("blue", new_york=3, london=3), infection_deck=["new_york"])
        assert cubes(game, "blue") == {"new_york": 3, "london": 3, "montreal": 1, "washington": 1}
        assert outbreaks(game) == 1

    def test_she_blocks_an_epidemics_cubes_but_not_its_other_steps(self):
        keys = {"player_deck": ["epidemic"], "effects": ["one_quiet_night"]}
        position = self.night(infection_bottom=["milan"], **keys).position()
        assert (position["cubes"], position["infection_marker"]) == ({}, 1)
        assert position["infection_deck"][0] == "milan"

    def test_her_protection_moves_with_her(self):
        game = game_at(player("quarantine_specialist"), infection_deck=["chicago", "bogota"])
        assert play(game, "drive miami", "pass").position()["cubes"] == {"chicago": {"blue": 1}}

    def test_she_has_no_effect_during_set_up(self):
        chance = {"infection_deck": [["atlanta", "chicago"]]}
        game = Game.new(seed=0, players=2, roles=["quarantine_specialist", "medic"], chance=chance)
        assert cubes(game, "blue").items() >= {"atlanta": 3, "chicago": 3}.items()


class TestResearcher:
    def game(self, **keys):
        hers, theirs = ["lima", "cairo"], ["atlanta", "tokyo"]
        return game_at(player("researcher", hand=hers), player(hand=theirs), **keys)

    def test_she_gives_any_city_card(self):
        game = play(self.game(), "give lima player_1")
        assert (hand(game, 0), actions_left(game)) == ({"cairo"}, 3)
        assert hand(game, 1) == {"atlanta", "tokyo", "lima"}

    def test_any_city_card_may_be_taken_from_her_on_the_others_turn(self):
        assert hand(play(self.game(turn=1), "take cairo player_0"), 0) == {"lima"}

    def test_cards_go_to_her_by_the_usual_rule(self):
        assert_refused(self.game(), "take tokyo player_1")
        assert_refused(self.game(turn=1), "give tokyo player_0")
        assert "atlanta" in hand(play(self.game(), "take atlanta player_1"))

    def test_she_must_be_in_the_same_city(self):
        assert_refused(play(self.game(), "drive miami"), "give lima player_1")

    def test_her_events_do_not_pass(self):
        seats = player("researcher", hand=["lima", "airlift"]), player()
        assert_refused(game_at(*seats), "give airlift player_1")
        assert_refused(game_at(*seats, turn=1), "take airlift player_0")


class TestScientist:
    def test_she_cures_with_four_cards(self):
        game = play(game_at(player("scientist", hand=RED[:4])), "cure red")
        assert (diseases(game), hand(game)) == ({"red": "eradicated"}, set())

    def test_three_are_too_few(self):
        assert_refused(game_at(player("scientist", hand=[*RED[:3], *BLUE[:3]])), "cure")

    def test_she_never_spends_a_fifth(self):
        game = game_at(player("scientist", hand=BLUE[:5]))
        assert_refused(game, "cure blue atlanta chicago essen london madrid")
        assert hand(play(game, "cure blue atlanta chicago london madrid")) == {"essen"}
