import copy
import pickle

import numpy as np
import pytest
from playing import BOARD, DICE, LAST_OUTBREAK, action_for, illegal, legal

from pandemic_env import Batch, IllegalMoveError, OptionError, PositionError
from pandemic_env.options.seeds import game_seed
from pandemic_env.policies import random_actions

PLAYERS = Batch.SIDES.index("players")


def play(batch, steps, seed=0):
    generator = np.random.default_rng(seed)
    for _ in range(steps):
        actions = random_actions(batch.observe()[1], generator)
        yield actions, batch.step(actions)


def record(batch, steps=60):
    return [[array.tobytes() for array in step] for _, step in play(batch, steps)]


def seeds(batch):
    return [batch.game(row).seed for row in range(batch.size)]


def test_the_arrays_have_the_layouts_shapes_and_bounds(kit):
    batch, layout = kit.batch(size=3, seed=0), kit.layout
    first = batch.reset()
    for _, step in play(batch, 100):
        assert [(array.shape, array.dtype) for array in (*first, *step, batch.state())] == [
            *[((3, layout.size), np.uint8), ((3, layout.actions), np.int8)] * 2,
            ((3, len(Batch.SIDES)), np.float32),
            ((3,), np.bool_),
            ((3, len(layout.state_high)), np.uint8),
        ]
        assert (step[0] <= layout.high).all()
        assert (batch.state() <= layout.state_high).all()


@pytest.mark.parametrize("varied", [False, True])
def test_each_row_plays_as_a_game_of_its_own_would(kit, varied):
    options = {"players": 2, "reward": "shaped", **kit.variant} if varied else {}
    batch = kit.batch(size=3, seed=0, **options)
    batch.reset()
    games = [kit.new(seed=seed, **options) for seed in seeds(batch)]
    for actions, (observations, masks, rewards, dones) in play(batch, 150):
        for row, game in enumerate(games):
            game.apply(actions[row])
            assert rewards[row, PLAYERS] == pytest.approx(game.rewards["players"])
            assert not np.delete(rewards[row], PLAYERS).any()
            assert dones[row] == (game.result is not None)
            if dones[row]:
                game = games[row] = kit.new(seed=seeds(batch)[row], **options)
            seen = game.observe(game.agent)
            assert np.array_equal(observations[row], seen["observation"])
            assert np.array_equal(masks[row], seen["action_mask"])
            assert np.array_equal(batch.state()[row], game.state())
            assert Batch.AGENTS[batch.agents[row]] == game.agent
            assert Batch.SIDES[batch.sides[row]] == game.side
            assert batch.turns[row] == game.turns
            assert batch.view(row).key() == game.view(game.agent).key()


def test_rewards_and_dones_describe_the_old_game_and_the_rest_the_new(kit):
    batch = kit.batch(size=3, seed=0)
    batch.reset()
    won, lost = kit.from_position(kit.winning, seed=5), kit.from_position(kit.losing, seed=6)
    batch.load(0, won)
    batch.load(2, lost)
    _, masks, rewards, dones = batch.step([action_for(won, "cure"), -1, action_for(lost, "pass")])
    assert rewards[:, PLAYERS].tolist() == [1, 0, -1]
    assert dones.tolist() == [True, False, True]
    ended = [(f.row, f.seed, f.options.players, f.game.result.reason) for f in batch.finished]
    assert ended == [(0, 5, 2, "cured"), (2, 6, 2, kit.loss)]
    assert masks.any(axis=1).all()
    assert len(batch.game(0).agents) == 4
    assert won.result is None, "load() takes a copy"
    batch.step([-1] * 3)
    assert batch.finished == []


def test_a_waiting_row_stays_as_it_is_and_earns_nothing(kit):
    batch = kit.batch(size=2, seed=0, reward="shaped")
    for _, before in play(batch, 40):
        observations, masks, rewards, dones = batch.step([-1, -1])
        assert np.array_equal(observations, before[0])
        assert np.array_equal(masks, before[1])
        assert not rewards.any()
        assert not dones.any()


def test_returned_arrays_are_never_overwritten(kit):
    batch = kit.batch(size=2, seed=0)
    arrays = [*batch.reset(), *next(play(batch, 1))[1]]
    arrays += [batch.agents, batch.sides, batch.turns, batch.state()]
    before = copy.deepcopy(arrays)
    record(batch, 100)
    batch.reset()
    assert all(map(np.array_equal, arrays, before))


@pytest.mark.parametrize("form", [{}, {"order": "F"}, {"dtype": np.float32}], ids=str)
def test_out_arrays_are_filled_and_returned(kit, form):
    batch, twin = kit.batch(size=2, seed=0), kit.batch(size=2, seed=0)
    for actions, expected in play(twin, 60):
        out = tuple(np.ones_like(array, **form) for array in expected)
        returned = batch.step(actions, out=out)
        assert all(array is given for array, given in zip(returned, out, strict=True))
        assert all(map(np.array_equal, out, expected))


@pytest.mark.parametrize(("place", "kind"), [(0, np.int8), (2, np.int32), (1, None)])
def test_an_out_array_that_would_lose_data_is_refused_before_the_step(kit, place, kind):
    batch = kit.batch(size=2, seed=0)
    before = batch.step([-1, -1])
    out = list(before)
    out[place] = out[place].astype(kind or np.int8)
    out[place].flags.writeable = kind is not None
    with pytest.raises(OptionError, match="must be writable, and able to hold"):
        batch.step(before[1].argmax(axis=1), out=out)
    assert np.array_equal(batch.observe()[0], before[0])


