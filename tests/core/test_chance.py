"""Seeds, and scripted chance."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from pandemic_env import Game, OptionError
from pandemic_env.options.seeds import game_seed, policy_seed
from support.board import CITIES, YELLOW
from support.games import game_at, hand, pass_until_turn, play, player, snapshot


def deal(seed, **options):
    position = Game.new(seed=seed, **options).position()
    return tuple(position["player_deck"]), tuple(position["infection_deck"])


def test_one_seed_is_one_deal_whatever_its_type_and_the_options_that_deal_nothing():
    assert deal(7) == deal(np.int64(7)) == deal(7, hands="private", event_windows="key")


def test_every_bit_of_a_seed_changes_both_decks():
    deals = [deal(seed) for seed in [0, *(1 << bit for bit in range(64)), 2**64 - 1]]
    assert len({deck for decks in deals for deck in decks}) == 2 * len(deals)


def test_a_game_with_no_seed_gets_a_fresh_one_that_deals_it_again():
    game = Game.new()
    assert game.seed != Game.new().seed
    assert snapshot(Game.new(seed=game.seed)) == snapshot(game)


@pytest.mark.parametrize("seed", [-1, 2**64, 1.5, "7", [7], np.array([1, 2])], ids=repr)
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(OptionError, match="seed"):
        Game.new(seed=seed)


def test_consecutive_seeds_deal_every_card_evenly_and_independently():
    positions = [Game.new(seed=seed, events=[]).position() for seed in range(1500)]
    tops = np.array([CITIES.index(position["infection_deck"][0]) for position in positions])
    bottoms = np.array([CITIES.index(position["infection_deck"][-1]) for position in positions])
    for cards in (tops, bottoms, np.diff(tops) % 48):
        assert chisquare(np.bincount(cards, minlength=48)).pvalue > 0.001
    held = Counter(card for position in positions for card in position["players"][0]["hand"])
    assert chisquare([held[city] for city in CITIES]).pvalue > 0.001


def test_runs_with_neighbouring_seeds_or_other_purposes_share_no_deal():
    runs = [(purpose, seed) for purpose in ("training", "evaluation") for seed in range(5)]
    assert len({game_seed(*run, index) for run in runs for index in range(1000)}) == 10_000
    assert len({policy_seed(seed, f"player_{n}") for seed in range(50) for n in range(4)}) == 200


def test_different_play_on_one_seed_meets_comparable_reshuffles():
    keys = {
        "player_deck": ["epidemic"],
        "effects": ["one_quiet_night"],
        "infection_discard": YELLOW,
    }
    game = game_at(player(hand=["resilient_population"]), **keys)
    without = play(game.copy(), "drive miami", "event resilient_population lagos", "pass")
    deck = pass_until_turn(game, 2).position()["infection_deck"]
    assert without.position()["infection_deck"] == [card for card in deck if card != "lagos"]


def test_a_script_fixes_the_deal():
    chance = {
        "roles": [["Scientist", "Medic"]],
        "player_cards": [["lima", "paris", "São Paulo", "airlift"]],
        "player_pile": [["epidemic"]],
    }
    game = Game.new(seed=0, players=2, chance=chance)
    assert [seat["role"] for seat in game.position()["players"]] == ["scientist", "medic"]
    assert hand(game) == {"lima", "paris", "sao_paulo", "airlift"}
    assert game.position()["player_deck"][0] == "epidemic"


def scripted_epidemics(*outcomes):
    keys = {"player_deck": ["epidemic", "epidemic"], "effects": ["one_quiet_night"]}
    bottom = ["paris", "essen"]
    return game_at(
        infection_discard=YELLOW[:3],
        infection_bottom=bottom,
        chance={"intensify": outcomes},
        **keys,
    )


def test_a_script_gives_each_use_its_own_outcome_from_the_top_down():
    game = play(scripted_epidemics([*YELLOW[:3], "paris"], ["essen"]), "pass")
    assert game.position()["infection_deck"][:5] == ["essen", *YELLOW[:3], "paris"]


@pytest.mark.parametrize("move", [lambda game: game.play("pass"), lambda game: game.apply(0)])
def test_a_script_that_does_not_fit_is_refused_when_it_is_reached_and_changes_nothing(move):
    game = scripted_epidemics(["paris"], ["tokyo"])
    before = snapshot(game), game.log()
    with pytest.raises(OptionError, match="tokyo"):
        move(game)
    assert (snapshot(game), game.log()) == before


@pytest.mark.parametrize(
    ("chance", "cause"),
    [
        ({"intensfy": []}, "did you mean 'intensify'"),
        ({"intensify": [["pariss"]]}, "did you mean 'paris'"),
        ({"intensify": ["paris"]}, "intensify"),
        ({"infection_deck": [["paris", "paris"]]}, "paris"),
        ([], "chance"),
    ],
)
def test_a_bad_script_is_refused_with_its_cause(chance, cause):
    with pytest.raises(OptionError, match=cause):
        Game.new(seed=0, chance=chance)
