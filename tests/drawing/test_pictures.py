"""A picture shows what the position holds."""

from math import dist
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import ImageColor

from pandemic_env import Game, OptionError, picture
from pandemic_env.board.data.world import SPACE_NAMES
from pandemic_env.drawing import style
from pandemic_env.drawing.board import atlas, world_map
from pandemic_env.drawing.board.scene import MAP_TOP
from pandemic_env.drawing.pictures import picture_svg, scene_of
from pandemic_env.drawing.shapes import Box, Path, Text, leaves
from pandemic_env.drawing.svg import markup
from support.board import CITIES, LINKS
from support.dice import COLOURS, dice_at
from support.games import (
    TERRORIST,
    blue_strain,
    cdcs_turn,
    game_at,
    his_turn,
    lab_at,
    line,
    play,
    player,
    teams_at,
)
from support.scenes import reading, writing

PLACES = {name: (x, y + MAP_TOP) for name, (x, y) in zip(SPACE_NAMES, atlas.PLACES, strict=True)}


def is_at(city, x, y):
    across, down = x - PLACES[city][0], y - PLACES[city][1]
    return abs(across) <= world_map.REACH and -world_map.ABOVE <= down <= world_map.BELOW


def written_at(subject, city):
    texts = writing(scene_of(subject))
    return sorted(t.text for t in texts if is_at(city, (t.left + t.right) / 2, t.top))


def cubes_at(subject, city):
    shapes = [leaf for leaf, x, y, _ in leaves(scene_of(subject).pieces) if is_at(city, x, y)]
    fills = [shape.fill for shape in shapes if isinstance(shape, Box | Path)]
    return [COLOURS[style.SOLID.index(fill)] for fill in fills if fill in style.SOLID]


def test_the_map_has_the_printed_links():
    def end(x, y):
        return next((city for city in CITIES if dist(PLACES[city], (x, y)) < 1), "edge")

    drawn = {
        frozenset(end(x + u, y + v) for u, v in leaf.points)
        for leaf, x, y, _ in leaves(scene_of(game_at()).backdrop)
        if isinstance(leaf, Path) and leaf.fill is None
    }
    pacific = [("san_francisco", "tokyo"), ("san_francisco", "manila"), ("los_angeles", "sydney")]
    to_the_edge = {frozenset((city, "edge")) for link in pacific for city in link}
    assert drawn == LINKS - set(map(frozenset, pacific)) | to_the_edge


def test_cubes_pawns_and_stations_lie_at_their_cities():
    cubes = {"paris": {"blue": 3, "black": 1}, "cairo": {"blue": 1, "yellow": 2, "black": 3}}
    game = game_at(player("medic", "paris"), player("scientist", "lima"), cubes=cubes)
    assert cubes_at(game, "paris") == ["blue", "blue", "blue", "black"]
    assert cubes_at(game, "cairo") == ["blue", "yellow", "black"]
    assert cubes_at(game, "lima") == []
    assert written_at(game, "cairo") == ["1", "2", "3", "Cairo"]
    assert written_at(game, "paris") == ["Me", "Paris"]
    assert written_at(game, "atlanta") == ["Atlanta", "✚"]
    assert written_at(play(game, "drive essen"), "essen") == ["Essen", "Me"]


def test_the_pixels_have_a_cube_where_the_scene_does():
    def colour_beside_paris(**cubes):
        x, y = PLACES["paris"]
        return tuple(picture(game_at(cubes={"paris": cubes}))[y, x + 19])

    assert colour_beside_paris(red=1) == ImageColor.getrgb(style.SOLID[COLOURS.index("red")])
    assert colour_beside_paris() != colour_beside_paris(red=1)


def test_the_expansions_pieces_lie_at_their_spaces():
    game = game_at(
        player("colonel", "hinterland_red"),
        challenges=["hinterlands", "emergency_events", "quarantines"],
        quarantines={"lagos": 2, "miami": 1},
        emergency_events={"effects": ["patient_zero"], "patient_zero": "milan"},
    )
    assert written_at(game, "hinterland_red") == ["Co", "H", "Red Hinterlands"]
    assert written_at(game, "lagos") == ["2", "Lagos"]
    assert written_at(game, "miami") == ["1", "Miami"]
    assert written_at(game, "milan") == ["Milan", "P0"]
    keys = {"diseases": {"purple": "cured"}, "cubes": {"lima": {"purple": 1}}}
    game = game_at(challenges=["superbug"], superbug={"factories": {"osaka": 7}}, **keys)
    assert written_at(game, "osaka") == ["7", "Osaka"]
    assert "Factory's doses, 17 left" in reading(game)


def test_only_he_and_the_referee_see_where_the_bioterrorist_hides():
    game = his_turn("cairo", ["seoul"])
    for subject in (game, game.view(TERRORIST)):
        assert written_at(subject, "cairo") == ["BT", "Cairo"]
        assert "Seoul" in reading(subject)
    hunter = game.view("player_0")
    assert written_at(hunter, "cairo") == ["?", "Cairo"]
    assert written_at(hunter, "lagos") == ["?", "Lagos"]
    assert "Seoul" not in reading(hunter)


