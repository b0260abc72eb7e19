"""A batch with workers gives what one process gives, and fails clearly."""

import copy
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading

import numpy as np
import psutil
import pytest
from playing import BOARD, DICE, LAST_OUTBREAK, action_for, illegal

from pandemic_env import (
    Batch,
    IllegalMoveError,
    OptionError,
    PandemicError,
    PositionError,
    RandomPolicy,
    SideBatch,
    WorkerError,
    random_actions,
)

slow = pytest.mark.slow
MIX = [
    {"preset": "bioterrorist", "reward": "shaped"},
    {"players": 2, "hands": "private", "reward": "survival"},
    "team",
]
# Unless the Infect step misses all of these cities, a deal is lost before its first decision.
OFTEN_LOST = {
    "players": LAST_OUTBREAK["players"],
    "cubes": {
        **{city: {"red": 3} for city in ("tokyo", "osaka", "seoul", "taipei", "manila", "sydney")},
        **{city: {"blue": 3} for city in ("paris", "essen", "milan", "london", "madrid")},
    },
    "outbreaks": 7,
    "actions_left": 0,
}


def shown(batch):
    """All that can be read of a batch without asking for a row."""
    ended = [(f.row, f.seed, f.options, f.result, f.game.log()) for f in batch.finished]
    assert all(f.result == f.game.result for f in batch.finished)
    arrays = batch.agents, batch.sides, batch.turns, batch.private_hands, batch.state()
    return ended, batch.substituted, contents(arrays)


def contents(arrays):
    return [(array.dtype, array.shape, array.tobytes()) for array in arrays]


def play_alike(batch, alone, steps):
    """Step both with the same random actions, and return the seeds of the games that ended."""
    generator, (_, masks), ended = np.random.default_rng(0), alone.observe(), []
    assert contents(batch.observe()) == contents(alone.observe())
    for _ in range(steps):
        actions = random_actions(masks, generator)
        actions[generator.random(batch.size) < 0.1] = -1
        expected = alone.step(actions)
        assert contents(batch.step(actions)) == contents(expected)
        assert shown(batch) == shown(alone)
        masks = expected[1]
        ended += [record.seed for record in batch.finished]
    return ended


def workers_started_since(before):
    children = set(psutil.Process().children()) - before
    return sorted((child for child in children if "shard" in str(child.cmdline())), key=str)


@pytest.fixture(scope="module")
def two_workers():
    with Batch(size=7, seed=0, mix=MIX, workers=2) as batch:
        yield batch


@pytest.fixture
def pair(two_workers):
    """A batch with two workers, and its twin in this process."""
    alone = Batch(size=7, mix=MIX)
    two_workers.set_mix(MIX)
    assert contents(two_workers.reset(seed=3)) == contents(alone.reset(seed=3))
    return two_workers, alone


@pytest.fixture
def own():
    """A batch that a test may break, and its workers' processes."""
    before = set(psutil.Process().children())
    with Batch(size=4, seed=0, workers=2) as batch:
        batch.reset()
        yield batch, workers_started_since(before)


def test_workers_play_the_games_of_one_process_through_a_new_mix_and_a_reset(pair):
    batch, alone = pair
    assert len(play_alike(batch, alone, 120)) > batch.size
    for each in pair:
        each.set_mix({"heroic": 1, "solo": 1})
    play_alike(batch, alone, 60)
    assert contents(batch.reset()) == contents(alone.reset())
    for row in range(batch.size):
        assert batch.game(row).position() == alone.game(row).position()
        assert batch.view(row, news=True).news == alone.view(row, news=True).news


def test_loaded_games_play_and_end_alike(pair):
    won = BOARD.from_position(BOARD.winning, seed=5)
    sampled = BOARD.new(seed=1).view("player_0").sample_world(seed=2)
    for each in pair:
        each.load(6, won)
        each.load(0, sampled)
    batch, alone = pair
    assert shown(batch) == shown(alone)
    actions = [-1] * 6 + [action_for(won, "cure")]
    assert contents(batch.step(actions)) == contents(alone.step(actions))
    assert [(f.row, f.seed, f.result.reason) for f in batch.finished] == [(6, 5, "cured")]
    assert won.result is None
    assert sampled.seed in play_alike(batch, alone, 100)


