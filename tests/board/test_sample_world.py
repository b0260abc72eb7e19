"""Sampled worlds against the exact odds, on decks small enough to enumerate."""

from collections import Counter
from itertools import permutations, product

import pytest
from scipy.stats import chisquare

from support.board import BLACK, BLUE, EMERGENCY_EVENTS
from support.games import (
    actions_left,
    apply_words,
    game_at,
    hand,
    last_infection_cards,
    last_player_cards,
    pass_until_turn,
    play,
    player,
    prompt,
    snapshot,
)


def assert_odds(view, feature, possibilities):
    """Compare with a list of equally likely possibilities, in which an outcome may recur."""
    exact = Counter(possibilities)
    draws = 15 * exact.total()
    found = Counter(feature(view.sample_world(seed)) for seed in range(draws))
    assert set(found) == set(exact)
    assert chisquare([found[k] for k in exact], [15 * exact[k] for k in exact]).pvalue > 0.001


def infection_deck(game):
    return tuple(game.position()["infection_deck"])


def player_deck(game):
    return tuple(game.position()["player_deck"])


def test_each_layer_is_shuffled_within_itself():
    game = game_at(**last_infection_cards(BLACK[:6]), infection_layers=[1, 3])
    layers = product(permutations(BLACK[1:4]), permutations(BLACK[4:6]))
    orders = [(BLACK[0], *upper, *lower) for upper, lower in layers]
    assert_odds(game.view("player_0"), infection_deck, orders)


def test_anothers_secret_forecast_mixes_the_layers_that_it_reaches():
    keys = last_infection_cards(BLACK[:7]) | {"infection_layers": [4], "hands": "private"}
    game = game_at(player(hand=["forecast"]), **keys, infection_marker=3)
    turned = [BLACK[4], BLACK[0], BLACK[1]]
    play(game, f"event forecast {' '.join(turned)} {BLACK[2]} {BLACK[3]}", "pass")
    # The bottom card was out of reach, so it is one of the lower layer's two that are unseen.
    orders = [order for order in permutations([*BLACK[2:4], *BLACK[5:7]]) if order[-1] in BLACK[5:]]
    assert_odds(game.view("player_1"), infection_deck, orders)
    assert infection_deck(game.view("player_0").sample_world(0)) == infection_deck(game)


def test_the_other_seats_memories_match_the_sampled_deck():
    game = game_at(player(hand=["forecast"]), infection_deck=BLACK, hands="private")
    play(game, f"event forecast {' '.join(BLACK[:6])}", "pass")
    for seed in range(10):
        world = game.view("player_1").sample_world(seed)
        recalled = world.view("player_0").sample_world(seed + 100)
        assert infection_deck(recalled)[:4] == infection_deck(world)[:4]


def test_each_epidemic_stays_in_its_own_pile():
    deck = ["epidemic", "lima", "cairo", "epidemic", "airlift"]
    game = game_at(**last_player_cards(deck), player_piles=[2])
    orders = {order for order in permutations(deck) if order[:2].count("epidemic") == 1}
    assert_odds(game.view("player_0"), player_deck, orders)


def test_a_pile_whose_epidemic_has_been_drawn_holds_no_other():
    deck = ["epidemic", "paris", "lima", "epidemic", "cairo"]
    game = pass_until_turn(game_at(**last_player_cards(deck), player_piles=[3]), 2)
    orders = [order for order in permutations(deck[2:]) if order[0] != "epidemic"]
    assert_odds(game.view("player_1"), player_deck, orders)


def test_an_unseen_emergency_event_stays_in_its_pile_and_is_any_that_has_not_been_seen():
    keys = last_player_cards(["time_runs_out", "lima", "cairo"])
    keys["player_discard"] += EMERGENCY_EVENTS[:7]
    game = game_at(**keys, player_piles=[2], challenges=["emergency_events"])
    decks = [permutations([card, "lima", "cairo"]) for card in EMERGENCY_EVENTS[7:]]
    orders = [order for deck in decks for order in deck if order[-1] in ("lima", "cairo")]
    assert_odds(game.view("player_0"), player_deck, orders)


def test_only_the_seat_that_reordered_the_player_deck_knows_its_top():
    deck = ["lima", "cairo", "paris", "epidemic"]
    keys = last_player_cards(deck) | {"hands": "private"}
    game = game_at(player(hand=["resource_planning"]), **keys)
    play(game, "event resource_planning paris epidemic lima cairo")
    assert player_deck(game.view("player_0").sample_world(0)) == player_deck(game)
    assert_odds(game.view("player_1"), player_deck, permutations(deck))


def test_a_hidden_hand_is_dealt_from_the_unseen_cards_and_keeps_what_it_was_seen_to_get():
    unseen = ["paris", "airlift", "lima", "cairo"]
    keys = last_player_cards(unseen[2:], held=["atlanta", "paris"])
    game = game_at(player(hand=["atlanta"]), player(hand=unseen[:2]), hands="private", **keys)
    play(game, "give atlanta player_1", "player_1: pass")
    deals = [(frozenset(["atlanta", *order[:2]]), order[2:]) for order in permutations(unseen)]
    assert_odds(game.view("player_0"), lambda w: (frozenset(hand(w, 1)), player_deck(w)), deals)


def test_a_world_depends_on_the_view_and_the_seed_alone():
    views = [game_at(seed=seed).view("player_0") for seed in (1, 2)]
    assert snapshot(views[0].sample_world(5)) == snapshot(views[1].sample_world(5))
    assert snapshot(views[0].sample_world(5)) != snapshot(views[0].sample_world(6))
    assert snapshot(views[0].sample_world()) != snapshot(views[0].sample_world())


def test_a_world_has_reshuffles_of_its_own():
    keys = last_infection_cards(BLACK[:1], BLACK[1:3]) | last_player_cards(["epidemic", "lima"])
    game = game_at(**keys, effects=["one_quiet_night"], chance={"intensify": [BLACK[:3]]})
    view = game.view("player_0")
    assert_odds(view, lambda w: infection_deck(play(w, "pass")), permutations(BLACK[:3]))


def test_a_hidden_window_before_the_draw_is_not_sampled_as_a_fifth_action():
    game = game_at(player(), player(hand=["airlift"]), player(), hands="private", actions_left=1)
    view = play(game, "drive chicago").view("player_2")
    for seed in range(10):
        world = view.sample_world(seed)
        assert (prompt(world), actions_left(world)) == (("player_1", "window"), 0)


@pytest.mark.parametrize("picks", [["cure"], ["cure", "essen"]])
def test_a_hidden_hand_in_the_middle_of_a_cure_is_sampled_with_enough_cards(picks):
    game = apply_words(game_at(player(hand=BLUE[:6]), player(), hands="private"), *picks)
    for seed in range(5):
        assert len(hand(game.view("player_1").sample_world(seed)) & set(BLUE)) >= 5
