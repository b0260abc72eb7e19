from itertools import product

import pytest

from pandemic_env import Game
from support.board import BASE_ROLES, BLUE, BRINK_ROLES, COLOURS, LAB_ROLES, RED, SEQUENCES, YELLOW
from support.games import (
    TERRORIST,
    actions_left,
    apply_words,
    assert_refused,
    choices,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    hand,
    his_turn,
    lab,
    lab_at,
    last_player_cards,
    line,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
    role_of,
    supply,
)

READY = line(4, "red", "osaka", "tokyo", red=4)
PURPLE_CHALLENGES = ["mutation", "worldwide_panic", "bioterrorist"]


def with_purple(challenge, *players, **keys):
    him = {"bioterrorist": {"city": "moscow"}} if challenge == "bioterrorist" else {}
    return lab_at(*players, challenges=[challenge], **him, **keys)


def test_the_lab_starts_with_empty_dishes_and_one_sequence_card_face_up():
    boards = [lab(Game.new("lab", seed=seed)) for seed in range(8)]
    for board in boards:
        upper, lower = board["lines"]
        assert (board["dishes"], set(upper), lower) == ({}, {"sequence"}, None)
        assert sorted([upper["sequence"], *board["sequence_deck"]]) == sorted(SEQUENCES)
    assert len({board["lines"][0]["sequence"] for board in boards}) > 1


def test_the_field_operative_is_neither_dealt_nor_assigned():
    game = lab_at(player(hand=["new_assignment"]), expansions=["on_the_brink", "in_the_lab"])
    offered = choices(apply_words(game, "event new_assignment", "player_0"))
    unused = {*BASE_ROLES, *BRINK_ROLES, *LAB_ROLES} - {role_of(game), role_of(game, 1)}
    assert offered == unused - {"field_operative"}


def test_one_cure_from_its_first_sample_to_its_discovery():
    game = lab_at(
        player("medic", hand=["paris", "essen"]),
        player("dispatcher", hand=["milan", "london", "madrid"]),
        lines=[line(1)],
        lab={"sequence_deck": ["sequence_9"]},
        cubes=cubes_of("blue", atlanta=2, chicago=1, montreal=2),
        player_deck=YELLOW[:6],
    )
    play(game, "treat blue sample_1", "drive chicago", "treat blue sample_1", "drive atlanta")
    assert (lab(game)["dishes"], supply(game, "blue")) == ({"sample_1": {"blue": 2}}, 20)
    play(game, "player_1: process sample_1 centrifuge", "process centrifuge growth")
    assert_refused(game, "process growth line_1")
    play(game, "pass", "player_0: characterize line_1 paris")
    assert_refused(game, "test line_1 essen montreal")
    play(game, "process growth line_1", "test line_1 essen montreal", "pass")
    assert (lab(game)["lines"][0]["cubes"], supply(game, "blue")) == ({"blue": 4}, 19)
    play(game, "player_1: cure blue")
    assert (diseases(game), cubes(game, "blue"), supply(game, "blue")) == (
        {"blue": "cured"},
        {"montreal": 1},
        23,
    )
    assert pile(game, "player_discard") == {"paris", "essen", "milan", "london", "madrid"}
    assert (lab(game)["lines"], lab(game)["sequence_discard"]) == (
        [{"sequence": "sequence_9"}, None],
        ["sequence_1"],
    )


class TestRevisedTreatDisease:
    def test_the_cube_may_go_to_either_sample_dish_or_to_the_supply(self):
        game = lab_at(player(city="paris"), cubes=cubes_of("blue", paris=2))
        ends = [
            (lab(end)["dishes"], supply(end, "blue")) for end in endings_of_move(game, "treat blue")
        ]
        assert ends == [({}, 23), ({"sample_1": {"blue": 1}}, 22), ({"sample_2": {"blue": 1}}, 22)]

    @pytest.mark.parametrize(
        ("role", "keys", "left"),
        [
            ("medic", {}, 0),
            ("scientist", {"diseases": {"blue": "cured"}}, 0),
            ("scientist", {"effects": ["improved_sanitation"]}, 1),
        ],
    )
    def test_one_cube_is_kept_however_many_are_removed(self, role, keys, left):
        game = play(
            lab_at(player(role), cubes=cubes_of("blue", atlanta=3), **keys), "treat blue sample_1"
        )
        assert (lab(game)["dishes"], supply(game, "blue")) == ({"sample_1": {"blue": 1}}, 23 - left)

    def test_the_field_director_takes_a_sample_next_door(self):
        game = lab_at(player("field_director"), cubes=cubes_of("blue", chicago=1))
        assert lab(play(game, "treat_nearby chicago blue sample_2"))["dishes"] == {
            "sample_2": {"blue": 1}
        }

    @pytest.mark.parametrize(
        ("role", "moves"),
        [
            ("containment_specialist", ["drive chicago"]),
            ("medic", ["drive chicago"]),
            ("virologist", ["suppress paris chicago"]),
            ("scientist", ["event remote_treatment chicago blue chicago blue"]),
            ("scientist", ["event mobile_hospital", "drive chicago"]),
        ],
    )
    def test_other_removals_give_no_sample(self, role, moves):
        seat = player(role, hand=["paris", "remote_treatment", "mobile_hospital"])
        game = play(
            lab_at(seat, cubes=cubes_of("blue", chicago=3), diseases={"blue": "cured"}), *moves
        )
        assert (prompt(game), lab(game)["dishes"]) == (("player_0", "action"), {})
        assert supply(game, "blue") > 21

    def test_cubes_in_the_lab_do_not_prevent_eradication(self):
        game = lab_at(cubes=cubes_of("blue", atlanta=1), diseases={"blue": "cured"})
        assert diseases(play(game, "treat blue sample_1")) == {"blue": "eradicated"}

    def test_cubes_in_the_lab_cannot_be_returned_when_the_supply_runs_out(self):
        game = lab_at(dishes={"growth": {"blue": 24}}, infection_deck=["paris"])
        assert play(game, "pass").result.reason == "cubes"


