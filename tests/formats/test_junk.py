"""Junk for the move parser and the position reader: the only failure is the documented error."""

import copy
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pandemic_env import Game, IllegalMoveError, OptionError, PositionError
from support.playouts import lively_action

VARIANTS = {
    "base": {"players": 2, "hands": "private", "expansions": ["on_the_brink"]},
    "brink": {"players": 3, "challenges": ["virulent_strain", "bioterrorist"]},
    "team": {"mode": "team", "challenges": ["mutation"]},
    "emergency": {"players": 3, "challenges": ["superbug", "hinterlands", "emergency_events"]},
    "solo": {"mode": "solo", "challenges": ["quarantines", "lab"]},
    "dice": {"game": "dice", "challenges": ["mutation", "hot_zones"]},
}
SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=60)
JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=5,
)


@cache
def prompts(variant):
    """The game at each of its first decisions."""
    random, game, found = Random(0), Game.new(seed=1, **VARIANTS[variant]), []
    while game.agent is not None and len(found) < 120:
        found.append(game.copy())
        view = game.view(game.agent)
        board = "game" not in VARIANTS[variant]
        game.apply(lively_action(game, random) if board else random.choice(view.legal_actions()))
    return found


def places_in(value):
    """Every container and key within a position."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places_in(value[key])


@pytest.mark.parametrize("variant", VARIANTS)
@SEEDED
@given(data=st.data())
def test_a_move_is_played_or_refused_whole(variant, data):
    game = data.draw(st.sampled_from(prompts(variant))).copy()
    view = game.view(game.agent)
    legal = st.sampled_from([view.describe(action) for action in view.legal_actions()])
    any_words = st.integers(0, len(view.mask()) - 1).map(view.describe)
    words = st.lists(legal | any_words | st.text(max_size=8), max_size=5).map(" ".join)
    before = game.position()
    try:
        game.play(data.draw(words | JUNK))
    except IllegalMoveError:
        assert (game.position(), game.view(game.agent).key()) == (before, view.key())
    else:
        assert game.replay().final_game().position() == game.position()


@pytest.mark.parametrize("variant", VARIANTS)
@SEEDED
@given(data=st.data())
def test_a_spoilt_position_is_refused_or_plays_to_the_end(variant, data):
    position = data.draw(st.sampled_from(prompts(variant))).position()
    position.pop("phase", None)
    for _ in range(data.draw(st.integers(1, 2))):
        key = data.draw(st.sampled_from(sorted(position)))
        places = [(position, key), *places_in(position[key])]
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        strays = st.sampled_from([each[at] for each, at in places_in(position)])
        holder[key] = copy.deepcopy(data.draw(JUNK | strays | st.integers(0, 9)))
    options = {key: value for key, value in VARIANTS[variant].items() if key != "players"}
    try:
        game = Game.from_position(position, **options)
    except (PositionError, OptionError) as error:
        assert str(error)
    else:
        game.play_out(0)
        assert game.result is not None


@pytest.mark.parametrize("game", ["board", "dice"])
@SEEDED
@given(junk=JUNK)
def test_junk_is_no_position(game, junk):
    with pytest.raises(PositionError):
        Game.from_position(junk, game=game)
