"""What users stored with a release still opens, and what they wrote against it still works.

Never write a file in `samples` again. A new version of a format gets new samples beside these.
"""

import csv
import json
import shutil

import pytest
from released import SAMPLES, inputs_along_a_game, interface, layout_of, scores_of, seen_in

from pandemic_agents import evaluate, load, load_network, load_results, run_suite, train
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import read_league, read_record, read_seeds
from pandemic_agents.checkpoints.tensors import read_tensors
from pandemic_agents.cli import main
from pandemic_agents.datasets.record import DatasetRecord
from pandemic_agents.suites.games_csv import games_csv
from pandemic_agents.suites.played_games import read_policy_records
from pandemic_agents.suites.run import SuiteRun
from pandemic_agents.training.exploit.record import ExploitRecord
from pandemic_agents.training.trainer import Run
from pandemic_env import Game, Replay, TextPolicy, layout
from pandemic_env.formats.files import read_yaml


def read(path):
    return json.loads((SAMPLES / path).read_text(encoding="utf-8"))


def read_lines(path):
    return [json.loads(line) for line in (SAMPLES / path).read_text(encoding="utf-8").splitlines()]


EXPECTED = read("expected.json")
# For three replays, the digest is of the release's own observations with two corrections made:
# - `infection_risk` is 0 wherever One Quiet Night is about to skip the Infect step.
# - The Bio-Terrorist has the players' `hands`, `hand_colours` and `events`. So no hand is hidden,
#   and `shown` is 0 for every seat.
for name, digest in read("seen_with_corrections.json").items():
    EXPECTED["replays"][name]["seen"] = digest
each_game = pytest.mark.parametrize("game", EXPECTED["layouts"])
each_variant = pytest.mark.parametrize("variant", EXPECTED["replays"])


def at_position(variant):
    preset, game = variant.removeprefix("dice_"), "dice" if "dice_" in variant else "board"
    return Game.from_position(read(f"positions/{variant}.json"), preset, game=game)


def resume(folder, setting):
    with pytest.raises(SystemExit) as stopped:
        main(["train", "--resume", "--out", str(folder), "--set", setting])
    assert stopped.value.code == 0


def assert_holds(opened, stored):
    """Every stored value is there. A later release may add keys, and raise the version."""
    if not isinstance(stored, dict):
        assert opened == stored
        return
    for key in stored.keys() - {"version"}:
        assert_holds(opened[key], stored[key])


def assert_keeps_its_cells(folder, sample):
    """Each row of `games.csv` starts as the stored one does. A later release may add columns."""
    written, stored = (
        list(csv.reader((each / "games.csv").read_text(encoding="utf-8").splitlines()))
        for each in (folder, sample)
    )
    assert [row[: len(stored[0])] for row in written] == stored


def test_no_public_name_argument_or_flag_is_gone():
    promised = (SAMPLES / "interface.txt").read_text(encoding="utf-8").splitlines()
    assert set(promised) - set(interface()) == set()


@each_game
def test_the_layout_is_the_one_that_networks_were_trained_on(game):
    assert layout_of(game) == EXPECTED["layouts"][game]


@each_variant
def test_a_replay_plays_to_its_end_and_every_seat_sees_what_it_saw(variant):
    games = list(Replay.load(SAMPLES / "replays" / f"{variant}.json").games())
    found = games[-1].result.as_dict() | {"seen": seen_in(games)}
    assert EXPECTED["replays"][variant].items() <= found.items()


@each_game
def test_a_save_of_version_2_opens_whole_and_every_seat_sees_the_history_that_it_saw(game):
    file, end = SAMPLES / f"saves_version_2/{game}.json", read("saves_version_2/ends.json")[game]
    save = Replay.load(file)
    assert_holds(json.loads(save.encoded()), read(file))
    games = list(save.games())
    assert (games[-1].agent, seen_in(games)) == (end["agent"], end["seen"])
    assert_holds(games[-1].position(), end["position"])
    assert layout(game, history=4).size == end["size"]


