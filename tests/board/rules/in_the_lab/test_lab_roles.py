from collections import Counter
from itertools import combinations

import pytest

from support.board import (
    BLACK,
    BLUE,
    COLOUR_OF,
    COLOURS,
    NEIGHBOURS,
    RED,
    YELLOW,
    within,
)
from support.games import (
    actions_left,
    assert_refused,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    game_at,
    hand,
    lab,
    lab_at,
    line,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
    supply,
)


class TestFieldDirector:
    def test_he_treats_in_a_connected_city_and_stays_put(self):
        game = game_at(player("field_director"), cubes={"miami": {"yellow": 2, "red": 1}})
        play(game, "treat_nearby miami yellow")
        assert game.position()["cubes"] == {"miami": {"yellow": 1, "red": 1}}
        assert (city_of(game), actions_left(game)) == ("atlanta", 3)

    def test_he_still_treats_his_own_city_and_none_further_off(self):
        game = game_at(player("field_director"), cubes=cubes_of("blue", atlanta=1, montreal=1))
        assert_refused(game, "treat_nearby montreal blue")
        assert cubes(play(game, "treat blue"), "blue") == {"montreal": 1}

    def test_he_clears_a_cured_disease_next_door(self):
        game = game_at(
            player("field_director"), cubes=cubes_of("blue", chicago=3), diseases={"blue": "cured"}
        )
        assert diseases(play(game, "treat_nearby chicago")) == {"blue": "eradicated"}

    @pytest.mark.parametrize(("start", "end"), [("atlanta", "miami"), ("chicago", "montreal")])
    def test_he_drives_a_pawn_in_or_next_to_his_city_for_free(self, start, end):
        game = play(game_at(player("field_director"), player(city=start)), f"escort player_1 {end}")
        assert (city_of(game), city_of(game, 1), actions_left(game)) == ("atlanta", end, 4)

    def test_the_pawn_goes_one_connection(self):
        game = game_at(player("field_director"), player(city="chicago"))
        ends = {city_of(ending, 1) for ending in endings_of_move(game, "escort")}
        assert ends == set(NEIGHBOURS["chicago"])

    def test_he_moves_one_pawn_a_turn(self):
        game = play(game_at(player("field_director"), player()), "escort player_1 miami")
        assert_refused(game, "escort player_1 atlanta")
        assert "escort" in choices(pass_until_turn(game, 3))

    @pytest.mark.parametrize("other", [player("pilot"), player(city="montreal")])
    def test_he_moves_neither_the_pilot_nor_a_distant_pawn_nor_himself(self, other):
        assert "escort" not in choices(game_at(player("field_director"), other))

    def test_he_may_move_a_pawn_after_his_last_action_but_not_after_the_draw(self):
        game = play(game_at(player("field_director"), player(), actions_left=1), "drive miami")
        assert city_of(play(game.copy(), "escort player_1 chicago"), 1) == "chicago"
        assert prompt(play(game, "pass")) == ("player_1", "action")

    def test_the_pawns_own_power_works_where_it_arrives(self):
        game = game_at(
            player("field_director"),
            player("containment_specialist"),
            cubes=cubes_of("blue", chicago=2),
        )
        assert cubes(play(game, "escort player_1 chicago"), "blue") == {"chicago": 1}


class TestLocalLiaison:
    def test_an_action_gives_a_card_of_her_citys_colour_across_the_region(self):
        game = game_at(player("local_liaison", hand=["paris"]), player(city="milan"))
        play(game, "liaise paris player_1")
        assert (hand(game), hand(game, 1), actions_left(game)) == (set(), {"paris"}, 3)

    @pytest.mark.parametrize(
        ("card", "city"), [("lima", "milan"), ("paris", "lima"), ("lima", "lima")]
    )
    def test_the_card_and_both_cities_share_a_colour(self, card, city):
        game = game_at(player("local_liaison", hand=[card]), player(city=city))
        assert_refused(game, f"liaise {card} player_1")

    def test_she_does_it_once_a_turn_and_may_still_share_knowledge(self):
        game = game_at(player("local_liaison", hand=["paris", "atlanta"]), player())
        assert_refused(play(game, "liaise paris player_1"), "liaise atlanta player_1")
        assert hand(play(game, "give atlanta player_1"), 1) == {"paris", "atlanta"}

    def test_nobody_takes_a_card_this_way_on_another_turn(self):
        game = game_at(player(), player("local_liaison", hand=["paris"]))
        assert not {"liaise", "take"} & choices(game)

    def test_the_hand_limit_applies_at_once(self):
        game = game_at(player("local_liaison", hand=["paris"]), player(hand=RED[:7]))
        assert prompt(play(game, "liaise paris player_1")) == ("player_1", "hand_limit")

    @pytest.mark.parametrize(
        ("free", "paid"),
        [
            ("characterize line_1 paris", "test line_2 tokyo"),
            ("test line_2 tokyo", "characterize line_1 paris"),
        ],
    )
    def test_in_the_lab_she_characterizes_or_tests_for_free_once(self, free, paid):
        liaison = player("local_liaison", hand=["paris", "tokyo"])
        game = lab_at(liaison, lines=[line(1), line(4, "red", "osaka", red=1)], stations=BLUE[:2])
        assert actions_left(play(game, f"lab_bonus {free}")) == 4
        assert_refused(game, f"lab_bonus {paid}")
        assert (actions_left(play(game, paid)), hand(game)) == (3, set())


