"""`render()` for every environment. The code for pictures is imported only when it is needed."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from importlib.util import find_spec
from itertools import islice
from typing import TYPE_CHECKING, Any

from pandemic_env.engine.game import Game
from pandemic_env.engine.view import View
from pandemic_env.engine.viewers import viewer_named
from pandemic_env.envs.batch import Batch
from pandemic_env.errors import OptionError
from pandemic_env.formats.spelling import lookup
from pandemic_env.options.base import Options
from pandemic_env.options.mixture import Mixture

if TYPE_CHECKING:
    from pandemic_env.drawing.window import Window

DECIDER = "decider"
EVERYTHING = "all"
MAX_TILES = 4  # The number of games that one picture or window shows.


def metadata() -> dict[str, Any]:
    return {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 4}


def games_and_deciders(batch: Batch) -> Iterator[tuple[Game, str]]:
    """Each row's game, with the agent that decides in it."""
    for row, agent in enumerate(batch.agents):
        yield batch.game(row), Batch.AGENTS[agent]


class Renderer:
    """Renders games from one `view`: `decider`, `all`, or the name of an agent or a side."""

    def __init__(self, mix: Mixture[Options], view: str) -> None:
        self.mode: str | None = mix.render_mode
        views = [DECIDER, EVERYTHING, *mix.agents, *mix.sides]
        self.view = views[lookup(view, views, "render_view")]
        self._window: Window | None = None
        self.check(mix)
        if self.mode == "human" and find_spec("pygame") is None:
            raise OptionError(
                'render_mode "human" needs pygame: in a clone of pandemic-env, install it with '
                '`pip install ".[window]"`'
            )

    def check(self, mix: Mixture[Options]) -> None:
        """Refuse a view whose agent or side is missing from some game of the mix.

        Showing another seat in its place would give that seat's secrets away.
        """
        if self.view in (DECIDER, EVERYTHING):
            return
        for options in (entry.options for entry in mix.entries):
            if self.view in options.sides:
                viewer_named(Game.start(options, 0), self.view)  # Refuses private hands.
            elif self.view not in options.agents:
                raise OptionError(f"render_view: {self.view} must have a seat in every game")

    def render(
        self, games: Iterable[tuple[Game, str]], env_metadata: Mapping[str, Any]
    ) -> list[Any] | None:
        """A text or a picture of each game, or None if they are shown in a window instead.

        Each game comes with the agent that decides in it. `env_metadata` is the environment's own,
        in which a user may have changed `render_fps`.
        """
        if self.mode is None:
            warnings.warn("render() needs an environment made with a render_mode", stacklevel=3)
            return None
        subjects = (self._subject(game, decider) for game, decider in games)
        if self.mode == "ansi":
            return [subject.text() for subject in subjects]
        from pandemic_env.drawing.pictures import picture

        if self.mode == "rgb_array":
            return [picture(subject) for subject in subjects]
        self._show(map(picture, islice(subjects, MAX_TILES)), env_metadata["render_fps"])
        return None

    def render_one(self, game: Game, decider: str, env_metadata: Mapping[str, Any]) -> Any:
        frames = self.render([(game, decider)], env_metadata)
        return None if frames is None else frames[0]

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def _subject(self, game: Game, decider: str) -> Game | View:
        if self.view == EVERYTHING:
            return game
        return game.view(decider if self.view == DECIDER else viewer_named(game, self.view))

    def _show(self, pictures: Iterable[Any], fps: float) -> None:
        from pandemic_env.drawing.window import Window, tiled

        self._window = self._window or Window()
        if not self._window.dismissed:
            self._window.show(tiled(list(pictures)), fps)
