from itertools import product

import pytest

from pandemic_env import Game
from support.board import BLACK, CITIES, NEIGHBOURS, YELLOW, cities_except
from support.games import (
    QUIET_NIGHT,
    TERRORIST,
    actions_left,
    assert_refused,
    by_city,
    choices,
    cubes,
    cubes_of,
    endings_of_move,
    game_at,
    his_turn,
    last_infection_cards,
    outbreaks,
    pile,
    play,
    player,
    prompt,
    seen,
    supply,
    terrorist,
)

HIS_ACTION = (TERRORIST, "bioterrorist_action")
HIDDEN_ACTIONS = {"infect_locally", "infect_remotely", "sabotage"}


def hunting(city, hand=(), *players, **keys):
    """Player 0's turn, with the Bio-Terrorist in this city."""
    him = {"city": city, "hand": list(hand)}
    return game_at(*players, challenges=["bioterrorist"], bioterrorist=him, **keys)


def his_city(game):
    return terrorist(game)["city"]


def his_hand(game):
    return set(terrorist(game)["hand"])


def on_board(game):
    """Where the players see his pawn."""
    return list(by_city(seen(game, "player_0")["bioterrorist_city"]))


def sightings(game):
    return [line.split()[-1] for line in game.log("player_0") if "sighted" in line]


def verbs(game):
    return {choice.split()[0] for choice in choices(game)}


class TestHisStart:
    def test_he_is_dealt_the_two_cards_after_the_nine_and_they_bring_no_cubes(self):
        game = Game.new("bioterrorist", seed=0, chance={"infection_deck": [CITIES[:11]]})
        assert his_hand(game) == set(CITIES[9:11])
        assert set(game.position()["cubes"]) == pile(game, "infection_discard") == set(CITIES[:9])

    def test_he_picks_any_city_in_secret_and_then_the_first_player_begins(self):
        chance = {"player_cards": [["essen", "lima", "paris", "jakarta"]]}
        game = Game.new("bioterrorist", seed=0, events=[], chance=chance)
        assert choices(game) == {f"start {city}" for city in CITIES}
        play(game, f"{TERRORIST}: start cairo")
        assert (prompt(game), game.turns) == (("player_1", "action"), 1)
        assert (his_city(game), on_board(game)) == ("cairo", [])
        assert set(by_city(seen(game, "player_0")["suspects"])) == set(cities_except("atlanta"))

    def test_starting_in_atlanta_he_is_spotted(self):
        assert on_board(play(Game.new("bioterrorist", seed=0), "start atlanta")) == ["atlanta"]


class TestHisTurn:
    def test_it_follows_each_players_infections(self):
        game, order = hunting("cairo", [], player(), player(), player()), []
        for _ in range(7):
            order.append((game.agent, game.turns, len(pile(game, "infection_discard"))))
            play(game, "pass")
        assert order[::2] == [
            ("player_0", 1, 0),
            ("player_1", 2, 2),
            ("player_2", 3, 4),
            ("player_0", 4, 6),
        ]
        assert order[1::2] == [(TERRORIST, 1, 2), (TERRORIST, 2, 4), (TERRORIST, 3, 6)]

    def test_he_neither_draws_nor_infects_unless_he_acts(self):
        game = his_turn("cairo", ["lima"])
        before = game.position()
        after = play(game, "pass").position()
        for key in ("player_deck", "infection_deck", "cubes"):
            assert after[key] == before[key]
        assert (his_hand(game), game.agent) == ({"lima"}, "player_0")

    @pytest.mark.parametrize("moves", list(product(["drive", "draw"], repeat=3)), ids=" ".join)
    def test_he_has_two_actions_and_a_drive_in_any_order(self, moves):
        game = his_turn("cairo")
        for made, verb in enumerate(moves):
            move = "draw" if verb == "draw" else f"drive {NEIGHBOURS[his_city(game)][-1]}"
            if made == 2 and "drive" not in moves:
                assert verbs(game) == {"drive", "pass"}
                move = "pass"
            play(game, f"{TERRORIST}: {move}")
        assert prompt(game) == ("player_0", "action")

    def test_the_extra_move_is_a_drive_and_no_flight(self):
        game = play(his_turn("cairo", ["lima", "paris", "tokyo"]), "direct lima", "direct paris")
        assert verbs(game) == {"drive", "pass"}

    def test_he_has_none_of_the_players_actions(self):
        keys = {"stations": ["cairo", "lima"], "cubes": cubes_of("black", cairo=1)}
        game = his_turn("cairo", BLACK[:7], **keys)
        assert verbs(game) == {"pass", "draw", "drive", "direct", "charter", *HIDDEN_ACTIONS}

    def test_events_are_played_before_it_and_never_during_it(self):
        game = play(hunting("cairo", [], player(hand=["airlift"])), "pass", "pass", "pass")
        assert (prompt(game), len(pile(game, "infection_discard"))) == (("player_0", "window"), 2)
        play(
            game, "pass", *[f"{TERRORIST}: {m}" for m in ("infect_locally", "draw", "drive riyadh")]
        )
        assert game.turns == 2

    def test_one_quiet_night_does_not_stop_him(self):
        game = play(his_turn("cairo", **QUIET_NIGHT), "infect_locally")
        assert cubes(game, "purple") == {"cairo": 1}

    def test_the_players_cannot_move_him_or_use_him(self):
        game = hunting("atlanta", ["atlanta"], player("dispatcher", hand=["atlanta", "airlift"]))
        for move in (
            f"dispatch {TERRORIST} drive miami",
            f"event airlift {TERRORIST} lima",
            "give",
        ):
            assert_refused(game, move)
        assert_refused(hunting("cairo", [], player("dispatcher")), "dispatch player_1 to cairo")


