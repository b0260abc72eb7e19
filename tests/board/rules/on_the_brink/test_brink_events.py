from collections import Counter
from itertools import combinations_with_replacement

import pytest

from support.board import BASE_ROLES, BLUE, BRINK_ROLES, CITIES, NEIGHBOURS, RED, YELLOW
from support.games import (
    actions_left,
    apply_words,
    assert_refused,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    game_at,
    hand,
    known_top,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
    role_of,
    supply,
    together,
)


def holding(*events, role=None, **keys):
    return game_at(player(role, hand=events), **keys)


def board_of(game):
    """Each cube on the board, as a sorted tuple of its city and colour."""
    board = game.position()["cubes"]
    return tuple(sorted((c, k) for c in board for k, n in board[c].items() for _ in range(n)))


def without(board, removed):
    return tuple(sorted((Counter(board) - Counter(removed)).elements()))


def handfuls(board, sizes):
    """Every way to pick that many of the cubes."""
    picks = (p for n in sizes for p in combinations_with_replacement(sorted(set(board)), n))
    return [pick for pick in picks if Counter(pick) <= Counter(board)]


class TestBorrowedTime:
    def test_it_adds_two_actions_to_this_turn_alone(self):
        game = play(holding("borrowed_time"), "drive miami", "event borrowed_time")
        assert (actions_left(game), pile(game, "player_discard")) == (5, {"borrowed_time"})
        assert actions_left(pass_until_turn(game, 2)) == actions_left(pass_until_turn(game, 3)) == 4

    def test_the_actions_go_to_the_current_player(self):
        game = play(holding("borrowed_time", turn=1), "drive lima", "player_0: event borrowed_time")
        assert (prompt(game), actions_left(game)) == (("player_1", "action"), 5)

    def test_it_may_follow_the_last_action(self):
        game = play(holding("borrowed_time", actions_left=1), "drive miami", "event borrowed_time")
        assert (prompt(game), actions_left(game), hand(game)) == (("player_0", "action"), 2, set())

    def test_whoever_draws_it_cannot_go_on_acting(self):
        game = play(game_at(player_deck=["borrowed_time", "lima"]), "pass")
        assert (game.turns, prompt(game)) == (2, ("player_0", "window"))

    def test_drawn_over_the_hand_limit_it_can_only_be_discarded(self):
        game = play(holding(*RED[:6], player_deck=["borrowed_time", "lima"]), "pass")
        assert_refused(game, "event borrowed_time")
        assert play(game, "discard borrowed_time").turns == 2


class TestCommercialTravelBan:
    def test_the_rate_is_one_until_the_current_players_next_turn(self):
        seats = player(hand=["commercial_travel_ban"]), player(), player()
        game = game_at(*seats, infection_marker=5, infection_deck=YELLOW)
        play(game, "event commercial_travel_ban")
        drawn = [
            len(pile(pass_until_turn(game, turn), "infection_discard")) for turn in (2, 3, 4, 5)
        ]
        assert (drawn, game.position()["infection_marker"]) == ([1, 2, 3, 7], 5)

    def test_it_lies_before_the_current_player_and_is_discarded_as_his_turn_begins(self):
        game = holding("commercial_travel_ban", turn=1)
        play(game, "drive lima", "player_0: event commercial_travel_ban")
        assert game.position()["players"][1]["reminders"] == ["commercial_travel_ban"]
        assert pile(pass_until_turn(game, 2), "player_discard") == set()
        assert pile(pass_until_turn(game, 3), "player_discard") == {"commercial_travel_ban"}

    def test_the_contingency_planner_cannot_take_it_while_it_lies_there(self):
        game = holding("commercial_travel_ban", role="contingency_planner")
        assert_refused(play(game, "event commercial_travel_ban"), "retrieve")
        assert "retrieve" in choices(pass_until_turn(game, 3))

    def test_played_from_his_role_card_it_works_and_then_leaves_the_game(self):
        game = game_at(player("contingency_planner", stored_event="commercial_travel_ban"))
        pass_until_turn(play(game, "event commercial_travel_ban"), 3)
        assert (len(cubes(game, "red")), pile(game, "player_discard")) == (2, set())
        assert len(cubes(pass_until_turn(game, 4), "red")) == 4

    def test_played_after_a_steps_first_card_it_ends_that_step(self):
        game = play(holding("commercial_travel_ban"), "pass", "pass")
        assert cubes(game, "red") == {"sydney": 1}
        play(game, "event commercial_travel_ban")
        assert (game.turns, cubes(game, "red")) == (2, {"sydney": 1})

    def test_an_epidemic_still_moves_the_marker(self):
        game = game_at(
            effects=["commercial_travel_ban"], infection_marker=2, player_deck=["epidemic"]
        )
        play(game, "pass")
        assert (game.position()["infection_marker"], len(pile(game, "infection_discard"))) == (3, 1)

    def test_the_troubleshooter_sees_one_card_until_it_is_discarded(self):
        for holder, looked in [(0, 1), (1, 2)]:
            seats = [player(), player("troubleshooter")]
            seats[holder]["reminders"] = ["commercial_travel_ban"]
            game = play(game_at(*seats, infection_deck=YELLOW), "pass")
            assert known_top(game, "player_1") == YELLOW[1 : 1 + looked]


