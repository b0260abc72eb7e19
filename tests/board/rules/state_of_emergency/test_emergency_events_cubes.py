"""The Emergency Events that place cubes or change an outbreak."""

import pytest

from support.board import NEIGHBOURS
from support.emergencies import after_drawing, emergency_at, in_force
from support.games import (
    FAR_AWAY,
    QUIET_NIGHT,
    cubes,
    cubes_of,
    diseases,
    last_infection_cards,
    outbreaks,
    pile,
    play,
    player,
)

SPECIALIST = player("quarantine_specialist", "paris")


def strain(colour, effect):
    effects = {"colour": colour, "effects": [effect]}
    return {"challenges": ["virulent_strain"], "virulent_strain": effects}


def quarantined(**markers):
    return {"challenges": ["quarantines"], "quarantines": markers}


def lima_breaks_out(*cards, second="sydney", others=None, **keys):
    board = cubes_of("yellow", lima=3, **others or {})
    game = emergency_at(in_force=cards, cubes=board, infection_deck=["lima", second], **keys)
    return play(game, "pass")


def around_lima(number):
    return {"lima": 3} | dict.fromkeys(NEIGHBOURS["lima"], number)


class TestContainmentFailure:
    def test_the_next_outbreak_gives_each_neighbour_two_cubes(self):
        game = lima_breaks_out("containment_failure")
        assert (cubes(game, "yellow"), outbreaks(game)) == (around_lima(2), 1)
        assert (in_force(game), pile(game, "player_discard")) == (set(), {"containment_failure"})

    def test_the_outbreak_after_that_is_ordinary(self):
        game = lima_breaks_out("containment_failure", second="lagos", others={"lagos": 3})
        assert [cubes(game, "yellow")[city] for city in NEIGHBOURS["lagos"]] == [1, 1, 1]

    def test_a_neighbour_on_one_fills_without_a_chain(self):
        game = lima_breaks_out("containment_failure", others={"bogota": 1})
        assert (cubes(game, "yellow")["bogota"], outbreaks(game)) == (3, 1)

    @pytest.mark.parametrize("present", [2, 3])
    def test_a_fuller_neighbour_has_one_ordinary_chain_outbreak(self, present):
        game = lima_breaks_out("containment_failure", others={"bogota": present})
        chain = {"bogota": 3, "mexico_city": 3, "miami": 1, "sao_paulo": 1, "buenos_aires": 1}
        assert (cubes(game, "yellow"), outbreaks(game)) == (around_lima(2) | chain, 2)

    def test_it_does_not_stack_with_highly_contagious_and_is_spent(self):
        game = lima_breaks_out("containment_failure", **strain("yellow", "highly_contagious"))
        assert (cubes(game, "yellow"), in_force(game)) == (around_lima(2), set())

    def test_under_infection_zone_ban_a_neighbour_fills_without_a_chain(self):
        keys = {"others": {"bogota": 2}, "effects": ["infection_zone_ban"]}
        game = lima_breaks_out("containment_failure", **keys)
        assert (cubes(game, "yellow"), outbreaks(game)) == (around_lima(2) | {"bogota": 3}, 1)

    def test_a_marker_stops_both_cubes_for_one_step(self):
        game = lima_breaks_out("containment_failure", **quarantined(bogota=2))
        assert "bogota" not in cubes(game, "yellow")
        assert game.position()["quarantines"] == {"bogota": 1}

    def test_it_serves_an_outbreak_in_the_hinterlands(self):
        keys = {"challenges": ["hinterlands"], "chance": {"hinterlands_die": [["blue"]]}}
        board = cubes_of("blue", hinterland_blue=3)
        game = play(emergency_at(in_force=["containment_failure"], cubes=board, **keys), "pass")
        assert sorted(cubes(game, "blue").values()) == [2, 2, 2, 2, 3]

    def test_of_a_cards_two_outbreaks_the_purple_one_takes_it(self):
        keys = {"cubes": {"lima": {"yellow": 3, "purple": 3}}, "infection_deck": ["lima"]}
        game = emergency_at(in_force=["containment_failure"], challenges=["superbug"], **keys)
        play(game, "pass")
        assert (cubes(game, "purple"), cubes(game, "yellow")) == (around_lima(2), around_lima(1))


