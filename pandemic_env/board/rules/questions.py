"""Rule questions, such as the hand limit, that both the legal moves and their effects need.

Each function has every role, card and challenge that bears on its answer.
"""

from mypy_extensions import i64

from pandemic_env.board.data import emergencies, events, roles, strains
from pandemic_env.board.data.amounts import MARKERS, MARKERS_WITH_COLONEL
from pandemic_env.board.data.cards import ANY_CITY_CARD, SAMPLE_MEMBER
from pandemic_env.board.data.world import (
    ALL_CITIES,
    CITIES,
    NOWHERE,
    OFF_BOARD,
    PURPLE,
    STANDARD_COLOURS,
    cities_of,
    colour_of,
)
from pandemic_env.board.rules.pieces import ACTIVE, ERADICATED, Disease, Seat
from pandemic_env.board.rules.state import ACTIONS, INFECT, INFECTION_RATES, STATIONS, State
from pandemic_env.core.bits import bit, count, has


def actions_per_turn(s: State, seat: Seat) -> i64:
    if seat.role == roles.CDC:
        return 1
    return 5 if seat.role == roles.GENERALIST else 4


def partner_follows(s: State) -> bool:
    """Whether a team's first player is acting, so that the second has yet to."""
    return s.variant.teams > 0 and s.phase == ACTIONS and s.active % 2 == 0


def hand_limit(s: State, seat: Seat) -> i64:
    limit: i64 = 6 if s.suffers(emergencies.LIMITED_OPTIONS) else 7
    return limit + 1 if seat.role == roles.ARCHIVIST else limit


def cards_per_turn(s: State) -> i64:
    return 3 if s.suffers(emergencies.TIME_RUNS_OUT) else 2


def infection_rate(s: State) -> i64:
    if s.is_in_force(events.COMMERCIAL_TRAVEL_BAN):
        return 1
    return INFECTION_RATES[s.infection_marker]


def infection_cards(s: State) -> i64:
    """How many cards this Infect step draws in all. Rate Effect can add one partway through."""
    cards = infection_rate(s) - (1 if s.is_in_force(events.INFECTION_RUMOR) else 0)
    rate_effect = s.strain_drawn and has(s.strain_cards, strains.RATE_EFFECT)
    if rate_effect and s.diseases[s.strain].status != ERADICATED:
        return cards + 1
    return cards


def infection_cards_to_come(s: State) -> i64:
    """How many cards the Infect step under way has yet to draw, or else the next one will."""
    if s.infections:
        return infection_cards(s) - s.infections
    rate: i64 = INFECTION_RATES[s.infection_marker] if _travel_ban_lapses(s) else infection_rate(s)
    if s.is_in_force(events.ONE_QUIET_NIGHT):
        # It skips only one of a Logistics Failure's two steps.
        return rate if s.suffers(emergencies.LOGISTICS_FAILURE) else 0
    return rate - 1 if s.is_in_force(events.INFECTION_RUMOR) else rate


def _travel_ban_lapses(s: State) -> bool:
    """Whether Commercial Travel Ban will be discarded before the next Infect step."""
    if not s.is_in_force(events.COMMERCIAL_TRAVEL_BAN):
        return False
    if ACTIONS <= s.phase <= INFECT and s.active < s.variant.pawns:
        return False
    following = (s.active + 1) % s.variant.players
    reminders = s.seats[following].reminders
    if s.variant.teams or following >= s.variant.pawns:
        # A partner's turn begins too, and so does the player's after the CDC's action.
        reminders |= s.seats[(following + 1) % s.variant.players].reminders
    return has(reminders, events.COMMERCIAL_TRAVEL_BAN)


def cubes_per_infection(s: State, disease: Disease, city: i64) -> i64:
    """How many cubes an Infection card or the Hinterlands die places in the Infect step."""
    chronic = s.afflicts(strains.CHRONIC_EFFECT, disease.colour)
    return 2 if chronic and not has(disease.infected, city) else 1


def protected_spaces(s: State, disease: Disease) -> i64:
    """Where this disease can neither gain a cube nor break out."""
    spaces: i64 = 0
    for seat in s.seats:
        if seat.role == roles.QUARANTINE_SPECIALIST:
            spaces |= bit(seat.city) | s.variant.map.links[seat.city]
        elif seat.role == roles.MEDIC and disease.status != ACTIVE:
            spaces |= bit(seat.city)
    return spaces


def occupied(s: State) -> i64:
    """The spaces with a player's pawn."""
    spaces: i64 = 0
    for seat in s.seats:
        spaces |= bit(seat.city)
    return spaces


def closed_spaces(s: State) -> i64:
    """The spaces that Government Interference lets no pawn leave."""
    if not has(s.strain_cards, strains.GOVERNMENT_INTERFERENCE):
        return 0
    return s.diseases[s.strain].infected & ~s.diseases[s.strain].treated & ~s.quarantined


def interference_lifted(s: State) -> bool:
    """Whether a treatment has lifted Government Interference somewhere, until this turn ends."""
    return (
        has(s.strain_cards, strains.GOVERNMENT_INTERFERENCE) and s.diseases[s.strain].treated != 0
    )


def may_leave(s: State, pawn: Seat) -> bool:
    return pawn.city != OFF_BOARD and not has(closed_spaces(s), pawn.city)


def planes_fly(s: State) -> bool:
    """Whether the players have Direct, Charter and Shuttle Flights, and Airlift."""
    return not s.suffers(emergencies.CDC_PLANES_GROUNDED)


