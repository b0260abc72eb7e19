"""The Lab challenge: samples, the four lab actions, free ones, and closing a line by Sabotage.

The cheaper cure is in `questions.cards_to_cure`, and the win when a colour never appeared is in
`player_deck.draw_cards`.
"""

from typing import Final, cast, final

from mypy_extensions import i64

from pandemic_env.board.data import actions, events, roles
from pandemic_env.board.data.cards import SAMPLE_MEMBER, card_of
from pandemic_env.board.data.lab import (
    CENTRIFUGE,
    DISHES,
    GROWTH,
    PLACE_NAMES,
    SAMPLE_DISHES,
    SEPARATOR,
)
from pandemic_env.board.data.world import ALL_CITIES, PURPLE, cities_of
from pandemic_env.board.rules import kinds, windows
from pandemic_env.board.rules.cubes import remove_cubes, run_out
from pandemic_env.board.rules.hands import discard, remove_card, show
from pandemic_env.board.rules.in_the_lab import lab_board
from pandemic_env.board.rules.in_the_lab.lab_board import lab_of
from pandemic_env.board.rules.kinds import (
    KINDS,
    Event,
    Move,
    Prompt,
    chosen_card,
    finish_action,
    offer_cards,
    register,
)
from pandemic_env.board.rules.lab_pieces import Line
from pandemic_env.board.rules.pieces import ACTIVE, Seat
from pandemic_env.board.rules.questions import at_station
from pandemic_env.board.rules.state import ACTIONS, LAB_BONUS, State
from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, has, lowest, members
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers

LAB_VERBS: Final = (
    bit(actions.CHARACTERIZE) | bit(actions.PROCESS) | bit(actions.TEST) | bit(actions.SEQUENCE)
)
_LINE: Final = actions.NUMBER + DISHES  # the id of the first research line


def _cards_of_colour(colour: i64) -> i64:
    return cities_of(colour) | bit(SAMPLE_MEMBER + colour)


def _play_card(s: State, f: Frame) -> None:
    """Take the card in `f.cards` from the hand. A City card goes on the lab board."""
    if f.cards & ALL_CITIES:
        remove_card(s.seats[f.seat], lowest(f.cards))
    else:
        discard(s, s.seats[f.seat], card_of(lowest(f.cards)))


class LabMove(Move):
    """A move on the lab board, whose number ids name the dishes and then the research lines.

    `f.number` is 0 until a dish or a line is picked, and then its index in PLACE_NAMES plus 1.
    """

    def __init__(self) -> None:
        super().__init__()
        self.numbers = PLACE_NAMES

    def possible(self, s: State, seat: Seat) -> bool:
        """Whether the seat could make this move if it were at a research station."""
        return True

    def available(self, s: State, seat: Seat) -> bool:
        return at_station(s, seat) and self.possible(s, seat)

    def line(self, s: State, f: Frame) -> Line:
        return lab_of(s).lines[f.number - 1 - DISHES]


