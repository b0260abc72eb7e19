"""The Colonel is tested with the Quarantines, and the Veterinarian with the Hinterlands."""

from collections import Counter
from itertools import combinations

import pytest

from support.board import BLACK, BLUE, COLOUR_OF, COLOURS, RED, WILD_CARD, YELLOW
from support.games import (
    actions_left,
    assert_refused,
    awards,
    blue_strain,
    cdcs_turn,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    epidemic_in,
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
    seen,
    teams_at,
    together,
)

SPLICE = ["paris", "essen", "lima", "cairo", "tokyo"]


def superbug_cured(**factories):
    keys = {"challenges": ["superbug"], "diseases": {"purple": "cured"}}
    return keys | {"superbug": {"factories": factories}}


class TestFirstRespondersMove:
    def test_an_action_takes_her_from_anywhere_to_any_station(self):
        game = game_at(player("first_responder", "lima", ["cairo"]), stations=["atlanta", "cairo"])
        found = {(city_of(e), actions_left(e), *hand(e)) for e in endings_of_move(game, "rush")}
        assert found == {("atlanta", 3, "cairo"), ("cairo", 3, "cairo")}

    def test_she_may_do_it_twice_in_a_turn(self):
        game = game_at(player("first_responder", "lima"), stations=["atlanta", "cairo"])
        assert city_of(play(game, "rush cairo", "drive riyadh", "rush atlanta")) == "atlanta"

    def test_the_station_must_be_elsewhere(self):
        assert_refused(game_at(player("first_responder")), "rush atlanta")

    def test_she_may_go_to_a_factory(self):
        keys = superbug_cured(cairo=0) | {"cubes": cubes_of("purple", lima=1)}
        assert city_of(play(game_at(player("first_responder"), **keys), "rush cairo")) == "cairo"

    def test_she_goes_to_any_teams_station(self):
        teams = [{"station": "cairo"}, {"station": "tokyo"}]
        game = teams_at(player("first_responder", "lima"), teams=teams)
        reached = {city_of(end) for end in endings_of_move(game, "rush")}
        assert reached == {"atlanta", "cairo", "tokyo"}

    def test_the_dispatcher_cannot_borrow_it(self):
        game = game_at(player("dispatcher", "tokyo"), player("first_responder", "lima"))
        assert_refused(game, "dispatch player_1 to atlanta")
        assert_refused(game, "rush atlanta")

    def test_government_interference_holds_her(self):
        keys = blue_strain("government_interference") | {"cubes": cubes_of("blue", paris=1)}
        assert_refused(game_at(player("first_responder", "paris"), **keys), "rush atlanta")


