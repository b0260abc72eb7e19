"""Every shell command in the docs runs as it is written, but with few games and samples.

`NOT_RUN` lists the exceptions. A command of any other kind fails, until it is run or listed here.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer
from agent_examples import TINY_RUN

from pandemic_agents.cli import app
from support.flags import set_flags
from support.manual import ROOT, blocks, reason_for

SAMPLES = ROOT / "tests/files/samples"
NOT_RUN = {
    r"^(git clone|cd|source|pipx?|uv|sudo|python\S* -m (pip|venv)) ": "sets up from the network",
    r"tools/set_up\.py": "sets up from the network",
    r"^make\b(?!.*ARGS=)": "sets up from the network, or runs these very tests",
    r"--ray|rllib|^ray |RAY_|ray_bootstrap": "needs Ray, whose own tests start it",
    r"--config gpu|device=cuda|on_a_gpu": "needs a GPU",
    r"chat:|benchmarks/tokens": "downloads a language model",
    r"^pandemic-env dataset": "needs Minari, so the tests of datasets run it",
    r"^tensorboard ": "starts a server",
    r"^python examples/": "is run by test_examples.py",
    r"tests/test_new_cards": "needs the guide's cards, so test_docs.py runs it",
    r"tools/(pretrain|make_animations)": "takes long, and rewrites files of the project",
    r"benchmarks/(adversaries|league_gain|wins_by)": "reads runs that take long to train",
}
# The flags that shorten a script. They come last, so they replace the command's own.
SHORTER = {
    "benchmarks/heaviest.py": "--seconds 0.001",
    "benchmarks/interval_coverage.py": "--samples 100",
    "benchmarks/memory.py": "--steps 1000",
    "benchmarks/partner_styles.py": "--games 1",
    "benchmarks/passive_play.py": "--games 2",
    "benchmarks/planner_budget.py": "--games 1",
    "benchmarks/ppo_learning.py": "--seeds 2 --rollouts 1",
    "benchmarks/puzzle_mistakes.py": "--shuffles 1",
    "benchmarks/report_scaling.py": "--games 800",
    "benchmarks/scaling.py": "--seconds 0 --games 4 --workers 2 --no-rates",
    "benchmarks/seed_coverage.py": "--samples 100",
    "benchmarks/speed.py": "--rounds 1 --seconds 0.01",
    "tools/baselines.py": "",
    "tools/learn_beliefs.py": "--games 1",
    "tools/learn_values.py": "--games 50 --epochs 1 --workers 1",
    "tools/make_puzzles.py": "--puzzles 1",
    "tools/sweep.py": "--games 20 --workers 1",
    "tools/tune_convention.py": "--minutes 0.001 --population 4",
    "tools/tune_heuristic.py": "--minutes 0.001 --population 4 --games 1",
}
# What a target of the Makefile passes its ARGS to.
TARGETS = {
    "train": "python train.py",
    "bench": "python benchmarks/speed.py",
    "test": "python -m pytest",
    "test-quick": "python -m pytest",
}
TINY_LEAGUE = ["league={generations: 1, rival_ppo: {}}", "opponent=random", "start_from=null"]
READERS_FILES = {
    "runs/default": SAMPLES / "board_run",
    "runs/bioterrorist": SAMPLES / "league/generation-1/bioterrorist",
    "runs/league/generation-2": SAMPLES / "league/generation-1",
    "my.yaml": SAMPLES / "config.yaml",
    "puzzle.yaml": Path(__file__).parents[1] / "samples/puzzle.yaml",
    **dict.fromkeys(
        ["easy.yaml", "harder.yaml"], Path(__file__).parents[1] / "samples/puzzle.yaml"
    ),
    "hand_overs.json": ROOT / "configs/puzzles/early_hand_over.json",
    "game.json": ROOT / "tests/engine/samples/replay_version_1.json",
    "pandemic-1.json": Path(__file__).parents[1] / "samples/save_version_1.json",
}


def commands_in(script):
    """Each command without its comment and variables, in the form that `pip install` gives it."""
    for line in script.replace("\\\n", " ").replace("$SUITE", "quick").splitlines():
        line = shlex.join(shlex.split(line, comments=True))
        line = re.sub(r"^([A-Z_]+=\S* )*(\.venv/bin/)?", "", line)
        if made := re.fullmatch(r"make (\S+) '?ARGS=.*", line):
            line = f"{TARGETS[made[1]]} {shlex.split(line)[2].removeprefix('ARGS=')}"
        if line:
            yield re.sub(r"^python (train|evaluate)\.py", r"pandemic-env \1", line)


COMMANDS = list(dict.fromkeys(c for each in blocks("sh", "bash") for c in commands_in(each.code)))
RUN = [line for line in COMMANDS if not reason_for(line, NOT_RUN)]
LEFT_OUT = [line for line in COMMANDS if line not in RUN]
OURS = [line.removeprefix("pandemic-env ") for line in RUN if line.startswith("pandemic-env ")]
PYTHON = [line for line in RUN if line.startswith("python ")]


def take(words, flag):
    """Remove each use of a flag from the words, and return its values."""
    values = []
    while flag in words:
        at = words.index(flag)
        values.append(words[at + 1])
        del words[at : at + 2]
    return values


def tiny_run_for(line):
    """The settings of a tiny run, without those that the command's own flags replace."""
    settings = [*TINY_RUN, "ppo.samples=64"]
    if re.search("--network|start_from=", line):
        settings = [each for each in settings if not each.startswith("network")]
    if "--teacher" in line:
        settings = [each.replace("teacher: random, ", "") for each in settings]
    return settings