def hospital(role=None, held=(), **keys):
    return play(holding("mobile_hospital", *held, role=role, **keys), "event mobile_hospital")


class TestMobileHospital:
    def test_each_drive_removes_one_cube_where_it_ends(self):
        game = hospital(cubes=cubes_of("blue", atlanta=1, chicago=3, montreal=1))
        play(game, "drive chicago", "drive montreal", "drive chicago")
        assert (cubes(game, "blue"), actions_left(game)) == ({"atlanta": 1, "chicago": 1}, 1)

    def test_the_driver_chooses_the_colour(self):
        game = hospital(cubes={"miami": {"blue": 1, "yellow": 2}})
        found = {board_of(end) for end in endings_of_move(game, "drive miami")}
        assert found == {without(board_of(game), [("miami", k)]) for k in ("blue", "yellow")}
        assert play(game, "drive miami blue").position()["cubes"] == {"miami": {"yellow": 2}}

    @pytest.mark.parametrize("move", ["direct paris", "charter paris", "shuttle paris"])
    def test_flights_remove_nothing(self, move):
        board = {"stations": ["atlanta", "paris"], "cubes": cubes_of("blue", paris=1)}
        game = hospital(held=["atlanta", "paris"], **board)
        assert cubes(play(game, move), "blue") == {"paris": 1}

    def test_it_ends_with_the_turn(self):
        game = pass_until_turn(hospital(cubes=cubes_of("yellow", lima=1, miami=1)), 2)
        play(pass_until_turn(play(game, "player_1: drive lima"), 3), "drive miami")
        assert cubes(game, "yellow") == {"lima": 1, "miami": 1}

    def test_it_serves_the_current_player_whoever_held_it(self):
        game = holding("mobile_hospital", turn=1, cubes=cubes_of("yellow", bogota=2))
        play(game, "drive lima", "player_0: event mobile_hospital", "player_1: drive bogota")
        assert cubes(game, "yellow") == {"bogota": 1}

    @pytest.mark.parametrize(("role", "ordered"), [("dispatcher", []), ("medic", [1])])
    def test_only_the_current_players_own_pawn_counts(self, role, ordered):
        game = hospital(role, special_orders=ordered, cubes=cubes_of("yellow", lima=2))
        assert cubes(play(game, "dispatch player_1 drive lima"), "yellow") == {"lima": 2}

    def test_it_is_one_cube_even_for_the_medic_or_of_a_cured_disease(self):
        board = cubes_of("blue", chicago=3)
        for game in (
            hospital("medic", cubes=board),
            hospital(cubes=board, diseases={"blue": "cured"}),
        ):
            assert cubes(play(game, "drive chicago"), "blue") == {"chicago": 2}

    def test_the_containment_specialist_removes_his_cubes_first_and_then_one_more(self):
        game = hospital("containment_specialist", cubes={"miami": {"blue": 2, "yellow": 2}})
        assert play(game, "drive miami blue").position()["cubes"] == {"miami": {"yellow": 1}}

    def test_the_last_actions_drive_counts_and_can_eradicate(self):
        board = {"cubes": cubes_of("blue", chicago=1), "diseases": {"blue": "cured"}}
        game = play(hospital(actions_left=1, **board), "drive chicago")
        assert diseases(game) == {"blue": "eradicated"}