@each_variant
def test_a_position_opens_whole(variant):
    assert read(f"positions/{variant}.json").items() <= at_position(variant).position().items()


@each_game
def test_a_components_file_opens_whole(game):
    preset = {"board": "team", "dice": "hot_zones"}[game]
    options = Game.new(preset, game=game, components=SAMPLES / f"components_{game}.yaml").options
    assert None not in options.as_dict()["components"].values()


def test_a_config_gives_the_settings_of_the_run_that_it_made():
    config, stored = (
        load_config(str(SAMPLES / "config.yaml"), []),
        read_record(SAMPLES / "board_run"),
    )
    assert (config.seed, config.ppo.learning_rate, config.imitation.minutes) == (7, 1e-4, None)
    assert (
        config.network.built_in_settings.items() <= stored.config.network.built_in_settings.items()
    )
    assert config.options == stored.config.options


@each_game
def test_a_checkpoint_scores_actions_as_it_did(game):
    start = at_position({"board": "introductory", "dice": "dice_introductory"}[game])
    scores = scores_of(load(SAMPLES / f"{game}_run"), start)
    assert scores == pytest.approx(EXPECTED["scores"][game], abs=1e-4)


def test_a_checkpoint_of_version_2_and_architecture_2_scores_actions_as_it_did_and_resumes(
    tmp_path,
):
    policy = load(SAMPLES / "second_architecture_run")
    for variant, scores in read("second_architecture_scores.json").items():
        assert scores_of(policy, at_position(variant)) == pytest.approx(scores, abs=1e-4)
    run = Run.resume(shutil.copytree(SAMPLES / "second_architecture_run", tmp_path / "run"))
    assert run.learner.optimiser.state


@pytest.mark.parametrize(("preset", "sums"), read("second_architecture_inputs.json").items())
def test_the_inputs_of_architecture_2_are_those_that_stored_weights_expect(preset, sums):
    assert inputs_along_a_game(preset) == pytest.approx(sums, abs=1e-2)


@each_game
def test_a_checkpoint_trains_on_and_an_evaluation_keeps_its_keys(game, tmp_path):
    run = shutil.copytree(SAMPLES / f"{game}_run", tmp_path / "run")
    resume(run, "ppo.samples=192")
    before, after = read_record(SAMPLES / f"{game}_run"), read_record(run)
    assert (after.ppo.samples, after.curve[: len(before.curve)]) == (192, before.curve)
    assert read(f"{game}_run/evaluation.json").keys() <= read(run / "evaluation.json").keys()


@pytest.mark.parametrize("run", ["board_run", "dice_run", "league/generation-1/bioterrorist"])
def test_a_checkpoint_of_version_1_keeps_every_setting_and_the_meaning_of_those_it_lacks(run):
    stored, record = read(f"{run}/checkpoint.json"), read_record(SAMPLES / run)
    config = record.config.model_dump(mode="json")
    for key, value in stored["config"].items():
        assert (
            value.items() <= config[key].items()
            if isinstance(value, dict)
            else value == config[key]
        )
    added = config["network"]["architecture"], config["optimiser"], config["ppo"]["critic"]
    assert (*added, config["curriculum"]["agent"]) == (1, "adam", "observation", None)
    assert {point.cpu_seconds for point in record.curve} == {None}


def test_a_checkpoint_of_version_1_resumes_with_its_optimisers_state(tmp_path):
    folder = shutil.copytree(SAMPLES / "board_run", tmp_path / "run")
    before = read_tensors(folder, read_record(folder))
    Run.resume(folder).save()
    after = read_tensors(folder, read_record(folder))
    assert read(folder / "checkpoint.json")["version"] == 2
    for group, tensors in before.items():
        assert all(tensor.equal(after[group][name]) for name, tensor in tensors.items())


