import pytest

import pandemic_env
from support.board import BLUE, BONUS_CARDS, COLOURS, RED, WILD_CARD
from support.games import awards, cubes_of, game_at, last_player_cards, play, player, teams_at

RIVAL = "team_1_player_0"
# Seven copies of the one Goal that is known. The other values are made up, to tell sums apart.
BOX = {
    "goals": [{"cure": 2, "eradication": 4, "station": 1}] * 7
    + [{"cure": 1, "outbreak_avoided": 10, "awards": {"red_cure": 99}}],
    "awards": {
        "first_cure": {"prestige": 20},
        "first_eradication": {"prestige": 30},
        "strain_cure": {"prestige": 40},
        "strain_eradication": {"prestige": 50},
        "purple_cure": {"prestige": 60},
        "purple_eradication": {"prestige": 70},
    },
    "bonus_cards": {
        WILD_CARD: {"copies": 5, "prestige": 7},
        BONUS_CARDS[1]: {"copies": 5, "prestige": 11},
    },
}
CURER = player(hand=RED[:5])
ONE_OF_EACH = {"lima": dict.fromkeys(COLOURS, 1)}
FIRSTS = ["first_cure", "first_eradication"]


def race(*players, ours=(), theirs=(), goal="goal_1", **keys):
    teams = [
        {"goal": goal, "awards": list(ours), "station": "paris"},
        {"goal": "goal_2", "awards": list(theirs)},
    ]
    return teams_at(*players, teams=teams, components=BOX, **keys)


def last_cure(*players, **keys):
    """The first team wins the game by curing red."""
    cured = dict.fromkeys(COLOURS[:3], "cured")
    return play(race(*players or [CURER], cubes=ONE_OF_EACH, diseases=cured, **keys), "cure red")


class TestAwards:
    def test_a_cure_takes_its_award_and_the_first_takes_one_more(self):
        assert awards(play(race(CURER, cubes=ONE_OF_EACH), "cure red")) == {
            "red_cure",
            "first_cure",
        }

    def test_a_later_cure_takes_only_its_own(self):
        game = play(race(CURER, theirs=FIRSTS, cubes=ONE_OF_EACH), "cure red")
        assert (awards(game), awards(game, 1)) == ({"red_cure"}, set(FIRSTS))

    def test_a_cure_with_no_cube_left_takes_the_eradication_too(self):
        assert awards(play(race(CURER), "cure red")) == {"red_cure", "red_eradication", *FIRSTS}

    def test_an_eradication_goes_to_the_team_whose_turn_it_is_whoever_cured(self):
        game = race(
            CURER,
            player(),
            player(),
            ours=["red_cure"],
            turn=2,
            cubes=cubes_of("red", atlanta=2),
            diseases={"red": "cured"},
        )
        assert awards(play(game, "treat red"), 1) == {"red_eradication", "first_eradication"}

    def test_a_rival_medic_who_clears_the_last_cubes_at_a_cure_earns_nothing(self):
        game = play(
            race(CURER, player(), player("medic", "osaka"), cubes=cubes_of("red", osaka=2)),
            "cure red",
        )
        assert ("red_eradication" in awards(game), awards(game, 1)) == (True, set())

    @pytest.mark.parametrize(
        "event",
        ["remote_treatment osaka", f"airlift {RIVAL} osaka", "rapid_vaccine_deployment osaka"],
    )
    def test_an_eradication_by_an_event_goes_to_the_team_that_played_it(self, event):
        game = race(
            CURER, player(), player("medic", hand=event.split()[:1]), cubes=cubes_of("red", osaka=1)
        )
        play(game, "cure red", f"{RIVAL}: event {event}")
        assert (awards(game), awards(game, 1)) == (
            {"red_cure", "first_cure"},
            {"red_eradication", "first_eradication"},
        )

    def test_an_action_that_a_rivals_event_only_helped_earns_the_award(self):
        rival = player(hand=["improved_sanitation"])
        board = cubes_of("red", miami=1)
        game = race(player(), player(), rival, cubes=board, diseases={"red": "cured"})
        play(game, "drive miami", f"{RIVAL}: event improved_sanitation", "treat red")
        assert ("red_eradication" in awards(game), awards(game, 1)) == (True, set())

    def test_the_virulent_strain_has_awards_of_its_own(self):
        game = race(
            CURER, theirs=FIRSTS, challenges=["virulent_strain"], virulent_strain={"colour": "red"}
        )
        assert awards(play(game, "cure red")) == {
            "red_cure",
            "red_eradication",
            "strain_cure",
            "strain_eradication",
        }

    def test_purple_has_an_award_for_its_cure(self):
        game = race(CURER, theirs=FIRSTS, cubes={RED[0]: {"purple": 1}}, challenges=["mutation"])
        assert awards(play(game, "cure purple")) == {"purple_cure"}

    def test_an_eradication_by_mobile_hospital_goes_to_the_team_that_played_it(self):
        seats = player(), player(), player(hand=["mobile_hospital"])
        game = race(*seats, cubes=cubes_of("red", atlanta=1), diseases={"red": "cured"})
        play(game, "drive miami", f"{RIVAL}: event mobile_hospital", "drive atlanta")
        assert (awards(game), awards(game, 1)) == (set(), {"red_eradication", "first_eradication"})


