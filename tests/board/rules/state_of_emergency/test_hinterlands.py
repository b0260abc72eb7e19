import json
from collections import Counter

import pytest

from pandemic_env import Game, OptionError, PositionError
from pandemic_env.board.components import components_in_use
from support.board import BLUE, CITIES, COLOUR_OF, COLOURS, HINTERLANDS, NEIGHBOURS, RED
from support.games import (
    QUIET_NIGHT,
    actions_left,
    assert_refused,
    blue_strain,
    cdc_hand,
    cdcs_turn,
    choices,
    city_of,
    cubes,
    cubes_of,
    diseases,
    endings_of_move,
    epidemic_in,
    game_at,
    hand,
    lab,
    markers,
    outbreaks,
    pass_until_turn,
    pile,
    play,
    player,
    rolling,
    supply,
    terrorist,
)

COW = "hinterland_blue"
# The games here use their own links, so that they don't depend on the stand-ins.
LINKS = {
    "blue": ["chicago", "london", "milan", "washington"],
    "yellow": ["lima", "lagos", "khartoum", "miami"],
    "black": ["moscow", "baghdad", "karachi", "mumbai", "kolkata"],
    "red": ["seoul", "tokyo", "bangkok", "hong_kong", "beijing"],
}
CONNECTED = {f"hinterland_{colour}": cities for colour, cities in LINKS.items()}
CONNECTED |= {
    city: NEIGHBOURS[city] + [space for space, near in CONNECTED.items() if city in near]
    for city in CITIES
}
SPACES = {*CITIES, *HINTERLANDS}


def box(links):
    return {"hinterlands": {colour: {"links": cities} for colour, cities in links.items()}}


def country(*players, die=(), challenges=(), **keys):
    """A game whose die shows these faces, and then blanks."""
    keys |= rolling(*die, *["blank"] * 4) | {"challenges": ["hinterlands", *challenges]}
    return game_at(*players, components=box(LINKS), **keys)


def in_cow(number, **cities):
    return cubes_of("blue", hinterland_blue=number, **cities)


def reached(game, verb, seat=0):
    return {city_of(end, seat) for end in endings_of_move(game, verb)}


class TestSetUp:
    @pytest.mark.parametrize("seed", range(3))
    def test_each_starts_with_a_cube_of_its_colour_besides_the_nine_cities(self, seed):
        game = Game.new("hinterlands", seed=seed)
        board = game.position()["cubes"]
        assert [board.pop(space) for space in HINTERLANDS] == [{colour: 1} for colour in COLOURS]
        assert sorted(sum(city.values()) for city in board.values()) == sorted([1, 2, 3] * 3)
        assert sum(supply(game, colour) for colour in COLOURS) == 96 - 22

    def test_they_have_no_cards(self):
        position = Game.new("hinterlands", seed=0).position()
        assert sorted(position["infection_deck"] + position["infection_discard"]) == sorted(CITIES)
        assert not set(HINTERLANDS) & set(position["player_deck"])

    def test_in_the_lab_every_colour_has_appeared(self):
        game = Game.new(
            seed=0, challenges=["hinterlands", "lab"], chance={"infection_deck": [BLUE[:9]]}
        )
        assert not lab(game).get("never_appeared")

    def test_no_team_starts_there_and_their_links_count_for_the_distance(self):
        roles = ["medic", "scientist", "researcher", "dispatcher"]
        game = Game.new(
            "team", seed=0, roles=roles, challenges="hinterlands", components=box(LINKS)
        )
        near = {far for space in CONNECTED["chicago"] for far in [space, *CONNECTED[space]]}
        assert choices(game) == {f"start {city}" for city in CITIES}
        assert choices(play(game, "start chicago")) == {f"start {c}" for c in set(CITIES) - near}


