"""Discarding the Emergency Events whose effect lasts, when that effect ends."""

from typing import cast

from mypy_extensions import i64

from pandemic_env.board.data import emergencies
from pandemic_env.board.data.cards import FIRST_EMERGENCY
from pandemic_env.board.data.world import NOWHERE
from pandemic_env.board.rules.emergency_pieces import EmergencyDeck
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import bit, members


def deck_of(s: State) -> EmergencyDeck:
    return cast(EmergencyDeck, s.emergency_deck)


def end_emergencies(s: State, cards: i64) -> None:
    """Discard those of these cards that are in force."""
    deck = deck_of(s)
    for card in members(cards & s.emergencies):
        s.note("{card} is over", card=FIRST_EMERGENCY + card)
        s.emergencies &= ~bit(card)
        deck.spent |= bit(card)
        if card == emergencies.PATIENT_ZERO and deck.patient_zero != NOWHERE:
            s.infection_discard |= bit(deck.patient_zero)
            deck.patient_zero = NOWHERE
