"""The Superbug with the Lab and Virulent Strain challenges."""

from itertools import combinations

import pytest

from pandemic_env import Game
from pandemic_env.errors import PositionError
from support.board import COLOURS, ISOLATED_SAMPLES, NEIGHBOURS, RED
from support.emergencies import factories, superbug_at
from support.games import (
    FAR_AWAY,
    QUIET_NIGHT,
    actions_left,
    apply_words,
    assert_refused,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    hand,
    lab,
    lab_at,
    last_player_cards,
    line,
    outbreaks,
    pile,
    play,
    player,
    prompt,
    supply,
)

BLUE_SAMPLE, _, _, RED_SAMPLE = ISOLATED_SAMPLES
INFECTED = cubes_of("purple", paris=1, lima=2, tokyo=1)
READY = line(11, "purple", "osaka", "seoul", purple=2, yellow=4, red=1, blue=1)


def in_lab(*players, lines=None, dishes=None, challenges=(), spare=None, **keys):
    board = {"lines": lines, "dishes": dishes or {}, "spare_purple": spare}
    keys = {"cubes": INFECTED} | keys
    return superbug_at(*players, lab=board, challenges=["lab", *challenges], **keys)


def strained(effect, *players, colour="purple", **keys):
    strain = {"colour": colour, "effects": [effect] * bool(effect)}
    return superbug_at(*players, challenges=["virulent_strain"], virulent_strain=strain, **keys)


class TestTheSparePurpleCube:
    def test_it_starts_beside_the_dishes_and_comes_from_the_supply(self):
        game = Game.new(seed=0, challenges=["superbug", "lab"])
        assert (lab(game)["spare_purple"], lab(game)["dishes"]) == (True, {})
        assert supply(game, "purple") == 24 - 3 - 1

    def test_it_joins_either_sample_dish_just_before_any_processing(self):
        game = in_lab(dishes={"sample_1": {"red": 2}})
        ends = endings_of_move(game, "process", "purple")
        assert {actions_left(end) for end in ends} == {3}
        expected = [
            {"centrifuge": {"red": 2}},
            {"centrifuge": {"purple": 1}},
            {"separator": {"red": 1, "purple": 1}},
            {"sample_2": {"purple": 1}, "centrifuge": {"red": 2}},
            {"sample_2": {"purple": 1}, "separator": {"red": 1}},
            {"sample_1": {"red": 2}, "centrifuge": {"purple": 1}},
            {"sample_1": {"red": 2}, "separator": {"purple": 1}},
        ]
        dishes = [lab(end)["dishes"] for end in ends]
        assert len(dishes) == len(expected)
        assert all(outcome in dishes for outcome in expected)

    def test_it_may_wait_while_other_samples_are_processed(self):
        game = play(in_lab(dishes={"sample_1": {"red": 2}}), "process sample_1 separator")
        assert (lab(game)["dishes"], lab(game)["spare_purple"]) == ({"separator": {"red": 1}}, True)

    def test_once_wasted_it_does_not_come_back(self):
        game = in_lab(dishes={"sample_1": {"red": 1}, "sample_2": {"red": 1}})
        play(game, "process purple sample_1 sample_1 centrifuge red")
        assert_refused(game, "process purple sample_2 sample_2 separator")
        again = Game.from_position(game.position(), challenges=["superbug", "lab"])
        assert (supply(again, "purple"), lab(again)) == (20, lab(game))
        assert_refused(again, "process purple sample_2 sample_2 separator")

    def test_a_bonus_lab_action_may_use_it(self):
        game = play(in_lab(player(city="essen", hand=["essen"])), "build")
        play(game, "process purple sample_1 sample_1 separator")
        assert (lab(game)["dishes"], actions_left(game)) == ({"separator": {"purple": 1}}, 3)

    def test_distributing_gives_no_sample(self):
        game = play(in_lab(player(city="lima", doses=1), factories={"cairo": 0}), "distribute")
        assert (prompt(game), lab(game)["dishes"]) == (("player_0", "action"), {})

    def test_no_other_challenge_has_it(self):
        assert_refused(lab_at(challenges=["worldwide_panic"]), "process purple")
        with pytest.raises(PositionError, match=r"(?i)superbug"):
            lab_at(challenges=["worldwide_panic"], lab={"spare_purple": True})


