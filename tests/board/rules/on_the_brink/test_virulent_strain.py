from collections import Counter

import pytest
from scipy.stats import chisquare

from support.board import BLUE, NEIGHBOURS
from support.games import (
    QUIET_NIGHT,
    assert_refused,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    game_at,
    hand,
    his_turn,
    lab_at,
    outbreaks,
    pass_until_turn,
    pile,
    play,
    player,
    samples,
    supply,
    terrorist,
    together,
)


def strain(game):
    return game.position()["virulent_strain"]["colour"]


def under(effect, *players, **keys):
    """Blue is the Virulent Strain, and this card's effect continues."""
    keys = {"challenges": ["virulent_strain"]} | keys
    return game_at(*players, virulent_strain={"colour": "blue", "effects": [effect]}, **keys)


def drawing(card, *players, bottom="lima", colour="blue", **keys):
    """The turn's cards are about to bring this Epidemic, and no infections will follow it."""
    keys = {"challenges": ["virulent_strain"], "player_deck": [card, "cairo"], **QUIET_NIGHT} | keys
    return game_at(*players, virulent_strain={"colour": colour}, infection_bottom=[bottom], **keys)


def after(card, *players, **keys):
    return pass_until_turn(drawing(card, *players, **keys), 2)


class TestDeterminingTheStrain:
    def test_it_is_the_disease_with_most_cubes_after_the_first_infect_step(self):
        board = together(cubes_of("blue", paris=3, essen=1), cubes_of("yellow", miami=2))
        assert strain(after("rate_effect", colour=None, cubes=board, bottom="lima")) == "yellow"
        assert strain(after("rate_effect", colour=None, cubes=board, bottom="tokyo")) == "blue"

    def test_cubes_count_and_not_cities(self):
        game = after("rate_effect", colour=None, cubes=cubes_of("blue", paris=1, essen=1))
        assert strain(game) == "yellow"

    def test_a_tie_is_broken_at_random_among_the_tied(self):
        board = {"paris": {"blue": 3}, "tokyo": {"red": 3}, "cairo": {"black": 2}}
        games = (after("rate_effect", colour=None, cubes=board, seed=n) for n in range(90))
        found = Counter(map(strain, games))
        assert set(found) == {"blue", "red", "yellow"}
        assert chisquare(list(found.values())).pvalue > 0.001

    @pytest.mark.parametrize("purple", ["mutation", "bioterrorist"])
    def test_purple_is_never_the_strain(self, purple):
        keys = {
            "challenges": ["virulent_strain", purple],
            "cubes": cubes_of("purple", paris=3, essen=3),
        }
        assert strain(after("rate_effect", colour=None, **keys)) == "yellow"

    def test_it_stays_for_the_rest_of_the_game(self):
        assert strain(after("rate_effect", colour="red")) == "red"

    def test_the_first_cards_own_effect_applies_to_it(self):
        game = after("uncounted_populations", colour=None, cubes=cubes_of("yellow", miami=1))
        assert cubes(game, "yellow") == {"lima": 3, "miami": 2}

    def test_the_card_is_also_an_epidemic_and_leaves_the_game(self):
        game = after("chronic_effect", infection_discard=["paris"])
        position = game.position()
        assert (position["infection_marker"], cubes(game, "yellow")) == (1, {"lima": 3})
        assert set(position["infection_deck"][:2]) == {"lima", "paris"}
        assert (hand(game), position["player_discard"]) == ({"cairo"}, [])

    def test_continuing_effects_add_up(self):
        game = after("rate_effect", player_deck=["rate_effect", "chronic_effect"])
        assert set(game.position()["virulent_strain"]["effects"]) == {
            "rate_effect",
            "chronic_effect",
        }

    def test_samples_and_cubes_in_the_lab_are_not_on_the_board(self):
        operative = player("field_operative", samples={"blue": 4})
        assert strain(after("rate_effect", operative, colour=None)) == "yellow"
        game = lab_at(
            dishes={"growth": {"blue": 4}},
            challenges=["virulent_strain"],
            player_deck=["rate_effect"],
            infection_bottom=["lima"],
        )
        assert strain(play(game, "pass")) == "yellow"


