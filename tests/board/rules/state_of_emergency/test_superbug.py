"""The Superbug's set-up, infections, removal and endings."""

import pytest

from pandemic_env import Game
from pandemic_env.errors import OptionError, PositionError
from support.board import BLUE, CITIES, COLOURS, NEIGHBOURS, RED, SUPERBUG_CARDS
from support.emergencies import superbug_at
from support.games import (
    FAR_AWAY,
    QUIET_NIGHT,
    apply_words,
    assert_refused,
    choices,
    cubes,
    cubes_of,
    diseases,
    game_at,
    known_top,
    last_infection_cards,
    outbreaks,
    pile,
    play,
    player,
    seen,
    supply,
)

ALL_CURED = dict.fromkeys(COLOURS, "cured")
GONE = {"factories": {"cairo": 0}, "diseases": {"purple": "eradicated"}}


def infected(deck, *players, **keys):
    return play(superbug_at(*players, infection_deck=deck, **keys), "pass")


def in_paris(game):
    return game.position()["cubes"].get("paris", {})


class TestSetUp:
    def test_one_cube_of_the_first_fourth_and_seventh_cities_is_purple(self):
        game = Game.new("superbug", seed=0, chance={"infection_deck": [BLUE[:9]]})
        assert cubes(game, "purple") == dict.fromkeys(BLUE[0:9:3], 1)
        assert [cubes(game, "blue").get(city, 0) for city in BLUE[:9]] == [
            2,
            3,
            3,
            1,
            2,
            2,
            0,
            1,
            1,
        ]
        assert (supply(game, "purple"), supply(game, "blue")) == (21, 9)

    @pytest.mark.parametrize("preset", ["standard", "solo", "team"])
    def test_one_superbug_card_tops_the_deck_and_one_is_the_tenth_discard(self, preset):
        game = Game.new(preset, seed=1, challenges=["superbug"])
        deck, discard = (game.position()[f"infection_{p}"] for p in ("deck", "discard"))
        assert (deck[0] in SUPERBUG_CARDS, len(discard)) == (True, 10)
        assert sorted([*deck, *discard]) == sorted([*CITIES, *SUPERBUG_CARDS])

    def test_all_doses_start_in_the_supply_and_no_factory_is_built(self):
        game = Game.new("superbug", seed=0)
        assert game.position()["superbug"] == {"factories": {}}
        assert seen(game, "player_0")["dose_supply"] == 24

    @pytest.mark.parametrize(("role", "markers"), [("medic", 4), ("colonel", 6)])
    def test_it_brings_the_quarantine_markers(self, role, markers):
        game = Game.new(seed=0, challenges=["superbug"], players=2, roles=[role, "scientist"])
        assert seen(game, "player_0")["markers_left"] == markers

    @pytest.mark.parametrize("other", ["mutation", "worldwide_panic", "bioterrorist"])
    def test_it_cannot_join_another_purple_challenge(self, other):
        with pytest.raises(OptionError, match=f"(?s)(?=.*superbug|.*quarantines)(?=.*{other})"):
            Game.new(challenges=["superbug", other])


