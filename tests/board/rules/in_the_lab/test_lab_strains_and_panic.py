from itertools import combinations

import pytest

from pandemic_env import Game
from support.board import BLUE, COLOUR_OF, LAB_STRAIN_CARDS, MUTATION_CARDS, MUTATION_EVENTS, RED
from support.games import (
    QUIET_NIGHT,
    actions_left,
    assert_refused,
    choices,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    game_at,
    hand,
    lab_at,
    line,
    outbreaks,
    pile,
    play,
    player,
    supply,
)


def under(effect, *players, colour="blue", **keys):
    """This card's effect continues. Purple is the strain only under Worldwide Panic."""
    challenges = ["virulent_strain", *["worldwide_panic"] * (colour == "purple")]
    strain = {"colour": colour, "effects": [effect]}
    return game_at(*players, virulent_strain=strain, challenges=challenges, **keys)


def panic_at(*players, **keys):
    return game_at(*players, challenges=["worldwide_panic"], **keys)


@pytest.mark.parametrize("boxes", [["on_the_brink"], ["on_the_brink", "in_the_lab"]])
def test_the_two_strain_cards_come_with_their_box(boxes):
    games = (Game.new("virulent_strain", seed=seed, expansions=boxes) for seed in range(20))
    dealt = {card for game in games for card in game.position()["player_deck"]}
    assert dealt & set(LAB_STRAIN_CARDS) == set(LAB_STRAIN_CARDS * ("in_the_lab" in boxes))


class TestHighlyContagious:
    @staticmethod
    def outbreak(colour="blue", effects=(), **counts):
        board = cubes_of("blue", atlanta=3, **counts)
        game = under(
            "highly_contagious",
            colour=colour,
            cubes=board,
            infection_deck=["atlanta"],
            effects=list(effects),
        )
        return play(game, "pass")

    def test_an_outbreak_adds_two_cubes_to_each_connected_city(self):
        game = self.outbreak(chicago=1)
        assert cubes(game, "blue") == {"atlanta": 3, "chicago": 3, "washington": 2, "miami": 2}
        assert outbreaks(game) == 1

    @pytest.mark.parametrize("present", [2, 3])
    def test_a_city_with_two_or_more_has_one_chain_reaction_of_single_cubes(self, present):
        game = self.outbreak(washington=present)
        spread = {"chicago": 2, "miami": 3, "montreal": 1, "new_york": 1}
        assert cubes(game, "blue") == {"atlanta": 3, "washington": 3} | spread
        assert outbreaks(game) == 2

    def test_other_colours_break_out_as_usual(self):
        assert cubes(self.outbreak("red"), "blue")["chicago"] == 1

    def test_under_infection_zone_ban_a_city_fills_without_a_chain(self):
        game = self.outbreak(effects=["infection_zone_ban"], washington=2)
        assert (cubes(game, "blue")["washington"], outbreaks(game)) == (3, 1)

    def test_it_doubles_the_outbreak_of_a_later_epidemic(self):
        keys = {"player_deck": ["rate_effect"], "infection_bottom": ["osaka"], **QUIET_NIGHT}
        game = under("highly_contagious", colour="red", cubes=cubes_of("red", osaka=1), **keys)
        assert cubes(play(game, "pass"), "red") == {"osaka": 3, "tokyo": 2, "taipei": 2}


