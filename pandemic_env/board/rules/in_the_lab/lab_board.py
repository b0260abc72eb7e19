"""The lab board: drawing Sequence cards, and moving cubes on and off the research lines."""

from typing import cast

from mypy_extensions import i64

from pandemic_env.board.data.lab import SEQUENCE_CARDS, SEQUENCE_NAMES
from pandemic_env.board.data.world import PURPLE
from pandemic_env.board.rules import purposes
from pandemic_env.board.rules.lab_pieces import Lab, Line
from pandemic_env.board.rules.pieces import ERADICATED
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, members
from pandemic_env.core.frames import NONE


def lab_of(s: State) -> Lab:
    return cast(Lab, s.lab)


def set_up(s: State, lab: Lab) -> None:
    lab.discards = bit(SEQUENCE_CARDS) - 1
    lab.lines[0].sequence = draw_sequence(s, lab)
    if s.variant.superbug:
        lab.spare_purple = True
        s.diseases[PURPLE].supply -= 1
    for disease in s.diseases:
        if disease.infected == 0:
            lab.absent |= bit(disease.colour)


def draw_sequence(s: State, lab: Lab) -> i64:
    if lab.face_down == 0:
        lab.deck = bytes(s.chance.shuffle(purposes.SEQUENCE_DECK, members(lab.discards)))
        lab.face_down, lab.discards = lab.discards, 0
    card: i64 = lab.deck[-1]
    lab.deck = lab.deck[:-1]
    lab.face_down &= ~bit(card)
    s.note(f"the Sequence card is {SEQUENCE_NAMES[card]}")
    return card


def open_lines(lab: Lab) -> i64:
    """The set of lines that have a Sequence card."""
    lines: i64 = 0
    for index, line in enumerate(lab.lines):
        if line.sequence != NONE:
            lines |= bit(index)
    return lines


def return_cubes(s: State, cubes: i64) -> None:
    for disease in s.diseases:
        disease.supply += tally.number(cubes, disease.colour)


def close_line(s: State, lab: Lab, line: Line) -> None:
    lab.discards |= bit(line.sequence)
    s.discarded_cards |= line.city_cards()
    return_cubes(s, line.cubes)
    line.load(Line())


def renew_line(s: State, lab: Lab, cured: i64) -> None:
    """Open a new research line in place of the one that led to a cure."""
    for line in lab.lines:
        if line.colour == cured:
            close_line(s, lab, line)
            line.sequence = draw_sequence(s, lab)


def fill_matching_spots(line: Line, cubes: i64) -> i64:
    """Put cubes on the empty spots of their own colour, and return those that are left over."""
    for colour in members(tally.kinds(cubes)):
        placed = tally.of(colour, min(tally.number(cubes, colour), tally.number(line.open, colour)))
        line.open -= placed
        line.cubes += placed
        cubes -= placed
    return cubes


def wild_spots(s: State, line: Line) -> i64:
    """The empty spots of eradicated colours, which take any cube."""
    spots: i64 = 0
    for disease in s.diseases:
        if disease.status == ERADICATED:
            spots += tally.of(disease.colour, tally.number(line.open, disease.colour))
    return spots