class TestChronicEffect:
    def test_a_strain_city_with_no_strain_cubes_takes_two(self):
        game = under(
            "chronic_effect", infection_deck=["paris", "lima"], cubes={"paris": {"red": 1}}
        )
        play(game, "pass")
        assert (cubes(game, "blue"), cubes(game, "yellow")) == ({"paris": 2}, {"lima": 1})

    def test_a_city_with_strain_cubes_takes_one(self):
        game = under("chronic_effect", infection_deck=["paris"], cubes=cubes_of("blue", paris=1))
        assert cubes(play(game, "pass"), "blue") == {"paris": 2}

    def test_outbreaks_place_one_cube_as_ever(self):
        game = under("chronic_effect", infection_deck=["paris"], cubes=cubes_of("blue", paris=3))
        assert cubes(play(game, "pass"), "blue") == dict.fromkeys(NEIGHBOURS["paris"], 1) | {
            "paris": 3
        }

    def test_epidemics_place_three_cubes_as_ever(self):
        keys = {"player_deck": ["rate_effect"], "infection_bottom": ["paris"], **QUIET_NIGHT}
        game = play(under("chronic_effect", **keys), "pass")
        assert (cubes(game, "blue"), outbreaks(game)) == ({"paris": 3}, 0)

    def test_it_bites_in_the_turn_that_draws_it(self):
        game = after("chronic_effect", effects=[], infection_discard=["paris"])
        assert cubes(game, "blue") == {"paris": 2}

    def test_an_eradicated_strain_places_nothing(self):
        game = under("chronic_effect", infection_deck=["paris"], diseases={"blue": "eradicated"})
        assert cubes(play(game, "pass"), "blue") == {}


class TestComplexMolecularStructure:
    @pytest.mark.parametrize(
        ("seat", "needed"),
        [
            ({"role": "medic"}, 6),
            ({"role": "scientist"}, 5),
            ({"role": "field_operative", "samples": {"blue": 3}}, 4),
        ],
    )
    def test_its_cure_takes_one_more_card(self, seat, needed):
        short, enough = (
            under("complex_molecular_structure", player(hand=BLUE[:held], **seat))
            for held in (needed - 1, needed)
        )
        assert_refused(short, "cure blue")
        assert (hand(play(enough, "cure blue")), "blue" in diseases(enough)) == (set(), True)

    def test_other_cures_cost_the_same(self):
        held = ["lima", "bogota", "miami", "lagos", "santiago"]
        game = under("complex_molecular_structure", player(hand=held))
        assert "yellow" in diseases(play(game, "cure yellow"))

    def test_a_cure_already_found_stands(self):
        board = {"cubes": cubes_of("blue", paris=1), "diseases": {"blue": "cured"}}
        assert diseases(after("complex_molecular_structure", **board)) == {"blue": "cured"}


def interference(*players, **keys):
    keys = {"cubes": {"atlanta": {"blue": 3, "red": 1}}, "stations": ["atlanta", "lima"]} | keys
    return under("government_interference", *players, **keys)


