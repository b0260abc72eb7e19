"""Recording who played each seat of an evaluation's games."""

import os
from dataclasses import replace

from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.rows import GameRow
from pandemic_agents.settings.agent_names import Agent, canonical_name
from pandemic_agents.settings.own_code import name_of
from pandemic_env.envs.seating import by_seat, side_aliases


class Lineup:
    """Who plays each seat of a match."""

    def __init__(self, match: Match) -> None:
        mix = match.setup.resolve()
        names = {place: _shown_name(agent) for place, agent in match.agents.items()}
        self._names = by_seat(mix, names)
        own_sides = side_aliases(match.side)
        self._own_seats = {
            seat
            for seat in mix.agents
            if mix.side_of(seat) in own_sides and seat not in match.agents
        }

    def add_to(self, row: GameRow) -> GameRow:
        """The row with its `played_by` and `agent_roles`, and with the names in its replay."""
        assert row.options is not None
        names = {seat: self._names[seat] for seat in row.options.agents}
        roles = {seat: role for seat, role in row.roles.items() if seat in self._own_seats}
        replay = None if row.replay is None else row.replay.with_names(names)
        return replace(row, played_by=names, agent_roles=roles, replay=replay)


def _shown_name(agent: Agent) -> str:
    if isinstance(agent, str | os.PathLike):
        return canonical_name(str(os.fspath(agent)))
    name = getattr(agent, "name", None)
    return name if isinstance(name, str) and name else name_of(agent)
