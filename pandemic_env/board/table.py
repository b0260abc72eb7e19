"""Many games stepped in one call: the compiled inside of `Batch`."""

from typing import Any, Final, final

from mypy_extensions import i64

from pandemic_env.board.data.actions import ACTIONS
from pandemic_env.board.game import Game, Origin, begin_game
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.variant import Variant
from pandemic_env.board.views import tensors
from pandemic_env.board.views.encoder import encode, encode_referee
from pandemic_env.board.views.projection import project
from pandemic_env.board.views.writer import Writer

_CHUNK: Final = 8192


@final
class Table:
    def __init__(self, variant: Variant, size: int, first_seed: int) -> None:
        self.variant = variant
        self.next_seed = first_seed
        self.games = [self._deal() for _ in range(size)]
        self._known = State(variant)
        self._out = Writer()

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self.variant, self.next_seed, self.games)

    def _deal(self) -> Game:
        self.next_seed += 1
        return begin_game(Origin(self.variant, self.next_seed - 1))

    def illegal_rows(self, actions: list[int]) -> list[int]:
        rows: list[int] = []
        for row in range(len(actions)):
            action = actions[row]
            if action != -1 and not (
                0 <= action < ACTIONS and self.games[row].offers.allows(action)
            ):
                rows.append(row)
        return rows

    def step(self, actions: list[int], rewards: Any) -> list[tuple[int, Game]]:
        """Apply legal actions, write the rewards, and swap the games that end for new ones."""
        finished: list[tuple[int, Game]] = []
        for row in range(len(actions)):
            if actions[row] == -1:
                continue
            game = self.games[row]
            game.step(actions[row])
            s = game.true_state
            if s.ending or s.variant.shaped:
                for side in s.variant.sides_present:
                    rewards[row, side] = game.reward(side)
            if s.ending:
                finished.append((row, game))
                self.games[row] = self._deal()
        return finished

    def observations(self) -> bytearray:
        """They are passed on a few at a time, while they are still in the nearest cache."""
        out = bytearray(len(self.games) * tensors.SIZE)
        filled: i64 = 0
        for game in self.games:
            s = game.true_state
            if s.variant is not self._known.variant:
                self._known = State(s.variant)
            seat = game.decider()
            project(s, seat, self._known)
            encode(self._known, seat, True, self._out)
            size = self._out.size()
            if size >= _CHUNK or filled + size == len(out):
                out[filled : filled + size] = self._out.take()
                filled += size
        return out

    def masks(self) -> bytearray:
        out = bytearray(len(self.games) * ACTIONS)
        start: i64 = 0
        for game in self.games:
            game.offers.write_mask(out, start)
            start += ACTIONS
        return out

    def states(self) -> bytearray:
        for game in self.games:
            encode_referee(game.true_state, self._out)
        return bytearray(self._out.take())

    def agents(self) -> list[int]:
        return [game.origin.variant.agent_ids[game.decider()] for game in self.games]

    def sides(self) -> list[int]:
        return [game.origin.variant.sides[game.decider()] for game in self.games]


def _unpickle(variant: Variant, next_seed: int, games: list[Game]) -> Table:
    table = Table(variant, 0, next_seed)
    table.games = games
    return table