class TestPurpleSpreads:
    def test_a_city_with_purple_takes_a_purple_cube_as_well_as_its_own(self):
        game = infected(["paris"], cubes=cubes_of("purple", paris=1, lima=1))
        assert (in_paris(game), cubes(game, "purple")["lima"]) == ({"blue": 1, "purple": 2}, 1)

    def test_a_fourth_purple_cube_is_a_purple_outbreak(self):
        game = infected(["paris"], cubes=cubes_of("purple", paris=3))
        assert cubes(game, "purple") == {"paris": 3} | dict.fromkeys(NEIGHBOURS["paris"], 1)
        assert (cubes(game, "blue"), outbreaks(game)) == ({"paris": 1}, 1)

    def test_it_spreads_though_the_citys_colour_is_eradicated(self):
        game = infected(
            ["paris"], cubes=cubes_of("purple", paris=1), diseases={"blue": "eradicated"}
        )
        assert in_paris(game) == {"purple": 2}

    def test_it_spreads_after_its_cure(self):
        game = infected(["paris"], cubes=cubes_of("purple", paris=1), factories={"cairo": 0})
        assert in_paris(game) == {"blue": 1, "purple": 2}

    @pytest.mark.parametrize(("before", "after", "marker"), [(0, 0, 0), (1, 2, 0), (3, 3, 1)])
    def test_an_epidemic_adds_one_purple_cube_where_there_is_some(self, before, after, marker):
        keys = {"player_deck": ["epidemic"], "infection_bottom": ["paris"]} | QUIET_NIGHT
        game = infected([], cubes=cubes_of("purple", paris=before), **keys)
        assert (cubes(game, "blue"), in_paris(game).get("purple", 0)) == ({"paris": 3}, after)
        assert outbreaks(game) == marker

    def test_another_colours_outbreak_brings_no_purple(self):
        game = infected(["essen"], cubes={"essen": {"blue": 3}, "paris": {"purple": 1}})
        assert in_paris(game) == {"blue": 1, "purple": 1}

    def test_a_marker_stops_both_colours_for_one_step(self):
        game = infected(["paris"], cubes=cubes_of("purple", paris=3), quarantines={"paris": 2})
        assert (in_paris(game), game.position()["quarantines"]) == ({"purple": 3}, {"paris": 1})

    def test_the_hinterlands_die_spreads_it(self):
        keys = {"challenges": ["hinterlands"], "chance": {"hinterlands_die": [["blue"]]}}
        game = infected(["superbug"], cubes=cubes_of("purple", hinterland_blue=1), **keys)
        assert game.position()["cubes"]["hinterland_blue"] == {"blue": 1, "purple": 2}


class TestSuperbugInfectionCard:
    def test_the_next_city_takes_purple_instead_and_no_draw_is_used(self):
        game = infected(["superbug", "paris", "essen", "milan"])
        assert game.position()["cubes"] == {"paris": {"purple": 1}, "essen": {"blue": 1}}
        assert pile(game, "infection_discard") == {"superbug_1", "paris", "essen"}

    def test_before_the_steps_last_card_it_draws_that_card(self):
        game = infected(["essen", "superbug", "paris", "milan"])
        assert game.position()["cubes"] == {"paris": {"purple": 1}, "essen": {"blue": 1}}

    def test_after_the_steps_last_card_it_stays_on_the_deck(self):
        game = infected(["essen", "paris", "superbug"])
        assert game.position()["infection_deck"][0] in SUPERBUG_CARDS

    def test_two_in_a_row_apply_once(self):
        game = infected(["superbug", "superbug", "paris", "essen"])
        assert game.position()["cubes"] == {"paris": {"purple": 1}, "essen": {"blue": 1}}
        assert pile(game, "infection_discard") == {*SUPERBUG_CARDS, "paris", "essen"}

    def test_two_apart_each_apply(self):
        game = infected(["superbug", "paris", "superbug", "essen"])
        assert game.position()["cubes"] == cubes_of("purple", paris=1, essen=1)

    def test_a_city_with_purple_is_infected_normally_and_the_card_is_spent(self):
        game = infected(["superbug", "paris", "essen"], cubes=cubes_of("purple", paris=1))
        assert game.position()["cubes"] == {"paris": {"blue": 1, "purple": 2}, "essen": {"blue": 1}}

    def test_a_city_of_an_eradicated_colour_takes_nothing(self):
        game = infected(["superbug", "paris", "lima"], diseases={"blue": "eradicated"})
        assert game.position()["cubes"] == {"lima": {"yellow": 1}}

    def test_a_full_city_takes_purple_instead_of_breaking_out(self):
        game = infected(["superbug", "paris"], cubes=cubes_of("blue", paris=3))
        assert (in_paris(game), outbreaks(game)) == ({"blue": 3, "purple": 1}, 0)

    def test_it_still_works_once_purple_is_cured(self):
        keys = {"cubes": cubes_of("purple", lima=1), "factories": {"cairo": 0}}
        assert in_paris(infected(["superbug", "paris"], **keys)) == {"purple": 1}

    def test_once_purple_is_eradicated_it_leaves_the_game_when_drawn(self):
        game = infected(["superbug", "paris", "essen"], infection_discard=["superbug"], **GONE)
        assert game.position()["cubes"] == cubes_of("blue", paris=1, essen=1)
        left = pile(game, "infection_discard") | pile(game, "infection_deck")
        assert len(left & set(SUPERBUG_CARDS)) == 1

    @pytest.mark.parametrize(
        ("seat", "keys"),
        [
            (player("quarantine_specialist", "essen"), {}),
            (player("medic", "paris"), {"factories": {"cairo": 0}}),
            (player(), {"quarantines": {"paris": 1}}),
        ],
    )
    def test_a_purple_cube_that_is_stopped_does_not_bring_the_citys_own_back(self, seat, keys):
        game = infected(["superbug", "paris"], seat, cubes=cubes_of("purple", lima=1), **keys)
        assert in_paris(game) == {}

    def test_no_window_opens_between_it_and_its_city_card(self):
        game = infected(["superbug", "paris"], player(hand=["government_grant"]))
        assert play(game, "player_0: pass").position()["cubes"] == {"paris": {"purple": 1}}

    def test_a_superbug_card_at_the_bottom_is_discarded_with_no_effect(self):
        keys = {"player_deck": ["epidemic"], "infection_bottom": ["superbug", "paris"]}
        game = infected([], **keys, **QUIET_NIGHT)
        assert game.position()["cubes"] == {"paris": {"blue": 3}}
        assert set(game.position()["infection_deck"][:2]) == {"paris", "superbug_1"}

    def test_as_the_decks_last_card_it_applies_to_the_first_of_the_new_deck(self):
        keys = last_infection_cards(["essen", "superbug"], ["paris"])
        game = superbug_at(**keys, chance={"intensify": [["paris"]]})
        assert play(game, "pass").position()["cubes"]["paris"] == {"purple": 1}

    def test_forecast_sees_no_extra_card(self):
        game = superbug_at(player(hand=["forecast"]), infection_deck=["superbug", *BLUE])
        offered = choices(apply_words(game, "event forecast"))
        assert (len(offered), offered & set(BLUE)) == (6, set(BLUE[:5]))

    def test_the_troubleshooter_sees_no_extra_card(self):
        deck = ["lima", "cairo", "superbug", "paris", "essen"]
        assert known_top(infected(deck, player(), player("troubleshooter")), "player_1") == [
            "paris"
        ]

    def test_resilient_population_cannot_take_a_superbug_card(self):
        holder = player(hand=["resilient_population"])
        game = superbug_at(holder, infection_discard=["superbug", "paris", "lima"])
        assert choices(apply_words(game, "event resilient_population")) == {"paris", "lima"}


