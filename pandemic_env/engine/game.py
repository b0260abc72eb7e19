"""`Game`: one game, on the board or with dice, with all of its secrets."""

import os
from collections.abc import Mapping
from typing import Any, Final, SupportsIndex, final

import numpy as np
from librt.vecs import append, vec
from mypy_extensions import i16, i64, mypyc_attr
from numpy.typing import NDArray

from pandemic_env.core.chance import stream
from pandemic_env.core.footprints import Footprints
from pandemic_env.core.journal import Journal
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import REFEREE, SIDES
from pandemic_env.core.state import BaseState
from pandemic_env.core.writer import Writer
from pandemic_env.engine.moves import play_words, why_not
from pandemic_env.engine.narrator import Narrator
from pandemic_env.engine.origin import Origin
from pandemic_env.engine.replay import Replay
from pandemic_env.engine.result import Result
from pandemic_env.engine.rulebook import Rulebook, choose_game, rulebook_named
from pandemic_env.engine.scripts import checked_script
from pandemic_env.engine.view import (
    View,
    as_mask,
    as_observation,
    observe,
    view_of,
)
from pandemic_env.errors import IllegalMoveError, PandemicError
from pandemic_env.formats.spelling import lookup
from pandemic_env.options.base import Options, checked_history
from pandemic_env.options.seeds import checked_seed

# Shaped rewards are whole multiples of 1 / PROGRESS_UNIT. It is a power of two so that their sums
# are exact: rounding errors would reveal how many hidden steps went into a sum.
PROGRESS_UNIT: Final = 1024
_NO_PROGRESS: Final = vec[i64]([0] * len(SIDES))
_NO_POSITION: Final = object()
_PASS: Final = 0  # in both games
_PLAYOUT: Final = 1  # labels the random stream of `play_out`, which no deal or sampled world uses


