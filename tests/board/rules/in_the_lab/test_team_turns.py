from collections import Counter
from itertools import combinations, product

import pytest

from support.board import (
    BASE_EVENTS,
    BLACK,
    BLUE,
    CITIES_OF,
    COLOUR_OF,
    COLOURS,
    LAB_EVENTS,
    RED,
    WILD_CARD,
)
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
    hand,
    last_player_cards,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
    role_of,
    teams_at,
)

FIRST, SECOND, RIVAL, RIVALS_PARTNER = (f"team_{t}_player_{p}" for t in (0, 1) for p in (0, 1))
STATIONS = [{"station": "paris"}, {"station": "tokyo"}]
RESPONSE = "regional_response_team_red"
AWAY = player(city="santiago")


def spend(game, actions):
    for _ in range(actions):
        play(game, min(choices(game, "drive")))
    return game


def pass_windows(game):
    while game.agent and prompt(game)[1] == "window":
        play(game, "pass")
    return game


class TestTheSplitOfActions:
    @pytest.mark.parametrize(("taken", "left"), [(0, 4), (1, 4), (2, 4), (3, 3)])
    def test_the_second_player_gets_what_the_first_left_of_six_up_to_four(self, taken, left):
        game = play(spend(teams_at(), taken), f"{FIRST}: pass")
        assert (prompt(game), actions_left(game), game.turns) == ((SECOND, "action"), left, 1)

    def test_the_first_player_takes_four_at_most(self):
        game = spend(teams_at(), 4)
        assert (game.agent, actions_left(game)) == (SECOND, 2)
        assert (spend(game, 2).agent, game.turns) == (RIVAL, 2)

    @pytest.mark.parametrize(("taken", "left"), [(5, 2), (4, 3), (3, 4)])
    def test_a_generalist_who_goes_first_takes_one_more(self, taken, left):
        game = spend(teams_at(player("generalist")), taken)
        play(game, *["pass"] * (taken < 5))
        assert (game.agent, actions_left(game)) == (SECOND, left)

    def test_a_generalist_who_goes_second_takes_one_more(self):
        assert actions_left(spend(teams_at(player(), player("generalist")), 4)) == 3

    def test_borrowed_time_adds_two_to_the_teams_six(self):
        game = spend(play(teams_at(player(hand=["borrowed_time"])), "event borrowed_time"), 5)
        assert (play(game, "pass").agent, actions_left(game)) == (SECOND, 3)


class TestTheRestOfATeamsTurn:
    def test_each_draws_one_card_and_cities_are_infected_once(self):
        game = play(teams_at(player_deck=["paris", "lima"]), "pass", "pass")
        assert (hand(game), hand(game, 1), game.agent) == ({"paris"}, {"lima"}, RIVAL)
        assert len(pile(game, "infection_discard")) == 2

    def test_the_first_discards_before_the_second_draws(self):
        game = play(teams_at(player(hand=RED[:7]), player_deck=["paris", "lima"]), "pass", "pass")
        assert (prompt(game), hand(game, 1)) == ((FIRST, "hand_limit"), set())

    def test_the_first_players_epidemic_is_resolved_before_the_second_draws(self):
        game = teams_at(infection_bottom=["lima"], **last_player_cards(["epidemic"]))
        play(game, "pass", "pass")
        assert (cubes(game, "yellow"), game.result.reason) == ({"lima": 3}, "cards")

    def test_the_infection_rate_stays_at_four(self):
        game = teams_at(infection_marker=6, player_deck=["epidemic"], infection_bottom=["santiago"])
        assert len(pile(play(game, "pass", "pass"), "infection_discard")) == 4

    def test_teams_take_turns_clockwise(self):
        game = teams_at(players=6)
        assert [pass_until_turn(game, turn).side for turn in (2, 3, 4)] == [
            "team_1",
            "team_2",
            "team_0",
        ]

    def test_an_event_for_a_round_lasts_until_the_teams_next_turn(self):
        game = teams_at(AWAY, player(hand=["improved_sanitation"]), turn=1)
        play(game, "event improved_sanitation")
        assert pile(pass_until_turn(game, 2), "effects") == {"improved_sanitation"}
        assert not pile(pass_until_turn(game, 3), "effects")

    def test_the_team_whose_turn_it_is_plays_events_first_and_then_the_others_clockwise(self):
        seats = [player(hand=[event]) for event in [*BASE_EVENTS[:4], *LAB_EVENTS[:2]]]
        game, asked = play(teams_at(*seats, turn=3), "drive miami"), []
        while prompt(game)[1] == "window":
            asked.append(game.side)
            play(game, "pass")
        assert asked == ["team_1", "team_1", "team_2", "team_2", "team_0", "team_0"]

    def test_the_second_player_has_a_hand_limit_of_his_own(self):
        seats = player("archivist", hand=BLACK[:7]), player(hand=RED[:7])
        game = play(teams_at(*seats, player_deck=["paris", "lima"]), "pass", "pass")
        assert (prompt(game), len(hand(game))) == ((SECOND, "hand_limit"), 8)

    def test_an_event_for_this_turn_serves_both_partners(self):
        game = teams_at(player(hand=["mobile_hospital"]), AWAY, cubes=cubes_of("yellow", lima=2))
        play(game, "event mobile_hospital", "pass", f"{SECOND}: drive lima")
        assert cubes(game, "yellow") == {"lima": 1}


