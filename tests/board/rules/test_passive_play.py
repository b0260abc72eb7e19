"""A whole-game check of set-up, Epidemics and outbreaks against an independent model."""

from math import sqrt

import pytest

from benchmarks.passive_play import REFERENCE, losing_turns

GAMES = 4000


@pytest.mark.parametrize("players", [2, 4])
@pytest.mark.parametrize("epidemics", REFERENCE)
def test_players_who_always_pass_lose_when_the_model_says(players, epidemics):
    mean, deviation = REFERENCE[epidemics]
    turns = losing_turns(players, epidemics, GAMES, seed=0)
    # Four standard errors are 0.2 turns at most. Larger piles at the bottom cost 0.42.
    assert turns.mean() == pytest.approx(mean, abs=4 * deviation / sqrt(GAMES))
    assert turns.std() == pytest.approx(deviation, rel=0.05)
