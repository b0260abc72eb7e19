"""`infection_risk` follows the cards that change how many Infection cards are to be drawn."""

import pytest

from support.board import BLUE
from support.games import (
    by_city,
    cdcs_turn,
    game_at,
    his_turn,
    last_infection_cards,
    play,
    player,
    prompt,
    seen,
)

QUIET = {"effects": ["one_quiet_night"]}
BANNED = {"reminders": ["commercial_travel_ban"]}
LOGISTICS_FAILURE = {
    "challenges": ["emergency_events"],
    "emergency_events": {"effects": ["logistics_failure"]},
}
# With five cards in unknown order, each card to be drawn adds a fifth of 255 to every risk.
FIVE_CARDS = last_infection_cards(BLUE[:5])


def risks(game):
    return set(by_city(seen(game, "player_0")["infection_risk"]).values())


def test_it_is_zero_when_one_quiet_night_will_skip_the_step():
    game = game_at(player(hand=["one_quiet_night"]), **FIVE_CARDS)
    assert risks(game) == {2 * 51}
    assert risks(play(game, "event one_quiet_night")) == set()
    assert (play(game, "pass").turns, risks(game)) == (2, {2 * 51})


def test_one_quiet_night_played_within_a_step_leaves_the_risk_of_its_other_cards():
    keys = last_infection_cards(BLUE[:6]) | {"infection_marker": 3}
    game = game_at(player(hand=["one_quiet_night", "airlift"]), **keys)
    while not seen(game, "player_0")["infections"].any():
        play(game, "pass")
    play(game, "event one_quiet_night")
    assert (game.turns, prompt(game)[1], risks(game)) == (1, "window", {2 * 51})


def test_one_quiet_night_leaves_one_of_a_logistics_failures_two_steps():
    assert risks(game_at(**QUIET, **LOGISTICS_FAILURE, **FIVE_CARDS)) == {2 * 51}


@pytest.mark.parametrize(("holder", "cards"), [(0, 2), (1, 1)])
def test_commercial_travel_ban_counts_only_if_it_lasts_until_the_next_step(holder, cards):
    seats = [player(), player()]
    seats[holder] = player(**BANNED)
    assert risks(game_at(*seats, **FIVE_CARDS)) == {51}
    assert risks(his_turn("tokyo", (), *seats, **FIVE_CARDS)) == {cards * 51}


def test_in_solo_only_the_cdcs_travel_ban_lasts_from_its_action_until_the_next_step():
    assert risks(cdcs_turn(solo=player(**BANNED), **FIVE_CARDS)) == {2 * 51}
    assert risks(cdcs_turn(cdc=BANNED, **FIVE_CARDS)) == {51}