def assignment(first, second="researcher", **keys):
    seats = [{"role": seat} if isinstance(seat, str) else seat for seat in (first, second)]
    holder = player("operations_expert", "tokyo", ["new_assignment"])
    return game_at(*seats, holder, expansions="on_the_brink", **keys)


def reassign(game, words):
    return play(game, "drive miami", f"player_2: event new_assignment {words}")


class TestNewAssignment:
    def test_any_player_swaps_for_any_unused_role(self):
        game = holding("new_assignment", role="medic", expansions="on_the_brink")
        old = (role_of(game, 0), role_of(game, 1))
        unused = {*BASE_ROLES, *BRINK_ROLES} - set(old)
        ends = endings_of_move(game, "event new_assignment")
        assert {(role_of(end, 0), role_of(end, 1)) for end in ends} == {
            pair for role in unused for pair in [(role, old[1]), (old[0], role)]
        }

    def test_the_unused_roles_are_those_of_the_boxes_in_play(self):
        game = apply_words(holding("new_assignment"), "event new_assignment", "player_0")
        assert choices(game) == set(BASE_ROLES) - {role_of(game, 0), role_of(game, 1)}

    def test_the_powers_change_at_once(self):
        game = holding("new_assignment", *BLUE[:4], role="operations_expert")
        play(game, "event new_assignment player_0 scientist", "cure blue", "drive miami")
        assert diseases(game) == {"blue": "eradicated"}
        assert_refused(game, "build")

    @pytest.mark.parametrize(("old", "new"), [("medic", "generalist"), ("generalist", "medic")])
    def test_a_swap_to_or_from_the_generalist_gives_five_actions_this_turn(self, old, new):
        game = reassign(assignment(old), f"player_0 {new}")
        assert actions_left(game) == 4
        assert actions_left(pass_until_turn(game, 4)) == (5 if new == "generalist" else 4)

    def test_a_fifth_action_may_follow_the_fourth(self):
        game = reassign(assignment("medic", actions_left=1), "player_0 generalist")
        assert (prompt(game), actions_left(game)) == (("player_0", "action"), 1)

    def test_another_players_swap_adds_no_action(self):
        assert actions_left(reassign(assignment("medic"), "player_1 generalist")) == 3

    def test_a_swap_after_the_draw_adds_no_action(self):
        game = game_at(player_deck=["new_assignment", "lima"], expansions="on_the_brink")
        play(game, "pass", "event new_assignment player_0 generalist")
        assert prompt(game) == ("player_1", "action")

    def test_a_new_medic_clears_cured_cubes_at_once(self):
        board = {"cubes": cubes_of("blue", atlanta=2, paris=1), "diseases": {"blue": "cured"}}
        game = reassign(assignment("scientist", **board), "player_1 medic")
        assert cubes(game, "blue") == {"paris": 1}

    def test_a_new_containment_specialist_has_entered_no_city(self):
        game = assignment("medic", cubes=cubes_of("blue", atlanta=2))
        assert cubes(reassign(game, "player_1 containment_specialist"), "blue") == {"atlanta": 2}

    def test_a_former_archivist_discards_his_eighth_card(self):
        game = reassign(
            assignment("medic", player("archivist", hand=RED[:8])), "player_1 scientist"
        )
        assert prompt(game) == ("player_1", "hand_limit")

    def test_a_former_field_operatives_samples_return_to_the_supply(self):
        game = assignment("medic", player("field_operative", samples={"blue": 2}))
        assert supply(reassign(game, "player_1 scientist"), "blue") == 24

    def test_a_former_contingency_planners_event_leaves_the_game(self):
        game = assignment("medic", player("contingency_planner", stored_event="airlift"))
        play(game, "drive miami", "player_1: pass", "event new_assignment player_1 scientist")
        assert pile(game, "player_removed") == {"airlift"}
        assert "stored_event" not in game.position()["players"][1]

    def test_played_between_turns_it_gives_a_new_troubleshooter_her_look(self):
        game = assignment("medic", infection_deck=YELLOW)
        while game.position()["phase"] != "end_of_turn":
            play(game, "pass")
        play(game, "event new_assignment player_1 troubleshooter")
        assert (game.turns, known_top(game, "player_1")) == (2, YELLOW[2:4])


