import json

import pytest

import pandemic_env
from pandemic_env import Game
from pandemic_env.board.components import components_in_use
from pandemic_env.errors import PandemicError
from support.board import BONUS_CARDS, COLOURS, RED, WILD_CARD
from support.games import lab, lab_at, play, player, teams_at

AWARD = "awards:\n  first_cure: {prestige: 9}\n"
ALL_VIALS = "  - {vials: [blue, yellow, black, red, purple], spots: {gray: 1}}\n"


@pytest.fixture
def box(tmp_path):
    def write(content):
        path = tmp_path / "my box.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def won_game(components):
    """The first team makes the only cure, and its Goal pays 2 for that and 1 a station."""
    game = teams_at(
        player(hand=RED[:5]),
        teams=[{"goal": "goal_1"}, {}],
        components=components,
        cubes={"lima": dict.fromkeys(COLOURS, 1)},
        diseases=dict.fromkeys(COLOURS[:3], "cured"),
    )
    return play(game, "cure red")


def test_only_what_the_rulebook_shows_is_marked_as_printed():
    built_in = components_in_use(None)
    assert [goal.source for goal in built_in.goals] == ["printed", *["stand_in"] * 7]
    assert [n for n, award in built_in.awards.items() if award.source != "stand_in"] == [
        "last_purple_cube"
    ]
    assert {card.source for card in built_in.bonus_cards.values()} == {"stand_in"}
    assert {card.source for card in built_in.sequence_cards} == {"inferred"}


@pytest.mark.parametrize(
    "content",
    [
        AWARD,
        AWARD.replace("\n", "\r\n").encode("utf-8-sig"),
        AWARD.encode("utf-16"),
        "Awards:\n  First Cure:\n    Prestige: 9",
        '{"awards": {"first_cure": {"prestige": 9}}}',
    ],
    ids=["plain", "notepad", "utf16", "typed", "json"],
)
def test_a_replaced_award_takes_effect(box, content):
    assert won_game(box(content)).result.scores["team_0"] == 9 + 2 + 1


def test_replaced_goals_take_effect(box):
    path = box(AWARD + "goals:\n" + "  - {cure: 30}\n" * 8)
    assert won_game(str(path)).result.scores == {"team_0": 39, "team_1": 0}


def test_a_replaced_mix_of_bonus_cards_is_dealt(box):
    path = box(f"bonus_cards:\n  {WILD_CARD}: {{copies: 10, prestige: 1}}")
    deck = Game.new("team", seed=0, components=path).position()["player_deck"]
    assert [card for card in deck if card in BONUS_CARDS] == [WILD_CARD] * 4


def test_replaced_sequence_cards_take_effect(box):
    game = lab_at(player(hand=["tokyo"]), components=box("sequence_cards:\n" + ALL_VIALS * 14))
    assert lab(play(game, "characterize line_1 tokyo"))["lines"][0]["open_spots"] == {"red": 1}


def test_a_box_changes_only_the_games_that_are_given_it(box):
    assert [won_game(box(AWARD.replace("9", n))).result.scores["team_0"] for n in "19"] == [4, 12]


def test_options_and_replays_hold_the_values_and_outlive_the_file(box, tmp_path):
    path = box(AWARD)
    game = won_game(path)
    game.save(tmp_path / "game.json")
    path.unlink()
    recorded = json.loads(json.dumps(game.options.as_dict()))["components"]
    assert recorded["awards"]["first_cure"]["prestige"] == 9
    assert Game.load(tmp_path / "game.json").result == game.result


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "sections"),
        ("- 1", "sections"),
        ("goals: [", "line 1"),
        ("version: 2", "version 2, and this release reads version 1"),
        ("gaols: []", "did you mean 'goals'"),
        ("goals:\n  - {cure: 2}", "goals: the box has 8 cards, not 1"),
        ("goals:\n" + "  - {cure: 2}\n" * 7 + "  - {cure: -1}", r"goals.*7.*cure.*0"),
        ("goals:\n" + "  - {cuer: 2}\n" * 8, "did you mean 'cure'"),
        (AWARD.replace("9", "lots"), r"first_cure.*prestige"),
        (AWARD.replace("9", "2.5"), r"first_cure.*prestige"),
        (AWARD.replace("first", "frist"), "did you mean 'first_cure'"),
        (AWARD + "  first_cure: {prestige: 1}", "line 3.*first_cure"),
        ("awards:\n  first_cure: {}", r"first_cure.*prestige"),
        (f"bonus_cards:\n  {WILD_CARD}: {{copies: 9, prestige: 1}}", "10 cards, not 9"),
        ("sequence_cards:\n" + ALL_VIALS * 13, "14 cards, not 13"),
        ("sequence_cards:\n" + ALL_VIALS.replace(", purple", "") * 14, "vial for purple"),
        ("sequence_cards:\n" + ALL_VIALS.replace("1", "0") * 14, r"sequence_cards.*0.*spots"),
        ("awards: !!python/object/apply:builtins.dict []", "line 1"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_file_is_refused_with_its_name_the_entry_and_the_cause(box, content, cause):
    with pytest.raises(PandemicError, match=f"my box.yaml.*{cause}") as refusal:
        Game.new("team", components=box(content))
    assert "\n" not in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(PandemicError, match=r"can't read .*lost\.yaml"):
        pandemic_env.env("team", components=tmp_path / "lost.yaml")
