"""The heuristic's choices with State of Emergency: its roles, its Events and its challenges."""

import pytest

from pandemic_env import Game
from support.board import BLACK, BLUE, RED, YELLOW
from support.games import (
    apply_words,
    cdcs_turn,
    city_of,
    cubes_of,
    diseases,
    game_at,
    hand,
    lab,
    lab_at,
    line,
    outbreaks,
    player,
    prompt,
    teams_at,
    together,
)
from support.heuristic import (
    THREE_CURED,
    decide,
    finish_turn,
    play_out,
    play_while,
    was_played,
    wins_now,
)

BOX = {"expansions": ["state_of_emergency"]}
REDS = ["osaka", "seoul", "taipei", "manila"]
FOUR_CURED = THREE_CURED | {"blue": "eradicated"}
EVERY_BOX = ["on_the_brink", "in_the_lab", "state_of_emergency"]


def superbug(*players, **keys):
    return game_at(*players, challenges=["superbug"], **keys)


def vaccinating(seat, doses=0, **purple):
    """Only the Superbug is left, and Atlanta has a factory."""
    return superbug(
        seat,
        cubes=cubes_of("purple", **purple),
        diseases=FOUR_CURED | {"purple": "cured"},
        stations=[],
        superbug={"factories": {"atlanta": doses}},
    )


def markers(game):
    return set(game.position().get("quarantines", {}))


def test_the_last_action_quarantines_a_city_with_two_full_colours():
    board = together(cubes_of("blue", atlanta=3), cubes_of("purple", atlanta=3))
    game = superbug(player(), cubes=board, infection_discard=["atlanta"], actions_left=1)
    assert decide(game) == "quarantine"


def test_the_colonel_quarantines_a_full_city_that_is_out_of_reach():
    game = game_at(
        player("colonel", hand=[YELLOW[0]]),
        cubes=cubes_of("black", delhi=3, karachi=3),
        infection_deck=["delhi"],
        challenges=["quarantines"],
        actions_left=1,
    )
    assert markers(finish_turn(game)) & {"delhi", "karachi"}


def test_the_veterinarian_visits_a_full_hinterland():
    board = cubes_of("red", hinterland_red=3)
    game = game_at(player("veterinarian"), cubes=board, challenges=["hinterlands"])
    assert was_played(finish_turn(game), "visit hinterland_red")


def test_a_card_is_handed_over_in_a_hinterland():
    seats = player(city="bangkok", hand=["tokyo"]), player(city="hinterland_red", hand=REDS)
    game = game_at(*seats, challenges=["hinterlands"], actions_left=2)
    assert "tokyo" in hand(finish_turn(game), 1)


def test_the_first_responder_rushes_to_a_station_to_cure():
    seat = player("first_responder", "delhi", BLUE[:5])
    assert wins_now(game_at(seat, diseases=THREE_CURED, actions_left=2, **BOX))


def test_the_first_responder_answers_an_epidemic():
    deck = {"player_deck": ["epidemic"], "infection_bottom": ["delhi"]}
    game = game_at(player("first_responder"), actions_left=1, **deck, **BOX)
    assert city_of(finish_turn(game)) == "delhi"


def test_the_gene_splicer_goes_to_a_station_of_the_colour():
    seat = player("gene_splicer", "miami", [*BLUE[1:3], YELLOW[0], BLACK[0], RED[0]])
    assert wins_now(game_at(seat, diseases=THREE_CURED, stations=["miami", "chicago"], **BOX))


def test_the_pharmacist_treats_from_afar():
    game = game_at(player("pharmacist", hand=["delhi"]), cubes=cubes_of("black", delhi=3), **BOX)
    assert decide(game) == "prescribe"


def test_sample_delivery_completes_a_set():
    seats = player(hand=[*BLUE[:4], "sample_delivery"]), player(city="delhi", hand=[BLUE[4]])
    assert wins_now(game_at(*seats, diseases=THREE_CURED, actions_left=1, **BOX))


def test_a_conference_takes_a_pawn_to_a_rival_who_is_among_full_cities():
    seats = player(hand=["emergency_conference"]), player(), player(city="delhi"), player()
    game = teams_at(*seats, cubes=cubes_of("black", delhi=3, karachi=3), **BOX)
    apply_words(game, "event emergency_conference", game.agents[2])
    play_while(game, lambda: prompt(game)[1] != "action")
    assert city_of(game) == "delhi"