class TestFirstRespondersResponse:
    def struck(self, city="lima", *, seat=1, **keys):
        seats = [player(), player(city="santiago")]
        seats[seat] = player("first_responder", city)
        return play(game_at(*seats, **epidemic_in("paris") | keys), "pass")

    @pytest.mark.parametrize("seat", [0, 1])
    def test_on_anyones_turn_she_goes_to_the_epidemic_and_treats(self, seat):
        game = play(self.struck(seat=seat), f"player_{seat}: first_response")
        assert (city_of(game, seat), cubes(game, "blue")) == ("paris", {"paris": 2})
        assert (prompt(game), actions_left(game)) == (("player_1", "action"), 4)

    def test_it_comes_after_intensify_and_before_the_infections(self):
        game = self.struck(effects=[])
        assert (game.position()["infection_deck"][0], pile(game, "infection_discard")) == (
            "paris",
            set(),
        )
        play(game, "first_response")
        assert (cubes(game, "blue"), game.position()["outbreaks"]) == ({"paris": 3}, 0)

    def test_she_may_stay_away_and_is_not_asked_later(self):
        game = play(self.struck(effects=[]), "player_1: pass")
        assert (city_of(game, 1), prompt(game)) == ("lima", ("player_1", "action"))
        assert_refused(game, "first_response")

    def test_having_come_she_must_treat_one_colour_of_her_choice(self):
        game = self.struck(cubes=cubes_of("black", paris=2))
        found = [
            end.position()["cubes"]["paris"] for end in endings_of_move(game, "first_response")
        ]
        assert found == [{"blue": 3, "black": 1}, {"blue": 2, "black": 2}]

    def test_already_there_she_just_treats(self):
        assert cubes(play(self.struck("paris"), "first_response"), "blue") == {"paris": 2}

    def test_she_may_come_when_there_is_nothing_to_treat(self):
        game = play(self.struck(diseases={"blue": "eradicated"}), "first_response")
        assert city_of(game, 1) == "paris"

    def test_she_is_not_asked_when_she_could_neither_move_nor_treat(self):
        game = self.struck("paris", diseases={"blue": "eradicated"})
        assert prompt(game) == ("player_1", "action")

    def test_she_clears_a_cured_disease_which_can_eradicate(self):
        game = play(self.struck(diseases={"blue": "cured"}), "first_response")
        assert diseases(game) == {"blue": "eradicated"}

    def test_she_answers_each_of_two_epidemics_in_its_turn(self):
        game = self.struck(player_deck=["epidemic"] * 2, infection_bottom=["paris", "cairo"])
        assert cubes(game, "black") == {}
        play(game, "first_response", "first_response")
        assert game.position()["cubes"] == {"paris": {"blue": 2}, "cairo": {"black": 2}}

    def test_a_disease_hot_spot_is_no_epidemic(self):
        game = self.struck(challenges=["emergency_events"], player_deck=["disease_hot_spot"])
        assert (cubes(game, "blue"), prompt(game)) == ({"paris": 3}, ("player_1", "action"))

    def test_the_free_treatment_is_a_treat_disease(self):
        game = self.struck(effects=["one_quiet_night", "improved_sanitation"], challenges=["lab"])
        play(game, "first_response blue sample_1")
        assert (cubes(game, "blue"), lab(game)["dishes"]) == (
            {"paris": 1},
            {"sample_1": {"blue": 1}},
        )

    def test_the_free_treatment_is_too_little_for_a_resistant_strain(self):
        game = play(self.struck(**blue_strain("resistant_to_treatment")), "first_response")
        assert (city_of(game, 1), cubes(game, "blue")) == ("paris", {"paris": 3})

    def test_the_free_treatment_takes_no_superbug_cube(self):
        game = self.struck(challenges=["superbug"], cubes=cubes_of("purple", paris=1))
        assert_refused(game, "first_response purple")

    def test_government_interference_keeps_her_from_coming(self):
        keys = blue_strain("government_interference") | {"cubes": cubes_of("blue", essen=1)}
        assert prompt(self.struck("essen", **keys)) == ("player_1", "action")

    def test_she_answers_an_epidemic_that_the_cdc_draws(self):
        game = cdcs_turn(solo=player("first_responder"), **epidemic_in("paris"))
        play(game, "draw_card", "player_0: first_response")
        assert (city_of(game), cubes(game, "blue")) == ("paris", {"paris": 2})

    def test_on_a_rivals_turn_her_eradication_goes_to_the_team_whose_turn_it_is(self):
        seats = player(), player(), player("first_responder")
        game = teams_at(*seats, diseases={"blue": "cured"}, **epidemic_in("paris"))
        play(game, "pass", "pass", "team_1_player_0: first_response")
        assert (awards(game, 0), awards(game, 1)) == (
            {"blue_eradication", "first_eradication"},
            set(),
        )

    def test_an_event_played_after_her_treatment_earns_its_own_teams_award(self):
        seats = player(), player(), player("first_responder", hand=["remote_treatment"])
        game = teams_at(
            *seats,
            diseases={"red": "cured"},
            cubes=cubes_of("red", tokyo=1),
            **epidemic_in("paris"),
        )
        while "first_response" not in choices(game):
            play(game, "pass")
        play(game, "first_response", "event remote_treatment tokyo red paris blue")
        assert (awards(game, 0), awards(game, 1)) == (
            set(),
            {"red_eradication", "first_eradication"},
        )

    def test_the_last_purple_cube_earns_its_prestige_for_the_team_that_removes_it(self):
        keys = {"challenges": ["mutation"], "diseases": dict.fromkeys(COLOURS, "cured")}
        keys |= {"cubes": together(cubes_of("purple", paris=1), cubes_of("blue", essen=1))}
        game = teams_at(
            player(), player(), player("first_responder"), **keys, **epidemic_in("paris")
        )
        play(game, "pass", "pass", "team_1_player_0: first_response purple")
        assert (awards(game, 0), awards(game, 1)) == (set(), {"last_purple_cube"})

    def test_key_windows_keep_it(self):
        assert "first_response" in choices(self.struck(event_windows="key"))

    def test_her_observation_shows_the_city(self):
        assert seen(self.struck(), "player_1")["epidemic_city"].nonzero()[0].tolist() == [
            BLUE.index("paris")
        ]