@final
@mypyc_attr(acyclic=True)
class Game:
    """One game with all of its secrets, for running matches, puzzles and tests.

    A `Game` knows the order of the decks and every hand, so give a policy only `game.view(agent)`.

    - To make one: `Game.new`, `Game.from_position` or `Game.load`, and not `Game(...)`. In a
      search, `view.sample_world()` makes one from what a seat knows.
    - To play: `agent`, `legal_actions`, `apply`, `play`, `play_out`, `rewards` and `result`.
    - What one seat knows: `view`, `observe`, `mask`, `text` and `log`.
    - What only the referee knows: `state`, `position` and `seed`.
    - To keep it: `copy`, `with_history`, `save` and `replay`. It can also be pickled at any prompt.
    - Other facts: `agents`, `side`, `turns` and `options`.

    All other members are the engine's own, and may change in any release: the attributes `origin`,
    `rules`, `true_state` and `offers`, and the methods whose docstrings begin with "Internal". To
    read the state by name and look ahead, use `pandemic_env.search`.

    A method that takes an `agent` raises `OptionError` if the game has no agent of that name.

    Example:
        >>> from pandemic_env import Game, RandomPolicy
        >>> game, policy = Game.new("introductory", players=2, seed=0), RandomPolicy(seed=0)
        >>> while game.result is None:
        ...     game.apply(policy(game.view(game.agent)))
        >>> game.result.winners
        ()
    """

    def __init__(
        self, origin: Origin, state: BaseState, offers: Offers, progress: vec[i64]
    ) -> None:
        self.origin: Final = origin
        self.rules: Final = origin.rules
        self.true_state = state
        self.offers = offers
        self._history = vec[i16]()  # the ids chosen
        # With shaped rewards, each side's progress at the start, before the last step, and now.
        # These are replaced and never changed, so copies share them.
        self._first_progress = progress
        self._last_progress = progress
        self._progress = progress
        # A position may begin in windows that not every seat knows of. Had nobody been asked, the
        # game would have begun after the cards that follow, so passing through them pays nothing.
        self._in_opening_windows = False
        self._known: BaseState | None = None
        self._narrator: Narrator | None = None
        self._followers: dict[int, Game] | None = None  # by their `history`

    @staticmethod
    def new(preset: Any = None, *, seed: Any = None, chance: Any = None, **options: Any) -> "Game":
        """Set up a new game, and run it to its first decision.

        Args:
            preset: A named set of options, such as `introductory`. None means `standard`.
            seed: A whole number from 0 to 2**64 - 1, which fixes every shuffle and roll. With None,
                a random one is chosen.
            chance: Outcomes to use in place of the seed's. For each use of chance it lists the top
                items of each shuffle in turn, as in `{"intensify": [["paris"]]}`.
            **options: Values that replace the preset's, such as `players=2` or `game="dice"`.
                `Options` lists them.

        Returns:
            The game.

        Raises:
            OptionError: The preset, an option, the seed or `chance` is not valid.

        Example:
            >>> from pandemic_env import Game
            >>> game = Game.new("introductory", players=2, seed=0, chance={"roles": [["medic"]]})
            >>> game.agents, game.position()["players"][0]["role"]
            (('player_0', 'player_1'), 'medic')
        """
        return _new_game(preset, options, seed, _NO_POSITION, chance)

    @staticmethod
    def from_position(
        position: Any, preset: Any = None, *, seed: Any = 0, chance: Any = None, **options: Any
    ) -> "Game":
        """Start a game from given pieces and cards, at a prompt for an action.

        Args:
            position: A mapping with the keys of `game.position()`, or the path of a JSON or YAML
                file that holds one. Only `players` is required, and it sets their number. By
                default the board is empty, apart from a research station in Atlanta.
            preset: As in `Game.new`.
            seed: Fixes what the position leaves open, such as the order of unlisted cards.
            chance: As in `Game.new`.
            **options: As in `Game.new`.

        Returns:
            The game.

        Raises:
            PositionError: The position is malformed or breaks the rules.
            OptionError: The preset, an option, the seed or `chance` is not valid.

        Example:
            >>> from pandemic_env import Game
            >>> players = [{"role": "medic", "city": "paris"}, {"hand": ["lima"]}]
            >>> game = Game.from_position({"players": players, "cubes": {"paris": {"blue": 3}}})
            >>> game.play("treat blue")
            >>> game.position()["cubes"]
            {}
        """
        return _new_game(preset, options, seed, position, chance)

    @staticmethod
    def start(
        options: Options,
        seed: Any,
        position: Any = None,
        chance: Mapping[str, Any] | None = None,
    ) -> "Game":
        """Internal: what `new` and `from_position` call once they have checked the options.

        Args:
            options: A complete `Options`, such as another game's.
            seed: As in `Game.new`.
            position: As in `Game.from_position`, or None for the usual set-up.
            chance: As in `Game.new`.

        Returns:
            The game.

        Example:
            >>> from pandemic_env import Game
            >>> Game.start(Game.new(players=3).options, seed=1).agents
            ('player_0', 'player_1', 'player_2')
        """
        rules = rulebook_named(options.game)
        variant = rules.variant(options)
        parsed = None if position is None else rules.parse(position)
        script = None if chance is None else checked_script(rules, variant, chance)
        return begin_game(Origin(rules, variant, checked_seed(seed), parsed, script))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Game":
        """Read a game that `save` wrote.

        Args:
            path: The file.

        Returns:
            The game, at the prompt where it was saved.

        Raises:
            FileFormatError: The file is missing or damaged, or holds an illegal move.

        Example:
            >>> from pandemic_env import Game
            >>> game = Game.new(seed=0)
            >>> game.save("game.json")
            >>> Game.load("game.json").position() == game.position()
            True
        """
        return Replay.load(path).final_game()

    @property
    def options(self) -> Options:
        """The value of every option in this game."""
        return self.origin.variant.resolved

    @property
    def seed(self) -> int:
        """The seed of the shuffles and rolls. It reveals the decks, so keep it from policies."""
        return self.origin.seed

    @property
    def agents(self) -> tuple[str, ...]:
        """The name of each seat, in seat order."""
        return self.origin.variant.agents

    @property
    def agent(self) -> str | None:
        """The agent that decides now, or None once the game is over.

        It is not always the one whose turn it is. Only a seat that can play an Event is asked in a
        window, so this can reveal a hidden hand: don't tell it to the other seats.
        """
        return None if self.true_state.ending else self.agents[self.decider()]

    @property
    def side(self) -> str | None:
        """The side of the agent that decides now, or None once the game is over."""
        return None if self.true_state.ending else SIDES[self.origin.variant.sides[self.decider()]]

    @property
    def turns(self) -> int:
        """How many turns of players or teams have begun."""
        return self.true_state.turns

    def decider(self) -> i64:
        """Internal: the index in `agents` of the seat that decides now."""
        return self.true_state.stack[-1].seat

    def legal_actions(self) -> list[int]:
        """The ids that `agent` may choose now, in ascending order. Empty once the game is over."""
        return self.offers.ids()

    def apply(self, action: SupportsIndex) -> None:
        """Take one action for `agent`, and run the game on to the next decision or to its end.

        Cards are drawn and cities infected on the way. A prompt with no real choice is answered
        automatically.

        Args:
            action: One of `legal_actions()`.

        Raises:
            IllegalMoveError: The id is not legal now. The game is unchanged.

        Example:
            >>> from pandemic_env import Game, layout
            >>> game = Game.from_position({"players": [{}, {}]})
            >>> game.apply(layout().action_names.index("drive chicago"))
            >>> game.position()["players"][0]["city"]
            'chicago'
        """
        number = self.rules.machine.checked_id(action)
        if not self.offers.allows(number):
            raise self.refusal(number)
        self.step_unchecked(number)

    def refusal(self, action: i64) -> IllegalMoveError:
        """Internal: the error that says why an id is not legal now."""
        if self.true_state.ending:
            return IllegalMoveError(f"can't apply action {action}: the game is over")
        cause = why_not(self.rules.machine, self.true_state, self.offers, action)
        return IllegalMoveError(f"{self.agent} can't apply action {action}: {cause}")

    def step_unchecked(self, action: i64) -> None:
        """Internal: `apply` without the check, for an id that is known to be legal."""
        if self.origin.script is None:
            self.rules.machine.step(self.true_state, action, self.offers)
        else:
            # Scripted chance can fail in the middle of a step, so the step is made on a copy.
            s, offers = self.rules.copy(self.true_state), Offers()
            self.rules.machine.step(s, action, offers)
            self.true_state, self.offers = s, offers
        self._measure_progress(action == _PASS)
        self._remember(action)

    def _measure_progress(self, passed: bool) -> None:
        if not self.true_state.seating.shaped:
            return
        self._last_progress = self._progress
        self._progress = _progress(self.rules, self.true_state)
        if self._in_opening_windows:
            if passed:
                self._first_progress = self._last_progress = self._progress
            self._in_opening_windows = passed and self.rules.is_hidden_window(self.true_state)

    def play_out(self, seed: Any = None) -> int:
        """Play to the end with uniformly random legal actions, for every seat.

        Args:
            seed: The seed of the random choices. With None, a random one is chosen.

        Returns:
            The number of actions taken.

        Example:
            >>> from pandemic_env import Game
            >>> game = Game.new(seed=0)
            >>> decisions = game.play_out(seed=1)
            >>> game.agent is None
            True
        """
        random = stream(checked_seed(seed), _PLAYOUT)
        decisions: i64 = 0
        while not self.true_state.ending:
            self.step_unchecked(self.offers.at(random.below(self.offers.size())))
            decisions += 1
        return decisions

    def play(self, move: Any, partial: Any = False) -> None:
        """Play one whole move, given in words, for `agent`.

        Args:
            move: The words of each of its ids in turn, as `view.describe` gives them, such as
                `treat blue` or `charter paris`.
            partial: Whether the words may stop before the move's last pick.

        Raises:
            IllegalMoveError: The move is illegal or unfinished. No part of it is played.

        Example:
            >>> from pandemic_env import Game
            >>> game = Game.from_position({"players": [{"hand": ["atlanta"]}, {}]})
            >>> game.play("charter tokyo")
            >>> game.log()[-1]
            'player_0: charter tokyo'
        """
        s, offers = self.rules.copy(self.true_state), Offers()
        offers.load(self.offers)
        picks = play_words(self.rules.machine, s, offers, move, bool(partial))
        for action in picks:
            self._remember(action)
        self.true_state, self.offers = s, offers
        self._measure_progress(picks == [_PASS])

    def history(self) -> bytes:
        """Internal: the ids chosen so far, as 16-bit integers, for `played_again`."""
        return bytes(memoryview(self._history))

    def add_to(self, footprints: Footprints) -> None:
        """Internal: list the objects that most steps read."""
        footprints.add(self)
        footprints.add(self.origin)
        footprints.add(self.true_state)
        footprints.add_list(self.true_state.stack)
        self.offers.add_to(footprints)
        self.rules.add_parts(self.true_state, footprints)

    def _remember(self, action: i64) -> None:
        self._history = append(self._history, i16(action))

    def _seat(self, agent: Any) -> i64:
        seat = self.origin.variant.seat_of.get(agent) if isinstance(agent, str) else None
        return lookup(agent, self.agents, "agent") if seat is None else seat

    def view(self, agent: Any, news: Any = False) -> View:
        """What one seat knows now. This is what a policy is given.

        Args:
            agent: The seat's name. It need not be the one that decides.
            news: Whether to fill `view.news` with what has happened since the seat's last move.

        Returns:
            A snapshot, which later moves don't change.

        Example:
            >>> from pandemic_env import Game
            >>> game = Game.from_position({"players": [{}, {}]})
            >>> game.view("player_0").prompt, game.view("player_1").prompt
            ('action', None)
        """
        view = view_of(self.rules, self.true_state, self._seat(agent))
        if news:
            view.news = self.narrator().news(view.seat)
        return view

    def observe(self, agent: Any) -> dict[str, NDArray[Any]]:
        """One seat's `observation` and `action_mask`: a faster `view(agent).observe()`."""
        seat = self._seat(agent)
        if self._known is None:
            self._known = self.rules.blank(self.origin.variant)
        self.rules.project(self.true_state, seat, self._known)
        return observe(
            self.rules, self._known, seat, self.offers if self.true_state.is_asked(seat) else None
        )

    def mask(self, agent: Any) -> NDArray[np.int8]:
        """An int8 array with 1 at each id that the agent may choose. All 0 while it waits."""
        return as_mask(
            self.rules, self.offers if self.true_state.is_asked(self._seat(agent)) else None
        )

    def state(self) -> NDArray[np.uint8]:
        """The whole game as a uint8 array, for a centralised critic.

        It includes every hand, both decks and who decides. `layout().split` names its parts.
        """
        out = Writer(self.rules.tensors.state_size)
        self.rules.encode_referee(self.true_state, out)
        return as_observation(out)

    def text(self, agent: Any = None) -> str:
        """The board as text, as an agent knows it. With no agent, every hand is shown."""
        if agent is None:
            return self.rules.text(self.true_state, 0, True)
        return self.view(agent).text()

    def position(self) -> dict[str, Any]:
        """The pieces and cards as plain data, including hidden hands and the order of the decks.

        It works at any prompt, but `from_position` accepts only a position taken at a prompt for an
        action. `view.position()` has the same keys without the secrets.
        """
        return self.rules.position(self.true_state)

    def reward(self, side: i64) -> float:
        """Internal: one entry of `rewards`, for the side with this index in `SIDES`."""
        return self._paid_since(self._last_progress, side)

    def may_have_paid(self) -> bool:
        """Internal: False if the last step's rewards are sure to be 0, so they can be skipped."""
        return self.true_state.ending != 0 or self.origin.variant.shaped

    def _paid_since(self, earlier: vec[i64], side: i64) -> float:
        s = self.true_state
        paid = float(self._progress[side] - earlier[side]) / PROGRESS_UNIT
        if s.ending:
            paid += 1.0 if self.rules.side_won(s, side) else -1.0
        return paid

    @property
    def rewards(self) -> dict[str, float]:
        """Each side's reward for the last `apply` or `play`.

        It is 0 until the end, and then +1 for a side that won and -1 for the others. The rewards
        `shaped`, `survival` and `privileged` add each step's change in progress.
        """
        return {SIDES[side]: self.reward(side) for side in self.origin.variant.sides_present}

    @property
    def result(self) -> Result | None:
        """How the game ended, or None while it goes on."""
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
        """Play the game again to fill a journal. Ordinary play keeps none, which saves time."""
        offers = Offers()
        s = self.origin.begin(offers, journal)
        for action in self._history:
            self.rules.machine.step(s, i64(action), offers)
        return s

    def journal(self) -> Journal:
        """Internal: every move and its consequences so far, found by playing the game again."""
        journal = Journal()
        self._retell(journal)
        return journal

    def narrator(self) -> Narrator:
        """Internal: the source of `view.news`. It plays again only the newest decisions."""
        # An interrupt could leave the narrator in mid-step, so it is stored only once up to date.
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
        """What has happened so far, as lines of text that this agent may know.

        With no agent, the lines include every secret.
        """
        return self.journal().lines(REFEREE if agent is None else self._seat(agent))

    def replay(self) -> Replay:
        """The game so far as a `Replay`, which includes its secrets.

        Raises:
            PandemicError: The game came from `view.sample_world`, so it has no recorded start.
        """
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
        """Write the game to a JSON file, which `Game.load` and `Replay.load` read.

        Args:
            path: The file. One that exists is replaced.

        Raises:
            PandemicError: The game came from `view.sample_world`, so it has no recorded start.
        """
        self.replay().save(path)

    def copy(self) -> "Game":
        """An independent copy, with the same secrets and the same future shuffles and rolls.

        A search on a copy can therefore see the future. For a fair one, use `view.sample_world`.
        """
        offers = Offers()
        offers.load(self.offers)
        game = Game(self.origin, self.rules.copy(self.true_state), offers, self._first_progress)
        game._history = self._history[:]
        game._last_progress, game._progress = self._last_progress, self._progress
        game._in_opening_windows = self._in_opening_windows
        return game

    def with_history(self, history: Any) -> "Game":
        """A copy with another value of the option `history`, as if it had that from the start.

        Use it to show a saved game to a network that reads the last moves. A sampled world gains
        no moves from before its view.

        Args:
            history: How many of the last public moves each observation is to hold.

        Returns:
            The copy, at the same prompt and with the same secrets.

        Raises:
            OptionError: `history` is not a whole number from 0 to 256.

        Example:
            >>> from pandemic_env import Game, layout
            >>> game = Game.from_position({"players": [{}, {}]})
            >>> game.play("drive chicago")
            >>> seen = game.with_history(4).observe("player_1")["observation"]
            >>> layout(history=4).split(seen)["history"].any(axis=1).tolist()
            [True, False, False, False]
        """
        game = self.follower(checked_history(history)).copy()
        game._last_progress = self._last_progress
        return game

    def follower(self, history: int) -> "Game":
        """Internal: this game with another `history`, to be read and not played on.

        It is kept between calls, and plays again only the newest decisions.
        """
        if history == self.origin.variant.history:
            return self
        if self._followers is None:
            self._followers = {}
        # An interrupt could leave it in mid-step, so it is stored only once up to date.
        game = self._followers.pop(history, None)
        if game is None:
            game = begin_game(self.origin.with_history(history))
        for at in range(i64(len(game._history)), i64(len(self._history))):
            game.step_unchecked(i64(self._history[at]))
        self._followers[history] = game
        return game

    def __repr__(self) -> str:
        stage = "over" if self.true_state.ending else "in play"
        return f"<Game: the {self.rules.name} game in turn {self.turns}, {stage}>"

    def __copy__(self) -> "Game":
        return self.copy()

    def __deepcopy__(self, memo: Any) -> "Game":
        return self.copy()

    def __reduce__(self) -> tuple[object, ...]:
        progress = (list(self._first_progress), list(self._last_progress))
        return _unpickle, (
            self.origin,
            self.rules.storage.dump(self.true_state),
            list(self._history),
            *progress,
            self._in_opening_windows,
        )


