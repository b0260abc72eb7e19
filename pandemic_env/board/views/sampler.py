"""Deals the secrets that a view lacks, at random among those that fit it."""

from typing import Final

from librt.vecs import extend, vec
from mypy_extensions import i64

from pandemic_env.board.data.teams import GOALS
from pandemic_env.board.data.world import NOWHERE
from pandemic_env.board.rules.flow.machine import MACHINE
from pandemic_env.board.rules.infection_deck import (
    may_be_in_deck,
    memory_of_viewer,
    with_places_seen,
)
from pandemic_env.board.rules.kinds import ACTION, KINDS, PRODUCE_DOSES
from pandemic_env.board.rules.lab_pieces import Team
from pandemic_env.board.rules.pieces import BioterroristSeat
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.state_of_emergency.superbug import vaccines_of
from pandemic_env.board.rules.storage import STORAGE
from pandemic_env.board.views.player_cards import deal_player_cards
from pandemic_env.board.views.projection import project, tidy
from pandemic_env.core.bits import bit, count, has, lowest, members, nth, set_of
from pandemic_env.core.chance import Stream
from pandemic_env.core.frames import NONE
from pandemic_env.core.offers import Offers
from pandemic_env.errors import PandemicError

_TRIES_WHILE_WAITING: Final = 100_000


def sample_state(known: State, viewer: i64, asked: bool, random: Stream, offers: Offers) -> State:
    """A whole state that fits a view, with the answers to its prompt in `offers`.

    If the viewer is waiting, the secrets are dealt again until another seat has a decision to make.
    """
    for _each in range(_TRIES_WHILE_WAITING):
        s = deal_secrets(known, viewer, random)
        if s.ending or asked:
            MACHINE.list_offers(s, offers)
            return s
        if _keeps_waiting(s, known, viewer, offers):
            return s
    agent = known.variant.agents[viewer]
    raise PandemicError(f"found no hidden hand that explains why {agent} is waiting")


def _keeps_waiting(s: State, known: State, viewer: i64, offers: Offers) -> bool:
    """Whether another seat has a decision in this state, with no change in what the viewer sees."""
    if _is_question(s) and s.stack[-1].seat != viewer:
        MACHINE.list_offers(s, offers)
        return _can_finish(s.copy())
    MACHINE.advance(s, offers)
    seen = State(s.variant)
    project(s, viewer, seen)
    tidy(seen)
    return not s.is_asked(viewer) and STORAGE.dump(seen, "turns") == STORAGE.dump(known, "turns")


def _is_question(s: State) -> bool:
    """Whether the top frame has anything to ask. If not, it was under a hidden window."""
    kind = s.stack[-1].kind
    if kind == PRODUCE_DOSES:
        return vaccines_of(s).supply > 0
    return s.actions_left > 0 if kind == ACTION else KINDS[kind].asks


def _can_finish(s: State) -> bool:
    """Whether a hand just dealt can finish the move that its seat has begun."""
    offers = Offers()
    MACHINE.list_offers(s, offers)
    while not s.ending and offers.size() > 0 and KINDS[s.stack[-1].kind].continues:
        MACHINE.answer(s, offers.at(0), True)
        MACHINE.run_to_prompt(s, offers)
    return s.ending != 0 or offers.size() > 0


def deal_secrets(known: State, viewer: i64, random: Stream) -> State:
    """A whole state that the viewer can't tell from the tidied view `known`."""
    s = known.copy()
    s.chance.low = random.below(1 << 31)
    s.chance.high = random.below(1 << 31)
    deal_player_cards(s, random)
    if s.lab is not None:
        s.lab.deck = bytes(_shuffled(s.lab.face_down, random))
    if s.variant.teams:
        _deal_rivals(s, s.teams[viewer // 2], random)
    if s.bioterrorist is not None and viewer != s.bioterrorist.index:
        _hide(s.bioterrorist, random)
    while not _deal_infection_cards(s, viewer, random):
        pass
    for seat in s.seats:
        if seat.peeked and not has(seat.audience, viewer):
            seat.memory = with_places_seen(s, s.memory, seat.peeked)
    return s


def _hide(bioterrorist: BioterroristSeat, random: Stream) -> None:
    """Put him in any city that fits the evidence. In his turn, assume the fewest drives to it."""
    if bioterrorist.city == NOWHERE and bioterrorist.suspects:
        bioterrorist.city = nth(bioterrorist.suspects, random.below(count(bioterrorist.suspects)))
    if bioterrorist.city != NOWHERE:
        bioterrorist.drives = len(
            [step for step in bioterrorist.trail if not has(step, bioterrorist.city)]
        )


def _shuffled(items: i64, random: Stream) -> bytearray:
    shuffled = members(items)
    random.shuffle(shuffled)
    return shuffled


def _deal_rivals(s: State, own: Team, random: Stream) -> None:
    """Give the other teams Goals, and during the draft roles, from those that `own` hasn't seen."""
    goals = _shuffled((bit(GOALS) - 1) & ~own.goals_seen, random)
    roles = _shuffled(s.variant.role_pool & ~own.roles_dealt, random)
    for team in s.teams:
        if team is own:
            continue
        dealt = [goals.pop() for _ in range(count(own.goals_seen))]
        team.goals_seen = set_of(dealt)
        team.goal = dealt[0] if team.has_goal else NONE
        dealt = [roles.pop() for _ in range(count(own.roles_dealt))]
        team.roles_dealt = set_of(dealt)
        team.picks = bytes(dealt[: team.roles_picked])


def _deal_infection_cards(s: State, viewer: i64, random: Stream) -> bool:
    """Deal the Infection cards to fit the viewer's memory, or return False after a dead end.

    The places with the fewest candidates are filled first. Where the sets of candidates are nested,
    as Intensify and Forecast leave them, there is no dead end, and every order that fits is equally
    likely.
    """
    memory = memory_of_viewer(s, viewer)
    places = memory.places
    hidden_hand = s.bioterrorist is not None and viewer != s.bioterrorist.index
    if hidden_hand:
        places = extend(places[:], memory.held)
    deck = bytearray(len(places))
    empty = bit(len(places)) - 1
    free = may_be_in_deck(s)
    while empty:
        candidates = _narrowest(places, empty)
        cards = _shuffled(candidates & free, random)
        for place in members(empty):
            if places[place] == candidates:
                if not cards:
                    return False
                deck[place] = cards.pop()
                free &= ~bit(deck[place])
                empty &= ~bit(place)
    s.infection_deck = bytes(deck[: s.infection_top])
    if hidden_hand and s.bioterrorist is not None:
        s.bioterrorist.cards = set_of(list(deck[s.infection_top :]))
    return True


def _narrowest(places: vec[i64], empty: i64) -> i64:
    best = places[lowest(empty)]
    while empty:
        candidates = places[lowest(empty)]
        if candidates != best and count(candidates) < count(best):
            best = candidates
        empty &= empty - 1
    return best
