"""Our quicker PPO learns what stock MaskablePPO would."""

import copy

import numpy as np
import pytest
import torch
from agent_examples import CURE_OR_LOSE, TINY_RUN
from gymnasium import spaces
from torch.nn.utils import parameters_to_vector

from pandemic_agents.checkpoints.config import load_config, make_config
from pandemic_agents.networks.choices import Choices
from pandemic_agents.networks.policy import new_network
from pandemic_agents.training import hardware
from pandemic_agents.training.games import side_batch, stream_seed
from pandemic_agents.training.ppo import Ppo
from pandemic_agents.training.rollout import Decisions, Rollout
from pandemic_env import Batch, layout
from timing.stock_ppo import Mlp, Stock

pytestmark = pytest.mark.usefixtures("one_thread")

SETTINGS = [*TINY_RUN, "ppo={games: 4, steps: 48, batch_size: 64, epochs: 2, entropy_weight: 0.1}"]


def plain_descent(module):
    """Adam would hide a gradient of the wrong size."""
    return torch.optim.SGD(module.parameters())


def replay_into(stock, config, rollout):
    """Fill SB3's buffer with the games of our rollout, as its own policy rates them."""
    buffer, policy = stock.rollout_buffer, stock.policy
    games = side_batch(config, config.ppo.games, 0)
    (observations, masks), starts = games.reset(), np.zeros(config.ppo.games, bool)
    for actions in rollout.actions[..., 0]:
        values, odds, _ = policy.evaluate_actions(
            *map(torch.tensor, (observations, actions, masks))
        )
        *after, rewards, dones = games.step(actions)
        buffer.add(observations, actions, rewards, starts, values, odds, action_masks=masks)
        (observations, masks), starts = after, dones
    buffer.compute_returns_and_advantage(policy.predict_values(torch.tensor(observations)), starts)


@pytest.mark.parametrize("make", [new_network, lambda _: Mlp()], ids=["board", "mlp"])
def test_an_update_is_stock_maskable_ppos_on_the_same_games(make):
    config = load_config(settings=[*SETTINGS, "bfloat16=false", "ppo.learning_rate=0.01"])
    torch.manual_seed(0)
    network = make(config)
    twin, start = copy.deepcopy(network), parameters_to_vector(network.parameters())
    ours, stock = Ppo(config, network, plain_descent(network), 0), Stock(config, twin, 0).model
    stock.policy.optimizer = plain_descent(stock.policy)
    ours.play()
    with torch.no_grad():
        replay_into(stock, config, ours.rollout)
    assert stock.rollout_buffer.episode_starts.any()
    for model in (ours.model, stock):
        np.random.seed(0)  # noqa: NPY002
        model.train()
    moved, expected = (parameters_to_vector(each.parameters()) - start for each in (network, twin))
    assert (moved - expected).norm() < 1e-3 * expected.norm()


@pytest.mark.parametrize("side", ["players", "bioterrorist"])
def test_games_that_go_at_their_own_pace_are_kept_as_if_they_had_gone_in_step(side):
    """The heuristic has no chance in it, so a game is the same whenever its moves are made."""
    settings = [*TINY_RUN, f"side={side}", "ppo={games: 3, steps: 80}", "workers=1"]
    config = load_config("bioterrorist", settings)
    torch.manual_seed(0)
    network = new_network(config)
    ppo = Ppo(config, network, plain_descent(network), 0)
    ppo.play()
    kept, games = ppo.rollout, side_batch(config, 3, stream_seed(0, "table", 0))
    games.reset()
    first = np.ones(3, bool)  # Later deals depend on the order in which games end.
    for step in range(79):
        legal = games.batch.observe()[1].argmax(axis=1)
        _, _, rewards, dones = games.step(np.where(first, kept.actions[step, :, 0], legal))
        if step:  # A SideBatch also pays the first decision for what came before it.
            assert kept.rewards[step, first] == pytest.approx(rewards[first])
        assert (kept.episode_starts[step + 1] == dones)[first].all()
        first &= ~dones
    assert not first.all()


@pytest.mark.parametrize("game", ["game=board", "game=dice"])
def test_in_bfloat16_an_update_starts_from_the_odds_that_were_played(monkeypatch, game):
    monkeypatch.setattr(hardware, "cpu_has_bfloat16", lambda: True)
    config = load_config(settings=[*TINY_RUN, game])
    network = new_network(config)
    ppo = Ppo(config, network, plain_descent(network), 0)
    ppo.play()
    (batch,) = ppo.rollout.get()
    values, odds, _ = ppo.model.policy.evaluate_actions(*batch[:2], batch.action_masks)
    assert (batch.observations.table.dtype, odds.dtype) == (torch.bfloat16, torch.float32)
    assert torch.allclose(odds, batch.old_log_prob, atol=2e-3)
    assert torch.allclose(values, batch.old_values, atol=2e-3)


def test_a_rollout_holds_steps_with_and_without_hinterlands():
    network, cpu = new_network(load_config()), torch.device("cpu")
    rollout = Rollout(3, None, spaces.Discrete(layout().actions), cpu, n_envs=2)
    for preset in ("standard", "hinterlands", "standard"):
        observations, masks = Batch(preset, size=2, seed=int(rollout.taken[0])).reset()
        seen = network.glance(torch.tensor(observations))
        values = network.weigh(seen, Choices.of(masks, cpu))[1].detach()
        rollout.keep(np.arange(2), Decisions(seen, masks, 0, False, values, values))
    (batch,) = rollout.get()
    assert torch.allclose(network.value_of(batch.observations), batch.old_values, atol=1e-6)


@pytest.mark.parametrize(
    ("games", "steps", "batch_size", "sizes"),
    [(3, 3, 8, [9]), (3, 3, 2, [2, 2, 2, 3]), (2, 5, 4, [4, 4, 2]), (2, 1, 8, [2])],
)
def test_no_minibatch_has_one_sample_and_none_is_left_out(games, steps, batch_size, sizes):
    settings = f"ppo={{games: {games}, steps: {steps}, batch_size: {batch_size}}}"
    config = load_config(settings=[*TINY_RUN, settings])
    network = new_network(config)
    ppo = Ppo(config, network, plain_descent(network), 0)
    ppo.step(0.0)
    assert parameters_to_vector(network.parameters()).isfinite().all()
    assert [len(batch.actions) for batch in ppo.rollout.get(batch_size)] == sizes


def test_the_logged_return_and_win_rate_are_of_whole_games():
    config = make_config({"position": CURE_OR_LOSE}, [*TINY_RUN, "ppo.steps=16"])
    torch.manual_seed(0)
    network = new_network(config)
    _, scalars = Ppo(config, network, plain_descent(network), 0).step(0.0)
    assert 0 < scalars["win_rate"] < 1
    assert scalars["return"] == pytest.approx(2 * scalars["win_rate"] - 1)
