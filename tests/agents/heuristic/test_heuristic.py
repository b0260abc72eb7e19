"""The heuristic's choices in the base game, and the promises that hold in every variant."""

import pickle
from random import Random

import pytest

from pandemic_agents.heuristic import Heuristic
from pandemic_env import Game, OptionError, PandemicError
from pandemic_env.board.options import PRESETS
from support.board import BLACK, BLUE, RED, YELLOW
from support.games import cubes, cubes_of, diseases, game_at, hand, outbreaks, pile, player
from support.heuristic import THREE_CURED, decide, finish_turn, play_out, was_played, wins_now
from support.playouts import late_game, prompts_of

VARIANTS = [
    *[{"preset": preset} for preset in PRESETS],
    *[{"players": players, "hands": "private"} for players in (2, 3, 4)],
    {"players": 3, "event_windows": "key"},
    {"players": 5, "hands": "private"},
    {"players": 5, "challenges": ["virulent_strain", "mutation"], "event_windows": "key"},
    {"players": 5, "challenges": ["virulent_strain", "bioterrorist"], "hands": "private"},
    {"players": 3, "epidemics": 4, "challenges": ["lab", "bioterrorist"]},
    {"mode": "solo", "challenges": ["lab", "virulent_strain", "worldwide_panic"]},
    {"mode": "team", "players": 6, "challenges": ["virulent_strain"], "goal_draft": True},
    {"mode": "team", "challenges": ["mutation"], "hands": "private", "event_windows": "key"},
]


def test_it_takes_a_win_in_one():
    game = game_at(player(hand=BLUE[:5]), diseases=THREE_CURED, cubes=cubes_of("blue", atlanta=3))
    assert decide(game) == "cure"
    assert wins_now(game)


def test_it_finds_a_win_that_takes_every_action():
    game = game_at(
        player(city="montreal", hand=["essen", "london", "madrid", "milan"]),
        player(city="chicago", hand=["chicago"]),
        diseases=THREE_CURED,
    )
    assert wins_now(game)


def test_it_builds_a_station_to_cure_at():
    game = game_at(player(city="delhi", hand=[*BLUE[:5], "delhi"]), diseases=THREE_CURED)
    assert wins_now(game)


def test_it_treats_the_city_whose_card_is_about_to_return():
    game = game_at(
        player(),
        cubes=cubes_of("blue", chicago=3, washington=3),
        infection_discard=["washington"],
        player_deck=["epidemic", "lagos"],
        actions_left=2,
    )
    assert decide(game) == "drive washington"


def test_it_discards_a_card_of_a_cured_colour():
    held = [*BLUE[:4], *YELLOW[:3]]
    game = game_at(
        player(hand=held), diseases={"red": "eradicated"}, player_deck=RED[:2], actions_left=0
    )
    assert hand(finish_turn(game)) == set(held)


def test_contingency_planner_takes_back_an_airlift_to_win():
    planner = player("contingency_planner", "johannesburg", BLUE[:5])
    game = game_at(planner, diseases=THREE_CURED, player_discard=["airlift"], actions_left=2)
    assert wins_now(game)


def test_dispatcher_fetches_the_holder_of_his_last_card():
    game = game_at(
        player("dispatcher", hand=BLUE[1:5]),
        player(city="delhi", hand=["atlanta"]),
        diseases=THREE_CURED,
    )
    assert wins_now(game)


def test_medic_clears_cured_cubes_by_passing_through():
    board = cubes_of("blue", chicago=3, montreal=3, new_york=3)
    game = game_at(player("medic"), cubes=board, diseases={"blue": "cured"}, actions_left=3)
    assert diseases(finish_turn(game))["blue"] == "eradicated"


def test_operations_expert_flies_to_a_far_threat():
    game = game_at(
        player("operations_expert", hand=["lima"]), cubes=cubes_of("black", delhi=3, karachi=3)
    )
    assert was_played(finish_turn(game), "operations_flight")
    assert sum(cubes(game, "black").values()) < 6


def test_operations_expert_builds_without_a_card():
    game = game_at(player("operations_expert", "delhi", BLUE[:5]), diseases=THREE_CURED)
    assert wins_now(game)


def test_quarantine_specialist_stands_between_two_threats():
    game = game_at(
        player("quarantine_specialist", "new_york"),
        cubes=cubes_of("blue", paris=3, essen=3),
        actions_left=1,
    )
    assert decide(game) == "drive london"


def test_researcher_gives_a_card_of_another_city():
    game = game_at(player("researcher", hand=["delhi"]), player(hand=BLACK[:4]))
    assert "delhi" in hand(finish_turn(game), 1)


