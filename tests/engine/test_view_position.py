"""`view.position()` says what a seat knows. The twins of `tests/secrecy` show it says no more."""

import json
from random import Random

import pytest

from pandemic_env import Game, PositionError
from support import dice_playouts, playouts
from support.games import FAR_AWAY, game_at, his_turn, play, player, teams_at

ALL_BOXES = ["on_the_brink", "in_the_lab", "state_of_emergency"]
VARIANTS = [
    {"players": 3, "hands": "private", "challenges": ["mutation", "virulent_strain"]},
    {"players": 3, "hands": "private", "challenges": ["bioterrorist", "hinterlands"]},
    {"players": 2, "challenges": ["superbug", "quarantines", "emergency_events"]},
    {"players": 4, "mode": "team"},
    {"mode": "solo", "challenges": ["lab"]},
]


def test_with_open_hands_only_the_order_of_the_decks_is_missing():
    game = Game.new("standard", players=2, seed=0)
    # 48 City cards, 5 Events and 5 Epidemics, less two hands of 4. Nine cities start infected.
    decks = {"player_deck": [None] * 50, "infection_deck": [None] * 39}
    assert game.view("player_1").position() == game.position() | decks


def test_a_hidden_hand_has_the_cards_that_were_shown_and_none_for_the_others():
    other = player(hand=["lima", "tokyo", "airlift"], shown=["tokyo"])
    game = game_at(player(hand=["paris"]), other, hands="private")
    hands = [seat["hand"] for seat in game.view("player_0").position()["players"]]
    assert hands == [["paris"], ["tokyo", None, None]]


def test_the_layers_of_the_infection_deck_name_their_cards_but_not_their_order():
    game = game_at(infection_deck=["lima", "essen", "cairo"], infection_layers=[2, 1])
    known = game.view("player_0").position()
    assert known["infection_deck"] == [None, None, "cairo", *[None] * 45]
    layers = [{"places": 2, "cards": ["essen", "lima"]}, {"places": 1, "cards": ["cairo"]}]
    assert known["infection_layers"] == layers


def test_a_forecast_in_a_hidden_hand_shows_the_top_cards_to_its_player_alone():
    game = game_at(player(hand=["forecast"]), hands="private")
    play(game, f"event forecast {' '.join(FAR_AWAY[5::-1])}")
    assert game.view("player_0").position()["infection_deck"][:7] == [*FAR_AWAY[5::-1], None]
    others = game.view("player_1").position()
    assert others["infection_deck"] == [None] * 48
    assert "infection_layers" not in others["players"][0]


def test_planned_player_cards_are_known_to_the_seat_that_saw_them():
    plan = {"player_deck": ["lima", "epidemic", "essen"], "player_plan": {"cards": 2, "seat": 1}}
    game = game_at(hands="private", **plan)
    assert game.view("player_1").position()["player_deck"][:3] == ["lima", "epidemic", None]
    assert set(game.view("player_0").position()["player_deck"]) == {None}


def test_the_bioterrorist_and_a_rival_team_keep_their_secrets():
    game = his_turn("lima", ["paris", "cairo"])
    for agent, city, hand in [
        ("bioterrorist_0", "lima", ["paris", "cairo"]),
        ("player_0", None, [None, None]),
    ]:
        him = game.view(agent).position()["bioterrorist"]
        assert (him["city"], him["hand"]) == (city, hand)
    game = teams_at(teams=[{"goal": "goal_2"}, {"goal": "goal_5"}])
    teams = game.view("team_1_player_0").position()["teams"]
    assert [team["goal"] for team in teams] == [None, "goal_5"]


def test_a_game_cannot_start_from_unknown_cards():
    view = game_at().view("player_0")
    with pytest.raises(PositionError, match=r"player_deck has None .* view\.sample_world"):
        Game.from_position(view.position())


def assert_is_true_of(known, truth, key=""):
    if key == "hand":
        assert len(known) == len(truth) and set(known) - {None} <= set(truth)
    elif key == "infection_layers":
        assert [layer["places"] for layer in known] == [
            layer if isinstance(layer, int) else layer["places"] for layer in truth
        ]
    elif isinstance(known, dict):
        # The seat can't rule out an Event of the pool, nor tell that a hidden hand is in a window.
        for inner in known.keys() - {"event_pool", "phase", "declined", "waiting"}:
            assert_is_true_of(known[inner], truth[inner], inner)
    elif isinstance(known, list):
        for item, true_item in zip(known, truth, strict=True):
            assert_is_true_of(item, true_item)
    else:
        assert known is None or known == truth, key


@pytest.mark.parametrize("options", VARIANTS, ids=range(len(VARIANTS)))
def test_all_that_any_seat_knows_is_true_at_every_prompt(options):
    for seed in range(12):
        random, options = Random(seed), options | {"expansions": ALL_BOXES}
        start = (
            playouts.late_game(random, **options) if seed % 2 else Game.new(seed=seed, **options)
        )
        for game in playouts.prompts_of(start, random):
            known = game.view(random.choice(game.options.agents)).position()
            assert json.loads(json.dumps(known)) == known
            assert_is_true_of(known, game.position())


def test_in_the_dice_game_a_seat_knows_the_whole_position():
    start = Game.new("hot_zones", game="dice", seed=0)
    for game in dice_playouts.prompts_of(start, Random(0)):
        assert game.view("player_1").position() == game.position()
