"""Our PPO: its update, its games, and what it logs."""

import copy
import json

import numpy as np
import pytest
import torch
from agent_examples import CURE_OR_LOSE, INFECT_OR_LOSE, TINY_RUN
from torch import nn
from torch.nn.utils import parameters_to_vector

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.errors import ConfigError
from pandemic_agents.networks.policy import new_network
from pandemic_agents.training import ppo
from pandemic_agents.training.key_windows import with_key_windows
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.muon import Muon
from pandemic_agents.training.ppo import Ppo
from pandemic_agents.training.ppo_games import PpoGames, seatings
from pandemic_env import layout
from timing.stock_ppo import Mlp, Stock

pytestmark = pytest.mark.usefixtures("one_thread")

NAMES = layout().action_names
PLAIN = ["bfloat16=false", "optimiser=adam", "ppo={keep_share: 1, key_windows: 0}"]


class Table(nn.Module):
    """A logit for each id and one value, whatever the position. Illegal logits are NaN."""

    def __init__(self):
        super().__init__()
        self.logits, self.value = (
            nn.Parameter(torch.zeros(len(NAMES))),
            nn.Parameter(torch.zeros(1)),
        )

    def forward(self, observations, masks):
        logits = self.logits.expand(len(masks), -1).masked_fill(masks == 0, torch.nan)
        return logits, self.value.expand(len(masks))

    def likes(self, name):
        return (self.logits[NAMES.index(name)] - self.logits[NAMES.index("pass")]).item()


def configured(*settings):
    return load_config(settings=[*TINY_RUN, *settings])


@pytest.fixture
def rollouts(monkeypatch):
    """The rollouts that PPO has collected."""
    collect, seen = PpoGames.collect, []
    monkeypatch.setattr(PpoGames, "collect", lambda *a: seen.append(collect(*a)) or seen[-1])
    return seen


def test_an_update_is_stock_maskable_ppos_on_the_same_games(rollouts):
    shape = "ppo={games: 4, steps: 48, batch_size: 256, epochs: 3, entropy_weight: 0.1}"
    config = configured(*PLAIN, shape, "ppo.learning_rate=0.3", "ppo.clip_range=0.02")
    torch.manual_seed(0)
    network = Mlp(layout())
    twin, start = copy.deepcopy(network), parameters_to_vector(network.parameters())
    learner, stock = Learner(config, network, ["players"]), Stock(config, twin, 0).model
    # Adam would hide a gradient of the wrong size.
    learner.optimiser = torch.optim.SGD(network.parameters())
    stock.policy.optimizer = torch.optim.SGD(stock.policy.parameters())
    _, scalars = Ppo(config, [learner], 0).step(0.0)
    (rollout,), buffer = rollouts, stock.rollout_buffer
    assert rollout.dones.any()
    assert scalars["clip_fraction"] > 0

    # All the seats are on one side, so the rows are in SB3's order: step by step, game by game.
    by_step = [
        np.asarray(array).reshape(48, 4, *array.shape[1:])
        for array in (rollout.observations, rollout.masks, rollout.actions, rollout.rewards)
    ]
    dones, starts = rollout.dones.reshape(48, 4), np.zeros(4, bool)
    assert not dones[-1].any()
    buffer.buffer_size = 47
    buffer.reset()
    with torch.no_grad():
        for step, (seen, masks, actions, rewards) in enumerate(zip(*by_step, strict=True)):
            rated = stock.policy.evaluate_actions(*map(torch.tensor, (seen, actions, masks)))
            if step < 47:
                buffer.add(seen, actions, rewards, starts, *rated[:2], action_masks=masks)
                starts = dones[step]
    buffer.compute_returns_and_advantage(rated[0], starts)
    stock.train()
    moved, expected = (parameters_to_vector(each.parameters()) - start for each in (network, twin))
    assert (moved - expected).norm() < 1e-3 * expected.norm()


@pytest.mark.parametrize("shared", [False, True])
def test_two_sides_at_once_each_learn_their_own_winning_move(shared):
    game = [f"position={json.dumps(INFECT_OR_LOSE)}", "preset=bioterrorist", "players=3"]
    shape = "ppo={games: 64, steps: 8, batch_size: 128, learning_rate: 0.1, gae_lambda: 1}"
    config = configured(*game, shape, "reward=outcome", "optimiser=adam")
    his = Table()
    theirs = his if shared else Table()
    learners = [Learner(config, theirs, ["players"]), Learner(config, his, ["bioterrorist"])]
    if shared:
        learners = [Learner(config, his, ["players", "bioterrorist"])]
    phase = Ppo(config, learners, 0)
    for _ in range(4):
        phase.step(0.0)
    assert his.likes("infect_locally") > 0.5
    assert theirs.likes("cure") > 0.5
    if not shared:  # Neither has learned from the other's decisions.
        assert his.logits[NAMES.index("cure")] == theirs.logits[NAMES.index("infect_locally")] == 0


