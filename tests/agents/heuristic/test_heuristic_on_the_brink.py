"""The heuristic with the roles, Events and challenges of On the Brink."""

import pytest

from support.board import BLACK, BLUE, NEIGHBOURS, RED, YELLOW
from support.games import cubes, cubes_of, diseases, game_at, hand, outbreaks, pile, play, player
from support.heuristic import THREE_CURED, decide, finish_turn, play_while, was_played, wins_now

FOUR_CURED = THREE_CURED | {"blue": "eradicated"}
FULL_CLUSTER = cubes_of("black", delhi=3, karachi=3, tehran=3)


def test_archivist_takes_his_last_card_from_the_discards():
    archivist = player("archivist", hand=BLUE[1:5])
    assert wins_now(game_at(archivist, diseases=THREE_CURED, player_discard=["atlanta"]))


def test_containment_specialist_walks_through_full_cities():
    board = cubes_of("blue", chicago=3, montreal=3)
    game = game_at(player("containment_specialist"), cubes=board, actions_left=2)
    assert cubes(finish_turn(game), "blue") == {"chicago": 2, "montreal": 2}


def test_epidemiologist_takes_her_last_card_for_free():
    game = game_at(
        player("epidemiologist", "miami", BLUE[1:5]),
        player(hand=["paris"]),
        diseases=THREE_CURED,
        actions_left=2,
    )
    assert wins_now(game)


def test_field_operative_cures_with_a_third_sample():
    operative = player("field_operative", hand=BLUE[1:4], samples={"blue": 2})
    assert wins_now(game_at(operative, diseases=THREE_CURED, cubes=cubes_of("blue", chicago=1)))


def test_field_operative_returns_a_sample_to_an_empty_supply():
    board = {city: {"red": 3} for city in RED[:7]}
    game = game_at(player("field_operative", samples={"red": 3}), cubes=board, actions_left=1)
    assert decide(game) == "return_sample"


def test_generalist_wins_with_her_fifth_action():
    assert wins_now(game_at(player("generalist", "santiago", BLUE[2:7]), diseases=THREE_CURED))


def test_troubleshooter_flies_with_a_card_that_her_cure_needs():
    shooter = player("troubleshooter", "delhi", BLUE[:5])
    assert wins_now(game_at(shooter, diseases=THREE_CURED, actions_left=2))


def test_borrowed_time_buys_the_actions_for_a_win():
    holder = player(city="chicago", hand=[*BLUE[2:7], "borrowed_time"])
    assert wins_now(game_at(holder, diseases=THREE_CURED, actions_left=1))


def test_commercial_travel_ban_slows_a_dangerous_deck():
    game = game_at(
        player(hand=["commercial_travel_ban"]),
        cubes=FULL_CLUSTER,
        player_deck=["epidemic", "lagos"],
        infection_discard=list(FULL_CLUSTER),
        infection_marker=4,
        actions_left=0,
    )
    assert was_played(finish_turn(game), "event commercial_travel_ban")


def test_mobile_hospital_treats_along_a_drive():
    board = cubes_of("blue", chicago=3, montreal=3, new_york=3, london=3)
    game = game_at(player("scientist", hand=["mobile_hospital"]), cubes=board)
    assert cubes(finish_turn(game), "blue") == dict.fromkeys(board, 2)


def test_new_assignment_makes_a_scientist_of_four_cards():
    holder = player(hand=[*BLUE[:4], "new_assignment"])
    assert wins_now(game_at(holder, diseases=THREE_CURED, actions_left=1))


def test_rapid_vaccine_deployment_eradicates_after_a_cure():
    game = game_at(
        player(hand=[*BLACK[:5], "rapid_vaccine_deployment"]),
        cubes=cubes_of("black", delhi=3, karachi=2),
    )
    assert diseases(finish_turn(game))["black"] == "eradicated"


def test_re_examined_research_completes_a_set():
    holder = player(hand=[*BLUE[:4], "re_examined_research"])
    assert wins_now(
        game_at(holder, diseases=THREE_CURED, player_discard=["lima", "paris", "tokyo"])
    )


def test_remote_treatment_thins_the_worst_cities():
    board = FULL_CLUSTER | cubes_of("yellow", lagos=1)
    game = game_at(
        player("scientist", hand=["remote_treatment"]), cubes=board, outbreaks=6, actions_left=1
    )
    assert sorted(cubes(finish_turn(game), "black").values()) == [2, 2, 3]


def test_special_orders_fetch_the_holder_of_the_last_card():
    game = game_at(
        player(hand=[*BLUE[1:5], "special_orders"]),
        player(city="miami", hand=["atlanta"]),
        diseases=THREE_CURED,
        actions_left=3,
    )
    assert wins_now(game)