class TestTheDie:
    @pytest.mark.parametrize("colour", COLOURS)
    def test_a_colour_adds_a_cube_to_its_hinterland_and_the_cards_follow(self, colour):
        game = play(country(die=[colour], infection_deck=["paris", "essen"]), "pass")
        assert game.position()["cubes"] == cubes_of("blue", paris=1, essen=1) | {
            f"hinterland_{colour}": {colour: 1}
        }

    def test_a_blank_does_nothing(self):
        game = play(country(infection_deck=["paris", "essen"]), "pass")
        assert game.position()["cubes"] == cubes_of("blue", paris=1, essen=1)

    def test_it_has_one_face_for_each_colour_and_two_blanks(self):
        games = (play(game_at(challenges="hinterlands", seed=seed), "pass") for seed in range(600))
        faces = Counter("".join(set(g.position()["cubes"]) & set(HINTERLANDS)) for g in games)
        assert 160 < faces.pop("") < 240
        assert [70 < faces[space] < 130 for space in HINTERLANDS] == [True] * 4

    def test_it_is_rolled_before_the_cards(self):
        game = country(die=["blue"], cubes=in_cow(3), outbreaks=7)
        assert (play(game, "pass").result.reason, pile(game, "infection_discard")) == (
            "outbreaks",
            set(),
        )

    @pytest.mark.parametrize("mode", ["coop", "solo", "team"])
    def test_it_is_rolled_once_for_each_infections_step(self, mode):
        game = pass_until_turn(country(die=["blue"] * 3, mode=mode), 3)
        assert cubes(game, "blue") == {COW: 2}

    def test_a_fourth_cube_breaks_out_into_every_linked_city(self):
        game = play(country(die=["blue"], cubes=in_cow(3)), "pass")
        assert (cubes(game, "blue"), outbreaks(game)) == (
            {COW: 3, **dict.fromkeys(LINKS["blue"], 1)},
            1,
        )

    def test_it_can_empty_the_supply(self):
        full = cubes_of("blue", **dict.fromkeys(BLUE[:8], 3))
        assert play(country(die=["blue"], cubes=full), "pass").result.reason == "cubes"

    def test_an_eradicated_colour_adds_nothing(self):
        game = play(country(die=["blue"], diseases={"blue": "eradicated"}), "pass")
        assert cubes(game, "blue") == {}

    def test_one_quiet_night_skips_the_roll(self):
        game = play(country(die=["blue", "yellow"], **QUIET_NIGHT), "pass")
        assert game.position()["cubes"] == {}
        assert (cubes(play(game, "pass"), "blue"), cubes(game, "yellow")) == ({COW: 1}, {})

    def test_one_quiet_night_played_after_the_roll_skips_the_cards(self):
        game = play(country(player(hand=["one_quiet_night"]), die=["blue"]), "pass", "pass")
        play(game, "event one_quiet_night")
        assert (game.position()["cubes"], game.turns, pile(game, "effects")) == (
            in_cow(1),
            2,
            set(),
        )

    def test_logistics_failure_rolls_it_twice(self):
        keys = {"challenges": ["emergency_events"], "player_deck": ["logistics_failure"]}
        assert cubes(play(country(die=["blue"] * 3, **keys), "pass"), "blue") == {COW: 2}

    def test_patient_zero_comes_first_and_events_fit_before_the_roll(self):
        emergency = {"effects": ["patient_zero"], "patient_zero": "paris"}
        keys = {"challenges": ["emergency_events"], "emergency_events": emergency}
        game = play(country(player(hand=["airlift"]), die=["blue"], **keys), "pass")
        boards = [cubes(game, "blue"), *(cubes(play(game, "pass"), "blue") for _ in range(2))]
        assert boards == [{}, {"paris": 1}, {"paris": 1, COW: 1}]

    def test_commercial_travel_ban_leaves_the_roll(self):
        game = play(country(die=["blue"], effects=["commercial_travel_ban"]), "pass")
        assert (cubes(game, "blue"), len(pile(game, "infection_discard"))) == ({COW: 1}, 1)

    @pytest.mark.parametrize(("before", "after"), [(0, 2), (1, 2)])
    def test_chronic_effect_applies(self, before, after):
        game = country(die=["blue"], cubes=in_cow(before), **blue_strain("chronic_effect"))
        assert cubes(play(game, "pass"), "blue") == {COW: after}

    def test_it_does_not_count_for_rate_effect(self):
        game = play(country(die=["blue"], **blue_strain("rate_effect")), "pass")
        assert len(pile(game, "infection_discard")) == 2

    @pytest.mark.parametrize("challenge", ["mutation", "worldwide_panic", "superbug"])
    @pytest.mark.parametrize(("status", "blue"), [("active", {"blue": 1}), ("eradicated", {})])
    def test_it_spreads_purple_that_is_there_whatever_became_of_its_own_colour(
        self, challenge, status, blue
    ):
        keys = {"cubes": {COW: {"purple": 1}}, "diseases": {"blue": status}}
        game = play(country(die=["blue"], challenges=[challenge], **keys), "pass")
        assert game.position()["cubes"][COW] == {"purple": 2} | blue


