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
from pandemic_env.engine.labels import adjacency_matrix
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.options.base import Options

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
    def options(self) -> Options:
        return self.known.seating.resolved

    @property
    def prompt(self) -> str | None:
        """What the seat is asked, such as `action`, `window` or `airlift`. None while it waits."""
        return None if self.offers is None else self.rules.machine.prompt(self.known)

    @property
    def adjacency(self) -> NDArray[np.bool_]:
        """This game's map: a read-only bool array [space, space], true where two are connected.

        It has the shape and order of `layout().adjacency`. The Hinterlands have no links unless
        they are in play, and then they have those of the game's components file.

        Example:
            >>> from pandemic_env import Game
            >>> view = Game.new("standard", seed=0).view("player_0")
            >>> view.adjacency.shape, int(view.adjacency[48:].sum())
            ((52, 52), 0)
        """
        return adjacency_matrix(tuple(self.rules.links(self.known.seating)))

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

    def position(self) -> dict[str, Any]:
        """What the seat knows, as plain data with the keys of `game.position()`.

        Hands and decks keep their sizes, with None for each card that the seat doesn't know. A
        hidden Bio-Terrorist's city and a rival's Goal are None too, and other secrets are left
        out. Each of the `infection_layers` lists its cards. `Game.from_position` refuses unknown
        cards: use `sample_world` for a game that fits the view. The dice game has no secrets, so
        there this equals `game.position()`.

        Returns:
            A new dictionary, whose seats count from `player_0` and not from the viewer.

        Example:
            >>> from pandemic_env import Game
            >>> players = [{"hand": ["paris"]}, {"hand": ["lima", "tokyo"]}]
            >>> game = Game.from_position({"players": players}, hands="private")
            >>> [player["hand"] for player in game.view("player_0").position()["players"]]
            [['paris'], [None, None]]
        """
        return self.rules.known_position(self.known, self.seat)

    def key(self) -> tuple[Any, ...]:
        """A hashable value that is equal just when two views of one variant remember the same."""
        return (
            int(self.seat),
            self.offers is not None,
            self.rules.storage.dump(self.known, "turns"),
        )

    def sample_world(self, seed: SupportsIndex | None = None) -> "Game":
        """A game that gives this same view, with its secrets and its future dealt afresh."""
        game: Game = self.rules.sample_game(self, seed)
        return game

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
