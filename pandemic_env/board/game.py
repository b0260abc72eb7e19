"""One game of Pandemic, with all its secrets: the referee's object."""

import os
from collections.abc import Mapping
from typing import Any, Final, SupportsIndex, final

import numpy as np
from librt.vecs import append, vec
from mypy_extensions import i16, i64, mypyc_attr
from numpy.typing import NDArray

from pandemic_env.board.data.seats import REFEREE, SIDES
from pandemic_env.board.mixing import resolve_mix
from pandemic_env.board.moves import play_words, why_not
from pandemic_env.board.options import Options
from pandemic_env.board.positions.reader import lay_out
from pandemic_env.board.positions.schema import Position, parse
from pandemic_env.board.positions.writer import write_position
from pandemic_env.board.replay import Replay, checked_script
from pandemic_env.board.result import Result
from pandemic_env.board.rules import machine, scoring
from pandemic_env.board.rules.journal import Journal
from pandemic_env.board.rules.set_up import set_up
from pandemic_env.board.rules.state import ACTIONS, ENDING_NAMES, State
from pandemic_env.board.rules.storage import dump, restore
from pandemic_env.board.rules.variant import Variant, variant_of
from pandemic_env.board.rules.words import checked_id
from pandemic_env.board.text import draw_board
from pandemic_env.board.views.encoder import encode_referee
from pandemic_env.board.views.projection import project
from pandemic_env.board.views.view import View, as_mask, as_observation, is_asked, observe, view_of
from pandemic_env.board.views.writer import Writer
from pandemic_env.core.chance import Script
from pandemic_env.core.offers import Offers
from pandemic_env.errors import IllegalMoveError, PandemicError
from pandemic_env.names import lookup
from pandemic_env.seeds import checked_seed

_UNSHAPED: Final[list[int]] = []


@final
@mypyc_attr(acyclic=True)
class Origin:
    """How a game began. With the ids chosen since, it is enough to play the game again."""

    def __init__(
        self,
        variant: Variant,
        seed: int,
        position: Position | None = None,
        script: Script | None = None,
        view: View | None = None,
    ) -> None:
        self.variant = variant
        self.seed = seed
        self.position = position
        self.script = script
        self.view = view

    def __reduce__(self) -> tuple[object, ...]:
        return Origin, (self.variant, self.seed, self.position, self.script, self.view)

    def begin(self, offers: Offers, journal: Journal | None = None) -> State:
        if self.view is not None:
            s = self.view.sample_state(self.seed, offers)
            s.journal = journal
            return s
        s = State(self.variant)
        s.chance.seed(self.seed)
        s.chance.script = self.script
        if journal is not None:
            s.journal = journal
            s.chance.record = {}
        if self.position is None:
            set_up(s)
        else:
            lay_out(s, self.position)
        if self.position is not None and (s.actions_left or s.phase != ACTIONS):
            machine.list_offers(s, offers)
            machine.skip_forced(s, offers)
        else:
            machine.advance(s, offers)
        return s


