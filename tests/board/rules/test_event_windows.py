"""When Events may be played, and who is asked."""

import pytest

from support.board import BASE_EVENTS, RED
from support.games import (
    actions_left,
    assert_refused,
    choices,
    cubes,
    cubes_of,
    game_at,
    hand,
    pile,
    play,
    player,
    prompt,
)

# Player 0's turn, as far as each moment: actions left, cards in hand, Epidemics, discards.
BETWEEN_ACTIONS = [(3, 7, 0, 1), (2, 7, 0, 1), (1, 7, 0, 1)]
BEFORE_DRAW = (0, 7, 0, 1)


def where(game):
    position = game.position()
    cards = len(position["players"][0]["hand"])
    marker, discards = position["infection_marker"], len(position["infection_discard"])
    return position["actions_left"], cards, marker, discards


def moments_offered(event, drawn, holder=1, **options):
    """Play player 0's turn with four drives and no Event, and list where the Event was offered."""
    hands = [RED[:7], [], []]
    hands[holder] = [event, *hands[holder][1:]]
    game = game_at(
        *[player(hand=cards) for cards in hands],
        player_deck=drawn,
        infection_discard=["lagos"],
        infection_bottom=["santiago", "osaka"],
        **options,
    )
    moments = []
    while game.turns == 1:
        if f"event {event}" in choices(game):
            moments.append(where(game))
        moves = {
            "window": "pass",
            "hand_limit": max(choices(game, "discard") - {f"discard {event}"}, default=""),
        }
        game.play(moves.get(prompt(game)[1]) or min(choices(game, "drive")))
    return moments


@pytest.mark.parametrize("event", BASE_EVENTS)
@pytest.mark.parametrize("holder", [0, 1, 2])
def test_an_event_is_offered_once_at_each_moment_of_a_plain_turn(event, holder):
    first_action = [(4, 7, 0, 1)] if holder == 0 else []
    before_each_discard = [(0, 9, 0, 1), (0, 8, 0, 1)]
    before_each_infection_card = [(0, 7, 0, 1), (0, 7, 0, 2)]
    assert moments_offered(event, ["lima", "cairo"], holder) == [
        *first_action,
        *BETWEEN_ACTIONS,
        BEFORE_DRAW,
        *before_each_discard,
        *before_each_infection_card,
    ]


@pytest.mark.parametrize("event", BASE_EVENTS[:4])
def test_events_wait_for_the_whole_of_an_epidemic_but_fit_between_two(event):
    between_epidemics, before_infections, between_infections = (
        (0, 7, 1, 0),
        (0, 7, 2, 0),
        (0, 7, 2, 1),
    )
    after_the_draw = moments_offered(event, ["epidemic", "epidemic"])[4:]
    assert after_the_draw == [between_epidemics, before_infections, between_infections]


def test_resilient_population_alone_fits_between_infect_and_intensify():
    in_first_epidemic, in_second, between_infections = (0, 7, 1, 2), (0, 7, 2, 1), (0, 7, 2, 1)
    after_the_draw = moments_offered("resilient_population", ["epidemic", "epidemic"])[4:]
    assert after_the_draw == [in_first_epidemic, in_second, between_infections]
    game = game_at(player(hand=BASE_EVENTS), player_deck=["epidemic"])
    assert choices(play(game, "pass"), "event") == {"event resilient_population"}


@pytest.mark.parametrize("drawn", [["airlift", "epidemic"], ["epidemic", "airlift"]])
def test_an_event_drawn_with_an_epidemic_cannot_be_played_before_it(drawn):
    game = play(game_at(player_deck=drawn, infection_bottom=["paris"]), "pass")
    assert (prompt(game), cubes(game, "blue")) == (("player_0", "window"), {"paris": 3})
    assert game.position()["infection_deck"][0] == "paris"


def test_resilient_population_drawn_with_an_epidemic_may_be_played_inside_it():
    game = game_at(player_deck=["epidemic", "resilient_population"], infection_bottom=["paris"])
    play(game, "pass", "player_0: event resilient_population paris")
    assert pile(game, "infection_removed") == {"paris"}


def test_no_event_interrupts_a_chain_reaction():
    board = cubes_of("yellow", santiago=3, lima=3)
    game = game_at(player(hand=["airlift"]), cubes=board, infection_deck=["santiago"])
    assert play(game, "pass", "pass").position()["outbreaks"] == 2


def test_no_event_interrupts_a_move_or_another_event():
    game = game_at(
        player(hand=["atlanta", "forecast", "airlift"]), player(hand=["one_quiet_night"])
    )
    for start, kind in [("charter", "charter"), ("event forecast", "forecast")]:
        begun = game.copy()
        begun.play(start, partial=True)
        assert (prompt(begun), choices(begun, "event")) == (("player_0", kind), set())


def test_others_are_asked_at_the_start_of_a_turn_and_the_active_seat_has_its_own_prompt():
    game = game_at(player(), player(hand=["airlift"]), player(hand=["forecast"]))
    play(game, "player_0: pass", "player_1: wait", "player_2: wait")
    assert (game.turns, actions_left(game), prompt(game)) == (2, 4, ("player_2", "window"))
    assert choices(game) == {"pass", "wait", "event forecast"}
    play(game, "pass")
    assert (prompt(game), choices(game, "event")) == (("player_1", "action"), {"event airlift"})


