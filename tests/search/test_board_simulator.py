"""Trying moves on what a seat knows, and playing on in sampled worlds."""

import copy
import pickle
import random

import pytest

from pandemic_env import Game, IllegalMoveError, OptionError
from pandemic_env.search import board
from support.board import BLUE
from support.games import cdcs_turn, cubes_of, game_at, his_turn, player


def simulator_of(game):
    return board.Simulator(game.view(game.agent))


def action(state, words):
    (found,) = [each for each in state.legal_actions() if state.describe(each) == words]
    return found


def say(simulator, *moves):
    for words in moves:
        simulator.apply(action(simulator.state, words))
    return simulator.state


def test_it_plays_by_the_rules_and_leaves_the_view_alone():
    game = game_at(player("medic"), cubes=cubes_of("blue", chicago=3))
    view = game.view("player_0")
    before, simulator = view.key(), board.Simulator(view)
    state = say(simulator, "drive chicago", "treat blue")
    assert (state.cubes_on_board, state.actions_left) == (0, 2)
    assert view.key() == before
    simulator.load(board.State.of(view))
    assert (state.cubes_on_board, state.actions_left) == (3, 4)


def test_it_stops_before_the_cards_are_drawn():
    game = game_at()
    simulator, cards = simulator_of(game), len(game.position()["player_deck"])
    state = say(simulator, "pass")
    assert (state.legal_actions(), state.player_cards_left, state.turns) == ([], cards, game.turns)
    with pytest.raises(IllegalMoveError, match="nobody is asked"):
        simulator.apply(0)


def test_it_stops_before_a_forecast_shows_its_cards():
    state = say(simulator_of(game_at(player(hand=["forecast"]))), "event forecast")
    assert (state.legal_actions(), state.seats[0].events) == ([], 0)


def test_it_stops_where_a_hidden_hand_is_asked():
    game = game_at(player(), player(hand=["atlanta"]), hands="private")
    state = say(simulator_of(game), "take")
    assert (board.names("prompt")[state.prompt], state.legal_actions()) == ("request", [])


def test_a_card_that_an_action_draws_is_counted_and_ends_the_look_ahead():
    game = cdcs_turn(["lima"])
    cards = len(game.position()["player_deck"])
    state = say(simulator_of(game), "draw_card")
    assert (state.seats[-1].hand_size, state.player_cards_left) == (2, cards - 1)
    assert state.legal_actions() == []
    state = say(simulator_of(his_turn("tokyo", ["osaka"])), "draw")
    assert (state.bioterrorist.hand_size, state.infection_cards_left) == (2, 46)


def test_a_capture_empties_his_hand_and_ends_the_look_ahead():
    him = {"city": "atlanta", "hand": ["osaka", "lima"]}
    state = say(simulator_of(game_at(challenges=["bioterrorist"], bioterrorist=him)), "capture")
    assert (state.bioterrorist.is_captured, state.bioterrorist.hand_size) == (True, 0)
    assert (state.actions_left, state.legal_actions()) == (3, [])


def test_a_copy_of_a_state_or_a_simulator_stays_where_it_was():
    simulator = simulator_of(game_at())
    state = say(simulator, "drive miami")
    kept = [state.copy(), copy.deepcopy(state), pickle.loads(pickle.dumps(simulator)).state]
    legal = state.legal_actions()
    say(simulator, "drive bogota")
    for each in kept:
        assert board.names("space")[each.seats[0].city] == "miami"
        assert each.legal_actions() == legal


def test_an_illegal_action_changes_nothing():
    simulator = simulator_of(game_at())
    with pytest.raises(IllegalMoveError, match="legal_actions"):
        simulator.apply(board.number("verb", "cure"))
    assert simulator.state.actions_left == 4


def test_a_pick_at_a_time_stops_even_where_there_is_no_choice():
    simulator = simulator_of(game_at(player(hand=BLUE[:5])))
    state, picks = simulator.state, 1
    assert simulator.try_pick(state, action(state, "cure"))
    while simulator.try_pick(state, state.legal_actions()[0]):
        picks += 1
    assert (picks, state.diseases[0].is_cured, state.actions_left) == (6, True, 3)


def test_a_state_of_another_game_is_refused():
    other = board.State.of(Game.new(players=3).view("player_0"))
    with pytest.raises(OptionError, match="other options"):
        simulator_of(Game.new(players=2)).load(other)


@pytest.mark.parametrize("options", [{}, {"hands": "private"}, {"preset": "bioterrorist"}])
def test_a_world_plays_the_game_of_sample_world(options):
    view = (game := Game.new(seed=2, **options)).view(game.agent)
    sampled, world, choose = view.sample_world(7), board.World(view, 7), random.Random(0).choice
    known = board.Simulator(view)
    while world.run():
        state = world.state
        if state.is_forced:
            world.answer(state.legal_actions()[0])
            continue
        known.load_view(state, state.decider)
        assert (known.state.observation() == sampled.observe(sampled.agent)["observation"]).all()
        assert state.legal_actions() == known.state.legal_actions() == sampled.legal_actions()
        sampled.apply(chosen := choose(state.legal_actions()))
        world.answer(chosen)
    assert (world.state.is_over, world.state.turns) == (True, sampled.result.turns)


def test_a_copy_of_a_world_meets_the_same_cards():
    view = (game := Game.new(seed=2)).view(game.agent)
    world, loaded = board.World(view, 1), board.World(view, 2)
    loaded.load(world)
    copies = [loaded, copy.deepcopy(world), pickle.loads(pickle.dumps(world))]
    for each in (world, *copies):
        while each.run(last_turn=4):
            each.answer(each.state.legal_actions()[0])
    assert (world.state.turns, world.state.actions_left) == (4, 0)
    assert all((world.state.observation() == each.state.observation()).all() for each in copies)
