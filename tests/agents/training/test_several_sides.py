"""Runs in which several sides learn at once, with a network each or with one between them."""

import json
import signal
from pathlib import Path

import pytest
import torch
from agent_examples import INFECT_OR_LOSE, TINY_RUN
from own_networks import Plain, tiny

from pandemic_agents import evaluate, load, load_network, train
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import Outcome, Validation, read_record
from pandemic_agents.checkpoints.tensors import read_tensors
from pandemic_agents.errors import DivergenceError
from pandemic_agents.training import trainer
from pandemic_agents.training.joint import JointRun
from pandemic_env import Game
from support.flags import set_flags

pytestmark = pytest.mark.usefixtures("one_thread", "no_charts")

# These games end within a few moves.
BOTH = {"preset": "bioterrorist", "position": INFECT_OR_LOSE, "other_sides": ["bioterrorist"]}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def phases(monkeypatch):
    """Replaces both phases by one that adds 1 to every weight, and lists who was in each."""
    opened = []

    class AddOne:
        def __init__(self, name, learners):
            opened.append((name, [learner.sides for learner in learners]))
            self.learners = learners

        def step(self, fraction):
            for learner in self.learners:
                for weight in learner.network.parameters():
                    weight.data += 1
            return 128, {}

        def close(self):
            pass

    monkeypatch.setattr(trainer.Run, "_make_phase", lambda _, name, own, seed: AddOne(name, own))
    return opened, AddOne


def latest(folder):
    return read_tensors(folder, read_record(folder))["latest"]["critic.bias"].item()


def test_the_sides_imitate_in_turn_and_then_share_one_ppo(phases):
    folder = train(network=Plain, settings=tiny(BOTH))
    players, him = ("players",), ("bioterrorist",)
    assert phases[0] == [("imitation", [players]), ("imitation", [him]), ("ppo", [players, him])]
    folders = folder, folder / "bioterrorist"
    for run, side in zip(folders, (*players, *him), strict=True):
        assert [point.samples for point in read_record(run).curve] == [0, 128, 256]
        assert json.loads((run / "evaluation.json").read_text())["side"] == side
    before = list(map(latest, folders))
    train(resume=True, network=Plain, settings={"ppo.samples": 256})
    assert list(map(latest, folders)) == pytest.approx([each + 1 for each in before])


def test_a_new_run_takes_each_sides_network_from_its_parent(phases):
    parent = train(network=Plain, settings=tiny(BOTH))
    child = train(network=Plain, settings=tiny(BOTH, {"start_from": parent, "seed": 1}))
    for side in ("", "bioterrorist"):
        assert read_record(child / side).parent == read_record(parent / side).digest
    his = load_network(child, side="bioterrorist", network=Plain)
    assert torch.equal(
        his.actor.bias, load(child / "bioterrorist", network=Plain).network.actor.bias
    )


