"""The part of a read-only state that both games have."""

from typing import Any, Final, SupportsIndex

import numpy as np
from mypy_extensions import i64
from numpy.typing import NDArray

from pandemic_env.core import state as engine
from pandemic_env.core.frames import NONE
from pandemic_env.core.offers import Offers
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.engine.view import View, observe
from pandemic_env.errors import IllegalMoveError, OptionError
from pandemic_env.options.base import Options


def require_game(view: Any, game: str) -> None:
    if not isinstance(view, View):
        raise TypeError(f"a search starts from a view, as from game.view(agent): {view!r:.60}")
    if view.rules.name != game:
        raise OptionError(f"this is a view of the {view.rules.name} game, not the {game} game")


class BaseState:
    """What `board.State` and `dice.State` share: the prompt, its legal actions and the outcome.

    Seats are numbered from 0 in the order of `options.agents`. A number that doesn't apply is
    `search.NONE`, which is -1.
    """

    def __init__(self, rules: Rulebook, state: engine.BaseState, viewer: i64) -> None:
        self._rules: Final = rules
        self._base: Final = state
        self._viewer = viewer
        self._offers: Final = Offers()
        self._asked = False  # whether a prompt waits for an answer
        self._listed = False  # whether `_offers` holds that prompt's answers yet
        self._prompt: i64 = NONE  # These two are read so often that they are kept at hand.
        self._decider: i64 = NONE
        # Where a simulator has stopped: the answer whose outcome it couldn't work out.
        self._pending: i64 = NONE

    def __reduce__(self) -> tuple[object, ...]:
        rules, s = self._rules, self._base
        return _restore, (type(self), rules, s.seating, rules.storage.dump(s), self._marks())

    def __repr__(self) -> str:
        agent = self._base.seating.agents[self._viewer]
        return f"<{self._rules.name}.State of {agent} in turn {self.turns}>"

    def copy(self) -> Any:
        """A snapshot of this state, which stays as it is when its simulator or world moves on."""
        kind: Any = type(self)
        snapshot: BaseState = kind(self._rules.copy(self._base), self._viewer)
        snapshot._set_marks(self._marks())
        return snapshot

    def _marks(self) -> list[int]:
        """What a copy needs beside the engine's state."""
        return [self._viewer, int(self._asked), self._pending]

    def _set_marks(self, marks: list[int]) -> None:
        self._viewer, self._pending = marks[0], marks[2]
        self._set_asked(bool(marks[1]))

    def _set_asked(self, asked: bool) -> None:
        """Call this after each change to the engine's state."""
        self._asked, self._listed = asked, False
        stack = self._base.stack
        if stack:
            frame = stack[-1]
            self._prompt, self._decider = frame.kind, frame.seat
        else:
            self._prompt = self._decider = NONE

    def _take_prompt(self, offers: Offers | None) -> None:
        self._set_asked(offers is not None)
        if offers is not None:
            self._offers.load(offers)
            self._listed = True

    def _legal(self) -> Offers:
        if not self._listed:
            self._listed = True
            if self._asked:
                self._rules.machine.list_offers(self._base, self._offers)
            else:
                self._offers.clear()
        return self._offers

    def _require_seat(self, seat: i64) -> None:
        if not 0 <= seat < len(self._base.seating.sides):
            raise OptionError(f"this game has no seat {seat}")

    def _require_legal(self, action: i64) -> None:
        if not self._legal().allows(action):
            cause = "it isn't among legal_actions()" if self._asked else "nobody is asked"
            raise IllegalMoveError(f"can't apply action {action}: {cause}")

    @property
    def options(self) -> Options:
        """The game's options."""
        return self._base.seating.resolved

    @property
    def viewer(self) -> i64:
        """The seat whose view this state was made from."""
        return self._viewer

    @property
    def turns(self) -> i64:
        """The turns begun so far."""
        return self._base.turns

    @property
    def outbreaks(self) -> i64:
        """The outbreaks so far."""
        return self._base.outbreaks

    @property
    def is_over(self) -> bool:
        """Whether the game has ended."""
        return self._base.ending != 0

    def has_won(self, seat: i64) -> bool:
        """Whether the game has ended in a win for this seat's side."""
        self._require_seat(seat)
        s = self._base
        return s.ending != 0 and self._rules.side_won(s, s.seating.sides[seat])

    @property
    def prompt(self) -> i64:
        """The number of what is being asked or resolved, among `names("prompt")`."""
        return self._prompt

    @property
    def decider(self) -> i64:
        """The seat that answers the prompt."""
        return self._decider

    @property
    def picked_seat(self) -> i64:
        """The seat picked so far in this move, or the one that makes a request."""
        stack = self._base.stack
        return stack[-1].pawn if stack else NONE

    @property
    def picked_space(self) -> i64:
        """The space, or the region, picked so far in this move."""
        stack = self._base.stack
        return stack[-1].space if stack else NONE

    @property
    def picked_colour(self) -> i64:
        """The colour picked so far in this move."""
        stack = self._base.stack
        return stack[-1].colour if stack else NONE

    @property
    def picked_number(self) -> i64:
        """The picks made or left, in a move that counts them."""
        stack = self._base.stack
        return stack[-1].number if stack else 0

    def legal_actions(self) -> list[int]:
        """The ids that answer the prompt, in rising order. Empty if nobody is asked."""
        return self._legal().ids()

    def is_legal(self, action: i64) -> bool:
        """Whether this id is among `legal_actions()`."""
        return self._legal().allows(action)

    @property
    def is_forced(self) -> bool:
        """Whether the prompt holds no choice. A real game answers such a prompt by itself."""
        return self._legal().forced()

    def describe(self, action: SupportsIndex) -> str:
        """The words that an id adds to a move at this prompt."""
        machine = self._rules.machine
        return machine.spell(self._base, self.decider, machine.checked_id(action))

    def observation(self) -> NDArray[np.uint8]:
        """The viewer's observation of this state, as the environments would give it."""
        rules, s = self._rules, self._base
        known = rules.blank(s.seating)
        rules.project(s, self._viewer, known)
        asked = self._asked and s.is_asked(self._viewer)
        return observe(rules, known, self._viewer, self._legal() if asked else None)["observation"]


def _restore(
    kind: Any, rules: Rulebook, variant: engine.BaseVariant, values: Any, marks: list[int]
) -> BaseState:
    state: BaseState = kind(rules.restore(variant, values), marks[0])
    state._set_marks(marks)
    return state
