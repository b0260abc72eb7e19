"""The frozen partners: their names, their habits, and that they stay as they are."""

import hashlib
import pickle

import pytest
from agent_examples import CURE_OR_LOSE, TINY_RUN

from pandemic_agents import evaluate, load, summarise
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.errors import AgentError
from pandemic_agents.partners import PARTNERS
from pandemic_agents.partners.networks import CONFIG, FOLDERS, SEEDS
from pandemic_agents.suites.suite import load_suite
from pandemic_agents.terminal.seating import label
from pandemic_env import Game
from pandemic_env.board.options import PRESETS

BLUE = ["paris", "essen", "milan", "madrid"]
# A digest of each scripted partner's moves in three games. Results hold only while these do, so
# a change here raises the revision of the suite `partners`.
FROZEN = {
    "partner@hoarder": "03295b7f",
    "partner@noisy": "9fcef562",
    "partner@treater": "f56f7ca3",
    "partner@curer": "2c03e83d",
    "partner@builder": "7501fd47",
    "partner@homebody": "9542c10c",
}
# A network's moves may depend on how a machine rounds, so its weights' digest stands for them.
FROZEN_WEIGHTS = {"network_a": "04eece92", "network_b": "0e87f359"}


def moves_of(agent, preset="introductory", games=1, **options):
    rows = evaluate(agent, preset, games=games, seed=5, replays=True, **options)
    assert [row.failure for row in rows] == [None] * games
    return [move for row in rows for _, move in row.replay.moves]


def answer(agent, game):
    view = game.view(game.agent)
    return view.describe(load(agent)(view))


def test_half_of_the_eight_are_held_out_and_the_example_config_trains_with_the_others():
    others = [name for name, partner in PARTNERS.items() if not partner.held_out]
    assert (len(PARTNERS), len(others)) == (8, 4)
    assert load_config("partners").ppo.partners == ["self", *others]


@pytest.mark.parametrize("name", PARTNERS)
def test_a_partner_is_named_in_any_case_and_wins_over_a_folder(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).mkdir()
    assert load(name).name == load(name.title()).name == label(name.title()) == name


def test_a_mistaken_name_or_game_is_explained():
    with pytest.raises(AgentError, match="the partners are partner@hoarder"):
        load("partner@horder")
    with pytest.raises(AgentError, match="did you mean 'partner@hoarder'"):
        load("hoarder")
    with pytest.raises(AgentError, match="only the board game"):
        evaluate("partner@curer", "introductory", game="dice")


def test_the_hoarder_keeps_the_card_that_would_complete_its_partners_set():
    players = [
        {"role": "medic", "city": "atlanta", "hand": ["atlanta"]},
        {"role": "dispatcher", "city": "atlanta", "hand": BLUE},
    ]
    game = Game.from_position({"players": players, "actions_left": 1})
    assert answer("heuristic", game) == "give"
    assert answer("partner@hoarder", game) != "give"


def test_the_treater_grants_a_request_even_for_a_card_that_it_needs_and_the_hoarder_grants_none():
    def asked(hand):
        players = [{"role": "medic", "city": "atlanta"}, {"role": "dispatcher", "hand": hand}]
        game = Game.from_position({"players": players}, hands="private")
        game.play("take atlanta player_1")
        return game

    needed, spare = asked(["atlanta", *BLUE]), asked(["atlanta"])
    assert [answer(a, needed) for a in ("heuristic", "partner@treater")] == ["refuse", "accept"]
    assert [answer(a, spare) for a in ("heuristic", "partner@hoarder")] == ["accept", "refuse"]


@pytest.mark.parametrize("name", ["partner@hoarder", "partner@treater", "partner@curer"])
def test_no_habit_stops_a_winning_cure(name):
    assert answer(name, Game.from_position(CURE_OR_LOSE)) == "cure"


@pytest.mark.parametrize(
    ("name", "never"),
    [("hoarder", {"give"}), ("treater", {"build", "give", "take"}), ("curer", {"treat"})],
)
def test_a_partner_never_makes_the_moves_that_it_shuns(name, never):
    def verbs(agent):
        return {move.split()[0] for move in moves_of(agent, games=4, players=2)}

    assert never <= verbs("heuristic")
    assert not never & verbs(f"partner@{name}")