def test_a_refused_step_changes_no_workers_games(pair):
    batch, alone = pair
    _, masks = batch.observe()
    actions = masks.argmax(axis=1)
    for wrong in (illegal(masks[5]), -2, 10**6):
        masks[5] = 1  # The caller's own copy has no say.
        actions[5] = wrong
        with pytest.raises(IllegalMoveError, match="row 5"):
            batch.step(actions)
    position = {"players": LAST_OUTBREAK["players"], "player_deck": ["epidemic", "paris"]}
    position["infection_bottom"] = ["lima"]
    misfit = BOARD.from_position(position, chance={"intensify": [["tokyo"]]})
    batch.load(5, misfit)
    actions[5] = action_for(misfit, "pass")
    with pytest.raises(OptionError, match=r"row 5: .*tokyo"):
        batch.step(actions)
    batch.load(5, alone.game(5))
    play_alike(batch, alone, 3)


def test_no_array_is_overwritten_while_a_view_of_it_is_held(pair):
    batch, _ = pair
    generator, held, copies = np.random.default_rng(0), [], []
    for _ in range(12):
        arrays = batch.step(random_actions(batch.observe()[1], generator))
        held += [array[1:][::2] for array in (*arrays, batch.state(), batch.agents)]
        copies += copy.deepcopy(held[-6:])
    assert contents(held) == contents(copies)


def test_an_array_that_is_let_go_is_used_again(pair):
    batch, _ = pair
    assert len({batch.observe()[0].ctypes.data for _ in range(10)}) == 1


@pytest.mark.parametrize("which", [0, 1], ids=["workers", "one process"])
def test_a_step_in_two_halves_is_a_step(pair, which):
    batch, twin = pair[which], pair[1 - which]
    actions = batch.observe()[1].argmax(axis=1)
    expected = twin.step(actions)
    with pytest.raises(PandemicError, match="step_async"):
        batch.step_wait()
    batch.step_async(actions)
    actions[:] = -1
    for call in (batch.observe, batch.state, lambda: batch.agents, lambda: batch.step(actions)):
        with pytest.raises(PandemicError, match="step_wait"):
            call()
    with pytest.raises(OptionError, match="out must be"):
        batch.step_wait(out=expected[:2])
    kinds = np.uint8, np.bool_, np.float64, np.bool_
    out = tuple(map(np.ones_like, expected, kinds))
    assert all(map(lambda a, b: a is b, batch.step_wait(out), out))
    assert all(map(np.array_equal, out, expected))
    batch.step_async(actions)
    assert contents(batch.reset()) == contents(twin.reset())


def test_a_side_batch_with_frozen_policies_plays_alike(pair):
    def lowest(view):
        return view.legal_actions()[0]

    policies = {"bioterrorist": lowest, "player_1": RandomPolicy()}
    games, twin = (SideBatch(each, policies=policies) for each in pair)
    (_, masks), _ = games.reset(seed=1), twin.reset(seed=1)
    generator, ended = np.random.default_rng(0), 0
    for _ in range(40):
        actions = random_actions(masks, generator)
        arrays = games.step(actions)
        assert contents(arrays) == contents(twin.step(actions))
        last = [contents(map(each.final_observation, each.finished)) for each in (games, twin)]
        assert last[0] == last[1]
        masks, ended = arrays[1], ended + len(games.finished)
    assert ended


@pytest.mark.parametrize("workers", [0, 1.5, 513, None])
def test_a_bad_number_of_workers_is_refused(workers):
    with pytest.raises(OptionError, match="workers"):
        Batch(workers=workers)


def test_there_are_never_more_workers_than_games():
    assert Batch(size=1, workers=8).workers == 1


@slow
def test_a_dead_worker_is_reported_and_a_reset_starts_new_ones(own):
    batch, workers = own
    workers[1].kill()
    for _ in range(2):
        with pytest.raises(WorkerError, match=r"worker \d of the batch was killed.*reset\(\)"):
            batch.step([-1] * 4)
    assert not any(worker.is_running() for worker in workers)
    assert contents(batch.reset(seed=1)) == contents(Batch(size=4, seed=1).reset())


@slow
def test_skipped_deals_leave_the_series_of_seeds_as_in_one_process():
    made = {"size": 11, "seed": 0, "position": OFTEN_LOST}
    with Batch(**made, workers=3) as batch:
        ended = play_alike(batch, Batch(**made), 60)
    first = sorted(ended)[:20]
    assert first[-1] - first[0] > 22, "some seeds were skipped"


@slow
def test_the_dice_game_and_substitutes_are_alike():
    made = {"size": 5, "seed": 0, "illegal_action": "substitute", "reward": "survival"}
    with DICE.batch(**made, workers=2) as batch:
        alone = DICE.batch(**made)
        assert play_alike(batch, alone, 150)
        actions = [10**6, -1, -1, illegal(alone.observe()[1][3]), -1]
        assert contents(batch.step(actions)) == contents(alone.step(actions))
        assert batch.substituted == [0, 3]


