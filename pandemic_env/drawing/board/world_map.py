"""The map, and the pieces on it. Each space keeps its pieces inside a cell of its own."""

from functools import cache, lru_cache

from pandemic_env.board.data.world import CITIES, MAIN_BOARD, NOWHERE, colour_of
from pandemic_env.board.rules.questions import quarantine_markers, stations_in_game
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import count, has, members
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, box, column, fit, framed, label, over, row, words
from pandemic_env.drawing.board import pieces
from pandemic_env.drawing.board.atlas import CROSSINGS, HEIGHT, PLACES, WIDTH, outlines
from pandemic_env.drawing.shapes import Box, Group, Path, Point, Shape, group
from pandemic_env.drawing.tokens import PawnShape, mark, pawn, tag

# How far a cell extends from its space's centre: to each side, up and down. Pawns go above the
# centre, markers to its left, cubes to its right, and the name below.
REACH, ABOVE, BELOW = 54, 41, 33
_NODE = 22
_BESIDE = _NODE / 2 + 2
_CUBE = 13
_MOST_ROWS = 2  # more colours than this are shown as numbers
_MOST_ABOVE = 5  # of pawns and markers in a row; any more, and the pawns are tags in two rows
_MOST_BESIDE = 2  # markers; the rest go above, ahead of the pawns


def _line(start: Point, end: Point) -> Path:
    return Path((start, end), None, style.LINK, 1.8)


def _links() -> list[Shape]:
    crossing = [{west, east} for west, _, east, _ in CROSSINGS]
    return [
        _line(PLACES[city], PLACES[other])
        for city in range(CITIES)
        for other in members(MAIN_BOARD.links[city])
        if city < other and {city, other} not in crossing
    ]


def _pacific_links() -> list[Shape]:
    shapes: list[Shape] = []
    for west, left, east, right in CROSSINGS:
        for city, other, side, y in [(west, east, 0, left), (east, west, 1, right)]:
            sign = fit([words(f"to {pieces.space_name(other)}", 12, style.MUTED)], 62, 32, 3, side)
            above = y < PLACES[city][1]
            shapes.append(_line(PLACES[city], (side * WIDTH, y)))
            shapes.append(sign.at(4 + side * (WIDTH - 8), y, side, above))
    return shapes


@cache
def _earth() -> Group:
    lands = [Path(ring, style.LAND, style.COAST) for ring in outlines("lands")]
    seas = [Path(ring, style.SEA, style.COAST) for ring in outlines("seas")]
    return group(Box(WIDTH, HEIGHT, style.SEA), *lands, *seas, *_links(), *_pacific_links())


def _space(space: int, to_hinterland: bool) -> Group:
    node = mark(colour_of(space), _NODE, "H" if to_hinterland else "", hollow=True)
    name = framed(label(pieces.space_name(space), 14), style.WHITE, x=3, y=0)
    plate = box(2 * REACH + 40, ABOVE + BELOW + 6, style.WHITE, style.LINK, 1.5, 10)
    ground = [plate.at(0, -ABOVE - 3, 0.5)] if space >= CITIES else []
    x, y = PLACES[space]
    return group(*ground, node.at(0, 0, 0.5, 0.5), name.at(0, BELOW - 1, 0.5, 1), x=x, y=y)


@lru_cache(maxsize=8)
def _backdrop(spaces: int, to_hinterlands: int) -> Group:
    return group(_earth(), *[_space(at, has(to_hinterlands, at)) for at in members(spaces)])


def map_backdrop(s: State) -> Group:
    """The map without pieces. An H marks each Hinterland, and each city that is linked to one."""
    world = s.variant.map
    hinterlands = world.spaces >> CITIES << CITIES
    return _backdrop(world.spaces, hinterlands | world.linked_to(hinterlands))


def _pawns(s: State, space: int, shape: PawnShape) -> list[Block]:
    found = [pieces.player_pawn(s, seat, shape) for seat in s.seats if seat.city == space]
    if s.bioterrorist is not None:
        if s.bioterrorist.city == space:
            found.append(pieces.bioterrorist_pawn(s, shape))
        elif has(s.bioterrorist.suspects, space):
            found.append(pieces.suspect())
    return found


