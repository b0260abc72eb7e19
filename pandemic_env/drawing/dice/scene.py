"""The whole picture: outbreaks and cures on top, the ring with its panels, and the seats below."""

from pandemic_env.core.bits import has
from pandemic_env.dice.data.world import COLOUR_NAMES, FATAL_OUTBREAKS
from pandemic_env.dice.rules import state
from pandemic_env.dice.rules.state import State
from pandemic_env.drawing.blocks import Block, column, row, strip
from pandemic_env.drawing.dice import panels, ring
from pandemic_env.drawing.shapes import Group, Scene, group
from pandemic_env.drawing.tokens import cure_card, outbreak_track
from pandemic_env.drawing.viewpoint import Viewpoint, banner

WIDTH, HEIGHT = 1280, 848
_TOP = 62
_GAP = 6
_SEATS = HEIGHT - _TOP - ring.HEIGHT - 2 * _GAP

_PHASES = {
    state.START: "before the roll",
    state.ACTIONS: "actions",
    state.GIVE: "giving samples",
    state.CURE: "finding a cure",
    state.INFECT: "infecting",
}
_ENDINGS = {
    state.WON: "won by curing the diseases",
    state.LOST_TO_OUTBREAKS: "lost to outbreaks",
    state.LOST_TO_TRACK: "lost on the infection track",
    state.LOST_TO_BAG: "lost for lack of dice",
}


def _headline(s: State) -> str:
    if s.ending:
        return f"Turn {s.turns} · {_ENDINGS[s.ending]}"
    if s.phase == state.SET_UP:
        return "Set-up"
    return f"Turn {s.turns} · {s.variant.agents[s.active]} · {_PHASES[s.phase]}"


def _header(s: State, viewpoint: Viewpoint) -> Group:
    cures = [
        cure_card(colour, COLOUR_NAMES[colour].capitalize(), "cured" * has(s.cured, colour), 88)
        for colour in range(s.variant.colours)
    ]
    right = row([outbreak_track(s.outbreaks, FATAL_OUTBREAKS), row(cures, 4)], 16)
    left = banner(s, viewpoint, _headline(s), WIDTH - right.width - 36)
    return group(left.at(12, _TOP / 2, 0, 0.5), right.at(WIDTH - _GAP, _TOP / 2, 1, 0.5))


def _beside_the_ring(s: State) -> Block:
    heights = [
        (panels.track_panel(s), 80),
        (panels.turn_panel(s), 116),
        (panels.infection_dice_panel(s), 126),
        (panels.events_panel(s), 170),
        (panels.effects_panel(s), 104),
    ]
    width = WIDTH - ring.WIDTH - 3 * _GAP
    return column([panel.sized(width, height) for panel, height in heights], _GAP)


def dice_scene(s: State, viewpoint: Viewpoint) -> Scene:
    seats = strip([panels.seat_panel(s, seat) for seat in s.seats], WIDTH - 2 * _GAP, _SEATS)
    pieces = group(
        _header(s, viewpoint),
        group(ring.ring_pieces(s), x=_GAP, y=_TOP),
        _beside_the_ring(s).at(ring.WIDTH + 2 * _GAP, _TOP),
        seats.at(_GAP, _TOP + ring.HEIGHT + _GAP),
    )
    return Scene(WIDTH, HEIGHT, group(ring.ring_backdrop(), x=_GAP, y=_TOP), pieces)