class TestTeamStations:
    @pytest.mark.parametrize(
        ("city", "usable"), [("paris", True), ("atlanta", True), ("tokyo", False)]
    )
    def test_a_team_cures_at_its_own_station_and_at_regular_ones(self, city, usable):
        assert (
            "cure" in choices(teams_at(player(city=city, hand=RED[:5]), teams=STATIONS))
        ) == usable

    @pytest.mark.parametrize(
        ("city", "ends"), [("paris", ["atlanta"]), ("atlanta", ["paris"]), ("tokyo", [])]
    )
    def test_shuttle_flights_leave_out_a_rivals_station(self, city, ends):
        game = teams_at(player(city=city), teams=STATIONS)
        assert choices(game, "shuttle") == {f"shuttle {end}" for end in ends}

    @pytest.mark.parametrize("city", ["paris", "tokyo"])
    def test_a_regular_station_may_share_its_city(self, city):
        game = play(teams_at(player(city=city, hand=[city]), teams=STATIONS), "build")
        assert pile(game, "stations") == {"atlanta", city}

    def test_it_is_not_one_of_the_six_and_is_never_moved(self):
        game = teams_at(player("operations_expert", "lima"), teams=STATIONS, stations=BLACK[:6])
        assert choices(apply_words(game, "build")) == set(BLACK[:6])

    def test_a_dispatcher_shuttles_any_pawn_by_his_own_teams_stations(self):
        game = teams_at(player("dispatcher"), AWAY, player(), teams=STATIONS)
        assert choices(apply_words(game, "dispatch", RIVAL), "shuttle") == {"shuttle paris"}

    @pytest.mark.parametrize(
        ("players", "role", "needed"), [(4, "medic", 5), (6, "medic", 4), (6, "scientist", 3)]
    )
    def test_a_cure_takes_one_card_fewer_with_six_players(self, players, role, needed):
        game = teams_at(player(role, hand=RED[:5]), players=players)
        assert {len(hand(end)) for end in endings_of_move(game, "cure")} == {5 - needed}

    @pytest.mark.parametrize(
        ("city", "usable"), [("paris", True), ("tokyo", True), ("cairo", False)]
    )
    def test_the_operations_expert_flies_from_any_teams_station(self, city, usable):
        game = teams_at(player("operations_expert", city, ["lima"]), teams=STATIONS)
        assert ("operations_flight" in choices(game)) == usable


