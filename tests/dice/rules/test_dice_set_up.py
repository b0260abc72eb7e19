import pytest

from pandemic_env import OptionError
from support.dice import board, cdc, center, cured, in_bag, marker, new_game, pawns, zones
from support.games import assert_refused, choices, outbreaks, pile, play, prompt, role_of

EACH_COLOUR = "blue blue blue yellow yellow yellow black black black red red red"
# Region 1 leads in red, 3 in blue, 2 in yellow and 5 in black.
CLEAR_LEADS = {"drawn": EACH_COLOUR, "landing": "3 3 6  2 2 4  5 5 4  1 1 6"}
ROLES = {"roles": ["medic", "scientist"]}


def dealt(game):
    return [set(seat.get("roles_dealt", [])) for seat in game.position()["players"]]


class TestBaseGame:
    def test_twelve_of_the_48_dice_go_to_the_regions_of_their_numbers(self):
        game = new_game(**CLEAR_LEADS)
        assert board(game) == {
            1: {"red": 2},
            2: {"yellow": 2},
            3: {"blue": 2},
            4: {"yellow": 1, "black": 1},
            5: {"black": 2},
            6: {"blue": 1, "red": 1},
        }
        assert game.position()["bag"] == {"blue": 9, "yellow": 9, "black": 9, "red": 9}
        assert (outbreaks(game), center(game), cdc(game), cured(game)) == (0, {}, {}, set())

    def test_a_cross_at_set_up_is_rolled_again(self):
        game = new_game(drawn=EACH_COLOUR, landing="cross cross 1 2 2  2 2 2  3 3 3  4 4 4")
        assert (board(game)[1], cdc(game), in_bag(game)) == ({"blue": 1}, {}, 36)

    def test_a_fourth_die_is_rolled_again_and_nothing_breaks_out(self):
        game = new_game(drawn="blue " * 4 + "red " * 8, landing="2 2 2 2 2 6  1 1 1 4 4 4 6 6")
        assert (board(game)[2], board(game)[6]) == ({"blue": 3}, {"blue": 1, "red": 2})
        assert (3 in board(game), outbreaks(game)) == (False, 0)

    def test_a_die_with_no_region_left_goes_back_in_the_bag(self):
        game = new_game(drawn="black " * 12)
        assert board(game) == {3: {"black": 3}, 4: {"black": 3}, 5: {"black": 3}}
        assert in_bag(game, "black") == 3

    @pytest.mark.parametrize(
        ("levels", "space"),
        [("introductory intro i", 0), ("standard normal ii", 4), ("heroic iii", 8)],
    )
    def test_a_harder_level_starts_a_segment_further_on(self, levels, space):
        assert {marker(new_game(level)) for level in levels.split()} == {space}

    @pytest.mark.parametrize("players", range(2, 6))
    def test_all_start_in_region_1_and_the_first_seat_begins(self, players):
        game = new_game(players=players)
        assert (pawns(game), prompt(game)) == ([1] * players, ("player_0", "action"))
        assert len({role_of(game, seat) for seat in range(players)}) == players

    @pytest.mark.parametrize("players", [1, 6])
    def test_it_takes_two_to_five_players(self, players):
        with pytest.raises(OptionError, match="2 to 5"):
            new_game(players=players)

    def test_three_of_the_ten_events_are_on_show(self):
        game = new_game()
        assert (len(pile(game, "on_show")), len(pile(game, "event_deck"))) == (3, 7)

    def test_it_deals_its_own_seven_roles_and_no_others(self):
        games = [new_game(seed=seed, players=5) for seed in range(12)]
        roles = {role_of(game, seat) for game in games for seat in range(5)}
        assert roles == {
            *("containment_specialist", "contingency_planner", "dispatcher", "generalist"),
            *("medic", "researcher", "scientist"),
        }


