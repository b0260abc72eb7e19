"""The Events of In the Lab. Each lies face up, and is checked by the rule that it changes.

Improved Sanitation is in `questions.cubes_treated`, Infection Zone Ban in `cubes.py`, and
Sequencing Breakthrough in `questions.cards_to_cure`.
"""

from pandemic_env.board.data import events
from pandemic_env.board.rules.windows import (
    ANY_TIME,
    BEFORE_DRAW,
    BEFORE_INFECTIONS,
    WHILE_ACTING,
    FaceUp,
    register_event,
)

register_event(events.IMPROVED_SANITATION, FaceUp(ANY_TIME, WHILE_ACTING))
register_event(events.INFECTION_ZONE_BAN, FaceUp(ANY_TIME, BEFORE_DRAW | BEFORE_INFECTIONS))
register_event(events.SEQUENCING_BREAKTHROUGH, FaceUp(ANY_TIME, WHILE_ACTING))
