"""Comparing the compiled engine with its sources, for either game."""

import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import pandemic_env

needs_build = pytest.mark.skipif(
    not pandemic_env.COMPILED, reason="there is no compiled build to compare with"
)


def fingerprint(prompts, random):
    """A hash of all that a game shows at its prompts and its end, sampled worlds included."""
    digest = hashlib.sha256()
    for game in prompts:
        agent = game.agent or game.agents[0]
        digest.update(game.state().tobytes() + game.observe(agent)["observation"].tobytes())
        if random.random() < 0.1:
            digest.update(game.view(agent).sample_world(2**64 - 1).state().tobytes())
    digest.update(repr((game.log(), game.result)).encode())
    return digest.hexdigest()


def run_interpreted(script):
    """The JSON that a script prints when the engine runs from its sources."""
    tests = Path(__file__).parents[1]
    folders = [Path(pandemic_env.__file__).parents[1], tests, tests.parent / "tools"]
    settings = {"PANDEMIC_INTERPRETED": "1", "PYTHONPATH": os.pathsep.join(map(str, folders))}
    run = subprocess.run(
        [sys.executable, script], env=os.environ | settings, stdout=subprocess.PIPE, check=True
    )
    return json.loads(run.stdout)