class TestCubes:
    def test_an_outbreak_of_any_colour_in_a_linked_city_reaches_it(self):
        keys = {"cubes": {"milan": {"black": 3}, "istanbul": {"black": 3}}}
        game = play(country(infection_deck=["istanbul"], **keys), "pass")
        assert game.position()["cubes"][COW] == {"black": 1}

    def test_a_chain_passes_through_it_once(self):
        game = play(country(cubes=in_cow(3, milan=3, chicago=3), infection_deck=["milan"]), "pass")
        board = cubes(game, "blue")
        assert (outbreaks(game), board[COW], board["washington"], board["montreal"]) == (3, 3, 1, 1)

    def test_treating_works_as_usual(self):
        game = play(country(player(city=COW), cubes=in_cow(3)), "treat blue")
        assert cubes(game, "blue") == {COW: 2}

    def test_eradication_needs_it_clear_as_well(self):
        game = country(player(hand=BLUE[:5]), cubes=in_cow(1, chicago=1))
        play(game, "cure blue", "drive chicago", "treat blue")
        assert diseases(game) == {"blue": "cured"}
        assert diseases(play(game, f"drive {COW}", "pass", "treat blue")) == {"blue": "eradicated"}

    def test_quarantining_works_as_usual(self):
        game = country(player(city=COW), die=["blue"], challenges=["quarantines"], cubes=in_cow(3))
        assert (markers(play(game, "quarantine", "pass")), outbreaks(game)) == ({COW: 1}, 0)

    def test_the_die_and_a_card_take_a_step_each_from_a_marker(self):
        keys = {"challenges": ["quarantines"], "quarantines": {"milan": 2}}
        game = play(
            country(die=["blue"], cubes=in_cow(3), infection_deck=["milan"], **keys), "pass"
        )
        assert (markers(game), "milan" in cubes(game, "blue")) == ({}, False)

    @pytest.mark.parametrize("city", [COW, "milan"])
    def test_the_quarantine_specialist_protects_across_the_links(self, city):
        specialist = player("quarantine_specialist", city)
        game = play(country(specialist, die=["blue"], infection_deck=["milan"]), "pass")
        assert cubes(game, "blue") == {}

    @pytest.mark.parametrize(
        ("role", "move"),
        [
            ("field_director", f"treat_nearby {COW} blue"),
            ("virologist", f"suppress paris {COW}"),
            ("pharmacist", f"dispense {COW} blue"),
            ("containment_specialist", f"drive {COW}"),
        ],
    )
    def test_roles_take_cubes_from_it_as_from_a_city(self, role, move):
        cured = {"blue": "cured"} if role == "pharmacist" else {}
        game = country(player(role, "milan", ["paris"]), cubes=in_cow(2), diseases=cured)
        assert cubes(play(game, move), "blue") == {COW: 1}

    def test_rapid_vaccine_deployment_follows_the_links(self):
        holder = player(hand=[*BLUE[:5], "rapid_vaccine_deployment"])
        game = play(country(holder, cubes=in_cow(1, milan=1, chicago=1)), "cure blue")
        play(game, f"event rapid_vaccine_deployment milan {COW} chicago")
        assert diseases(game) == {"blue": "eradicated"}

    def test_its_cubes_count_for_the_strain_and_as_uncounted_populations(self):
        keys = epidemic_in("lima") | {"player_deck": ["uncounted_populations"]}
        game = country(challenges=["virulent_strain"], cubes=in_cow(1, paris=3), **keys)
        assert cubes(play(game, "pass"), "blue") == {"paris": 3, COW: 2}

    def test_disease_zones_expand_there_for_other_colours_only(self):
        keys = {"challenges": ["emergency_events"], "player_deck": ["disease_zones_expand"]}
        game = play(country(cubes={COW: {"blue": 1, "black": 1}}, **keys), "pass")
        assert game.position()["cubes"][COW] == {"blue": 1, "black": 2}


