"""The board game's explanations that depend on what a seat sees."""

from typing import cast

from pandemic_env.board.data import actions, events
from pandemic_env.board.data.amounts import BIOTERRORIST_ACTIONS
from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.cards import ANY_CARD, MEMBER_NAMES
from pandemic_env.board.data.emergencies import EMERGENCIES
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.data.world import (
    COLOUR_NAMES,
    SPACE_NAMES,
    SPACES,
    STANDARD_COLOURS,
    cities_of,
    colour_of,
)
from pandemic_env.board.positions.writer import known_hand
from pandemic_env.board.rules import windows
from pandemic_env.board.rules.kinds import EVENT_KIND, KINDS, WINDOW
from pandemic_env.board.rules.pieces import ACTIVE, BioterroristSeat, Seat
from pandemic_env.board.rules.questions import cards_to_cure
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.trail import MOVES_PER_TURN
from pandemic_env.core.bits import bit, count, has, members
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.named import names_in
from pandemic_env.engine.guide import Guide, MoveHelp
from pandemic_env.engine.view import View


def _state(view: View) -> State:
    return cast(State, view.known)


def _links(s: State, space: int) -> str:
    return ", ".join(names_in(s.variant.map.links[space], SPACE_NAMES))


def _contents(s: State, space: int) -> list[str]:
    here = [f"{d.cubes(space)} {COLOUR_NAMES[d.colour]}" for d in s.diseases if d.cubes(space)]
    here += ["a station"] * has(s.stations, space) + ["a factory"] * has(s.factories(), space)
    here += [f"team_{team.index}'s station" for team in s.teams if team.station == space]
    here += ["a quarantine marker"] * has(s.quarantined, space)
    return here + [s.variant.agents[seat.index] for seat in s.seats if seat.city == space]


def _place(s: State, space: int) -> str:
    here = ", ".join(_contents(s, space)) or "nothing"
    return f"{COLOUR_NAMES[colour_of(space)]}; has {here}; linked to {_links(s, space)}"


def _route(s: State, start: int, end: int) -> str:
    if start == end or not 0 <= start < SPACES:
        return ""
    world, stops = s.variant.map, [start]
    while stops[-1] != end:
        stops.append(min(members(world.links[stops[-1]]), key=lambda at: world.distance(at, end)))
    return f"; your shortest drive is {' > '.join(SPACE_NAMES[stop] for stop in stops[1:])}"


def _own_space(s: State, viewer: int) -> int:
    """Where the viewer's pawn is. The CDC has none and moves the player's, so it gets that one."""
    if s.bioterrorist is not None and viewer == s.bioterrorist.index:
        return s.bioterrorist.city
    return s.seats[0 if s.variant.solo else viewer].city


def _cards_towards_cures(s: State, seat: Seat) -> str:
    parts = []
    for colour in range(STANDARD_COLOURS):
        if held := count(seat.cards & cities_of(colour)):
            uncured = s.diseases[colour].status == ACTIVE
            needed = f"/{cards_to_cure(s, seat, colour)}" if uncured else ""
            parts.append(f"{held}{needed} {COLOUR_NAMES[colour]}")
    return f"{s.variant.agents[seat.index]} {', '.join(parts)}"


def _moves_left(bioterrorist: BioterroristSeat) -> str:
    moves = MOVES_PER_TURN - bioterrorist.actions - bioterrorist.drives
    others = min(moves, BIOTERRORIST_ACTIONS - bioterrorist.actions)
    parts = [f"{others} action{'s' * (others != 1)}"] * (others > 0)
    return " and ".join(parts + ["1 drive"] * (moves > others))


def _cards(f: Frame) -> str:
    if has(f.cards, ANY_CARD):
        return "any City card"
    return ", ".join(MEMBER_NAMES[card] for card in members(f.cards) if card < len(MEMBER_NAMES))


class BoardGuide(Guide):
    revealing = ("forecast", "infection_rumor", "resource_planning")
    revealing_verbs = ("pass", "draw", "draw_card", "sequence")

    def events(self, view: View) -> dict[str, MoveHelp]:
        worded = self.wording["events"].items()
        return {name: MoveHelp.of(f"event {name}", *sense) for name, sense in worded}

    def things(self, view: View) -> dict[str, str]:
        things: dict[str, str] = self.wording["things"]
        coloured = {name: things.get(name.rpartition("_")[0]) for name in BONUS_NAMES}
        return things | {name: meaning for name, meaning in coloured.items() if meaning}

    def places(self, view: View) -> dict[str, str]:
        s = _state(view)
        return {
            SPACE_NAMES[space]: _place(s, space) + _route(s, _own_space(s, view.seat), space)
            for space in members(s.variant.map.spaces)
        }

    def atlas(self, view: View) -> list[str]:
        s = _state(view)
        return [
            f"{SPACE_NAMES[space]} ({COLOUR_NAMES[colour_of(space)]}): {_links(s, space)}"
            for space in members(s.variant.map.spaces)
        ]

    def colours(self) -> dict[str, str]:
        spaces = {name: COLOUR_NAMES[colour_of(space)] for space, name in enumerate(SPACE_NAMES)}
        return spaces | {colour: colour for colour in COLOUR_NAMES}

    def notes(self, view: View) -> list[str]:
        s, notes = _state(view), []
        if hands := [
            _cards_towards_cures(s, seat) for seat in s.seats if seat.cards and seat.role != NONE
        ]:
            notes.append(f"Cards held/needed for a cure: {'; '.join(hands)}")
        space = _own_space(s, view.seat)
        if 0 <= space < SPACES and s.turns:
            notes.append(f"You are in {SPACE_NAMES[space]}: {_place(s, space)}")
        return notes

    def in_play(self, view: View) -> list[str]:
        s = _state(view)
        names = [ROLES.names[seat.role] for seat in s.seats if seat.role != NONE]
        cards = self.wording["events"].keys() | set(BONUS_NAMES)
        for seat in s.seats:
            names += [card for card in known_hand(seat) if card in cards]
            names += names_in(seat.stored, events.EVENTS.names)
        names += names_in(s.in_force, events.EVENTS.names)
        names += names_in(s.strain_cards, STRAIN_CARDS.names)
        return names + names_in(s.emergencies, EMERGENCIES.names)

    def blanks(self, view: View) -> dict[str, object]:
        s, f = _state(view), view.known.stack[-1]
        agents = s.variant.agents
        space = SPACE_NAMES[f.space] if 0 <= f.space < SPACES else ""
        moment = self.wording["moments"][windows.MOMENT_NAMES[f.number]] if f.kind == WINDOW else ""
        return {
            "actions": s.actions_left,
            "moment": moment.format(active=agents[s.active]),
            "asker": agents[f.pawn],
            "space": space,
            "cards": _cards(f),
            "request": f"move your pawn to {space}" if space else f"give you {_cards(f)}",
            "moves": _moves_left(s.bioterrorist) if s.bioterrorist else "",
        }

    def shares_secrets(self, view: View, seat: int) -> bool:
        return has(_state(view).variant.audiences[view.seat], seat)

    def is_optional(self, view: View) -> bool:
        return view.prompt == "window"

    def is_key_window(self, view: View) -> bool:
        # To pass straight after an Epidemic also gives up the window before the Infection cards.
        moments = bit(view.known.stack[-1].number)
        if moments == windows.AFTER_EPIDEMIC:
            moments |= windows.BEFORE_INFECTIONS
        offered = [action - actions.EVENT for action in view.legal_actions()]
        return any(KINDS[EVENT_KIND + each].key_moments & moments for each in offered if each >= 0)


GUIDE = BoardGuide("board")