class TestRemovingPurple:
    @pytest.mark.parametrize("factories", [None, {"cairo": 0}])
    @pytest.mark.parametrize(
        ("role", "move"),
        [
            ("scientist", "treat purple"),
            ("medic", "treat purple"),
            ("field_operative", "sample purple"),
            ("field_director", "treat_nearby miami purple"),
            ("pharmacist", "prescribe miami purple"),
            ("virologist", "suppress miami miami"),
        ],
    )
    def test_it_is_never_treated_or_sampled(self, role, move, factories):
        board = cubes_of("purple", atlanta=2, miami=2)
        game = superbug_at(player(role, hand=["miami"]), cubes=board, factories=factories)
        assert_refused(game, move)

    def test_the_colours_beside_it_are_treated_as_ever(self):
        game = superbug_at(cubes={"atlanta": {"purple": 1, "blue": 2}})
        assert choices(game, "treat") == {"treat blue"}

    @pytest.mark.parametrize(
        ("role", "card", "moves", "left"),
        [
            ("containment_specialist", "paris", ["drive miami"], 2),
            (None, "mobile_hospital", ["event mobile_hospital", "drive miami"], 2),
            (None, "remote_treatment", ["event remote_treatment miami purple miami purple"], 1),
        ],
    )
    def test_other_removals_work_before_the_cure(self, role, card, moves, left):
        game = superbug_at(player(role, hand=[card]), cubes=cubes_of("purple", miami=3))
        assert cubes(play(game, *moves), "purple") == {"miami": left}

    def test_a_free_treatment_neither_treats_nor_vaccinates(self):
        keys = {"player_deck": ["epidemic"], "infection_bottom": ["paris"]} | QUIET_NIGHT
        keys |= {"cubes": cubes_of("purple", paris=1), "factories": {"cairo": 0}}
        game = infected([], player("first_responder", doses=1), **keys)
        assert in_paris(play(game, "first_response")) == {"blue": 2, "purple": 2}

    def test_clearing_it_before_the_cure_eradicates_nothing(self):
        holder = player(hand=["remote_treatment"])
        game = superbug_at(holder, cubes=cubes_of("purple", lima=1), infection_deck=["superbug"])
        play(game, "event remote_treatment", "pass")
        assert (diseases(game), cubes(game, "purple")) == ({}, {FAR_AWAY[0]: 1})


