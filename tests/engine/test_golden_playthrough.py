"""Whole games in words, so that a change of rules, deal or wording shows in a diff.

After a change that is meant, write it again and read the diff:

    PANDEMIC_UPDATE_GOLDEN=1 pytest tests/engine/test_golden_playthrough.py
"""

import os
from pathlib import Path
from random import Random

import pytest

from pandemic_env import Game
from support.playouts import prompts_of

SAMPLES = Path(__file__).parent / "samples"
# For each preset, its file and its seed.
GAMES = {
    "introductory": ("playthrough.txt", 4),
    "virulent_strain": ("playthrough_virulent_strain.txt", 33),
    "mutation": ("playthrough_mutation.txt", 13),
    "bioterrorist": ("playthrough_bioterrorist.txt", 21),
    "lab": ("playthrough_lab.txt", 25),
    "worldwide_panic": ("playthrough_worldwide_panic.txt", 43),
    "solo": ("playthrough_solo.txt", 15),
    "team": ("playthrough_team.txt", 1),
}


def playthrough(preset, seed):
    start = Game.new(preset, seed=seed, players={"solo": 1, "team": 4}.get(preset, 3))
    opening = start.text()
    *_, game = prompts_of(start, Random(seed))
    story = [f"\n{line}" if "begins a turn" in line else line for line in game.log()]
    return "\n\n".join([opening, "\n".join(story), game.text()]) + "\n"


@pytest.mark.parametrize("preset", GAMES)
def test_the_game_plays_as_recorded(preset):
    name, seed = GAMES[preset]
    if os.environ.get("PANDEMIC_UPDATE_GOLDEN"):
        (SAMPLES / name).write_text(playthrough(preset, seed))
    assert playthrough(preset, seed) == (SAMPLES / name).read_text()
