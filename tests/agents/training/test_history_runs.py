"""Networks and runs with the option `history`, and agents whose games have another length."""

import numpy as np
import pytest
import torch
from own_networks import Plain, tiny
from sb3_contrib import MaskablePPO

from pandemic_agents import (
    Collector,
    evaluate,
    load,
    load_network,
    paired_difference,
    run_suite,
    train,
)
from pandemic_agents.checkpoints.record import Validation
from pandemic_agents.errors import AgentError, RunError
from pandemic_agents.networks.architectures import built_in_network, default_network
from pandemic_agents.networks.history import WEIGHTS_PREFIX
from pandemic_agents.networks.policy import NetworkPolicy
from pandemic_agents.vec_env import make_vec_env
from pandemic_env import Batch, Game, layout, random_actions
from support import dice
from support.games import game_at, play, player

pytestmark = pytest.mark.usefixtures("one_thread", "no_charts")
each_game = pytest.mark.parametrize("game", ["board", "dice"])
each_architecture = pytest.mark.parametrize("architecture", [1, 2])
HUNT = {"preset": "bioterrorist", "players": 3}


def new_network(game, history, architecture=2):
    torch.manual_seed(0)
    return built_in_network(game, default_network(game, architecture), history)


def arrays(*games):
    seen = [game.observe(game.agent) for game in games]
    return [torch.tensor(np.stack([each[key] for each in seen])) for key in seen[0]]


def positions(game, history):
    batch, generator = Batch(game=game, size=8, seed=0, history=history), np.random.default_rng(0)
    observations, masks = batch.reset()
    for _ in range(10):
        observations, masks, *_ = batch.step(random_actions(masks, generator))
    return observations, masks


def two_ways_to_one_position(game):
    if game == "board":
        routes = [(f"drive {city}", "drive atlanta") for city in ("miami", "chicago")]
        return [play(game_at(player(), history=4), *route) for route in routes]
    routes = [(f"sail {region}", "sail 1") for region in (2, 6)]
    keys = {"dice": "sail sail sail", "history": 4}
    return [play(dice.dice_at(dice.player(), **keys), *route) for route in routes]


@pytest.mark.slow
@each_game
@each_architecture
def test_a_network_learns_a_choice_that_only_the_history_decides(game, architecture):
    observations, masks = arrays(*two_ways_to_one_position(game))
    observations[1, : layout(game).size] = observations[0, : layout(game).size]
    wanted = masks[0].nonzero()[-2:, 0]
    network = new_network(game, 4, architecture)
    optimiser = torch.optim.Adam(network.parameters(), 3e-3)
    for _ in range(40):
        log_probs = network(observations, masks)[0].masked_fill(masks == 0, -1e9).log_softmax(1)
        optimiser.zero_grad()
        torch.nn.functional.nll_loss(log_probs, wanted).backward()
        optimiser.step()
    # Without the history, the two chances could add up to no more than 1.
    assert log_probs.exp()[[0, 1], wanted].min() > 0.8
    unchanged = [name for name, weight in network.history.named_parameters() if not weight.any()]
    # All these moves are the viewer's, and the first board network pools only the other seats'.
    assert unchanged == (["to_seats.weight"] if (game, architecture) == ("board", 1) else [])


@each_game
@each_architecture
def test_a_history_only_adds_weights_and_at_first_changes_no_output(game, architecture):
    plain, reader = (new_network(game, history, architecture) for history in (0, 4))
    added, lost = reader.load_state_dict(plain.state_dict(), strict=False)
    assert (all(name.startswith(WEIGHTS_PREFIX) for name in added), lost) == (True, [])
    observations, masks = map(torch.tensor, positions(game, 4))
    expected = plain(observations[:, : layout(game).size].contiguous(), masks)
    torch.testing.assert_close(reader(observations, masks), expected)
    with torch.autocast("cpu", torch.bfloat16):
        assert reader(observations, masks)[1].isfinite().all()


def test_a_network_ignores_older_moves_and_refuses_too_few():
    policy = NetworkPolicy(new_network("board", 4))
    for weight in policy.network.history.parameters():
        torch.nn.init.normal_(weight)
    chosen = [policy.act_batch(*positions("board", history)).tolist() for history in (4, 9)]
    assert chosen[0] == chosen[1]
    game = Game.new(seed=0, history=2)
    with pytest.raises(AgentError, match=r"last 4 moves.*have 2: make the game with history=4"):
        policy(game.view(game.agent))


@each_game
def test_pretrained_plays_the_same_with_a_history(game):
    policy = load("pretrained")
    chosen = [policy.act_batch(*positions(game, history)).tolist() for history in (0, 4)]
    assert chosen[0] == chosen[1]


