"""The referee of a game at the terminal: it asks each seat in turn, and tells each person news."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile
from pathlib import Path

from pandemic_agents.errors import AgentError, ConfigError
from pandemic_agents.output.console import ERR
from pandemic_agents.terminal.desk import Desk, Furniture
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
class Party:
    """People whose seats have no secrets from each other, and so share the screen."""

    seats: list[str]
    windows: Windows
    told: int | None = None  # the narrator's mark when they last had news
    explained: set[str] = field(default_factory=set)
    board: list[str] = field(default_factory=list)  # as last shown, unless it has been wiped


def _is_part_of_the_deal(line: str) -> bool:
    return ": " not in line and not line.endswith("begins a turn")


class Session:
    def __init__(
        self,
        game: Game,
        sitters: Mapping[str, str],
        agents: Policies,
        saves: Saves,
        windows: str | None = None,
    ) -> None:
        self._game, self._sitters, self._saves = game, sitters, saves
        self._guide = guide_named(game.rules.name)
        self._screen, self._keyboard = Screen(self._guide.colours()), Keyboard()
        self._driver = Driver(game, agents)
        self._windows = windows
        self._parties = self._form_parties(windows)
        self._present = self._parties[0] if len(self._parties) == 1 else None

    def _form_parties(self, windows: str | None) -> list[Party]:
        game, parties = self._game, list[Party]()
        for seat in (seat for seat in game.agents if self._sitters[seat] == HUMAN):
            shares = partial(self._guide.shares_secrets, game.view(seat))
            party = next((p for p in parties if shares(game.agents.index(p.seats[0]))), None)
            if party is None:
                parties.append(party := Party([], Windows(windows)))
            party.seats.append(seat)
        return parties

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
            self._saves.keep()
        except (OSError, ConfigError) as error:
            ERR.print(f"Warning: the game is not saved. Try `save FILE`. The cause: {error}")
            return False
        if self._saves.path != path:
            ERR.print(f"Something else has changed {path}, so this game is in {self._saves.path}.")
        return True

    def _welcome(self) -> None:
        seats = [f"{seat}: {'you' if s == HUMAN else s}" for seat, s in self._sitters.items()]
        self._screen.say(
            "; ".join(seats),
            "Type a move or its number. `rules` explains the game, `hint` asks the planner, and "
            f"`help` lists the rest. The game is saved as you go, in {self._saves.path}.",
        )
        if len(self._parties) > 1 and self._parties[0].windows.mode is None:
            self._screen.say(
                "You have secrets from each other, so the screen is wiped between you. To be "
                "called for a window would show that you hold an Event, so you are asked only "
                "while you have the keyboard, unless you type `windows key` or `windows all`."
            )

    def _leave(self) -> None:
        if len(self._parties) > 1:
            self._screen.wipe()
        self._screen.gap()
        if self._game.result is None and self._save():
            self._screen.verbatim(f"Saved. To go on: {self._resume_command(self._saves.path)}")

    def _resume_command(self, path: Path) -> str:
        """`--windows` is for everyone, so it follows the command `windows` only if all agree."""
        modes = {party.windows.mode for party in self._parties}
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
        return AgentError(f"{self._sitters[seat]} {cause}; the game is in {self._saves.path}")

    def _ask_person(self, seat: str) -> None:
        game, view = self._game, self._game.view(seat)
        party = next(party for party in self._parties if seat in party.seats)
        if not party.windows.wants(view, needs_fetching=party is not self._present):
            game.play("pass")
            return
        self._save()
        if party is not self._present:
            self._hand_over(party, seat)
        self._brief(party, view)
        furniture = Furniture(self._screen, self._keyboard, self._saves, self._resume_command)
        log = partial(game.narrator().since, 0, view.seat)
        first, *picks = Desk(furniture, view, party.windows, log).decide()
        game.apply(first)
        for action in picks:
            if not (is_mid_move(game.view(seat)) and action in game.legal_actions()):
                break
            game.apply(action)

    def _hand_over(self, party: Party, seat: str) -> None:
        if self._present is not None:
            self._tell_news(self._present)
            self._keyboard.read("Press Enter to hide your screen. ")
            self._screen.wipe()
            self._keyboard.forget()
        self._keyboard.read(f"Give the keyboard to {seat}, who presses Enter. ")
        self._present, party.board = party, []

    def _tell_news(self, party: Party) -> None:
        narrator, seats = self._game.narrator(), [self._game.agents.index(s) for s in party.seats]
        if party.told is None:
            # A resumed game is told from the party's last move. The board shows the deal itself.
            lines = min((narrator.news(seat) for seat in seats), key=len)
            self._screen.news(list(dropwhile(_is_part_of_the_deal, lines)))
        else:
            self._screen.news(narrator.since(party.told, seats[0]))
        party.told = narrator.mark

    def _brief(self, party: Party, view: View) -> None:
        """A passing question, or a further pick, comes with only the lines that have changed."""
        briefing = Briefing(view)
        board = briefing.board()
        self._screen.gap()
        self._tell_news(party)
        if party.board and (is_mid_move(view) or self._guide.is_optional(view)):
            self._screen.board([line for line in board[1:] if line not in party.board])
        else:
            turn = f"Turn {view.known.turns}" if view.known.turns else "Setting up"
            self._screen.rule(f"{turn}: {view.agent} decides")
            self._screen.board(board[1:])
            fresh = [line for line in briefing.in_play() if line not in party.explained]
            self._screen.say(*fresh, style="italic")
            party.explained.update(fresh)
            self._screen.gap()
        party.board = board

    def _show_ending(self, result: Result) -> None:
        party = self._present or self._parties[0]
        self._screen.gap()
        self._tell_news(party)
        self._screen.rule(f"The game is over after turn {result.turns}")
        self._screen.board(self._game.text().splitlines()[1:])
        self._screen.gap()
        cause = self._guide.ending(self._game.view(party.seats[0]))
        self._screen.say(f"{self._verdict(result)}: {cause}.", style="bold")
        if "team_0" in result.scores and result.winning_sides:
            scores = ", ".join(f"{side} {score}" for side, score in result.scores.items())
            self._screen.say(f"Prestige: {scores}.")
        self._screen.say(f"The seed was {self._game.seed}. The replay is in {self._saves.path}.")

    def _verdict(self, result: Result) -> str:
        people = [seat for party in self._parties for seat in party.seats]
        won = {seat in result.winners for seat in people}
        winners = f"Won by {' and '.join(result.winning_sides)}"
        if not result.winning_sides:
            return "You lose" if len(result.scores) == 1 else "Everyone loses"
        if won == {True}:
            return "You win"
        return f"You lose. {winners}" if won == {False} else winners
