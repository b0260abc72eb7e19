from collections import Counter
from itertools import accumulate, pairwise

import pytest

from pandemic_env import Game, OptionError
from support.board import (
    BASE_EVENTS,
    BASE_ROLES,
    BRINK_EVENTS,
    BRINK_ROLES,
    CITIES,
    MUTATION_CARDS,
    MUTATION_EVENTS,
    STRAIN_CARDS,
)
from support.games import (
    TERRORIST,
    game_at,
    pile,
    play,
    player,
    supply,
)

EVENTS = [*BASE_EVENTS, *BRINK_EVENTS]


def deals(games, *preset, **options):
    return [Game.new(*preset, seed=seed, **options).position() for seed in range(games)]


def held(position):
    return [card for seat in position["players"] for card in seat["hand"]]


def in_play(position, names):
    return [card for card in [*held(position), *position["player_deck"]] if card in names]


def roles_dealt(positions):
    return {seat["role"] for position in positions for seat in position["players"]}


def assert_one_in_each_pile(positions, sizes, epidemics):
    """Each pile has one Epidemic, which is found at its top and at its bottom in some deal."""
    for top, end in pairwise([0, *accumulate(sizes)]):
        piles = [position["player_deck"][top:end] for position in positions]
        places = [[n for n, card in enumerate(pile) if card in epidemics] for pile in piles]
        assert {len(found) for found in places} == {1}
        assert (min(places), max(places)) == ([0], [end - top - 1])
    assert {len(position["player_deck"]) for position in positions} == {sum(sizes)}


class TestRolesAndEvents:
    def test_the_six_roles_join_the_base_games(self):
        assert roles_dealt(deals(40, expansions="on_the_brink")) == {*BASE_ROLES, *BRINK_ROLES}

    @pytest.mark.parametrize("players", [2, 3, 4, 5])
    def test_there_are_two_events_for_each_player_out_of_all_thirteen(self, players):
        dealt = [in_play(p, EVENTS) for p in deals(40, players=players, expansions="on_the_brink")]
        assert {len(set(events)) for events in dealt} == {2 * players}
        assert {event for events in dealt for event in events} == set(EVENTS)

    def test_nobody_sees_which_events_stayed_in_the_box(self):
        view = Game.new(seed=0, players=2, expansions="on_the_brink").view("player_0")
        worlds = [in_play(view.sample_world(seed).position(), EVENTS) for seed in range(60)]
        assert {len(events) for events in worlds} == {4}
        assert {event for events in worlds for event in events} == set(EVENTS)

    @pytest.mark.parametrize(
        "options", [{"players": 5}, {"epidemics": 7}, {"challenges": "mutation"}], ids=str
    )
    def test_an_option_from_the_box_brings_its_roles_and_events(self, options):
        assert Game.new(seed=0, **options).options.expansions == ("on_the_brink",)

    def test_an_explicit_list_of_expansions_sets_only_the_pools(self):
        positions = deals(10, "mutation", players=5, expansions=[])
        assert roles_dealt(positions) == set(BASE_ROLES)
        for position in positions:
            assert sorted(in_play(position, EVENTS)) == BASE_EVENTS
            assert len(in_play(position, MUTATION_EVENTS)) == 3


class TestFivePlayers:
    def test_each_has_a_role_and_two_cards(self):
        position = Game.new(seed=0, players=5).position()
        assert [len(seat["hand"]) for seat in position["players"]] == [2] * 5
        assert len(roles_dealt([position])) == 5

    def test_the_turn_goes_round_all_five(self):
        game = game_at(*[player()] * 5, turn=3)
        assert [play(game, "pass").agent[-1] for _ in range(4)] == ["4", "0", "1", "2"]

    def test_the_first_seat_begins_when_nobody_holds_a_city_card(self):
        game = Game.new(seed=0, players=5, events=EVENTS, chance={"player_cards": [EVENTS[:10]]})
        assert (held(game.position()), game.position()["turn"]) == (EVENTS[:10], 0)


