"""Architecture 2 reads every tensor, keeps the seats apart, and counts as the rules do."""

from functools import partial

import pytest
import torch
from agent_examples import INFECT_OR_LOSE

from pandemic_agents.networks.architectures import WIDTHS, built_in_network, default_network
from pandemic_agents.networks.second.critic import StateCritic
from pandemic_agents.networks.second.encoder import OWN
from pandemic_agents.networks.second.features import FeatureExtractor
from pandemic_agents.networks.second.hands import read_hands
from pandemic_agents.networks.second.parts import Parts
from pandemic_env import Game, layout
from pandemic_env.search.board import PURPLE

pytestmark = pytest.mark.usefixtures("one_thread")

LAYOUT = layout()
(SPACES,) = LAYOUT.axes["stations"]
BLUE = ["paris", "essen", "milan", "madrid"]


@pytest.fixture(scope="module")
def network():
    torch.manual_seed(0)
    return built_in_network("board", default_network("board", 2))


def arrays(game):
    seen = game.observe(game.agent)
    return torch.tensor(seen["observation"])[None], torch.tensor(seen["action_mask"])[None]


def hands_in(players, preset=None):
    parts = Parts(arrays(Game.from_position({"players": players}, preset))[0], torch.float32)
    return read_hands(parts, parts["present"])


@torch.no_grad()
def test_every_tensor_sways_the_value(network):
    observations, masks = arrays(Game.new(players=2, seed=0))
    changed = observations.repeat(len(LAYOUT.tensors), 1)
    for row, tensor in enumerate(LAYOUT.tensors):
        part = changed[row, tensor.offset : tensor.offset + tensor.size]
        part.copy_(torch.where(part > 0, 0, 1) if tensor.name != "pawns" else part.roll(1))
    values = network(torch.cat([observations, changed]), masks.expand(len(changed) + 1, -1))[1]
    unread = [t.name for t, v in zip(LAYOUT.tensors, values[1:], strict=True) if v == values[0]]
    assert unread == []


@torch.no_grad()
def test_swapping_two_other_seats_changes_the_value(network):
    seats = [{"role": role} for role in ("medic", "scientist", "researcher", "dispatcher")]
    orders = [seats, [*seats[:2], seats[3], seats[2]]]
    one, other = (network(*arrays(Game.from_position({"players": each})))[1] for each in orders)
    assert abs(one - other) > 1e-6


@torch.no_grad()
def test_the_reward_and_the_windows_option_change_nothing(network):
    start = partial(Game.from_position, {"players": [{"role": "medic"}, {"role": "scientist"}]})
    games = start(seed=1), start(seed=1, reward="survival", event_windows="key")
    assert not torch.equal(*(arrays(game)[0] for game in games))
    assert torch.equal(*(network(*arrays(game))[0] for game in games))


@pytest.mark.parametrize(
    ("role", "preset", "missing"),
    [("medic", None, 3), ("scientist", None, 2), ("medic", "lab", 1), ("scientist", "lab", 0)],
)
def test_the_cards_missing_follow_the_role_and_the_challenge(role, preset, missing):
    hands = hands_in([{"role": role, "hand": BLUE[:2]}, {"role": "researcher"}], preset)
    assert hands.missing[0, 0] == missing


@pytest.mark.parametrize(
    ("preset", "cards", "missing"),
    [("mutation", 4, 1), ("mutation", 5, 0), ("worldwide_panic", 5, 1), ("standard", 5, 5)],
)
def test_the_purple_cure_takes_five_cards_with_one_or_two_of_cities_with_purple(
    preset, cards, missing
):
    players = [{"role": "medic", "hand": [*BLUE, "lima"][:cards]}, {"role": "researcher"}]
    cubes = {} if preset == "standard" else {"paris": {"purple": 1}}
    game = Game.from_position({"players": players, "cubes": cubes}, preset)
    parts = Parts(arrays(game)[0], torch.float32)
    assert read_hands(parts, parts["present"]).missing[0, PURPLE] == missing


def test_a_card_is_worth_moving_only_towards_the_better_hand():
    hands = hands_in(
        [{"role": "medic", "hand": BLUE[:1]}, {"role": "dispatcher", "hand": BLUE[1:]}]
    )
    assert float(hands.want[1, 0]) == pytest.approx((4 / 5) ** 2 - (3 / 5) ** 2)
    assert hands.want[0, 0] == 0


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("preset", ["standard", "hinterlands"])
def test_the_distance_to_a_station_is_exact_even_among_six(preset, precision):
    stations = ["atlanta", "cairo", "istanbul", "tehran", "karachi", "riyadh"]
    game = Game.from_position({"players": [{}, {}], "stations": stations}, preset)
    links, reached = game.view(game.agent).adjacency, [name in stations for name in SPACES]
    expected = torch.zeros(len(SPACES))
    for _ in range(10):
        expected += ~torch.tensor(reached)
        reached = (links @ reached) | reached
    found = FeatureExtractor()(arrays(game)[0], precision).to_base[:, 0]
    assert found.tolist() == expected.tolist()


def test_the_bioterrorist_sees_the_board_from_his_own_city():
    observations, _ = arrays(Game.from_position(INFECT_OR_LOSE, "bioterrorist"))
    assert SPACES[FeatureExtractor()(observations, torch.float32).places[OWN, 0]] == "johannesburg"


@torch.no_grad()
def test_the_state_critic_starts_from_the_networks_value_and_can_tell_decks_apart():
    torch.manual_seed(0)
    view = Game.new(players=2, seed=0).view("player_0")
    states = torch.stack([torch.tensor(view.sample_world(seed).state()) for seed in (1, 2)])
    inputs = states, torch.zeros(2, dtype=torch.long), torch.tensor([0.5, 0.5])
    critic = StateCritic(WIDTHS[2])
    assert critic(*inputs).tolist() == [0.5, 0.5]
    critic.correction[-1].weight.fill_(1)
    assert abs(critic(*inputs).diff()) > 1e-6
