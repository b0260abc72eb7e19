"""The Superbug's cure, its factories and doses, and the Superbug Medic."""

from itertools import combinations

import pytest

from pandemic_env import Game
from support.board import BLUE, COLOURS, ISOLATED_SAMPLES, RED
from support.emergencies import dose_supply, doses, factories, superbug_at
from support.games import (
    CDC,
    QUIET_NIGHT,
    actions_left,
    assert_refused,
    awards,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    hand,
    outbreaks,
    pile,
    play,
    player,
    prompt,
)

INFECTED = cubes_of("purple", paris=1, lima=2, tokyo=1)
FIVE = ["paris", "lima", "cairo", "essen", "seoul"]
STRAIN = {"colour": "purple", "effects": ["complex_molecular_structure"]}
COMPLEX = {"challenges": ["virulent_strain"], "virulent_strain": STRAIN}
BREAKTHROUGH = {"effects": ["sequencing_breakthrough"]}


def cured(built, *players, **keys):
    return superbug_at(*players, factories=built, **{"cubes": INFECTED} | keys)


class TestCure:
    def test_five_cards_of_any_colours_turn_the_station_into_a_factory_with_a_dose(self):
        game = play(superbug_at(player(hand=FIVE), cubes=INFECTED), "cure purple")
        assert (diseases(game), pile(game, "player_discard")) == ({"purple": "cured"}, set(FIVE))
        assert (pile(game, "stations"), factories(game)) == (set(), {"atlanta": 1})
        assert (actions_left(game), dose_supply(game)) == (3, 23)

    def test_one_city_with_purple_is_too_few_whatever_its_cubes(self):
        game = superbug_at(player(hand=FIVE), cubes=cubes_of("purple", paris=3, tokyo=1))
        assert_refused(game, "cure purple")

    def test_it_needs_a_station(self):
        assert_refused(superbug_at(player(city="miami", hand=FIVE), cubes=INFECTED), "cure purple")

    @pytest.mark.parametrize(
        ("role", "keys", "cards", "infected"),
        [
            (None, {}, 5, 2),
            ("scientist", {}, 4, 2),
            ("virologist", {}, 5, 2),
            ("gene_splicer", {}, 5, 2),
            ("scientist", BREAKTHROUGH, 3, 2),
            ("scientist", BREAKTHROUGH | {"mode": "team", "players": 6}, 2, 2),
            ("scientist", COMPLEX, 5, 3),
        ],
    )
    def test_the_superbugs_cures_are_those_of_a_naive_enumeration(
        self, role, keys, cards, infected
    ):
        held = [*INFECTED, "cairo", "essen", ISOLATED_SAMPLES[0]]
        game = superbug_at(player(role, hand=held), cubes=INFECTED, **keys)
        ends = [end for end in endings_of_move(game, "cure") if "purple" in diseases(end)]
        assert {frozenset(set(held) - hand(end)) for end in ends} == {
            frozenset(some)
            for some in combinations(held, cards)
            if len(set(some) & set(INFECTED)) >= infected
        }

    def test_another_cure_leaves_the_station(self):
        game = play(superbug_at(player(hand=RED[:5])), "cure red")
        assert (pile(game, "stations"), factories(game)) == ({"atlanta"}, {})

    def test_rapid_vaccine_deployment_follows_it_and_can_eradicate(self):
        curer = player(hand=[*FIVE, "rapid_vaccine_deployment"])
        game = play(superbug_at(curer, cubes=cubes_of("purple", paris=2, essen=1)), "cure purple")
        play(game, "event rapid_vaccine_deployment essen paris paris")
        assert diseases(game) == {"purple": "eradicated"}


