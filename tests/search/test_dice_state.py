"""What `search.dice` says of a state: its pieces, its rule queries and its odds."""

from itertools import product
from math import prod

import pytest

from pandemic_env import Game, OptionError
from pandemic_env.search import dice, members, tally
from support.dice import dice_at, hot, player, selling

# The printed Infection dice. A cross is 0.
SIDES = {
    "blue": [0, 1, 2, 3, 6, 6],
    "yellow": [0, 2, 2, 4, 5, 5],
    "black": [0, 3, 3, 3, 4, 5],
    "red": [0, 1, 1, 4, 6, 6],
    "purple": [0, 2, 4, 5, -1, "x2"],
}
BLUE, YELLOW, BLACK, RED, PURPLE = range(5)


def state_of(game):
    return dice.State.of(game.view(game.agent))


def named(kind, things):
    return [dice.names(kind)[member] for member in members(things)]


def cures(roll, bonus):
    total = sum(side for side in roll if side != "x2") + bonus
    return total * 2 ** roll.count("x2") >= 13


@pytest.mark.parametrize("colour", SIDES)
@pytest.mark.parametrize(("samples", "bonus"), [(1, 0), (1, 13), (1, 14), (2, 2), (3, 0), (4, 1)])
def test_a_cure_chance_is_the_share_of_all_rolls_that_reach_13(colour, samples, bonus):
    rolls = list(product(SIDES[colour], repeat=samples))
    share = sum(cures(roll, bonus) for roll in rolls) / len(rolls)
    assert dice.cure_chance(dice.number("colour", colour), samples, bonus) == pytest.approx(share)


def test_a_state_counts_the_scientist_hazardous_samples_and_a_second_roll():
    """Two red dice need 10 with a bonus of 3: two sixes in 4 ways, or a six and a four in 4."""
    keys = hot({1: "hazardous_samples"}) | selling("second_opinion", 2)
    game = dice_at(player(samples={"red": 2}), player("scientist"), dice="fly", **keys)
    assert state_of(game).cure_chance(RED, 2) == pytest.approx(8 / 36)
    assert named("colour", state_of(game).curable) == ["red"]
    game.play("event second_opinion")
    assert state_of(game).cure_chance(RED, 2) == pytest.approx(1 - (28 / 36) ** 2)


@pytest.mark.parametrize("colour", SIDES)
def test_a_landing_chance_is_the_share_of_sides_with_the_number(colour):
    chances = [dice.landing_chance(region, dice.number("colour", colour)) for region in range(6)]
    assert chances == pytest.approx([SIDES[colour].count(n) / 6 for n in range(1, 7)])


def with_bag(bag, *players, **keys):
    cdc = {colour: 12 - bag.get(colour, 0) for colour in list(SIDES)[: 4 + ("purple" in bag)]}
    return dice_at(*players, dice="fly", cdc=cdc, **{"this_turn": {"quiet": False}} | keys)


def test_infection_odds_are_those_of_drawing_without_replacement():
    """Three dice out of four are drawn, so each die is left in the bag as often as any other."""
    bag = ["black", "black", "yellow", "red"]
    expected = []
    for number in range(1, 7):
        misses = [1 - SIDES[colour].count(number) / 6 for colour in bag]
        expected.append(1 - sum(prod(misses) / left for left in misses) / 4)
    game = with_bag({"black": 2, "yellow": 1, "red": 1})
    assert state_of(game).infection_odds() == pytest.approx(expected)


def test_a_purple_die_is_rolled_until_it_shows_a_number_or_a_cross():
    odds = state_of(with_bag({"purple": 12}, challenges=["mutation"])).infection_odds()
    hit = 1 - (3 / 4) ** 3
    assert odds == pytest.approx([0, hit, 0, hit, hit, 0])


def test_no_die_lands_by_the_quarantine_specialist_on_a_quiet_night_or_from_a_short_bag():
    guarded = state_of(with_bag({"black": 5}, player("quarantine_specialist", region=3)))
    hit = 1 - (5 / 6) ** 3
    assert guarded.infection_odds() == pytest.approx([0, 0, 0, hit, hit, 0])
    assert state_of(with_bag({"black": 5}, this_turn={"quiet": True})).infection_odds() == [0] * 6
    assert state_of(with_bag({"black": 2})).infection_odds() == [0] * 6


