"""The text and the log tell a player what he would see at the table."""

import pytest

from pandemic_env.briefings.briefing import Briefing
from support.dice import dice_at
from support.games import cdcs_turn, cubes_of, game_at, play, player


def out_of_the_game(game):
    """The lines that say so, which every seat's text and briefing must have too."""
    lines = [line for line in game.text().splitlines() if "out of the game:" in line.lower()]
    for agent in game.agents:
        assert set(lines) <= set(Briefing(game.view(agent)).text().splitlines())
    return lines


class TestCardsOutOfTheGame:
    def test_the_card_that_resilient_population_removed_is_named(self):
        keys = {"infection_discard": ["paris", "lima"], "hands": "private"}
        game = game_at(player(hand=["resilient_population"]), **keys)
        assert out_of_the_game(game) == []
        play(game, "event resilient_population paris")
        assert out_of_the_game(game) == ["Infection cards out of the game: paris"]

    def test_an_event_played_from_the_contingency_planners_card_is_named(self):
        game = game_at(player("contingency_planner", stored_event="airlift"))
        play(game, "event airlift player_0 paris")
        assert out_of_the_game(game) == ["Events out of the game: airlift"]

    def test_a_role_that_the_cdc_replaced_is_named(self):
        game = play(cdcs_turn(solo=player("scientist")), "reassign medic")
        assert out_of_the_game(game) == ["Roles out of the game: scientist"]

    def test_a_superbug_card_drawn_after_purples_eradication_is_named(self):
        keys = {"infection_deck": ["superbug"], "infection_discard": ["superbug"]}
        game = game_at(challenges=["superbug"], diseases={"purple": "eradicated"}, **keys)
        assert out_of_the_game(game) == []
        assert out_of_the_game(play(game, "pass")) == [
            "Infection cards out of the game: superbug_1"
        ]

    def test_cards_that_are_only_set_aside_or_hidden_are_not(self):
        keys = {"challenges": ["emergency_events", "bioterrorist"]}
        keys["emergency_events"] = {"effects": ["patient_zero"], "patient_zero": "paris"}
        assert out_of_the_game(game_at(bioterrorist={"hand": ["lima"]}, **keys)) == []

    def test_the_dice_games_boxed_dice_are_named(self):
        game = dice_at(dice="fly", challenges=["mutation"], boxed={"red": 2})
        assert out_of_the_game(game) == ["Out of the game: 2 red"]


class TestABlockedOutbreak:
    def lines_after_new_york_breaks_out(self, *players, full=(), **keys):
        board = cubes_of("blue", new_york=3, **dict.fromkeys(full, 3))
        game = game_at(*players, cubes=board, infection_deck=["new_york"], **keys)
        log = play(game, "pass").log()
        return log[log.index("blue breaks out in new_york") + 1 :]

    @pytest.mark.parametrize(
        ("role", "cities"), [("medic", ["london"]), ("quarantine_specialist", ["london", "madrid"])]
    )
    def test_each_city_that_a_role_keeps_the_spill_from_is_logged(self, role, cities):
        blocker = player(role, "london" if role == "medic" else "paris")
        log = self.lines_after_new_york_breaks_out(blocker, diseases={"blue": "cured"})
        protected = [line for line in log if "protected" in line]
        assert protected == [f"{city} is protected from blue" for city in cities]

    def test_a_chain_reaction_that_infection_zone_ban_stops_is_logged(self):
        banner = player(reminders=["infection_zone_ban"])
        log = self.lines_after_new_york_breaks_out(banner, full=["london"])
        assert log[0] == "the Infection Zone Ban prevents an outbreak in london"
