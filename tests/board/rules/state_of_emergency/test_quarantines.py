from itertools import combinations

import pytest

from pandemic_env import Game, PositionError
from support.board import NEIGHBOURS, cities_except
from support.games import (
    actions_left,
    assert_refused,
    cdcs_turn,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    epidemic_in,
    game_at,
    hand,
    markers,
    outbreaks,
    pass_until_turn,
    pile,
    play,
    player,
    seen,
    supply,
)

FOUR = {"paris": 1, "lima": 2, "cairo": 1, "tokyo": 2}
SIX = FOUR | {"lagos": 2, "delhi": 1}


def quarantined(quarantines, *players, challenges=(), **keys):
    return game_at(
        *players, quarantines=quarantines, challenges=["quarantines", *challenges], **keys
    )


def with_strain(cards, quarantines, *players, **keys):
    strain = {"colour": "blue", "effects": cards}
    return quarantined(
        quarantines, *players, challenges=["virulent_strain"], virulent_strain=strain, **keys
    )


def in_supply(game):
    return seen(game, game.agents[0])["markers_left"].item()


class TestSetUp:
    @pytest.mark.parametrize(("role", "number"), [("medic", 4), ("colonel", 6)])
    def test_the_supply_has_four_markers_or_six_with_the_colonel(self, role, number):
        game = Game.new("quarantines", seed=0, players=2, roles=["scientist", role])
        assert (markers(game), in_supply(game)) == ({}, number)

    def test_without_the_challenge_nobody_can_quarantine(self):
        assert_refused(game_at(expansions=["state_of_emergency"]), "quarantine")


class TestImposeAQuarantine:
    def test_an_action_puts_a_two_on_the_players_own_city(self):
        game = play(quarantined({}, player(hand=["atlanta"])), "quarantine")
        assert (markers(game), actions_left(game), in_supply(game)) == ({"atlanta": 2}, 3, 3)
        assert hand(game) == {"atlanta"}

    def test_it_reaches_no_other_city(self):
        assert_refused(quarantined({}), "quarantine chicago")

    @pytest.mark.parametrize("shows", [1, 2])
    def test_a_city_with_a_marker_takes_no_other(self, shows):
        assert_refused(quarantined({"atlanta": shows}), "quarantine")

    def test_with_all_four_out_any_one_moves_and_shows_two(self):
        ends = endings_of_move(quarantined(FOUR), "quarantine")
        expected = {frozenset([*kept, ("atlanta", 2)]) for kept in combinations(FOUR.items(), 3)}
        assert {frozenset(markers(end).items()) for end in ends} == expected
        assert {actions_left(end) for end in ends} == {3}

    def test_a_marker_is_moved_only_when_the_supply_has_none(self):
        game = quarantined({"paris": 1, "lima": 2, "cairo": 1})
        assert_refused(game, "quarantine paris")
        assert len(markers(play(game, "quarantine"))) == 4

    def test_the_marker_moved_must_exist(self):
        assert_refused(quarantined(FOUR), "quarantine essen", "choose from")

    def test_rival_teams_share_the_markers(self):
        game = play(quarantined(FOUR, mode="team", turn=2), "quarantine lima")
        assert markers(game) == {"paris": 1, "cairo": 1, "tokyo": 2, "santiago": 2}

    def test_the_cdc_cannot_quarantine(self):
        assert_refused(cdcs_turn(challenges=["quarantines"]), "quarantine")


