"""Playing a suite: who sits where, what the figures mean, failures, and going on after a stop."""

import json
from collections import Counter

import pytest
from agent_examples import INFECT_OR_LOSE, curer, first, illegal, infecter, last
from suite_examples import MARKUP, PAIR, PUZZLE, Tags, figures, passer, rows_in

from pandemic_agents import evaluate, load_results, run_suite
from pandemic_agents.errors import AgentError, RunError
from pandemic_agents.output.folders import locked
from pandemic_agents.suites import run as running
from pandemic_agents.suites.plan import Plan
from pandemic_agents.suites.played_games import PlayedGames
from pandemic_agents.suites.suite import load_suite
from pandemic_env import Game, Replay


class Noting:
    """Plays at random, and notes where it sat."""

    def __init__(self):
        self.seats = Counter()

    def start(self, agent, seed):
        self.seats[agent] += 1
        return first


def test_agents_are_compared_on_the_same_deals(suite, out):
    """With all n games won, the Wilson interval starts at n / (n + 1.96²)."""
    results = figures(suite(PUZZLE, games=10), {"passes": passer, "cures": curer}, out)
    ((_, contest),) = results.contests
    assert contest.scores["cures"].interval == pytest.approx((10 / 13.8415, 1), abs=1e-4)
    assert contest.scores["passes"].losses == {"outbreaks": 10}
    (comparison,) = contest.comparisons
    assert (comparison.difference.mean, comparison.better) == (-1, "cures")


def test_a_stranger_takes_each_seat_in_turn(suite, out):
    ours = Noting()
    plan = Plan(load_suite(suite({"players": 3, "partners": ["random"]}, games=6)), {"ours": ours})
    plan.matchups = {key: each for key, each in plan.matchups.items() if key[2] == "random"}
    running.SuiteRun(plan, out).play(workers=1)
    assert ours.seats == {"player_0": 2, "player_1": 2, "player_2": 2}


def test_cross_play_tells_who_carried_the_team(suite, out):
    """Only seat 0 can cure, and the row's agent has it in every other game."""
    scenario = PUZZLE | {"partners": []}
    (result,) = figures(suite(scenario), {"c": curer, "p": passer}, out).scenarios
    wins = {each.agent + each.other: each.score.wins for each in result.pairings}
    assert wins == {"cc": 4, "cp": 2, "pc": 2, "pp": 0}


def test_a_team_takes_each_side_in_turn(suite, out):
    run_suite(suite({"preset": "team"}), {"ours": first}, out)
    rows = [row for row in rows_in(out) if (row["agent"], row["opponent"]) == ("ours", "random")]
    assert [row["place"] for row in rows] == ["team_0", "team_1"] * 2


def test_every_team_meets_every_adversary_and_its_cost_is_shown(suite, out):
    """A purple cube stops the cure from ending the game, so only he who infects costs anything."""

    def both(view):
        return (infecter if view.side == "bioterrorist" else curer)(view)

    def idle(view):
        return (passer if view.side == "bioterrorist" else curer)(view)

    rival = {"name": "rival", "position": INFECT_OR_LOSE, "challenges": ["bioterrorist"]}
    rival |= {"opponents": [], "compare_with": "puzzle"}
    _, result = figures(suite(PUZZLE, rival), {"both": both, "idle": idle}, out).scenarios
    found = {
        (each.agent, each.other): (each.score.wins, each.other_score.wins, each.cost.mean)
        for each in result.pairings
    }
    for team in ("both", "idle"):
        assert (found[team, "both"], found[team, "idle"]) == ((0, 4, 1), (4, 0, 0))


def test_a_role_that_decides_the_game_stands_out(suite, out, monkeypatch):
    monkeypatch.setattr(
        "pandemic_agents.suites.roles.won", lambda _, played: "medic" in played.roles.values()
    )
    results = figures(suite(PAIR, games=60), {"ours": first}, out)
    best = max(results.roles, key=lambda each: each.effect)
    assert (best.role, best.effect) == ("medic", pytest.approx(1 - best.deals / 60))
    assert sum(each.deals for each in results.roles) == 2 * 60


