"""Nothing overlaps, runs off the picture or is too small to read, however full the board is."""

from itertools import combinations, islice
from random import Random

import numpy as np
import pytest

from pandemic_env import Game, picture
from pandemic_env.board.data.world import SPACE_NAMES
from pandemic_env.dice.data.cards import ROLE_NAMES as DICE_ROLES
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import label
from pandemic_env.drawing.board import atlas, world_map
from pandemic_env.drawing.pictures import scene_of
from pandemic_env.drawing.raster import rasterise
from pandemic_env.drawing.shapes import Scene, group
from pandemic_env.drawing.tokens import mark
from support import board, dice_playouts
from support.dice import COLOURS, dice_at
from support.games import game_at, player
from support.playouts import late_game, prompts_of
from support.scenes import SMALLEST_WORD, faults, writing
from sweeping.games import COMBINATIONS, draw_options
from sweeping.late import late_position_for

BOARD_VARIANTS = {
    "base": {},
    "on the brink": {"players": 5, "challenges": ["virulent_strain", "worldwide_panic"]},
    "bioterrorist": {"players": 5, "challenges": ["bioterrorist", "lab"], "hands": "private"},
    "solo": {"mode": "solo", "players": 1, "challenges": ["lab", "mutation"]},
    "team": {"mode": "team", "players": 6, "challenges": ["superbug", "emergency_events"]},
    "state of emergency": {
        "players": 5,
        "challenges": ["hinterlands", "emergency_events", "quarantines", "virulent_strain", "lab"],
    },
}
ROLES = board.BASE_ROLES + board.BRINK_ROLES + board.LAB_ROLES + board.EMERGENCY_ROLES


def faults_in(games, every):
    """Of the referee's picture and of the last seat's, at some prompts and at the end."""
    games = [game.copy() for game in games]
    shown = [*islice(games, 0, None, every), games[-1]]
    subjects = [subject for game in shown for subject in (game, game.view(game.agents[-1]))]
    return {fault for subject in subjects for fault in faults(scene_of(subject))}


def crowded_board(city="baghdad"):
    """Six pawns with full hands, and every kind of piece, in one city among infected ones."""
    hands = [board.CITIES[seat:42:6] for seat in range(6)]
    cubes = {near: dict.fromkeys(COLOURS[:3], 3) for near in board.NEIGHBOURS[city]}
    return game_at(
        *[player(city=city, hand=hand) for hand in hands],
        players=6,
        mode="team",
        challenges=["superbug", "emergency_events"],
        teams=[{"station": city}, {"station": "cairo"}, {"station": "tehran"}],
        stations=[city],
        cubes=cubes | {city: dict.fromkeys(COLOURS, 3)},
        quarantines={city: 2, "karachi": 1},
        superbug={"factories": {city: 12}},
        diseases={"purple": "cured"},
        emergency_events={"effects": ["patient_zero"], "patient_zero": city},
    )


def crowded_ring():
    return dice_at(
        *[{"role": None, "region": 1, "samples": {"red": 1}}] * 5,
        challenges=["mutation", "hot_zones"],
        regions={1: dict.fromkeys(COLOURS, 3)},
        center=dict.fromkeys(COLOURS, 4),
        hot_zones={1: ["transportation_lockdown", "influx_of_patients", "hazardous_samples"]},
    )


@pytest.mark.parametrize("name", BOARD_VARIANTS)
def test_late_games_are_legible(name):
    random = Random(name)
    assert faults_in(prompts_of(late_game(random, **BOARD_VARIANTS[name]), random), 25) == set()


@pytest.mark.parametrize("challenges", [[], ["mutation", "hot_zones"]], ids=str)
def test_late_dice_games_are_legible(challenges):
    random = Random(0)
    game = dice_playouts.late_game(random, game="dice", players=5, challenges=challenges)
    assert faults_in(dice_playouts.prompts_of(game, random), 25) == set()


