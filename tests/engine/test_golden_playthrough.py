"""One whole game in words, so that a change of rules, deal or wording shows in a diff.

After a change that is meant, write it again and read the diff:

    PANDEMIC_UPDATE_GOLDEN=1 pytest tests/engine/test_golden_playthrough.py
"""

import os
from pathlib import Path
from random import Random

from pandemic_env import Game
from support.playouts import prompts_of

GOLDEN = Path(__file__).parent / "samples" / "playthrough.txt"
SEED = 4


def playthrough():
    start = Game.new("introductory", seed=SEED, players=3)
    opening = start.text()
    *_, game = prompts_of(start, Random(SEED))
    story = [f"\n{line}" if "begins a turn" in line else line for line in game.log()]
    return "\n\n".join([opening, "\n".join(story), game.text()]) + "\n"


def test_the_game_plays_as_recorded():
    if os.environ.get("PANDEMIC_UPDATE_GOLDEN"):
        GOLDEN.write_text(playthrough())
    assert playthrough() == GOLDEN.read_text()
