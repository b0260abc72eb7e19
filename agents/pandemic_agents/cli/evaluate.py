"""`pandemic-env evaluate`."""

from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

from typer import Exit, Option

from pandemic_agents.cli.flags import PositionFlag, RayFlag, announced_ray
from pandemic_agents.cli.suite import by_name, evaluate_suite
from pandemic_agents.console import ERR, OUT
from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.match import arrange_evaluation, repeated_run
from pandemic_agents.evaluation.report import Report, is_evaluation
from pandemic_agents.folders import require_unused
from pandemic_agents.outputs import prepare_output
from pandemic_agents.settings import parse_seats, parse_settings
from pandemic_agents.setups import MAX_GAMES
from pandemic_agents.suites.plan import Plan
from pandemic_agents.suites.run import SuiteRun
from pandemic_agents.suites.suite import load_suite
from pandemic_agents.workers import MAX_WORKERS, cores_or
from pandemic_env.files import write_json


def evaluate(
    agent: Annotated[
        list[str],
        Option(
            help="random, heuristic, planner, pretrained, a run folder or module:callable. "
            "It plays the players, or a run folder its own side. "
            "A suite takes several, and NAME=AGENT."
        ),
    ],
    suite: Annotated[
        str | None,
        Option(
            metavar="NAME|FILE",
            help="Play a suite and write its report: quick, cooperative, challenges, "
            "adversarial, teams, dice or a YAML file.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The folder for a suite's report, or for replays.")
    ] = None,
    preset: Annotated[
        str | None, Option(help="The set-up. By default a run folder's own, or else standard.")
    ] = None,
    game: Annotated[
        str | None, Option(help="board or dice. By default a run folder's own, or else board.")
    ] = None,
    position: PositionFlag = None,
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="OPTION=VALUE", help="Replace a game option; VALUE is YAML."),
    ] = None,
    opponent: Annotated[
        str | None,
        Option(help="Who plays the other sides. By default a run folder's own, or else random."),
    ] = None,
    seat: Annotated[
        list[str] | None, Option(metavar="NAME=AGENT", help="Who plays one seat or side.")
    ] = None,
    games: Annotated[
        int | None,
        Option(
            min=1,
            max=MAX_GAMES,
            help="How many to play. By default a run folder's or suite's own, or 1000.",
        ),
    ] = None,
    seed: Annotated[
        int | None,
        Option(
            min=0,
            help="Fixes the deals and the policies' choices. "
            "By default a run folder's or suite's own, or 0.",
        ),
    ] = None,
    workers: Annotated[
        int | None,
        Option(min=1, max=MAX_WORKERS, help="Processes to play in. By default one a core."),
    ] = None,
    ray: RayFlag = None,
    json: Annotated[
        Path | None,
        Option(help="Also write the result to this file, which is new or an earlier result."),
    ] = None,
    replays: Annotated[
        bool, Option("--replays", help="Keep every game's replay, in --out.")
    ] = False,
    retry_failed: Annotated[
        bool, Option("--retry-failed", help="Play again the games in a suite's --out that failed.")
    ] = False,
) -> None:
    """Play seeded games and report who won them. The exit status is 1 if any game failed."""
    if suite is not None:
        _refuse_with_a_suite(
            preset=preset,
            game=game,
            position=position,
            set=settings,
            opponent=opponent,
            seat=seat,
            json=json,
        )
        if out is None:
            raise ConfigError("--suite needs --out, the folder for its report")
        plan = Plan(load_suite(suite, games, seed), by_name(agent))
        evaluate_suite(SuiteRun(plan, out, replays, retry_failed), workers, ray)
        return
    if len(agent) > 1 or retry_failed:
        raise ConfigError("several --agent flags, and --retry-failed, need a --suite such as quick")
    changes = parse_settings(settings, game=game, position=position)
    match = arrange_evaluation(agent[0], preset, changes, opponent, parse_seats(seat))
    if run := repeated_run(agent[0], preset, changes):
        games = games or run.evaluation.games
        seed = run.evaluation.seed if seed is None else seed
    for caveat in match.caveats():  # Also imports what Ray must send, before it starts.
        ERR.print(f"Warning: {caveat}.")
    _make_room(json, out, replays)
    with announced_ray(ray, workers):
        report = Report.play(match, match.side, games or 1000, seed or 0, cores_or(workers), out)
    report.show()
    if json is not None:
        write_json(json, report.as_dict())
    if out is not None:
        OUT.print(f"The replays are in {out}")
    if report.summary.failed:
        raise Exit(1)


def _refuse_with_a_suite(**flags: object) -> None:
    for flag, value in flags.items():
        if value:
            raise ConfigError(f"--{flag} is for a single evaluation, not for a --suite")


def _make_room(json: Path | None, out: Path | None, replays: bool) -> None:
    """Find a bad path before the games are played, not after."""
    if replays != (out is not None):
        raise ConfigError("without a --suite, --replays and --out go together")
    if out is not None:
        require_unused(out)
        if json is not None and out.resolve().is_relative_to(json.resolve()):
            raise ConfigError(f"--json takes a file, and --out would make {json} a folder")
    if json is not None:
        prepare_output(json, "--json", "an evaluation", is_evaluation)
    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out).close()
