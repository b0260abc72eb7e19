"""Many games stepped in one call: the compiled inside of `Batch`."""

import sys
from typing import Any, Final, final

from mypy_extensions import i64

from pandemic_env.core.state import BaseState, BaseVariant
from pandemic_env.core.writer import Writer
from pandemic_env.engine.game import Game, Origin, begin_game
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.errors import PositionError
from pandemic_env.formats.schemas import Model
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture

_ROWS_AT_ONCE: Final = 8
_MAX_DEALS: Final = 1000


@final
class BatchedGames:
    """The games of a `Batch`, one in each row. New games take consecutive seeds."""

    def __init__(
        self,
        rules: Rulebook,
        mix: Mixture[Options],
        position: Model | None,
        size: int,
        first_seed: int,
    ) -> None:
        self.rules: Final = rules
        self.mix = mix
        self.position = position
        self.next_seed = first_seed
        self._variants = [rules.variant(entry.options) for entry in mix.entries]
        self._scratch: dict[BaseVariant, BaseState] = {}
        self._known = rules.blank(self._variants[0])
        self.games = [self._deal(_MAX_DEALS) for _ in range(size)]

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.rules, self.mix, self.position, self.next_seed, self.games)

    def set_mix(self, mix: Mixture[Options]) -> None:
        # This raises if the new mixture can't deal a game, before anything is changed.
        BatchedGames(self.rules, mix, self.position, 1, self.next_seed)
        self.mix = mix
        self._variants = [self.rules.variant(entry.options) for entry in mix.entries]

    def _deal(self, max_deals: int) -> Game:
        """Deal the next game, skipping any from a position that ends before its first decision."""
        for _each in range(max_deals):
            seed = self.next_seed
            self.next_seed += 1
            variant = self._variants[self.mix.index(seed) if len(self._variants) > 1 else 0]
            game = begin_game(Origin(self.rules, variant, seed, self.position))
            if not game.true_state.ending:
                return game
        raise PositionError(f"{max_deals} games from this position ended before any decision")

    def _scratch_for(self, variant: BaseVariant) -> BaseState:
        """A reusable state to project views into. One is cached for each variant in play."""
        known = self._scratch.get(variant)
        if known is None:
            if len(self._scratch) > len(self.games) + len(self._variants):
                self._scratch.clear()
            known = self._scratch[variant] = self.rules.blank(variant)
        return known

    def illegal_rows(self, actions: list[int]) -> list[int]:
        """The rows whose action is neither legal nor -1, which leaves a row as it is."""
        rows: list[int] = []
        for row in range(len(actions)):
            action = actions[row]
            if action != -1 and not (
                0 <= action < int(self.rules.machine.actions)
                and self.games[row].offers.allows(action)
            ):
                rows.append(row)
        return rows

    def step(
        self, actions: list[int], rewards: Any, observations: memoryview, masks: memoryview
    ) -> list[tuple[int, Game]]:
        """Apply legal actions, replace the games that end with new ones, and fill in the arrays.

        It returns the games that ended, each with its row. A few rows at a time are stepped and
        then encoded, while their states are still in the processor's cache.
        """
        finished: list[tuple[int, Game]] = []
        rows: i64 = len(self.games)
        for first in range(i64(0), rows, _ROWS_AT_ONCE):
            end = min(first + _ROWS_AT_ONCE, rows)
            for row in range(first, end):
                if actions[row] != -1:
                    self._step_row(row, actions[row], rewards, finished)
            self._observe(first, end, observations, masks)
        return finished

    def _step_row(
        self, row: i64, action: i64, rewards: Any, finished: list[tuple[int, Game]]
    ) -> None:
        game = self.games[row]
        game.step_unchecked(action)
        if game.may_have_paid():
            for side in game.origin.variant.sides_present:
                rewards[row, side] = game.reward(side)
        if game.true_state.ending:
            finished.append((row, game))
            # There is no limit here, since an error would leave the step half done. This mixture
            # has dealt a game before, so it will again.
            self.games[row] = self._deal(sys.maxsize)

    def _observe(self, first: i64, end: i64, observations: Any, masks: Any) -> None:
        size, ids = self.rules.tensors.size, self.rules.machine.actions
        seen, legal = Writer((end - first) * size), Writer((end - first) * ids)
        for row in range(first, end):
            game = self.games[row]
            if game.true_state.seating is not self._known.seating:
                self._known = self._scratch_for(game.true_state.seating)
            seat = game.decider()
            self.rules.project(game.true_state, seat, self._known)
            seen.move_to((row - first) * size)
            self.rules.encode(self._known, seat, True, seen)
            legal.move_to((row - first) * ids)
            game.offers.write_mask(legal)
        observations[first * size : end * size] = seen.written()
        masks[first * ids : end * ids] = legal.written()

    def states(self) -> bytearray:
        size: i64 = self.rules.tensors.state_size
        out = Writer(len(self.games) * size)
        for row, game in enumerate(self.games):
            out.move_to(row * size)
            self.rules.encode_referee(game.true_state, out)
        return bytearray(out.written())

    def agents(self) -> list[int]:
        return [game.origin.variant.agent_ids[game.decider()] for game in self.games]

    def sides(self) -> list[int]:
        return [game.origin.variant.sides[game.decider()] for game in self.games]


def _unpickle(
    rules: Rulebook,
    mix: Mixture[Options],
    position: Model | None,
    next_seed: int,
    games: list[Game],
) -> BatchedGames:
    batch = BatchedGames(rules, mix, position, 0, next_seed)
    batch.games = games
    return batch