@slow
def test_a_position_that_is_always_lost_is_refused():
    with pytest.raises(PositionError, match="before any decision"):
        Batch(size=2, position=BOARD.lost, workers=2)


@slow
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_a_copy_has_workers_of_its_own_and_continues_identically(pair, duplicate):
    batch, alone = pair
    play_alike(batch, alone, 50)
    before = shown(batch)
    with duplicate(batch) as twin:
        assert shown(twin) == before
        assert play_alike(twin, alone, 80)
    assert shown(batch) == before


@slow
def test_the_vector_environments_take_workers_and_end_them():
    from pandemic_agents.vec_env import make_vec_env

    before = set(psutil.Process().children())
    envs, alone = BOARD.vector(4, workers=2), BOARD.vector(4)
    (_, infos), _ = envs.reset(seed=0), alone.reset(seed=0)
    for _ in range(60):
        actions = infos["action_mask"].argmax(axis=1)
        *arrays, infos = envs.step(actions)
        *expected, expected_infos = alone.step(actions)
        assert contents(arrays) == contents(expected)
        np.testing.assert_equal(infos.get("final_info"), expected_infos.get("final_info"))
    stable = make_vec_env(size=4, seed=0, workers=2)
    assert np.array_equal(stable.reset(), alone.reset(seed=0)[0])
    workers = workers_started_since(before)
    envs.close()
    stable.close()
    assert [worker.is_running() for worker in workers] == [False] * 4


@slow
def test_closing_ends_the_workers_and_keeps_what_was_returned(own):
    batch, workers = own
    observations, _ = batch.observe()
    before = observations.copy()
    batch.step_async([-1] * 4)
    batch.close()
    assert [worker.is_running() for worker in workers] == [False] * 2
    assert np.array_equal(observations, before)
    for call in (batch.step_wait, batch.reset, batch.observe, lambda: batch.step([-1] * 4)):
        with pytest.raises(PandemicError, match="closed"):
            call()


@slow
def test_a_batch_that_is_dropped_ends_its_workers_and_frees_its_memory():
    def mapped():
        return sum("pandemic-env (deleted)" in each.path for each in me.memory_maps(False))

    me = psutil.Process()
    before, maps = set(me.children()), mapped()
    batch = Batch(size=2, workers=2)
    workers = workers_started_since(before)
    del batch
    assert [worker.is_running() for worker in workers] == [False] * 2
    assert mapped() <= maps


@slow
def test_workers_ignore_signals_and_an_interrupted_batch_says_so(own):
    batch, workers = own
    for number in (signal.SIGINT, signal.SIGTERM):
        workers[0].send_signal(number)
    batch.observe()
    workers[0].suspend()
    threading.Timer(0.2, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        batch.step([-1] * 4)
    with pytest.raises(WorkerError, match="interrupted"):
        batch.step([-1] * 4)
    assert contents(batch.reset(seed=1)) == contents(Batch(size=4, seed=1).reset())


@slow
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_keeps_its_arrays_and_cannot_disturb_the_workers(own):
    def child():
        theirs.recv()
        assert np.array_equal(held[0], expected)
        with pytest.raises(PandemicError, match="forked"):
            batch.observe()
        batch.reset()
        batch.close()

    (batch, _), context = own, multiprocessing.get_context("fork")
    held, (ours, theirs) = [batch.observe()[0]], context.Pipe()
    expected = held[0].copy()
    process = context.Process(target=child)
    process.start()
    held.clear()
    observations, _ = batch.reset(seed=9)
    ours.send(None)
    process.join()
    assert process.exitcode == 0
    assert np.array_equal(batch.observe()[0], observations)


@slow
def test_workers_run_no_script_again_and_end_when_their_parent_is_killed(tmp_path):
    script = tmp_path / "no_main_guard.py"
    script.write_text(
        "import pandemic_env\n"
        "print('ran', flush=True)\n"
        "batch = pandemic_env.Batch(size=2, workers=2)\n"
        "print('ready', flush=True)\n"
        "input()\n"
    )
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, script], env=variables, **pipes) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == ["ran\n", "ready\n"]
        workers = psutil.Process(parent.pid).children()
        assert len(workers) == 2
        assert not any("torch" in each.path for each in workers[0].memory_maps())
        parent.kill()
        # The workers share this pipe, so it ends only when they have.
        assert parent.stdout.read() == ""
