"""A game at the terminal: asking each seat in turn, and telling each person what has happened."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile
from pathlib import Path

from pandemic_agents.errors import AgentError, ConfigError
from pandemic_agents.output.console import ERR
from pandemic_agents.terminal.dialogue import MoveDialogue, Terminal
from pandemic_agents.terminal.keyboard import Keyboard
from pandemic_agents.terminal.saves import Saves
from pandemic_agents.terminal.screen import Screen
from pandemic_agents.terminal.seating import HUMAN
from pandemic_agents.terminal.windows import Windows
from pandemic_env.briefings.briefing import Briefing
from pandemic_env.briefings.rehearsal import is_mid_move
from pandemic_env.engine.game import Game
from pandemic_env.engine.guide import guide_named
from pandemic_env.engine.result import Result
from pandemic_env.engine.view import View
from pandemic_env.envs.driver import Driver
from pandemic_env.policies import Policies


@dataclass
class Group:
    """People whose seats have no secrets from each other, and so share the screen."""

    seats: list[str]
    windows: Windows
    told: int | None = None  # The narrator's mark when they were last given news.
    explained: set[str] = field(default_factory=set)
    board: list[str] = field(default_factory=list)  # As last shown. Empty after a wipe.


def _is_part_of_the_deal(line: str) -> bool:
    return ": " not in line and not line.endswith("begins a turn")


class Session:
    """Runs one game for the people at the keyboard and the agents in the other seats."""

    def __init__(
        self,
        game: Game,
        occupants: Mapping[str, str],
        agents: Policies,
        saves: Saves,
        windows: str | None = None,
    ) -> None:
        self._game, self._occupants, self._saves = game, occupants, saves
        self._guide = guide_named(game.rules.name)
        self._screen, self._keyboard = Screen(self._guide.colours()), Keyboard()
        self._driver = Driver(game, agents)
        self._windows = windows
        self._groups = self._form_groups(windows)
        self._at_keyboard = self._groups[0] if len(self._groups) == 1 else None

    def _form_groups(self, windows: str | None) -> list[Group]:
        game, groups = self._game, list[Group]()
        for seat in (seat for seat in game.agents if self._occupants[seat] == HUMAN):
            shares = partial(self._guide.shares_secrets, game.view(seat))
            group = next((p for p in groups if shares(game.agents.index(p.seats[0]))), None)
            if group is None:
                groups.append(group := Group([], Windows(windows)))
            group.seats.append(seat)
        return groups

    def run(self) -> None:
        with self._keyboard.interrupts.held():
            try:
                if self._game.result is None:
                    self._welcome()
                    self._play()
            except (EOFError, KeyboardInterrupt):
                self._leave()
            if (result := self._game.result) is not None:
                self._show_ending(result)

    def _play(self) -> None:
        try:
            while (seat := self._game.agent) is not None:
                if self._driver.has_decision:
                    self._let_agents_play()
                else:
                    self._ask_person(seat)
        finally:
            self._save()

    def _save(self) -> bool:
        path = self._saves.path
        try:
            self._saves.save()
        except (OSError, ConfigError) as error:
            ERR.print(f"Warning: the game is not saved. Try `save FILE`. The cause: {error}")
            return False
        if self._saves.path != path:
            ERR.print(f"Something else has changed {path}, so this game is in {self._saves.path}.")
        return True

    def _welcome(self) -> None:
        seats = [f"{seat}: {'you' if s == HUMAN else s}" for seat, s in self._occupants.items()]
        self._screen.say(
            "; ".join(seats),
            "Type a move or its number. `rules` explains the game, `hint` asks the planner, and "
            f"`help` lists the rest. The game is saved as you go, in {self._saves.path}.",
        )
        if len(self._groups) > 1 and self._groups[0].windows.mode is None:
            self._screen.say(
                "You have secrets from each other, so the screen is wiped between you. Being "
                "called to the keyboard for a window would show that you hold an Event, so you are "
                "asked only while you have it, unless you type `windows key` or `windows all`."
            )

    def _leave(self) -> None:
        if len(self._groups) > 1:
            self._screen.wipe()
        self._screen.gap()
        if self._game.result is None and self._save():
            self._screen.verbatim(f"Saved. To go on: {self._resume_command(self._saves.path)}")

    def _resume_command(self, path: Path) -> str:
        """`--windows` applies to everyone, so it keeps a setting only if all groups share it."""
        modes = {group.windows.mode for group in self._groups}
        return self._saves.resume_command(path, modes.pop() if len(modes) == 1 else self._windows)

    def _let_agents_play(self) -> None:
        self._save()  # The terminal may be closed while an agent thinks.
        # The note names no seat, since who is asked can show who holds an Event.
        with self._screen.waiting("Play goes on"):
            while (seat := self._game.agent) and self._driver.has_decision:
                self._ask_agent(seat)

    def _ask_agent(self, seat: str) -> None:
        view = self._driver.view()
        try:
            with self._keyboard.interrupts.allowed():
                answer = self._driver.ask(view)
        except Exception as error:
            raise self._failure(seat, f"failed with {type(error).__name__}: {error}") from error
        try:
            self._driver.apply(answer)
        except ValueError:
            # The engine's own message would list the seat's moves, and so its cards.
            raise self._failure(seat, "chose an illegal action") from None

    def _failure(self, seat: str, cause: str) -> AgentError:
        return AgentError(f"{self._occupants[seat]} {cause}; the game is in {self._saves.path}")

    def _ask_person(self, seat: str) -> None:
        game, view = self._game, self._game.view(seat)
        group = next(group for group in self._groups if seat in group.seats)
        if not group.windows.wants(view, is_away=group is not self._at_keyboard):
            game.play("pass")
            return
        self._save()
        if group is not self._at_keyboard:
            self._hand_over(group, seat)
        self._brief(group, view)
        terminal = Terminal(self._screen, self._keyboard, self._saves, self._resume_command)
        log = partial(game.narrator().since, 0, view.seat)
        first, *picks = MoveDialogue(terminal, view, group.windows, log).decide()
        game.apply(first)
        for action in picks:
            if not (is_mid_move(game.view(seat)) and action in game.legal_actions()):
                break
            game.apply(action)

    def _hand_over(self, group: Group, seat: str) -> None:
        """Wipe the last group's secrets from the screen, and wait for the next to sit down."""
        if self._at_keyboard is not None:
            self._tell_news(self._at_keyboard)
            self._keyboard.read("Press Enter to hide your screen. ")
            self._screen.wipe()
            self._keyboard.forget()
        self._keyboard.read(f"Give the keyboard to {seat}, who presses Enter. ")
        self._at_keyboard, group.board = group, []

    def _tell_news(self, group: Group) -> None:
        narrator, seats = self._game.narrator(), [self._game.agents.index(s) for s in group.seats]
        if group.told is None:
            # In a resumed game, the news starts at the group's last move. In a new one it leaves
            # out the deal, which the board shows.
            lines = min((narrator.news(seat) for seat in seats), key=len)
            self._screen.news(list(dropwhile(_is_part_of_the_deal, lines)))
        else:
            self._screen.news(narrator.since(group.told, seats[0]))
        group.told = narrator.mark

    def _brief(self, group: Group, view: View) -> None:
        """Show the news and the board. For an optional prompt or a pick, show only what changed."""
        briefing = Briefing(view)
        board = briefing.board()
        self._screen.gap()
        self._tell_news(group)
        if group.board and (is_mid_move(view) or self._guide.is_optional(view)):
            self._screen.board([line for line in board[1:] if line not in group.board])
        else:
            turn = f"Turn {view.known.turns}" if view.known.turns else "Setting up"
            self._screen.rule(f"{turn}: {view.agent} decides")
            self._screen.board(board[1:])
            fresh = [line for line in briefing.in_play() if line not in group.explained]
            self._screen.say(*fresh, style="italic")
            group.explained.update(fresh)
            self._screen.gap()
        group.board = board

    def _show_ending(self, result: Result) -> None:
        group = self._at_keyboard or self._groups[0]
        self._screen.gap()
        self._tell_news(group)
        self._screen.rule(f"The game is over after turn {result.turns}")
        self._screen.board(self._game.text().splitlines()[1:])
        self._screen.gap()
        cause = self._guide.ending(self._game.view(group.seats[0]))
        self._screen.say(f"{self._verdict(result)}: {cause}.", style="bold")
        if "team_0" in result.scores and result.winning_sides:
            scores = ", ".join(f"{side} {score}" for side, score in result.scores.items())
            self._screen.say(f"Prestige: {scores}.")
        self._screen.say(f"The seed was {self._game.seed}. The replay is in {self._saves.path}.")

    def _verdict(self, result: Result) -> str:
        people = [seat for group in self._groups for seat in group.seats]
        won = {seat in result.winners for seat in people}
        winners = f"Won by {' and '.join(result.winning_sides)}"
        if not result.winning_sides:
            return "You lose" if len(result.scores) == 1 else "Everyone loses"
        if won == {True}:
            return "You win"
        return f"You lose. {winners}" if won == {False} else winners
