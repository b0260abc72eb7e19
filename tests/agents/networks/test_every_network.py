"""What holds for every built-in network, and for the distribution over legal actions."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch

from pandemic_agents import load
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.networks import legal
from pandemic_agents.networks.architectures import built_in_network, default_network
from pandemic_agents.networks.legal import MaskedCategorical
from pandemic_agents.networks.policy import NetworkPolicy
from pandemic_agents.networks.second import features, lab, parts
from pandemic_agents.networks.second import network as second
from pandemic_env import Batch, layout, random_actions
from pandemic_env.board.options import PRESETS

pytestmark = pytest.mark.usefixtures("one_thread")

NETWORKS = [("board", 1), ("board", 2), ("dice", 1), ("dice", 2)]
MIXES = {"board": [*PRESETS, {"preset": "team", "players": 6}, {"players": 2}], "dice": None}


@cache
def positions(game):
    batch, chance = Batch(size=96, seed=0, game=game, mix=MIXES[game]), np.random.default_rng(0)
    observations, masks = batch.reset()
    for _ in range(30):
        observations, masks, _, _ = batch.step(random_actions(masks, chance))
    return torch.tensor(observations), torch.tensor(masks)


def new(game, architecture):
    torch.manual_seed(0)
    return built_in_network(game, default_network(game, architecture))


@pytest.mark.parametrize(("game", "architecture"), NETWORKS)
def test_every_weight_gets_a_finite_gradient(game, architecture):
    network, (observations, masks) = new(game, architecture), positions(game)
    logits, values = network(observations, masks)
    (values.sum() + MaskedCategorical(logits, masks).entropy().sum()).backward()
    assert all(weight.grad.isfinite().all() for weight in network.parameters())
    assert all(weight.grad.any() for weight in network.parameters() if weight.numel() > 1)


@pytest.mark.parametrize("in_bfloat16", [False, True])
@pytest.mark.parametrize(("game", "architecture"), NETWORKS)
@torch.no_grad()
def test_a_game_in_a_mixed_batch_is_rated_as_it_is_alone(game, architecture, in_bfloat16):
    network, (observations, masks) = new(game, architecture), positions(game)
    with torch.autocast("cpu", enabled=in_bfloat16):
        logits, values = network(observations, masks)
    error = 2e-2 if in_bfloat16 else 1e-5
    for row in range(0, len(masks), 6):
        alone, value = network(observations[[row]], masks[[row]])
        is_legal = masks[row] > 0
        assert torch.allclose(logits[row, is_legal], alone[0, is_legal], atol=error)
        assert torch.allclose(values[row], value, atol=error)


@pytest.mark.parametrize(("game", "architecture"), NETWORKS)
def test_a_seat_that_waits_gets_id_0_and_changes_no_other_rows_action(game, architecture):
    policy = NetworkPolicy(new(game, architecture))
    observations, masks = (array[:2].numpy().copy() for array in positions(game))
    expected = policy.act_batch(observations, masks)
    masks[0] = 0
    assert policy.act_batch(observations, masks).tolist() == [0, expected[1]]
    assert policy.act_batch(observations[:1], masks[:1]).tolist() == [0]


def test_a_network_whose_logits_are_a_view_of_its_parameter_plays_the_highest_legal_one():
    class Constant(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.logits = torch.nn.Parameter(torch.arange(float(layout().actions)))

        def forward(self, observations, masks):
            return self.logits.expand(len(masks), -1), torch.zeros(len(masks))

    observations, masks = (array[:2].numpy().copy() for array in positions("board"))
    actions = NetworkPolicy(Constant(), layout()).act_batch(observations, masks)
    assert actions.tolist() == [mask.nonzero()[0].max() for mask in masks]


@torch.no_grad()
def test_with_no_work_skipped_as_on_a_gpu_the_results_are_the_same(monkeypatch):
    network, (observations, masks) = new("board", 2), positions("board")
    is_small = parts.LAYOUT.split(observations)["present"].sum(dim=1) < 4
    observations, masks = observations[is_small], masks[is_small]

    def rated():
        logits, values = network(observations, masks)
        policy = MaskedCategorical(logits, masks)
        return torch.stack([policy.entropy(), policy.log_prob(masks.argmax(dim=1)), values])

    expected = rated()
    for module in (legal, features, parts, lab, second):
        monkeypatch.setattr(module, "is_eager_on_cpu", lambda _: False)
    assert torch.allclose(rated(), expected, atol=1e-5)


@pytest.mark.parametrize("compact", [True, False])
def test_only_legal_actions_are_drawn_and_by_their_probabilities(monkeypatch, compact):
    monkeypatch.setattr(legal, "is_eager_on_cpu", lambda _: compact)
    torch.manual_seed(0)
    logits = torch.tensor([torch.nan, 0.0, torch.inf, np.log(3), -torch.inf]).expand(20_000, -1)
    masks = torch.tensor([[0, 1, 0, 1, 0], [0, 1, 0, 0, 0]], dtype=torch.int8).repeat(10_000, 1)
    policy = MaskedCategorical(logits, masks)
    actions, log_probs = policy.sample()
    assert set(actions[::2].tolist()) == {1, 3}
    assert set(actions[1::2].tolist()) == {1}
    assert (actions[::2] == 3).float().mean() == pytest.approx(0.75, abs=0.02)
    assert torch.equal(log_probs, policy.log_prob(actions))
    assert policy.mode()[:2].tolist() == [3, 1]
    entropy = -0.75 * np.log(0.75) - 0.25 * np.log(0.25)
    assert policy.entropy()[:2].tolist() == pytest.approx([entropy, 0])


@pytest.mark.parametrize(("run", "share"), [("second_architecture_run", 0.9), ("board_run", 0)])
def test_key_windows_get_a_warning_only_if_no_training_game_had_them(run, share):
    folder = Path(__file__).parents[2] / "files/samples" / run
    config = read_record(folder).config
    setup = config.with_value("options", config.options | {"event_windows": "key"}).setup
    caveat = load(folder).caveat(setup.resolve().entries[0].options, config.side)
    assert (config.ppo.key_windows, caveat is None) == (share, share > 0)