class TestFactories:
    def test_an_action_turns_a_station_into_a_factory_with_a_dose(self):
        game = play(cured({"cairo": 2}), "factory")
        assert (pile(game, "stations"), factories(game)) == (set(), {"cairo": 2, "atlanta": 1})
        assert actions_left(game) == 3

    def test_none_is_built_before_the_cure(self):
        assert_refused(superbug_at(cubes=INFECTED), "factory")

    def test_a_position_with_the_cure_and_no_factory_has_the_vaccine_actions(self):
        game = cured({}, player(doses=1), cubes=cubes_of("purple", atlanta=1, lima=1))
        assert choices(game) >= {"factory", "distribute"}

    def test_it_needs_a_station(self):
        assert_refused(cured({"cairo": 0}, player(city="miami")), "factory")

    def test_there_is_no_fifth(self):
        assert len(factories(play(cured(dict.fromkeys(RED[:3], 0)), "factory"))) == 4
        assert_refused(cured(dict.fromkeys(RED[:4], 0)), "factory")

    def test_with_no_dose_in_the_supply_it_is_built_empty(self):
        assert factories(play(cured({"cairo": 24}), "factory")) == {"cairo": 24, "atlanta": 0}

    def test_the_station_leaves_the_game(self):
        game = cured({"cairo": 0}, player(hand=["miami"]), stations=BLUE[:5])
        play(game, "factory", "drive miami")
        assert_refused(game, "build", "unfinished")
        assert pile(play(game, f"build {BLUE[1]}"), "stations") == {"miami", *BLUE[2:5]}

    def test_a_new_station_may_share_its_city_but_not_become_a_second_factory(self):
        game = play(cured({"atlanta": 0}, player(hand=["atlanta"]), stations=[]), "build")
        assert (pile(game, "stations"), factories(game)) == ({"atlanta"}, {"atlanta": 0})
        assert_refused(game, "factory")

    def test_no_cure_is_made_at_a_factory(self):
        curer = player(city="cairo", hand=RED[:5])
        assert_refused(cured({"cairo": 0}, curer), "cure red")
        assert "red" in diseases(play(cured({"cairo": 0}, curer, stations=["cairo"]), "cure red"))

    def test_shuttle_flights_link_factories_and_stations_in_any_mix(self):
        game = cured({"cairo": 0, "lagos": 0})
        play(game, "shuttle cairo", "shuttle lagos", "shuttle atlanta")
        assert choices(game, "shuttle") == {"shuttle cairo", "shuttle lagos"}

    @pytest.mark.parametrize(
        ("role", "start", "move", "end"),
        [
            ("operations_expert", "cairo", "operations_flight seoul paris", "seoul"),
            ("first_responder", "miami", "rush cairo", "cairo"),
            ("veterinarian", "cairo", "visit hinterland_red", "hinterland_red"),
        ],
    )
    def test_a_factory_serves_the_roles_special_moves(self, role, start, move, end):
        game = cured({"cairo": 0}, player(role, start, ["paris"]), challenges=["hinterlands"])
        assert city_of(play(game, move)) == end

    def test_a_hinterlands_station_can_become_one(self):
        keys = {"challenges": ["hinterlands"], "stations": ["hinterland_red"]}
        game = cured({"cairo": 0}, player(city="hinterland_red"), **keys)
        assert doses(play(game, "factory", "collect 1")) == 1


class TestProduction:
    def test_each_factory_makes_a_dose_at_the_end_of_every_turn(self):
        game = play(cured({"cairo": 0, "lagos": 3}), "pass", "pass")
        assert (factories(game), dose_supply(game)) == ({"cairo": 2, "lagos": 5}, 17)

    def test_it_begins_in_the_turn_of_the_cure(self):
        game = play(superbug_at(player(hand=FIVE), cubes=INFECTED), "cure purple", "pass")
        assert factories(game) == {"atlanta": 2}

    def test_it_follows_the_infections(self):
        game = play(cured({"cairo": 0}, player(hand=["government_grant"])), "pass", "pass")
        assert (len(cubes(game, "red")), factories(game)) == (1, {"cairo": 0})

    @pytest.mark.parametrize(
        "keys",
        [QUIET_NIGHT, {"challenges": ["emergency_events"], "player_deck": ["logistics_failure"]}],
    )
    def test_it_happens_once_however_many_infection_steps_there_are(self, keys):
        assert factories(play(cured({"cairo": 0}, **keys), "pass")) == {"cairo": 1}

    def test_with_too_few_doses_the_player_picks_the_factories_one_dose_each(self):
        game = play(cured({"cairo": 22, "lagos": 0, "paris": 0}), "pass")
        assert choices(game) == {"produce cairo", "produce lagos", "produce paris"}
        assert_refused(play(game, "player_0: produce lagos"), "produce lagos")
        assert factories(play(game, "produce cairo")) == {"cairo": 23, "lagos": 1, "paris": 0}
        assert prompt(game) == ("player_1", "action")

    @pytest.mark.parametrize(("stock", "made"), [(22, 1), (24, 0)])
    def test_with_just_enough_doses_or_none_nobody_is_asked(self, stock, made):
        game = play(cured({"cairo": stock, "lagos": 0}), "pass")
        assert (factories(game)["lagos"], prompt(game)) == (made, ("player_1", "action"))


