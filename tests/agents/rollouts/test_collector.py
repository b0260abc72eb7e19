"""Each reward goes to the right decision. The answers come from tiny games, or from replays."""

from collections import defaultdict

import numpy as np
import pytest
import torch
from agent_examples import CURE_OR_LOSE, INFECT_OR_LOSE, first, last

from pandemic_agents import Collector
from pandemic_env import Batch, Game, IllegalMoveError, OptionError, layout, random_actions

NAMES = layout().action_names
PLAYERS, BIOTERRORIST = Batch.SIDES.index("players"), Batch.SIDES.index("bioterrorist")


def at_random(seed=0):
    chance = np.random.default_rng(seed)
    return lambda decisions: (random_actions(decisions.masks, chance), {})


def preferring(*names):
    """Takes the first of these that is legal, or else the lowest id."""
    scores = np.zeros(len(NAMES))
    scores[[NAMES.index(name) for name in names]] = np.arange(len(names), 0, -1)
    return lambda decisions: (np.where(decisions.masks, scores, -1).argmax(axis=1), {})


def returns_of(rollout, **settings):
    return rollout.advantages(np.zeros(len(rollout)), **settings)


@pytest.mark.parametrize(("move", "outcome"), [("cure", 1), ("pass", -1)])
def test_a_game_of_one_decision_pays_its_outcome(move, outcome):
    batch = Batch(size=3, seed=0, position=CURE_OR_LOSE)
    rollout = Collector(batch).collect(preferring(move), 6)
    assert rollout.rewards.tolist() == rollout.outcomes.tolist() == [outcome] * 6
    assert [episode.won for episode in rollout.episodes] == [outcome == 1] * 6


@pytest.mark.parametrize(
    ("moves", "his", "theirs"),
    [
        (["cure"], -1, 1),  # He passes, and the cure wins the game on the players' own move.
        (["infect_locally", "cure"], 1, -1),  # He wins when they lose, on their move.
        (["pass"], -1, -1),  # With no purple cube, everyone loses.
    ],
)
def test_each_side_gets_its_own_outcome_whoever_moved_last(moves, his, theirs):
    batch = Batch("bioterrorist", size=2, seed=0, position=INFECT_OR_LOSE)
    rollout = Collector(batch).collect(preferring(*moves), 40)
    assert not rollout.rewards[~rollout.dones].any()
    for side, expected in [(BIOTERRORIST, his), (PLAYERS, theirs)]:
        assert set(rollout.rewards[rollout.dones & (rollout.sides == side)]) == {expected}


def test_a_frozen_sides_decisions_are_left_out_and_its_moves_still_pay_the_learner():
    batch = Batch("bioterrorist", size=2, seed=0, position=INFECT_OR_LOSE)
    rollout = Collector(batch, {"players": first}).collect(preferring("infect_locally"), 20)
    assert set(rollout.sides) == {BIOTERRORIST}
    assert set(rollout.outcomes[rollout.dones]) == {1}


class Recorded(Batch):
    """Remembers the games that it has finished."""

    def step_wait(self, **arguments):
        arrays = super().step_wait(**arguments)
        self.games = [*getattr(self, "games", []), *(each.game for each in self.finished)]
        return arrays


def replayed_trajectories(game, frozen):
    """The learner's trajectories in a finished game: each decision's observation and reward."""
    again = Game.new(seed=game.seed, **game.options)
    private = getattr(game.options, "hands", None) == "private"
    trajectories = defaultdict(list)
    for action in game._history:
        if again.agent not in frozen and again.side not in frozen:
            seen = again.observe(again.agent)["observation"].tobytes()
            trajectories[again.side, again.agent if private else None].append([seen, action, 0.0])
        again.apply(action)
        for (side, _), steps in trajectories.items():
            steps[-1][2] += again.rewards[side]
    return [tuple(map(tuple, steps)) for steps in trajectories.values()]


def collected_trajectories(rollouts):
    """The finished trajectories, joined across rollouts by their repeated decisions."""
    finished, unfinished = [], {}
    for rollout in rollouts:
        for row in sorted(set(range(len(rollout))) - set(rollout.successors)):
            steps = unfinished.pop(rollout.extras["ids"][row], [])
            while rollout.complete[row]:
                seen = rollout.observations[row].tobytes()
                steps.append((seen, int(rollout.actions[row]), float(rollout.rewards[row])))
                if rollout.dones[row]:
                    finished.append(tuple(steps))
                    break
                row = rollout.successors[row]
            else:
                unfinished[rollout.extras["ids"][row]] = steps
    return finished


