"""The dice game's simulator stops before chance, and its worlds play on through it."""

from random import Random

import pytest

from pandemic_env import Game, IllegalMoveError, OptionError
from pandemic_env.search import dice, members, tally
from support.dice import dice_at, hot, player, selling
from support.dice_playouts import any_options

# Two of these fill the places on show.
DECK = ["airlift", "borrowed_time", "government_grant", "second_opinion"]


def action_named(state, words):
    return next(action for action in state.legal_actions() if state.describe(action) == words)


def after(game, *picks):
    simulator = dice.Simulator(game.view(game.agent))
    for words in picks:
        simulator.apply(action_named(simulator.state, words))
    return simulator.state


def showing(state):
    return [dice.names("face")[face] for face in members(state.turn.faces)]


def on_show(state):
    return {state.set_up.events[event].name for event in members(state.events_on_show)}


def test_it_follows_the_rules_and_leaves_the_view_alone():
    game = dice_at(dice="fly treat sample", regions={3: {"black": 2}})
    before = game.view(game.agent).key()
    s = after(game, "fly region_3", "treat black")
    assert (s.active_seat.region, tally.total(s.regions[2].dice), tally.total(s.center)) == (
        2,
        1,
        1,
    )
    assert showing(s) == ["sample"]
    assert action_named(s, "sample black")
    assert game.view(game.agent).key() == before


def test_a_die_to_be_rolled_again_shows_nothing():
    s = after(dice_at(dice="fly treat"), "reroll fly")
    assert (showing(s), s.legal_actions(), s.infection_marker) == (["treat"], [], 0)


def test_it_stops_before_the_infect_step_draws():
    s = after(dice_at(dice="fly", infects="blue 1, blue 1, blue 1"), "pass")
    assert (s.dice_to_draw, tally.total(s.bag), s.drawn, s.legal_actions()) == (3, 48, 0, [])


def test_it_stops_at_the_end_of_a_turn_with_no_infect_step():
    s = after(dice_at(dice="fly"), "pass")
    assert (s.turns, s.active, s.legal_actions()) == (1, 0, [])


def test_it_stops_before_a_cure_roll_that_is_nearly_certain():
    s = after(dice_at(player("field_operative", samples={"red": 12}), dice=""), "cure")
    assert (dice.names("prompt")[s.prompt], s.cured, s.legal_actions()) == ("cure_roll", 0, [])


def test_an_event_takes_effect_and_its_replacement_stays_unseen():
    keys = selling("commercial_travel_ban", 2) | {"expansions": ["experimental_meds"]}
    game = dice_at(dice="fly", event_deck=DECK, **keys)
    start, s = after(game), after(game, "event commercial_travel_ban")
    assert (s.infection_rate, s.cdc, s.legal_actions()) == (2, 0, [])
    assert on_show(s) == on_show(start) - {"commercial_travel_ban"}
    assert s.event_deck == start.event_deck


def test_it_stops_before_an_influx_of_patients_draws():
    zones = hot({1: "evacuation", 2: "influx_of_patients"})
    game = dice_at(dice="fly", regions={1: {"blue": 1}, 2: {"blue": 3}}, **zones)
    s = after(game, "evacuate", "blue", "region_2")
    assert (tally.total(s.regions[1].dice), s.center, s.legal_actions()) == (4, 0, [])
    assert tally.total(s.bag) == 48 - 4


def test_a_loss_that_needs_no_roll_is_seen():
    game = dice_at(
        dice="fly",
        cdc={"blue": 12, "yellow": 12, "black": 12, "red": 10},
        events=[],
        this_turn={"quiet": False},
    )
    s = after(game, "pass")
    assert s.is_over
    assert not s.has_won(0)


def test_try_pick_says_when_a_move_is_whole():
    game = dice_at(player("medic"), dice="treat_thrice sail", regions={1: {"red": 3}})
    view = game.view(game.agent)
    start, simulator = dice.State.of(view), dice.Simulator(view)
    s = simulator.state
    assert simulator.try_pick(start, action_named(start, "treat red"))
    assert not simulator.try_pick(s, action_named(s, "with treat_thrice"))
    assert (s.repeats_left, tally.total(s.center), s.is_between_moves) == (2, 1, False)
    assert not simulator.try_pick(s, action_named(s, "pass"))
    assert (s.repeats_left, showing(s), s.is_between_moves) == (0, ["sail"], True)
    assert not simulator.try_pick(s, action_named(s, "reroll sail"))
    assert (showing(s), s.legal_actions()) == ([], [])


def test_try_pick_goes_on_after_an_event_and_shows_no_new_card():
    game = dice_at(dice="fly", event_deck=DECK, **selling("protective_gear", 1))
    simulator = dice.Simulator(game.view(game.agent))
    s = simulator.state
    before = on_show(s)
    assert simulator.try_pick(s, action_named(s, "event protective_gear"))
    assert not simulator.try_pick(s, action_named(s, "paying red"))
    assert (s.turn.biohazards_to_ignore, on_show(s)) == (1, before - {"protective_gear"})
    assert action_named(s, "fly region_2")


def test_a_moved_containment_specialist_contains():
    game = dice_at(player("containment_specialist"), dice="fly", regions={3: {"black": 2}})
    simulator = dice.Simulator(game.view(game.agent))
    simulator.move_pawn(0, 2)
    s = simulator.state
    assert (s.active_region.index, tally.total(s.center), showing(s)) == (2, 1, ["fly"])
    with pytest.raises(OptionError, match="no region 6"):
        simulator.move_pawn(0, 6)


def test_an_illegal_action_and_another_games_state_are_refused():
    game = dice_at(dice="fly")
    simulator = dice.Simulator(game.view(game.agent))
    with pytest.raises(IllegalMoveError):
        simulator.apply(dice.number("verb", "cure"))
    with pytest.raises(IllegalMoveError):
        simulator.try_pick(simulator.state, dice.number("verb", "cure"))
    with pytest.raises(OptionError, match="other options"):
        simulator.load(dice.State.of(Game.new(game="dice", players=5, seed=0).view("player_0")))


def test_a_simulator_learns_nothing_of_a_worlds_rolls():
    """The face of an Evacuation die that moves itself is one that `try_pick` makes up."""
    game = dice_at(dice="fly", **hot({1: "evacuation"}))
    view, outcomes = game.view(game.agent), set()
    for seed in range(12):
        simulator = dice.Simulator(view)
        simulator.load(dice.World(view, seed).state)
        for words in ("evacuate", "itself", "region_2"):
            simulator.try_pick(simulator.state, action_named(simulator.state, words))
        outcomes.add(simulator.state.observation().tobytes())
    assert len(outcomes) == 1


@pytest.mark.parametrize("seed", range(4))
def test_a_world_and_its_copy_play_the_game_of_sample_world(seed):
    random = Random(seed)
    options = any_options(random, challenges=["mutation", "hot_zones"])
    start = Game.new(seed=seed, **options)
    view = start.view(start.agent)
    game, world = view.sample_world(seed), dice.World(view, seed + 1)
    world.load(dice.World(view, seed))
    s = world.state
    while world.run():
        action = s.legal_actions()[0]
        if not s.is_forced:
            assert s.legal_actions() == game.view(game.agent).legal_actions()
            action = random.choice(s.legal_actions())
            game.apply(action)
        world.answer(action)
    assert game.agent is None
    assert (s.observation() == game.view(view.agent).observe()["observation"]).all()
