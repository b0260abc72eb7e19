import numpy as np
import pytest
import torch
from agent_examples import INFECT_OR_LOSE

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.networks.board import BoardNetwork
from pandemic_agents.networks.choices import Choices
from pandemic_agents.networks.features import CITIES_PER_COLOUR, Glance
from pandemic_agents.networks.policy import NETWORKS
from pandemic_agents.training.ppo import draw_actions
from pandemic_env import Batch, Game, layout
from pandemic_env.board.data.world import CITIES, CITY_NAMES, MAIN_BOARD, SPACE_NAMES, colour_of
from pandemic_env.board.options import PRESETS
from pandemic_env.policies import random_actions

pytestmark = pytest.mark.usefixtures("one_thread")

CPU = torch.device("cpu")
PAWNS = [{"role": "medic", "city": "lima"}, {"role": "scientist", "city": "tokyo"}]


def arrays(game):
    seen = game.observe(game.agent)
    return torch.tensor(seen["observation"]), torch.tensor(seen["action_mask"])


def glance_at(game):
    return Glance()(arrays(game)[0][None])


@pytest.mark.parametrize("mix", [*PRESETS, list(PRESETS)], ids=[*PRESETS, "all"])
def test_all_odds_go_to_legal_actions_and_gradients_are_finite(mix):
    batch, chance = Batch(mix=mix, size=64, seed=0), np.random.default_rng(0)
    observations, masks = batch.reset()
    for _ in range(30):
        observations, masks, _, _ = batch.step(random_actions(masks, chance))
    network = BoardNetwork(load_config().network)
    log_odds, values = network(torch.tensor(observations), torch.tensor(masks))
    assert np.array_equal(log_odds.exp() > 0, masks)
    (values.sum() + (log_odds.exp() * log_odds).sum()).backward()
    assert all(weights.grad.isfinite().all() for weights in network.parameters())


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("game", [{"mix": list(PRESETS)}, {"game": "dice"}], ids=["board", "dice"])
def test_training_sees_the_odds_and_values_that_a_lone_game_gets(game, precision):
    batch, chance = Batch(size=40, seed=0, **game), np.random.default_rng(0)
    observations, masks = batch.reset()
    for _ in range(20):
        observations, masks, _, _ = batch.step(random_actions(masks, chance))
    network = NETWORKS[batch.layout.game](load_config().network)
    seen, choices = network.glance(torch.tensor(observations), precision), Choices.of(masks, CPU)
    assert seen.table.min() >= 0  # As `FirstLinear` assumes.
    log_odds, values = network.weigh(seen, choices)
    error = 1e-5 if precision == torch.float32 else 1e-2
    for row in range(0, 40, 5):
        alone, value = network(torch.tensor(observations[[row]]), torch.tensor(masks[[row]]))
        legal = choices.ids[row][choices.ids[row] >= 0]
        assert legal.tolist() == masks[row].nonzero()[0].tolist()
        assert torch.allclose(log_odds[row, : len(legal)], alone[0, legal], atol=error)
        assert torch.allclose(values[row], value, atol=error)


def test_cities_are_numbered_by_colour_as_the_network_assumes():
    assert all(colour_of(city) == city // CITIES_PER_COLOUR for city in range(CITIES))


def test_the_distance_to_a_station_is_exact_even_among_six():
    stations = ["baghdad", "cairo", "algiers", "milan", "st_petersburg", "moscow"]
    seen = glance_at(Game.from_position({"players": PAWNS, "stations": stations}))
    built = [CITY_NAMES.index(name) for name in stations]
    nearest = [
        min(MAIN_BOARD.distance(city, station) for station in built) for city in range(CITIES)
    ]
    assert seen.to_base[0].tolist() == nearest


def test_distances_run_through_the_hinterlands_only_where_they_are_in_play():
    # The blue Hinterland touches Chicago and St. Petersburg, which are otherwise far apart.
    position = {"players": PAWNS, "stations": ["chicago"]}
    games = [Game.from_position(position, preset) for preset in ("hinterlands", "standard")]
    seen = Glance()(torch.stack([arrays(game)[0] for game in games]))
    far = SPACE_NAMES.index("st_petersburg")
    assert seen.to_base[:, far].tolist() == [
        2,
        MAIN_BOARD.distance(CITY_NAMES.index("chicago"), far),
    ]
    assert seen.to_base[0, SPACE_NAMES.index("hinterland_blue")] == 1


def test_a_pawn_is_found_in_the_hinterlands():
    position = {"players": [{"role": "medic", "city": "hinterland_red"}, PAWNS[1]]}
    seen = glance_at(Game.from_position(position, "hinterlands"))
    assert [SPACE_NAMES[space] for space in seen.pawns[0, :2]] == ["hinterland_red", "tokyo"]


def test_a_games_scores_do_not_depend_on_whether_another_has_hinterlands():
    network = BoardNetwork(load_config().network)
    own, other = arrays(Game.new("superbug", seed=0)), arrays(Game.new("hinterlands", seed=0))
    alone = network(own[0][None], own[1][None])
    together = network(*map(torch.stack, zip(own, other, strict=True)))
    for one, both in zip(alone, together, strict=True):
        assert torch.allclose(one[0], both[0], atol=1e-5)


def test_a_drive_to_the_hinterlands_is_scored_by_what_is_there():
    network = BoardNetwork(load_config().network)
    position = {"players": [{"role": "medic", "city": "chicago"}, PAWNS[1]]}
    observation, mask = arrays(Game.from_position(position, "hinterlands"))
    with torch.no_grad():
        read = network.reader(network.glance(observation[None]))
    read.cities.requires_grad_()
    blue = SPACE_NAMES.index("hinterland_blue")
    drive = torch.tensor([layout().blocks["drive"][blue]])
    assert mask[drive]
    network.actor(read, torch.tensor([0]), drive).backward()
    assert read.cities.grad[0].any(dim=1).nonzero().tolist() == [[blue]]


@pytest.mark.parametrize("tensor", ["quarantines", "factories", "doses", "patient_zero"])
def test_the_pieces_of_state_of_emergency_sway_the_value(tensor):
    torch.manual_seed(0)
    network = BoardNetwork(load_config().network)
    observations = arrays(Game.new("superbug", seed=0))[0].repeat(2, 1)
    layout().split(observations)[tensor][1, 0] += 1
    without, with_it = network.value(observations)
    assert abs(without - with_it) > 1e-6


def test_the_bioterrorist_sees_the_board_from_his_own_city():
    seen = glance_at(Game.from_position(INFECT_OR_LOSE, "bioterrorist"))
    assert [CITY_NAMES[city] for city in seen.pawns[0, :3]] == ["johannesburg", "lima", "atlanta"]


def test_actions_are_drawn_by_their_odds():
    torch.manual_seed(0)
    drawn = draw_actions(torch.tensor([0, 0.25, 0, 0.75, 0]).log().expand(10_000, -1))
    assert drawn.unique().tolist() == [1, 3]
    assert (drawn == 1).float().mean() == pytest.approx(0.25, abs=0.02)