class TestWhatAMarkerStops:
    @pytest.mark.parametrize(("shows", "left"), [(2, {"paris": 1}), (1, {})])
    def test_an_infection_flips_it_and_then_returns_it_to_the_supply(self, shows, left):
        game = play(quarantined({"paris": shows}, infection_deck=["paris"]), "pass")
        assert (cubes(game, "blue"), markers(game), in_supply(game)) == ({}, left, 4 - len(left))
        assert "paris" in pile(game, "infection_discard")

    def test_the_third_attempt_gets_through(self):
        game = quarantined(
            {"paris": 2},
            cubes=cubes_of("blue", milan=3, madrid=3),
            infection_deck=["paris", "milan", "madrid"],
            infection_marker=3,
        )
        play(game, "pass")
        assert (cubes(game, "blue")["paris"], markers(game)) == (1, {})

    def test_a_full_city_does_not_break_out(self):
        game = quarantined({"paris": 1}, cubes=cubes_of("blue", paris=3), infection_deck=["paris"])
        play(game, "pass")
        assert (cubes(game, "blue"), outbreaks(game), markers(game)) == ({"paris": 3}, 0, {})

    @pytest.mark.parametrize(("shows", "left"), [(2, {"paris": 1}), (1, {})])
    def test_an_epidemics_three_cubes_take_one_step(self, shows, left):
        game = play(quarantined({"paris": shows}, **epidemic_in("paris")), "pass")
        assert (cubes(game, "blue"), markers(game)) == ({}, left)
        assert (game.position()["infection_marker"], pile(game, "infection_discard")) == (1, set())

    def test_an_epidemic_and_the_same_citys_card_take_a_step_each(self):
        game = quarantined({"paris": 2}, **epidemic_in("paris") | {"effects": []})
        assert (cubes(play(game, "pass"), "blue"), markers(game)) == ({}, {})

    def test_an_outbreak_next_door_counts_but_does_not_spill_in_or_chain(self):
        board = cubes_of("blue", milan=3, paris=3)
        game = play(quarantined({"paris": 2}, cubes=board, infection_deck=["milan"]), "pass")
        assert cubes(game, "blue") == {"milan": 3, "paris": 3, "essen": 1, "istanbul": 1}
        assert (outbreaks(game), markers(game)) == (1, {"paris": 1})

    @pytest.mark.parametrize(("shows", "left"), [(2, {"paris": 1}), (1, {})])
    def test_a_whole_chain_takes_one_step(self, shows, left):
        board = cubes_of("blue", milan=3, essen=3, london=3)
        game = play(quarantined({"paris": shows}, cubes=board, infection_deck=["milan"]), "pass")
        assert (outbreaks(game), markers(game)) == (3, left)
        assert "paris" not in cubes(game, "blue")

    @pytest.mark.parametrize("challenge", ["mutation", "superbug"])
    @pytest.mark.parametrize(("shows", "left"), [(2, {"paris": 1}), (1, {})])
    def test_two_colours_together_take_one_step(self, challenge, shows, left):
        board = cubes_of("purple", paris=1)
        game = quarantined(
            {"paris": shows}, challenges=[challenge], cubes=board, infection_deck=["paris"]
        )
        assert (play(game, "pass").position()["cubes"]["paris"], markers(game)) == (
            {"purple": 1},
            left,
        )

    def test_one_cards_outbreaks_of_two_colours_take_one_step(self):
        board = {"milan": {"blue": 3, "purple": 3}}
        game = quarantined(
            {"paris": 2}, challenges=["mutation"], cubes=board, infection_deck=["milan"]
        )
        assert (outbreaks(play(game, "pass")), markers(game)) == (2, {"paris": 1})

    def test_a_cube_that_it_stops_is_not_needed_from_the_supply(self):
        full = cubes_of("blue", **dict.fromkeys(cities_except("paris")[:8], 3))
        game = play(quarantined({"paris": 2}, cubes=full, infection_deck=["paris"]), "pass")
        assert (supply(game, "blue"), game.result) == (0, None)

    def test_it_stops_a_superbug_infection(self):
        game = quarantined(
            {"paris": 2}, challenges=["superbug"], infection_deck=["superbug", "paris"]
        )
        assert (cubes(play(game, "pass"), "purple"), markers(game)) == ({}, {"paris": 1})

    @pytest.mark.parametrize(
        ("challenge", "keys"),
        [
            ("mutation", {"infection_deck": ["mutation"]}),
            ("worldwide_panic", {"infection_deck": ["mutation"]}),
            ("mutation", {"player_deck": ["the_mutation_threatens"]}),
            ("mutation", {"player_deck": ["the_mutation_spreads"]}),
            ("emergency_events", {"player_deck": ["disease_hot_spot"]}),
            ("emergency_events", {"player_deck": ["patient_zero"]}),
        ],
        ids=str,
    )
    def test_a_mutation_or_an_emergency_event_takes_one_step(self, challenge, keys):
        game = quarantined({"paris": 2}, challenges=[challenge], infection_bottom=["paris"], **keys)
        assert "paris" not in play(game, "pass").position()["cubes"]
        assert markers(game) == {"paris": 1}

    def test_disease_zones_expand_takes_one_step_for_all_its_colours(self):
        board = {"paris": {"yellow": 1, "black": 3}}
        game = quarantined(
            {"paris": 2},
            challenges=["emergency_events"],
            cubes=board,
            player_deck=["disease_zones_expand"],
        )
        assert play(game, "pass").position()["cubes"]["paris"] == board["paris"]
        assert (markers(game), outbreaks(game)) == ({"paris": 1}, 0)

    def test_chronic_effects_two_cubes_take_one_step(self):
        game = play(with_strain(["chronic_effect"], {"paris": 2}, infection_deck=["paris"]), "pass")
        assert (cubes(game, "blue"), markers(game)) == ({}, {"paris": 1})

    def test_highly_contagious_takes_one_step(self):
        keys = {"cubes": cubes_of("blue", milan=3), "infection_deck": ["milan"]}
        game = play(with_strain(["highly_contagious"], {"paris": 2}, **keys), "pass")
        assert cubes(game, "blue") == {"milan": 3, "essen": 2, "istanbul": 2}
        assert markers(game) == {"paris": 1}

    def test_a_strains_immediate_effect_is_apart_from_its_epidemic(self):
        keys = epidemic_in("paris") | {"player_deck": ["uncounted_populations"]}
        game = with_strain([], {"paris": 2}, cubes=cubes_of("blue", paris=1, essen=1), **keys)
        assert (cubes(play(game, "pass"), "blue"), markers(game)) == ({"paris": 1, "essen": 2}, {})

    def test_it_can_keep_a_hidden_pocket_eradicated(self):
        keys = epidemic_in("paris") | {"player_deck": ["hidden_pocket"]}
        game = play(with_strain([], {"paris": 2}, diseases={"blue": "eradicated"}, **keys), "pass")
        assert (diseases(game), markers(game)) == ({"blue": "eradicated"}, {"paris": 1})