@pytest.mark.parametrize(
    ("options", "frozen"),
    [
        ({"players": 3}, {}),
        ({"players": 3, "hands": "private"}, {}),
        ({"players": 3}, {"player_1": last}),
        ({"preset": "bioterrorist"}, {}),
        ({"preset": "bioterrorist"}, {"players": last}),
        ({"preset": "team"}, {}),
        ({"game": "dice"}, {}),
        ({"mix": [{"hands": "private"}, {"preset": "bioterrorist"}, {"preset": "solo"}]}, {}),
    ],
)
def test_trajectories_across_short_rollouts_are_those_of_the_replayed_games(options, frozen):
    batches = [Recorded(size=3, seed=seed, reward="survival", **options) for seed in (1, 2)]
    collector, choose, ids = Collector(batches, frozen), at_random(), iter(range(10**6))

    def act(decisions):
        return choose(decisions)[0], {"ids": np.array([next(ids) for _ in decisions.sides])}

    rollouts = [collector.collect(act, 25) for _ in range(30)]
    games = [game for batch in batches for game in batch.games]
    assert len(games) >= 4
    expected = [each for game in games for each in replayed_trajectories(game, frozen)]
    assert sorted(collected_trajectories(rollouts)) == sorted(expected)


def test_advantages_follow_the_formula_and_stop_at_the_latest_decision():
    rollout = Collector(Batch(size=1, seed=0, reward="shaped")).collect(at_random(), 3)
    (first_reward, second_reward, _), values = rollout.rewards, [0.5, -0.25, 2.0]
    errors = first_reward + 0.9 * -0.25 - 0.5, second_reward + 0.9 * 2.0 + 0.25
    expected = [errors[0] + 0.9 * 0.8 * errors[1], errors[1], 0]
    assert rollout.complete.tolist() == [True, True, False]
    assert rollout.advantages(values, 0.9, 0.8) == pytest.approx(expected)


def test_without_shaping_only_the_outcome_is_left():
    batch = Batch(size=2, seed=0, position=CURE_OR_LOSE, reward="survival")
    rollout = Collector(batch).collect(preferring("cure"), 2)
    assert returns_of(rollout).min() > 1
    assert returns_of(rollout, shaping=0).tolist() == [1, 1]


def test_a_pool_shares_the_rows_evenly():
    batch = Batch("bioterrorist", size=4, seed=0, players=3)
    pool = [{"players": first}, {"bioterrorist": first}]
    rollout = Collector(batch, pool).collect(at_random(), 600)
    latest_sides = rollout.sides[~rollout.complete]
    assert sorted(latest_sides) == [PLAYERS, PLAYERS, BIOTERRORIST, BIOTERRORIST]


def test_a_game_from_start_replaces_the_deal_and_is_marked():
    starts = iter([Game.from_position(CURE_OR_LOSE)])
    collector = Collector(Batch(size=1, seed=0, players=2), start=lambda: next(starts, None))
    episodes = collector.collect(preferring("cure"), 100).episodes
    assert [(each.won, each.from_deal) for each in episodes[:2]] == [(True, False), (False, True)]


def test_states_are_given_only_when_asked_for_and_extras_may_be_tensors():
    def act(decisions):
        assert decisions.states.shape == (2, len(layout().state_high))
        return decisions.masks.argmax(axis=1), {"values": torch.ones(2)}

    rollout = Collector(Batch(size=2, seed=0), states=True).collect(act, 4)
    assert torch.equal(rollout.extras["values"], torch.ones(4))
    with pytest.raises(AttributeError, match="NoneType"):
        Collector(Batch(size=2, seed=0)).collect(act, 4)


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (([-1, -1], {}), IllegalMoveError, "the learner chose the illegal action -1"),
        (([0], {}), IllegalMoveError, r"shape \(1,\) for 2 rows"),
        (([0, 0], {"values": np.zeros(3)}), OptionError, "values must be an array with a row"),
    ],
)
def test_a_wrong_answer_is_named(answer, error, cause):
    collector = Collector(Batch(size=2, seed=0, position=CURE_OR_LOSE))
    with pytest.raises(error, match=cause):
        collector.collect(lambda _: answer, 2)
    with pytest.raises(OptionError, match="make a new one"):
        collector.collect(at_random(), 2)


def test_a_learner_with_no_seat_or_no_decision_is_refused():
    with pytest.raises(OptionError, match="leave none for the learner"):
        Collector(Batch(size=1), {"players": first})
    batch = Batch(size=50, seed=0, position=CURE_OR_LOSE)
    with pytest.raises(OptionError, match="ended before the learner decided"):
        Collector(batch, {"player_0": first}).collect(at_random(), 1)


def test_only_overwrite_reuses_memory_and_it_changes_no_result():
    def collected(overwrite):
        collector, act = Collector(Batch(size=2, seed=0)), at_random()
        return [collector.collect(act, 8, overwrite).observations for _ in range(3)][1:]

    kept, reused = collected(False), collected(True)
    assert not np.shares_memory(*kept)
    assert np.shares_memory(*reused)
    assert np.array_equal(kept[1], reused[1])
