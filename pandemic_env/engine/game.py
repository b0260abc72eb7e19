"""One game, on the board or with dice, with all its secrets: the referee's object."""

import os
from collections.abc import Mapping
from typing import Any, Final, SupportsIndex, final

import numpy as np
from librt.vecs import append, vec
from mypy_extensions import i16, i64, mypyc_attr
from numpy.typing import NDArray

from pandemic_env.core.chance import Script, stream
from pandemic_env.core.journal import Journal
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import REFEREE, SIDES
from pandemic_env.core.state import BaseState, BaseVariant, Listener
from pandemic_env.core.writer import Writer
from pandemic_env.engine.moves import play_words, why_not
from pandemic_env.engine.narrator import Narrator
from pandemic_env.engine.replay import Replay
from pandemic_env.engine.result import Result
from pandemic_env.engine.rulebook import Rulebook, choose_game, rulebook_named
from pandemic_env.engine.scripts import checked_script
from pandemic_env.engine.view import View, as_mask, as_observation, observe, view_of
from pandemic_env.errors import IllegalMoveError, PandemicError
from pandemic_env.formats.schemas import Model
from pandemic_env.formats.spelling import lookup
from pandemic_env.options.base import Options
from pandemic_env.options.seeds import checked_seed

# A power of two makes sums of rewards exact. Rounding would show how many steps were hidden.
PROGRESS_UNIT: Final = 1024
_UNSHAPED: Final[list[int]] = []
_NO_POSITION: Final = object()
_PLAYOUT: Final = 1  # a label that neither a deal nor a sampled world uses


@final
@mypyc_attr(acyclic=True)
class Origin:
    """How a game began. With the ids chosen since, it is enough to play the game again."""

    def __init__(
        self,
        rules: Rulebook,
        variant: BaseVariant,
        seed: int,
        position: Model | None = None,
        script: Script | None = None,
        view: View | None = None,
    ) -> None:
        self.rules = rules
        self.variant = variant
        self.seed = seed
        self.position = position
        self.script = script
        self.view = view

    def __reduce__(self) -> tuple[object, ...]:
        return Origin, (self.rules, self.variant, self.seed, self.position, self.script, self.view)

    def begin(
        self, offers: Offers, journal: Journal | None = None, clock: Listener | None = None
    ) -> BaseState:
        if self.view is not None:
            s = self.view.sample_state(self.seed, offers)
            s.journal = journal
            return s
        s = self.rules.blank(self.variant)
        s.chance.seed(self.seed)
        s.chance.script = self.script
        s.clock = clock
        if journal is not None:
            s.journal = journal
            s.chance.record = {}
        self.rules.begin(s, self.position, offers)
        return s


