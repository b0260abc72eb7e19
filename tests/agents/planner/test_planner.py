"""The planner: its plain decisions, that it never peeks, and the parts that it is made of."""

import pickle
from random import Random

import numpy as np
import pytest

from pandemic_agents import evaluate, load, load_puzzles
from pandemic_agents.planner import Planner
from pandemic_agents.planner.elimination import MOST_WORLDS, SuccessiveElimination
from pandemic_agents.planner.policy import rollouts_for
from pandemic_agents.planner.values import shipped_values
from pandemic_env import Game, OptionError, PandemicError
from pandemic_env.board.options import PRESETS
from support.board import BLUE, RED
from support.games import cubes_of, game_at, player
from support.heuristic import THREE_CURED, decide
from support.playouts import lively_action

HASTY = Planner(300, plans=3, horizon=1)
BOARD_VARIANTS = [
    *[{"preset": preset} for preset in PRESETS],
    {"players": 2, "hands": "private"},
    {"players": 5, "challenges": ["virulent_strain", "bioterrorist"], "hands": "private"},
    {"players": 3, "challenges": ["superbug", "lab", "hinterlands"], "event_windows": "key"},
    {"mode": "solo", "challenges": ["emergency_events", "quarantines", "worldwide_panic"]},
    {"mode": "team", "players": 6, "challenges": ["mutation"], "goal_draft": True},
]
DICE_VARIANTS = [
    {"game": "dice", "preset": "introductory", "players": 2},
    {"game": "dice", "challenges": ["mutation", "hot_zones"], "players": 5},
]
VARIANTS = BOARD_VARIANTS + DICE_VARIANTS


def play_turns(game, planner, turns):
    seats, stop = {agent: planner.start(agent, 0) for agent in game.agents}, game.turns + turns
    while game.agent is not None and game.turns < stop:
        game.apply(seats[game.agent](game.view(game.agent)))
    return game


def test_it_finds_a_win_that_takes_every_action():
    game = game_at(
        player(city="montreal", hand=["essen", "london", "madrid", "milan"]),
        player(city="chicago", hand=["chicago"]),
        diseases=THREE_CURED,
    )
    assert play_turns(game, Planner(), 1).result.winning_sides == ("players",)


def test_it_goes_where_its_partner_can_take_the_last_card_and_win():
    """Only from Chicago: the partner drives there, takes the card, drives back and cures."""
    game = game_at(
        player(city="los_angeles", hand=["chicago"]),
        player(hand=["essen", "london", "madrid", "milan"]),
        diseases=THREE_CURED,
        player_deck=RED[:2],
        actions_left=1,
    )
    assert play_turns(game, Planner(), 2).result.winning_sides == ("players",)


def test_it_prevents_the_last_outbreak():
    """The Infection deck's top layer is known to be Chicago and Lima."""
    game = game_at(
        player(),
        cubes=cubes_of("blue", chicago=3, washington=3),
        outbreaks=7,
        infection_deck=["chicago", "lima"],
        infection_layers=[2, 46],
        actions_left=2,
    )
    assert decide(game, Planner()) == "drive chicago"


def slow_if_large(options):
    """Teams, the lab and the dice game's challenges have many more ways to finish a turn."""
    large = "team" in str(options) or "lab" in str(options) or options == DICE_VARIANTS[1]
    return pytest.param(options, marks=[pytest.mark.slow] if large else [])


@pytest.mark.parametrize("options", [slow_if_large(options) for options in VARIANTS], ids=str)
def test_its_seats_finish_a_game_with_legal_moves(options):
    assert play_turns(Game.new(seed=1, **options), HASTY, 1000).result is not None


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_it_answers_the_same_in_twin_games(options):
    """Random play also reaches prompts that it would never choose, such as within a bad move."""
    random, game = Random(0), Game.new(seed=2, **options)
    for seed in range(60):
        if game.agent is None:
            break
        view = game.view(game.agent)
        before, answer = view.key(), HASTY(view)
        assert answer == HASTY(view.sample_world(seed).view(game.agent))
        assert answer in view.legal_actions()
        assert view.key() == before
        game.apply(random.choice([answer, lively_action(game, random)]))


@pytest.mark.parametrize(
    "preset",
    [
        "standard",
        pytest.param("solo", marks=pytest.mark.slow),
        pytest.param("lab", marks=pytest.mark.slow),
    ],
)
def test_it_answers_the_same_in_twin_games_when_the_network_plays_the_rollouts(preset):
    planner, game = Planner(20_000, plans=2), Game.new(preset, seed=2)
    for seed in range(8):
        view = game.view(game.agent)
        answer = planner(view)
        assert answer == planner(view.sample_world(seed).view(game.agent))
        game.apply(answer)


@pytest.mark.parametrize(
    "options", [{"players": 2}, pytest.param(DICE_VARIANTS[0], marks=pytest.mark.slow)], ids=str
)
def test_its_games_repeat_whatever_was_played_before(options):
    def games(count):
        return evaluate(HASTY, games=count, workers=1, **options)

    assert games(2) == games(3)[:2]


def test_a_seat_drops_a_plan_that_the_game_has_left():
    """It means to walk to Atlanta and cure, but is made to walk elsewhere."""
    game = game_at(player(city="montreal", hand=BLUE[:5]), diseases=THREE_CURED)
    seat = Planner().start("player_0", 0)
    assert decide(game, seat) in ("drive chicago", "drive washington")
    game.play("drive new_york")
    while game.agent is not None and game.turns == 1:
        game.apply(seat(game.view(game.agent)))
    assert game.result.winning_sides == ("players",)


