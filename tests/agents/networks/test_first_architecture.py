"""The features of the board game's architecture 1."""

import pytest
import torch
from agent_examples import INFECT_OR_LOSE

from pandemic_agents.networks.architectures import WIDTHS
from pandemic_agents.networks.board import BoardNetwork
from pandemic_agents.networks.features import CITIES_PER_COLOUR, FeatureExtractor
from pandemic_env import Game, layout
from pandemic_env.board.data.world import CITIES, CITY_NAMES, MAIN_BOARD, SPACE_NAMES, colour_of

pytestmark = pytest.mark.usefixtures("one_thread")

PAWNS = [{"role": "medic", "city": "lima"}, {"role": "scientist", "city": "tokyo"}]


def arrays(game):
    seen = game.observe(game.agent)
    return torch.tensor(seen["observation"]), torch.tensor(seen["action_mask"])


def features_of(game):
    return FeatureExtractor()(arrays(game)[0][None])


def test_cities_are_numbered_by_colour_as_the_network_assumes():
    assert all(colour_of(city) == city // CITIES_PER_COLOUR for city in range(CITIES))


def test_the_distance_to_a_station_is_exact_even_among_six():
    stations = ["baghdad", "cairo", "algiers", "milan", "st_petersburg", "moscow"]
    seen = features_of(Game.from_position({"players": PAWNS, "stations": stations}))
    built = [CITY_NAMES.index(name) for name in stations]
    nearest = [
        min(MAIN_BOARD.distance(city, station) for station in built) for city in range(CITIES)
    ]
    assert seen.to_base[0].tolist() == nearest


def test_distances_run_through_the_hinterlands_only_where_they_are_in_play():
    # The blue Hinterland touches Chicago and St. Petersburg, which are otherwise far apart.
    position = {"players": PAWNS, "stations": ["chicago"]}
    games = [Game.from_position(position, preset) for preset in ("hinterlands", "standard")]
    seen = FeatureExtractor()(torch.stack([arrays(game)[0] for game in games]))
    far = SPACE_NAMES.index("st_petersburg")
    assert seen.to_base[:, far].tolist() == [
        2,
        MAIN_BOARD.distance(CITY_NAMES.index("chicago"), far),
    ]
    assert seen.to_base[0, SPACE_NAMES.index("hinterland_blue")] == 1


def test_a_pawn_is_found_in_the_hinterlands():
    position = {"players": [{"role": "medic", "city": "hinterland_red"}, PAWNS[1]]}
    seen = features_of(Game.from_position(position, "hinterlands"))
    assert [SPACE_NAMES[space] for space in seen.pawns[0, :2]] == ["hinterland_red", "tokyo"]


def test_a_games_scores_do_not_depend_on_whether_another_has_hinterlands():
    network = BoardNetwork(WIDTHS[1])
    own, other = arrays(Game.new("superbug", seed=0)), arrays(Game.new("hinterlands", seed=0))
    alone = network(own[0][None], own[1][None])
    together = network(*map(torch.stack, zip(own, other, strict=True)))
    for one, both in zip(alone, together, strict=True):
        assert torch.allclose(one[0], both[0], atol=1e-5)


def test_a_drive_to_the_hinterlands_is_scored_by_what_is_there():
    network = BoardNetwork(WIDTHS[1])
    position = {"players": [{"role": "medic", "city": "chicago"}, PAWNS[1]]}
    observation, mask = arrays(Game.from_position(position, "hinterlands"))
    with torch.no_grad():
        read = network.reader(network.reader.features(observation[None]))
    read.cities.requires_grad_()
    blue = SPACE_NAMES.index("hinterland_blue")
    drive = torch.tensor([layout().blocks["drive"][blue]])
    assert mask[drive]
    network.actor(read, torch.tensor([0]), drive).backward()
    assert read.cities.grad[0].any(dim=1).nonzero().tolist() == [[blue]]


@pytest.mark.parametrize("tensor", ["quarantines", "factories", "doses", "patient_zero"])
def test_the_pieces_of_state_of_emergency_sway_the_value(tensor):
    torch.manual_seed(0)
    network = BoardNetwork(WIDTHS[1])
    observations = arrays(Game.new("superbug", seed=0))[0].repeat(2, 1)
    layout().split(observations)[tensor][1, 0] += 1
    without, with_it = network(observations, torch.eye(2, layout().actions, dtype=torch.int8))[1]
    assert abs(without - with_it) > 1e-6


def test_the_bioterrorist_sees_the_board_from_his_own_city():
    seen = features_of(Game.from_position(INFECT_OR_LOSE, "bioterrorist"))
    assert [CITY_NAMES[city] for city in seen.pawns[0, :3]] == ["johannesburg", "lima", "atlanta"]
