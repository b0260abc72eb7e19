"""Asking a person for one move: the commands, and the picks that can still be taken back."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from pandemic_agents.terminal.hints import hint_for
from pandemic_agents.terminal.keyboard import Keyboard
from pandemic_agents.terminal.saves import Saves, is_same_file
from pandemic_agents.terminal.screen import Screen
from pandemic_agents.terminal.windows import MODES, Windows, window_mode
from pandemic_env.briefings.briefing import Briefing
from pandemic_env.briefings.rehearsal import Rehearsal
from pandemic_env.engine.view import View
from pandemic_env.errors import IllegalMoveError, PandemicError
from pandemic_env.formats.spelling import nearest

COMMANDS: Final = {
    "hint": "Ask the planner, which sees only what you see",
    "about NAME": "A city's links and the way there, or what a role, card, face or move does",
    "about": "The roles and cards in play",
    "board": "The board and your moves again, with the Infection deck and suspects in full",
    "map": "The whole map",
    "rules": "This game's rules in brief",
    "log": "Everything that you have seen happen",
    "back": "Take back the picks of a move that you haven't finished",
    "skip": "Pass this window, and all others until you must decide something",
    "windows key|all|off": "When to be asked about Events",
    "save FILE": "Keep a copy of the game as it is now. The game itself is saved at every prompt",
    "quit": "Stop for now, as Ctrl-C does",
    "help": "This list",
}
_NAMES: Final = list(dict.fromkeys(usage.split()[0] for usage in COMMANDS))
_OTHER_NAMES: Final = {"?": "help", "h": "help", "q": "quit", "exit": "quit", "undo": "back"}


@dataclass(frozen=True)
class Terminal:
    """The screen, the keyboard and the saves, which every prompt of a session shares."""

    screen: Screen
    keyboard: Keyboard
    saves: Saves
    resume_command: Callable[[Path], str]


class MoveDialogue:
    """Reads lines until a person has chosen a move.

    It is given only a view and that seat's log, never the game, so it can't show a secret.
    """

    def __init__(
        self, terminal: Terminal, view: View, windows: Windows, log: Callable[[], tuple[str, ...]]
    ) -> None:
        self._screen, self._keyboard = terminal.screen, terminal.keyboard
        self._saves, self._resume_command = terminal.saves, terminal.resume_command
        self._view, self._windows, self._log = view, windows, log
        self._briefing = Briefing(view)  # For the prompt that the picks so far lead to.
        self._picks: list[int] = []
        self._picked_words: list[str] = []
        self._finished = False

    def decide(self) -> list[int]:
        """Return the actions of a move, once it is complete or can no longer be taken back."""
        self._screen.choices(self._briefing)
        while not self._finished:
            line = self._keyboard.read(self._prompt(), self._completions())
            try:
                self._handle(line)
            except (PandemicError, OSError) as error:
                self._screen.say(_sentence(error), style="bold")
        return self._picks

    def _prompt(self) -> str:
        if self._picks:
            return f"{self._view.agent}> {' '.join(self._picked_words)} "
        optional = self._briefing.guide.is_optional(self._view)
        return f"{self._view.agent}{' (Enter passes)' * optional}> "

    def _completions(self) -> list[str]:
        offered = [word for choice in self._briefing.choices for word in choice.words.split()]
        return [*offered, *_NAMES, *self._briefing.names(), *self._view.options.agents]

    def _handle(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        name = _OTHER_NAMES.get(word.lower(), word.lower())
        if name in _NAMES:
            getattr(self, f"_do_{name}")(rest.strip())
        elif line:
            self._pick(self._read(line))
        elif self._briefing.guide.is_optional(self._briefing.view):
            self._pick(self._read("pass"))
        else:
            self._screen.say("Type a move or its number, or `help`.")

    def _read(self, line: str) -> list[int]:
        try:
            return self._briefing.read(line)
        except IllegalMoveError:
            if " " not in line and line.lower() in self._briefing.names(moves=False):
                about = self._briefing.about(line)
                raise IllegalMoveError(f"{line!r} alone is no move here.\n{about}") from None
            word = line.split()[0].lower()
            command = word not in self._briefing.names() and nearest(word, _NAMES, cutoff=0.75)
            if command:
                raise IllegalMoveError(f"that is no move; did you mean `{command}`?") from None
            raise

    def _pick(self, actions: list[int]) -> None:
        self._picks += actions
        rehearsal, self._picked_words = Rehearsal(self._view), []
        for action in self._picks:
            self._picked_words += rehearsal.spell_out(action)
            rehearsal.finish_forced()
        self._finished = not rehearsal.awaits_a_pick
        if not self._finished:
            self._briefing = Briefing(rehearsal.view())
            self._screen.choices(self._briefing)
            self._screen.say("Or `back` to choose another move.")

    def _do_back(self, rest: str) -> None:
        if not self._picks:
            raise IllegalMoveError("there is no unfinished move, and a move once made stays made")
        self._picks, self._briefing = [], Briefing(self._view)
        self._screen.choices(self._briefing)

    def _do_skip(self, rest: str) -> None:
        if self._view.prompt != "window":
            raise IllegalMoveError("only a window can be skipped, and this prompt needs an answer")
        self._windows.skipping = True
        self._picks, self._finished = Briefing(self._view).read("pass"), True

    def _do_help(self, rest: str) -> None:
        if rest:
            self._do_about(rest)
            return
        self._screen.say(
            "Type a move's number or its words. A move that ends in ... has more picks: type them "
            "after it, or be asked for each. Tab completes a name, and a mistake costs nothing."
        )
        self._screen.columns(COMMANDS.items())

    def _do_hint(self, rest: str) -> None:
        with self._screen.waiting("The planner is thinking"), self._keyboard.interrupts.allowed():
            hint = hint_for(self._briefing.view)
        self._screen.say(hint)

    def _do_about(self, rest: str) -> None:
        lines = [self._briefing.about(rest)] if rest else self._briefing.in_play()
        self._screen.say(*lines or ["No role or card is in play yet that you can see."])

    def _do_board(self, rest: str) -> None:
        self._screen.board(self._briefing.board()[1:], in_full=True)
        self._screen.choices(self._briefing)

    def _do_map(self, rest: str) -> None:
        self._screen.say(*self._briefing.atlas())

    def _do_rules(self, rest: str) -> None:
        self._screen.say(*self._briefing.rules())

    def _do_log(self, rest: str) -> None:
        self._screen.news(self._log())

    def _do_windows(self, rest: str) -> None:
        if rest:
            self._windows.mode = window_mode(rest)
        self._screen.say(MODES[self._windows.mode or "key"])

    def _do_save(self, rest: str) -> None:
        if not rest.isprintable():
            raise PandemicError(f"{rest!r:.60} is no name for a file")
        path = Path(rest.strip("'\"") or self._saves.path)
        if path.parts[:1] == ("~",):
            path = path.expanduser()
        if path.is_dir():
            raise PandemicError(f"{path} is a folder: name a file")
        if path.exists() and not is_same_file(path, self._saves.path):
            answer = self._keyboard.read(f"{path} exists. Replace it? [y/N] ")
            if answer.lower() not in ("y", "yes"):
                self._screen.say("It is left as it was.")
                return
        path = self._saves.copy_to(path)
        self._screen.verbatim(f"Saved. To go on from here: {self._resume_command(path)}")

    def _do_quit(self, rest: str) -> None:
        raise EOFError


def _sentence(error: Exception) -> str:
    """An error's message as a sentence to show to the person."""
    if isinstance(error, OSError):
        return f"Can't save to {error.filename}: {error.strerror}."
    message = str(error)
    if re.match(r"[a-z]+ ", message):  # A name, such as `player_0`, keeps its case.
        message = message[0].upper() + message[1:]
    return message if message.endswith("?") else f"{message}."