class TestGovernmentInterference:
    @pytest.mark.parametrize(
        "move",
        [
            "drive miami",
            "direct paris",
            "charter cairo",
            "shuttle lima",
            "operations_flight cairo paris",
            "event airlift player_0 cairo",
        ],
    )
    def test_no_move_leaves_a_city_with_strain_cubes_before_one_is_treated(self, move):
        game = interference(player("operations_expert", hand=["atlanta", "paris", "airlift"]))
        assert_refused(game, move)
        assert city_of(play(game, "treat blue", move)) != "atlanta"

    def test_other_colours_neither_hold_a_pawn_nor_free_it(self):
        assert choices(interference(cubes=cubes_of("red", atlanta=3)), "drive")
        assert_refused(play(interference(), "treat red"), "drive miami")

    def test_each_city_needs_its_own_treatment(self):
        game = interference(cubes=cubes_of("blue", atlanta=2, chicago=2))
        assert_refused(play(game, "treat blue", "drive chicago"), "drive atlanta")

    def test_one_treatment_frees_the_city_for_the_whole_turn(self):
        game = play(interference(), "treat blue", "drive miami", "drive atlanta", "drive chicago")
        assert city_of(game) == "chicago"

    def test_the_treatment_must_be_in_that_turn(self):
        game = pass_until_turn(play(interference(player(), player()), "treat blue"), 2)
        assert_refused(game, "drive miami")
        assert_refused(pass_until_turn(game, 3), "drive miami")

    def test_a_treatment_earlier_in_the_turn_that_draws_it_counts(self):
        keys = {"cubes": cubes_of("blue", atlanta=3, paris=3), "colour": None}
        game = drawing("government_interference", player(hand=["airlift"]), **keys)
        play(game, "treat blue", "pass", "player_0: event airlift player_0 cairo")
        assert (strain(game), city_of(game)) == ("blue", "cairo")

    def test_the_containment_specialists_power_is_no_treatment(self):
        game = play(interference(player("containment_specialist", "miami")), "drive atlanta")
        assert (cubes(game, "blue"), choices(game, "drive")) == ({"atlanta": 2}, set())

    def test_the_field_operatives_sample_is_no_treatment(self):
        assert_refused(play(interference(player("field_operative")), "sample blue"), "drive miami")

    def test_remote_treatment_is_no_treatment(self):
        game = interference(player(hand=["remote_treatment"]))
        assert_refused(
            play(game, "event remote_treatment atlanta blue atlanta blue"), "drive miami"
        )

    def test_rapid_vaccine_deployment_is_no_treatment(self):
        game = interference(player(hand=[*BLUE[:5], "rapid_vaccine_deployment"]))
        play(game, "cure blue", "event rapid_vaccine_deployment atlanta done")
        assert_refused(game, "drive miami")

    def test_a_city_cleared_by_any_means_holds_nobody(self):
        game = interference(player("field_operative"), cubes=cubes_of("blue", atlanta=1))
        assert city_of(play(game, "sample blue", "drive miami")) == "miami"

    @pytest.mark.parametrize(("colour", "free"), [("blue", True), ("red", False)])
    def test_mobile_hospital_is_a_treatment_if_it_takes_a_strain_cube(self, colour, free):
        game = interference(player(None, "miami"), effects=["mobile_hospital"])
        assert bool(choices(play(game, f"drive atlanta {colour}"), "drive")) == free

    @pytest.mark.parametrize(
        ("role", "move"),
        [
            ("dispatcher", "dispatch player_1 drive miami"),
            ("dispatcher", "dispatch player_1 to paris"),
            ("scientist", "dispatch player_1 drive miami"),
            ("scientist", "event airlift player_1 cairo"),
        ],
    )
    def test_others_move_a_held_pawn_only_after_treating_in_its_city(self, role, move):
        seats = player(role, "chicago", ["airlift"]), player(), player(None, "paris")
        board = cubes_of("blue", atlanta=3, chicago=2)
        game = interference(*seats, cubes=board, special_orders=[1] * (role != "dispatcher"))
        assert_refused(play(game, "treat blue"), move)
        assert city_of(play(game, "drive atlanta", "treat blue", move), 1) != "atlanta"

    def test_a_freed_pawn_can_be_airlifted_until_the_very_end_of_the_turn(self):
        game = play(interference(player(hand=["airlift"])), "treat blue", "pass", "pass", "pass")
        assert (game.turns, len(pile(game, "infection_discard"))) == (1, 2)
        assert city_of(play(game, "event airlift player_0 cairo")) == "cairo"

    def test_it_does_not_hold_the_bioterrorist(self):
        game = his_turn(
            "paris",
            challenges=["virulent_strain", "bioterrorist"],
            virulent_strain={"colour": "blue", "effects": ["government_interference"]},
            cubes=cubes_of("blue", paris=1),
        )
        assert terrorist(play(game, "drive essen"))["city"] == "essen"

    def test_the_virologists_removal_is_no_treatment(self):
        game = interference(player("virologist", hand=["paris"]))
        assert_refused(play(game, "suppress paris atlanta"), "drive miami")

    def test_the_field_director_frees_the_city_that_he_treats_and_not_his_own(self):
        board = cubes_of("blue", atlanta=2, chicago=2)
        game = interference(player("field_director"), player(city="chicago"), cubes=board)
        assert_refused(game, "escort player_1 montreal")
        assert_refused(play(game, "treat_nearby chicago"), "drive miami")
        assert city_of(play(game, "escort player_1 montreal"), 1) == "montreal"


def pocket(*players, **keys):
    keys = {"diseases": {"blue": "eradicated"}, "infection_discard": ["paris", "cairo"]} | keys
    return drawing("hidden_pocket", *players, **keys)


