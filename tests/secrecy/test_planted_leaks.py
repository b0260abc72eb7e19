"""The check of the proof: the twins that pass on the honest engine catch each planted leak."""

import json
import os
import subprocess
import sys

import pytest

from secrecy.plants import PLANTS


@pytest.fixture(scope="module")
def leaks_found():
    """Compiled code can't be patched, so the leaks are planted in an interpreted process."""
    variables = {"PANDEMIC_INTERPRETED": "1", "PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-m", "secrecy.plants"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("name", PLANTS)
def test_a_planted_leak_is_caught_where_it_shows(name, leaks_found):
    assert PLANTS[name].channel in leaks_found[name]
