"""The heuristic's choices with In the Lab: its cards, the Lab challenge, solo and team games."""

import pytest

from pandemic_env import Game
from support.board import BLACK, BLUE, RED, YELLOW
from support.games import cubes, cubes_of, diseases, game_at, his_turn, outbreaks, player
from support.heuristic import (
    HEURISTIC,
    THREE_CURED,
    decide,
    finish_turn,
    play_while,
    was_played,
    wins_now,
)

BOX = {"expansions": ["in_the_lab"]}
# The first Sequence card has four blue spots, and the second four yellow ones.
BLUE_LINE = {"sequence": "sequence_1", "colour": "blue", "characterized": "paris"}
FINISHED_LINE = BLUE_LINE | {"tested": "milan", "cubes": {"blue": 4}}


def in_the_lab(*players, line=BLUE_LINE, dishes=None, deck=(), **keys):
    lab = {"lines": [line], "dishes": dishes or {}, "sequence_deck": list(deck)}
    return game_at(*players, challenges=["lab"], lab=lab, **keys)


def solo(seat, cdc, **keys):
    position = {"players": [seat], "cdc": {"hand": cdc}, "turn": 1} | keys
    return Game.from_position(position, mode="solo")


def two_teams(first, second=None, rival=None, goals=("goal_1", "goal_2"), **keys):
    teams = [{"station": "cairo", "goal": goals[0]}, {"station": "tokyo", "goal": goals[1]}]
    others = [second or player(city="santiago"), rival or player(city="tokyo")]
    return game_at(first, *others, player(city="tokyo"), mode="team", teams=teams, **keys)


def test_the_pilot_flies_to_a_full_city():
    game = game_at(player("pilot"), cubes=cubes_of("blue", london=3), **BOX)
    assert "london" not in cubes(finish_turn(game), "blue")


def test_the_field_director_treats_next_door():
    game = game_at(player("field_director"), cubes=cubes_of("blue", chicago=3), **BOX)
    assert decide(game) == "treat_nearby"


def test_the_virologist_cures_with_a_pair():
    game = game_at(player("virologist", hand=BLUE[:4] + RED[:2]), diseases=THREE_CURED, **BOX)
    assert wins_now(game)


def test_the_local_liaison_sends_the_card_that_completes_a_set():
    seats = player("local_liaison", "sydney", [RED[0]]), player(city="seoul", hand=RED[1:5])
    game = game_at(*seats, stations=["beijing"], actions_left=1, **BOX)
    assert decide(game) == "liaise"


def test_sequencing_breakthrough_makes_up_a_set():
    seat = player(city="chicago", hand=[*BLUE[2:6], "sequencing_breakthrough"])
    assert wins_now(game_at(seat, diseases=THREE_CURED, **BOX))


def test_sequencing_breakthrough_is_kept_until_it_brings_a_cure():
    game = game_at(player(hand=[*BLUE[2:5], "sequencing_breakthrough"]), player_deck=RED[:2], **BOX)
    assert not was_played(finish_turn(game), "event sequencing_breakthrough")


def test_infection_zone_ban_stops_a_chain_reaction():
    game = game_at(
        player(hand=["infection_zone_ban"]),
        cubes=cubes_of("black", delhi=3, karachi=3, mumbai=3),
        infection_deck=["delhi"],
        infection_layers=[1],
        player_deck=RED[:2],
        actions_left=1,
        **BOX,
    )
    assert outbreaks(finish_turn(game)) == 1


def test_it_characterizes_a_line():
    game = in_the_lab(player(hand=BLUE[2:7]), line={"sequence": "sequence_1"})
    assert was_played(finish_turn(game), "characterize line_1")


def test_it_takes_a_sample_for_its_line():
    game = in_the_lab(player(hand=BLUE[2:6]), cubes=cubes_of("blue", atlanta=3))
    assert was_played(finish_turn(game), "treat blue sample_")


def test_it_processes_tests_and_cures_in_one_turn():
    game = in_the_lab(
        player(hand=BLUE[1:5]), dishes={"centrifuge": {"blue": 2}}, cubes=cubes_of("blue", paris=2)
    )
    assert diseases(finish_turn(game))["blue"] == "cured"


