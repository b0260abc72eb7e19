"""How a game ended."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Result:
    """How a game ended. Get one from `game.result`.

    Attributes:
        winners: The agents that won. It is empty if everyone lost.
        winning_sides: Their sides. Teams that tie all win.
        reason: `cured` if the cures were discovered, or `contained` for the Lab challenge's win
            when a colour never appeared. The board game is lost to `outbreaks`, `cubes` or `cards`,
            and the dice game to `outbreaks`, `infection_track` or `bag`.
        returns: Each side's total reward over the game.
        scores: For each side, the players' cures, the Bio-Terrorist's cubes on the board, or a
            team's prestige, which is 0 after a loss.
        cures: The number of cures discovered.
        outbreaks: The number of outbreaks.
        turns: The number of turns that players or teams began.

    Example:
        >>> from pandemic_env import Game
        >>> game = Game.new(seed=0)
        >>> decisions = game.play_out(seed=0)
        >>> "players" in game.result.winning_sides, game.result.returns
        (False, {'players': -1.0})
    """

    winners: tuple[str, ...]
    winning_sides: tuple[str, ...]
    reason: str
    returns: dict[str, float]
    scores: dict[str, int]
    cures: int
    outbreaks: int
    turns: int

    def as_dict(self) -> dict[str, Any]:
        """The fields as plain data for JSON, as the environments put them in the last `info`."""
        return vars(self) | {
            "winners": list(self.winners),
            "winning_sides": list(self.winning_sides),
            "returns": dict(self.returns),
            "scores": dict(self.scores),
        }
