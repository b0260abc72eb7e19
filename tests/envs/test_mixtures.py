import copy
import json
import pickle
from collections import Counter

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import api_test
from playing import ONE_CURE_LEFT, Recorder, play_episode, play_out
from scipy.stats import chi2_contingency, chisquare

import pandemic_env
from pandemic_env import Batch, Game, OptionError, PositionError, layout
from pandemic_env.board.options import PRESETS, resolve
from pandemic_env.board.rulebook import RULEBOOK
from pandemic_env.board.rules.variant import variant_of
from pandemic_env.envs.side_batch import SideBatch
from pandemic_env.policies import random_actions

EVERY_SEATING = [{"players": 2}, "bioterrorist", "solo", "team"]
TWO_TO_ONE = [{"preset": "lab", "players": 2, "weight": 2}, {"preset": "heroic"}]
# A preset that only this game has, and four entries that seat different agents.
OWN_PRESET = {"board": "lab", "dice": "hot_zones"}
SEATINGS = {
    "board": EVERY_SEATING,
    "dice": [{"players": 2}, {"players": 3}, "heroic", {"preset": "hot_zones", "players": 5}],
}


def two_to_one(kit):
    return [TWO_TO_ONE[0] | {"preset": OWN_PRESET[kit.name]}, TWO_TO_ONE[1]]


def entries(mix, preset=None, **common):
    return [
        (e.options, e.weight) for e in RULEBOOK.resolve_mix(preset, common | {"mix": mix}).entries
    ]


def games_of(batch):
    return [batch.game(row) for row in range(batch.size)]


def play(games, masks, steps):
    """Step a batch, or one side of it, at random."""
    generator = np.random.default_rng(0)
    for _ in range(steps):
        step = games.step(random_actions(masks, generator))
        masks = step[1]
        yield step


@pytest.mark.parametrize(
    "mix",
    [
        TWO_TO_ONE,
        [{"Preset": "Lab", "Weight": 2.0, "options": {"Players": 2}}, "Heroic"],
        [(2, {"preset": "lab", "players": 2}), (1, "heroic")],
        (({"preset": "lab", "players": 2}, np.float32(2)), ["heroic", 1]),
        {"lab": {"players": 2, "weight": 2}, "heroic": 1},
        [{"lab": {"players": 2, "weight": 2}}, {"heroic": None}],
        {"a": {"preset": "lab", "players": 2, "weight": 2}, "b": {"epidemics": 6}},
    ],
)
def test_a_mix_may_be_written_in_any_obvious_way(mix):
    assert entries(mix) == [(resolve("lab", players=2), 2), (resolve("heroic"), 1)]


def test_one_entry_needs_no_list_and_none_is_no_mix():
    assert entries("lab") == entries({"preset": "lab"}) == [(resolve("lab"), 1)]
    assert pandemic_env.env("lab", mix=None).options == resolve("lab")


def test_an_entrys_own_values_come_before_the_common_ones():
    mix = [{}, {"players": 3}, {"preset": "solo", "players": 1}]
    assert [options for options, _ in entries(mix, "heroic", players=2, hands="private")] == [
        resolve("heroic", players=2, hands="private"),
        resolve("heroic", players=3, hands="private"),
        resolve("solo", hands="private"),
    ]


def test_entries_are_named_for_what_sets_them_apart():
    mix = ["Lab", {"challenges": ["mutation", "lab"], "players": 2}, {}, {"name": "My own"}]
    names = [entry.name for entry in Batch(size=1, mix=mix, reward="shaped").mix.entries]
    assert names == ["lab", "challenges=lab+mutation players=2", "default", "My own"]


def test_a_resolved_mix_can_be_given_again_as_it_is_or_as_json(kit):
    mix = kit.batch(size=1, mix=two_to_one(kit), reward="shaped").options
    assert kit.batch(size=1, mix=mix).options == mix
    assert Batch(size=1, **json.loads(json.dumps(mix.as_dict()))).options == mix
    listed = [e.options.as_dict() | {"name": e.name, "weight": e.weight} for e in mix.entries]
    assert kit.batch(size=1, mix=listed).options == mix


@pytest.mark.parametrize(
    ("mix", "cause"),
    [
        (["heroic", {"game": "chess"}], "entry 2.*beside mix"),
        ([{"epidemics": 4, "difficulty": "heroic"}], "entry 1.*belongs to the"),
    ],
)
def test_a_mix_holds_one_game(kit, mix, cause):
    with pytest.raises(OptionError, match=cause):
        kit.new(seed=0, mix=mix)


