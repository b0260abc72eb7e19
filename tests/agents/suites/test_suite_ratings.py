"""What a suite makes of games with rival sides: ratings, and what survives an adversary."""

import math
from types import SimpleNamespace

import pytest
from agent_examples import first, illegal
from suite_examples import DUEL, PUZZLE, Plays, Tags, figures

from pandemic_agents import run_suite
from pandemic_agents.suites.plan import Plan
from pandemic_agents.suites.ratings import game_score
from pandemic_agents.suites.report import answers, tables
from pandemic_agents.suites.suite import load_suite


@pytest.mark.parametrize(
    ("scenario", "winners", "score"),
    [
        ("bioterrorist", ["players"], 1),
        ("bioterrorist", ["bioterrorist"], 0),
        ("bioterrorist", [], 0.5),
        ("team", ["team_1"], 1),
        ("team", ["team_0"], 0),
        ("team", ["team_0", "team_1"], 0.5),
        ("team", [], 0.5),
        ({"preset": "team", "players": 6}, ["team_1"], 1),
        ({"preset": "team", "players": 6}, ["team_2"], 0.25),
        ({"preset": "team", "players": 6}, ["team_1", "team_2"], 0.75),
    ],
)
def test_a_game_scores_against_each_rival_and_all_lose_is_a_draw(suite, scenario, winners, score):
    """In deal 1 the agent is the players, or the second team."""
    (matchup,) = Plan(load_suite(suite(scenario)), {"random": "random"}).matchups.values()
    assert game_score(matchup, SimpleNamespace(deal=1, winning_sides=winners)) == score


def test_each_side_is_rated_and_copies_leave_the_equilibrium_alone(suite, out):
    """He wins if he infects. If he doesn't, the players win by curing, and otherwise all lose."""
    agents = {"keen": Plays(infects=True), "idle": Plays(cures=False)}

    def ratings_with(**more):
        return figures(suite(DUEL), agents | more, out).scenarios[0].ratings

    ratings = ratings_with()
    assert [(each.side, each.agent) for each in ratings.bradley_terry] == [
        (side, agent) for side in ("players", "bioterrorist") for agent in ("keen", "idle")
    ]
    assert sum(each.elo.value for each in ratings.bradley_terry) == pytest.approx(0, abs=1e-3)
    players, him = ratings.equilibria
    assert (players.value.value, players.opponents["keen"].value) == pytest.approx((0, 1), abs=1e-5)
    # Any mix of players loses to him, so the even one is taken: "idle" gets half of a draw from it.
    assert [each.value for each in him.scores.values()] == pytest.approx([1, 0.25], abs=1e-5)
    _, with_a_copy = ratings_with(copy=Plays(cures=False)).equilibria
    assert with_a_copy.scores["idle"].value == pytest.approx(0.25, abs=1e-5)


def test_a_frozen_agent_is_an_opponent_in_the_equilibrium_and_is_rated(suite, out):
    """He never infects, so the heuristic cures and wins every game."""
    ours = Plays()
    ours.sides = ["bioterrorist"]
    duel = DUEL | {"opponents": ["heuristic"]}
    ratings = figures(suite(duel), {"ours": ours}, out).scenarios[0].ratings
    (only,) = ratings.equilibria
    assert (only.side, list(only.scores), list(only.opponents)) == (
        *("bioterrorist", ["ours"], ["heuristic"]),
    )
    lead = 400 * math.log10(4.5 / 0.5)  # Four wins, and an imagined draw.
    assert [each.elo.value for each in ratings.bradley_terry] == pytest.approx(
        [lead / 2, -lead / 2]
    )


def test_teams_that_always_lose_together_are_level(suite, out):
    teams = {"preset": "team", "opponents": []}
    results = figures(suite(teams, games=2), {"first": first, "random": "random"}, out)
    ratings = results.scenarios[0].ratings
    assert [each.elo.value for each in ratings.bradley_terry] == pytest.approx([0, 0])
    assert ratings.equilibria[0].value.interval == pytest.approx((0.5, 0.5))


def test_a_team_is_rated_from_both_of_its_cells(suite, out, monkeypatch):
    """It is made to win every game as the row, and to draw every game as the column."""

    def score(matchup, _):
        return 1 if (matchup.agent.name, matchup.other.name) == ("first", "random") else 0.5

    monkeypatch.setattr("pandemic_agents.suites.ratings.game_score", score)
    ratings = figures(suite("team", games=2), {"first": first}, out).scenarios[0].ratings
    best, worst = ratings.bradley_terry
    assert best.agent == "first"
    assert best.elo.value - worst.elo.value == pytest.approx(400 * math.log10(2 / 1))
    assert ratings.equilibria[0].opponents["first"].value == pytest.approx(1, abs=1e-5)


def test_a_crash_earns_no_draw(suite, out):
    assert figures(suite(DUEL), {"a": Plays(), "b": illegal}, out).scenarios[0].ratings is None


def test_the_report_opens_with_what_survives_each_adversary(suite, out):
    agents = {"keen": Plays(infects=True), "mild": Plays(), "idle": Plays(cures=False)}
    path = suite(PUZZLE, DUEL | {"compare_with": "puzzle"}, games=10)
    _, duel = run_suite(path, agents, out).scenarios
    shares = {(p.agent, p.other): p.survival and p.survival.value for p in duel.pairings}
    assert (shares["mild", "keen"], shares["mild", "idle"], shares["idle", "keen"]) == (0, 1, None)
    page = (out / "report.html").read_text(encoding="utf-8")
    assert page.index("<h2") == page.index('<h2 id="costs">')
    text = Tags(page).text
    # With all or none of n games won, the Wilson interval is 1.96² / (n + 1.96²) wide.
    alone = "of its games with no adversary."
    assert f"mild wins 100.0% (72.2% to 100.0%) {alone} Of that win rate it keeps 0% (" in text
    assert f"idle wins 0.0% (0.0% to 27.8%) {alone} That can't be told" in text
    assert "These games can't say" in text


def test_a_rival_teams_wins_are_not_shown_as_the_agents_own(suite, out, monkeypatch):
    """Every game is made a win for some team, though the agent's own team never wins."""
    monkeypatch.setattr("pandemic_agents.suites.scoring.anyone_won", lambda *_: True)
    path = suite(PUZZLE, {"preset": "team", "compare_with": "puzzle"}, games=6)
    results = figures(path, {"ours": Plays()}, out)
    table = tables.survival(results, results.scenarios[1])
    assert dict(zip(table.header, table.rows[0], strict=True))["Any team wins"].startswith("100.0%")
    ((_, sentence),) = answers.survival(results, results.scenarios[1])
    assert sentence.endswith("against random, counting a win by any team.")
