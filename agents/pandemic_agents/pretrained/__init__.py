"""The shipped networks. Each is a run folder, cut down to what playing needs."""

from pathlib import Path
from typing import Final

from pandemic_env import policy_side

FOLDERS: Final = {side: Path(__file__).parent / side for side in ("players", "bioterrorist")}


def folder_for(side: str) -> Path:
    """The folder of a side's network. Teams use the players' network."""
    return FOLDERS[policy_side(side)]
