"""The layout's labels, action targets and maps, held against the rules and the words of moves."""

import doctest
from importlib import import_module
from random import Random

import numpy as np
import pytest

from pandemic_env import Game, layout
from support import board, dice_playouts, playouts
from support.games import game_at, lab_at, line, play, player, teams_at

GAMES = ["board", "dice"]
# A tensor with an axis of each kind of target, and which axis that is.
TARGET_AXES = {"space": ("pawns", 1), "colour": ("cured", 0), "seat": ("pawns", 0)}
ALL_BOXES = ["on_the_brink", "in_the_lab", "state_of_emergency"]
VARIANTS = [
    {"players": 4, "hands": "private", "challenges": ["mutation", "hinterlands"]},
    {"players": 3, "challenges": ["bioterrorist", "hinterlands"]},
    {"players": 5, "challenges": ["superbug", "quarantines", "emergency_events"]},
    {"players": 6, "mode": "team"},
    {"mode": "solo", "challenges": ["lab"]},
]


def labelled(game, tensor, agent=None):
    """A tensor's entries that aren't 0, by their labels. With no agent, those of the referee."""
    rules = layout(game.options.game)
    values = rules.split(game.observe(agent)["observation"] if agent else game.state())[tensor]
    axes = rules.axes[tensor]
    return {
        " ".join(axis[index] for axis, index in zip(axes, place, strict=True)): values[tuple(place)]
        for place in np.argwhere(values)
    }


def links_of(adjacency, game="board"):
    spaces = layout(game).axes["pawns"][1]
    assert adjacency.dtype == bool and adjacency.shape == (len(spaces), len(spaces))
    assert (adjacency == adjacency.T).all()
    return {frozenset((spaces[a], spaces[b])) for a, b in np.argwhere(adjacency)}


@pytest.mark.parametrize("game", GAMES)
def test_every_entry_and_every_id_has_a_name_of_its_own(game):
    rules = layout(game)
    tensors = rules.tensors + rules.referee_tensors
    assert list(rules.axes) == [tensor.name for tensor in tensors]
    for tensor in tensors:
        axes = rules.axes[tensor.name]
        assert tuple(map(len, axes)) == tuple(len(set(axis)) for axis in axes) == tensor.shape
        assert tensor.size == 1 or tensor.name not in axes[0], f"{tensor.name} has no labels"
    assert len(rules.action_names) == len(set(rules.action_names)) == rules.actions


@pytest.mark.parametrize("game", GAMES)
def test_the_shared_arrays_cannot_be_changed(game):
    view = Game.new(game=game, seed=0).view("player_0")
    for array in (layout(game).adjacency, view.adjacency, *layout(game).action_targets.values()):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_the_pieces_and_cards_of_a_position_are_found_by_their_labels():
    game = game_at(
        player("medic", "lima", ["paris", "essen", "airlift"]),
        player("scientist", "tokyo", ["cairo"]),
        player("researcher", "milan"),
        cubes={"lima": {"red": 1}, "delhi": {"black": 3, "purple": 2}},
        stations=["sydney"],
        diseases={"blue": "eradicated"},
        player_deck=["osaka", "forecast", "the_mutation_spreads", "epidemic"],
        infection_deck=["miami"],
        infection_discard=["london", "mutation_1"],
        challenges=["mutation"],
        turn=1,
    )
    expected = {
        "cubes": {"red lima": 1, "black delhi": 3, "purple delhi": 2},
        "stations": {"sydney": 1},
        "pawns": {"viewer tokyo": 1, "viewer+1 milan": 1, "viewer+2 lima": 1},
        "roles": {"viewer scientist": 1, "viewer+1 researcher": 1, "viewer+2 medic": 1},
        "hands": {"viewer cairo": 1, "viewer+2 paris": 1, "viewer+2 essen": 1},
        "hand_colours": {"viewer black": 1, "viewer+2 blue": 2},
        "hand_sizes": {"viewer": 1, "viewer+2": 3},
        "events": {"viewer+2 airlift": 1},
        "eradicated": {"blue": 1},
        "supply": {"blue": 24, "yellow": 24, "black": 21, "red": 23, "purple": 10},
        "infection_discard": {"london": 1, "purple_card_1": 1},
        "mutation_events": {"the_mutation_spreads": 1},
        "actions_left": {"actions_left": 4},
        "prompt": {"action": 1},
        "phase": {"actions": 1},
        "rules": {"mutation": 1},
    }
    assert {name: labelled(game, name, "player_1") for name in expected} == expected
    assert labelled(game, "decider") == {"seat_1": 1}
    assert labelled(game, "player_deck")["forecast"] == 2
    assert labelled(game, "epidemic_places") == {"epidemic_1": 4}
    assert labelled(game, "infection_deck")["miami"] == 1


def test_the_lab_and_the_teams_are_found_by_their_labels():
    lines = [None, line(1, "blue", "paris")]
    game = lab_at(lines=lines, dishes={"separator": {"red": 2}})
    assert labelled(game, "dishes", "player_0") == {"separator red": 2}
    assert labelled(game, "line_colours", "player_0") == {"line_2 blue": 1}
    teams = [{"station": "lima", "awards": ["red_cure"]}, {"station": "paris", "goal": "goal_3"}]
    game = teams_at(teams=teams, stations=["lima", "paris"], diseases={"red": "cured"})
    viewer = "team_1_player_0"
    assert labelled(game, "team_stations", viewer) == {"own_team paris": 1, "own_team+1 lima": 1}
    assert labelled(game, "goals", viewer) == {"own_team goal_3": 2}
    assert labelled(game, "awards", viewer) == {"own_team+1 red_cure": 1}


