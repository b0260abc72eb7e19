"""Turning names as people type them into the standard names, and suggesting one for a typo."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from anyascii import anyascii

from pandemic_env.errors import OptionError, PandemicError

# This is part of the stored formats. The names that a components file gives to the dice game's
# Events are normalised with it, so a new row could rename the cards in an existing save.
OTHER_SPELLINGS = {
    "color": "colour",
    "grey": "gray",
    "characterise": "characterize",
    "characterised": "characterized",
    "saint_petersburg": "st_petersburg",
    "reexamined_research": "re_examined_research",
    "bio_terrorist": "bioterrorist",
    "paramedic": "first_responder",
    "superbug_medic": "medic",
    "advanced_team": "advance_team",
    "infection_rumour": "infection_rumor",
    "active_disease_focus": "disease_hot_spot",
    "disease_area_expansion": "disease_zones_expand",
}
_OTHER_SPELLING = re.compile(f"(?<![a-z])({'|'.join(OTHER_SPELLINGS)})(?![a-z])")
_LISTED_AT_MOST = 12


def normalise(text: str) -> str:
    """Turn `São Paulo` into `sao_paulo`."""
    snake = "_".join(re.findall("[a-z0-9]+", anyascii(text).lower()))
    return _OTHER_SPELLING.sub(lambda found: OTHER_SPELLINGS[found[0]], snake)


def nearest(text: str, names: Iterable[str], cutoff: float = 0.6) -> str:
    """The name most like the text, or an empty string if none is close."""
    return "".join(get_close_matches(text[:100], names, n=1, cutoff=cutoff))


def hint(text: str, names: Iterable[str]) -> str:
    """The end of an error message: the name that was probably meant, or a short list of choices."""
    choices = [name for name in names if name]
    if meant := nearest(text, choices):
        return f"; did you mean {meant!r}?"
    return f"; choose from {', '.join(choices)}" if 0 < len(choices) <= _LISTED_AT_MOST else ""


def lookup(
    text: object, names: Sequence[str], what: str, error: type[PandemicError] = OptionError
) -> int:
    """The index of a name, however it is typed. `what` is the noun for it in the error message."""
    name = normalise(text) if isinstance(text, str) else ""
    if not name or name not in names:
        if text is None:
            raise error(f"unknown {what}: the value is empty{hint(name, names)}")
        parts = text.split(",") if isinstance(text, str) else []
        if len(parts) > 1 and all(normalise(part) in names for part in parts):
            raise error(
                f"unknown {what} {text!r:.60}: give one name, or where a list is allowed, "
                f"put it in brackets, as in [{text:.60}]"
            )
        raise error(f"unknown {what} {text!r:.60}{hint(name, names)}")
    return names.index(name)


def with_renamed_keys(data: Any, rename: Callable[[Any], str], what: str) -> Any:
    """A mapping with each key renamed. Anything else is returned as it is, for a later check."""
    if not isinstance(data, Mapping):
        return data
    renamed: dict[str, Any] = {}
    for text, value in data.items():
        if (name := rename(text)) in renamed:
            raise OptionError(f"the {what} {name!r} is given twice")
        renamed[name] = value
    return renamed


def with_known_keys(data: Any, names: Sequence[str], what: str) -> Any:
    """A mapping with each key as it is spelled in `names`. An unknown key is an error."""
    return with_renamed_keys(data, lambda text: names[lookup(text, names, what)], what)


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in `1 card` or `2 cards`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"
