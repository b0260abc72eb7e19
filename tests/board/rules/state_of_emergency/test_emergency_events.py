"""How Emergency Events are dealt, drawn and ended, in every mode."""

from itertools import pairwise, permutations

import pytest

from pandemic_env import Game, layout
from pandemic_env.errors import PositionError
from support.board import BLUE, EMERGENCY_EVENTS, RED, YELLOW
from support.emergencies import after_drawing, emergency_at, in_force
from support.games import (
    CDC,
    QUIET_NIGHT,
    assert_refused,
    cdc_hand,
    choices,
    cubes,
    cubes_of,
    game_at,
    hand,
    outbreaks,
    pile,
    play,
    player,
    prompt,
    seen,
)

CONTINUING = ["cdc_planes_grounded", "limited_options", "patient_zero", "time_runs_out"]
NEXT_OUTBREAK = ["containment_failure", "widespread_panic"]
AT_ONCE = ["disease_hot_spot", "disease_zones_expand", "logistics_failure", "sanitation_breakdown"]


def piles_of(game):
    deck, sizes = game.position()["player_deck"], game.position()["player_piles"]
    edges = [sum(sizes[:pile]) for pile in range(len(sizes) + 1)]
    return [deck[top:bottom] for top, bottom in pairwise([*edges, len(deck)])]


def dealt(game):
    return [card for card in game.position()["player_deck"] if card in EMERGENCY_EVENTS]


def having(card):
    return {"patient_zero": "cairo"} if card == "patient_zero" else {"in_force": [card]}


def cdc_draws(deck, solo=None, held=(), **keys):
    keys |= {"mode": "solo", "turn": 1, "cdc": {"hand": list(held)}, "player_deck": deck}
    return play(emergency_at(solo or player(), **keys), "draw_card")


class TestSetUp:
    @pytest.mark.parametrize("epidemics", [4, 5, 6, 7])
    def test_each_pile_has_one_emergency_event_with_its_epidemic(self, epidemics):
        game = Game.new("emergency_events", seed=epidemics, epidemics=epidemics)
        assert len(set(dealt(game))) == len(piles_of(game)) == epidemics
        for cards in piles_of(game):
            assert (cards.count("epidemic"), len({*cards} & {*EMERGENCY_EVENTS})) == (1, 1)

    def test_any_of_the_ten_can_be_dealt(self):
        games = [Game.new("emergency_events", seed=seed) for seed in range(20)]
        assert {card for game in games for card in dealt(game)} == set(EMERGENCY_EVENTS)

    def test_nobody_sees_which_were_dealt(self):
        first, second = (
            Game.new("emergency_events", seed=0, chance={"emergency_events": [cards]})
            for cards in (CONTINUING, AT_ONCE)
        )
        assert (dealt(first), dealt(second)) == (CONTINUING, AT_ONCE)
        assert first.view("player_0").key() == second.view("player_0").key()

    def test_the_box_alone_brings_none(self):
        assert dealt(Game.new(seed=0, expansions=["state_of_emergency"])) == []

    @pytest.mark.parametrize("preset", ["solo", "team", "bioterrorist", "lab", "superbug"])
    def test_they_join_any_mode_or_challenge(self, preset):
        other = [preset] * (preset not in ("solo", "team"))
        game = Game.new(preset, seed=0, challenges=["emergency_events", *other])
        assert [len({*cards} & {*EMERGENCY_EVENTS}) for cards in piles_of(game)] == [1] * 4


