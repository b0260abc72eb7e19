"""The words for an action id."""

import operator
from typing import Any, Final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.cards import PLAYER_CARD_NAMES
from pandemic_env.board.data.world import CITIES, CITY_NAMES, COLOUR_NAMES, SPACE_NAMES
from pandemic_env.board.rules.kinds import KINDS
from pandemic_env.board.rules.state import State
from pandemic_env.errors import IllegalMoveError

_BLOCK_WORDS: Final = [
    (actions.VERB, "", actions.VERB_NAMES),
    (actions.DRIVE, "drive ", SPACE_NAMES),
    (actions.DIRECT, "direct ", CITY_NAMES),
    (actions.SHUTTLE, "shuttle ", SPACE_NAMES),
    (actions.TREAT, "treat ", COLOUR_NAMES),
    (actions.SPACE, "", SPACE_NAMES),
    (actions.CARD, "", PLAYER_CARD_NAMES[: actions.EVENT - actions.CARD]),
    (actions.EVENT, "event ", events.EVENTS.names),
    (actions.POWER, "", events.POWER_NAMES),
    (actions.COLOUR, "", COLOUR_NAMES),
    (actions.ROLE, "", roles.ROLES.names),
]


def _names() -> list[str]:
    names = [""] * actions.ACTIONS
    for first, verb, things in _BLOCK_WORDS:
        for index, thing in enumerate(things):
            if thing:
                names[first + index] = verb + thing
    return names


ACTION_NAMES: Final = _names()


def checked_id(action: Any) -> i64:
    if isinstance(action, bool):
        raise IllegalMoveError(f"an action is a whole number, not {action}")
    try:
        number = operator.index(action)
    except TypeError:
        raise IllegalMoveError(f"an action is a whole number, not {action!r:.60}") from None
    if not 0 <= number < actions.ACTIONS:
        raise IllegalMoveError(f"action {number} is outside 0 to {actions.ACTIONS - 1}")
    return number


def spell(s: State, chooser: i64, action: i64) -> str:
    """What an id says when this seat chooses it now. Empty for a spare id."""
    players = s.variant.players
    if actions.SEAT <= action < actions.SEAT + players:
        return s.variant.agents[(chooser + action - actions.SEAT) % players]
    if action >= actions.PURPLE_CARD:
        return s.variant.infection_names[CITIES + action - actions.PURPLE_CARD]
    name = ACTION_NAMES[action]
    if not s.stack or s.stack[-1].seat != chooser:
        return name
    kind = KINDS[s.stack[-1].kind]
    if action >= actions.NUMBER:
        return kind.number_word(s, action - actions.NUMBER)
    return name and f"{kind.lead(action)} {name}".strip()
