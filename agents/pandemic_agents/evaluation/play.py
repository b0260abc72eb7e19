"""Playing the games of an evaluation."""

import operator
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Final, cast

import numpy as np

from pandemic_agents.evaluation.match import Match, arrange_evaluation
from pandemic_agents.names import Agent
from pandemic_agents.registry import as_policy, game_of
from pandemic_agents.setups import MAX_GAMES
from pandemic_agents.workers import spread, use_ray
from pandemic_env.board.data.roles import ROLES
from pandemic_env.core.frames import NONE
from pandemic_env.dice.data.cards import ROLE_NAMES
from pandemic_env.engine.game import Game
from pandemic_env.engine.replay import Replay
from pandemic_env.errors import OptionError
from pandemic_env.faces.seating import give_caveat
from pandemic_env.options import BaseOptions
from pandemic_env.policies import Policy, start_policy, wants_news
from pandemic_env.positions import PositionSource
from pandemic_env.seeds import game_seed, policy_seed

# Fixed, so that a network sees the same batches, and rounds alike, with any number of workers.
GAMES_PER_BATCHED_JOB: Final = 125
# Other jobs grow with the evaluation, or a large cluster would wait for its driver.
FEWEST_GAMES_PER_JOB: Final = 20
MOST_GAMES_PER_JOB: Final = 200
JOBS_WANTED: Final = 4000


@dataclass(frozen=True)
class Failure:
    """Why a game stopped: `seat` crashed or broke the rules on decision number `move`."""

    seat: str
    move: int
    error: str


@dataclass(frozen=True)
class GameRow:
    """One game of an evaluation. `Game.new(..., seed=row.seed)` deals it again.

    `options` are the game's own. With a `mix`, `entry` names the entry that they came from.
    `roles` are those of the seats as the first turn began. `position` is the one that the game
    began from, if any, and `agents` says who played each seat.
    """

    seed: int
    reason: str
    turns: int
    decisions: int
    winning_sides: tuple[str, ...] = ()
    returns: Mapping[str, float] = field(default_factory=dict)
    cures: int = 0
    outbreaks: int = 0
    failure: Failure | None = None
    options: BaseOptions | None = field(default=None, repr=False)
    entry: str = ""
    roles: Mapping[str, str] = field(default_factory=dict)
    replay: Replay | None = field(default=None, repr=False)
    position: Mapping[str, Any] | None = field(default=None, repr=False)
    agents: Mapping[str, str] = field(default_factory=dict, repr=False, compare=False)


# Given a job's rows, says which of them are to have their replays.
Keep = Callable[[Sequence[GameRow]], Sequence[bool]]


def keep_all(rows: Sequence[GameRow]) -> list[bool]:
    return [True] * len(rows)


def evaluate(
    policy: Agent,
    preset: str | None = None,
    *,
    games: int = 100,
    seed: int = 0,
    opponent: Agent | None = None,
    seats: Mapping[str, Agent] | None = None,
    position: PositionSource | None = None,
    workers: int | None = None,
    ray: str | None = None,
    replays: bool = False,
    **options: Any,
) -> list[GameRow]:
    """Play `games` seeded games and return a row for each, the same for any `workers`.

    `policy` plays the players, `opponent` (random by default) the other sides, and `seats`
    single seats or sides. Each is a policy, or a name that `load` accepts. A run folder plays
    the side that it was trained as, and with no `preset` or `position` its own set-up and opponent
    are the default. They play in this process, in `workers` others, or on `ray`, which is as for
    `use_ray`. With `replays`, each row has its game's.
    """
    if game := game_of(as_policy(policy)):
        options = {"game": game} | options
    if position is not None:
        options |= {"position": position}
    match = arrange_evaluation(policy, preset, options, opponent, seats)
    seeds = evaluation_seeds(seed, games)
    for caveat in match.caveats():  # Also imports what Ray must send, before it starts.
        give_caveat(caveat)
    with use_ray(ray, workers):
        keep = keep_all if replays else None
        return list(play_games(match, seeds, 1 if workers is None else workers, keep))


def evaluation_seeds(seed: int, games: int) -> list[int]:
    if not isinstance(games, int | np.integer) or not 1 <= games <= MAX_GAMES:
        raise OptionError(f"games is a whole number, at least 1 and at most {MAX_GAMES:,}: {games}")
    return [game_seed("evaluation", seed, index) for index in range(games)]


def play_games(
    match: Match, seeds: Sequence[int], workers: int = 1, keep: Keep | None = None
) -> Iterator[GameRow]:
    """Yield the row of each seed's game, in order."""
    size = games_per_job(len(seeds), is_batched(match.policies()))
    jobs = [seeds[at : at + size] for at in range(0, len(seeds), size)]
    for rows in spread(partial(play_job, match.portable(), keep), jobs, workers):
        yield from rows