class TestMovement:
    @pytest.mark.parametrize("space", [*HINTERLANDS, "milan", "paris", "seoul"])
    def test_drives_follow_the_links_both_ways(self, space):
        game = country(player(city=space))
        assert choices(game, "drive") == {f"drive {other}" for other in CONNECTED[space]}

    @pytest.mark.parametrize(
        ("role", "verb"),
        [(None, "charter"), (None, "event airlift"), ("operations_expert", "operations_flight")],
    )
    def test_a_move_to_any_city_can_go_in(self, role, verb):
        game = country(player(role, hand=["atlanta", "airlift"]))
        assert reached(game, verb) - {"atlanta"} == SPACES - {"atlanta"}

    def test_a_direct_flight_goes_out_but_not_in_and_no_charter_leaves(self):
        assert_refused(country(player(hand=["milan"])), f"direct {COW}")
        game = country(player(city=COW, hand=["milan", "lima"]))
        assert "charter" not in choices(game)
        assert city_of(play(game, "direct lima")) == "lima"

    def test_no_card_builds_a_station_there(self):
        assert_refused(country(player(city=COW, hand=BLUE[:7])), "build")

    @pytest.mark.parametrize(
        ("role", "move"), [("operations_expert", "build"), (None, f"event government_grant {COW}")]
    )
    def test_a_station_from_the_operations_expert_or_a_grant_serves_as_any(self, role, move):
        game = play(country(player(role, COW, ["government_grant", *RED[:5]])), move)
        play(game, "cure red", "shuttle atlanta")
        assert (pile(game, "stations"), diseases(game)) == ({"atlanta", COW}, {"red": "eradicated"})

    def test_the_dispatcher_sends_a_pawn_to_one_that_is_there(self):
        game = play(country(player("dispatcher", COW)), f"dispatch player_1 to {COW}")
        assert city_of(game, 1) == COW

    @pytest.mark.parametrize("start", [COW, "chicago", "atlanta", "seoul"])
    def test_the_pilot_flies_in_or_out_but_not_through(self, start):
        paths = [[start]]
        for _ in range(3):
            open_ends = [path for path in paths if path[-1] in (start, *CITIES)]
            paths += [[*path, space] for path in open_ends for space in CONNECTED[path[-1]]]
        game = country(player("pilot", start))
        assert reached(game, "fly") == {path[-1] for path in paths} - {start}

    def test_a_regional_response_team_goes_to_the_one_of_its_colour(self):
        game = country(player(hand=["regional_response_team_red"]), mode="team")
        assert reached(game, "respond") == {*RED, "hinterland_red"}

    def test_government_interference_holds_a_pawn_there(self):
        game = country(player(city=COW), cubes=in_cow(2), **blue_strain("government_interference"))
        assert_refused(game, "drive milan")
        assert city_of(play(game, "treat blue", "drive milan")) == "milan"

    def test_the_bioterrorist_uses_it_as_a_city(self):
        hidden = {"city": "milan", "hand": ["paris"]}
        keys = {"bioterrorist": hidden, "phase": "bioterrorist", "turn": 1}
        game = country(challenges=["bioterrorist"], stations=["atlanta", COW], **keys)
        play(game, f"drive {COW}", "infect_locally", "sabotage paris")
        assert (terrorist(game)["city"], cubes(game, "purple")) == (COW, {COW: 1})
        assert pile(game, "stations") == {"atlanta"}
        start = Game.new(seed=0, challenges=["bioterrorist", "hinterlands"])
        assert choices(start) == {f"start {space}" for space in SPACES}


