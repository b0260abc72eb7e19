from collections import Counter

import pytest

from support.board import (
    DISHES,
    SEQUENCES,
    spots,
)
from support.games import (
    actions_left,
    assert_refused,
    choices,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    game_at,
    hand,
    lab,
    lab_at,
    line,
    pile,
    play,
    player,
    prompt,
    supply,
)

TWO_STATIONS = ["atlanta", "cairo"]


def dishes(game):
    return lab(game)["dishes"]


def first(game):
    return lab(game)["lines"][0]


def process(move, lines=None, keys=None, **contents):
    return play(lab_at(lines=lines, dishes=contents, **keys or {}), f"process {move}")


@pytest.mark.parametrize("verb", ["characterize", "process", "test", "sequence"])
def test_a_lab_action_is_done_at_any_station_and_nowhere_else(verb):
    for city in ("cairo", "miami"):
        game = lab_at(
            player(city=city, hand=["paris", "tokyo"]),
            stations=TWO_STATIONS,
            lines=[line(1), line(4, "red", "osaka", red=1)],
            dishes={"sample_1": {"red": 1}},
        )
        assert (verb in choices(game)) == (city == "cairo")
    assert verb not in choices(game_at(player(hand=["paris"]), expansions=["in_the_lab"]))


class TestCharacterizeADisease:
    def test_a_city_card_sets_the_colour_and_stays_on_the_lab_board(self):
        game = play(lab_at(player(hand=["tokyo"]), lines=[line(6)]), "characterize line_1 tokyo")
        assert (first(game)["colour"], first(game)["characterized"]) == ("red", "tokyo")
        assert (hand(game), pile(game, "player_discard"), actions_left(game)) == (set(), set(), 3)

    @pytest.mark.parametrize("number", range(1, 15))
    def test_each_sequence_card_has_its_printed_vials_and_spots(self, number):
        game = lab_at(
            player(hand=["paris", "lima", "cairo", "tokyo"]),
            lines=[line(number)],
            cubes=cubes_of("purple", lima=1),
            challenges=["mutation"],
        )
        made = {
            first(e)["colour"]: first(e)["open_spots"]
            for e in endings_of_move(game, "characterize")
        }
        name = f"sequence_{number}"
        assert made == {colour: spots(name, colour) for colour in SEQUENCES[name][0]}

    def test_a_line_is_characterized_once(self):
        assert_refused(
            lab_at(player(hand=["tokyo"]), lines=[line(6, "blue", "paris")]), "characterize"
        )

    def test_a_cured_disease_cannot_be_characterized(self):
        game = lab_at(
            player(hand=["paris"]),
            lines=[line(1)],
            diseases={"blue": "cured"},
            cubes=cubes_of("blue", essen=1),
        )
        assert "characterize" not in choices(game)

    def test_a_second_line_for_one_disease_closes_the_first(self):
        game = lab_at(
            player(hand=["milan"]),
            lines=[line(1, "blue", "paris", "essen", blue=3), line(5)],
            stations=TWO_STATIONS,
        )
        play(game, "characterize line_2 milan")
        assert (first(game), lab(game)["lines"][1]["colour"]) == (None, "blue")
        assert (pile(game, "player_discard"), supply(game, "blue")) == ({"paris", "essen"}, 24)
        assert lab(game)["sequence_discard"] == ["sequence_1"]

    def test_a_card_on_the_lab_board_is_no_discard_to_take_back(self):
        seat = player("archivist", hand=["atlanta", "re_examined_research"])
        game = play(lab_at(seat, lines=[line(1)]), "characterize line_1 atlanta")
        assert not {"archive", "event re_examined_research"} & choices(game)


def naive_outcomes(source, cubes, on_lines):
    """What each arrow from a dish delivers: its end, and the cubes that arrive there."""
    if source.startswith("sample"):
        return [
            *[("centrifuge", {c: n}) for c, n in cubes.items()],
            ("separator", dict.fromkeys(cubes, 1)),
        ]
    grown = [("growth", {c: 2 * n for c, n in cubes.items()})] * (source != "growth")
    return grown + [(name, Counter(cubes) & Counter(room)) for name, room in on_lines.items()]


