from itertools import combinations

import pytest

from pandemic_env import Game
from support.board import BLACK, BLUE, RED, YELLOW
from support.games import (
    QUIET_NIGHT,
    TERRORIST,
    actions_left,
    assert_refused,
    by_city,
    cdcs_turn,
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
    samples,
    seen,
    supply,
    teams_at,
)


class TestArchivist:
    def test_his_hand_limit_is_eight(self):
        game = play(game_at(player("archivist", hand=RED[:6])), "pass")
        assert (prompt(game), len(hand(game))) == (("player_1", "action"), 8)

    def test_he_discards_a_ninth_card(self):
        game = play(game_at(player("archivist", hand=RED[:7])), "pass")
        assert prompt(game) == ("player_0", "hand_limit")
        assert (prompt(play(game, "discard bangkok")), len(hand(game))) == (
            ("player_1", "action"),
            8,
        )

    def test_the_others_limit_stays_at_seven(self):
        game = play(game_at(player(hand=RED[:6]), player("archivist")), "pass")
        assert prompt(game) == ("player_0", "hand_limit")

    def test_an_action_takes_his_citys_card_from_the_discards(self):
        game = play(game_at(player("archivist"), player_discard=["atlanta", "lima"]), "archive")
        assert (hand(game), pile(game, "player_discard")) == ({"atlanta"}, {"lima"})
        assert actions_left(game) == 3

    def test_he_takes_no_other_card_and_nobody_else_takes_any(self):
        assert_refused(game_at(player("archivist"), player_discard=["lima"]), "archive")
        assert_refused(game_at(player("medic"), player_discard=["atlanta"]), "archive")

    def test_he_takes_one_card_a_turn(self):
        game = game_at(player("archivist"), player_discard=["atlanta", "miami"])
        assert_refused(play(game, "archive", "drive miami"), "archive")
        assert "miami" in hand(play(pass_until_turn(game, 3), "archive"))

    def test_he_may_take_back_the_card_that_flew_him_there(self):
        game = play(game_at(player("archivist", hand=["paris"])), "direct paris", "archive")
        assert (hand(game), city_of(game)) == ({"paris"}, "paris")

    def test_a_ninth_card_from_the_discards_brings_the_limit_at_once(self):
        game = game_at(player("archivist", hand=RED[:8]), player_discard=["atlanta"])
        assert prompt(play(game, "archive")) == ("player_0", "hand_limit")

    def test_nobody_may_discard_freely_for_him(self):
        assert_refused(game_at(player(hand=["atlanta"]), player("archivist")), "discard atlanta")


class TestContainmentSpecialist:
    @pytest.mark.parametrize(("before", "after"), [(1, 1), (2, 1), (3, 2)])
    def test_entering_removes_one_of_two_or_more_cubes(self, before, after):
        game = game_at(player("containment_specialist"), cubes=cubes_of("blue", chicago=before))
        play(game, "drive chicago")
        assert (cubes(game, "blue"), actions_left(game)) == ({"chicago": after}, 3)

    def test_he_removes_one_of_each_colour_that_has_two(self):
        board = {"miami": {"blue": 2, "yellow": 3, "black": 1, "red": 1}}
        game = play(game_at(player("containment_specialist"), cubes=board), "drive miami")
        assert game.position()["cubes"] == {"miami": {"blue": 1, "yellow": 2, "black": 1, "red": 1}}

    @pytest.mark.parametrize("move", ["direct paris", "charter paris", "shuttle paris"])
    def test_every_flight_counts(self, move):
        specialist = player("containment_specialist", hand=["atlanta", "paris"])
        game = game_at(specialist, stations=["atlanta", "paris"], cubes=cubes_of("blue", paris=3))
        assert cubes(play(game, move), "blue") == {"paris": 2}

    @pytest.mark.parametrize(
        ("role", "held", "moves"),
        [
            ("dispatcher", [], ["dispatch player_1 drive paris"]),
            ("dispatcher", [], ["dispatch player_1 to paris"]),
            ("medic", ["airlift"], ["event airlift player_1 paris"]),
            ("medic", ["special_orders"], ["event special_orders", "dispatch drive paris"]),
        ],
    )
    def test_he_does_it_when_others_move_him(self, role, held, moves):
        seats = player(role, "paris", held), player("containment_specialist", "essen")
        game = game_at(*seats, cubes=cubes_of("blue", paris=3))
        assert cubes(play(game, *moves), "blue") == {"paris": 2}

    def test_staying_and_leaving_remove_nothing_but_coming_back_does(self):
        game = game_at(player("containment_specialist"), cubes=cubes_of("blue", atlanta=3))
        assert cubes(play(pass_until_turn(game, 3), "drive miami"), "blue") == {"atlanta": 3}
        assert cubes(play(game, "drive atlanta"), "blue") == {"atlanta": 2}

    def test_a_cure_makes_no_difference(self):
        board = {"cubes": cubes_of("blue", chicago=3), "diseases": {"blue": "cured"}}
        game = play(game_at(player("containment_specialist"), **board), "drive chicago")
        assert cubes(game, "blue") == {"chicago": 2}