class TestDoses:
    @pytest.mark.parametrize("stock", [1, 3, 24])
    def test_one_action_collects_any_number(self, stock):
        ends = endings_of_move(cured({"atlanta": stock}), "collect")
        assert sorted(
            (doses(end), factories(end)["atlanta"], actions_left(end)) for end in ends
        ) == [(taken, stock - taken, 3) for taken in range(1, stock + 1)]

    @pytest.mark.parametrize(
        ("built", "move"),
        [
            ({"atlanta": 0}, "collect 1"),
            ({"cairo": 2}, "collect 1"),
            ({"atlanta": 2}, "collect 3"),
            ({"atlanta": 2}, "collect 0"),
        ],
    )
    def test_only_doses_that_are_there_can_be_collected(self, built, move):
        assert_refused(cured(built), move)

    def test_distributing_returns_one_dose_and_clears_the_citys_purple(self):
        board = {"atlanta": {"purple": 3, "blue": 1}, "miami": {"purple": 1}}
        game = play(cured({"cairo": 0}, player(doses=2), cubes=board), "distribute")
        assert game.position()["cubes"] == {"atlanta": {"blue": 1}, "miami": {"purple": 1}}
        assert (doses(game), dose_supply(game), actions_left(game)) == (1, 23, 3)

    @pytest.mark.parametrize(("city", "held"), [("paris", 0), ("atlanta", 1)])
    def test_it_needs_a_dose_on_the_role_card_and_purple_in_the_city(self, city, held):
        assert_refused(cured({"paris": 3}, player(city=city, doses=held)), "distribute")

    @pytest.mark.parametrize(
        ("role", "move"),
        [("field_director", "treat_nearby lima purple"), ("pharmacist", "prescribe lima purple")],
    )
    def test_two_roles_distribute_from_afar_for_a_dose(self, role, move):
        game = play(cured({"cairo": 0}, player(role, "bogota", ["lima"], doses=2)), move)
        assert (set(cubes(game, "purple")), doses(game)) == ({"paris", "tokyo"}, 1)
        assert (hand(game), actions_left(game)) == ({"lima"}, 3)

    def test_the_pharmacist_takes_one_cured_purple_cube_with_no_dose(self):
        assert_refused(superbug_at(player("pharmacist"), cubes=INFECTED), "dispense lima purple")
        game = play(cured({"cairo": 0}, player("pharmacist")), "dispense lima purple")
        assert cubes(game, "purple")["lima"] == 1

    def test_a_dose_is_returned_for_free_while_the_supply_could_run_short(self):
        assert_refused(cured({"cairo": 20}, player(doses=2)), "return_dose")
        game = play(cured({"cairo": 21}, player(doses=2)), "return_dose")
        assert (doses(game), dose_supply(game), actions_left(game)) == (1, 2, 4)

    @pytest.mark.parametrize("windows", ["all", "key"])
    def test_any_player_may_return_doses_just_before_production(self, windows):
        game = cured({"cairo": 0, "lagos": 0}, player(), player(doses=24), event_windows=windows)
        play(game, "pass", "player_1: return_dose", "player_1: return_dose")
        assert (len(cubes(game, "red")), factories(game)) == (2, {"cairo": 1, "lagos": 1})

    def test_a_world_sampled_during_a_hidden_window_produces_no_dose_from_an_empty_supply(self):
        game = cured({"cairo": 0}, player(doses=24), hands="private", event_windows="key")
        world = play(game, "pass").view("player_1").sample_world(0)
        assert prompt(world) == ("player_0", "window")

    def test_doses_return_to_the_supply_when_the_role_changes(self):
        game = cured({"cairo": 0}, player(city="paris", hand=["new_assignment"], doses=3))
        play(game, "event new_assignment player_0 medic")
        assert (doses(game), dose_supply(game), cubes(game, "purple")["paris"]) == (0, 24, 1)

    def test_a_position_with_factories_and_doses_is_restored(self):
        game = play(cured({"atlanta": 5, "cairo": 0}), "collect 2", "pass")
        again = Game.from_position(game.position(), challenges=["superbug"])
        assert (again.position(), dose_supply(again)) == (game.position(), 17)