class TestWhatLeavesAMarkerAlone:
    @pytest.mark.parametrize("city", ["paris", "london"])
    @pytest.mark.parametrize("card", ["paris", "algiers"])
    def test_the_quarantine_specialist_protects_first(self, city, card):
        board = cubes_of("black", algiers=3)
        specialist = player("quarantine_specialist", city)
        game = play(
            quarantined({"paris": 1}, specialist, cubes=board, infection_deck=[card]), "pass"
        )
        assert markers(game) == {"paris": 1}

    @pytest.mark.parametrize(("status", "role"), [("cured", "medic"), ("eradicated", None)])
    def test_a_cube_that_could_not_come_takes_no_step(self, status, role):
        board = cubes_of("blue", essen=1) if status == "cured" else {}
        keys = {"diseases": {"blue": status}, "cubes": board, "infection_deck": ["paris"]}
        game = play(quarantined({"paris": 1}, player(role, "paris"), **keys), "pass")
        assert markers(game) == {"paris": 1}

    def test_pawns_come_and_treat_and_go(self):
        game = quarantined({"chicago": 1}, cubes=cubes_of("blue", chicago=2))
        play(game, "drive chicago", "treat blue", "drive montreal")
        assert (cubes(game, "blue"), markers(game)) == ({"chicago": 1}, {"chicago": 1})

    def test_it_outlasts_quiet_turns(self):
        assert markers(pass_until_turn(quarantined({"paris": 2}), 4)) == {"paris": 2}


def test_government_interference_holds_no_pawn_in_a_quarantined_city():
    game = with_strain(["government_interference"], {}, cubes=cubes_of("blue", atlanta=1))
    assert choices(game, "drive") == set()
    assert choices(play(game, "quarantine"), "drive") == {
        f"drive {city}" for city in NEIGHBOURS["atlanta"]
    }


