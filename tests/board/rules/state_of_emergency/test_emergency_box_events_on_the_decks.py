from itertools import combinations, permutations

import pytest

from pandemic_env import Game, PositionError
from support.board import BLUE, CITIES, RED, WILD_CARD
from support.games import (
    actions_left,
    assert_refused,
    blue_strain,
    choices,
    cubes,
    endings_of_move,
    game_at,
    hand,
    known_top,
    last_infection_cards,
    last_player_cards,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
    rolling,
    seen,
)

FIRST, SECOND = "team_0_player_0", "team_0_player_1"


class TestInfectionRumor:
    DECK = ("paris", "essen", "milan", "london", "madrid")

    def before_infections(self, *others, cards=(), **keys):
        holder = player(hand=["infection_rumor", *cards])
        return play(game_at(holder, *others, **{"infection_deck": self.DECK} | keys), "pass")

    @pytest.mark.parametrize(("marker", "rate"), [(0, 2), (3, 3), (5, 4)])
    def test_one_of_the_cards_due_is_discarded_and_the_others_infect(self, marker, rate):
        ends = endings_of_move(
            self.before_infections(infection_marker=marker), "event infection_rumor"
        )
        due = self.DECK[:rate]
        assert {frozenset(cubes(end, "blue")) for end in ends} == {
            frozenset(cities) for cities in combinations(due, rate - 1)
        }
        assert all(pile(end, "infection_discard") == set(due) for end in ends)

    def test_the_others_keep_their_order_and_are_remembered(self):
        game = self.before_infections(cards=["airlift"], infection_marker=5)
        play(game, "event infection_rumor milan")
        assert game.position()["infection_deck"][:4] == ["paris", "essen", "london", "madrid"]
        assert known_top(game, "player_1") == ["paris", "essen", "london"]

    def test_a_hidden_hand_shows_only_the_card_discarded(self):
        game = self.before_infections(cards=["airlift"], infection_marker=3, hands="private")
        play(game, "event infection_rumor essen")
        assert (known_top(game, "player_0"), known_top(game, "player_1")) == (
            ["paris", "milan"],
            [],
        )
        assert pile(game, "infection_discard") == {"essen"}

    def test_a_seat_that_knew_the_order_still_does(self):
        other = player(peeked=[1, 2, 3])
        game = self.before_infections(other, cards=["airlift"], infection_marker=3, hands="private")
        assert known_top(game, "player_1") == ["paris", "essen", "milan"]
        play(game, "event infection_rumor essen")
        assert known_top(game, "player_1") == ["paris", "milan"]

    def test_it_is_played_just_before_the_first_card_and_at_no_other_time(self):
        game = game_at(player(hand=["infection_rumor", "airlift"]))
        assert choices(game, "event") == {"event airlift"}
        assert "event infection_rumor" in choices(play(game, "pass"))
        assert (choices(play(game, "pass"), "event"), game.turns) == ({"event airlift"}, 1)

    def test_it_may_follow_the_hinterlands_die(self):
        game = play(self.before_infections(**rolling("red")), "pass")
        assert cubes(game, "red") == {"hinterland_red": 1}
        assert cubes(play(game, "event infection_rumor paris"), "blue") == {"essen": 1}

    def test_the_next_turn_has_its_full_rate(self):
        game = pass_until_turn(play(self.before_infections(), "event infection_rumor paris"), 3)
        assert set(cubes(game, "blue")) == {"essen", "milan", "london"}

    def test_it_covers_one_step_of_a_logistics_failure(self):
        keys = {"challenges": ["emergency_events"], "player_deck": ["logistics_failure"]}
        game = play(self.before_infections(**keys), "event infection_rumor paris")
        assert set(cubes(game, "blue")) == {"essen", "milan", "london"}

    def test_under_commercial_travel_ban_no_city_is_infected(self):
        game = self.before_infections(effects=["commercial_travel_ban"])
        play(game, "event infection_rumor")
        assert (cubes(game, "blue"), pile(game, "infection_discard")) == ({}, {"paris"})

    def test_the_card_discarded_does_not_count_for_rate_effect(self):
        game = self.before_infections(
            infection_deck=["paris", "lima"], **blue_strain("rate_effect")
        )
        assert pile(play(game, "event infection_rumor paris"), "infection_discard") == {
            "paris",
            "lima",
        }

    @pytest.mark.parametrize("card", ["mutation", "superbug"])
    def test_a_purple_card_is_one_of_those_seen_and_can_be_discarded(self, card):
        game = self.before_infections(infection_deck=[card, "paris", "essen"], challenges=[card])
        assert_refused(game, "event infection_rumor essen")
        play(game, f"event infection_rumor {card}_1")
        assert game.position()["cubes"] == {"paris": {"blue": 1}}

    def test_it_cannot_be_played_on_an_empty_deck(self):
        keys = last_infection_cards([], ["paris", "essen"])
        assert prompt(self.before_infections(**keys)) == ("player_1", "action")


