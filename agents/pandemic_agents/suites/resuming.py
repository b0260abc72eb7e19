"""Recognising the user's policies whose games a folder already holds."""

from pathlib import Path

from pandemic_agents.suites.entrant import identify
from pandemic_agents.suites.identity import Identity
from pandemic_agents.suites.ledger import read_heading
from pandemic_agents.suites.plan import Plan
from pandemic_agents.suites.version_1 import digest_in_version_1

# A policy that plays in this process may change itself, by a counter or a cache. This maps a
# folder, an agent's name and the identity that play left it with, to the digest of its games.
_after_play: dict[tuple[Path, str, Identity], str] = {}


def recognise(plan: Plan, folder: Path) -> list[str]:
    """Give the plan's policies the digests that their games have in the folder.

    Returns a caveat for each policy whose games the folder can't vouch for.
    """
    if (heading := read_heading(folder)) is None:
        return []
    caveats = []
    for name, entrant in list(plan.entrants.items()):
        if entrant.identity is None:
            continue
        if heading.version == 1:
            plan.know_by(name, digest_in_version_1(entrant, folder))
            caveats.append(
                f"the games of {name} were recorded by an earlier release, which did not note a "
                "policy's settings or all its files. They are those of the policy as it was then, "
                "which may not be the one given now"
            )
        elif digest := _after_play.get((folder.resolve(), name, entrant.identity)):
            plan.know_by(name, digest)
    return caveats


def remember(plan: Plan, folder: Path) -> None:
    """Note what play has made of each policy, so that the same object can go on in this folder."""
    for name, entrant in plan.entrants.items():
        if entrant.identity is not None and not entrant.identity.unreadable:
            now = identify(entrant.agent)
            if now.sources == entrant.identity.sources:
                _after_play[folder.resolve(), name, now] = entrant.digest


def reuse_warnings(plan: Plan, folder: Path, games_held: int) -> list[str]:
    """What the user should know about going on in this folder, now or after a stop."""
    found = [
        f"{name} holds objects that can't be compared ({', '.join(entrant.identity.unreadable)}), "
        "so this suite can't be resumed after a stop. To allow that, give the policy a `digest`, "
        "or name it as module:callable"
        for name, entrant in plan.entrants.items()
        if entrant.identity is not None and entrant.identity.unreadable
    ]
    unsure = [name for name, entrant in plan.entrants.items() if entrant.may_change_unseen]
    if unsure and games_held:
        found.append(
            f"the games in {folder} are not played again. If the weights or settings of "
            f"{' or '.join(unsure)} have changed in a file or a service that is read during play, "
            "choose another folder"
        )
    return found