@final
@mypyc_attr(acyclic=True)
class Game:
    """Make one with `new`, `from_position` or `load`. Policies should get only its `view`."""

    def __init__(
        self, origin: Origin, state: BaseState, offers: Offers, progress: list[int]
    ) -> None:
        self.origin: Final = origin
        self.rules: Final = origin.rules
        self.true_state = state
        self.offers = offers
        self._history = vec[i16]()  # the ids chosen
        # With shaped rewards, each side's progress at the start and before the last step.
        self._first_progress = progress
        self._last_progress = progress
        self._known: BaseState | None = None
        self._narrator: Narrator | None = None

    @staticmethod
    def new(preset: Any = None, *, seed: Any = None, chance: Any = None, **options: Any) -> "Game":
        """Set up a game. `chance` scripts outcomes, such as `{"intensify": [["paris"]]}`."""
        return _drawn_game(preset, options, seed, _NO_POSITION, chance)

    @staticmethod
    def from_position(
        position: Any, preset: Any = None, *, seed: Any = 0, chance: Any = None, **options: Any
    ) -> "Game":
        """Start at a position's action prompt. The position sets the number of players."""
        return _drawn_game(preset, options, seed, position, chance)

    @staticmethod
    def start(
        options: Options,
        seed: Any,
        position: Any = None,
        chance: Mapping[str, Any] | None = None,
    ) -> "Game":
        """Like `new` and `from_position`, for options that are already resolved."""
        rules = rulebook_named(options.game)
        variant = rules.variant(options)
        parsed = None if position is None else rules.parse(position)
        script = None if chance is None else checked_script(rules, variant, chance)
        return begin_game(Origin(rules, variant, checked_seed(seed), parsed, script))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Game":
        return Replay.load(path).final_game()

    @property
    def options(self) -> Options:
        return self.origin.variant.resolved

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
        number = self.rules.machine.checked_id(action)
        if not self.offers.allows(number):
            raise self.refusal(number)
        self.step_unchecked(number)

    def refusal(self, action: i64) -> IllegalMoveError:
        if self.true_state.ending:
            return IllegalMoveError(f"can't apply action {action}: the game is over")
        cause = why_not(self.rules.machine, self.true_state, self.offers, action)
        return IllegalMoveError(f"{self.agent} can't apply action {action}: {cause}")

    def step_unchecked(self, action: i64) -> None:
        """Apply an id that is known to be legal."""
        progress = _progress(self.rules, self.true_state)
        if self.origin.script is None:
            self.rules.machine.step(self.true_state, action, self.offers)
        else:
            # A script that doesn't fit shows only in the middle of a step.
            s, offers = self.rules.copy(self.true_state), Offers()
            self.rules.machine.step(s, action, offers)
            self.true_state, self.offers = s, offers
        self._last_progress = progress
        self._remember(action)

    def play_out(self, seed: Any = None) -> int:
        """Take random legal actions, all equally likely, to the end. Returns how many."""
        random = stream(checked_seed(seed), _PLAYOUT)
        decisions: i64 = 0
        while not self.true_state.ending:
            self.step_unchecked(self.offers.at(random.below(self.offers.size())))
            decisions += 1
        return decisions

    def play(self, move: Any, partial: Any = False) -> None:
        """Play one whole move in words, or nothing. `partial` lets the move stop at any pick."""
        s, offers = self.rules.copy(self.true_state), Offers()
        offers.load(self.offers)
        for action in play_words(self.rules.machine, s, offers, move, bool(partial)):
            self._remember(action)
        self._last_progress = _progress(self.rules, self.true_state)
        self.true_state, self.offers = s, offers

    def _remember(self, action: i64) -> None:
        self._history = append(self._history, i16(action))

    def _seat(self, agent: Any) -> i64:
        seat = self.origin.variant.seat_of.get(agent) if isinstance(agent, str) else None
        return lookup(agent, self.agents, "agent") if seat is None else seat

    def view(self, agent: Any, news: Any = False) -> View:
        """With `news`, the view also says what has happened since the seat's last move."""
        view = view_of(self.rules, self.true_state, self._seat(agent))
        if news:
            view.news = self.narrator().news(view.seat)
        return view

    def observe(self, agent: Any) -> dict[str, NDArray[Any]]:
        seat = self._seat(agent)
        if self._known is None:
            self._known = self.rules.blank(self.origin.variant)
        self.rules.project(self.true_state, seat, self._known)
        return observe(
            self.rules, self._known, seat, self.offers if self.true_state.is_asked(seat) else None
        )

    def mask(self, agent: Any) -> NDArray[np.int8]:
        return as_mask(
            self.rules, self.offers if self.true_state.is_asked(self._seat(agent)) else None
        )

    def state(self) -> NDArray[np.uint8]:
        """Everything, for a central critic: all hands, both decks and who decides."""
        out = Writer(self.rules.tensors.state_size)
        self.rules.encode_referee(self.true_state, out)
        return as_observation(out)

    def text(self, agent: Any = None) -> str:
        """The board as an agent knows it, or with every hand open."""
        if agent is None:
            return self.rules.text(self.true_state, 0, True)
        return self.view(agent).text()

    def position(self) -> dict[str, Any]:
        return self.rules.position(self.true_state)

    def reward(self, side: i64) -> float:
        """What the last `apply` or `play` paid the side with this index in `SIDES`."""
        return self._paid_since(self._last_progress, side)

    def may_have_paid(self) -> bool:
        """False if the last step surely paid nothing, which saves asking for each side."""
        return self.true_state.ending != 0 or self.origin.variant.shaped

    def _paid_since(self, earlier: list[int], side: i64) -> float:
        s = self.true_state
        paid = 0.0
        if s.seating.shaped:
            paid = int(self.rules.progress(s, side) - earlier[side]) / PROGRESS_UNIT
        if s.ending:
            paid += 1.0 if self.rules.side_won(s, side) else -1.0
        return paid

    @property
    def rewards(self) -> dict[str, float]:
        return {SIDES[side]: self.reward(side) for side in self.origin.variant.sides_present}

    @property
    def result(self) -> Result | None:
        s = self.true_state
        if not s.ending:
            return None
        sides = s.seating.sides_present
        won = [side for side in sides if self.rules.side_won(s, side)]
        return Result(
            winners=tuple(
                [a for a, side in zip(self.agents, s.seating.sides, strict=True) if side in won]
            ),
            winning_sides=tuple([SIDES[side] for side in won]),
            reason=self.rules.endings[s.ending],
            returns={SIDES[side]: self._paid_since(self._first_progress, side) for side in sides},
            scores={SIDES[side]: self.rules.score(s, side) for side in sides},
            cures=self.rules.cures(s),
            outbreaks=s.outbreaks,
            turns=s.turns,
        )

    def _retell(self, journal: Journal) -> BaseState:
        """Play the game again with a journal, so that playing it the first time needs none."""
        offers = Offers()
        s = self.origin.begin(offers, journal)
        for action in self._history:
            self.rules.machine.step(s, i64(action), offers)
        return s

    def journal(self) -> Journal:
        journal = Journal()
        self._retell(journal)
        return journal

    def narrator(self) -> Narrator:
        """Unlike `journal`, it plays again only the decisions made since it was last wanted."""
        # It is put back only once it has caught up, since an interrupt could leave it in mid-step.
        narrator, self._narrator = self._narrator, None
        if narrator is None:
            journal, offers = Journal(), Offers()
            state = self.origin.begin(offers, journal)
            narrator = Narrator(self.rules.machine, state, offers, journal)
        told: i64 = narrator.decisions
        narrator.follow([int(self._history[at]) for at in range(told, len(self._history))])
        self._narrator = narrator
        return narrator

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
            game=self.rules.name,
            options=self.options.as_dict(),
            components=self.options.components_in_play(),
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
        game = Game(self.origin, self.rules.copy(self.true_state), offers, self._first_progress)
        game._history = self._history[:]
        game._last_progress = self._last_progress
        return game

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: Any) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        progress = (self._first_progress, self._last_progress)
        return _unpickle, (
            self.origin,
            self.rules.storage.dump(self.true_state),
            list(self._history),
            *progress,
        )


def _drawn_game(
    preset: Any, options: dict[str, Any], seed: Any, position: Any, chance: Any
) -> Game:
    rules, others = choose_game(options)
    parsed = None if position is _NO_POSITION else rules.parse(position)
    mix, number = rules.resolve_mix(preset, others, parsed), checked_seed(seed)
    return Game.start(mix.draw(number).options, number, parsed, chance)


def _unpickle(
    origin: Origin, values: Any, history: list[int], first: list[int], last: list[int]
) -> Game:
    game = Game(origin, origin.rules.restore(origin.variant, values), Offers(), first)
    origin.rules.machine.list_offers(game.true_state, game.offers)
    for action in history:
        game._remember(action)
    game._last_progress = last
    return game


def _progress(rules: Rulebook, s: BaseState) -> list[int]:
    if not s.seating.shaped:
        return _UNSHAPED
    present = s.seating.sides_present
    return [rules.progress(s, side) if side in present else 0 for side in range(len(SIDES))]


def begin_game(origin: Origin) -> Game:
    offers = Offers()
    s = origin.begin(offers)
    return Game(origin, s, offers, _progress(origin.rules, s))
