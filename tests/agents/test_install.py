"""Every way to install gives a working product in a new environment, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from agent_examples import TINY_RUN

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHONS = [line.split()[-1] for line in PROJECT["classifiers"] if "Python :: 3." in line]
WARNING = "running interpreted"
# The tests that lean most on other libraries.
SENSITIVE = [
    "envs",
    "files",
    "formats",
    "drawing/test_replay_pages.py",
    "agents/checkpoints/test_config.py",
    "agents/evaluation/test_evaluation.py",
    "agents/training/test_ppo.py",
    "agents/test_vec_env.py",
]


def run(*command, cwd, code=0, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PANDEMIC", "PYTHON"))}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=inherited | variables, capture_output=True, text=True
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


def python_of(version, folder):
    """That of this process, one on the path, or one that micromamba fetches."""
    if sys.version.startswith(f"{version}."):
        return sys.executable
    if found := shutil.which(f"python{version}"):
        return found
    if not shutil.which("micromamba"):
        pytest.skip(f"needs python{version} or micromamba")
    flags = ["--yes", "--prefix", folder / "python", "--channel", "conda-forge"]
    run("micromamba", "create", *flags, f"python={version}", cwd=folder)
    return folder / "python/bin/python"


class Environment:
    def __init__(self, folder, python=sys.executable):
        self.folder, self.bin = folder, folder / "venv/bin"
        run(python, "-m", "venv", "venv", cwd=folder)

    def install(self, *wanted, constraints=ROOT / "constraints.txt", **variables):
        flags = ["--no-compile", "--constraint", constraints]
        run(self.bin / "pip", "install", *flags, *wanted, cwd=self.folder, **variables)

    def command(self, *arguments, code=0):
        return run(self.bin / "pandemic-env", *arguments, cwd=self.folder, code=code)

    def python(self, code):
        return run(self.bin / "python", "-c", code, cwd=self.folder).stdout.strip()

    def wins(self, agent, *flags):
        games = ["--preset", "introductory", "--set", "players=2", "--games", 10]
        self.command("evaluate", "--agent", agent, *games, *flags, "--json", "result.json")
        return json.loads((self.folder / "result.json").read_text())["wins"]

    def check_without_extra(self):
        run(self.bin / "python", ROOT / "tools/check_wheel.py", cwd=self.folder)
        assert self.wins("planner@100") > 0
        self.command("evaluate", "--suite", "dice", "--agent", "random", "--games", 2, "--out", "s")
        replay = next((self.folder / "s/replays").iterdir())
        self.command("replay", replay, "--out", "game.html")
        assert (self.folder / "s/report.html").is_file()

    def check_with_extra(self):
        self.command("train", *(word for setting in TINY_RUN for word in ("--set", setting)))
        self.command("evaluate", "--agent", "runs/default", "--games", 2)
        assert self.wins("pretrained") > 0

    def run_tests(self):
        """On the installed package, so away from the sources."""
        for folder in ("tests", "benchmarks", "tools", "examples"):
            shutil.copytree(ROOT / folder, self.folder / folder)
        paths = [f"tests/{name}" for name in SENSITIVE]
        flags = ["-o", "pythonpath=tests benchmarks tools", "-m", "not slow"]
        run(self.bin / "python", "-m", "pytest", *flags, *paths, cwd=self.folder)


@pytest.fixture
def folder(tmp_path):
    yield tmp_path
    shutil.rmtree(tmp_path / "venv", ignore_errors=True)  # Up to several gigabytes.


@pytest.fixture
def environment(folder):
    return Environment(folder)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository of the project as it stands, which has never been built."""
    built = shutil.ignore_patterns(".*", "build", "dist", "runs", "*.so", "*.stamp", "*.egg-info")
    folder = tmp_path_factory.mktemp("source") / "checkout"
    shutil.copytree(ROOT, folder, symlinks=True, ignore=built)
    shutil.copy(ROOT / ".gitignore", folder)
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "--all"], [*author, "commit", "--message", "All"]):
        run("git", *step, cwd=folder)
    return folder


def build(checkout, kind):
    run(sys.executable, "-m", "build", "--no-isolation", f"--{kind}", cwd=checkout)
    (path,) = checkout.glob("dist/*.whl" if kind == "wheel" else "dist/*.tar.gz")
    return path


def test_a_wheel_works_and_names_a_missing_extra(checkout, environment):
    wheel = build(checkout, "wheel")
    environment.install(wheel)
    ours = (
        "from importlib.metadata import files; print(*{f.parts[0] for f in files('pandemic-env')})"
    )
    tops = {name for name in environment.python(ours).split() if "." not in name}
    assert tops == {"pandemic_env", "pandemic_agents"}
    environment.check_without_extra()
    for needy in (["train"], ["evaluate", "--agent", "pretrained"]):
        (message,) = environment.command(*needy, code=1).stderr.splitlines()
        assert 'pip install "pandemic-env[train]"' in message
    environment.install("pandemic-env[train]")
    environment.check_with_extra()


def check_sources(url, folder, python, constraints):
    (folder / "versions.txt").write_text("\n".join(constraints))
    environment = Environment(folder, python_of(python, folder))
    wanted = [f"pandemic-env[train,window] @ {url}", "pytest", "hypothesis"]
    environment.install(*wanted, constraints=folder / "versions.txt")
    print(run(environment.bin / "pip", "freeze", cwd=folder).stdout)
    environment.check_without_extra()
    environment.check_with_extra()
    environment.run_tests()


def test_an_sdist_works_with_the_oldest_python_and_libraries(checkout, folder):
    extras = PROJECT["optional-dependencies"]
    declared = [*PROJECT["dependencies"], *extras["train"], *extras["window"]]
    oldest = [line.replace(">=", "==") for line in declared]
    check_sources(build(checkout, "sdist").as_uri(), folder, PYTHONS[0], oldest)


def test_a_git_url_works_with_the_newest_python_and_libraries(checkout, folder):
    check_sources(f"git+{checkout.as_uri()}", folder, PYTHONS[-1], [])


def test_without_a_compiler_it_works_and_says_so_once(checkout, environment):
    environment.install(f"git+{checkout.as_uri()}", CC="no-such-compiler", PIP_NO_CACHE_DIR="1")
    done = environment.command("evaluate", "--agent", "random", "--games", 40, "--workers", 2)
    assert done.stderr.count(WARNING) == 1
