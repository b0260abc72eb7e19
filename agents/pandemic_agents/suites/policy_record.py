"""What a suite's folder records of a user's policy, to recognise it when the suite resumes."""

from typing import Self

from pydantic import BaseModel, Field

from pandemic_agents.provenance.identity import Identity
from pandemic_agents.provenance.opened_files import CHANGED_IN_PLAY, digest_of_file


class PolicyRecord(BaseModel):
    """A line of `played.jsonl` about a policy, or the sum of all such lines with one digest.

    Attributes:
        policy: The agent's source, such as `mine:policy`.
        digest: The digest under which its games are recorded.
        identities: The digests of its parts: before play, and after play if it changed itself.
        read: The digest of each file that it read in play.
        written: The files that it wrote in play. These are its caches or logs, and not compared.
        grown: Its dicts that grew in play, if it wrote a file.
        assumed_same: What differed when the user said that it was still the same policy.
    """

    policy: str
    digest: str
    identities: list[dict[str, str]] = Field(default_factory=list)
    read: dict[str, str] = Field(default_factory=dict)
    written: set[str] = Field(default_factory=set)
    grown: set[str] = Field(default_factory=set)
    assumed_same: list[str] = Field(default_factory=list)
    games: tuple[()] = ()  # So that a script can read the `games` of every line after the heading.

    def add(self, line: Self) -> None:
        self.identities += line.identities
        for name, digest in line.read.items():
            is_consistent = line.assumed_same or self.read.get(name, digest) == digest
            self.read[name] = digest if is_consistent else CHANGED_IN_PLAY
        self.written |= line.written
        self.grown |= line.grown
        self.assumed_same += [each for each in line.assumed_same if each not in self.assumed_same]

    def changed_files(self) -> dict[str, str]:
        """The present digest of each file that is no longer as the policy read it."""
        now = {name: digest_of_file(name) for name in self.read.keys() - self.written}
        return {name: now[name] for name in sorted(now) if now[name] != self.read[name]}

    def changed_parts(self, identity: Identity, read_on_load: frozenset[str]) -> list[str]:
        """The parts in which a policy differs from the nearest identity that is recorded.

        If the policy loads a file that it wrote itself, the dicts that it filled in play are that
        file's contents, and so are left out.
        """
        caches = tuple(f"{name}." for name in self.grown) if self.written & read_on_load else ()
        now = identity.parts
        differences = (
            [
                part
                for part in now | before
                if now.get(part) != before.get(part) and not f"{part}.".startswith(caches)
            ]
            for before in self.identities or [{}]
        )
        return min(differences, key=len)
