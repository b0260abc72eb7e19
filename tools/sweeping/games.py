"""The sweep's games. Each is fixed by the sweep's seed and its own number."""

import traceback
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import NamedTuple

from pandemic_agents.heuristic import Heuristic
from pandemic_env import Game, OptionError
from pandemic_env.board.audit.cards import require
from pandemic_env.board.audit.playout import Playout, lively_choice
from pandemic_env.board.options import EXPANSIONS, MODES, BoardOptions, legal_combinations, resolve
from pandemic_env.board.rules.scoring import cures
from pandemic_env.core.chance import stream
from sweeping import signs
from sweeping.late import late_position_for
from sweeping.round_trips import ROUND_TRIPS

COMBINATIONS = legal_combinations()
# This many consecutive games share their options. Those that start late also share a position.
RUN = 32
_HEURISTIC = Heuristic(width=1)


class Odds(NamedTuple):
    """How rare each kind of game is: a value of N means one game in N."""

    late: int = 2  # starts from a late position
    guided: int = 400  # is played by the heuristic
    watched: int = 40  # has its effects counted
    tripped: int = 80  # stops for round trips, unless it is watched


USUAL_ODDS = Odds()


@dataclass
class Findings:
    totals: Counter[str] = field(default_factory=Counter)
    signs: Counter[str] = field(default_factory=Counter)
    combinations: set[tuple[str, ...]] = field(default_factory=set)
    faults: list[tuple[int, str]] = field(default_factory=list)  # each game's number and error

    def add(self, other: "Findings") -> None:
        self.totals.update(other.totals)
        self.signs.update(other.signs)
        self.combinations |= other.combinations
        self.faults += other.faults


def draw_options(random: Random, mode: str, challenges: tuple[str, ...]) -> BoardOptions:
    options = {
        "mode": mode,
        "challenges": challenges,
        "players": random.choice([3, 4, 5] if "bioterrorist" in challenges else MODES[mode]),
        "epidemics": random.randint(4, 7),
        "hands": random.choice(["open", "private"]),
        "event_windows": random.choice(["all", "all", "key"]),
        "reward": random.choice(["outcome", "shaped", "survival", "privileged"]),
        "goal_draft": mode == "team" and random.random() < 0.5,
    }
    try:
        return resolve(**options, expansions=[b for b in EXPANSIONS if random.random() < 0.6])
    except OptionError:  # too few roles for the teams' draft
        return resolve(**options, expansions=EXPANSIONS)


@lru_cache(maxsize=1)
def _late_game(seed: int, run: int) -> Game:
    """Laying a position out costs as much as several games, so a run's games copy this one."""
    random = Random(f"{seed} {run}")
    options = draw_options(random, *COMBINATIONS[run % len(COMBINATIONS)])
    return Game.start(options, random.getrandbits(60), late_position_for(random, options))


class Trial:
    """One game of the sweep. After a fault, `game` is as far as it got."""

    def __init__(self, seed: int, number: int, odds: Odds = USUAL_ODDS) -> None:
        late_game = _late_game(seed, number // RUN)
        self.options = late_game.options
        self.random = stream(seed ^ number << 24)
        self.late = self._one_in(odds.late)
        self.guided, self.tripped = self._one_in(odds.guided), self._one_in(odds.tripped)
        self.watched = self._one_in(odds.watched) or self.guided
        self.game = late_game.copy() if self.late else Game.start(self.options, self._draw_seed())

    def _one_in(self, games: int) -> bool:
        return self.random.below(games) == 0

    def _draw_seed(self) -> int:
        return self.random.below(1 << 30) << 30 | self.random.below(1 << 30)

    def play(self, findings: Findings) -> None:
        game, cured = self.game, cures(self.game.true_state)
        playout = Playout(game)
        if self.watched:
            self._watch(playout, findings)
        elif self.tripped:
            self._make_round_trips(playout, findings)
        playout.run(self.random)
        findings.signs.update(signs.ending(game))
        findings.combinations.add(self.options.rules_on)
        totals = findings.totals
        totals["games"] += 1
        totals["prompts"] += playout.prompts
        totals["games from a late position"] += self.late
        totals["games with a cure"] += cures(game.true_state) > cured

    def _watch(self, playout: Playout, findings: Findings) -> None:
        game, paid = self.game, Counter[str]()
        while game.agent is not None:
            action = self._choose(game)
            findings.signs.update(signs.bites(game, action))
            playout.step(action)
            paid.update(game.rewards)
        findings.signs.update(signs.told(game))
        returns = game.result.returns if game.result else {}
        require(not playout.prompts or dict(paid) == returns, "rewards add up to the returns")
        findings.totals["games whose effects were counted"] += 1
        findings.totals["games of the heuristic"] += self.guided

    def _choose(self, game: Game) -> int:
        if self.guided:
            return _HEURISTIC(game.view(game.agent))
        return lively_choice(game.offers, self.random)

    def _make_round_trips(self, playout: Playout, findings: Findings) -> None:
        random = Random(self._draw_seed())
        while self.game.agent is not None:
            playout.run(self.random, random.randrange(24))
            random.choice(ROUND_TRIPS)(self.game, random)
            findings.totals["round trips"] += 1


def play_games(seed: int, numbers: Iterable[int], odds: Odds = USUAL_ODDS) -> Findings:
    findings = Findings()
    for number in numbers:
        try:
            Trial(seed, number, odds).play(findings)
        except Exception as error:
            findings.faults.append((number, traceback.format_exception_only(error)[-1].strip()))
    return findings
