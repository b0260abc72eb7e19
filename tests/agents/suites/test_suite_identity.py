"""A suite reuses games only if the policy is known to be the one that played them."""

import functools
import logging
import os
import random
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from agent_examples import CURE_OR_LOSE, curer, first, illegal, last, preferring

from pandemic_agents import load, load_results, run_suite
from pandemic_agents.errors import AgentError, RunError
from pandemic_agents.heuristic import Heuristic
from pandemic_agents.planner import Planner
from pandemic_agents.registry.loading import _load_once
from pandemic_agents.suites.run import SuiteRun
from pandemic_agents.suites.suite_agent import identify
from pandemic_env import RandomPolicy, TextPolicy

SAMPLES = Path(__file__).parents[2] / "files/samples"


@pytest.fixture
def play(tmp_path):
    """Plays two games into one folder, and returns how many were not there yet."""
    suite = tmp_path / "suite.yaml"
    suite.write_text(f"games: 2\nscenarios: [{{position: {CURE_OR_LOSE}}}]")

    def run(policy, **settings):
        started = SuiteRun.open(suite, {"ours": policy}, tmp_path / "out", **settings)
        lacking = started.games_left
        started.play(workers=1)
        return lacking

    return run


class Holding:
    def __init__(self, held):
        self._held = held

    def __call__(self, view):
        return first(view)

    def act(self, view):
        return first(view)


class Declaring(Holding):
    def __init__(self, digest, temperature=0, held=None):
        super().__init__(held)
        self.digest, self.temperature = digest, temperature


def closure(word):
    return lambda view: preferring(word, view)


def decorated(policy):
    @functools.wraps(first)
    def wrapper(view):
        return policy(view)

    return wrapper


def saying(word):
    return lambda prompt: word


def linear(value):
    import torch

    layer = torch.nn.Linear(2, 2, bias=False)
    torch.nn.init.constant_(layer.weight, value)
    return layer


def our_network(change):
    policy = load(SAMPLES / "board_run")
    next(policy.network.parameters()).data += change
    return policy


def cached_result(value):
    pending = [value]
    weights = functools.lru_cache(lambda: pending.pop())
    weights()
    return Holding(weights)


# Each makes one policy when given 0, and another when given 1.
PAIRS = {
    "weights": lambda n: Heuristic({"cure": 0.001} if n else None),
    "width": lambda n: Heuristic(width=1 + n),
    "budget": lambda n: Planner(100 + n),
    "partial": lambda n: functools.partial(preferring, ["cure", "pass"][n]),
    "closure": lambda n: closure(["cure", "pass"][n]),
    "default": lambda n: lambda view, n=n: first(view),
    "two lambdas": lambda n: [lambda view: first(view), lambda view: last(view)][n],
    "decorator": lambda n: decorated([first, last][n]),
    "cached": lambda n: functools.cache([first, last][n]),
    "method": lambda n: Holding(n).act,
    "ask": lambda n: TextPolicy(saying(["cure", "pass"][n]), fallback=RandomPolicy()),
    "retries": lambda n: TextPolicy(saying("pass"), retries=n),
    "fallback": lambda n: TextPolicy(saying("?"), fallback=[first, last][n]),
    "array": lambda n: Holding(np.eye(2) * n),
    "network": lambda n: Holding(linear(n)),
    "generator's seed": lambda n: Holding(random.Random(n)),
    "set": lambda n: Holding({"paris", n}),
    "beside plumbing": lambda n: Holding(
        [threading.Lock(), logging.getLogger(), sys.__stdout__, n]
    ),
    "digest": lambda n: Declaring(f"weights {n}", held=(word for word in "unreadable")),
    "setting beside a digest": lambda n: Declaring("weights", n),
    "private dict beside a digest": lambda n: Declaring("weights", held={"cure": n}),
    "network beside a digest": lambda n: Declaring("weights", held=linear(n)),
    "our network, changed in memory": our_network,
    "which object has which value": lambda n: Holding(
        [SimpleNamespace(a=1), SimpleNamespace(b=2)][:: 1 - 2 * n]
    ),
    "cached result": cached_result,
}


@pytest.mark.parametrize("make", PAIRS.values(), ids=PAIRS)
def test_an_equal_policy_goes_on_and_another_is_refused(play, tmp_path, make):
    assert [play(make(0)), play(make(0))] == [2, 0]
    before = (tmp_path / "out/played.jsonl").read_bytes()
    with pytest.raises(RunError, match="not known to be the same"):
        play(make(1))
    assert (tmp_path / "out/played.jsonl").read_bytes() == before


