"""Who has won, each side's score, and the measure of progress behind the shaped rewards."""

from typing import Final

from mypy_extensions import i64

from pandemic_env.board.data import roles
from pandemic_env.board.data.world import OFF_BOARD, PURPLE, cities_of
from pandemic_env.board.rules.awards import prestige
from pandemic_env.board.rules.lab_pieces import Lab
from pandemic_env.board.rules.pieces import ACTIVE, ERADICATED, Seat
from pandemic_env.board.rules.questions import cards_to_cure
from pandemic_env.board.rules.state import LOST_TO_PURPLE_CUBES, State
from pandemic_env.core import tally
from pandemic_env.core.bits import count, lowest
from pandemic_env.core.frames import NONE
from pandemic_env.core.seats import BIOTERRORIST, EVERYONE, FIRST_TEAM

_CURE: Final = 200  # this and those below are the weights of `progress`
_ERADICATION: Final = 20
_CARDS_FOR_CURE: Final = 100
_RESEARCH: Final = 60
_AWARD: Final = 50
_OUTBREAK: Final = -20
_CUBE: Final = -2
_PURPLE_CUBE: Final = 30  # for the Bio-Terrorist
_CARD_LEFT: Final = -20  # this and those below are what `survival` adds
_FIRST_CUBE: Final = -2
_SECOND_CUBE: Final = -6
_THIRD_CUBE: Final = -12
_MORE_FOR_CURE: Final = 600
_MORE_FOR_CARDS: Final = 4  # times what `progress` counts for the best hand
_MEETING: Final = 7  # in halves of what `progress` would count for the card handed over
# In hundredths, the share of a meeting's worth that is left at each distance: 0.8 for each link.
_NEARNESS: Final = bytes([round(100 * 0.8**links) for links in range(32)])


def side_won(s: State, side: i64) -> bool:
    if side == BIOTERRORIST:
        return s.ending == LOST_TO_PURPLE_CUBES or (
            not s.is_won() and s.diseases[PURPLE].infected != 0
        )
    return s.is_won() and all(prestige(s, team) <= score(s, side) for team in s.teams)


def cures(s: State) -> i64:
    return len([disease for disease in s.diseases if disease.status != ACTIVE])


def score(s: State, side: i64) -> i64:
    """The players' cures, the Bio-Terrorist's cubes on the board, or a team's prestige.

    Teams that lose never turn their Goals over, and have no prestige.
    """
    if side >= FIRST_TEAM:
        return prestige(s, s.teams[side - FIRST_TEAM]) if s.is_won() else 0
    return s.diseases[PURPLE].on_board() if side == BIOTERRORIST else cures(s)


def progress(s: State, side: i64) -> i64:
    """How well a side stands. The shaped reward is its change.

    It reads only what every seat knows, except under the reward `privileged`.
    """
    if side == BIOTERRORIST:
        return _PURPLE_CUBE * score(s, side) - _OUTBREAK * s.outbreaks - _CURE * cures(s)
    total = _OUTBREAK * s.outbreaks
    for disease in s.diseases:
        total += _CUBE * disease.on_board()
        if disease.status != ACTIVE:
            total += _CURE + (_ERADICATION if disease.status == ERADICATED else 0)
        elif _hands_count(s):
            total += _best_hand(s, side, disease.colour)
    if side >= FIRST_TEAM:
        total += _AWARD * count(s.teams[side - FIRST_TEAM].awards)
    return total if s.lab is None else total + _research(s.lab)


def survival(s: State, side: i64) -> i64:
    """Progress for lasting through the Player deck, and for keeping cities away from outbreaks.

    A win counts as lasting through the whole deck, so that it never pays to put one off. Cures
    count for more than in `progress`, or a policy would learn only to last.
    """
    total: i64 = 0
    if side == BIOTERRORIST:
        return total
    if not s.is_won():
        total = _CARD_LEFT * s.player_cards_left
    for disease in s.diseases:
        total += _FIRST_CUBE * count(disease.infected)
        total += _SECOND_CUBE * count(disease.two_or_more) + _THIRD_CUBE * count(disease.full)
        if disease.status != ACTIVE:
            total += _MORE_FOR_CURE
        elif _hands_count(s):
            best = _best_hand(s, side, disease.colour)
            total += _MORE_FOR_CARDS * best
            if not s.ending:
                total += _best_meeting(s, side, disease.colour, best)
    return total


def _hands_count(s: State) -> bool:
    return s.variant.privileged or (s.seats[0].audience == EVERYONE and s.bioterrorist is None)


def _is_of(s: State, seat: Seat, side: i64) -> bool:
    return side < FIRST_TEAM or seat.index // 2 == side - FIRST_TEAM


def _best_meeting(s: State, side: i64, colour: i64, best_hand: i64) -> i64:
    """Progress for two pawns that are near a hand-over which would improve on the best hand.

    A meeting takes several turns of both players. Without this, PPO hardly ever finds one.
    """
    best: i64 = 0
    cities = cities_of(colour)
    for taker in s.seats:
        needed = cards_to_cure(s, taker, colour)
        held = min(needed, count(taker.cards & cities) + 1)
        gain = _CARDS_FOR_CURE * held * held // (needed * needed) - best_hand
        if gain <= 0 or taker.city == OFF_BOARD or not _is_of(s, taker, side):
            continue
        for giver in s.seats:
            if giver is taker or giver.city == OFF_BOARD or not _is_of(s, giver, side):
                continue
            if giver.cards & cities:
                links = _links_to_meet(s, giver, taker, giver.cards & cities)
                best = max(best, gain * i64(_NEARNESS[min(links, len(_NEARNESS) - 1)]))
    return _MEETING * best // 200


def _links_to_meet(s: State, giver: Seat, taker: Seat, cards: i64) -> i64:
    """The fewest drives, by both pawns together, after which one of the cards can change hands."""
    board = s.variant.map
    if giver.role == roles.RESEARCHER:
        return board.distance(giver.city, taker.city)
    fewest: i64 = len(_NEARNESS)
    while cards:
        city = lowest(cards)
        cards &= cards - 1
        fewest = min(fewest, board.distance(giver.city, city) + board.distance(taker.city, city))
    return fewest


def _best_hand(s: State, side: i64, colour: i64) -> i64:
    """Progress for the side's hand that is nearest to curing this colour."""
    best_held: i64 = 0
    best_needed: i64 = 1
    cities = cities_of(colour)
    for seat in s.seats:
        needed = cards_to_cure(s, seat, colour)
        held = min(needed, count(seat.cards & cities))
        if held * best_needed > best_held * needed and _is_of(s, seat, side):
            best_held, best_needed = held, needed
    return _CARDS_FOR_CURE * best_held * best_held // (best_needed * best_needed)


def _research(lab: Lab) -> i64:
    """Progress in the lab: for each research line, the share filled of its two cards and spots."""
    total: i64 = 0
    for line in lab.lines:
        if line.colour != NONE:
            done = (
                int(line.characterized != NONE) + int(line.tested != NONE) + tally.total(line.cubes)
            )
            total += _RESEARCH * done // (2 + tally.total(line.cubes + line.open))
    return total
