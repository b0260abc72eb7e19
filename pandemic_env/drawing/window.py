"""The window of `render_mode="human"`. SDL has one display, which a process's windows share."""

import os
import time
import warnings
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
import pygame

_SHARE_OF_DESKTOP = 0.9
_HEADLESS_DRIVERS = ("dummy", "offscreen")


def tiled(pictures: Sequence[NDArray[np.uint8]]) -> NDArray[np.uint8]:
    """One picture as it is, or several in a grid with two columns."""
    if len(pictures) == 1:
        return pictures[0]
    even = [*pictures, *[np.full_like(pictures[0], 255)] * (len(pictures) % 2)]
    return np.vstack([np.hstack(even[at : at + 2]) for at in range(0, len(even), 2)])


def _open(picture: pygame.Rect) -> pygame.Surface:
    pygame.display.init()
    if pygame.display.get_driver() in _HEADLESS_DRIVERS and "SDL_VIDEODRIVER" not in os.environ:
        warnings.warn("no screen was found for the window: use rgb_array or ansi", stacklevel=2)
    desktop = pygame.Rect((0, 0), pygame.display.get_desktop_sizes()[0]).scale_by(_SHARE_OF_DESKTOP)
    size = min(picture.size, picture.fit(desktop).size)
    pygame.display.set_caption("pandemic-env")
    return pygame.display.set_mode(size, pygame.RESIZABLE)


class Window:
    """Shows pictures on screen. It holds no pygame object, so its environment can be copied."""

    def __init__(self) -> None:
        self.dismissed = False  # once the user has closed it, play goes on without it
        self._shown_at = 0.0

    def show(self, pixels: NDArray[np.uint8], fps: float) -> None:
        picture = pygame.image.frombuffer(pixels.tobytes(), pixels.shape[1::-1], "RGB")
        screen = pygame.display.get_surface() or _open(picture.get_rect())
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            self.dismissed = True
            self.close()
            return
        self._keep_pace(fps)
        place = picture.get_rect().fit(screen.get_rect())
        screen.fill("white")
        screen.blit(pygame.transform.smoothscale(picture, place.size), place)
        pygame.display.flip()

    def close(self) -> None:
        pygame.display.quit()

    def _keep_pace(self, fps: float) -> None:
        if pygame.display.get_driver() not in _HEADLESS_DRIVERS:
            time.sleep(max(0.0, self._shown_at + 1 / fps - time.time()))
        self._shown_at = time.time()
