"""The Superbug's Bonus cards, and an owner's mix of them."""

from collections import Counter
from itertools import combinations, pairwise

import pytest

from pandemic_env import Game, layout
from pandemic_env.board.components import components_in_use
from pandemic_env.errors import OptionError, PositionError
from support.board import BLUE, BONUS_CARDS, COLOUR_OF, COLOURS, ISOLATED_SAMPLES, RED, WILD_CARD
from support.emergencies import doses, superbug_at
from support.games import (
    actions_left,
    apply_words,
    assert_refused,
    cdc_hand,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    hand,
    pile,
    play,
    player,
    prompt,
)

BLUE_SAMPLE, _, BLACK_SAMPLE, RED_SAMPLE = ISOLATED_SAMPLES
RESPONSE_TEAMS = BONUS_CARDS[1:]
RED_TEAM = RESPONSE_TEAMS[3]
ALL_BONUS = {*BONUS_CARDS, *ISOLATED_SAMPLES}
SUIT = COLOUR_OF | dict(zip(ISOLATED_SAMPLES, COLOURS, strict=True))


def dealt(game):
    return [card for card in game.position()["player_deck"] if card in ALL_BONUS]


def mix(**copies):
    return {"superbug_bonus_cards": {card: {"copies": n} for card, n in copies.items()}}


def blue_cures(role, held, **keys):
    """Each set of cards with which the engine lets this hand cure blue, its only cure."""
    game = superbug_at(player(role, hand=held), **keys)
    ends = endings_of_move(game, "cure")
    return {tuple(sorted(end.position()["player_discard"])) for end in ends}


def subsets(held, pays):
    some = (cards for size in range(8) for cards in combinations(sorted(held), size))
    return {cards for cards in some if pays(Counter(SUIT.get(card) for card in cards))}


class TestSetUp:
    @pytest.mark.parametrize("epidemics", [4, 7])
    def test_each_pile_has_one_bonus_card_with_its_epidemic(self, epidemics):
        position = Game.new("superbug", seed=epidemics, epidemics=epidemics).position()
        deck, sizes = position["player_deck"], position["player_piles"]
        edges = [*(sum(sizes[:pile]) for pile in range(epidemics)), len(deck)]
        for cards in (deck[top:bottom] for top, bottom in pairwise(edges)):
            assert (cards.count("epidemic"), sum(card in ALL_BONUS for card in cards)) == (1, 1)

    def test_they_come_from_one_sample_and_one_response_team_of_each_colour(self):
        deals = [dealt(Game.new("superbug", seed=seed)) for seed in range(12)]
        assert {card for deal in deals for card in deal} == {*ISOLATED_SAMPLES, *RESPONSE_TEAMS}
        assert {len(set(deal)) for deal in deals} == {4}

    def test_nobody_sees_which_were_dealt(self):
        first, second = (
            Game.new("superbug", seed=0, chance={"bonus_cards": [cards]})
            for cards in (ISOLATED_SAMPLES, RESPONSE_TEAMS)
        )
        assert (dealt(first), dealt(second)) == (ISOLATED_SAMPLES, RESPONSE_TEAMS)
        assert first.view("player_0").key() == second.view("player_0").key()

    def test_a_team_game_shuffles_both_boxes_together_one_to_a_pile(self):
        deals = [dealt(Game.new("team", seed=seed, challenges=["superbug"])) for seed in range(12)]
        assert {len(deal) for deal in deals} == {4}
        assert {WILD_CARD, RED_SAMPLE} <= {card for deal in deals for card in deal}

    def test_they_count_towards_the_hand_limit(self):
        game = play(superbug_at(player(hand=BLUE[:6]), player_deck=[RED_SAMPLE, RED_TEAM]), "pass")
        assert prompt(game) == ("player_0", "hand_limit")
        assert pile(play(game, f"discard {RED_SAMPLE}"), "player_discard") == {RED_SAMPLE}


