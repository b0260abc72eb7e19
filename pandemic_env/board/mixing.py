"""The board game's options, resolved as a mixture."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from pandemic_env.board.options import OPTION_NAMES, PRESETS, Options, resolve, resolve_for_pawns
from pandemic_env.board.positions.reader import lay_out
from pandemic_env.board.positions.schema import Position
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.variant import variant_of
from pandemic_env.mixture import Mixture, Vocabulary

VOCABULARY = Vocabulary(OPTION_NAMES, tuple(PRESETS))


def resolve_mix(
    preset: str | None, options: Mapping[str, Any], position: Position | None = None
) -> Mixture[Options]:
    """Check options that may hold a `mix`. A position must fit every entry."""
    if position is None:
        return VOCABULARY.mixture(lambda name, given: resolve(name, **given), preset, options)
    mix = VOCABULARY.mixture(partial(resolve_for_pawns, len(position.players)), preset, options)
    if mix.is_mixed:
        mix.check_each(lambda entry: lay_out(State(variant_of(entry)), position))
    return mix
