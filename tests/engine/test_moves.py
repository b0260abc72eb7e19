"""Moves in words and as ids: spellings, errors, and that a refusal changes nothing."""

from random import Random

import numpy as np
import pytest

from pandemic_env import IllegalMoveError, OptionError, layout
from support.board import BASE_EVENTS, BLUE, CITIES, COLOURS
from support.games import (
    apply_words,
    assert_refused,
    choices,
    city_of,
    diseases,
    game_at,
    hand,
    play,
    player,
    prompt,
    seen,
    snapshot,
)
from support.playouts import late_game, prompts_of


def busy_game():
    return game_at(player("medic", hand=[*BLUE[:6], "airlift"]), player(), player())


@pytest.mark.parametrize(
    ("typed", "city"),
    [
        ("São Paulo", "sao_paulo"),
        ("Sa\u0303o Paulo", "sao_paulo"),
        ("New York", "new_york"),
        ("  NEW-YORK\r\n", "new_york"),
        ("new\u00a0york", "new_york"),
        ("St. Petersburg", "st_petersburg"),
        ("Saint Petersburg", "st_petersburg"),
        ("Ho Chi Minh City", "ho_chi_minh_city"),
        ("Bogotá", "bogota"),
        ("Montréal", "montreal"),
    ],
)
def test_a_city_may_be_typed_as_people_write_it(typed, city):
    assert city_of(play(busy_game(), f"Charter {typed}")) == city


def test_events_seats_and_lists_may_be_typed_as_people_write_them():
    assert city_of(play(busy_game(), "Event Airlift, Player 1, Lima"), 1) == "lima"
    game = play(busy_game(), "cure Blue (Milan, Essen, London, Madrid, Chicago)")
    assert hand(game) == {"atlanta", "airlift"}


def test_what_has_only_one_choice_may_be_left_out_or_spelt_out():
    for move in ["cure", "cure blue", "cure blue madrid", f"cure blue {' '.join(BLUE[4::-1])}"]:
        assert diseases(play(game_at(player(hand=BLUE[:5])), move)) == {"blue": "eradicated"}
    for move in ["give", "give atlanta", "give atlanta player_1"]:
        assert hand(play(game_at(player(hand=BLUE[:2]), player()), move), 1) == {"atlanta"}


@pytest.mark.parametrize(
    ("move", "cause"),
    [
        ("drive chicagoo", "did you mean 'drive chicago'"),
        ("drvie chicago", "did you mean 'drive chicago'"),
        ("event airlfit player_1 lima", "did you mean 'event airlift'"),
        ("event airlift player_1 limma", "did you mean 'lima'"),
        ("event airlift player_4 lima", "player"),
        ("drive paris", "a link"),
        ("direct lima", "card"),
        ("treat blue", "a cube"),
        ("event forecast", "that card"),
        ("drive", "drive chicago"),
        ("charter", "unfinished"),
        ("event airlift player_1", "unfinished"),
        ("cure blue atlanta chicago essen london", "unfinished"),
        ("cure blue atlanta chicago essen london paris", "paris"),
        ("drive chicago drive atlanta", "to spare"),
        ("pass pass", "to spare"),
        ("xyzzy", "choose from"),
        ("", "some words"),
        ("?!", "some words"),
        (None, "some words"),
        (3, "some words"),
    ],
)
def test_a_bad_move_is_refused_whole_with_its_cause(move, cause):
    assert_refused(busy_game(), move, cause)


def test_a_refusal_of_a_huge_move_is_short():
    with pytest.raises(IllegalMoveError) as refusal:
        busy_game().play("drive " + "chicago" * 10_000)
    assert len(str(refusal.value)) < 600


def test_words_and_ids_can_finish_each_others_moves():
    whole = play(busy_game(), "event airlift player_2 lima")
    by_ids = apply_words(busy_game(), "event airlift", "player_2", "lima")
    mixed = play(apply_words(busy_game(), "event airlift"), "player_2 lima")
    assert snapshot(whole) == snapshot(by_ids) == snapshot(mixed)
    assert whole.log() == by_ids.log() == mixed.log()


def test_common_moves_take_one_id_and_forecast_five_picks():
    assert {"drive miami", "direct essen"} <= choices(busy_game())
    game = apply_words(game_at(player(hand=["forecast"]), infection_deck=BLUE), "event forecast")
    assert prompt(apply_words(game, *BLUE[:5])) == ("player_0", "action")
    assert layout().actions < 512


def test_the_picks_so_far_show_in_the_choosers_observation():
    tensors = seen(apply_words(busy_game(), "cure", "essen", "milan"), "player_0")
    assert [CITIES[card] for card in np.flatnonzero(tensors["picked_cards"])] == ["essen", "milan"]
    assert tensors["picked_colour"].tolist() == [1, 0, 0, 0, 0]
    tensors = seen(apply_words(busy_game(), "event airlift", "player_2"), "player_0")
    assert np.flatnonzero(tensors["picked_seat"]).tolist() == [2]


@pytest.mark.parametrize("action", [-1, 10**6, 2**80, 1.0, "0", None, [0], np.array([0, 1])])
def test_what_is_no_action_id_is_refused(action):
    game = busy_game()
    before = snapshot(game)
    with pytest.raises(IllegalMoveError, match="action"):
        game.apply(action)
    assert snapshot(game) == before


@pytest.mark.parametrize("kind", [np.int64, np.uint8, np.array])
def test_numpy_integers_are_action_ids(kind):
    game = game_at()
    game.apply(kind(game.legal_actions()[1]))
    assert city_of(game) == "chicago"


def test_every_id_that_is_not_offered_is_refused_and_changes_nothing():
    random, kinds = Random(0), set()
    for _ in range(10):
        for game in prompts_of(late_game(random, hands="private"), random):
            kind = game.agent and prompt(game)[1]
            if kind not in kinds:
                kinds.add(kind)
                before = snapshot(game), game.log()
                for action in set(range(layout().actions)) - set(game.legal_actions()):
                    with pytest.raises(IllegalMoveError):
                        game.apply(action)
                assert (snapshot(game), game.log()) == before
    assert len(kinds) > 8


@pytest.mark.parametrize("method", ["view", "observe", "mask", "text", "log"])
def test_an_unknown_agent_is_refused_with_the_nearest(method):
    with pytest.raises(OptionError, match="did you mean 'player_1'"):
        getattr(game_at(), method)("playr_1")


WORDS = [*CITIES[::4], *COLOURS, *BASE_EVENTS, "player_0", "player_9", "to", "any", "event", "pass"]
WORDS += ["", "_", "0", "-1", "{seat}", "%s", "\0", "\ud800", "東京", "💉", "x" * 300, "purple"]


def test_junk_is_played_or_refused_whole():
    random, played, refused = Random(1), 0, 0
    for _ in range(6):
        for game in prompts_of(late_game(random), random):
            start = random.choice([*sorted(choices(game)), ""]) if game.agent else ""
            move = " ".join([start, *random.choices(WORDS, k=random.randrange(3))])
            trial = game.copy()
            try:
                trial.play(move)
                played += 1
                assert snapshot(trial.replay().final_game()) == snapshot(trial)
            except IllegalMoveError:
                refused += 1
                assert snapshot(trial) == snapshot(game)
    assert min(played, refused) > 40