class TestDrawCard:
    def test_he_takes_the_top_infection_card_and_no_cube_is_placed(self):
        game = play(his_turn("cairo", infection_deck=["lima", "paris", "essen"]), "draw", "draw")
        assert (his_hand(game), game.position()["infection_deck"][0]) == (
            {"lima", "paris"},
            "essen",
        )
        assert (game.position()["cubes"], pile(game, "infection_discard")) == ({}, set())

    def test_the_players_learn_how_many_cards_he_holds_and_not_which(self):
        game = play(his_turn("cairo", ["paris"], infection_deck=["lima"]), "draw")
        tensors = seen(game, "player_0")
        assert (tensors["bioterrorist_cards"][0], tensors["bioterrorist_hand"].max()) == (2, 1)
        assert by_city(seen(game, TERRORIST)["bioterrorist_hand"]) == {"paris": 2, "lima": 2}

    def test_at_eight_cards_he_chooses_one_to_discard_without_effect(self):
        game = play(his_turn("cairo", YELLOW[:7], infection_deck=["paris"]), "draw")
        assert choices(game) == {f"discard {city}" for city in [*YELLOW[:7], "paris"]}
        play(game, "discard bogota")
        assert (pile(game, "infection_discard"), game.position()["cubes"]) == ({"bogota"}, {})
        assert (prompt(game), "draw" in choices(game)) == (HIS_ACTION, True)

    def test_an_empty_deck_is_remade_for_him(self):
        game = his_turn("cairo", **last_infection_cards([], ["lima"]))
        assert_refused(play(game, "draw"), "draw")
        assert his_hand(game) == {"lima"}

    def test_an_epidemic_leaves_his_cards_in_his_hand(self):
        game = play(hunting("cairo", ["lima"], player_deck=["epidemic"]), "pass")
        assert (his_hand(game), "lima" in game.position()["infection_deck"]) == ({"lima"}, False)


