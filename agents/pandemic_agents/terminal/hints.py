"""The planner's advice to a person, worked out from that person's view alone."""

from typing import Final

from pandemic_agents.planner import Planner
from pandemic_env.briefings.rehearsal import Rehearsal, is_action_prompt, is_mid_move
from pandemic_env.engine.guide import guide_named
from pandemic_env.engine.view import View
from pandemic_env.policies import Policy

_MAX_MOVES: Final = 8


def suggested_moves(view: View) -> list[str]:
    """The planner's next move, and those that it would make up to the next card or roll."""
    planner, rehearsal = Planner().start(view.agent, 0), Rehearsal(view)
    moves = [_whole_move(planner, rehearsal)]
    while len(moves) < _MAX_MOVES and _goes_on(view, rehearsal, moves[-1]):
        moves.append(_whole_move(planner, rehearsal))
    return moves


def _whole_move(planner: Policy, rehearsal: Rehearsal) -> str:
    """Let the planner make every pick of one move in the rehearsal, and return it in words."""
    words: list[str] = []
    while not words or rehearsal.awaits_a_pick:
        words += rehearsal.spell_out(planner(rehearsal.view()))
    return " ".join(words)


def _goes_on(start: View, rehearsal: Rehearsal, last_move: str) -> bool:
    """Whether the hint can continue: the step is the same, and nothing unknown has come up."""
    guide = guide_named(start.rules.name)
    if last_move.split()[0] in guide.revealing_verbs:
        return False
    rehearsal.finish_forced()
    rehearsal.pass_others_windows()
    now = rehearsal.view()
    same_step = now.prompt == start.prompt and now.known.turns == start.known.turns
    goes_on = is_action_prompt(start) or start.prompt in guide.revealing
    return same_step and goes_on and not rehearsal.depends_on_chance


def hint_for(view: View) -> str:
    moves = suggested_moves(view)
    if is_mid_move(view):
        return f"The planner would pick: {' '.join(moves)}"
    then = f"\nIt would go on with: {'; '.join(moves[1:])}" if moves[1:] else ""
    return f"The planner would play: {moves[0]}{then}"
