"""Trying a move on a world sampled from a view, so that a mistake doesn't touch the real game."""

from collections.abc import Iterable

from pandemic_env.core.offers import Offers
from pandemic_env.engine.moves import play_words
from pandemic_env.engine.view import View, view_of


class Rehearsal:
    """A world sampled from a view, on which moves can be tried.

    It holds none of the real game's secrets, so its error messages can't reveal any.
    """

    def __init__(self, view: View, actions: Iterable[int] = ()) -> None:
        self._rules, self._machine, self._seat = view.rules, view.rules.machine, view.seat
        self._offers = Offers()
        self._state = view.sample_state(0, self._offers)
        self._state.chance.record = {}
        for action in actions:
            self.apply(action)

    def apply(self, action: int) -> None:
        self._machine.step(self._state, action, self._offers)

    def play(self, words: str) -> list[int]:
        """The ids of a move, or of as much of one as the words give."""
        return play_words(self._machine, self._state, self._offers, words, may_stop=True)

    def view(self) -> View:
        return view_of(self._rules, self._state, self._seat)

    @property
    def depends_on_chance(self) -> bool:
        """Whether there has been a shuffle or a roll, so that the real game may go another way."""
        return bool(self._state.chance.record)

    @property
    def awaits_a_pick(self) -> bool:
        """Whether the move goes on, at a prompt that the real game is sure to ask as well."""
        if self.depends_on_chance or not self._state.is_asked(self._seat):
            return False
        kind = self._machine.kind(self._state)
        return kind.continues and not kind.may_pause

    def spell_out(self, action: int) -> list[str]:
        """Play an id and the forced picks that follow it, and return the words of each."""
        machine, s, words = self._machine, self._state, []
        while True:
            words.append(machine.spell(s, self._seat, action))
            machine.answer(s, action, True)
            machine.run_to_prompt(s, self._offers)
            if not (self.awaits_a_pick and self._offers.forced()):
                return words
            action = self._offers.at(0)

    def finish_forced(self) -> None:
        """Answer each prompt that has no real choice, up to the next decision."""
        self._machine.skip_forced(self._state, self._offers)

    def pass_others_windows(self) -> None:
        """Pass for each other seat that is asked in a window."""
        machine, s = self._machine, self._state
        while not s.ending and not s.is_asked(self._seat) and machine.prompt(s) == "window":
            self.play("pass")


def is_action_prompt(view: View) -> bool:
    """Whether a move now would spend one of the turn's actions."""
    return view.prompt in ("action", "bioterrorist_action")


def is_mid_move(view: View) -> bool:
    """Whether the prompt asks for a further pick of a move that has begun."""
    return view.offers is not None and view.rules.machine.kind(view.known).continues
