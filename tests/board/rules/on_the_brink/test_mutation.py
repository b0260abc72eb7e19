import pytest

from support.board import BLUE, MUTATION_EVENTS, NEIGHBOURS, RED
from support.games import (
    QUIET_NIGHT,
    apply_words,
    assert_refused,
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
    together,
)

GONE = {"purple": "eradicated"}


def mutation(*players, **keys):
    return game_at(*players, challenges=["mutation"], **keys)


def turning_up(*cards, seat=None, **keys):
    """Draw these Player cards, with Paris, Lima and Cairo at the bottom of the Infection deck."""
    keys = {"infection_bottom": ["paris", "lima", "cairo"], **QUIET_NIGHT} | keys
    return play(mutation(seat or player(), player_deck=[*cards, "tokyo"], **keys), "pass")


def board(game):
    return game.position()["cubes"]


class TestMutationCard:
    def infected(self, *players, **keys):
        deck = {"infection_deck": ["mutation", "lima"], "infection_bottom": ["paris"]}
        return play(mutation(*players, **deck | keys), "pass")

    def test_the_bottom_city_takes_one_purple_cube_and_none_of_its_own(self):
        assert board(self.infected())["paris"] == {"purple": 1}

    def test_both_cards_are_discarded_and_count_as_one_draw(self):
        assert pile(self.infected(), "infection_discard") == {"mutation_1", "paris", "lima"}

    def test_once_purple_is_eradicated_it_is_just_discarded_and_still_counts(self):
        game = self.infected(diseases=GONE)
        assert pile(game, "infection_discard") == {"mutation_1", "lima"}
        assert board(game) == {"lima": {"yellow": 1}}

    def test_a_cure_does_not_stop_it_and_nor_does_the_end_of_the_citys_own_disease(self):
        status = {"purple": "cured", "blue": "eradicated"}
        game = self.infected(diseases=status, cubes=cubes_of("purple", paris=1))
        assert board(game)["paris"] == {"purple": 2}

    def test_a_fourth_cube_is_an_outbreak_with_no_flare_out(self):
        game = self.infected(cubes=cubes_of("purple", paris=3))
        assert cubes(game, "purple") == dict.fromkeys(NEIGHBOURS["paris"], 1) | {"paris": 3}
        assert outbreaks(game) == 1

    def test_the_quarantine_specialist_stops_its_cube(self):
        assert cubes(self.infected(player("quarantine_specialist", "essen")), "purple") == {}

    def test_the_first_epidemic_shuffles_both_onto_the_deck(self):
        game = turning_up("epidemic", infection_discard=["mutation", "mutation"])
        assert set(game.position()["infection_deck"][:3]) == {"mutation_1", "mutation_2", "paris"}

    def test_resilient_population_cannot_remove_it(self):
        holder = player(hand=["resilient_population"])
        assert not choices(mutation(holder, infection_discard=["mutation"]), "event")
        game = mutation(holder, infection_discard=["mutation", "paris", "lima"])
        assert choices(apply_words(game, "event resilient_population")) == {"paris", "lima"}

    def test_forecast_moves_it_like_any_card(self):
        game = mutation(player(hand=["forecast"]), infection_deck=["mutation", *BLUE[:5]])
        play(game, f"event forecast {' '.join(BLUE[:4])} mutation_1 {BLUE[4]}")
        assert game.position()["infection_deck"][:6] == [*BLUE[:4], "mutation_1", BLUE[4]]

    def test_one_at_the_bottom_is_discarded_and_the_next_card_is_drawn_instead(self):
        game = self.infected(infection_bottom=["mutation", "paris"])
        assert cubes(game, "purple") == {"paris": 1}
        assert pile(game, "infection_discard") == {"mutation_1", "mutation_2", "paris", "lima"}
        game = turning_up("epidemic", infection_bottom=["mutation", "paris"])
        assert board(game) == {"paris": {"blue": 3}}


class TestTheMutationThreatens:
    def test_the_bottom_city_takes_three_purple_cubes_and_its_card_is_discarded(self):
        game = turning_up("the_mutation_threatens")
        assert (board(game), pile(game, "infection_discard")) == (
            {"paris": {"purple": 3}},
            {"paris"},
        )

    def test_a_city_with_purple_fills_up_and_breaks_out_once(self):
        game = turning_up("the_mutation_threatens", cubes=cubes_of("purple", paris=2))
        assert cubes(game, "purple") == dict.fromkeys(NEIGHBOURS["paris"], 1) | {"paris": 3}
        assert outbreaks(game) == 1