def _new_game(preset: Any, options: dict[str, Any], seed: Any, position: Any, chance: Any) -> Game:
    rules, others = choose_game(options)
    parsed = None if position is _NO_POSITION else rules.parse(position)
    mix, number = rules.resolve_mix(preset, others, parsed), checked_seed(seed)
    return Game.start(mix.draw(number).options, number, parsed, chance)


def _unpickle(
    origin: Origin,
    values: Any,
    history: list[int],
    first: list[int],
    last: list[int],
    in_opening_windows: bool,
) -> Game:
    s = origin.rules.restore(origin.variant, values)
    game = Game(origin, s, Offers(), _progress(origin.rules, s))
    origin.rules.machine.list_offers(s, game.offers)
    for action in history:
        game._remember(action)
    if s.seating.shaped:
        game._first_progress, game._last_progress = vec[i64](first), vec[i64](last)
    game._in_opening_windows = in_opening_windows
    return game


def _progress(rules: Rulebook, s: BaseState) -> vec[i64]:
    """Each side's progress, whose changes are its shaped reward."""
    if not s.seating.shaped:
        return _NO_PROGRESS
    progress = _NO_PROGRESS[:]
    for side in s.seating.sides_present:
        progress[side] = rules.rewarded_progress(s, side)
    return progress


def begin_game(origin: Origin) -> Game:
    """Set up the game that an origin describes."""
    offers = Offers()
    s = origin.begin(offers)
    game = Game(origin, s, offers, _progress(origin.rules, s))
    game._in_opening_windows = origin.position is not None and origin.rules.is_hidden_window(s)
    return game


def played_again(origin: Origin, history: bytes) -> Game:
    """The game that has this origin and this `history()`."""
    game = begin_game(origin)
    for action in memoryview(history).cast("h"):
        game.step_unchecked(action)
    return game