class TestResourcePlanning:
    def holding(self, deck, *others, **keys):
        return game_at(player(hand=["resource_planning"]), *others, player_deck=deck, **keys)

    @pytest.mark.parametrize(
        ("top", "keys"),
        [
            (["paris", "epidemic", "airlift", "lima"], {}),
            (["epidemic", "paris", "epidemic", "lima"], {}),
            (["rate_effect", "paris", "slippery_slope", "lima"], {"challenges": "virulent_strain"}),
            (["paris", "the_mutation_spreads", "epidemic", "lima"], {"challenges": "mutation"}),
            (["patient_zero", "paris", "epidemic", "lima"], {"challenges": "emergency_events"}),
            ([WILD_CARD, "paris", WILD_CARD, "epidemic"], {"mode": "team"}),
        ],
        ids=str,
    )
    def test_the_top_four_go_back_in_any_order_and_nothing_else_changes(self, top, keys):
        game = self.holding([*top, "cairo"], **keys)
        below = game.position()["player_deck"][4:]
        ends = endings_of_move(game, "event resource_planning")
        decks = sorted(end.position()["player_deck"] for end in ends)
        assert decks == [[*order, *below] for order in sorted(set(permutations(top)))]
        assert {(actions_left(end), len(hand(end))) for end in ends} == {(4, 0)}

    def test_it_puts_off_an_epidemic(self):
        game = self.holding(["epidemic", "paris", "lima", "cairo"])
        play(game, "event resource_planning cairo lima paris epidemic", "pass")
        assert (hand(game), game.position()["infection_marker"]) == ({"cairo", "lima"}, 0)
        assert play(game, "pass").position()["infection_marker"] == 1

    def test_the_cards_never_count_towards_the_hand_limit(self):
        game = game_at(player(hand=["resource_planning", *RED[:6]]), player_deck=BLUE[:4])
        play(game, f"event resource_planning {' '.join(BLUE[:4])}")
        assert (prompt(game), hand(game)) == (("player_0", "action"), set(RED[:6]))

    def test_with_fewer_than_four_cards_it_uses_what_is_there(self):
        holder = player(hand=["resource_planning"])
        game = game_at(holder, **last_player_cards(["paris", "lima"]))
        assert play(game, "event resource_planning lima").position()["player_deck"] == [
            "lima",
            "paris",
        ]
        assert choices(game_at(holder, **last_player_cards([])), "event") == set()

    @pytest.mark.parametrize(
        ("keys", "knowing"),
        [
            ({}, {"player_0", "player_1"}),
            ({"hands": "private"}, {"player_0"}),
            ({"mode": "team"}, {FIRST, SECOND}),
            (
                {"challenges": ["bioterrorist"], "bioterrorist": {"city": "lima"}},
                {"player_0", "player_1", "bioterrorist_0"},
            ),
        ],
    )
    def test_the_order_is_shared_as_its_players_hand_is(self, keys, knowing):
        game = self.holding(["paris", "lima", "cairo", "tokyo"], **keys)
        play(game, "event resource_planning cairo paris tokyo")
        for known in (game, Game.from_position(game.position(), **game.options.as_dict())):
            places = {agent: seen(known, agent)["planned_cities"] for agent in game.agents}
            assert {agent for agent in places if places[agent].any()} == knowing
            assert places[game.agent][[CITIES.index("cairo"), CITIES.index("lima")]].tolist() == [
                1,
                4,
            ]

    @pytest.mark.parametrize(
        ("plan", "cause"),
        [
            ({"cards": 5}, "player_plan"),
            ({"cards": 3}, "more cards"),
            ({"cards": 1, "seat": 2}, "seat 2"),
        ],
    )
    def test_a_position_with_a_bad_plan_is_refused(self, plan, cause):
        with pytest.raises(PositionError, match=cause):
            game_at(player_plan=plan, **last_player_cards(["paris", "lima"]))