class TestSharingAndConsent:
    def test_partners_share_for_one_action_without_asking(self):
        game = play(teams_at(player(hand=["atlanta"]), player()), f"give atlanta {SECOND}")
        assert (hand(game, 1), actions_left(game)) == ({"atlanta"}, 3)

    @pytest.mark.parametrize(("verb", "holder", "taker"), [("give", 0, 2), ("take", 2, 0)])
    def test_rivals_share_for_two_actions_if_both_agree(self, verb, holder, taker):
        seats = [player(), AWAY, player()]
        seats[holder] = player(hand=["atlanta"])
        game = play(teams_at(*seats), f"{verb} atlanta {RIVAL}", f"{RIVAL}: accept")
        assert (hand(game, taker), hand(game, holder), actions_left(game)) == (
            {"atlanta"},
            set(),
            2,
        )
        assert_refused(teams_at(*seats, actions_left=1), f"{verb} atlanta {RIVAL}")

    @pytest.mark.parametrize(
        ("asker", "move"),
        [
            (player(hand=["atlanta"]), f"give atlanta {RIVAL}"),
            (player(), f"take atlanta {RIVAL}"),
            (player("local_liaison", hand=["paris"]), f"liaise paris {RIVAL}"),
            (player("epidemiologist"), f"acquire lima {RIVAL}"),
            (player("dispatcher"), f"dispatch {RIVAL} drive miami"),
            (player("dispatcher", hand=["paris"]), f"dispatch {RIVAL} direct paris"),
            (player("dispatcher", hand=["atlanta"]), f"dispatch {RIVAL} charter paris"),
            (player("field_director"), f"escort {RIVAL} miami"),
            (player("pilot"), f"fly lima {RIVAL}"),
        ],
        ids=lambda value: value if isinstance(value, str) else "",
    )
    def test_a_rivals_refusal_is_free_and_bars_that_request_for_the_turn(self, asker, move):
        game = teams_at(
            asker, AWAY, player(hand=["lima", *{"atlanta"} - {*asker["hand"]}]), player_deck=RED[:4]
        )
        before = [(hand(game, seat), city_of(game, seat)) for seat in range(4)]
        accepted = play(game.copy(), move, f"{RIVAL}: accept")
        assert [(hand(accepted, seat), city_of(accepted, seat)) for seat in range(4)] != before
        pass_windows(play(game, move, f"{RIVAL}: refuse"))
        assert [(hand(game, seat), city_of(game, seat)) for seat in range(4)] == before
        assert (game.agent, actions_left(game)) == (FIRST, 4)
        assert_refused(game, move)
        assert play(pass_windows(pass_until_turn(game, 3)), move).agent == RIVAL

    def test_the_local_liaison_gives_to_a_rival_for_one_action(self):
        game = teams_at(player("local_liaison", hand=["paris"]), AWAY, player())
        assert actions_left(play(game, f"liaise paris {RIVAL}", "accept")) == 3

    def test_a_refused_airlift_goes_to_another_pawn(self):
        game = play(teams_at(player(hand=["airlift"])), f"event airlift {RIVAL} paris")
        play(game, f"{RIVAL}: refuse", f"{FIRST}: {SECOND} paris")
        assert (city_of(game, 1), city_of(game, 2)) == ("paris", "santiago")

    def test_a_rival_chooses_for_himself_under_new_assignment_and_may_decline(self):
        game = play(teams_at(player(hand=["new_assignment"])), f"event new_assignment {RIVAL}")
        role = role_of(game, 2)
        assert role_of(play(game, f"{RIVAL}: done"), 2) == role

    def test_a_researchers_card_costs_two_actions_to_a_rival_too(self):
        game = teams_at(player("researcher", hand=["lima"]), AWAY, player())
        play(game, f"give lima {RIVAL}", f"{RIVAL}: accept")
        assert (hand(game, 2), actions_left(game)) == ({"lima"}, 2)

    def test_special_orders_need_a_rivals_permission(self):
        game = play(teams_at(player("medic"), special_orders=[2]), f"dispatch {RIVAL} drive lima")
        assert city_of(play(game.copy(), f"{RIVAL}: accept"), 2) == "lima"
        assert (city_of(play(game, f"{RIVAL}: refuse"), 2), actions_left(game)) == ("santiago", 4)

    def test_a_rival_may_decline_the_card_of_re_examined_research(self):
        game = teams_at(player(hand=["re_examined_research"]), player_discard=["paris"])
        play(game, f"event re_examined_research {RIVAL}")
        assert hand(play(game.copy(), f"{RIVAL}: paris"), 2) == {"paris"}
        assert hand(play(game, f"{RIVAL}: done"), 2) == set()