def test_the_regions_form_a_ring():
    assert [dice.clockwise(region) for region in range(6)] == [1, 2, 3, 4, 5, 0]
    assert [dice.distance(4, region) for region in range(6)] == [2, 3, 2, 1, 0, 1]
    assert named("space", dice.neighbours(5)) == ["region_1", "region_5"]


def test_it_shows_the_pieces_of_a_position():
    s = state_of(
        dice_at(
            player("contingency_planner", region=2),
            player("dispatcher", region=5, samples={"red": 2}, stored=["helicopter"]),
            dice="fly treat treat",
            regions={2: {"blue": 3}},
            center={"yellow": 2},
            cured=["blue"],
            outbreaks=4,
            **hot({2: "transportation_lockdown"}) | selling("airlift", 1),
        )
    )
    other = s.seats[1]
    assert (s.active, s.active_seat.region, other.region, s.outbreaks) == (0, 1, 4, 4)
    assert dice.names("role")[other.role] == "dispatcher"
    assert (tally.listed(other.samples), other.stored_dice) == ([RED, RED], 1)
    assert other.stored(dice.number("face", "helicopter")) == 1
    assert other.dice_to_roll == 5 - 1 - other.locked_dice
    assert named("face", s.turn.faces) == ["fly", "treat"]
    assert (s.turn.showing(dice.number("face", "treat")), s.turn.unspent_dice) == (2, 3)
    assert [tally.number(s.bag, colour) for colour in range(4)] == [8, 10, 12, 9]
    assert (tally.listed(s.center), tally.listed(s.cdc)) == ([YELLOW, YELLOW], [RED])
    assert named("colour", s.cured) == ["blue"]
    assert (s.dice_treated(s.active_region.dice, BLUE), s.dice_treated(s.center, YELLOW)) == (3, 1)
    assert [region.entry_cost for region in s.regions] == [1, 2, 1, 1, 1, 1]
    assert "airlift" in [s.set_up.events[event].name for event in members(s.events_on_show)]


@pytest.mark.parametrize(
    ("marker", "to_epidemic", "left", "rate"), [(0, 4, 28, 3), (11, 1, 17, 3), (25, 3, 3, 5)]
)
def test_it_reads_the_infection_track(marker, to_epidemic, left, rate):
    """The built-in track has seven segments of four spaces, with rates 3, 3, 3, 4, 4, 5 and 5."""
    s = state_of(dice_at(dice="fly", infection_marker=marker))
    assert (s.spaces_to_epidemic, s.spaces_left, s.infection_rate) == (to_epidemic, left, rate)


def test_a_travel_ban_lowers_the_rate_and_not_the_printed_one():
    keys = selling("commercial_travel_ban", 2) | {"expansions": ["experimental_meds"]}
    game = dice_at(dice="fly", **keys)
    game.play("event commercial_travel_ban")
    s = state_of(game)
    assert (s.infection_rate, s.set_up.infection_rates[s.infection_marker]) == (2, 3)
    assert s.amount_in_force(dice.number("effect", "lower_rate")) == 1


def test_a_state_is_read_only():
    s = state_of(dice_at(dice="fly"))
    for piece, field in [(s, "bag"), (s.seats[0], "region"), (s.regions[0], "dice")]:
        with pytest.raises(AttributeError):
            setattr(piece, field, 0)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: dice.State.of(Game.new(seed=0).view("player_0")), "board game"),
        (lambda: dice.Simulator(Game.new(seed=0).view("player_0")), "board game"),
        (lambda: dice.World(Game.new(seed=0).view("player_0")), "board game"),
        (lambda: dice.names("city"), "kind of thing"),
        (lambda: dice.number("face", "traet"), "treat"),
        (lambda: dice.faces_for("cure"), "move"),
        (lambda: dice.cure_chance(RED, -1, 0), "no roll"),
        (lambda: dice.landing_chance(6, RED), "regions are 0 to 5"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(OptionError, match=cause):
        call()