@pytest.mark.slow
def test_every_legal_mix_is_legible_from_its_deal_and_late():
    random = Random(0)
    for mode, challenges in COMBINATIONS:
        options = draw_options(random, mode, challenges)
        for position in (None, late_position_for(random, options)):
            game = Game.start(options, random.getrandbits(32), position)
            assert faults_in(prompts_of(game, random), 60) == set(), options


@pytest.mark.slow
@pytest.mark.parametrize("own_box", [False, True])
def test_many_dice_games_are_legible(own_box):
    random = Random(0)
    for challenges in [[], ["mutation"], ["hot_zones"], ["mutation", "hot_zones"]] * 5:
        box = {"components": dice_playouts.hostile_components(random)} if own_box else {}
        options = dice_playouts.any_options(random, challenges=challenges, **box)
        games = dice_playouts.prompts_of(Game.new(seed=random.getrandbits(32), **options), random)
        found = faults_in(games, 15)
        # The longest tracks and texts that a components file allows are shrunk to fit.
        assert {fault for fault in found if not (own_box and "pixels high" in fault)} == set()


@pytest.mark.parametrize("crowded", [crowded_board, crowded_ring])
def test_the_most_crowded_places_are_legible(crowded):
    assert faults(scene_of(crowded())) == []


def test_six_pawns_in_one_city_keep_their_letters():
    def sizes(game):
        letters = [style.initials(seat["role"]) for seat in game.position()["players"]]
        written = [text.size for text in writing(scene_of(game)) if text.text in letters]
        assert len(written) == 12  # on the map, and in the seats' panels
        return written

    together = game_at(*[player(city="atlanta")] * 6, players=6, mode="team")
    assert len(set(sizes(together))) == 1
    assert min(sizes(crowded_board())) >= SMALLEST_WORD


def test_the_check_finds_each_kind_of_fault():
    labels = [label("one").at(0, 0), label("two").at(9, 3), label("tiny", 5).at(0, 40)]
    scene = Scene(100, 100, group(), group(*labels, label("疫").at(98, 60)))
    assert faults(scene) == [
        "'one' overlaps 'two'",
        "'tiny' is 5.0 pixels high",
        "'疫' is outside the picture",
        "'疫' is not all in the font",
    ]


def test_each_space_has_a_cell_of_its_own_on_the_map():
    width, height = 2 * world_map.REACH, world_map.ABOVE + world_map.BELOW
    places = dict(zip(SPACE_NAMES, atlas.PLACES, strict=True))
    for (one, (x, y)), (other, (u, v)) in combinations(places.items(), 2):
        assert abs(x - u) >= width or abs(y - v) >= height, (one, other)
    for x, y in places.values():
        assert world_map.REACH <= x <= atlas.WIDTH - world_map.REACH
        assert world_map.ABOVE <= y <= atlas.HEIGHT - world_map.BELOW


def test_the_diseases_differ_in_outline_and_not_only_in_colour():
    def outline(colour):
        scene = Scene(20, 20, group(), group(mark(colour).at(3, 3)))
        pixels = np.array(rasterise(scene)).astype(int)
        return np.abs(pixels - pixels[0, 0]).max(axis=2) > 40

    for one, other in combinations(map(outline, range(len(COLOURS))), 2):
        assert (one ^ other).sum() >= 20


@pytest.mark.parametrize("roles", [ROLES, DICE_ROLES], ids=["board", "dice"])
def test_pawns_differ_in_their_letters(roles):
    letters = [style.initials(role) for role in roles]
    assert len({*letters, "BT"}) == len(roles) + 1


def test_an_empty_board_is_the_same_size_as_a_crowded_one():
    """A video's frames must all be one size, whichever variants a mixture deals."""
    assert picture(game_at()).shape == picture(crowded_board()).shape
    assert picture(dice_at()).shape == picture(crowded_ring()).shape