def payments(game):
    """Each set of cards that the first seat can turn in for the blue cure."""
    if "cure" not in choices(game):
        return set()
    return {frozenset(hand(game) - hand(end)) for end in endings_of_move(game, "cure")}


def having(cards, *prices):
    """The sets of cards whose colours, as blue, yellow, black and red, make one of the prices."""
    sets = [chosen for size in range(8) for chosen in combinations(cards, size)]
    counted = {chosen: Counter(map(COLOUR_OF.get, chosen)) for chosen in sets}
    return {frozenset(c) for c in sets if tuple(counted[c][colour] for colour in COLOURS) in prices}


class TestGeneSplicer:
    MIXED = (*BLUE[:3], *YELLOW[:2], BLACK[0], RED[0])

    def test_she_spends_two_cards_of_the_cures_colour_and_one_of_each_other(self):
        game = play(game_at(player("gene_splicer", hand=[*SPLICE, "airlift"])), "cure blue")
        assert (hand(game), pile(game, "player_discard")) == ({"airlift"}, set(SPLICE))
        assert (diseases(game), actions_left(game)) == ({"blue": "eradicated"}, 3)

    @pytest.mark.parametrize(
        "cards",
        [MIXED, (*BLUE[:4], YELLOW[0], BLACK[0], RED[0]), (*BLUE[:5], YELLOW[0], BLACK[0])],
    )
    def test_her_cures_are_those_of_a_naive_enumeration(self, cards):
        game = game_at(player("gene_splicer", hand=cards))
        assert payments(game) == having(cards, (2, 1, 1, 1), (5, 0, 0, 0)) != set()

    @pytest.mark.parametrize("missing", SPLICE)
    def test_no_card_can_be_replaced_by_one_of_another_colour(self, missing):
        spares = [c for c in ["milan", "lagos", "delhi"] if COLOUR_OF[c] != COLOUR_OF[missing]]
        cards = [card for card in [*SPLICE, *spares] if card != missing]
        assert_refused(game_at(player("gene_splicer", hand=cards)), "cure blue")

    @pytest.mark.parametrize(("city", "stations"), [("miami", ["miami"]), ("chicago", ["atlanta"])])
    def test_she_needs_a_station_in_a_city_of_the_cures_colour(self, city, stations):
        assert_refused(game_at(player("gene_splicer", city, SPLICE), stations=stations), "cure")

    def test_she_cures_normally_at_any_station(self):
        game = play(game_at(player("gene_splicer", hand=RED[:5])), "cure red")
        assert diseases(game) == {"red": "eradicated"}

    def test_nobody_else_splices(self):
        assert_refused(game_at(player("scientist", hand=SPLICE), player("gene_splicer")), "cure")
        assert_refused(cdcs_turn(SPLICE, player("gene_splicer")), "cure")

    def test_purple_has_its_ordinary_price(self):
        keys = {"challenges": ["mutation"], "cubes": cubes_of("purple", lagos=1)}
        assert_refused(game_at(player("gene_splicer", hand=SPLICE), **keys), "cure purple")

    def test_complex_molecular_structure_adds_a_card_of_the_cures_colour(self):
        game = game_at(
            player("gene_splicer", hand=self.MIXED), **blue_strain("complex_molecular_structure")
        )
        assert payments(game) == having(self.MIXED, (3, 1, 1, 1))

    @pytest.mark.parametrize(
        ("keys", "prices"),
        [
            ({}, [(0, 1, 1, 1), (3, 0, 0, 0)]),
            (blue_strain("complex_molecular_structure"), [(1, 1, 1, 1)]),
        ],
    )
    def test_in_the_lab_she_spends_one_card_of_each_other_colour(self, keys, prices):
        ready = line(1, "blue", "paris", "milan", blue=4)
        game = lab_at(player("gene_splicer", hand=self.MIXED), lines=[ready], **keys)
        assert payments(game) == having(self.MIXED, *prices)

    def test_in_the_lab_she_still_needs_a_complete_line(self):
        assert_refused(lab_at(player("gene_splicer", hand=SPLICE), lines=[line(1)]), "cure")

    def test_sequencing_breakthrough_spares_any_one_of_her_cards(self):
        game = game_at(player("gene_splicer", hand=SPLICE), effects=["sequencing_breakthrough"])
        assert payments(game) == {frozenset(cards) for cards in combinations(SPLICE, 4)}

    def test_with_three_teams_she_spends_one_fewer_of_the_cures_colour(self):
        game = teams_at(player("gene_splicer", hand=SPLICE), players=6)
        assert payments(game) == having(SPLICE, (1, 1, 1, 1))

    def test_related_genetic_structure_is_a_card_of_the_cures_colour(self):
        game = teams_at(player("gene_splicer", hand=[*SPLICE, WILD_CARD]))
        others = ["lima", "cairo", "tokyo"]
        pairs = combinations(["paris", "essen", WILD_CARD], 2)
        assert payments(game) == {frozenset([*pair, *others]) for pair in pairs}

    def test_an_isolated_disease_sample_is_a_card_of_its_own_colour(self):
        cards = [*SPLICE[:4], "isolated_disease_sample_red"]
        game = game_at(player("gene_splicer", hand=cards), challenges=["superbug"])
        assert payments(game) == {frozenset(cards)}