def test_infection_rumor_discards_the_card_of_a_full_city():
    game = game_at(
        player(hand=["infection_rumor"]),
        cubes=cubes_of("black", delhi=3),
        infection_deck=["paris", "delhi"],
        **BOX,
    )
    while prompt(game)[1] == "action" or game.position()["phase"] != "infect":
        game.play("pass")
    apply_words(game, "event infection_rumor")
    assert outbreaks(finish_turn(game)) == 0


def test_resource_planning_deals_each_player_his_colour_and_puts_the_epidemic_last():
    seats = player(hand=[*BLUE[:2], "resource_planning"]), player(hand=RED[:2])
    game = game_at(*seats, player_deck=["epidemic", RED[2], BLUE[2], BLUE[3]], **BOX)
    apply_words(game, "event resource_planning")
    play_while(game, lambda: prompt(game)[1] != "action")
    assert game.position()["player_deck"][2:4] == [RED[2], "epidemic"]


def test_a_continuing_emergency_is_played_first_so_that_the_other_ends_it():
    deck = ["sanitation_breakdown", "cdc_planes_grounded"]
    game = game_at(player(), player_deck=deck, challenges=["emergency_events"], actions_left=1)
    assert "cdc_planes_grounded" not in str(finish_turn(game).position().get("emergency_events"))


def test_the_superbug_is_cured_before_a_colour_that_the_same_cards_would_cure():
    board = cubes_of("purple", **{YELLOW[0]: 1, YELLOW[1]: 1})
    game = superbug(player(hand=YELLOW[:5]), cubes=board)
    assert diseases(finish_turn(game))["purple"] == "cured"


def test_the_cards_of_purple_cities_are_kept():
    kept = [RED[0], BLACK[0]]
    game = superbug(
        player(city="lima", hand=[*kept, *BLUE[1:3], *YELLOW[:2], RED[1]]),
        cubes=cubes_of("purple", **dict.fromkeys(kept, 1)),
        actions_left=1,
    )
    assert set(kept) <= hand(finish_turn(game))


def test_doses_are_collected_and_carried_to_the_last_purple_city():
    assert wins_now(vaccinating(player(), doses=1, montreal=2))


def test_a_pawn_with_no_dose_heads_for_the_factory():
    game = vaccinating(player(city="london"), doses=3, delhi=1, cairo=1, tokyo=1)
    assert was_played(finish_turn(game), "collect")


def test_the_superbug_medic_clears_a_city_with_each_step():
    assert wins_now(vaccinating(player("medic", doses=3), chicago=1, montreal=1, new_york=1))


def test_the_only_purple_sample_is_not_spun_away():
    game = lab_at(
        player(),
        lines=[line(1, "blue", "paris")],
        dishes={"sample_1": {"blue": 4, "purple": 1}},
        lab={"spare_purple": False},
        cubes=cubes_of("purple", delhi=1),
        challenges=["superbug"],
    )
    assert any("purple" in dish for dish in lab(finish_turn(game))["dishes"].values())


def test_the_purple_sample_waits_for_its_line():
    game = lab_at(
        player(),
        lines=[line(1, "blue", "paris")],
        dishes={"sample_1": {"blue": 2}},
        cubes=cubes_of("purple", delhi=1),
        challenges=["superbug"],
    )
    assert was_played(finish_turn(game), "process")
    assert not was_played(game, "process purple")


def test_it_answers_the_window_before_the_cdc_draws():
    game = cdcs_turn(solo=player("field_operative", samples={"blue": 1}), expansions=EVERY_BOX)
    apply_words(game, "draw_card")
    assert decide(game) == "pass"


@pytest.mark.parametrize(
    "options",
    [
        {"challenges": ["superbug", "hinterlands", "emergency_events", "virulent_strain", "lab"]},
        {"challenges": ["bioterrorist", "hinterlands", "emergency_events"], "players": 3},
        {"challenges": ["quarantines", "mutation"], "hands": "private", "event_windows": "key"},
        {"challenges": ["superbug", "hinterlands"], "mode": "team", "hands": "private"},
        {"challenges": ["superbug", "emergency_events"], "mode": "solo"},
    ],
)
def test_it_finishes_a_game_with_legal_moves(options):
    game = Game.new("introductory", expansions=EVERY_BOX, seed=1, **options)
    assert play_out(game).result is not None
