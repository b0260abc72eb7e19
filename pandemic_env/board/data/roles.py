"""The Role cards."""

from typing import Final

from pandemic_env.board.data.boxes import (
    BASE,
    IN_THE_LAB,
    ON_THE_BRINK,
    STATE_OF_EMERGENCY,
    Catalogue,
)

SLOTS: Final = 28
ROLES: Final = Catalogue()

CONTINGENCY_PLANNER: Final = ROLES.add("contingency_planner", BASE)
DISPATCHER: Final = ROLES.add("dispatcher", BASE)
MEDIC: Final = ROLES.add("medic", BASE)
OPERATIONS_EXPERT: Final = ROLES.add("operations_expert", BASE)
QUARANTINE_SPECIALIST: Final = ROLES.add("quarantine_specialist", BASE)
RESEARCHER: Final = ROLES.add("researcher", BASE)
SCIENTIST: Final = ROLES.add("scientist", BASE)

ARCHIVIST: Final = ROLES.add("archivist", ON_THE_BRINK)
CONTAINMENT_SPECIALIST: Final = ROLES.add("containment_specialist", ON_THE_BRINK)
EPIDEMIOLOGIST: Final = ROLES.add("epidemiologist", ON_THE_BRINK)
FIELD_OPERATIVE: Final = ROLES.add("field_operative", ON_THE_BRINK)
GENERALIST: Final = ROLES.add("generalist", ON_THE_BRINK)
TROUBLESHOOTER: Final = ROLES.add("troubleshooter", ON_THE_BRINK)

FIELD_DIRECTOR: Final = ROLES.add("field_director", IN_THE_LAB)
LOCAL_LIAISON: Final = ROLES.add("local_liaison", IN_THE_LAB)
PILOT: Final = ROLES.add("pilot", IN_THE_LAB)
VIROLOGIST: Final = ROLES.add("virologist", IN_THE_LAB)
COLONEL: Final = ROLES.add("colonel", STATE_OF_EMERGENCY)
FIRST_RESPONDER: Final = ROLES.add("first_responder", STATE_OF_EMERGENCY)
GENE_SPLICER: Final = ROLES.add("gene_splicer", STATE_OF_EMERGENCY)
PHARMACIST: Final = ROLES.add("pharmacist", STATE_OF_EMERGENCY)
VETERINARIAN: Final = ROLES.add("veterinarian", STATE_OF_EMERGENCY)

CDC: Final = ROLES.add("cdc", "never dealt")
