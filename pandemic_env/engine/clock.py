"""Divides a game into the steps of the parallel environment, where every seat sees every step."""

from collections.abc import Callable

from pandemic_env.core.state import BaseState

# The state that the waiting seats observe in a step. With None they keep their last observation.
Step = BaseState | None


class Clock:
    """Lists the steps that lead from one decision up to the next, or to the end of the game.

    This one is for games in which no seat has a secret, so that each decision is one step. A game
    with secrets adds steps in which nobody decides, so that counting steps tells a seat nothing.
    """

    def __init__(self, copy: Callable[[BaseState], BaseState]) -> None:
        self._copy = copy
        self._steps: list[Step] = []

    def before_answer(self, state: BaseState, action: int) -> None:
        """Called just before a decision is applied."""

    def forced_prompt(self, state: BaseState) -> None:
        """Called by the rules at a prompt that holds no choice, just before they answer it."""

    def window(self, state: BaseState, seats: list[int]) -> None:
        """Called by the rules each time they look for a seat that can play an Event.

        `seats` are those with a hidden hand that, judging by public facts alone, might be asked.
        """

    def steps_until(self, state: BaseState) -> list[Step]:
        """The steps since the last decision, now that the rules have run on to `state`.

        The last is the step of the next decision, or the one that ends the game.
        """
        self._stop(state)
        steps, self._steps = self._steps, []
        return steps

    def _stop(self, state: BaseState) -> None:
        self._add_step(state)

    def _add_step(self, shown: Step) -> None:
        self._steps.append(None if shown is None else self._copy(shown))
