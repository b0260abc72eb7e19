"""`help()` on the environments lists every preset and option."""

import re

import pytest

import pandemic_env
from pandemic_env.board import options as board
from pandemic_env.dice import options as dice


@pytest.mark.parametrize(
    ("make", "game"), [(pandemic_env.env, board), (pandemic_env.dice_env, dice)]
)
def test_the_docstring_names_every_preset_and_option(make, game):
    presets, options = (set(re.findall(r"`(\w+)`", part)) for part in make.__doc__.split("**"))
    assert set(game.PRESETS) <= presets
    assert {*game.OPTION_NAMES, "mix", "position"} <= options
