from support.board import RED
from support.games import (
    actions_left,
    assert_refused,
    choices,
    cubes,
    game_at,
    hand,
    pile,
    play,
    player,
    prompt,
)


def after_drawing(held, drawn=("lima", "cairo"), **keys):
    game = play(game_at(player(hand=held), player_deck=list(drawn), **keys), "pass")
    assert prompt(game) == ("player_0", "hand_limit")
    return game


def test_seven_cards_may_be_kept():
    game = play(game_at(player(hand=RED[:5])), "pass")
    assert (len(hand(game)), prompt(game)) == (7, ("player_1", "action"))


def test_both_cards_are_drawn_before_any_discard_and_any_card_may_go():
    game = after_drawing(RED[:7])
    assert choices(game) == {f"discard {card}" for card in [*RED[:7], "lima", "cairo"]}
    play(game, "player_0: discard cairo", "player_0: discard bangkok")
    assert (pile(game, "player_discard"), len(hand(game))) == ({"cairo", "bangkok"}, 7)
    assert prompt(game) == ("player_1", "action")


def test_the_discard_comes_after_an_epidemic_and_before_the_infections():
    game = after_drawing(RED[:7], ["lima", "epidemic"], infection_bottom=["paris"])
    assert (cubes(game, "blue"), game.position()["infection_deck"][0]) == ({"paris": 3}, "paris")
    assert pile(game, "infection_discard") == set()


def test_a_player_over_the_limit_can_do_nothing_else():
    game = after_drawing(RED[:7])
    for move in ["pass", "wait", "cure red", "drive chicago", "discard paris"]:
        assert_refused(game, move)


def test_a_player_within_the_limit_cannot_discard():
    assert_refused(game_at(player(hand=RED[:7])), "discard bangkok")


def test_with_eight_cards_an_event_may_be_played_or_discarded_or_kept():
    game = after_drawing([*RED[:5], "one_quiet_night"])
    assert {"event one_quiet_night", "discard one_quiet_night", "discard lima"} <= choices(game)
    played = play(game.copy(), "event one_quiet_night")
    assert (len(hand(played)), played.position()["cubes"]) == (7, {})
    discarded = play(game.copy(), "discard one_quiet_night")
    assert pile(discarded, "player_discard") == {"one_quiet_night"}
    assert len(discarded.position()["cubes"]) == 2
    assert "one_quiet_night" in hand(play(game, "discard lima"))


def test_an_event_just_drawn_is_a_way_down():
    game = after_drawing(RED[:7], ["airlift", "lima"])
    play(game, "event airlift player_0 paris")
    assert (prompt(game), len(hand(game))) == (("player_0", "hand_limit"), 8)


def test_an_event_with_nothing_to_affect_can_only_be_discarded():
    game = after_drawing([*RED[:5], "resilient_population"])
    assert choices(game, "event") == set()
    assert "discard resilient_population" in choices(game)


def test_a_player_given_an_eighth_card_discards_at_once():
    game = play(game_at(player(hand=["atlanta"]), player(hand=RED[:7])), "give atlanta player_1")
    assert prompt(game) == ("player_1", "hand_limit")
    play(game, "discard atlanta")
    assert (prompt(game), actions_left(game)) == (("player_0", "action"), 3)


def test_an_eighth_card_taken_with_the_last_action_is_settled_before_the_draw():
    game = game_at(player(hand=RED[:7]), player(hand=["atlanta"]), actions_left=1)
    assert len(hand(play(game, "take atlanta player_1"))) == 8
    assert len(hand(play(game, "discard bangkok"))) == 9


def test_others_may_play_events_before_a_discard():
    game = game_at(player(hand=RED[:6]), player(hand=["forecast"]))
    play(game, "player_0: pass", "player_1: pass")
    assert (prompt(game), len(hand(game))) == (("player_1", "window"), 8)
    assert prompt(play(game, "pass")) == ("player_0", "hand_limit")
