from itertools import combinations

import pytest

from pandemic_env import Game, OptionError, PositionError
from pandemic_env.board.options import legal_combinations, resolve
from support.board import (
    BASE_EVENTS,
    BASE_ROLES,
    EMERGENCY_BOX_EVENTS,
    EMERGENCY_ROLES,
)
from support.games import (
    apply_words,
    cdcs_turn,
    choices,
    game_at,
    hand,
    pile,
    play,
    player,
    role_of,
)

NEW = ["quarantines", "hinterlands", "emergency_events", "superbug"]
CHALLENGES = ["virulent_strain", "mutation", "worldwide_panic", "bioterrorist", "lab", *NEW]
MODES = ["coop", "solo", "team"]
PURPLE = {"mutation", "worldwide_panic", "bioterrorist", "superbug"}
NEEDS = {"colonel": "quarantines", "local_initiative": "quarantines", "veterinarian": "hinterlands"}


def is_legal(mode, challenges):
    on = {mode, *challenges}
    return not (
        len(on & PURPLE) > 1
        or ("bioterrorist" in on and on & {"quarantines", "solo", "team"})
        or ("superbug" in on and "quarantines" not in on)
        or on >= {"lab", "team"}
    )


MIXES = [
    (mode, chosen)
    for mode in MODES
    for size in range(len(CHALLENGES) + 1)
    for chosen in combinations(sorted(CHALLENGES), size)
]
LEGAL = [mix for mix in MIXES if is_legal(*mix)]


class TestMixes:
    def test_the_legal_mixes_are_those_that_no_rule_forbids(self):
        assert sorted(legal_combinations()) == sorted(LEGAL)

    @pytest.mark.parametrize("mode", MODES)
    def test_every_legal_mix_deals_a_game_with_just_those_rules(self, mode):
        for chosen in (chosen for its_mode, chosen in LEGAL if its_mode == mode):
            game = Game.new(seed=0, mode=mode, challenges=chosen)
            assert (game.options.challenges, bool(game.legal_actions())) == (chosen, True)

    def test_every_other_mix_is_refused(self):
        for mode, chosen in MIXES:
            if not is_legal(mode, [*chosen, *["quarantines"] * ("superbug" in chosen)]):
                with pytest.raises(OptionError, match=r"can't be combined with \w+: \w"):
                    resolve(mode=mode, challenges=chosen)

    @pytest.mark.parametrize(
        ("pair", "reason"),
        [
            (["superbug", "mutation"], "purple"),
            (["superbug", "worldwide_panic"], "purple"),
            (["superbug", "bioterrorist"], "purple"),
            (["quarantines", "bioterrorist"], "Quarantines leave him out"),
        ],
    )
    def test_a_refusal_names_both_and_the_reason(self, pair, reason):
        cause = f"{pair[0]} can't be combined with {pair[1]}: .*{reason}"
        with pytest.raises(OptionError, match=cause):
            Game.new(challenges=pair[::-1])
        with pytest.raises(OptionError, match=cause):
            game_at(challenges=pair)

    def test_the_superbug_brings_quarantines(self):
        assert resolve(challenges="superbug") == resolve(challenges=["quarantines", "superbug"])
        assert "quarantine" in choices(game_at(challenges=["superbug"]))

    @pytest.mark.parametrize("preset", NEW)
    def test_each_challenge_has_a_preset_for_four_with_four_epidemics_and_this_box(self, preset):
        options = resolve(preset)
        assert (options.players, options.epidemics, options.mode) == (4, 4, "coop")
        assert set(options.challenges) - {"quarantines"} == {preset} - {"quarantines"}
        assert ("quarantines" in options.challenges) == (preset in ("quarantines", "superbug"))
        assert options.expansions == ("state_of_emergency",)


