"""A replay as steps: each is some lines of the log, and the scene that they lead to.

Which prompts came up is a secret, since a window opens only for the holder of an Event. So the
steps for one seat end only at prompts that it knows of, and only when its log has a new line.
"""

from collections.abc import Iterator
from typing import NamedTuple

from pandemic_env.board.rules.state import State as BoardState
from pandemic_env.core.bits import has
from pandemic_env.core.journal import Entry, Journal
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import REFEREE
from pandemic_env.core.state import BaseState
from pandemic_env.drawing.pictures import state_scene
from pandemic_env.drawing.shapes import Scene
from pandemic_env.drawing.style import spoken
from pandemic_env.drawing.viewpoint import Viewpoint
from pandemic_env.engine.game import Game
from pandemic_env.engine.moves import play_words
from pandemic_env.engine.narrator import DECLINING
from pandemic_env.engine.replay import Replay
from pandemic_env.engine.result import Result
from pandemic_env.engine.view import view_of
from pandemic_env.engine.viewers import viewer_named
from pandemic_env.errors import OptionError

# Everyone knows when these come, whatever the hidden hands hold.
_PUBLIC_PROMPTS = {"action", "bioterrorist_action", "place_team"}


class Line(NamedTuple):
    agent: str  # who moved; empty for something that the rules did
    words: str

    def __str__(self) -> str:
        return f"{self.agent}: {self.words}" if self.agent else self.words


class Step(NamedTuple):
    turn: int
    lines: list[Line]
    scene: Scene


class ReplaySteps:
    """Divides a replay into steps, as an agent or a side saw it, or as the referee did.

    The constructor checks both the replay and the agent.
    """

    def __init__(self, replay: Replay, agent: str | None = None) -> None:
        if not isinstance(replay, Replay):
            raise OptionError(f"expected a Replay, such as game.replay(), not {replay!r:.60}")
        self.game = replay.final_game()
        self.seat = None if agent is None else self.game.view(viewer_named(self.game, agent)).seat
        self._actions = _chosen_ids(self.game)

    def steps(self) -> list[Step]:
        """Every step. Declining a window changes nothing, so that joins the step before it."""
        steps: list[Step] = []
        for step in self._unmerged_steps():
            declines = all(line.agent and line.words in DECLINING for line in step.lines)
            if steps and declines and step.scene == steps[-1].scene:
                steps[-1].lines.extend(step.lines)
            else:
                steps.append(step)
        if (result := self.game.result) is not None:
            steps[-1].lines.append(Line("", _closing_line(result)))
        return steps

    def _unmerged_steps(self) -> Iterator[Step]:
        rules, offers, journal = self.game.rules, Offers(), Journal()
        s, actions, told = self.game.origin.begin(offers, journal), iter(self._actions), 0
        while not s.ending:
            chosen = not offers.forced()
            if (action := next(actions, None) if chosen else offers.at(0)) is None:
                break
            before, entries = rules.copy(s), len(journal.entries)
            rules.machine.answer(s, action, chosen)
            begins_a_move = len(journal.entries) > entries and journal.entries[entries].agent
            rules.machine.run_to_prompt(s, offers)
            lines = self._visible_lines(journal.entries[told:entries])
            if begins_a_move and self._knows_of_prompt(before) and (lines or not told):
                yield self._step(before, lines)
                told = entries
        lines = self._visible_lines(journal.entries[told:])
        if lines or not told or s.ending:
            yield self._step(s, lines)

    def _visible_lines(self, entries: list[Entry]) -> list[Line]:
        viewer = REFEREE if self.seat is None else self.seat
        return [Line(e.agent, words) for e in entries if (words := e.told_to(viewer))]

    def _knows_of_prompt(self, s: BaseState) -> bool:
        if self.seat is None or not isinstance(s, BoardState):
            return True
        is_visible = has(s.variant.audiences[s.stack[-1].seat], self.seat)
        return is_visible or self.game.rules.machine.prompt(s) in _PUBLIC_PROMPTS

    def _step(self, s: BaseState, lines: list[Line]) -> Step:
        known = s if self.seat is None else view_of(self.game.rules, s, self.seat).known
        return Step(known.turns, lines, state_scene(known, Viewpoint(self.seat, None)))


def _chosen_ids(game: Game) -> list[int]:
    """The ids chosen in a game, from its start.

    They come from a new replay of the game, since an older file may lack the answers to some
    prompts.
    """
    offers, replay = Offers(), game.replay()
    s = game.origin.begin(offers)
    moves = (play_words(game.rules.machine, s, offers, move, True) for _, move in replay.moves)
    return [action for move in moves for action in move]


def _closing_line(result: Result) -> str:
    winners = " and ".join(result.winning_sides) or "nobody"
    verdict = f"the game ends ({spoken(result.reason)}), and is won by {winners}"
    if len(result.scores) > 1 and result.winning_sides:
        verdict += "; scores: " + ", ".join(f"{side} {n}" for side, n in result.scores.items())
    return verdict
