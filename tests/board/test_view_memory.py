"""A view remembers what a good player would of both decks, and no more."""

import pytest

from pandemic_env import Game
from support.board import BLACK, BLUE, YELLOW
from support.games import by_city, game_at, pass_until_turn, play, player, seen


def places(game, agent="player_0"):
    """For each card in the Infection deck, the first and last place where it may lie."""
    tensors = seen(game, agent)
    last = by_city(tensors["infection_last"])
    return {
        city: (first, last[city]) for city, first in by_city(tensors["infection_first"]).items()
    }


def spans(known, cities):
    return {known[city] for city in cities}


def after_an_epidemic(*players, drawn=("epidemic", "tokyo"), **keys):
    keys |= {"infection_discard": YELLOW[:3], "infection_bottom": ["paris", "essen"]}
    game = game_at(*players, player_deck=list(drawn), effects=["one_quiet_night"], **keys)
    return pass_until_turn(game, 2)


def test_after_set_up_the_39_cards_may_lie_anywhere():
    game = Game.new(seed=0)
    assert places(game) == dict.fromkeys(game.position()["infection_deck"], (1, 39))


def test_the_order_listed_in_a_position_is_secret():
    one, other = (game_at(infection_deck=deck, player_deck=deck) for deck in (BLUE, BLUE[::-1]))
    assert set(places(one).values()) == {(1, 48)}
    assert one.view("player_0").key() == other.view("player_0").key()


def test_intensify_leaves_a_layer_of_known_cards_in_unknown_order():
    known = places(after_an_epidemic())
    assert (spans(known, [*YELLOW[:3], "paris"]), spans(known, BLACK)) == ({(1, 4)}, {(5, 48)})


def test_each_intensify_stacks_a_layer_on_the_last():
    known = places(after_an_epidemic(drawn=["epidemic", "epidemic"]))
    assert (known["essen"], known["paris"], known["cairo"]) == ((1, 1), (2, 5), (6, 48))


def test_a_layer_shrinks_as_its_cards_are_turned():
    game = after_an_epidemic(chance={"intensify": [["paris", YELLOW[0]]]})
    known = places(play(game, "pass"))
    assert (spans(known, YELLOW[1:3]), spans(known, BLACK)) == ({(1, 2)}, {(3, 46)})
    assert "paris" not in known


def test_the_risk_is_the_chance_of_being_turned_in_the_next_step():
    risk = by_city(seen(after_an_epidemic(), "player_0")["infection_risk"])
    assert risk == dict.fromkeys([*YELLOW[:3], "paris"], pytest.approx(255 * 2 / 4, abs=1))
    risk = by_city(seen(after_an_epidemic(drawn=["epidemic"] * 2), "player_0")["infection_risk"])
    assert (risk["essen"], risk["paris"]) == (255, pytest.approx(255 / 4, abs=1))


def test_a_forecast_is_remembered_under_a_later_layer():
    keys = {"infection_deck": BLACK, "player_deck": ["epidemic"], "effects": ["one_quiet_night"]}
    game = game_at(player(hand=["forecast"]), **keys)
    known = places(play(game, f"event forecast {' '.join(BLACK[5::-1])}", "pass"))
    assert [known[city] for city in BLACK[5::-1]] == [(place, place) for place in range(2, 8)]


def test_with_private_hands_only_its_player_learns_a_forecasts_order():
    keys = {"infection_deck": BLACK, "infection_layers": [4, 4], "hands": "private"}
    game = game_at(player(hand=["forecast"]), **keys)
    play(game, f"event forecast {' '.join(BLACK[5::-1])}")
    mine, theirs = places(game, "player_0"), places(game, "player_1")
    assert (mine[BLACK[5]], mine[BLACK[0]], mine[BLACK[7]]) == ((1, 1), (6, 6), (7, 8))
    assert (spans(theirs, BLACK[:4]), spans(theirs, BLACK[4:8])) == ({(1, 6)}, {(1, 8)})
    assert not any(BLACK[5] in line for line in game.log("player_1"))
    assert any(BLACK[5] in line for line in game.log("player_0"))


def test_anothers_secret_forecast_spoils_what_a_seat_knew_of_the_order():
    seats = player("medic", hand=["forecast"]), player("contingency_planner")
    game = game_at(*seats, infection_deck=BLACK, effects=["one_quiet_night"], hands="private")
    play(game, f"event forecast {' '.join(BLACK[:6])}", "pass", "retrieve forecast")
    play(game, f"event forecast {' '.join(BLACK[5::-1])}")
    assert spans(places(game, "player_0"), BLACK[:6]) == {(1, 6)}


def test_a_view_follows_the_progress_through_the_player_piles():
    deck = [*BLUE[:2], "epidemic", *BLUE[2:4], *BLUE[4:7], "epidemic"]
    game = game_at(player(), player(), player(), player_deck=deck, player_piles=[5, 4])
    progress = []
    for turn in range(1, 5):
        tensors = seen(pass_until_turn(game, turn), "player_0")
        progress.append([tensors[n][0] for n in ("pile_cards", "pile_epidemics", "epidemics_left")])
    assert progress == [[5, 1, 2], [3, 1, 2], [1, 0, 1], [3, 1, 1]]


def test_two_ways_to_the_same_knowledge_have_one_key():
    one = play(game_at(), "drive chicago", "drive montreal")
    other = play(game_at(seed=5), "drive washington", "drive montreal")
    third = play(game_at(), "drive washington", "drive new_york")
    assert len({game.view("player_0").key() for game in (one, other)}) == 1
    assert one.view("player_0").key() not in (
        third.view("player_0").key(),
        one.view("player_1").key(),
    )