@pytest.mark.parametrize(
    ("mix", "cause"),
    [
        ([], "empty"),
        (3, "expected a list"),
        (["lab", 3], "entry 2: expected a preset's name"),
        (["lab", "herioc"], "entry 2 .*heroic"),
        ({"lab": 1, "herioc": 2}, "entry 2.*heroic"),
        ([{"playres": 2}], "entry 1.*players"),
        ([{"preset": "lab", "wieght": 2}], "entry 1.*weight"),
        (["lab", {"preset": "team", "players": 3}], r"entry 2 \(team\): players"),
        ([{"name": "odd", "challenges": ["mutation", "bioterrorist"]}], r"\(odd\).*purple"),
        *[
            ([{"weight": bad}], "entry 1: weight")
            for bad in (-1, "x", True, np.nan, np.inf, 10**400)
        ],
        ({"lab": 0, "heroic": 0}, "add up to 0"),
        ([(2, {"weight": 3})], "'weight' is given twice"),
        ([{"players": 2, "options": {"players": 3}}], "'players' is given twice"),
        ([{"options": "lab"}], "entry 1: options"),
        ([{"mix": ["lab"]}], "of its own"),
        (["lab", {"illegal_action": "substitute"}], "illegal_action must be the same"),
    ],
)
def test_a_bad_mix_is_refused_whatever_the_seed_would_draw(mix, cause):
    with pytest.raises(OptionError, match=cause):
        Game.new(seed=0, mix=mix)


def test_a_misspelt_mix_is_named(kit):
    with pytest.raises(OptionError, match="did you mean 'mix'"):
        kit.env(mixx=["lab"])


def test_entries_are_drawn_by_their_weights_and_apart_from_the_deal_and_each_other():
    mix = [{"weight": 3}, {"weight": 0, "epidemics": 7}, {"weight": 1, "hands": "private"}]
    games = games_of(Batch(size=4000, seed=0, mix=mix))
    assert {game.options.epidemics for game in games} == {5}
    drawn = [game.options.hands for game in games]
    assert chisquare([drawn.count("open"), drawn.count("private")], [3000, 1000]).pvalue > 0.001
    deals = [game.position() for game in games]
    for others in (
        [deal["players"][0]["role"] for deal in deals],
        [deal["infection_deck"][0] for deal in deals],
        [deal["player_deck"][0] for deal in deals],
        np.roll(drawn, 1).tolist(),
    ):
        pairs = Counter(zip(drawn, others, strict=True))
        table = [[pairs[hands, other] for other in set(others)] for hands in set(drawn)]
        assert chi2_contingency(table).pvalue > 0.001


def test_one_seed_gives_the_same_game_in_every_face(kit):
    batch = kit.batch(size=16, seed=7, mix=SEATINGS[kit.name])
    envs = kit.vector(16, mix=SEATINGS[kit.name])
    envs.reset(seed=7)
    aec, parallel = (
        kit.env(mix=SEATINGS[kit.name]),
        kit.parallel_env(mix=SEATINGS[kit.name]),
    )
    single = kit.gym(mix=SEATINGS[kit.name])
    assert len({game.options for game in games_of(batch)}) == 4
    for game, in_vector in zip(games_of(batch), games_of(envs.batch), strict=True):
        for env in (aec, parallel, single):
            env.reset(seed=game.seed)
        alone = Game.new(seed=game.seed, **game.options.as_dict())
        for same in (
            game,
            aec.game,
            parallel.unwrapped.game,
            kit.new(seed=game.seed, mix=SEATINGS[kit.name]),
        ):
            assert (same.options, same.position()) == (alone.options, alone.position())
        # Here the other sides may have moved already.
        for same in (single.game, in_vector):
            assert (same.options, same.seed) == (alone.options, alone.seed)


def test_the_possible_agents_are_the_union_and_the_agents_those_of_the_game():
    env = pandemic_env.env(mix=[{"players": 2}, "solo", {"preset": "bioterrorist", "weight": 0}])
    assert env.possible_agents == ["player_0", "player_1", "cdc_0", "player_2", "bioterrorist_0"]
    seated = set()
    for seed in range(8):
        env.reset(seed=seed)
        seated.add(agents := tuple(env.agents))
        assert {agent for agent, *_ in play_out(env)} == set(agents)
    assert seated == {("player_0", "player_1"), ("player_0", "cdc_0")}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_mixed_environment_passes_pettingzoos_test(kit):
    api_test(kit.env(mix=SEATINGS[kit.name]), num_cycles=100)


