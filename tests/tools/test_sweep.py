"""A seeded slice of the sweep, and proof that its invariants and its command notice a fault."""

import pytest
import typer

import sweep
from pandemic_env.board.audit.playout import Playout
from pandemic_env.board.data.roles import ROLES
from support.games import game_at, player
from sweeping import games, signs
from sweeping.games import COMBINATIONS, RUN, Odds, play_games
from sweeping.occurrences import EXPECTED


@pytest.fixture(scope="module")
def findings():
    """A few games of each combination, with many more of them watched than in a full run."""
    numbers = [RUN * run + game for run in range(2 * len(COMBINATIONS)) for game in range(3)]
    return play_games(0, numbers, Odds(guided=100, watched=2, tripped=5))


def test_the_slice_finds_no_fault_and_reaches_nearly_everything(findings):
    assert findings.faults == []
    assert len(findings.combinations) == len(COMBINATIONS)
    assert findings.totals["games with a cure"] > findings.totals["games"] / 10
    for expected in EXPECTED.values():
        unseen = [sign for sign in expected if not findings.signs[sign]]
        assert len(unseen) <= len(expected) / 4, unseen


def test_every_role_is_counted():
    assert all(any(role in sign for sign in EXPECTED["Role powers"]) for role in ROLES.names)


def bites(game, words):
    view = game.view(game.agent)
    action = next(action for action in view.legal_actions() if view.describe(action) == words)
    return set(signs.bites(game, action))


@pytest.mark.parametrize(("cubes", "bit"), [(1, False), (2, True)])
def test_a_passive_power_counts_only_where_it_makes_a_difference(cubes, bit):
    game = game_at(player("medic"), cubes={"atlanta": {"blue": cubes}})
    assert ("medic changes cubes by treat" in bites(game, "treat blue")) == bit


@pytest.mark.parametrize(("hand", "bit"), [([], False), (["lima"], True)])
def test_a_continuing_card_counts_only_where_it_makes_a_difference(hand, bit):
    grounded = {"effects": ["cdc_planes_grounded"]}
    game = game_at(player(hand=hand), challenges=["emergency_events"], emergency_events=grounded)
    assert ("cdc_planes_grounded bites" in bites(game, "drive chicago")) == bit


# The part of the state, its field, the damage, and the invariant that must fail.
PLANTS = [
    (lambda s: s.diseases[0], "supply", lambda n: n - 1, "cubes are conserved"),
    (lambda s: s.diseases[0], "full", lambda _: 1 << 9, "0 to 3"),
    (lambda s: s.diseases[0], "status", lambda _: 2, "eradicated disease has no cubes"),
    (lambda s: s.diseases[1], "status", lambda _: 1, "no cubes is eradicated"),
    (lambda s: s.diseases[4], "status", lambda _: 0, "never lost"),
    (lambda s: s.seats[0], "cards", lambda _: 1 << 47, "two places"),
    (lambda s: s.seats[0], "hand_size", lambda n: n + 1, "hand's size"),
    (lambda s: s.seats[0], "doses", lambda n: n + 1, "24 doses"),
    (lambda s: s.seats[1], "role", lambda _: 0, "two places"),
    (lambda s: s.seats[1], "city", lambda _: 50, "on the map"),
    (lambda s: s, "discarded_cards", lambda _: 0, "48 City cards"),
    (lambda s: s, "discarded_events", lambda _: 0, "Events are conserved"),
    (lambda s: s, "discarded_bonus", lambda _: 1, "Bonus cards are conserved"),
    (lambda s: s, "infection_discard", lambda _: 0, "only Resilient Population"),
    (lambda s: s, "infection_deck", lambda deck: deck[::-1], "true order"),
    (lambda s: s, "player_deck", lambda deck: deck[::-1], "under each pile"),
    (lambda s: s, "epidemics_left", lambda n: n + 1, "in the Player deck"),
    (lambda s: s, "infection_marker", lambda n: n + 1, "infection rate"),
    (lambda s: s, "outbreaks", lambda _: 8, "8 outbreaks"),
    (lambda s: s, "stations", lambda _: 0b111111, "up to 6"),
    (lambda s: s, "quarantined", lambda _: 0b11111, "4 markers"),
    (lambda s: s, "emergencies", lambda _: 1, "Emergency Events are conserved"),
    (lambda s: s.lab, "deck", lambda deck: deck[1:], "Sequence cards"),
]


@pytest.mark.parametrize(
    ("part", "field", "damage", "invariant"), PLANTS, ids=[plant[-1] for plant in PLANTS]
)
def test_the_invariants_notice_a_planted_fault(part, field, damage, invariant):
    game = game_at(
        player(hand=["lima"]),
        challenges=["superbug", "lab", "emergency_events"],
        cubes={"paris": {"blue": 1, "purple": 1}},
        diseases={"purple": "cured"},
        superbug={"factories": {"cairo": 1}},
        player_deck=["epidemic"],
        player_piles=[5],
        player_discard=["essen", "airlift"],
        infection_layers=[3],
        infection_discard=["milan"],
    )
    playout, drive = Playout(game), game.legal_actions()[-2]
    Playout(game.copy()).step(drive)
    setattr(part(game.true_state), field, damage(getattr(part(game.true_state), field)))
    with pytest.raises(AssertionError, match=invariant):
        playout.step(drive)


def test_a_fault_fails_the_command_which_prints_how_to_see_it_again(monkeypatch, capsys):
    def faulty(game):
        assert game.result.reason != "cubes", "a planted fault"
        return []

    monkeypatch.setattr(games.signs, "ending", faulty)
    with pytest.raises(typer.Exit):
        sweep.main(games=RUN, seed=3, workers=1)
    command = capsys.readouterr().out.partition("python tools/sweep.py ")[2].split()
    assert command[:3] == ["--seed", "3", "--game"]
    with pytest.raises(AssertionError, match="a planted fault"):
        sweep.main(seed=3, game=int(command[3]))
    assert "cubes run out" in capsys.readouterr().out


def test_only_a_full_run_fails_for_what_it_never_saw(monkeypatch, capsys):
    sweep.main(games=2, workers=1)
    assert "Never seen: event advance_team" in capsys.readouterr().out
    monkeypatch.setattr(sweep, "FULL_RUN", 2)
    with pytest.raises(typer.Exit):
        sweep.main(games=2, workers=1)