class TestPrestige:
    def test_the_rulebooks_goal_pays_for_cures_eradications_and_regular_stations(self):
        game = last_cure(ours=["blue_cure", "blue_eradication"], theirs=FIRSTS, stations=BLUE[:3])
        assert game.result.scores == {"team_0": 2 + 2 + 4 + 3, "team_1": 20 + 30 + 3}

    def test_the_rulebooks_goal_is_the_first_built_in(self):
        teams = [{"goal": "goal_1", "awards": ["blue_eradication"]}, {"awards": FIRSTS}]
        game = teams_at(
            CURER, teams=teams, cubes=ONE_OF_EACH, diseases=dict.fromkeys(COLOURS[:3], "cured")
        )
        assert play(game, "cure red").result.scores["team_0"] == 2 + 4 + 1

    def test_each_team_scores_by_its_own_goal(self):
        game = last_cure(goal="goal_8", theirs=["first_cure", "blue_cure"], outbreaks=5)
        assert game.result.scores == {"team_0": 1 + 99 + 3 * 10, "team_1": 20 + 2 + 1}

    def test_bonus_cards_count_for_both_partners_if_still_held(self):
        curer, partner = (
            player(hand=[*RED[:4], WILD_CARD]),
            player(hand=[WILD_CARD, *[BONUS_CARDS[1]] * 2]),
        )
        game = race(
            curer,
            partner,
            theirs=FIRSTS,
            cubes=ONE_OF_EACH,
            diseases=dict.fromkeys(COLOURS[:3], "cured"),
        )
        play(game, f"cure red {WILD_CARD}")
        assert game.result.scores["team_0"] == 2 + 1 + 7 + 2 * 11

    def test_the_most_prestige_wins_whoever_ends_the_game(self):
        result = last_cure(theirs=FIRSTS).result
        assert (result.winners, result.reason) == ((RIVAL, "team_1_player_1"), "cured")
        assert result.returns == {"team_0": -1, "team_1": 1}

    def test_tied_teams_share_the_victory(self):
        game = last_cure(
            ours=["first_cure"],
            theirs=[
                "blue_cure",
                "yellow_cure",
                "black_cure",
                *(f"{c}_eradication" for c in COLOURS),
            ],
        )
        assert game.result.scores == {"team_0": 20 + 2 + 1, "team_1": 3 * 2 + 4 * 4 + 1}
        assert (game.result.winners, game.result.returns) == (
            game.agents,
            {"team_0": 1, "team_1": 1},
        )

    def test_teams_that_lose_have_no_prestige(self):
        result = play(race(ours=FIRSTS, **last_player_cards([])), "pass", "pass").result
        assert (result.winners, result.reason) == ((), "cards")
        assert (result.scores, result.returns) == (
            {"team_0": 0, "team_1": 0},
            {"team_0": -1, "team_1": -1},
        )

    def test_final_infos_carry_each_teams_prestige(self):
        game = race(
            CURER, theirs=FIRSTS, cubes=ONE_OF_EACH, diseases=dict.fromkeys(COLOURS[:3], "cured")
        )
        env = pandemic_env.env("team", components=BOX)
        env.reset(seed=0, options={"position": game.position()})
        env.step(
            next(a for a in game.legal_actions() if game.view(game.agent).describe(a) == "cure")
        )
        for agent in game.agents:
            assert env.infos[agent]["result"]["scores"] == {"team_0": 3, "team_1": 51}

    @pytest.mark.parametrize(
        ("award", "worth"), [("strain_cure", 40), ("strain_eradication", 50), ("purple_cure", 60)]
    )
    def test_a_challenges_award_earns_the_prestige_shown_on_it(self, award, worth):
        game = last_cure(theirs=[award], challenges=["virulent_strain", "mutation"])
        assert game.result.scores["team_1"] == worth + 1


