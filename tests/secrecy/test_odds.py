"""The odds that sampled worlds give to the cards and the die of State of Emergency."""

from collections import Counter
from itertools import accumulate, pairwise

import pytest
from scipy.stats import binomtest, chisquare

from pandemic_env import Game
from support.board import (
    BLACK,
    BONUS_CARDS,
    COLOURS,
    EMERGENCY_EVENTS,
    ISOLATED_SAMPLES,
    YELLOW,
)
from support.games import game_at, pass_until_turn, play, player

SUPERBUG_BONUS_CARDS = [*ISOLATED_SAMPLES, *BONUS_CARDS[1:]]
SORTS = [["epidemic"], EMERGENCY_EVENTS, SUPERBUG_BONUS_CARDS]
BOTH = {"challenges": ["superbug", "emergency_events"], "epidemics": 4}
UNLIKELY = 0.001


def worlds(game, samples=200, agent="player_0"):
    view = game.view(agent)
    return [view.sample_world(seed).position() for seed in range(samples)]


def piles(position):
    deck = position["player_deck"]
    edges = [0, *accumulate(position.get("player_piles", [])), len(deck)]
    return [deck[top:bottom] for top, bottom in pairwise(edges)]


def places(cards, sort):
    return [place for place, card in enumerate(cards) if card in sort]


def assert_even(outcomes, possible):
    counts = Counter(outcomes)
    assert set(counts) == set(possible)
    assert chisquare(list(counts.values())).pvalue > UNLIKELY


def test_each_pile_has_one_card_of_each_sort_at_any_place_and_any_from_the_box():
    sampled = [piles(world) for world in worlds(Game.new(seed=0, **BOTH))]
    for pile in zip(*sampled, strict=True):
        for sort in SORTS:
            found = [places(cards, sort) for cards in pile]
            assert_even([place for (place,) in found], range(len(pile[0])))
    for sort in SORTS[1:]:
        dealt = [[card for pile in deck for card in pile if card in sort] for deck in sampled]
        assert all(len(set(cards)) == 4 for cards in dealt)
        for pile in zip(*dealt, strict=True):
            assert_even(pile, sort)


TOP = ["patient_zero", "lima"]
NEXT = ["epidemic", ISOLATED_SAMPLES[0], *BLACK[:4], "time_runs_out"]
LAST = ["epidemic", ISOLATED_SAMPLES[1], "limited_options", *YELLOW[:3]]
PLAN = ["lima", ISOLATED_SAMPLES[0], "epidemic", "patient_zero"]


def planned_across_two_piles():
    keys = {"player_deck": [*TOP, *NEXT, *LAST], "player_piles": [len(TOP), len(NEXT), len(LAST)]}
    game = game_at(player(hand=["resource_planning"]), hands="private", **keys, **BOTH)
    return play(game, f"event resource_planning {' '.join(PLAN)}")


def test_the_planner_keeps_the_plan_and_knows_what_is_left_of_the_pile_under_it():
    decks = [world["player_deck"] for world in worlds(planned_across_two_piles())]
    assert all(deck[:4] == PLAN and deck.count("patient_zero") == 1 for deck in decks)
    rests, lasts = [deck[4:9] for deck in decks], [deck[9:15] for deck in decks]
    assert not any(places(rest, ["epidemic", *SUPERBUG_BONUS_CARDS]) for rest in rests)
    assert_even([place for rest in rests for place in places(rest, EMERGENCY_EVENTS)], range(5))
    assert all(len(places(last, sort)) == 1 for last in lasts for sort in SORTS)
    unseen = set(SUPERBUG_BONUS_CARDS) - set(PLAN)
    assert_even([card for last in lasts for card in last if card in SUPERBUG_BONUS_CARDS], unseen)


def test_in_anothers_sampled_world_the_planner_has_seen_that_worlds_cards():
    view = planned_across_two_piles().view("player_1")
    tops = set()
    for world in map(view.sample_world, range(20)):
        top = world.position()["player_deck"][:4]
        assert worlds(world, 1)[0]["player_deck"][:4] == top
        tops.add(tuple(top))
    assert len(tops) == 20


def bonus_still_in_the_top_pile(drawer):
    """In how many of 200 worlds, after this seat has drawn two cards of the pile's ten."""
    deck = [*BLACK[:9], ISOLATED_SAMPLES[0]]
    keys = {"player_deck": deck, "player_piles": [10], "turn": drawer, "hands": "private"}
    game = game_at(player(), player(hand=YELLOW[:2]), challenges=["superbug"], **keys)
    sampled = worlds(pass_until_turn(game, 2))
    return sum(bool(places(piles(world)[0], SUPERBUG_BONUS_CARDS)) for world in sampled)


@pytest.mark.parametrize(("drawer", "odds"), [(0, 1), (1, 8 / 10)])
def test_a_piles_bonus_card_has_gone_as_often_as_hidden_draws_would_take_it(drawer, odds):
    assert binomtest(bonus_still_in_the_top_pile(drawer), 200, odds).pvalue > UNLIKELY


def test_sampled_worlds_roll_the_die_afresh():
    view = game_at(challenges=["hinterlands"], chance={"hinterlands_die": [["red"]]}).view(
        "player_0"
    )
    logs = [play(view.sample_world(seed), "pass").log() for seed in range(200)]
    faces = Counter(line.split()[-1] for log in logs for line in log if "Hinterlands die" in line)
    expected = dict.fromkeys(COLOURS, 200 / 6) | {"blank": 200 / 3}
    assert chisquare([faces[face] for face in expected], [*expected.values()]).pvalue > UNLIKELY
