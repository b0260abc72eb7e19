import pytest

from pandemic_env import Game
from support.board import (
    BASE_EVENTS,
    BONUS_CARDS,
    BRINK_EVENTS,
    CITIES,
    LAB_EVENTS,
    LAB_STRAIN_CARDS,
    STRAIN_CARDS,
    within,
)
from support.games import choices, city_of, play, prompt, role_of

ROLES = ["medic", "scientist", "pilot", "dispatcher", "researcher", "virologist"]
FAR_APART = ["lima", "moscow", "osaka"]


def placing(players=4, first=0, **options):
    """A game with its roles fixed, at the first team's placing."""
    order = [f"team_{team}" for team in range(players // 2)]
    order.insert(0, order.pop(first))
    options = {"seed": 0, "events": [], "chance": {"first_team": [order]}} | options
    return Game.new("team", players=players, roles=ROLES[:players], **options)


def drafted(game):
    """The roles offered to each team, which takes the first two."""
    offered = []
    while prompt(game)[1] == "draft_roles":
        offered.append(sorted(choice.split()[1] for choice in choices(game)))
        play(game, *(f"draft {role}" for role in offered[-1][:2]))
    return offered


@pytest.mark.parametrize("players", [4, 6])
class TestTeamSetUp:
    def test_two_cards_and_two_events_a_player_and_the_marker_on_its_third_space(self, players):
        game = Game.new("team", seed=1, players=players)
        position = game.position()
        cards = [*position["player_deck"], *(c for s in position["players"] for c in s["hand"])]
        assert [len(seat["hand"]) for seat in position["players"]] == [2] * players
        assert len(set(cards) & {*BASE_EVENTS, *BRINK_EVENTS, *LAB_EVENTS}) == 2 * players
        assert (position["infection_marker"], position["stations"]) == (2, ["atlanta"])
        assert game.options.sides == ("team_0", "team_1", "team_2")[: players // 2]

    @pytest.mark.parametrize("epidemics", [4, 7])
    def test_each_pile_gets_one_bonus_card_with_its_epidemic(self, players, epidemics):
        position = Game.new("team", seed=2, players=players, epidemics=epidemics).position()
        deck, sizes = position["player_deck"], position["player_piles"]
        sizes = [*sizes, len(deck) - sum(sizes)]
        assert (len(sizes), sizes[0] - sizes[-1]) in [(epidemics, 0), (epidemics, 1)]
        for size in sizes:
            cards, deck = deck[:size], deck[size:]
            assert (cards.count("epidemic"), sum(c in BONUS_CARDS for c in cards)) == (1, 1)

    def test_each_team_keeps_two_of_three_roles_and_assigns_them(self, players):
        game = Game.new("team", seed=3, players=players)
        offered = drafted(game)
        assert [len(roles) for roles in offered] == [3] * (players // 2)
        assert len({role for roles in offered for role in roles}) == 3 * players // 2
        assert [role_of(game, seat) for seat in range(players)] == [
            r for o in offered for r in o[:2]
        ]

    def test_each_team_is_dealt_a_goal_of_its_own(self, players):
        deals = [placing(players, seed=seed).position()["teams"] for seed in range(20)]
        assert {len({team["goal"] for team in teams}) for teams in deals} == {players // 2}
        assert len({team["goal"] for teams in deals for team in teams}) == 8

    def test_the_first_team_is_drawn_by_lot(self, players):
        firsts = {placing(players, seed=seed, chance=None).position()["turn"] for seed in range(20)}
        assert firsts == set(range(0, players, 2))


def test_drafts_are_made_by_the_teams_first_player_and_shown_when_all_are_done():
    game, asked = Game.new("team", seed=0), []
    while prompt(game)[1] == "draft_roles":
        assert {role_of(game, seat) for seat in range(4)} == {None}
        asked.append(game.agent)
        play(game, min(choices(game)))
    assert asked == ["team_0_player_0"] * 2 + ["team_1_player_0"] * 2


def test_the_optional_goal_draft_keeps_one_of_two_goals():
    game, offered = Game.new("team", seed=0, goal_draft=True), []
    while prompt(game)[1] != "place_team":
        if prompt(game)[1] == "draft_goal":
            assert len(game.position()["teams"][len(offered)]["roles_dealt"]) == 3
            offered.append(sorted(choice.split()[1] for choice in choices(game)))
        play(game, max(choices(game)))
    assert len({*offered[0], *offered[1]}) == 4
    assert [team["goal"] for team in game.position()["teams"]] == [goals[1] for goals in offered]


@pytest.mark.parametrize(
    ("players", "first", "order"), [(4, 0, [1, 0]), (6, 0, [2, 1, 0]), (6, 1, [0, 2, 1])]
)
def test_teams_place_in_reverse_order_and_the_last_to_place_begins(players, first, order):
    game = placing(players, first)
    for team, city in zip(order, FAR_APART, strict=False):
        play(game, f"team_{team}_player_0: start {city}")
        assert game.position()["teams"][team]["station"] == city
        assert (city_of(game, 2 * team), city_of(game, 2 * team + 1)) == (city, city)
    assert (prompt(game), game.turns) == ((f"team_{first}_player_0", "action"), 1)


def test_a_station_goes_three_connections_from_other_teams_but_may_be_in_atlanta():
    game, free = placing(6), set(CITIES)
    for city in FAR_APART:
        assert choices(game) == {f"start {each}" for each in free}
        play(game, f"start {city}")
        free -= within(2, city)


def test_hidden_pocket_is_left_out_of_a_team_game():
    games = (Game.new("team", seed=seed, challenges=["virulent_strain"]) for seed in range(20))
    dealt = {card for game in games for card in game.position()["player_deck"]}
    assert {*STRAIN_CARDS, *LAB_STRAIN_CARDS} - dealt == {"hidden_pocket"}
