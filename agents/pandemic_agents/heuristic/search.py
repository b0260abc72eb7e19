"""A beam search over the rest of a turn, played with the engine's own moves on scratch states."""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.tree import ROOT, Tree
from pandemic_agents.heuristic.turns import partner_follows
from pandemic_env.board.data import actions
from pandemic_env.board.data.world import ALL_CITIES, ALL_HINTERLANDS
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.kinds import KINDS
from pandemic_env.board.rules.machine import MACHINE
from pandemic_env.board.rules.state import ACTIONS, State
from pandemic_env.board.rules.variant import Variant
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers

VICTORY: Final = 1e6
_MOST_MOVES: Final = 12
_FEW_LINES: Final = 2
_EVERYWHERE: Final = ALL_CITIES | ALL_HINTERLANDS
# Sums taken in another order differ in their last digits. That must not break a tie.
_TIE: Final = 1e-7


class Side:
    """What a search needs to know of the side that it plays."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.promise = 0.0  # what the position last valued may yet gain this turn

    def prepare(self, s: State, viewer: i64) -> None:
        """Take in the position that a search starts from."""
        raise NotImplementedError

    def value(self, s: State) -> float:
        """The worth of a position if no more actions are taken this turn."""
        raise NotImplementedError

    def worth_trying(self, s: State, offers: Offers, first: bool, nearer: i64) -> vec[i64]:
        """`first` marks the prompt being answered, and `nearer` the cities not to move to."""
        raise NotImplementedError

    def may_act(self, s: State) -> bool:
        raise NotImplementedError

    def play(self, s: State, action: i64) -> None:
        MACHINE.answer(s, action, True)

    def nearer_after(self, before: State, action: i64, after: State, nearer: i64) -> i64:
        """The cities that the trip under way could have reached sooner."""
        return 0


@final
class Line:
    """A position between two actions, and the node that leads to it."""

    def __init__(self, variant: Variant) -> None:
        self.state = State(variant)
        self.node: i64 = ROOT
        self.rank = 0.0
        self.nearer: i64 = 0


@final
class Beam:
    """The best lines of one length. Two of equal rank are taken for a transposition."""

    def __init__(self, variant: Variant, most_lines: i64) -> None:
        self.lines = [Line(variant) for _ in range(most_lines)]
        self.width: i64 = 0
        self.size: i64 = 0

    def clear(self, width: i64) -> None:
        self.width = width
        self.size = 0

    def admit(self, s: State, node: i64, rank: float, nearer: i64) -> State:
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
        line.state, line.node, line.rank, line.nearer = s, node, rank, nearer
        return free


def _ends_move(s: State, f: Frame) -> bool:
    """A view has no decks, so a move also ends where a card would be drawn or shown."""
    if f.kind in (kinds.ACTION, kinds.BIOTERRORIST_ACTION):
        return True
    if f.kind in (kinds.DRAW_CARDS, kinds.EPIDEMIC, kinds.AFTER_EPIDEMIC):
        return True  # the CDC draws in the middle of its actions
    if f.kind in (kinds.MUTATION_EVENTS, kinds.EMERGENCY_EVENTS, kinds.PRODUCE_DOSES):
        return True
    kind = KINDS[f.kind]
    if kind.may_pause:
        return f.kind not in (kinds.HOSPITAL_VISIT, kinds.TAKE_SAMPLE)
    return not kind.asks and s.phase != ACTIONS


def settle(s: State, hopeful: bool) -> bool:
    """Run on to the next pick of a move, and say whether there is one.

    Asking a hidden hand for a card is free, so a `hopeful` search supposes that it is there.
    """
    while not s.ending:
        f = s.stack[-1]
        if _ends_move(s, f):
            if f.kind == kinds.ACTION and s.actions_left == 0 and partner_follows(s):
                MACHINE.answer(s, actions.PASS, True)
            return False
        if f.kind == kinds.REQUEST and hopeful:
            s.seats[f.seat].cards |= f.cards & ALL_CITIES
        if f.kind == kinds.WINDOW:
            MACHINE.answer(s, actions.PASS, True)
        elif KINDS[f.kind].run(s, f):
            return True
    return False


@final
class Search:
    def __init__(self, side: Side, width: i64) -> None:
        self.side = side
        self.width = width
        self.beam = Beam(side.variant, width)
        self.next_beam = Beam(side.variant, width)
        self.scratch: list[State] = []  # one for each pick of the move being tried
        self.offers = Offers()
        self.tree = Tree()
        self.best_node: i64 = ROOT
        self.best_value = 0.0
        self.hopeful = False

    def best_answer(self, s: State, viewer: i64, offers: Offers) -> i64:
        self.explore(s, viewer, offers)
        return self.tree.line(self.best_node)[0]

    def explore(self, s: State, viewer: i64, offers: Offers) -> None:
        """Grow the tree, and find the best line. Ties go to no Event, fewer moves and lower ids.

        Each Event has a beam of its own. Its lines have an action in hand, and would crowd out
        those that show what the turn can do without it.
        """
        self.side.prepare(s, viewer)
        self.tree = Tree()
        self.best_node, self.best_value = self.tree.add(ROOT, offers.at(0)), -2 * VICTORY
        answers = self.side.worth_trying(s, offers, True, 0)
        self.next_beam.clear(self.width)
        self.hopeful = True
        for action in answers:
            if not actions.EVENT <= action < actions.COLOUR:
                self._try(s, action, ROOT, 0, 0)
        self._deepen()
        for action in answers:
            if actions.EVENT <= action < actions.COLOUR and self.best_value < VICTORY:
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
                # Only the best lines try out where their last action could take the pawn.
                stays = line.state.actions_left == 1 and index >= max(_FEW_LINES, self.width // 2)
                self._branch(line.state, line.node, 0, _EVERYWHERE if stays else line.nearer)

    def _branch(self, s: State, node: i64, depth: i64, nearer: i64) -> None:
        MACHINE.list_offers(s, self.offers)
        for action in self.side.worth_trying(s, self.offers, False, nearer):
            self._try(s, action, node, depth, nearer)

    def _try(self, s: State, action: i64, parent: i64, depth: i64, nearer: i64) -> None:
        """Give an answer, and follow it to each end of its move."""
        if depth == len(self.scratch):
            self.scratch.append(State(s.variant))
        side, node = self.side, self.tree.add(parent, action)
        child = self.scratch[depth]
        child.load(s)
        side.play(child, action)
        if settle(child, self.hopeful):
            self._branch(child, node, depth + 1, nearer)
            return
        value = side.value(child)
        if value > self.best_value + _TIE:
            self.best_node, self.best_value = node, value
        if child.ending or not side.may_act(child):
            self.tree.add_end(node, value)
            return
        if action == actions.PASS and child.active != s.active and s.actions_left:
            # Passing to a partner spends no action, so it shares a step with his first move.
            self._branch(child, node, depth + 1, 0)
        else:
            nearer = 0 if depth else side.nearer_after(s, action, child, nearer)
            self.scratch[depth] = self.next_beam.admit(child, node, value + side.promise, nearer)
