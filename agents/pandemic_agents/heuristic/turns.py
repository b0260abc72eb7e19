"""Who acts and draws when. A team's players share a turn, and the CDC acts after each turn."""

from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import ACTIONS_PHASE, Role
from pandemic_env.search.board import Seat, State


def turns_until(s: State, seat: Seat) -> i64:
    """The turns until a seat next becomes active. For the active seat, that is a whole round."""
    wait = seat.index - s.active
    return wait if wait > 0 else wait + s.set_up.players


def partner_follows(s: State) -> bool:
    """Whether the active seat is the first of its team, so that its partner acts next."""
    return s.set_up.teams > 0 and s.active % 2 == 0


def turns_left(s: State) -> i64:
    return s.player_cards_left // s.cards_per_turn


def cards_drawn_by(s: State, seat: Seat) -> i64:
    if seat.role == Role.CDC:
        return 0
    return 1 if s.set_up.teams else s.cards_per_turn


def turns_to_act(s: State, index: i64) -> i64:
    """The number of turns in which a seat will still act, including the current one."""
    acting = s.phase == ACTIONS_PHASE and s.active < s.set_up.pawns
    turns = turns_left(s) + (0 if acting else 1)
    if s.set_up.solo:
        return turns + (1 if acting and index == 0 else 0)
    if s.set_up.teams:
        teams = s.set_up.teams
        wait = (index // 2 - s.active // 2 + teams - 1) % teams + 1
        return (turns - wait + teams) // teams + (1 if acting and wait == teams else 0)
    players = s.set_up.players
    to_come = (turns - turns_until(s, s.seats[index]) + players) // players
    return to_come + (1 if acting and index == s.active else 0)
