"""The planner with private hands: its convention for handing over cards, and its beliefs."""

import pytest

from pandemic_agents.planner import Planner
from pandemic_agents.planner.convention import unknown_cards
from pandemic_agents.planner.policy import rollouts_for
from pandemic_agents.planner.values import shipped_values
from pandemic_env.search import has
from pandemic_env.search.board import State, World, number
from support.board import RED, WILD_CARD
from support.games import game_at, hand, player
from support.heuristic import THREE_CURED

FOUR_BLUE = ["essen", "london", "madrid", "milan"]


def private_game(*players, **keys):
    return game_at(*players, hands="private", diseases=THREE_CURED, **keys)


def play_turns(game, turns):
    seats = {agent: Planner(2000).start(agent, 0) for agent in game.agents}
    stop = game.turns + turns
    while game.agent is not None and game.turns < stop:
        game.apply(seats[game.agent](game.view(game.agent)))
    return game


def test_one_seat_offers_the_last_card_and_the_other_fetches_it():
    """Neither sees the other's hand. The partner drives to Chicago, asks, drives back and cures."""
    giver = player(city="los_angeles", hand=["chicago"])
    game = private_game(giver, player(hand=FOUR_BLUE), player_deck=RED[:2], actions_left=1)
    assert play_turns(game, 2).result.winning_sides == ("players",)


def test_a_seat_that_lacks_one_card_does_not_give_one_away():
    game = private_game(player(hand=["paris"]), player(hand=[*FOUR_BLUE[:3], "atlanta"]))
    game.play("take atlanta player_1")
    game.apply(Planner()(game.view("player_1")))
    assert "atlanta" in hand(game, 1)


def test_a_bonus_card_in_the_seats_own_hand_is_no_unknown_card():
    game = game_at(
        player(hand=["paris", WILD_CARD]), player(hand=RED[:2]), mode="team", hands="private"
    )
    seats = State.of(game.view(game.agent)).seats
    assert [unknown_cards(seat) for seat in seats[:2]] == [0, 2]


def test_it_believes_that_a_partner_holds_the_card_of_the_city_where_it_waits():
    """By the rules alone, that card is as likely to be in the hand as any other unseen one."""
    game = private_game(player(), player(city="chicago", hand=RED[:4]), player_deck=RED[4:8])
    game.play("pass")
    game.play("pass")
    view = game.view("player_0")
    rollouts = rollouts_for(view, shipped_values("private_hands"))
    world, worlds = World(view), 200

    def share(seeds):
        held = 0
        for seed in seeds:
            world.deal(view, seed)
            held += has(world.state.seats[1].cards, number("space", "chicago"))
        return held / worlds

    by_the_rules = share(range(worlds))
    assert by_the_rules == pytest.approx(6 / 51, abs=0.07)
    assert share(rollouts.likely_seed(view, seed) for seed in range(worlds)) > 2 * by_the_rules
