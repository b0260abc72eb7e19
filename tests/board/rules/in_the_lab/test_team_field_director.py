"""Partners share their turn, so the Field Director's free move fits among either's actions."""

import pytest

from support.games import actions_left, choices, city_of, play, player, prompt, teams_at

FIRST, SECOND, RIVAL = "team_0_player_0", "team_0_player_1", "team_1_player_0"
DIRECTOR = player("field_director")


class TestDuringHisPartnersActions:
    def test_he_may_move_a_pawn_before_his_own_actions(self):
        game = play(teams_at(player(), DIRECTOR), "drive chicago")
        play(game, f"{SECOND}: escort {FIRST} montreal")
        assert (city_of(game), actions_left(game)) == ("montreal", 3)
        assert prompt(game) == (FIRST, "action")

    def test_he_may_move_a_pawn_after_his_own_actions(self):
        game = play(teams_at(DIRECTOR, player()), "pass", f"{FIRST}: pass", "drive chicago")
        play(game, f"{FIRST}: escort {SECOND} montreal")
        assert (city_of(game, 1), actions_left(game)) == ("montreal", 3)

    @pytest.mark.parametrize("windows", ["all", "key"])
    def test_he_may_move_a_pawn_after_his_partners_last_action(self, windows):
        game = teams_at(DIRECTOR, player(), turn=1, actions_left=1, event_windows=windows)
        assert "escort" in choices(play(game, "drive chicago"))

    def test_it_is_still_once_in_the_turn(self):
        game = play(teams_at(player(), DIRECTOR), "drive chicago", f"escort {FIRST} atlanta")
        play(game, f"{FIRST}: drive miami", f"{FIRST}: pass")
        assert (prompt(game), choices(game, "escort")) == ((SECOND, "action"), set())

    def test_waiting_lasts_only_until_his_own_actions(self):
        game = play(teams_at(player(), DIRECTOR, actions_left=2), "drive chicago", "wait")
        play(game, f"{FIRST}: drive atlanta", f"{SECOND}: drive miami", f"{SECOND}: drive atlanta")
        assert (prompt(game), choices(game, "escort")) == ((SECOND, "window"), {"escort"})


def test_between_his_own_actions_his_action_prompt_offers_it_with_no_window():
    game = play(teams_at(DIRECTOR, player()), "drive chicago")
    assert (prompt(game), choices(game, "escort")) == ((FIRST, "action"), {"escort"})


def test_he_is_not_asked_in_a_rival_teams_turn():
    game = play(teams_at(DIRECTOR, player(), player(), turn=2), "drive chicago")
    assert prompt(game) == (RIVAL, "action")
