from collections import Counter
from importlib.resources import files
from itertools import product

import pytest
from ruamel.yaml import YAML

from pandemic_env.dice.data import world
from pandemic_env.dice.rules.cures import cure_total
from support.dice import (
    COLOURS,
)

BOX = YAML(typ="safe").load(files("pandemic_env.dice.data").joinpath("components.yaml").read_text())
BASE_ROLES = ["containment_specialist", "contingency_planner", "dispatcher", "generalist"]
BASE_ROLES += ["medic", "researcher", "scientist"]
NEW_ROLES = ["archivist", "celebrity_activist", "epidemiologist", "field_director"]
NEW_ROLES += ["field_operative", "operations_expert", "quarantine_specialist", "troubleshooter"]
INFECTION_DICE = {
    "black": "cross 3 3 3 4 5",
    "blue": "cross 1 2 3 6 6",
    "red": "cross 1 1 4 6 6",
    "yellow": "cross 2 2 4 5 5",
    "purple": "cross 2 4 5 minus_one times_two",
}
# The percent chance to cure with two to six dice: with no bonus, and with the Scientist's.
CURE_ODDS = {
    "black": [(0, 0), (7.41, 32.87), (46.91, 70.14), (77.22, 89.51), (91.85, 96.81)],
    "yellow": [(0, 0), (12.04, 34.72), (45.76, 67.67), (73.53, 86.52), (88.94, 95.03)],
    "blue": [(0, 11.11), (20.37, 34.26), (45.06, 60.88), (67.30, 79.90), (82.81, 90.71)],
    "red": [(0, 11.11), (23.15, 40.28), (45.76, 62.73), (67.36, 78.29), (82.04, 88.70)],
    "purple": [(0, 5.56), (14.35, 26.39), (33.64, 48.69), (52.17, 66.53), (67.58, 78.95)],
}


def die_of(colour):
    return world.INFECTION_DICE[world.COLOUR_NAMES.index(colour)]


class TestInfectionDice:
    @pytest.mark.parametrize(("colour", "faces"), INFECTION_DICE.items())
    def test_each_colour_has_its_printed_faces(self, colour, faces):
        assert sorted(world.RESULT_NAMES[face] for face in die_of(colour)) == sorted(faces.split())

    def test_the_tiles_marks_agree_with_the_dice(self):
        faces = [face for colour in COLOURS[:4] for face in die_of(colour)]
        assert [faces.count(region) for region in range(1, 7)] == [3, 3, 4, 3, 3, 4]

    @pytest.mark.parametrize("colour", CURE_ODDS)
    @pytest.mark.parametrize("dice", range(2, 7))
    def test_the_odds_of_a_cure_are_the_known_ones(self, colour, dice):
        rolls = Counter(bytes(sorted(roll)) for roll in product(die_of(colour), repeat=dice))
        wins = [
            sum(ways for roll, ways in rolls.items() if cure_total(roll, bonus) >= world.CURE_TOTAL)
            for bonus in (0, 2)
        ]
        assert tuple(round(100 * won / 6**dice, 2) for won in wins) == CURE_ODDS[colour][dice - 2]


class TestStandIns:
    def test_seven_roles_share_37_dice_and_eight_more_share_40(self):
        dice = {name: role["dice"] for name, role in BOX["roles"].items()}
        assert dice == dict.fromkeys(BASE_ROLES + NEW_ROLES, 5) | {"generalist": 7}

    @pytest.mark.parametrize("role", BASE_ROLES + NEW_ROLES)
    def test_a_die_has_six_faces_and_one_biohazard(self, role):
        faces = BOX["roles"][role]["faces"]
        assert (len(faces), faces.count("biohazard")) == (6, 1)

    @pytest.mark.parametrize(
        ("face", "role"),
        [
            ("treat_thrice", "medic"),
            ("helicopter", "dispatcher"),
            ("discharge", "containment_specialist"),
            ("magnifier", "archivist"),
            ("dollar", "celebrity_activist"),
            ("double_fly", "celebrity_activist"),
            ("two_vials", "epidemiologist"),
            ("operations_center", "operations_expert"),
            ("response_team", "troubleshooter"),
            ("fly_and_treat", "troubleshooter"),
        ],
    )
    def test_a_known_special_face_is_on_its_roles_die_alone(self, face, role):
        assert [name for name, card in BOX["roles"].items() if face in card["faces"]] == [role]

    def test_there_are_ten_events_and_eleven_more(self):
        assert (len(BOX["events"]), len(BOX["experimental_meds_events"])) == (10, 11)

    def test_the_rate_climbs_from_three_to_five_over_seven_segments(self):
        rates = [segment["rate"] for segment in BOX["track"]["segments"]]
        assert (len(rates), rates[0], rates[-1], sorted(rates)) == (7, 3, 5, rates)

    def test_only_the_two_travel_bans_claim_to_be_printed(self):
        parts = {"track": BOX["track"]} | BOX["roles"] | BOX["events"]
        parts |= BOX["experimental_meds_events"]
        known = {name for name, part in parts.items() if part["source"] != "stand_in"}
        assert known == {"commercial_travel_ban", "infection_zone_travel_ban"}
