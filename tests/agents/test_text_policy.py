"""A policy that reads and answers in words. A function stands in for the language model."""

import json
import re
import zlib

import gymnasium
import pytest
from numpy.random import default_rng

from pandemic_agents import evaluate
from pandemic_env import Batch, IllegalMoveError, OptionError, TextPolicy
from pandemic_env.envs.side_batch import SideBatch
from pandemic_env.policies import random_actions
from support.games import game_at, player


def any_listed_move(prompt):
    """It knows nothing but the prompt, so it can play only if the moves are there."""
    moves = re.findall(r"\[\d+\] (\w+(?: \w+)*)", prompt.rpartition("## You are")[2])
    return f"Let me think.\nMove: {moves[zlib.crc32(prompt.encode()) % len(moves)]}\n"


READER = TextPolicy(any_listed_move, retries=0, rules=False)
MUMBLER = TextPolicy(lambda prompt: "I would cure everything.")


class Scripted:
    def __init__(self, *replies):
        self.replies, self.prompts = list(replies), []

    def __call__(self, prompt):
        self.prompts.append(prompt)
        return self.replies.pop(0)


def run(game, policy, decisions):
    seat = policy.start("player_0", 0)
    for _ in range(decisions):
        game.apply(seat(game.view("player_0", news=True)))
    return [move for _, move in game.replay().moves]


@pytest.mark.parametrize(
    "flags",
    [
        "--preset bioterrorist --opponent test_text_policy:READER",
        "--preset team --opponent test_text_policy:READER",
        "--preset solo --set challenges=[lab]",
        "--set game=dice --preset hot_zones",
    ],
)
def test_it_plays_whole_games_through_evaluate(flags, command, tmp_path):
    agent = ["--agent", "test_text_policy:READER", "--games", 1, "--workers", 1]
    code, _, errors = command("evaluate", *flags.split(), *agent, "--json", "out.json")
    assert code == 0, errors
    results = json.loads((tmp_path / "out.json").read_text())
    assert (results["games"], results["failed"]) == (1, 0)


def test_every_runner_gives_it_the_news():
    def gymnasium_game(policy):
        env = gymnasium.make("pandemic/Board-v0", players=2, policies={"player_1": policy})
        env.reset(seed=1)
        while not env.step(env.unwrapped.action_masks().argmax())[2]:
            pass

    def batched_games(policy):
        games = SideBatch(Batch(size=1, seed=0, players=2), policies={"player_1": policy}, seed=0)
        masks = games.reset()[1]
        for _ in range(30):
            masks = games.step(random_actions(masks, default_rng(0)))[1]

    def evaluation(policy):
        evaluate("random", players=2, games=1, seats={"player_1": policy})

    for runner in (gymnasium_game, batched_games, evaluation):
        prompts = []
        runner(TextPolicy(lambda prompt, kept=prompts: kept.append(prompt) or "1", rules=False))
        assert re.search(r"## Since your last move\n[^#]*begins a turn", prompts[0])


def test_a_move_given_whole_is_asked_for_once_and_told_back_in_the_next_prompt():
    ask = Scripted("event airlift player_1 tokyo", "drive miami")
    moves = run(game_at(player(hand=["airlift"])), TextPolicy(ask), 4)
    assert moves == ["event airlift player_1 tokyo", "drive miami"]
    assert "your last move\nplayer_0: event airlift player_1 tokyo\n\n" in ask.prompts[1]


def test_a_forecast_shows_its_cards_before_they_are_ordered():
    order = "taipei osaka manila jakarta sydney seoul"
    ask = Scripted("event forecast", order)
    game = game_at(player(hand=["forecast"]))
    run(game, TextPolicy(ask, rules=False), 6)
    assert "] taipei" in ask.prompts[1] and "] taipei" not in ask.prompts[0]
    assert game.position()["infection_deck"][:6] == order.split()


def test_a_wrong_reply_is_asked_again_with_the_reason():
    ask = Scripted("drive chikago", "", "Final answer: **drive chicago**\n```")
    assert run(game_at(), TextPolicy(ask), 1) == ["drive chicago"]
    assert ask.prompts[1].startswith(ask.prompts[0])
    assert "did you mean 'drive chicago'?" in ask.prompts[1]


def test_after_its_retries_it_falls_back_or_raises():
    ask = Scripted("no", "no", "no")
    with pytest.raises(IllegalMoveError, match="no legal move in 2 replies"):
        run(game_at(), TextPolicy(ask, retries=1), 1)
    last = TextPolicy(ask, retries=0, fallback=lambda view: view.legal_actions()[-1])
    assert run(game_at(), last, 1) == ["drive miami"]
    assert ask.replies == []


def test_a_model_that_never_gives_a_move_fails_its_game_in_an_evaluation(command, tmp_path):
    agent = ["--agent", "test_text_policy:MUMBLER", "--games", 1, "--workers", 1]
    _, output, errors = command("evaluate", *agent, "--json", "out.json")
    assert json.loads((tmp_path / "out.json").read_text())["failed"] == 1
    assert "no legal move in 4 replies" in " ".join((output + errors).split())


def test_bad_arguments_are_named():
    with pytest.raises(OptionError, match="ask must map a prompt"):
        TextPolicy("gpt2")
    with pytest.raises(OptionError, match="retries must be a whole number"):
        TextPolicy(str, retries=-1)
    with pytest.raises(TypeError, match="ask must return the reply as a string, not 3"):
        run(game_at(), TextPolicy(lambda prompt: 3), 1)
