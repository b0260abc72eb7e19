import math

import numpy as np
import pytest
import torch
from agent_examples import CURE_OR_LOSE, INFECT_OR_LOSE, TINY_RUN
from sb3_contrib import MaskablePPO
from torch import nn

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.checkpoints.tensors import read_tensors
from pandemic_agents.errors import DivergenceError
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.sb3 import Sb3Ppo
from pandemic_env import layout
from support.flags import set_flags

pytestmark = pytest.mark.usefixtures("one_thread")

PPO = {"games": 8, "steps": 8, "batch_size": 32, "epochs": 1, "learning_rate": 0.1}


class Table(nn.Module):
    """One logit for each action and one value, whatever it observes. It keeps what it is given."""

    def __init__(self, layout):
        super().__init__()
        self.logits = nn.Parameter(torch.zeros(layout.actions))
        self.value = nn.Parameter(torch.zeros(1))
        self.calls = []

    def forward(self, observations, masks):
        self.calls.append((observations, masks))
        return self.logits.expand(len(masks), -1), self.value.expand(len(masks))


def phase_with(kind=Table, seed=0, ppo=None, **settings):
    config = load_config("sb3", {"ppo": PPO | (ppo or {}), "bfloat16": False} | settings)
    learner = Learner(config, kind(layout(config.game)), [config.side])
    return Sb3Ppo(config, [learner], seed), learner


def action(name):
    return layout().action_names.index(name)


def test_the_algorithm_is_stock_and_has_the_configs_settings():
    phase, learner = phase_with(ppo={"gae_lambda": 0.7, "entropy_weight": 0.03, "clip_range": 0.1})
    model = phase.model
    assert type(model) is MaskablePPO
    assert (model.n_envs, model.n_steps, model.batch_size, model.n_epochs) == (8, 8, 32, 1)
    assert (model.gae_lambda, model.ent_coef, model.clip_range(1)) == (0.7, 0.03, 0.1)
    assert list(model.policy.parameters()) == learner.parameters()


@pytest.mark.parametrize(
    ("settings", "winning"),
    [
        ({"position": CURE_OR_LOSE}, "cure"),
        (
            {"position": INFECT_OR_LOSE, "preset": "bioterrorist", "side": "bioterrorist"},
            "infect_locally",
        ),
    ],
)
def test_it_learns_the_only_winning_move(settings, winning):
    phase, learner = phase_with(reward="outcome", opponent=None, **settings)
    for _ in range(12):
        phase.step(0.0)
    names = layout().action_names
    assert winning in names[learner.network.logits.argmax()]


@pytest.mark.parametrize("game", ["board", "dice"])
def test_the_network_gets_the_games_own_bytes_and_the_masks_that_go_with_them(game):
    phase, learner = phase_with(game=game)
    phase.step(0.0)
    calls = learner.network.calls
    assert {(seen.dtype, masks.dtype) for seen, masks in calls} == {(torch.uint8, torch.int8)}
    # Eight steps, then the values of the positions reached, then two minibatches.
    acting, last, minibatches = calls[:8], calls[8], calls[9:]
    for given, expected in zip(last, phase.model.env.batch.observe(), strict=True):
        assert np.array_equal(given, expected)

    def rows(calls):
        return sorted(bytes(row) for call in calls for row in np.hstack(call).astype(np.uint8))

    assert rows(minibatches) == rows(acting)


def test_the_scalars_of_a_uniform_policy():
    """The Medic has one action left, and may pass, cure, drive, or fly to one of five cities."""
    phase, learner = phase_with(position=CURE_OR_LOSE, reward="outcome", ppo={"games": 128})
    samples, scalars = phase.step(1.0)  # The learning rate has fallen to zero.
    assert samples == 128 * 8
    assert not learner.network.logits.any()
    legal = torch.cat([masks for _, masks in learner.network.calls[:8]]).sum(dim=1)
    assert scalars["entropy"] == pytest.approx(legal.log().mean().item(), rel=1e-4)
    assert scalars["pass_share"] == pytest.approx(1 / 10, abs=0.04)
    assert scalars["return"] == pytest.approx(2 * scalars["win_rate"] - 1)
    assert scalars["kl"] == scalars["clip_fraction"] == scalars["explained_variance"] == 0
    assert math.isfinite(scalars["policy_loss"])
    assert 0 < scalars["value_loss"] <= 1


