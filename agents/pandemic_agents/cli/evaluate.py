"""`pandemic-env evaluate`."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated, Final, Literal

from typer import Exit, Option

from pandemic_agents.cli.flags import INTERRUPTED, PositionFlag, RayFlag, announced_ray
from pandemic_agents.cli.suite import by_name, evaluate_suite
from pandemic_agents.distributed.workers import MAX_WORKERS, cores_or, sigterm_as_interrupt
from pandemic_agents.errors import ConfigError
from pandemic_agents.evaluation.match import arrange_evaluation, repeated_run
from pandemic_agents.evaluation.play import DEFAULT_TIMEOUT, checked_timeout
from pandemic_agents.evaluation.report import Report, Stopped, is_evaluation
from pandemic_agents.output.console import ERR, OUT
from pandemic_agents.output.files import prepare_output
from pandemic_agents.output.folders import require_unused
from pandemic_agents.settings.reading import parse_seats, parse_settings
from pandemic_agents.settings.setups import MAX_GAMES
from pandemic_agents.suites.run import SuiteRun
from pandemic_env.formats.files import write_json
from pandemic_env.options.seeds import EVALUATION_SEED_LIMIT, secret_seed

DEFAULT_GAMES: Final = 1000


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
        str | None,
        Option(
            metavar="N|secret",
            help="Fixes the deals and the policies' choices. By default a run folder's or suite's "
            "own, or 0. `secret` draws one that no agent can guess, and gives it in the results.",
        ),
    ] = None,
    timeout: Annotated[
        float,
        Option(
            metavar="SECONDS",
            help="The time for one decision, after which that game fails. `inf` is no limit.",
        ),
    ] = DEFAULT_TIMEOUT,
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
    chosen_seed = _parse_seed(seed)
    checked_timeout(timeout)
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
        suite_run = SuiteRun.open(
            suite,
            by_name(agent),
            out,
            games=games,
            seed=chosen_seed,
            replays=replays,
            retry_failed=retry_failed,
            timeout=timeout,
        )
        evaluate_suite(suite_run, workers, ray)
        return
    if len(agent) > 1 or retry_failed:
        raise ConfigError("several --agent flags, and --retry-failed, need a --suite such as quick")
    changes = parse_settings(settings, game=game, position=position)
    match = arrange_evaluation(agent[0], preset, changes, opponent, parse_seats(seat))
    if run := repeated_run(agent[0], preset, changes):
        games = games or run.evaluation.games
        chosen_seed = run.evaluation.seed if chosen_seed is None else chosen_seed
    number = secret_seed() if chosen_seed == "secret" else chosen_seed or 0
    for caveat in match.caveats():  # Also imports what Ray must send, before it starts.
        ERR.print(f"Warning: {caveat}.")
    _make_room(json, out, replays)
    with announced_ray(ray, workers), sigterm_as_interrupt():
        try:
            count, processes = games or DEFAULT_GAMES, cores_or(workers)
            report = Report.play(match, match.side, count, number, processes, out, timeout)
        except Stopped as stop:
            if stop.report is None:
                ERR.print("Stopped before any game had finished, so nothing is written.")
            else:
                _deliver(stop.report, json, out)
            raise Exit(INTERRUPTED) from None
        _deliver(report, json, out)
    if report.summary.failed:
        raise Exit(1)


def _parse_seed(text: str | None) -> int | Literal["secret"] | None:
    if text is None:
        return None
    if text.strip().lower() == "secret":
        return "secret"
    with suppress(ValueError):
        if 0 <= int(text) < EVALUATION_SEED_LIMIT:
            return int(text)
    raise ConfigError(
        f"--seed takes `secret` or a whole number from 0 to 2**128 - 1, not {text!r:.60}"
    )


def _deliver(report: Report, json: Path | None, out: Path | None) -> None:
    """A closed pipe does not cost the file, and a full disk does not cost the table."""
    try:
        if json is not None:
            write_json(json, report.as_dict())
    finally:
        report.show()
    if out is not None:
        OUT.print(f"The replays are in {out}")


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