class TestHisMoves:
    def test_drive_goes_to_a_connected_city_unseen(self):
        game = his_turn("cairo")
        assert choices(game, "drive") == {f"drive {city}" for city in NEIGHBOURS["cairo"]}
        assert (his_city(play(game, "drive riyadh")), on_board(game), sightings(game)) == (
            "riyadh",
            [],
            [],
        )

    def test_direct_flight_discards_the_card_of_its_end_and_he_is_sighted_there(self):
        game = his_turn("cairo", ["lima", "cairo"])
        assert choices(game, "direct") == {"direct lima"}
        play(game, "direct lima")
        assert (his_city(game), his_hand(game), sightings(game)) == ("lima", {"cairo"}, ["lima"])
        assert (pile(game, "infection_discard"), game.position()["cubes"]) == ({"lima"}, {})

    def test_charter_flight_discards_the_card_of_its_start_and_he_is_sighted_there(self):
        assert_refused(his_turn("cairo", ["lima"]), "charter paris")
        game = his_turn("cairo", ["cairo"])
        assert set(map(his_city, endings_of_move(game, "charter"))) == set(cities_except("cairo"))
        play(game, "charter lima")
        assert (sightings(game), pile(game, "infection_discard")) == (["cairo"], {"cairo"})

    def test_the_players_are_not_told_which_flight_it_was(self):
        direct = play(his_turn("paris", ["cairo"]), "direct cairo", "pass")
        charter = play(his_turn("cairo", ["cairo"]), "charter lima", "pass")
        assert direct.log("player_0") == charter.log("player_0")

    def test_the_players_are_not_told_on_which_of_his_actions_he_flew(self):
        first = play(his_turn("paris", ["cairo"]), "direct cairo", "drive riyadh", "pass")
        second = play(his_turn("paris", ["cairo"]), "drive essen", "direct cairo", "pass")
        assert first.log("player_0") == second.log("player_0")
        assert first.view("player_0").key() == second.view("player_0").key()

    @pytest.mark.parametrize("verb", ["direct", "charter"])
    def test_he_may_make_the_same_flight_twice_in_a_turn(self, verb):
        cards = ["lima", "paris"] if verb == "direct" else ["cairo", "lima"]
        game = play(his_turn("cairo", cards), f"{verb} lima", f"{verb} paris")
        assert (his_city(game), sightings(game), verbs(game)) == ("paris", cards, {"drive", "pass"})


class TestInfectLocally:
    def test_it_puts_one_purple_cube_on_his_city(self):
        game = play(his_turn("cairo"), "infect_locally")
        assert (game.position()["cubes"], on_board(game)) == ({"cairo": {"purple": 1}}, [])

    def test_it_goes_on_after_the_cure(self):
        game = his_turn("cairo", diseases={"purple": "cured"}, cubes=cubes_of("purple", cairo=1))
        assert cubes(play(game, "infect_locally"), "purple") == {"cairo": 2}

    def test_it_is_not_offered_in_a_protected_city(self):
        assert_refused(his_turn("miami", [], player("quarantine_specialist")), "infect_locally")


class TestInfectRemotely:
    def test_it_discards_a_card_to_put_one_purple_cube_and_no_other_on_its_city(self):
        game = his_turn("cairo", ["lima", "paris"])
        assert_refused(game, "infect_remotely essen")
        play(game, "infect_remotely lima")
        assert (game.position()["cubes"], his_city(game)) == ({"lima": {"purple": 1}}, "cairo")
        assert (his_hand(game), pile(game, "infection_discard")) == ({"paris"}, {"lima"})

    def test_he_may_infect_his_own_city_both_ways_in_one_turn(self):
        game = play(his_turn("cairo", ["cairo"]), "infect_remotely cairo", "infect_locally")
        assert cubes(game, "purple") == {"cairo": 2}

    def test_it_reaches_a_pawns_city(self):
        game = play(his_turn("cairo", ["atlanta"]), "infect_remotely atlanta")
        assert cubes(game, "purple") == {"atlanta": 1}

    def test_a_protected_city_takes_no_cube_and_the_card_is_spent(self):
        game = play(
            his_turn("cairo", ["miami"], player("quarantine_specialist")), "infect_remotely"
        )
        assert (cubes(game, "purple"), pile(game, "infection_discard")) == ({}, {"miami"})