def test_a_seed_decides_every_game_and_a_reset_without_one_goes_on(kit):
    batch = kit.batch(size=4, seed=1)
    batch.reset()
    first_seeds, first = seeds(batch), record(batch)
    batch.reset()
    assert not set(seeds(batch)) & set(first_seeds)
    batch.reset(seed=1)
    assert record(batch) == first


def test_neighbouring_seeds_and_evaluations_share_no_deal(kit):
    dealt = [seed for start in range(4) for seed in seeds(kit.batch(size=64, seed=start))]
    dealt += [game_seed("evaluation", start, index) for start in range(4) for index in range(64)]
    assert len(set(dealt)) == 2 * 4 * 64


def test_one_game_seed_gives_the_same_deal_in_every_face(kit):
    batch, envs = kit.batch(size=2, seed=7), kit.vector(2)
    observations, _ = batch.reset()
    assert np.array_equal(envs.reset(seed=7)[0], observations)
    seed = seeds(batch)[1]
    single, parallel = kit.gym(), kit.parallel_env()
    assert np.array_equal(single.reset(seed=seed)[0], observations[1])
    parallel.reset(seed=seed)
    games = [batch.game(1), envs.batch.game(1), kit.started(seed).game, single.game]
    for game in (*games, parallel.unwrapped.game):
        assert game.position() == kit.new(seed=seed).position()


def test_one_illegal_action_changes_no_row(kit):
    batch = kit.batch(size=2, seed=0)
    _, masks = batch.reset()
    with pytest.raises(IllegalMoveError, match="row 1"):
        batch.step([legal(masks[0])[0], illegal(masks[1])])
    assert record(batch) == record(kit.batch(size=2, seed=0))


def test_a_batch_substitutes_the_same_action_as_the_other_faces(kit):
    batch = kit.batch(size=1, seed=0, illegal_action="substitute")
    action = illegal(batch.reset()[1][0])
    env = kit.started(seeds(batch)[0], illegal_action="substitute")
    env.step(action)
    assert np.array_equal(batch.step([action])[0][0], env.last()[0]["observation"])
    assert batch.substituted == [0]


@pytest.mark.parametrize("actions", [[0], [[0], [0]], [0.0, 0.0], [-2, -1], [10**6, -1], None])
def test_malformed_actions_are_refused(kit, actions):
    with pytest.raises(IllegalMoveError):
        kit.batch(size=2, seed=0).step(actions)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda make: make(size=0), "size"),
        (lambda make: make(size=1, seed=-1), "seed"),
        (lambda make: make("standrd"), "standard"),
        (lambda make: make(size=1).view(1), "row"),
        (lambda make: make(size=1).load(0, None), "Game"),
        (lambda make: make(size=1, game="dise"), "dice"),
        (lambda make: make(size=1).step([-1], out=(np.zeros(1),)), "out"),
    ],
)
def test_bad_arguments_are_refused(kit, call, cause):
    with pytest.raises(OptionError, match=cause):
        call(kit.batch)


def test_a_row_refuses_the_other_game(kit):
    other = (DICE if kit is BOARD else BOARD).new(seed=0)
    with pytest.raises(OptionError, match=f"plays the {kit.name} game"):
        kit.batch(size=1).load(0, other)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_continues_identically(kit, duplicate):
    batch = kit.batch(size=2, seed=0)
    record(batch, 10)
    assert record(duplicate(batch), 120) == record(batch, 120)


def test_with_a_position_every_game_starts_there(kit):
    batch = kit.batch(size=2, seed=0, position=kit.losing)
    batch.reset()
    dealt = set()
    for _, (*_, dones) in play(batch, 20):
        for row in np.flatnonzero(dones).tolist():
            dealt.add(seed := batch.game(row).seed)
            assert batch.game(row).position() == kit.from_position(kit.losing, seed=seed).position()
    assert len(dealt) > 2


def test_a_position_that_is_lost_before_any_decision_is_refused(kit):
    with pytest.raises(PositionError, match="before any decision"):
        kit.batch(size=1, position=kit.lost)


def test_a_script_that_does_not_fit_changes_no_row():
    position = {"players": LAST_OUTBREAK["players"], "player_deck": ["epidemic", "paris"]}
    position["infection_bottom"] = ["lima"]
    # The Epidemic shuffles only Lima back, so Tokyo can't come out on top.
    misfit = BOARD.from_position(position, chance={"intensify": [["tokyo"]]})
    batch = Batch(size=3, seed=0, players=2, illegal_action="substitute")
    batch.reset()
    batch.load(2, misfit)
    before = [batch.game(row).log() for row in range(3)]
    with pytest.raises(OptionError, match=r"row 2: .*tokyo"):
        batch.step([10_000, batch.game(1).legal_actions()[0], action_for(misfit, "pass")])
    assert [batch.game(row).log() for row in range(3)] == before
    assert batch.substituted == []
    batch.step([10_000, -1, misfit.legal_actions()[-1]])
    assert batch.substituted == [0]


def test_private_hands_are_told_for_each_rows_game():
    batch = Batch(size=3, seed=0, hands="private")
    batch.load(1, BOARD.new(seed=0))
    batch.load(2, BOARD.new("solo", seed=0, hands="private"))  # One player runs both seats.
    assert batch.private_hands.tolist() == [True, False, False]
    assert not DICE.batch(size=1).private_hands.any()


def test_a_huge_unsigned_action_is_not_taken_for_a_wait():
    with pytest.raises(IllegalMoveError, match="outside"):
        Batch(size=1).step(np.array([2**64 - 1], np.uint64))
