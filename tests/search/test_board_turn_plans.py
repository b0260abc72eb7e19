"""The ways to finish a turn."""

import pickle
import random

import pytest

from pandemic_env import Game, OptionError, layout, search
from pandemic_env.search import board
from support.board import BLUE, NEIGHBOURS, YELLOW
from support.games import cubes_of, game_at, play, player
from support.playouts import lively_action

BOXES = {"expansions": ["on_the_brink", "in_the_lab", "state_of_emergency"]}
SET_UPS = [
    BOXES | {"players": 2, "challenges": ["mutation", "virulent_strain"]},
    BOXES | {"hands": "private", "challenges": ["superbug", "emergency_events", "hinterlands"]},
    BOXES | {"challenges": ["bioterrorist", "lab"]},
    BOXES | {"mode": "team", "goal_draft": True, "challenges": ["quarantines"]},
    BOXES | {"mode": "solo", "players": 1, "challenges": ["lab"], "event_windows": "key"},
]


def plans_of(game, limit=500):
    return search.turn_plans(game.view(game.agent), limit=limit)


def city_after(plan):
    return board.names("space")[plan.state.seats[0].city]


def test_a_pawn_with_no_card_can_end_anywhere_within_four_drives():
    reached = {"santiago"}
    for _ in range(4):
        reached |= {other for city in reached for other in NEIGHBOURS[city]}
    plans = plans_of(game_at(player(city="santiago")))
    assert sorted(map(city_after, plans)) == sorted(reached)


def test_the_observation_is_that_of_the_turns_end_before_the_draw():
    game = game_at(player("medic", "paris"), cubes=cubes_of("blue", paris=3), actions_left=1)
    best = plans_of(game)[0]
    seen, before = (
        layout().split(each) for each in (best.observation, game.observe("player_0")["observation"])
    )
    assert [game.view("player_0").describe(action) for action in best.actions] == ["treat blue"]
    assert (seen["cubes"].sum(), seen["actions_left"].item()) == (0, 0)
    assert seen["player_cards"] == before["player_cards"]


def test_a_win_comes_first_however_small_the_limit():
    three = dict.fromkeys(["yellow", "black", "red"], "cured")
    hand = [*BLUE[1:6], "airlift", "lima"]
    game = game_at(player(city="lima", hand=hand), diseases=three, actions_left=2)
    (plan,) = plans_of(game, limit=1)
    for action in plan.actions:
        game.apply(action)
    assert plan.state.has_won(0)
    assert game.result.winning_sides == ("players",)


def test_plans_that_spend_no_card_are_kept_before_those_that_do():
    game = game_at(player("medic", "osaka", hand=["osaka", "airlift"]))
    free = len(plans_of(game_at(player("medic", "osaka"))))
    plans = plans_of(game, limit=free + 5)
    assert [plan.state.seats[0].hand_size for plan in plans] == [2] * free + [1] * 5
    assert {plan.actions[0] for plan in plans} == set(game.legal_actions())
    assert len({plan.observation.tobytes() for plan in plans}) == len(plans)


def test_a_forecast_under_way_has_a_plan_for_each_order():
    game = game_at(player("medic", hand=["forecast"]), infection_deck=YELLOW[:6], actions_left=1)
    game.play(f"event forecast {' '.join(YELLOW[:3])}", partial=True)
    stays = [plan for plan in plans_of(game) if city_after(plan) == "atlanta"]
    assert len(stays) == 3 * 2


def first_words(game):
    return {game.view(game.agent).describe(plan.actions[0]) for plan in plans_of(game)}


def test_at_the_hand_limit_playing_a_forecast_differs_from_discarding_it():
    holder = player("medic", hand=[*BLUE[:5], "forecast"])
    game = play(game_at(holder, player_deck=YELLOW[:2]), "pass")
    assert {"discard forecast", "event forecast"} <= first_words(game)


def test_asking_for_a_card_for_free_differs_from_asking_with_an_action():
    pawns = player("epidemiologist", "paris"), player("medic", "paris", hand=["paris"])
    game = game_at(*pawns, hands="private", actions_left=1)
    words = game.view("player_0").describe
    asks = [
        plan for plan in plans_of(game) if plan.state.prompt == board.number("prompt", "request")
    ]
    for_paris = [
        plan for plan in asks if plan.state.picked_cards == 1 << board.number("card", "paris")
    ]
    assert {words(plan.actions[0]) for plan in for_paris} == {"take", "acquire"}


def test_a_plan_can_be_followed_in_a_world_and_sent_to_another_process():
    game = game_at(player("medic", hand=BLUE[:5]))
    plan = pickle.loads(pickle.dumps(plans_of(game)[0]))
    world = board.World(game.view("player_0"))
    for action in plan.actions:
        world.apply(action, last_turn=game.turns)
    assert world.state.diseases[0].is_cured
    assert (world.state.observation() == plan.observation).all()


def test_a_seat_that_waits_has_no_plan():
    assert search.turn_plans(game_at().view("player_1")) == []
    three = dict.fromkeys(["yellow", "black", "red"], "cured")
    won = play(game_at(player(hand=BLUE[:5]), diseases=three), "cure blue")
    assert search.turn_plans(won.view("player_0")) == []


@pytest.mark.parametrize("limit", [0, 2.5, None, True])
def test_a_bad_limit_is_refused(limit):
    with pytest.raises(OptionError, match="limit"):
        plans_of(game_at(), limit)


def follow(game, agent, plan):
    """Play a plan in the real game while the other seats pass. False if news cuts it short."""
    for action in plan.actions:
        while game.agent != agent and game.view(game.agent).prompt == "window":
            game.apply(0)
        if game.position().get("bioterrorist", {}).get("captured"):
            return False
        assert game.agent == agent
        game.apply(action)
    return True


def check_plans(options, seeds, share):
    followed = 0
    for seed in seeds:
        game, chance = Game.new(seed=seed, **options), random.Random(seed)
        while agent := game.agent:
            rare = game.view(agent).prompt not in ("action", "window", "bioterrorist_action")
            if chance.random() < (3 * share if rare else share):
                plans = plans_of(game, limit=30)
                assert 0 < len({plan.actions for plan in plans}) == len(plans) <= 30
                followed += sum(follow(game.copy(), agent, plan) for plan in plans)
            game.apply(lively_action(game, chance))
    assert followed > 0


@pytest.mark.parametrize("options", SET_UPS)
def test_every_plan_can_be_played_in_the_real_game(options):
    check_plans(options, range(2), 0.1)


@pytest.mark.slow
@pytest.mark.parametrize("options", SET_UPS)
def test_every_plan_can_be_played_in_many_more_games(options):
    check_plans(options, range(2, 22), 0.33)


def test_the_reward_option_does_not_change_which_plans_come_first():
    def ranked(reward, seed):
        return [plan.actions for plan in plans_of(Game.new(seed=seed, reward=reward), limit=20)]

    for seed in range(3):
        assert ranked("survival", seed) == ranked("shaped", seed) == ranked("outcome", seed)
