"""The board as text, from what a seat knows or, for the referee, from the whole state."""

from itertools import groupby

from pandemic_env.board.data.cards import PLAYER_CARD_NAMES
from pandemic_env.board.data.emergencies import EMERGENCIES
from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.lab import SEQUENCE_NAMES
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.data.teams import AWARD_NAMES, GOAL_NAMES
from pandemic_env.board.data.world import CITIES, COLOUR_NAMES, NOWHERE, OFF_BOARD, SPACE_NAMES
from pandemic_env.board.positions.in_the_lab import cube_counts, write_lab, write_team
from pandemic_env.board.positions.state_of_emergency import factories, markers
from pandemic_env.board.positions.writer import known_hand, player_discards, removed_infection_cards
from pandemic_env.board.rules.emergency_pieces import EmergencyDeck, Vaccines
from pandemic_env.board.rules.infection_deck import may_be_in_deck, memory_of_viewer
from pandemic_env.board.rules.kinds import KIND_NAMES
from pandemic_env.board.rules.lab_pieces import Lab, Team
from pandemic_env.board.rules.pieces import STATUS_NAMES, BioterroristSeat, Disease, Seat
from pandemic_env.board.rules.questions import infection_rate
from pandemic_env.board.rules.state import ENDING_NAMES, FATAL_OUTBREAKS, PHASE_NAMES, State
from pandemic_env.core.bits import members
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import names_in
from pandemic_env.formats.positions import listed


def draw_board(s: State, viewer: int, asked: bool) -> str:
    """Everything in `s` as text. The decks' order is shown only as far as `viewer` knows it."""
    lines = [
        _heading(s, asked),
        f"Outbreaks {s.outbreaks} of {FATAL_OUTBREAKS}; infection rate {infection_rate(s)}",
        *[_seat(s, seat) for seat in s.seats],
        *([_bioterrorist(s, s.bioterrorist)] if s.bioterrorist else []),
        *[_disease(disease) for disease in s.diseases],
        *([_strain(s)] if s.variant.virulent_strain else []),
        *(_lab(s, s.lab) if s.lab else []),
        *[_team(s, team) for team in s.teams],
        f"Stations: {listed(names_in(s.stations, SPACE_NAMES))}",
        *([f"Quarantines: {_counted(markers(s))}"] if s.variant.quarantines else []),
        *([_vaccines(s.vaccines)] if s.vaccines else []),
        *[_hinterland(s, space) for space in members(s.variant.map.spaces) if space >= CITIES],
        *([_emergencies(s, s.emergency_deck)] if s.emergency_deck else []),
        f"In force: {listed(names_in(s.in_force, EVENTS.names))}",
        _player_deck(s),
        f"Player discards: {listed(player_discards(s))}",
        f"Infection deck, from the top: {_infection_deck(s, viewer)}",
        f"Infection discards: {listed(names_in(s.infection_discard, s.variant.infection_names))}",
        *_out_of_the_game(s),
    ]
    return "\n".join(lines)


def _out_of_the_game(s: State) -> list[str]:
    removed = {
        "Infection cards": names_in(removed_infection_cards(s), s.variant.infection_names),
        "Events": names_in(s.removed_events, EVENTS.names),
        "Roles": names_in(s.retired_roles, ROLES.names),
    }
    return [f"{kind} out of the game: {listed(names)}" for kind, names in removed.items() if names]


def _heading(s: State, asked: bool) -> str:
    if s.ending:
        return f"The game is over after turn {s.turns}: {ENDING_NAMES[s.ending]}"
    agents = s.variant.agents
    heading = f"Turn {s.turns}, {agents[s.active]}: {PHASE_NAMES[s.phase]}"
    if s.actions_left:
        heading += f", {s.actions_left} left"
    if asked:
        heading += f"; {agents[s.stack[-1].seat]} decides ({KIND_NAMES[s.stack[-1].kind]})"
    return heading


def _seat(s: State, seat: Seat) -> str:
    hand = known_hand(seat)
    if hidden := seat.hand_size - len(hand):
        hand.append(f"{hidden} hidden")
    stored = "".join(f"; stores {name}" for name in names_in(seat.stored, EVENTS.names))
    stored += f"; doses {seat.doses}" if seat.doses else ""
    role = "" if seat.role == NONE else f" ({ROLES.names[seat.role]})"
    city = "" if seat.city == OFF_BOARD else f" in {SPACE_NAMES[seat.city]}"
    return f"{s.variant.agents[seat.index]}{role}{city} holds {listed(hand)}{stored}"


def _bioterrorist(s: State, bioterrorist: BioterroristSeat) -> str:
    suspects = listed(names_in(bioterrorist.suspects, SPACE_NAMES))
    if bioterrorist.captured:
        where = "is captured"
    elif bioterrorist.spotted:
        where = f"is spotted in {SPACE_NAMES[bioterrorist.city]}"
    elif bioterrorist.city != NOWHERE:
        where = f"hides in {SPACE_NAMES[bioterrorist.city]} (suspected in {suspects})"
    else:
        where = f"could be in {suspects}" if bioterrorist.suspects else "is off the board"
    hand = names_in(bioterrorist.cards, SPACE_NAMES)
    cards = (
        listed(hand) if len(hand) == bioterrorist.hand_size else f"{bioterrorist.hand_size} hidden"
    )
    return f"{s.variant.agents[bioterrorist.index]} {where}; holds {cards}"


