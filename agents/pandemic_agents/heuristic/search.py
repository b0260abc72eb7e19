"""A beam search over the rest of a turn, played with the engine's own moves on scratch states."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.heuristic.picks import Picks
from pandemic_agents.heuristic.score import VICTORY, Score
from pandemic_env.board.data import actions
from pandemic_env.board.data.world import ALL_CITIES, LINKS
from pandemic_env.board.rules import kinds, machine
from pandemic_env.board.rules.kinds import KINDS
from pandemic_env.board.rules.movement import is_movement
from pandemic_env.board.rules.state import ACTIONS, State
from pandemic_env.board.rules.variant import Variant
from pandemic_env.core.bits import bit, has
from pandemic_env.core.offers import Offers

_NO_ACTION: Final = -1
_MOST_MOVES: Final = 10
_ROAMING_LINES: Final = 2
# Sums taken in another order differ in their last digits. That must not break a tie.
_TIE: Final = 1e-7


@final
class Line:
    """A position between two actions, and the answer at the start that leads to it."""

    def __init__(self, variant: Variant) -> None:
        self.state = State(variant)
        self.opening: i64 = _NO_ACTION
        self.rank = 0.0
        self.nearer: i64 = 0  # the cities that its latest trip could have reached sooner


@final
class Beam:
    """The best lines of one length. Two of equal rank are taken for a transposition."""

    def __init__(self, variant: Variant, width: i64) -> None:
        self.lines = [Line(variant) for _ in range(width)]
        self.width = width
        self.size: i64 = 0

    def admit(self, s: State, opening: i64, rank: float, nearer: i64) -> State:
        """Keep the state if it ranks high enough. Returns a state that is free for reuse."""
        place = self.size
        while place and self.lines[place - 1].rank < rank - _TIE:
            place -= 1
        if place == self.width or (place and self.lines[place - 1].rank < rank + _TIE):
            return s
        self.size = min(self.size + 1, self.width)
        line = self.lines[self.size - 1]
        for index in range(self.size - 1, place, -1):
            self.lines[index] = self.lines[index - 1]
        self.lines[place] = line
        free = line.state
        line.state, line.opening, line.rank, line.nearer = s, opening, rank, nearer
        return free


def _settle(s: State, hopeful: bool) -> bool:
    """Run on to the next pick of a move, and say if there is one. Never draw or show a card.

    Asking a hidden hand for a card is free, so a `hopeful` search supposes that it is there.
    """
    while not s.ending:
        f = s.stack[-1]
        if f.kind == kinds.ACTION:
            return False
        kind = KINDS[f.kind]
        if kind.may_pause or not (kind.asks or s.phase == ACTIONS):
            return False
        if f.kind == kinds.REQUEST and hopeful:
            s.seats[f.seat].cards |= f.cards & ALL_CITIES
        if f.kind == kinds.WINDOW:
            machine.answer(s, actions.PASS, True)
        elif kind.run(s, f):
            return True
    return False


def _nearer_after(before: State, after: State, nearer: i64) -> i64:
    """A trip that takes no cubes off the board is pointless if a shorter one ends as it does."""
    for colour in range(before.variant.colours):
        if before.diseases[colour].supply != after.diseases[colour].supply:
            return 0
    start = before.seats[before.active].city
    shuttles = before.stations if has(before.stations, start) else 0
    return nearer | bit(start) | LINKS[start] | shuttles


def _may_act(s: State) -> bool:
    return not s.ending and s.actions_left > 0 and s.stack[-1].kind == kinds.ACTION


@final
class Search:
    def __init__(self, score: Score, variant: Variant, width: i64) -> None:
        self.score = score
        self.picks = Picks(score)
        self.variant = variant
        self.beam = Beam(variant, width)
        self.next_beam = Beam(variant, width)
        self.scratch: list[State] = []  # one for each pick of the move being tried
        self.offers = Offers()
        self.best_opening: i64 = _NO_ACTION
        self.best_value = 0.0
        self.hopeful = False

    def best_answer(self, s: State, viewer: i64, fallback: i64) -> i64:
        """The answer that starts the best line. Ties go to fewer moves, then to lower ids."""
        self.score.prepare(s, viewer)
        self.picks.prepare(s)
        self.best_opening, self.best_value = _NO_ACTION, -2 * VICTORY
        self.next_beam.size = 0
        self.hopeful = True
        self._branch(s, _NO_ACTION, 0, 0)
        self.hopeful = False
        for _ in range(_MOST_MOVES):
            if self.next_beam.size == 0 or self.best_value >= VICTORY:
                break
            self.beam, self.next_beam = self.next_beam, self.beam
            self.next_beam.size = 0
            for index in range(self.beam.size):
                line = self.beam.lines[index]
                # Only the best lines try out where their last action could take the pawn.
                stays = line.state.actions_left == 1 and index >= _ROAMING_LINES
                self._branch(line.state, line.opening, 0, ALL_CITIES if stays else line.nearer)
        return fallback if self.best_opening == _NO_ACTION else self.best_opening

    def _branch(self, s: State, opening: i64, depth: i64, nearer: i64) -> None:
        """Try the answers to a prompt, and follow each to the end of its move."""
        if depth == len(self.scratch):
            self.scratch.append(State(self.variant))
        first = opening == _NO_ACTION
        machine.list_offers(s, self.offers)
        for action in self.picks.worth_trying(s, self.offers, first, nearer):
            child = self.scratch[depth]
            child.load(s)
            machine.answer(child, action, True)
            if _settle(child, self.hopeful):
                self._branch(child, action if first else opening, depth + 1, nearer)
                continue
            after = _nearer_after(s, child, nearer) if depth == 0 and is_movement(action) else 0
            self._consider(child, action if first else opening, depth, after)

    def _consider(self, s: State, opening: i64, depth: i64, nearer: i64) -> None:
        value = self.score.value(s)
        if value > self.best_value + _TIE:
            self.best_opening, self.best_value = opening, value
        if _may_act(s):
            rank = value + self.score.promise
            self.scratch[depth] = self.next_beam.admit(s, opening, rank, nearer)