class TestLab:
    def test_the_cure_from_the_spare_cube_to_the_factory(self):
        game = in_lab(
            player(hand=["paris", "tokyo", "cairo", "essen", "milan"]),
            lines=[line(11)],
            dishes={"growth": {"yellow": 4, "red": 1, "blue": 1}},
            actions_left=7,
        )
        play(
            game, "characterize line_1 paris purple", "process purple sample_1 sample_1 centrifuge"
        )
        play(game, "process centrifuge growth", "process growth line_1", "test line_1 tokyo lima")
        assert cubes(game, "purple") == {"paris": 1, "lima": 1, "tokyo": 1}
        play(game, "cure purple")
        assert (diseases(game), factories(game)) == ({"purple": "cured"}, {"atlanta": 1})
        assert (hand(game), supply(game, "purple")) == (set(), 21)

    @pytest.mark.parametrize("card", ["essen", BLUE_SAMPLE])
    def test_only_a_city_with_purple_characterizes_it(self, card):
        game = in_lab(player(hand=[card]), lines=[line(11)])
        assert_refused(game, f"characterize line_1 {card} purple")

    def test_only_a_city_with_purple_tests_it(self):
        seat = player(hand=["paris", "lima", "essen", BLUE_SAMPLE])
        game = in_lab(seat, lines=[line(11, "purple", "osaka", red=1)])
        assert choices(apply_words(game, "test")) == {"paris", "lima"}

    @pytest.mark.parametrize(
        ("effects", "cards", "infected"), [([], 3, 0), (["complex_molecular_structure"], 4, 1)]
    )
    def test_its_last_cards_are_those_of_a_naive_enumeration(self, effects, cards, infected):
        held = ["paris", "cairo", "essen", "sydney", RED_SAMPLE]
        strain = {"colour": "purple", "effects": effects}
        keys = {"challenges": ["virulent_strain"], "virulent_strain": strain, "lines": [READY]}
        ends = endings_of_move(in_lab(player(hand=held), **keys), "cure")
        assert {frozenset(set(held) - hand(end)) for end in ends} == {
            frozenset(some) for some in combinations(held, cards) if some.count("paris") >= infected
        }

    def test_a_cure_with_no_purple_on_the_board_eradicates_and_still_builds_the_factory(self):
        game = play(in_lab(player(hand=RED[:3]), lines=[READY], cubes={}), "cure purple")
        assert (diseases(game), factories(game)) == ({"purple": "eradicated"}, {"atlanta": 1})

    def test_no_lab_action_is_done_at_a_factory(self):
        game = in_lab(player(city="cairo", hand=["essen"]), lines=[line(1)], factories={"cairo": 0})
        assert not choices(game) & {"characterize", "process", "test", "sequence"}

    def test_a_factory_brings_no_bonus_lab_action_and_closes_no_line(self):
        keys = {"lines": [line(1), line(2)], "stations": ["atlanta", "lima"]}
        game = play(in_lab(factories={"cairo": 0}, **keys), "factory")
        assert (prompt(game), None in lab(game)["lines"]) == (("player_0", "action"), False)

    def test_a_second_station_opens_the_second_line_though_the_first_became_a_factory(self):
        game = in_lab(lines=[line(1)], factories={"cairo": 0}, stations=["atlanta"])
        assert "line_2" in choices(apply_words(game, "sequence"))

    def test_a_sample_characterizes_and_tests_its_colour_and_is_discarded(self):
        game = in_lab(
            player(hand=[BLUE_SAMPLE, RED_SAMPLE]), lines=[line(1), line(4, "red", "osaka", red=1)]
        )
        assert_refused(game, f"characterize line_1 {RED_SAMPLE}")
        play(game, f"characterize line_1 {BLUE_SAMPLE}", f"test line_2 {RED_SAMPLE}")
        first, second = lab(game)["lines"]
        assert (first["colour"], second["tested"]) == ("blue", RED_SAMPLE)
        assert (hand(game), pile(game, "player_discard")) == (set(), {BLUE_SAMPLE, RED_SAMPLE})
        again = Game.from_position(game.position(), challenges=["superbug", "lab"])
        assert again.position() == game.position()

    @pytest.mark.parametrize(
        ("purple", "reason"), [("cured", "cards"), ("eradicated", "contained")]
    )
    def test_a_colour_that_never_appeared_does_not_excuse_the_superbug(self, purple, reason):
        game = superbug_at(
            challenges=["lab"],
            lab={"never_appeared": ["red"]},
            factories={"cairo": 0},
            cubes=cubes_of("purple", lima=int(purple == "cured")),
            diseases=dict.fromkeys(COLOURS[:3], "cured") | {"purple": purple},
            **last_player_cards([]),
        )
        assert play(game, "pass").result.reason == reason


