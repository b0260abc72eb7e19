"""Games that differ only in what a seat may not know give that seat the same things."""

from functools import cache

import gymnasium
import pytest

from secrecy.lockstep import Report, compare, dealing
from secrecy.scenarios import SCENARIOS
from support.games import game_at, play, player

each_scenario = pytest.mark.parametrize("name", SCENARIOS)


@cache
def report_of(name):
    return SCENARIOS[name].compare(SCENARIOS[name].seeds)


@each_scenario
def test_twins_give_the_watched_seats_the_same(name):
    scenario, report = SCENARIOS[name], report_of(name)
    assert report.leaks == {}
    # Agreement proves little unless the twins were long, ended, and really differed.
    assert report.prompts.total() >= 10 * len(scenario.seeds)
    assert report.parallel_steps >= report.prompts.total() - report.endings.total() * 3
    assert report.endings.total() >= len(scenario.seeds) // 2
    assert [secret for secret in scenario.secrets if not report.differences[secret]] == []
    assert [word for word in scenario.plays if not report.plays[word]] == []


@pytest.mark.slow
@each_scenario
def test_many_more_twins_give_the_watched_seats_the_same(name):
    assert SCENARIOS[name].compare(range(len(SCENARIOS[name].seeds), 64)).leaks == {}


@pytest.mark.parametrize(
    ("name", "insider"),
    [
        ("private hands", "player_0"),
        ("hunting him", "bioterrorist_0"),
        ("rival teams", "team_1_player_0"),
        ("as he sees the players", "player_0"),
    ],
)
def test_the_seat_that_holds_the_secrets_tells_the_twins_apart(name, insider):
    story, twin, _ = SCENARIOS[name].twins(0)
    compare(story, twin, [insider], report := Report(), name)
    assert report.leaks
    assert story.game.view(insider).key() != twin.game.view(insider).key()
    assert story.game.log(insider) != twin.game.log(insider)


def test_the_two_mutation_cards_look_alike():
    """Which one comes up after a hidden Forecast would tell which layer the other is in."""
    deck = ["mutation_1", "paris", "essen", "lima", "mutation_2", "cairo", "milan", "lagos"]
    keys = {"infection_deck": deck, "infection_layers": [3, 5], "infection_bottom": ["tokyo"]}
    keys |= {"turn": 1, "hands": "private", "challenges": ["mutation"]}
    views = []
    for order in ("mutation_1 lima mutation_2", "mutation_2 lima mutation_1"):
        game = game_at(player(), player(hand=["forecast"]), **keys)
        views.append(play(game, f"event forecast {order} paris essen", "pass").view("player_0"))
    assert views[0].text() == views[1].text()
    assert views[0].key() == views[1].key()


def gymnasium_transcript(story, watchers):
    """The watchers control their side's seats, and policies repeat what the others did."""
    options, actions = story.options, iter(story.actions)
    policies = {agent: lambda _: next(actions) for agent in options.agents if agent not in watchers}
    side = options.side_of(watchers[0])
    env = gymnasium.make("pandemic/Board-v0", side=side, policies=policies, **options.as_dict())
    with dealing(story):
        steps = [env.unwrapped.reset(seed=story.start.seed)]
    steps += [env.unwrapped.step(action) for action in actions]
    return [
        (array.tobytes(), *rest, info | {"action_mask": info["action_mask"].tobytes()})
        for array, *rest, info in steps
    ]


@pytest.mark.parametrize(
    "name", ["private hands", "hunting him", "as he sees the players", "rival teams"]
)
def test_twins_give_a_gymnasium_controller_the_same(name):
    for seed in (0, 2):
        story, twin, watchers = SCENARIOS[name].twins(seed)
        ours, theirs = gymnasium_transcript(story, watchers), gymnasium_transcript(twin, watchers)
        assert "result" in ours[-1][-1]
        assert ours == theirs


def test_the_order_of_a_cures_cards_does_not_show_a_spare_one():
    cards = ["atlanta", "chicago", "essen", "london", "madrid"]
    logs = []
    for other_card, order in [("paris", cards[::-1]), ("tokyo", [])]:
        game = game_at(player(hand=[*cards, other_card]), player(), hands="private")
        logs.append(play(game, " ".join(["cure blue", *order])).log("player_1"))
    assert logs[0] == logs[1]
    assert [line.split()[-1] for line in logs[0] if "turns in" in line] == cards
