"""`report.html`: one page that needs no other file and no network."""

import base64
import itertools
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

from jinja2 import Environment, PackageLoader, StrictUndefined

from pandemic_agents.evaluation.report import difference_cell, rate_cell
from pandemic_agents.suites import charts
from pandemic_agents.suites.results import Results
from pandemic_agents.suites.roles import RoleEffect
from pandemic_env.drawing.replay import replay_page
from pandemic_env.engine.replay import Replay
from pandemic_env.errors import PandemicError

REPLAYS_SHOWN: Final = 3
FAILURES_SHOWN: Final = 50
# With fewer deals, a role's interval would dwarf all the others.
FEWEST_DEALS: Final = 10


def report_page(results: Results, replays: Path) -> str:
    templates = Environment(
        loader=PackageLoader("pandemic_agents.suites", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "svg": lambda picture: f"data:image/svg+xml;base64,{base64.b64encode(picture).decode()}",
        "rate": lambda score: rate_cell(score.wins, score.games) + score.note,
        "points": difference_cell,
        "count": "{:,}".format,
    }
    with charts.chart_style():
        return templates.get_template("report.html").render(
            results=results,
            charts=charts,
            roles=_roles_by_agent(results),
            failures=results.failures[:FAILURES_SHOWN],
            replays=list(itertools.islice(_replays(results, replays), REPLAYS_SHOWN)),
        )


def _roles_by_agent(results: Results) -> dict[tuple[str, str], list[RoleEffect]]:
    """The role effects to chart. An agent that never won, or always did, has none to show."""
    groups = defaultdict(list)
    for effect in results.roles:
        if effect.deals >= FEWEST_DEALS:
            groups[effect.agent, effect.game].append(effect)
    ranked = sorted(groups, key=lambda key: results.entered.index(key[0]))
    return {key: groups[key] for key in ranked if any(each.effect for each in groups[key])}


def _replays(results: Results, folder: Path) -> Iterator[tuple[str, str]]:
    """Each replay's title and page. Outcomes take turns, and the first agent's games lead."""
    found = defaultdict(list)
    for agent, scenario in itertools.product(results.entered, results.scenarios):
        for pairing in scenario.pairings:
            for outcome, name in pairing.replays.items():
                if pairing.agent == agent and (path := folder / Path(name).name).is_file():
                    others = f" and {pairing.other}" if pairing.other else ""
                    found[outcome].append((f"{scenario.name}: {agent}{others}, {outcome}", path))
    in_turn = itertools.zip_longest(found["failed"], found["lost"], found["won"])
    for title, path in filter(None, itertools.chain.from_iterable(in_turn)):
        with suppress(PandemicError):  # One damaged replay should not cost the report.
            yield title, replay_page(Replay.load(path), title=title)
