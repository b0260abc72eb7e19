"""A result says what was played, compares only like with like, and overwrites nothing else."""

import json
import shutil
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from agent_examples import (
    CURE_OR_LOSE,
    INFECT_OR_LOSE,
    curer,
    first,
    illegal,
    infecter,
    last,
    preferring,
)

from pandemic_agents import Failure, GameRow, evaluate, paired_difference, run_suite
from pandemic_agents.evaluation.description import describe
from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.report import Report
from pandemic_agents.evaluation.summary import summarise
from pandemic_agents.heuristic import Heuristic
from pandemic_agents.settings.setups import Setup
from pandemic_env import Game, OptionError

SAMPLES = Path(__file__).parents[2] / "files/samples"
PUZZLE = {"games": 10, "position": CURE_OR_LOSE}


def read(path):
    return json.loads(Path(path).read_text())


@pytest.fixture
def result(command):
    """Evaluates with these flags, and returns the JSON and what was printed."""

    def run(*flags):
        code, printed, errors = command("evaluate", *flags, "--workers", 1, "--json", "r.json")
        assert code == 0, errors
        return read("r.json"), printed

    return run


class TestPairedDifference:
    @pytest.mark.parametrize("order", [1, -1])
    def test_an_agent_that_always_crashed_is_refused(self, order):
        both = [evaluate(curer, **PUZZLE), evaluate(illegal, **PUZZLE)]
        with pytest.raises(OptionError, match=r"10 of the 10 games .* illegal action"):
            paired_difference(*both[::order])

    def test_so_is_one_failed_game(self):
        rows = evaluate(curer, **PUZZLE)
        spoilt = [replace(rows[0], failure=Failure("player_0", 1, "no answer")), *rows[1:]]
        with pytest.raises(OptionError, match="1 of the 10 games of the second"):
            paired_difference(rows, spoilt)

    @pytest.mark.parametrize(
        ("other", "cause"),
        [
            ({"epidemics": 6}, r"epidemics \(5 and 6\)"),
            ({"players": 2}, r"players \(4 and 2\)"),
            ({"hands": "private"}, "hands"),
            ({"game": "dice"}, r"game \(board and dice\)"),
            ({"mix": ["lab", "heroic"]}, "epidemics"),
            ({"position": {"players": [{}] * 4}}, "the position"),
        ],
    )
    def test_another_set_up_is_refused(self, other, cause):
        with pytest.raises(OptionError, match=cause):
            paired_difference(evaluate(first, games=2), evaluate(first, games=2, **other))

    def test_another_position_is_refused(self):
        easier = evaluate(curer, games=10, position=CURE_OR_LOSE | {"outbreaks": 6})
        with pytest.raises(OptionError, match="differ in the position:"):
            paired_difference(easier, evaluate(curer, **PUZZLE))

    def test_the_same_games_may_be_written_in_another_way(self):
        spelt_otherwise = CURE_OR_LOSE | {"stations": ["Atlanta"]}
        ours = evaluate(curer, "heroic", games=10, position=spelt_otherwise, reward="shaped")
        difference = paired_difference(ours, evaluate(last, **PUZZLE))
        assert (difference.mean, difference.beats) == (1, True)

    def test_only_one_side_may_change_hands(self):
        def rows(players, adversary):
            game = {"games": 10, "position": INFECT_OR_LOSE}
            return evaluate(players, "bioterrorist", opponent=adversary, **game)

        assert paired_difference(rows(curer, first), rows(first, first)).mean == 1
        assert paired_difference(rows(curer, first), rows(curer, infecter)).mean == 1
        with pytest.raises(OptionError, match=r"bioterrorist was played by first \w+ and infecter"):
            paired_difference(rows(curer, first), rows(first, infecter))

    @pytest.mark.parametrize(
        "make",
        [
            lambda n: Heuristic(width=1 + n),
            lambda n: f"planner@{1 + n}",
            lambda n: partial(preferring, ["cure", "pass"][n]),
            lambda n: [lambda view: first(view), lambda view: last(view)][n],
        ],
        ids=["settings", "budgets", "partials", "lambdas"],
    )
    def test_policies_of_one_class_or_name_are_told_apart(self, make):
        def rows(players, adversary):
            game = {"games": 2, "position": INFECT_OR_LOSE}
            return evaluate(players, "bioterrorist", opponent=adversary, **game)

        paired_difference(rows(curer, make(0)), rows(first, make(0)))
        for ours, theirs in [
            ((make(0), first), (make(1), last)),
            ((first, make(0)), (last, make(1))),
        ]:
            with pytest.raises(OptionError, match="the same opponent"):
                paired_difference(rows(*ours), rows(*theirs))

    def test_an_opponent_that_counts_its_moves_is_still_the_same_opponent(self):
        moves = []

        def counting(view):
            moves.append(view.agent)
            return first(view)

        game = {"games": 10, "position": INFECT_OR_LOSE, "opponent": counting}
        both = [evaluate(each, "bioterrorist", **game) for each in (curer, first)]
        assert paired_difference(*both).mean == 1

    def test_a_side_that_did_not_play_is_refused(self):
        rows = evaluate(curer, **PUZZLE)
        for figure in (partial(paired_difference, rows), summarise):
            with pytest.raises(OptionError, match="no side called bioterrorist"):
                figure(rows, "bioterrorist")


