"""`games.csv`: a row for each game of a suite."""

import csv
import io
from dataclasses import astuple
from typing import Final

from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.played_games import PlayedGame, PlayedGames
from pandemic_agents.suites.scores import rival_won, won
from pandemic_env.options.seeds import game_seed

COLUMNS: Final = (
    *("scenario", "agent", "partner", "opponent", "deal", "seed", "place", "won", "opponent_won"),
    *("reason", "turns", "decisions", "cures", "outbreaks", "roles"),
    *("failed", "failed_seat", "failed_move", "error", "replay"),
)
# A spreadsheet takes a cell that starts with one of these for a formula.
FORMULA_STARTS: Final = ("=", "+", "-", "@", "\t", "\r", "\n")


def games_csv(plan: Plan, played_games: PlayedGames) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(COLUMNS)
    for matchup in plan.matchups.values():
        for played in played_games.games_of(matchup):
            writer.writerow(map(_as_plain_text, _cells(matchup, played, plan.suite.seed)))
    return text.getvalue().encode(errors="replace")


def _cells(matchup: Matchup, played: PlayedGame, seed: int) -> tuple[object, ...]:
    other = matchup.other.name if matchup.other else ""
    rivals = matchup.scenario.kind in ("adversarial", "teams")
    return (
        *(matchup.scenario.name, matchup.agent.name, *(("", other) if rivals else (other, ""))),
        *(played.deal, game_seed("evaluation", seed, played.deal), matchup.place_in(played.deal)),
        *(int(won(matchup, played)), int(rival_won(matchup, played)) if rivals else ""),
        *(played.reason, played.turns, played.decisions, played.cures, played.outbreaks),
        " ".join(played.roles.values()),
        int(played.failure is not None),
        *(astuple(played.failure) if played.failure else ("", "", "")),
        played.replay,
    )


def _as_plain_text(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{cell}" if risky else cell
