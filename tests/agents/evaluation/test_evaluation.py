import json
import subprocess
import sys
from pathlib import Path

import pytest
from agent_examples import (
    CURE_OR_LOSE,
    INFECT_OR_LOSE,
    CrashOnMove,
    FirstInBatches,
    curer,
    first,
    illegal,
    infecter,
)

from pandemic_agents import GameRow, evaluate, load, paired_difference, summarise
from pandemic_env import Game, OptionError


def rows_of(*winners):
    returns = {"players": 0.0, "bioterrorist": 0.0}
    return [GameRow(seed, "cards", 1, 1, sides, returns) for seed, sides in enumerate(winners)]


def test_the_rows_do_not_depend_on_the_workers():
    assert evaluate("random", games=60, workers=2) == evaluate("random", games=60)


def test_neighbouring_seeds_share_no_deal():
    deals = [row.seed for seed in (0, 1) for row in evaluate(first, games=10, seed=seed)]
    assert len(set(deals)) == 20


def test_a_rows_seed_deals_its_game_again():
    (row,) = evaluate(first, "heroic", games=1, players=3)
    game = Game.new("heroic", seed=row.seed, players=3)
    for _ in range(row.decisions):
        game.apply(game.legal_actions()[0])
    assert (game.result.reason, game.turns) == (row.reason, row.turns)


def test_a_batched_policy_plays_the_same_games():
    assert evaluate(FirstInBatches(), games=8) == evaluate(first, games=8)


def test_each_seat_of_each_game_is_started_once_with_its_own_seed():
    starts = []

    class Recorder:
        def start(self, agent, seed):
            starts.append((agent, seed))
            return first

    rows = evaluate(Recorder(), games=3, players=2)
    assert sorted(agent for agent, _ in starts) == ["player_0"] * 3 + ["player_1"] * 3
    assert len({seed for _, seed in starts} - {row.seed for row in rows}) == 6


def test_a_seat_can_have_its_own_policy():
    asked = set()

    def spy(view):
        asked.add(view.agent)
        return first(view)

    evaluate("random", games=2, seats={"Player 1": spy})
    assert asked == {"player_1"}


def test_wins_are_counted():
    summary = summarise(evaluate(curer, games=5, position=CURE_OR_LOSE))
    assert (summary.wins, summary.mean_cures) == (5, 4)
    assert summary.outcomes == {"players": 5, "nobody": 0}


@pytest.mark.parametrize(
    ("team", "adversary", "winner"),
    [(curer, first, "players"), (first, infecter, "bioterrorist"), (first, first, "nobody")],
)
def test_each_outcome_of_the_bioterrorist_game_is_counted(team, adversary, winner):
    rows = evaluate(team, "bioterrorist", games=3, opponent=adversary, position=INFECT_OR_LOSE)
    assert summarise(rows).outcomes == {"players": 0, "bioterrorist": 0, "nobody": 0, winner: 3}


def test_the_table_shows_all_three_outcomes(command):
    flags = ["--preset", "bioterrorist", "--opponent", "agent_examples:first", "--games", 2]
    _, out, _ = command("evaluate", "--agent", "random", *flags)
    assert all(line in out for line in ("Won by players", "Won by bioterrorist", "All lose"))


def test_a_crash_fails_its_game_and_names_the_move():
    rows = evaluate(CrashOnMove(), games=3, events=[])
    assert [row.failure.move for row in rows] == [3, 3, 3]
    assert "RuntimeError: out of" in rows[0].failure.error
    summary = summarise(rows)
    assert (summary.games, summary.failed, summary.wins, summary.mean_cures) == (3, 3, 0, None)


@pytest.mark.parametrize("policy", [illegal, lambda view: None, lambda view: "drive paris"])
def test_an_illegal_action_fails_its_game_even_where_substitutes_are_on(policy):
    (row,) = evaluate(policy, games=1, illegal_action="substitute")
    assert row.failure.move == 1
    assert "illegal action" in row.failure.error


def test_a_crash_in_a_batch_fails_only_the_game_that_caused_it():
    clean = evaluate(first, games=4)
    game = Game.new(seed=clean[2].seed)
    poison = game.observe(game.agent)["observation"]

    class Allergic(FirstInBatches):
        def act_batch(self, observations, masks):
            assert not (observations == poison).all(axis=1).any()
            return super().act_batch(observations, masks)

    rows = evaluate(Allergic(), games=4)
    assert rows.pop(2).failure.move == 1
    assert rows == [clean[0], clean[1], clean[3]]


def test_the_interval_is_wilsons():
    summary = summarise(rows_of(*[("players",)] * 5, *[()] * 95))
    assert summary.interval == pytest.approx((0.0215, 0.1118), abs=1e-4)


def test_outcomes_list_every_side():
    summary = summarise(rows_of(("bioterrorist",), (), ()), "bioterrorist")
    assert summary.outcomes == {"players": 0, "bioterrorist": 1, "nobody": 2}
    assert summary.wins == 1