def test_the_observation_says_which_rules_are_on():
    own = [{"hands": "private"}, {"event_windows": "key"}, {"reward": "shaped"}]
    batch = Batch(size=300, seed=0, mix=[*PRESETS, *own])
    names = list(variant_of(resolve()).named_switches())
    rules = layout().split(batch.reset()[0])["rules"]
    for game, switches in zip(games_of(batch), rules, strict=True):
        options = game.options
        chosen = [f"{options.hands}_hands", f"{options.event_windows}_windows"]
        on = {*options.rules_on, *chosen, f"{options.reward}_reward"}
        expected = on - {"coop", "open_hands", "all_windows", "outcome_reward"}
        assert {names[index] for index in np.flatnonzero(switches)} == expected
    assert len({game.options for game in games_of(batch)}) == len(batch.mix.entries)


def test_each_row_of_a_mixed_batch_is_seen_and_finishes_under_its_own_options(kit):
    batch = kit.batch(size=12, seed=0, mix=[*SEATINGS[kit.name], OWN_PRESET[kit.name], "mutation"])
    finished = []
    for observations, *_ in play(batch, batch.reset()[1], 150):
        finished += batch.finished
        for game, seen in zip(games_of(batch), observations, strict=True):
            assert np.array_equal(seen, game.observe(game.agent)["observation"])
    assert len({record.options for record in finished}) == 6
    assert all(record.options == batch.mix.draw(record.seed).options for record in finished)


def test_set_mix_changes_later_games_and_leaves_those_in_play(kit):
    batch = kit.batch("heroic", size=4, seed=0, players=2)
    _, masks = batch.reset()
    first = games_of(batch)
    batch.set_mix(["mutation"])
    with pytest.raises(OptionError, match="entry 1"):
        batch.set_mix(["team"])
    assert games_of(batch) == first
    finished = [record for _ in play(batch, masks, 300) for record in batch.finished]
    for record in finished:
        assert record.options == kit.resolve(
            "heroic" if record.game in first else "mutation", players=2
        )
    assert len(finished) > 8
    batch.set_mix(None)
    batch.reset()
    assert {game.options for game in games_of(batch)} == {kit.resolve("heroic", players=2)}


def test_set_mix_before_the_first_reset_is_the_same_as_giving_the_mix(kit):
    batch = kit.batch(size=8, seed=0)
    batch.set_mix(two_to_one(kit))
    assert np.array_equal(
        batch.reset()[0], kit.batch(size=8, seed=0, mix=two_to_one(kit)).reset()[0]
    )


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
def test_copies_draw_the_same_later_games(kit, duplicate):
    batch, env = kit.batch(size=3, seed=0), kit.env(mix=SEATINGS[kit.name])
    _, masks = batch.reset()
    batch.set_mix(SEATINGS[kit.name])
    twin = duplicate(batch)
    for one, other in zip(play(batch, masks, 150), play(twin, masks, 150), strict=True):
        assert all(map(np.array_equal, one, other))
    env.reset(seed=0)
    twin = duplicate(env)
    for _ in range(4):
        assert play_out(env) == play_out(twin)
        env.reset()
        twin.reset()


def test_a_save_holds_the_drawn_options(kit, tmp_path):
    game = kit.new(seed=3, mix=two_to_one(kit))
    game.save(tmp_path / "game.json")
    assert json.loads((tmp_path / "game.json").read_text())["options"] == game.options.as_dict()
    assert Game.load(tmp_path / "game.json").position() == game.position()


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"players": 3}, [("own", 3), ("heroic", 3)]),
        ({"preset": "mutation"}, [("mutation", 2), ("mutation", 4)]),
        ({"mix": ["mutation"]}, [("mutation", 4)]),
        ({"mix": None}, [("standard", 4)]),
        ({"position": "winning", "mix": ["heroic"]}, [("heroic", 2)]),
    ],
)
def test_a_reset_option_holds_whichever_entry_is_drawn(kit, changes, expected):
    env, drawn = kit.env(mix=two_to_one(kit)), set()
    changes = changes | {"position": kit.winning} if "position" in changes else changes
    for seed in range(12):
        env.reset(seed=seed, options=changes)
        drawn.add(env.game.options)
    own = {"own": OWN_PRESET[kit.name]}
    assert drawn == {
        kit.resolve(own.get(name, name), players=players) for name, players in expected
    }
    env.reset(seed=0)
    assert env.game.options == kit.new(seed=0, mix=two_to_one(kit)).options


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"players": 2}, r"entry 2 \(solo\)"),
        ({"mix": ["standard", "team"]}, "cannot add team_0_player_0"),
        ({"mix": [{"render_mode": "ansi"}]}, "render_mode"),
        ({"position": ONE_CURE_LEFT}, r"entry 2 \(solo\)"),
    ],
)
def test_a_reset_that_one_entry_cannot_honour_is_refused_for_every_seed(changes, cause):
    env = pandemic_env.env(mix={"standard": 99, "solo": 1})
    env.reset(seed=0)
    with pytest.raises((OptionError, PositionError), match=cause):
        env.reset(seed=1, options=changes)
    assert env.game.seed == 0


