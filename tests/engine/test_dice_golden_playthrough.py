"""Whole dice games in words, so that a change of rules, rolls or wording shows in a diff.

After a change that is meant, write it again and read the diff:

    PANDEMIC_UPDATE_GOLDEN=1 pytest tests/engine/test_dice_golden_playthrough.py
"""

import os
from pathlib import Path
from random import Random

import pytest

from pandemic_env import Game
from pandemic_env.dice.options import CHALLENGES
from support.dice_playouts import prompts_of

SAMPLES = Path(__file__).parent / "samples"
# For each preset, its seed, and words of its own that the game must show.
GAMES = {
    "introductory": (18, ["is cured", ": give", ": event", "epidemic strikes", "breaks out"]),
    "mutation": (90, [": draft", "leaves the game", "rolls times_two", "cure purple"]),
    "hot_zones": (641, [": evacuate", ": isolate", ": reroll_zone", "Rate Effect", "flood in"]),
}


def playthrough(preset, seed):
    start = Game.new(preset, game="dice", seed=seed, players=3)
    opening = start.text()
    *_, game = prompts_of(start, Random(seed))
    story = [f"\n{line}" if "begins a turn" in line else line for line in game.log()]
    return "\n\n".join([opening, "\n".join(story), game.text()]) + "\n"


def test_each_challenge_has_a_game():
    assert set(GAMES) >= set(CHALLENGES)


@pytest.mark.parametrize("preset", GAMES)
def test_the_game_plays_as_recorded(preset):
    seed, words = GAMES[preset]
    story, path = playthrough(preset, seed), SAMPLES / f"playthrough_dice_{preset}.txt"
    if os.environ.get("PANDEMIC_UPDATE_GOLDEN"):
        path.write_text(story)
    assert story == path.read_text()
    assert [word for word in words if word not in story] == [], "pick another seed"