FILES = {
    "mine.py": """
import functools, pathlib
from pandemic_env import TextPolicy
from mine_tools import settings
from mine_tools.wrappers import logged

BIAS = pathlib.Path(__file__).with_name("bias.txt").read_text()

def ask(prompt):
    from mine_tools import lazy
    return lazy.WORD + BIAS * settings.REPEATS

def pick(index, view):
    return view.legal_actions()[index]

text = TextPolicy(ask)
partial = functools.partial(pick, 0)

@logged
def wrapped(view):
    return pick(0, view)
""",
    "bias.txt": " ",
    "mine_tools/__init__.py": "",
    "mine_tools/settings.py": "REPEATS = 1",
    "mine_tools/lazy.py": "from .words import WORD",
    "mine_tools/words.py": "WORD = 'cure'",
    "mine_tools/wrappers.py": "def logged(policy):\n    return lambda view: policy(view)",
    "unrelated.py": "",
}


@pytest.fixture
def restart(tmp_path, monkeypatch):
    """Writes the user's files. Calling it forgets what was imported, as a new process would."""
    (tmp_path / "mine_tools").mkdir()
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        _load_once.cache_clear()
        for name in [name for name in sys.modules if name.startswith(("mine", "mine_tools"))]:
            del sys.modules[name]

    yield forget
    forget()


@pytest.mark.parametrize(
    ("agent", "file"),
    [
        *((agent, "mine.py") for agent in ("text", "partial", "wrapped")),
        ("wrapped", "mine_tools/wrappers.py"),
        ("text", "mine_tools/words.py"),
        ("text", "bias.txt"),
    ],
)
def test_an_edit_to_anything_that_the_policy_imports_is_seen(play, restart, tmp_path, agent, file):
    assert play(f"mine:{agent}") == 2
    restart()
    (tmp_path / "unrelated.py").write_text("# An edit")
    assert play(f"mine:{agent}") == 0
    restart()
    (tmp_path / file).write_text(FILES[file] + "\n ")
    with pytest.raises(RunError, match="not known to be the same"):
        play(f"mine:{agent}")


def test_a_variable_that_is_set_in_an_imported_module_is_seen(play, restart):
    mine = __import__("mine")
    play(mine.text)
    mine.settings.REPEATS = 2
    with pytest.raises(RunError, match="not known to be the same"):
        play(mine.text)


class Counting(Holding):
    def __call__(self, view):
        self._held["calls"] += 1
        return first(view)


def test_a_policy_that_changed_itself_in_play_goes_on_but_not_one_that_was_changed(play):
    held = {"calls": 0, "weight": 1}
    policy = Counting(held)
    assert [play(policy), play(policy, games=3), play(policy, games=3)] == [2, 1, 0]
    assert play(Counting({"calls": 0, "weight": 1}), games=3) == 0
    held["weight"] = 2
    with pytest.raises(RunError, match="not known to be the same"):
        play(policy, games=3)


def test_a_refusal_names_what_differs_and_the_user_may_vouch_for_the_policy(play, tmp_path):
    play(Declaring("weights", held=time.time()))
    later = Declaring("weights", held=0.0)
    with pytest.raises(RunError, match=r"differs in policy\._held\. .* --assume-same ours"):
        play(later, games=3)
    with pytest.raises(AgentError, match="did you mean 'ours'"):
        play(later, assume_same=["our"])
    assert play(later, games=3, assume_same=["ours"]) == 1
    again = SuiteRun.open(tmp_path / "suite.yaml", {"ours": later}, tmp_path / "out", games=3)
    ((caveat,),) = again.caveats.values()
    assert (again.games_left, caveat.endswith("although it differed in policy._held")) == (0, True)


LAZY = """
import functools, json, pathlib
HERE = pathlib.Path(__file__).parent
CACHE = json.loads((HERE / "cache.json").read_text()) if (HERE / "cache.json").exists() else {}
SETTINGS = json.loads((HERE / "settings.json").read_text())

@functools.cache
def weights():
    return int((HERE / "weights.txt").read_text())

def lazy(view):
    return view.legal_actions()[weights()]

def caching(view):
    answer = CACHE.setdefault(str(view.legal_actions()), view.legal_actions()[SETTINGS["index"]])
    (HERE / "cache.json").write_text(json.dumps(CACHE))
    return answer

def logging(view):
    (HERE / "log.txt").write_text("asked")
    return view.legal_actions()[SETTINGS.setdefault("unseen", 0)]
"""


@pytest.fixture(params=[None, pytest.param(60, marks=pytest.mark.slow)], ids=["here", "worker"])
def play_anew(request, play, restart, tmp_path):
    """Plays a policy of `LAZY` as a new process would, in this process or in a worker."""
    (tmp_path / "mine_lazy.py").write_text(LAZY)
    (tmp_path / "settings.json").write_text('{"index": 0}')
    (tmp_path / "weights.txt").write_text("0")

    def run(name, **settings):
        restart()
        return play(f"mine_lazy:{name}", timeout=request.param, **settings)

    return run


