"""Deriving the seeds of games and of policies from the one seed that a user gives."""

import hashlib
import secrets
from numbers import Integral
from typing import Any, Literal

from pandemic_env.errors import OptionError

SEED_LIMIT = 1 << 64
# An evaluation also takes the longer seeds that `secret_seed` draws.
EVALUATION_SEED_LIMIT = 1 << 128
# Each purpose has a range of its own, so training can never deal an evaluation's game.
_RANGE = 1 << 60
_FIRST = {"training": _RANGE, "evaluation": 2 * _RANGE}


def checked_seed(seed: Any) -> int:
    """Give the seed as a plain int, or a fresh one for None."""
    if type(seed) is int and 0 <= seed < SEED_LIMIT:
        return seed  # without the check below, which is slow
    if seed is None:
        return secrets.randbelow(_RANGE)
    if not isinstance(seed, Integral) or isinstance(seed, bool) or not 0 <= int(seed) < SEED_LIMIT:
        raise OptionError(f"a seed is a whole number from 0 to 2**64 - 1, not {seed!r}")
    return int(seed)


def secret_seed() -> int:
    """A seed for an evaluation that is too long to be found by trying seeds in turn."""
    return SEED_LIMIT + secrets.randbelow(EVALUATION_SEED_LIMIT - SEED_LIMIT)


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), "big")


def game_seed(purpose: Literal["training", "evaluation"], seed: int, index: int) -> int:
    """The seed of a run's `index`th game.

    A run's games have consecutive seeds, except under a secret seed, where one deal must not give
    the others away.
    """
    if purpose == "evaluation" and type(seed) is int and SEED_LIMIT <= seed < EVALUATION_SEED_LIMIT:
        return _FIRST[purpose] + _digest(f"{purpose} {seed} {index}") % _RANGE
    return _FIRST[purpose] + _digest(f"{purpose} {checked_seed(seed)}") % (_RANGE // 2) + index


def fresh_game_seed() -> int:
    """A random place among the training games, for an environment that was given no seed."""
    return _FIRST["training"] + secrets.randbits(_RANGE.bit_length() - 2)


def mix_point(game_seed: int) -> float:
    """Where in [0, 1) a game falls among a mixture's weights. The deal uses another generator."""
    return (_digest(f"mix {game_seed}") >> 11) / (1 << 53)


def policy_seed(game_seed: int, agent: str) -> int:
    """A seed for one seat's policy. Only trying game seeds in turn leads back to the deal."""
    return _digest(f"policy {game_seed} {agent}") % (1 << 32)