class TestBonusLabAction:
    def test_building_brings_one_free_lab_action(self):
        game = lab_at(
            player(city="lima", hand=["lima", "paris"]),
            lines=[line(1)],
            dishes={"sample_1": {"red": 1}},
        )
        assert choices(play(game, "build")) == {"characterize", "process", "sequence", "pass"}
        play(game, "characterize line_1 paris")
        assert (prompt(game), actions_left(game)) == (("player_0", "action"), 3)

    def test_it_may_be_declined_and_is_then_gone(self):
        game = play(lab_at(player("operations_expert", "lima")), "build", "pass")
        assert (prompt(game), actions_left(play(game, "sequence done"))) == (
            ("player_0", "action"),
            2,
        )

    def test_the_new_station_counts_for_the_second_line(self):
        game = play(lab_at(player("operations_expert", "lima")), "build", "sequence line_2")
        assert None not in lab(game)["lines"]

    def test_government_grant_gives_it_to_its_player_wherever_he_is(self):
        game = lab_at(
            player(), player(city="lima", hand=["government_grant", "paris"]), lines=[line(1)]
        )
        play(
            game,
            "drive miami",
            "event government_grant tokyo",
            "player_1: characterize line_1 paris",
        )
        assert (lab(game)["lines"][0]["colour"], actions_left(game)) == ("blue", 3)

    def test_moving_a_station_brings_it_too(self):
        game = play(lab_at(player("operations_expert", "lima"), stations=BLUE[:6]), "build essen")
        assert prompt(game) == ("player_0", "bonus_lab_action")


class TestRevisedDiscoverACure:
    @pytest.mark.parametrize(
        ("role", "keys", "needed"),
        [
            ("medic", {}, 3),
            ("scientist", {}, 2),
            ("scientist", {"effects": ["sequencing_breakthrough"]}, 1),
            (
                "medic",
                {
                    "challenges": ["virulent_strain"],
                    "virulent_strain": {
                        "colour": "red",
                        "effects": ["complex_molecular_structure"],
                    },
                },
                4,
            ),
        ],
    )
    def test_changes_to_its_price_apply_to_three_cards(self, role, keys, needed):
        assert_refused(lab_at(player(role, hand=RED[: needed - 1]), lines=[READY], **keys), "cure")
        game = lab_at(player(role, hand=RED[:4]), lines=[READY], **keys)
        assert {len(hand(end)) for end in endings_of_move(game, "cure")} == {4 - needed}

    @pytest.mark.parametrize(
        "research",
        [
            line(4),
            line(4, "red", "osaka", red=4),
            line(4, "red", "osaka", "tokyo", red=3),
            line(1, "blue", "paris", "essen", blue=4),
        ],
        ids=["uncharacterized", "untested", "a_spot_empty", "other_colour"],
    )
    def test_even_five_cards_need_a_complete_line(self, research):
        assert_refused(lab_at(player(hand=RED[:5]), lines=[research]), "cure")

    def test_it_needs_a_station(self):
        assert_refused(lab_at(player(city="lima", hand=RED[:3]), lines=[READY]), "cure")

    def test_the_other_line_is_left_alone(self):
        game = lab_at(
            player(hand=RED[:3]), lines=[line(1, "blue", "paris", blue=2), READY], stations=BLUE[:2]
        )
        before = lab(game)["lines"][0]
        assert lab(play(game, "cure red"))["lines"][0] == before


