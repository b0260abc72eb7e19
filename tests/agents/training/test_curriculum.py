import json
from collections import Counter

import numpy as np
import pytest
import yaml
from agent_examples import CURE_OR_LOSE

from pandemic_agents.checkpoints.config import load_config, make_config
from pandemic_agents.errors import ConfigError
from pandemic_agents.training import curriculum as module
from pandemic_agents.training.curriculum import Curriculum, check_curriculum
from pandemic_env import Batch, Game

WON_GAMES = {"agent": "heuristic", "games": 2}


def with_outbreaks(outbreaks, players=2):
    """A position that a start can be traced to."""
    return {"players": [{}] * players, "outbreaks": outbreaks}


def configured(settings, **others):
    curriculum = {"agent": None, "positions": [], "games": 4, "share": 1, "until": 0.5} | settings
    return load_config("default", {"curriculum": curriculum} | others)


def curriculum_of(settings, sides=("players",), seed=0, **others):
    return Curriculum(configured(settings, **others), sides, seed)


def starts(curriculum, fraction, count=100):
    return [curriculum.start(fraction) for _ in range(count)]


@pytest.mark.parametrize("settings", [{}, WON_GAMES | {"share": 0}, WON_GAMES | {"until": 0}])
def test_without_a_curriculum_every_game_starts_from_the_deal(settings):
    assert set(starts(curriculum_of(settings), 0.0)) == {None}


def test_the_start_moves_from_the_easiest_position_to_the_deal():
    curriculum = curriculum_of({"positions": [with_outbreaks(n) for n in range(4)]})

    def stages(fraction):
        return {game and game.position()["outbreaks"] for game in starts(curriculum, fraction)}

    # The window is one position wide, and passes one in each eighth of the budget.
    assert [stages(eighths / 8) for eighths in range(5)] == [{0}, {1}, {2}, {3}, {None}]
    assert stages(1 / 16) == {0, 1}
    assert stages(7 / 16) == {3, None}
    assert stages(1.0) == {None}


def test_the_share_is_of_the_games_that_start_from_it_at_first():
    games = starts(curriculum_of({"positions": [with_outbreaks(0)], "share": 0.3}), 0.0, 2000)
    assert 1 - games.count(None) / 2000 == pytest.approx(0.3, abs=0.04)  # 4 standard errors.


def test_a_won_game_is_started_from_its_last_turns_and_then_from_its_first():
    curriculum = curriculum_of(WON_GAMES | {"games": 1})
    late, early = starts(curriculum, 0.0), starts(curriculum, 3 / 8)
    last = max(game.turns for game in late)
    assert min(game.turns for game in late) > 3 / 4 * last
    assert min(game.turns for game in early) == 1
    assert max(game.turns for game in early) < last / 4 + 1
    # The game was won in its last turn, and a turn's four actions can't gather two cures' cards.
    final = next(game for game in late if game.turns == last)
    assert len(final.position()["diseases"]) >= 3


def test_a_resumed_run_that_is_past_the_curriculum_plays_no_games(monkeypatch):
    monkeypatch.delattr(module, "_won_games")
    assert set(starts(curriculum_of(WON_GAMES), 0.5)) == {None}


def test_each_start_has_new_decks_even_if_the_position_lists_their_order():
    position = Game.new("introductory", players=2, seed=0, events=[]).position()
    games = starts(curriculum_of({"positions": [position], "games": 1}, events=[]), 0.0, 20)
    assert len({game.view("player_0").key() for game in games}) == 1
    for deck in ("player_deck", "infection_deck"):
        orders = {tuple(each[deck]) for each in (position, *map(Game.position, games))}
        assert len(orders) == 21


def test_each_start_of_the_dice_game_has_new_rolls():
    settings = {"positions": [{"players": [{}, {}]}], "games": 1}
    games = starts(curriculum_of(settings, game="dice"), 0.0, 10)
    assert len({game.view("player_0").key() for game in games}) == 1
    for game in games:
        while game.result is None:
            game.apply(game.legal_actions()[0])
    assert len({json.dumps(game.position()) for game in games}) == 10


def test_what_a_position_leaves_open_is_dealt_anew():
    games = starts(curriculum_of({"positions": [with_outbreaks(0)], "games": 20}), 0.0)
    assert len({game.position()["players"][0]["role"] for game in games}) > 3


@pytest.mark.parametrize("reward", ["outcome", "shaped", "survival"])
def test_the_first_reward_is_only_for_the_first_step(reward):
    """Three cures were found before the start, and a drive changes no measure of progress."""
    position = CURE_OR_LOSE | {"actions_left": 4}
    config = configured({"positions": [position]}, reward=reward)
    game = Curriculum(config, ["players"], 0).start(0.0)
    assert game.options == config.setup.resolve().options
    batch = Batch(config.preset, size=1, **config.options)
    batch.load(0, game)
    _, _, rewards, _ = batch.step([batch.layout.action_names.index("drive chicago")])
    assert not rewards.any()


