from collections import Counter

import pytest

from pandemic_env import Game
from support.board import (
    BASE_EVENTS,
    BASE_ROLES,
    BLUE,
    BRINK_EVENTS,
    BRINK_ROLES,
    CITIES,
    COLOUR_OF,
    COLOURS,
    LAB_EVENTS,
    LAB_ROLES,
    RED,
)
from support.games import (
    CDC,
    actions_left,
    assert_refused,
    cdc_hand,
    cdcs_turn,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    hand,
    lab,
    last_player_cards,
    line,
    pile,
    play,
    player,
    prompt,
    role_of,
)

BOXES = ["on_the_brink", "in_the_lab"]
SOLO_ROLES = {*BASE_ROLES, *BRINK_ROLES, *LAB_ROLES} - {
    "dispatcher",
    "researcher",
    "epidemiologist",
    "local_liaison",
}


class TestSoloSetUp:
    @pytest.mark.parametrize(("epidemics", "discards"), [(4, 8), (5, 12), (6, 14), (7, 16)])
    def test_the_difficulty_sets_the_discards_with_six_of_a_colour_at_most(
        self, epidemics, discards
    ):
        for seed in range(25):
            position = Game.new("solo", seed=seed, epidemics=epidemics).position()
            colours = Counter(COLOUR_OF[card] for card in position["player_discard"])
            assert (colours.total(), position["player_deck"].count("epidemic")) == (
                discards,
                epidemics,
            )
            assert max(colours.values()) <= 6

    def test_four_cards_each_four_events_and_the_roles_that_work_alone(self):
        roles, events = set(), set()
        for seed in range(80):
            game = Game.new("solo", seed=seed, expansions=BOXES)
            cards = {*hand(game), *cdc_hand(game), *game.position()["player_deck"]}
            dealt = cards - {*CITIES, "epidemic"}
            assert (len(hand(game)), len(cdc_hand(game)), len(dealt)) == (4, 4, 4)
            roles, events = roles | {role_of(game)}, events | dealt
        assert roles == SOLO_ROLES
        assert events == {*BASE_EVENTS, *BRINK_EVENTS, *LAB_EVENTS} - {"special_orders"}

    def test_the_player_goes_first_and_the_cdc_is_on_his_side(self):
        games = [Game.new("solo", seed=seed, events=[]) for seed in range(6)]
        assert {prompt(game) for game in games} == {("player_0", "action")}
        assert (games[0].agents, games[0].options.sides) == (("player_0", CDC), ("players",))

    def test_nothing_is_private_in_solo(self):
        one, other = (cdcs_turn([card], hands="private") for card in ("paris", "lima"))
        assert one.view("player_0").key() != other.view("player_0").key()


class TestTheCdcsTurn:
    def test_one_action_follows_the_infections_and_no_card_is_drawn_for_it(self):
        game = play(cdcs_turn(turn=0), "player_0: pass")
        before = game.position()
        assert (prompt(game), len(before["infection_discard"])) == ((CDC, "action"), 2)
        assert prompt(play(game, "drive miami")) == ("player_0", "action")
        assert all(game.position()[key] == before[key] for key in ("player_deck", "infection_deck"))
        assert (game.turns, actions_left(game)) == (2, 4)

    def test_it_has_only_its_own_actions(self):
        game = cdcs_turn(
            ["atlanta", *RED[:5]], player(hand=["paris"]), cubes=cubes_of("blue", atlanta=1)
        )
        verbs = {choice.split()[0] for choice in choices(game)}
        assert verbs == {
            "pass",
            "drive",
            "direct",
            "charter",
            "reassign",
            "exchange",
            "draw_card",
            "cure",
        }

    @pytest.mark.parametrize(("mine", "its"), [(["atlanta"], []), ([], ["atlanta"])])
    def test_the_player_shares_no_knowledge_with_it_and_has_none_of_its_actions(self, mine, its):
        game = cdcs_turn(its, player(hand=mine), turn=0)
        assert not {"give", "take", "reassign", "exchange", "draw_card"} & choices(game)


