"""Many games stepped in one call: the compiled inside of `Batch`."""

import sys
from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.core.footprints import Footprints
from pandemic_env.core.seats import SIDES
from pandemic_env.core.state import BaseState, BaseVariant
from pandemic_env.core.writer import Writer
from pandemic_env.engine.game import Game, begin_game
from pandemic_env.engine.origin import Origin
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.errors import PositionError
from pandemic_env.formats.schemas import Model
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture

# The columns of `BatchedGames.facts`.
AGENT: Final = 0
SIDE: Final = 1
TURNS: Final = 2
PRIVATE_HANDS: Final = 3
FACTS: Final = 4

MAX_DEALS: Final = 1000
_ROWS_AT_ONCE: Final = 8
_ROWS_AHEAD: Final = 3  # how early a game is fetched into the cache


@final
class BatchedGames:
    """The games of a `Batch`, or of one of its workers. New games take consecutive seeds.

    The methods that take `observations` and `masks` write into them, as flat arrays of bytes.
    Every game and every later mix must have the first mix's `history`.
    """

    def __init__(
        self, rules: Rulebook, mix: Mixture[Options], position: Model | None, next_seed: int
    ) -> None:
        self.rules: Final = rules
        self.mix = mix
        self.position = position
        self.next_seed = next_seed
        self._variants = [rules.variant(entry.options) for entry in mix.entries]
        self._observation_size: i64 = rules.observation_size(mix.history)
        self._scratch: dict[BaseVariant, BaseState] = {}
        self._known = rules.blank(self._variants[0])
        self._games: list[Game] = []
        self._facts = vec[i64]()
        self._footprints = Footprints(0)

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.rules, self.mix, self.position, self.next_seed, self._games)

    def set_mix(self, mix: Mixture[Options]) -> None:
        self.mix = mix
        self._variants = [self.rules.variant(entry.options) for entry in mix.entries]

    def deal(self, max_deals: int) -> Game:
        """Deal the next game, skipping any from a position that ends before its first decision."""
        for _each in range(max_deals):
            seed = self.next_seed
            self.next_seed += 1
            variant = self._variants[self.mix.index(seed) if len(self._variants) > 1 else 0]
            game = begin_game(Origin(self.rules, variant, seed, self.position))
            if not game.true_state.ending:
                return game
        raise PositionError(f"{max_deals} games from this position ended before any decision")

    def hold(self, games: list[Game]) -> None:
        """Make these games the rows."""
        self._games = games
        self._facts = vec[i64]([0] * (len(games) * FACTS))
        self._footprints = Footprints(len(games))
        for row in range(i64(len(games))):
            self.load(row, games[row])

    def game(self, row: i64) -> Game:
        return self._games[row]

    def load(self, row: i64, game: Game) -> None:
        self._games[row] = game
        self._facts[row * FACTS + TURNS] = -1  # so that `_note` lists its objects
        self._note(row, game)

    def facts(self) -> vec[i64]:
        """`FACTS` numbers for each row. Later calls change this buffer."""
        return self._facts

    def _note(self, row: i64, game: Game) -> None:
        facts, first, seat = self._facts, row * FACTS, game.decider()
        variant = game.true_state.seating
        if facts[first + TURNS] != game.true_state.turns:  # Few objects change within a turn.
            self._footprints.begin(row)
            game.add_to(self._footprints)
        facts[first + AGENT] = variant.agent_ids[seat]
        facts[first + SIDE] = variant.sides[seat]
        facts[first + TURNS] = game.true_state.turns
        facts[first + PRIVATE_HANDS] = i64(self.rules.has_private_hands(variant))

    def illegal_rows(self, actions: Any) -> list[int]:
        """The rows whose int64 action is neither legal nor -1, which leaves a row as it is."""
        ids = vec[i64](actions)
        rows: list[int] = []
        for row in range(i64(len(ids))):
            if ids[row] != -1 and not self._games[row].offers.allows(ids[row]):
                rows.append(row)
        return rows

    def step(self, actions: Any, observations: Any, masks: Any) -> tuple[vec[float], list[int]]:
        """Apply legal int64 actions, and write what is seen next in each game that goes on.

        It returns each row's reward for each of `SIDES`, and the rows whose games ended, which
        must then be given to `restart`. A few rows at a time are stepped and then encoded, while
        their states are still in the processor's cache.
        """
        ids = vec[i64](actions)
        rows: i64 = len(self._games)
        sides: i64 = len(SIDES)
        rewards = vec[float]([0.0] * (rows * sides))
        ended: list[int] = []
        for first in range(i64(0), rows, _ROWS_AT_ONCE):
            end = min(first + _ROWS_AT_ONCE, rows)
            for row in range(first, end):
                if row + _ROWS_AHEAD < rows:
                    self._footprints.fetch(row + _ROWS_AHEAD)
                if ids[row] != -1:
                    game = self._games[row]
                    game.step_unchecked(ids[row])
                    if game.may_have_paid():
                        for side in game.origin.variant.sides_present:
                            rewards[row * sides + side] = game.reward(side)
                    if game.true_state.ending:
                        ended.append(row)
            self._observe(first, end, observations, masks)
        return rewards, ended

    def restart(self, rows: list[int], observations: Any, masks: Any) -> None:
        """Deal a new game in each of these rows, and write what is seen first in it."""
        for row in rows:
            # There is no limit here, since an error would leave the step half done. This mixture
            # has dealt a game before, so it will again.
            self.load(row, self.deal(sys.maxsize))
            self._observe(row, row + 1, observations, masks)

    def step_and_restart(
        self, actions: Any, observations: Any, masks: Any
    ) -> tuple[vec[float], list[tuple[int, Game]]]:
        """Both in one call, so that Ctrl-C cannot come between. It gives the games that ended."""
        rewards, rows = self.step(actions, observations, masks)
        ended = [(row, self._games[row]) for row in rows]
        self.restart(rows, observations, masks)
        return rewards, ended

    def _observe(self, first: i64, end: i64, observations: Any, masks: Any) -> None:
        size, ids = self._observation_size, self.rules.machine.actions
        seen, legal = Writer((end - first) * size), Writer((end - first) * ids)
        for row in range(first, end):
            game = self._games[row]
            if game.true_state.ending:
                continue
            if game.true_state.seating is not self._known.seating:
                self._known = self._scratch_for(game.true_state.seating)
            seat = game.decider()
            self.rules.project(game.true_state, seat, self._known)
            seen.move_to((row - first) * size)
            self.rules.encode(self._known, seat, True, seen)
            if self._known.seating.history:
                self.rules.encode_history(self._known, seat, seen)
            legal.move_to((row - first) * ids)
            game.offers.write_mask(legal)
            self._note(row, game)
        observations[first * size : end * size] = seen.written()
        masks[first * ids : end * ids] = legal.written()

    def _scratch_for(self, variant: BaseVariant) -> BaseState:
        """A reusable state to project views into. One is cached for each variant in play."""
        known = self._scratch.get(variant)
        if known is None:
            if len(self._scratch) > len(self._games) + len(self._variants):
                self._scratch.clear()
            known = self._scratch[variant] = self.rules.blank(variant)
        return known

    def write_states(self, states: Any) -> None:
        """Write each row's `Game.state` into a flat array of bytes."""
        size: i64 = self.rules.tensors.state_size
        rows: i64 = len(self._games)
        for first in range(i64(0), rows, _ROWS_AT_ONCE):
            end = min(first + _ROWS_AT_ONCE, rows)
            out = Writer((end - first) * size)
            for row in range(first, end):
                if row + _ROWS_AHEAD < rows:
                    self._footprints.fetch(row + _ROWS_AHEAD)
                out.move_to((row - first) * size)
                self.rules.encode_referee(self._games[row].true_state, out)
            states[first * size : end * size] = out.written()


def _unpickle(
    rules: Rulebook,
    mix: Mixture[Options],
    position: Model | None,
    next_seed: int,
    games: list[Game],
) -> BatchedGames:
    batch = BatchedGames(rules, mix, position, next_seed)
    batch.hold(games)
    return batch
