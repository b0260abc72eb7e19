"""What one seat knows at one moment. It is all that a policy gets."""

from typing import TYPE_CHECKING, Any, Final, SupportsIndex, final

import numpy as np
from mypy_extensions import i64
from numpy.typing import NDArray

from pandemic_env.core.chance import stream
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import SIDES
from pandemic_env.core.state import BaseState, BaseVariant
from pandemic_env.core.writer import Writer
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.options import BaseOptions

if TYPE_CHECKING:
    from pandemic_env.engine.game import Game

_UINT8: Final = np.dtype(np.uint8)
_INT8: Final = np.dtype(np.int8)
_frombuffer: Final = np.frombuffer


def as_observation(out: Writer) -> NDArray[np.uint8]:
    return _frombuffer(bytearray(out.written()), _UINT8)


def as_mask(rules: Rulebook, offers: Offers | None) -> NDArray[np.int8]:
    out = Writer(rules.machine.actions)
    if offers is not None:
        offers.write_mask(out)
    return _frombuffer(bytearray(out.written()), _INT8)


def observe(
    rules: Rulebook, known: BaseState, viewer: i64, offers: Offers | None
) -> dict[str, NDArray[Any]]:
    out = Writer(rules.tensors.size)
    rules.encode(known, viewer, offers is not None, out)
    return {"observation": as_observation(out), "action_mask": as_mask(rules, offers)}


@final
class View:
    """A snapshot, which holds no reference to its game.

    `known` is a state whose secrets are blank. Compiled agents read it, and must not change it.
    `news` is the seat's log from its own last move on, or None unless a runner was asked for it.
    """

    def __init__(self, rules: Rulebook, known: BaseState, seat: i64, asked: bool) -> None:
        self.rules = rules
        self.known = known
        self.seat = seat
        self.news: tuple[str, ...] | None = None
        # The legal actions are worked out from the view, so they can't hold a secret.
        self.offers: Offers | None = None
        if asked:
            self.offers = Offers()
            rules.machine.list_offers(known, self.offers)

    @property
    def agent(self) -> str:
        return self.known.seating.agents[self.seat]

    @property
    def side(self) -> str:
        return SIDES[self.known.seating.sides[self.seat]]

    @property
    def options(self) -> BaseOptions:
        return self.known.seating.resolved

    @property
    def prompt(self) -> str | None:
        """What the seat is asked, such as `action`, `window` or `airlift`. None while it waits."""
        return None if self.offers is None else self.rules.machine.prompt(self.known)

    def legal_actions(self) -> list[int]:
        return [] if self.offers is None else self.offers.ids()

    def mask(self) -> NDArray[np.int8]:
        return as_mask(self.rules, self.offers)

    def observe(self) -> dict[str, NDArray[Any]]:
        return observe(self.rules, self.known, self.seat, self.offers)

    def describe(self, action: SupportsIndex) -> str:
        """The words that an id adds to a move at this prompt."""
        machine = self.rules.machine
        return machine.spell(self.known, self.seat, machine.checked_id(action))

    def text(self) -> str:
        return self.rules.text(self.known, self.seat, self.offers is not None)

    def key(self) -> tuple[Any, ...]:
        """A hashable value that is equal just when two views of one variant remember the same."""
        return (
            int(self.seat),
            self.offers is not None,
            self.rules.storage.dump(self.known, "turns"),
        )

    def sample_world(self, seed: SupportsIndex | None = None) -> "Game":
        """A game that gives this same view, with its secrets and its future dealt afresh."""
        from pandemic_env.engine.game import sampled_game

        return sampled_game(self, seed)

    def sample_state(self, seed: int, offers: Offers) -> BaseState:
        """The state of `sample_world`, and the answers to its prompt."""
        return self.rules.sample(
            self.known, self.seat, self.offers is not None, stream(seed), offers
        )

    def __reduce__(self) -> tuple[object, ...]:
        values = self.rules.storage.dump(self.known)
        return _restore, (
            self.rules,
            self.known.seating,
            values,
            self.seat,
            self.offers is not None,
            self.news,
        )


def _restore(
    rules: Rulebook, variant: BaseVariant, values: Any, seat: i64, asked: bool, news: Any
) -> View:
    view = View(rules, rules.restore(variant, values), seat, asked)
    view.news = news
    return view


def view_of(rules: Rulebook, s: BaseState, seat: i64) -> View:
    known = rules.blank(s.seating)
    rules.project(s, seat, known)
    rules.tidy(known)
    return View(rules, known, seat, s.is_asked(seat))