class TestPharmacistsTreatment:
    def test_she_shows_a_card_to_treat_in_its_city_and_keeps_it(self):
        game = game_at(player("pharmacist", hand=["paris"]), cubes=cubes_of("blue", paris=3))
        play(game, "prescribe paris blue", "prescribe paris blue")
        assert (cubes(game, "blue"), actions_left(game)) == ({"paris": 1}, 2)
        assert (hand(game), city_of(game)) == ({"paris"}, "atlanta")

    def test_her_treatments_are_those_of_a_naive_enumeration(self):
        board = {"paris": {"blue": 2, "black": 2}, "lima": {"yellow": 2}, "cairo": {"black": 2}}
        game = game_at(
            player("pharmacist", hand=["paris", "lima", "tokyo", "airlift"]), cubes=board
        )
        ends = [end.position()["cubes"] for end in endings_of_move(game, "prescribe")]
        treated = [("lima", "yellow"), ("paris", "black"), ("paris", "blue")]
        assert ends == [board | {city: board[city] | {colour: 1}} for city, colour in treated]

    @pytest.mark.parametrize(("role", "card"), [("pharmacist", "essen"), ("medic", "paris")])
    def test_it_needs_her_and_the_card_of_a_city_with_cubes(self, role, card):
        game = game_at(player(role, hand=[card]), cubes=cubes_of("blue", paris=1))
        assert_refused(game, f"prescribe {card} blue")

    def holding_paris(self, **keys):
        keys = {"cubes": cubes_of("blue", paris=3)} | keys
        return game_at(player("pharmacist", hand=["paris"]), **keys)

    def test_it_clears_a_cured_disease(self):
        game = play(self.holding_paris(diseases={"blue": "cured"}), "prescribe paris")
        assert diseases(game) == {"blue": "eradicated"}

    def test_her_remote_treatment_is_a_treat_disease(self):
        game = self.holding_paris(effects=["improved_sanitation"], challenges=["lab"])
        play(game, "prescribe paris blue sample_2")
        assert (cubes(game, "blue"), lab(game)["dishes"]) == (
            {"paris": 1},
            {"sample_2": {"blue": 1}},
        )

    def test_a_resistant_strain_takes_two_actions(self):
        game = self.holding_paris(actions_left=3, **blue_strain("resistant_to_treatment"))
        assert actions_left(play(game, "prescribe paris")) == 1
        assert_refused(game, "prescribe paris")

    def test_the_others_remember_the_card_shown(self):
        game = play(self.holding_paris(hands="private"), "prescribe paris")
        assert game.position()["players"][0]["shown"] == ["paris"]

    def test_she_treats_a_mutation(self):
        game = self.holding_paris(challenges=["mutation"], cubes=cubes_of("purple", paris=2))
        assert cubes(play(game, "prescribe paris purple"), "purple") == {"paris": 1}

    def test_she_distributes_vaccine_there_for_a_dose(self):
        keys = superbug_cured(cairo=0) | {"cubes": cubes_of("purple", paris=3, lima=1)}
        game = game_at(player("pharmacist", hand=["paris", "lima"], doses=1), **keys)
        assert cubes(play(game, "prescribe paris purple"), "purple") == {"lima": 1}
        assert_refused(game, "prescribe lima purple")

    def test_a_sample_takes_one_cube_of_its_colour_from_a_city_of_its_colour(self):
        sample = "isolated_disease_sample_blue"
        board = together(cubes_of("blue", paris=3, essen=3, lima=1), cubes_of("red", milan=1))
        keys = {"challenges": ["superbug"], "effects": ["improved_sanitation"], "cubes": board}
        ends = endings_of_move(game_at(player("pharmacist", hand=[sample]), **keys), "prescribe")
        assert [(cubes(end, "blue"), hand(end), actions_left(end)) for end in ends] == [
            ({"paris": 3, "essen": 2, "lima": 1}, {sample}, 3),
            ({"paris": 2, "essen": 3, "lima": 1}, {sample}, 3),
        ]


