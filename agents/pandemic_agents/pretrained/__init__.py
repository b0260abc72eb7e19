"""The shipped networks. Each is a run folder, cut down to what playing needs."""

from pathlib import Path
from typing import Final

from pandemic_env import policy_side

FOLDERS: Final = {side: Path(__file__).parent / side for side in ("players", "bioterrorist")}


def folder_for(side: str) -> Path:
    """The players' network also plays for any team."""
    return FOLDERS[policy_side(side)]