class TestColonel:
    @pytest.mark.parametrize(
        "move", ["drive chicago", "direct chicago", "shuttle chicago", "charter chicago"]
    )
    def test_entering_a_city_turns_its_one_into_a_two(self, move):
        colonel = player("colonel", hand=["atlanta", "chicago"])
        game = quarantined({"chicago": 1, "montreal": 1}, colonel, stations=["atlanta", "chicago"])
        assert markers(play(game, move)) == {"chicago": 2, "montreal": 1}

    @pytest.mark.parametrize(
        ("role", "move"),
        [
            ("dispatcher", "dispatch player_1 drive chicago"),
            ("medic", "event airlift player_1 chicago"),
            ("pilot", "fly chicago player_1"),
            ("field_director", "escort player_1 chicago"),
        ],
    )
    def test_he_renews_it_whoever_moves_him(self, role, move):
        game = quarantined({"chicago": 1}, player(role, hand=["airlift"]), player("colonel"))
        assert markers(play(game, move)) == {"chicago": 2}

    def test_entering_places_no_marker(self):
        assert markers(play(quarantined({}, player("colonel")), "drive chicago")) == {}

    def test_a_marker_that_flips_under_him_stays_until_he_enters_again(self):
        game = quarantined({"atlanta": 2}, player("colonel"), infection_deck=["atlanta"])
        assert markers(pass_until_turn(game, 3)) == {"atlanta": 1}
        assert markers(play(game, "drive miami")) == {"atlanta": 1}
        assert markers(play(game, "drive atlanta")) == {"atlanta": 2}

    def test_an_action_and_any_city_card_put_a_marker_on_any_city_without_one(self):
        game = quarantined({"paris": 1}, player("colonel", hand=["lima", "tokyo", "airlift"]))
        found = {
            (frozenset(markers(end).items()), *pile(end, "player_discard"), actions_left(end))
            for end in endings_of_move(game, "cordon")
        }
        assert found == {
            (frozenset([("paris", 1), (city, 2)]), card, 3)
            for city in cities_except("paris")
            for card in ["lima", "tokyo"]
        }

    def test_he_stays_put_and_may_do_it_again(self):
        game = quarantined({}, player("colonel", hand=["lima", "tokyo"]))
        play(game, "cordon paris lima", "cordon cairo", "quarantine")
        assert (markers(game), city_of(game)) == ({"paris": 2, "cairo": 2, "atlanta": 2}, "atlanta")

    @pytest.mark.parametrize(("role", "card"), [("colonel", "airlift"), ("medic", "lima")])
    def test_it_needs_him_and_a_city_card(self, role, card):
        assert_refused(quarantined({}, player(role, hand=[card])), "cordon paris")

    def test_his_two_markers_serve_everyone(self):
        game = play(quarantined(FOUR, player(), player("colonel")), "quarantine")
        assert markers(game) == FOUR | {"atlanta": 2}

    def test_with_all_six_out_he_moves_one(self):
        game = play(quarantined(SIX, player("colonel", hand=["lima"])), "cordon essen lima delhi")
        assert markers(game) == FOUR | {"lagos": 2, "essen": 2}

    def test_a_new_colonel_brings_two_markers_and_has_entered_no_city(self):
        game = quarantined(FOUR, player(city="paris", hand=["new_assignment"]))
        play(game, "event new_assignment player_0 colonel")
        assert (markers(game), in_supply(game)) == (FOUR, 2)

    def test_when_he_leaves_the_markers_that_are_out_stay(self):
        game = quarantined(SIX, player("colonel", hand=["new_assignment"]))
        play(game, "event new_assignment player_0 medic")
        assert (markers(game), in_supply(game)) == (SIX, 0)
        assert len(markers(play(game, "quarantine paris"))) == 6
        assert markers(Game.from_position(game.position(), **game.options.as_dict())) == markers(
            game
        )


class TestLocalInitiative:
    def test_it_puts_a_marker_on_any_city_without_one_for_no_action(self):
        game = quarantined({"paris": 1}, player(hand=["local_initiative"]))
        ends = endings_of_move(game, "event local_initiative")
        assert {frozenset(markers(end).items()) for end in ends} == {
            frozenset([("paris", 1), (city, 2)]) for city in cities_except("paris")
        }
        assert {actions_left(end) for end in ends} == {4}

    def test_with_all_markers_out_its_player_moves_one(self):
        game = quarantined(FOUR, player(hand=["local_initiative"]))
        play(game, "event local_initiative essen cairo")
        assert markers(game) == {"paris": 1, "lima": 2, "tokyo": 2, "essen": 2}

    def test_played_after_an_epidemic_it_stops_the_outbreak_to_come(self):
        holder = player(hand=["local_initiative"])
        game = play(quarantined({}, holder, **epidemic_in("paris") | {"effects": []}), "pass")
        pass_until_turn(play(game, "event local_initiative paris"), 2)
        assert (cubes(game, "blue"), outbreaks(game)) == ({"paris": 3}, 0)

    def test_the_cdc_may_play_it(self):
        game = cdcs_turn(["local_initiative"], challenges=["quarantines"])
        assert markers(play(game, "event local_initiative paris")) == {"paris": 2}


class TestPositions:
    def test_markers_are_restored_and_a_zero_is_no_marker(self):
        game = quarantined({"São Paulo": 2, "paris": 1, "lima": 0})
        again = Game.from_position(game.position(), challenges=["quarantines"])
        assert markers(again) == {"sao_paulo": 2, "paris": 1}

    @pytest.mark.parametrize(
        ("quarantines", "role", "cause"),
        [
            ({"paris": 3}, None, "quarantines"),
            ({"paris": -1}, None, "quarantines"),
            ({"paris": True}, None, "quarantines"),
            (["paris"], None, "quarantines"),
            ({"pariss": 2}, None, "did you mean 'paris'"),
            ({"paris": 2, "Paris": 1}, None, "twice"),
            ({"hinterland_red": 2}, None, "needs the hinterlands challenge"),
            (FOUR | {"essen": 1}, None, "only 4"),
            (SIX | {"essen": 1}, "colonel", "only 6"),
        ],
        ids=str,
    )
    def test_bad_markers_are_refused_with_the_cause(self, quarantines, role, cause):
        with pytest.raises(PositionError, match=cause):
            quarantined(quarantines, player(role))

    def test_markers_need_the_challenge(self):
        with pytest.raises(PositionError, match="quarantines challenge"):
            game_at(quarantines={"paris": 2})
