import pytest

from support.board import BLUE, LAB_EVENTS, RED, YELLOW
from support.games import (
    actions_left,
    assert_refused,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    game_at,
    hand,
    his_turn,
    outbreaks,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
)


@pytest.mark.parametrize("event", LAB_EVENTS)
class TestFaceUpEvents:
    def test_it_costs_no_action_and_lies_outside_the_hand_and_the_discards(self, event):
        game = play(game_at(player("contingency_planner", hand=[event])), f"event {event}")
        assert (actions_left(game), hand(game), pile(game, "player_discard")) == (4, set(), set())
        assert_refused(game, f"retrieve {event}")

    def test_playing_it_is_a_way_down_to_the_hand_limit(self, event):
        game = play(game_at(player(hand=[event, *RED[:5]])), "pass")
        while prompt(game)[1] == "window":
            play(game, "pass")
        assert prompt(play(game, f"player_0: event {event}")) == ("player_1", "action")


@pytest.mark.parametrize("event", ["improved_sanitation", "infection_zone_ban"])
def test_an_event_for_a_round_lasts_until_the_current_players_next_turn_whoever_held_it(event):
    game = game_at(player(), player(hand=[event]), player())
    play(game, "drive miami", f"player_1: event {event}")
    assert game.position()["players"][0]["reminders"] == [event]
    assert pile(pass_until_turn(game, 3), "effects") == {event}
    assert not pile(pass_until_turn(game, 4), "effects")
    assert event in pile(game, "player_discard")


class TestImprovedSanitation:
    @staticmethod
    def start(*players, **keys):
        return game_at(*players, effects=["improved_sanitation"], **keys)

    @pytest.mark.parametrize(("before", "after"), [(3, {"blue": 1}), (2, {}), (1, {})])
    def test_treating_removes_one_more_cube_of_that_colour_if_present(self, before, after):
        game = play(self.start(cubes={"atlanta": {"blue": before, "red": 1}}), "treat blue")
        assert game.position()["cubes"] == {"atlanta": after | {"red": 1}}

    def test_it_helps_the_field_director_next_door(self):
        game = self.start(player("field_director"), cubes=cubes_of("blue", chicago=3))
        assert cubes(play(game, "treat_nearby chicago"), "blue") == {"chicago": 1}

    @pytest.mark.parametrize(
        ("seat", "move"),
        [
            (player("containment_specialist"), "drive chicago"),
            (player("field_operative", "chicago"), "sample blue"),
            (player("virologist", hand=["paris"]), "suppress paris chicago"),
        ],
    )
    def test_it_leaves_other_removals_alone(self, seat, move):
        game = play(self.start(seat, cubes=cubes_of("blue", chicago=3)), move)
        assert cubes(game, "blue") == {"chicago": 2}

    def test_it_leaves_mobile_hospital_alone(self):
        game = self.start(player(hand=["mobile_hospital"]), cubes=cubes_of("blue", chicago=3))
        assert cubes(play(game, "event mobile_hospital", "drive chicago"), "blue") == {"chicago": 2}

    def test_it_leaves_remote_treatment_alone(self):
        board = cubes_of("blue", paris=3, essen=3)
        game = self.start(player(hand=["remote_treatment"]), cubes=board)
        play(game, "event remote_treatment paris blue essen blue")
        assert cubes(game, "blue") == {"paris": 2, "essen": 2}


