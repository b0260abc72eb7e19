"""What each Event does. `test_event_windows` has when it may be played."""

import pytest

from support.board import RED, YELLOW
from support.games import (
    actions_left,
    assert_refused,
    by_city,
    choices,
    city_of,
    cubes,
    game_at,
    hand,
    last_infection_cards,
    outbreaks,
    pile,
    play,
    player,
    prompt,
    seen,
)

TOP_SEVEN = ["paris", "essen", "lagos", "cairo", "lima", "delhi", "milan"]
NEW_ORDER = ["delhi", "lagos", "paris", "lima", "cairo", "essen"]
PLAYS = {
    "airlift": "player_1 cairo",
    "forecast": " ".join(NEW_ORDER),
    "government_grant": "cairo",
    "one_quiet_night": "",
    "resilient_population": "tokyo",
}


def holding(event, **keys):
    return game_at(player(hand=[event]), **{"infection_deck": TOP_SEVEN} | keys)


@pytest.mark.parametrize("event", PLAYS)
@pytest.mark.parametrize("turn", [0, 1])
def test_an_event_is_discarded_and_neither_costs_nor_gains_an_action_on_any_turn(event, turn):
    game = holding(event, turn=turn, infection_discard=["tokyo"])
    play(game, "drive lima" if turn else "drive miami", f"player_0: event {event} {PLAYS[event]}")
    assert (prompt(game), actions_left(game), game.turns) == ((f"player_{turn}", "action"), 3, 1)
    assert (hand(game), pile(game, "player_discard")) == (set(), {event})


@pytest.mark.parametrize("event", PLAYS)
def test_only_its_holder_plays_an_event(event):
    game = holding(event, turn=1, infection_discard=["tokyo"])
    assert_refused(game, f"event {event} {PLAYS[event]}")


class TestAirlift:
    @pytest.mark.parametrize("seat", [0, 1])
    def test_it_takes_any_pawn_to_any_city_without_asking(self, seat):
        game = play(holding("airlift"), f"event airlift player_{seat} tokyo")
        assert (city_of(game, seat), prompt(game)) == ("tokyo", ("player_0", "action"))
        assert city_of(game, 1 - seat) == ["santiago", "atlanta"][seat]

    def test_the_pawn_must_go_somewhere_else(self):
        assert_refused(holding("airlift"), "event airlift player_0 atlanta")

    def test_it_can_bring_the_quarantine_specialist_in_between_two_infection_cards(self):
        game = game_at(player("quarantine_specialist", hand=["airlift"]), infection_deck=TOP_SEVEN)
        play(game, "pass", "pass", "event airlift player_0 london")
        assert cubes(game, "blue") == {"paris": 1}


class TestForecast:
    def test_it_reorders_the_top_six_cards_and_no_others(self):
        game = holding("forecast")
        below = game.position()["infection_deck"][6:]
        assert_refused(game, "event forecast milan")
        play(game, f"event forecast {' '.join(NEW_ORDER)}")
        assert game.position()["infection_deck"] == NEW_ORDER + below
        assert set(play(game, "pass").position()["cubes"]) == {"delhi", "lagos"}

    def test_the_cards_are_seen_only_once_it_is_played(self):
        game = holding("forecast")
        assert set(by_city(seen(game, "player_0")["infection_last"]).values()) == {48}
        play(game, "event forecast")
        assert (prompt(game), choices(game)) == (("player_0", "forecast"), set(TOP_SEVEN[:6]))

    def test_the_order_chosen_is_in_everyones_observation(self):
        game = play(holding("forecast"), f"event forecast {' '.join(NEW_ORDER[:5])}")
        for agent in game.agents:
            for bound in ("infection_first", "infection_last"):
                places = by_city(seen(game, agent)[bound])
                assert [places[city] for city in NEW_ORDER] == [1, 2, 3, 4, 5, 6]

    @pytest.mark.parametrize("cards", [1, 2, 5])
    def test_with_fewer_than_six_cards_it_uses_what_is_there(self, cards):
        game = holding("forecast", **last_infection_cards(YELLOW[:cards], RED))
        play(game, f"event forecast {' '.join(reversed(YELLOW[:cards]))}")
        assert game.position()["infection_deck"] == YELLOW[:cards][::-1]
        assert prompt(game) == ("player_0", "action")

    def test_it_cannot_be_played_on_an_empty_deck(self):
        assert_refused(holding("forecast", **last_infection_cards([], RED)), "event forecast")