def test_it_replaces_the_card_of_a_cured_disease():
    game = in_the_lab(
        player(hand=BLUE[1:5]),
        line={"sequence": "sequence_2"},
        deck=["sequence_1"],
        diseases=THREE_CURED,
        cubes=cubes_of("blue", moscow=1),
    )
    assert was_played(finish_turn(game), "line_1")


@pytest.mark.parametrize("line", [{"sequence": "sequence_2"}, FINISHED_LINE], ids=["draw", "cure"])
def test_the_order_of_the_sequence_deck_does_not_sway_it(line):
    games = [
        in_the_lab(player(hand=BLUE[1:5]), line=line, deck=[top], diseases={"yellow": "eradicated"})
        for top in ("sequence_3", "sequence_11")
    ]
    assert decide(games[0]) == decide(games[1])


def test_the_bioterrorist_closes_the_line_that_is_further_on():
    game = his_turn(
        "lagos",
        ["lima"],
        challenges=["bioterrorist", "lab"],
        stations=["atlanta", "lagos"],
        lab={"lines": [{"sequence": "sequence_2"}, FINISHED_LINE]},
    )
    game.play("sabotage lima")
    assert decide(game) == "close line_2"


def test_the_cdc_discovers_a_cure():
    assert wins_now(solo(player("medic", "lima"), BLUE[:5], diseases=THREE_CURED))


def test_the_cdc_exchanges_the_card_that_completes_a_set():
    game = solo(player("medic", hand=[*RED[:4], "paris"]), [RED[4]])
    assert was_played(finish_turn(game), f"exchange {RED[4]} paris")


def test_the_cdc_moves_a_full_set_towards_a_station():
    game = solo(player("medic", "miami", RED[:5]), [*BLACK[:3], *BLUE[2:4], *YELLOW[:2]])
    assert decide(game) == "drive atlanta"


def test_the_cdc_draws_when_it_has_room_and_nothing_better_to_do():
    assert decide(solo(player("medic", "miami"), BLACK[:2])) == "draw_card"


@pytest.mark.parametrize(("goal", "colour"), [("goal_5", "blue"), ("goal_6", "yellow")])
def test_it_wins_its_own_goals_award_first(goal, colour):
    """Each set lacks the one wild card. Goal 5 pays more for blue, and Goal 6 for yellow."""
    cards = [*BLUE[1:4], *YELLOW[:3], "related_genetic_structure"]
    board = cubes_of("blue", paris=1) | cubes_of("yellow", lagos=1)
    game = two_teams(player("scientist", hand=cards), goals=(goal, "goal_2"), cubes=board)
    assert diseases(finish_turn(game))[colour] != "active"


def test_a_rivals_goal_does_not_sway_it():
    logs = []
    for goal in ("goal_2", "goal_5"):
        seat = player(hand=[*BLUE[1:6], "cairo"])
        game = two_teams(seat, goals=("goal_1", goal), cubes=cubes_of("black", delhi=3))
        logs.append(finish_turn(game).log("team_0_player_0"))
    assert logs[0] == logs[1]


def test_it_leaves_four_actions_to_a_partner_who_needs_them():
    """The team's station in Cairo is far enough from the partner to take them all."""
    game = two_teams(player(), player(city="delhi", hand=BLUE[:5]))
    assert diseases(finish_turn(game))["blue"] != "active"


def test_it_sends_a_regional_response_team():
    game = two_teams(
        player(hand=["regional_response_team_black"]),
        cubes=cubes_of("black", delhi=3, chennai=3, kolkata=3),
        infection_discard=["delhi", "chennai", "kolkata"],
    )
    assert was_played(finish_turn(game), "respond")


def test_it_keeps_its_pawn_and_its_cards_from_a_rival():
    rival = player(city="atlanta", hand=["atlanta"])
    game = two_teams(player("dispatcher", hand=BLACK[:1]), rival=rival)
    game.play("take atlanta")
    assert decide(game) == "refuse"
    game.play("refuse")
    game.play("dispatch team_1_player_0 drive miami")
    assert decide(game) == "refuse"


def test_it_drafts_the_medic():
    drafted = []
    for seed in range(12):
        game = Game.new("team", seed=seed, goal_draft=True)
        play_while(game, lambda game=game: game.view(game.agent).prompt != "draft_roles")
        view = game.view(game.agent)
        if any("medic" in view.describe(action) for action in view.legal_actions()):
            drafted.append(view.describe(HEURISTIC(view)))
    assert drafted
    assert all("medic" in words for words in drafted)
