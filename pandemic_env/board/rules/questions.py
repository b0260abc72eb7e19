"""Questions that both masks and effects ask. Each shows every rule that bears on its answer."""

from mypy_extensions import i64

from pandemic_env.board.data import roles
from pandemic_env.board.data.world import LINKS, cities_of
from pandemic_env.board.rules.pieces import ACTIVE, Disease, Seat
from pandemic_env.board.rules.state import INFECTION_RATES, State
from pandemic_env.core.bits import bit, count, has


def actions_per_turn(s: State, seat: Seat) -> i64:
    return 4


def hand_limit(s: State, seat: Seat) -> i64:
    return 7


def infection_rate(s: State) -> i64:
    return INFECTION_RATES[s.infection_marker]


def protected_spaces(s: State, disease: Disease) -> i64:
    """Where this disease can neither gain a cube nor break out."""
    spaces: i64 = 0
    for seat in s.seats:
        if seat.role == roles.QUARANTINE_SPECIALIST:
            spaces |= bit(seat.city) | LINKS[seat.city]
        elif seat.role == roles.MEDIC and disease.status != ACTIVE:
            spaces |= bit(seat.city)
    return spaces


def cubes_treated(s: State, seat: Seat, disease: Disease) -> i64:
    return 3 if seat.role == roles.MEDIC or disease.status != ACTIVE else 1


def may_build(s: State, seat: Seat) -> bool:
    if has(s.stations, seat.city):
        return False
    return seat.role == roles.OPERATIONS_EXPERT or has(seat.cards, seat.city)


def shareable_cards(s: State, giver: Seat) -> i64:
    """The cards that Share Knowledge could take from this seat, if it holds them."""
    return -1 if giver.role == roles.RESEARCHER else bit(giver.city)


def cards_to_cure(s: State, seat: Seat, colour: i64) -> i64:
    return 4 if seat.role == roles.SCIENTIST else 5


def is_valid_cure(s: State, seat: Seat, colour: i64, cards: i64) -> bool:
    return cards & ~cities_of(colour) == 0 and count(cards) == cards_to_cure(s, seat, colour)


def has_won(s: State) -> bool:
    return all(disease.status != ACTIVE for disease in s.diseases)