class TestSabotage:
    def test_a_card_of_his_citys_colour_removes_its_station(self):
        game = his_turn("cairo", ["delhi", "tehran", "lima"], stations=["cairo", "atlanta"])
        assert_refused(game, "sabotage lima")
        play(game, "sabotage delhi")
        assert (pile(game, "stations"), pile(game, "infection_discard")) == ({"atlanta"}, {"delhi"})
        assert game.position()["cubes"] == {}

    def test_it_needs_a_station_there_and_such_a_card(self):
        assert_refused(his_turn("cairo", ["delhi"], stations=["delhi"]), "sabotage")
        assert_refused(his_turn("cairo", ["lima"], stations=["cairo"]), "sabotage")

    def test_the_station_returns_to_the_supply(self):
        game = his_turn("cairo", ["delhi"], player(hand=["atlanta"]), stations=BLACK[:6])
        play(game, "sabotage delhi", "pass", "build")
        assert pile(game, "stations") == {*BLACK[:6], "atlanta"} - {"cairo"}

    def test_he_may_remove_the_last_station(self):
        assert (
            pile(play(his_turn("cairo", ["delhi"], stations=["cairo"]), "sabotage"), "stations")
            == set()
        )


@pytest.mark.parametrize("move", ["infect_locally", "infect_remotely delhi", "sabotage delhi"])
class TestHiddenActions:
    def ready(self, *players):
        return his_turn("cairo", ["delhi", "tehran"], *players, stations=["cairo", "riyadh"])

    def test_each_is_done_once_a_turn(self, move):
        game = play(self.ready(), move, "drive riyadh")
        assert verbs(game) & HIDDEN_ACTIONS == HIDDEN_ACTIONS - {move.split()[0]}
        assert verbs(play(game, "pass", "pass")) >= HIDDEN_ACTIONS

    def test_none_is_done_while_he_is_spotted(self, move):
        game = self.ready(player(None, "cairo"))
        assert_refused(game, move)
        assert prompt(play(game, "drive riyadh", move)) == HIS_ACTION


class TestBeingSpotted:
    def test_he_is_on_the_board_just_while_a_player_shares_his_city(self):
        game = hunting("miami")
        assert on_board(game) == []
        assert on_board(play(game, "drive miami")) == ["miami"]
        assert on_board(play(game, "drive bogota")) == []

    def test_he_stays_on_the_board_while_another_player_remains(self):
        game = play(hunting("atlanta", [], player(), player()), "drive miami")
        assert on_board(game) == ["atlanta"]

    def test_he_is_spotted_as_he_passes_through(self):
        game = his_turn("miami")
        assert on_board(play(game, "drive atlanta")) == ["atlanta"]
        assert on_board(play(game, "drive chicago")) == []
        assert any("spotted in atlanta" in line for line in game.log("player_1"))

    @pytest.mark.parametrize(
        "move", ["event airlift player_1 lima", "dispatch player_1 drive lima"]
    )
    def test_a_pawn_that_another_moves_spots_him(self, move):
        game = hunting("lima", [], player("dispatcher", hand=["airlift"]))
        assert on_board(play(game, move)) == ["lima"]


class TestCapture:
    def test_an_action_takes_his_pawn_and_his_cards_are_discarded_without_effect(self):
        game = play(hunting("miami", ["lima", "paris"]), "drive miami", "capture")
        assert (terrorist(game)["captured"], on_board(game), actions_left(game)) == (True, [], 2)
        assert (his_hand(game), pile(game, "infection_discard")) == (set(), {"lima", "paris"})
        assert game.position()["cubes"] == {}
        assert_refused(game, "capture")

    def test_only_a_player_in_his_city_captures_him(self):
        assert_refused(hunting("miami"), "capture")
        assert_refused(hunting("santiago"), "capture")

    def test_it_takes_an_action_to_spare(self):
        game = play(hunting("miami", actions_left=1), "drive miami")
        assert (prompt(game), terrorist(game)["captured"]) == (HIS_ACTION, False)


