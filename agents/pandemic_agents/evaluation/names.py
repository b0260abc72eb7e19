"""Names that tell two policies apart whenever they could play differently."""

import inspect
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from pandemic_agents.provenance.contents import Contents
from pandemic_agents.provenance.identity import digest_of, home_module, own_packages
from pandemic_env.policies import Policy

# A policy may change itself in play, by a counter or a cache. This maps the name that it would get
# after an evaluation to the one that it had before, so that it still counts as the same opponent.
_earlier_names: dict[str, str] = {}


@contextmanager
def names_in_play(policies: Mapping[str, Policy]) -> Iterator[dict[str, str]]:
    """The name of each seat's policy, for games that are played within the block."""
    distinct = {id(policy): policy for policy in policies.values()}
    names = {}
    for key, policy in distinct.items():
        name = _name_of(policy)
        names[key] = _earlier_names.get(name, name)
    try:
        yield {seat: names[id(policy)] for seat, policy in policies.items()}
    finally:
        _earlier_names.update((_name_of(distinct[key]), name) for key, name in names.items())


def _name_of(policy: Policy) -> str:
    """Its function or class, and a digest of all that it holds."""
    reader = Contents(own_packages(home_module(policy)))
    digests = reader.digests(policy)
    unreadable = [id(value) for value in reader.unreadable.values()]
    definition = policy if inspect.isroutine(policy) else type(policy)
    return f"{definition.__qualname__} {digest_of([digests, unreadable])[:12]}"