class TestTheMutationSpreads:
    def test_three_bottom_cities_take_one_purple_cube_and_their_cards_are_discarded(self):
        game = turning_up("the_mutation_spreads")
        assert board(game) == cubes_of("purple", paris=1, lima=1, cairo=1)
        assert pile(game, "infection_discard") == {"paris", "lima", "cairo"}

    def test_each_card_is_resolved_on_its_own(self):
        full = cubes_of("purple", santiago=3, lima=3)
        game = turning_up(
            "the_mutation_spreads", cubes=full, infection_bottom=["santiago", "lima", "cairo"]
        )
        assert outbreaks(game) == 4
        assert cubes(game, "purple") == {
            "santiago": 3,
            "lima": 3,
            "bogota": 2,
            "mexico_city": 2,
            "cairo": 1,
        }


class TestTheMutationIntensifies:
    def test_each_city_with_exactly_two_purple_cubes_takes_a_third(self):
        purple = cubes_of("purple", paris=1, essen=2, lima=2, cairo=3)
        game = turning_up(
            "the_mutation_intensifies", cubes=together(purple, cubes_of("red", paris=1, tokyo=2))
        )
        assert cubes(game, "purple") == {"paris": 1, "essen": 3, "lima": 3, "cairo": 3}
        assert (cubes(game, "red"), outbreaks(game)) == ({"paris": 1, "tokyo": 2}, 0)
        assert pile(game, "infection_discard") == set()


@pytest.mark.parametrize("event", MUTATION_EVENTS)
class TestEveryMutationEvent:
    def test_it_is_discarded_and_not_replaced_and_is_no_epidemic(self, event):
        game = turning_up(event)
        assert (hand(game), pile(game, "player_discard")) == ({"tokyo"}, {event})
        assert game.position()["infection_marker"] == 0

    def test_it_does_nothing_once_purple_is_eradicated(self, event):
        game = turning_up(event, diseases=GONE)
        assert (board(game), pile(game, "infection_discard")) == ({}, set())

    def test_the_contingency_planner_cannot_take_it(self, event):
        assert_refused(mutation(player("contingency_planner"), player_discard=[event]), "retrieve")


class TestOrderOfDrawnCards:
    @pytest.mark.parametrize("step", [1, -1])
    def test_a_mutation_event_goes_before_an_epidemic(self, step):
        game = turning_up(*["epidemic", "the_mutation_threatens"][::step])
        assert board(game) == {"paris": {"purple": 3}, "lima": {"yellow": 3}}
        assert set(game.position()["infection_deck"][:2]) == {"paris", "lima"}

    @pytest.mark.parametrize(
        ("first", "expected"),
        [("the_mutation_spreads", 3), ("the_mutation_intensifies", 2)],
    )
    def test_whoever_draws_two_chooses_their_order(self, first, expected):
        game = turning_up(*MUTATION_EVENTS[1:], cubes=cubes_of("purple", paris=1))
        assert choices(game) == {f"resolve {event}" for event in MUTATION_EVENTS[1:]}
        play(game, f"player_0: resolve {first}")
        assert cubes(game, "purple") == {"paris": expected, "lima": 1, "cairo": 1}
        assert pile(game, "player_discard") == set(MUTATION_EVENTS[1:])

    def test_no_window_opens_between_a_mutation_event_and_the_card_drawn_with_it(self):
        holder = player(hand=["airlift"])
        game = turning_up("the_mutation_threatens", "epidemic", seat=holder)
        assert set(board(game)) == {"paris", "lima"}
        game = turning_up(*MUTATION_EVENTS[:2], seat=holder)
        assert len(cubes(play(game, "resolve the_mutation_threatens"), "purple")) == 4

    def test_the_hand_limit_comes_after_it(self):
        game = turning_up("the_mutation_threatens", seat=player(hand=RED[:7]))
        assert (prompt(game), cubes(game, "purple")) == (("player_0", "hand_limit"), {"paris": 3})