class TestProcessASample:
    @pytest.mark.parametrize(
        ("arrow", "kept", "supplies"),
        [
            ("centrifuge blue", {"blue": 2}, (22, 24)),
            ("centrifuge red", {"red": 1}, (24, 23)),
            ("separator", {"blue": 1, "red": 1}, (23, 23)),
        ],
    )
    def test_the_rulebooks_one_red_and_two_blue_in_a_sample_dish(self, arrow, kept, supplies):
        game = process(f"sample_2 {arrow}", sample_2={"red": 1, "blue": 2})
        assert (dishes(game), actions_left(game)) == ({arrow.split()[0]: kept}, 3)
        assert (supply(game, "blue"), supply(game, "red")) == supplies

    def test_the_rulebooks_one_yellow_and_two_black_double_in_the_growth_dish(self):
        game = process("separator growth", separator={"yellow": 1, "black": 2})
        assert dishes(game) == {"growth": {"yellow": 2, "black": 4}}
        assert (supply(game, "yellow"), supply(game, "black")) == (22, 20)

    @pytest.mark.parametrize(
        "move", ["sample_1 centrifuge red", "sample_1 separator", "centrifuge growth"]
    )
    def test_cubes_already_in_a_dish_are_not_affected(self, move):
        source, end = move.split()[:2]
        game = process(move, **{source: {"red": 1}, end: {"red": 2, "blue": 3}})
        assert dishes(game) == {end: {"red": 4 if end == "growth" else 3, "blue": 3}}

    @pytest.mark.parametrize(("cubes", "reason"), [(12, None), (13, "cubes")])
    def test_the_game_is_lost_when_the_supply_cannot_double_them(self, cubes, reason):
        result = process("centrifuge growth", centrifuge={"red": cubes}).result
        assert (result and result.reason, result and result.winners) == (reason, reason and ())

    def test_matching_spots_are_filled_and_the_rest_return_to_the_supply(self):
        game = process(
            "growth line_1", [line(5, "blue", "paris")], growth={"blue": 4, "yellow": 2, "red": 2}
        )
        assert (first(game)["cubes"], first(game)["open_spots"]) == (
            {"blue": 3, "yellow": 2},
            {"yellow": 1},
        )
        assert (dishes(game), supply(game, "blue"), supply(game, "red")) == ({}, 21, 24)

    def test_gray_spots_take_only_the_colour_of_the_cure(self):
        game = process("growth line_1", [line(5, "yellow", "lima")], growth={"blue": 3})
        assert (first(game)["cubes"], first(game)["open_spots"]) == ({"blue": 1}, {"yellow": 5})

    def test_no_cube_goes_to_a_line_that_is_not_characterized(self):
        assert "process" not in choices(lab_at(lines=[line(1)], dishes={"growth": {"blue": 2}}))

    @pytest.mark.parametrize(
        ("status", "filled"), [("eradicated", {"blue": 3, "red": 2}), ("cured", {"blue": 3})]
    )
    def test_a_spot_of_an_eradicated_colour_takes_any_cube(self, status, filled):
        keys = {"diseases": {"yellow": status}}
        game = process(
            "growth line_1", [line(5, "blue", "paris")], keys, growth={"blue": 3, "red": 2}
        )
        assert first(game)["cubes"] == filled

    def test_the_player_chooses_which_spare_cube_fills_such_a_spot(self):
        game = lab_at(
            lines=[line(7, "blue", "paris")],
            dishes={"growth": {"red": 1, "yellow": 1}},
            diseases={"black": "eradicated"},
        )
        filled = [first(end)["cubes"] for end in endings_of_move(game, "process")]
        assert sorted(filled, key=str) == [{"red": 1}, {"yellow": 1}]

    def test_cubes_of_an_eradicated_disease_in_the_lab_still_fill_spots(self):
        keys = {"diseases": {"yellow": "eradicated"}}
        game = process("growth line_1", [line(5, "blue", "paris")], keys, growth={"yellow": 4})
        assert (first(game)["cubes"], diseases(game)) == ({"yellow": 3}, keys["diseases"])

    @pytest.mark.parametrize("source", DISHES)
    @pytest.mark.parametrize("cubes", [{"red": 1}, {"blue": 2, "red": 5, "black": 1}], ids=str)
    def test_its_outcomes_are_those_of_a_naive_enumeration(self, source, cubes):
        game = lab_at(
            lines=[line(6, "blue", "paris"), line(3, "black", "cairo")],
            dishes={source: cubes},
            stations=TWO_STATIONS,
        )
        made = []
        for end in endings_of_move(game, "process"):
            lines = {f"line_{n}": each["cubes"] for n, each in enumerate(lab(end)["lines"], 1)}
            made.append({place: heap for place, heap in (dishes(end) | lines).items() if heap})
        room = {"line_1": {"blue": 3, "red": 3}, "line_2": {"black": 4}}
        expected = [
            {end: dict(heap)} if heap else {} for end, heap in naive_outcomes(source, cubes, room)
        ]
        assert len(made) == len(expected)
        assert all(outcome in made for outcome in expected)

    def test_the_rulebooks_one_yellow_and_four_red_leave_one_gray_spot(self):
        game = process("growth line_1", [line(8, "red", "tokyo")], growth={"yellow": 2, "red": 4})
        assert (first(game)["cubes"], first(game)["open_spots"]) == (
            {"yellow": 1, "red": 4},
            {"red": 1},
        )


