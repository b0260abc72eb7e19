"""What only a real CUDA GPU can show. Without one, every test here is skipped."""

from contextlib import closing
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
import torch
from agent_examples import TINY_RUN

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.networks.architectures import built_in_network, default_network
from pandemic_agents.networks.legal import MaskedCategorical
from pandemic_agents.networks.policy import new_network
from pandemic_agents.training.hardware import autocast
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.ppo import Ppo
from pandemic_env import Batch, random_actions
from pandemic_env.board.options import PRESETS
from support.flags import set_flags

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA GPU"),
    pytest.mark.usefixtures("one_thread"),
]

CPU, GPU = torch.device("cpu"), torch.device("cuda:0")
MIX = "mix=[introductory, hinterlands, {preset: bioterrorist, players: 3}]"
SECOND = "network={architecture: 2, city: 16, trunk: 32, action: 16}"


def positions(game, count, seed=0, history=0):
    mix = [*PRESETS, {"players": 2}] if game == "board" else None
    batch = Batch(size=count, seed=seed, game=game, mix=mix, history=history)
    (observations, masks), chance = batch.reset(), np.random.default_rng(seed)
    for _ in range(20):
        observations, masks, _, _ = batch.step(random_actions(masks, chance))
    return torch.tensor(observations), torch.tensor(masks)


def new(game, architecture=2, history=0):
    torch.manual_seed(0)
    return built_in_network(game, default_network(game, architecture), history)


def results(network, observations, masks, device, precision):
    """The log-probability of each row's first legal action, its value, and the gradients."""
    network, masks = deepcopy(network).to(device), masks.to(device)
    with autocast(device, precision):
        logits, values = network(observations.to(device), masks)
    log_probs = MaskedCategorical(logits, masks).log_prob(masks.argmax(dim=1))
    (log_probs + values).mean().backward()
    weights = network.named_parameters()
    gradients = {name: weight.grad.cpu() for name, weight in weights if weight.grad is not None}
    return log_probs.detach().cpu(), values.detach().cpu(), gradients


@pytest.mark.parametrize(
    ("game", "architecture", "history"),
    [("board", 1, 0), ("board", 2, 0), ("board", 2, 4), ("dice", 2, 0)],
)
def test_a_network_gives_the_outputs_and_gradients_that_it_does_on_the_cpu(
    game, architecture, history
):
    network, seen = new(game, architecture, history), positions(game, 4096, history=history)
    *outputs, gradients = results(network, *seen, CPU, torch.float32)
    for precision, error, share in [(torch.float32, 1e-4, 0.01), (torch.bfloat16, 0.03, 0.15)]:
        *found, own = results(network, *seen, GPU, precision)
        torch.testing.assert_close(found, outputs, atol=error, rtol=0)
        for name, gradient in gradients.items():
            assert (own[name] - gradient).norm() <= share * gradient.norm() + error / 100, name


@pytest.mark.parametrize(
    "game", [["players=2"], ["preset=bioterrorist", "players=3", "opponent=pretrained"]], ids=str
)
def test_the_update_sees_the_policy_that_acted_on_batches_with_workers(game):
    """A row that was overwritten on its way to the GPU would have another log-probability."""
    sizes = "ppo={games: 1024, steps: 8, batch_size: 512, learning_rate: 1e-12, critic: state}"
    config = load_config("gpu", [*game, sizes, "workers=3", "bfloat16=false", "compile=false"])
    learner = Learner(config, new_network(config).to(GPU), ["players"])
    with closing(Ppo(config, [learner], 0)) as phase:
        for _ in range(2):
            assert abs(phase.step(0.0)[1]["kl"]) < 1e-6


@pytest.mark.parametrize("game", [[MIX], ["game=dice"], [MIX, SECOND, "ppo.critic=state"]], ids=str)
def test_a_run_trains_and_resumes_on_a_gpu_and_then_on_the_cpu(command, game):
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    assert command("train", *set_flags(*TINY_RUN, *game), "--device", "cuda")[0] == 0
    assert torch.cuda.max_memory_allocated() > before
    for device, samples in [("cuda", 192), ("cpu", 256)]:
        more = ["--device", device, "--set", f"ppo.samples={samples}"]
        assert command("train", "--resume", *more)[0] == 0
        assert read_record(Path("runs/default")).ppo.samples == samples
