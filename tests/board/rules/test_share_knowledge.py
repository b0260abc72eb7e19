from support.board import RED
from support.games import (
    actions_left,
    apply_words,
    assert_refused,
    choices,
    game_at,
    hand,
    pass_until_turn,
    pile,
    play,
    player,
    prompt,
    seen,
)


def meeting(mine=(), theirs=(), their_role=None, **keys):
    return game_at(player(None, "paris", mine), player(their_role, "paris", theirs), **keys)


def test_a_given_card_lands_in_the_other_hand_and_nowhere_else():
    game = play(meeting(mine=["paris", "lima"]), "give paris player_1")
    assert (hand(game, 0), hand(game, 1)) == ({"lima"}, {"paris"})
    assert (pile(game, "player_discard"), actions_left(game)) == (set(), 3)


def test_a_taken_card_lands_in_the_takers_hand_and_nowhere_else():
    game = play(meeting(theirs=["paris", "lima"]), "take paris player_1")
    assert (hand(game, 0), hand(game, 1)) == ({"paris"}, {"lima"})
    assert (pile(game, "player_discard"), actions_left(game)) == (set(), 3)


def test_only_the_card_of_the_shared_city_may_pass():
    assert_refused(meeting(mine=["paris", "lima"]), "give lima player_1")
    assert_refused(meeting(theirs=["paris", "lima"]), "take lima player_1")


def test_both_pawns_must_be_in_that_city():
    assert_refused(game_at(player(None, "paris", ["paris"]), player(None, "essen")), "give")
    assert_refused(game_at(player(None, "paris"), player(None, "essen", ["paris"])), "take")
    assert_refused(game_at(player(None, "paris"), player(None, "essen", ["essen"])), "take")


def test_the_giver_picks_among_the_players_there():
    game = game_at(player(hand=["atlanta"]), player(), player(city="lima"), player())
    assert_refused(game, "give atlanta player_2")
    assert_refused(game, "give atlanta player_0")
    assert hand(play(game, "give atlanta player_3"), 3) == {"atlanta"}


def test_permission_is_implied_within_a_side():
    assert prompt(play(meeting(theirs=["paris"]), "take paris player_1")) == ("player_0", "action")
    game = meeting(mine=["paris"], hands="private")
    assert prompt(play(game, "give paris player_1")) == ("player_0", "action")


def test_hands_are_open_by_default_at_every_difficulty():
    for epidemics in (4, 5, 6):
        game = meeting(theirs=["lima", "airlift"], epidemics=epidemics)
        assert "lima, airlift" in game.text("player_0")
        assert seen(game, "player_0")["hands"][1].sum() == 1


def test_a_private_hand_shows_only_its_size():
    game = meeting(theirs=["lima", "airlift"], hands="private")
    tensors = seen(game, "player_0")
    assert tensors["hand_sizes"][1] == 2
    assert not any(tensors[name][1].any() for name in ("hands", "events", "hand_colours"))
    assert seen(game, "player_1")["hands"][0].sum() == 1


def test_a_card_that_passed_in_plain_sight_is_remembered_until_it_is_spent():
    game = game_at(player(hand=["atlanta"]), player(), player(), hands="private")
    play(game, "give atlanta player_1", "pass")
    assert seen(game, "player_2")["hands"][2].sum() == 1
    play(game, "player_1: charter lima")
    assert seen(game, "player_2")["hands"][2].sum() == 0


def test_taking_from_a_hidden_hand_is_a_request_that_the_holder_answers():
    game = play(meeting(theirs=["paris"], hands="private"), "take paris player_1")
    assert (prompt(game), choices(game)) == (("player_1", "request"), {"accept", "refuse"})
    play(game, "accept")
    assert (hand(game, 0), hand(game, 1), actions_left(game)) == ({"paris"}, set(), 3)


def test_a_request_is_offered_whether_or_not_the_card_is_there():
    game = play(meeting(theirs=["lima"], hands="private"), "take paris player_1")
    assert (prompt(game), actions_left(game), hand(game)) == (("player_0", "action"), 4, set())


def test_a_refusal_is_free_and_bars_that_request_for_the_turn():
    game = play(meeting(theirs=["paris"], hands="private"), "take paris player_1", "refuse")
    assert (actions_left(game), hand(game, 1)) == (4, {"paris"})
    assert_refused(game, "take paris player_1")
    play(pass_until_turn(game, 3), "player_0: take paris player_1", "player_1: accept")
    assert "paris" in hand(game)


def test_no_request_is_offered_for_a_card_known_to_be_elsewhere():
    assert_refused(meeting(theirs=["lima"], player_discard=["paris"], hands="private"), "take")
    assert_refused(meeting(mine=["paris"], theirs=["lima"], hands="private"), "take")
    assert_refused(meeting(theirs=[], hands="private"), "take")


def test_a_refusal_by_one_seat_leaves_the_others_to_ask():
    game = game_at(player(), player(hand=["lima"]), player(hand=["atlanta"]), hands="private")
    play(game, "take atlanta player_1", "take atlanta player_2", "player_2: accept")
    assert hand(game) == {"atlanta"}


def test_a_researcher_with_a_hidden_hand_can_be_asked_for_a_card_of_her_choice():
    game = meeting(theirs=["lima", "cairo"], their_role="researcher", hands="private")
    assert len(choices(apply_words(game.copy(), "take"))) == 48 + 1
    play(game, "take any player_1")
    assert choices(game) == {"refuse", "give lima", "give cairo"}
    play(game, "player_1: give cairo")
    assert (hand(game), actions_left(game)) == ({"cairo"}, 3)


def test_an_accepted_request_brings_the_hand_limit_at_once():
    game = meeting(mine=RED[:7], theirs=["paris"], hands="private")
    assert prompt(play(game, "take paris player_1", "accept")) == ("player_0", "hand_limit")