def test_a_suite_beats_no_agent_that_crashed_and_says_that_it_played_a_position(tmp_path):
    scenario = {"name": "puzzle", "preset": "legendary", "position": CURE_OR_LOSE}
    (tmp_path / "suite.yaml").write_text(json.dumps({"games": 10, "scenarios": [scenario]}))
    results = run_suite(tmp_path / "suite.yaml", {"a": curer, "b": illegal}, tmp_path / "out")
    (comparison,) = results.contests[0][1].comparisons
    assert (comparison.better, comparison.difference.beats) == (None, False)
    assert results.scenarios[0].options["epidemics"] is None
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "Not compared, because some of their games failed" in page
    assert "puzzle does not play whole games (from a position with 0 Epidemics" in page


class TestARunFolder:
    @pytest.fixture
    def run(self, tmp_path):
        """Makes a copy of a released run of this side, with changes to its config."""

        def copy(side, **changes):
            folder = shutil.copytree(SAMPLES / "league/generation-1" / side, tmp_path / "run")
            record = read(folder / "checkpoint.json")
            record["config"] |= changes
            (folder / "checkpoint.json").write_text(json.dumps(record))
            return folder.name

        return copy

    @pytest.mark.parametrize("side", ["players", "bioterrorist"])
    def test_its_evaluation_is_repeated(self, command, result, tiny_flags, side):
        changes = [f"side={side}", "opponent=heuristic", "evaluation.seed=9"]
        flags = ["--config", "bioterrorist", *(f"--set={each}" for each in changes)]
        assert command("train", *tiny_flags, *flags, "--out", "run")[0] == 0
        again, _ = result("--agent", "run")
        assert again == read("run/evaluation.json")
        assert (again["side"], again["agents"][side], again["seed"]) == (side, "run", 9)
        assert sorted(again["agents"].values()) == ["heuristic", "run"]

    @pytest.mark.parametrize(
        ("flags", "agents"),
        [
            (["--set", "epidemics=5"], {"players": "heuristic", "bioterrorist": "run"}),
            (["--opponent", "random"], {"players": "random", "bioterrorist": "run"}),
            (["--preset", "bioterrorist"], {"players": "random", "bioterrorist": "run"}),
            (["--preset", "standard"], {"players": "run"}),
            (["--set", "challenges=[]"], {"players": "run"}),
        ],
    )
    def test_flags_come_before_what_it_stored(self, run, result, flags, agents):
        folder = run("bioterrorist", opponent="heuristic")
        found, _ = result("--agent", folder, "--games", 1, "--seed", 3, *flags)
        assert (found["agents"], found["games"], found["seed"]) == (agents, 1, 3)

    def test_it_keeps_its_side_and_opponent_in_python(self, run, tmp_path):
        folder = tmp_path / run("bioterrorist", opponent="heuristic")
        seated = evaluate("heuristic", opponent=folder, games=2)
        assert evaluate(folder, games=2) == seated

    def test_an_opponent_that_is_gone_is_not_replaced_unasked(self, run, refused, result):
        folder = run("players", opponent="runs/gone")
        complaint = refused("evaluate", "--agent", folder)
        assert all(words in complaint for words in ("runs/gone", "--opponent"))
        assert result("--agent", folder, "--seat", "bioterrorist=random", "--games", 1)

    def test_a_stored_opponent_runs_no_code(self, run, refused, tmp_path, monkeypatch):
        (tmp_path / "stored_opponent.py").write_text("policy = min\n")
        monkeypatch.syspath_prepend(tmp_path)
        folder = run("players", opponent="stored_opponent:policy")
        assert "never imports code" in refused("evaluate", "--agent", folder)
        assert "stored_opponent" not in sys.modules

    def test_its_position_is_named_and_can_be_left_out(self, run, result):
        folder = run("players", position=INFECT_OR_LOSE)
        assert "from a position" in result("--agent", folder, "--games", 1)[1]
        whole, printed = result("--agent", folder, "--games", 1, "--set", "position=null")
        assert (whole["position"], "3 players, 4 Epidemics" in printed) == (None, True)


