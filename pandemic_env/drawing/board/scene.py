"""The whole picture: tracks and cures on top, then the map, the seats and the decks."""

from pandemic_env.board.data.world import COLOUR_NAMES
from pandemic_env.board.rules import state
from pandemic_env.board.rules.pieces import ACTIVE, STATUS_NAMES, Disease
from pandemic_env.board.rules.questions import infection_rate
from pandemic_env.board.rules.state import State
from pandemic_env.drawing import style
from pandemic_env.drawing.blocks import Block, Panel, column, fit, note, row, strip
from pandemic_env.drawing.board import atlas
from pandemic_env.drawing.board.decks import infection_deck, player_deck
from pandemic_env.drawing.board.effects import effects_panel
from pandemic_env.drawing.board.in_the_lab import lab_panel, teams_panel
from pandemic_env.drawing.board.seats import seat_panels
from pandemic_env.drawing.board.world_map import map_backdrop, map_pieces
from pandemic_env.drawing.shapes import Box, Group, Scene, group
from pandemic_env.drawing.tokens import cure_card, outbreak_track, track
from pandemic_env.drawing.viewpoint import Viewpoint, banner
from pandemic_env.formats.spelling import counted

WIDTH, HEIGHT = atlas.WIDTH, 1056
MAP_TOP = 62
_MAP_BOTTOM = MAP_TOP + atlas.HEIGHT
_GAP = 6
_SEATS = 152
_DECKS = HEIGHT - _MAP_BOTTOM - _SEATS - 3 * _GAP

_PHASES = {state.DRAW: "drawing cards", state.INFECT: "infecting", state.END_OF_TURN: "end of turn"}
_ENDINGS = {
    state.WON: "won by curing the diseases",
    state.CONTAINED: "won by containing the diseases",
    state.LOST_TO_OUTBREAKS: "lost to outbreaks",
    state.LOST_TO_CUBES: "lost for lack of cubes",
    state.LOST_TO_CARDS: "lost for lack of cards",
    state.LOST_TO_PURPLE_CUBES: "lost for lack of purple cubes",
}


def _headline(s: State) -> str:
    if s.ending:
        return f"Turn {s.turns} · {_ENDINGS[s.ending]}"
    if s.phase == state.SET_UP:
        return "Set-up"
    if s.phase == state.BIOTERRORIST_TURN:
        return f"After turn {s.turns} · {s.variant.agents[-1]}"
    doing = _PHASES.get(s.phase, f"{counted(s.actions_left, 'action')} left")
    return f"Turn {s.turns} · {s.variant.agents[s.active]} · {doing}"


def _disease(disease: Disease) -> Block:
    name = f"{COLOUR_NAMES[disease.colour].capitalize()}: {disease.supply} left"
    beaten = "" if disease.status == ACTIVE else STATUS_NAMES[disease.status]
    return cure_card(disease.colour, name, beaten, 128)


def _header(s: State, viewpoint: Viewpoint) -> Group:
    rates = track([str(rate) for rate in state.INFECTION_RATES], s.infection_marker)
    gauges = [
        outbreak_track(s.outbreaks, state.FATAL_OUTBREAKS),
        column([note(f"Infection rate: {infection_rate(s)}"), rates]),
        row(map(_disease, s.diseases), 4),
    ]
    right = fit([[row(gauges, 16)]], WIDTH * 0.72, MAP_TOP)
    left = banner(s, viewpoint, _headline(s), WIDTH - right.width - 36)
    return group(left.at(12, MAP_TOP / 2, 0, 0.5), right.at(WIDTH - _GAP, MAP_TOP / 2, 1, 0.5))


def _lower_panels(s: State, viewpoint: Viewpoint) -> list[Panel]:
    panels = [
        player_deck(s, viewpoint.viewer),
        infection_deck(s, viewpoint.viewer),
        effects_panel(s),
    ]
    if s.lab is not None:
        panels.append(lab_panel(s, s.lab))
    return [*panels, teams_panel(s)] if s.teams else panels


def board_scene(s: State, viewpoint: Viewpoint) -> Scene:
    # The coasts run past the map's edges, and these margins cover them.
    below = group(Box(WIDTH, HEIGHT - _MAP_BOTTOM, style.PAPER), y=_MAP_BOTTOM)
    backdrop = group(group(map_backdrop(s), y=MAP_TOP), Box(WIDTH, MAP_TOP, style.PAPER), below)
    seats = strip(seat_panels(s), WIDTH - 2 * _GAP, _SEATS)
    decks = strip(_lower_panels(s, viewpoint), WIDTH - 2 * _GAP, _DECKS)
    panels = column([seats, decks], _GAP).at(_GAP, _MAP_BOTTOM + _GAP)
    pieces = group(_header(s, viewpoint), group(map_pieces(s), y=MAP_TOP), panels)
    return Scene(WIDTH, HEIGHT, backdrop, pieces)
