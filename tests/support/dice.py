"""Setting a dice game up with scripted dice, and looking at it. Regions go by their numbers."""

from pandemic_env import Game
from pandemic_env.dice.options import OPTION_NAMES
from support.games import assert_refused

COLOURS = ["blue", "yellow", "black", "red", "purple"]
# For players whose role doesn't matter. None has a power, beyond the faces of its dice.
PLAIN_ROLES = ["contingency_planner", "archivist", "dispatcher", "operations_expert"]
PLAIN_ROLES += ["troubleshooter"]
# Each is a string of outcomes, such as `rolls="fly biohazard"`, for one use of chance.
SCRIPTS = {"rolls": "player_die", "drawn": "bag", "landing": "infection_die", "cure": "cure_die"}
SCRIPTS |= {"zone_rolls": "hot_zone_die", "revealed": "events"}


def player(role=None, region=1, **keys):
    return {"role": role, "region": region, **keys}


def _chance(keys):
    """Take the scripts out of the keys. A player's die with no script shows a Treat."""
    chance = {purpose: keys.pop(name, "").split() for name, purpose in SCRIPTS.items()}
    chance["player_die"] += ["treat"] * 40
    if "infects" in keys:
        first, *later = ([d.split() for d in x.split(",")] for x in keys.pop("infects").split(";"))
        first += [["red", "cross"]] * (3 - len(first))
        for draw in (first, *later):
            for colour, result in sorted(draw, key=lambda die: COLOURS.index(die[0])):
                chance["bag"].append(colour)
                chance["infection_die"].append(result)
    return chance


def dice_at(*players, **keys):
    """Start an Intro game from position keys, options and scripts, given side by side.

    `dice` is the faces showing, as a string. `infects="blue 3, black 4; red 1, red 6"` scripts
    draws along with their rolls, and red crosses fill the first draw up to three. If no draw is
    scripted, this turn has no Infect step. A missing second player is added in region 4.
    """
    chance = _chance(keys)
    options = {"difficulty": "introductory"} | {k: keys.pop(k) for k in OPTION_NAMES if k in keys}
    seats = [*(players or [player()])]
    seats += [player(region=4)] * (2 - len(seats))
    spare = (role for role in PLAIN_ROLES if all(seat["role"] != role for seat in seats))
    keys["players"] = [seat | {"role": seat["role"] or next(spare)} for seat in seats]
    keys["this_turn"] = {"quiet": not chance["bag"]} | keys.get("this_turn", {})
    if "dice" in keys:
        keys["dice"] = keys["dice"].split()
    return Game.from_position(keys, game="dice", chance=chance, **options)


def infected(*players, **keys):
    """The game from its Infect step on, up to the next decision."""
    return dice_at(*players, phase="infect", **{"this_turn": {"quiet": False}} | keys)


def new_game(preset="introductory", **keys):
    """Set a game up, with the scripts of `dice_at`. `dealt` is the top of the role deck."""
    chance = _chance(keys) | {"roles": [keys.pop("dealt", "").split()]}
    return Game.new(preset, game="dice", chance=chance, **{"seed": 0, "players": 2} | keys)


def hot(zones):
    """Keys for the Hot Zones challenge: `hot({2: "evacuation rate_effect"})`."""
    faces = {region: shown.split() for region, shown in zones.items()}
    return {"challenges": ["hot_zones"], "hot_zones": faces}


def selling(event, crosses):
    """Keys for an Event on show, and red crosses on the CDC."""
    return {"on_show": [event], "cdc": {"red": crosses}}


def assert_all_refused(game, *moves):
    """In the first turn: a game that had run on to the next would refuse for the wrong reason."""
    assert (game.turns, game.result) == (1, None)
    for move in moves:
        assert_refused(game, move)


def _by_number(keyed):
    return {int(region.removeprefix("region_")): value for region, value in keyed.items()}


def board(game):
    return _by_number(game.position()["regions"])


def zones(game):
    """The Hot Zone dice of each region, in alphabetical order."""
    shown = _by_number(game.position()["hot_zones"])
    return {region: " ".join(sorted(faces)) for region, faces in shown.items()}


def center(game):
    return game.position()["center"]


def cdc(game):
    return game.position()["cdc"]


def in_bag(game, colour=None):
    bag = game.position()["bag"]
    return bag.get(colour, 0) if colour else sum(bag.values())


def marker(game):
    return game.position()["infection_marker"]


def cured(game):
    return set(game.position()["cured"])


def showing(game):
    """The unspent dice, in alphabetical order."""
    return " ".join(sorted(game.position()["dice"]))


def pawns(game):
    return [int(seat["region"].removeprefix("region_")) for seat in game.position()["players"]]


def locked(game, seat=0):
    """The owners of the dice that are locked under a seat's samples, by colour."""
    return game.position()["players"][seat]["locked"]


def stored(game, seat=0):
    return game.position()["players"][seat].get("stored", [])


def ending(game):
    return game.result and game.result.reason