def test_the_files_hold_the_games_of_a_plain_evaluation(suite, out):
    assert run_suite(suite(PAIR, seed=5), ["Random"], out, workers=2) == load_results(out)
    plain = evaluate("random", "introductory", players=2, games=4, seed=5)
    listed = [(int(row["seed"]), row["reason"], int(row["decisions"])) for row in rows_in(out)]
    assert listed == [(row.seed, row.reason, row.decisions) for row in plain]
    results = json.loads((out / "results.json").read_text())
    (scenario,) = results["scenarios"]
    assert (results["version"], results["suite"]["seed"], results["games"]) == (2, 5, 4)
    assert {"pandemic-env", "sources", "layouts"} <= set(results["versions"])
    assert (scenario["first_seed"], scenario["options"]["players"]) == (plain[0].seed, 2)


def test_a_failed_game_is_reported_counted_and_can_be_replayed(suite, out):
    def moody(view):
        return (illegal if view.agent == "player_1" else first)(view)

    results = run_suite(suite(PAIR, PUZZLE), {"moody": moody}, out)
    pair, puzzle = (contest.scores["moody"] for _, contest in results.contests)
    assert (pair.games, pair.failed, puzzle.failed, len(rows_in(out))) == (4, 4, 0, 8)
    failure = results.failures[0]
    game = Game.new("introductory", players=2, seed=failure.seed)
    for _ in range(failure.move - 1):
        game.apply(game.legal_actions()[0])
    assert game.agent == failure.seat == "player_1"
    assert Replay.load(out / "replays" / failure.replay) == game.replay()
    assert str(failure.seed) in (out / "report.html").read_text(encoding="utf-8")


def test_users_names_stay_text(suite, out):
    def crash(view):
        raise RuntimeError(MARKUP)

    scenario = PUZZLE | {"name": MARKUP, "partners": []}
    run_suite(suite(scenario, name=MARKUP, about=MARKUP), {MARKUP: curer, "-x": crash}, out)
    page = Tags((out / "report.html").read_text(encoding="utf-8"))
    assert page.tags["script"] == 0
    assert MARKUP in page.text
    rows = rows_in(out)
    assert {row["agent"] for row in rows} == {f"'{MARKUP}", "'-x"}
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_a_stopped_suite_plays_only_what_it_lacks(suite, out, tmp_path, monkeypatch):
    path, recorded, add = suite(PAIR, games=50), [], PlayedGames.add
    whole = figures(path, ["random"], tmp_path / "whole")

    def stopping(played_games, matchup, game):
        add(played_games, matchup, game)
        recorded.append(game.deal)
        if len(recorded) == 7:
            raise KeyboardInterrupt

    monkeypatch.setattr(PlayedGames, "add", stopping)
    with pytest.raises(KeyboardInterrupt):
        figures(path, ["random"], out)
    with (out / "played.jsonl").open("a") as file:
        file.write('["cut short by a full di')
    assert figures(path, ["random"], out) == whole
    assert figures(path, ["random"], out) == whole
    assert recorded == list(range(50))
    assert len(list((out / "replays").iterdir())) == 1  # Every game is lost, so one is a sample.


def test_a_folder_can_take_more_games_and_agents_but_never_drops_one(suite, out):
    path = suite(PAIR)
    figures(path, {"a": first}, out)
    assert figures(path, {"a": first, "b": last}, out, games=6).games == 12
    before = (out / "played.jsonl").read_bytes()
    for agents, changes in [({"a": first}, {"games": 6}), ({"a": first, "b": last}, {"seed": 1})]:
        with pytest.raises(RunError, match="would leave out"):
            figures(path, agents, out, **changes)
    assert (out / "played.jsonl").read_bytes() == before


def test_going_on_with_a_users_policy_warns_that_it_may_have_changed(suite, out):
    figures(suite(PAIR), {"ours": first}, out)
    (warning,) = running.SuiteRun(Plan(load_suite(suite(PAIR)), {"ours": first}), out).warnings()
    assert "If the weights or settings of ours have changed" in warning


def test_no_verdict_rests_on_failed_games_and_they_can_be_played_again(suite, out, tmp_path):
    server = tmp_path / "the server is up"

    def remote(view):
        if not server.exists():
            raise ConnectionError("half an emoji: \ud83d" + "!" * 10_000)
        return passer(view)

    path, agents = suite(PUZZLE, games=10), {"cures": curer, "remote": remote}
    results = figures(path, agents, out)
    assert (results.failed, results.contests[0][1].comparisons[0].better) == (10, None)
    assert len(results.failures[0].error) < 600
    server.touch()
    assert figures(path, agents, out).failed == 10
    results = figures(path, agents, out, retry_failed=True)
    assert (results.failed, results.contests[0][1].comparisons[0].better) == (0, "cures")