def test_a_checkpoint_of_version_1_resumes_under_a_config_with_todays_defaults(tmp_path):
    """That config leaves the network to the run, and has another reward and optimiser."""
    folder = shutil.copytree(SAMPLES / "board_run", tmp_path / "run")
    settings = read_yaml(SAMPLES / "config.yaml") | {"ppo.samples": 192, "optimiser": "muon"}
    del settings["network"], settings["options"]
    train("default", out=folder, resume=True, settings=settings | {"reward": "survival"})
    before, after = read_record(SAMPLES / "board_run"), read_record(folder)
    assert (after.config.network, after.config.options["reward"]) == (
        before.config.network,
        "survival",
    )
    assert (after.ppo.samples >= 192, after.curve[:2]) == (True, before.curve)


def test_a_league_goes_on(tmp_path):
    league = shutil.copytree(SAMPLES / "league", tmp_path / "league")
    resume(league, "league.generations=2")
    assert read_league(league).strengths[:4] == read_league(SAMPLES / "league").strengths
    players, him = (league / "generation-2" / side for side in ("players", "bioterrorist"))
    assert evaluate(players, opponent=him, games=1)[0].failure is None


def test_a_league_of_version_2_opens_whole_with_the_users_own_networks():
    league = SAMPLES / "league_version_2"
    assert_holds(read_league(league).model_dump(mode="json"), read(league / "league.json"))
    for side in ("players", "bioterrorist"):
        run = league / "generation-1" / side
        record = read_record(run)
        assert_holds(record.model_dump(mode="json"), read(run / "checkpoint.json"))
        network = load_network(run, network="sample_code:Biases")
        assert network.logits.equal(read_tensors(run, record)["best"]["logits"])


@pytest.mark.slow
def test_a_league_of_version_2_goes_on(tmp_path):
    sample = SAMPLES / "league_version_2"
    league = shutil.copytree(sample, tmp_path / "league")
    settings = {"league.generations": 2}
    train(out=league, resume=True, network="sample_code:Biases", settings=settings)
    strengths = read_league(league).strengths
    assert (len(strengths), strengths[:4]) == (6, read_league(sample).strengths)
    stored = read(sample / "generation-1/players/evaluation.json")
    assert stored.keys() <= read(league / "generation-2/players/evaluation.json").keys()


def test_the_record_of_several_seeds_opens_whole():
    record = read_seeds(SAMPLES / "seeds_run")
    assert_holds(record.model_dump(mode="json"), read("seeds_run/seeds.json"))
    assert (record.config.seed, record.seeds, record.finished) == (5, 2, [5, 6])


def test_a_result_of_exploit_opens_whole():
    record = ExploitRecord.read(SAMPLES / "exploit_run")
    assert_holds(record.model_dump(mode="json"), read("exploit_run/exploit.json"))
    assert (record.result.budget.seed, record.kept) == (3, record.curve[1])


def test_a_suites_results_open_whole():
    results = load_results(SAMPLES / "suite_run")
    assert json.loads(json.dumps(results.as_dict())) == read("suite_run/results.json")


def test_a_suites_played_games_give_its_files_again(tmp_path):
    folder = shutil.copytree(SAMPLES / "suite_run", tmp_path / "out")
    (folder / "games.csv").unlink()
    results = run_suite(SAMPLES / "suite.yaml", ["random"], folder)
    assert (results.games, results.versions) == (14, read("suite_run/results.json")["versions"])
    played = "played.jsonl"
    assert (folder / played).read_bytes() == (SAMPLES / "suite_run" / played).read_bytes()
    assert_keeps_its_cells(folder, SAMPLES / "suite_run")


def test_played_games_and_replays_of_version_2_keep_their_teams_and_names(tmp_path):
    folder = shutil.copytree(SAMPLES / "team_suite_run", tmp_path / "out")
    (replay,) = map(Replay.load, (folder / "replays").iterdir())
    assert list(replay.played_by.values()) == ["heuristic"] * 2 + ["random"] * 2
    shutil.rmtree(folder / "replays")
    run = SuiteRun.open(folder / "suite.yaml", {"heuristic": "heuristic"}, folder)
    (folder / "games.csv").write_bytes(games_csv(run.plan, run.played_games, folder / "replays"))
    assert_keeps_its_cells(folder, SAMPLES / "team_suite_run")