def medic(city="bogota", held=0, **keys):
    return player("medic", city, doses=held, **keys)


class TestSuperbugMedic:
    def test_his_card_may_be_named_in_full(self):
        game = Game.new("superbug", seed=0, players=2, roles=["Superbug Medic", "scientist"])
        assert game.position()["players"][0]["role"] == "medic"

    def test_he_treats_all_cubes_of_one_colour(self):
        game = superbug_at(medic("lima"), cubes={"lima": {"yellow": 3, "purple": 2}})
        assert play(game, "treat yellow").position()["cubes"] == {"lima": {"purple": 2}}

    def test_other_cured_cubes_go_with_no_dose_and_purple_stays(self):
        keys = {"cubes": {"lima": {"red": 2, "purple": 2}}, "diseases": {"red": "cured"}}
        game = play(cured({"cairo": 0}, medic(), **keys), "drive lima")
        assert game.position()["cubes"] == {"lima": {"purple": 2}}

    def test_entering_a_city_with_purple_spends_one_dose_and_no_action(self):
        game = play(cured({"cairo": 0}, medic(held=2)), "drive lima", "drive santiago")
        assert set(cubes(game, "purple")) == {"paris", "tokyo"}
        assert (doses(game), dose_supply(game), actions_left(game)) == (1, 23, 2)

    def test_collecting_clears_his_city_at_once(self):
        game = play(cured({"lima": 3}, medic("lima")), "collect 3")
        assert ("lima" in cubes(game, "purple"), doses(game)) == (False, 2)

    def test_the_cure_alone_does_not_clear_his_city(self):
        game = superbug_at(medic("lima", hand=FIVE), cubes=INFECTED, stations=["lima"])
        assert (cubes(play(game, "cure purple"), "purple")["lima"], doses(game)) == (2, 0)

    def test_moved_on_anothers_turn_he_can_win_the_game(self):
        keys = {"cubes": cubes_of("purple", lima=3), "diseases": dict.fromkeys(COLOURS, "cured")}
        game = cured({"cairo": 0}, player(hand=["airlift"]), medic(held=1), **keys)
        assert play(game, "event airlift player_1 lima").result.reason == "cured"

    @pytest.mark.parametrize(("built", "marker"), [({"cairo": 0}, 0), (None, 1)])
    def test_after_the_cure_he_blocks_purple_with_no_dose(self, built, marker):
        keys = {"cubes": cubes_of("purple", lima=3), "infection_deck": ["lima"]}
        game = play(cured(built, medic("lima"), **keys), "pass")
        assert (outbreaks(game), cubes(game, "yellow")) == (marker, {"lima": 1})

    def test_blocking_spends_no_dose_that_he_holds(self):
        keys = {"cubes": cubes_of("purple", lima=3), "infection_deck": ["lima"]}
        game = play(cured({"cairo": 0}, medic(held=1), **keys), "pass")
        assert (set(cubes(game, "purple")), doses(game)) == ({"lima", "mexico_city", "santiago"}, 1)