def test_a_position_starts_at_the_action_prompt_and_others_are_asked_from_then_on():
    game = game_at(player(), player(hand=["airlift"]))
    assert prompt(game) == ("player_0", "action")
    assert (prompt(play(game, "pass")), hand(game)) == (("player_1", "window"), set())


def test_holders_are_asked_in_turn_order_from_the_active_seat():
    seats = [player(hand=[event]) for event in BASE_EVENTS[:3]]
    game = game_at(*seats, player(), turn=1, actions_left=1)
    play(game, "drive miami", "player_1: pass", "player_2: pass", "player_0: pass")
    assert len(hand(game, 1)) == 3


def test_only_holders_of_something_playable_are_asked():
    game = game_at(player(), player(hand=["lima"]), player(hand=["resilient_population"]))
    assert prompt(play(game, "drive miami")) == ("player_0", "action")


def test_windows_with_no_change_between_them_merge():
    game = game_at(player(hand=["forecast"]), player(hand=["airlift"]))
    play(game, "drive miami", "player_1: pass", "player_0: pass")
    assert len(hand(game)) == 3, "nobody is asked again before the draw"


def test_a_played_event_reopens_the_window_for_those_who_passed():
    game = game_at(player(), player(hand=["airlift"]), player(hand=["government_grant"]))
    play(game, "drive miami", "player_1: pass", "player_2: event government_grant lima")
    assert prompt(game) == ("player_1", "window")


def test_a_seat_may_play_several_events_in_one_window():
    game = game_at(player(), player(hand=["airlift", "government_grant"]))
    play(
        game, "drive miami", "event government_grant lima", "player_1: event airlift player_0 lima"
    )
    assert (prompt(game), actions_left(game)) == (("player_0", "action"), 3)


class TestWait:
    def waiting(self, *others, held=(), **keys):
        game = game_at(player(hand=held), player(), player(hand=["airlift"]), *others, **keys)
        return play(game, "drive miami", "player_2: wait")

    def test_it_passes_until_the_next_turn_if_nothing_happens(self):
        game = play(self.waiting(), "player_0: drive bogota", "player_0: pass")
        assert (game.turns, prompt(game)) == (2, ("player_2", "window"))

    def test_an_epidemic_ends_it(self):
        game = play(self.waiting(player_deck=["epidemic"]), "pass")
        assert (game.turns, prompt(game)) == (1, ("player_2", "window"))

    def test_an_outbreak_ends_it(self):
        game = play(self.waiting(cubes=cubes_of("blue", paris=3), infection_deck=["paris"]), "pass")
        assert (prompt(game), pile(game, "infection_discard")) == (
            ("player_2", "window"),
            {"paris"},
        )

    def test_a_cure_ends_it(self):
        game = play(self.waiting(held=RED[:5], stations=["miami"]), "cure red")
        assert prompt(game) == ("player_2", "window")

    def test_another_event_ends_it(self):
        game = play(self.waiting(held=["one_quiet_night"]), "event one_quiet_night")
        assert prompt(game) == ("player_2", "window")

    def test_it_does_not_bind_the_next_holder_of_the_card(self):
        planner = player("contingency_planner", hand=["atlanta"])
        game = game_at(
            planner, player(hand=[*RED[:6], "one_quiet_night"]), cubes=cubes_of("blue", atlanta=1)
        )
        play(game, "treat blue", "player_1: wait", "give atlanta", "discard one_quiet_night")
        play(game, "retrieve one_quiet_night", "pass")
        assert (game.turns, prompt(game)) == (1, ("player_0", "window"))

    def test_it_is_not_an_action(self):
        assert_refused(game_at(player(hand=["airlift"])), "wait")


class TestKeyWindows:
    def offered(self, event, drawn=("epidemic", "lima"), holder=1):
        return moments_offered(event, list(drawn), holder, event_windows="key")

    @pytest.mark.parametrize("event", ["forecast", "one_quiet_night"])
    def test_forecast_and_one_quiet_night_come_just_before_the_infections(self, event):
        assert self.offered(event) == [(0, 7, 1, 0)]

    def test_resilient_population_comes_just_before_intensify(self):
        assert self.offered("resilient_population") == [(0, 8, 1, 2)]
        assert self.offered("resilient_population", ["lima", "cairo"]) == []

    @pytest.mark.parametrize("event", ["airlift", "government_grant"])
    def test_airlift_and_government_grant_come_with_own_actions_or_as_a_turn_starts(self, event):
        assert self.offered(event, holder=0)[:4] == [(4, 7, 0, 1), *BETWEEN_ACTIONS]
        assert self.offered(event) == []
        game = play(game_at(player(hand=[event]), event_windows="key"), "pass")
        assert (game.turns, prompt(game), actions_left(game)) == (2, ("player_0", "window"), 4)

    @pytest.mark.parametrize("event", BASE_EVENTS)
    def test_any_event_is_still_a_way_down_to_the_hand_limit(self, event):
        assert (0, 9, 0, 1) in self.offered(event, ["lima", "cairo"], holder=0)
