"""Whole games in words, so that a change of rules, deal or wording shows in a diff.

After a change that is meant, write it again and read the diff:

    PANDEMIC_UPDATE_GOLDEN=1 pytest tests/engine/test_golden_playthrough.py
"""

import os
from pathlib import Path
from random import Random

import pytest

from pandemic_env import Game
from pandemic_env.board.options import CHALLENGES, MODES
from pandemic_env.dice import options as dice_options
from support import dice_playouts, playouts

SAMPLES = Path(__file__).parent / "samples"
# For each preset, its seed, and words of its own that the game must show.
GAMES = {
    "introductory": (128, ["is cured", ": give", ": build", ": shuttle", ": event"]),
    "virulent_strain": (653, ["is the Virulent Strain", "is cured", "uncounted populations"]),
    "mutation": (2, ["a Mutation card", "takes effect", "treat purple", "cure purple"]),
    "worldwide_panic": (7, ["a Mutation card", "treat purple", "cure purple"]),
    "bioterrorist": (137, ["infect_locally", "infect_remotely", "sabotage", "capture", "escape"]),
    "lab": (4343, [": characterize", ": process", ": test", ": sequence", "is cured"]),
    "quarantines": (90, [": quarantine", ": cordon", "quarantine holds", "Colonel renews"]),
    "hinterlands": (2, ["die shows", "die is blank", "drive hinterland", ": visit"]),
    "emergency_events": (
        3260,
        ["Patient Zero infects", "happens again", "the hot spot", "is over"],
    ),
    "superbug": (85, ["Superbug emerges", "cure purple", ": collect", ": distribute", ": respond"]),
    "solo": (13259, [": reassign", ": exchange", ": draw_card", "cdc_0: cure"]),
    "team": (105, ["takes the award", ": respond", ": accept", ": refuse"]),
    "dice_introductory": (311, ["is cured", ": give", ": event", "epidemic strikes", "breaks out"]),
    "dice_mutation": (495, [": draft", "leaves the game", "rolls times_two", "cure purple"]),
    "dice_hot_zones": (
        259,
        [": evacuate", ": isolate", ": reroll_zone", "Rate Effect", "flood in"],
    ),
}


def playthrough(name, seed):
    preset = name.removeprefix("dice_")
    kind, play = ("board", playouts) if preset == name else ("dice", dice_playouts)
    start = Game.new(preset, game=kind, seed=seed, players={"solo": 1, "team": 4}.get(preset, 3))
    opening = start.text()
    *_, game = play.prompts_of(start, Random(seed))
    story = [f"\n{line}" if "begins a turn" in line else line for line in game.log()]
    return "\n\n".join([opening, "\n".join(story), game.text()]) + "\n"


def test_each_challenge_and_mode_has_a_game():
    assert set(GAMES) >= {*CHALLENGES, *MODES} - {"coop"}
    assert set(GAMES) >= {f"dice_{challenge}" for challenge in dice_options.CHALLENGES}


@pytest.mark.parametrize("preset", GAMES)
def test_the_game_plays_as_recorded(preset):
    seed, words = GAMES[preset]
    story, path = playthrough(preset, seed), SAMPLES / f"playthrough_{preset}.txt"
    if os.environ.get("PANDEMIC_UPDATE_GOLDEN"):
        path.write_text(story)
    assert story == path.read_text()
    assert [word for word in words if word not in story] == [], "pick another seed"