def test_a_paired_difference_ignores_what_both_won():
    won = ("players",)
    difference = paired_difference(rows_of(won, won, won, won), rows_of(won, won, (), ()))
    # Gains 0, 0, 1, 1 and the imagined 1, -1: a standard error of 1/3, and t = 2.571.
    assert difference.mean == 0.5
    assert difference.interval[0] == pytest.approx(1 / 3 - 2.571 / 3, abs=1e-3)
    assert not difference.beats


@pytest.mark.parametrize(("wins", "beats"), [(0, False), (4, False), (7, True)])
def test_a_few_wins_against_none_beat_it_as_a_sign_test_says(wins, beats):
    """That gives p = 0.125 for 4 to 0, and 0.016 for 7 to 0."""
    ours, theirs = rows_of(*[("players",)] * wins, *[()] * (400 - wins)), rows_of(*[()] * 400)
    difference = paired_difference(ours, theirs)
    assert difference.beats == beats
    assert difference.interval[1] > wins / 400


def test_a_side_is_found_however_it_is_typed():
    rows = rows_of(("players",), ())
    assert summarise(rows, "Players").wins == 1
    with pytest.raises(OptionError, match="did you mean 'bioterrorist'"):
        summarise(rows, "bioterorist")


def test_any_whole_number_is_an_action():
    class Boxed:
        def __init__(self, view):
            self.action = first(view)

        def __index__(self):
            return self.action

    assert evaluate(Boxed, games=1) == evaluate(first, games=1)


def test_a_worker_that_dies_is_one_message(refused):
    flags = ["--agent", "agent_examples:die", "--games", 40, "--workers", 2]
    assert "a worker died" in refused("evaluate", *flags)


def test_a_paired_difference_needs_the_same_deals():
    with pytest.raises(OptionError, match="same"):
        paired_difference(evaluate(first, games=2), evaluate(first, games=2, seed=1))


def test_load_makes_an_instance_of_a_class():
    assert isinstance(load("agent_examples:CrashOnMove"), CrashOnMove)


def test_evaluating_a_baseline_imports_no_torch():
    program = (
        "import sys, pandemic_agents, pandemic_agents.cli;"
        "pandemic_agents.evaluate('random', games=1);"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0


def test_the_command_writes_the_documented_json(command):
    flags = ["--preset", "Heroic", "--set", "players=3", "--set", "events=[]", "--games", 6]
    code, out, _ = command("evaluate", "--agent", "random", *flags, "--json", "new/result.json")
    result = json.loads(Path("new/result.json").read_text())
    assert code == 0
    assert (result["games"], result["failed"], result["wins"], result["win_rate"]) == (6, 0, 0, 0)
    assert result["interval"] == pytest.approx([0, 0.3903], abs=1e-4)
    assert result["outcomes"] == {"players": 0, "nobody": 6}
    assert [result["options"][key] for key in ("players", "epidemics", "events")] == [3, 6, []]
    assert "All lose" in out


def test_the_json_holds_the_values_of_a_components_file(command):
    Path("box.yaml").write_text("awards:\n  first_cure: {prestige: 9}\n")
    flags = ["--preset", "team", "--set", "components=box.yaml", "--games", 2, "--workers", 1]
    code, _, _ = command("evaluate", "--agent", "random", *flags, "--json", "result.json")
    components = json.loads(Path("result.json").read_text())["options"]["components"]
    assert (code, components["awards"]["first_cure"]["prestige"]) == (0, 9)


def test_the_command_reports_failed_games_as_plain_text(command):
    flags = ["--agent", "agent_examples:CrashOnMove", "--games", 1, "--json", "result.json"]
    code, _, errors = command("evaluate", *flags)
    assert code == 1
    (failure,) = json.loads(Path("result.json").read_text())["failures"]
    assert f"seed {failure['seed']}, move {failure['move']}" in errors
    assert "out of [bold]ideas" in errors


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--agent", "heurstic"], "heuristic"),
        (["--agent", "runs/gone"], "no run folder"),
        (["--agent", "."], "checkpoint.json"),
        (["--agent", "no_such_module:policy"], "no_such_module"),
        (["--agent", "math:pi"], "not a policy"),
        (["--agent", "random", "--preset", "herioc"], "heroic"),
        (["--agent", "random", "--set", "playres=2"], "players"),
        (["--agent", "random", "--set", "players"], "NAME=VALUE"),
        (["--agent", "random", "--set", "roles=[medic"], "--set roles"),
        (["--agent", "random", "--seat", "player_7=random"], "player_7"),
        (["--agent", "random", "--opponent", "random"], "rival side"),
        (["--agent", "random", "--json", "."], "folder"),
    ],
)
def test_a_mistake_is_one_message(refused, flags, cause):
    assert cause in refused("evaluate", *flags)
