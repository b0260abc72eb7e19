"""Where the arithmetic runs, and in what precision."""

from contextlib import closing
from functools import partial

import numpy as np
import pytest
import torch
from agent_examples import TINY_RUN
from pretend_gpu import pretend_gpu
from torch._dynamo.testing import CompileCounter

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.networks.layers import look_up
from pandemic_agents.networks.policy import new_network
from pandemic_agents.training import hardware, imitation, ppo_games
from pandemic_agents.training.games import sample_positions
from pandemic_agents.training.imitation import Imitation
from pandemic_agents.training.learner import Learner
from pandemic_agents.training.ppo import Ppo

pytestmark = pytest.mark.usefixtures("one_thread")

CPU, GPU = torch.device("cpu"), torch.device("cuda")
SECOND = "network.architecture=2"
MIX = "mix=[introductory, hinterlands, {preset: bioterrorist, players: 3}]"


@pytest.mark.parametrize(
    ("wanted", "device", "present", "precision"),
    [
        (True, CPU, True, torch.bfloat16),
        (True, CPU, False, torch.float32),
        (False, CPU, True, torch.float32),
        (True, GPU, True, torch.bfloat16),
        (True, GPU, False, torch.float32),
    ],
)
def test_bfloat16_needs_the_config_and_the_hardware(
    monkeypatch, wanted, device, present, precision
):
    monkeypatch.setattr(hardware, "cpu_has_bfloat16", lambda: present)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: present)
    config = load_config(settings=[f"bfloat16={wanted}"])
    assert hardware.precision_of(config, device) == precision


def test_the_pretend_gpu_refuses_what_a_real_one_would():
    with pretend_gpu() as device:
        there = torch.ones(2, device=device)
        assert (2 * there).cpu().tolist() == [2, 2]
        with pytest.raises(RuntimeError, match="two devices"):
            there + torch.ones(2)
        with pytest.raises((RuntimeError, TypeError)):
            there.numpy()


@pytest.mark.parametrize("phase", [Imitation, Ppo])
@pytest.mark.parametrize("game", [[MIX], ["game=dice"], [MIX, SECOND, "ppo.critic=state"]], ids=str)
def test_each_phase_keeps_its_tensors_on_the_networks_device(phase, game):
    brief = ["ppo={steps: 2, batch_size: 16}", "imitation={passes: 0.5}"]
    config = load_config(settings=[*TINY_RUN, *brief, *game])
    network = new_network(config)
    before = next(network.parameters()).clone()
    with pretend_gpu() as device:
        learner = Learner(config, network, ["players"])
        for module in filter(None, [network, learner.critic]):
            module.to(device)
        learner.optimiser = torch.optim.Adam(learner.parameters())
        phase(config, [learner], 0).step(0.0)
        after = next(network.parameters()).cpu()
    assert after.isfinite().all()
    assert not torch.equal(before, after)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["board", "dice"])
@torch.no_grad()
def test_another_number_of_legal_actions_does_not_compile_the_network_again(game):
    torch.compiler.reset()
    config, counter = load_config(settings=[f"game={game}"]), CompileCounter()
    network = torch.compile(new_network(config), backend=counter)
    observations, masks = map(torch.tensor, sample_positions(config))
    network(observations, masks)
    compiled = counter.frame_count
    network(observations, torch.ones_like(masks))
    assert counter.frame_count == compiled > 0


def learner_on(device, config):
    network = new_network(config)
    learner = Learner(config, network, ["players"])
    network.to(device)
    learner.optimiser = torch.optim.Adam(learner.parameters())
    return learner


def test_the_one_learner_of_a_gpu_shares_the_teachers_work_among_all_the_cores(monkeypatch):
    rounds = []
    monkeypatch.setattr(imitation, "spread", lambda _, jobs, workers: rounds.append(jobs))
    config = load_config(settings=["workers=16", "imitation.memory=1", TINY_RUN[1]])
    with pretend_gpu() as device:
        for each in (device, CPU):
            Imitation(config, [learner_on(each, config)], 0)._start_round(0.0)
    assert [len(jobs) for jobs in rounds] == [16, 1]
    for jobs in rounds:
        assert sum(job.games * job.steps for job in jobs) == config.imitation.round_samples
        assert len({job.seed for job in jobs}) == len(jobs)


def test_a_gpu_sums_the_gradient_of_a_tables_row_in_float32():
    """In bfloat16, a sum of ones stops growing at 256."""
    with pretend_gpu() as device:
        table = torch.zeros(2, 1, device=device, requires_grad=True)
        rows = look_up(table, torch.zeros(1001, dtype=torch.int64, device=device), torch.bfloat16)
        rows.sum().backward()
        assert rows.dtype == torch.bfloat16
        assert table.grad.tolist() == [[1001], [0]]


@pytest.mark.slow
def test_the_gpu_config_compiles_and_learns_from_two_batches_with_workers(monkeypatch):
    """All of the GPU path that a CPU can run. It fails if compiling never settles."""
    monkeypatch.setattr(ppo_games, "_batches_and_workers", lambda *_: (2, 2))
    compile_ = partial(torch.compile, backend="aot_eager")
    monkeypatch.setattr(torch._dynamo.config, "fail_on_recompile_limit_hit", True)
    monkeypatch.setattr(torch, "compile", compile_)
    shape = "ppo={games: 16, steps: 4, batch_size: 16}"
    config = load_config("gpu", ["device=cpu", MIX, shape, "opponent=random"])
    with closing(Ppo(config, [Learner(config, new_network(config), ["players"])], 0)) as phase:
        assert all(np.isfinite(list(phase.step(done / 4)[1].values())).all() for done in range(4))


@pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")
def test_cuda_is_refused_where_there_is_no_gpu(refused):
    assert "use --device cpu" in refused("train", "--device", "cuda")
