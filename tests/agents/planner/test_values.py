"""The planner's value network, its inputs, and the ranking of plans by it."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from pandemic_agents.planner import Planner
from pandemic_agents.planner.features.board import SETS
from pandemic_agents.planner.features.encoding import Features
from pandemic_agents.planner.features.reach import arrival
from pandemic_agents.planner.features.threats import cubes_treated
from pandemic_agents.planner.policy import kind_of_game, rollouts_for
from pandemic_agents.planner.values import SetEncoder, Values, shipped_values
from pandemic_env import Game, OptionError
from pandemic_env.board.options import PRESETS
from pandemic_env.search.board import State, number
from support.dice import dice_at
from support.games import cubes_of, game_at, player
from support.heuristic import THREE_CURED

VALUES_OF_0_1_0 = Path(__file__).parents[2] / "files/samples/planner_values.npz"
STATIONS = 4  # the place of the number of stations among the features


def features_of(game):
    view, features = game.view("player_0"), Features()
    rollouts = rollouts_for(view, shipped_values(kind_of_game(view)))
    rollouts.append_features(rollouts.state_of(view), 0, features)
    return features.array()


def chance_of(game):
    return shipped_values(game.options.game).chances(features_of(game))[0, 0]


def test_the_values_favour_cures_and_fear_outbreaks():
    def chance(**position):
        return chance_of(game_at(player(), player(), **position))

    board = {"cubes": cubes_of("blue", paris=3, essen=3, milan=2)}
    assert chance(**board, diseases=THREE_CURED) > chance(**board) > chance(**board, outbreaks=7)
    assert chance_of(dice_at(outbreaks=0)) > chance_of(dice_at(outbreaks=7))


def test_values_are_layers_with_a_bias_and_open_as_they_were_saved():
    layers = [np.float32([[1, 0, -1], [0, -1, 0]]), np.float32([[1, 5, 0]])]
    values = Values.from_bytes(Values(layers).to_bytes())
    chances = values.chances(np.float32([[1 + np.log(3), 2], [0, 0]]))
    assert chances[:, 0] == pytest.approx([3 / 4, 1 / 2])


def test_the_members_of_a_set_end_the_row_and_their_encodings_are_summed():
    """The logit is the first feature, plus twice the sum over members of max(0, a - b)."""
    pairs = SetEncoder(3, [np.float32([[1, -1, 0]])])
    values = Values.from_bytes(Values([np.float32([[1, 2, 0]])], [pairs]).to_bytes())
    rows = np.float32([[7, 99, 3, 1, 0, 5, 4, 1], [7, 99, 4, 1, 3, 1, 0, 5]])
    assert values.logits(rows).tolist() == [[17], [17]]


@pytest.mark.parametrize(
    ("preset", "chance"), [("standard", 0.437185), ("lab", 0.414978), ("mutation", 0.429826)]
)
def test_a_network_stored_by_0_1_0_gives_the_values_that_it_gave_there(preset, chance):
    values = Values.from_bytes(VALUES_OF_0_1_0.read_bytes())
    game = Game.new(preset, seed=1)
    assert values.chances(features_of(game))[0, 0] == pytest.approx(chance, abs=1e-5)
    view = game.view(game.agent)
    assert Planner(100, values=values)(view) in view.legal_actions()


@pytest.mark.parametrize(("game", "other"), [("board", "dice"), ("dice", "board")])
def test_the_other_games_values_are_refused(game, other):
    view = Game.new(game=game, seed=0).view("player_0")
    with pytest.raises(OptionError, match=f"for the {other} game, not the {game} game"):
        rollouts_for(view, shipped_values(other))


@pytest.mark.parametrize(
    "content",
    [b"", b"seed: 1", VALUES_OF_0_1_0.read_bytes()[:-100], Values([]).to_bytes()],
    ids=["empty", "text", "cut short", "no layers"],
)
def test_a_file_with_no_values_is_refused(content):
    with pytest.raises(ValueError, match="not a file of values"):
        Values.from_bytes(content)


def test_playing_leaves_a_planner_and_its_values_as_they_were():
    planner = Planner(100, values=Values.from_bytes(shipped_values("board").to_bytes()))
    before, game = pickle.dumps(planner), Game.new(seed=0)
    planner(game.view(game.agent))
    assert pickle.dumps(planner) == before


@pytest.mark.parametrize("preset", PRESETS)
def test_every_position_has_the_features_that_the_shipped_network_reads(preset):
    game, values = Game.new(preset, seed=0), shipped_values("board")
    view = game.view(game.agent)
    rows = rollouts_for(view, values).play_to_the_end(view, 0, 0).array()
    assert rows.shape[1] == values.inputs
    assert [(each.members, each.inputs // each.members) for each in values.sets] == SETS
    assert np.isfinite(rows.astype(np.float16)).all()


@pytest.mark.parametrize(
    ("seat", "actions", "turns"),
    [(1, 0, 0), (1, 4, 1), (1, 5, 4), (2, 5, 2), (2, 6, 5), (0, 1, 3)],
)
def test_a_seat_has_four_actions_in_each_of_its_turns_and_the_generalist_five(seat, actions, turns):
    game = game_at(player(), player(), player("generalist"), expansions=["on_the_brink"])
    s = State.of(game.view("player_0"))
    assert arrival(s, s.seats[seat], actions) == turns


@pytest.mark.parametrize(
    ("role", "colour", "by_steps"),
    [
        ("scientist", "blue", [3, 3, 2, 1, 0, 0]),
        ("medic", "blue", [3, 3, 3, 3, 0, 0]),
        ("scientist", "red", [3, 3, 3, 3, 0, 0]),
        ("medic", "red", [3, 3, 3, 3, 3, 0]),
    ],
)
def test_the_cubes_that_a_turn_removes_depend_on_the_medic_and_the_cure(role, colour, by_steps):
    game = game_at(player(role), diseases={"red": "cured"}, cubes=cubes_of("red", osaka=3))
    s = State.of(game.view("player_0"))
    disease = s.diseases[number("colour", colour)]
    assert [cubes_treated(s.seats[0], disease, 3, steps) for steps in range(6)] == by_steps


@pytest.mark.parametrize(("liking", "builds"), [(50, True), (-50, False)])
def test_the_values_choose_among_the_plans_of_a_turn(liking, builds):
    layer = np.zeros((1, STATIONS + 2), np.float32)
    layer[0, STATIONS] = liking
    game = game_at(player(city="hong_kong", hand=["hong_kong"]), actions_left=1)
    view = game.view("player_0")
    action = Planner(plans=1, values=Values([layer]))(view)
    assert (view.describe(action) == "build") == builds


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({"preset": "lab"}, "board"),
        ({"preset": "solo", "hands": "private"}, "board"),
        ({"preset": "superbug"}, "superbug"),
        ({"preset": "bioterrorist"}, "bioterrorist"),
        ({"preset": "team"}, "team"),
        ({"preset": "team", "hands": "private"}, "private_hands"),
        ({"game": "dice"}, "dice"),
    ],
    ids=str,
)
def test_each_kind_of_game_has_a_network_that_reads_its_features(options, name):
    game = Game.new(seed=0, **options)
    view, values = game.view(game.agent), shipped_values(name)
    assert kind_of_game(view) == name
    assert rollouts_for(view, values).play_to_the_end(view, 0, 0).array().shape[1] == values.inputs