class TestEscape:
    def test_while_captured_he_can_only_draw_or_escape(self):
        assert choices(his_turn(None)) == {"draw", "pass"}
        assert choices(his_turn(None, ["lima"])) == {"draw", "escape", "pass"}

    def test_it_discards_a_card_to_move_to_its_city_where_he_is_sighted(self):
        game = play(his_turn(None, ["lima", "paris"]), "escape paris")
        assert (his_city(game), terrorist(game)["captured"]) == ("paris", False)
        assert (sightings(game), pile(game, "infection_discard")) == (["paris"], {"paris"})
        assert (on_board(game), game.position()["cubes"]) == ([], {})

    def test_drawing_twice_skips_his_drive(self):
        game = play(his_turn(None), "draw", "draw")
        assert (game.agent, terrorist(game)["captured"]) == ("player_0", True)

    def test_after_a_draw_and_an_escape_he_still_has_his_drive(self):
        game = play(his_turn(None, infection_deck=["paris"]), "draw", "escape paris")
        assert verbs(game) == {"drive", "pass"}

    def test_after_escaping_first_he_has_a_second_action_and_his_drive(self):
        game = play(his_turn(None, ["paris"]), "escape paris", "infect_locally", "drive essen")
        assert (cubes(game, "purple"), game.agent) == ({"paris": 1}, "player_0")

    def test_escaping_to_a_players_city_he_is_spotted(self):
        assert on_board(play(his_turn(None, ["atlanta"]), "escape atlanta")) == ["atlanta"]


class TestFlareOut:
    def test_a_purple_outbreak_leaves_one_cube_behind(self):
        game = play(his_turn("milan", cubes=cubes_of("purple", milan=3)), "infect_locally")
        assert cubes(game, "purple") == dict.fromkeys(["milan", *NEIGHBOURS["milan"]], 1)
        assert (outbreaks(game), supply(game, "purple")) == (1, 8)

    def test_an_infection_card_flares_purple_out_and_not_its_own_colour(self):
        game = hunting("cairo", infection_deck=["milan"], cubes={"milan": {"blue": 3, "purple": 3}})
        assert play(game, "pass").position()["cubes"]["milan"] == {"blue": 3, "purple": 1}

    def test_a_chain_adds_nothing_to_cities_that_have_flared_out(self):
        full = cubes_of("purple", johannesburg=3, khartoum=3, kinshasa=3)
        game = play(his_turn("johannesburg", cubes=full), "infect_locally")
        assert cubes(game, "purple") == dict.fromkeys([*full, "cairo"], 1) | {"lagos": 2}
        assert outbreaks(game) == 3

    def test_the_next_action_can_add_to_such_a_city(self):
        game = his_turn("milan", ["milan"], cubes=cubes_of("purple", milan=3))
        assert cubes(play(game, "infect_locally", "infect_remotely"), "purple")["milan"] == 2

    def test_the_two_cubes_return_to_the_supply_before_any_is_placed(self):
        board = cubes_of("purple", osaka=3, lima=3, cairo=3, paris=3)
        game = play(his_turn("osaka", cubes=board), "infect_locally")
        assert (game.result, supply(game, "purple")) == (None, 0)


def test_the_rulebooks_sample_turns():
    game = his_turn(
        "seoul",
        ["cairo", "istanbul", "shanghai"],
        player(),
        player(None, "london"),
        cubes=cubes_of("purple", cairo=1, seoul=1),
        player_deck=["epidemic"],
        infection_bottom=["beijing"],
        infection_discard=["lagos", "lima", "bogota", "mexico_city"],
        chance={"intensify": [["cairo", "lagos", "lima", "bogota", "mexico_city"]]},
    )
    play(game, "infect_remotely cairo", "infect_locally", "drive shanghai")
    assert cubes(game, "purple") == {"cairo": 2, "seoul": 2}

    play(game, "player_0: pass")
    assert cubes(game, "red") == {"beijing": 3}
    assert game.position()["cubes"]["cairo"] == {"black": 1, "purple": 3}

    play(game, f"{TERRORIST}: charter cairo", "infect_locally", "drive istanbul")
    assert (sightings(game), outbreaks(game), on_board(game)) == (["shanghai"], 1, [])
    assert cubes(game, "purple") == dict.fromkeys(["cairo", *NEIGHBOURS["cairo"]], 1) | {"seoul": 2}

    play(game, "player_1: drive paris", "drive milan", "drive istanbul")
    assert (on_board(game), actions_left(game)) == (["istanbul"], 1)
    play(game, "capture")
    assert (his_hand(game), "istanbul" in pile(game, "infection_discard")) == (set(), True)

    play(game, f"{TERRORIST}: draw", "escape mexico_city", "drive los_angeles")
    assert (sightings(game), his_city(game)) == (["shanghai", "mexico_city"], "los_angeles")
    assert (prompt(game), on_board(game)) == (("player_0", "action"), [])