class TestPools:
    @pytest.mark.parametrize("on", [[], ["quarantines"], ["hinterlands"], NEW[:2]], ids=str)
    def test_the_box_adds_its_cards_less_those_whose_challenge_is_off(self, on):
        options = resolve(expansions=["state_of_emergency"], challenges=on)
        out = {name for name, needed in NEEDS.items() if needed not in on}
        assert set(options.role_pool) == {*BASE_ROLES, *EMERGENCY_ROLES} - out
        assert set(options.event_pool) == {*BASE_EVENTS, *EMERGENCY_BOX_EVENTS} - out

    @pytest.mark.parametrize("players", [2, 3, 4])
    def test_two_events_are_dealt_for_each_player(self, players):
        game = Game.new("hinterlands", seed=0, players=players)
        cards = pile(game, "player_deck").union(*(hand(game, seat) for seat in range(players)))
        assert len(cards & {*BASE_EVENTS, *EMERGENCY_BOX_EVENTS}) == 2 * players

    def test_a_challenge_works_without_the_boxs_cards(self):
        options = resolve("quarantines", expansions=[])
        assert (set(options.role_pool), set(options.event_pool)) == (
            set(BASE_ROLES),
            set(BASE_EVENTS),
        )

    @pytest.mark.parametrize("name", NEEDS)
    def test_a_card_is_refused_without_its_challenge(self, name):
        is_role, cause = name in EMERGENCY_ROLES, f"{name} is used only with {NEEDS[name]}"
        with pytest.raises(OptionError, match=cause):
            Game.new(players=2, **{"roles": [name, "medic"]} if is_role else {"events": [name]})
        with pytest.raises(PositionError, match=cause):
            game_at(player(name) if is_role else player(hand=[name]))

    def test_a_stored_event_is_refused_without_its_challenge(self):
        with pytest.raises(PositionError, match="used only with quarantines"):
            game_at(player("contingency_planner", stored_event="local_initiative"))

    @pytest.mark.parametrize("role", ["colonel", "veterinarian"])
    def test_no_change_of_role_brings_one_without_its_challenge(self, role):
        for on, offered in [(NEEDS[role], True), ("emergency_events", False)]:
            assert (role in choices(reassigning(on))) == offered

    def test_emergency_conference_is_left_out_of_the_solo_game(self):
        pool = resolve("solo", challenges=["quarantines"]).event_pool
        assert set(EMERGENCY_BOX_EVENTS) - set(pool) == {"emergency_conference"}
        with pytest.raises(OptionError, match="not used in the solo game"):
            resolve("solo", events=["emergency_conference"])


def reassigning(challenge):
    return apply_words(cdcs_turn(challenges=[challenge]), "reassign")


class TestOtherNames:
    def test_options_take_them(self):
        options = resolve(
            players=2,
            roles=["Paramedic", "Superbug Medic"],
            events=["Advanced Team", "Infection Rumour"],
            challenges=["Emergency Events"],
            expansions=["State of Emergency"],
        )
        assert options.roles == ("first_responder", "medic")
        assert options.events == ("advance_team", "infection_rumor")

    def test_positions_take_them(self):
        deck = ["Active Disease Focus", "Disease Area Expansion"]
        seat = player("Paramedic", hand=["Advanced Team"])
        game = game_at(seat, player_deck=deck, challenges=["emergency_events"])
        assert (role_of(game), hand(game)) == ("first_responder", {"advance_team"})
        assert game.position()["player_deck"][:2] == ["disease_hot_spot", "disease_zones_expand"]

    def test_moves_take_them(self):
        seat = player(hand=["advance_team", "new_assignment"])
        game = game_at(seat, expansions=["state_of_emergency"])
        play(game, "event Advanced Team", "event new_assignment player_0 Paramedic")
        assert (pile(game, "effects"), role_of(game)) == ({"advance_team"}, "first_responder")

    def test_two_names_for_one_card_are_one_card(self):
        with pytest.raises(OptionError, match="'first_responder' is listed twice"):
            resolve(players=2, roles=["paramedic", "first_responder"])