def games_per_job(games: int, batched: bool) -> int:
    if batched:
        return GAMES_PER_BATCHED_JOB
    return min(max(games // JOBS_WANTED, FEWEST_GAMES_PER_JOB), MOST_GAMES_PER_JOB)


def play_job(match: Match, keep: Keep | None, seeds: Sequence[int]) -> list[GameRow]:
    policies, mix, position = match.policies(), match.setup.resolve(), match.setup.position
    entries = [mix.draw(seed) for seed in seeds]
    tables = [
        _Table(Game.start(entry.options, seed, position), seed, policies)
        for entry, seed in zip(entries, seeds, strict=True)
    ]
    if is_batched(policies):
        _play_side_by_side(tables)
    else:
        for table in tables:
            while table.playing:
                table.ask()
    played = partial(replace, position=position, agents=match.names())
    rows = [
        played(table.row(), options=entry.options, entry=entry.name, roles=table.roles)
        for table, entry in zip(tables, entries, strict=True)
    ]
    for index in np.flatnonzero(keep(rows) if keep else []):
        rows[index] = replace(rows[index], replay=tables[index].game.replay())
    return rows


def is_batched(policies: Mapping[str, Policy]) -> bool:
    return any(map(_takes_batches, policies.values()))


def _takes_batches(policy: Policy) -> bool:
    """A policy with `start` has memory for each seat and game, which a batch would mix up."""
    return hasattr(policy, "act_batch") and not hasattr(policy, "start")


def _play_side_by_side(tables: list["_Table"]) -> None:
    while tables := [table for table in tables if table.playing]:
        waiting_on: dict[int, list[_Table]] = defaultdict(list)
        for table in tables:
            waiting_on[id(table.policy)].append(table)
        for group in waiting_on.values():
            if _takes_batches(group[0].policy):
                _ask_together(group)
            else:
                for table in group:
                    table.ask()


def _ask_together(tables: list["_Table"]) -> None:
    policy: Any = tables[0].policy
    seen = [table.game.observe(table.agent) for table in tables]
    observations = np.stack([each["observation"] for each in seen])
    masks = np.stack([each["action_mask"] for each in seen])
    try:
        answers = list(zip(tables, policy.act_batch(observations, masks), strict=True))
    except (Exception, SystemExit) as error:
        if len(tables) == 1:
            tables[0].fail(error)
        else:
            # One game's position may have caused it, and the others should not pay.
            for table in tables:
                _ask_together([table])
        return
    for table, action in answers:
        table.answer(action)


def _as_id(action: Any) -> int | None:
    """A NumPy integer, or a tensor of one, will do."""
    try:
        return operator.index(action)
    except TypeError:
        return None


def _roles_in(game: Game) -> dict[str, str]:
    names = ROLES.names if game.options.game == "board" else ROLE_NAMES
    seats = cast(Any, game.true_state).seats
    return {game.agents[seat.index]: names[seat.role] for seat in seats if seat.role != NONE}


class _Table:
    """One game in progress, with its seats' policies."""

    def __init__(self, game: Game, seed: int, policies: Mapping[str, Policy]) -> None:
        self.game = game
        self.seed = seed
        self.policies = policies
        self.started: dict[str, Policy] = {}
        self.decisions = 0
        self.failure: Failure | None = None
        self.roles: dict[str, str] = {}
        self._note_roles()

    @property
    def playing(self) -> bool:
        return self.failure is None and self.game.agent is not None

    @property
    def agent(self) -> str:
        assert self.game.agent is not None
        return self.game.agent

    @property
    def policy(self) -> Policy:
        return self.policies[self.agent]

    def ask(self) -> None:
        agent = self.agent
        view = self.game.view(agent, wants_news(self.policy))
        try:
            if agent not in self.started:
                self.started[agent] = start_policy(
                    self.policy, agent, policy_seed(self.seed, agent)
                )
            action = self.started[agent](view)
        except (Exception, SystemExit) as error:
            self.fail(error)
        else:
            self.answer(action)

    def answer(self, action: Any) -> None:
        legal = self.game.legal_actions()
        if (number := _as_id(action)) is not None and number in legal:
            self.game.apply(number)
            self.decisions += 1
            self._note_roles()
        else:
            self._stop(f"illegal action {action!r:.200}; the legal ones were {list(legal)}")

    def _note_roles(self) -> None:
        """A draft settles them after the deal, and an Event can change them later."""
        if not self.roles and self.game.turns:
            self.roles = _roles_in(self.game)

    def fail(self, error: BaseException) -> None:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}, line {place.lineno}"
        self._stop(f"{type(error).__name__}: {error!s:.500} ({where})")

    def _stop(self, error: str) -> None:
        self.failure = Failure(
            self.agent, self.decisions + 1, error.encode(errors="replace").decode()
        )

    def row(self) -> GameRow:
        result = self.game.result
        if result is None:
            unpaid = dict.fromkeys(self.game.options.sides, 0.0)
            turns = self.game.turns
            return GameRow(
                self.seed, "failed", turns, self.decisions, (), unpaid, failure=self.failure
            )
        return GameRow(
            seed=self.seed,
            reason=result.reason,
            turns=result.turns,
            decisions=self.decisions,
            winning_sides=result.winning_sides,
            returns=dict(result.returns),
            cures=result.cures,
            outbreaks=result.outbreaks,
        )