class TestExperimentalMeds:
    def test_its_events_are_shuffled_in_with_the_others(self):
        game = new_game(expansions=["experimental_meds"], revealed="commercial_travel_ban airlift")
        assert pile(game, "on_show") > {"commercial_travel_ban", "airlift"}
        assert (len(pile(game, "on_show")), len(pile(game, "event_deck"))) == (3, 18)

    def test_each_player_keeps_one_of_two_roles_dealt_face_up(self):
        deck = "medic archivist scientist troubleshooter"
        game = new_game(expansions=["experimental_meds"], dealt=deck)
        assert dealt(game) == [{"medic", "archivist"}, {"scientist", "troubleshooter"}]
        assert "troubleshooter" in game.text("player_0")
        assert_refused(game, "draft scientist")
        play(game, "player_0: draft archivist")
        assert_refused(game, "draft medic")
        play(game, "player_1: draft scientist")
        assert (role_of(game, 0), role_of(game, 1)) == ("archivist", "scientist")
        assert (pawns(game), game.turns) == ([1, 1], 1)

    def test_all_fifteen_roles_are_dealt_and_none_twice(self):
        meds = {"expansions": ["experimental_meds"], "players": 5}
        deals = [set().union(*dealt(new_game(seed=seed, **meds))) for seed in range(12)]
        assert ({len(deal) for deal in deals}, len(set().union(*deals))) == ({10}, 15)

    def test_neither_challenge_comes_unasked(self):
        game = new_game(expansions=["experimental_meds"])
        assert (in_bag(game), "hot_zones" in game.position()) == (36, False)


class TestMutation:
    def test_twelve_dice_are_still_drawn_from_sixty(self):
        game = new_game("mutation", **CLEAR_LEADS)
        assert (in_bag(game), in_bag(game, "purple")) == (48, 12)

    def test_purples_special_faces_are_only_rolled_again_at_set_up(self):
        drawn = EACH_COLOUR.removesuffix("red") + "purple"
        game = new_game("mutation", drawn=drawn, landing="1 1 1 2 2 2 3 3 3 6 6  cross -1 x2 5")
        assert (board(game)[5], in_bag(game), cdc(game)) == ({"purple": 1}, 48, {})


class TestHotZones:
    def test_dice_go_to_the_regions_with_most_red_blue_yellow_and_black(self):
        rolled = "evacuation isolation_ward rate_effect influx_of_patients"
        game = new_game("hot_zones", zone_rolls=rolled, **CLEAR_LEADS, **ROLES)
        assert zones(game) == dict(zip([1, 3, 2, 5], rolled.split(), strict=True))
        assert in_bag(game) == 36

    @pytest.mark.parametrize(
        ("level", "on_track"), [("introductory", 6), ("standard", 5), ("heroic", 4)]
    )
    @pytest.mark.parametrize("challenges", [["hot_zones"], ["hot_zones", "mutation"]])
    def test_each_later_segment_of_the_track_has_a_die(self, level, on_track, challenges):
        game = new_game(level, challenges=challenges, **ROLES)
        while game.turns == 0:
            game.apply(game.legal_actions()[0])
        in_regions = len(" ".join(zones(game).values()).split())
        assert (game.position()["track_zones"], in_regions) == (on_track, 3 + len(challenges))

    def test_the_first_seat_breaks_a_tie(self):
        game = new_game("hot_zones", drawn=EACH_COLOUR, landing="3 3 6  2 2 4  5 5 4  1 4 6")
        assert choices(game) == {"place region_1", "place region_4", "place region_6"}
        assert set(zones(play(game, "player_0: place 6"))) == {6, 3, 2, 5}

    def test_the_die_of_a_colour_that_is_nowhere_goes_anywhere(self):
        game = new_game(challenges=["hot_zones", "mutation"], **CLEAR_LEADS)
        assert choices(game) == {f"place region_{region}" for region in range(1, 7)}

    def test_ties_are_broken_before_any_role_is_dealt(self):
        game = new_game("hot_zones", drawn=EACH_COLOUR, landing="3 3 6  2 2 4  5 5 4  1 4 6")
        assert dealt(game) == [set(), set()]
        assert prompt(play(game, "place 6")) == ("player_0", "draft")

    def test_a_fourth_die_at_set_up_goes_on_clockwise_with_no_outbreak(self):
        game = new_game(
            challenges=["hot_zones", "mutation"],
            drawn="blue blue blue yellow yellow yellow black black red red purple purple",
            landing="1 1 1" + " 4" * 9,
            zone_rolls="influx_of_patients " * 4 + "evacuation",
        )
        assert (len(zones(game)[4].split()), zones(game)[5]) == (3, "evacuation")
        assert (outbreaks(game), center(game)) == (0, {})
