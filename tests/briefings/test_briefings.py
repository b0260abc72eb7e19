"""A view in words, its news, and answers in words."""

import pickle
import re
from random import Random

import pytest

from pandemic_env import Briefing, Game, IllegalMoveError, OptionError
from pandemic_env.board.data import actions, events
from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.emergencies import EMERGENCIES
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.options import legal_combinations
from pandemic_env.board.rules.windows import MOMENT_NAMES
from pandemic_env.briefings.rehearsal import is_mid_move
from pandemic_env.dice.data.cards import ROLE_NAMES
from pandemic_env.dice.data.world import ZONE_NAMES
from pandemic_env.engine.guide import guide_named
from support import dice, dice_playouts
from support.games import game_at, his_turn, play, player
from support.playouts import late_game, prompts_of

BOXES = {"expansions": ["on_the_brink", "in_the_lab", "state_of_emergency"], "epidemics": 4}
VARIANTS = [
    {"players": 4, "challenges": ["virulent_strain", "mutation", "quarantines"]},
    {"players": 3, "challenges": ["bioterrorist", "lab"], "hands": "private"},
    {"players": 5, "challenges": ["superbug", "hinterlands", "emergency_events"]},
    {"mode": "solo", "players": 1, "challenges": ["lab"]},
    {"mode": "team", "players": 6, "challenges": ["worldwide_panic"], "goal_draft": True},
    {"game": "dice", "players": 3},
    {"game": "dice", "players": 5, "challenges": ["mutation", "hot_zones"]},
]


def briefing(game, agent=None):
    return Briefing(game.view(agent or game.agent, news=True))


def read_as_words(game, answer):
    """Play an answer, and give the move as the log has it."""
    for action in briefing(game).read(answer):
        game.apply(action)
    return game.replay().moves[-1][1]


def games_of(options):
    random = Random(0)
    if "game" in options:
        return [dice_playouts.prompts_of(Game.new(seed=0, **options), random)]
    starts = [Game.new(seed=0, **options, **BOXES), late_game(random, **options, **BOXES)]
    return [prompts_of(game, random) for game in starts]


