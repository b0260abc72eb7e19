"""Pandemic, on the board and with dice, as a reinforcement-learning environment."""

from importlib import import_module
from typing import TYPE_CHECKING

import gymnasium
import pettingzoo

from pandemic_env._build import choose_engine

__version__ = "0.1.0"
COMPILED = choose_engine()

# Imported on first use, which keeps `import pandemic_env` quick.
_HOMES = {
    "Batch": "envs.batch",
    "Briefing": "briefings.briefing",
    "FileFormatError": "errors",
    "Game": "engine.game",
    "IllegalMoveError": "errors",
    "Layout": "engine.layout",
    "OptionError": "errors",
    "Options": "options.base",
    "PandemicError": "errors",
    "Policy": "policies",
    "PositionError": "errors",
    "RandomPolicy": "policies",
    "Replay": "engine.replay",
    "Result": "engine.result",
    "SideBatch": "envs.side_batch",
    "TextPolicy": "briefings.policy",
    "View": "engine.view",
    "dice_env": "envs.aec",
    "env": "envs.aec",
    "give_caveat": "envs.seating",
    "layout": "engine.layout",
    "parallel_env": "envs.parallel",
    "picture": "drawing.pictures",
    "policy_side": "envs.seating",
    "random_actions": "policies",
}

if TYPE_CHECKING:
    from pandemic_env.briefings.briefing import Briefing
    from pandemic_env.briefings.policy import TextPolicy
    from pandemic_env.drawing.pictures import picture
    from pandemic_env.engine.game import Game
    from pandemic_env.engine.layout import Layout, layout
    from pandemic_env.engine.replay import Replay
    from pandemic_env.engine.result import Result
    from pandemic_env.engine.view import View
    from pandemic_env.envs.aec import dice_env, env
    from pandemic_env.envs.batch import Batch
    from pandemic_env.envs.parallel import parallel_env
    from pandemic_env.envs.seating import give_caveat, policy_side
    from pandemic_env.envs.side_batch import SideBatch
    from pandemic_env.errors import (
        FileFormatError,
        IllegalMoveError,
        OptionError,
        PandemicError,
        PositionError,
    )
    from pandemic_env.options.base import Options
    from pandemic_env.policies import Policy, RandomPolicy, random_actions
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "COMPILED",
    "Batch",
    "Briefing",
    "FileFormatError",
    "Game",
    "IllegalMoveError",
    "Layout",
    "OptionError",
    "Options",
    "PandemicError",
    "Policy",
    "PositionError",
    "RandomPolicy",
    "Replay",
    "Result",
    "SideBatch",
    "TextPolicy",
    "View",
    "dice_env",
    "env",
    "give_caveat",
    "layout",
    "parallel_env",
    "picture",
    "policy_side",
    "random_actions",
]

for _game in ("board", "dice"):
    pettingzoo.register(
        "aec",
        f"pandemic/{_game}-v0",
        entry_point="pandemic_env.envs.aec:env",
        kwargs={"game": _game},
    )
    pettingzoo.register(
        "parallel",
        f"pandemic/{_game}-v0",
        entry_point="pandemic_env.envs.parallel:parallel_env",
        kwargs={"game": _game},
    )
    # Gymnasium's own wrappers would hide `action_masks()`; the environment makes their checks.
    gymnasium.register(
        f"pandemic/{_game.capitalize()}-v0",
        entry_point="pandemic_env.envs.single_agent:SideEnv",
        vector_entry_point="pandemic_env.envs.vector:SideVectorEnv",
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"game": _game},
    )
