"""Reading a move in words: it is matched, prompt by prompt, against the words of the legal ids."""

from pandemic_env.board.data import actions
from pandemic_env.board.rules import machine
from pandemic_env.board.rules.kinds import KIND_NAMES, KINDS
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.words import spell
from pandemic_env.core.offers import Offers
from pandemic_env.errors import IllegalMoveError
from pandemic_env.names import nearest, normalise

_LISTED_AT_MOST = 12


def play_words(s: State, offers: Offers, move: object, may_stop: bool = False) -> list[int]:
    """Play one whole move, and give the ids that were real choices.

    An error leaves the state half way, so play on a copy. `may_stop` allows an unfinished move.
    """
    if not isinstance(move, str) or not normalise(move):
        raise IllegalMoveError(f"a move is some words, such as 'drive chicago', not {move!r:.60}")
    if s.ending:
        raise IllegalMoveError(f"can't play {move!r:.80}: the game is over")
    chosen: list[int] = []
    rest = normalise(move)
    mover = s.stack[-1].seat
    while True:
        if offers.forced() and not _names_its_like(s, offers.at(0), rest):
            action = offers.at(0)
        elif rest:
            action, rest = _match(s, offers, rest, move)
        elif may_stop or KINDS[s.stack[-1].kind].may_pause:
            return chosen
        else:
            raise IllegalMoveError(f"{move!r:.80} is unfinished: {_choices(s, offers.ids())}")
        if not offers.forced():
            chosen.append(action)
        machine.answer(s, action, True)
        machine.run_to_prompt(s, offers)
        if s.ending or not KINDS[s.stack[-1].kind].continues or s.stack[-1].seat != mover:
            break
    if rest:
        raise IllegalMoveError(f"{move!r:.80} has words to spare: {rest.replace('_', ' ')!r:.60}")
    machine.skip_forced(s, offers)
    return chosen


def _words(s: State, action: int) -> str:
    return spell(s, s.stack[-1].seat, action)


def _longest_match(s: State, ids: list[int], rest: str) -> tuple[int, str] | None:
    names = [(_words(s, action).replace(" ", "_"), action) for action in ids]
    matches = [(len(name), action) for name, action in names if f"{rest}_".startswith(f"{name}_")]
    if not matches:
        return None
    length, action = max(matches)
    return action, rest[length + 1 :]


def _names_its_like(s: State, action: int, rest: str) -> bool:
    """Whether the next words name a thing of this id's sort. If not, a forced pick is left out."""
    block = next(ids for ids in actions.BLOCKS.values() if action in ids)
    if block == actions.BLOCKS["space"]:
        return bool(rest)  # a city that is changed is named, unless it comes last
    return bool(rest) and _longest_match(s, list(block), rest) is not None


def _match(s: State, offers: Offers, rest: str, move: str) -> tuple[int, str]:
    if found := _longest_match(s, offers.ids(), rest):
        return found
    agent = s.variant.agents[s.stack[-1].seat]
    if found := _longest_match(s, list(range(actions.ACTIONS)), rest):
        cause = why_not(s, offers, found[0])
    else:
        cause = f"{rest.replace('_', ' ')!r:.60} names nothing here{_nearest(s, offers, rest)}"
    raise IllegalMoveError(f"{agent} can't play {move!r:.80}: {cause}")


def _nearest(s: State, offers: Offers, rest: str) -> str:
    parts = rest[:100].split("_")
    names = [_words(s, action) for action in range(actions.ACTIONS)]
    for candidates in ([_words(s, action) for action in offers.ids()], names):
        for length in range(min(len(parts), 5), 0, -1):
            if found := nearest(" ".join(parts[:length]), candidates, cutoff=0.8):
                return f"; did you mean {found!r}?"
    return f"; {_choices(s, offers.ids())}"


def why_not(s: State, offers: Offers, action: int) -> str:
    """Explain why an id isn't among the offers."""
    words = _words(s, action)
    if not words:
        return f"the id names nothing; {_choices(s, offers.ids())}"
    verb = words.split()[0]
    needs = f" (it needs {actions.NEEDS[verb]})" if verb in actions.NEEDS else ""
    alike = [other for other in offers.ids() if _words(s, other).split()[0] == verb]
    prompt = KIND_NAMES[s.stack[-1].kind]
    choices = _choices(s, alike or offers.ids())
    return f"{words!r} is not legal at this {prompt} prompt{needs}; {choices}"


def _choices(s: State, ids: list[int]) -> str:
    listed = ", ".join(_words(s, action) for action in ids[:_LISTED_AT_MOST])
    more = len(ids) - _LISTED_AT_MOST
    return f"choose from {listed}" + (f" and {more} more" if more > 0 else "")
