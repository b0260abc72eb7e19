"""The read-only state, and its rule queries."""

import pytest

from pandemic_env import Game, OptionError
from pandemic_env.search import NONE, board, members, tally
from support.board import BLUE, YELLOW
from support.games import TERRORIST, cubes_of, game_at, lab_at, play, player

BLUE_COLOUR, PURPLE = 0, board.PURPLE


def state_of(game, agent="player_0"):
    return board.State.of(game.view(agent))


def space(name):
    return board.number("space", name)


def named(kind, numbers):
    return {board.names(kind)[number] for number in members(numbers)}


def test_it_shows_the_pieces_of_a_position():
    game = game_at(
        player("medic", "paris", hand=["lima", "airlift"]),
        player("scientist", "tokyo"),
        cubes=cubes_of("blue", paris=3, essen=2, milan=1),
        stations=["atlanta", "cairo"],
        diseases={"red": "eradicated", "blue": "active"},
        outbreaks=2,
        actions_left=3,
    )
    state = state_of(game)
    medic, blue, red = state.seats[0], state.diseases[0], state.diseases[3]
    assert (board.names("role")[medic.role], medic.city) == ("medic", space("paris"))
    assert (named("card", medic.cards), named("event", medic.events)) == ({"lima"}, {"airlift"})
    assert named("space", blue.infected) == {"paris", "essen", "milan"}
    assert named("space", blue.two_or_more) == {"paris", "essen"}
    assert (named("space", blue.full), blue.cubes(space("essen"))) == ({"paris"}, 2)
    assert (blue.on_board, blue.supply, state.cubes_on_board) == (6, 18, 6)
    assert (blue.is_cured, red.is_cured, red.is_eradicated) == (False, True, True)
    assert named("space", state.stations) == {"atlanta", "cairo"}
    assert (state.outbreaks, state.actions_left, state.decider) == (2, 3, 0)
    assert board.names("prompt")[state.prompt] == "action"
    assert (state.bioterrorist, state.lab, state.teams) == (None, None, [])


def test_its_prompt_and_observation_are_the_views():
    game = Game.new(seed=4, hands="private")
    for agent in game.agents:
        view, state = game.view(agent), state_of(game, agent)
        assert state.legal_actions() == view.legal_actions()
        assert (state.observation() == view.observe()["observation"]).all()
        assert all(state.describe(a) == view.describe(a) for a in view.legal_actions())


def test_nothing_can_be_assigned():
    state = state_of(game_at())
    for part, name in [(state, "stations"), (state.seats[0], "city"), (state.diseases[0], "full")]:
        with pytest.raises(AttributeError):
            setattr(part, name, 0)


def test_a_hidden_hand_and_a_hidden_bioterrorist_are_blank():
    him = {"city": "tokyo", "hand": ["osaka"]}
    keys = {"hands": "private", "challenges": ["bioterrorist"], "bioterrorist": him}
    game = game_at(player(), player(hand=["lima", "airlift"]), **keys)
    ours, his = state_of(game), state_of(game, TERRORIST).bioterrorist
    assert (ours.seats[1].cards, ours.seats[1].events, ours.seats[1].hand_size) == (0, 0, 2)
    assert (ours.bioterrorist.city, ours.bioterrorist.cards) == (NONE, 0)
    assert (his.city, named("space", his.cards)) == (space("tokyo"), {"osaka"})


@pytest.mark.parametrize(
    ("start", "end", "drives"),
    [
        ("lima", "lima", 0),
        ("atlanta", "miami", 1),
        ("santiago", "bogota", 2),
        ("atlanta", "tokyo", 3),
    ],
)
def test_a_distance_is_the_fewest_drives(start, end, drives):
    set_up = state_of(game_at()).set_up
    assert set_up.distance(space(start), space(end)) == drives
    assert named("space", set_up.links(space("santiago"))) == {"lima"}


@pytest.mark.parametrize(
    ("role", "challenges", "cards"),
    [("medic", [], 5), ("scientist", [], 4), ("medic", ["lab"], 3), ("scientist", ["lab"], 2)],
)
def test_the_cards_that_a_cure_takes(role, challenges, cards):
    game = Game.new(players=2, roles=[role, "dispatcher"], challenges=challenges, seed=0)
    assert state_of(game).seats[0].cards_to_cure(BLUE_COLOUR) == cards


def test_a_full_hand_can_cure_its_colour():
    state = state_of(game_at(player(hand=BLUE[:5]), player(hand=YELLOW[:4])))
    assert [named("colour", seat.curable) for seat in state.seats] == [{"blue"}, set()]


def test_the_odds_of_infection_follow_the_layers():
    """Two cards are drawn from a known layer of four, so each of those has an even chance."""
    state = state_of(game_at(infection_deck=YELLOW[:4], infection_layers=[4]))
    odds = dict(zip(board.names("space"), state.infection_odds(), strict=True))
    assert {city for city in odds if odds[city]} == set(YELLOW[:4])
    assert odds[YELLOW[0]] == pytest.approx(0.5, abs=1 / 255)
    assert named("space", state.infection_layer(3)) == set(YELLOW[:4])
    assert named("space", state.infection_layer(4)).isdisjoint(YELLOW[:4])
    with pytest.raises(IndexError, match="depth 48"):
        state.infection_layer(48)


def test_the_chance_of_no_epidemic_follows_the_piles():
    """With 2 players and 4 Epidemics, 45 cards and the Epidemics make piles of 13, 12, 12, 12."""
    state = state_of(Game.new("introductory", players=2, seed=0))
    assert state.chance_of_no_epidemic(2) == pytest.approx(11 / 13)
    assert state.chance_of_no_epidemic(13) == 0


def test_the_lab_shows_its_dishes_as_tallies():
    lab = state_of(lab_at(dishes={"growth": {"blue": 2, "red": 1}})).lab
    growth = lab.dishes[board.number("dish", "growth")]
    assert [tally.number(growth, colour) for colour in range(4)] == [2, 0, 0, 1]


def test_a_team_knows_only_its_own_goal():
    game = Game.new("team", seed=0)
    teams = state_of(game, "team_1_player_0").teams
    own = game.position()["teams"][1]["goal"]
    assert (teams[0].goal, f"goal_{teams[1].goal + 1}") == (NONE, own)


def test_an_ended_game_says_who_won():
    three = dict.fromkeys(["yellow", "black", "red"], "cured")
    state = state_of(play(game_at(player(hand=BLUE[:5]), diseases=three), "cure blue"))
    assert (state.is_over, state.has_won(1), state.prompt, state.legal_actions()) == (
        (True, True, NONE, [])
    )


@pytest.mark.parametrize("nowhere", [NONE, board.OFF_BOARD, board.CITIES, 99])
def test_a_space_that_is_not_on_the_map_has_no_distance(nowhere):
    with pytest.raises(OptionError, match="not a space"):
        state_of(game_at()).set_up.distance(0, nowhere)


def test_mistakes_are_named():
    with pytest.raises(OptionError, match="no seat 7"):
        state_of(game_at()).has_won(7)
    with pytest.raises(OptionError, match="dice game"):
        board.State.of(Game.new(game="dice").view("player_0"))
    with pytest.raises(TypeError, match="iew"):
        board.World(Game.new())
    with pytest.raises(OptionError, match="medic"):
        board.number("role", "medik")