class TestWidespreadPanic:
    def test_the_next_outbreak_moves_the_marker_two_spaces(self):
        game = lima_breaks_out("widespread_panic")
        assert (cubes(game, "yellow"), outbreaks(game)) == (around_lima(1), 2)
        assert (in_force(game), pile(game, "player_discard")) == (set(), {"widespread_panic"})

    def test_a_chain_gets_only_one_extra_space(self):
        assert outbreaks(lima_breaks_out("widespread_panic", others={"santiago": 3})) == 3

    def test_it_stacks_with_slippery_slope(self):
        game = lima_breaks_out("widespread_panic", **strain("yellow", "slippery_slope"))
        assert outbreaks(game) == 3

    @pytest.mark.parametrize(("before", "reason"), [(5, None), (6, "outbreaks"), (7, "outbreaks")])
    def test_the_extra_space_can_lose(self, before, reason):
        game = lima_breaks_out("widespread_panic", outbreaks=before)
        assert getattr(game.result, "reason", None) == reason

    def test_one_outbreak_spends_it_and_containment_failure_together(self):
        game = lima_breaks_out("widespread_panic", "containment_failure")
        assert (cubes(game, "yellow"), outbreaks(game), in_force(game)) == (
            around_lima(2),
            2,
            set(),
        )

    @pytest.mark.parametrize("keys", [quarantined(lima=1), {"effects": ["advance_team"]}])
    def test_both_wait_through_an_outbreak_that_is_prevented(self, keys):
        game = lima_breaks_out("widespread_panic", "containment_failure", **keys)
        assert (outbreaks(game), len(in_force(game))) == (0, 2)


def hot_spot(*players, **keys):
    return after_drawing("disease_hot_spot", *players, **{"infection_bottom": ["paris"]} | keys)


class TestDiseaseHotSpot:
    def test_the_bottom_cards_city_takes_three_cubes_with_no_increase_or_intensify(self):
        game = hot_spot()
        assert (cubes(game, "blue"), game.position()["infection_marker"]) == ({"paris": 3}, 0)
        assert pile(game, "infection_discard") == {"paris", *FAR_AWAY[:2]}

    @pytest.mark.parametrize("present", [1, 2, 3])
    def test_a_city_with_cubes_fills_and_breaks_out_once(self, present):
        game = hot_spot(cubes=cubes_of("blue", paris=present))
        spread = {"paris": 3} | dict.fromkeys(NEIGHBOURS["paris"], 1)
        assert (cubes(game, "blue"), outbreaks(game)) == (spread, 1)

    @pytest.mark.parametrize(
        ("seat", "status"),
        [(player(), "eradicated"), (SPECIALIST, "active"), (player("medic", "paris"), "cured")],
    )
    def test_an_eradicated_colour_or_a_protected_city_takes_none(self, seat, status):
        game = hot_spot(seat, diseases={"blue": status})
        assert cubes(game, "blue") == {}
        assert "paris" in pile(game, "infection_discard")

    def test_a_marker_stops_all_three_cubes_for_one_step(self):
        game = hot_spot(**quarantined(paris=2))
        assert (cubes(game, "blue"), game.position()["quarantines"]) == ({}, {"paris": 1})

    def test_it_is_no_epidemic_for_the_first_responder(self):
        game = hot_spot(player("first_responder"))
        assert (game.agent, game.turns) == ("player_1", 2)

    @pytest.mark.parametrize(("challenge", "purple"), [("mutation", 1), ("superbug", 2)])
    def test_only_the_superbug_spreads_with_it(self, challenge, purple):
        game = hot_spot(challenges=[challenge], cubes=cubes_of("purple", paris=1))
        assert game.position()["cubes"]["paris"] == {"blue": 3, "purple": purple}

    def test_an_empty_deck_is_remade_for_it(self):
        keys = last_infection_cards([], ["paris"]) | {"infection_bottom": []} | QUIET_NIGHT
        assert cubes(hot_spot(**keys), "blue") == {"paris": 3}


