"""The part of a scratch simulator that both games have."""

from typing import Any, Final

from mypy_extensions import i64

from pandemic_env.core.frames import NONE
from pandemic_env.core.writer import Writer
from pandemic_env.engine.view import View
from pandemic_env.errors import OptionError
from pandemic_env.search.state import BaseState


def require_same_options(state: BaseState, other: BaseState) -> None:
    ours, theirs = state._base.seating, other._base.seating
    if ours is not theirs and ours.resolved != theirs.resolved:
        raise OptionError("this state is from a game with other options: make one for that game")


class BaseSimulator:
    """What `board.Simulator` and `dice.Simulator` share.

    A simulator tries moves on its own copy of what a seat knows. It has no cards to draw and
    rolls no dice, so it stops before either. Loading a state is far quicker than making a new
    simulator, so keep a few and reuse them.
    """

    def __init__(self, view: View) -> None:
        self._view: Final = view

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (type(self), self._view, self.state)

    @property
    def state(self) -> BaseState:
        """The simulator's state. It is the same object throughout, and changes with each move."""
        raise NotImplementedError

    def load(self, state: BaseState) -> None:
        """Become a copy of a state of the same game.

        Raises:
            OptionError: The state is from a game with other options.
        """
        own = self.state
        require_same_options(own, state)
        self._copy(state)
        own._viewer = state._viewer
        own._set_asked(state._asked)
        own._pending = state._pending

    def load_view(self, state: BaseState, seat: i64) -> None:
        """Become what one seat knows of a state, such as that of a sampled world.

        Raises:
            OptionError: The state is from a game with other options, or has no such seat.
        """
        own = self.state
        require_same_options(own, state)
        own._require_seat(seat)
        self._project(state, seat)
        own._viewer, own._pending = seat, NONE
        own._take_prompt(state._legal() if state._asked and state._base.is_asked(seat) else None)

    def apply(self, action: i64) -> None:
        """Answer the prompt, and run on to the viewer's next decision, as a real game would.

        Other seats pass in their windows. If a card, a roll or another seat's decision comes
        first, the simulator stops there, and `state.legal_actions()` is empty.

        Raises:
            IllegalMoveError: The action isn't legal. Nothing has changed.
        """
        own = self.state
        own._require_legal(action)
        s, machine = own._base, own._rules.machine
        while self._answer(action):
            if not self._run_to_prompt():
                action = NONE
                break
            own._set_asked(True)
            if s.is_asked(own._viewer) and not own.is_forced:
                return
            if s.is_asked(own._viewer) or (self._sees_decider() and own.is_forced):
                action = own._legal().at(0)
            elif machine.prompt(s) == "window":
                action = own._legal().at(0)  # `pass` is the lowest id.
            else:
                action = NONE
                break
        own._set_asked(False)
        own._pending = action

    def _copy(self, state: BaseState) -> None:
        raise NotImplementedError

    def _project(self, state: BaseState, seat: i64) -> None:
        raise NotImplementedError

    def _answer(self, action: i64) -> bool:
        """Take a legal answer. False if a card or a roll comes with it, so that play must stop."""
        raise NotImplementedError

    def _run_to_prompt(self) -> bool:
        """Run on, and say whether a prompt comes before the next card, roll or turn."""
        raise NotImplementedError

    def _key(self) -> object:
        """Equal for two states that the viewer can't tell apart, and that go on alike."""
        own = self.state
        s, out = own._base, Writer(own._rules.tensors.size)
        own._rules.encode(s, own._viewer, own._asked, out)
        if own._asked:
            return bytes(out.written())
        # Where nobody is asked, an observation doesn't say which move is still under way.
        moves = [(f.kind, f.seat, f.pawn, f.space, f.colour, f.cards, f.number) for f in s.stack]
        return bytes(out.written()), own._pending, tuple(moves)

    def _sees_decider(self) -> bool:
        """Whether the viewer knows all that the seat that is asked does."""
        return True

    def _cards_kept(self) -> i64:
        """How much the viewer's side still has to spend. `turn_plans` prefers cheap plans."""
        return 0


def _restore(kind: Any, view: View, state: BaseState) -> BaseSimulator:
    simulator: BaseSimulator = kind(view)
    simulator.load(state)
    return simulator