class TestPilot:
    def test_he_flies_to_any_city_within_three_connections(self):
        endings = endings_of_move(game_at(player("pilot")), "fly")
        assert {city_of(ending) for ending in endings} == within(3, "atlanta") - {"atlanta"}
        assert {actions_left(ending) for ending in endings} == {3}

    @pytest.mark.parametrize(
        "move", ["drive paris", "direct essen", "charter lima", "shuttle atlanta"]
    )
    def test_he_makes_no_ordinary_move(self, move):
        pilot = player("pilot", "london", ["london", "essen"])
        assert_refused(game_at(pilot, stations=["atlanta", "london"]), move)

    def test_he_builds_no_station_but_may_play_government_grant(self):
        game = game_at(player("pilot", "london", ["london", "government_grant"]))
        assert_refused(game, "build")
        assert "london" in pile(play(game, "event government_grant london"), "stations")

    def test_he_may_take_one_passenger_from_his_city(self):
        game = game_at(player("pilot"), player(), player(), player(city="miami"))
        flights = endings_of_move(game, "fly", "lima")
        aboard = [[seat for seat in range(4) if city_of(end, seat) == "lima"] for end in flights]
        assert sorted(aboard) == [[0], [0, 1], [0, 2]]

    def test_a_passengers_power_skips_the_cities_between(self):
        board = cubes_of("yellow", miami=2, bogota=2, mexico_city=2, lima=2)
        game = game_at(player("pilot"), player("containment_specialist"), cubes=board)
        play(game, "fly lima player_1")
        assert cubes(game, "yellow") == {"miami": 2, "bogota": 2, "mexico_city": 2, "lima": 1}

    def test_the_dispatcher_moves_him_in_the_ordinary_ways(self):
        game = game_at(player("dispatcher"), player("pilot"))
        ends = {city_of(ending, 1) for ending in endings_of_move(game, "dispatch")}
        assert ends == set(NEIGHBOURS["atlanta"])

    def test_special_orders_move_him_in_the_ordinary_ways(self):
        game = game_at(player("medic"), player("pilot"), special_orders=[1])
        ends = {city_of(ending, 1) for ending in endings_of_move(game, "dispatch")}
        assert ends == set(NEIGHBOURS["atlanta"])

    def test_government_interference_grounds_him(self):
        strain = {"colour": "blue", "effects": ["government_interference"]}
        game = game_at(
            player("pilot"),
            cubes=cubes_of("blue", atlanta=2),
            virulent_strain=strain,
            challenges=["virulent_strain"],
        )
        assert_refused(game, "fly lima")
        assert city_of(play(game, "treat blue", "fly lima")) == "lima"


def virologists_cures(cards, colour, needed):
    """Every set of cards that is worth just enough, with no card left out of a pair."""
    sets = (s for size in range(len(cards) + 1) for s in combinations(cards, size))
    for spent in sets:
        others = Counter(COLOUR_OF[card] for card in spent)
        own = others.pop(colour, 0)
        if all(n % 2 == 0 for n in others.values()) and own + others.total() // 2 == needed:
            yield colour, frozenset(spent)