class TestIsolatedDiseaseSample:
    def test_it_stands_for_a_card_of_its_colour_alone_in_a_cure(self):
        held = [*BLUE[:5], BLUE_SAMPLE, RED_SAMPLE]
        assert blue_cures(None, held) == subsets(held, lambda n: n == {"blue": 5})

    def test_several_of_one_colour_all_count(self):
        held = [*BLUE[:3], *[BLUE_SAMPLE] * 3]
        cures = blue_cures(None, held, components=mix(**{BLUE_SAMPLE: 8}))
        assert cures == subsets(held, lambda n: n == {"blue": 5})

    def test_it_counts_in_the_virologists_pairs(self):
        held = [*BLUE[:3], BLUE_SAMPLE, "tokyo", RED_SAMPLE, BLACK_SAMPLE]
        assert blue_cures("virologist", held) == subsets(held, lambda n: n == {"blue": 4, "red": 2})

    def test_it_counts_in_the_gene_splicers_cure(self):
        held = ["paris", BLUE_SAMPLE, "lima", BLACK_SAMPLE, "tokyo", RED_SAMPLE]
        spliced = {"blue": 2, "yellow": 1, "black": 1, "red": 1}
        assert blue_cures("gene_splicer", held) == subsets(held, lambda n: n == spliced)

    def test_it_is_never_a_city_with_purple(self):
        curer = player(hand=["paris", *ISOLATED_SAMPLES])
        game = superbug_at(curer, cubes=cubes_of("purple", paris=1, essen=1, lima=1))
        assert_refused(game, "cure purple")

    @pytest.mark.parametrize(
        ("role", "verb"),
        [
            (None, "direct"),
            (None, "charter"),
            (None, "build"),
            ("operations_expert", "operations_flight"),
            ("colonel", "cordon"),
            ("virologist", "suppress"),
        ],
    )
    def test_it_pays_for_nothing_else(self, role, verb):
        keys = {"cubes": cubes_of("blue", paris=1), "stations": ["atlanta"] * (verb != "build")}
        assert not choices(superbug_at(player(role, hand=[BLUE_SAMPLE]), **keys), verb)

    @pytest.mark.parametrize("city", ["essen", "hinterland_blue"])
    @pytest.mark.parametrize(("giver", "verb"), [(0, "give"), (1, "take")])
    def test_it_is_shared_in_any_city_of_its_colour(self, city, giver, verb):
        seats = [player(city=city, hand=ISOLATED_SAMPLES * (seat == giver)) for seat in (0, 1)]
        game = superbug_at(*seats, challenges=["hinterlands"])
        assert [hand(end, 1 - giver) for end in endings_of_move(game, verb)] == [{BLUE_SAMPLE}]

    def test_the_researcher_too_shares_it_only_in_a_city_of_its_colour(self):
        game = superbug_at(player("researcher", hand=["tokyo", *ISOLATED_SAMPLES]), player())
        assert choices(apply_words(game, "give")) == {"tokyo", BLUE_SAMPLE}

    def test_a_hidden_hand_is_asked_for_it(self):
        game = superbug_at(player(), player(hand=[BLUE_SAMPLE]), hands="private")
        play(game, f"take {BLUE_SAMPLE} player_1", "player_1: accept")
        assert (hand(game), actions_left(game)) == ({BLUE_SAMPLE}, 3)

    @pytest.mark.parametrize(
        ("role", "move"),
        [
            ("local_liaison", f"liaise {BLUE_SAMPLE} player_1"),
            ("epidemiologist", f"acquire {RED_SAMPLE} player_1"),
            ("scientist", f"event sample_delivery player_0 {BLUE_SAMPLE} player_1"),
            ("contingency_planner", f"retrieve {BLACK_SAMPLE}"),
            ("scientist", f"event re_examined_research player_0 {BLACK_SAMPLE}"),
        ],
    )
    def test_only_share_knowledge_passes_it(self, role, move):
        held = [BLUE_SAMPLE, "paris", "sample_delivery", "re_examined_research"]
        seats = [player(role, hand=held), player(hand=[RED_SAMPLE, "tokyo"])]
        game = superbug_at(*seats, player_discard=[BLACK_SAMPLE, "cairo", "airlift"])
        assert_refused(game, move, "isolated_disease_sample_[a-z]+' is not legal")

    def test_the_pharmacist_shows_it_to_take_one_cube_off_any_city_of_its_colour(self):
        board = {"paris": {"blue": 3, "red": 1}, "essen": {"blue": 1}, "lima": {"blue": 1}}
        keys = {"cubes": board | {"milan": {"purple": 1}}, "diseases": {"blue": "cured"}}
        game = superbug_at(player("pharmacist", hand=[BLUE_SAMPLE]), **keys)
        ends = endings_of_move(game, "prescribe")
        assert [cubes(end, "blue") for end in ends] == [
            {"paris": 3, "lima": 1},
            {"paris": 2, "essen": 1, "lima": 1},
        ]
        assert all((hand(end), actions_left(end)) == ({BLUE_SAMPLE}, 3) for end in ends)