class TestMovePlayer:
    @pytest.mark.parametrize(
        ("move", "spent"),
        [
            ("drive miami", []),
            ("shuttle lima", []),
            ("direct paris", ["paris"]),
            ("charter tokyo", ["atlanta"]),
        ],
    )
    def test_it_moves_the_pawn_and_pays_with_its_own_cards(self, move, spent):
        game = play(cdcs_turn(["atlanta", "paris"], stations=["atlanta", "lima"]), move)
        assert (city_of(game), pile(game, "player_discard")) == (move.split()[1], set(spent))
        assert cdc_hand(game) == {"atlanta", "paris"} - set(spent)

    @pytest.mark.parametrize(
        "move", ["direct paris", "charter tokyo", "operations_flight tokyo lima"]
    )
    def test_it_uses_neither_the_players_cards_nor_his_role(self, move):
        assert_refused(
            cdcs_turn(["lima"], player("operations_expert", hand=["atlanta", "paris"])), move
        )

    def test_it_moves_the_pilot_in_the_ordinary_ways(self):
        game = cdcs_turn([], player("pilot"))
        assert_refused(game, "fly lima")
        assert city_of(play(game, "drive miami")) == "miami"

    def test_the_pawns_power_works_where_it_arrives(self):
        game = cdcs_turn([], player("containment_specialist"), cubes=cubes_of("yellow", miami=2))
        assert cubes(play(game, "drive miami"), "yellow") == {"miami": 1}

    def test_it_spends_the_card_of_a_troubleshooters_direct_flight(self):
        game = play(cdcs_turn(["paris"], player("troubleshooter")), "direct paris")
        assert (cdc_hand(game), pile(game, "player_discard")) == (set(), {"paris"})

    def test_government_interference_holds_the_pawn_once_the_players_turn_is_over(self):
        game = cdcs_turn(
            turn=0,
            cubes=cubes_of("blue", atlanta=3),
            challenges=["virulent_strain"],
            virulent_strain={"colour": "blue", "effects": ["government_interference"]},
        )
        play(game, "treat blue", "pass")
        assert (game.agent, choices(game, "drive")) == (CDC, set())


class TestReassignRole:
    def test_it_offers_the_available_roles(self):
        game = cdcs_turn([], player("medic"), expansions=BOXES)
        assert {role_of(end) for end in endings_of_move(game, "reassign")} == SOLO_ROLES - {"medic"}

    def test_the_player_must_be_at_a_station(self):
        assert_refused(cdcs_turn([], player("medic", "miami")), "reassign scientist")

    def test_the_old_role_returns_only_by_new_assignment(self):
        game = play(
            cdcs_turn(["new_assignment"], player("medic"), expansions=BOXES), "reassign scientist"
        )
        while prompt(game) != (CDC, "action"):
            play(game, "pass")
        assert_refused(game, "reassign medic")
        assert role_of(play(game, "event new_assignment player_0 medic")) == "medic"

    def test_a_new_generalist_has_five_actions(self):
        assert actions_left(play(cdcs_turn(expansions=BOXES), "reassign generalist")) == 5


class TestExchangeData:
    def test_any_city_card_of_its_own_goes_for_one_of_the_colour_of_the_players_city(self):
        game = cdcs_turn(["tokyo", "essen"], player(hand=["paris", "lima"]))
        swaps = {
            (*sorted(hand(end)), *sorted(cdc_hand(end)))
            for end in endings_of_move(game, "exchange")
        }
        assert swaps == {("lima", "tokyo", "essen", "paris"), ("essen", "lima", "paris", "tokyo")}

    @pytest.mark.parametrize(
        ("its", "city", "mine"),
        [
            ("tokyo", "chicago", "paris"),
            ("paris", "atlanta", "lima"),
            ("forecast", "atlanta", "paris"),
        ],
    )
    def test_it_needs_a_station_and_both_city_cards(self, its, city, mine):
        assert "exchange" not in choices(cdcs_turn([its], player(city=city, hand=[mine])))

    def test_full_hands_need_no_discard(self):
        game = play(cdcs_turn(RED[:7], player(hand=BLUE[:7])), "exchange bangkok essen")
        assert (prompt(game), len(hand(game)), len(cdc_hand(game))) == (
            ("player_0", "action"),
            7,
            7,
        )


class TestDrawCard:
    def test_it_draws_one_card(self):
        game = play(cdcs_turn(player_deck=["paris", "lima"]), "draw_card")
        assert (cdc_hand(game), game.position()["player_deck"][0]) == ({"paris"}, "lima")

    def test_an_epidemic_is_resolved_and_no_infections_follow(self):
        game = play(cdcs_turn(player_deck=["epidemic"], infection_bottom=["lima"]), "draw_card")
        assert (game.position()["cubes"], game.position()["infection_marker"]) == (
            {"lima": {"yellow": 3}},
            1,
        )
        assert (cdc_hand(game), prompt(game)) == (set(), ("player_0", "action"))

    @pytest.mark.parametrize("move", ["discard bangkok", "event one_quiet_night"])
    def test_at_eight_cards_it_discards_or_plays_an_event(self, move):
        game = play(cdcs_turn([*RED[:6], "one_quiet_night"], player_deck=["paris"]), "draw_card")
        assert prompt(game) == (CDC, "hand_limit")
        assert len(cdc_hand(play(game, move))) == 7

    def test_it_may_take_the_last_card_but_cannot_draw_from_an_empty_deck(self):
        assert play(cdcs_turn(**last_player_cards(["paris"])), "draw_card").result is None
        assert_refused(cdcs_turn(**last_player_cards([])), "draw_card")

    def test_a_mutation_event_is_resolved_and_not_kept(self):
        keys = {"player_deck": ["the_mutation_threatens"], "infection_bottom": ["lima"]}
        game = play(cdcs_turn(challenges=["mutation"], **keys), "draw_card")
        assert (cubes(game, "purple"), cdc_hand(game)) == ({"lima": 3}, set())

    def test_its_limit_is_seven_beside_an_archivist(self):
        game = cdcs_turn(RED[:7], player("archivist"), player_deck=["paris"])
        assert prompt(play(game, "draw_card")) == (CDC, "hand_limit")


