"""The options of the games from which the values are learnt."""

import random
from functools import partial
from typing import Any

from pandemic_agents.planner.policy import RULES_WITH_OWN_VALUES
from pandemic_env.board.options import EXPANSIONS, PRESETS, legal_combinations

COMBINATIONS = list(legal_combinations())
VARIANT_PRESETS = list(PRESETS)[4:]


def board_set_up(rng: random.Random) -> dict[str, Any]:
    """Random options: most have no challenge, and most others have a single challenge or mode."""
    # The heuristic passes in every other window, so these only make its games quicker.
    options = {"event_windows": "key", "players": rng.choice([2, 3, 4, 4, 4])}
    sampled = rng.random()
    if sampled < 0.75:
        options |= {"epidemics": rng.choice([4, 5, 5, 6, 6])}
        if rng.random() < 0.4:
            boxes = rng.choice([["on_the_brink"], rng.sample(EXPANSIONS, rng.randint(1, 3))])
            options |= {"expansions": boxes}
            if "on_the_brink" in boxes and rng.random() < 0.2:
                options |= rng.choice([{"players": 5}, {"epidemics": 7}])
        return options
    if sampled < 0.96:
        options["preset"] = mode = rng.choice(VARIANT_PRESETS)
        challenges = [mode]
    else:
        mode, challenges = rng.choice(COMBINATIONS)
        options |= {"mode": mode, "challenges": list(challenges)}
    fewest = 3 if "bioterrorist" in challenges else 2
    players = {"solo": 1, "team": 4}.get(mode, max(fewest, options["players"]))
    return options | {"players": players}


def private_set_up(rng: random.Random) -> dict[str, Any]:
    """Mostly the easy set-ups, since the others are seldom won with private hands."""
    options = {"players": rng.choice([2, 2, 2, 3]), "epidemics": rng.choice([4, 4, 4, 5])}
    other = board_set_up(rng)
    has_partners = other["players"] > 1
    return (other if has_partners and rng.random() < 0.2 else options) | {"hands": "private"}


def set_up_with(rule: str, rng: random.Random) -> dict[str, Any]:
    """Options with a challenge or mode: mostly its preset, and otherwise any mix that has it."""
    options = {"preset": rule, "event_windows": "key", "epidemics": rng.choice([4, 4, 4, 5])}
    mode, challenges = rule, [rule]
    if rng.random() < 0.2:
        mode, challenges = rng.choice([mix for mix in COMBINATIONS if rule in (mix[0], *mix[1])])
        options |= {"mode": mode, "challenges": list(challenges)}
    players = [3, 4, 4, 5] if "bioterrorist" in challenges else [2, 3, 4, 4, 4]
    return options | {"players": rng.choice({"solo": [1], "team": [4, 4, 6]}.get(mode, players))}


def dice_set_up(rng: random.Random) -> dict[str, Any]:
    options = {
        "game": "dice",
        "preset": rng.choice(["introductory", "standard", "heroic"]),
        "players": rng.choice([2, 3, 4, 4, 5]),
    }
    if rng.random() < 0.4:
        options["challenges"] = rng.sample(["mutation", "hot_zones"], rng.randint(0, 2))
        options["expansions"] = ["experimental_meds"]
    return options


SET_UPS = {
    "board": board_set_up,
    "private_hands": private_set_up,
    **{rule: partial(set_up_with, rule) for rule in RULES_WITH_OWN_VALUES},
    "dice": dice_set_up,
}