class TestRegionalResponseTeam:
    def test_one_action_flies_to_a_city_of_its_colour_and_treats_there(self):
        game = superbug_at(player(hand=[RED_TEAM]), cubes=cubes_of("red", tokyo=2))
        play(game, f"respond {RED_TEAM} tokyo red")
        assert (city_of(game), cubes(game, "red"), actions_left(game)) == ("tokyo", {"tokyo": 1}, 3)
        assert pile(game, "player_discard") == {RED_TEAM}

    def test_it_reaches_the_hinterland_of_its_colour(self):
        game = superbug_at(player(hand=[RED_TEAM]), challenges=["hinterlands"])
        assert {city_of(end) for end in endings_of_move(game, "respond")} == {
            *RED,
            "hinterland_red",
        }

    def test_it_neither_treats_nor_vaccinates_purple(self):
        keys = {"cubes": cubes_of("purple", tokyo=2), "factories": {"cairo": 0}}
        game = play(
            superbug_at(player(hand=[RED_TEAM], doses=1), **keys), f"respond {RED_TEAM} tokyo"
        )
        assert (cubes(game, "purple"), doses(game), actions_left(game)) == ({"tokyo": 2}, 1, 3)

    def test_it_is_not_shared_or_spent_on_a_cure(self):
        game = superbug_at(player("researcher", "tokyo", [RED_TEAM]), player(city="tokyo"))
        assert_refused(game, f"give {RED_TEAM} player_1")
        assert_refused(superbug_at(player(hand=[*RED[:4], RED_TEAM])), "cure red")


def test_the_cdc_cures_with_a_sample_but_has_no_use_for_a_response_team():
    held = [*BLUE[:4], BLUE_SAMPLE, RED_TEAM]
    game = superbug_at(mode="solo", turn=1, cdc={"hand": held}, cubes=cubes_of("blue", paris=1))
    assert_refused(game, f"respond {RED_TEAM} tokyo")
    assert (diseases(play(game, "cure blue")), cdc_hand(game)) == ({"blue": "cured"}, {RED_TEAM})


class TestComponents:
    def test_the_built_in_mix_is_marked_as_a_stand_in(self):
        cards = components_in_use(None).superbug_bonus_cards.values()
        assert {card.source for card in cards} == {"stand_in"}

    def test_a_file_replaces_the_mix(self, tmp_path):
        path = tmp_path / "box.yaml"
        path.write_text("Superbug Bonus Cards:\n  Isolated Disease Sample Red: {copies: 8}\n")
        assert dealt(Game.new("superbug", seed=0, components=path)) == [RED_SAMPLE] * 4

    def test_the_team_games_mix_is_apart_from_it(self):
        teams = {"bonus_cards": {WILD_CARD: {"copies": 10, "prestige": 1}}}
        assert WILD_CARD not in dealt(Game.new("superbug", seed=0, components=teams))
        assert RED_SAMPLE not in dealt(Game.new("team", seed=0, components=mix(**{RED_SAMPLE: 8})))

    def test_both_boxes_may_hold_one_card_alone(self):
        box = mix(**{RED_TEAM: 8}) | {"bonus_cards": {RED_TEAM: {"copies": 10, "prestige": 1}}}
        game = Game.new("team", seed=0, challenges=["superbug"], epidemics=7, components=box)
        assert dealt(game) == [RED_TEAM] * 7
        keys = {"mode": "team", "components": box, "player_discard": [RED_TEAM] * 11}
        game = superbug_at(player(hand=[RED_TEAM] * 7), **keys)
        assert (game.observe(game.agent)["observation"] <= layout().high).all()

    @pytest.mark.parametrize(
        ("copies", "cause"),
        [
            ({RED_SAMPLE: 7}, "superbug_bonus_cards: the box has 8 cards, not 7"),
            ({RED_SAMPLE: 5, RED_TEAM: 4}, "8 cards, not 9"),
            ({}, "8 cards, not 0"),
            ({RED_SAMPLE: 9, RED_TEAM: -1}, "copies"),
            ({RED_SAMPLE: "eight"}, "copies"),
            ({"isolated_disease_sample_redd": 8}, f"'{RED_SAMPLE}'"),
            ({WILD_CARD: 8}, WILD_CARD),
        ],
    )
    def test_a_bad_mix_names_its_fault(self, copies, cause):
        with pytest.raises(OptionError, match=cause):
            Game.new("superbug", components=mix(**copies))

    @pytest.mark.parametrize(("held", "copies"), [([RED_SAMPLE] * 2, 1), ([WILD_CARD], 0)])
    def test_a_position_holds_only_what_the_box_has(self, held, copies):
        with pytest.raises(PositionError, match=f"only {copies} {held[0]}"):
            superbug_at(player(hand=held))
