"""A suite whose seed is drawn in secret."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from agent_examples import first

from pandemic_agents import evaluate
from pandemic_agents.errors import RunError
from pandemic_agents.suites.run import SuiteRun


@pytest.fixture
def opened(tmp_path):
    suite = tmp_path / "suite.yaml"
    suite.write_text("games: 3\nscenarios: [introductory]\n")
    return lambda out, **given: SuiteRun.open(suite, {"ours": first}, tmp_path / out, **given)


def test_each_folder_draws_a_long_seed_and_goes_on_with_it(opened, tmp_path):
    run = opened("one", seed="secret")
    run.play(workers=1)
    seed = run.plan.suite.seed
    assert seed.bit_length() > 64
    assert opened("two", seed="secret").plan.suite.seed != seed
    again = opened("one", seed="secret", games=5)
    assert (again.plan.suite.seed, again.games_left) == (seed, 2)
    assert opened("one", seed=seed).games_left == 0
    with pytest.raises(RunError, match="another seed"):
        opened("one")


def test_public_games_are_not_passed_off_as_secret_ones(opened):
    opened("out").play(workers=1)
    with pytest.raises(RunError, match="another seed"):
        opened("out", seed="secret")


def test_a_folder_that_was_stopped_before_its_first_game_records_the_new_seed(opened, tmp_path):
    (tmp_path / "out").mkdir()
    opened("out").played_games.begin()
    run = opened("out", seed="secret")
    run.play(workers=1)
    heading = json.loads((tmp_path / "out/played.jsonl").read_text().splitlines()[0])
    assert heading["secret_seed"] == run.plan.suite.seed


def test_a_stored_folder_of_version_2_opens_with_its_secret_seed(tmp_path):
    sample = Path(__file__).parents[2] / "files/samples/secret_suite_run"
    folder = shutil.copytree(sample, tmp_path / "out")
    run = SuiteRun.open(folder / "suite.yaml", {"random": "random"}, folder, seed="secret")
    (matchup,) = run.plan.matchups.values()
    assert run.games_left == 0
    for game in run.played_games.games_of(matchup):
        assert sum(game.moves.values()) == game.decisions > 0


def test_workers_are_not_sent_the_seed(opened):
    run = opened("out", seed="secret")
    seed, sent = run.plan.suite.seed, pickle.dumps(run._jobs)
    assert seed.to_bytes(17, "little").rstrip(b"\0") not in sent
    assert str(seed).encode() not in sent


def test_one_secret_deal_does_not_give_away_the_next():
    """Fifty independent seeds among 2**60 lie within 2**20 of each other once in 10**8 times."""
    seeds = sorted(row.seed for row in evaluate(first, games=50, seed="secret"))
    assert min(map(int.__sub__, seeds[1:], seeds)) > 2**20