def test_leaving_decisions_out_does_not_bias_the_gradient():
    chance = np.random.default_rng(0)
    advantages, log_probs = chance.normal(size=200_000), -chance.exponential(size=200_000)
    chances = ppo.learning_chances(advantages, log_probs, 0.3)
    kept = chance.random(len(chances)) < chances
    sizes = np.abs(advantages) * -np.expm1(log_probs)
    assert kept.mean() == pytest.approx(0.3, abs=0.02)
    assert sizes[kept].mean() > 1.3 * sizes.mean()
    weighted = (sizes * chances.mean() / chances)[kept].mean()
    assert weighted == pytest.approx(sizes.mean(), rel=0.02)


def test_the_logged_figures_are_those_of_the_games(rollouts):
    game = [f"position={json.dumps(CURE_OR_LOSE)}", "reward=outcome"]
    config, network = (
        configured(*game, *PLAIN, "ppo={games: 64, steps: 4, batch_size: 256}"),
        Table(),
    )
    with torch.no_grad():
        network.logits[[NAMES.index("pass"), NAMES.index("cure")]] = 30
    samples, scalars = Ppo(config, [Learner(config, network, ["players"])], 0).step(0.0)
    cured = np.mean(rollouts[0].actions == NAMES.index("cure"))
    assert samples == 256
    assert 0.4 < cured < 0.6
    expected = {"win_rate": cured, "return": 2 * cured - 1, "pass_share": 1 - cured}
    expected |= {"entropy": np.log(2), "kl": 0, "clip_fraction": 0, "explained_variance": 0}
    assert {name: scalars[name] for name in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("game", ["network.architecture=2", "game=dice"])
def test_in_bfloat16_an_update_starts_from_the_policy_that_played(monkeypatch, game):
    monkeypatch.setattr(ppo, "precision_of", lambda *_: torch.bfloat16)
    config = configured(game, "ppo={games: 4, steps: 4, batch_size: 64, keep_share: 1}")
    _, scalars = Ppo(config, [Learner(config, new_network(config), ["players"])], 0).step(0.0)
    assert scalars["kl"] < 1e-5


def test_the_policy_gets_only_observations_and_no_gradient_from_the_state_critic():
    config, network, widths = (
        configured("hands=private", "ppo.critic=state", *PLAIN),
        Table(),
        set(),
    )
    network.register_forward_pre_hook(lambda _, inputs: widths.add(inputs[0].shape[1]))
    learner = Learner(config, network, ["players"])
    before = parameters_to_vector(learner.critic.parameters())
    Ppo(config, [learner], 0).step(0.0)
    assert widths == {layout().size}
    assert not torch.equal(before, parameters_to_vector(learner.critic.parameters()))
    assert not set(learner.critic.parameters()) & set(network.parameters())
    assert set(learner.tensors()["latest"]) == {"logits", "value"}


def test_the_dice_game_has_no_state_critic():
    with pytest.raises(ConfigError, match="no secrets"):
        Learner(configured("game=dice", "ppo.critic=state"), Table(), ["players"])


def test_each_of_a_pools_agents_meets_each_learning_side():
    game = ["preset=bioterrorist", "players=3", "other_sides=[bioterrorist]"]
    pool = seatings(configured(*game, "ppo.pool=[self, heuristic]"), ["players", "bioterrorist"])
    assert [list(frozen) for frozen in pool] == [[], [], ["bioterrorist"], ["players"]]


def test_key_windows_take_their_share_of_each_entry():
    config = configured("mix=[{preset: lab, weight: 3}, {preset: solo, players: 1}]")
    entries = with_key_windows(config, 0.75).setup.resolve().entries
    found = [(each.options.mode, each.options.event_windows, each.weight) for each in entries]
    assert found == [
        *(("coop", "key", 2.25), ("coop", "all", 0.75)),
        *(("solo", "key", 0.75), ("solo", "all", 0.25)),
    ]


def test_muon_moves_a_hidden_matrix_equally_in_every_direction_and_the_rest_as_adam_does():
    torch.manual_seed(0)
    layer = nn.Linear(64, 32)
    matrix, bias = (weight.detach().clone() for weight in layer.parameters())
    layer.weight.grad = torch.randn(32, 64) * torch.linspace(0.1, 1, 32)[:, None]
    layer.bias.grad = torch.full((32,), 5.0)
    Muon([layer], torch.float32, lr=0.01).step()
    sizes = torch.linalg.svdvals(layer.weight.detach() - matrix) / (0.01 * 0.2 * 64**0.5)
    assert 0.6 < sizes.min() < sizes.max() < 1.3
    assert torch.allclose(layer.bias, bias - 0.01, atol=1e-6)