def test_a_half_picked_move_is_found_by_its_labels():
    game = game_at(player(hand=["airlift"]), player(), player())
    for name in ("event airlift", "seat viewer+2"):
        game.apply(layout().action_names.index(name))
    assert labelled(game, "prompt", "player_0") == {"airlift": 1}
    assert labelled(game, "picked_seat", "player_0") == {"viewer+2": 1}
    game.apply(layout().action_names.index("space lima"))
    assert game.position()["players"][2]["city"] == "lima"


def test_the_dice_of_a_position_are_found_by_their_labels():
    position = {
        "players": [
            {"role": "scientist", "region": 2, "samples": {"black": 2}},
            {"role": "dispatcher", "region": 5, "stored": ["helicopter"]},
        ],
        "dice": ["treat", "treat", "sail"],
        "regions": {"region_4": {"red": 3}},
        "center": {"yellow": 1},
        "hot_zones": {"region_6": ["isolation_ward"]},
        "on_show": ["one_quiet_night"],
        "this_turn": {"cure_bonus": 3},
    }
    game = Game.from_position(position, "hot_zones", game="dice")
    expected = {
        "dice": {"red region_4": 3},
        "pawns": {"viewer region_5": 1, "viewer+1 region_2": 1},
        "roles": {"viewer dispatcher": 1, "viewer+1 scientist": 1},
        "powers": {"viewer+1 science": 1},
        "stored": {"viewer helicopter": 1},
        "samples": {"viewer+1 black": 2},
        "showing": {"treat": 2, "sail": 1},
        "center": {"yellow": 1},
        "hot_zones": {"isolation_ward region_6": 1},
        "turn_effects": {"cure_bonus": 3},
        "rules": {"experimental_meds": 1, "hot_zones": 1},
    }
    assert {name: labelled(game, name, "player_1") for name in expected} == expected
    assert list(labelled(game, "on_show", "player_1")) == ["one_quiet_night"]


def random_prompts(game):
    for seed in range(20):
        random = Random(seed)
        if game == "dice":
            options = dice_playouts.any_options(random, challenges=["mutation", "hot_zones"])
            yield from dice_playouts.prompts_of(Game.new(seed=seed, **options), random)
        else:
            options = VARIANTS[seed % len(VARIANTS)] | {"expansions": ALL_BOXES}
            yield from playouts.prompts_of(playouts.late_game(random, **options), random)


@pytest.mark.parametrize("game", GAMES)
def test_an_id_targets_just_what_its_words_name(game):
    rules, blocks_met = layout(game), set()
    axes = {kind: rules.axes[tensor][axis] for kind, (tensor, axis) in TARGET_AXES.items()}
    for played in random_prompts(game):
        if played.agent is None:
            continue
        view, agents = played.view(played.agent), played.options.agents
        seats = [agent for agent in agents if agent != "bioterrorist_0"]
        rows = seats[view.seat :] + seats[: view.seat]
        for action in view.legal_actions():
            word, name = view.describe(action).split()[-1], rules.action_names[action]
            block = next(block for block, ids in rules.blocks.items() if action in ids)
            blocks_met.add(block)
            assert not name.startswith("unused")
            assert block in ("seat", "number", "purple_card") or name.split()[-1] == word
            if word in board.BONUS_CARDS + board.ISOLATED_SAMPLES:
                word = word.rpartition("_")[2]
            for kind, names in (axes | {"seat": rows}).items():
                target = names.index(word) if word in names else -1
                assert rules.action_targets[kind][action] == target, (kind, name)
    assert blocks_met >= set(rules.blocks) - {"purple_card", "number"}


def test_the_map_has_the_printed_links_and_the_hinterlands_only_where_they_are_in_play():
    assert links_of(Game.new("standard", seed=0).view("player_0").adjacency) == board.LINKS
    built_in = links_of(layout().adjacency)
    assert {link for link in built_in if link.isdisjoint(board.HINTERLANDS)} == board.LINKS
    assert len(built_in - board.LINKS) == 18
    assert links_of(Game.new("hinterlands", seed=0).view("player_0").adjacency) == built_in


def test_a_view_has_the_links_of_its_components_file():
    sizes = dict(zip(board.COLOURS, (4, 4, 5, 5), strict=True))
    own = {colour: board.CITIES_OF[colour][:size] for colour, size in sizes.items()}
    components = {"hinterlands": {colour: {"links": cities} for colour, cities in own.items()}}
    game = game_at(challenges=["hinterlands"], components=components)
    added = {frozenset((f"hinterland_{c}", city)) for c, cities in own.items() for city in cities}
    assert links_of(game.view("player_0").adjacency) == board.LINKS | added
    play(game, "drive hinterland_blue")


def test_the_regions_of_the_dice_game_form_a_ring():
    ring = {frozenset((f"region_{n}", f"region_{n % 6 + 1}")) for n in range(1, 7)}
    assert links_of(layout("dice").adjacency, "dice") == ring
    assert links_of(Game.new(game="dice", seed=0).view("player_0").adjacency, "dice") == ring


def test_the_examples_in_the_layouts_docstrings_run():
    failed, attempted = doctest.testmod(import_module("pandemic_env.engine.layout"))
    assert attempted and not failed
