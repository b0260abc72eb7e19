"""Finding a user's games in a folder of version 1, which knew a policy only by one file."""

import hashlib
import inspect
from contextlib import suppress
from pathlib import Path
from typing import Final

from pandemic_agents.provenance.user_code import is_our_module
from pandemic_agents.registry.loading import as_policy
from pandemic_agents.suites.results import load_results
from pandemic_agents.suites.suite_agent import SuiteAgent
from pandemic_env.briefings.policy import TextPolicy
from pandemic_env.errors import PandemicError

# The digest of the file that defined TextPolicy when such folders were written.
TEXT_POLICY_DIGEST: Final = "eb378176b01abe409ebfd610c1abea31d9a05a03b8519e8f2cdf97343865e8a8"


def digest_in_version_1(agent: SuiteAgent, folder: Path) -> str:
    """The SHA-256 of the file that defines the policy or its class, and then its own `digest`."""
    policy = as_policy(agent.agent)
    definition = policy if inspect.isroutine(policy) else type(policy)
    code = TEXT_POLICY_DIGEST if definition is TextPolicy else _digest_of_file(definition)
    if is_our_module(definition.__module__ or ""):
        # Our files have changed since, but the folder's report has the digest that they had.
        with suppress(PandemicError, OSError, KeyError):
            code = str(load_results(folder).agents[agent.name]["digest"]).partition(" ")[0]
    return f"{code} {getattr(policy, 'digest', '')}".strip()


def _digest_of_file(definition: object) -> str:
    with suppress(TypeError, OSError):
        path = inspect.getfile(definition)  # type: ignore[arg-type]
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    return ""