class TestCards:
    CARDS = ("paris", "milan", "lima", "airlift")

    @pytest.mark.parametrize(("verb", "giver"), [("give", 0), ("take", 1)])
    def test_share_knowledge_takes_any_city_card_of_its_colour(self, verb, giver):
        seats = [player(city=COW, hand=self.CARDS * (seat == giver)) for seat in range(2)]
        ends = endings_of_move(country(*seats), verb)
        assert [(hand(end, 1 - giver), actions_left(end)) for end in ends] == [
            ({"milan"}, 3),
            ({"paris"}, 3),
        ]

    def test_both_must_be_there(self):
        game = country(player(city=COW, hand=["milan"]), player(city="milan"))
        assert_refused(game, "give milan player_1")

    def test_a_hidden_hand_can_be_asked_for_any_card_of_the_colour(self):
        game = country(player(city=COW), player(city=COW, hand=["paris"]), hands="private")
        assert_refused(game, "take lima player_1")
        assert hand(play(game, "take paris player_1", "player_1: accept")) == {"paris"}

    def test_the_researcher_still_gives_any(self):
        game = country(player("researcher", COW, ["lima"]), player(city=COW))
        assert hand(play(game, "give lima player_1"), 1) == {"lima"}

    @pytest.mark.parametrize(("hers", "his"), [(COW, "paris"), ("paris", COW)])
    def test_it_is_a_city_of_its_colour_for_the_local_liaison(self, hers, his):
        game = country(player("local_liaison", hers, ["essen"]), player(city=his))
        assert hand(play(game, "liaise essen player_1"), 1) == {"essen"}

    def test_it_is_a_city_of_its_colour_for_the_gene_splicer(self):
        splicer = player("gene_splicer", COW, ["paris", "essen", "lima", "cairo", "tokyo"])
        assert diseases(play(country(splicer, stations=[COW]), "cure")) == {"blue": "eradicated"}

    def test_it_is_a_city_of_its_colour_for_exchange_data(self):
        seat = player(city=COW, hand=["paris", "cairo"])
        game = cdcs_turn(["lima"], seat, stations=[COW], challenges=["hinterlands"])
        assert cdc_hand(play(game, "exchange")) == {"paris"}


class TestVeterinarian:
    def test_an_action_takes_him_from_a_station_to_any_hinterland(self):
        ends = endings_of_move(country(player("veterinarian")), "visit")
        assert {(city_of(end), actions_left(end)) for end in ends} == {(h, 3) for h in HINTERLANDS}

    @pytest.mark.parametrize(("role", "city"), [("veterinarian", "milan"), ("medic", "atlanta")])
    def test_it_needs_him_and_a_station(self, role, city):
        assert_refused(country(player(role, city)), f"visit {COW}")

    def test_a_station_in_a_hinterland_leads_to_the_others(self):
        assert reached(country(player("veterinarian", COW), stations=[COW]), "visit") == set(
            HINTERLANDS[1:]
        )

    def test_he_may_start_from_a_factory(self):
        keys = {"diseases": {"purple": "cured"}, "cubes": cubes_of("purple", lima=1)}
        keys |= {"challenges": ["superbug"], "superbug": {"factories": {"cairo": 0}}}
        assert "visit" in choices(country(player("veterinarian", "cairo"), **keys))

    @pytest.mark.parametrize(("city", "may"), [("cairo", True), ("tokyo", True), ("lima", False)])
    def test_he_starts_from_any_teams_station(self, city, may):
        keys = {"mode": "team", "teams": [{"station": "cairo"}, {"station": "tokyo"}]}
        assert ("visit" in choices(country(player("veterinarian", city), **keys))) == may

    def test_government_interference_holds_him(self):
        keys = blue_strain("government_interference") | {"cubes": cubes_of("blue", atlanta=1)}
        assert_refused(country(player("veterinarian"), **keys), f"visit {COW}")

    @pytest.mark.parametrize(
        ("space", "colour", "before", "left"),
        [(COW, "blue", 3, 1), (COW, "blue", 1, 0), (COW, "red", 3, 1), ("milan", "blue", 3, 2)],
    )
    def test_he_treats_two_cubes_in_a_hinterland_only(self, space, colour, before, left):
        game = country(player("veterinarian", space), cubes={space: {colour: before}})
        assert cubes(play(game, f"treat {colour}"), colour).get(space, 0) == left
        assert actions_left(game) == 3

    @pytest.mark.parametrize(
        "keys", [{"diseases": {"blue": "cured"}}, {"effects": ["improved_sanitation"]}]
    )
    def test_a_cure_or_improved_sanitation_makes_it_three(self, keys):
        game = country(player("veterinarian", COW), cubes=in_cow(3), **keys)
        assert cubes(play(game, "treat blue"), "blue") == {}