class TestRelatedGeneticStructure:
    @pytest.mark.parametrize(
        ("role", "cards", "wild", "needed"),
        [
            ("medic", RED[:4], 1, 5),
            ("medic", RED[:5], 2, 5),
            ("scientist", [*RED[:2], *BLUE[:3]], 2, 4),
            ("virologist", [*RED[:3], *BLUE[:2]], 2, 5),
        ],
    )
    def test_cures_with_it_are_those_of_a_naive_enumeration(self, role, cards, wild, needed):
        game = teams_at(player(role, hand=[*cards, *[WILD_CARD] * wild]))
        ends = endings_of_move(game, "cure")
        made = {(*diseases(end), *sorted(end.position()["player_discard"])) for end in ends}
        expected = set()
        for colour, wilds, size in product(COLOURS, range(wild + 1), range(len(cards) + 1)):
            for spent in combinations(cards, size):
                others = Counter(COLOUR_OF[card] for card in spent)
                worth = others.pop(colour, 0) + wilds + others.total() // 2
                paired = all(role == "virologist" and n % 2 == 0 for n in others.values())
                if paired and worth == needed:
                    expected.add((colour, *sorted([*spent, *[WILD_CARD] * wilds])))
        assert made == expected

    def test_it_is_no_city_with_purple(self):
        held = player(hand=[*RED[:4], WILD_CARD])
        for city, cures in (("lima", False), (RED[0], True)):
            game = teams_at(
                held,
                challenges=["mutation"],
                cubes={city: {"purple": 1}},
                diseases={"red": "eradicated"},
            )
            assert ("cure" in choices(game)) == cures


class TestRegionalResponseTeam:
    @pytest.mark.parametrize("role", ["scientist", "pilot", "troubleshooter"])
    def test_one_action_discards_it_to_fly_and_treat(self, role):
        game = teams_at(player(role, hand=[RESPONSE]), cubes={"osaka": {"red": 2, "blue": 2}})
        play(game, f"respond {RESPONSE} osaka blue")
        assert (city_of(game), game.position()["cubes"]) == (
            "osaka",
            {"osaka": {"red": 2, "blue": 1}},
        )
        assert (pile(game, "player_discard"), actions_left(game)) == ({RESPONSE}, 3)

    @pytest.mark.parametrize("colour", COLOURS)
    def test_it_flies_to_any_other_city_of_its_colour_with_or_without_cubes(self, colour):
        ends = endings_of_move(
            teams_at(player(hand=[f"regional_response_team_{colour}"])), "respond"
        )
        assert {(city_of(end), actions_left(end)) for end in ends} == {
            (city, 3) for city in CITIES_OF[colour] if city != "atlanta"
        }

    def test_the_medic_treats_as_usual(self):
        game = teams_at(player("medic", hand=[RESPONSE]), cubes=cubes_of("red", osaka=3))
        assert cubes(play(game, f"respond {RESPONSE} osaka"), "red") == {}

    @pytest.mark.parametrize(
        ("actions", "left", "next_up"), [(4, 2, (FIRST, 2)), (1, 3, (SECOND, 2))]
    )
    def test_a_resistant_strain_takes_a_second_action_or_is_not_treated(
        self, actions, left, next_up
    ):
        strain = {"colour": "red", "effects": ["resistant_to_treatment"]}
        game = teams_at(
            player(hand=[RESPONSE]),
            cubes=cubes_of("red", osaka=3),
            actions_left=actions,
            virulent_strain=strain,
            challenges=["virulent_strain"],
        )
        play(game, f"respond {RESPONSE} osaka")
        assert (cubes(game, "red"), (game.agent, actions_left(game))) == ({"osaka": left}, next_up)


class TestBonusCards:
    def test_they_are_used_only_among_their_holders_actions(self):
        game = play(
            teams_at(player(), player(hand=[RESPONSE]), player(hand=[WILD_CARD])), "drive miami"
        )
        assert (prompt(game), choices(game, "respond")) == ((FIRST, "action"), set())

    def test_they_count_towards_the_hand_limit_and_can_only_be_discarded_there(self):
        game = play(teams_at(player(hand=RED[:7]), player_deck=[RESPONSE]), "pass", "pass")
        assert choices(game) == {f"discard {card}" for card in [*RED[:7], RESPONSE]}

    def test_they_are_neither_shared_nor_retrieved(self):
        game = teams_at(
            player("researcher", hand=[RESPONSE]),
            player("contingency_planner"),
            player_discard=[WILD_CARD],
        )
        assert "give" not in choices(game)
        assert not {"take", "retrieve"} & choices(play(game, "pass"))