class TestHiddenPocket:
    def test_an_eradicated_strain_is_cured_again_with_a_cube_on_each_discarded_city(self):
        game = play(pocket(infection_discard=["paris", "essen", "cairo"]), "pass")
        assert (diseases(game), cubes(game, "blue")) == (
            {"blue": "cured"},
            {"paris": 1, "essen": 1},
        )
        assert cubes(game, "black") == {}

    def test_the_epidemics_own_card_counts_and_gets_one_cube(self):
        game = play(pocket(bottom="milan", infection_discard=[]), "pass")
        assert cubes(game, "blue") == {"milan": 1}

    def test_it_does_nothing_with_no_strain_card_in_the_discards(self):
        game = play(pocket(infection_discard=["cairo"]), "pass")
        assert (diseases(game), cubes(game, "blue")) == ({"blue": "eradicated"}, {})

    @pytest.mark.parametrize("status", ["active", "cured"])
    def test_it_does_nothing_to_a_strain_that_is_not_eradicated(self, status):
        game = play(pocket(diseases={"blue": status}, cubes=cubes_of("blue", essen=1)), "pass")
        assert cubes(game, "blue") == {"essen": 1}

    def test_other_eradicated_diseases_stay_so(self):
        game = play(pocket(diseases={"blue": "eradicated", "black": "eradicated"}), "pass")
        assert diseases(game) == {"blue": "cured", "black": "eradicated"}

    @pytest.mark.parametrize("role", ["medic", "quarantine_specialist"])
    def test_a_strain_that_gets_no_cube_stays_eradicated(self, role):
        game = play(pocket(player(role, "paris")), "pass")
        assert (diseases(game), cubes(game, "blue")) == ({"blue": "eradicated"}, {})

    def test_resilient_population_comes_before_an_immediate_effect(self):
        game = play(pocket(player(hand=["resilient_population"])), "pass")
        play(game, "event resilient_population paris")
        assert (game.turns, diseases(game)) == (2, {"blue": "eradicated"})


class TestRateEffect:
    @pytest.mark.parametrize(
        ("deck", "drawn"),
        [
            (["lima", "cairo", "paris"], 2),
            (["paris", "lima", "cairo"], 3),
            (["lima", "paris", "cairo"], 3),
            (["paris", "essen", "milan", "london"], 3),
        ],
    )
    def test_one_more_card_is_drawn_if_any_was_a_strain_card(self, deck, drawn):
        game = play(under("rate_effect", infection_deck=deck), "pass")
        assert pile(game, "infection_discard") == set(deck[:drawn])

    def test_each_step_starts_afresh(self):
        game = pass_until_turn(under("rate_effect", infection_deck=["paris"]), 3)
        assert len(pile(game, "infection_discard")) == 3 + 2

    @pytest.mark.parametrize(("status", "drawn"), [("cured", 3), ("eradicated", 2)])
    def test_it_stops_once_the_strain_is_eradicated(self, status, drawn):
        game = under("rate_effect", infection_deck=["paris"], diseases={"blue": status})
        assert len(pile(play(game, "pass"), "infection_discard")) == drawn

    def test_a_protected_citys_card_counts(self):
        game = under("rate_effect", player("quarantine_specialist"), infection_deck=["atlanta"])
        assert len(pile(play(game, "pass"), "infection_discard")) == 3

    def test_under_commercial_travel_ban_it_makes_two(self):
        game = under("rate_effect", infection_deck=BLUE, effects=["commercial_travel_ban"])
        assert pile(play(game, "pass"), "infection_discard") == set(BLUE[:2])

    def test_the_card_drawn_for_a_mutation_card_does_not_count(self):
        deck = {"infection_deck": ["mutation", "lima"], "infection_bottom": ["paris"]}
        game = play(
            under("rate_effect", challenges=["virulent_strain", "mutation"], **deck), "pass"
        )
        assert pile(game, "infection_discard") == {"mutation_1", "paris", "lima"}


