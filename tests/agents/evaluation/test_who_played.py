"""What a row says of the teams, and of who played each seat."""

import pytest
from agent_examples import CURE_OR_LOSE, curer, first, illegal, preferring
from team_examples import LAST_CURE, OPTIONS

from pandemic_agents import TeamResult, evaluate
from pandemic_env import Replay


def passer(view):
    return preferring("pass", view)


def last_cure(policy):
    return evaluate(policy, position=LAST_CURE, games=1, opponent=passer, **OPTIONS)[0]


def test_a_row_has_each_teams_prestige_goal_and_awards():
    row = last_cure(curer)
    assert row.teams == {
        "team_0": TeamResult(4, "goal_1", ("blue_cure", "red_cure")),
        "team_1": TeamResult(13, "goal_2", ("yellow_cure", "first_cure")),
        "team_2": TeamResult(5, "goal_3", ("black_cure",)),
    }
    assert row.agent_roles == {"team_0_player_0": "medic", "team_0_player_1": "researcher"}


def test_teams_that_lose_to_the_board_keep_their_awards_and_have_no_prestige():
    row = last_cure(passer)
    assert row.reason == "outbreaks"
    assert row.teams["team_1"] == TeamResult(0, "goal_2", ("yellow_cure", "first_cure"))


@pytest.mark.filterwarnings("ignore:1 of 1 games failed")
def test_a_failed_game_has_no_prestige_and_only_the_goals_that_were_chosen():
    assert last_cure(illegal).teams["team_0"] == TeamResult(None, "goal_1", ("blue_cure",))
    (row,) = evaluate(illegal, "team", opponent=illegal, goal_draft=True, games=1)
    assert row.teams == dict.fromkeys(("team_0", "team_1"), TeamResult(None, None, ()))


def test_a_seat_that_is_given_to_another_is_not_the_agents():
    seats = {"player_1": "Random"}
    (row,) = evaluate(curer, position=CURE_OR_LOSE, seats=seats, games=1, replays=True)
    assert (row.agent_roles, row.teams) == ({"player_0": "medic"}, {})
    assert row.played_by == {"player_0": "agent_examples:curer", "player_1": "random"}
    assert row.replay.played_by == row.played_by


def test_each_game_of_a_mix_names_its_own_seats():
    class Named:
        name = "ours"
        __call__ = staticmethod(first)

    rows = evaluate(Named(), mix=["bioterrorist", "team"], games=8)
    assert len({row.entry for row in rows}) == 2
    for row in rows:
        ours = [seat for seat in row.options.agents if seat.startswith(("player", "team_0"))]
        names = dict.fromkeys(row.options.agents, "random") | dict.fromkeys(ours, "ours")
        assert (row.played_by, list(row.agent_roles)) == (names, ours)


@pytest.mark.slow
def test_the_commands_replays_name_each_seats_agent(command, tmp_path):
    flags = "--agent agent_examples:first --preset bioterrorist --set players=3 --games 1"
    command("evaluate", *f"{flags} --workers 1 --timeout inf --replays --out kept".split())
    (replay,) = map(Replay.load, (tmp_path / "kept").iterdir())
    assert replay.played_by == {
        "player_0": "agent_examples:first",
        "player_1": "agent_examples:first",
        "bioterrorist_0": "random",
    }
