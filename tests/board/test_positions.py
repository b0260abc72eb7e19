import copy
import json
from random import Random

import pytest

from pandemic_env import Game, PandemicError, PositionError, layout
from support.board import CITIES, RED
from support.games import assert_refused, choices, cubes_of, game_at, hand, play, player, prompt
from support.playouts import late_game, late_position, prompts_of

EXAMPLE = {
    "players": [
        {"role": "medic", "city": "atlanta", "hand": ["paris", "airlift"]},
        {"role": "scientist", "city": "lima"},
    ],
    "turn": 0,
    "actions_left": 4,
    "stations": ["atlanta"],
    "cubes": {"paris": {"blue": 3}},
    "diseases": {"red": "cured", "black": "eradicated"},
    "outbreaks": 0,
    "infection_marker": 0,
    "player_deck": ["epidemic", "lagos"],
    "player_discard": [],
    "infection_deck": ["essen"],
    "infection_bottom": ["tokyo", "osaka"],
    "infection_discard": ["milan"],
}


def test_only_the_players_are_required_and_they_set_the_player_count():
    game = Game.from_position({"players": [{}, {}, {}]})
    position = game.position()
    assert (len(game.agents), game.turns, prompt(game)) == (3, 1, ("player_0", "action"))
    assert len({seat["role"] for seat in position["players"]}) == 3
    assert (position["stations"], position["cubes"], position["diseases"]) == (["atlanta"], {}, {})
    assert [position[key] for key in ("outbreaks", "infection_marker", "actions_left")] == [0, 0, 4]


def test_cards_named_nowhere_are_shuffled_in_and_no_other_card_is_in_play():
    position = Game.from_position(EXAMPLE).position()
    players, infections = position["player_deck"], position["infection_deck"]
    assert (players[:2], sorted([*players[1:], "paris"])) == (["epidemic", "lagos"], sorted(CITIES))
    assert (infections[0], infections[-2:]) == ("essen", ["osaka", "tokyo"])
    assert sorted([*infections, "milan"]) == sorted(CITIES)
    assert Game.from_position(EXAMPLE, seed=0).position() == position
    assert Game.from_position(EXAMPLE, seed=1).position()["player_deck"] != players


def test_a_written_position_has_the_same_keys_without_zeros_and_active_diseases():
    extras = {"cubes": {"paris": {"blue": 3, "red": 0}, "lima": {}}, "diseases": {"red": "active"}}
    position = Game.from_position(EXAMPLE | extras).position()
    assert set(position) >= set(EXAMPLE)
    assert (position["cubes"], position["diseases"]) == ({"paris": {"blue": 3}}, {})


def test_positions_are_copied_on_the_way_in_and_out():
    given = copy.deepcopy(EXAMPLE)
    game = Game.from_position(given)
    assert given == EXAMPLE
    given["players"][0]["hand"].clear()
    game.position()["players"][0]["hand"].clear()
    assert hand(game) == hand(game.replay().final_game()) == {"paris", "airlift"}


def test_names_may_be_typed_as_on_the_cards():
    typed = {
        "Players": [
            {"Role": "Quarantine Specialist", "City": "São Paulo"},
            {"hand": ["NEW-YORK "]},
        ],
        "Cubes": {"St. Petersburg": {"Blue": 2}},
        "Player Discard": ["One Quiet Night"],
    }
    clean = {
        "players": [{"role": "quarantine_specialist", "city": "sao_paulo"}, {"hand": ["new_york"]}],
        "cubes": {"st_petersburg": {"blue": 2}},
        "player_discard": ["one_quiet_night"],
    }
    assert Game.from_position(typed).position() == Game.from_position(clean).position()


def test_a_position_with_no_actions_left_goes_on_to_the_draw():
    game = game_at(actions_left=0)
    assert (prompt(game), len(hand(game))) == (("player_1", "action"), 2)


def restored(game, **options):
    return Game.from_position(json.loads(json.dumps(game.position())), **options)


def test_a_position_keeps_a_spent_once_a_turn_power():
    game = game_at(player("operations_expert", hand=RED[:2]), stations=["atlanta", "lima"])
    assert "operations_flight" not in choices(
        restored(play(game, "operations_flight lima bangkok"))
    )


def test_a_position_keeps_an_effect_in_force():
    game = restored(play(game_at(player(hand=["one_quiet_night"])), "event one_quiet_night"))
    assert play(game, "pass").position()["cubes"] == {}


def test_a_position_keeps_a_refusal():
    game = play(game_at(player(), player(hand=["lima"]), hands="private"), "take atlanta player_1")
    assert_refused(restored(game, hands="private"), "take atlanta player_1")