class TestEndings:
    @pytest.mark.parametrize("purple", [0, 1])
    def test_four_cures_do_not_win_even_with_no_purple_on_the_board(self, purple):
        keys = {"cubes": cubes_of("purple", lima=purple), "diseases": ALL_CURED | {"red": "active"}}
        assert play(superbug_at(player(hand=RED[:5]), **keys), "cure red").result is None

    def test_five_cures_do_not_win_until_the_last_purple_cube_goes(self):
        board = cubes_of("purple", atlanta=1, miami=3)
        keys = {"cubes": board, "diseases": ALL_CURED, "factories": {"cairo": 0}}
        game = play(superbug_at(player(doses=2), **keys), "distribute", "drive miami")
        assert game.result is None
        assert play(game, "distribute").result.reason == "cured"
        assert list(game.result.winners) == ["player_0", "player_1"]

    def test_eradicating_it_early_leaves_the_win_to_the_last_cure(self):
        keys = {"cubes": {"atlanta": {"purple": 1, "red": 1}}, "factories": {"cairo": 0}}
        keys["diseases"] = ALL_CURED | {"red": "active"}
        game = play(superbug_at(player(hand=RED[:5], doses=1), **keys), "distribute")
        assert (diseases(game)["purple"], game.result) == ("eradicated", None)
        assert play(game, "cure red").result.reason == "cured"

    def test_purple_in_a_hinterland_prevents_the_eradication(self):
        keys = {"cubes": cubes_of("purple", atlanta=1, hinterland_red=1), "factories": {"cairo": 0}}
        game = superbug_at(player(doses=1), challenges=["hinterlands"], **keys)
        assert diseases(play(game, "distribute")) == {"purple": "cured"}

    @pytest.mark.parametrize(("out", "reason"), [(23, None), (24, "cubes")])
    def test_a_twenty_fifth_purple_cube_loses(self, out, reason):
        board = cubes_of("purple", lima=out - 21, **dict.fromkeys(BLUE[:7], 3))
        game = infected(["superbug", "cairo"], cubes=board)
        assert getattr(game.result, "reason", None) == reason


class TestPositions:
    def test_a_dealt_superbug_game_is_restored(self):
        game = Game.new("superbug", seed=3, events=[])
        assert Game.from_position(game.position(), "superbug").position() == game.position()

    @pytest.mark.parametrize(
        ("keys", "cause"),
        [
            ({"infection_deck": ["superbug"] * 3}, "only 2 Superbug cards"),
            ({"infection_deck": ["mutation"]}, "mutation challenge"),
            ({"cubes": cubes_of("purple", **dict.fromkeys(BLUE[:9], 3))}, "3 more purple cubes"),
            ({"superbug": {"factories": {"lima": 0}}}, "need purple cured"),
            ({"factories": dict.fromkeys(BLUE[:5], 0)}, "factories.*at most 4"),
            ({"factories": {"lima": 20, "paris": 5}}, "24 doses"),
            ({"factories": {"lima": -1}}, "lima"),
            ({"factories": {"limma": 1}}, "'lima'"),
            ({"factories": {"hinterland_red": 1}}, "hinterland"),
            ({"factories": {"lima": 0}, "stations": BLUE[:6]}, "only 5 stations"),
            ({"factories": {"lima": 0}, "diseases": ALL_CURED | GONE["diseases"]}, "already won"),
        ],
    )
    def test_a_bad_superbug_position_names_its_fault(self, keys, cause):
        with pytest.raises(PositionError, match=cause):
            superbug_at(**keys)

    def test_doses_on_a_role_card_need_the_cure(self):
        with pytest.raises(PositionError, match="need purple cured"):
            superbug_at(player(doses=1))

    def test_the_field_operative_cannot_start_with_superbug_samples(self):
        with pytest.raises(PositionError, match="Superbug"):
            superbug_at(player("field_operative", samples={"purple": 3}))

    @pytest.mark.parametrize(
        ("seat", "keys"),
        [
            (player(), {"superbug": {}}),
            (player(), {"infection_deck": ["superbug"]}),
            (player(doses=1), {}),
            (player(hand=["isolated_disease_sample_red"]), {}),
        ],
    )
    def test_its_keys_and_cards_need_the_challenge(self, seat, keys):
        with pytest.raises(PositionError, match="superbug challenge"):
            game_at(seat, **keys)