def epidemiologist(held=(), theirs=("paris", "lima"), **keys):
    return game_at(player("epidemiologist", hand=held), player("medic", hand=theirs), **keys)


class TestEpidemiologist:
    def test_she_takes_any_city_card_in_her_city_for_no_action(self):
        game = play(epidemiologist(), "acquire paris player_1")
        assert (hand(game), hand(game, 1), actions_left(game)) == ({"paris"}, {"lima"}, 4)

    def test_she_takes_one_card_a_turn(self):
        game = play(epidemiologist(), "acquire paris player_1")
        assert_refused(game, "acquire lima player_1")
        assert "lima" in hand(play(pass_until_turn(game, 3), "acquire lima player_1"))

    def test_she_takes_no_event(self):
        assert_refused(epidemiologist(theirs=["paris", "airlift"]), "acquire airlift player_1")

    def test_she_takes_nothing_from_another_city(self):
        assert_refused(play(epidemiologist(), "drive miami"), "acquire paris player_1")

    def test_she_is_never_asked_on_anothers_turn(self):
        game = play(epidemiologist(turn=1), "player_1: drive miami", "player_1: drive atlanta")
        play(game, "player_1: pass")
        assert (prompt(game), game.turns) == (("player_0", "action"), 2)

    def test_she_may_take_after_her_last_action(self):
        game = game_at(player("epidemiologist", "miami"), player(hand=["paris"]), actions_left=1)
        play(game, "drive atlanta", "player_0: acquire paris player_1")
        assert "paris" in hand(game)

    def test_she_may_take_at_any_point_of_her_turn(self):
        game, phases = epidemiologist(), set()
        while game.turns == 1:
            if "acquire" in choices(game):
                phases.add((game.position()["phase"], len(cubes(game, "red"))))
            play(game, "pass")
        assert phases == {("actions", 0), ("infect", 0), ("infect", 1), ("end_of_turn", 2)}

    def test_an_eighth_card_brings_the_hand_limit_at_once(self):
        game = play(epidemiologist(RED[:7]), "acquire paris player_1")
        assert prompt(game) == ("player_0", "hand_limit")

    def test_a_hidden_hand_must_agree_and_a_refusal_leaves_her_the_power(self):
        game = play(epidemiologist(hands="private"), "acquire paris player_1", "player_1: refuse")
        assert hand(game) == set()
        play(game, "acquire lima player_1", "player_1: accept")
        assert (hand(game), actions_left(game)) == ({"lima"}, 4)
        assert "acquire" not in choices(game)

    def test_her_share_knowledge_is_the_usual_one(self):
        game = epidemiologist(theirs=["atlanta", "paris"])
        assert_refused(game, "take paris player_1")
        play(game, "take atlanta player_1", "acquire paris player_1")
        assert (hand(game), actions_left(game)) == ({"atlanta", "paris"}, 3)

    def test_she_cannot_take_from_a_hand_that_is_over_its_limit(self):
        game = epidemiologist(["atlanta", *RED[:6]], theirs=BLUE[1:8])
        assert prompt(play(game, "give atlanta player_1")) == ("player_1", "hand_limit")

    def test_in_a_team_she_takes_nothing_while_over_her_own_limit(self):
        game = teams_at(player("epidemiologist", hand=RED[:7]), player(hand=["atlanta", "paris"]))
        assert prompt(play(game, "take atlanta team_0_player_1"))[1] == "hand_limit"