def test_ctrl_c_in_a_rivals_imitation_saves_it(phases, monkeypatch):
    opened, phase = phases
    step = phase.step

    def interrupted(self, fraction):
        if len(opened) == 2:
            signal.raise_signal(signal.SIGINT)
        return step(self, fraction)

    monkeypatch.setattr(phase, "step", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(out="run", network=Plain, settings=tiny(BOTH, {"imitation.samples": 256}))
    assert read_record(Path("run/bioterrorist")).samples == 128
    train(out="run", resume=True, network=Plain)
    assert read_record(Path("run/bioterrorist")).imitation.samples == 256


def test_a_rival_that_diverges_stops_the_run_and_keeps_its_checkpoint(phases, monkeypatch):
    def spoil(self, fraction):
        self.learners[1].network.critic.bias.data.fill_(torch.nan)
        return 64, {}

    monkeypatch.setattr(phases[1], "step", spoil)
    with pytest.raises(DivergenceError, match="not all finite"):
        train(out="run", network=Plain, settings=tiny(BOTH, {"imitation.samples": 0}))
    assert abs(latest(Path("run/bioterrorist"))) < 1


def test_a_shared_network_learns_and_is_judged_as_each_side(phases, recwarn):
    folder = train(network=Plain, settings=tiny(BOTH, {"share_network": True}))
    sides = ("players", "bioterrorist")
    assert phases[0] == [("imitation", [sides]), ("ppo", [sides])]
    point = read_record(folder).curve[-1]
    assert (tuple(point.sides), point.games) == (sides, 2 + 2)
    assert point.wins == sum(each.wins for each in point.sides.values())
    his = json.loads((folder / "evaluation-bioterrorist.json").read_text())
    assert (his["side"], his["caveats"]) == ("bioterrorist", [])
    evaluate(folder, opponent=folder, games=1, network=Plain)
    assert (load(folder, network=Plain).sides, list(recwarn)) == (sides, [])


def test_a_shared_networks_score_counts_cures_for_the_players_and_against_him():
    def score(as_players, as_him):
        tied = {"games": 1, "wins": 0, "mean_return": 0}
        cures = {"players": as_players, "bioterrorist": as_him}
        sides = {side: Outcome(**tied, mean_cures=each) for side, each in cures.items()}
        point = Validation(**tied, mean_cures=2, phase="ppo", samples=0, seconds=0, sides=sides)
        return point.score("players")

    assert score(3, 1) > score(2, 2) > score(1, 3)


def test_only_the_listed_teams_learn():
    teams = ["preset=team", "players=6", "side=team_1", "other_sides=[players]"]
    run = JointRun.start(load_config(settings=[*TINY_RUN, *teams]), Path("run"))
    assert list(run.rivals) == ["team_0"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["preset=introductory"], "`other_sides` needs a rival side"),
        (["other_sides=[players]"], "lists `side` itself"),
        (["other_sides=[team_1]"], "team_1"),
        (["preset=team", "other_sides=[team_0]"], "is `side` itself in this game"),
        (["other_sides=[]", "share_network=true"], "needs `other_sides`"),
        (["other_sides=[]", "ppo.pool=[self]"], "needs `other_sides`"),
        (["league.generations=1"], "choose one"),
        (["rllib=true"], "remove `other_sides`"),
        (["sb3=true"], "sb3 trains one side"),
        (["other_sides=[]", "sb3=true", "rllib=true"], "choose one"),
        (["other_sides=[]", "sb3=true", "learners=2"], "one process"),
        (["other_sides=[]", "sb3=true", "optimiser=muon"], "`optimiser` must be adam"),
        (["other_sides=[]", "sb3=true", "ppo={games: 3, steps: 3, batch_size: 4}"], "one sample"),
        (["other_sides=[]", "rllib=true", "ppo.critic=state"], "must be observation"),
        (["other_sides=[]", "rllib=true", "curriculum.agent=heuristic"], "needs our own PPO"),
    ],
    ids=str,
)
def test_a_senseless_combination_is_refused(refused, settings, cause):
    given = dict(
        each.split("=", 1)
        for each in ["preset=bioterrorist", "other_sides=[bioterrorist]", *settings]
    )
    assert cause in refused("train", *set_flags(*map("=".join, given.items())))
    assert not Path("runs").exists()


@pytest.mark.slow
@pytest.mark.parametrize("shared", [False, True], ids=["a network each", "shared"])
def test_both_sides_learn_their_winning_move_from_each_other(shared):
    """He must infect. If he doesn't, the players' next action can cure and win."""
    ppo = {"ppo.samples": 16384, "ppo.games": 64, "ppo.learning_rate": 1e-2, "ppo.pool": ["self"]}
    small = {"network": {"city": 8, "trunk": 16, "action": 8}, "evaluation.validation_games": 30}
    rules = {"share_network": shared, "imitation.samples": 0, "reward": "outcome"}
    folder = train(settings=tiny(BOTH, ppo, small, rules))
    game = Game.from_position(INFECT_OR_LOSE, "bioterrorist")
    view = game.view(game.agent)
    assert (
        view.describe(load(folder if shared else folder / "bioterrorist")(view)) == "infect_locally"
    )

    def idle(view):
        return next(action for action in view.legal_actions() if view.describe(action) == "pass")

    assert {row.reason for row in evaluate(folder, games=9, opponent=idle)} == {"cured"}