def after_cure(board, **keys):
    game = holding("rapid_vaccine_deployment", *BLUE[:5], cubes=board, **keys)
    return play(game, "cure blue")


class TestRapidVaccineDeployment:
    def test_it_removes_up_to_five_cubes_of_the_cured_disease(self):
        game = after_cure(cubes_of("blue", paris=3, essen=2, milan=1))
        play(game, "event rapid_vaccine_deployment paris paris paris essen milan")
        assert (cubes(game, "blue"), actions_left(game)) == ({"essen": 1}, 3)

    def test_it_is_played_straight_after_the_cure_or_not_at_all(self):
        game = holding("rapid_vaccine_deployment", *BLUE[:5], cubes=cubes_of("blue", paris=2))
        assert choices(game, "event") == set()
        assert choices(play(game, "cure blue"), "event") == {"event rapid_vaccine_deployment"}
        assert (prompt(play(game, "pass")), choices(game, "event")) == (
            ("player_0", "action"),
            set(),
        )

    def test_any_holder_may_play_it_after_a_last_action(self):
        seats = player(hand=BLUE[:5]), player(hand=["rapid_vaccine_deployment"])
        game = game_at(*seats, cubes=cubes_of("blue", paris=1), actions_left=1)
        play(game, "cure blue", "player_1: event rapid_vaccine_deployment paris")
        assert diseases(game) == {"blue": "eradicated"}

    def test_it_comes_before_any_other_event(self):
        seats = player(hand=[*BLUE[:5], "airlift"]), player(hand=["rapid_vaccine_deployment"])
        game = play(game_at(*seats, cubes=cubes_of("blue", paris=1)), "cure blue")
        assert prompt(game) == ("player_1", "window")

    def test_two_separate_clusters_are_legal(self):
        game = after_cure(cubes_of("blue", paris=1, essen=1, atlanta=1, chicago=1, tokyo=1))
        assert_refused(game, "event rapid_vaccine_deployment paris essen tokyo")
        play(game, "event rapid_vaccine_deployment paris essen atlanta chicago")
        assert cubes(game, "blue") == {"tokyo": 1}

    @pytest.mark.parametrize(
        "counts",
        [
            {"paris": 3},
            {"london": 2, "milan": 2},
            {"london": 2, "paris": 1, "milan": 3, "tokyo": 1},
            {"paris": 2, "essen": 1, "atlanta": 1, "chicago": 1, "miami": 1},
            {"santiago": 1, "lima": 1, "bogota": 1, "osaka": 1, "tokyo": 1, "seoul": 1},
        ],
        ids=" ".join,
    )
    def test_its_outcomes_are_those_of_a_naive_enumeration(self, counts):
        game = after_cure(together(cubes_of("blue", **counts), cubes_of("red", paris=1)))
        board, expected = board_of(game), set()
        for removed in handfuls([cube for cube in board if cube[1] == "blue"], range(1, 6)):
            cities = {city for city, _ in removed}
            if len(cities) == 1 or all(cities & set(NEIGHBOURS[city]) for city in cities):
                expected.add(without(board, removed))
        ends = endings_of_move(game, "event rapid_vaccine_deployment")
        assert {board_of(end) for end in ends} == expected

    def test_it_follows_a_purple_cure_too(self):
        game = holding(
            "rapid_vaccine_deployment",
            *BLUE[:5],
            cubes={"essen": {"purple": 2, "blue": 1}},
            challenges="mutation",
        )
        play(game, "cure purple", "event rapid_vaccine_deployment essen essen")
        assert (board_of(game), diseases(game)) == ((("essen", "blue"),), {"purple": "eradicated"})