def _strain(s: State) -> str:
    if s.strain == NONE:
        return "Virulent Strain: not yet known"
    cards = listed(names_in(s.strain_cards, STRAIN_CARDS.names))
    return f"Virulent Strain: {COLOUR_NAMES[s.strain]}; its cards so far: {cards}"


def _counted(counts: dict[str, int]) -> str:
    return listed([f"{name} {number}" for name, number in counts.items()])


def _vaccines(vaccines: Vaccines) -> str:
    return (
        f"Factories and their doses: {_counted(factories(vaccines))}; {vaccines.supply} in supply"
    )


def _hinterland(s: State, space: int) -> str:
    links = listed(names_in(s.variant.map.links[space], SPACE_NAMES))
    return f"{SPACE_NAMES[space]} is linked to {links}"


def _emergencies(s: State, deck: EmergencyDeck) -> str:
    text = f"Emergency Events: {deck.left} in the deck"
    text += f"; in force {listed(names_in(s.emergencies, EMERGENCIES.names))}"
    if deck.patient_zero != NOWHERE:
        text += f"; Patient Zero is in {SPACE_NAMES[deck.patient_zero]}"
    if deck.drawn:
        text += f"; drawn {listed(names_in(deck.drawn, EMERGENCIES.names))}"
    return text


def _by_colour(counts: dict[str, int]) -> str:
    return " ".join(f"{number} {colour}" for colour, number in counts.items()) or "none"


def _sequence(s: State, name: str) -> str:
    card = s.variant.printed.sequences[SEQUENCE_NAMES.index(name)]
    spots = cube_counts(card.coloured) | ({"gray": card.gray} if card.gray else {})
    return f"{name} (cures {listed(names_in(card.vials, COLOUR_NAMES))}; spots {_by_colour(spots)})"


def _lab(s: State, lab: Lab) -> list[str]:
    board = write_lab(s, lab)
    lines = [
        f"Dishes: {listed([f'{d} {_by_colour(cubes)}' for d, cubes in board['dishes'].items()])}"
    ]
    if lab.spare_purple:
        lines[0] += "; 1 purple beside them"
    for number, line in enumerate(board["lines"], 1):
        text = _sequence(s, line["sequence"]) if line else "closed"
        if line and "colour" in line:
            tested = "tested" if line["tested"] else "untested"
            text += f" for {line['colour']}, {tested}, still needs {_by_colour(line['open_spots'])}"
        lines.append(f"line_{number}: {text}")
    return lines + ([f"Drawn: {_sequence(s, board['drawn'])}"] if "drawn" in board else [])


def _goal(s: State, goal: int) -> str:
    card = s.variant.printed.goals[goal]
    worth = dict(zip(AWARD_NAMES, card.awards, strict=True))
    worth |= {"station": card.station, "outbreak_avoided": card.outbreak_avoided}
    return f"{GOAL_NAMES[goal]} ({listed([f'{name} {n}' for name, n in worth.items() if n])})"


def _team(s: State, team: Team) -> str:
    known = write_team(s, team)
    goals = members(team.goals_seen) if team.goal == NONE else [team.goal]
    text = f"team_{team.index}: station {known['station'] or 'none'}"
    text += f"; awards {listed(known['awards'])}"
    text += f"; Goal {' or '.join(_goal(s, goal) for goal in goals) or 'hidden'}"
    if "roles_dealt" in known:
        picked = listed(known.get("roles_picked", []))
        text += f"; drafts from {listed(known['roles_dealt'])}; has picked {picked}"
    return text


def _disease(disease: Disease) -> str:
    cities = sorted(members(disease.infected), key=lambda city: -disease.cubes(city))
    cubes = listed([f"{SPACE_NAMES[city]} {disease.cubes(city)}" for city in cities])
    status = f"{STATUS_NAMES[disease.status]}, {disease.supply} in supply"
    if disease.samples:
        status += f", {disease.samples} sampled"
    return f"{COLOUR_NAMES[disease.colour].capitalize()} ({status}): {cubes}"


def _player_deck(s: State) -> str:
    text = f"Player deck: {s.player_cards_left} cards, Epidemics {s.epidemics_left}"
    if s.player_cards_left:
        cards = s.player_cards_left - s.pile_floors[-1]
        text += f"; top pile: {cards} cards, Epidemics {s.epidemics_left - s.epidemics_under[-1]}"
    if s.planned:
        plan = [PLAYER_CARD_NAMES[card] for card in reversed(s.plan)] or [f"{s.planned} reordered"]
        text += f"; on top: {listed(plan)}"
    return text


def _infection_deck(s: State, viewer: int) -> str:
    places = list(memory_of_viewer(s, viewer).places)[s.infection_bottom : s.infection_top]
    layers = []
    for cards, group in groupby(cards & may_be_in_deck(s) for cards in reversed(places)):
        names = names_in(cards, s.variant.infection_names)
        layers.append(names[0] if len(names) == 1 else f"{len(list(group))} of [{listed(names)}]")
    return "; ".join(layers) or "empty"