def zones_expand(board, *players, **keys):
    return after_drawing("disease_zones_expand", *players, cubes=board, **QUIET_NIGHT, **keys)


class TestDiseaseZonesExpand:
    def test_each_colour_that_is_not_the_citys_own_gains_a_cube(self):
        board = {"paris": {"blue": 1, "black": 1, "red": 2}, "lima": {"yellow": 2, "blue": 1}}
        assert zones_expand(board).position()["cubes"] == {
            "paris": {"blue": 1, "black": 2, "red": 3},
            "lima": {"yellow": 2, "blue": 2},
        }

    @pytest.mark.parametrize("challenge", ["mutation", "superbug"])
    def test_purple_gains_none(self, challenge):
        game = zones_expand({"paris": {"purple": 1, "red": 1}}, challenges=[challenge])
        assert game.position()["cubes"] == {"paris": {"purple": 1, "red": 2}}

    def test_a_fourth_cube_is_an_outbreak_whose_cubes_do_not_expand_in_turn(self):
        game = zones_expand(cubes_of("blue", lima=3))
        assert (cubes(game, "blue"), outbreaks(game)) == (around_lima(1), 1)

    @pytest.mark.parametrize(("lima", "santiago"), [(3, 3), (3, 2)])
    def test_a_city_breaks_out_at_most_once_for_the_card(self, lima, santiago):
        game = zones_expand(cubes_of("blue", lima=lima, santiago=santiago))
        assert (cubes(game, "blue"), outbreaks(game)) == (around_lima(1) | {"santiago": 3}, 2)

    def test_a_city_that_it_fills_chains_from_its_neighbour(self):
        game = zones_expand(cubes_of("blue", lima=2, santiago=3))
        assert (cubes(game, "blue"), outbreaks(game)) == (around_lima(1) | {"santiago": 3}, 2)

    def test_a_marker_stops_two_colours_for_one_step(self):
        board = {"paris": {"black": 1, "red": 3}}
        game = zones_expand(board, **quarantined(paris=2))
        assert (game.position()["cubes"], game.position()["quarantines"]) == (board, {"paris": 1})

    def test_the_quarantine_specialist_stops_it(self):
        game = zones_expand(cubes_of("red", essen=1, lima=1), SPECIALIST)
        assert cubes(game, "red") == {"essen": 1, "lima": 2}

    def test_a_hinterland_is_a_city_of_its_colour(self):
        game = zones_expand({"hinterland_blue": {"blue": 1, "red": 1}}, challenges=["hinterlands"])
        assert game.position()["cubes"] == {"hinterland_blue": {"blue": 1, "red": 2}}

    def test_it_can_use_up_the_supply(self):
        full = dict.fromkeys(FAR_AWAY[:7], 3)
        assert zones_expand(cubes_of("red", paris=2, lima=1, **full)).result.reason == "cubes"


def infected_by_patient_zero(*players, **keys):
    return play(emergency_at(*players, patient_zero="paris", **keys), "pass")