@final
class TakeSample(LabMove):
    """Pick the sample dish for one of the cubes of `f.colour` just treated, or `done`."""

    def __init__(self) -> None:
        super().__init__()
        self.may_pause = True

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.NUMBER, SAMPLE_DISHES)
        out.add(actions.DONE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        if action != actions.DONE:
            dish = action - actions.NUMBER
            s.diseases[f.colour].supply -= 1
            lab_of(s).set_dish(dish, lab_of(s).dishes[dish] + tally.of(f.colour))


@final
class Characterize(LabMove):
    """Pick the line, the card, and the colour, which can be purple if the city has purple cubes."""

    def possible(self, s: State, seat: Seat) -> bool:
        return any(self._cards(s, line, seat.cards_and_samples()) for line in lab_of(s).lines)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        held = s.seats[f.seat].cards_and_samples()
        if f.number == 0:
            for index, line in enumerate(lab_of(s).lines):
                if self._cards(s, line, held):
                    out.add(_LINE + index)
        elif f.cards == 0:
            offer_cards(self._cards(s, self.line(s, f), held), out)
        else:
            for disease in s.diseases:
                if self._cards_for(s, self.line(s, f), disease.colour) & f.cards:
                    out.add(actions.COLOUR + disease.colour)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.number == 0:
            f.number = action - actions.NUMBER + 1
        elif f.cards == 0:
            f.cards = chosen_card(action)
            show(s, s.seats[f.seat], action - actions.CARD)
        else:
            finish_action(s)
            _play_card(s, f)
            self._characterize(s, self.line(s, f), lowest(f.cards), action - actions.COLOUR)

    def _characterize(self, s: State, line: Line, card: i64, colour: i64) -> None:
        for other in lab_of(s).lines:
            if other.colour == colour:
                s.note("the other research line for {colour} is closed", colour=colour)
                lab_board.close_line(s, lab_of(s), other)
        line.colour = colour
        line.characterized = card
        line.open = s.variant.printed.sequences[line.sequence].spots(colour)

    def _cards(self, s: State, line: Line, held: i64) -> i64:
        cards: i64 = 0
        for disease in s.diseases:
            cards |= self._cards_for(s, line, disease.colour)
        return cards & held

    def _cards_for(self, s: State, line: Line, colour: i64) -> i64:
        if line.sequence == NONE or line.colour != NONE or s.diseases[colour].status != ACTIVE:
            return 0
        if not has(s.variant.printed.sequences[line.sequence].vials, colour):
            return 0
        return s.diseases[PURPLE].infected if colour == PURPLE else _cards_of_colour(colour)


@final
class ProcessSample(LabMove):
    """Pick the dish, where its cubes go, and for the centrifuge the colour that is kept.

    `f.step` is 1 once the centrifuge is picked. Before any of this, the player may pick `purple`,
    which sets `f.colour`, and a sample dish, to put the Superbug's spare cube there.
    """

    def possible(self, s: State, seat: Seat) -> bool:
        return lab_of(s).spare_purple or self._sources(s) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        if f.colour == PURPLE:
            out.add_set(actions.NUMBER, SAMPLE_DISHES)
        elif f.number == 0:
            out.add_set(actions.NUMBER, self._sources(s))
            if lab_of(s).spare_purple:
                out.add(actions.COLOUR + PURPLE)
        elif f.step == 0:
            out.add_set(actions.NUMBER, self._destinations(s, f.number - 1))
        else:
            out.add_set(actions.COLOUR, tally.kinds(lab_of(s).dishes[f.number - 1]))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.colour == PURPLE:
            f.colour, lab_of(s).spare_purple = NONE, False
            _move_to_dish(s, action - actions.NUMBER, tally.of(PURPLE), tally.of(PURPLE))
        elif f.number == 0 and action < actions.NUMBER:
            f.colour = PURPLE
        elif f.number == 0:
            f.number = action - actions.NUMBER + 1
        elif action == actions.NUMBER + CENTRIFUGE:
            f.step = 1
        else:
            finish_action(s)
            cubes: i64 = lab_of(s).dishes[f.number - 1]
            lab_of(s).set_dish(f.number - 1, 0)
            if action >= _LINE:
                _move_to_line(s, f.seat, action - _LINE, cubes)
            elif f.step:
                colour = action - actions.COLOUR
                _move_to_dish(s, CENTRIFUGE, cubes, tally.of(colour, tally.number(cubes, colour)))
            elif action == actions.NUMBER + SEPARATOR:
                _move_to_dish(s, SEPARATOR, cubes, tally.one_of_each(tally.kinds(cubes)))
            else:
                _grow(s, cubes)

    def _sources(self, s: State) -> i64:
        dishes: i64 = 0
        for dish in range(i64(DISHES)):
            if lab_of(s).dishes[dish] and self._destinations(s, dish):
                dishes |= bit(dish)
        return dishes

    def _destinations(self, s: State, dish: i64) -> i64:
        """The dishes and lines that the lab board's arrows lead to from this dish."""
        if has(SAMPLE_DISHES, dish):
            return bit(CENTRIFUGE) | bit(SEPARATOR)
        places: i64 = 0 if dish == GROWTH else bit(GROWTH)
        for index, line in enumerate(lab_of(s).lines):
            if line.colour != NONE:
                places |= bit(DISHES + index)
        return places


def _move_to_dish(s: State, dish: i64, cubes: i64, kept: i64) -> None:
    lab_board.return_cubes(s, cubes - kept)
    lab_of(s).set_dish(dish, lab_of(s).dishes[dish] + kept)


def _grow(s: State, cubes: i64) -> None:
    """Double the cubes from the supply, and put them in the growth dish."""
    for disease in s.diseases:
        wanted = tally.number(cubes, disease.colour)
        grown = min(wanted, disease.supply)
        disease.supply -= grown
        cubes += tally.of(disease.colour, grown)
        if grown < wanted:
            run_out(s, disease, for_the_board=False)
    _move_to_dish(s, GROWTH, cubes, cubes)


def _move_to_line(s: State, seat: i64, index: i64, cubes: i64) -> None:
    lab_of(s).loose = lab_board.fill_matching_spots(lab_of(s).lines[index], cubes)
    s.push(kinds.FILL_SPOTS, seat).number = DISHES + index + 1


@final
class FillSpots(LabMove):
    """Pick, from the cubes left over, one for each spot of an eradicated colour."""

    def run(self, s: State, f: Frame) -> bool:
        lab = lab_of(s)
        if lab.loose and lab_board.wild_spots(s, self.line(s, f)):
            return True
        s.pop()
        lab_board.return_cubes(s, lab.loose)
        lab.loose = 0
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        loose = lab_of(s).loose
        out.add_set(actions.COLOUR, tally.kinds(loose))
        out.indifferent = tally.total(loose) <= tally.total(
            lab_board.wild_spots(s, self.line(s, f))
        )

    def answer(self, s: State, f: Frame, action: i64) -> None:
        line = self.line(s, f)
        line.open -= tally.of(lowest(tally.kinds(lab_board.wild_spots(s, line))))
        line.cubes += tally.of(action - actions.COLOUR)
        lab_of(s).loose -= tally.of(action - actions.COLOUR)


@final
class TestCure(LabMove):
    """Pick the line, the card, and a city to lose a cube of the cure's colour, if any has one."""

    def possible(self, s: State, seat: Seat) -> bool:
        return any(self._cards(s, line) & seat.cards_and_samples() for line in lab_of(s).lines)

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        held = s.seats[f.seat].cards_and_samples()
        if f.number == 0:
            for index, line in enumerate(lab_of(s).lines):
                if self._cards(s, line) & held:
                    out.add(_LINE + index)
        elif f.cards == 0:
            offer_cards(self._cards(s, self.line(s, f)) & held, out)
        else:
            out.add_set(actions.SPACE, s.diseases[f.colour].infected)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if f.number == 0:
            f.number = action - actions.NUMBER + 1
            f.colour = self.line(s, f).colour
        elif f.cards == 0:
            f.cards = chosen_card(action)
            show(s, s.seats[f.seat], action - actions.CARD)
            if s.diseases[f.colour].infected == 0:
                self._test(s, f)
        else:
            self._test(s, f)
            remove_cubes(s, s.diseases[f.colour], action - actions.SPACE, 1)

    def _test(self, s: State, f: Frame) -> None:
        finish_action(s)
        _play_card(s, f)
        self.line(s, f).tested = lowest(f.cards)

    def _cards(self, s: State, line: Line) -> i64:
        if line.cubes == 0 or line.tested != NONE:
            return 0
        if line.colour != PURPLE:
            return _cards_of_colour(line.colour)
        return s.diseases[PURPLE].infected if s.variant.major_purple else ALL_CITIES


@final
class SequenceDisease(LabMove):
    """Draw a Sequence card. Pick the line that gets it, or `done` to discard it."""

    def __init__(self) -> None:
        super().__init__()
        self.may_pause = True

    def run(self, s: State, f: Frame) -> bool:
        if lab_of(s).drawn == NONE:
            lab_of(s).drawn = lab_board.draw_sequence(s, lab_of(s))
        return True

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        lines = lab_board.open_lines(lab_of(s))
        built = count(s.stations) + count(s.factories())
        out.add_set(_LINE, 0b11 if count(lines) < built else lines)
        out.add(actions.DONE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        finish_action(s)
        lab = lab_of(s)
        card, lab.drawn = lab.drawn, NONE
        if action == actions.DONE:
            lab.discards |= bit(card)
            return
        line = lab.lines[action - _LINE]
        sequence = s.variant.printed.sequences[card]
        if line.colour != NONE and has(sequence.vials, line.colour):
            lab.discards |= bit(line.sequence)
            cubes, line.cubes, line.open = line.cubes, 0, sequence.spots(line.colour)
            _move_to_line(s, f.seat, action - _LINE, cubes)
        elif line.sequence != NONE:
            lab_board.close_line(s, lab, line)
        line.sequence = card


def _possible_verbs(s: State, seat: Seat, verbs: i64) -> i64:
    for verb in members(verbs):
        if not cast(LabMove, KINDS[verb]).possible(s, seat):
            verbs &= ~bit(verb)
    return verbs


@final
class BonusLabAction(Prompt):
    """Pick the free lab action for building a station. The builder needn't be at a station."""

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        out.add_set(actions.VERB, _possible_verbs(s, s.seats[f.seat], LAB_VERBS))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        if action != actions.PASS:
            s.push(action, f.seat).free = True


@final
class RoleLabAction(Event):
    """The Local Liaison's, the Epidemiologist's and the Researcher's free lab action."""

    def available(self, s: State, seat: Seat) -> bool:
        if s.lab is None or seat.index != s.active or s.phase != ACTIONS or s.used & LAB_BONUS:
            return False
        return at_station(s, seat) and self._verbs(s, seat) != 0

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.VERB, self._verbs(s, s.seats[f.seat]))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        s.pop()
        s.used |= LAB_BONUS
        s.push(action, f.seat).free = True

    def _verbs(self, s: State, seat: Seat) -> i64:
        if seat.role == roles.LOCAL_LIAISON:
            return _possible_verbs(s, seat, bit(actions.CHARACTERIZE) | bit(actions.TEST))
        verb = actions.PROCESS if seat.role == roles.EPIDEMIOLOGIST else actions.SEQUENCE
        return _possible_verbs(s, seat, bit(verb))


@final
class CloseLine(Prompt):
    """After Sabotage, the Bio-Terrorist closes research lines until each has a station."""

    def __init__(self) -> None:
        super().__init__()
        self.numbers = [f"close {name}" if "line" in name else "" for name in PLACE_NAMES]

    def run(self, s: State, f: Frame) -> bool:
        if count(lab_board.open_lines(lab_of(s))) > count(s.stations):
            return True
        s.pop()
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(_LINE, lab_board.open_lines(lab_of(s)))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        lab_board.close_line(s, lab_of(s), lab_of(s).lines[action - _LINE])


register(kinds.TAKE_SAMPLE, TakeSample())
register(actions.CHARACTERIZE, Characterize())
register(actions.PROCESS, ProcessSample())
register(kinds.FILL_SPOTS, FillSpots())
register(actions.TEST, TestCure())
register(actions.SEQUENCE, SequenceDisease())
register(kinds.BONUS_LAB_ACTION, BonusLabAction())
register(kinds.CLOSE_LINE, CloseLine())
for _role in (roles.LOCAL_LIAISON, roles.EPIDEMIOLOGIST, roles.RESEARCHER):
    windows.register_power(
        _role, events.LAB_BONUS, RoleLabAction(windows.FREE_ACTION, windows.FREE_ACTION)
    )
