"""The action ids, in blocks. A block's constant is its first id.

An id always names the same thing, such as a city, and the prompt says what is done with it. Blocks
have spare ids, so that a new card moves no other id.
"""

from typing import Final

from mypy_extensions import i64

VERB: Final = 0
DRIVE: Final = 56
DIRECT: Final = 108
SHUTTLE: Final = 156
TREAT: Final = 208
SPACE: Final = 216
CARD: Final = 268
EVENT: Final = 356
POWER: Final = 384
COLOUR: Final = 392
SEAT: Final = 400
ROLE: Final = 408
NUMBER: Final = 436
PURPLE_CARD: Final = 462
ACTIONS: Final = 464

BLOCKS: Final = {
    "verb": range(VERB, DRIVE),
    "drive": range(DRIVE, DIRECT),
    "direct": range(DIRECT, SHUTTLE),
    "shuttle": range(SHUTTLE, TREAT),
    "treat": range(TREAT, SPACE),
    "space": range(SPACE, CARD),
    "card": range(CARD, EVENT),
    "event": range(EVENT, POWER),
    "power": range(POWER, COLOUR),
    "colour": range(COLOUR, SEAT),
    "seat": range(SEAT, ROLE),
    "role": range(ROLE, NUMBER),
    "number": range(NUMBER, PURPLE_CARD),
    "purple_card": range(PURPLE_CARD, ACTIONS),
}

VERB_NAMES: Final[list[str]] = []
# What a move needs, by its first word. It explains refusals and documents the move.
NEEDS: Final = {
    "drive": "a link to that city, and no Government Interference where the pawn is",
    "direct": "that city's card, and planes that aren't grounded",
    "shuttle": "a station or a factory in both cities, and planes that aren't grounded",
    "treat": "a cube of that colour, not the Superbug's, in the pawn's city, and actions for it",
    "discard": "that card, in a hand that is over its limit",
    "acquire": "the Epidemiologist's own turn, once, and another pawn in her city",
    "return_sample": "a sample on the Field Operative's role card",
    "escort": "the Field Director, and a pawn in or next to his city, once in his turn",
    "lab_bonus": "a role with a free lab action, at a station, once among her actions",
    "first_response": "the First Responder, once straight after an Epidemic",
    "return_dose": "a dose on the role card, and a supply that could run short",
    "event": "that card, a moment that it allows and something for it to affect",
}


def _verb(name: str, needs: str) -> i64:
    VERB_NAMES.append(name)
    NEEDS[name] = needs
    return len(VERB_NAMES) - 1


PASS: Final = _verb("pass", "an action prompt or a window")
WAIT: Final = _verb("wait", "a window")
ACCEPT: Final = _verb("accept", "a request for a card that the seat holds")
REFUSE: Final = _verb("refuse", "a request")
DONE: Final = _verb("done", "a move that may stop here")
ANY: Final = _verb("any", "a request to a hidden hand that may give any card")
CHARTER: Final = _verb(
    "charter", "the card of the city that the pawn leaves, and planes that aren't grounded"
)
BUILD: Final = _verb("build", "the card of the pawn's city, and no station there")
GIVE: Final = _verb("give", "another pawn in the city, and that city's card")
TAKE: Final = _verb("take", "another pawn in the city, whose player has that city's card")
CURE: Final = _verb("cure", "a research station, and enough cards for an uncured disease")
RETRIEVE: Final = _verb("retrieve", "a Contingency Planner who stores none, and a discarded Event")
DISPATCH: Final = _verb("dispatch", "the Dispatcher or Special Orders, and a move for that pawn")
OPERATIONS_FLIGHT: Final = _verb(
    "operations_flight", "the Operations Expert at a station with a City card, once a turn"
)
ARCHIVE: Final = _verb("archive", "the Archivist, and his city's card in the discards, once a turn")
SAMPLE: Final = _verb("sample", "the Field Operative, and a cube in his city, once a turn")
SAMPLES: Final = _verb("samples", "a cure by the Field Operative with 3 samples of its colour")
CAPTURE: Final = _verb("capture", "the Bio-Terrorist, spotted in the pawn's city")
DRAW: Final = _verb("draw", "an action of the Bio-Terrorist, and an Infection card to draw")
INFECT_LOCALLY: Final = _verb(
    "infect_locally", "the Bio-Terrorist, hidden in a city that isn't protected, once a turn"
)
INFECT_REMOTELY: Final = _verb(
    "infect_remotely", "the Bio-Terrorist, hidden, with that city's card, once a turn"
)
SABOTAGE: Final = _verb(
    "sabotage", "the Bio-Terrorist, hidden at a station with a card of its colour, once a turn"
)
ESCAPE: Final = _verb("escape", "the Bio-Terrorist, captured, with that city's card")
TREAT_NEARBY: Final = _verb("treat_nearby", "the Field Director, and a cube in a connected city")
LIAISE: Final = _verb(
    "liaise",
    "the Local Liaison, a card of her city's colour and a pawn in that region, once a turn",
)
FLY: Final = _verb("fly", "the Pilot, and a city within 3 connections")
SUPPRESS: Final = _verb("suppress", "the Virologist, a City card, and a cube of its colour")
CHARACTERIZE: Final = _verb(
    "characterize", "a station, an uncharacterized line, and a card that matches one of its vials"
)
PROCESS: Final = _verb("process", "a station, and cubes in a dish that has somewhere to go")
TEST: Final = _verb("test", "a station, an untested line with a cube, and a card of its colour")
SEQUENCE: Final = _verb("sequence", "a station, in the Lab challenge")
REASSIGN: Final = _verb("reassign", "the CDC, and the player at a station")
EXCHANGE: Final = _verb(
    "exchange", "the CDC with a City card, and the player at a station with a card of its colour"
)
DRAW_PLAYER_CARD: Final = _verb("draw_card", "the CDC, and a card in the Player deck")
RESPOND: Final = _verb("respond", "a Regional Response Team card")
QUARANTINE: Final = _verb("quarantine", "Quarantines, and no marker in the pawn's city")
CORDON: Final = _verb("cordon", "the Colonel, and a City card")
RUSH: Final = _verb("rush", "the First Responder, and another city with a station or a factory")
PRESCRIBE: Final = _verb("prescribe", "the Pharmacist, and the card of a city that she could treat")
DISPENSE: Final = _verb("dispense", "the Pharmacist, and a cube of a cured disease")
VISIT: Final = _verb("visit", "the Veterinarian, at a station or a factory")
FACTORY: Final = _verb(
    "factory", "the Superbug's cure, a station in a city with no factory, and one to spare"
)
COLLECT: Final = _verb("collect", "a factory with a dose in the pawn's city")
DISTRIBUTE: Final = _verb("distribute", "a dose on the role card, and purple in the pawn's city")