def states(eradicated=(), cured=()):
    return dict.fromkeys(eradicated, "eradicated") | dict.fromkeys(cured, "cured")


class TestEndings:
    @pytest.mark.parametrize(("mode", "ends"), [("team", True), ("coop", False)])
    def test_three_eradications_win_only_a_team_game(self, mode, ends):
        board = {"atlanta": {"black": 1, "red": 1}}
        game = play(
            game_at(mode=mode, cubes=board, diseases=states(COLOURS[:2], ["black"])), "treat black"
        )
        assert (game.result and game.result.reason) == ("cured" if ends else None)

    def test_three_cures_and_two_eradications_do_not(self):
        game = race(CURER, cubes=cubes_of("red", osaka=1), diseases=states(COLOURS[:2]))
        assert play(game, "cure red").result is None

    @pytest.mark.parametrize(
        ("eradicated", "cured", "purple", "move", "ends"),
        [
            ([], [*COLOURS[:3], "purple"], 1, "cure red", True),
            ([], COLOURS[:3], 1, "cure red", False),
            ([], COLOURS[:3], 0, "cure red", True),
            ([], COLOURS, 1, "treat purple", True),
            ([], COLOURS, 2, "treat purple", False),
            (COLOURS[:3], ["red"], 1, "treat red", True),
            ([*COLOURS[:2], "purple"], ["black"], 0, "treat black", True),
            (COLOURS[:2], ["black"], 1, "treat black", False),
            (COLOURS[:3], [], 1, "treat purple", True),
            (COLOURS[:2], ["black", "purple"], 1, "treat purple", False),
        ],
    )
    @pytest.mark.parametrize("challenge", ["mutation", "worldwide_panic"])
    def test_the_four_ways_to_win_with_mutation(
        self, challenge, eradicated, cured, purple, move, ends
    ):
        board = {"atlanta": {c: 1 for c in COLOURS if c not in eradicated} | {"purple": purple}}
        game = race(CURER, cubes=board, diseases=states(eradicated, cured), challenges=[challenge])
        assert (play(game, move).result is not None) == ends

    @pytest.mark.parametrize(
        ("cured", "award", "worth"),
        [([], "last_purple_cube", 4), (["purple"], "purple_eradication", 70)],
    )
    def test_the_last_purple_cube_is_worth_four_or_its_eradication_never_both(
        self, cured, award, worth
    ):
        game = race(
            theirs=FIRSTS,
            cubes={"atlanta": {"purple": 1}},
            diseases=states(COLOURS[:3], cured),
            challenges=["mutation"],
        )
        play(game, "treat purple")
        assert (awards(game), game.result.scores["team_0"]) == ({award}, worth + 1)

    def test_a_last_purple_cube_that_does_not_end_the_game_earns_nothing(self):
        game = race(cubes={"atlanta": {"purple": 1}}, challenges=["mutation"])
        assert awards(play(game, "treat purple")) == set()

    def test_a_third_eradication_with_no_purple_on_the_board_wins_without_that_award(self):
        game = race(
            theirs=FIRSTS,
            cubes={"atlanta": {"black": 1, "red": 1}},
            diseases=states(COLOURS[:2], ["black"]),
            challenges=["mutation"],
        )
        assert (play(game, "treat black").result.reason, awards(game)) == (
            "cured",
            {"black_eradication"},
        )
