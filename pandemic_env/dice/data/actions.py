"""The action ids, in blocks. A block's constant is its first id.

An id always names the same thing, such as a region, and the prompt says what is done with it.
Blocks have spare ids, so that a new card moves no other id.
"""

from typing import Final

from mypy_extensions import i64

VERB: Final = 0
FLY: Final = 32
SAIL: Final = 38
TREAT: Final = 44
CLEAR: Final = 49
SAMPLE: Final = 54
REROLL: Final = 59
EVENT: Final = 91
FACE: Final = 115
REGION: Final = 147
COLOUR: Final = 153
ZONE: Final = 158
SEAT: Final = 164
ROLE: Final = 169
NUMBER: Final = 189
ACTIONS: Final = 192

BLOCKS: Final = {
    "verb": range(VERB, FLY),
    "fly": range(FLY, SAIL),
    "sail": range(SAIL, TREAT),
    "treat": range(TREAT, CLEAR),
    "clear": range(CLEAR, SAMPLE),
    "sample": range(SAMPLE, REROLL),
    "reroll": range(REROLL, EVENT),
    "event": range(EVENT, FACE),
    "face": range(FACE, REGION),
    "space": range(REGION, COLOUR),
    "colour": range(COLOUR, ZONE),
    "zone": range(ZONE, SEAT),
    "seat": range(SEAT, ROLE),
    "role": range(ROLE, NUMBER),
    "number": range(NUMBER, ACTIONS),
}

VERB_NAMES: Final[list[str]] = []
# What a move needs, by its first word. It explains refusals and documents the move.
NEEDS: Final = {
    "fly": "a Fly result, and one more for each Transportation Lockdown there",
    "sail": "a neighbouring region, a Sail result, and one more for each Lockdown there",
    "treat": "a Treat result, and a die of that colour in the pawn's region",
    "clear": "a Treat result, and a die of that colour in the Treatment Center",
    "sample": "a Collect Sample result, and a die of that uncured colour in the Treatment Center",
    "reroll": "an unspent die that shows that face",
    "event": "that card on show, the crosses for it and something for it to affect",
}


def _verb(name: str, needs: str) -> i64:
    VERB_NAMES.append(name)
    NEEDS[name] = needs
    return len(VERB_NAMES) - 1


PASS: Final = _verb("pass", "a step of the turn, a window or an offer")
WAIT: Final = _verb("wait", "a window")
DONE: Final = _verb("done", "a move that may stop here")
GIVE: Final = _verb("give", "the Give Samples step, and a player in the region who may hold them")
CURE: Final = _verb("cure", "the Try to Find a Cure step, and samples that could reach 13")
HELICOPTER: Final = _verb("helicopter", "a helicopter result, unspent or stored")
REQUISITION: Final = _verb("requisition", "a cross result, and a die in the pawn's region")
STORE: Final = _verb("store", "an unspent helicopter, dollar or Response Team")
PICK_UP: Final = _verb("pick_up", "a stored die, at the start of its owner's turn")
ARCHIVE: Final = _verb("archive", "a magnifier, and a die in the Center that matches a sample")
TAKE: Final = _verb("take", "the Epidemiologist, and samples that may leave a player in her region")
TREAT_NEARBY: Final = _verb(
    "treat_nearby", "the Field Director, a Treat result, and a die next door"
)
SUMMON: Final = _verb("summon", "the Field Director's turn, and a pawn in a neighbouring region")
ESTABLISH: Final = _verb("establish", "an Operations Center result")
SHUTTLE: Final = _verb("shuttle", "an Operations Center in another region")
REDEPLOY: Final = _verb("redeploy", "the Quarantine Specialist, just before her Infect step")
DOLLAR: Final = _verb("dollar", "a stored dollar, and dice just drawn")
RESPONSE_TEAM: Final = _verb("response_team", "a stored Response Team, and dice just drawn")
REROLL_ZONE: Final = _verb("reroll_zone", "a cross on the CDC, and a Hot Zone die in the region")
EVACUATE: Final = _verb("evacuate", "an Evacuation die in the pawn's region")
ITSELF: Final = _verb("itself", "an Evacuation that is choosing what to move")
ISOLATE: Final = _verb("isolate", "a biohazard just rolled, and an Isolation Ward in the region")
HAZARD: Final = _verb("hazard", "a cure roll that fell short, and Hazardous Samples in the region")
