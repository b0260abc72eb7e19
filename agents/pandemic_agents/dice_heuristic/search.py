"""A beam search over the moves that roll no dice."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.numbers import (
    EARLY_EFFECTS,
    Action,
    Effect,
    Faces,
    Phase,
    Prompt,
)
from pandemic_agents.dice_heuristic.score import Score
from pandemic_agents.dice_heuristic.weights import Weights
from pandemic_env import View
from pandemic_env.search import NONE, has, tally
from pandemic_env.search.dice import Simulator, State

_MOST_MOVES: Final = 9
_MOVE_COST: Final = 0.01  # so that no move is made for nothing
_WORST: Final = -1e18


@final
class BeamEntry:
    """An unfinished plan: the state that it leads to, its first action, and its priority."""

    def __init__(self, view: View) -> None:
        self.simulator: Final = Simulator(view)
        self.first: i64 = NONE  # NONE while the entry is empty
        self.priority = _WORST


@final
class BeamSearch:
    """The search for one set-up. It holds reusable buffers only, so no call affects another."""

    def __init__(self, w: Weights, view: View, width: i64) -> None:
        self.w: Final = w
        self.view: Final = view  # any view with these options, used only to make simulators
        self.score: Final = Score(w, view)
        self.beam = [BeamEntry(view) for _ in range(width)]
        self.next_beam = [BeamEntry(view) for _ in range(width)]
        self.simulators: Final[list[Simulator]] = []  # one for each pick of the move being tried
        self.acting = False  # whether the seat that is asked has dice to spend
        self.step_is_ending = False  # whether moves that can wait must be tried now
        self.moves: i64 = 0  # the length of the plans being tried
        # The best plan so far.
        self.best_value = _WORST
        self.best_first: i64 = NONE  # its first action
        self.best_reroll: i64 = NONE  # the face of a die that it leaves to be rolled again
        self.best_samples: i64 = 0  # the samples that the active seat has at its end
        self.action_values: Final[dict[int, float]] = {}  # of each first action's best plan
        self.nodes: i64 = 0  # the plans evaluated, in all searches so far

    def best_action(self, s: State) -> i64:
        """The first action of the best plan, or a reroll of a die that this plan doesn't need."""
        self.acting = s.decider == s.active and s.phase == Phase.ACTIONS
        self.score.prepare(s)
        self.action_values.clear()
        self._search(s, step_is_ending=s.prompt != Prompt.ACTION)
        if s.prompt != Prompt.ACTION:
            return self.best_first
        if self.best_reroll != NONE and self._may_reroll_first(s):
            return Action.REROLL + self.best_reroll
        if self.best_first == Action.PASS:
            self._search(s, step_is_ending=True)
        return self.best_first

    def _may_reroll_first(self, s: State) -> bool:
        """It is best to plan with the new face known, unless the roll could spoil the plan."""
        first = self.best_first
        if first == Action.PASS:
            return True
        # An epidemic would empty the Treatment Center, and a roll ends a half-used die.
        collects = self.best_samples > tally.total(s.active_seat.samples)
        needs_center = collects or Action.CLEAR <= first < Action.SAMPLE
        risks_epidemic = s.spaces_to_epidemic == 1 and s.turn.biohazards_to_ignore == 0
        half_used = s.turn.faces & Faces.HALF_USED != 0
        return not ((risks_epidemic and needs_center) or half_used or first >= Action.EVENT)

    def _search(self, s: State, step_is_ending: bool) -> None:
        self.step_is_ending, self.moves = step_is_ending, 0
        self.best_value, self.best_first, self.best_reroll = _WORST, NONE, NONE
        if s.is_between_moves:
            self._evaluate(s, Action.PASS)
        else:
            self.best_first = s.legal_actions()[0]
        self._clear_next_beam()
        self.moves = 1
        self._try_each_pick(s, NONE, 0)
        while self.moves < _MOST_MOVES and self.next_beam[0].first != NONE:
            self.beam, self.next_beam = self.next_beam, self.beam
            self._clear_next_beam()
            self.moves += 1
            for entry in self.beam:
                if entry.first != NONE:
                    self._try_each_pick(entry.simulator.state, entry.first, 0)

    def _clear_next_beam(self) -> None:
        for entry in self.next_beam:
            entry.first, entry.priority = NONE, _WORST

    def _try_each_pick(self, s: State, first: i64, depth: i64) -> None:
        """Try each way to complete one move. `depth` counts the picks that it has had."""
        if depth == len(self.simulators):
            self.simulators.append(Simulator(self.view))
        simulator, between_moves = self.simulators[depth], s.is_between_moves
        after, actions = simulator.state, s.legal_actions()
        # It matters little which crosses pay, so they are compared only when that is the question.
        if s.prompt == Prompt.PAY_CROSSES and first != NONE:
            actions = actions[:1]
        for legal in actions:
            action = i64(legal)
            if action == Action.ITSELF or (between_moves and not self._is_worth_trying(s, action)):
                continue
            opening = action if first == NONE else first
            if simulator.try_pick(s, action):
                self._try_each_pick(after, opening, depth + 1)
            else:
                self._add_to_beam(after, opening, self._evaluate(after, opening))

    def _is_worth_trying(self, s: State, action: i64) -> bool:
        """Whether to try a move here. Those with many picks are tried only as a plan's first."""
        if action >= Action.EVENT:
            effect = s.set_up.events[action - Action.EVENT].effect
            if s.phase == Phase.START or effect == Effect.IGNORE_BIOHAZARDS:
                return s.phase == Phase.START and effect == Effect.IGNORE_BIOHAZARDS
            return self.moves == 1 and (self.step_is_ending or has(EARLY_EFFECTS, effect))
        if action == Action.EVACUATE or action == Action.REROLL_ZONE:
            return self.moves == 1 and self.step_is_ending
        if action == Action.HELICOPTER:
            return self.moves == 1
        return Action.WAIT < action < Action.REROLL and action != Action.CURE

    def _evaluate(self, s: State, first: i64) -> float:
        """Record the value of stopping in this state, and return its priority in the beam.

        The value assumes that unspent dice are rolled again. The priority adds the potential, which
        is what using them instead might gain.
        """
        w, score, turn = self.w, self.score, s.turn
        value = score.of(s) - _MOVE_COST * float(self.moves)
        value -= score.threats.draw_cost * float(s.dice_to_draw)
        potential, reroll = w.promise * w.die * float(s.repeats_left), 0.0
        recovering, showing = s.prompt == Prompt.RECOVER_DICE, turn.faces
        if self.acting and (showing or recovering):
            score.estimate_face_gains(s)
            reroll = score.reroll_gain(s)
            value += max(0.0, reroll) * w.rerolls[turn.unspent_dice]
            value += reroll * float(min(s.picked_number, turn.spent_dice)) if recovering else 0.0
            for index in range(i64(len(score.faces))):
                face: i64 = score.faces[index]
                if has(showing, face):
                    gain = max(0.0, score.face_gains[face] - max(0.0, reroll))
                    potential += w.promise * gain * w.rerolls[turn.showing(face)]
        self.nodes += 1
        if value > self.action_values.get(first, _WORST):
            self.action_values[first] = value
        if value > self.best_value:
            self.best_value, self.best_first = value, first
            self.best_reroll = self._least_useful_face(s) if reroll > 0.0 else NONE
            self.best_samples = tally.total(s.active_seat.samples)
        return value + potential

    def least_useful_reroll(self, s: State) -> i64:
        """The action that rolls the least useful die again, or NONE. Search `s` first."""
        self.score.of(s)
        self.score.estimate_face_gains(s)
        face = self._least_useful_face(s)
        return NONE if face == NONE else Action.REROLL + face

    def _least_useful_face(self, s: State) -> i64:
        score, showing = self.score, s.turn.faces & ~Faces.HALF_USED
        least: i64 = NONE
        for index in range(i64(len(score.faces))):
            face: i64 = score.faces[index]
            if has(showing, face) and (
                least == NONE or score.face_gains[face] < score.face_gains[least]
            ):
                least = face
        return least

    def _add_to_beam(self, s: State, first: i64, priority: float) -> None:
        """Keep a plan that can go on. One of equal priority is assumed to be a transposition."""
        has_dice = s.prompt == Prompt.ACTION and self.acting and s.turn.faces != 0
        if s.is_over or not (has_dice or s.repeats_left):
            return
        worst = self.next_beam[0]
        for entry in self.next_beam:
            if abs(entry.priority - priority) < 1e-9:
                return
            if entry.priority < worst.priority:
                worst = entry
        if priority > worst.priority:
            worst.simulator.load(s)
            worst.first, worst.priority = first, priority