class TestGovernmentGrant:
    def test_it_builds_in_any_city_that_has_no_station(self):
        game = holding("government_grant")
        assert_refused(game, "event government_grant atlanta")
        assert pile(play(game, "event government_grant lima"), "stations") == {"atlanta", "lima"}

    def test_with_six_stations_out_its_player_moves_one(self):
        game = play(holding("government_grant", stations=RED[:6], turn=1), "drive lima")
        play(game, "player_0: event government_grant lima bangkok")
        assert pile(game, "stations") == {*RED[1:6], "lima"}


class TestOneQuietNight:
    def test_it_skips_the_next_infect_cities_step_and_no_other(self):
        game = play(holding("one_quiet_night"), "event one_quiet_night", "pass")
        assert (game.position()["cubes"], pile(game, "infection_discard")) == ({}, set())
        assert len(hand(game)) == 2
        assert cubes(play(game, "player_1: pass"), "blue") == {"paris": 1, "essen": 1}

    def test_it_may_wait_until_the_player_cards_have_been_seen(self):
        game = play(holding("one_quiet_night"), "pass", "player_0: event one_quiet_night")
        assert (game.position()["cubes"], game.turns) == ({}, 2)

    def test_it_does_not_stop_an_epidemic(self):
        game = holding("one_quiet_night", player_deck=["epidemic"], infection_bottom=["tokyo"])
        play(game, "event one_quiet_night", "pass")
        assert (game.position()["cubes"], outbreaks(game)) == ({"tokyo": {"red": 3}}, 0)

    def test_played_after_the_steps_first_card_it_waits_for_the_next_step(self):
        game = play(holding("one_quiet_night"), "pass", "pass", "event one_quiet_night")
        assert cubes(game, "blue") == {"paris": 1, "essen": 1}
        assert pile(play(game, "player_1: pass"), "infection_discard") == {"paris", "essen"}

    def test_played_twice_before_one_step_it_skips_only_that_step(self):
        game = game_at(player("contingency_planner", hand=["one_quiet_night"]))
        play(game, "event one_quiet_night", "retrieve", "event one_quiet_night", "pass", "pass")
        assert len(pile(game, "infection_discard")) == 2


class TestResilientPopulation:
    def test_it_takes_one_discarded_card_out_of_the_game(self):
        keys = {"infection_discard": ["tokyo", "osaka"], "player_deck": ["epidemic"]}
        game = holding("resilient_population", **keys)
        assert_refused(game, "event resilient_population paris")
        play(game, "event resilient_population tokyo", "pass")
        left = pile(game, "infection_deck") | pile(game, "infection_discard")
        assert (len(left), "tokyo" in left) == (47, False)

    def test_it_needs_a_card_in_the_discards(self):
        assert choices(holding("resilient_population"), "event") == set()

    def test_inside_an_epidemic_it_may_take_the_card_just_drawn(self):
        game = holding("resilient_population", player_deck=["epidemic"], infection_bottom=["tokyo"])
        play(game, "pass")
        assert cubes(game, "red") == {"tokyo": 3}
        play(game, "event resilient_population tokyo")
        assert (outbreaks(game), pile(game, "infection_discard")) == (0, {"paris", "essen"})

    def test_the_city_keeps_its_cubes_and_can_still_be_reached_by_an_outbreak(self):
        board = {"london": {"blue": 1}, "paris": {"blue": 3}}
        game = holding("resilient_population", cubes=board, infection_discard=["london"])
        assert cubes(play(game, "event resilient_population london", "pass"), "blue")["london"] == 2