class TestResistantToTreatment:
    @staticmethod
    def start(*players, **keys):
        board = {"atlanta": {"blue": 3, "red": 1}, "chicago": {"blue": 2}}
        return under("resistant_to_treatment", *players, cubes=board, **keys)

    @pytest.mark.parametrize(
        ("role", "move", "left"),
        [
            ("scientist", "treat blue", 4),
            ("medic", "treat blue", 2),
            ("field_director", "treat_nearby chicago", 4),
        ],
    )
    def test_treating_the_strain_takes_two_actions(self, role, move, left):
        game = play(self.start(player(role)), move)
        assert (sum(cubes(game, "blue").values()), actions_left(game)) == (left, 2)

    def test_both_actions_come_from_one_turn_and_other_colours_take_one(self):
        assert choices(self.start(actions_left=1), "treat") == {"treat red"}

    def test_it_ends_with_the_cure(self):
        game = play(self.start(player(hand=BLUE[:5]), actions_left=3), "cure blue", "treat blue")
        assert (cubes(game, "blue"), actions_left(game)) == ({"chicago": 2}, 1)

    @pytest.mark.parametrize(
        ("role", "move"),
        [("field_operative", "sample blue"), ("virologist", "suppress paris atlanta")],
    )
    def test_other_removals_take_one_action(self, role, move):
        assert actions_left(play(self.start(player(role, hand=["paris"])), move)) == 3

    def test_mobile_hospital_takes_no_second_action(self):
        game = play(self.start(effects=["mobile_hospital"]), "drive chicago")
        assert (cubes(game, "blue")["chicago"], actions_left(game)) == (1, 3)


class TestWorldwidePanic:
    @pytest.mark.parametrize("seed", range(3))
    def test_the_first_fourth_and_seventh_cities_start_with_purple(self, seed):
        game = Game.new("worldwide_panic", seed=seed)
        board = game.position()["cubes"]
        mixed = {(c[COLOUR_OF[city]], c["purple"]) for city, c in board.items() if "purple" in c}
        assert mixed == {(3, 1), (2, 2), (1, 3)}
        drawn = [line.split()[0] for line in game.log() if "starts infected" in line]
        assert cubes(game, "purple") == {drawn[0]: 1, drawn[3]: 2, drawn[6]: 3}
        assert (sum(n for c in board.values() for n in c.values()), supply(game, "purple")) == (
            24,
            18,
        )
        assert pile(game, "infection_discard") == {*board, *MUTATION_CARDS}
        assert set(game.position()["player_deck"]) >= set(MUTATION_EVENTS)

    def test_a_mutation_card_places_two_purple_cubes_and_counts_as_one_draw(self):
        game = play(
            panic_at(infection_deck=["mutation_1", "paris"], infection_bottom=["lima"]), "pass"
        )
        assert game.position()["cubes"] == {"lima": {"purple": 2}, "paris": {"blue": 1}}
        assert pile(game, "infection_discard") == {"mutation_1", "lima", "paris"}

    def test_a_city_with_two_purple_cubes_fills_and_breaks_out_once(self):
        game = panic_at(
            infection_deck=["mutation"],
            infection_bottom=["osaka"],
            cubes=cubes_of("purple", osaka=2),
        )
        assert cubes(play(game, "pass"), "purple") == {"osaka": 3, "tokyo": 1, "taipei": 1}

    def test_with_purple_eradicated_the_card_is_just_discarded(self):
        game = panic_at(infection_deck=["mutation_1", "paris"], diseases={"purple": "eradicated"})
        assert pile(play(game, "pass"), "infection_discard") == {"mutation_1", "paris"}

    @pytest.mark.parametrize(("role", "needed"), [("medic", 5), ("scientist", 4)])
    def test_a_purple_cure_takes_any_cards_with_two_infected_cities(self, role, needed):
        cards = ["paris", "lima", "cairo", "tokyo", "essen"]
        game = panic_at(player(role, hand=cards), cubes=cubes_of("purple", paris=1, lima=1))
        spent = {frozenset(cards) - hand(end) for end in endings_of_move(game, "cure")}
        assert spent == {
            frozenset(s) for s in combinations(cards, needed) if {"paris", "lima"} <= {*s}
        }
        assert_refused(
            panic_at(player(role, hand=cards), cubes=cubes_of("purple", paris=3)), "cure"
        )


