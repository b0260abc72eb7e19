"""Every way to win and lose, and what it pays."""

from random import Random

import pytest

from pandemic_env import Game, IllegalMoveError
from support.board import BLUE, CITIES_OF, COLOURS, RED, YELLOW
from support.games import (
    assert_refused,
    cubes,
    cubes_of,
    game_at,
    hand,
    last_player_cards,
    outbreaks,
    pile,
    play,
    player,
)
from support.playouts import prompts_of

THREE_CURES = {"blue": "cured", "yellow": "cured", "black": "eradicated"}


def yellow_supply_of(left, **board):
    """Yellow cubes as given, with all but `left` of the others parked in red cities."""
    parked = 24 - left - sum(board.values())
    board |= {city: min(3, parked - 3 * n) for n, city in enumerate(RED) if parked > 3 * n}
    return cubes_of("yellow", **board)


def assert_lost(game, reason):
    result = game.result
    assert (result.reason, result.winners, result.winning_sides) == (reason, (), ())
    assert game.rewards == result.returns == {"players": -1}


@pytest.mark.parametrize("last", COLOURS)
def test_the_fourth_cure_wins_at_once_with_cubes_still_on_the_board(last):
    cured = {colour: "cured" for colour in COLOURS if colour != last}
    board = {"lima": dict.fromkeys(COLOURS, 2)}
    game = game_at(player(hand=CITIES_OF[last][:5]), diseases=cured, cubes=board)
    result = play(game, f"cure {last}").result
    assert (result.reason, result.winners) == ("cured", ("player_0", "player_1"))
    assert (result.cures, result.turns, result.scores) == (4, 1, {"players": 4})
    assert game.rewards == result.returns == {"players": 1}


def test_a_cure_with_the_last_action_wins_before_the_deck_can_run_out():
    keys = last_player_cards([], held=RED[:5])
    game = game_at(player(hand=RED[:5]), diseases=THREE_CURES, actions_left=1, **keys)
    assert play(game, "cure red").result.reason == "cured"


def test_three_eradications_do_not_win():
    game = game_at(player(hand=RED[:5]), diseases={"blue": "eradicated", "black": "eradicated"})
    assert play(game, "cure red").result is None


@pytest.mark.parametrize(("before", "over"), [(6, False), (7, True)])
def test_the_eighth_outbreak_loses(before, over):
    game = game_at(outbreaks=before, cubes=cubes_of("blue", paris=3), infection_deck=["paris"])
    assert (play(game, "pass").result is not None) == over
    if over:
        assert_lost(game, "outbreaks")
        assert (pile(game, "infection_discard"), cubes(game, "blue")) == ({"paris"}, {"paris": 3})


def test_a_chain_stops_at_the_eighth_outbreak():
    board = cubes_of("yellow", khartoum=3, kinshasa=3, lagos=3)
    game = play(game_at(outbreaks=6, cubes=board, infection_deck=["lagos"]), "pass")
    assert_lost(game, "outbreaks")
    assert outbreaks(game) == game.result.outbreaks == 8


def test_a_loss_inside_an_epidemic_opens_no_window():
    game = game_at(
        player(hand=["resilient_population"]),
        outbreaks=7,
        cubes=cubes_of("blue", paris=1),
        player_deck=["epidemic", "epidemic"],
        infection_bottom=["paris"],
    )
    assert_lost(play(game, "pass"), "outbreaks")
    assert game.position()["infection_marker"] == 1


def test_placing_the_last_cube_does_not_lose_but_needing_another_does():
    deck = ["lagos", "paris", "lima"]
    game = play(game_at(cubes=yellow_supply_of(1), infection_deck=deck), "pass")
    assert (sum(cubes(game, "yellow").values()), game.result) == (24, None)
    assert_lost(play(game, "pass"), "cubes")


@pytest.mark.parametrize(("left", "lost"), [(2, True), (3, False)])
def test_an_epidemic_needs_three_cubes(left, lost):
    keys = {"player_deck": ["epidemic"], "effects": ["one_quiet_night"]}
    game = play(game_at(cubes=yellow_supply_of(left), infection_bottom=["lagos"], **keys), "pass")
    assert (game.result and game.result.reason) == ("cubes" if lost else None)


@pytest.mark.parametrize(("left", "lost"), [(2, True), (3, False)])
def test_an_outbreak_needs_a_cube_for_each_neighbour(left, lost):
    game = play(game_at(cubes=yellow_supply_of(left, lagos=3), infection_deck=["lagos"]), "pass")
    assert (game.result and game.result.reason) == ("cubes" if lost else None)


def test_an_empty_supply_loses_only_if_a_cube_must_really_be_placed():
    specialist = player("quarantine_specialist", "bogota")
    board = yellow_supply_of(0, santiago=3)
    game = play(game_at(specialist, cubes=board, infection_deck=["miami", "santiago"]), "pass")
    assert (game.result, outbreaks(game)) == (None, 1)


def test_treated_cubes_go_back_to_the_supply():
    game = game_at(cubes=yellow_supply_of(0, atlanta=1), infection_deck=["lagos"])
    assert play(game, "treat yellow", "pass").result is None


@pytest.mark.parametrize("deck", [[], ["lima"], ["epidemic"]])
def test_having_fewer_than_two_cards_to_draw_loses(deck):
    game = play(game_at(**last_player_cards(deck)), "pass")
    assert_lost(game, "cards")
    assert (hand(game), game.position()["cubes"]) == (set(), {})


def test_an_empty_player_deck_leaves_the_next_player_a_full_turn_of_actions():
    game = play(game_at(**last_player_cards(["lima", "cairo"])), "pass")
    play(game, "player_1: drive lima", "drive bogota", "drive miami")
    assert game.result is None
    assert_lost(play(game, "drive atlanta"), "cards")


def test_a_finished_game_asks_nobody_and_takes_no_move():
    game = play(game_at(**last_player_cards([])), "pass")
    assert (game.agent, game.side, game.legal_actions()) == (None, None, [])
    assert not any(game.mask(agent).any() for agent in game.agents)
    assert_refused(game, "pass", "over")
    with pytest.raises(IllegalMoveError, match="over"):
        game.apply(0)


def test_the_outcome_reward_pays_nothing_before_the_end():
    for game in prompts_of(Game.new(seed=3), Random(3)):
        assert game.result is not None or game.rewards == {"players": 0}


def shaped_reward(move, *players, **keys):
    return play(game_at(*players, reward="shaped", **keys), move).rewards["players"]


def test_the_shaped_reward_follows_progress():
    board = cubes_of("blue", atlanta=2)
    treating = shaped_reward("treat blue", cubes=board)
    curing = shaped_reward("cure blue", player(hand=BLUE[:5]), cubes=board)
    eradicating = shaped_reward("cure blue", player(hand=BLUE[:5]))
    assert shaped_reward("drive chicago") == 0 < treating < curing < eradicating < 1
    assert shaped_reward("direct lagos", player(hand=YELLOW[3:7])) < 0
    assert shaped_reward("pass", cubes=cubes_of("blue", paris=3), infection_deck=["paris"]) < 0


def test_the_shaped_reward_cannot_be_farmed_by_passing_a_card_back_and_forth():
    game = game_at(player(hand=BLUE[:3]), player(), reward="shaped")
    given = play(game, "give atlanta player_1").rewards["players"]
    assert given == -play(game, "take atlanta player_1").rewards["players"] < 0


def test_the_shaped_reward_still_pays_the_outcome():
    assert shaped_reward("cure red", player(hand=RED[:5]), diseases=THREE_CURES) > 1
    assert shaped_reward("pass", **last_player_cards([])) == -1