class TestReExaminedResearch:
    def test_any_player_draws_any_discarded_city_card_but_no_event(self):
        game = holding("re_examined_research", player_discard=["paris", "lima", "airlift"])
        ends = endings_of_move(game, "event re_examined_research")
        found = {(*hand(end, 0), "and", *hand(end, 1)) for end in ends}
        assert found == {("paris", "and"), ("lima", "and"), ("and", "paris"), ("and", "lima")}
        play(game, "event re_examined_research player_1 lima")
        assert pile(game, "player_discard") == {"paris", "airlift", "re_examined_research"}

    def test_a_player_over_the_limit_discards_at_once(self):
        seats = player(hand=["re_examined_research"]), player(hand=RED[:7])
        game = game_at(*seats, player_discard=["paris"])
        play(game, "event re_examined_research player_1 paris", "player_1: discard bangkok")
        assert (prompt(game), actions_left(game)) == (("player_0", "action"), 4)

    def test_between_two_epidemics_it_can_lead_to_an_airlift_at_anothers_hand_limit(self):
        game = game_at(
            player(hand=["re_examined_research"]),
            player("medic", hand=[*RED[:6], "airlift"]),
            player_deck=["epidemic", "epidemic"],
            player_discard=["paris"],
        )
        play(game, "pass", "player_1: pass", "player_0: event re_examined_research player_1 paris")
        assert (prompt(game), game.position()["infection_marker"]) == (
            ("player_1", "hand_limit"),
            1,
        )
        play(game, "event airlift player_1 lima")
        assert (len(hand(game, 1)), game.position()["infection_marker"]) == (7, 2)


class TestRemoteTreatment:
    @pytest.mark.parametrize(
        "board",
        [
            {"paris": {"blue": 3}},
            {"paris": {"blue": 1, "red": 1}},
            {"paris": {"blue": 2, "black": 1}, "lima": {"yellow": 1, "purple": 3}},
        ],
    )
    def test_it_removes_any_two_cubes_as_a_naive_enumeration_does(self, board):
        game = holding("remote_treatment", cubes=board, challenges="mutation")
        before = board_of(game)
        ends = endings_of_move(game, "event remote_treatment")
        assert {board_of(end) for end in ends} == {
            without(before, p) for p in handfuls(before, [2])
        }
        assert {actions_left(end) for end in ends} == {4}

    def test_a_lone_cube_is_enough_and_can_eradicate(self):
        game = holding(
            "remote_treatment", cubes=cubes_of("red", tokyo=1), diseases={"red": "cured"}
        )
        assert diseases(play(game, "event remote_treatment tokyo red")) == {"red": "eradicated"}

    def test_it_is_two_cubes_even_of_a_cured_disease(self):
        game = holding(
            "remote_treatment", cubes=cubes_of("red", tokyo=3), diseases={"red": "cured"}
        )
        play(game, "event remote_treatment tokyo red tokyo red")
        assert (cubes(game, "red"), supply(game, "red")) == ({"tokyo": 1}, 23)


def orders(role="scientist", held=(), other=None, **keys):
    seats = (
        player(role, hand=["special_orders", *held]),
        player(other, "paris"),
        player(None, "lima"),
    )
    return play(game_at(*seats, **keys), "event special_orders player_1")