class TestDrawing:
    @pytest.mark.parametrize("card", [c for c in EMERGENCY_EVENTS if c != "time_runs_out"])
    def test_an_emergency_event_is_neither_held_nor_replaced(self, card):
        game = after_drawing([card, "lagos", "paris"])
        assert (hand(game), game.position()["player_deck"][0]) == ({"lagos"}, "paris")

    @pytest.mark.parametrize("card", EMERGENCY_EVENTS)
    def test_it_lies_face_up_if_it_lasts_and_is_otherwise_discarded(self, card):
        game = after_drawing(card)
        expected = (set(), {card}) if card in AT_ONCE else ({card}, set())
        assert (in_force(game), pile(game, "player_discard")) == expected

    def test_it_does_not_count_towards_the_hand_limit(self):
        game = after_drawing("widespread_panic", player(hand=BLUE[:6]))
        assert (len(hand(game)), prompt(game)) == (7, ("player_1", "action"))

    def test_the_contingency_planner_cannot_take_an_emergency_event(self):
        game = emergency_at(player("contingency_planner"), player_discard=["disease_hot_spot"])
        assert_refused(game, "retrieve disease_hot_spot")

    @pytest.mark.parametrize("cards", list(permutations(["disease_hot_spot", "epidemic"])))
    def test_it_goes_before_an_epidemic_drawn_with_it(self, cards):
        game = after_drawing(cards, infection_bottom=["paris", "lima"], **QUIET_NIGHT)
        assert set(game.position()["infection_deck"][:2]) == {"paris", "lima"}
        assert (cubes(game, "blue"), cubes(game, "yellow")) == ({"paris": 3}, {"lima": 3})

    @pytest.mark.parametrize(
        "cards", list(permutations(["patient_zero", "the_mutation_threatens"]))
    )
    def test_it_goes_before_a_mutation_event_drawn_with_it(self, cards):
        game = after_drawing(cards, challenges=["mutation"], infection_bottom=["paris", "lima"])
        assert (cubes(game, "blue"), cubes(game, "purple")) == ({"paris": 1}, {"lima": 3})

    @pytest.mark.parametrize(
        ("first", "marker"), [("widespread_panic", 2), ("disease_hot_spot", 1)]
    )
    def test_the_drawer_of_two_picks_their_order(self, first, marker):
        keys = {"cubes": cubes_of("blue", paris=1), "infection_bottom": ["paris"]}
        game = after_drawing(["widespread_panic", "disease_hot_spot"], **keys)
        assert choices(game) == {"resolve widespread_panic", "resolve disease_hot_spot"}
        assert_refused(game, "resolve patient_zero", "not legal")
        assert outbreaks(play(game, f"player_0: resolve {first}")) == marker

    def test_no_window_opens_between_an_emergency_event_and_the_card_drawn_with_it(self):
        holder = player(hand=["government_grant"])
        keys = {"infection_bottom": ["paris", "lima"]}
        game = after_drawing(["disease_hot_spot", "epidemic"], holder, **keys)
        assert (prompt(game), cubes(game, "yellow")) == (("player_0", "window"), {"lima": 3})

    def test_every_seat_sees_it_though_hands_are_private(self):
        game = after_drawing("widespread_panic", hands="private")
        assert seen(game, "player_1")["emergencies"].sum() == 1
        assert "widespread_panic" in str(game.log("player_1"))

    def test_the_fullest_draws_fit_the_observation(self):
        archivist = player("archivist", hand=[*BLUE[:7], "resilient_population"])
        for cards in (YELLOW[:3], ["epidemic"] * 3, AT_ONCE[:3]):
            game = after_drawing(cards, archivist, in_force=["time_runs_out"])
            assert game.position()["phase"] == "draw"
            assert (game.observe("player_0")["observation"] <= layout().high).all()


class TestEnding:
    @pytest.mark.parametrize("later", EMERGENCY_EVENTS)
    def test_any_emergency_event_ends_the_continuing_one(self, later):
        for card in set(CONTINUING) - {later}:
            game = after_drawing(later, **having(card))
            assert card in pile(game, "player_discard") - in_force(game)

    @pytest.mark.parametrize("card", CONTINUING)
    def test_neither_an_epidemic_nor_an_outbreak_ends_a_continuing_one(self, card):
        keys = {"cubes": cubes_of("blue", paris=1), "infection_bottom": ["paris"]}
        game = after_drawing("epidemic", **having(card), **keys, **QUIET_NIGHT)
        assert (outbreaks(game), in_force(game)) == (1, {card})

    @pytest.mark.parametrize("card", NEXT_OUTBREAK)
    def test_one_that_waits_for_an_outbreak_outlasts_the_next_emergency_event(self, card):
        game = after_drawing("limited_options", in_force=[card])
        assert in_force(game) == {card, "limited_options"}

    @pytest.mark.parametrize("cards", list(permutations(CONTINUING[:2])))
    def test_of_two_continuing_ones_drawn_together_the_second_played_stays(self, cards):
        game = play(after_drawing(CONTINUING[:2]), f"resolve {cards[0]}")
        assert in_force(game) == {cards[1]}

    def test_a_continuing_one_holds_until_the_next_is_wholly_played(self):
        holder = player(hand=[*BLUE[:5], "airlift"])
        game = after_drawing("limited_options", holder, in_force=["cdc_planes_grounded"])
        assert (prompt(game), choices(game, "event")) == (("player_0", "hand_limit"), set())
        play(game, "discard kinshasa", "event airlift player_1 cairo")
        assert in_force(game) == {"limited_options"}


class TestSolo:
    def test_the_cdc_resolves_one_that_it_draws(self):
        game = cdc_draws(["disease_hot_spot"], infection_bottom=["paris"])
        assert (cubes(game, "blue"), cdc_hand(game)) == ({"paris": 3}, set())

    def test_limited_options_binds_the_cdc(self):
        game = cdc_draws(["limited_options"], player(hand=RED[:7]), BLUE[:7])
        play(game, f"{CDC}: discard {BLUE[0]}", f"player_0: discard {RED[0]}")
        assert (len(cdc_hand(game)), len(hand(game))) == (6, 6)

    def test_logistics_failure_drawn_by_the_cdc_doubles_the_next_step(self):
        game = cdc_draws(["logistics_failure"])
        assert cubes(game, "red") == {}
        assert len(cubes(play(game, "player_0: pass"), "red")) == 4

    def test_patient_zero_does_not_infect_after_the_cdcs_action(self):
        game = cdc_draws(["patient_zero"], infection_bottom=["paris"])
        assert cubes(game, "blue") == {}
        assert cubes(play(game, "player_0: pass", f"{CDC}: pass"), "blue") == {"paris": 1}

    def test_time_runs_out_gives_the_cdc_a_card_now_and_no_more_later(self):
        game = cdc_draws(["time_runs_out", "paris", *RED[:3], "essen", "milan"])
        play(game, "player_0: pass", f"{CDC}: draw_card")
        assert (cdc_hand(game), hand(game)) == ({"paris", "essen"}, set(RED[:3]))

    def test_the_cdc_cannot_fly_the_player_while_planes_are_grounded(self):
        keys = {"mode": "solo", "turn": 1, "cdc": {"hand": ["atlanta", "paris"]}}
        game = emergency_at(in_force=["cdc_planes_grounded"], stations=["atlanta", "lima"], **keys)
        verbs = {choice.split()[0] for choice in choices(game)}
        assert verbs & {"drive", "direct", "charter", "shuttle"} == {"drive"}


