"""The parts of an observation that On the Brink and In the Lab fill in."""

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_env.board.data import teams
from pandemic_env.board.data.cards import EPIDEMIC, FIRST_STRAIN_CARD
from pandemic_env.board.data.lab import DISHES, LINES
from pandemic_env.board.data.world import COLOURS, NOWHERE, SPACES
from pandemic_env.board.rules.infection_deck import memory_of_viewer
from pandemic_env.board.rules.lab_pieces import Lab, Line
from pandemic_env.board.rules.pieces import BioterroristSeat
from pandemic_env.board.rules.questions import closed_spaces
from pandemic_env.board.rules.state import State
from pandemic_env.board.views import tensors as t
from pandemic_env.core.bits import count
from pandemic_env.core.frames import NONE
from pandemic_env.core.writer import Writer


def encode_expansions(s: State, viewer: i64, out: Writer) -> None:
    if s.variant.virulent_strain:
        _strain(s, out)
    if s.bioterrorist is not None:
        _bioterrorist(s, s.bioterrorist, viewer, out)
    if s.lab is not None:
        _lab(s, s.lab, out)
    if s.variant.teams:
        _teams(s, viewer, out)
    if s.discarded_bonus:
        out.put_tally(t.SPENT_BONUS, s.discarded_bonus)
    if s.retired_roles:
        out.put_set(t.RETIRED_ROLES, s.retired_roles)


def _strain(s: State, out: Writer) -> None:
    if s.strain != NONE:
        out.put(t.STRAIN + s.strain)
    out.put_set(t.STRAIN_CARDS, s.strain_cards)
    for card in s.unresolved:
        if card != EPIDEMIC:
            out.put(t.STRAIN_CARDS + card - FIRST_STRAIN_CARD, 2)
    out.put(t.STRAIN_DRAWN, int(s.strain_drawn))
    out.put_set(t.CLOSED, closed_spaces(s))


def _bioterrorist(s: State, bioterrorist: BioterroristSeat, viewer: i64, out: Writer) -> None:
    out.put(t.IS_BIOTERRORIST, int(viewer == bioterrorist.index))
    out.put(t.CAPTURED, int(bioterrorist.captured))
    out.put(t.SPOTTED, int(bioterrorist.spotted))
    out.put(t.BIOTERRORIST_CARDS, bioterrorist.hand_size)
    out.put(t.BIOTERRORIST_ACTIONS, bioterrorist.actions)
    out.put(t.BIOTERRORIST_DRIVES, bioterrorist.drives)
    if bioterrorist.city != NOWHERE:
        out.put(t.BIOTERRORIST_CITY + bioterrorist.city)
    out.put_set(t.SUSPECTS, bioterrorist.suspects)
    certain = bioterrorist.cards
    if certain == 0:
        held = memory_of_viewer(s, viewer).held
        for index in range(i64(len(held))):
            cards = held[index] & s.infection_unseen
            out.put_set(t.BIOTERRORIST_HAND, cards)
            if count(cards) == _places_within(s, held, cards):
                certain |= cards
    out.put_set(t.BIOTERRORIST_HAND, certain, 2)


def _places_within(s: State, held: vec[i64], cards: i64) -> i64:
    """How many cards of the Bio-Terrorist's hand must be among these."""
    return len([other for other in held if other & s.infection_unseen & ~cards == 0])


def _lab(s: State, lab: Lab, out: Writer) -> None:
    for dish in range(i64(DISHES)):
        out.put_tally(t.DISHES + dish * COLOURS, lab.dishes[dish])
    out.put_tally(t.LOOSE_CUBES, lab.loose)
    for row in range(i64(LINES)):
        _line(s, lab.lines[row], row, out)
    _sequence(s, lab.drawn, LINES, out)
    out.put_set(t.SEQUENCE_DECK, lab.face_down)
    out.put_set(t.NEVER_APPEARED, lab.absent)
    out.put(t.SPARE_PURPLE, int(lab.spare_purple))


def _line(s: State, line: Line, row: i64, out: Writer) -> None:
    _sequence(s, line.sequence, row, out)
    if line.colour != NONE:
        out.put(t.LINE_COLOURS + row * COLOURS + line.colour)
        out.put(t.LINE_TESTED + row, int(line.tested != NONE))
        out.put_tally(t.LINE_CUBES + row * COLOURS, line.cubes)
        out.put_tally(t.OPEN_SPOTS + row * COLOURS, line.open)
        out.put_set(t.LAB_CARDS, line.city_cards(), row + 1)


def _sequence(s: State, card: i64, row: i64, out: Writer) -> None:
    if card != NONE:
        sequence = s.variant.printed.sequences[card]
        out.put_set(t.VIALS + row * COLOURS, sequence.vials)
        out.put_tally(t.SPOTS + row * COLOURS, sequence.coloured)
        out.put(t.SPOTS + row * COLOURS + COLOURS - 1, sequence.gray)


def _teams(s: State, viewer: i64, out: Writer) -> None:
    for team in s.teams:
        row = (team.index - viewer // 2) % s.variant.teams
        if team.station != NOWHERE:
            out.put(t.TEAM_STATIONS + row * SPACES + team.station)
        out.put_set(t.AWARDS + row * teams.AWARDS, team.awards)
        out.put_set(t.GOALS + row * teams.GOALS, team.goals_seen)
        if team.goal != NONE:
            out.put(t.GOALS + row * teams.GOALS + team.goal, 2)
        if row == 0:
            out.put_set(t.DRAFT, team.roles_dealt)
            for order, role in enumerate(team.picks):
                out.put(t.DRAFT + role, 2 + order)
    for seat in s.seats:
        row = (seat.index - viewer) % s.variant.players
        out.put(t.RIVALS + row, int(s.are_rivals(viewer, seat.index)))
