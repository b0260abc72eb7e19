"""The parts of an observation that State of Emergency fills in."""

from mypy_extensions import i64

from pandemic_env.board.data.cards import is_epidemic
from pandemic_env.board.data.world import CITIES, NOWHERE
from pandemic_env.board.rules.emergency_pieces import EmergencyDeck, Vaccines
from pandemic_env.board.rules.epidemics import last_epidemic
from pandemic_env.board.rules.questions import quarantine_markers
from pandemic_env.board.rules.state import DRAW, State
from pandemic_env.board.views import tensors as t
from pandemic_env.core.bits import count, members
from pandemic_env.core.writer import Writer


def encode_state_of_emergency(s: State, out: Writer) -> None:
    if s.variant.quarantines:
        out.put_set(t.QUARANTINES, s.quarantined, 1)
        out.put_set(t.QUARANTINES, s.doubly_quarantined, 2)
        out.put(t.MARKERS_LEFT, max(0, quarantine_markers(s) - count(s.quarantined)))
    if s.vaccines is not None:
        _vaccines(s.vaccines, out)
    if s.emergency_deck is not None:
        _emergencies(s, s.emergency_deck, out)
    if s.planned:
        _plan(s, out)
    if s.phase == DRAW or s.variant.solo:
        epidemic = last_epidemic(s)
        if epidemic is not None:
            out.put(t.EPIDEMIC_CITY + epidemic.space)


def _vaccines(vaccines: Vaccines, out: Writer) -> None:
    out.put(t.DOSE_SUPPLY, vaccines.supply)
    for factory in members(vaccines.factories):
        out.put(t.FACTORIES + factory, 1 + vaccines.doses[factory])


def _emergencies(s: State, deck: EmergencyDeck, out: Writer) -> None:
    out.put_set(t.EMERGENCIES, s.emergencies, 1)
    out.put_set(t.EMERGENCIES, deck.spent, 2)
    out.put_set(t.EMERGENCIES, deck.drawn, 3)
    out.put(t.EMERGENCIES_LEFT, deck.left)
    if s.player_cards_left:
        out.put(t.EMERGENCIES_LEFT + 1, deck.left - deck.under[-1])
    if deck.patient_zero != NOWHERE:
        out.put(t.PATIENT_ZERO + deck.patient_zero)


def _plan(s: State, out: Writer) -> None:
    out.put(t.PLANNED, s.planned)
    for depth in range(i64(len(s.plan))):
        card: i64 = s.plan[-1 - depth]
        out.put(t.PLAN + depth, card + 1)
        out.put(t.PLANNED_EPIDEMICS + depth, int(is_epidemic(card)))
        if card < CITIES:
            out.put(t.PLANNED_CITIES + card, depth + 1)
