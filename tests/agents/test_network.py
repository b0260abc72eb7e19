import numpy as np
import pytest
import torch
from agent_examples import INFECT_OR_LOSE

from pandemic_agents.networks.board import BoardNetwork
from pandemic_agents.networks.features import CITIES_PER_COLOUR, Glance
from pandemic_agents.training.config import load_config
from pandemic_agents.training.ppo import draw_actions
from pandemic_env import Batch, Game
from pandemic_env.board.data.world import CITIES, CITY_NAMES, colour_of, distance
from pandemic_env.board.options import PRESETS
from pandemic_env.policies import random_actions


def glance_at(game):
    return Glance()(torch.tensor(game.observe(game.agent)["observation"][None]))


@pytest.mark.parametrize("preset", PRESETS)
def test_all_odds_go_to_legal_actions_and_gradients_are_finite(preset):
    batch, chance = Batch(preset, size=64, seed=0), np.random.default_rng(0)
    observations, masks = batch.reset()
    for _ in range(30):
        observations, masks, _, _ = batch.step(random_actions(masks, chance))
    network = BoardNetwork(load_config().network)
    log_odds, values = network(torch.tensor(observations), torch.tensor(masks))
    assert np.array_equal(log_odds.exp() > 0, masks)
    (values.sum() + (log_odds.exp() * log_odds).sum()).backward()
    assert all(weights.grad.isfinite().all() for weights in network.parameters())


def test_cities_are_numbered_by_colour_as_the_network_assumes():
    assert all(colour_of(city) == city // CITIES_PER_COLOUR for city in range(CITIES))


def test_the_distance_to_a_station_is_exact_even_among_six():
    stations = ["baghdad", "cairo", "algiers", "milan", "st_petersburg", "moscow"]
    pawns = [{"role": "medic", "city": "lima"}, {"role": "scientist", "city": "tokyo"}]
    seen = glance_at(Game.from_position({"players": pawns, "stations": stations}))
    built = [CITY_NAMES.index(name) for name in stations]
    nearest = [min(distance(city, station) for station in built) for city in range(CITIES)]
    assert seen.to_station[0].tolist() == nearest


def test_the_bioterrorist_sees_the_board_from_his_own_city():
    seen = glance_at(Game.from_position(INFECT_OR_LOSE, "bioterrorist"))
    assert [CITY_NAMES[city] for city in seen.pawns[0, :3]] == ["johannesburg", "lima", "atlanta"]


def test_actions_are_drawn_by_their_odds():
    torch.manual_seed(0)
    drawn = draw_actions(torch.tensor([0, 0.25, 0, 0.75, 0]).log().expand(10_000, -1))
    assert drawn.unique().tolist() == [1, 3]
    assert (drawn == 1).float().mean() == pytest.approx(0.25, abs=0.02)
