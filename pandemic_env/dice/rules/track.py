"""Biohazards, the infection track and epidemics."""

from typing import final

from mypy_extensions import i64

from pandemic_env.core import tally
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions
from pandemic_env.dice.data.world import ISOLATION_WARD
from pandemic_env.dice.rules import display, hand, hot_zones, kinds
from pandemic_env.dice.rules.infection import infect
from pandemic_env.dice.rules.kinds import Kind, register
from pandemic_env.dice.rules.questions import infection_rate, segment
from pandemic_env.dice.rules.state import LOST_TO_TRACK, State


def advance_marker(s: State, spaces: i64) -> None:
    """Move the infection marker. Each segment entered brings an epidemic, at its own rate."""
    before = segment(s)
    s.marker = min(s.marker + spaces, len(s.variant.track))
    s.note("the infection marker moves to {number}", item=s.marker)
    if s.marker == len(s.variant.track):
        s.end(LOST_TO_TRACK)
        return
    for entered in range(segment(s), before, -1):
        s.push(kinds.EPIDEMIC, s.active).number = entered


@final
class Biohazards(Kind):
    """Resolve the biohazards just rolled, once Isolation Wards have had the chance to reroll."""

    def run(self, s: State, f: Frame) -> bool:
        if s.turn.biohazards and tally.number(s.here().zones, ISOLATION_WARD):
            return True
        self.answer(s, f, actions.PASS)
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        out.add(actions.ISOLATE)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        turn = s.turn
        if action == actions.ISOLATE:
            turn.biohazards -= 1
            hand.roll_one(s, s.player())
            hot_zones.reroll(s, s.here(), ISOLATION_WARD)
            return
        s.pop()
        ignored = min(turn.biohazards_to_ignore, turn.biohazards)
        spaces = turn.biohazards - ignored
        turn.biohazards_to_ignore, turn.biohazards = turn.biohazards_to_ignore - ignored, 0
        for _each in range(ignored):
            s.note("a biohazard is ignored")
        if spaces:
            advance_marker(s, spaces)


@final
class Epidemic(Kind):
    """Offer the Events, and then roll the Treatment Center's dice with new ones from the bag.

    `f.number` is the segment entered. `f.step` is 0 while Events are offered, and 1 once the dice
    are being rolled.
    """

    def run(self, s: State, f: Frame) -> bool:
        if f.step == 0:
            _take_earliest_segment(s, f)
            if display.buyable(s):
                return True
            self.answer(s, f, actions.PASS)
            return False
        s.pop()
        if s.track_zones:
            s.track_zones -= 1
            hot_zones.add_zone(s, s.here(), hot_zones.roll_zone(s))
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add(actions.PASS)
        out.add_set(actions.EVENT, display.buyable(s))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        if action != actions.PASS:
            s.push(kinds.PURCHASE, f.seat).number = action - actions.EVENT
            return
        f.step = 1
        s.note("an epidemic strikes")
        s.in_hand, s.center = s.center, 0
        infect(s, infection_rate(s, f.number))


def _take_earliest_segment(s: State, f: Frame) -> None:
    """Keep epidemics in the track's order, by giving `f` the earliest segment that is waiting.

    An Event bought before an epidemic may roll a biohazard, and so start the next epidemic first.
    """
    for other in s.stack:
        if other.kind == kinds.EPIDEMIC and other.step == 0 and other.number < f.number:
            f.number, other.number = other.number, f.number


register(kinds.BIOHAZARDS, Biohazards())
register(kinds.EPIDEMIC, Epidemic())