class TestInfectionZoneBan:
    def test_the_first_outbreak_happens_and_starts_no_chain(self):
        game = game_at(
            player(hand=["infection_zone_ban"]),
            cubes=cubes_of("blue", atlanta=3, chicago=3),
            infection_deck=["atlanta"],
        )
        play(game, "event infection_zone_ban", "pass")
        assert cubes(game, "blue") == {"atlanta": 3, "chicago": 3, "washington": 1, "miami": 1}
        assert outbreaks(game) == 1

    def test_each_card_and_each_epidemic_still_has_its_own_outbreak(self):
        game = game_at(
            cubes=cubes_of("blue", atlanta=3, chicago=3),
            effects=["infection_zone_ban"],
            player_deck=["epidemic"],
            infection_bottom=["atlanta"],
            infection_deck=["chicago"],
        )
        assert outbreaks(play(game, "pass")) == 3

    def test_it_cannot_be_played_between_a_card_and_its_outbreak(self):
        game = game_at(
            player(),
            player(hand=["infection_zone_ban"]),
            cubes=cubes_of("blue", atlanta=3, chicago=3),
            infection_deck=["atlanta"],
        )
        while "atlanta" not in pile(game, "infection_discard"):
            play(game, "pass")
        assert outbreaks(game) == 2

    def test_it_cannot_be_played_between_an_epidemic_and_its_outbreak(self):
        game = game_at(
            player_deck=["infection_zone_ban", "epidemic"],
            cubes=cubes_of("blue", atlanta=3, chicago=3),
            infection_bottom=["atlanta"],
        )
        assert (outbreaks(play(game, "pass")), prompt(game)) == (2, ("player_0", "window"))

    def test_a_flare_out_under_it_starts_no_chain(self):
        board = cubes_of("purple", osaka=3, tokyo=3)
        game = play(
            his_turn("osaka", cubes=board, effects=["infection_zone_ban"]), "infect_locally"
        )
        assert cubes(game, "purple") == {"osaka": 1, "tokyo": 3, "taipei": 1}
        assert outbreaks(game) == 1


class TestSequencingBreakthrough:
    @pytest.mark.parametrize(("role", "needed"), [("medic", 4), ("scientist", 3)])
    def test_the_next_cure_takes_one_card_fewer(self, role, needed):
        game = game_at(player(role, hand=[*RED[:needed], "sequencing_breakthrough"]))
        assert_refused(game, "cure red")
        play(game, "event sequencing_breakthrough", "cure red")
        assert pile(game, "player_discard") == {*RED[:needed], "sequencing_breakthrough"}

    def test_it_waits_for_anyones_cure_and_serves_only_that_one(self):
        game = game_at(
            player("medic", hand=BLUE[:4]),
            player("dispatcher", hand=RED[:4]),
            effects=["sequencing_breakthrough"],
            player_deck=YELLOW[:6],
        )
        play(pass_until_turn(game, 2), "cure red")
        assert_refused(pass_until_turn(game, 3), "cure blue")

    def test_played_from_the_contingency_planners_card_it_leaves_the_game(self):
        planner = player(
            "contingency_planner", hand=RED[:4], stored_event="sequencing_breakthrough"
        )
        game = play(game_at(planner), "event sequencing_breakthrough", "cure red")
        assert pile(game, "player_discard") == set(RED[:4])

    @pytest.mark.parametrize(("challenge", "infected"), [("mutation", 1), ("worldwide_panic", 2)])
    def test_a_purple_cure_still_needs_its_infected_cities(self, challenge, infected):
        for cities in (infected - 1, infected):
            game = game_at(
                player(hand=RED[:4]),
                effects=["sequencing_breakthrough"],
                challenges=[challenge],
                cubes=cubes_of("purple", lima=1, **dict.fromkeys(RED[:cities], 1)),
            )
            assert ("cure purple" in cures_offered(game)) == (cities == infected)

    def test_it_may_be_played_at_any_time_with_no_cure_in_sight(self):
        game = play(game_at(player(), player(hand=["sequencing_breakthrough"])), "pass", "pass")
        assert game.position()["phase"] == "infect"
        play(game, "player_1: event sequencing_breakthrough")
        assert pile(pass_until_turn(game, 4), "effects") == {"sequencing_breakthrough"}


def cures_offered(game):
    ends = endings_of_move(game, "cure")
    return {f"cure {colour}" for end in ends for colour in diseases(end)}
