"""Every route of the Bio-Terrorist that fits what the players noticed, found by brute force.

It tries each move that the rulebook allows from each place, and keeps those that would have
looked the same. It shares nothing with the engine's trail, not even the map.
"""

from typing import NamedTuple

from secrecy.evidence import HIM, pawn_cities
from support.board import CITIES, COLOUR_OF, NEIGHBOURS

ACTIONS_PER_TURN = 2
MOVES_PER_TURN = 3

_HINTERLANDS = {
    "blue": ["chicago", "montreal", "essen", "st_petersburg"],
    "yellow": ["bogota", "buenos_aires", "kinshasa", "johannesburg"],
    "black": ["algiers", "cairo", "riyadh", "tehran", "delhi"],
    "red": ["bangkok", "beijing", "ho_chi_minh_city", "jakarta", "shanghai"],
}
_COLOUR_OF = COLOUR_OF | {f"hinterland_{colour}": colour for colour in _HINTERLANDS}


def map_of(options):
    """Each space, with those that it is linked to."""
    links = {city: [*NEIGHBOURS[city]] for city in CITIES}
    for colour, cities in _HINTERLANDS.items() if "hinterlands" in options.challenges else ():
        links[f"hinterland_{colour}"] = cities
        for city in cities:
            links[city].append(f"hinterland_{colour}")
    return links


class Place(NamedTuple):
    city: str | None  # None while he is captured
    actions: int = 0
    drives: int = 0


def _actions(links, city, pawns, card):
    """Each action other than a drive: its words, where it leaves him, and what the table shows."""
    yield ("draw",), city, "he draws"
    if city is None:
        yield ("escape", card), card, "he escapes"
        return
    if card not in (None, city):
        yield (f"direct {card}",), card, "an airport sighting"
    if card == city:
        for other in links:
            if other != city:
                yield ("charter", other), other, "an airport sighting"
    if city not in pawns:
        yield ("infect_locally",), city, f"a cube in {city}, and no card"
        yield ("infect_remotely", card), city, "a cube in the card's city"
        if card and _COLOUR_OF[card] == _COLOUR_OF[city]:
            yield ("sabotage", card), city, f"the station in {city} goes"


def moves(links, place, pawns, card=None):
    """Each move, with its next place and what is noticed of it. He is taken to hold `card`."""
    city, actions, drives = place
    if actions + drives == MOVES_PER_TURN:
        return
    for other in links.get(city, []):
        noticed = ("his pawn moves", other in pawns and other) if {city, other} & pawns else None
        yield (f"drive {other}",), Place(other, actions, drives + 1), noticed
    if actions < ACTIONS_PER_TURN:
        for words, other, deed in _actions(links, city, pawns, card):
            yield words, Place(other, actions + 1, drives), (deed, other in pawns and other)


def _with_sequel(route, move):
    """A discard follows its draw, and a line closes after its sabotage, before any drive."""
    after = 1 + max(index for index, (_, words) in enumerate(route) if "drive" not in words[0])
    return (*route[:after], (route[after - 1][0], move), *route[after:])


class Manhunt:
    """`routes` has one route, a tuple of (turn, move), for each place where he could be."""

    def __init__(self, links, random):
        self._links = links
        self._random = random
        self._true = None
        self._pawns = frozenset()
        self._turn = None  # while it is his
        self.routes = {}

    @property
    def cities(self):
        return {place.city for place in self.routes} - {None}

    def suspect(self, cities):
        self._keep((Place(city), ((0, (f"start {city}",)),)) for city in cities)

    def look(self, moment):
        """Take in the board at a prompt."""
        game, position = moment.game, moment.position
        him, self._pawns = position["bioterrorist"], pawn_cities(position)
        his_turn = game.turns if game.agent == HIM and game.turns else None
        if game.result is not None:
            his_turn = self._turn
        if his_turn != self._turn:
            self._keep((Place(place.city), route) for place, route in self.routes.items())
        if self.routes:
            self._see_pawn(him["city"])
        if his_turn != self._turn:
            self._true, self._turn = Place(him["city"]), his_turn
            self._drive_unseen()

    def _see_pawn(self, city):
        routes = self.routes.items()
        if city is None:
            # His pawn was taken from the board, or he is out of the game.
            self._keep((place._replace(city=None), route) for place, route in routes)
        elif city in self._pawns:
            self._keep((place, route) for place, route in routes if place.city == city)
        else:
            self._keep((place, route) for place, route in routes if place.city not in self._pawns)

    def notice(self, move):
        """Take in what the players notice of a whole move of his."""
        verb, *rest = " ".join(move).split()
        if verb == "start":
            self.suspect(self._links)
        elif verb in ("discard", "close"):
            self._keep((place, _with_sequel(route, move)) for place, route in self.routes.items())
        elif verb != "pass":
            self._follow(move, self._true.city if verb == "charter" else next(iter(rest), None))

    def _follow(self, move, card):
        possible = moves(self._links, self._true, self._pawns, card)
        real = {words: outcome for words, *outcome in possible}
        self._true, noticed = real[move]
        if noticed:
            self._keep(self._steps(card, noticed))
            self._drive_unseen()

    def _steps(self, card, noticed):
        return [
            (after, (*route, (self._turn, words)))
            for place, route in self.routes.items()
            for words, after, shown in moves(self._links, place, self._pawns, card)
            if shown == noticed
        ]

    def _drive_unseen(self):
        for _ in range(MOVES_PER_TURN if self._turn else 0):
            self._keep([*self.routes.items(), *self._steps(None, None)])

    def _keep(self, routes):
        """Where several routes lead to one place, any of them will do."""
        routes = list(routes)
        self._random.shuffle(routes)
        self.routes = dict(routes)


def manhunt(story, random):
    """Yield each moment of a story with the hunt as it stands then."""
    hunt = Manhunt(map_of(story.options), random)
    if story.start.position:
        hunt.suspect(story.start.position["bioterrorist"]["suspects"])
    finished = {}
    for pick in story.picks:
        if pick.agent == HIM and pick.ends_move:
            finished.setdefault(pick.moment + 1, []).append(pick.move)
    for index, moment in enumerate(story.moments):
        for move in finished.get(index, []):
            hunt.notice(move)
        hunt.look(moment)
        yield moment, hunt