@pytest.mark.parametrize("challenge", PURPLE_CHALLENGES)
class TestPurpleInTheLab:
    def test_it_is_characterized_with_a_city_that_has_purple(self, challenge):
        game = with_purple(
            challenge,
            player(hand=["paris", "lima"]),
            lines=[line(11)],
            cubes=cubes_of("purple", lima=1),
        )
        assert_refused(game, "characterize line_1 paris purple")
        assert lab(play(game, "characterize line_1 lima purple"))["lines"][0]["colour"] == "purple"

    def test_only_worldwide_panic_needs_an_infected_city_to_test_it(self, challenge):
        game = with_purple(
            challenge,
            player(hand=["paris", "lima"]),
            lines=[line(11, "purple", "cairo", red=1)],
            cubes=cubes_of("purple", lima=1, tokyo=1),
        )
        tests = {
            (lab(end)["lines"][0]["tested"], *cubes(end, "purple"))
            for end in endings_of_move(game, "test")
        }
        cards = ["lima"] if challenge == "worldwide_panic" else ["lima", "paris"]
        assert tests == set(product(cards, ["lima", "tokyo"]))

    def test_any_three_city_cards_cure_it(self, challenge):
        ready = line(11, "purple", "cairo", "essen", purple=2, yellow=4, red=1, blue=1)
        game = with_purple(
            challenge,
            player(hand=["paris", "lima", "tokyo"]),
            lines=[ready],
            cubes=cubes_of("purple", delhi=1),
        )
        assert diseases(play(game, "cure purple")) == {"purple": "cured"}


def test_he_wins_when_purple_runs_out_in_the_growth_dish():
    board = cubes_of("purple", lima=1)
    game = with_purple("bioterrorist", dishes={"centrifuge": {"purple": 7}}, cubes=board)
    assert play(game, "process centrifuge growth").result.winners == (TERRORIST,)


def test_everyone_loses_by_the_growth_dish_with_no_purple_on_the_board():
    game = with_purple("bioterrorist", dishes={"centrifuge": {"purple": 7}})
    result = play(game, "process centrifuge growth").result
    assert (result.reason, result.winners) == ("cubes", ())


class TestSabotage:
    @staticmethod
    def sabotage(stations, *lines):
        game = his_turn(
            "cairo",
            ["delhi"],
            stations=stations,
            lab={"lines": list(lines)},
            challenges=["lab", "bioterrorist"],
        )
        return play(game, "sabotage delhi")

    def test_he_chooses_a_line_to_close_when_stations_are_fewer_than_cards(self):
        game = self.sabotage(["cairo", "atlanta"], line(1), READY)
        assert (game.agent, choices(game)) == (TERRORIST, {"close line_1", "close line_2"})
        play(game, "close line_2")
        assert (lab(game)["lines"], lab(game)["sequence_discard"]) == (
            [{"sequence": "sequence_1"}, None],
            ["sequence_4"],
        )
        assert (pile(game, "player_discard"), supply(game, "red")) == ({"osaka", "tokyo"}, 24)

    def test_no_line_closes_while_there_is_a_station_for_each(self):
        assert None not in lab(self.sabotage(["cairo", "atlanta", "lima"], line(1), READY))["lines"]

    def test_the_last_station_takes_the_last_line(self):
        assert lab(self.sabotage(["cairo"], READY))["lines"] == [None, None]


class TestAColourThatNeverAppeared:
    @staticmethod
    def start(absent, cured, deck=(), **keys):
        states = dict.fromkeys(cured, "eradicated")
        return lab_at(
            lab={"never_appeared": absent}, diseases=states, **last_player_cards(deck), **keys
        )

    @pytest.mark.parametrize(
        ("absent", "cured", "won"),
        [
            (COLOURS[3:], COLOURS[:3], True),
            (COLOURS[2:], COLOURS[:2], True),
            (COLOURS[3:], COLOURS[:2], False),
            ([], COLOURS[:3], False),
        ],
    )
    def test_the_players_win_when_the_deck_runs_out_with_the_others_cured(self, absent, cured, won):
        game = self.start(absent, cured)
        assert game.result is None
        result = play(game, "pass").result
        assert (result.reason, bool(result.winners)) == ("contained" if won else "cards", won)

    def test_one_cube_during_play_ends_the_exception(self):
        game = self.start(["red"], COLOURS[:3], deck=["paris", "lima"])
        assert pass_until_turn(game, 3).result.reason == "cards"

    def test_set_up_notes_the_colours_that_it_left_out(self):
        games = [Game.new("lab", seed=seed) for seed in range(12)]
        absent = [[colour for colour in COLOURS if not cubes(game, colour)] for game in games]
        assert any(absent)
        assert [lab(game).get("never_appeared", []) for game in games] == absent

    @pytest.mark.parametrize(("purple", "reason"), [(0, "contained"), (1, "cards")])
    def test_uncured_purple_spoils_it_only_while_on_the_board(self, purple, reason):
        board = cubes_of("purple", lima=purple)
        game = self.start(["red"], COLOURS[:3], cubes=board, challenges=["mutation"])
        assert play(game, "pass").result.reason == reason

    def test_it_does_not_excuse_a_loss_to_outbreaks(self):
        game = lab_at(
            lab={"never_appeared": ["red"]},
            diseases=dict.fromkeys(COLOURS[:3], "cured"),
            cubes={"paris": dict.fromkeys(COLOURS[:3], 3)},
            infection_deck=["paris"],
            outbreaks=7,
        )
        result = play(game, "pass").result
        assert (result.reason, result.winners) == ("outbreaks", ())
