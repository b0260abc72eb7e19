"""Recognising the user's policies whose games a folder already holds."""

import shlex
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Final

from pandemic_agents.errors import AgentError
from pandemic_agents.evaluation.rows import FileUse
from pandemic_agents.provenance.identity import Identity, digest_of
from pandemic_agents.suites.plan import Matchup, Plan
from pandemic_agents.suites.played_games import read_heading, read_policy_records
from pandemic_agents.suites.policy_record import PolicyRecord
from pandemic_agents.suites.suite_agent import SuiteAgent, identify
from pandemic_agents.suites.version_1 import digest_in_version_1
from pandemic_env.formats.spelling import hint

DIFFERENCES_SHOWN: Final = 6


class UsersPolicies:
    """Compares the plan's policies with the folder's records, and makes the records of new games.

    Making one gives each policy that is recognised the digest that its games have in the folder.
    Any other policy gets a digest that no game there has.

    Args:
        plan: The suite's plan, which is changed.
        folder: The suite's folder, which is only read.
        assume_same: The agents or seeds that the user says are unchanged, whatever differs.

    Attributes:
        caveats: A sentence for each policy whose games may have been played by another.
        refusals: For each policy that differs, how it does and how to go on, by its agent's name.
    """

    def __init__(self, plan: Plan, folder: Path, assume_same: Collection[str] = ()) -> None:
        known = [each for name in plan.entered for each in (name, *plan.seeds[name])]
        for name in set(assume_same).difference(known):
            raise AgentError(f"no agent of this suite is called {name!r}{hint(name, known)}")
        assume_same = [seed for name in assume_same for seed in plan.seeds.get(name, [name])]
        self.caveats: list[str] = []
        self.refusals: dict[str, str] = {}
        self._plan, self._folder = plan, folder
        self._assumptions: list[PolicyRecord] = []
        self._records: dict[str, PolicyRecord] = {}  # By the agent's key.
        heading = read_heading(folder)
        self._is_version_1 = heading is not None and heading.version == 1
        earlier = read_policy_records(folder) if heading else {}
        for agent in list(plan.agents.values()):
            if agent.identity and self._is_version_1:
                self._recognise_in_version_1(agent)
            elif agent.identity and agent.source in earlier:
                record = earlier[agent.source]
                self._recognise(agent, agent.identity, record, agent.name in assume_same)

    def warnings(self, games_held: int) -> list[str]:
        """What the user should know about resuming in this folder, now or after a stop."""
        if self._is_version_1:
            return []
        found = [
            f"{name} holds objects that can't be compared ({_unreadable(agent.identity)}), so it "
            "will not be recognised if this suite is resumed. To allow that, give the policy a "
            "`digest`, or name it as module:callable"
            for name, agent in self._plan.agents.items()
            if agent.identity is not None and agent.identity.unreadable
        ]
        unsure = [name for name, agent in self._plan.agents.items() if agent.may_change_unseen]
        if unsure and games_held:
            found.append(
                f"the games in {self._folder} are not played again. If the weights or settings of "
                f"{' or '.join(unsure)} have changed in a service, or in a file that native code "
                "reads during play, choose another folder"
            )
        return found

    def records_before_play(self) -> list[PolicyRecord]:
        """The records of the policies that were newly assumed to be the same."""
        records, self._assumptions = self._assumptions, []
        return records

    def records_of_game(
        self, matchup: Matchup, deal: int, file_use: FileUse | None
    ) -> list[PolicyRecord]:
        """What a game adds to the records. A file counts for each of the user's policies in it."""
        use, lines = file_use or FileUse({}, (), {}), []
        for place, agent in matchup.seating(matchup.place_in(deal)).items():
            if agent.identity is None:
                continue
            is_new = agent.key not in self._records
            known = self._records.setdefault(agent.key, _record_of(agent))
            before, after = agent.identity.dict_sizes, use.dict_sizes.get(place, {})
            line = _record_of(
                agent,
                identities=[agent.identity.parts] if is_new else [],
                read=dict(use.read.items() - known.read.items()),
                written=set(use.written) - known.written,
                grown={part for part in after if after[part] > before.get(part, 0)} - known.grown,
            )
            if line != _record_of(agent):
                known.add(line)
                lines.append(line)
        return lines

    def records_after_play(self) -> list[PolicyRecord]:
        """A policy that played in this process may have changed itself, by a counter or a cache."""
        lines = []
        for agent in self._plan.agents.values():
            if agent.identity and not agent.identity.unreadable and agent.key in self._records:
                now = identify(agent.agent, agent.is_run_folder)
                if now.sources == agent.identity.sources and now != agent.identity:
                    lines.append(_record_of(agent, identities=[now.parts]))
        return lines

    def _recognise_in_version_1(self, agent: SuiteAgent) -> None:
        self._plan.set_digest(agent.name, digest_in_version_1(agent, self._folder))
        self.caveats.append(
            f"the games of {agent.name} were recorded by an earlier release, which did not note a "
            "policy's settings or all its files. They are those of the policy as it was then, "
            "which may not be the one given now"
        )

    def _recognise(
        self, agent: SuiteAgent, identity: Identity, record: PolicyRecord, assume_same: bool
    ) -> None:
        files = record.changed_files()
        differences = [f"the file {name}" for name in files]
        parts = record.changed_parts(identity, agent.read_on_load)
        differences += [part for part in parts if part not in differences]
        if differences and not assume_same:
            self._plan.set_digest(agent.name, digest_of([identity.digest, record.digest]))
            self.refusals[agent.name] = (
                f"{agent.name} is not known to be the same policy that played them. It differs in "
                f"{_listed(differences)}. If it plays differently now, choose another --out. If it "
                f"plays as before, go on with --assume-same {shlex.quote(agent.name)}, or with "
                f"assume_same=[{agent.name!r}] in Python, and the report will say so"
            )
            return
        self._plan.set_digest(agent.name, record.digest)
        agent = self._plan.agents[agent.name]
        self._records[agent.key] = record
        if differences:
            line = _record_of(
                agent, identities=[identity.parts], read=files, assumed_same=differences
            )
            record.add(line)
            self._assumptions.append(line)
        if record.assumed_same:
            self.caveats.append(
                f"{agent.name} was assumed to be unchanged when this suite was resumed, although "
                f"it differed in {_listed(record.assumed_same)}"
            )


def _record_of(agent: SuiteAgent, **fields: object) -> PolicyRecord:
    return PolicyRecord.model_validate({"policy": agent.source, "digest": agent.digest} | fields)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - DIFFERENCES_SHOWN
    return ", ".join(names[:DIFFERENCES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")


def _unreadable(identity: Identity) -> str:
    return _listed([f"a {kind} in {part}" for part, kind in identity.unreadable.items()])