def training_for(line):
    """The documented commands that train the runs which this one reads, if we have no sample."""
    words = shlex.split(line)
    if "--resume" not in words:
        take(words, "--out")
    trainers = {
        folder: each
        for each in reversed(OURS)
        if each.startswith("train ") and "--resume" not in each
        for folder in take(shlex.split(each), "--out")
        if folder not in READERS_FILES
    }
    read = " ".join(words)
    return [each for folder, each in trainers.items() if re.search(rf"{folder}(?![\w-])", read)]


def slow_if_long(line):
    """Of the commands that train, only the plain one and `--resume` are among the fast tests.

    Of the suites, only the README's is. A search or a shipped network takes long too.
    """
    long = training_for(line) or re.match(
        r"exploit|train --(?!resume$)|evaluate --suite (?!quick --agent heuristic --agent random)"
        r"|evaluate .*(planner(?!@)|pretrained|examples\.)",
        line,
    )
    return pytest.param(line, id=line, marks=[pytest.mark.slow] if long else [])


def write_readers_files(line):
    """The files that a reader would have. A block that begins with a file's name is that file."""
    for name, source in READERS_FILES.items():
        if name in line and not Path(name).exists():
            (shutil.copytree if source.is_dir() else shutil.copy)(source, name)
    files = {}
    for block in blocks("python", "py", "yaml"):
        if named := re.match(r"# (\w+\.(py|yaml))\b", block.code):
            earlier = files.get(named[1], "") if named[2] == "py" else ""
            files[named[1]] = earlier + block.code
    for name, text in files.items():
        Path(name).write_text(text, encoding="utf-8")


def shortened(line):
    words = shlex.split(line)
    if words[0] in ("evaluate", "chats"):
        take(words, "--games")
        take(words, "--workers")
        words += ["--games", 1, "--workers", 1]
    elif words[0] == "exploit":
        take(words, "--workers")
        tiny = [each for each in TINY_RUN if each.startswith(("workers", "ppo", "evaluation"))]
        words += set_flags(*take(words, "--set"), *tiny)
    elif words[0] == "train":
        is_league, settings = "league" in line, take(words, "--set")
        if "--resume" not in words:
            take(words, "--workers")
            settings += tiny_run_for(line)
        elif not training_for(line):
            folder = next(iter(take(list(words), "--out")), "runs/begun")
            sample = SAMPLES / ("league" if is_league else "board_run")
            shutil.copytree(sample, folder, dirs_exist_ok=True)
        if "partners" in line:  # Each partner is met in each seat.
            settings = [re.sub(r"games: [38]\b", "games: 10", each) for each in settings]
        words += set_flags(*settings, *TINY_LEAGUE * is_league)
    return words


def python(*words, folder=None):
    path = os.pathsep.join([str(ROOT), str(ROOT / "agents")])
    variables = os.environ | {"PYTHONPATH": path, "OMP_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, *words], cwd=folder, env=variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.usefixtures("one_thread", "no_charts")
@pytest.mark.parametrize("line", [slow_if_long(line) for line in OURS])
def test_a_documented_command_runs(line, command, typing, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for module in [name for name in sys.modules if name.startswith("my_")]:
        monkeypatch.delitem(sys.modules, module)
    typing()
    for each in [*training_for(line), line]:
        write_readers_files(each)
        code, shown, errors = command(*shortened(each))
        assert (code, bool(shown)) == (0, True), errors


@pytest.mark.slow
@pytest.mark.parametrize("line", PYTHON, ids=str)
def test_a_documented_script_runs(line, command):
    _, script, *words = shlex.split(line)
    if script in ("-m", "-c"):
        assert python(script, *words, folder=ROOT)
        return
    if words == ["results/*"]:
        words = ["results/quick"]
        command("evaluate", "--suite", "quick", "--agent", "random", "--games", 2, "--out", *words)
    for out in take(list(words), "--out"):
        Path(out).parent.mkdir(parents=True, exist_ok=True)
    for start in take(list(words), "--start"):
        shutil.copy(ROOT / "agents/pandemic_agents/planner/board.npz", start)
    assert python(ROOT / script, *words, *SHORTER[script].split())


def test_every_command_is_run_or_has_a_reason_not_to_be():
    known = ("pandemic-env ", "python -m ", "python -c ", *(f"python {name}" for name in SHORTER))
    assert [line for line in RUN if not line.startswith(known)] == []


@pytest.mark.parametrize("line", LEFT_OUT, ids=str)
def test_a_command_that_is_not_run_names_targets_extras_and_flags_that_exist(line):
    program, *words = shlex.split(line)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    for extras in re.findall(r"(?:\.|pandemic-env)\[(.*?)\]", line):
        assert set(extras.split(",")) <= set(project["optional-dependencies"])
    flags = {word.partition("=")[0] for word in words if word.startswith("--")}
    if program == "make":
        targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"), re.MULTILINE)
        assert {word for word in words if "=" not in word} - flags <= set(targets)
    elif program == "pandemic-env":
        parameters = typer.main.get_command(app).commands[words[0]].params
        assert flags <= {flag for each in parameters for flag in each.opts}
    elif program == "python" and words[0].endswith(".py"):
        assert (ROOT / words[0]).exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [line for line in LEFT_OUT if re.match(r"python (tools|benchmarks)/.* --", line)],
    ids=str,
)
def test_a_script_that_is_not_run_has_the_flags_that_are_shown(line):
    _, script, *words = shlex.split(line)
    described = python(ROOT / script, "--help")
    assert [word for word in words if word.startswith("--") and word not in described] == []