def test_the_noisy_one_leaves_the_heuristics_choice_as_often_as_its_noise_says():
    view = Game.from_position(CURE_OR_LOSE).view("player_0")
    play, tries = load("partner@noisy").start("player_0", 1), 1000
    share = sum(view.describe(play(view)) != "cure" for _ in range(tries)) / tries
    assert share == pytest.approx(0.2 * (1 - 1 / len(view.legal_actions())), abs=0.04)


@pytest.mark.parametrize("name", FROZEN)
def test_a_partner_plays_as_it_did_even_after_pickling(name):
    policy = pickle.loads(pickle.dumps(load(name)))
    moves = moves_of(policy, players=2) + moves_of(policy, players=2, hands="private")
    moves += moves_of(policy, "team", opponent=policy)
    assert hashlib.sha256("\n".join(moves).encode()).hexdigest()[:8] == FROZEN[name]


@pytest.mark.parametrize("name", FROZEN_WEIGHTS)
def test_a_network_is_small_and_frozen_and_came_from_the_shipped_config(name):
    record = read_record(FOLDERS[name])
    assert record.config == load_config(CONFIG, {"seed": SEEDS[name]})
    assert load(f"partner@{name}").digest[:8] == FROZEN_WEIGHTS[name]
    assert sum(path.stat().st_size for path in FOLDERS[name].iterdir()) < 1_100_000


def test_every_partner_is_frozen_and_knows_the_suites_games():
    assert {*FROZEN, *(f"partner@{name}" for name in FROZEN_WEIGHTS)} == set(PARTNERS)
    scenarios = load_suite("partners").scenarios
    for policy in map(load, PARTNERS):
        assert not any(policy.caveat(each.resolved, each.sides[-1]) for each in scenarios)


@pytest.mark.slow
@pytest.mark.parametrize("name", FROZEN_WEIGHTS)
def test_a_network_wins_a_good_share_beside_the_heuristic_where_a_random_partner_wins_few(name):
    def wins(partner):
        seats = {"player_1": partner}
        return summarise(evaluate("heuristic", "introductory", players=2, seats=seats)).wins

    assert wins(f"partner@{name}") > wins("random") + 30


@pytest.mark.slow
def test_the_tool_ships_a_network_for_each_seed(tmp_path, monkeypatch):
    import train_partners

    tiny = tmp_path / "tiny.yaml"
    tiny.write_text(load_config(settings=TINY_RUN).model_dump_json())
    monkeypatch.setattr(train_partners, "CONFIG", tiny)
    monkeypatch.setattr(train_partners, "FOLDERS", {name: tmp_path / name for name in SEEDS})
    train_partners.main()
    assert {name: read_record(tmp_path / name).config.seed for name in SEEDS} == SEEDS
    assert len({load(tmp_path / name).digest for name in SEEDS}) == len(SEEDS)


def test_the_homebody_leaves_a_black_city_to_break_out():
    players = [{"role": "medic", "city": "madrid"}, {"role": "scientist", "city": "lima"}]
    danger = {"cubes": {"algiers": {"black": 3}}, "infection_discard": ["algiers"]}
    game = Game.from_position({"players": players, "actions_left": 2} | danger)
    assert answer("heuristic", game) == "drive algiers"
    assert answer("partner@homebody", game) != "drive algiers"


def test_the_builder_builds_more_than_the_heuristic():
    def stations(agent):
        return sum(move.startswith("build") for move in moves_of(agent, games=4, players=2))

    assert stations("partner@builder") > stations("heuristic")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:partner@")
@pytest.mark.parametrize("name", PARTNERS)
def test_a_partner_finishes_a_game_of_every_preset(name):
    for preset in PRESETS:
        assert moves_of(name, preset)
    assert moves_of(name, "team", hands="private", opponent=name)
    assert moves_of("random", "bioterrorist", opponent=name)


@pytest.mark.slow
def test_the_benchmark_finds_no_two_partners_alike(capsys):
    import partner_styles

    partner_styles.main(games=3, decisions=40)
    agreement = capsys.readouterr().out.partition("decisions:")[2]
    rates = [int(word[:-1]) for word in agreement.split() if word.endswith("%")]
    assert len(rates) == 9 * 8 // 2
    assert max(rates) < 90