class TestComponents:
    def test_the_stand_ins_fit_the_known_counts_and_are_marked(self):
        built_in = components_in_use(None).hinterlands
        assert {
            colour: [COLOUR_OF[city] for city in built_in[colour].links] for colour in COLOURS
        } == {colour: [colour] * links for colour, links in zip(COLOURS, [4, 4, 5, 5], strict=True)}
        assert {hinterland.source for hinterland in built_in.values()} == {"stand_in"}
        drives = choices(game_at(player(city=COW), challenges="hinterlands"), "drive")
        assert drives == {f"drive {city}" for city in built_in["blue"].links}

    def test_an_owners_file_replaces_the_links_and_is_recorded(self, tmp_path):
        typed = {c.title(): [n.replace("_", " ").title() for n in LINKS[c]] for c in LINKS}
        (path := tmp_path / "box.yaml").write_text(json.dumps(box(typed)))
        game = game_at(player(city="hinterland_red"), challenges="hinterlands", components=path)
        assert choices(game, "drive") == {f"drive {city}" for city in LINKS["red"]}
        assert game.options.as_dict()["components"]["hinterlands"]["red"]["links"] == LINKS["red"]

    def test_the_links_add_nothing_without_the_challenge(self):
        game = game_at(player(city="milan", hand=["milan"]), components=box(LINKS))
        assert_refused(game, f"drive {COW}")
        assert_refused(game, f"charter {COW}")

    @pytest.mark.parametrize(
        ("links", "cause"),
        [
            ({colour: LINKS[colour] for colour in COLOURS[:3]}, "red is missing"),
            (LINKS | {"purple": ["paris"]}, "purple"),
            (LINKS | {"blue": []}, "blue.links"),
            (LINKS | {"blue": "paris"}, "blue.links"),
            (LINKS | {"blue": ["paris", "essen", "milan", "lima"]}, "lima is not blue"),
            (LINKS | {"blue": ["paris", "essen", "milan", "Paris"]}, "paris is listed twice"),
            (LINKS | {"blue": ["paris", "essen", "milan", "londn"]}, "did you mean 'london'"),
            (LINKS | {"blue": ["paris", "essen", "milan", "hinterland_red"]}, "unknown city"),
            (LINKS | {"blue": BLUE[:5]}, "18 links, not 19"),
        ],
    )
    def test_bad_links_are_refused_with_the_cause(self, links, cause):
        with pytest.raises(OptionError, match=cause):
            Game.new("hinterlands", components=box(links))


class TestPositions:
    def test_what_stands_there_is_restored(self):
        keys = {"challenges": ["quarantines"], "quarantines": {COW: 1}, "stations": [COW]}
        game = country(player(city="Hinterland Blue"), cubes=in_cow(2), **keys)
        again = Game.from_position(game.position(), **game.options.as_dict())
        assert (city_of(again), again.position()) == (COW, game.position())

    @pytest.mark.parametrize(
        ("seat", "keys"),
        [(player(city=COW), {}), (player(), {"cubes": in_cow(1)}), (player(), {"stations": [COW]})],
    )
    def test_it_needs_the_challenge(self, seat, keys):
        with pytest.raises(PositionError, match="needs the hinterlands challenge"):
            game_at(seat, **keys)

    @pytest.mark.parametrize(
        ("keys", "cause"),
        [
            ({"player_deck": [COW]}, "Player card"),
            ({"infection_deck": [COW]}, "Infection card"),
            ({"cubes": in_cow(4)}, "cubes"),
            ({"cubes": in_cow(1), "diseases": {"blue": "eradicated"}}, "eradicated but has cubes"),
            ({"mode": "team", "teams": [{"station": COW}, {}]}, "station"),
        ],
    )
    def test_what_cannot_be_there_is_refused(self, keys, cause):
        with pytest.raises(PositionError, match=cause):
            country(**keys)