def test_dropout_does_not_make_the_policy_differ_from_the_one_that_acted():
    class WithDropout(Table):
        def forward(self, observations, masks):
            logits, values = super().forward(observations, masks)
            return nn.functional.dropout(logits + 1, 0.5, self.training), values

    phase, _ = phase_with(WithDropout)
    assert phase.step(1.0)[1]["kl"] == 0


def test_the_logits_of_illegal_actions_are_never_read():
    class Careless(Table):
        def forward(self, observations, masks):
            logits, values = super().forward(observations, masks)
            return logits.masked_fill(masks == 0, math.nan), values

    (careless, one), (careful, other) = phase_with(Careless), phase_with()
    for phase in (careless, careful):
        phase.model.set_random_seed(0)
        phase.step(0.0)
    assert torch.equal(one.network.logits, other.network.logits)


@pytest.mark.parametrize("name", ["logits", "value"])
def test_an_output_that_is_not_a_number_is_reported(name):
    phase, learner = phase_with()
    getattr(learner.network, name).data.fill_(math.nan)
    with pytest.raises(DivergenceError, match="not finite"):
        phase.step(0.0)


def test_it_steps_the_learners_own_optimiser_with_a_falling_rate_and_entropy_weight():
    phase, learner = phase_with(ppo={"entropy_weight": 0.04})
    for steps, fraction in enumerate((0.0, 0.75), 1):
        phase.step(fraction)
        assert learner.optimiser.param_groups[0]["lr"] == pytest.approx(0.1 * (1 - fraction))
        assert phase.model.ent_coef == pytest.approx(0.04 * (1 - fraction))
        assert learner.optimiser.state[learner.network.logits]["step"] == 2 * steps


def test_a_seed_repeats():
    def logits(seed):
        phase, learner = phase_with(seed=seed)
        phase.step(0.0)
        return learner.network.logits

    assert torch.equal(logits(1), logits(1))
    assert not torch.equal(logits(1), logits(2))


def test_the_opponent_plays_the_other_side(monkeypatch):
    sides = set()

    def opponent(view):
        sides.add(view.side)
        return view.legal_actions()[0]

    monkeypatch.setattr("agent_examples.noting_sides", opponent, raising=False)
    phase, _ = phase_with(preset="bioterrorist", opponent="agent_examples:noting_sides")
    phase.step(0.0)
    assert sides == {"bioterrorist"}


@pytest.mark.usefixtures("no_charts")
def test_a_run_is_evaluated_and_resumes_with_its_optimisers_state(command, tmp_path):
    folder = tmp_path / "run"

    def steps_taken():
        optimiser = read_tensors(folder, read_record(folder))["optimiser"]
        return max(tensor.item() for name, tensor in optimiser.items() if name.endswith("/step"))

    flags = set_flags(*TINY_RUN, "imitation.samples=0")
    code, _, errors = command("train", "--config", "sb3", "--out", folder, *flags)
    assert code == 0, errors
    assert steps_taken() == 128 / 32
    code, _, errors = command("train", "--resume", "--out", folder, "--set", "ppo.samples=192")
    assert code == 0, errors
    assert steps_taken() == 192 / 32
    assert [point.samples for point in read_record(folder).curve] == [0, 128, 192]
    assert (folder / "evaluation.json").exists()
    assert not [path for path in folder.rglob("*") if path.suffix in (".zip", ".pkl", ".pt")]
