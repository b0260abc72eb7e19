"""What a policy is, how runners start one, and the random one.

A policy is any callable from a view to one of `view.legal_actions()`. It may also have:

- `start(agent, seed)`, called once for each seat and game. The callable that it returns plays that
  seat, so no memory crosses seats or games. The seed is for the policy's own random choices.
- `act_batch(observations, masks)`, which gives an action for each row and remembers nothing.
- `caveat(options, side)`, which gives None, or a sentence on why it may play such games badly.
- `sides`, which lists `players`, `bioterrorist` or both, so that a suite seats it only there.
- `digest`, a text that changes with its weights and with anything else that it loads. A resumed
  suite compares it, so that it never mixes two policies' games.
- `wants_news = True`, for views whose `news` says what has happened since the seat's last move.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pandemic_env.core.masks import WORD_BYTES, pick_from_each

if TYPE_CHECKING:
    from pandemic_env.engine.view import View

Policy: TypeAlias = Callable[["View"], int]
BatchPolicy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.int8]], NDArray[np.integer[Any]]]
Policies: TypeAlias = Mapping[str, Policy]


def start_policy(policy: Policy, agent: str, seed: int) -> Policy:
    """The callable that plays one seat for one game. Take `seed` from `seeds.policy_seed`."""
    start = getattr(policy, "start", None)
    return policy if start is None else start(agent, seed)


def random_actions(masks: NDArray[np.int8], generator: np.random.Generator) -> NDArray[np.intp]:
    """A legal action for each row of masks, all equally likely."""
    rows, width = masks.shape
    words = -(-width // (8 * WORD_BYTES))
    packed = np.zeros((rows, words * WORD_BYTES + 1), np.uint8)
    flags = masks if masks.itemsize == 1 else masks != 0
    packed[:, : -(-width // 8)] = np.packbits(flags, axis=1, bitorder="little")
    lots = generator.random(len(masks)).astype("<f8").tobytes()
    actions = np.frombuffer(pick_from_each(packed.tobytes(), words, lots), "<i8").astype(np.intp)
    if actions.min(initial=0) < 0:
        raise ValueError(f"row {actions.argmin()} of the masks has no legal action")
    return actions


class RandomPolicy:
    """Takes any legal action, all equally likely."""

    def __init__(self, seed: int | None = None) -> None:
        self._random = random.Random(None if seed is None else int(seed))
        self._generator: np.random.Generator | None = None

    def start(self, agent: str, seed: int) -> RandomPolicy:
        return RandomPolicy(seed)

    def __call__(self, view: View) -> int:
        return self._random.choice(view.legal_actions())

    def act_batch(
        self, observations: NDArray[np.uint8], masks: NDArray[np.int8]
    ) -> NDArray[np.intp]:
        if self._generator is None:
            self._generator = np.random.default_rng(self._random.getrandbits(64))
        return random_actions(masks, self._generator)
