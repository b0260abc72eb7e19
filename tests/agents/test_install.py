"""Every way to install gives a working product in a new environment, outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest
from agent_examples import TINY_RUN

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
WARNING = "running interpreted"


def run(*command, cwd, code=0, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PANDEMIC", "PYTHON"))}
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=inherited | variables, capture_output=True, text=True
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done


class Environment:
    def __init__(self, folder):
        self.folder, self.bin = folder, folder / "venv/bin"
        venv.create(folder / "venv", with_pip=True)

    def install(self, requirement, **variables):
        flags = ["--no-compile", "--constraint", ROOT / "constraints.txt"]
        run(self.bin / "pip", "install", *flags, requirement, cwd=self.folder, **variables)

    def command(self, *arguments, code=0):
        return run(self.bin / "pandemic-env", *arguments, cwd=self.folder, code=code)

    def python(self, code):
        return run(self.bin / "python", "-c", code, cwd=self.folder).stdout.strip()

    def wins(self, agent, *flags):
        games = ["--preset", "introductory", "--set", "players=2", "--games", 10]
        self.command("evaluate", "--agent", agent, *games, *flags, "--json", "result.json")
        return json.loads((self.folder / "result.json").read_text())["wins"]

    def check_without_extra(self):
        assert self.python("import pandemic_env; print(pandemic_env.COMPILED)") == "True"
        assert min(self.wins("heuristic"), self.wins("planner@100")) > 0
        self.command("evaluate", "--suite", "dice", "--agent", "random", "--games", 2, "--out", "s")
        replay = next((self.folder / "s/replays").iterdir())
        self.command("replay", replay, "--out", "game.html")
        assert (self.folder / "s/report.html").is_file()

    def check_with_extra(self):
        self.command("train", *(word for setting in TINY_RUN for word in ("--set", setting)))
        self.command("evaluate", "--agent", "runs/default", "--games", 2)
        assert self.wins("pretrained") > 0


@pytest.fixture
def environment(tmp_path):
    yield Environment(tmp_path)
    shutil.rmtree(tmp_path / "venv")  # Over a gigabyte.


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


@pytest.mark.parametrize("source", ["sdist", "git"])
def test_sources_compile_and_work(checkout, environment, source):
    url = f"git+{checkout.as_uri()}" if source == "git" else build(checkout, "sdist").as_uri()
    environment.install(f"pandemic-env[train] @ {url}")
    environment.check_without_extra()
    environment.check_with_extra()


def test_without_a_compiler_it_works_and_says_so_once(checkout, environment):
    environment.install(f"git+{checkout.as_uri()}", CC="no-such-compiler", PIP_NO_CACHE_DIR="1")
    done = environment.command("evaluate", "--agent", "random", "--games", 40, "--workers", 2)
    assert done.stderr.count(WARNING) == 1