class TestVirologist:
    def test_the_rulebooks_two_yellow_two_blue_and_three_red_cure_red(self):
        cards = [*YELLOW[:2], *BLUE[:2], *RED[:3]]
        game = play(game_at(player("virologist", hand=cards)), "cure red")
        assert (diseases(game), pile(game, "player_discard")) == ({"red": "eradicated"}, set(cards))

    @pytest.mark.parametrize("cards", [[*RED[:4], "paris", "lima"], [*RED[:3], *BLUE[:3], "lima"]])
    def test_a_pair_is_two_cards_of_one_colour(self, cards):
        assert_refused(game_at(player("virologist", hand=cards)), "cure red")

    def test_nobody_else_cures_with_pairs(self):
        assert_refused(game_at(player("medic", hand=[*RED[:4], *BLUE[:2]])), "cure red")

    @pytest.mark.parametrize(
        ("cards", "needed"),
        [
            ([*RED[:4], *BLUE[:3]], 5),
            ([*RED[:5], *BLUE[:2]], 5),
            (RED[:6], 5),
            ([*RED[:3], *BLUE[:2], *BLACK[:2]], 4),
        ],
    )
    def test_her_cures_are_those_of_a_naive_enumeration(self, cards, needed):
        effects = ["sequencing_breakthrough"] * (5 - needed)
        game = game_at(player("virologist", hand=cards), effects=effects)
        made = {
            (*diseases(end), frozenset(cards) - hand(end)) for end in endings_of_move(game, "cure")
        }
        assert made == {cure for c in COLOURS for cure in virologists_cures(cards, c, needed)}

    def test_her_pairs_work_in_the_lab(self):
        cards = [*BLACK[:2], *YELLOW[:2], "tokyo"]
        game = lab_at(player("virologist", hand=cards), lines=[line(4, "red", *RED[:2], red=4)])
        assert ("red" in diseases(play(game, "cure red")), hand(game)) == (True, set())

    def test_an_action_and_a_card_remove_a_cube_of_its_colour_from_any_city(self):
        game = game_at(player("virologist", hand=["tokyo"]), cubes={"lima": {"red": 2, "blue": 1}})
        play(game, "suppress tokyo lima")
        assert game.position()["cubes"] == {"lima": {"red": 1, "blue": 1}}
        assert (pile(game, "player_discard"), supply(game, "red")) == ({"tokyo"}, 23)
        assert actions_left(game) == 3

    def test_she_removes_one_cube_even_of_a_cured_disease_and_the_last_eradicates(self):
        game = game_at(
            player("virologist", hand=RED[:2]),
            cubes=cubes_of("red", osaka=2),
            diseases={"red": "cured"},
        )
        assert cubes(play(game, "suppress bangkok osaka"), "red") == {"osaka": 1}
        assert diseases(play(game, "suppress beijing osaka")) == {"red": "eradicated"}

    def test_she_cannot_shed_a_card_whose_colour_has_no_cube(self):
        game = game_at(player("virologist", hand=["tokyo"]), cubes=cubes_of("blue", tokyo=1))
        assert "suppress" not in choices(game)


class TestLabEpidemiologist:
    def test_she_processes_a_sample_for_free_once_a_turn(self):
        game = lab_at(player("epidemiologist"), dishes={"sample_1": {"red": 1}})
        play(game, "lab_bonus process sample_1 separator")
        assert (lab(game)["dishes"], actions_left(game)) == ({"separator": {"red": 1}}, 4)
        assert_refused(game, "lab_bonus process separator growth")

    def test_she_still_takes_a_card_for_free(self):
        game = lab_at(
            player("epidemiologist"), player(hand=["lima"]), dishes={"sample_1": {"red": 1}}
        )
        play(game, "acquire lima player_1", "lab_bonus process sample_1 separator")
        assert (hand(game), actions_left(game)) == ({"lima"}, 4)


class TestLabResearcher:
    def test_she_sequences_for_free_once_a_turn(self):
        game = lab_at(player("researcher"), lines=[line(1)], lab={"sequence_deck": ["sequence_2"]})
        play(game, "lab_bonus sequence line_1")
        assert (lab(game)["lines"][0], actions_left(game)) == ({"sequence": "sequence_2"}, 4)
        assert_refused(game, "lab_bonus sequence")
        assert "lab_bonus" in choices(pass_until_turn(game, 3))

    def test_she_still_gives_any_card(self):
        game = lab_at(player("researcher", hand=["lima"]), player())
        assert hand(play(game, "give lima player_1"), 1) == {"lima"}


@pytest.mark.parametrize(
    ("role", "verb"),
    [("local_liaison", "characterize"), ("epidemiologist", "process"), ("researcher", "sequence")],
)
class TestRolesLabActions:
    @staticmethod
    def start(role, city="atlanta", **keys):
        return lab_at(
            player(role, city, ["paris"]), lines=[line(1)], dishes={"sample_1": {"red": 1}}, **keys
        )

    def test_each_role_has_its_own_free_lab_action(self, role, verb):
        game = self.start(role)
        for other in {"characterize", "process", "sequence"} - {verb}:
            assert_refused(game, f"lab_bonus {other}", "not legal")
        assert {actions_left(end) for end in endings_of_move(game, "lab_bonus")} == {4}

    def test_it_needs_a_station_and_the_lab_challenge(self, role, verb):
        assert "lab_bonus" not in choices(self.start(role, "miami"))
        assert "lab_bonus" not in choices(game_at(player(role, hand=["paris"])))

    def test_it_may_follow_the_last_action_but_not_the_draw(self, role, verb):
        game = play(self.start(role, "miami", actions_left=1), "drive atlanta")
        assert "lab_bonus" in choices(game)
        assert prompt(play(game, "pass")) == ("player_1", "action")
