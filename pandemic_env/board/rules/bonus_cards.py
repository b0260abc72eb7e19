"""The Bonus cards of the team game and of the Superbug.

Only Regional Response Team is here. Related Genetic Structure and Isolated Disease Sample can be
used in place of City cards. `payment.py` counts both towards a cure, and the Sample also appears in
`questions.shareable_cards`, the lab actions and the Pharmacist's action.
"""

from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import actions
from pandemic_env.board.data.bonus import REGIONAL_RESPONSE_TEAM
from pandemic_env.board.data.cards import FIRST_BONUS
from pandemic_env.board.data.world import NOWHERE, STANDARD_COLOURS
from pandemic_env.board.rules.hands import discard
from pandemic_env.board.rules.kinds import Move, finish_action, register
from pandemic_env.board.rules.movement import move_pawn
from pandemic_env.board.rules.pieces import Seat
from pandemic_env.board.rules.questions import may_leave, planes_fly
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.treating import treat, treatable
from pandemic_env.core import tally
from pandemic_env.core.bits import bit
from pandemic_env.core.frames import Frame
from pandemic_env.core.offers import Offers

_RESPONSE_CARD: Final = FIRST_BONUS + REGIONAL_RESPONSE_TEAM


@final
class RegionalResponseTeam(Move):
    """Pick the card, a city of its colour to go to, and a colour to treat there, if any.

    `f.number` is 0 until the card is picked, and then the card's colour plus 1.
    """

    def available(self, s: State, seat: Seat) -> bool:
        return self._colours(seat) != 0 and may_leave(s, seat) and planes_fly(s)

    def run(self, s: State, f: Frame) -> bool:
        if f.space == NOWHERE or treatable(s, f.space, s.actions_left):
            return True
        finish_action(s)
        return False

    def offer(self, s: State, f: Frame, out: Offers) -> None:
        seat = s.seats[f.seat]
        if f.number == 0:
            out.add_set(actions.CARD + _RESPONSE_CARD, self._colours(seat))
        elif f.space == NOWHERE:
            out.add_set(actions.SPACE, s.variant.map.region(f.number - 1) & ~bit(seat.city))
        else:
            out.add_set(actions.COLOUR, treatable(s, f.space, s.actions_left))

    def answer(self, s: State, f: Frame, action: i64) -> None:
        seat = s.seats[f.seat]
        if f.number == 0:
            f.number = action - actions.CARD - _RESPONSE_CARD + 1
            discard(s, seat, action - actions.CARD)
        elif f.space == NOWHERE:
            f.space = action - actions.SPACE
            move_pawn(s, seat, f.space)
        else:
            s.pop()
            treat(s, seat, s.diseases[action - actions.COLOUR], f.space)

    def _colours(self, seat: Seat) -> i64:
        held = tally.kinds(seat.bonus) >> REGIONAL_RESPONSE_TEAM
        return held & (bit(STANDARD_COLOURS) - 1)


register(actions.RESPOND, RegionalResponseTeam())
