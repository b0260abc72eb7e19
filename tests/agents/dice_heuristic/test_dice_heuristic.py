"""The dice game's heuristic: its odds, its plain decisions, and that it always has an answer."""

import pickle
from random import Random

import pytest

from pandemic_agents.dice_heuristic import DiceHeuristic
from pandemic_agents.dice_heuristic.odds import at_least
from pandemic_agents.registry.loading import load
from pandemic_env import Game
from pandemic_env.errors import OptionError, PandemicError
from pandemic_env.search.dice import cure_chance, landing_chance
from support.dice import COLOURS, board, cured, dice_at, hot, in_bag, pawns, player, selling
from support.dice_playouts import any_options, hostile_components, lively_action
from support.heuristic import decide, was_played

HEURISTIC = DiceHeuristic()
PRESETS = ["introductory", "standard", "heroic", "mutation", "hot_zones"]


def first_move(game):
    return decide(game, HEURISTIC)


def finish_turn(game):
    turn = game.turns
    while game.agent is not None and game.turns == turn:
        game.apply(HEURISTIC(game.view(game.agent)))
    return game


@pytest.mark.parametrize(
    ("colour", "dice", "plain", "with_scientist"),
    [
        ("black", 3, 7.41, 32.87),
        ("yellow", 4, 45.76, 67.67),
        ("blue", 2, 0, 11.11),
        ("red", 5, 67.36, 78.29),
        ("purple", 4, 33.64, 48.69),
        ("purple", 6, 67.58, 78.95),
    ],
)
def test_its_cure_odds_are_exact(colour, dice, plain, with_scientist):
    odds = [100 * cure_chance(COLOURS.index(colour), dice, bonus) for bonus in (0, 2)]
    assert odds == pytest.approx([plain, with_scientist], abs=0.005)


def test_it_knows_how_likely_a_region_is_to_be_struck():
    black = [landing_chance(region, COLOURS.index("black")) for region in range(6)]
    assert black == pytest.approx([0, 0, 1 / 2, 1 / 6, 1 / 6, 0])
    assert [at_least(hits, 3.0, 0.5) for hits in (1, 2, 3, 4)] == [7 / 8, 1 / 2, 1 / 8, 0]


def test_it_flies_to_the_heap_that_is_likeliest_to_break_out():
    """Black has three sides for region 3, and one for region 5."""
    regions = {3: {"black": 3}, 5: {"black": 3}}
    game = finish_turn(dice_at(dice="fly treat", regions=regions, rolls="biohazard"))
    assert board(game) == {3: {"black": 2}, 5: {"black": 3}}


@pytest.mark.parametrize(("scarce", "treated"), [("blue", "red"), ("red", "blue")])
def test_it_treats_the_colour_that_the_bag_still_holds(scarce, treated):
    game = dice_at(
        player(region=6),
        dice="treat",
        regions={6: {"blue": 3, "red": 3}},
        boxed={scarce: 9},
        challenges=["mutation"],
    )
    assert board(finish_turn(game))[6] == {scarce: 3, treated: 2}


def test_it_treats_a_die_in_order_to_sample_it_and_then_cures():
    keys = {"dice": "sample treat", "regions": {1: {"red": 1}}, "cure": "6 6 4 1"}
    assert cured(finish_turn(dice_at(player(samples={"red": 3}), **keys))) == {"red"}


def test_it_brings_samples_together():
    holders = player(samples={"red": 2}), player(region=4, samples={"red": 2})
    game = finish_turn(dice_at(*holders, dice="fly"))
    assert game.position()["players"][1]["samples"] == {"red": 4}


@pytest.mark.parametrize(("marker", "rolls"), [(0, True), (27, False)])
def test_it_rolls_again_for_a_sample_unless_a_biohazard_would_lose(marker, rolls):
    holder = player(samples={"red": 3})
    game = dice_at(holder, dice="sail", center={"red": 2}, infection_marker=marker)
    assert (first_move(game) == "reroll sail") == rolls


