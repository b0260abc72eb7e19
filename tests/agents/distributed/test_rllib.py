"""The `rllib` config. Each test has a machine of its own, and `host.call` runs a function there."""

import json
import os
import signal
from contextlib import closing
from pathlib import Path

import pytest
from agent_examples import CURE_OR_LOSE, INFECT_OR_LOSE, TINY_RUN
from hosts import EVALUATE, TRAIN, contacts, traced, wait_until

from pandemic_agents import evaluate, load, summarise, use_ray
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.settings.setups import Setup
from pandemic_env import Game
from support.board import BLUE, YELLOW
from support.flags import set_flags

pytestmark = pytest.mark.slow

SMALL = [*TINY_RUN, "imitation.samples=0"]
QUICK_LEARNER = "ppo={samples: 6144, games: 16, steps: 16, batch_size: 64, learning_rate: 1e-2}"
MIX = "mix=[{players: 2}, bioterrorist, {preset: team, players: 6, expansions: on_the_brink}]"


def flags(*settings):
    return ["--config", "rllib", *set_flags(*settings)]


def unlucky_run(settings, is_right):
    """A new run from the first seed whose random weights happen on no side's winning move."""
    from pandemic_agents.training.rllib.run import RllibRun

    for seed in range(20):
        config = load_config("rllib", [*SMALL, QUICK_LEARNER, *settings, f"seed={seed}"])
        run = RllibRun.start(config, Path(str(seed)))
        if not any(is_right(run.folder)):
            return run
    raise AssertionError("every seed starts with a winning move")


def learn_to_cure():
    def wins(folder):
        return [summarise(evaluate(folder, games=20, position=CURE_OR_LOSE)).wins]

    game = ["preset=introductory", "players=2", f"position={json.dumps(CURE_OR_LOSE)}"]
    run = unlucky_run([*game, "reward=outcome"], wins)
    run.train()
    run.folder.rename("learnt")


def test_it_finds_the_one_winning_move_and_the_command_evaluates_its_network(host):
    host.call(learn_to_cure)
    host.run(*EVALUATE, "--agent", "learnt", "--games", 20, "--json", "result.json")
    assert json.loads((host.folder / "result.json").read_text())["wins"] == 20


def learn_on_both_sides():
    """He moves first and must infect. If he doesn't, the players' next action can cure and win."""

    def right_moves(folder):
        start = Game.from_position(INFECT_OR_LOSE, "bioterrorist")
        view = start.view(start.agent)
        his_move = view.describe(load(folder / "bioterrorist")(view))
        passive = evaluate(folder, "bioterrorist", games=10, opponent=idle, position=INFECT_OR_LOSE)
        return [his_move == "infect_locally", summarise(passive).wins == 10]

    def idle(view):
        return next(action for action in view.legal_actions() if view.describe(action) == "pass")

    game = [f"position={json.dumps(INFECT_OR_LOSE)}", "reward=outcome", "workers=2"]
    run = unlucky_run([*game, "evaluation.validation_games=30"], right_moves)
    run.train()
    assert right_moves(run.folder) == [True, True]


def test_each_side_finds_its_own_winning_move_against_the_other(host):
    host.call(learn_on_both_sides)


def test_every_side_of_a_mix_gets_a_run_folder_and_the_run_resumes(host):
    settings = [*TINY_RUN, "preset=null", "options={players: 4}", MIX, "ppo.steps=64"]
    log = host.scratch / "calls"
    host.run(*traced(log), *TRAIN, *flags(*settings, "workers=2"), "--out", "run")
    run = host.folder / "run"
    folders = [run, *(run / side for side in ("bioterrorist", "team_1", "team_2"))]
    before = [read_record(folder) for folder in folders]
    assert [[point.phase for point in record.curve] for record in before] == [
        ["imitation", "imitation", "ppo"]
    ] * 4
    assert {path.suffix for path in run.glob("team_1/[!.]*.*")} == {".json", ".safetensors", ".png"}
    assert {address for _, _, address in contacts(log)} - {"::1"} == {"127.0.0.1"}
    assert not (host.scratch / "home/ray_results").exists()

    host.run(*TRAIN, "--resume", "--out", "run", "--set", "ppo.samples=1500", "--set", "workers=1")
    for folder, old in zip(folders, before, strict=True):
        new = read_record(folder)
        assert new.ppo.samples >= 1500 > old.ppo.samples
        assert new.digest != old.digest
    _, errors = host.run(*EVALUATE, "--agent", "run", "--seat", "team_1=run/team_1", "--games", 9)
    assert not errors


def test_the_dice_game_trains(host):
    dice = ["game=dice", "preset=introductory", "players=2", "ppo.steps=64"]
    host.run(*TRAIN, *flags(*SMALL, *dice), "--out", "run")
    result = json.loads((host.folder / "run/evaluation.json").read_text())
    assert (result["options"]["game"], result["failed"]) == ("dice", 0)