@pytest.mark.parametrize(
    ("nodes", "turns"), [(100, 1), (500, 1), (1000, 2), (3000, 4), (20_000, 2)]
)
def test_a_budget_buys_a_turn_for_each_500_nodes_up_to_a_round(nodes, turns, monkeypatch):
    """From 20,000 nodes, it buys two turns that the network plays."""
    game = Game.new(seed=3)
    view, horizons = game.view(game.agent), set()
    real = rollouts_for(view, shipped_values("board"))

    class Spy:
        def __getattr__(self, name):
            return getattr(real, name)

        def simulate(self, view, plans, seeds, horizon):
            horizons.add(horizon)
            return real.simulate(view, plans, seeds, horizon)

    monkeypatch.setattr("pandemic_agents.planner.policy.rollouts_for", lambda *_: Spy())
    Planner(nodes)(view)
    assert horizons == {turns}


def eliminate(chances, score_gaps, nodes=10_000, luck=0.0):
    """The winner, and the simulations run, which cost a node each."""
    random, spent = np.random.default_rng(0), []

    def simulate(remaining, worlds):
        spent.append(len(remaining) * len(worlds))
        noise = random.normal(0, luck, (len(worlds), len(remaining)))
        return np.take(chances, remaining) + noise, spent[-1]

    return SuccessiveElimination(nodes, prior_weight=1).best_plan(score_gaps, simulate), sum(spent)


def test_elimination_finds_the_best_plan_through_noise_and_against_the_heuristic():
    assert eliminate([0.4, 0.5, 0.6, 0.5], [0, 1, 2, 3], luck=0.1)[0] == 2


def test_elimination_among_equal_plans_quickly_picks_the_favourite():
    winner, spent = eliminate([0.5, 0.5, 0.5], [0, 1, 2])
    assert (winner, spent < 100) == (0, True)


def test_elimination_with_a_lasting_weight_needs_more_than_a_small_sure_gain():
    """In an even game, a gap of 4 at this weight counts as 4 * 0.1 * 0.25 = 0.1 of a win."""

    def winner(gain):
        def simulate(remaining, worlds):
            return np.tile(np.take([0.5, 0.5 + gain], remaining), (len(worlds), 1)), 1

        return SuccessiveElimination(100, 0, lasting_weight=0.1).best_plan([0, 4], simulate)

    assert (winner(0.08), winner(0.12)) == (0, 1)


def test_elimination_keeps_to_its_budget():
    even = {"chances": [0.5] * 8, "score_gaps": [0] * 8, "luck": 0.3}
    assert eliminate(**even, nodes=200)[1] < 200 + 8 * 4
    assert eliminate(**even, nodes=10**9)[1] <= 8 * MOST_WORLDS


def test_it_is_known_by_name_and_pickles():
    assert isinstance(load("planner"), Planner)
    assert vars(pickle.loads(pickle.dumps(HASTY))) == vars(HASTY)


@pytest.mark.parametrize(("name", "nodes"), [("planner@500", 500), ("Planner@10K", 10_000)])
def test_its_name_can_give_a_budget(name, nodes):
    assert vars(load(name)) == vars(Planner(nodes))


@pytest.mark.parametrize("budget", ["", "0", "-5", "2.5k", "many"])
def test_a_bad_budget_in_its_name_is_refused(budget):
    with pytest.raises(PandemicError, match="as in planner@10k"):
        load(f"planner@{budget}")


@pytest.mark.parametrize("name", ["nodes", "plans", "horizon"])
@pytest.mark.parametrize("value", [0, -1, 2.5, "many"])
def test_a_bad_budget_is_refused(name, value):
    with pytest.raises(OptionError, match=f"{name} must be a positive whole number"):
        Planner(**{name: value})


def test_a_waiting_seat_is_refused():
    with pytest.raises(PandemicError, match="player_1 has nothing to decide"):
        HASTY(Game.new(seed=0).view("player_1"))


def test_a_seat_that_comes_upon_the_bioterrorist_drops_its_plan_and_plans_afresh():
    puzzles, found = load_puzzles("capture"), 0
    for puzzle in puzzles.puzzles[:20]:
        game = puzzles.start(puzzle.name, 0)
        seats, turn = {agent: HASTY.start(agent, 0) for agent in game.agents}, game.turns
        while game.agent is not None and game.turns == turn:
            view = game.view(game.agent)
            action = seats[game.agent](view)
            if "capture" in map(view.describe, view.legal_actions()):
                assert action == HASTY(view)
                found += 1
                break
            game.apply(action)
    assert found >= 3


@pytest.mark.parametrize("planner", [HASTY, Planner(20_000)], ids=["small", "large"])
def test_it_finds_a_win_that_needs_an_event_between_two_actions(planner):
    """It must take the fifth card before Airlift moves it to a research station."""
    game = game_at(
        player(city="paris", hand=["essen", "london", "madrid", "milan", "airlift"]),
        player(city="paris", hand=["paris"]),
        diseases=THREE_CURED,
        actions_left=2,
    )
    assert play_turns(game, planner, 1).result.winning_sides == ("players",)