class TestSpecialOrders:
    @pytest.mark.parametrize("role", ["scientist", "operations_expert"])
    def test_they_give_the_four_ordinary_moves_of_one_pawn_paid_by_the_current_player(self, role):
        game = orders(role, ["paris", "tokyo"], stations=["atlanta", "paris", "cairo"])
        ways = [(city,) for city in [*NEIGHBOURS["paris"], "atlanta", "cairo"]]
        ways += [("tokyo", "tokyo"), *[(city, "paris") for city in CITIES if city != "paris"]]
        ends = endings_of_move(game, "dispatch")
        assert {(city_of(end, 1), *(hand(game) - hand(end))) for end in ends} == set(ways)
        assert {(city_of(e, 0), city_of(e, 2), actions_left(e)) for e in ends} == {
            ("atlanta", "lima", 3)
        }

    def test_they_last_for_several_actions_and_end_with_the_turn(self):
        game = play(orders(), "dispatch drive essen", "drive miami", "dispatch drive milan")
        assert (city_of(game, 0), city_of(game, 1), actions_left(game)) == ("miami", "milan", 1)
        assert "dispatch" not in choices(pass_until_turn(game, 4))

    def test_the_current_player_gives_them_whoever_held_the_card(self):
        game = game_at(player("medic"), player("scientist", "paris", ["special_orders"]))
        play(game, "drive miami", "player_1: event special_orders player_1")
        assert city_of(play(game, "player_0: dispatch player_1 drive essen"), 1) == "essen"

    def test_the_medic_clears_cured_cubes_where_he_is_sent(self):
        board = {"cubes": cubes_of("blue", essen=3, milan=1), "diseases": {"blue": "cured"}}
        game = play(orders(other="medic", **board), "dispatch player_1 drive essen")
        assert cubes(game, "blue") == {"milan": 1}

    def test_the_ordered_players_own_cards_pay_for_nothing(self):
        seats = player("scientist"), player("medic", "paris", ["paris", "tokyo"])
        game = game_at(*seats, special_orders=[1])
        assert_refused(game, "dispatch player_1 direct tokyo")
        assert_refused(game, "dispatch player_1 charter lima")

    def test_a_pilot_gives_the_ordinary_moves_and_not_his_own_flight(self):
        ends = endings_of_move(orders("pilot"), "dispatch")
        assert {city_of(end, 1) for end in ends} == set(NEIGHBOURS["paris"])


@pytest.mark.parametrize("event", ["re_examined_research", "remote_treatment"])
def test_an_event_with_no_card_or_cube_to_take_is_not_offered(event):
    assert choices(holding(event), "event") == set()


@pytest.mark.parametrize("event", ["mobile_hospital", "special_orders"])
def test_an_event_that_needs_actions_is_not_offered_without_any(event):
    game = play(holding(event, actions_left=1), "drive miami")
    assert (game.turns, prompt(game)) == (2, ("player_0", "window"))


@pytest.mark.parametrize(
    ("event", "moments"),
    [
        ("borrowed_time", {"start", "before_draw"}),
        ("commercial_travel_ban", {"before_infections"}),
        ("mobile_hospital", {"start"}),
        ("new_assignment", {"start"}),
        ("re_examined_research", {"start"}),
        ("remote_treatment", {"start", "before_infections"}),
        ("special_orders", {"start"}),
    ],
)
def test_key_windows_keep_each_new_events_useful_moments(event, moments):
    board = {"cubes": cubes_of("blue", paris=1), "player_discard": ["paris"]}
    game, asked = pass_until_turn(holding(event, event_windows="key", **board), 2), set()
    names = {
        ("window", 4): "start",
        ("window", 0): "before_draw",
        ("infect", 0): "before_infections",
    }
    while game.turns == 2:
        if game.agent == "player_0":
            asked.add(names[game.position()["phase"], actions_left(game)])
        play(game, "pass" if game.agent == "player_0" else min(choices(game, "drive")))
    assert asked == moments