def _markers(s: State, space: int) -> list[Block]:
    found = [pieces.station(team.index) for team in s.teams if team.station == space]
    if has(s.stations, space):
        found.append(pieces.station())
    if s.vaccines is not None and has(s.vaccines.factories, space):
        found.append(pieces.factory(str(s.vaccines.doses[space])))
    if has(s.quarantined, space):
        found.append(pieces.quarantine("2" if has(s.doubly_quarantined, space) else "1"))
    if s.emergency_deck is not None and s.emergency_deck.patient_zero == space:
        found.append(pieces.patient_zero())
    return found


def _above(s: State, space: int, markers: list[Block]) -> list[Block]:
    pawns = _pawns(s, space, pawn)
    if len(markers) + len(pawns) <= _MOST_ABOVE:
        return markers + pawns
    tags = _pawns(s, space, tag)
    return markers + [column(tags[at : at + 2], 0, 0.5) for at in range(0, len(tags), 2)]


@cache
def _cubes(numbers: tuple[int, ...]) -> Block:
    present = [(colour, number) for colour, number in enumerate(numbers) if number]
    if len(present) <= _MOST_ROWS:
        return column([row([mark(colour, _CUBE)] * number, 1) for colour, number in present], 1)
    badges = [mark(colour, 14.5, str(number)) for colour, number in present]
    return fit([badges], REACH - _BESIDE + 3, 29, gap=0)


@lru_cache(maxsize=2048)
def _cell(above: tuple[Block, ...], beside: tuple[Block, ...], cubes: tuple[int, ...]) -> Group:
    top = fit([[row(above, 0)]], 2 * REACH, ABOVE - _BESIDE)
    left = fit([[row(beside, 2)]], REACH - _BESIDE, 2 * _BESIDE)
    return group(
        top.at(0, -_BESIDE - 1, 0.5, 1),
        left.at(-_BESIDE, 0, 1, 0.5),
        _cubes(cubes).at(_BESIDE, 0, 0, 0.5),
    )


def map_pieces(s: State) -> Group:
    cells = []
    for space in members(s.variant.map.spaces):
        cubes = tuple(disease.cubes(space) for disease in s.diseases)
        markers = _markers(s, space)
        above, beside = _above(s, space, markers[_MOST_BESIDE:]), markers[:_MOST_BESIDE]
        if above or beside or any(cubes):
            x, y = PLACES[space]
            cells.append(group(_cell(tuple(above), tuple(beside), cubes), x=x, y=y))
    return group(*cells, _legend(tuple(_legend_entries(s))).at(8, HEIGHT - 8, 0, 1))


def _legend_entries(s: State) -> list[tuple[Block, str]]:
    """The pieces of this game, and how many are left in the supply."""
    stations = stations_in_game(s) - count(s.stations)
    entries = [(mark(0, 20, hollow=True), "City"), (mark(0, _CUBE), "Cube")]
    entries.append((pieces.station(), f"Station, {stations} left"))
    if s.teams:
        entries.append((pieces.station(0), "A team's station"))
    if s.variant.quarantines:
        markers = max(0, quarantine_markers(s) - count(s.quarantined))
        entries.append((pieces.quarantine("2"), f"Quarantine, {markers} left"))
    if s.vaccines is not None:
        entries.append((pieces.factory("n"), f"Factory's doses, {s.vaccines.supply} left"))
    if s.variant.hinterlands:
        entries.append((mark(0, 20, "H", hollow=True), "Linked to Hinterlands"))
    if s.bioterrorist is not None:
        entries.append((pieces.suspect(), "Bio-Terrorist may be here"))
    if s.emergency_deck is not None and s.emergency_deck.patient_zero != NOWHERE:
        entries.append((pieces.patient_zero(), "Patient Zero"))
    return entries


@lru_cache(maxsize=256)
def _legend(entries: tuple[tuple[Block, str], ...]) -> Block:
    lines = [row([over(box(24, 24, None), sign), label(text, 13)], 6) for sign, text in entries]
    return framed(column(lines, 2), style.WHITE, style.RULE, x=8, y=6)