@pytest.mark.parametrize("options", VARIANTS, ids=lambda options: str(list(options.values())))
def test_each_legal_action_is_listed_explained_and_read_back_in_every_variant(options):
    for prompts in games_of(options):
        met = []
        for game in prompts:
            view = game.view(game.agent or game.agents[0], news=True)
            met.append(view.prompt)
            if met.count(view.prompt) > 3:
                continue
            told = Briefing(view)
            assert sorted(choice.action for choice in told.choices) == sorted(game.legal_actions())
            text = told.text()
            for choice in told.choices[:: 1 + len(told.choices) // 8]:
                assert str(choice) in text
                assert choice.move_help or is_mid_move(view)
                for answer in (str(choice.number), choice.words, str(choice)):
                    assert told.read(answer) == [choice.action]
        assert "The game is over: " in text


def test_every_verb_role_card_challenge_and_ending_has_words():
    board = briefing(game_at(player(hand=["paris"])))
    names = [*actions.VERB_NAMES, *events.INTERRUPT_NAMES, *ROLES.names, *BONUS_NAMES]
    assert {*names, *STRAIN_CARDS.names, *EMERGENCIES.names} - {""} <= set(board.names())
    parts = {part for mode, challenges in legal_combinations() for part in (mode, *challenges)}
    assert parts - {"coop"} <= set(board.guide.wording["rules"])
    assert set(MOMENT_NAMES) - {"own_action", "own_discard"} <= set(board.guide.wording["moments"])
    cure = briefing(dice.dice_at(dice="treat"))
    assert {*ROLE_NAMES, *ZONE_NAMES} <= set(cure.names())
    for rules in (board.view.rules, cure.view.rules):
        assert set(rules.endings[1:]) <= set(guide_named(rules.name).wording["endings"])


def test_the_moves_are_those_of_the_rules():
    game = game_at(player(hand=["atlanta", "lima"]), cubes={"atlanta": {"blue": 1}})
    listed = {str(choice).split("] ")[1] for choice in briefing(game).choices}
    drives = {"drive chicago", "drive washington", "drive miami"}
    assert listed == drives | {"pass", "direct lima", "charter ...", "treat blue"}


def test_only_the_rules_and_cards_of_this_game_are_explained():
    text = briefing(game_at(player("medic", hand=["airlift"]), challenges=["quarantines"])).text()
    assert "medic: " in text and "`event airlift AGENT CITY`" in text and "Quarantines: a" in text
    assert "atlanta (blue): chicago, washington, miami" in text
    assert [word for word in ("purple", "forecast", "scientist") if word in text] == []


def test_the_cards_needed_for_a_cure_follow_the_role():
    hand = ["paris", "essen", "lima"]
    game = game_at(player("scientist", hand=hand), player(hand=["tokyo"]))
    assert "player_0 2/4 blue, 1/4 yellow; player_1 1/5 red" in briefing(game).text()


def test_about_a_city_gives_its_links_its_pieces_and_the_way_there():
    told = briefing(game_at(player(), cubes={"santiago": {"yellow": 2}})).about("Santiago")
    assert told.startswith("santiago: yellow; has 2 yellow, player_1; linked to lima;")
    assert re.search(r"drive is (chicago|miami) > (mexico_city|bogota) > lima > santiago$", told)
    with pytest.raises(OptionError, match="did you mean 'medic'"):
        briefing(game_at()).about("medik")


def test_the_bioterrorist_is_told_what_is_left_of_his_turn():
    game = his_turn("cairo")
    for move, left in [("draw", "2 actions and 1 drive"), ("draw", "1 action and 1 drive")]:
        assert briefing(game).question().endswith(f": {left}.")
        game.play(move)
    assert briefing(game).question().endswith(": 1 drive.")


class TestNews:
    def test_a_view_has_none_unless_asked(self):
        assert game_at().view("player_0").news is None

    def test_it_runs_from_the_seats_own_last_move(self):
        game = game_at(player(), player(), player_deck=["paris", "essen", "lima", "lagos"])
        play(game, "drive chicago", "pass", "drive miami", "pass")
        news = game.view("player_0", news=True).news
        assert news[0] == "player_0: pass"
        wanted = ["draws paris", "is sydney", "player_1: drive miami", "draws lagos", "is osaka"]
        found = [words for line in news for words in wanted if words in line]
        assert found == wanted
        assert play(game, "drive atlanta").view("player_0", news=True).news == (
            "player_0: drive atlanta",
        )

    def test_it_is_the_same_however_often_it_was_asked_for_and_in_a_copy(self):
        for game in prompts_of(Game.new("bioterrorist", seed=1), Random(1)):
            view = game.view(game.agent or "player_0", news=True)
        assert view.news == game.copy().view("player_0", news=True).news
        assert pickle.loads(pickle.dumps(view)).news == view.news

    def test_it_leaves_out_windows_in_which_nothing_was_played(self):
        game = play(game_at(player(), player(hand=["airlift"])), "drive miami", "player_1: pass")
        assert "player_1: pass" in game.log("player_0")
        assert "player_1: pass" not in game.view("player_0", news=True).news


class TestAnswers:
    @pytest.fixture
    def game(self):
        return game_at(player(hand=["atlanta", "airlift", "forecast"]), player(city="lima"))

    @pytest.mark.parametrize(
        ("answer", "move"),
        [
            ("Drive Chicago.", "drive chicago"),
            ("[1] pass -- end your actions", "pass"),
            ("player_0: drive miami", "drive miami"),
            ("**charter São Paulo**", "charter sao_paulo"),
            ("`event airlift player_1 New York`", "event airlift player_1 new_york"),
        ],
    )
    def test_a_whole_move_is_read_however_it_is_dressed(self, game, answer, move):
        assert read_as_words(game, answer) == move

    def test_a_number_may_be_followed_by_the_picks(self, game):
        number = next(c.number for c in briefing(game).choices if c.words == "charter")
        assert read_as_words(game, f"{number} tokyo") == "charter tokyo"

    def test_a_region_goes_by_its_own_number(self):
        game = dice.dice_at(dice.player("dispatcher"), dice="helicopter treat")
        game.play("helicopter player_1", partial=True)
        assert read_as_words(game, "5") == "helicopter player_1 region_5"

    @pytest.mark.parametrize(
        ("answer", "reason"),
        [
            ("drve chicago", "did you mean 'drive chicago'"),
            ("drive paris", "needs a link.*drive chicago, drive washington, drive miami"),
            ("charter tokio", "did you mean 'tokyo'"),
            ("airlift player_1 paris", "`event airlift`"),
            ("event forecast sydney", "play 'event forecast' alone"),
            ("drive chicago now", "words to spare: 'now'"),
            ("chicago", "not legal"),
            ("drive", "needs more words, as in `drive chicago`"),
            ("99", "no move has the number 99; choose from 1 to "),
            ("0", "no move has the number 0"),
            ("-1", "no negative numbers"),
            ("?!", "a move is some words"),
            ("9" * 5000, "too long"),
        ],
        ids=lambda text: text[:24],
    )
    def test_a_wrong_answer_says_why(self, game, answer, reason):
        with pytest.raises(IllegalMoveError, match=reason):
            briefing(game).read(answer)

    def test_an_action_in_a_window_is_told_that_it_must_wait(self):
        game = play(game_at(player(), player(hand=["airlift"])), "drive miami")
        with pytest.raises(IllegalMoveError, match="not the moment for `drive`"):
            briefing(game).read("drive lima")

    def test_a_seat_that_waits_has_no_answer(self, game):
        with pytest.raises(IllegalMoveError, match="player_1 has nothing to decide"):
            briefing(game, "player_1").read("1")


def test_a_game_is_refused_in_place_of_a_view_and_an_id_in_place_of_words():
    with pytest.raises(OptionError, match=r"expected a View, such as game\.view\(agent\)"):
        Briefing(game_at())
    with pytest.raises(IllegalMoveError, match="an answer is text"):
        Briefing(game_at().view("player_0")).read(2)
