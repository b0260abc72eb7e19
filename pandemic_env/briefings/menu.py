"""The legal actions as a numbered list, and reading an answer to it."""

import re
from dataclasses import dataclass
from itertools import count

from pandemic_env.briefings.rehearsal import Rehearsal, is_action_prompt, is_mid_move
from pandemic_env.engine.guide import Guide, MoveHelp
from pandemic_env.engine.view import View
from pandemic_env.errors import IllegalMoveError
from pandemic_env.formats.spelling import normalise

_LONGEST_ANSWER = 400
_ENDS_IN_A_NUMBER = re.compile(r"(?:.*_)?(\d+)")
_HIGHEST_REGION = 6


@dataclass(frozen=True)
class Choice:
    """One item of the menu: a legal action, with the number and the words that choose it."""

    number: int
    action: int
    words: str  # including any further picks that have only one choice
    unfinished: bool  # whether more picks will be asked for
    move_help: MoveHelp | None

    def __str__(self) -> str:
        return f"[{self.number}] {self.words}{' ...' * self.unfinished}"


def _numbers(names: list[str]) -> list[int]:
    """The menu number of each choice, which normally counts from 1.

    A choice such as `region_4` or `player_0` takes the number in its name. Otherwise the answer `4`
    could mean either `region_4` or the fourth choice.
    """
    found = [_ENDS_IN_A_NUMBER.fullmatch(name) for name in names]
    if not all(found):
        found = [None if " " in name else each for name, each in zip(names, found, strict=True)]
    own = [int(each[1]) for each in found if each]
    if not own or len(set(own)) < len(own):
        return list(range(1, len(names) + 1))
    spare = count(max(*own, _HIGHEST_REGION) + 1)
    return [int(each[1]) if each else next(spare) for each in found]


def _block(view: View, action: int) -> str:
    return next(name for name, ids in view.rules.machine.blocks.items() if action in ids)


def _choice(view: View, guide: Guide, number: int, action: int) -> Choice:
    words, block = view.describe(action), _block(view, action)
    # A bare pick, such as a die's face or a card, may share its name with a verb.
    is_bare = " " not in words and block not in ("verb", "power")
    move_help = None if is_bare else guide.move_help(view, words)
    if block not in ("verb", "power", "event"):
        return Choice(number, action, words, False, move_help)
    rehearsal = Rehearsal(view)
    words = " ".join(rehearsal.spell_out(action))
    return Choice(number, action, words, rehearsal.awaits_a_pick, move_help)


def list_choices(view: View, guide: Guide) -> list[Choice]:
    actions = view.legal_actions()
    numbers = _numbers([view.describe(action) for action in actions])
    choices = [_choice(view, guide, *each) for each in zip(numbers, actions, strict=True)]
    return sorted(choices, key=lambda choice: choice.number)


def blocks_on_offer(view: View) -> list[str]:
    """The blocks that the legal ids come from, such as `space` or `card`."""
    return list(dict.fromkeys(_block(view, action) for action in view.legal_actions()))


def read_answer(view: View, guide: Guide, choices: list[Choice], answer: str) -> list[int]:
    """The ids that an answer means: one for a number, and one for each pick of a move in words."""
    if not isinstance(answer, str):
        raise IllegalMoveError(f"an answer is text, such as 'pass' or '1', not {answer!r:.60}")
    if not choices:
        raise IllegalMoveError(f"{view.agent} has nothing to decide")
    # A language model often copies a whole line of the menu or of the news, so trim those parts.
    answer = answer.partition(" -- ")[0].strip().removeprefix(f"{view.agent}:").strip()
    if len(answer) > _LONGEST_ANSWER:
        raise IllegalMoveError("that is too long for a move: give one move, or its number")
    if re.fullmatch(r"\W*-\d+\W*", answer):
        raise IllegalMoveError("the moves have no negative numbers")
    parts = normalise(answer).split("_")
    if parts[0].isdigit():
        return _read_numbered(view, guide, choices, parts)
    return _read_words(view, guide, choices, answer)


def _read_numbered(view: View, guide: Guide, choices: list[Choice], parts: list[str]) -> list[int]:
    """Read an answer that begins with a menu number.

    It may be `3`, or `3 1 2` for several picks. Words after the number may repeat that choice, as
    in `3 drive paris`, or give its further picks, as in `3 paris`.
    """
    first, *rest = parts
    action = _numbered(choices, first).action
    own, words = view.describe(action), " ".join(rest)
    if words in ("", own):
        return [action]
    if is_mid_move(view) and all(part.isdigit() for part in rest):
        words = " ".join(view.describe(_numbered(choices, part).action) for part in parts)
    elif not normalise(words).startswith(normalise(own)):
        words = f"{own} {words}"
    return _read_words(view, guide, choices, words)


def _numbered(choices: list[Choice], digits: str) -> Choice:
    numbers = [choice.number for choice in choices]
    if int(digits) in numbers:
        return choices[numbers.index(int(digits))]
    gapless = len(numbers) == numbers[-1] - numbers[0] + 1
    listed = f"{numbers[0]} to {numbers[-1]}" if gapless else ", ".join(map(str, numbers))
    raise IllegalMoveError(f"no move has the number {digits:.20}; choose from {listed}")


def _read_words(view: View, guide: Guide, choices: list[Choice], words: str) -> list[int]:
    name = normalise(words)
    for event in guide.revealing:
        if name.startswith(f"event_{event}_") and any(event in c.words for c in choices):
            raise IllegalMoveError(f"play 'event {event}' alone: it then shows the cards to pick")
    # `paris` will do for `discard paris`, but at an action prompt it could be a costly flight.
    short = [choice for choice in choices if normalise(choice.words.partition(" ")[2]) == name]
    if name and len(short) == 1 and not is_action_prompt(view):
        exact = [choice for choice in choices if normalise(choice.words) == name]
        return [(exact or short)[0].action]
    try:
        return Rehearsal(view).play(words)
    except IllegalMoveError as error:
        cause = str(error).removeprefix(f"{view.agent} can't play {words!r:.80}: ")
        cause = cause.replace(f"at this {view.prompt} prompt", "now")
        raise IllegalMoveError(_common_mistake(view, guide, name) or cause) from None


def _common_mistake(view: View, guide: Guide, name: str) -> str | None:
    """A better message for a common mistake, where the engine's own would mislead. Else None."""
    offered = [view.describe(action) for action in view.legal_actions()]
    for words in offered:
        if words.startswith("event ") and f"event_{name}_".startswith(f"{normalise(words)}_"):
            return f"an Event is played with the word `event` first: `{words}`"
    if begun := [words for words in offered if words.startswith(f"{name} ")]:
        return f"`{name}` needs more words, as in `{begun[0]}`"
    verbs = [verb for verb in guide.wording["moves"] if f"{name}_".startswith(f"{verb}_")]
    on_offer = any(words.split()[0] in verbs for words in offered)
    if verbs and not on_offer and guide.is_optional(view):
        return f"this is not the moment for `{max(verbs, key=len)}`: `pass` to go on"
    return None
