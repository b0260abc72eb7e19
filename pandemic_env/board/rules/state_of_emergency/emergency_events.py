"""Playing the Emergency Events.

Those that last are in the rules that they change: CDC Planes Grounded, Limited Options and Time
Runs Out in `questions.py`, Containment Failure and Widespread Panic in `cubes.py`, Logistics
Failure in `flow/infect_step.py`, and Patient Zero in `patient_zero.py`. `lasting_emergencies.py`
discards them.
"""

from typing import final

from mypy_extensions import i64

from pandemic_env.board.data import actions, emergencies
from pandemic_env.board.data.cards import FIRST_EMERGENCY
from pandemic_env.board.data.world import STANDARD_COLOURS
from pandemic_env.board.rules import kinds
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.epidemics import infect_bottom_city, spread_purple
from pandemic_env.board.rules.hands import enforce_hand_limit
from pandemic_env.board.rules.infection_deck import draw_bottom
from pandemic_env.board.rules.kinds import Prompt, register
from pandemic_env.board.rules.lasting_emergencies import deck_of, end_emergencies
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.player_deck import draw_cards
from pandemic_env.board.rules.state import LAST_MARKER_SPACE, State
from pandemic_env.core.bits import bit, count, has, lowest, members
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers


@final
class EmergencyEvents(Prompt):
    """Play one Emergency Event that was drawn, and then discard any earlier continuing one.

    A player who drew several picks which comes next. Once it is played, `f.step` is 1 and
    `f.number` is the card.
    """

    def __init__(self) -> None:
        super().__init__()
        self.numbers = [f"resolve {name}" for name in emergencies.EMERGENCIES.names]

    def run(self, s: State, f: Frame) -> bool:
        if f.step:
            s.pop()
            end_emergencies(s, emergencies.CONTINUING & ~bit(f.number))
        elif count(deck_of(s).drawn) > 1:
            return True
        else:
            self.answer(s, f, actions.NUMBER + lowest(deck_of(s).drawn))
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        out.add_set(actions.NUMBER, deck_of(s).drawn)

    def answer(self, s: State, f: Frame, action: i64) -> None:
        card = action - actions.NUMBER
        f.step, f.number = 1, card
        s.note("{card} takes effect", card=FIRST_EMERGENCY + card)
        s.something_happened()
        deck_of(s).drawn &= ~bit(card)
        if has(emergencies.LASTING, card):
            s.emergencies |= bit(card)
        else:
            deck_of(s).spent |= bit(card)
        _act_at_once(s, s.seats[f.seat], card)


def _act_at_once(s: State, drawer: Seat, card: i64) -> None:
    if card == emergencies.DISEASE_HOT_SPOT:
        infect_bottom_city(s, "the hot spot is {space}")
    elif card == emergencies.DISEASE_ZONES_EXPAND:
        _disease_zones_expand(s)
    elif card == emergencies.LIMITED_OPTIONS:
        _limited_options(s, drawer)
    elif card == emergencies.PATIENT_ZERO:
        _patient_zero(s)
    elif card == emergencies.SANITATION_BREAKDOWN:
        s.infection_marker = min(s.infection_marker + 1, LAST_MARKER_SPACE)
    elif card == emergencies.TIME_RUNS_OUT:
        draw_cards(s, drawer, 1)


def _disease_zones_expand(s: State) -> None:
    """Add a cube wherever a disease is outside its own region, as it was before this card."""
    for disease in s.diseases[:STANDARD_COLOURS]:
        broken_out: i64 = 0
        for space in members(disease.infected & ~s.variant.map.region(disease.colour)):
            broken_out = place_cubes(s, disease, space, 1, broken_out)


def _limited_options(s: State, drawer: Seat) -> None:
    """Have each seat discard to the lower limit, in turn order from the one that drew the card."""
    for later in range(s.variant.players - 1, -1, -1):
        enforce_hand_limit(s, s.seats[(drawer.index + later) % s.variant.players])


def _patient_zero(s: State) -> None:
    city = draw_bottom(s)
    if city != NONE:
        s.note("Patient Zero is in {space}", space=city)
        s.infection_discard &= ~bit(city)
        deck_of(s).patient_zero = city
        if s.variant.superbug:
            spread_purple(s, city)


register(kinds.EMERGENCY_EVENTS, EmergencyEvents())
