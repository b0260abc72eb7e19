"""Reading a move in words, by matching it prompt by prompt against the words of the legal ids."""

from pandemic_env.core.machine import Machine
from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState
from pandemic_env.errors import IllegalMoveError
from pandemic_env.formats.spelling import nearest, normalise

_LISTED_AT_MOST = 12


def play_words(
    machine: Machine, s: BaseState, offers: Offers, move: object, may_stop: bool = False
) -> list[int]:
    """Play one whole move, and return its ids, except those of prompts with no real choice.

    An error leaves the state in the middle of the move, so play on a copy. `may_stop` allows an
    unfinished move.
    """
    if not isinstance(move, str) or not normalise(move):
        raise IllegalMoveError(f"a move is some words, such as 'treat blue', not {move!r:.60}")
    if s.ending:
        raise IllegalMoveError(f"can't play {move!r:.80}: the game is over")
    chosen: list[int] = []
    rest = normalise(move)
    mover = s.stack[-1].seat
    while True:
        if offers.forced() and not _names_same_block(machine, s, offers.at(0), rest):
            action = offers.at(0)
        elif rest:
            action, rest = _match(machine, s, offers, rest, move)
        elif may_stop or machine.kind(s).may_pause:
            return chosen
        else:
            raise IllegalMoveError(
                f"{move!r:.80} is unfinished: {_choices(machine, s, offers.ids())}"
            )
        if not offers.forced():
            chosen.append(action)
        machine.answer(s, action, True)
        machine.run_to_prompt(s, offers)
        if s.ending or not machine.kind(s).continues or s.stack[-1].seat != mover:
            break
    if rest:
        raise IllegalMoveError(f"{move!r:.80} has words to spare: {rest.replace('_', ' ')!r:.60}")
    machine.skip_forced(s, offers)
    return chosen


def _words(machine: Machine, s: BaseState, action: int) -> str:
    return machine.spell(s, s.stack[-1].seat, action)


def _longest_match(
    machine: Machine, s: BaseState, ids: list[int], rest: str
) -> tuple[int, str] | None:
    """The id with the longest words that `rest` begins with, and what follows those words."""
    names = [
        (name.replace(" ", "_"), action)
        for action in ids
        for name in machine.spellings(_words(machine, s, action))
    ]
    matches = [(len(name), action) for name, action in names if f"{rest}_".startswith(f"{name}_")]
    if not matches:
        return None
    length, action = max(matches)
    return action, rest[length + 1 :]


def _block(machine: Machine, action: int) -> range:
    return next(ids for ids in machine.blocks.values() if action in ids)


def _names_same_block(machine: Machine, s: BaseState, action: int, rest: str) -> bool:
    """Whether the next words name an id in this id's block.

    If they don't, the user has left out this pick, which is allowed when it is the only choice.
    """
    block = _block(machine, action)
    if block == machine.blocks["space"]:
        return bool(rest)  # a city may be left out only at the end of a move
    return bool(rest) and _longest_match(machine, s, list(block), rest) is not None


def _match(machine: Machine, s: BaseState, offers: Offers, rest: str, move: str) -> tuple[int, str]:
    """The legal id that the next words name, and the words left over. Raises if there is none."""
    found = _longest_match(machine, s, offers.ids(), rest)
    if found and not _starts_a_longer_name(machine, s, found, rest):
        return found
    agent = s.seating.agents[s.stack[-1].seat]
    found = _longest_match(machine, s, list(range(machine.actions)), rest)
    # `fly` alone is a face of a die, but in `fly erope` it is the verb of a misspelt move.
    verbs = {_words(machine, s, action).split()[0] for action in offers.ids()}
    if found and _words(machine, s, found[0]) not in verbs:
        cause = why_not(machine, s, offers, found[0])
    else:
        cause = (
            f"{rest.replace('_', ' ')!r:.60} names nothing here{_nearest(machine, s, offers, rest)}"
        )
    raise IllegalMoveError(f"{agent} can't play {move!r:.80}: {cause}")


def _starts_a_longer_name(
    machine: Machine, s: BaseState, found: tuple[int, str], rest: str
) -> bool:
    """Whether the words go on to spell a longer name in the same block, such as `airlift 2`."""
    action, left = found
    longest = left and _longest_match(machine, s, list(_block(machine, action)), rest)
    return bool(longest and len(longest[1]) < len(left))


def _nearest(machine: Machine, s: BaseState, offers: Offers, rest: str) -> str:
    """The end of an error message: the words that were probably meant, or else the choices."""
    parts = rest[:100].split("_")
    for ids in (offers.ids(), range(machine.actions)):
        names = [name for action in ids for name in machine.spellings(_words(machine, s, action))]
        candidates = [name for name in names if name != parts[0]]
        for length in range(min(len(parts), 5), 0, -1):
            if found := nearest(" ".join(parts[:length]), candidates, cutoff=0.8):
                return f"; did you mean {found!r}?"
    return f"; {_choices(machine, s, offers.ids())}"


def why_not(machine: Machine, s: BaseState, offers: Offers, action: int) -> str:
    """Explain why an id is not legal at this prompt."""
    words = _words(machine, s, action)
    if not words:
        return f"the id names nothing; {_choices(machine, s, offers.ids())}"
    verb = words.split()[0]
    needs = f" (it needs {machine.needs[verb]})" if verb in machine.needs else ""
    alike = [other for other in offers.ids() if _words(machine, s, other).split()[0] == verb]
    prompt = machine.prompt(s)
    choices = _choices(machine, s, alike or offers.ids())
    return f"{words!r} is not legal at this {prompt} prompt{needs}; {choices}"


def _choices(machine: Machine, s: BaseState, ids: list[int]) -> str:
    listed = ", ".join(_words(machine, s, action) for action in ids[:_LISTED_AT_MOST])
    more = len(ids) - _LISTED_AT_MOST
    return f"choose from {listed}" + (f" and {more} more" if more > 0 else "")
