"""Noting the files that users' policies open in play, which a suite compares when it resumes."""

from collections.abc import Iterator
from dataclasses import replace

from pandemic_agents.evaluation.clock import Clock
from pandemic_agents.evaluation.jobs import Finished, Job, Progress, play_job
from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.rows import FileUse
from pandemic_agents.provenance.contents import Contents
from pandemic_agents.provenance.identity import home_module, own_packages
from pandemic_agents.provenance.opened_files import OpenedFiles
from pandemic_agents.registry.loading import as_policy, runs_user_code


def play_noting_files(
    job: Job, clock: Clock, progress: Progress | None = None
) -> Iterator[Finished]:
    """As `play_job`. If the match asks for it, a row also says which files were newly opened."""
    games = play_job(job, clock, progress)
    if not job.match.notes_files:
        yield from games
        return
    opened, reported = OpenedFiles(), set[str]()
    while True:
        with opened.watching():
            finished = next(games, None)
        if finished is None:
            return
        number, row = finished
        written = opened.written - reported
        reported |= written
        sizes = _dict_sizes(job.match) if written else {}
        yield number, replace(row, file_use=FileUse(opened.new_digests(), sorted(written), sizes))


def _dict_sizes(match: Match) -> dict[str, dict[str, int]]:
    sizes = {}
    for place, agent in match.agents.items():
        if runs_user_code(agent):
            reader = Contents(own_packages(home_module(agent)), with_tensors=False)
            reader.digests(as_policy(agent))
            sizes[place] = reader.dict_sizes
    return sizes
