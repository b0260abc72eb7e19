"""The lab board and its Sequence cards. What the cards show is in `components.yaml`."""

from typing import Final

SEQUENCE_CARDS: Final = 14
SEQUENCE_NAMES: Final = [f"sequence_{card + 1}" for card in range(SEQUENCE_CARDS)]

DISH_NAMES: Final = ["sample_1", "sample_2", "centrifuge", "separator", "growth"]
SAMPLE_DISHES: Final = 0b11
CENTRIFUGE: Final = 2
SEPARATOR: Final = 3
GROWTH: Final = 4
DISHES: Final = 5
LINES: Final = 2

# At a lab prompt, the ids from `actions.NUMBER` on name the dishes and then the research lines.
PLACE_NAMES: Final = [*DISH_NAMES, "line_1", "line_2"]
