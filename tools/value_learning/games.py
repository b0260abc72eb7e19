"""Playing the games and the rollouts that the values are learnt from."""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple

from pandemic_agents.planner.board import BoardRollouts
from pandemic_agents.planner.dice import DiceRollouts
from pandemic_agents.planner.features.encoding import Features
from pandemic_agents.planner.rollouts import Candidate, PlanFollower, Rollouts
from pandemic_agents.planner.values import HEADS, Values
from pandemic_env import Game, View
from pandemic_env.options.seeds import game_seed
from pandemic_env.search import NONE
from value_learning.positions import Positions, joined, rollout
from value_learning.set_ups import SET_UPS

GAMES_PER_SET_UP = 20
WIDE, NARROW = 16, 2  # the beam that finds the plans to compare, and the narrowest one
# A wide beam would spend most of the time on the games with these rules.
SLOW_RULES = {"lab", "superbug", "team", "bioterrorist", "solo"}
PLANS = 8  # that a searched game compares at each decision
HORIZON = 4  # the turns for which each of them is played on


class Player(NamedTuple):
    """How the games are played.

    Attributes:
        values: The latest network. With none, the heuristic plays alone.
        width: The width of the rollout policy's beam.
        ranked: The number of that beam's plans among which the network chooses.
        searched: How many games of each set-up compare several plans at every decision.
    """

    values: Values | None = None
    width: int = NARROW
    ranked: int = 1
    searched: int = 0


def rollouts_of(view: View, player: Player) -> Rollouts:
    if view.options.game == "dice":
        return DiceRollouts(view, player.width, player.width)
    if SLOW_RULES.intersection(view.options.rules_on):
        return BoardRollouts(view, player.values, 2 * NARROW, NARROW, player.ranked)
    return BoardRollouts(view, player.values, WIDE, player.width, player.ranked)


def wins_in(rollouts: Rollouts, viewer: int) -> list[float]:
    """The result of the rollouts' world for each head, or NaN if its game goes on."""
    state = rollouts.world.state
    if not state.is_over:
        return [math.nan] * len(HEADS)
    last = len(state.options.agents) - 1
    return [state.has_won(viewer), "bioterrorist" in state.options.sides and state.has_won(last)]


def whole_game(rollouts: Rollouts, game: Game, viewer: int) -> Positions:
    turns = rollouts.play_to_the_end(game.view(game.agent), game.seed, viewer)
    return rollout(turns.array(), wins_in(rollouts, viewer))


def played_out(
    rollouts: Rollouts, view: View, plan: Candidate, seed: int, viewer: int
) -> Positions:
    """The afterstate of a plan in a sampled world, and the positions of the turns that follow."""
    rollouts.simulate(view, [plan], range(seed, seed + 1), 0)
    state, turns = rollouts.world.state, Features()
    while not state.is_over:
        rollouts.append_features(state, viewer, turns)
        if turns.rows > HORIZON:
            break
        rollouts.play_turns(state.turns + 1)
    return rollout(turns.array(), wins_in(rollouts, viewer))


def searched_game(rollouts: Rollouts, game: Game, viewer: int) -> Iterator[Positions]:
    """Follow the best plan at each decision, and play the best few out in one sampled world."""
    followers, rng = {agent: PlanFollower() for agent in game.agents}, random.Random(game.seed)
    while game.agent is not None:
        view, follower = game.view(game.agent), followers[game.agent]
        state = rollouts.state_of(view)
        action = follower.next_action(rollouts.prompt_key(state), state)
        if action == NONE:
            plans, seed = rollouts.candidates(view, PLANS), rng.getrandbits(48)
            action = follower.begin(plans[0].steps)
            compared = plans if len(plans) > 1 else []
            paired = [played_out(rollouts, view, each, seed, viewer) for each in compared]
            if any(len(each.wins) for each in paired):
                yield joined(paired, same_cards=True)
        game.apply(action)


def play(game_name: str, player: Player, seed: int, numbers: range) -> Positions:
    """Play the training deals of these numbers, all in one random set-up."""
    rng = random.Random(game_seed("training", seed, numbers.start))
    first = Game.new(**SET_UPS[game_name](rng), seed=0)
    rollouts, parts = rollouts_of(first.view(first.agent), player), []
    for number in numbers:
        game = Game.start(first.options, game_seed("training", seed, number))
        # The seat of any player, since the Bio-Terrorist has his own head.
        viewer = rng.randrange(len([agent for agent in game.agents if "terrorist" not in agent]))
        if player.values is not None and number - numbers.start < player.searched:
            parts += searched_game(rollouts, game, viewer)
        else:
            parts.append(whole_game(rollouts, game, viewer))
    return joined(parts)
