"""Pandemic, on the board and with dice, as a reinforcement-learning environment.

Where to start:

- To train with an RL library: `env` and `parallel_env` (PettingZoo), or
  `gymnasium.make("pandemic/Board-v0")`. `Batch` steps many games at once and is the fastest.
- To write a network: `help(pandemic_env.Layout)`. `layout()` names the parts of an observation,
  gives the map as a matrix, and tells which city each action id names.
- To write a policy: any callable from a `View` to one of `view.legal_actions()`. See
  `help(pandemic_env.View)` and `help(pandemic_env.policies)`.
- To write a search agent: `from pandemic_env import search`, then `help(search)`.
- To run one game by hand, or from a position of your own: `help(pandemic_env.Game)`.
- To choose the variant: `help(pandemic_env.Options)` lists the presets and options. `game="dice"`
  chooses the dice game, The Cure.
- To play in words, as a language model does: `TextPolicy`, `text_env` (Gymnasium), `ToolEnv`
  (TRL) and `Briefing`. To see a game: `picture`.
- To measure a policy, or to load one of ours: `evaluate` and `load` in the package
  `pandemic_agents`.

The words that the docstrings use:

- A *seat* is one decision maker in a game. Its *agent* is its name, such as `player_0`.
- A *side* is the seats that win or lose together, such as `players`. Rewards go to sides.
- A *prompt* is one question to one seat, and the answer is one *action id*. A *move* such as a
  Charter Flight takes several ids: a verb, and then its *picks*.
- A *window* is a prompt at which a seat may play an Event, or pass. It can come in anyone's turn.
- A *view* is what one seat knows. The *referee* knows everything, including the order of the decks.
- A *position* is the pieces and cards as plain data, from which a game can start.

`COMPILED` is True if the compiled engine is running, and False if the much slower sources are.

Example:
    >>> import pandemic_env
    >>> def policy(view):
    ...     return view.legal_actions()[-1]
    >>> game = pandemic_env.Game.new("introductory", players=2, seed=0)
    >>> while game.result is None:
    ...     game.apply(policy(game.view(game.agent)))
    >>> game.rewards
    {'players': -1.0}
"""

from importlib import import_module
from typing import TYPE_CHECKING

import gymnasium
import pettingzoo

from pandemic_env._build import choose_engine

__version__ = "0.2.0"
COMPILED = choose_engine()

# The module of each public name. It is imported on first use, to keep `import pandemic_env` quick.
_MODULES = {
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
    "ToolEnv": "envs.tools",
    "View": "engine.view",
    "WorkerError": "errors",
    "dice_env": "envs.aec",
    "env": "envs.aec",
    "give_caveat": "envs.seating",
    "layout": "engine.layout",
    "parallel_env": "envs.parallel",
    "picture": "drawing.pictures",
    "policy_side": "envs.seating",
    "random_actions": "policies",
    "text_env": "envs.words",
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
    from pandemic_env.envs.tools import ToolEnv
    from pandemic_env.envs.words import text_env
    from pandemic_env.errors import (
        FileFormatError,
        IllegalMoveError,
        OptionError,
        PandemicError,
        PositionError,
        WorkerError,
    )
    from pandemic_env.options.base import Options
    from pandemic_env.policies import Policy, RandomPolicy, random_actions
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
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
    "ToolEnv",
    "View",
    "WorkerError",
    "dice_env",
    "env",
    "give_caveat",
    "layout",
    "parallel_env",
    "picture",
    "policy_side",
    "random_actions",
    "text_env",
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
    # Gymnasium's default wrappers would hide `action_masks()`, so they are turned off. The
    # environment makes their checks itself.
    gymnasium.register(
        f"pandemic/{_game.capitalize()}-v0",
        entry_point="pandemic_env.envs.single_agent:SideEnv",
        vector_entry_point="pandemic_env.envs.vector:SideVectorEnv",
        order_enforce=False,
        disable_env_checker=True,
        kwargs={"game": _game},
    )
gymnasium.register(
    "pandemic/Text-v0",
    entry_point="pandemic_env.envs.words:TextEnv",
    order_enforce=False,
    disable_env_checker=True,
)
