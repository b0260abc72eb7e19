"""A policy that is asked in words and answers in words, as a language model does."""

import os
import re
from collections import deque
from collections.abc import Callable

from pandemic_env.briefings.briefing import Briefing
from pandemic_env.briefings.rehearsal import is_mid_move
from pandemic_env.engine.view import View
from pandemic_env.errors import IllegalMoveError, OptionError
from pandemic_env.policies import Policy, start_policy

_LAST_LINE = "You may reason first. Put the move alone on your last line."
_LABEL = re.compile(r"^\W*(?:(?:my|final) )?(?:move|answer|action)\W*:", re.IGNORECASE)
# The latest views at which a fallback decided. They are kept here, and not on the policy, so that
# an evaluation finds them even if the user wraps the TextPolicy or calls it from another thread.
_left_to_fallback: deque[View] = deque(maxlen=16)


def fallback_decided(view: View) -> bool:
    """Whether a `TextPolicy` has just left this view's decision to its fallback."""
    return view in _left_to_fallback


class TextPolicy:
    """A policy that gets its moves from a function of text, such as a language model.

    For each move it sends a `Briefing`, and reads the move from the last line of the reply. Each
    briefing is complete in itself, so `ask` needs no memory. After a wrong reply it asks again,
    with the reason. If no reply is legal and there is no fallback, the call raises
    `IllegalMoveError`.

    Args:
        ask: A function from the text of a briefing to the text of a reply.
        retries: How many more times to ask after a wrong reply.
        rules: Whether each briefing includes the rules and the map.
        fallback: The policy that decides when every reply was wrong.

    Raises:
        OptionError: `ask` is not callable, `retries` is not a whole number from 0, or `fallback` is
            not a policy.

    Example:
        >>> from pandemic_env import Game, TextPolicy
        >>> policy = TextPolicy(lambda briefing: "drive chicago")
        >>> view = Game.from_position({"players": [{}, {}]}).view("player_0")
        >>> view.describe(policy(view))
        'drive chicago'
    """

    wants_news = True

    def __init__(
        self,
        ask: Callable[[str], str],
        *,
        retries: int = 3,
        rules: bool = True,
        fallback: Policy | None = None,
    ) -> None:
        if not callable(ask):
            raise OptionError(f"ask must map a prompt to a reply, not be {ask!r:.60}")
        if not isinstance(retries, int) or retries < 0:
            raise OptionError(f"retries must be a whole number from 0, not {retries!r:.60}")
        _check_fallback(fallback)
        self.ask, self.retries, self.rules, self.fallback = ask, retries, rules, fallback
        self._picks: list[int] = []  # the ids from the last reply that are still to be played
        self._unread: tuple[str, ...] = ()  # news that arrived while those were played

    def start(self, agent: str, seed: int) -> "TextPolicy":
        """A new policy with the same settings, for one seat in one game. It seeds the fallback."""
        fallback = None if self.fallback is None else start_policy(self.fallback, agent, seed)
        return TextPolicy(self.ask, retries=self.retries, rules=self.rules, fallback=fallback)

    def __call__(self, view: View) -> int:
        news = _joined(self._unread, view.news or ())
        if self._picks and is_mid_move(view) and self._picks[0] in view.legal_actions():
            self._unread = news
        else:
            self._unread, self._picks = (), []
            self._picks = self._decide(view, news)
        return self._picks.pop(0)

    def _decide(self, view: View, news: tuple[str, ...]) -> list[int]:
        briefing = Briefing(view, news)
        prompt = f"{briefing.text(self.rules)} {_LAST_LINE}"
        for _attempt in range(self.retries + 1):
            answer = _last_line(self.ask(prompt))
            try:
                return briefing.read(answer)
            except IllegalMoveError as error:
                fault = error
            prompt += f"\n\nYou answered {answer!r:.100}, which was refused: {fault}\nAnswer again."
        if self.fallback is None:
            raise IllegalMoveError(f"no legal move in {self.retries + 1} replies: {fault}")
        action = self.fallback(view)
        _left_to_fallback.append(view)
        return [action]


def _check_fallback(fallback: object) -> None:
    if isinstance(fallback, str | os.PathLike):
        cure = f"fallback=pandemic_agents.load({os.fspath(fallback)!r})"
        raise OptionError(f"fallback must be a policy, not the name of one: write {cure}")
    if isinstance(fallback, type):
        cure = f"fallback={fallback.__name__}()"
        raise OptionError(f"fallback must be a policy, not its class: write {cure}")
    if not (fallback is None or callable(fallback) or hasattr(fallback, "start")):
        raise OptionError(f"fallback must map a view to an action, not be {fallback!r:.60}")


def _joined(unread: tuple[str, ...], news: tuple[str, ...]) -> tuple[str, ...]:
    """The unread news and then the latest, without repeating a move that was under way.

    The latest news repeats an unfinished move from its start, unless something came in between.
    """
    retold = unread and news and news[0].startswith(unread[0])
    return news if retold else unread + news


def _last_line(reply: object) -> str:
    if not isinstance(reply, str):
        raise TypeError(f"ask must return the reply as a string, not {reply!r:.60}")
    lines = [line for line in reply.splitlines() if any(map(str.isalnum, line))]
    return _LABEL.sub("", lines[-1]).strip() if lines else ""
