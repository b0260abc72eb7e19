"""A beam search over the rest of a turn, played by the rules on scratch simulators."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import ALL_SPACES, Action
from pandemic_agents.heuristic.tree import ROOT, Tree
from pandemic_env import View
from pandemic_env.search.board import SetUp, Simulator, State

VICTORY: Final = 1e6
_MOST_MOVES: Final = 12
_FEW_LINES: Final = 2
# Sums taken in another order differ in their last digits. That must not break a tie.
_TIE: Final = 1e-7


class Side:
    """What a search needs to know of the side that it plays."""

    def __init__(self, set_up: SetUp) -> None:
        self.set_up = set_up
        self.promise = 0.0  # what the position last valued may yet gain this turn

    def prepare(self, s: State, viewer: i64) -> None:
        """Take in the position that a search starts from."""
        raise NotImplementedError

    def value(self, s: State) -> float:
        """The worth of a position if no more actions are taken this turn."""
        raise NotImplementedError

    def worth_trying(self, s: State, first: bool, nearer: i64) -> vec[i64]:
        """`first` marks the prompt being answered, and `nearer` the cities not to move to."""
        raise NotImplementedError

    def may_act(self, s: State) -> bool:
        raise NotImplementedError

    def nearer_after(self, before: State, action: i64, after: State, nearer: i64) -> i64:
        """The cities that the trip under way could have reached sooner."""
        return 0


@final
class Line:
    """A position between two actions, and the node that leads to it."""

    def __init__(self, view: View) -> None:
        self.simulator = Simulator(view)
        self.node: i64 = ROOT
        self.rank = 0.0
        self.nearer: i64 = 0


@final
class Beam:
    """The best lines of one length. Two of equal rank are taken for a transposition."""

    def __init__(self, view: View, most_lines: i64) -> None:
        self.lines = [Line(view) for _ in range(most_lines)]
        self.width: i64 = 0
        self.size: i64 = 0

    def clear(self, width: i64) -> None:
        self.width = width
        self.size = 0

    def admit(self, s: Simulator, node: i64, rank: float, nearer: i64) -> Simulator:
        """Keep the simulator if it ranks high enough. Returns one that is free for reuse."""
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
        free = line.simulator
        line.simulator, line.node, line.rank, line.nearer = s, node, rank, nearer
        return free


@final
class Search:
    def __init__(self, side: Side, view: View, width: i64) -> None:
        self.side = side
        self.view = view  # any of this game, to make simulators from
        self.width = width
        self.beam = Beam(view, width)
        self.next_beam = Beam(view, width)
        self.scratch: list[Simulator] = []  # one for each pick of the move being tried
        self.tree = Tree()
        self.best_node: i64 = ROOT
        self.best_value = 0.0
        self.hopeful = False

    def best_answer(self, s: State, viewer: i64) -> i64:
        self.explore(s, viewer)
        return self.tree.line(self.best_node)[0]

    def explore(self, s: State, viewer: i64) -> None:
        """Grow the tree, and find the best line. Ties go to no Event, fewer moves and lower ids.

        Each Event has a beam of its own. Its lines have an action in hand, and would crowd out
        those that show what the turn can do without it.
        """
        self.side.prepare(s, viewer)
        self.tree = Tree()
        self.best_node, self.best_value = self.tree.add(ROOT, s.legal_actions()[0]), -2 * VICTORY
        answers = self.side.worth_trying(s, True, 0)
        self.next_beam.clear(self.width)
        self.hopeful = True
        for action in answers:
            if not Action.EVENT <= action < Action.COLOUR:
                self._try(s, action, ROOT, 0, 0)
        self._deepen()
        for action in answers:
            if Action.EVENT <= action < Action.COLOUR and self.best_value < VICTORY:
                self.next_beam.clear(min(self.width, max(_FEW_LINES, self.width // 4)))
                self.hopeful = True
                self._try(s, action, ROOT, 0, 0)
                self._deepen()

    def _deepen(self) -> None:
        self.hopeful = False
        for _each in range(_MOST_MOVES):
            if self.next_beam.size == 0 or self.best_value >= VICTORY:
                break
            self.beam, self.next_beam = self.next_beam, self.beam
            self.next_beam.clear(self.beam.width)
            for index in range(self.beam.size):
                line = self.beam.lines[index]
                s = line.simulator.state
                # Only the best lines try out where their last action could take the pawn.
                stays = s.actions_left == 1 and index >= max(_FEW_LINES, self.width // 2)
                self._branch(s, line.node, 0, ALL_SPACES if stays else line.nearer)

    def _branch(self, s: State, node: i64, depth: i64, nearer: i64) -> None:
        for action in self.side.worth_trying(s, False, nearer):
            self._try(s, action, node, depth, nearer)

    def _try(self, s: State, action: i64, parent: i64, depth: i64, nearer: i64) -> None:
        """Give an answer, and follow it to each end of its move."""
        if depth == len(self.scratch):
            self.scratch.append(Simulator(self.view))
        side, node = self.side, self.tree.add(parent, action)
        simulator = self.scratch[depth]
        child = simulator.state
        # Asking a hidden hand for a card is free, so a first move hopes that the card is there.
        if simulator.try_pick(s, action, self.hopeful):
            self._branch(child, node, depth + 1, nearer)
            return
        value = side.value(child)
        if value > self.best_value + _TIE:
            self.best_node, self.best_value = node, value
        if child.is_over or not side.may_act(child):
            self.tree.add_end(node, value)
            return
        if action == Action.PASS and child.active != s.active and s.actions_left:
            # Passing to a partner spends no action, so it shares a step with his first move.
            self._branch(child, node, depth + 1, 0)
        else:
            nearer = 0 if depth else side.nearer_after(s, action, child, nearer)
            rank = value + side.promise
            self.scratch[depth] = self.next_beam.admit(simulator, node, rank, nearer)
