"""Lets a view or a replay make a `Game`, although `game.py` imports both of them."""

from collections.abc import Mapping
from typing import Any

from pandemic_env.engine.game import Game, begin_game
from pandemic_env.engine.origin import Origin
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.engine.view import View
from pandemic_env.options.base import Options
from pandemic_env.options.seeds import checked_seed


class PlayableRulebook(Rulebook):
    """The base of each game's rulebook. Views and replays know it only as a `Rulebook`."""

    def start_game(
        self, options: Options, seed: Any, position: Any, chance: Mapping[str, Any]
    ) -> Game:
        return Game.start(options, seed, position, chance)

    def sample_game(self, view: Any, seed: Any) -> Game:
        sampled: View = view
        return begin_game(Origin(self, sampled.known.seating, checked_seed(seed), view=sampled))