class TestSlipperySlope:
    @pytest.mark.parametrize(
        ("card", "board", "marker"),
        [
            ("paris", cubes_of("blue", paris=3), 2),
            ("paris", cubes_of("blue", paris=3, essen=3), 4),
            ("lima", cubes_of("yellow", lima=3), 1),
        ],
    )
    def test_each_strain_outbreak_moves_the_marker_two_spaces(self, card, board, marker):
        game = under("slippery_slope", infection_deck=[card], cubes=board)
        assert outbreaks(play(game, "pass")) == marker

    @pytest.mark.parametrize("before", [6, 7])
    def test_reaching_or_passing_the_last_space_loses(self, before):
        board = {"cubes": cubes_of("blue", paris=3), "outbreaks": before}
        result = play(under("slippery_slope", infection_deck=["paris"], **board), "pass").result
        assert (result.reason, result.outbreaks) == ("outbreaks", 8)

    def test_it_begins_after_its_own_epidemic(self):
        keys = {"bottom": "paris", "cubes": cubes_of("blue", paris=1)}
        assert outbreaks(after("slippery_slope", **keys)) == 1
        assert outbreaks(after("slippery_slope", effects=[], **keys)) == 1 + 2


class TestUnacceptableLoss:
    def test_four_strain_cubes_leave_the_supply(self):
        game = after("unacceptable_loss", cubes=cubes_of("blue", paris=2))
        assert [supply(game, colour) for colour in ("blue", "yellow", "red")] == [18, 21, 24]

    def test_with_fewer_than_four_they_all_go_and_the_game_goes_on(self):
        board = cubes_of("blue", **dict.fromkeys(BLUE[:11], 2))
        game = after("unacceptable_loss", cubes=board)
        assert (supply(game, "blue"), game.result) == (0, None)
        assert game.position()["virulent_strain"]["lost_cubes"] == 2

    def test_the_epidemics_cubes_are_placed_first(self):
        board = cubes_of("blue", **dict.fromkeys(BLUE[:7], 3))
        game = after("unacceptable_loss", cubes=board, bottom="paris")
        assert (game.result, cubes(game, "blue")["paris"], supply(game, "blue")) == (None, 3, 0)

    def test_the_lost_cubes_can_lose_the_game(self):
        board = cubes_of("blue", **dict.fromkeys(BLUE[:10], 2))
        game = after("unacceptable_loss", cubes=board, effects=[], infection_discard=["washington"])
        assert game.result.reason == "cubes"

    def test_samples_are_spared(self):
        game = after("unacceptable_loss", player("field_operative", samples={"blue": 22}))
        assert (samples(game), supply(game, "blue")) == ({"blue": 22}, 0)


class TestUncountedPopulations:
    def test_each_city_with_exactly_one_strain_cube_takes_another(self):
        blue = cubes_of("blue", paris=1, cairo=1, essen=2, milan=3)
        game = after(
            "uncounted_populations", cubes=together(blue, cubes_of("red", paris=2, tokyo=1))
        )
        assert cubes(game, "blue") == {"paris": 2, "cairo": 2, "essen": 2, "milan": 3}
        assert (cubes(game, "red"), outbreaks(game)) == ({"paris": 2, "tokyo": 1}, 0)

    def test_it_follows_the_infect_step_and_its_outbreak(self):
        game = after("uncounted_populations", bottom="milan", cubes=cubes_of("blue", milan=1))
        assert cubes(game, "blue") == {"milan": 3, "essen": 2, "paris": 2, "istanbul": 2}

    def test_the_quarantine_specialist_stops_it(self):
        board = cubes_of("blue", chicago=1, paris=1)
        game = after("uncounted_populations", player("quarantine_specialist"), cubes=board)
        assert cubes(game, "blue") == {"chicago": 1, "paris": 2}

    def test_it_can_exhaust_the_supply(self):
        board = cubes_of("blue", **dict.fromkeys([*BLUE, "cairo"], 1))
        assert after("uncounted_populations", cubes=board).result.reason == "cubes"


@pytest.mark.parametrize("card", ["hidden_pocket", "unacceptable_loss", "uncounted_populations"])
def test_an_immediate_effect_does_not_return_with_a_later_epidemic(card):
    keys = {"player_deck": ["rate_effect"], "infection_bottom": ["lima"], **QUIET_NIGHT}
    board = {} if card == "hidden_pocket" else {"paris": 1}
    status = {} if board else {"blue": "eradicated"}
    game = under(
        card, cubes=cubes_of("blue", **board), diseases=status, infection_discard=["essen"], **keys
    )
    before = supply(game, "blue")
    assert (cubes(play(game, "pass"), "blue"), supply(game, "blue")) == (board, before)