def operative(held=(), **taken):
    return player("field_operative", hand=held, samples=taken)


class TestFieldOperative:
    def test_an_action_moves_one_cube_to_his_card_and_not_to_the_supply(self):
        game = play(game_at(operative(), cubes={"atlanta": {"blue": 3, "red": 1}}), "sample blue")
        assert game.position()["cubes"] == {"atlanta": {"blue": 2, "red": 1}}
        assert (samples(game), supply(game, "blue"), actions_left(game)) == ({"blue": 1}, 21, 3)

    def test_he_takes_one_sample_a_turn_and_only_from_his_city(self):
        game = game_at(operative(), cubes=cubes_of("blue", chicago=3))
        assert_refused(game, "sample blue")
        assert_refused(play(game, "drive chicago", "sample blue"), "sample blue")
        assert samples(play(pass_until_turn(game, 3), "sample blue")) == {"blue": 2}

    def test_sampling_a_cured_disease_takes_one_cube_and_the_last_eradicates(self):
        for present, status in [(2, "cured"), (1, "eradicated")]:
            board = {"cubes": cubes_of("blue", atlanta=present), "diseases": {"blue": "cured"}}
            game = play(game_at(operative(), **board), "sample blue")
            assert (diseases(game), samples(game)) == ({"blue": status}, {"blue": 1})

    def test_three_samples_replace_two_cards_and_return_to_the_supply(self):
        game = game_at(operative(BLUE[:3], blue=4, red=1), cubes=cubes_of("blue", paris=1))
        play(game, "cure blue samples")
        assert (diseases(game), hand(game)) == ({"blue": "cured"}, set())
        assert (samples(game), supply(game, "blue")) == ({"blue": 1, "red": 1}, 22)

    @pytest.mark.parametrize(
        ("cards", "taken"),
        [(4, {"blue": 2}), (4, {"red": 3}), (3, {"blue": 2, "red": 1}), (2, {"blue": 6})],
    )
    def test_it_is_exactly_three_of_the_cures_colour_for_exactly_two_cards(self, cards, taken):
        assert "cure" not in choices(game_at(operative(BLUE[:cards], **taken)))

    @pytest.mark.parametrize("held", [3, 4, 5, 6])
    def test_his_cures_are_those_of_a_naive_enumeration(self, held):
        game = game_at(operative([*BLUE[:held], RED[0]], blue=3))
        found = {
            (frozenset(pile(end, "player_discard")), samples(end).get("blue", 0))
            for end in endings_of_move(game, "cure")
        }
        assert found == {
            (frozenset(cards), kept)
            for size, kept in [(3, 0), (5, 3)]
            for cards in combinations(BLUE[:held], size)
        }

    def test_nobody_else_cures_with_his_samples(self):
        assert "cure" not in choices(game_at(player(hand=BLUE[:3]), operative(blue=3)))

    def test_he_returns_samples_one_by_one_for_no_action(self):
        game = play(game_at(operative(blue=2, red=1)), "return_sample blue")
        assert (samples(game), supply(game, "blue")) == ({"blue": 1, "red": 1}, 23)
        assert actions_left(game) == 4

    def test_samples_kept_can_lose_the_game_and_returned_on_anothers_turn_can_save_it(self):
        game = game_at(operative(blue=24), turn=1, infection_deck=["lima", "paris"])
        play(game, "player_1: pass", "player_0: pass", "player_0: pass")
        assert cubes(game, "yellow") == {"lima": 1}
        assert play(game.copy(), "player_0: pass").result.reason == "cubes"
        pass_until_turn(play(game, "player_0: return_sample blue"), 2)
        assert (game.result, cubes(game, "blue")) == (None, {"paris": 1})

    def test_he_is_asked_about_samples_just_before_cubes_can_be_placed(self):
        game = play(game_at(operative(blue=1), turn=1), "player_1: drive lima", "player_1: pass")
        asked = []
        while game.turns == 1:
            asked.append((game.agent, len(hand(game, 1)), len(cubes(game, "red"))))
            play(game, "pass")
        assert asked == [("player_0", 0, 0), ("player_0", 2, 0), ("player_0", 2, 1)]

    def test_he_may_return_samples_before_the_bioterrorist_moves(self):
        game = game_at(
            operative(purple=12), challenges="bioterrorist", bioterrorist={"city": "cairo"}
        )
        while game.position()["phase"] != "end_of_turn":
            play(game, "player_0: pass")
        play(game, "return_sample purple", "pass", f"{TERRORIST}: infect_locally")
        assert (game.result, cubes(game, "purple")) == (None, {"cairo": 1})

    def test_he_may_return_samples_before_the_cdc_draws(self):
        keys = {"player_deck": ["lima", "cairo", "epidemic"], "infection_bottom": ["paris"]}
        game = cdcs_turn([], operative(blue=21), turn=0, infection_deck=["osaka", "essen"], **keys)
        while not cubes(game, "blue"):
            play(game, "pass")
        # Essen has left two cubes in the supply, and the Epidemic will need three.
        if prompt(game)[1] == "action":
            play(game, "draw_card")
        assert (game.result, prompt(game)) == (None, ("player_0", "window"))
        assert "return_sample" in choices(game)