class TestPurpleStrain:
    @pytest.mark.parametrize(
        ("challenge", "strain"), [("worldwide_panic", "purple"), ("mutation", "yellow")]
    )
    def test_purple_can_be_the_strain_only_under_worldwide_panic(self, challenge, strain):
        game = game_at(
            challenges=["virulent_strain", challenge],
            player_deck=["slippery_slope"],
            infection_bottom=["lima"],
            cubes=cubes_of("purple", paris=3, essen=1),
            **QUIET_NIGHT,
        )
        assert play(game, "pass").position()["virulent_strain"]["colour"] == strain

    @pytest.mark.parametrize(
        ("cards", "infected", "cures"), [(6, 3, True), (6, 2, False), (5, 5, False)]
    )
    def test_complex_molecular_structures_extra_card_is_an_infected_city(
        self, cards, infected, cures
    ):
        held = [*RED[:3], *BLUE[:3]][:cards]
        game = under(
            "complex_molecular_structure",
            player(hand=held),
            colour="purple",
            cubes=cubes_of("purple", **dict.fromkeys(held[:infected], 1)),
        )
        assert ("cure" in choices(game)) == cures

    def test_hidden_pocket_has_no_effect_on_it(self):
        game = under(
            "slippery_slope",
            colour="purple",
            diseases={"purple": "eradicated"},
            player_deck=["hidden_pocket"],
            infection_discard=["paris", "lima", "cairo", "tokyo", "mutation"],
            **QUIET_NIGHT,
        )
        assert (diseases(play(game, "pass")), cubes(game, "purple")) == (
            {"purple": "eradicated"},
            {},
        )

    @pytest.mark.parametrize(("first", "third_drawn"), [("mutation", True), ("cairo", False)])
    def test_rate_effect_follows_a_mutation_card(self, first, third_drawn):
        game = under(
            "rate_effect",
            colour="purple",
            infection_deck=[first, "paris", "essen"],
            infection_bottom=["lima"],
            cubes=cubes_of("purple", cairo=1),
        )
        assert ("essen" in pile(play(game, "pass"), "infection_discard")) == third_drawn

    def test_chronic_effect_does_nothing_to_it(self):
        game = under(
            "chronic_effect",
            colour="purple",
            infection_deck=["mutation", "paris"],
            infection_bottom=["lima"],
            cubes=cubes_of("purple", paris=1),
        )
        assert play(game, "pass").position()["cubes"] == {
            "lima": {"purple": 2},
            "paris": {"blue": 1, "purple": 2},
        }

    @pytest.mark.parametrize(
        ("cards", "infected", "cures"), [(4, 1, True), (4, 0, False), (3, 3, False)]
    )
    def test_in_the_lab_only_that_extra_card_is_an_infected_city(self, cards, infected, cures):
        game = lab_at(
            player("medic", hand=RED[:cards]),
            lines=[line(11, "purple", "cairo", "essen", purple=2, yellow=4, red=1, blue=1)],
            challenges=["virulent_strain", "worldwide_panic"],
            virulent_strain={"colour": "purple", "effects": ["complex_molecular_structure"]},
            cubes=cubes_of("purple", lima=1, **dict.fromkeys(RED[:infected], 1)),
        )
        assert ("cure" in choices(game)) == cures


@pytest.mark.parametrize("card", LAB_STRAIN_CARDS)
def test_each_new_strain_card_is_an_epidemic_whose_effect_continues(card):
    game = game_at(
        challenges=["virulent_strain"],
        expansions=["on_the_brink", "in_the_lab"],
        player_deck=[card],
        infection_bottom=["lima"],
        infection_discard=["paris"],
        **QUIET_NIGHT,
    )
    position = play(game, "pass").position()
    assert (position["infection_marker"], position["cubes"]) == (1, {"lima": {"yellow": 3}})
    assert set(position["infection_deck"][:2]) == {"lima", "paris"}
    assert position["virulent_strain"] == {"colour": "yellow", "effects": [card]}
