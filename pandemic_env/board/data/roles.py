"""The Role cards."""

from typing import Final

from pandemic_env.board.data.boxes import BASE, Catalogue

SLOTS: Final = 28
ROLES: Final = Catalogue()

CONTINGENCY_PLANNER: Final = ROLES.add("contingency_planner", BASE)
DISPATCHER: Final = ROLES.add("dispatcher", BASE)
MEDIC: Final = ROLES.add("medic", BASE)
OPERATIONS_EXPERT: Final = ROLES.add("operations_expert", BASE)
QUARANTINE_SPECIALIST: Final = ROLES.add("quarantine_specialist", BASE)
RESEARCHER: Final = ROLES.add("researcher", BASE)
SCIENTIST: Final = ROLES.add("scientist", BASE)