@final
@mypyc_attr(acyclic=True)
class Game:
    """Make one with `new`, `from_position` or `load`. Policies should get only its `view`."""

    def __init__(self, origin: Origin, state: State, offers: Offers, progress: list[int]) -> None:
        self.origin = origin
        self.true_state = state
        self.offers = offers
        self._history = vec[i16]()  # the ids chosen
        # With shaped rewards, each side's progress at the start and before the last step.
        self._first_progress = progress
        self._last_progress = progress
        self._known: State | None = None

    @staticmethod
    def new(preset: Any = None, *, seed: Any = None, chance: Any = None, **options: Any) -> "Game":
        """Set up a game. `chance` scripts outcomes, such as `{"intensify": [["paris"]]}`."""
        return _drawn_game(preset, options, seed, None, chance)

    @staticmethod
    def from_position(
        position: Any, preset: Any = None, *, seed: Any = 0, chance: Any = None, **options: Any
    ) -> "Game":
        """Start at a position's action prompt. The position sets the number of players."""
        return _drawn_game(preset, options, seed, parse(position), chance)

    @staticmethod
    def start(
        options: Options, seed: Any, position: Any = None, chance: Mapping[str, Any] | None = None
    ) -> "Game":
        """Like `new` and `from_position`, for options that are already resolved."""
        parsed = None if position is None else parse(position)
        script = None if chance is None else checked_script(chance)
        return begin_game(Origin(variant_of(options), checked_seed(seed), parsed, script))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Game":
        return Replay.load(path).final_game()

    @property
    def options(self) -> Options:
        return self.origin.variant.options

    @property
    def seed(self) -> int:
        return self.origin.seed

    @property
    def agents(self) -> tuple[str, ...]:
        return self.origin.variant.agents

    @property
    def agent(self) -> str | None:
        """Who decides now. It can show who holds an Event, so it is the referee's to know."""
        return None if self.true_state.ending else self.agents[self.decider()]

    @property
    def side(self) -> str | None:
        return None if self.true_state.ending else SIDES[self.origin.variant.sides[self.decider()]]

    @property
    def turns(self) -> int:
        return self.true_state.turns

    def decider(self) -> i64:
        return self.true_state.stack[-1].seat

    def legal_actions(self) -> list[int]:
        return self.offers.ids()

    def apply(self, action: SupportsIndex) -> None:
        number = checked_id(action)
        if not self.offers.allows(number):
            raise self.refusal(number)
        self.step(number)

    def refusal(self, action: i64) -> IllegalMoveError:
        if self.true_state.ending:
            return IllegalMoveError(f"can't apply action {action}: the game is over")
        cause = why_not(self.true_state, self.offers, action)
        return IllegalMoveError(f"{self.agent} can't apply action {action}: {cause}")

    def step(self, action: i64) -> None:
        """Apply an id that is known to be legal."""
        progress = _progress(self.true_state)
        if self.origin.script is None:
            machine.step(self.true_state, action, self.offers)
        else:
            # A script that doesn't fit shows only in the middle of a step.
            s, offers = self.true_state.copy(), Offers()
            machine.step(s, action, offers)
            self.true_state, self.offers = s, offers
        self._last_progress = progress
        self._remember(action)

    def play(self, move: Any, partial: bool = False) -> None:
        """Play one whole move in words, or nothing. `partial` lets the move stop at any pick."""
        s, offers = self.true_state.copy(), Offers()
        offers.load(self.offers)
        for action in play_words(s, offers, move, partial):
            self._remember(action)
        self._last_progress = _progress(self.true_state)
        self.true_state, self.offers = s, offers

    def _remember(self, action: i64) -> None:
        self._history = append(self._history, i16(action))

    def _seat(self, agent: Any) -> i64:
        seat = self.origin.variant.seat_of.get(agent) if isinstance(agent, str) else None
        return lookup(agent, self.agents, "agent") if seat is None else seat

    def view(self, agent: Any) -> View:
        return view_of(self.true_state, self._seat(agent))

    def observe(self, agent: Any) -> dict[str, NDArray[Any]]:
        seat = self._seat(agent)
        if self._known is None:
            self._known = State(self.origin.variant)
        project(self.true_state, seat, self._known)
        return observe(self._known, seat, self.offers if is_asked(self.true_state, seat) else None)

    def mask(self, agent: Any) -> NDArray[np.int8]:
        return as_mask(self.offers if is_asked(self.true_state, self._seat(agent)) else None)

    def state(self) -> NDArray[np.uint8]:
        """Everything, for a central critic: all hands, both decks and who decides."""
        out = Writer()
        encode_referee(self.true_state, out)
        return as_observation(out.take())

    def text(self, agent: Any = None) -> str:
        """The board as an agent knows it, or with every hand open."""
        if agent is None:
            return draw_board(self.true_state, 0, True)
        return self.view(agent).text()

    def position(self) -> dict[str, Any]:
        return write_position(self.true_state)

    def reward(self, side: i64) -> float:
        """What the last `apply` or `play` paid the side with this index in `SIDES`."""
        return self._paid_since(self._last_progress, side)

    def _paid_since(self, earlier: list[int], side: i64) -> float:
        s = self.true_state
        paid = 0.0
        if s.variant.shaped:
            paid = int(scoring.progress(s, side) - earlier[side]) / scoring.PROGRESS_UNIT
        if s.ending:
            paid += 1.0 if scoring.side_won(s, side) else -1.0
        return paid

    @property
    def rewards(self) -> dict[str, float]:
        return {SIDES[side]: self.reward(side) for side in self.origin.variant.sides_present}

    @property
    def result(self) -> Result | None:
        s = self.true_state
        if not s.ending:
            return None
        sides = s.variant.sides_present
        won = [side for side in sides if scoring.side_won(s, side)]
        return Result(
            winners=tuple(
                [a for a, side in zip(self.agents, s.variant.sides, strict=True) if side in won]
            ),
            sides=tuple([SIDES[side] for side in won]),
            reason=ENDING_NAMES[s.ending],
            returns={SIDES[side]: self._paid_since(self._first_progress, side) for side in sides},
            scores={SIDES[side]: scoring.score(s, side) for side in sides},
            cures=scoring.cures(s),
            outbreaks=s.outbreaks,
            turns=s.turns,
        )

    def _retell(self, journal: Journal) -> State:
        """Play the game again with a journal, so that playing it the first time needs none."""
        offers = Offers()
        s = self.origin.begin(offers, journal)
        for action in self._history:
            machine.step(s, i64(action), offers)
        return s

    def journal(self) -> Journal:
        journal = Journal()
        self._retell(journal)
        return journal

    def log(self, agent: Any = None) -> list[str]:
        """What has happened so far, as an agent saw it, or as the referee did."""
        return self.journal().lines(REFEREE if agent is None else self._seat(agent))

    def replay(self) -> Replay:
        origin = self.origin
        if origin.view is not None:
            raise PandemicError("a sampled world has no start to replay from; keep its position()")
        journal = Journal()
        s = self._retell(journal)
        chance = s.chance.record or {}
        for purpose, outcomes in (origin.script or {}).items():
            happened = chance.get(purpose, [])
            chance[purpose] = happened + outcomes[len(happened) :]
        position = origin.position
        return Replay(
            options=self.options.as_dict(),
            position=None if position is None else position.model_dump(exclude_unset=True),
            seed=origin.seed,
            chance=chance,
            moves=[(e.agent, e.told_to(REFEREE)) for e in journal.entries if e.chosen],
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        self.replay().save(path)

    def copy(self) -> "Game":
        offers = Offers()
        offers.load(self.offers)
        game = Game(self.origin, self.true_state.copy(), offers, self._first_progress)
        game._history = self._history[:]
        game._last_progress = self._last_progress
        return game

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: Any) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        progress = (self._first_progress, self._last_progress)
        return _unpickle, (self.origin, dump(self.true_state), list(self._history), *progress)


def _drawn_game(
    preset: Any, options: dict[str, Any], seed: Any, position: Position | None, chance: Any
) -> Game:
    mix, number = resolve_mix(preset, options, position), checked_seed(seed)
    return Game.start(mix.draw(number).options, number, position, chance)


def _unpickle(
    origin: Origin, values: Any, history: list[int], first: list[int], last: list[int]
) -> Game:
    game = Game(origin, restore(origin.variant, values), Offers(), first)
    machine.list_offers(game.true_state, game.offers)
    for action in history:
        game._remember(action)
    game._last_progress = last
    return game


def _progress(s: State) -> list[int]:
    if not s.variant.shaped:
        return _UNSHAPED
    present = s.variant.sides_present
    return [scoring.progress(s, side) if side in present else 0 for side in range(len(SIDES))]


def begin_game(origin: Origin) -> Game:
    offers = Offers()
    s = origin.begin(offers)
    return Game(origin, s, offers, _progress(s))


def sampled_game(view: View, seed: Any) -> Game:
    return begin_game(Origin(view.known.variant, checked_seed(seed), None, None, view))
