"""The players win, he wins or all lose, and every face pays each side its own reward."""

import gymnasium
import numpy as np
import pytest

import pandemic_env
from pandemic_env import Batch
from pandemic_env.envs.side_batch import SideBatch
from support.board import BLUE, COLOURS
from support.games import (
    TERRORIST,
    assert_refused,
    cubes_of,
    his_turn,
    lab_at,
    last_player_cards,
    line,
    pass_until_turn,
    pile,
    play,
    player,
    terrorist,
    together,
)

PLAYERS = ("player_0", "player_1")
THREE_CURES = dict.fromkeys(COLOURS[1:], "eradicated")
OPTIONS = {"preset": "bioterrorist", "players": 3}


def players_win():
    return his_turn("cairo", [], player(hand=BLUE[:5]), diseases=THREE_CURES)


def he_wins():
    return his_turn("cairo", cubes=cubes_of("purple", lima=1), **last_player_cards([]))


def all_lose():
    return his_turn("cairo", **last_player_cards([]))


def policy(view):
    """Cure if that can be done, and else pass."""
    actions = {view.describe(action): action for action in view.legal_actions()}
    return actions.get("cure", actions["pass"])


@pytest.mark.parametrize(
    ("start", "paid"),
    [
        (players_win, {"players": 1, "bioterrorist": -1}),
        (he_wins, {"players": -1, "bioterrorist": 1}),
        (all_lose, {"players": -1, "bioterrorist": -1}),
    ],
    ids=["players_win", "he_wins", "all_lose"],
)
class TestRewards:
    def test_the_game(self, start, paid):
        game = play(start(), "pass")
        assert game.rewards == {"players": 0, "bioterrorist": 0}
        game.apply(policy(game.view("player_0")))
        assert game.rewards == game.result.returns == paid
        winners = PLAYERS * (paid["players"] > 0) + (TERRORIST,) * (paid["bioterrorist"] > 0)
        assert game.result.winners == winners

    def test_the_aec_environment(self, start, paid):
        env, twin, returns = pandemic_env.env(**OPTIONS), start(), {}
        env.reset(seed=0, options={"position": twin.position()})
        for agent in env.agent_iter():
            _, reward, over, _, _ = env.last()
            returns[agent] = returns.get(agent, 0) + reward
            action = None if over else policy(twin.view(agent))
            env.step(action)
            if not over:
                twin.apply(action)
        assert returns == dict.fromkeys(PLAYERS, paid["players"]) | {
            TERRORIST: paid["bioterrorist"]
        }

    def test_a_batch(self, start, paid):
        batch = Batch(size=2, seed=0, **OPTIONS)
        batch.load(1, start())
        for side in ("bioterrorist", "players"):
            assert Batch.SIDES[batch.sides[1]] == side
            *_, rewards, dones = batch.step([-1, policy(batch.view(1))])
        assert dones.tolist() == [False, True]
        assert rewards.tolist() == [[0] * len(Batch.SIDES), [paid.get(s, 0) for s in Batch.SIDES]]

    def test_a_side_batch(self, start, paid):
        batch = Batch(size=1, seed=0, **OPTIONS)
        side = SideBatch(batch, "bioterrorist", {"players": policy})
        side.reset()
        batch.load(0, start())
        *_, rewards, dones = side.step(np.array([policy(batch.view(0))]))
        assert (rewards.tolist(), dones.tolist()) == ([paid["bioterrorist"]], [True])

    @pytest.mark.parametrize(
        ("side", "other"), [("players", "bioterrorist"), ("bioterrorist", "players")]
    )
    def test_gymnasium(self, start, paid, side, other):
        env = gymnasium.make("pandemic/Board-v0", side=side, policies={other: policy}, **OPTIONS)
        _, info = env.reset(seed=0, options={"position": start().position()})
        _, reward, over, _, _ = env.step(policy(env.unwrapped.game.view(info["agent"])))
        assert (reward, over) == (paid[side], True)


@pytest.mark.parametrize("purple", [0, 1])
@pytest.mark.parametrize(
    ("reason", "blue", "keys"),
    [
        ("cards", {}, last_player_cards([])),
        ("outbreaks", {"paris": 3}, {"outbreaks": 7}),
        ("cubes", dict.fromkeys(BLUE[:8], 3), {}),
    ],
    ids=["cards", "outbreaks", "cubes"],
)
def test_he_wins_any_loss_with_purple_on_the_board_and_none_without(purple, reason, blue, keys):
    board = together(cubes_of("blue", **blue), cubes_of("purple", lima=purple))
    game = play(his_turn("cairo", cubes=board, infection_deck=["paris"], **keys), "pass", "pass")
    assert (game.result.reason, game.result.winners) == (reason, (TERRORIST,) * purple)


def test_he_wins_by_the_eighth_outbreak_on_his_own_turn():
    game = play(his_turn("cairo", cubes=cubes_of("purple", cairo=3), outbreaks=7), "infect_locally")
    assert (game.result.reason, game.result.winners) == ("outbreaks", (TERRORIST,))


def test_he_wins_while_captured_and_after_the_cure():
    keys = {"cubes": cubes_of("purple", lima=1), "diseases": {"purple": "cured"}}
    game = play(his_turn(None, **keys, **last_player_cards([])), "pass", "pass")
    assert game.result.winners == (TERRORIST,)


def test_he_wins_when_purple_runs_out_even_with_none_on_the_board():
    game = his_turn("cairo", [], player("field_operative", samples={"purple": 12}))
    result = play(game, "infect_locally").result
    assert (result.reason, result.winners) == ("cubes", (TERRORIST,))


def test_nobody_wins_when_another_colour_runs_out_and_all_purple_is_samples():
    operative = player("field_operative", samples={"purple": 12, "blue": 24})
    result = pass_until_turn(his_turn("cairo", [], operative, infection_deck=["paris"]), 3).result
    assert (result.reason, result.winners) == ("cubes", ())


class TestOnceHeIsOut:
    def eradicated(self, **keys):
        board = {"cubes": cubes_of("purple", atlanta=2), "diseases": {"purple": "cured"}}
        return play(his_turn("atlanta", ["lima"], **board, **keys), "pass", "treat purple")

    def test_eradicating_purple_puts_him_out_and_he_is_never_asked_again(self):
        game = self.eradicated()
        assert_refused(game, "capture")
        play(game, "player_0: pass", "player_1: pass", "player_0: pass")
        assert (game.result, game.agent, terrorist(game)["city"]) == (None, "player_1", None)

    def test_he_loses_even_if_the_players_then_lose(self):
        result = play(self.eradicated(**last_player_cards([])), "pass").result
        assert (result.winners, result.returns) == ((), {"players": -1, "bioterrorist": -1})

    def test_his_cards_leave_the_game_with_him(self):
        game = play(self.eradicated(player_deck=["epidemic"]), "pass")
        assert "lima" not in pile(game, "infection_deck") | pile(game, "infection_discard")

    def test_a_cure_in_the_medics_city_can_put_him_out_at_once(self):
        medic = player("medic", hand=BLUE[:5])
        game = play(his_turn("cairo", [], medic, cubes=cubes_of("purple", atlanta=3)), "pass")
        assert play(game, "cure purple", "pass").agent == "player_1"

    def test_a_lab_cure_with_no_purple_on_the_board_puts_him_out_at_once(self):
        ready = line(11, "purple", "cairo", "lima", purple=2, yellow=4, red=1, blue=1)
        game = lab_at(player(hand=BLUE[:3]), lines=[ready], challenges=["bioterrorist"])
        assert play(game, "cure purple", "pass").agent == "player_1"
