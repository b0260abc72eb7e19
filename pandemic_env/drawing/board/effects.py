"""The panel of all that is in force: Events, Emergency Events and the Virulent Strain."""

from pandemic_env.board.data.cards import PLAYER_CARD_NAMES
from pandemic_env.board.data.emergencies import EMERGENCIES
from pandemic_env.board.data.events import EVENTS, MOBILE_HOSPITAL
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.data.world import COLOUR_NAMES
from pandemic_env.board.rules.state import State
from pandemic_env.core.bits import has, members
from pandemic_env.core.frames import NOBODY, NONE
from pandemic_env.core.named import names_in
from pandemic_env.drawing.blocks import Block, Panel, heading, label, note, row
from pandemic_env.drawing.board.pieces import card
from pandemic_env.drawing.style import titled
from pandemic_env.drawing.tokens import event_chip, listing, mark


def _event(s: State, event: int) -> list[Block]:
    """An Event in force. One that lasts for a round names the seat whose next turn ends it."""
    owners = [s.variant.agents[seat.index] for seat in s.seats if has(seat.reminders, event)]
    if event == MOBILE_HOSPITAL and s.hospital_team != NOBODY:
        owners = [f"team_{s.hospital_team}"]
    return [event_chip(titled(EVENTS.names[event])), *[note(f"({owner})") for owner in owners]]


def _strain(s: State) -> list[Block]:
    if not s.variant.virulent_strain:
        return []
    if s.strain == NONE:
        return [note("Virulent Strain"), label("not yet known")]
    disease = row([mark(s.strain), label(COLOUR_NAMES[s.strain], bold=True)], 3)
    cards = map(card, names_in(s.strain_cards, STRAIN_CARDS.names))
    return [note("Virulent Strain"), disease, *cards]


def _to_resolve(s: State) -> list[Block]:
    names = [PLAYER_CARD_NAMES[epidemic] for epidemic in s.unresolved]
    names += names_in(s.emergency_deck.drawn if s.emergency_deck else 0, EMERGENCIES.names)
    return listing("To resolve", [*map(card, names)])


def effects_panel(s: State) -> Panel:
    events = [block for event in members(s.in_force) for block in _event(s, event)]
    emergencies = [*map(card, names_in(s.emergencies, EMERGENCIES.names))]
    body = [events + emergencies, _strain(s), _to_resolve(s)]
    weight = 0.75 + 0.3 * s.variant.virulent_strain + 0.15 * s.variant.emergency_events
    return Panel(heading("In force"), body if any(body) else [[note("Nothing")]], weight)
