"""What sampled worlds make of rivals' Goals and drafts, and of the Sequence deck."""

from itertools import permutations

from pandemic_env import Game
from pandemic_env.board.data.teams import GOAL_NAMES

US, THEM = "team_0_player_0", "team_1_player_0"


def at_second_draft(**options):
    """Team 0 has made its picks, and team 1 has yet to."""
    game = Game.new("team", seed=3, **options)
    while game.agent == US:
        game.apply(game.legal_actions()[0])
    assert game.agent == THEM
    return game


def sampled_teams(game, agent, samples):
    view = game.view(agent)
    return [view.sample_world(seed).position()["teams"] for seed in range(samples)]


def test_a_rival_may_hold_any_goal_that_the_team_has_not_seen():
    game = at_second_draft(goal_draft=True)
    own = game.position()["teams"][1]
    worlds = sampled_teams(game, THEM, 400)
    assert all(teams[1] == own for teams in worlds)
    unseen = set(GOAL_NAMES) - set(own["goals_dealt"])
    held = {(teams[0]["goal"], teams[0]["other_goal"]) for teams in worlds}
    assert held == set(permutations(unseen, 2))


def test_a_rival_may_have_picked_any_roles_that_the_team_was_not_dealt():
    game = at_second_draft()
    unseen = set(game.options.role_pool) - set(game.position()["teams"][1]["roles_dealt"])
    rivals = [teams[0] for teams in sampled_teams(game, THEM, 200)]
    assert all(set(team["roles_picked"]) < set(team["roles_dealt"]) for team in rivals)
    for seat in (0, 1):
        assert {team["roles_picked"][seat] for team in rivals} == unseen


def test_any_face_down_sequence_card_may_be_next():
    game = Game.new("lab", seed=3)
    view, lab = game.view("player_0"), game.position()["lab"]
    decks = [view.sample_world(seed).position()["lab"]["sequence_deck"] for seed in range(150)]
    assert all(sorted(deck) == sorted(lab["sequence_deck"]) for deck in decks)
    assert {deck[0] for deck in decks} == set(lab["sequence_deck"])
