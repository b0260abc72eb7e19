"""The property tests prove little unless their games reach the rare rules."""

from random import Random

import pytest

from pandemic_env import Game
from support.board import (
    BASE_EVENTS,
    BRINK_EVENTS,
    LAB_EVENTS,
    LAB_STRAIN_CARDS,
    MUTATION_EVENTS,
    STRAIN_CARDS,
)
from support.playouts import late_game, prompts_of

VERBS = {"drive", "direct", "charter", "shuttle", "build", "treat", "give", "take", "cure"}
VERBS |= {"retrieve", "dispatch", "operations_flight", "discard", "wait", "accept", "refuse"}


def test_lively_play_makes_every_kind_of_move_and_meets_every_ending():
    words, reasons = set(), set()
    for seed in range(120):
        random, hands = Random(seed), ["open", "private"][seed % 2]
        game = late_game(random, hands=hands) if seed % 4 else Game.new(seed=seed)
        reasons.add([*prompts_of(game, random)][-1].result.reason)
        words |= {word for line in game.log() if ":" in line for word in line.split()}
    assert words >= {*VERBS, *BASE_EVENTS}
    assert reasons == {"cured", "outbreaks", "cubes", "cards"}


BRINK_VERBS = {"archive", "acquire", "sample", "samples", "return_sample", "resolve", "capture"}
BRINK_VERBS |= {"infect_locally", "infect_remotely", "sabotage", "escape", "draw", "flares"}


def test_lively_play_reaches_all_of_on_the_brink_and_its_three_outcomes():
    words, outcomes = set(), set()
    for seed in range(240):
        random, purple = Random(seed), ["mutation", "bioterrorist"][seed % 2]
        game = late_game(random, challenges=["virulent_strain", purple])
        *_, game = prompts_of(game, random)
        outcomes.add((purple, *game.result.sides))
        words |= {word for line in game.log() if "draws" not in line for word in line.split()}
    assert {*BRINK_VERBS, *BRINK_EVENTS, *STRAIN_CARDS, *MUTATION_EVENTS} - words == set()
    assert outcomes == {
        ("mutation",),
        ("mutation", "players"),
        ("bioterrorist",),
        ("bioterrorist", "players"),
        ("bioterrorist", "bioterrorist"),
    }


LAB_VERBS = {"characterize", "process", "test", "sequence", "growth", "lab_bonus", "close", "cure"}
ROLE_VERBS = {"treat_nearby", "escort", "liaise", "fly", "suppress"}


@pytest.mark.parametrize(
    ("options", "expected", "winners"),
    [
        ({"challenges": ["lab", "bioterrorist"]}, LAB_VERBS, {"players", "bioterrorist"}),
        (
            {"mode": "solo", "challenges": ["virulent_strain", "worldwide_panic"]},
            {"reassign", "exchange", "draw_card", *LAB_EVENTS, *LAB_STRAIN_CARDS},
            {"players"},
        ),
        (
            {"mode": "team", "challenges": ["mutation"]},
            {*ROLE_VERBS, "respond", "related_genetic_structure", "accept", "refuse", "award"},
            {"team_0", "team_1"},
        ),
    ],
    ids=["lab", "solo", "team"],
)
def test_lively_play_reaches_all_of_in_the_lab_and_its_wins(options, expected, winners):
    words, sides = set(), set()
    for seed in range(120):
        random = Random(seed)
        *_, game = prompts_of(late_game(random, **options), random)
        sides |= set(game.result.sides)
        words |= {word for line in game.log() if "draws" not in line for word in line.split()}
    assert (expected - words, sides) == (set(), winners)