def first_player(**keys):
    return {"players": [EXAMPLE["players"][0] | keys, EXAMPLE["players"][1]]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"outbrakes": 1}, "did you mean 'outbreaks'"),
        ({"version": 99}, "version 99"),
        ({"phase": "infect"}, "phase 'infect'"),
        ({"players": "two"}, "players"),
        (first_player(role="medik"), "did you mean 'medic'"),
        (first_player(role="scientist"), "'scientist' appears 2 times"),
        (first_player(city="pariss"), "did you mean 'paris'"),
        (first_player(hands=[]), "did you mean 'hand'"),
        (first_player(hand="paris"), "hand"),
        (first_player(hand=["epidemic"]), "epidemic"),
        (first_player(hand=["paris", "Paris"]), "'paris' appears 2 times"),
        (first_player(hand=["lagos"]), "'lagos' appears 2 times"),
        (first_player(hand=RED[:8]), "hand limit"),
        (first_player(stored_event="forecast"), "Contingency Planner"),
        (first_player(shown=["lima"]), "shown"),
        (first_player(peeked=[1]), "memory"),
        ({"turn": 2}, "turn"),
        ({"turn": -1}, "turn"),
        ({"actions_left": -1}, "actions_left"),
        ({"actions_left": 1.5}, "actions_left"),
        ({"actions_left": 100}, "actions_left"),
        ({"stations": RED[:7]}, "stations"),
        ({"stations": ["lima", "lima"]}, "'lima' appears 2 times"),
        ({"cubes": {"paris": {"blue": 4}}}, "cubes.paris.blue"),
        ({"cubes": {"paris": {"blue": -1}}}, "cubes.paris.blue"),
        ({"cubes": {"paris": {"blue": True}}}, "number"),
        ({"cubes": {"paris": 3}}, "cubes.paris"),
        ({"cubes": {"paris": {"green": 1}}}, "unknown colour 'green'"),
        ({"cubes": {"paris": {"purple": 1}}}, "purple"),
        ({"cubes": {"paris": {}, "Paris": {}}}, "twice"),
        ({"cubes": {"paris": {"black": 1}}}, "black is eradicated"),
        ({"cubes": cubes_of("red", **dict.fromkeys(RED[:9], 3))}, "red cubes"),
        ({"diseases": {"blue": "curred"}}, "did you mean 'cured'"),
        ({"diseases": {"purple": "cured"}}, "purple"),
        ({"diseases": dict.fromkeys(["blue", "yellow", "black", "red"], "cured")}, "won"),
        ({"outbreaks": 8}, "outbreaks"),
        ({"infection_marker": 7}, "infection_marker"),
        ({"player_discard": ["airlift"]}, "'airlift' appears 2 times"),
        ({"player_discard": ["epidemic"]}, "epidemic"),
        ({"player_deck": ["epidemic"] * 40}, "Epidemics"),
        ({"player_piles": [30, 30]}, "player_piles"),
        ({"infection_deck": ["milan"]}, "'milan' appears 2 times"),
        ({"infection_removed": ["tokyo"]}, "'tokyo' appears 2 times"),
        ({"infection_deck": ["airlift"]}, "Infection card 'airlift'"),
        ({"infection_layers": [40, 40]}, "infection_layers"),
        ({"infection_layers": [{"places": 1, "cards": ["lima"]}]}, "infection_layers"),
        ({"effects": ["airlift"]}, "airlift"),
        ({"used": ["flying"]}, "flying"),
        ({"quarantines": {"paris": 2}}, "quarantines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_position_is_refused_with_its_cause(change, cause):
    with pytest.raises(PositionError, match=cause):
        Game.from_position(EXAMPLE | change)


@pytest.mark.parametrize("position", [None, [], "atlanta", 7, {}, {"players": []}])
def test_what_is_no_position_at_all_is_refused(position):
    with pytest.raises(PandemicError, match=r"position|players"):
        Game.from_position(position)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"players": 3}, "lists 2 players"),
        ({"roles": ["scientist", "medic"]}, "roles"),
        ({"events": []}, "airlift"),
    ],
)
def test_a_position_that_contradicts_the_options_is_refused(options, cause):
    with pytest.raises(PositionError, match=cause):
        Game.from_position(EXAMPLE, **options)


JUNK = [None, True, -1, 0, 1, 3, 7, 49, 10**30, 2.5, float("nan"), "", "2", "lima", "epidemic"]
JUNK += [
    "airlift",
    "medic",
    "\0",
    "東京",
    [],
    [1],
    [48],
    ["lima"],
    ["forecast"],
    [[]],
    {},
    {"a": 1},
]
JUNK += [[{"places": 2, "cards": CITIES}], {1: 2}, ["any"], b"lima"]
KEYS = ["player_piles", "infection_layers", "event_pool", "effects", "waiting", "declined", "used"]
KEYS += ["peeked", "shown", "refused", "stored_event", "player_removed", "infection_removed"]
KEYS += ["doses", "player_plan", "patient_zero", "hinterland_red"]


def damage(part, random):
    """Replace, add or drop one value somewhere inside."""
    keys = list(part) if isinstance(part, dict) else range(len(part))
    key = random.choice(keys)
    if isinstance(part[key], dict | list) and part[key] and random.random() < 0.6:
        damage(part[key], random)
    elif random.random() < 0.2:
        del part[key]
    else:
        fresh = isinstance(part, dict) and random.random() < 0.6
        part[random.choice(KEYS) if fresh else key] = copy.deepcopy(random.choice(JUNK))


EMERGENCY = ["superbug", "hinterlands", "emergency_events", "lab", "virulent_strain"]


@pytest.mark.parametrize(
    "options", [{"hands": "open"}, {"hands": "private"}, {"challenges": EMERGENCY}], ids=str
)
def test_a_damaged_position_is_refused_or_gives_a_game_that_works(options):
    accepted = 0
    for seed in range(600):
        random = Random(seed)
        if "challenges" in options:
            position = late_game(random, **options).position()
        else:
            position = late_position(random, 3)
        damage(position, random)
        try:
            game = Game.from_position(position, **options)
        except PandemicError:
            continue
        accepted += 1
        view = game.view(game.agent or "player_0")
        assert view.sample_world(seed).view(view.agent).key() == view.key()
        assert [*prompts_of(game, random)][-1].result is not None
    assert 50 < accepted < 550


def test_an_observation_stays_within_its_bounds_at_the_most_actions():
    game = game_at(player(hand=["borrowed_time"]), actions_left=12)
    game.play("event borrowed_time")
    assert game.position()["actions_left"] == 14
    assert (game.observe("player_0")["observation"] <= layout().high).all()