def test_a_shipped_suites_earlier_games_keep_their_revision(tmp_path):
    folder = shutil.copytree(SAMPLES / "quick_suite_run", tmp_path / "out")
    assert run_suite("quick", ["random"], folder, games=1).suite["revision"] == 1
    assert run_suite("quick", ["random"], tmp_path / "new", games=1).suite["revision"] > 1


def test_a_suite_of_version_2_opens_whole_with_puzzles_cross_play_and_a_users_policy():
    folder = SAMPLES / "cross_play_suite_run"
    results = load_results(folder)
    assert json.loads(json.dumps(results.as_dict())) == read(folder / "results.json")
    (record,) = read_policy_records(folder).values()
    assert_holds(record.model_dump(mode="json"), read_lines(folder / "played.jsonl")[1])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*mine")
def test_played_games_with_a_users_policy_give_their_files_again(tmp_path, monkeypatch):
    sample = SAMPLES / "cross_play_suite_run"
    folder = shutil.copytree(sample, tmp_path / "out")
    (folder / "games.csv").unlink()
    monkeypatch.chdir(SAMPLES.parent)
    agents = {"mine": "sample_code:first"}
    results = run_suite(sample / "suite.yaml", agents, folder, assume_same="mine")
    assert (results.games, results.versions) == (3, read(sample / "results.json")["versions"])
    assert_keeps_its_cells(folder, sample)


def test_a_datasets_record_opens_whole():
    record = DatasetRecord.read(SAMPLES / "dataset-v0")
    assert_holds(record.model_dump(mode="json"), read("dataset-v0/dataset.json"))


@pytest.mark.slow
def test_a_dataset_opens_in_minari_and_goes_on(tmp_path, monkeypatch):
    import minari

    from pandemic_agents.datasets import from_agent

    def episodes(folder):
        dataset = minari.MinariDataset(folder / "data")
        return [(each.observations.tobytes(), each.actions.tolist()) for each in dataset]

    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path))
    folder = shutil.copytree(SAMPLES / "dataset-v0", tmp_path / "dataset-v0")
    stored = episodes(folder)
    steps = read("dataset-v0/data/metadata.json")["total_steps"]
    assert (len(stored), sum(len(actions) for _, actions in stored)) == (2, steps)
    options = {"game": "dice", "players": 2}
    from_agent("random", "introductory", out=folder, games=3, seed=1, assume_same=True, **options)
    *earlier, _ = episodes(folder)
    assert earlier == stored


def test_a_transcript_goes_on_with_lines_that_keep_their_keys(tmp_path):
    stored = read_lines("transcript.jsonl")
    file = shutil.copy(SAMPLES / "transcript.jsonl", tmp_path)
    replies = iter(each["reply"] for each in stored)
    game = Game.new("introductory", players=2, seed=1, events=[])
    TextPolicy(lambda _: next(replies), transcript=file)(game.view(game.agent, news=True))
    lines = read_lines(file)
    assert lines[: len(stored)] == stored
    for before, now in zip(stored, lines[len(stored) :], strict=True):
        assert before.keys() <= now.keys()
        assert before["actions"] == now["actions"]


def test_chats_keep_their_keys(tmp_path):
    file = tmp_path / "chats.jsonl"
    flags = "--agent random --game dice --games 1 --workers 1 --compact --no-rules"
    with pytest.raises(SystemExit) as stopped:
        main(["chats", "--out", str(file), *flags.split()])
    assert stopped.value.code == 0
    (before,), now = read_lines("chats.jsonl"), read_lines(file)[0]
    assert before.keys() <= now.keys()
    assert [each["role"] for each in now["messages"]] == [
        each["role"] for each in before["messages"]
    ]