class TestTeams:
    def test_a_team_draws_three_cards_and_its_first_player_gets_two(self):
        game = emergency_at(mode="team", in_force=["time_runs_out"], player_deck=BLUE[:4])
        play(game, "pass", "pass")
        assert (hand(game), hand(game, 1)) == (set(BLUE[:2]), {BLUE[2]})

    @pytest.mark.parametrize("drawer", [0, 1])
    def test_the_partner_who_draws_time_runs_out_gets_its_card(self, drawer):
        deck = ["lima"] * drawer + ["time_runs_out", "paris"] + ["lima"] * (1 - drawer)
        game = play(emergency_at(mode="team", player_deck=deck), "pass", "pass")
        assert (hand(game, drawer), hand(game, 1 - drawer)) == ({"paris"}, {"lima"})

    def test_partners_emergency_events_come_in_the_order_drawn(self):
        game = play(emergency_at(mode="team", player_deck=CONTINUING[:2]), "pass", "pass")
        assert (game.agent, in_force(game)) == ("team_1_player_0", {CONTINUING[1]})

    def test_limited_options_binds_the_rivals_too(self):
        seats = [player(), player(), player(hand=RED[:7])]
        game = emergency_at(*seats, mode="team", player_deck=["limited_options"])
        assert prompt(play(game, "pass", "pass")) == ("team_1_player_0", "hand_limit")

    def test_patient_zero_infects_once_in_a_teams_turn(self):
        game = play(emergency_at(mode="team", patient_zero="paris"), "pass", "pass")
        assert cubes(game, "blue") == {"paris": 1}


class TestPositions:
    @pytest.mark.parametrize("card", EMERGENCY_EVENTS)
    def test_a_position_after_an_emergency_event_is_restored(self, card):
        game = after_drawing([card, "lagos", "paris", "lima"])
        again = Game.from_position(game.position(), challenges=["emergency_events"])
        assert again.position() == game.position()
        assert play(again, "pass").position() == play(game, "pass").position()

    @pytest.mark.parametrize(
        ("keys", "cause"),
        [
            ({"in_force": ["limited_option"]}, "limited_options"),
            ({"in_force": ["disease_hot_spot"]}, "disease_hot_spot has no effect that lasts"),
            ({"in_force": CONTINUING[:2]}, "can't be in force together"),
            ({"in_force": ["patient_zero"]}, "patient_zero needs"),
            ({"patient_zero": "pariss"}, "paris"),
            ({"patient_zero": "paris", "infection_discard": ["paris"]}, "paris"),
            ({"in_force": NEXT_OUTBREAK, "player_deck": ["widespread_panic"]}, "widespread_panic"),
            ({"player_deck": AT_ONCE[:1], "player_discard": AT_ONCE[:1]}, "disease_hot_spot"),
        ],
    )
    def test_a_bad_position_names_its_fault(self, keys, cause):
        with pytest.raises(PositionError, match=cause):
            emergency_at(**keys)

    @pytest.mark.parametrize(
        ("held", "cause"), [(["time_runs_out"], "time_runs_out"), (BLUE[:7], "hand limit of 6")]
    )
    def test_a_bad_hand_names_its_fault(self, held, cause):
        with pytest.raises(PositionError, match=cause):
            emergency_at(player(hand=held), in_force=["limited_options"])

    @pytest.mark.parametrize("keys", [{"emergency_events": {}}, {"player_deck": AT_ONCE}])
    def test_their_keys_and_cards_need_the_challenge(self, keys):
        with pytest.raises(PositionError, match="emergency_events challenge"):
            game_at(**keys)

    @pytest.mark.parametrize(
        ("typed", "card"),
        [
            ("CDC Planes Grounded", "cdc_planes_grounded"),
            ("Active Disease Focus", "disease_hot_spot"),
            ("Disease Area Expansion", "disease_zones_expand"),
        ],
    )
    def test_a_card_may_be_typed_by_its_other_names(self, typed, card):
        game = emergency_at(player_deck=[typed, "widespread_panic"])
        assert game.position()["player_deck"][0] == card
        assert play(game, "pass", f"resolve {typed}").agent == "player_1"