def test_a_position_is_played_under_each_entry_and_must_fit_them_all():
    mix = [{"players": 4}, {"hands": "private"}]
    env, drawn = pandemic_env.env(mix=mix), set()
    for seed in range(8):
        env.reset(seed=seed, options={"position": ONE_CURE_LEFT})
        drawn.add((env.game.options.players, env.game.options.hands))
    assert drawn == {(2, "open"), (2, "private")}
    strained = ONE_CURE_LEFT | {"virulent_strain": {"colour": "blue"}}
    with pytest.raises(PositionError, match=r"entry 2 \(standard\)"):
        Game.from_position(strained, mix={"virulent_strain": 99, "standard": 1})


def test_a_mixed_batch_starts_every_game_from_its_position(kit):
    mix = ["standard", {"reward": "shaped"}]
    batch = kit.batch(size=8, seed=0, position=kit.losing, mix=mix)
    finished = [record for _ in play(batch, batch.reset()[1], 12) for record in batch.finished]
    assert len(finished) > 8
    for record in finished:
        start = next(record.game.replay().games())
        same = kit.from_position(kit.losing, seed=record.seed, mix=mix)
        assert (start.options, start.position()) == (same.options, same.position())


def test_the_players_side_is_team_0_in_a_team_game():
    batch = Batch(size=8, seed=0, mix=EVERY_SEATING, reward="shaped")
    games, totals, sides = SideBatch(batch), np.zeros(8), set()
    for _, _, rewards, _ in play(games, games.reset()[1], 150):
        assert {Batch.SIDES[side] for side in batch.sides} <= {"players", "team_0"}
        totals += rewards
        for record in games.finished:
            sides.add(side := "team_0" if record.options.mode == "team" else "players")
            assert totals[record.row] == pytest.approx(record.game.result.returns[side], abs=1e-4)
            totals[record.row] = 0
    assert sides == {"players", "team_0"}


def test_the_gymnasium_controller_is_paid_as_team_0_in_a_team_game():
    env, sides = (
        gymnasium.make("pandemic/Board-v0", mix=["standard", "team"], reward="shaped"),
        set(),
    )
    for seed in range(6):
        env.reset(seed=seed)
        sides.add(side := env.game.options.sides[0])
        paid = sum(reward for _, reward, *_ in play_episode(env))
        assert paid == pytest.approx(env.game.result.returns[side])
    assert sides == {"players", "team_0"}


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"side": "bioterrorist"}, "entry 2 .*bioterrorist, is not in this game"),
        ({"policies": {"player_0": min, "player_1": min}}, "entry 2 .*every seat"),
    ],
)
def test_an_entry_with_no_seat_for_the_learner_is_refused(make, arguments, cause):
    with pytest.raises(OptionError, match=cause):
        make("pandemic/Board-v0", mix=["bioterrorist", {"players": 2}], **arguments)


def test_a_reset_that_unseats_the_controller_is_refused():
    env = gymnasium.make("pandemic/Board-v0", preset="bioterrorist", side="bioterrorist")
    env.reset(seed=0)
    with pytest.raises(OptionError, match="not in this game"):
        env.reset(options={"preset": "standard", "players": 2})
    assert env.game.seed == 0


def test_a_curriculum_may_bring_in_rivals():
    him = Recorder()
    batch = Batch(size=4, seed=0, mix={"standard": 1, "bioterrorist": 0})
    games = SideBatch(batch, policies={"bioterrorist": him})
    *_, last = play(games, games.reset()[1], 40)
    assert him.starts == []
    batch.set_mix(["bioterrorist", "team"])
    for _ in play(games, last[1], 150):
        assert {Batch.SIDES[side] for side in batch.sides} <= {"players", "team_0"}
    assert him.starts
    assert {game.options.mode for game in games_of(batch)} == {"coop", "team"}


def test_a_curriculum_that_drops_the_learners_side_is_refused_before_it_deals():
    batch = Batch("bioterrorist", size=2, seed=0)
    games = SideBatch(batch, "bioterrorist")
    _, masks = games.reset()
    batch.set_mix(["bioterrorist", "standard"])
    with pytest.raises(OptionError, match="entry 2"):
        next(play(games, masks, 1))
    assert np.array_equal(batch.observe()[1], masks)