def test_it_spends_its_treats_on_a_bag_that_is_about_to_run_out():
    game = dice_at(
        dice="treat treat",
        regions={1: {"red": 2}},
        center={"blue": 12},
        cdc={"yellow": 12, "black": 12, "red": 9},
    )
    assert (in_bag(game), in_bag(finish_turn(game))) == (1, 3)


def test_it_buys_a_quiet_night_when_one_more_outbreak_would_lose():
    regions = {3: {"black": 3}, 6: {"blue": 3, "red": 3}, 5: {"yellow": 3}}
    keys = selling("one_quiet_night", 3) | {"this_turn": {"quiet": False}}
    game = finish_turn(dice_at(dice="", regions=regions, outbreaks=7, **keys))
    assert was_played(game, "event one_quiet_night")


def test_the_quarantine_specialist_moves_to_the_worst_region():
    regions = {6: {"blue": 3, "red": 3}, 2: {"yellow": 1}}
    game = dice_at(player("quarantine_specialist"), dice="", regions=regions, infects="red 6")
    assert pawns(finish_turn(game))[0] == 6


@pytest.mark.parametrize(("marker", "cures"), [(0, {"red"}), (27, set())])
def test_it_spends_hazardous_samples_unless_the_marker_would_lose(marker, cures):
    keys = hot({1: "hazardous_samples"}) | {"infection_marker": marker, "cure": "6 6 cross"}
    assert cured(finish_turn(dice_at(player(samples={"red": 3}), dice="", **keys))) == cures


@pytest.mark.parametrize("preset", PRESETS)
def test_it_finishes_games_and_finds_cures(preset):
    found = 0
    for players in range(2, 6):
        game = Game.new(preset, game="dice", players=players, seed=players)
        while game.agent is not None:
            finish_turn(game)
        found += game.result.cures
    assert found > 0


@pytest.mark.parametrize("seed", range(24))
def test_any_view_gets_one_legal_answer_whatever_it_was_asked_before(seed):
    """Random play reaches prompts that it would never choose, such as the middle of a bad move."""
    random = Random(seed)
    box = {"components": hostile_components(random)} if seed % 2 else {}
    challenges = random.choice([[], ["mutation"], ["hot_zones"], ["mutation", "hot_zones"]])
    game = Game.new(seed=seed, **any_options(random, challenges=challenges, **box))
    for _ in range(150):
        if game.agent is None:
            break
        view = game.view(game.agent)
        before, answer = view.key(), HEURISTIC(view)
        assert answer in view.legal_actions()
        assert answer == DiceHeuristic()(view.sample_world(seed).view(game.agent))
        assert view.key() == before
        game.apply(random.choice([answer, lively_action(game, random)]))


@pytest.mark.parametrize("name", ["board", "dice"])
def test_the_name_heuristic_plays_either_game(name):
    game, policy = Game.new(game=name, seed=0), pickle.loads(pickle.dumps(load("heuristic")))
    view = game.view(game.agent)
    assert policy(view) in view.legal_actions()


def test_a_pickled_heuristic_keeps_its_weights():
    timid = pickle.loads(pickle.dumps(DiceHeuristic({"biohazard": 1000}, width=2)))
    game = dice_at(player(samples={"red": 3}), dice="sail", center={"red": 2})
    assert first_move(game) == "reroll sail"
    assert decide(game, timid) != "reroll sail"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"weights": {"cuer": 1}}, "cure"),
        ({"weights": {"cure": -1}}, "positive"),
        ({"width": 0}, "width"),
    ],
)
def test_bad_settings_are_refused(arguments, cause):
    with pytest.raises(OptionError, match=cause):
        DiceHeuristic(**arguments)


def test_a_waiting_seat_and_a_board_game_are_refused():
    with pytest.raises(PandemicError, match="player_1 has nothing to decide"):
        HEURISTIC(dice_at(dice="fly").view("player_1"))
    with pytest.raises(PandemicError, match="dice game only"):
        HEURISTIC(Game.new(seed=0).view("player_0"))
