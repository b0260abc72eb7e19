"""`pandemic-env evaluate`."""

from pathlib import Path
from typing import Annotated

from joblib import cpu_count
from typer import Exit, Option

from pandemic_agents.cli.flags import RayFlag, announced_ray, choose_setup
from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.match import Match, Setup
from pandemic_agents.evaluation.report import ERR, Report
from pandemic_agents.registry import run_folder
from pandemic_agents.settings import parse_assignment, split_assignment
from pandemic_agents.training.record import read_record
from pandemic_agents.workers import MAX_WORKERS
from pandemic_env.files import write_json
from pandemic_env.policies import names_of


def evaluate(
    agent: Annotated[
        str,
        Option(help="The players: random, heuristic, planner, a run folder or module:callable."),
    ],
    preset: Annotated[
        str | None, Option(help="The set-up. By default a run folder's own, or else standard.")
    ] = None,
    game: Annotated[
        str | None, Option(help="board or dice. By default a run folder's own, or else board.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="OPTION=VALUE", help="Replace a game option; VALUE is YAML."),
    ] = None,
    opponent: Annotated[
        str | None, Option(help="Who plays the other sides. By default random.")
    ] = None,
    seat: Annotated[
        list[str] | None, Option(metavar="NAME=AGENT", help="Who plays one seat or side.")
    ] = None,
    games: Annotated[int, Option(min=1, help="How many games to play.")] = 1000,
    seed: Annotated[int, Option(min=0, help="Fixes the deals and the policies' choices.")] = 0,
    workers: Annotated[
        int | None,
        Option(min=1, max=MAX_WORKERS, help="Processes to play in. By default one a core."),
    ] = None,
    ray: RayFlag = None,
    json: Annotated[Path | None, Option(help="Also write the result to this file.")] = None,
) -> None:
    """Play seeded games and report who won them. The exit status is 1 if any game failed."""
    seats = dict(split_assignment(text, "--seat") for text in seat or [])
    names = [agent, *([opponent] if opponent else []), *seats.values()]
    changes = ({"game": game} if game else {}) | dict(map(parse_assignment, settings or []))
    setup = choose_setup(_training_setup(names), preset, changes)
    match = Match.arrange(setup, agent, opponent, seats)
    _warn_of_wrong_sides(match)
    if json is not None:
        _make_room_for(json)
    match.policies()  # Finds a mistake before Ray starts, and imports what it must send.
    with announced_ray(ray, workers):
        report = Report.play(match, match.home_side, games, seed, workers or cpu_count())
    report.show()
    if json is not None:
        write_json(json, report.as_dict())
    if report.summary.failed:
        raise Exit(1)


def _training_setup(names: list[str]) -> Setup:
    """The set-up that the first run folder among the agents was trained on."""
    folder = next(filter(None, map(run_folder, names)), None)
    return read_record(folder).config.setup if folder else Setup()


def _warn_of_wrong_sides(match: Match) -> None:
    mix = match.setup.resolve()
    for place, agent in match.agents.items():
        side = place if place in mix.sides else mix.side_of(place)
        if folder := run_folder(agent):
            config = read_record(folder).config
            if side not in set(names_of(config.side)) & set(config.setup.resolve().sides):
                ERR.print(f"Warning: {folder} plays {side} here, but was trained as {config.side}.")


def _make_room_for(path: Path) -> None:
    """Find a bad path before the games are played, not after."""
    if path.is_dir():
        raise ConfigError(f"--json takes a file, and {path} is a folder")
    path.parent.mkdir(parents=True, exist_ok=True)
