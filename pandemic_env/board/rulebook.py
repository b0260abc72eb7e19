"""The board game's `Rulebook`, through which the engine sets it up, runs it and shows it."""

from typing import Any, Final, cast, final

from mypy_extensions import i64

from pandemic_env.board.clock import PaddedClock
from pandemic_env.board.data.world import SPACES
from pandemic_env.board.options import (
    OPTION_NAMES,
    PRESETS,
    BoardOptions,
    resolve,
    resolve_for_pawns,
)
from pandemic_env.board.positions.known import write_known_position
from pandemic_env.board.positions.reader import lay_out
from pandemic_env.board.positions.schema import Position, parse
from pandemic_env.board.positions.writer import write_position
from pandemic_env.board.rules import kinds, purposes, scoring, survival
from pandemic_env.board.rules.flow.machine import MACHINE
from pandemic_env.board.rules.flow.set_up import set_up
from pandemic_env.board.rules.history import HISTORY
from pandemic_env.board.rules.state import ACTIONS, ENDING_NAMES, State
from pandemic_env.board.rules.storage import STORAGE
from pandemic_env.board.rules.variant import Variant, variant_of
from pandemic_env.board.text import draw_board
from pandemic_env.board.views.encoder import encode, encode_history, encode_referee
from pandemic_env.board.views.projection import project, tidy
from pandemic_env.board.views.sampler import sample_state
from pandemic_env.board.views.tensors import TENSORS
from pandemic_env.core.chance import Stream
from pandemic_env.core.footprints import Footprints
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import EVERYONE
from pandemic_env.core.state import BaseState, BaseVariant
from pandemic_env.core.writer import Writer
from pandemic_env.engine.clock import Clock
from pandemic_env.engine.playable import PlayableRulebook
from pandemic_env.formats.schemas import Model
from pandemic_env.formats.spelling import lookup
from pandemic_env.options.base import Options
from pandemic_env.options.reader import OptionReader


def _has_hidden_hands(variant: BaseVariant) -> bool:
    return any(seats != EVERYONE for seats in cast(Variant, variant).audiences)


@final
class BoardRulebook(PlayableRulebook):
    def resolve(self, preset: Any, options: dict[str, Any], position: Model | None) -> Options:
        if position is None:
            return resolve(preset, **options)
        return resolve_for_pawns(len(cast(Position, position).players), preset, options)

    def parse(self, position: Any) -> Model:
        return parse(position)

    def variant(self, options: Options) -> BaseVariant:
        return variant_of(cast(BoardOptions, options))

    def blank(self, variant: BaseVariant) -> BaseState:
        return State(cast(Variant, variant))

    def copy(self, state: BaseState) -> BaseState:
        return cast(State, state).copy()

    def add_parts(self, state: BaseState, footprints: Footprints) -> None:
        s = cast(State, state)
        footprints.add_list(s.seats)
        footprints.add_list(s.diseases)
        footprints.add(s.memory)
        footprints.add_numbers(s.memory.places)
        footprints.add_bytes(s.pile_floors)
        footprints.add_bytes(s.epidemics_under)
        footprints.add_bytes(s.infection_deck)
        footprints.add_bytes(s.player_deck)

    def clock(self, variant: BaseVariant) -> Clock:
        return PaddedClock(self.copy) if _has_hidden_hands(variant) else Clock(self.copy)

    def has_private_hands(self, variant: BaseVariant) -> bool:
        return cast(Variant, variant).private_hands

    def is_hidden_window(self, state: BaseState) -> bool:
        in_window = not state.ending and state.stack[-1].kind == kinds.WINDOW
        return in_window and _has_hidden_hands(state.seating)

    def outcome_name(self, variant: BaseVariant, purpose: str, typed: object) -> str:
        items = purposes.item_names(purpose)
        return items[lookup(typed, items, f"item for {purpose}")]

    def begin(self, state: BaseState, position: Model | None, offers: Offers) -> None:
        s = cast(State, state)
        if position is None:
            set_up(s)
        else:
            lay_out(s, cast(Position, position))
        if position is not None and (s.actions_left or s.phase != ACTIONS):
            MACHINE.list_offers(s, offers)
            MACHINE.skip_forced(s, offers)
        else:
            MACHINE.advance(s, offers)

    def project(self, state: BaseState, viewer: i64, known: BaseState) -> None:
        project(cast(State, state), viewer, cast(State, known))

    def tidy(self, known: BaseState) -> None:
        tidy(cast(State, known))

    def sample(
        self, known: BaseState, viewer: i64, asked: bool, random: Stream, offers: Offers
    ) -> BaseState:
        return sample_state(cast(State, known), viewer, asked, random, offers)

    def encode(self, known: BaseState, viewer: i64, asked: bool, out: Writer) -> None:
        encode(cast(State, known), viewer, asked, out)

    def encode_history(self, known: BaseState, viewer: i64, out: Writer) -> None:
        encode_history(cast(State, known), viewer, out)

    def encode_referee(self, state: BaseState, out: Writer) -> None:
        encode_referee(cast(State, state), out)

    def position(self, state: BaseState) -> dict[str, Any]:
        return write_position(cast(State, state))

    def known_position(self, known: BaseState, viewer: i64) -> dict[str, Any]:
        return write_known_position(cast(State, known), viewer)

    def links(self, variant: BaseVariant) -> list[int]:
        links = cast(Variant, variant).map.links
        return [links[space] for space in range(SPACES)]

    def text(self, state: BaseState, viewer: i64, asked: bool) -> str:
        return draw_board(cast(State, state), viewer, asked)

    def progress(self, state: BaseState, side: i64) -> i64:
        return scoring.progress(cast(State, state), side)

    def survival(self, state: BaseState, side: i64) -> i64:
        return survival.survival(cast(State, state), side)

    def side_won(self, state: BaseState, side: i64) -> bool:
        return scoring.side_won(cast(State, state), side)

    def cures(self, state: BaseState) -> i64:
        return scoring.cures(cast(State, state))

    def score(self, state: BaseState, side: i64) -> i64:
        return scoring.score(cast(State, state), side)


RULEBOOK: Final = BoardRulebook(
    "board",
    OptionReader(OPTION_NAMES, tuple(PRESETS)),
    MACHINE,
    STORAGE,
    TENSORS,
    HISTORY,
    ENDING_NAMES,
    purposes.PURPOSES,
)
