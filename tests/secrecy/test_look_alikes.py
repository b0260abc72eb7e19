"""Pairs of short games that random twins would seldom meet, and that one seat can't tell apart."""

import pytest

from support.board import BLUE, YELLOW
from support.games import choices, game_at, play, player, prompt

SAMPLE = "isolated_disease_sample_blue"
# A card of a hidden hand, and the one that is in the deck instead.
CITY_OR_EVENT = [("paris", "emergency_response"), ("emergency_response", "paris")]


def assert_alike(games, agent="player_0"):
    one, other = games
    assert one.position() != other.position()
    assert one.log(agent) == other.log(agent)
    assert one.view(agent).text() == other.view(agent).text()
    assert one.view(agent).key() == other.view(agent).key()


def after_a_hidden_forecast(watcher, challenge, top):
    """Six cards are reordered: a purple one from the upper layer, and perhaps the lower one's."""
    first, second = f"{challenge}_1", f"{challenge}_2"
    lower = [second, "milan"] if second in top else ["milan", second]
    deck = [first, "paris", "essen", "lima", "cairo", *lower, "lagos"]
    keys = {"infection_deck": deck, "infection_layers": [3, 5], "effects": ["one_quiet_night"]}
    keys |= {"turn": 1, "hands": "private", "challenges": [challenge]}
    game = game_at(watcher, player(hand=["forecast"]), **keys)
    rest = [card for card in deck[:6] if card not in top]
    return play(game, f"event forecast {' '.join([*top, *rest])}", "pass")


@pytest.mark.parametrize("challenge", ["mutation", "superbug"])
def test_a_peek_does_not_show_which_purple_card_it_is(challenge):
    """The lower layer's card on top would show that both are among the six."""
    tops = [[f"{challenge}_{number}", "lima"] for number in (1, 2)]
    games = [after_a_hidden_forecast(player("troubleshooter"), challenge, top) for top in tops]
    assert prompt(games[0]) == ("player_0", "action")
    assert_alike(games)


def test_a_peek_at_one_shuffled_layer_calls_the_upper_purple_card_the_first():
    games = []
    for upper, lower in [("superbug_1", "superbug_2"), ("superbug_2", "superbug_1")]:
        keys = {"infection_deck": [upper, "lima", lower], "infection_layers": [3]}
        game = game_at(player(hand=["infection_rumor"]), challenges=["superbug"], **keys)
        games.append(play(game, "pass", "event infection_rumor"))
    assert choices(games[0]) == choices(games[1]) == {"superbug_1", "lima"}
    assert games[0].view("player_0").key() == games[1].view("player_0").key()


def test_a_hidden_rumor_does_not_show_where_its_card_lay():
    games = []
    for top in (["paris", "lima", "essen"], ["lima", "essen", "paris"]):
        keys = {"infection_deck": top, "infection_marker": 3, "turn": 1, "hands": "private"}
        game = game_at(player(), player(hand=["infection_rumor"]), player_deck=YELLOW[:2], **keys)
        games.append(play(game, "pass", "event infection_rumor paris"))
    assert games[0].log("player_0") == games[1].log("player_0")
    assert games[0].view("player_0").key() == games[1].view("player_0").key()


def test_a_hidden_plan_does_not_show_whether_its_last_picks_were_forced():
    games = []
    for deck, order in [
        (["epidemic", "epidemic", "epidemic", "lima", "paris", "essen", "milan"], "lima"),
        (["lima", "paris", "essen", "milan", *["epidemic"] * 3], "milan lima essen paris"),
    ]:
        game = game_at(
            player(), player(hand=["resource_planning"]), player_deck=deck, hands="private"
        )
        games.append(play(game, "drive miami", f"player_1: event resource_planning {order}"))
    assert prompt(games[0]) == ("player_0", "action")
    assert_alike(games)


def test_declining_a_sample_delivery_looks_like_having_no_city_card():
    games = []
    for (card, other), answers in zip(CITY_OR_EVENT, [["player_1: done"], []], strict=True):
        hands = player(hand=["sample_delivery"]), player(hand=[card])
        game = game_at(*hands, hands="private", player_deck=[other])
        games.append(play(game, "event sample_delivery player_1", *answers))
    assert_alike(games)


@pytest.mark.parametrize(
    ("watcher", "passes", "offer"),
    [
        (player("first_responder"), [], "first_response"),
        (player(hand=["airlift"]), ["player_0: pass"], "event airlift"),
    ],
)
def test_the_window_after_an_epidemic_does_not_show_who_else_was_asked(watcher, passes, offer):
    games = []
    for (card, other), answers in zip(CITY_OR_EVENT, [[], ["player_1: pass"]], strict=True):
        keys = {"player_deck": ["epidemic", "lima", other], "turn": 1, "hands": "private"}
        game = game_at(watcher, player(hand=[card]), **keys)
        games.append(play(game, "player_1: pass", *passes, *answers))
    assert choices(games[0]) == {"pass", "wait", offer}
    assert_alike(games)


def test_a_refusal_of_a_sample_looks_like_not_having_it():
    games = []
    for card, answers in [(SAMPLE, ["player_1: refuse"]), ("regional_response_team_red", [])]:
        game = game_at(player(), player(hand=[card]), hands="private", challenges=["superbug"])
        games.append(play(game, f"take {SAMPLE} player_1", *answers))
    assert_alike(games)


def test_a_cure_with_a_sample_does_not_show_a_spare_card():
    games = []
    for other_card, order in [(BLUE[4], [SAMPLE, *BLUE[3::-1]]), ("tokyo", [])]:
        curer = player(hand=[*BLUE[:4], SAMPLE, other_card])
        game = game_at(player(), curer, turn=1, hands="private", challenges=["superbug"])
        games.append(play(game, " ".join(["cure blue", *order])))
    assert_alike(games)


def test_the_pharmacist_does_not_show_whether_she_had_another_card_to_show():
    games = []
    for other_card in ("paris", "tokyo"):
        keys = {"cubes": {"paris": {"blue": 2}}, "hands": "private", "challenges": ["superbug"]}
        game = game_at(player(), player("pharmacist", hand=[SAMPLE, other_card]), turn=1, **keys)
        games.append(play(game, f"prescribe {SAMPLE} paris"))
    assert_alike(games)
    worlds = (games[0].view("player_0").sample_world(seed) for seed in range(20))
    assert all(SAMPLE in world.position()["players"][1]["hand"] for world in worlds)


def test_limited_options_shows_only_the_cards_that_go():
    games = []
    for card, other in CITY_OR_EVENT:
        keys = {"player_deck": ["limited_options", "cairo", other], "hands": "private"}
        holder = player(hand=[*YELLOW[:5], card, "tokyo"])
        game = game_at(player(), holder, challenges=["emergency_events"], **keys)
        games.append(play(game, "player_0: pass", "player_1: discard tokyo"))
    assert_alike(games)


def test_passing_over_the_return_of_a_dose_does_not_show_or_bind_another_seat():
    views = []
    for answer in ("pass", "wait"):
        keys = {"superbug": {"factories": {"lima": 21}}, "diseases": {"purple": "cured"}}
        keys |= {"cubes": {"tokyo": {"purple": 1}}, "hands": "private", "challenges": ["superbug"]}
        game = game_at(player(), player(doses=1), player(doses=1), **keys)
        play(game, "drive miami", f"player_1: {answer}")
        views.append(game.view("player_2"))
    assert views[0].key() == views[1].key()
    assert views[0].prompt == "window"