class TestPharmacistsCuredCube:
    def with_blue_cured(self, board, **keys):
        return game_at(player("pharmacist"), cubes=board, diseases={"blue": "cured"}, **keys)

    def test_an_action_takes_one_cube_of_a_cured_disease_from_any_city(self):
        board = {"paris": {"blue": 3, "red": 1}, "lima": {"blue": 2}, "tokyo": {"red": 1}}
        ends = endings_of_move(self.with_blue_cured(board), "dispense")
        assert [(end.position()["cubes"], actions_left(end)) for end in ends] == [
            (board | {"lima": {"blue": 1}}, 3),
            (board | {"paris": {"blue": 2, "red": 1}}, 3),
        ]

    def test_an_uncured_disease_is_out_of_reach(self):
        assert_refused(game_at(player("pharmacist"), cubes=cubes_of("blue", paris=1)), "dispense")

    def test_the_last_cube_eradicates(self):
        game = play(self.with_blue_cured(cubes_of("blue", paris=1)), "dispense paris")
        assert diseases(game) == {"blue": "eradicated"}

    def test_taking_a_cured_cube_is_no_treat_disease(self):
        keys = {"effects": ["improved_sanitation"], "challenges": ["lab"]}
        game = play(self.with_blue_cured(cubes_of("blue", paris=3), **keys), "dispense paris")
        assert (cubes(game, "blue"), lab(game)["dishes"]) == ({"paris": 2}, {})

    @pytest.mark.parametrize(("move", "freed"), [("prescribe", True), ("dispense", False)])
    def test_only_her_treatment_lifts_government_interference(self, move, freed):
        keys = blue_strain("government_interference") | {"cubes": cubes_of("blue", paris=2, lima=1)}
        status = {} if freed else {"blue": "cured"}
        seats = player("pharmacist", hand=["paris", "airlift"]), player(city="paris")
        game = play(game_at(*seats, diseases=status, **keys), f"{move} paris")
        moved = {city_of(end, 1) for end in endings_of_move(game, "event airlift")}
        assert (moved != {"paris"}) == freed

    def test_a_cured_superbug_cube_needs_no_dose(self):
        keys = superbug_cured(cairo=0) | {"cubes": cubes_of("purple", paris=2)}
        game = play(game_at(player("pharmacist"), **keys), "dispense paris purple")
        assert cubes(game, "purple") == {"paris": 1}


class TestSuperbugMedic:
    def medic(self, doses, **keys):
        keys = superbug_cured(cairo=0) | {"cubes": cubes_of("purple", chicago=3, lima=1)} | keys
        return game_at(player("Superbug Medic", doses=doses), **keys)

    def test_he_treats_every_cube_of_one_standard_colour(self):
        board = {"atlanta": {"blue": 3, "red": 2, "purple": 1}}
        game = play(game_at(player("medic"), challenges=["superbug"], cubes=board), "treat blue")
        assert game.position()["cubes"] == {"atlanta": {"red": 2, "purple": 1}}
        assert_refused(game, "treat purple")

    @pytest.mark.parametrize(("doses", "left"), [(2, {"lima": 1}), (0, {"chicago": 3, "lima": 1})])
    def test_he_clears_cured_purple_only_for_a_dose(self, doses, left):
        game = play(self.medic(doses), "drive chicago")
        assert (cubes(game, "purple"), actions_left(game)) == (left, 3)
        assert game.position()["players"][0].get("doses", 0) == max(0, doses - 1)

    def test_he_clears_other_cured_diseases_for_nothing(self):
        board = {"chicago": {"blue": 2, "purple": 1}}
        game = self.medic(0, cubes=board, diseases={"blue": "cured", "purple": "cured"})
        assert play(game, "drive chicago").position()["cubes"] == {"chicago": {"purple": 1}}

    def test_he_keeps_new_purple_out_with_no_dose(self):
        game = play(self.medic(0, infection_deck=["chicago"]), "drive chicago")
        assert pass_until_turn(game, 2).position()["cubes"]["chicago"] == {"blue": 1, "purple": 3}
        assert game.position()["outbreaks"] == 0
