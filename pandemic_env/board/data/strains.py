"""The Virulent Strain Epidemic cards."""

from typing import Final

from pandemic_env.board.data.boxes import BASE, IN_THE_LAB, Catalogue

SLOTS: Final = 10
# BASE marks the cards that the challenge always has.
STRAIN_CARDS: Final = Catalogue()

CHRONIC_EFFECT: Final = STRAIN_CARDS.add("chronic_effect", BASE)
COMPLEX_MOLECULAR_STRUCTURE: Final = STRAIN_CARDS.add("complex_molecular_structure", BASE)
GOVERNMENT_INTERFERENCE: Final = STRAIN_CARDS.add("government_interference", BASE)
HIDDEN_POCKET: Final = STRAIN_CARDS.add("hidden_pocket", BASE)
RATE_EFFECT: Final = STRAIN_CARDS.add("rate_effect", BASE)
SLIPPERY_SLOPE: Final = STRAIN_CARDS.add("slippery_slope", BASE)
UNACCEPTABLE_LOSS: Final = STRAIN_CARDS.add("unacceptable_loss", BASE)
UNCOUNTED_POPULATIONS: Final = STRAIN_CARDS.add("uncounted_populations", BASE)

HIGHLY_CONTAGIOUS: Final = STRAIN_CARDS.add("highly_contagious", IN_THE_LAB)
RESISTANT_TO_TREATMENT: Final = STRAIN_CARDS.add("resistant_to_treatment", IN_THE_LAB)