def test_a_file_that_is_read_in_play_is_compared(play_anew, tmp_path):
    assert [play_anew("lazy"), play_anew("lazy")] == [2, 0]
    (tmp_path / "weights.txt").write_text("-1")
    with pytest.raises(RunError, match=r"differs in the file \S*weights.txt\. "):
        play_anew("lazy")
    assert [play_anew("lazy", assume_same=["ours"]), play_anew("lazy")] == [0, 0]


def test_a_policy_that_failed_for_lack_of_a_file_plays_anew_once_it_is_there(play_anew, tmp_path):
    (tmp_path / "weights.txt").rename(tmp_path / "aside.txt")
    assert play_anew("lazy") == 2
    (tmp_path / "aside.txt").rename(tmp_path / "weights.txt")
    assert [play_anew("lazy"), play_anew("lazy")] == [2, 0]


def test_a_cache_on_disk_is_not_compared_but_the_settings_beside_it_are(play_anew, tmp_path):
    assert [play_anew("caching"), play_anew("caching", games=3)] == [2, 1]
    (tmp_path / "settings.json").write_text('{"index": -1}')
    with pytest.raises(RunError, match=r"differs in .*mine_lazy.SETTINGS\. "):
        play_anew("caching", games=3)


def test_writing_a_log_does_not_make_a_growing_dict_a_cache(play_anew, tmp_path):
    assert [play_anew("logging"), play_anew("logging")] == [2, 0]
    (tmp_path / "settings.json").write_text('{"unseen": -1}')
    with pytest.raises(RunError, match="SETTINGS"):
        play_anew("logging")


def test_a_policy_that_cannot_be_read_is_never_reused_and_is_told_so_first(play, tmp_path):
    policy = Holding(word for word in ("cure", "pass"))
    run = SuiteRun.open(tmp_path / "suite.yaml", {"ours": policy}, tmp_path / "out")
    assert "give the policy a `digest`" in run.warnings()[0]
    run.play(workers=1)
    with pytest.raises(RunError, match="not known to be the same"):
        play(policy)


def test_a_policy_that_failed_every_game_can_be_mended(play):
    assert [play(illegal), play(illegal), play(curer), play(curer)] == [2, 0, 2, 0]


ORDINARY = """
import dataclasses, enum, logging, random, re, threading, time
import numpy as np
from pandemic_agents.heuristic import Heuristic

LOG, LOCK, WORD = logging.getLogger(__name__), threading.Lock(), re.compile("treat|cure")
CITIES = {"paris", "lima", "tokyo", "cairo", "essen"}
prompt = time.time()  # The policy uses an attribute of this name, and not this variable.

class Mood(enum.Enum):
    BOLD = 1

@dataclasses.dataclass
class Policy:
    mood: Mood = Mood.BOLD
    inner: Heuristic = dataclasses.field(default_factory=Heuristic)
    rng: object = dataclasses.field(default_factory=np.random.default_rng)

    def __call__(self, view):
        with LOCK:
            LOG.debug("%s", (CITIES, WORD, random.random(), view.prompt in {"action", "window"}))
        return self.inner(view)
"""


def test_an_ordinary_policy_is_the_same_in_another_process(restart, tmp_path):
    (tmp_path / "mine_ordinary.py").write_text(ORDINARY)
    program = (
        "from pandemic_agents.suites.suite_agent import identify;"
        "print(identify(input(), False).digest)"
    )
    other = os.environ | {"PYTHONHASHSEED": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    name = "mine_ordinary:Policy"
    printed = subprocess.check_output(
        [sys.executable, "-c", program], input=name, env=other, text=True
    )
    assert printed.strip() == identify(name, False).digest


def test_a_folder_of_version_1_writes_its_report_again_and_says_what_it_cannot_know(tmp_path):
    folder = shutil.copytree(SAMPLES / "suite_run_of_users_policies", tmp_path / "out")
    agents = {
        "search": Heuristic(width=1),
        "text": TextPolicy(saying("?"), fallback=RandomPolicy()),
    }
    before, played = load_results(folder), (folder / "played.jsonl").read_bytes()
    with pytest.warns(UserWarning, match="recorded by an earlier release"):
        after = run_suite(folder / "suite.yaml", agents, folder)
    wins = [
        {name: s.wins for name, s in each.contests[0][1].scores.items()} for each in (before, after)
    ]
    assert (after.agents, wins[1]) == (before.agents, wins[0])
    assert len(after.scenarios[0].caveats) == 2
    assert (folder / "played.jsonl").read_bytes() == played
    with pytest.raises(RunError, match="begun with other code"):
        run_suite(folder / "suite.yaml", agents, folder, games=3)