class TestTheSetUp:
    @pytest.mark.parametrize("mix", [[], ["--set", "mix=[standard, {hands: private}]"]])
    def test_options_that_deal_no_card_are_not_recorded(self, result, mix):
        position = CURE_OR_LOSE | {"player_deck": ["lima", "cairo", "epidemic"]}
        Path("puzzle.json").write_text(json.dumps(position))
        unused = ["--set", "epidemics=7", "--set", "events=[airlift]", *mix]
        found, printed = result(
            "--agent", "agent_examples:curer", "--position", "puzzle.json", "--games", 2, *unused
        )
        assert (found["wins"], found["position"]) == (2, position)
        for options in found["options"].get("mix", [found["options"]]):
            assert (options["epidemics"], options["events"], options["players"]) == (None, None, 2)
        assert "from a position with 1 Epidemic left to draw" in found["setup"]
        assert found["setup"] in printed
        assert not any(words in printed for words in ("7 Epidemics", "airlift"))
        assert Game.from_position(found["position"], **found["options"]).agent == "player_0"

    @pytest.mark.parametrize(
        ("challenge", "cards"),
        [
            ("virulent_strain", {"player_deck": ["chronic_effect"]}),
            ("mutation", {"infection_discard": ["mutation"]}),
            ("mutation", {"player_deck": ["the_mutation_spreads"]}),
            ("worldwide_panic", {"infection_deck": ["mutation"]}),
            ("emergency_events", {"player_deck": ["widespread_panic"]}),
            ("superbug", {"infection_discard": ["superbug"]}),
        ],
    )
    def test_a_position_without_the_cards_of_a_challenge_says_so(self, challenge, cards):
        for given, lacks_them in [({}, True), (cards, False)]:
            position = {"players": [{}, {}]} | given
            words = describe(Setup(challenge, {}, position).resolve(), position)
            assert (f"{challenge} (the position has none of its cards)" in words) == lacks_them

    @pytest.mark.parametrize(("role", "named"), [({"role": "medic"}, False), ({}, True)])
    def test_with_a_position_an_expansion_is_named_only_if_it_deals_a_role(self, role, named):
        position = {"players": [{"role": "scientist"}, role]}
        words = describe(Setup(None, {"epidemics": 7}, position).resolve(), position)
        assert ("on_the_brink" in words, "expansions" in words) == (named, False)

    @pytest.mark.parametrize(
        ("marker", "difficulty"), [({}, "heroic"), ({"infection_marker": 1}, None)]
    )
    def test_a_dice_positions_marker_replaces_the_difficulty(self, result, marker, difficulty):
        Path("puzzle.json").write_text(json.dumps({"players": [{}, {}]} | marker))
        flags = ["--game", "dice", "--preset", "heroic", "--position", "puzzle.json"]
        found, printed = result("--agent", "random", "--games", 1, *flags)
        assert found["options"]["difficulty"] == difficulty
        assert ("heroic" in printed) == bool(difficulty)
        assert Game.from_position(found["position"], **found["options"]).agent

    @pytest.mark.parametrize(
        ("settings", "words"),
        [
            (["hands=private"], "private hands"),
            (["players=2", "roles=medic,scientist"], "roles medic + scientist"),
            (["expansions=[on_the_brink]"], "expansions on_the_brink"),
            (["events=[airlift]"], "Events airlift"),
            (["events=[]"], "no Events"),
            (["mode=solo"], "solo game"),
            (["mode=team", "goal_draft=true"], "drafted Goals"),
            (["mix={hard: {epidemics: 6}, lab: 1}", "players=3"], "hard: 3 players, 6 Epidemics"),
        ],
    )
    def test_the_header_names_each_option_that_changes_the_game(self, result, settings, words):
        flags = [f"--set={each}" for each in settings]
        assert words in result("--agent", "random", "--games", 1, *flags)[1]

    def test_a_repeated_setting_is_refused(self, refused):
        flags = ["--set", "challenges=mutation", "--set", "challenges=lab"]
        assert "challenges" in refused("evaluate", "--agent", "random", *flags)