def test_a_view_hides_the_decks_and_a_private_hand():
    hands = player(hand=["paris"]), player(hand=["airlift"])
    game = game_at(*hands, hands="private", player_deck=["lagos"], infection_deck=["essen"])
    cards = ["Paris", "Airlift", "Lagos", "Essen"]
    assert [card for card in cards if card in reading(game)] == cards
    assert [card for card in cards if card in reading(game.view("player_0"))] == ["Paris"]
    assert [card for card in cards if card in reading(game.view("player_1"))] == ["Airlift"]


def test_a_team_sees_only_its_own_goal():
    game = teams_at(teams=[{"goal": "goal_2"}, {"goal": "goal_5", "station": "lagos"}])
    rival = game.view("team_0_player_1")
    assert "Goal 2" in reading(rival)
    assert "Goal 5" not in reading(rival)
    assert "Goal 5" in reading(game)
    assert written_at(rival, "lagos") == ["1", "Lagos"]


def test_a_goal_is_shown_with_every_award_that_can_pay_in_this_game():
    """The first cure is worth 2, and Goal 7 adds 2. Purple's cure is worth 4, and Goal 8 adds 1."""
    goals = [{"goal": "goal_7"}, {"goal": "goal_8"}]
    plain = reading(teams_at(teams=goals))
    assert "Goal 7 (cure 4, eradication 2, first cure 4, first eradication 5)" in plain
    assert "Goal 8 (cure 4, eradication 3)" in plain
    assert plain.endswith("Other awards first cure 2, first eradication 2")
    mixed = reading(teams_at(teams=goals, challenges=["mutation", "virulent_strain"]))
    assert "purple cure 5, purple eradication 7, strain cure 3, strain eradication 5)" in mixed
    assert mixed.endswith("strain cure 2, strain eradication 3, last purple cube 4")


@pytest.mark.parametrize(
    ("game", "phrases"),
    [
        (
            game_at(outbreaks=5, infection_marker=3, cubes={"paris": {"blue": 3}}, actions_left=1),
            ["Outbreaks: 5 of 8", "Infection rate: 3", "Blue: 21 left no cure", "1 action left"],
        ),
        (game_at(diseases={"red": "eradicated"}), ["Red: 24 left eradicated", "Station, 5 left"]),
        (game_at(effects=["one_quiet_night"]), ["In force ✦ One Quiet Night"]),
        (game_at(player(stored_event="airlift")), ["Stored ✦ Airlift"]),
        (game_at(**blue_strain("slippery_slope")), ["Virulent Strain blue ⚠ Slippery Slope"]),
        (game_at(challenges=["mutation"], infection_discard=["mutation"]), ["Purple: 12 left"]),
        (cdcs_turn(["lagos"]), ["CDC cdc_0 Lagos"]),
        (
            lab_at(lines=[line(1), None], dishes={"growth": {"red": 4}}),
            ["4 Growth", "Line 1 Sequence 1", "Line 2 closed"],
        ),
        (
            dice_at(dice="fly sail", outbreaks=2, cured=["red"], cdc={"blue": 2}),
            ["✈ fly ⚓ sail", "Outbreaks: 2 of 8", "Red cured", "CDC crosses 2"],
        ),
        (
            dice_at(challenges=["hot_zones"], hot_zones={3: ["isolation_ward"]}),
            ["✚ Isolation Ward"],
        ),
        (dice_at(this_turn={"cure_bonus": 2}), ["✦ Cure roll +2"]),
        (dice_at(on_show=["airlift"]), ["Airlift costs 1 Move up to 1 pawn to any region "]),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_tracks_cards_and_effects_are_named(game, phrases):
    words = reading(game.view(game.agents[0]))
    assert [phrase for phrase in phrases if phrase not in words] == []


def test_infection_dice_lie_in_their_region():
    scene = scene_of(dice_at(regions={5: {"yellow": 2}}))
    titles = [text for text in writing(scene) if text.text in ("Africa", "Europe", "India")]
    yellow = style.TINT[COLOURS.index("yellow")]
    dice = [(x, y) for leaf, x, y, _ in leaves(scene.pieces) if yellow in leaf]
    nearest = [min(titles, key=lambda t: dist((t.left, t.top), die)).text for die in dice]
    assert nearest == ["Africa", "Africa"]


def test_the_svg_has_the_same_words():
    game = Game.new(seed=0, challenges=["lab", "hinterlands"])
    texts = ElementTree.fromstring(picture_svg(game)).iterfind(".//{*}text")
    assert [text.text for text in texts] == [text.text for text in writing(scene_of(game))]


def test_words_in_an_svg_stay_words():
    assert ElementTree.fromstring(markup(Text("<b> & </text>", 9, "red"))).text == "<b> & </text>"


def test_a_picture_belongs_to_its_caller():
    game = game_at()
    first = picture(game)
    kept, first[:] = first.copy(), 0
    assert np.array_equal(picture(game), kept)


def test_scale_resizes_to_even_sides():
    assert picture(game_at()).shape == (1056, 1600, 3)
    assert picture(dice_at(), scale=0.3).shape == (254, 384, 3)


@pytest.mark.parametrize("scale", [0, 5, float("nan"), "big"])
def test_a_bad_scale_is_refused(scale):
    with pytest.raises(OptionError, match=r"scale is from 0\.25 to 4"):
        picture(game_at(), scale)


def test_only_a_view_or_a_game_has_a_picture():
    with pytest.raises(OptionError, match="a View or a Game"):
        picture(game_at().position())