class TestPatientZero:
    def test_the_bottom_cards_city_takes_a_cube_in_every_turn_from_this_one(self):
        game = after_drawing("patient_zero", infection_bottom=["paris"])
        assert cubes(game, "blue") == {"paris": 1}
        assert cubes(play(game, "pass", "pass"), "blue") == {"paris": 3}
        assert outbreaks(play(game, "pass")) == 1

    def test_its_cube_comes_before_the_infection_cards_with_a_window_between(self):
        game = infected_by_patient_zero(player(hand=["government_grant"]))
        assert game.position()["cubes"] == {}
        assert play(game, "player_0: pass").position()["cubes"] == {"paris": {"blue": 1}}

    def test_its_card_is_set_aside_from_intensify(self):
        keys = {"infection_bottom": ["paris", "lima"]} | QUIET_NIGHT
        game = after_drawing(["patient_zero", "epidemic"], **keys)
        assert game.position()["emergency_events"]["patient_zero"] == "paris"
        assert "paris" not in pile(game, "infection_deck") | pile(game, "infection_discard")

    def test_resilient_population_cannot_take_its_card(self):
        holder = player(hand=["resilient_population"])
        game = emergency_at(holder, patient_zero="paris", infection_discard=["lima"])
        assert pile(play(game, "event resilient_population"), "infection_removed") == {"lima"}

    def test_its_card_joins_the_infection_discards_when_it_ends(self):
        game = after_drawing("widespread_panic", patient_zero="paris")
        assert cubes(game, "blue") == {}
        assert pile(game, "infection_discard") == {"paris", *FAR_AWAY[:2]}

    def test_an_epidemic_drawn_as_it_ends_shuffles_its_card_back(self):
        keys = {"patient_zero": "paris", "infection_bottom": ["lima"]} | QUIET_NIGHT
        game = after_drawing(["epidemic", "widespread_panic"], **keys)
        assert set(game.position()["infection_deck"][:2]) == {"paris", "lima"}

    def test_its_cube_turns_an_eradicated_disease_back_to_cured(self):
        keys = {"diseases": {"blue": "eradicated"}, "infection_deck": ["essen"]}
        game = infected_by_patient_zero(**keys)
        assert (cubes(game, "blue"), diseases(game)) == (
            {"paris": 1, "essen": 1},
            {"blue": "cured"},
        )

    @pytest.mark.parametrize(
        ("seat", "keys"),
        [(SPECIALIST, {}), (player("medic", "paris"), {}), (player(), quarantined(paris=2))],
    )
    def test_a_cube_that_is_stopped_leaves_the_disease_eradicated(self, seat, keys):
        game = infected_by_patient_zero(seat, diseases={"blue": "eradicated"}, **keys)
        assert (cubes(game, "blue"), diseases(game)) == ({}, {"blue": "eradicated"})

    def test_it_wears_a_marker_down_each_turn(self):
        game = play(infected_by_patient_zero(**quarantined(paris=2)), "pass", "pass")
        assert (cubes(game, "blue"), game.position()["quarantines"]) == ({"paris": 1}, {})

    def test_it_infects_under_one_quiet_night(self):
        assert infected_by_patient_zero(**QUIET_NIGHT).position()["cubes"] == {"paris": {"blue": 1}}

    def test_it_infects_once_under_logistics_failure(self):
        game = after_drawing(["patient_zero", "logistics_failure"], infection_bottom=["paris"])
        play(game, "resolve logistics_failure")
        assert (cubes(game, "blue"), len(cubes(game, "red"))) == ({"paris": 1}, 4)

    @pytest.mark.parametrize("effect", ["chronic_effect", "rate_effect"])
    def test_it_is_no_infection_card_for_the_strain(self, effect):
        game = infected_by_patient_zero(**strain("blue", effect))
        assert (cubes(game, "blue"), len(cubes(game, "red"))) == ({"paris": 1}, 2)

    @pytest.mark.parametrize(("challenge", "purple"), [("mutation", 1), ("superbug", 2)])
    def test_the_superbug_spreads_once_when_its_card_is_drawn(self, challenge, purple):
        board = cubes_of("purple", paris=1)
        keys = {"challenges": [challenge], "cubes": board, "infection_bottom": ["paris"]}
        game = play(after_drawing("patient_zero", **keys), "pass")
        assert game.position()["cubes"]["paris"] == {"blue": 2, "purple": purple}
