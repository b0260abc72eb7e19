"""Agents that are named with arguments, as in `module:Class(temperature=0.5)`."""

import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from agent_examples import CURE_OR_LOSE, TINY_RUN

from pandemic_agents import evaluate, load, load_results, summarise
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.errors import AgentError
from pandemic_agents.settings.agent_names import is_named_agent
from pandemic_agents.training.trainer import Run
from support.flags import set_flags

SOURCE = """
made = []
USUAL = "pass"


class Prefers:
    def __init__(self, word="pass", *others, **named):
        made.append((word, others, named))
        self.word = word

    def __call__(self, view):
        legal = view.legal_actions()
        return next((each for each in legal if view.describe(each) == self.word), legal[0])


def usual(times):
    return Prefers(USUAL)


def plain(view, temperature=1):
    return view.legal_actions()[0]


number = 3
"""
CURER, PASSER = "tuned:Prefers(word='cure', at='a=b, c:d')", "tuned:Prefers(word='pass')"


@pytest.fixture(autouse=True)
def module(tmp_path, monkeypatch):
    """In `CURE_OR_LOSE`, the policy that prefers `cure` wins, and one that prefers `pass` loses."""
    from pandemic_agents.registry.loading import _load_once

    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    Path("tuned.py").write_text(SOURCE)
    Path("puzzle.json").write_text(json.dumps(CURE_OR_LOSE))
    Path("suite.yaml").write_text("games: 2\nscenarios: [{name: last, position: puzzle.json}]")
    yield
    sys.modules.pop("tuned", None)
    _load_once.cache_clear()


def test_every_kind_of_literal_reaches_the_class():
    load("tuned:Prefers('a)', -1, 1e-3, on=True, off=None, sizes=(1, [2]), by={'é': {3}}, )")
    named = {"on": True, "off": None, "sizes": (1, [2]), "by": {"é": {3}}}
    assert sys.modules["tuned"].made == [("a)", (-1, 0.001), named)]


def test_a_name_may_be_longer_than_a_files():
    assert load(f"tuned:Prefers({'x' * 300!r})").word == "x" * 300


def test_a_function_with_arguments_makes_the_policy_and_so_may_our_classes():
    assert load("tuned:usual(times=2)").word == "pass"
    assert load("pandemic_agents.heuristic:Heuristic({'cure': 20}, width=8)").width == 8


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("(word=cure)", "write 'cure'"),
        ("(on=true)", "write True for true"),
        ("(2 * 3)", "must be literals"),
        ("(open('made', 'w'))", "must be literals"),
        ("(f'{1}')", "must be literals"),
        ("(*[1])", "must be literals"),
        ("({[]: 1})", "must be literals"),
        ("(**{'a': 1})", "name=value"),
        ("(a=1, a=2)", "gives a twice"),
        ("(a=1", "not closed"),
        ("(a=1, 2)", "as in Python"),
        ("()()", "as in Python"),
        ("().word", "as in Python"),
        ("() or open('made', 'w')", "as in Python"),
    ],
)
def test_anything_but_literals_is_refused_before_the_import(arguments, cause):
    with pytest.raises(AgentError, match=cause):
        load(f"tuned:Prefers{arguments}")
    assert ("tuned" in sys.modules, Path("made").exists()) == (False, False)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["tuned:usual(2, 3)"], "too many positional arguments, as it takes (times)"),
        (["tuned:plain(temperature=2)"], "a function that returns a policy"),
        (["tuned:number(1)"], "can't be called"),
        (["tuned.py:Prefers('a:b')"], "write tuned:Prefers('a:b')"),
        (["planner(nodes=5)"], "a baseline takes no arguments"),
        (["random", "--network", "own_networks:Plain(3)"], "a network takes no arguments"),
    ],
)
def test_arguments_in_the_wrong_place_are_explained(refused, flags, cause):
    assert cause in refused("evaluate", "--agent", *flags)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ours=runs/a", True),
        ("ours=m:C(t=1)", True),
        ("ours (v2)=m:C(t=1)", True),
        ("m:C(1)=random", True),
        ("m:C(t=1)", False),
        ("m:C(')', t=1)", False),
        ("m:C(t=1", False),
        ("random", False),
    ],
)
def test_an_equals_sign_in_the_arguments_does_not_end_a_name(text, expected):
    assert is_named_agent(text) == expected