class TestSolo:
    def test_the_cdcs_purple_cure_needs_the_player_at_a_station(self):
        keys = {"mode": "solo", "turn": 1, "cdc": {"hand": FIVE}, "cubes": INFECTED}
        assert_refused(superbug_at(player(city="miami"), **keys), "cure purple")
        game = play(superbug_at(**keys), f"{CDC}: cure purple")
        assert (pile(game, "stations"), factories(game)) == (set(), {"atlanta": 1})

    def test_factories_make_no_dose_after_the_cdcs_action(self):
        game = play(cured({"cairo": 0}, mode="solo"), "player_0: pass", f"{CDC}: pass")
        assert factories(game) == {"cairo": 1}

    def test_at_a_factory_the_cdc_can_only_move_the_player_or_draw(self):
        keys = {"mode": "solo", "turn": 1, "cdc": {"hand": ["essen"]}}
        game = cured({"paris": 3}, player(city="paris", hand=["milan"], doses=1), **keys)
        verbs = {choice.split()[0] for choice in choices(game)}
        assert verbs == {"pass", "drive", "direct", "shuttle", "draw_card"}

    def test_the_cdc_builds_no_further_factory(self):
        assert_refused(cured({"cairo": 0}, mode="solo", turn=1), "factory")


class TestTeams:
    def test_a_teams_own_station_cannot_become_a_factory(self):
        keys = {"mode": "team", "teams": [{"station": "milan"}, {}]}
        curer = player(city="milan", hand=FIVE)
        assert_refused(superbug_at(curer, cubes=INFECTED, **keys), "cure purple")
        assert_refused(cured({"cairo": 0}, curer, **keys), "factory")

    def test_factories_are_common_and_make_one_dose_a_team_turn(self):
        seats = [player(hand=FIVE), player(), player()]
        game = superbug_at(*seats, mode="team", cubes=INFECTED)
        play(game, "cure purple", "pass", "pass")
        assert (awards(game), factories(game)) == ({"purple_cure", "first_cure"}, {"atlanta": 2})
        assert doses(play(game, "team_1_player_0: collect 2"), 2) == 2

    def test_the_second_player_picks_the_factories_that_produce(self):
        game = play(cured({"cairo": 23, "lagos": 0}, mode="team"), "pass", "pass")
        assert factories(play(game, "team_0_player_1: produce lagos"))["lagos"] == 1

    @pytest.mark.parametrize(
        "beaten", [dict.fromkeys(COLOURS, "cured"), dict.fromkeys(COLOURS[:3], "eradicated")]
    )
    def test_teams_need_purple_eradicated_besides_their_usual_win(self, beaten):
        assert superbug_at(mode="team", diseases=beaten).result is None
        keys = {"mode": "team", "diseases": beaten, "cubes": cubes_of("purple", atlanta=1)}
        game = play(cured({"cairo": 0}, player(doses=1), **keys), "distribute")
        assert game.result.reason == "cured"
        assert awards(game) == {"purple_eradication", "first_eradication"}

    def test_purple_and_two_other_eradications_do_not_win(self):
        keys = {"diseases": dict.fromkeys(COLOURS[:2], "eradicated"), "mode": "team"}
        game = cured({"cairo": 0}, player(doses=1), cubes=cubes_of("purple", atlanta=1), **keys)
        assert play(game, "distribute").result is None

    def test_a_factory_is_no_station_for_a_goal_and_a_sample_has_no_prestige(self):
        keys = {"diseases": dict.fromkeys(COLOURS, "cured"), "cubes": cubes_of("purple", atlanta=1)}
        keys |= {"mode": "team", "teams": [{"goal": "goal_2"}, {"goal": "goal_1"}]}
        seats = [player(doses=1), player(), player(hand=ISOLATED_SAMPLES)]
        game = play(cured({"cairo": 0}, *seats, **keys), "distribute")
        assert game.result.scores["team_1"] == len(pile(game, "stations")) == 1
