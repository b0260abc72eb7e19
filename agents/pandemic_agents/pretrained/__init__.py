"""The shipped networks. Each is a run folder, cut down to what playing needs, with its card."""

from pathlib import Path
from typing import Final

from pandemic_env import policy_side

NAMES: Final = ("players", "bioterrorist", "dice")
FOLDERS: Final = {name: Path(__file__).parent / name for name in NAMES}


def name_for(game: str, side: str) -> str:
    """Which network plays a side. Teams use the players' network."""
    return "dice" if game == "dice" else policy_side(side)


def folder_for(game: str, side: str) -> Path:
    return FOLDERS[name_for(game, side)]
