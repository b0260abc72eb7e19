"""Which Event windows a person is asked about. The others are passed for them."""

from typing import Final

from pandemic_env.engine.guide import guide_named
from pandemic_env.engine.view import View
from pandemic_env.formats.spelling import lookup

MODES: Final = {
    "key": "You are asked about an Event only at the moments when it is most useful.",
    "all": "You are asked in every window, which is the exact game.",
    "off": "You are never asked in a window, and play Events only at your own prompts.",
}


def window_mode(text: str) -> str:
    names = tuple(MODES)
    return names[lookup(text, names, "setting for windows")]


class Windows:
    """One group's setting for windows. `mode` is None until they have chosen one."""

    def __init__(self, mode: str | None) -> None:
        self.mode = mode
        self.skipping = False  # True from `skip` until their next prompt that isn't a window.

    def wants(self, view: View, is_away: bool) -> bool:
        """Whether to put this prompt to the person, instead of passing for them.

        Calling someone who is away from the keyboard shows that they hold an Event, so that is done
        only if they have chosen a mode.
        """
        if view.prompt != "window":
            self.skipping = False
            return True
        if self.skipping or self.mode == "off" or (is_away and self.mode is None):
            return False
        return self.mode == "all" or guide_named(view.rules.name).is_key_window(view)
