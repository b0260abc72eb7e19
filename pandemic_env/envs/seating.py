"""Which policy plays which seat, and which seats are left to a learner."""

import warnings
from collections.abc import Mapping
from typing import TypeVar

from pandemic_env.errors import OptionError
from pandemic_env.formats.spelling import lookup, normalise
from pandemic_env.options.mixture import Mixture, Seating
from pandemic_env.policies import Policies, Policy, RandomPolicy

# Whoever plays "the players" plays the first team in a team game. No game has both.
PLAYER_SIDES = ("players", "team_0")

Value = TypeVar("Value")


def assign_policies(options: Seating, policies: Policies) -> dict[str, Policy]:
    """Check `policies`, whose keys are seats or sides, and return the policy of each seat."""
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
    return by_seat(options, named)


def by_seat(options: Seating, named: Mapping[str, Value]) -> dict[str, Value]:
    """Each seat's entry in `named`: its own, or else its side's. Seats with neither are omitted."""
    keys = {agent: agent if agent in named else options.side_of(agent) for agent in options.agents}
    return {agent: named[key] for agent, key in keys.items() if key in named}


def caveats(mix: Mixture[Seating], policies: Policies) -> list[str]:
    """The policies' warnings that they may play the games of this mix badly, without repeats."""
    said = (
        caveat(entry.options, entry.options.side_of(agent))
        for entry in mix.entries
        for agent in entry.options.agents
        if entry.weight and (caveat := getattr(policies.get(agent), "caveat", None))
    )
    return [str(text) for text in dict.fromkeys(said) if text]


def give_caveat(text: str) -> None:
    """Warn that a policy may play these games badly, in the words of its `caveat`.

    Every caveat is raised from this one line, so Python shows each text only once.

    Args:
        text: The sentence that the policy's `caveat(options, side)` returned.

    Example:
        >>> import warnings
        >>> from pandemic_env import give_caveat
        >>> with warnings.catch_warnings(record=True, action="always") as caught:
        ...     give_caveat("my agent was not trained with 5 players")
        >>> str(caught[0].message)
        'my agent was not trained with 5 players'
    """
    warnings.warn(text, stacklevel=1)


def policy_side(side: str) -> str:
    """The name under which a policy's `sides` lists a side of a game.

    Args:
        side: A side, such as `view.side`.

    Returns:
        `bioterrorist` for the Bio-Terrorist, and `players` for the players or any team.

    Example:
        >>> from pandemic_env import policy_side
        >>> policy_side("team_1"), policy_side("bioterrorist")
        ('players', 'bioterrorist')
    """
    return side if side == "bioterrorist" else PLAYER_SIDES[0]


def side_aliases(side: str) -> tuple[str, ...]:
    """The names that a side has in different games: `players` also stands for `team_0`."""
    return PLAYER_SIDES if side == PLAYER_SIDES[0] else (side,)


def find_side(options: Seating, side: str) -> str:
    """The name that a side has under these options, such as `team_0` for `players`."""
    present = [name for name in side_aliases(normalise(str(side))) if name in options.sides]
    return present[0] if present else options.sides[lookup(side, options.sides, "side")]


def frozen_seats(mix: Mixture[Seating], side: str, policies: Policies | None) -> dict[str, Policy]:
    """The policy of each seat that a learner on `side` does not play.

    Seats of other sides play at random unless `policies` names them. It warns of any caveats.
    """
    find_side(mix, side)
    own = side_aliases(normalise(side))
    frozen: dict[str, Policy] = {
        agent: RandomPolicy() for agent in mix.agents if mix.side_of(agent) not in own
    }
    frozen.update(assign_policies(mix, {} if policies is None else policies))
    check_learner_is_seated(mix, side, frozen)
    for text in caveats(mix, frozen):
        give_caveat(text)
    return frozen


def check_learner_is_seated(mix: Mixture[Seating], side: str, frozen: Policies) -> None:
    """Refuse a mix with a game that leaves the learner no seat. Skipping it would alter the mix."""

    def check(options: Seating) -> None:
        if not set(side_aliases(normalise(side))) & set(options.sides):
            raise OptionError(f"the learner's side, {side}, is not in this game")
        if all(agent in frozen for agent in options.agents):
            raise OptionError(
                f"policies fill every seat of the side {side}, and leave none for the learner"
            )

    mix.check_each(check)
