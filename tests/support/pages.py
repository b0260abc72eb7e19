"""Short games to make replay pages of, and the words in such a page."""

import json
import re

from pandemic_env import Game
from support.games import game_at, play

MARKUP = """</script></title><img src=x onerror="alert(1)">&amp;'{{ 6 * 7 }}"""


def short_game():
    """Two turns: five steps, with the start."""
    game = game_at(cubes={"chicago": {"blue": 2}}, player_deck=["paris", "essen"])
    return play(game, "drive chicago", "treat blue", "pass", "drive lima")


def game_with_markup():
    """A dice game whose Events have names that look like HTML."""
    events = {f"<img src={n}></script>": {"cost": 1, "effect": "cure_bonus"} for n in range(10)}
    game = Game.new(seed=0, game="dice", components={"events": events})
    game.play_out(0)
    return game


def steps_of(page):
    """Each step's lines, as `game.log()` writes them."""
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    return [[": ".join(filter(None, line)) for line in lines] for *_, lines in data["steps"]]