class TestVirulentStrain:
    def test_purple_can_be_the_strain_counting_the_epidemics_own_purple_cube(self):
        keys = {"player_deck": ["slippery_slope"], "infection_bottom": ["paris"]} | QUIET_NIGHT
        keys |= {"cubes": cubes_of("purple", paris=1, lima=2), "challenges": ["virulent_strain"]}
        game = play(superbug_at(**keys), "pass")
        assert game.position()["virulent_strain"]["colour"] == "purple"

    def test_chronic_effect_doubles_only_the_cube_that_a_superbug_card_turns_purple(self):
        keys = {"infection_deck": ["superbug", "essen", "paris"], "cubes": INFECTED}
        game = play(strained("chronic_effect", **keys), "pass")
        assert cubes(game, "purple") == {"essen": 2, "paris": 2, "lima": 2, "tokyo": 1}

    def test_under_another_strains_chronic_effect_purple_replaces_one_of_two_cubes(self):
        game = strained("chronic_effect", colour="blue", infection_deck=["superbug", "essen"])
        assert play(game, "pass").position()["cubes"]["essen"] == {"blue": 1, "purple": 1}

    @pytest.mark.parametrize(
        ("deck", "cities"), [(["superbug", "essen"], 3), (["superbug", "paris"], 2), (["paris"], 2)]
    )
    def test_rate_effect_needs_a_superbug_card_that_turns_a_cube_purple(self, deck, cities):
        game = play(strained("rate_effect", infection_deck=deck, cubes=INFECTED), "pass")
        assert len(pile(game, "infection_discard") - {"superbug_1"}) == cities

    def test_another_strains_card_counts_for_rate_effect_though_its_cube_turns_purple(self):
        game = strained("rate_effect", colour="blue", infection_deck=["superbug", "essen"])
        assert set(cubes(play(game, "pass"), "red")) == set(FAR_AWAY[:2])

    def test_complex_molecular_structures_extra_card_must_be_a_city_with_purple(self):
        held = ["paris", "lima", "cairo", "essen", "milan"]
        short, enough = (
            strained("complex_molecular_structure", player(hand=[*held, sixth]), cubes=INFECTED)
            for sixth in ("seoul", "tokyo")
        )
        assert_refused(short, "cure purple")
        assert hand(play(enough, "cure purple")) == set()

    def test_hidden_pocket_does_nothing(self):
        keys = {"player_deck": ["hidden_pocket"], "infection_discard": ["superbug", "lima"]}
        keys |= {"factories": {"cairo": 0}, "diseases": {"purple": "eradicated"}}
        game = play(strained(None, **keys), "pass")
        assert (cubes(game, "purple"), diseases(game)) == ({}, {"purple": "eradicated"})

    def test_resistant_to_treatment_does_nothing(self):
        keys = {"cubes": {"atlanta": {"purple": 3, "blue": 1}}, "factories": {"cairo": 0}}
        game = strained("resistant_to_treatment", player(doses=1), **keys)
        assert actions_left(play(game, "distribute", "treat blue")) == 2

    @pytest.mark.parametrize("way_out", ["quarantine", "distribute"])
    def test_a_marker_or_a_dose_lifts_government_interference(self, way_out):
        keys = {"cubes": INFECTED, "factories": {"cairo": 0}}
        game = strained("government_interference", player(city="lima", doses=1), **keys)
        assert_refused(game, "drive bogota")
        assert city_of(play(game, way_out, "drive bogota")) == "bogota"

    @pytest.mark.parametrize(
        ("effect", "spill", "marker"), [("slippery_slope", 1, 2), ("highly_contagious", 2, 1)]
    )
    def test_the_outbreak_effects_apply_to_purple(self, effect, spill, marker):
        keys = {"cubes": cubes_of("purple", lima=3), "infection_deck": ["lima"]}
        game = play(strained(effect, **keys), "pass")
        assert cubes(game, "purple") == {"lima": 3} | dict.fromkeys(NEIGHBOURS["lima"], spill)
        assert outbreaks(game) == marker

    @pytest.mark.parametrize(
        ("card", "board", "left"), [("uncounted_populations", 6, 18), ("unacceptable_loss", 4, 16)]
    )
    def test_the_immediate_effects_apply_to_purple(self, card, board, left):
        keys = {"player_deck": [card], "infection_bottom": ["cairo"], "cubes": INFECTED}
        game = play(strained(None, **keys, **QUIET_NIGHT), "pass")
        assert (sum(cubes(game, "purple").values()), supply(game, "purple")) == (board, left)
