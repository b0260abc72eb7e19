"""The parallel environment's steps in a game with hidden hands or a hidden Bio-Terrorist.

How many steps pass, and what waiting seats observe in them, follows from public facts alone:

- At each moment for Events, each hidden hand that could hold a playable one gets a step.
- A prompt of a seat with a hidden hand takes a step, whether or not that hand leaves it a choice.
- The Bio-Terrorist's turn always takes as many steps as his longest could.
- Waiting seats observe nothing new in the middle of a hidden hand's move, or of his turn.
"""

from collections.abc import Callable
from typing import cast

from pandemic_env.board.data import actions
from pandemic_env.board.data.amounts import BIOTERRORIST_ACTIONS
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.state import BIOTERRORIST_TURN, State
from pandemic_env.core.seats import EVERYONE
from pandemic_env.core.state import BaseState
from pandemic_env.engine.clock import Clock

# Each action is a verb and at most one pick. One more decision is his extra drive, or a pass.
_BIOTERRORIST_STEPS = 2 * BIOTERRORIST_ACTIONS + 1


class PaddedClock(Clock):
    """A clock that adds idle steps, so that the number of steps reveals no secret."""

    def __init__(self, copy: Callable[[BaseState], BaseState]) -> None:
        super().__init__(copy)
        self._unasked: list[int] = []  # the seats that have yet to get their step at this moment
        self._moment: BaseState | None = None  # the state at this moment, until a step has shown it
        self._declined = False  # whether the last decision passed in a window
        self._his_steps_left: int | None = None  # None outside the Bio-Terrorist's turn

    def before_answer(self, state: BaseState, action: int) -> None:
        if state.stack[-1].kind == kinds.WINDOW:
            self._declined = action in (actions.PASS, actions.WAIT)
            if not self._declined:
                self._unasked = []  # After an Event, every seat is asked afresh.

    def window(self, state: BaseState, seats: list[int]) -> None:
        if self._declined:
            self._declined = False  # The rules are going on to the next seat at the same moment.
            return
        self._pad()
        if seats:
            self._unasked, self._moment = seats, self._copy(state)

    def forced_prompt(self, state: BaseState) -> None:
        s = cast(State, state)
        if s.phase == BIOTERRORIST_TURN:
            self._begin_his_turn(s)
        elif _is_hidden(s):
            self._stop(s)

    def _stop(self, state: BaseState) -> None:
        s = cast(State, state)
        if s.ending:
            self._pad()
            self._add_step(s)
        elif s.phase == BIOTERRORIST_TURN:
            self._his_steps_left = self._begin_his_turn(s) - 1
            self._add_step_of_moment()
        elif s.stack[-1].kind == kinds.WINDOW and _is_hidden(s):
            while self._unasked.pop(0) != s.stack[-1].seat:
                self._add_step_of_moment()
            self._add_step_of_moment()
        else:
            self._pad()
            mid_move = _is_hidden(s) and kinds.KINDS[s.stack[-1].kind].continues
            self._add_step(None if mid_move else s)

    def _begin_his_turn(self, s: State) -> int:
        """Start counting the Bio-Terrorist's steps, unless it has begun, and return those left."""
        if self._his_steps_left is None:
            self._pad()
            # In the Lab, a Sabotage may also ask him which research line to close.
            self._his_steps_left = _BIOTERRORIST_STEPS + s.variant.lab
            self._moment = self._copy(s)
        return self._his_steps_left

    def _pad(self) -> None:
        """Add the steps that are left of a moment for Events, or of the Bio-Terrorist's turn."""
        for _ in range(len(self._unasked) + (self._his_steps_left or 0)):
            self._add_step_of_moment()
        self._unasked, self._his_steps_left = [], None

    def _add_step_of_moment(self) -> None:
        self._steps.append(self._moment)
        self._moment = None


def _is_hidden(s: State) -> bool:
    """Whether the seat that is asked has secrets from another."""
    return s.variant.audiences[s.stack[-1].seat] != EVERYONE