def test_the_collector_gives_a_started_game_the_batchs_history():
    game = play(game_at(player()), "drive miami")
    collector = Collector(Batch(size=2, seed=0, history=4), start=lambda: game)
    rollout = collector.collect(lambda decisions: (decisions.masks.argmax(axis=1), {}), 2)
    expected = game.with_history(4).observe("player_0")["observation"]
    assert np.array_equal(rollout.observations[0], expected)


@pytest.mark.slow
@each_game
@pytest.mark.parametrize("agent", ["heuristic", "planner@1k"])
def test_the_searches_play_the_same_games_with_a_history(agent, game):
    options = HUNT | {"opponent": "heuristic"} if game == "board" else {"game": game}
    plain, longer = (
        evaluate(agent, games=2, replays=True, history=history, **options) for history in (0, 8)
    )
    assert [row.replay.moves for row in plain] == [row.replay.moves for row in longer]
    assert paired_difference(plain, longer).mean == 0


@pytest.mark.slow
def test_a_maskable_ppo_model_keeps_its_history(tmp_path):
    env = make_vec_env(size=2, history=3, policies={"player_1": "pretrained"})
    model = MaskablePPO("MlpPolicy", env, n_steps=4, batch_size=8, n_epochs=1, device="cpu")
    model.learn(8).save(tmp_path / "model.zip")
    assert load(tmp_path / "model.zip").layout is layout(history=3)
    assert [row.failure for row in evaluate(tmp_path / "model.zip", games=1)] == [None]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """It imitates and then plays against `pretrained`, which was trained with no history."""
    settings = tiny(HUNT | {"history": 4, "ppo.critic": "state"}, without=["teacher"])
    out = tmp_path_factory.mktemp("runs") / "hunt"
    with pytest.MonkeyPatch.context() as patch:
        # Keep the last network, since the first gives the history no weight.
        patch.setattr(Validation, "score", lambda validation, side: validation.samples)
        return train(out=out, settings=settings, teacher="pretrained", opponent="pretrained")


@pytest.mark.slow
class TestARun:
    def test_it_is_shown_its_history_in_games_that_have_none(self, run):
        assert load_network(run).history.to_spaces.weight.any()
        games = [
            evaluate(run, games=3, replays=True, opponent="pretrained", history=history, **HUNT)
            for history in (0, 4, 9)
        ]
        assert [row.failure for rows in games for row in rows] == [None] * 9
        moves = [[row.replay.moves for row in rows] for rows in games]
        assert moves[0] == moves[1] == moves[2]

    def test_it_plays_a_suite_beside_other_agents(self, run, tmp_path):
        run_suite("quick", {"ours": run}, tmp_path / "suite", games=2, workers=1)
        rows = (tmp_path / "suite" / "games.csv").read_text().splitlines()[1:]
        assert rows
        assert [row for row in rows if "failed" in row] == []

    def test_it_is_the_frozen_opponent_of_a_run_with_no_history(self, run, tmp_path):
        settings = tiny(HUNT | {"side": "bioterrorist"})
        rival = train(out=tmp_path / "rival", settings=settings, opponent=run)
        assert load_network(rival).layout is layout()

    def test_its_best_response_starts_from_the_shipped_bioterrorist(self, run, command):
        settings = [f"{key}={value}" for key, value in tiny().items() if key != "imitation"]
        flags = [word for each in settings for word in ("--set", each.replace("None", "null"))]
        code, _, errors = command("exploit", "--agent", run, "--out", "found", *flags)
        assert code == 0, errors
        assert load_network("found/best-response").layout is layout(history=4)

    def test_it_resumes_only_with_its_own_history(self, run):
        train(out=run, resume=True, settings={"ppo.samples": 128})
        with pytest.raises(RunError, match="`options` cannot change"):
            train(out=run, resume=True, settings={"history": 8})

    def test_a_later_run_may_change_its_length_but_not_drop_it(self, run, tmp_path):
        longer = train(out=tmp_path / "a", settings=tiny({"start_from": run, "history": 6}))
        assert load_network(longer).layout is layout(history=6)
        with pytest.raises(RunError, match="needs the option `history` too, such as history=4"):
            train(out=tmp_path / "b", settings=tiny({"start_from": run}))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "settings", "network"),
    [
        ("board", {"start_from": "pretrained", "curriculum.share": 0.5}, None),
        ("board", {"sb3": True}, None),
        ("board", {"network.architecture": 1, "challenges": ["hinterlands"]}, None),
        ("board", {}, Plain),
        ("dice", {"start_from": "pretrained"}, None),
    ],
)
def test_every_kind_of_run_trains_with_a_history(game, settings, network, tmp_path):
    config = "dice" if game == "dice" else "default"
    settings = tiny({"history": 4}, settings)
    run = train(config, out=tmp_path / "run", settings=settings, network=network)
    assert load(run, network=network).layout is layout(game, 4)
    assert [row.failure for row in evaluate(run, "heroic", games=1, network=network)] == [None]
