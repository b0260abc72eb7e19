"""A compiled build is used only when it matches its sources, and every install works."""

import json
import os
import shutil
import subprocess
import sys
from importlib import resources
from pathlib import Path

import pytest

import pandemic_env
from pandemic_env import _build

ROOT = Path(__file__).parents[1]
WARNING = "running interpreted"
PROBE = """
import json, sys
import pandemic_agents.heuristic
import pandemic_env
pandemic_env.env().reset(seed=0)
files = [module.__file__ or "" for name, module in sys.modules.items() if "pandemic_" in name
         if hasattr(module, "__file__")]
print(json.dumps([pandemic_env.COMPILED, [file for file in files if not file.endswith(".py")]]))
"""

needs_build = pytest.mark.skipif(not pandemic_env.COMPILED, reason="there is no build to spoil")


def python(*arguments, cwd, **variables):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("PANDEMIC", "PYTHON"))}
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=inherited | variables,
        capture_output=True,
        text=True,
    )


def probe(folder, **variables):
    """Import the packages in a folder: is it compiled, with which files, and how many warnings?"""
    done = python("-c", PROBE, cwd=folder, **variables)
    assert done.returncode == 0, done.stderr
    return *json.loads(done.stdout), done.stderr.count(WARNING)


@pytest.fixture
def site(tmp_path):
    """A copy of both packages, with their build."""
    shutil.copytree(ROOT / "pandemic_env", tmp_path / "pandemic_env")
    shutil.copytree(ROOT / "agents/pandemic_agents", tmp_path / "pandemic_agents")
    return tmp_path


@needs_build
def test_a_current_build_is_used_whatever_its_files_dates(site):
    (site / "pandemic_env/board/game.py").touch()
    compiled, libraries, warnings = probe(site)
    assert (compiled, warnings) == (True, 0)
    assert {Path(file).relative_to(site).parts[0] for file in libraries} == {
        "pandemic_env",
        "pandemic_agents",
    }


@needs_build
@pytest.mark.parametrize("package", _build.COMPILED_SOURCES)
def test_a_changed_source_puts_both_packages_on_their_sources(site, package):
    with _build.sources(package, site / package)[0].open("a") as source:
        source.write("# changed\n")
    assert probe(site) == (False, [], 1)


def test_the_sources_can_be_forced_without_a_warning(site):
    assert probe(site, PANDEMIC_INTERPRETED="1") == (False, [], 0)


def test_a_missing_build_is_reported_once_for_a_process_and_its_workers(site):
    (site / "pandemic_env" / _build.LIBRARY).unlink(missing_ok=True)
    worker = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'import pandemic_env'])"
    assert python("-c", f"import pandemic_env; {worker}", cwd=site).stderr.count(WARNING) == 1


def test_the_agents_build_goes_stale_with_the_engine(site):
    folders = {package: site / package for package in _build.COMPILED_SOURCES}
    before = _build.stamps(folders)
    (site / "pandemic_agents/heuristic/added.py").touch()
    after_agents = _build.stamps(folders)
    (site / "pandemic_env/core/added.py").touch()
    assert after_agents["pandemic_env"] == before["pandemic_env"]
    assert len({s["pandemic_agents"] for s in (before, after_agents, _build.stamps(folders))}) == 3


def test_the_environments_import_neither_torch_nor_the_agents():
    code = "import sys; from pandemic_env import *; print(*sys.modules)"
    modules = python("-c", code, cwd=ROOT).stdout.split()
    assert "pandemic_env.batch" in modules
    assert not {"torch", "pandemic_agents"} & set(modules)


def test_the_configs_are_a_resource_of_the_agents():
    found = {file.name for file in resources.files("pandemic_agents.configs").iterdir()}
    assert {path.name for path in (ROOT / "configs").glob("*.yaml")} <= found


@pytest.mark.slow
def test_a_type_error_stops_the_build(tmp_path):
    built = shutil.ignore_patterns(".*", "build", "dist", "runs", "*.so", "*.stamp", "*.egg-info")
    checkout = shutil.copytree(ROOT, tmp_path / "checkout", symlinks=True, ignore=built)
    (checkout / "pandemic_env/core/broken.py").write_text("number: int = 'text'\n")
    done = python("setup.py", "build_ext", "--inplace", cwd=checkout)
    assert done.returncode != 0
    assert "broken.py:1" in done.stdout + done.stderr