@pytest.mark.parametrize(
    ("flags", "wins"),
    [
        (["--agent", CURER], 2),
        (["--agent", PASSER], 0),
        (["--agent", PASSER, "--seat", f"player_0={CURER}"], 2),
    ],
)
def test_the_arguments_decide_an_evaluation(command, flags, wins):
    common = ["--position", "puzzle.json", "--games", 2, "--workers", 1, "--timeout", "inf"]
    assert command("evaluate", *flags, *common, "--json", "out.json")[0] == 0
    result = json.loads(Path("out.json").read_text())
    assert (result["wins"], result["agents"]["players"]) == (wins, flags[1])


@pytest.mark.slow
def test_a_worker_makes_the_policy_with_the_callers_variables():
    import tuned

    tuned.USUAL = "cure"
    rows = evaluate("tuned:usual(times=2)", position=CURE_OR_LOSE, games=2, timeout=60)
    assert summarise(rows).wins == 2


def test_the_terminal_plays_it(play):
    shown = play("--position puzzle.json --seat player_1=human --agent tuned:Prefers(word='cure')")
    assert "cured" in shown.lower()
    assert sys.modules["tuned"].made == [("cure", (), {})]


@pytest.mark.slow
def test_a_suite_tells_arguments_apart_and_does_not_resume_with_others(command):
    def suite(ours):
        flags = ["--agent", f"ours={ours}", "--agent", PASSER, "--workers", 1, "--timeout", "inf"]
        return command("evaluate", "--suite", "suite.yaml", "--out", "out", *flags)

    assert suite(CURER)[0] == 0
    ((_, contest),) = load_results("out").contests
    assert {name: score.wins for name, score in contest.scores.items()} == {"ours": 2, PASSER: 0}
    assert ": 0 games to play" in suite(CURER)[1]
    # The policy does not keep `at`, so only its name shows the change.
    code, _, errors = suite(CURER.replace("c:d", "e"))
    assert (code, "--out" in errors) == (1, True)


@pytest.mark.usefixtures("one_thread", "no_charts")
@pytest.mark.slow
def test_training_takes_it_for_every_agent_and_asks_for_it_again(command, refused, monkeypatch):
    agents = {name: f"tuned:Prefers('{name}', by={{'a': 1}})" for name in ("t", "o", "p", "c")}
    own = ["--teacher", agents["t"], "--opponent", agents["o"], "--preset", "bioterrorist"]
    settings = [each.replace("teacher: random, ", "") for each in TINY_RUN]
    settings += [f"ppo.pool={json.dumps([agents['p']])}", "curriculum.share=0"]
    settings += [f"curriculum.agent={json.dumps(agents['c'])}"]
    with monkeypatch.context() as patch:
        patch.setattr(Run, "train", lambda _: (_ for _ in ()).throw(KeyboardInterrupt))
        code, _, errors = command("train", "--out", "run", *own, *set_flags(*settings))
    assert code == 130, errors
    assert "never imports code" in refused("train", "--resume", "--out", "run")
    code, _, errors = command(*shlex.split(errors.partition("run: ")[2])[1:])
    assert code == 0, errors
    config = read_record(Path("run")).config
    stored = config.imitation.teacher, config.opponent, *config.ppo.pool, config.curriculum.agent
    assert stored == tuple(agents.values())
    assert {word for word, _, _ in sys.modules["tuned"].made} == set(agents)


def test_no_file_can_name_one(refused):
    agent = json.dumps(CURER)
    Path("config.yaml").write_text(f"preset: bioterrorist\nopponent: {agent}")
    assert "never runs code" in refused("train", "--config", "config.yaml")
    Path("suite.yaml").write_text(f"scenarios: [{{preset: bioterrorist, opponents: [{agent}]}}]")
    flags = ["--suite", "suite.yaml", "--agent", "random", "--out", "out"]
    assert "never runs code" in refused("evaluate", *flags)
    sample = Path(__file__).parents[2] / "files/samples/league/generation-1/players"
    record = shutil.copytree(sample, Path("run")) / "checkpoint.json"
    stored = json.loads(record.read_text())
    stored["config"]["opponent"] = CURER
    record.write_text(json.dumps(stored))
    assert "never imports code" in refused("evaluate", "--agent", "run")
    assert "tuned" not in sys.modules
