"""Replays of format version 1, which has no answers to the prompts that came with version 2.

The files, and how each game stood when it was saved, were written by the release of version 1.
"""

import json

import pytest
from released import SAMPLES

from pandemic_env import FileFormatError, Game, Replay
from pandemic_env.drawing.replay import replay_page
from support.games import awards, prompt

FOLDER = SAMPLES / "replays_version_1"
ENDS = json.loads((FOLDER / "ends.json").read_text(encoding="utf-8"))
# For each file, how many of today's prompts it has no answer to.
MISSING_ANSWERS = {
    "field_director_first": 2,  # before each of his partner's drives, until he is out of reach
    "field_director_waits": 0,  # he is asked about his Airlift anyway, and waits
    "first_responder_rushes": 0,  # her one destination has become one of two
    "dice_lost_to_an_epidemic": 1,
    "dice_saved_after_an_epidemic": 1,
    "dice_hazardous_samples": 2,  # after a failed roll, and at a cure step with one sample
}


def changed(name, folder, **changes):
    data = json.loads((FOLDER / f"{name}.json").read_text(encoding="utf-8")) | changes
    path = folder / "game.json"
    path.write_text(json.dumps({key: value for key, value in data.items() if value is not ...}))
    return path


def without_passes(log):
    return [line for line in log if not line.endswith(": pass")]


@pytest.mark.parametrize("name", MISSING_ANSWERS)
class TestAFileOfVersion1:
    def test_it_ends_as_it_did(self, name):
        game, end = Game.load(FOLDER / f"{name}.json"), ENDS[name]
        assert (game.agent, game.position()) == (end["agent"], end["position"])
        assert json.loads(json.dumps(game.result and game.result.as_dict())) == end["result"]
        assert without_passes(game.log()) == without_passes(end["log"])

    def test_it_gives_one_game_for_each_of_its_own_moves(self, name):
        replay = Replay.load(FOLDER / f"{name}.json")
        agents = [game.agent for game in replay.games()]
        assert agents == [*(agent for agent, _ in replay.moves), ENDS[name]["agent"]]

    def test_its_game_is_saved_as_version_2_with_the_missing_answers(self, name, tmp_path):
        old = Replay.load(FOLDER / f"{name}.json")
        old.final_game().save(tmp_path / "game.json")
        new = Replay.load(tmp_path / "game.json")
        assert (new.version, len(new.moves)) == (2, len(old.moves) + MISSING_ANSWERS[name])
        assert new.final_game().log() == old.final_game().log()

    def test_written_again_as_it_is_it_stays_version_1(self, name, tmp_path):
        Replay.load(FOLDER / f"{name}.json").save(tmp_path / "game.json")
        assert (tmp_path / "game.json").read_bytes() == (FOLDER / f"{name}.json").read_bytes()


def test_an_award_is_scored_by_the_corrected_rule():
    name = "first_responder_eradicates"
    game, was = Game.load(FOLDER / f"{name}.json"), ENDS[name]["position"]
    assert (awards(game, 0), awards(game, 1)) == (set(was["teams"][1]["awards"]), set())
    assert game.position() | {"teams": None} == was | {"teams": None}


@pytest.mark.parametrize("name", ["field_director_first", "dice_lost_to_an_epidemic"])
def test_its_page_is_that_of_the_same_game_in_version_2(name):
    old = Replay.load(FOLDER / f"{name}.json")
    assert replay_page(old) == replay_page(old.final_game().replay())


@pytest.mark.parametrize(
    ("version", "asked"), [(..., "action"), ("1", "action"), (2, "epidemic"), ("2", "epidemic")]
)
def test_only_version_1_is_migrated_and_a_version_left_out_is_1(version, asked, tmp_path):
    game = Game.load(changed("dice_saved_after_an_epidemic", tmp_path, version=version))
    assert prompt(game) == ("player_0", asked)


def test_a_wrong_move_is_reported_by_its_number_in_the_file(tmp_path):
    moves = [["player_0", "reroll fly"], ["player_0", "fly 4"]]
    with pytest.raises(FileFormatError, match="move 2 "):
        Game.load(changed("dice_saved_after_an_epidemic", tmp_path, moves=moves))