def train_the_users_class():
    from own_networks import Awkward, tiny

    from pandemic_agents import train
    from pandemic_agents.checkpoints.tensors import read_tensors
    from pandemic_agents.settings.own_code import CodeName
    from pandemic_agents.training.joint import JointRun

    settings = tiny({"imitation.samples": 0, "ppo.steps": 64, "workers": 2})
    config = load_config("rllib", settings | {"network.module": CodeName.of(Awkward)})
    before = JointRun.start(config, Path("before")).folder  # The same seed, so the same weights.
    folder = train("rllib", network=Awkward, settings=settings)
    for side in ("", "bioterrorist"):
        old, new = (read_tensors(run / side, read_record(run / side)) for run in (before, folder))
        assert not old["latest"]["actor.weight"].equal(new["latest"]["actor.weight"])
        assert old["latest"]["frozen.weight"].equal(new["latest"]["frozen.weight"])


def test_it_trains_the_users_class_on_both_sides(host):
    host.call(train_the_users_class)


def watch_the_runners():
    import torch

    from pandemic_agents.training.rllib.ppo import MultiAgentPpo
    from pandemic_agents.training.rllib.run import RllibRun

    def ask(question):
        return ppo.algorithm.env_runner_group.foreach_env_runner(question, local_env_runner=False)

    def runners_with_current_weights():
        held = ask(lambda runner: runner.module["players"].network.state_dict())
        own = run.network.state_dict()
        return sum(all(torch.equal(weights[name], own[name]) for name in own) for weights in held)

    run = RllibRun.start(load_config("rllib", SMALL), Path("run"))
    learners = [run.learner, run.rivals["bioterrorist"].learner]
    with use_ray("local", 2), closing(MultiAgentPpo(run.config, learners, 0)) as ppo:
        assert runners_with_current_weights() == 2
        ppo.step(0.0)
        assert len(run.learner.optimiser.state) == len(list(run.network.parameters()))
        pids = ask(lambda runner: os.getpid())
        os.kill(pids[0], signal.SIGKILL)
        wait_until(
            lambda: ppo.step(0.0)[0] and len(set(ask(lambda _: os.getpid())) - {pids[0]}) == 2
        )
        wait_until(lambda: runners_with_current_weights() == 2)


def test_the_runners_have_the_run_s_weights_and_are_replaced_if_they_die(host):
    host.call(watch_the_runners)


def deal_on_two_runners():
    from ray.rllib.env.env_context import EnvContext

    from pandemic_agents.provenance.fingerprint import fingerprint
    from pandemic_agents.training.rllib.env import RllibEnv

    def deal(runner):
        env = RllibEnv(EnvContext({"setup": Setup(), "sources": fingerprint()}, runner))
        env.reset(seed=5)
        return env.env.game.position()

    assert deal(1) == deal(1) != deal(2)


def test_two_runners_given_one_seed_deal_different_games(host):
    host.call(deal_on_two_runners)


def deal_past_finished_games():
    from ray.rllib.env.env_context import EnvContext

    from pandemic_agents.provenance.fingerprint import fingerprint
    from pandemic_agents.training.rllib.env import RllibEnv

    # No action is left, and the Infect step may strike a full city.
    full = {city: {"blue": 3} for city in BLUE[:7]} | {city: {"yellow": 3} for city in YELLOW[:7]}
    pawns = [{"role": role, "city": "tokyo"} for role in ("scientist", "researcher")]
    risky = {"players": pawns, "cubes": full, "outbreaks": 7, "actions_left": 0}
    assert any(Game.from_position(risky, seed=seed).result for seed in range(10))
    env = RllibEnv(EnvContext({"setup": Setup(position=risky), "sources": fingerprint()}, 1))
    for seed in range(20):
        (observation,) = env.reset(seed=seed)[0].values()
        assert observation["action_mask"].any()


def test_a_game_that_ends_before_anyone_decides_is_dealt_again(host):
    host.call(deal_past_finished_games)


def test_ctrl_c_saves_every_side_and_stops_ray(host):
    endless = flags(*SMALL, "workers=2", "ppo={samples: 1e5, validations: 1000}")
    command = host.start("--default-signal=INT", *TRAIN, *endless, start_new_session=True)
    run = host.folder / "runs/rllib"
    wait_until((run / "curve.png").exists)
    os.killpg(command.pid, signal.SIGINT)
    _, errors = command.communicate(timeout=120)
    assert (command.returncode, "--resume" in errors) == (130, True), errors
    assert read_record(run).ppo == read_record(run / "bioterrorist").ppo
    wait_until(lambda: not host.processes(), 20)
