"""Seeded play that reaches what uniform play from the deal hardly ever does: cures and shares.

The policy and the late positions are the sweep's.
"""

from pandemic_env import Game
from pandemic_env.board.audit.playout import lively_choice
from pandemic_env.board.options import resolve
from pandemic_env.core.chance import stream
from sweeping.late import late_position, late_position_for

__all__ = ["late_game", "late_position", "lively_action", "prompts_of"]


def lively_action(game, random):
    return lively_choice(game.offers, stream(random.getrandbits(32)))


def prompts_of(game, random, at_most=5000):
    """Play a game to its end, and yield it at every prompt and once it is over."""
    for _ in range(at_most):
        yield game
        if game.result is not None:
            return
        game.apply(lively_action(game, random))
    raise AssertionError(f"the game is still going after {at_most} decisions")


def late_game(random, **options):
    resolved = resolve(**options)
    return Game.start(resolved, random.randrange(1 << 32), late_position_for(random, resolved))
