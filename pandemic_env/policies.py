"""What a policy is, how runners start one, and which seats it plays.

A policy is any callable from a view to one of `view.legal_actions()`. It may also have:

- `start(agent, seed)`, called once for each seat and game. The callable that it returns plays that
  seat, so no memory crosses seats or games. The seed says nothing of the deal.
- `act_batch(observations, masks)`, which gives an action for each row and remembers nothing.
- `caveat(options, side)`, which gives None, or a sentence on why it may play such games badly.
- `sides`, which lists `players`, `bioterrorist` or both, so that a suite seats it only there.
- `digest`, a text that changes with its weights, so that a suite never mixes up their games.
- `wants_news = True`, for views whose `news` says what has happened since the seat's last move.
"""

from __future__ import annotations

import random
import warnings
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pandemic_env.core.masks import WORD_BYTES, pick_from_each
from pandemic_env.errors import OptionError
from pandemic_env.names import lookup, normalise

if TYPE_CHECKING:
    from pandemic_env.engine.view import View
    from pandemic_env.mixture import Mixture, Seating

Policy: TypeAlias = Callable[["View"], int]
BatchPolicy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.int8]], NDArray[np.integer[Any]]]
Policies: TypeAlias = Mapping[str, Policy]

# Whoever plays "the players" plays the first team in a team game. No game has both.
HOME_SIDES = ("players", "team_0")


def start_policy(policy: Policy, agent: str, seed: int) -> Policy:
    """The callable that plays one seat for one game. Take `seed` from `seeds.policy_seed`."""
    start = getattr(policy, "start", None)
    return policy if start is None else start(agent, seed)


def wants_news(policy: Policy) -> bool:
    """Ask the policy as it was given, not the callable that its `start` returns."""
    return bool(getattr(policy, "wants_news", False))


def start_batch_policy(policy: Policy, agent: str, seed: int) -> BatchPolicy | None:
    """The batched call that plays one seat in many games, or None if the policy has none.

    The started policy's own call is preferred, so that the seed decides any random choices.
    """
    if not hasattr(policy, "act_batch"):
        return None
    act: BatchPolicy = getattr(start_policy(policy, agent, seed), "act_batch", policy.act_batch)
    return act


def assign_policies(options: Seating, policies: Policies) -> dict[str, Policy]:
    """The policy of each seat that `policies` names, by its own name or, failing that, its side."""
    if not isinstance(policies, Mapping):
        raise OptionError(f"policies must map seats or sides to policies, not be {policies!r}")
    names = (*options.sides, *options.agents)
    named: dict[str, Policy] = {}
    for key, policy in policies.items():
        name = names[lookup(key, names, "seat or side", error=OptionError)]
        if name in named:
            raise OptionError(f"{name} is given two policies")
        if not (callable(policy) or hasattr(policy, "start")):
            raise OptionError(f"the policy for {name} must be callable, not {policy!r}")
        named[name] = policy
    keys = {agent: agent if agent in named else options.side_of(agent) for agent in options.agents}
    return {agent: named[key] for agent, key in keys.items() if key in named}


def caveats(mix: Mixture[Seating], policies: Policies) -> list[str]:
    """What the policies of these seats have to say of the games that they are to play."""
    said = (
        caveat(entry.options, entry.options.side_of(agent))
        for entry in mix.entries
        for agent in entry.options.agents
        if entry.weight and (caveat := getattr(policies.get(agent), "caveat", None))
    )
    return [str(text) for text in dict.fromkeys(said) if text]


def give_caveat(text: str) -> None:
    """Always from this line, so that Python shows each only once."""
    warnings.warn(text, stacklevel=1)


def camp_of(side: str) -> str:
    """What a policy's `sides` call this side: a team is among the players."""
    return side if side == "bioterrorist" else HOME_SIDES[0]


def names_of(side: str) -> tuple[str, ...]:
    """The sides that whoever plays this one takes, whichever a game has."""
    return HOME_SIDES if side == HOME_SIDES[0] else (side,)


def find_side(options: Seating, side: str) -> str:
    """The name of the side that this one stands for under these options."""
    present = [name for name in names_of(normalise(str(side))) if name in options.sides]
    return present[0] if present else options.sides[lookup(side, options.sides, "side")]


def frozen_seats(mix: Mixture[Seating], side: str, policies: Policies | None) -> dict[str, Policy]:
    """The policy of each seat that a learner on `side` leaves to others: random, unless given."""
    find_side(mix, side)
    own = names_of(normalise(side))
    frozen: dict[str, Policy] = {
        agent: RandomPolicy() for agent in mix.agents if mix.side_of(agent) not in own
    }
    frozen.update(assign_policies(mix, {} if policies is None else policies))
    check_learner_is_seated(mix, side, frozen)
    for text in caveats(mix, frozen):
        give_caveat(text)
    return frozen


def check_learner_is_seated(mix: Mixture[Seating], side: str, frozen: Policies) -> None:
    """Skipping the games that have no seat for the learner would silently change the mix."""

    def check(options: Seating) -> None:
        if not set(names_of(normalise(side))) & set(options.sides):
            raise OptionError(f"the learner's side, {side}, is not in this game")
        if all(agent in frozen for agent in options.agents):
            raise OptionError(
                f"policies fill every seat of the side {side}, and leave none to play"
            )

    mix.check_each(check)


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