def test_scientist_cures_with_four_cards():
    game = game_at(player("scientist", "miami", RED[:4]))
    assert "red" in diseases(finish_turn(game))


def test_it_airlifts_a_partner_who_can_win():
    game = game_at(
        player(city="johannesburg", hand=BLUE[:5]),
        player(hand=["airlift"]),
        diseases=THREE_CURED,
        turn=1,
        actions_left=0,
    )
    assert wins_now(finish_turn(game))


def test_government_grant_brings_a_station_to_a_full_set():
    game = game_at(
        player(city="delhi", hand=[*BLUE[:5], "government_grant"]),
        diseases=THREE_CURED,
        actions_left=1,
    )
    assert wins_now(game)


def epidemic_in_a_full_cluster(event):
    """The Epidemic fills Paris, and brings back the cards of its two full neighbours."""
    return game_at(
        player(city="lima", hand=[event]),
        cubes=cubes_of("blue", essen=3, london=3),
        player_deck=["epidemic", "lagos"],
        infection_bottom=["paris"],
        infection_discard=["essen", "london", "tokyo", "delhi"],
        actions_left=0,
    )


@pytest.mark.parametrize("event", ["one_quiet_night", "forecast"])
def test_it_puts_off_a_chain_reaction(event):
    game = finish_turn(epidemic_in_a_full_cluster(event))
    assert was_played(game, f"event {event}")
    assert outbreaks(game) == 0


def test_resilient_population_removes_a_full_city():
    game = finish_turn(epidemic_in_a_full_cluster("resilient_population"))
    assert pile(game, "infection_removed") in [{"paris"}, {"essen"}, {"london"}]


def test_it_keeps_its_events_while_the_board_is_calm():
    events = ["airlift", "forecast", "one_quiet_night", "resilient_population"]
    game = game_at(player(hand=events), infection_discard=["paris"], player_deck=RED[:2])
    assert hand(finish_turn(game)) >= set(events)


def test_it_asks_a_hidden_hand_for_the_card_that_wins():
    game = game_at(
        player(hand=BLUE[1:5]), player(hand=["atlanta"]), diseases=THREE_CURED, hands="private"
    )
    assert wins_now(game)


def test_it_will_not_break_up_its_own_set_when_asked():
    game = game_at(player(hand=["essen"]), player(hand=BLUE[:2] + BLUE[3:5]), hands="private")
    game.play("take atlanta player_1")
    assert decide(game) == "refuse"


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_it_finishes_games(options):
    results = [play_out(Game.new(seed=seed, **options)).result for seed in range(3)]
    assert sum(result.cures for result in results) > 0


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_it_answers_the_same_in_twin_games_whatever_it_was_asked_before(options):
    """Random play reaches prompts that it would never choose, such as the middle of a bad move."""
    random, veteran = Random(0), Heuristic()
    for seed in range(3):
        for game in prompts_of(Game.new(seed=seed, **options), random):
            if game.agent is not None:
                view = game.view(game.agent)
                before = view.key()
                twin = view.sample_world(seed).view(game.agent)
                assert veteran(view) == Heuristic()(twin)
                assert veteran(view) in view.legal_actions()
                assert view.key() == before


@pytest.mark.parametrize("hands", ["open", "private"])
def test_it_has_a_legal_answer_in_late_positions(hands):
    random, heuristic = Random(1), Heuristic()
    for _ in range(20):
        for game in prompts_of(late_game(random, hands=hands), random):
            if game.agent is not None:
                assert heuristic(game.view(game.agent)) in game.legal_actions()


def test_a_pickled_heuristic_keeps_its_weights():
    """Cards this precious are never spent on a flight."""
    miser = pickle.loads(pickle.dumps(Heuristic({"card": 1000}, width=2)))
    game = game_at(player(hand=["delhi"]), cubes=cubes_of("black", delhi=3, karachi=3))
    assert decide(game) == "direct delhi"
    assert decide(game, miser) != "direct delhi"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"weights": {"cuer": 1}}, "cure"),
        ({"weights": {"cure": -1}}, "positive"),
        ({"weights": {"cure": "high"}}, "positive"),
        ({"width": 0}, "width"),
    ],
)
def test_bad_settings_are_refused(arguments, cause):
    with pytest.raises(OptionError, match=cause):
        Heuristic(**arguments)


def test_a_waiting_seat_is_refused():
    with pytest.raises(PandemicError, match="player_1 has nothing to decide"):
        Heuristic()(game_at().view("player_1"))
