"""`turn_plans` in the dice game: each plan can be played, and none goes past a roll."""

from random import Random

import pytest

from pandemic_env import Game
from pandemic_env.dice.options import PRESETS
from pandemic_env.search import count, dice, tally, turn_plans
from support.dice import dice_at, hot, player
from support.dice_playouts import any_options, hostile_components, late_game, lively_action

PASS = dice.number("verb", "pass")
CURE_ROLL = dice.number("prompt", "cure_roll")


def plans_of(game, limit=500):
    return turn_plans(game.view(game.agent), limit)


def test_one_sail_can_be_used_in_two_ways_rolled_again_or_lost():
    game = dice_at(dice="sail")
    view = game.view(game.agent)
    moves = sorted(view.describe(action) for plan in plans_of(game) for action in plan.actions[:1])
    assert moves == ["pass", "reroll sail", "sail region_2", "sail region_6"]


def test_orders_that_end_alike_are_one_plan():
    """Two Treats on a blue and a red die: both go to the Center, in either order."""
    game = dice_at(dice="treat treat", regions={1: {"blue": 1, "red": 1}})
    assert sum(tally.total(plan.state.center) == 2 for plan in plans_of(game)) == 1


def test_cure_rolls_of_different_colours_are_different_plans():
    game = dice_at(player("field_operative", samples={"blue": 3, "red": 3}), dice="")
    rolls = [p.state for p in plans_of(game) if p.state.prompt == CURE_ROLL]
    assert sorted(dice.names("colour")[s.picked_colour] for s in rolls) == ["blue", "red"]


def test_the_best_plan_comes_first():
    game = dice_at(dice="fly treat sample", regions={3: {"black": 1}})
    (best,) = plans_of(game, limit=1)
    assert tally.listed(best.state.active_seat.samples) == [dice.number("colour", "black")]


def test_a_hot_zone_die_to_be_rolled_again_shows_no_face():
    game = dice_at(dice="", cdc={"red": 1}, events=[], **hot({1: "rate_effect"}))
    verb = dice.number("verb", "reroll_zone")
    (plan,) = [plan for plan in plans_of(game) if verb in plan.actions]
    assert tally.listed(plan.state.active_region.hot_zones) == [len(dice.names("zone"))]


def test_a_seat_that_waits_has_no_plans():
    assert turn_plans(dice_at(dice="fly").view("player_1")) == []


def test_games_that_differ_only_in_the_rolls_to_come_have_the_same_plans():
    start = Game.new("hot_zones", game="dice", players=2, seed=3)
    while start.view(start.agent).prompt != "action":
        start.apply(start.legal_actions()[0])
    twins = [start.view(start.agent).sample_world(seed) for seed in (1, 2)]
    first, second = (
        [(plan.actions, plan.observation.tobytes()) for plan in plans_of(twin)] for twin in twins
    )
    assert len(first) > 1
    assert first == second


def chance_used(game):
    chance = game.true_state.chance
    return chance.rolls, chance.more_rolls, chance.uses


def pass_for_others(game, agent, start):
    while game.agent not in (None, agent) and chance_used(game) == start:
        if game.view(game.agent).prompt != "window":
            break
        game.apply(PASS)


def check_plan(real, plan):
    game, agent, start = real.copy(), real.agent, chance_used(real)
    for action in plan.actions:
        assert (game.agent, chance_used(game), game.turns) == (agent, start, real.turns)
        game.apply(action)
        pass_for_others(game, agent, start)
    if chance_used(game) == start and game.turns == real.turns:
        assert game.agent != agent, "the plan stops before the seat's next decision"
        assert (plan.observation == game.view(agent).observe()["observation"]).all()


def check_shows_no_chance(before, after):
    """Only chance takes dice from the bag, shows a new face or card, or cures without a prompt."""
    assert all(tally.number(after.bag, c) >= tally.number(before.bag, c) for c in range(5))
    assert after.turn.unspent_dice <= before.turn.unspent_dice
    assert after.events_on_show & ~before.events_on_show == 0
    assert count(after.cured) <= count(before.cured) + (before.prompt == CURE_ROLL)
    assert after.legal_actions() == []


def check_every_prompt(game, random, most_prompts):
    for _ in range(most_prompts):
        if game.agent is None:
            break
        before, plans = dice.State.of(game.view(game.agent)), plans_of(game, limit=40)
        assert plans
        for plan in plans:
            check_shows_no_chance(before, plan.state)
        for plan in random.sample(plans, min(4, len(plans))):
            check_plan(game, plan)
        game.apply(lively_action(game, random))


@pytest.mark.parametrize("windows", ["all", "key"])
@pytest.mark.parametrize("preset", PRESETS)
def test_plans_hold_at_every_prompt(preset, windows):
    random = Random(f"{preset} {windows}")
    options = {"players": random.randint(2, 5), "event_windows": windows}
    check_every_prompt(Game.new(preset, game="dice", seed=1, **options), random, 60)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_plans_hold_with_any_roles_components_and_late_positions(seed):
    random = Random(seed)
    challenges = random.choice([["hot_zones"], ["mutation", "hot_zones"]])
    box = {"components": hostile_components(random)} if seed % 3 == 0 else {}
    options = any_options(random, challenges=challenges, **box)
    game = late_game(random, **options) if seed % 3 == 1 else Game.new(seed=seed, **options)
    check_every_prompt(game, random, 100)