def test_a_seed_repeats_its_starts_and_another_seed_shuffles_otherwise():
    def positions(seed):
        curriculum = curriculum_of(WON_GAMES | {"positions": [with_outbreaks(1)]}, seed=seed)
        return [json.dumps(game.position()) for game in starts(curriculum, 0.1, 10)]

    assert positions(1) == positions(1)
    assert not set(positions(1)) & set(positions(2))


def test_an_agent_and_positions_each_give_half_of_the_starts():
    games = starts(curriculum_of(WON_GAMES | {"positions": [with_outbreaks(0)]}), 0.0, 1000)
    assert np.mean([game.turns == 1 for game in games]) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize(
    "settings", [WON_GAMES, {"positions": [with_outbreaks(0, 2), with_outbreaks(0, 3)]}]
)
def test_starts_follow_the_weights_of_a_mix(settings):
    mix = [{"players": 2, "weight": 3}, {"players": 3, "weight": 1}, {"players": 4, "weight": 0}]
    games = starts(curriculum_of(settings, mix=mix), 0.0, 1000)
    counts = Counter(len(game.agents) for game in games)
    assert counts.keys() == {2, 3}
    assert counts[2] / 1000 == pytest.approx(0.75, abs=0.06)


@pytest.mark.parametrize(
    ("side", "others"),
    [
        ("players", {"game": "dice"}),
        ("players", {"hands": "private"}),
        ("bioterrorist", {"preset": "bioterrorist"}),
        ("players", {"preset": "team"}),
        ("team_1", {"preset": "team"}),
    ],
)
def test_a_start_is_a_decision_of_the_side_that_learns_and_can_be_played_out(side, others):
    curriculum = curriculum_of(WON_GAMES | {"games": 1}, [side], side=side, **others)
    own = "team_0" if (side, others.get("preset")) == ("players", "team") else side
    for fraction in (0.0, 0.2, 0.375):
        for game in starts(curriculum, fraction, 5):
            assert game.side == own
            assert game.play_out(0) > 0


def test_an_agent_that_wins_nothing_is_refused():
    with pytest.raises(ConfigError, match=r"curriculum\.agent: random won none of 200 games"):
        check_curriculum(configured({"agent": "random"}))


def test_an_agent_that_seldom_wins_gives_the_games_that_it_won(monkeypatch):
    played = []

    def only_the_third_is_won(driver, learning):
        played.append(driver.game)
        return [driver.view()] if len(played) == 3 else []

    monkeypatch.setattr(module, "_play", only_the_third_is_won)
    games = starts(curriculum_of({"agent": "random", "games": 4}), 0.0)
    assert len(played) == 4 * module.TRIES_FOR_EACH_WIN
    assert {game.view(game.agent).key() for game in games} == {
        played[2].view(played[2].agent).key()
    }


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"positions": [with_outbreaks(0), with_outbreaks(0, 3)]}, "position 2: .*lists 3 players"),
        ({"positions": [{"players": [{"city": "pariss"}, {}]}]}, "position 1: .*pariss.*paris"),
        ({"positions": [{"players": [{"region": 1}, {}]}]}, "belongs to the dice game"),
        ({"positions": [CURE_OR_LOSE | {"actions_left": 0}]}, "before anyone has a decision"),
        ({"positions": ["missing.yaml"]}, r"curriculum\.positions.*missing\.yaml"),
        ({"positions": [None]}, r"curriculum\.positions"),
        ({"agent": "heuristc"}, r"curriculum\.agent.*heuristic"),
        ({"games": 10**6}, r"curriculum\.games"),
        ({"share": 75}, r"curriculum\.share"),
    ],
)
def test_a_bad_curriculum_names_the_cause(settings, cause):
    with pytest.raises(ConfigError, match=cause):
        check_curriculum(configured(settings))


def test_files_beside_a_config_are_read_into_it(tmp_path):
    (tmp_path / "easy.yaml").write_text(yaml.safe_dump(with_outbreaks(1)))
    (tmp_path / "hard.json").write_text(json.dumps(with_outbreaks(3)))
    listed = ["easy.yaml", with_outbreaks(2), "hard.json"]
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump({"Curriculum": {"Positions": listed}}))
    config = load_config(tmp_path / "mine.yaml")
    (tmp_path / "easy.yaml").unlink()
    stored = make_config(json.loads(config.model_dump_json()))
    assert stored.curriculum.positions == [with_outbreaks(n) for n in (1, 2, 3)]


def test_the_command_line_takes_files_without_brackets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for n in (1, 2):
        (tmp_path / f"{n}.json").write_text(json.dumps(with_outbreaks(n)))
    config = load_config("default", ["curriculum.positions=1.json,2.json"])
    assert config.curriculum.positions == [with_outbreaks(1), with_outbreaks(2)]


def test_the_shipped_curriculum_is_sound():
    config = load_config("curriculum")
    check_curriculum(config)
    assert config.curriculum.is_used
    assert config.setup == load_config().setup
