"""League self-play, and the two settings that it is built on: `start_from` and `ppo.pool`."""

import json
import shutil
from pathlib import Path

import pytest
import torch
from agent_examples import TINY_RUN

from pandemic_agents import evaluate, load
from pandemic_agents.checkpoints.config import load_config, make_config
from pandemic_agents.checkpoints.record import read_league, read_record
from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.play import play_games
from pandemic_agents.training.games import match_for, strength_seeds, validation_seeds
from pandemic_agents.training.league import League
from pandemic_agents.training.trainer import Run
from support.flags import set_flags

pytestmark = pytest.mark.usefixtures("one_thread", "no_charts")

SIDES = ("players", "bioterrorist")
TINY_LEAGUE = [*TINY_RUN, "opponent=random", "start_from=null"]
TINY_LEAGUE += ["league={generations: 2, pool_size: 3, rival_ppo: {samples: 64}}"]


def flags(*settings):
    return ["--config", "league", *set_flags(*TINY_LEAGUE, *settings)]


def digests(folder):
    runs = sorted(path.parent for path in folder.glob("*/*/checkpoint.json"))
    return {str(run.relative_to(folder)): read_record(run).digest for run in runs}


@pytest.fixture(scope="module")
def league(tmp_path_factory):
    """A finished league, which tests may read but not change."""
    league = League.start(load_config("league", TINY_LEAGUE), tmp_path_factory.mktemp("league"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pandemic_agents.training.monitor.draw_curve", lambda _: b"")
        league.train()
    return league


def test_each_generation_goes_on_from_the_last_and_can_be_evaluated(league):
    for side in SIDES:
        first, second, third = (read_record(league.folder_of(n, side)) for n in range(3))
        assert (first.parent, second.parent, third.parent) == ("", first.digest, second.digest)
        assert (first.ppo.samples, third.imitation.samples, third.config.side) == (0, 0, side)
    players, opponent = (league.folder_of(2, side) for side in SIDES)
    assert evaluate(players, "bioterrorist", opponent=opponent, games=1)[0].failure is None


@pytest.mark.parametrize("side", SIDES)
def test_a_generation_must_beat_the_last_on_the_same_games(league, side):
    for number in (1, 2):
        last, record = (read_record(league.folder_of(n, side)) for n in (number - 1, number))
        assert record.curve[0].score(side) == last.best.score(side) <= record.best.score(side)


def test_a_league_resumed_with_other_games_measures_every_generation_on_them(league, tmp_path):
    folder = shutil.copytree(league.folder, tmp_path / "league")
    settings = [*TINY_LEAGUE, "evaluation.validation_games=2"]
    League.resume(folder, load_config("league", settings)).train()
    assert [each.games for each in read_league(folder).strengths] == [2] * 6
    assert digests(folder) == digests(league.folder)


@pytest.mark.parametrize(("side", "latest"), [("players", 1), ("bioterrorist", 2)])
def test_a_pool_has_the_fixed_opponent_and_the_latest_and_earlier_rivals(league, side, latest):
    (rival,) = set(SIDES) - {side}
    rivals = [str(league.folder_of(number, rival)) for number in range(latest + 1)]
    fixed, newest, drawn = read_record(league.folder_of(2, side)).config.ppo.pool
    assert (fixed, newest, drawn in rivals) == ("random", rivals[-1], True)


def test_the_rival_has_its_own_ppo_settings(league):
    assert [read_record(league.folder_of(2, side)).ppo.samples for side in SIDES] == [128, 64]


def test_it_records_and_plots_each_generations_strength(league):
    strengths = read_league(league.folder).strengths
    assert [(each.generation, each.side) for each in strengths] == [
        (number, side) for number in range(3) for side in SIDES
    ]
    his = league.sides["bioterrorist"]
    rows = play_games(match_for(his, league.folder_of(2, "bioterrorist")), strength_seeds(his))
    assert strengths[-1].wins == sum("bioterrorist" in row.winning_sides for row in rows)
    assert set(strength_seeds(his)).isdisjoint(validation_seeds(his))
    assert (league.folder / "league.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_stopped_league_resumes_to_the_same_networks(league, command, monkeypatch):
    train = Run.train

    def stop_at_the_last_turn(run):
        if run.folder.parts[-2:] == ("generation-2", "bioterrorist"):
            raise KeyboardInterrupt
        train(run)

    with monkeypatch.context() as patch:
        patch.setattr(Run, "train", stop_at_the_last_turn)
        assert command("train", *flags())[0] == 130
    assert command("train", "--resume")[0] == 0
    assert digests(Path("runs/league")) == digests(league.folder)


@pytest.mark.slow
def test_a_finished_league_can_be_moved_and_given_more_generations(league, command):
    moved = shutil.copytree(league.folder, Path("moved"))
    assert command("train", "--resume", "--out", moved, "--set", "league.generations=3")[0] == 0
    assert digests(moved).items() > digests(league.folder).items()
    assert json.loads((moved / "generation-3/players/evaluation.json").read_text())["games"] == 4


@pytest.mark.slow
def test_every_team_has_its_own_generations(command):
    team = ["preset=team", "players=6", "side=team_0", "league.generations=1"]
    assert command("train", *flags(*team, "imitation.samples=0"))[0] == 0
    assert set(digests(Path("runs/league"))) == {
        f"generation-{number}/team_{team}" for number in range(2) for team in range(3)
    }


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (["preset=introductory", "opponent=null"], "a league needs a rival side"),
        (["ppo.pool=[heuristic]"], "remove `ppo.pool`"),
        (["rllib=true"], "no league or pool"),
        (["league.rival_ppo={sample: 9}"], "league.rival_ppo: unknown key 'sample'"),
        (["league.pool_size=9"], "a pool of 9 needs ppo.games"),
        (["league.generations=0", "ppo.pool=[no_such:policy]"], "cannot load no_such:policy"),
        (["league.generations=0", "ppo.pool=[heurstic]"], "did you mean 'heuristic'"),
        (["league.generations=0", "start_from=nowhere"], "nowhere is not a run folder"),
    ],
    ids=str,
)
def test_a_mistake_is_named_before_anything_is_written(refused, settings, cause):
    assert cause in refused("train", *flags(*settings))
    assert not Path("runs").exists()


def test_a_league_is_no_agent_and_no_plain_run(league, refused):
    assert "name one of its runs" in refused("evaluate", "--agent", league.folder)
    resume = ["train", "--resume", "--out", league.folder]
    assert "`seed` cannot change" in refused(*resume, "--seed", 1)


def test_a_run_starts_from_the_network_that_another_kept(finished_run, tmp_path):
    config = load_config(settings=[*TINY_RUN, "seed=1", f"start_from={finished_run}"])
    weights = Run.start(config, tmp_path / "next").network.state_dict()
    for name, tensor in load(finished_run).network.state_dict().items():
        assert torch.equal(weights[name], tensor)


def test_a_run_takes_its_parents_architecture_and_widths(tmp_path):
    parent = Path(__file__).parents[2] / "files/samples/board_run"
    network = Run.start(load_config(settings={"start_from": parent}), tmp_path).config.network
    assert network.built_in_settings == {"architecture": 1, "city": 4, "trunk": 4, "action": 4}
    assert read_record(tmp_path).config.network == network


def test_widths_that_contradict_the_parents_are_refused(finished_run, refused):
    settings = set_flags(f"start_from={finished_run}", "network.city=9")
    assert "network of city=8, not 9" in refused("train", *settings)


def test_a_pool_that_a_file_names_for_the_rivals_is_never_imported(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "planted.py").write_text("raise SystemExit('imported')")
    settings = {"generations": 1, "rival_ppo": {"pool": ["planted:policy"]}}
    config = make_config({"preset": "bioterrorist", "league": settings})
    assert League(tmp_path / "resumed", config).sides["bioterrorist"].ppo.pool == []
    with pytest.raises(ConfigError, match=r"remove `ppo\.pool`"):
        League.start(config, tmp_path / "new")
