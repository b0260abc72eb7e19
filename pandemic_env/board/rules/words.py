"""The words for an action id."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.cards import PLAYER_CARD_NAMES
from pandemic_env.board.data.world import CITIES, CITY_NAMES, COLOUR_NAMES, SPACE_NAMES
from pandemic_env.board.rules.kinds import KINDS
from pandemic_env.board.rules.state import State
from pandemic_env.core.machine import names_of_ids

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


ACTION_NAMES: Final = names_of_ids(actions.ACTIONS, _BLOCK_WORDS)


def name_of(s: State, chooser: i64, action: i64) -> str:
    players = s.variant.players
    if actions.SEAT <= action < actions.SEAT + players:
        return s.variant.agents[(chooser + action - actions.SEAT) % players]
    if action >= actions.PURPLE_CARD:
        return s.variant.infection_names[CITIES + action - actions.PURPLE_CARD]
    if action >= actions.NUMBER and s.stack and s.stack[-1].seat == chooser:
        return KINDS[s.stack[-1].kind].number_word(s, action - actions.NUMBER)
    return ACTION_NAMES[action]