def test_a_policy_sits_only_on_the_sides_that_it_names(suite, out):
    ours = Noting()
    ours.sides = ["bioterrorist"]
    results = run_suite(suite(PAIR, "bioterrorist"), {"ours": ours}, out)
    assert set(ours.seats) == {"bioterrorist_0"}
    assert [contest.side for _, contest in results.contests] == ["bioterrorist"]
    with pytest.raises(AgentError, match="ours plays only as bioterrorist"):
        Plan(load_suite("cooperative"), {"ours": ours})


def test_other_code_redraws_a_folder_but_adds_no_game(suite, out, monkeypatch):
    results = figures(suite(PAIR), ["random"], out)
    monkeypatch.setattr(running, "fingerprint", lambda: "another release")
    assert figures(suite(PAIR), ["random"], out) == results
    with pytest.raises(RunError, match="begun with other code"):
        figures(suite(PAIR), ["random"], out, games=5)


def test_two_commands_cannot_write_one_folder(suite, out):
    out.mkdir()
    with locked(out), pytest.raises(RunError, match="another command"):
        figures(suite(PAIR), ["random"], out)


def test_a_damaged_line_is_named(suite, out):
    figures(suite(PAIR), ["random"], out)
    with (out / "played.jsonl").open("a") as file:
        file.write("junk\n")
    with pytest.raises(RunError, match="line 6 is damaged"):
        figures(suite(PAIR), ["random"], out)


def test_an_agent_cannot_take_a_frozen_ones_name(suite, out):
    with pytest.raises(AgentError, match="give yours another name"):
        figures(suite(PAIR | {"partners": ["random"]}), {"random": first}, out)


def test_the_command_plays_a_shipped_suite(command, tmp_path):
    agents = ["--agent", "random", "--agent", "mine=agent_examples:first"]
    code, printed, _ = command("evaluate", "--suite", "quick", *agents, "--games", 2, "--out", "q")
    assert (code, "mine" in printed) == (0, True)
    written = {path.name for path in (tmp_path / "q").glob("[!.]*")}
    files = {"report.html", "results.json", "games.csv", "played.jsonl"}
    assert written == files | {"replays", "tables", "plots"}


def test_the_command_goes_on_with_a_policy_that_is_assumed_to_be_the_same(
    command, suite, monkeypatch
):
    flags = ["--suite", suite(PAIR), "--agent", "ours=agent_examples:first", "--out", "q"]
    flags += ["--workers", 1, "--timeout", "inf"]
    assert command("evaluate", *flags)[0] == 0
    monkeypatch.setattr(first, "digest", "new", raising=False)
    assert "--assume-same" in command("evaluate", *flags)[2]
    assert command("evaluate", *flags, "--assume-same", "ours")[0] == 0
    assert "assumed to be unchanged" in load_results("q").scenarios[0].caveats[0]


def test_the_command_fails_if_a_game_does(command, suite):
    flags = ["--suite", suite(PAIR), "--agent", "agent_examples:CrashOnMove", "--out", "q"]
    code, _, errors = command("evaluate", *flags)
    assert (code, "game seed" in errors, "4 of 4 games failed" in errors) == (1, True, True)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--suite", "quik", "--out", "q"], "did you mean 'quick'"),
        (["--suite", "quick"], "needs --out"),
        (["--suite", "quick", "--out", "q", "--preset", "solo"], "--preset is for a single"),
        (["--suite", "quick", "--out", "q", "--agent", "Random"], "given twice"),
        (["--suite", "quick", "--out", "q", "--agent", "heurstic"], "did you mean 'heuristic'"),
        (["--suite", "quick", "--out", "."], "is in use"),
        (["--agent", "heuristic"], "need a --suite"),
        (["--replays"], "go together"),
        (["--pdf"], "plots of a --suite"),
    ],
)
def test_a_mistaken_command_writes_nothing(refused, tmp_path, flags, cause):
    (tmp_path / "thesis.txt").touch()
    assert cause in refused("evaluate", "--agent", "random", *flags)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]


def test_an_evaluation_can_keep_its_replays(command, tmp_path):
    command("evaluate", "--agent", "random", "--games", 3, "--replays", "--out", "kept")
    kept = [Replay.load(path) for path in sorted((tmp_path / "kept").iterdir())]
    assert kept == [row.replay for row in evaluate("random", games=3, replays=True)]
