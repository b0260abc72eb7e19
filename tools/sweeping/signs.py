"""The signs that a game gives of its roles, its cards and its ending.

A role or a card in force bites at a prompt if the game would go otherwise without it. So the
prompt is answered again in a copy that lacks it, and no rule has to report on itself.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pandemic_env import Game
from pandemic_env.board.data import roles
from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.emergencies import EMERGENCIES
from pandemic_env.board.data.events import EVENTS, SPECIAL_ORDERS
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.data.world import PURPLE, STANDARD_COLOURS
from pandemic_env.board.rules.flow.machine import MACHINE
from pandemic_env.board.rules.kinds import KIND_NAMES, KINDS
from pandemic_env.board.rules.pieces import ACTIVE
from pandemic_env.board.rules.state import LOST_TO_PURPLE_CUBES, WON, State
from pandemic_env.board.rules.words import ACTION_NAMES
from pandemic_env.core.bits import members
from pandemic_env.core.frames import NONE
from pandemic_env.core.offers import Offers
from pandemic_env.core.seats import REFEREE

_POWERLESS = roles.SLOTS - 1
_IN_FORCE = {"in_force": EVENTS, "strain_cards": STRAIN_CARDS, "emergencies": EMERGENCIES}


def bites(game: Game, action: int) -> Iterator[str]:
    """Signs such as `scientist allows cure` and `medic changes cubes by treat`."""
    s, offers = game.true_state, Offers()
    kind, legal = s.stack[-1].kind, game.legal_actions()
    verb = KIND_NAMES[kind] if KINDS[kind].continues else ACTION_NAMES[action].partition(" ")[0]
    outcome = _outcome(s.copy(), action)
    for name, twin in _twins(s):
        MACHINE.list_offers(twin, offers)
        if not offers.allows(action):
            signs = [f"{name} allows {verb}"]
        else:
            signs = [f"{name} bars a move"] * (not set(legal).issuperset(offers.ids()))
            for aspect, value in _outcome(twin, action).items():
                if value != outcome[aspect]:
                    signs += [f"{name} changes {aspect}", f"{name} changes {aspect} by {verb}"]
        yield from signs
        if signs:
            yield f"{name} bites"


def _twins(s: State) -> Iterator[tuple[str, State]]:
    """For each role and each card in force, a copy of the state without it."""
    for seat in s.seats:
        if seat.role not in (NONE, roles.CDC):
            twin = s.copy()
            twin.seats[seat.index].role, twin.seats[seat.index].stored = _POWERLESS, 0
            yield roles.ROLES.names[seat.role], twin
    for field, catalogue in _IN_FORCE.items():
        for card in members(getattr(s, field)):
            twin = s.copy()
            setattr(twin, field, getattr(s, field) & ~(1 << card))
            if catalogue is EVENTS and card == SPECIAL_ORDERS:
                twin.ordered = 0
            yield catalogue.names[card], twin


def _outcome(s: State, action: int) -> dict[str, Any]:
    MACHINE.step(s, action, Offers())
    return {
        "cubes": [(disease.infected, disease.two_or_more, disease.full) for disease in s.diseases],
        "hands": [seat.hand_size for seat in s.seats],
        "doses": s.vaccines and s.vaccines.supply,
        "outbreaks": s.outbreaks,
        "actions": s.actions_left,
        "markers": s.quarantined,
        "the prompt": s.stack[-1].kind,
    }


def told(game: Game) -> Counter[str]:
    """The game's happenings, as templates and as text, and the first words of its moves."""
    signs: Counter[str] = Counter()
    for entry in game.journal().entries:
        text = entry.told_to(REFEREE)
        if entry.template:
            signs.update({entry.template, *[text] * ("takes effect" in text)})
            continue
        verb, *picks = text.split()
        signs[f"event {picks[0]}" if verb == "event" else verb] += 1
        signs.update(f"{verb} with {pick}" for pick in picks if pick in (*BONUS_NAMES, "samples"))
        signs.update(f"{verb} by cdc" for _ in range(entry.agent == "cdc_0"))
    return signs


def ending(game: Game) -> Iterator[str]:
    s, result = game.true_state, game.result
    assert result is not None
    yield "ends by purple cubes" if s.ending == LOST_TO_PURPLE_CUBES else f"ends by {result.reason}"
    winners = (
        "a tie" if len(result.winning_sides) > 1 else "".join(result.winning_sides) or "nobody"
    )
    yield f"{'bioterrorist' if s.bioterrorist else game.options.mode} game goes to {winners}"
    if s.ending == WON:
        uncured = [disease.colour for disease in s.diseases if disease.status == ACTIVE]
        if uncured:
            early = min(uncured) < STANDARD_COLOURS
            yield "won by eradications" if early else "won with purple off the board"
        if s.variant.superbug and PURPLE not in uncured:
            yield "won against the Superbug"