def strain_game(*players, effect, colour="blue", **keys):
    strain = {"colour": colour, "effects": [effect]}
    return game_at(*players, challenges=["virulent_strain"], virulent_strain=strain, **keys)


def test_it_treats_its_way_out_of_government_interference():
    game = strain_game(
        player(city="chicago", hand=BLUE[2:7]),
        effect="government_interference",
        cubes=cubes_of("blue", chicago=1),
        diseases=THREE_CURED,
        actions_left=3,
    )
    assert wins_now(game)


@pytest.mark.parametrize("colour", ["blue", "yellow"])
def test_it_treats_the_strain_on_a_slippery_slope_first(colour):
    game = strain_game(
        player(city="delhi"),
        effect="slippery_slope",
        colour=colour,
        cubes={"delhi": {"blue": 3, "yellow": 3}},
        actions_left=1,
    )
    assert decide(game) == f"treat {colour}"


def test_it_wins_a_mutation_game_by_clearing_the_last_purple_cube():
    board = cubes_of("purple", lima=1)
    assert wins_now(game_at(player(), challenges=["mutation"], diseases=FOUR_CURED, cubes=board))


def test_it_wins_a_mutation_game_with_the_purple_cure():
    game = game_at(
        player(hand=[*YELLOW[:3], *RED[:2], "delhi"]),
        challenges=["mutation"],
        diseases=FOUR_CURED,
        cubes=cubes_of("purple", delhi=2, moscow=1),
    )
    assert wins_now(game)


def hunt(terrorist, *players, **keys):
    return game_at(*players, challenges=["bioterrorist"], bioterrorist=terrorist, **keys)


def his_turn(terrorist, *players, **keys):
    game = hunt(terrorist, *players, phase="bioterrorist", **keys)
    return play_while(game, lambda: game.side == "bioterrorist")


def him(game):
    return game.position()["bioterrorist"]


def test_it_captures_him_on_sight():
    assert decide(hunt({"city": "atlanta", "hand": BLACK[:3]}, player())) == "capture"


@pytest.mark.parametrize("hideout", ["montreal", "new_york"])
def test_it_searches_the_cities_where_he_could_be(hideout):
    terrorist = {"city": hideout, "hand": BLACK[:3], "suspects": ["montreal", "new_york"]}
    assert was_played(finish_turn(hunt(terrorist, player())), "capture")


def test_he_takes_a_win_in_one():
    game = his_turn({"city": "delhi"}, cubes=cubes_of("purple", karachi=3), outbreaks=7)
    assert game.result.winning_sides == ("bioterrorist",)


def test_he_builds_an_outbreak():
    game = his_turn({"city": "delhi", "hand": ["delhi"]}, cubes=cubes_of("purple", delhi=2))
    assert outbreaks(game) == 1


def test_he_slips_out_of_sight_and_infects():
    game = his_turn({"city": "atlanta"})
    assert him(game)["city"] not in ("atlanta", "santiago")
    assert cubes(game, "purple")


def test_he_infects_without_giving_himself_away():
    game = his_turn({"city": "bogota", "suspects": ["bogota"]}, player(), player(city="miami"))
    assert len(him(game)["suspects"]) > 1
    assert cubes(game, "purple")


def test_he_sabotages_the_only_station():
    far_off = [player(city="delhi"), player(city="tokyo")]
    game = his_turn({"city": "chicago", "hand": ["paris"]}, *far_off)
    assert pile(game, "stations") == set()


def test_he_draws_a_card_to_escape():
    game = his_turn({"captured": True}, infection_deck=["cairo"])
    assert him(game)["city"] in ["cairo", *NEIGHBOURS["cairo"]]


def test_the_players_move_alike_wherever_he_hides():
    suspects = ["chicago", "montreal", "lima", "tokyo"]
    twins = [hunt({"city": city, "hand": [city], "suspects": suspects}) for city in suspects]
    assert len({decide(game) for game in twins}) == 1


def test_he_moves_alike_whatever_the_players_hold():
    terrorist = {"city": "cairo", "hand": ["delhi"]}
    twins = [his_turn(terrorist, player(hand=held)) for held in (BLACK[:5], RED[:5])]
    assert hand(twins[0]) != hand(twins[1])
    assert him(twins[0]) == him(twins[1])


def test_it_resolves_the_mutation_intensifies_first():
    game = game_at(
        challenges=["mutation"], player_deck=["the_mutation_spreads", "the_mutation_intensifies"]
    )
    assert decide(play(game, "pass")) == "resolve the_mutation_intensifies"