def test_a_shared_win_is_printed_as_it_is_stored(capsys):
    winners = [("team_0",)] * 6 + [("team_0", "team_1")] + [("team_1",)] * 3 + [()] * 10
    returns = {"team_0": 0.0, "team_1": 0.0}
    rows = [GameRow(seed, "cured", 1, 1, sides, returns) for seed, sides in enumerate(winners)]
    report = Report(Match.arrange(Setup("team"), "random"), 0, rows, summarise(rows, "team_0"))
    report.show()
    printed = capsys.readouterr().out
    assert report.as_dict()["win_rate"] == 7 / 20
    assert "Win rate of team_0: 35.0%" in printed
    assert "35.0%" in next(line for line in printed.splitlines() if "team_0 (1 shared)" in line)
    assert "30.0%" not in printed


class TestTheJsonFlag:
    FLAGS = ("evaluate", "--games", 1, "--workers", 1, "--agent")

    @pytest.mark.parametrize(
        "name", ["config.yaml", "board_run/checkpoint.json", "suite_run/results.json"]
    )
    @pytest.mark.parametrize("target", ["mine", "link"])
    def test_another_file_is_refused_before_any_game(self, refused, monkeypatch, name, target):
        monkeypatch.delattr(Report, "play")
        shutil.copy(SAMPLES / name, "mine")
        Path("link").symlink_to("mine")
        assert "is not an evaluation" in refused(*self.FLAGS, "random", "--json", target)
        assert Path("mine").read_bytes() == (SAMPLES / name).read_bytes()

    def test_an_earlier_result_is_replaced_through_a_link(self, command):
        shutil.copy(SAMPLES / "board_run/evaluation.json", "earlier.json")
        Path("latest.json").symlink_to("earlier.json")
        assert command(*self.FLAGS, "random", "--json", "latest.json")[0] == 0
        assert Path("latest.json").is_symlink()
        assert read("earlier.json")["agents"] == {"players": "random"}

    def test_it_cannot_name_the_folder_for_replays(self, refused):
        flags = ["--json", "kept", "--replays", "--out", "kept"]
        assert "would make kept a folder" in refused(*self.FLAGS, "random", *flags)
        assert not Path("kept").exists()