class TestLegendary:
    def test_seven_piles_hold_one_epidemic_each(self):
        # 48 cities and 8 Events, less 8 cards in hands.
        assert_one_in_each_pile(deals(80, "legendary"), [8, 8, 8, 8, 8, 8, 7], ["epidemic"])

    def test_the_seventh_epidemic_leaves_the_rate_at_four(self):
        keys = {"infection_marker": 6, "player_deck": ["epidemic"], "infection_discard": CITIES[:6]}
        game = play(game_at(epidemics=7, **keys), "pass")
        assert (game.position()["infection_marker"], len(pile(game, "infection_discard"))) == (6, 4)


class TestVirulentStrainSetUp:
    @pytest.mark.parametrize(
        ("epidemics", "sizes"), [(4, [13] * 4), (5, [11, 11, 11, 10, 10]), (7, [8] * 6 + [7])]
    )
    def test_its_cards_replace_the_epidemics_with_smaller_piles_below(self, epidemics, sizes):
        positions = deals(120, "virulent_strain", epidemics=epidemics)
        assert_one_in_each_pile(positions, sizes, STRAIN_CARDS)
        for position in positions:
            assert len(set(in_play(position, [*STRAIN_CARDS, "epidemic"]))) == epidemics
            assert position["virulent_strain"] == {"colour": None, "effects": []}

    def test_any_card_can_come_first_and_nobody_sees_which(self):
        view = Game.new("virulent_strain", seed=0).view("player_0")
        worlds = [view.sample_world(seed).position() for seed in range(80)]
        for positions in deals(80, "virulent_strain"), worlds:
            assert {in_play(p, STRAIN_CARDS)[0] for p in positions} == set(STRAIN_CARDS)


class TestMutationSetUp:
    def test_the_mutation_cards_start_in_the_discards_and_purple_in_the_supply(self):
        game = Game.new("mutation", seed=0)
        assert pile(game, "infection_discard") == {*game.position()["cubes"], *MUTATION_CARDS}
        assert (len(pile(game, "infection_deck")), supply(game, "purple")) == (39, 12)

    def test_the_mutation_events_are_shuffled_in_after_the_deal_and_before_the_piles(self):
        positions = deals(120, "mutation")
        assert_one_in_each_pile(positions, [14, 14, 14, 13], ["epidemic"])
        places = Counter(
            p["player_deck"].index(e) // 14 for p in positions for e in MUTATION_EVENTS
        )
        assert min(places[pile] for pile in range(4)) > 60


class TestBioterroristSetUp:
    @pytest.mark.parametrize(("players", "cards"), [(3, 4), (4, 3), (5, 2)])
    def test_he_counts_for_the_events_and_not_for_the_hands(self, players, cards):
        game = Game.new("bioterrorist", seed=0, players=players)
        position = game.position()
        assert game.agents == (*(f"player_{n}" for n in range(players - 1)), TERRORIST)
        assert [len(seat["hand"]) for seat in position["players"]] == [cards] * (players - 1)
        assert len(in_play(position, EVENTS)) == 2 * players

    def test_purple_starts_in_the_supply_and_no_mutation_is_in_play(self):
        game = Game.new("bioterrorist", seed=0)
        assert supply(game, "purple") == 12
        assert "mutation" not in str(game.position())

    def test_he_needs_two_opponents(self):
        with pytest.raises(OptionError, match="Bio-Terrorist"):
            Game.new("bioterrorist", players=2)

    def test_the_roles_are_those_of_the_pawns(self):
        with pytest.raises(OptionError, match="roles"):
            Game.new("bioterrorist", players=3, roles=["medic", "scientist", "archivist"])


class TestMixes:
    @pytest.mark.parametrize("purple", ["mutation", "bioterrorist"])
    def test_virulent_strain_goes_with_either_purple_challenge(self, purple):
        game = Game.new(seed=0, challenges=["virulent_strain", purple])
        assert (len(in_play(game.position(), STRAIN_CARDS)), supply(game, "purple")) == (5, 12)

    @pytest.mark.parametrize("others", [[], ["virulent_strain"]])
    def test_mutation_with_the_bioterrorist_is_refused_with_the_reason(self, others):
        with pytest.raises(OptionError, match=r"bioterrorist.*mutation.*purple"):
            Game.new(challenges=["mutation", "bioterrorist", *others])