class TestTestACure:
    def test_a_card_of_the_cures_colour_removes_a_cube_from_any_city_to_the_supply(self):
        game = lab_at(
            player(hand=["essen"]),
            lines=[line(1, "blue", "paris", blue=1)],
            cubes=cubes_of("blue", tokyo=2, milan=1),
        )
        play(game, "test line_1 essen tokyo")
        assert (cubes(game, "blue"), supply(game, "blue")) == ({"tokyo": 1, "milan": 1}, 21)
        assert (first(game)["tested"], pile(game, "player_discard")) == ("essen", set())
        assert (prompt(game), actions_left(game), dishes(game)) == (("player_0", "action"), 3, {})

    @pytest.mark.parametrize(
        "research",
        [
            line(1),
            line(1, "blue", "paris"),
            line(1, "blue", "paris", "milan", blue=1),
            line(6, "red", "tokyo", blue=1),
        ],
        ids=["uncharacterized", "no_cube", "tested", "other_colour"],
    )
    def test_it_needs_an_untested_line_of_its_colour_with_a_cube(self, research):
        assert "test" not in choices(lab_at(player(hand=["essen"]), lines=[research]))

    def test_a_cube_of_any_colour_on_the_card_will_do_and_none_need_be_on_the_board(self):
        game = lab_at(player(hand=["essen"]), lines=[line(6, "blue", "paris", red=1)])
        assert first(play(game, "test line_1 essen"))["tested"] == "essen"

    def test_the_cube_that_it_removes_is_no_treatment_under_government_interference(self):
        game = lab_at(
            player(hand=["essen"]),
            lines=[line(1, "blue", "paris", blue=1)],
            cubes=cubes_of("blue", atlanta=2),
            challenges=["virulent_strain"],
            virulent_strain={"colour": "blue", "effects": ["government_interference"]},
        )
        assert_refused(play(game, "test line_1 essen atlanta"), "drive miami")


class TestSequenceADisease:
    @staticmethod
    def drawing(number, *lines, **keys):
        game = lab_at(lines=list(lines), lab={"sequence_deck": [f"sequence_{number}"]}, **keys)
        return play(game, "sequence")

    @pytest.mark.parametrize(("stations", "places"), [(1, {"line_1"}), (2, {"line_1", "line_2"})])
    def test_the_second_line_opens_with_the_second_station(self, stations, places):
        assert choices(self.drawing(2, line(1), stations=TWO_STATIONS[:stations])) == {
            *places,
            "done",
        }

    def test_the_card_may_be_placed_on_the_empty_space(self):
        game = play(self.drawing(2, line(1), stations=TWO_STATIONS), "line_2")
        assert lab(game)["lines"] == [{"sequence": "sequence_1"}, {"sequence": "sequence_2"}]

    def test_the_card_may_be_discarded(self):
        game = play(self.drawing(2, line(1)), "done")
        assert (first(game), lab(game)["sequence_discard"]) == (
            {"sequence": "sequence_1"},
            ["sequence_2"],
        )
        assert actions_left(game) == 3

    def test_a_swap_for_a_card_without_the_vial_clears_the_line(self):
        game = play(self.drawing(2, line(1, "blue", "paris", "essen", blue=3)), "line_1")
        assert (first(game), lab(game)["sequence_discard"]) == (
            {"sequence": "sequence_2"},
            ["sequence_1"],
        )
        assert (pile(game, "player_discard"), supply(game, "blue")) == ({"paris", "essen"}, 24)

    def test_a_swap_for_a_card_with_the_vial_keeps_the_cards_and_the_cubes_that_fit(self):
        game = play(self.drawing(5, line(1, "blue", "paris", "essen", blue=4)), "line_1")
        assert first(game) == line(5, "blue", "paris", "essen", blue=3) | {
            "open_spots": {"yellow": 3}
        }
        assert (lab(game)["sequence_discard"], supply(game, "blue")) == (["sequence_1"], 21)

    def test_the_discards_are_reshuffled_when_no_card_is_left(self):
        others = [*SEQUENCES][1:]
        game = play(lab_at(lines=[line(1)], lab={"sequence_discard": others}), "sequence line_1")
        assert sorted([*lab(game)["sequence_deck"], first(game)["sequence"]]) == sorted(others)

    def test_a_card_may_fill_an_empty_space_while_stations_outnumber_cards(self):
        game = self.drawing(2, challenges=["bioterrorist"], bioterrorist={"city": "lima"})
        assert first(play(game, "line_1")) == {"sequence": "sequence_2"}

    def test_the_log_tells_the_card_before_where_it_went(self):
        log = "\n".join(play(self.drawing(2, line(1)), "line_1").log())
        assert log.index("sequence_2") < log.index("line_1")