class TestGeneralist:
    def test_she_has_five_actions_and_the_next_player_four(self):
        game = play(game_at(player("generalist")), *["drive miami", "drive atlanta"] * 2)
        assert (prompt(game), actions_left(game)) == (("player_0", "action"), 1)
        assert (play(game, "drive miami").agent, actions_left(game)) == ("player_1", 4)
        assert actions_left(pass_until_turn(game, 3)) == 5


def before_her_turn(**keys):
    """Player 0's turn skips its infections. The Troubleshooter is next."""
    keys = {"infection_deck": YELLOW, **QUIET_NIGHT} | keys
    return game_at(player(), player("troubleshooter"), **keys)


class TestTroubleshooter:
    @pytest.mark.parametrize(("marker", "rate"), [(0, 2), (3, 3), (5, 4)])
    def test_her_turn_starts_with_a_look_at_as_many_cards_as_the_rate(self, marker, rate):
        game = before_her_turn(infection_marker=marker)
        deck = game.position()["infection_deck"]
        assert known_top(game, "player_1") == []
        assert known_top(play(game, "pass"), "player_1") == YELLOW[:rate]
        assert (game.position()["infection_deck"], actions_left(game)) == (deck, 4)

    def test_she_looks_on_the_games_first_turn(self):
        chance = {"player_cards": [["jakarta"]]}
        game = Game.new(seed=3, players=2, roles=["troubleshooter", "medic"], chance=chance)
        assert known_top(game, "player_0") == game.position()["infection_deck"][:2]

    def test_a_position_starts_after_her_look(self):
        assert known_top(game_at(player("troubleshooter")), "player_0") == []

    @pytest.mark.parametrize(("hands", "known"), [("open", YELLOW[:2]), ("private", [])])
    def test_her_look_is_shared_as_her_hand_is(self, hands, known):
        game = play(before_her_turn(hands=hands), "pass")
        assert (known_top(game, "player_0"), known_top(game, "player_1")) == (known, YELLOW[:2])

    @pytest.mark.parametrize(("hands", "known"), [("open", YELLOW[:2]), ("private", [])])
    def test_the_bioterrorist_hears_of_her_look_if_the_players_do(self, hands, known):
        game = pass_until_turn(before_her_turn(challenges="bioterrorist", hands=hands), 2)
        assert known_top(game, "player_1") == YELLOW[:2]
        assert known_top(game, "player_0") == known_top(game, TERRORIST) == known

    def test_her_sampled_worlds_keep_what_she_saw_and_nothing_more(self):
        game = play(before_her_turn(hands="private"), "pass")
        hers, his = (
            [game.view(a).sample_world(seed).position()["infection_deck"] for seed in range(30)]
            for a in ("player_1", "player_0")
        )
        assert all(deck[:2] == YELLOW[:2] for deck in hers)
        assert len({deck[2] for deck in hers}) > 10
        assert len({deck[0] for deck in his}) > 10

    def test_in_anothers_sampled_world_she_has_seen_that_worlds_cards(self):
        world = play(before_her_turn(hands="private"), "pass").view("player_0").sample_world(1)
        assert known_top(world, "player_1") == world.position()["infection_deck"][:2]

    def test_she_remembers_cards_that_an_epidemic_buries(self):
        deck = {"player_deck": ["lima", "cairo", "epidemic"], "infection_discard": BLACK[:4]}
        game = pass_until_turn(before_her_turn(infection_bottom=["paris"], **deck), 3)
        places = by_city(seen(game, "player_1")["infection_last"])
        assert [places[city] for city in YELLOW[:2]] == [4, 5]

    def test_a_mutation_card_does_not_show_her_the_bottom_card(self):
        deck = {"infection_deck": ["mutation", "lima"], "infection_bottom": ["paris"]}
        game = play(before_her_turn(challenges="mutation", **deck), "pass")
        assert known_top(game, "player_1") == ["lima"]
        decks = [
            game.view("player_1").sample_world(n).position()["infection_deck"] for n in range(9)
        ]
        assert {deck[0] for deck in decks} == {"mutation_1"}
        assert len({deck[-1] for deck in decks}) > 1

    def test_rate_effect_shows_her_no_extra_card(self):
        strain = {"colour": "yellow", "effects": ["rate_effect"]}
        game = play(before_her_turn(challenges="virulent_strain", virulent_strain=strain), "pass")
        assert known_top(game, "player_1") == YELLOW[:2]

    def test_she_keeps_the_card_of_a_direct_flight_and_everyone_sees_it(self):
        game = game_at(player("troubleshooter", hand=["paris", "lima"]), hands="private")
        play(game, "direct paris")
        assert (city_of(game), hand(game), actions_left(game)) == ("paris", {"paris", "lima"}, 3)
        assert pile(game, "player_discard") == set()
        assert by_city(seen(game, "player_1")["hands"][1]) == {"paris": 1}

    def test_she_spends_the_card_of_a_charter_flight(self):
        assert (
            hand(play(game_at(player("troubleshooter", hand=["atlanta"])), "charter lima")) == set()
        )

    def test_she_keeps_it_when_she_flies_another_pawn_under_special_orders(self):
        game = game_at(player("troubleshooter", hand=["paris", "special_orders"]))
        play(game, "event special_orders player_1", "dispatch player_1 direct paris")
        assert (city_of(game, 1), hand(game)) == ("paris", {"paris"})

    @pytest.mark.parametrize(("role", "ordered"), [("dispatcher", []), ("medic", [1])])
    def test_whoever_flies_her_pawn_spends_the_card(self, role, ordered):
        seats = player(role, hand=["paris"]), player("troubleshooter")
        game = play(game_at(*seats, special_orders=ordered), "dispatch player_1 direct paris")
        assert (city_of(game, 1), pile(game, "player_discard")) == ("paris", {"paris"})
