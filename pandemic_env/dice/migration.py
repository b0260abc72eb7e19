"""Recognises the prompts that a dice game's replay of format version 1 has no answer for."""

from pandemic_env.core.bits import has
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions
from pandemic_env.dice.rules import kinds
from pandemic_env.dice.rules.cures import within_reach
from pandemic_env.dice.rules.state import State


def is_missing_from_version_1(s: State, offers: Offers) -> bool:
    """Whether a prompt offers Events before an epidemic, or Hazardous Samples on a failing roll."""
    f = s.stack[-1]
    if f.kind == kinds.FIND_CURE and not within_reach(s, s.player()):
        # The replay has an answer only if the step is also asked for an Event or a free move.
        return has(s.declined, f.seat) or offers.ids() == [actions.PASS, actions.CURE]
    return f.kind in (kinds.EPIDEMIC, kinds.FAILED_CURE)
