"""What must hold of every dice game, in seeded games with options drawn at random."""

import copy
import json
import os
import pickle
from random import Random

import pytest

import pandemic_env
from pandemic_env import Game, PositionError
from pandemic_env.dice.components import InUse
from pandemic_env.dice.data.actions import NEEDS
from support.dice_playouts import (
    STEP_PROMPTS,
    Playout,
    any_options,
    dice_in_use,
    hostile_components,
    late_game,
    lively_action,
    prompts_of,
    verbs,
)
from support.fingerprints import fingerprint, needs_build, run_interpreted
from sweeping import round_trips

CHALLENGES = [[], ["mutation"], ["hot_zones"], ["mutation", "hot_zones"]]
BOXES = ["built_in", "hostile"]
# Raise it for a longer hunt: PANDEMIC_TEST_GAMES=200 pytest tests/dice/test_dice_properties.py
GAMES = int(os.environ.get("PANDEMIC_TEST_GAMES", 8))
FREE_MOVES = {"shuttle", "summon", "take", "give", "store", "pick_up", "evacuate", "itself"}

each_box = pytest.mark.parametrize("box", BOXES)


def starts(box, purpose, games=GAMES):
    """Fresh games with their sources of choices: each challenge from the deal, and then late."""
    for number in range(games):
        random = Random(f"{box} {purpose} {number}")
        components = hostile_components(random) if box == "hostile" else None
        options = any_options(random, challenges=CHALLENGES[number % 4], components=components)
        if number // 4 % 2:
            yield late_game(random, **options), random
        else:
            yield Game.new(seed=random.getrandbits(64), **options), random


def prompt(game):
    return game.agent and game.view(game.agent).prompt


def prompts(box, purpose, each):
    """About so many prompts of each game, the rarer ones more often, and its end."""
    for start, random in starts(box, purpose):
        left = 2 * each
        for game in prompts_of(start, random):
            odds = each / (150 if prompt(game) == "action" else 50)
            if game.result or (left and random.random() < odds):
                left -= 1
                yield game, random


@each_box
@pytest.mark.parametrize("check", round_trips.ROUND_TRIPS, ids=lambda check: check.__name__)
def test_the_board_games_round_trips_hold_at_any_prompt(box, check, monkeypatch):
    monkeypatch.setattr(round_trips, "Playout", Playout)
    plays_out = check in (round_trips.check_copies, round_trips.check_worlds)
    for game, random in prompts(box, check.__name__, 1 if plays_out else 5):
        check(game, random)


def preferring(words):
    """Take such a move whenever there is one, and never stop early if there is another way."""

    def choose(game, random):
        offered = verbs(game)
        liked = [action for action, word in offered.items() if word in words]
        others = [
            action for action, word in offered.items() if word not in ("pass", "wait", "done")
        ]
        return random.choice(liked or others or list(offered))

    return choose


POLICIES = {
    "first": lambda game, random: game.legal_actions()[0],
    "last": lambda game, random: game.legal_actions()[-1],
    "free_moves": preferring(FREE_MOVES),
    "rerolls": preferring({"reroll", "reroll_zone", "isolate"}),
    "events": preferring({"event", "requisition", "dollar"}),
}


@each_box
@pytest.mark.parametrize("policy", POLICIES)
def test_a_game_ends_under_a_stubborn_policy(box, policy):
    for start, random in starts(box, policy):
        *_, game = prompts_of(start, random, POLICIES[policy])
        assert game.result is not None


def test_lively_play_makes_every_kind_of_move_and_meets_every_ending():
    words, reasons = set(), set()
    for box in BOXES:
        for game, random in starts(box, "reach", 60):
            while game.agent:
                game.apply(lively_action(game, random))
            reasons.add(game.result.reason)
            words |= {word for line in game.log() if ":" in line for word in line.split()}
    assert {*NEEDS, "admit", "place", "draft"} - words == set()
    assert reasons == {"cured", "outbreaks", "infection_track", "bag"}


@each_box
def test_each_die_of_the_player_is_in_use_or_was_seen_to_go_out(box):
    """Dice that can be stored also go out unannounced, so roles that have them are passed over."""
    checked = 0
    for game, _ in prompts(box, "own dice", 8):
        position, log = game.position(), game.log()
        begun = [at for at, line in enumerate(log) if line.endswith("begins a turn")]
        if prompt(game) != "action" or not begun:
            continue
        role = InUse(game.options.components).roles[position["players"][position["turn"]]["role"]]
        turn = " ".join(log[begun[-1] :])
        if not {"helicopter", "dollar", "response_team"} & {*role.faces}:
            out = (
                turn.count("rolls biohazard") - turn.count(": isolate") + turn.count(": establish")
            )
            assert dice_in_use(position, position["turn"]) + out == role.dice
            checked += 1
    assert checked


def shown(game):
    return game.position(), game.legal_actions(), game.state().tobytes()


@each_box
def test_a_save_passes_through_the_games_prompts_move_by_move(box, tmp_path):
    for start, random in starts(box, "saves"):
        seen = iter([shown(game) for game in prompts_of(start, random)])
        start.save(tmp_path / "game.json")
        for game in pandemic_env.Replay.load(tmp_path / "game.json").games():
            assert shown(game) in seen
        assert (game.result, game.log()) == (start.result, start.log())


@each_box
def test_a_deep_copy_and_a_replay_go_on_as_the_game_does(box):
    for game, random in prompts(box, "copies", 1):
        twins, seed = [copy.deepcopy(game), game.replay().final_game()], random.random()
        ends = [[*prompts_of(twin, Random(seed))][-1] for twin in twins]
        assert len({repr((shown(end), end.result, end.log())) for end in ends}) == 1


@each_box
def test_a_position_of_any_but_a_steps_prompt_is_refused(box):
    for game, _ in prompts(box, "positions", 3):
        if prompt(game) not in STEP_PROMPTS:
            with pytest.raises(PositionError, match="phase"):
                Game.start(game.options, 0, game.position())


def future(game):
    while game.agent:
        game.apply(game.legal_actions()[0])
    return json.dumps(game.position())


def test_sampled_worlds_have_futures_of_their_own():
    for game, _ in starts("built_in", "futures", 4):
        view = game.view(game.agent)
        futures = [future(view.sample_world(seed)) for seed in (game.seed, 1, 2, 2)]
        assert futures[2] == futures[3]
        assert len({*futures, future(game)}) == 4


def all_that_it_gives(view):
    arrays = [array.tobytes() for array in view.observe().values()]
    return view.key(), arrays, view.text(), pickle.dumps(view), future(view.sample_world(0))


@each_box
def test_the_seed_reaches_no_view(box):
    """Twins that have had the same rolls so far, from different seeds."""
    for game, random in prompts(box, "seeds", 1):
        replay, agent = game.replay(), random.choice(game.agents)
        twins = [replay.model_copy(update={"seed": seed}).final_game() for seed in (1, 2**64 - 1)]
        one, other = (all_that_it_gives(twin.view(agent)) for twin in twins)
        assert one == other
        assert (twins[0].view(agent).key(), twins[0].log(agent)) == (
            game.view(agent).key(),
            game.log(agent),
        )


def fingerprints():
    games = [*starts("built_in", "fingerprint", 8), *starts("hostile", "fingerprint", 4)]
    return [fingerprint(prompts_of(game, random), random) for game, random in games]


@needs_build
def test_compiled_and_interpreted_play_the_same_games():
    assert fingerprints() == run_interpreted(__file__)


if __name__ == "__main__":
    assert not pandemic_env.COMPILED
    print(json.dumps(fingerprints()))
