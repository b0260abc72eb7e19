"""The driver, through which every environment and command lets policies play."""

import numpy as np
import pytest

from pandemic_env import IllegalMoveError, RandomPolicy
from pandemic_env.envs.driver import WAIT, BatchDriver, Driver, ask_together
from pandemic_env.options.seeds import game_seed, policy_seed


class FirstLegal:
    """Takes the first legal action, and keeps the seed and the views of each start."""

    def __init__(self, wants_news=False):
        self.wants_news, self.starts = wants_news, []

    def start(self, agent, seed):
        self.starts.append((agent, seed, views := []))

        def play(view):
            views.append(view)
            return view.legal_actions()[0]

        return play


class LastLegalInBatches:
    """Takes the last legal action of each row, and keeps the observations of each call."""

    def __init__(self):
        self.calls = []

    def __call__(self, view):
        raise AssertionError("the batched call should have been used")

    def act_batch(self, observations, masks):
        self.calls.append(observations)
        return [np.flatnonzero(mask)[-1] for mask in masks]


class OneAnswer(LastLegalInBatches):
    def act_batch(self, observations, masks):
        return [0]


def play_on(driver):
    while driver.has_decision:
        driver.play()


def test_each_seat_is_started_once_with_its_own_seed_and_sees_only_its_own_views(kit):
    game, policy = kit.new(players=2, seed=3), FirstLegal()
    play_on(Driver(game, dict.fromkeys(game.agents, policy)))
    assert game.result is not None
    seeds = sorted((agent, seed) for agent, seed, _ in policy.starts)
    assert seeds == [(agent, policy_seed(3, agent)) for agent in game.agents]
    assert all({view.agent for view in views} == {agent} for agent, _, views in policy.starts)


def test_a_policy_is_started_only_when_first_asked_or_by_start_all(kit):
    game, policy = kit.new(players=2, seed=3), FirstLegal()
    driver = Driver(game, dict.fromkeys(["player_1", "player_0", "player_3"], policy), len)
    driver.view()
    assert policy.starts == []
    driver.start_all()
    play_on(driver)
    assert [start[:2] for start in policy.starts] == [("player_1", 8), ("player_0", 8)]


def test_the_driver_stops_at_a_seat_that_is_not_its_own(kit):
    game = kit.new(players=2, seed=3)
    own = game.agent
    play_on(Driver(game, {own: FirstLegal()}))
    assert game.agent not in (own, None)


def test_only_a_policy_that_wants_news_gets_it(kit):
    game, reader, other = kit.new(players=2, seed=3), FirstLegal(wants_news=True), FirstLegal()
    play_on(Driver(game, {"player_0": reader, "player_1": other}))
    assert {view.news is None for view in reader.starts[0][2]} == {False}
    assert {view.news is None for view in other.starts[0][2]} == {True}


@pytest.mark.parametrize("answer", [WAIT, 10**6, 0.5, "pass", None, True])
def test_an_illegal_answer_is_refused_and_never_substituted(kit, answer):
    game = kit.new(players=2, seed=3, illegal_action="substitute")
    before = game.position()
    with pytest.raises(IllegalMoveError):
        Driver(game, {game.agent: lambda view: answer}).play()
    assert game.position() == before


def test_a_numpy_answer_becomes_a_plain_id(kit):
    game = kit.new(players=2, seed=3)
    legal = game.legal_actions()[-1]
    action = Driver(game, {}).apply(np.int16(legal))
    assert (type(action), action) == (int, legal)


def drivers_of(kit, policy):
    games = [kit.new(players=2, seed=seed) for seed in range(3)]
    return [Driver(game, dict.fromkeys(game.agents, policy)) for game in games]


def test_several_games_are_asked_in_one_call_which_the_caller_can_time(kit):
    policy, calls_made = LastLegalInBatches(), []

    def timed(run):
        calls_made.append(len(policy.calls))
        return run()

    games = [driver.game for driver in drivers_of(kit, policy)]
    answers = ask_together(drivers_of(kit, policy), timed)
    assert answers == [game.legal_actions()[-1] for game in games]
    assert calls_made == [0]
    seen = [game.observe(game.agent)["observation"] for game in games]
    assert np.array_equal(policy.calls, [seen])


def seated(kit, policies):
    """A batch in whose rows the two seats decide alternately, its driver and its arrays."""
    batch = kit.batch(size=12, seed=0, players=2)
    driver = BatchDriver(batch, policies, 5)
    driver.reset(None)
    arrays = batch.reset()
    while (to_move := batch.agents != np.arange(12) % 2).any():
        arrays = batch.step(np.where(to_move, arrays[1].argmax(axis=1), WAIT))[:2]
    return batch, driver, arrays


def test_a_batched_call_must_answer_every_row(kit):
    with pytest.raises(IllegalMoveError, match="1 actions for 3 rows"):
        ask_together(drivers_of(kit, OneAnswer()))
    _, driver, arrays = seated(kit, dict.fromkeys(["player_0", "player_1"], OneAnswer()))
    with pytest.raises(IllegalMoveError, match=r"player_0 and player_1 .* for 12 rows"):
        driver.decide(*arrays)


def test_in_a_batch_the_other_seats_rows_wait(kit):
    batch, driver, arrays = seated(kit, {"player_1": FirstLegal()})
    expected = np.where(batch.agents == 1, arrays[1].argmax(axis=1), WAIT)
    assert np.array_equal(driver.decide(*arrays), expected)
    assert BatchDriver(batch, {}, 5).decide(*arrays) is None


def test_seats_share_a_batched_call_unless_the_policy_is_started_for_each(kit):
    class Started(LastLegalInBatches):
        def start(self, agent, seed):
            return self

    for policy, calls in ((LastLegalInBatches(), 1), (Started(), 2)):
        _, driver, arrays = seated(kit, dict.fromkeys(["player_0", "player_1"], policy))
        driver.decide(*arrays)
        assert len(policy.calls) == calls
        assert sum(map(len, policy.calls)) == 12


def test_in_a_batch_each_start_takes_the_next_seed_of_a_series(kit):
    policy = FirstLegal()
    batch, driver, arrays = seated(kit, {"player_1": policy})
    driver.decide(*arrays)
    driver.decide(*arrays)
    # The series' first seed is kept for the seat's batched call, whether or not it has one.
    numbers = range(2, 2 + (batch.agents == 1).sum())
    expected = [policy_seed(game_seed("training", 5, number), "player_1") for number in numbers]
    assert [seed for _, seed, _ in policy.starts] == expected


def test_a_seed_decides_a_batched_policys_choices(kit):
    _, driver, arrays = seated(kit, dict.fromkeys(["player_0", "player_1"], RandomPolicy()))
    first = driver.decide(*arrays)
    driver.reset(5)
    assert np.array_equal(driver.decide(*arrays), first)
    driver.reset(6)
    assert not np.array_equal(driver.decide(*arrays), first)


def test_a_policy_is_shown_the_game_that_was_loaded_into_its_row(kit):
    policy = FirstLegal()
    batch, driver, arrays = seated(kit, dict.fromkeys(["player_0", "player_1"], policy))
    driver.decide(*arrays)
    batch.load(0, game := kit.from_position(kit.winning))
    driver.decide(*batch.observe())
    shown = {view.text() for *_, views in policy.starts for view in views}
    assert game.view(game.agent).text() in shown
