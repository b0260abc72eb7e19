"""What the reward `survival` adds to `shaped`, in the units that docs/rewards.md gives."""

from random import Random

import pytest

from pandemic_env import Game

UNIT = 1024
CUBE = {"essen": {"blue": 1}}
BLUE = ["paris", "essen", "milan", "madrid", "london"]


def added(position, *moves, preset=None, side="players"):
    """The units that `survival` pays for these moves, beyond what `shaped` pays."""
    totals = []
    for reward in ("survival", "shaped"):
        game, total = Game.from_position(position, preset, seed=0, reward=reward), 0
        for move in moves:
            game.play(move)
            total += game.rewards[side]
        totals.append(total)
    return round((totals[0] - totals[1]) * UNIT)


def table(**keys):
    return {"players": [{"role": "scientist", "city": "atlanta"}, {"role": "dispatcher"}]} | keys


@pytest.mark.parametrize(("cubes", "units"), [(1, 2), (2, 6), (3, 12)])
def test_the_cube_nearest_to_an_outbreak_is_worth_most(cubes, units):
    assert added(table(cubes={"atlanta": {"blue": cubes}}), "treat blue") == units


def test_lasting_a_turn_pays_for_its_two_player_cards():
    decks = {"player_deck": BLUE[:2], "infection_deck": ["tokyo", "lima"]}
    assert added(table(diseases={"blue": "cured"}, cubes=CUBE, **decks), "pass") == 2 * 20 - 2 * 2


def test_a_win_pays_for_all_the_cards_left_so_that_waiting_gains_nothing():
    position = table(diseases=dict.fromkeys(["yellow", "black", "red"], "cured"))
    position["players"][0]["hand"] = BLUE[:4]
    cards_left = len(Game.from_position(position, seed=0).position()["player_deck"])
    assert added(position, "cure blue") == 20 * cards_left + 600 - 400


@pytest.mark.parametrize(("role", "meeting"), [("medic", "chicago"), ("researcher", "atlanta")])
def test_walking_to_a_hand_over_pays_for_part_of_it_and_the_hand_over_for_the_rest(role, meeting):
    taker = {"role": "dispatcher", "city": meeting, "hand": BLUE[:3]}
    giver = {"role": role, "city": "montreal" if role == "medic" else "miami", "hand": ["chicago"]}
    position, gain = {"players": [giver, taker]}, (4 / 5) ** 2 - (3 / 5) ** 2
    drive = f"drive {meeting}"
    assert added(position, drive) == pytest.approx(350 * gain * (1 - 0.8), abs=1)
    total = added(position, drive, "give chicago player_1")
    assert total == pytest.approx(400 * gain - 350 * gain * 0.8, abs=1)


def test_hidden_hands_do_not_count():
    players = [{"role": "medic", "city": "montreal", "hand": ["chicago"]}, {"hand": BLUE[:3]}]
    game = Game.from_position({"players": players}, hands="private", reward="survival")
    game.play("drive chicago")
    assert game.rewards == {"players": 0}


@pytest.mark.parametrize("seed", range(3))
def test_a_lost_dice_game_pays_for_its_turns_and_the_bioterrorist_gets_nothing_more(seed):
    def extra(side, **options):
        games = [Game.new(seed=seed, reward=reward, **options) for reward in ("survival", "shaped")]
        first_turn = games[0].turns
        for game in games:
            choose = Random(seed).choice
            while game.result is None:
                game.apply(choose(game.legal_actions()))
        more, less = (game.result.returns[side] for game in games)
        return round((more - less) * UNIT), min(games[0].turns, 30) - first_turn

    units, turns = extra("players", game="dice")
    assert units == 10 * turns > 0
    assert extra("bioterrorist", preset="bioterrorist")[0] == 0
