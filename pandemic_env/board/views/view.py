"""What one seat knows at one moment. It is all that a policy gets."""

from typing import TYPE_CHECKING, Any, Final, SupportsIndex, final

import numpy as np
from mypy_extensions import i64
from numpy.typing import NDArray

from pandemic_env.board.data.actions import ACTIONS
from pandemic_env.board.data.seats import SIDES
from pandemic_env.board.options import Options
from pandemic_env.board.rules import machine
from pandemic_env.board.rules.kinds import ACTION, KIND_NAMES, KINDS
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.storage import dump, restore
from pandemic_env.board.rules.variant import Variant
from pandemic_env.board.rules.words import checked_id, spell
from pandemic_env.board.text import draw_board
from pandemic_env.board.views.encoder import encode
from pandemic_env.board.views.projection import project, tidy
from pandemic_env.board.views.sampler import deal_secrets
from pandemic_env.board.views.writer import Writer
from pandemic_env.core.chance import stream
from pandemic_env.core.offers import Offers
from pandemic_env.errors import PandemicError

if TYPE_CHECKING:
    from pandemic_env.board.game import Game

_UINT8: Final = np.dtype(np.uint8)
_INT8: Final = np.dtype(np.int8)
_frombuffer: Final = np.frombuffer
_TRIES_WHILE_WAITING: Final = 100_000


def as_observation(written: bytes) -> NDArray[np.uint8]:
    return _frombuffer(bytearray(written), _UINT8)


def as_mask(offers: Offers | None) -> NDArray[np.int8]:
    buffer = bytearray(ACTIONS)
    if offers is not None:
        offers.write_mask(buffer, 0)
    return _frombuffer(buffer, _INT8)


def observe(known: State, viewer: i64, offers: Offers | None) -> dict[str, NDArray[Any]]:
    out = Writer()
    encode(known, viewer, offers is not None, out)
    return {"observation": as_observation(out.take()), "action_mask": as_mask(offers)}


@final
class View:
    """A snapshot, which holds no reference to its game.

    `known` is a state whose secrets are blank. Compiled agents read it, and must not change it.
    """

    def __init__(self, known: State, seat: i64, asked: bool) -> None:
        self.known = known
        self.seat = seat
        # The legal actions are worked out from the view, so they can't hold a secret.
        self.offers: Offers | None = None
        if asked:
            self.offers = Offers()
            machine.list_offers(known, self.offers)

    @property
    def agent(self) -> str:
        return self.known.variant.agents[self.seat]

    @property
    def side(self) -> str:
        return SIDES[self.known.variant.sides[self.seat]]

    @property
    def options(self) -> Options:
        return self.known.variant.options

    @property
    def prompt(self) -> str | None:
        """What the seat is asked, such as `action`, `window` or `airlift`. None while it waits."""
        return None if self.offers is None else KIND_NAMES[self.known.stack[-1].kind]

    def legal_actions(self) -> list[int]:
        return [] if self.offers is None else self.offers.ids()

    def mask(self) -> NDArray[np.int8]:
        return as_mask(self.offers)

    def observe(self) -> dict[str, NDArray[Any]]:
        return observe(self.known, self.seat, self.offers)

    def describe(self, action: SupportsIndex) -> str:
        """The words that an id adds to a move at this prompt."""
        return spell(self.known, self.seat, checked_id(action))

    def text(self) -> str:
        return draw_board(self.known, self.seat, self.offers is not None)

    def key(self) -> tuple[Any, ...]:
        """A hashable value that is equal just when two views of one variant remember the same."""
        return (int(self.seat), self.offers is not None, dump(self.known, "turns"))

    def sample_world(self, seed: SupportsIndex | None = None) -> "Game":
        """A game that gives this same view, with its secrets and its future dealt afresh."""
        from pandemic_env.board.game import sampled_game

        return sampled_game(self, seed)

    def sample_state(self, seed: int, offers: Offers) -> State:
        """The state of `sample_world`, and the answers to its prompt."""
        random = stream(seed)
        for _ in range(_TRIES_WHILE_WAITING):
            s = deal_secrets(self.known, self.seat, random)
            if self._stops_here(s, offers):
                return s
        raise PandemicError(f"found no hidden hand that explains why {self.agent} is waiting")

    def _stops_here(self, s: State, offers: Offers) -> bool:
        """A seat that waits needs a world in which another has something to decide just now."""
        if s.ending or self.offers is not None:
            machine.list_offers(s, offers)
            return True
        top = s.stack[-1]
        out_of_actions = top.kind == ACTION and s.actions_left == 0
        if KINDS[top.kind].asks and top.seat != self.seat and not out_of_actions:
            machine.list_offers(s, offers)
            return _can_finish(s.copy())
        machine.advance(s, offers)
        return view_of(s, self.seat).key() == self.key()

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (self.known.variant, dump(self.known), self.seat, self.offers is not None)


def _can_finish(s: State) -> bool:
    """Whether a hand just dealt can finish the move that its seat has begun."""
    offers = Offers()
    machine.list_offers(s, offers)
    while not s.ending and offers.size() > 0 and KINDS[s.stack[-1].kind].continues:
        machine.answer(s, offers.at(0), True)
        machine.run_to_prompt(s, offers)
    return s.ending != 0 or offers.size() > 0


def _restore(variant: Variant, values: Any, seat: i64, asked: bool) -> View:
    return View(restore(variant, values), seat, asked)


def is_asked(s: State, seat: i64) -> bool:
    return not s.ending and s.stack[-1].seat == seat


def view_of(s: State, seat: i64) -> View:
    known = State(s.variant)
    project(s, seat, known)
    tidy(known)
    return View(known, seat, is_asked(s, seat))
