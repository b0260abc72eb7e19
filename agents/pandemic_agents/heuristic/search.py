"""A beam search over the rest of a turn, on the simulators of `pandemic_env.search`.

A move takes one or more picks, each of which is an action id: a Charter Flight, and then its city.
The search follows every candidate pick to the end of its move, evaluates the state there, and keeps
the best few states for the next move. A plan is the sequence of ids from the root to a node.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import ALL_SPACES, Action
from pandemic_agents.heuristic.tree import ROOT, Tree
from pandemic_env import View
from pandemic_env.search.board import SetUp, Simulator, State

WIN_VALUE: Final = 1e6
_MOST_MOVES: Final = 12
_NARROW_WIDTH: Final = 2  # the least to which the beam is narrowed for Events and last actions
# Sums taken in another order differ in their last digits. That must not break a tie.
_TIE: Final = 1e-7


class Evaluator:
    """What the search needs from the side that it plays: a value function, and move pruning."""

    def __init__(self, set_up: SetUp) -> None:
        self.set_up = set_up
        # Set by `value`: an estimate of what the actions left in this turn could add to that value.
        # It orders the beam, and has no part in choosing the best plan.
        self.potential = 0.0

    def prepare(self, s: State, viewer: i64) -> None:
        """Compute whatever stays fixed during a search from the root state `s`."""
        raise NotImplementedError

    def value(self, s: State) -> float:
        """The value of a state if the side takes no more actions this turn. Sets `potential`."""
        raise NotImplementedError

    def candidate_actions(self, s: State, at_root: bool, detours: i64) -> vec[i64]:
        """The legal actions that are worth searching.

        Args:
            s: The state to expand.
            at_root: Whether `s` is the root, where less is pruned.
            detours: The cities not to move to, because a shorter route would have reached them.
        """
        raise NotImplementedError

    def can_move(self, s: State) -> bool:
        """Whether the side can make another move in this turn."""
        raise NotImplementedError

    def detours_after(self, before: State, action: i64, after: State, detours: i64) -> i64:
        """The cities that would be detours after this action, given those before it."""
        return 0


@final
class BeamEntry:
    """A state between two moves, with its node in the tree and its priority in the beam."""

    def __init__(self, view: View) -> None:
        self.simulator = Simulator(view)
        self.node: i64 = ROOT
        self.priority = 0.0
        self.detours: i64 = 0


@final
class Beam:
    """The best states after a given number of moves, in order of priority.

    Two states of equal priority are assumed to be a transposition, and only the first is kept.
    """

    def __init__(self, view: View, capacity: i64) -> None:
        self.entries = [BeamEntry(view) for _ in range(capacity)]
        self.width: i64 = 0
        self.size: i64 = 0

    def clear(self, width: i64) -> None:
        self.width = width
        self.size = 0

    def insert(self, simulator: Simulator, node: i64, priority: float, detours: i64) -> Simulator:
        """Keep the simulator if its priority is high enough. Returns one that is free for reuse."""
        slot = self.size
        while slot and self.entries[slot - 1].priority < priority - _TIE:
            slot -= 1
        if slot == self.width or (slot and self.entries[slot - 1].priority < priority + _TIE):
            return simulator
        self.size = min(self.size + 1, self.width)
        entry = self.entries[self.size - 1]
        for index in range(self.size - 1, slot, -1):
            self.entries[index] = self.entries[index - 1]
        self.entries[slot] = entry
        free = entry.simulator
        entry.simulator, entry.node = simulator, node
        entry.priority, entry.detours = priority, detours
        return free


@final
class BeamSearch:
    """The search for one side. It holds reusable buffers only, so no call affects another."""

    def __init__(self, evaluator: Evaluator, view: View, width: i64) -> None:
        self.evaluator = evaluator
        self.view = view  # any view with these options, used only to make simulators
        self.width = width
        self.beam = Beam(view, width)
        self.next_beam = Beam(view, width)
        self.scratch: list[Simulator] = []  # one for each pick of the move being tried
        self.tree = Tree()
        self.best_node: i64 = ROOT
        self.best_value = 0.0
        # Whether to assume that a hidden hand has a card that it is asked for.
        self.grant_requests = False

    def best_action(self, s: State, viewer: i64) -> i64:
        """The first action of the best plan."""
        self.run(s, viewer)
        return self.tree.plan(self.best_node)[0]

    def run(self, s: State, viewer: i64) -> None:
        """Search from `s`, and leave the result in `tree`, `best_node` and `best_value`.

        Ties go to the plan with no Event, then to fewer moves, and then to lower ids.

        Each Event that can be played now gets a beam of its own. An Event costs no action, so in a
        shared beam its plans would crowd out those that show what the turn can do without it.
        """
        self.evaluator.prepare(s, viewer)
        self.tree = Tree()
        self.best_node, self.best_value = self.tree.add(ROOT, s.legal_actions()[0]), -2 * WIN_VALUE
        actions = self.evaluator.candidate_actions(s, True, 0)
        self.next_beam.clear(self.width)
        self.grant_requests = True
        for action in actions:
            if not Action.EVENT <= action < Action.COLOUR:
                self._try_pick(s, action, ROOT, 0, 0)
        self._deepen()
        for action in actions:
            if Action.EVENT <= action < Action.COLOUR and self.best_value < WIN_VALUE:
                self.next_beam.clear(min(self.width, max(_NARROW_WIDTH, self.width // 4)))
                self.grant_requests = True
                self._try_pick(s, action, ROOT, 0, 0)
                self._deepen()

    def _deepen(self) -> None:
        """Extend the plans in `next_beam` by one move at a time, until none can go on."""
        self.grant_requests = False
        for _each in range(_MOST_MOVES):
            if self.next_beam.size == 0 or self.best_value >= WIN_VALUE:
                break
            self.beam, self.next_beam = self.next_beam, self.beam
            self.next_beam.clear(self.beam.width)
            for index in range(self.beam.size):
                entry = self.beam.entries[index]
                s = entry.simulator.state
                # Only the best entries may spend their last action on moving the pawn.
                stays = s.actions_left == 1 and index >= max(_NARROW_WIDTH, self.width // 2)
                self._expand(s, entry.node, 0, ALL_SPACES if stays else entry.detours)

    def _expand(self, s: State, node: i64, depth: i64, detours: i64) -> None:
        for action in self.evaluator.candidate_actions(s, False, detours):
            self._try_pick(s, action, node, depth, detours)

    def _try_pick(self, s: State, action: i64, parent: i64, depth: i64, detours: i64) -> None:
        """Apply one pick, and search each way to finish its move. `depth` counts earlier picks."""
        if depth == len(self.scratch):
            self.scratch.append(Simulator(self.view))
        evaluator, node = self.evaluator, self.tree.add(parent, action)
        simulator = self.scratch[depth]
        child = simulator.state
        # Asking a hidden hand for a card is free, so a plan's first move assumes that it succeeds.
        if simulator.try_pick(s, action, self.grant_requests):
            self._expand(child, node, depth + 1, detours)
            return
        value = evaluator.value(child)
        if value > self.best_value + _TIE:
            self.best_node, self.best_value = node, value
        if child.is_over or not evaluator.can_move(child):
            self.tree.add_leaf(node, value)
            return
        if action == Action.PASS and child.active != s.active and s.actions_left:
            # Passing to a partner spends no action, so it counts as part of the partner's move.
            self._expand(child, node, depth + 1, 0)
        else:
            detours = 0 if depth else evaluator.detours_after(s, action, child, detours)
            priority = value + evaluator.potential
            self.scratch[depth] = self.next_beam.insert(simulator, node, priority, detours)
