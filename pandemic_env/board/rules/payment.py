"""Which cards pay for a cure. How many it takes is `questions.cards_to_cure`."""

from mypy_extensions import i64

from pandemic_env.board.data import roles
from pandemic_env.board.data.bonus import ISOLATED_SAMPLE, RELATED_GENETIC_STRUCTURE
from pandemic_env.board.data.world import PURPLE, STANDARD_COLOURS, cities_of, colour_of
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import infected_cards_missing, spliced_cards
from pandemic_env.board.rules.state import State
from pandemic_env.core import tally
from pandemic_env.core.bits import count


def cards_by_colour(cure: i64, cards: i64, bonus: i64) -> i64:
    """A tally by colour of some City cards, and of the Bonus cards that count as one.

    Related Genetic Structure counts as the colour of the `cure`.
    """
    counted = tally.of(cure, tally.number(bonus, RELATED_GENETIC_STRUCTURE))
    for colour in range(i64(STANDARD_COLOURS)):
        samples = tally.number(bonus, ISOLATED_SAMPLE + colour)
        counted += tally.of(colour, count(cards & cities_of(colour)) + samples)
    return counted


def can_pay(s: State, seat: Seat, cure: i64, needed: i64, picked: i64, within: i64) -> bool:
    """Whether a cure can be paid with all the cards `picked`, and only with cards `within`.

    Both are tallies from `cards_by_colour`. A purple cure must also pass `has_infected_cards`.
    """
    if cure == PURPLE:
        return tally.total(picked) <= needed <= tally.total(within)
    if seat.role == roles.GENE_SPLICER and _gene_splicer_can_pay(
        s, seat, cure, needed, picked, within
    ):
        return True
    least, most = tally.number(picked, cure), tally.number(within, cure)
    if seat.role != roles.VIROLOGIST:
        return picked == tally.of(cure, least) and least <= needed <= most
    for colour in range(i64(STANDARD_COLOURS)):
        if colour != cure:
            begun, pairs = (
                (tally.number(picked, colour) + 1) // 2,
                tally.number(within, colour) // 2,
            )
            if begun > pairs:
                return False
            least, most = least + begun, most + pairs
    return least <= needed <= most


def _gene_splicer_can_pay(
    s: State, seat: Seat, cure: i64, needed: i64, picked: i64, within: i64
) -> bool:
    """Her way to pay: some cards of the cure's colour, and one of each other colour.

    Sequencing Breakthrough lets her leave out any one of them.
    """
    if colour_of(seat.city) != cure:
        return False
    own = spliced_cards(s, cure)
    most: i64 = 0
    for colour in range(i64(STANDARD_COLOURS)):
        limit = own if colour == cure else 1
        if tally.number(picked, colour) > limit:
            return False
        most += min(limit, tally.number(within, colour))
    return tally.total(picked) <= needed <= most


def has_infected_cards(s: State, cure: i64, room: i64, picked: i64, within: i64) -> bool:
    """Whether a purple cure can get the cards that it needs of cities with purple cubes.

    `picked` and `within` are sets of cards here, and `room` is how many more may be picked.
    """
    missing = infected_cards_missing(s, cure, picked)
    return missing == 0 or (missing <= room and infected_cards_missing(s, cure, within) == 0)