def stations_for(s: State, seat: Seat) -> i64:
    """The stations where a seat may cure: the regular ones, and its own team's."""
    if s.variant.teams == 0 or s.teams[seat.index // 2].station == NOWHERE:
        return s.stations
    return s.stations | bit(s.teams[seat.index // 2].station)


def shuttle_stops(s: State, seat: Seat) -> i64:
    """The stations and factories between which a seat may take a Shuttle Flight."""
    return stations_for(s, seat) | s.factories()


def stations_and_factories(s: State) -> i64:
    """Every station and factory, a rival team's included, since roles' own moves may use those."""
    spaces = s.stations | s.factories()
    for team in s.teams:
        if team.station != NOWHERE:
            spaces |= bit(team.station)
    return spaces


def stations_in_game(s: State) -> i64:
    """How many research stations exist. One that has become a factory has left the game."""
    return STATIONS - count(s.factories())


def quarantine_markers(s: State) -> i64:
    has_colonel = any(seat.role == roles.COLONEL for seat in s.seats)
    return MARKERS_WITH_COLONEL if has_colonel else MARKERS


def at_station(s: State, seat: Seat) -> bool:
    """Whether the seat may act as at a research station. The CDC has no pawn, and always may."""
    return has(stations_for(s, seat), seat.city) or seat.role == roles.CDC


def treat_cost(s: State, disease: Disease) -> i64:
    resistant = s.afflicts(strains.RESISTANT_TO_TREATMENT, disease.colour)
    return 2 if resistant and disease.status == ACTIVE else 1


def cubes_treated(s: State, seat: Seat, disease: Disease, space: i64) -> i64:
    if seat.role == roles.MEDIC or disease.status != ACTIVE:
        return 3
    cubes: i64 = 2 if seat.role == roles.VETERINARIAN and space >= CITIES else 1
    return cubes + 1 if s.is_in_force(events.IMPROVED_SANITATION) else cubes


def may_build(s: State, seat: Seat) -> bool:
    if has(s.stations, seat.city) or seat.role == roles.PILOT:
        return False
    return seat.role == roles.OPERATIONS_EXPERT or has(seat.cards, seat.city)


def share_cost(s: State, giver: Seat, taker: Seat) -> i64:
    return 2 if s.are_rivals(giver.index, taker.index) else 1


def shareable_cards(s: State, giver: Seat) -> i64:
    """The cards that Share Knowledge could take from this seat, if it holds them."""
    colour = colour_of(giver.city)
    sample = bit(SAMPLE_MEMBER + colour)
    if giver.role == roles.RESEARCHER:
        return ANY_CITY_CARD | sample
    return (bit(giver.city) if giver.city < CITIES else cities_of(colour)) | sample


def is_researched(s: State, colour: i64) -> bool:
    """Whether the lab allows a cure: the colour's research line is complete, or there is no lab."""
    return s.lab is None or any(
        line.colour == colour and line.is_complete() for line in s.lab.lines
    )


def cards_to_cure(s: State, seat: Seat, colour: i64, with_samples: bool = False) -> i64:
    cards: i64 = 3 if s.variant.lab else 5
    if seat.role == roles.SCIENTIST:
        cards -= 1
    if with_samples:
        cards -= 2
    if s.variant.teams == 3:
        cards -= 1
    if s.is_in_force(events.SEQUENCING_BREAKTHROUGH):
        cards -= 1
    if s.afflicts(strains.COMPLEX_MOLECULAR_STRUCTURE, colour):
        cards += 1
    return max(cards, infected_cards_missing(s, colour, 0))


def spliced_cards(s: State, colour: i64) -> i64:
    """How many cards of the cure's colour the Gene Splicer needs, beside one of each other."""
    cards: i64 = 0 if s.variant.lab else 2
    if s.variant.teams == 3:
        cards -= 1
    if s.afflicts(strains.COMPLEX_MOLECULAR_STRUCTURE, colour):
        cards += 1
    return cards


def cure_cities(colour: i64) -> i64:
    """The cities whose cards count in full towards a cure."""
    return ALL_CITIES if colour == PURPLE else cities_of(colour)


def infected_cards_missing(s: State, colour: i64, cards: i64) -> i64:
    """How many more cards of cities with purple cubes a cure with these cards needs."""
    if colour != PURPLE:
        return 0
    needed: i64 = 0 if s.variant.lab else 2 if s.variant.major_purple else 1
    if s.afflicts(strains.COMPLEX_MOLECULAR_STRUCTURE, PURPLE):
        needed += 1
    return max(0, needed - count(cards & s.diseases[PURPLE].infected))


def has_won(s: State, excused: i64 = 0) -> bool:
    """Whether the diseases are beaten, counting the `excused` colours as cured."""
    cured = excused
    eradicated: i64 = 0
    for disease in s.diseases:
        if disease.status != ACTIVE:
            cured |= bit(disease.colour)
        if disease.status == ERADICATED:
            eradicated |= bit(disease.colour)
    standard = bit(STANDARD_COLOURS) - 1
    no_purple = s.variant.colours == STANDARD_COLOURS or s.diseases[PURPLE].infected == 0
    if s.variant.superbug and not has(eradicated, PURPLE):
        return False
    if cured & standard == standard and (no_purple or has(cured, PURPLE)):
        return True
    if s.variant.teams == 0:
        return False
    return count(eradicated) >= 4 or (count(eradicated & standard) == 3 and no_purple)
