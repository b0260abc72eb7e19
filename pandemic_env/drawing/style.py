"""The colours of the pictures, and how names are written in them."""

INK = "#1d2733"
MUTED = "#55616e"
RULE = "#c3cad1"
PAPER = "#eef0f2"
WHITE = "#ffffff"
SEA = "#dcebf3"
LAND = "#f8f4e6"
COAST = "#b4c6cd"
LINK = "#7f8e9b"
GOOD, GOOD_TINT = "#176b3f", "#dcf1e2"
BAD, BAD_TINT = "#a8231b", "#fbe0dc"
EVENT_TINT = "#d6f1ef"

# By disease: blue, yellow, black, red and purple.
SOLID = ("#1f6fd0", "#f4c320", "#2a2d33", "#dc3a30", "#8d45c4")
TINT = ("#cfe2fa", "#fdf1bd", "#d5d7db", "#fbd5d1", "#e8d7f6")
EDGE = ("#134a8f", "#7d6000", "#101215", "#94201a", "#5b2585")
ON_SOLID = (WHITE, INK, WHITE, WHITE, WHITE)

# By seat, or by team. All are light enough for dark letters, and none is a disease's colour.
PAWNS = ("#7fdcc6", "#ffb877", "#f9b4da", "#bfe27c", "#d9c3a3", "#c8d0e0")

# The colours of large areas, which a GIF's palette holds exactly.
FILLS = (INK, PAPER, WHITE, SEA, LAND, GOOD_TINT, BAD_TINT, EVENT_TINT, *SOLID, *TINT, *PAWNS)

_SPELLINGS = {
    "bogota": "Bogotá",
    "cdc": "CDC",
    "cdc_planes_grounded": "CDC Planes Grounded",
    "montreal": "Montréal",
    "re_examined_research": "Re-Examined Research",
    "sao_paulo": "São Paulo",
    "st_petersburg": "St. Petersburg",
}
_SMALL_WORDS = {"and", "of", "or", "to"}
_LONGEST_NAME = 40  # a components file can give an Event a name of any length


def titled(name: str) -> str:
    """Turn `new_york` into `New York`."""
    words = [word if word in _SMALL_WORDS else word.capitalize() for word in name.split("_")]
    return clipped(_SPELLINGS.get(name, " ".join(words)), _LONGEST_NAME)


def clipped(text: str, longest: int) -> str:
    """A user's text as one line of limited length."""
    line = " ".join(text.split())
    return line if len(line) <= longest else line[: longest - 1] + "…"


def spoken(name: str) -> str:
    """Turn `hand_limit` into `hand limit`."""
    return name.replace("_", " ")


def initials(role: str) -> str:
    """Two letters, which differ for all the roles of a game."""
    first, _, second = role.partition("_")
    return (first[0] + second[0]).upper() if second else first[:2].capitalize()