class TestTheCdcsCures:
    def test_it_cures_with_five_cards_and_needs_no_station(self):
        game = play(cdcs_turn(RED[:5], player(city="lima"), stations=[]), "cure red")
        assert (diseases(game), cdc_hand(game)) == ({"red": "eradicated"}, set())

    def test_the_scientists_power_and_cards_are_not_its_own(self):
        assert_refused(cdcs_turn(RED[:4], player("scientist", hand=RED[4:5])), "cure red")

    def test_its_fourth_cure_wins_for_both(self):
        game = cdcs_turn(RED[:5], diseases=dict.fromkeys(COLOURS[:3], "eradicated"))
        assert play(game, "cure red").result.winners == ("player_0", CDC)

    def test_in_the_lab_it_needs_a_complete_line_and_three_cards(self):
        assert_refused(cdcs_turn(RED[:5], challenges=["lab"]), "cure red")
        ready = {"lines": [line(4, "red", "osaka", "tokyo", red=4)]}
        assert "red" in diseases(
            play(cdcs_turn(RED[:3], challenges=["lab"], lab=ready), "cure red")
        )

    @pytest.mark.parametrize(
        "move",
        [
            "characterize line_1 paris",
            "process sample_1 separator",
            "test line_2 tokyo",
            "sequence done",
        ],
    )
    def test_its_action_may_be_a_lab_action_wherever_the_player_is(self, move):
        board = {
            "lines": [line(1), line(4, "red", "osaka", red=1)],
            "dishes": {"sample_1": {"red": 1}},
        }
        game = cdcs_turn(
            ["paris", "tokyo"],
            player(city="lima"),
            challenges=["lab"],
            lab=board,
            stations=BLUE[:2],
        )
        before = lab(game)
        assert prompt(play(game, move)) == ("player_0", "action")
        assert lab(game) != before

    @pytest.mark.parametrize(("infected", "cures"), [("lima", True), ("essen", False)])
    def test_it_cures_purple_as_a_player_does(self, infected, cures):
        cards = ["paris", "lima", "cairo", "tokyo", "osaka"]
        game = cdcs_turn(cards, challenges=["mutation"], cubes={infected: {"purple": 1}})
        assert ("cure" in choices(game)) == cures

    @pytest.mark.parametrize(
        ("strain", "effects", "needed"), [("red", [], 6), ("blue", ["sequencing_breakthrough"], 4)]
    )
    def test_cards_that_change_a_cures_price_change_its_own(self, strain, effects, needed):
        game = cdcs_turn(
            RED[:6],
            effects=effects,
            challenges=["virulent_strain"],
            virulent_strain={"colour": strain, "effects": ["complex_molecular_structure"]},
        )
        assert {len(cdc_hand(end)) for end in endings_of_move(game, "cure")} == {6 - needed}


class TestEventsInSolo:
    def test_the_cdc_plays_its_events_in_the_players_turn(self):
        game = play(
            cdcs_turn(["airlift"], turn=0), "drive miami", f"{CDC}: event airlift player_0 tokyo"
        )
        assert (city_of(game), actions_left(game)) == ("tokyo", 3)

    def test_it_has_no_pawn_to_airlift_and_no_role_to_change(self):
        game = cdcs_turn(["airlift", "new_assignment"])
        assert_refused(game, f"event airlift {CDC} tokyo")
        assert_refused(game, f"event new_assignment {CDC} medic")

    def test_re_examined_research_may_serve_the_cdc(self):
        game = cdcs_turn(
            [], player(hand=["re_examined_research"]), turn=0, player_discard=["paris"]
        )
        assert cdc_hand(play(game, f"event re_examined_research {CDC} paris")) == {"paris"}

    def test_borrowed_time_gives_the_cdc_three_actions(self):
        game = play(cdcs_turn(["borrowed_time"]), "event borrowed_time")
        play(game, f"{CDC}: draw_card", f"{CDC}: draw_card", f"{CDC}: drive miami")
        assert prompt(game) == ("player_0", "action")

    def test_an_event_for_a_round_played_in_its_turn_covers_the_players_next(self):
        game = play(
            cdcs_turn(["commercial_travel_ban"]), "event commercial_travel_ban", "pass", "pass"
        )
        assert (len(pile(game, "infection_discard")), pile(game, "effects")) == (1, set())

    def test_the_players_borrowed_time_may_serve_the_cdc(self):
        game = play(cdcs_turn([], player(hand=["borrowed_time"])), f"{CDC}: drive miami")
        play(game, "player_0: event borrowed_time")
        assert (prompt(game), actions_left(game)) == ((CDC, "action"), 2)
