"""The numbers of the score. All are positive, and a cure is worth about 100."""

import json
from collections.abc import Mapping
from importlib.resources import files
from itertools import accumulate
from typing import Final, final

from librt.vecs import vec

from pandemic_env.dice.data.cards import ROLE_NAMES
from pandemic_env.dice.data.world import COLOURS, DICE_PER_COLOUR
from pandemic_env.errors import OptionError
from pandemic_env.names import lookup

DEFAULTS: Final[dict[str, float]] = json.loads(
    files("pandemic_agents.dice_heuristic").joinpath("weights.json").read_bytes()
)
ENOUGH_SAMPLES: Final = 5
_STEPS: Final = COLOURS * DICE_PER_COLOUR + 1


def with_defaults(changes: Mapping[str, object]) -> dict[str, float]:
    names = list(DEFAULTS)
    values = {name: float(value) for name, value in DEFAULTS.items()}
    for key, value in changes.items():
        name = names[lookup(key, names, "weight", error=OptionError)]
        if not (isinstance(value, (int, float)) and 0 < value < float("inf")):
            raise OptionError(f"the weight {name} must be a positive number, not {value!r}")
        values[name] = float(value)
    return values


def _share(weight: float) -> float:
    return min(weight, 0.94)


def _fading(fade: float) -> vec[float]:
    return vec[float]([_share(fade) ** step for step in range(_STEPS)])


def _heaped(fade: float) -> vec[float]:
    """The worth of so many things, of which each adds less than the one before."""
    return vec[float]([(1 - part) / (1 - _share(fade)) for part in _fading(fade)])


@final
class Weights:
    def __init__(self, w: dict[str, float]) -> None:
        # Cures. Samples are worth a share of one, partly by their number and partly by their odds.
        self.cure = w["cure"]
        self.last_cure = w["last_cure"]
        each = [w[f"sample_{number + 1}"] for number in range(ENOUGH_SAMPLES)]
        self.samples = vec[float](list(accumulate([0.0, *each, *[0.0] * DICE_PER_COLOUR])))
        self.odds = w["odds"] * w["cure"]
        self.wait = min(w["wait"], 0.1)  # lost for each turn until their holder's
        self.together = _share(w["together"])  # what another's samples count for, in one region
        self.courier = _share(w["courier"])
        self.apart = _share(w["apart"])
        self.locked = w["locked"]
        self.idle = w["idle"]  # a player with at most one die to roll
        # A die in the Center that could be sampled, by the samples of its colour so far.
        self.stock = vec[float]([w[f"stock_{held}"] for held in range(ENOUGH_SAMPLES + 1)])
        self.stocked = _heaped(w["stock_fade"])
        self.stock_risk = _share(w["stock_risk"])

        # The three ways to lose.
        self.defeat = w["defeat"]
        self.outbreak = w["outbreak"]
        self.outbreak_pressure = w["outbreak_pressure"]  # shared among the outbreaks left
        self.near = w["near"]  # an outbreak in the next Infect step
        self.far = w["far"]  # one in the next `horizon` of them
        self.horizon = w["horizon"]
        self.chain = w["chain"]
        self.cured_risk = w["cured_risk"]
        self.region_die = w["region_die"]
        self.cured_heap = w["cured_heap"]  # one Treat takes all the dice of a cured colour
        self.cured_die = w["cured_die"]
        self.center_die = w["center_die"]
        self.cured_center_die = w["cured_center_die"]
        self.scatter = w["scatter"]  # the harm of the Center's dice in an epidemic
        self.by_spaces = _fading(w["epidemic_fade"])
        self.empty_bag = w["empty_bag"]
        self.by_spare_dice = _fading(w["bag_fade"])
        self.biohazard = w["biohazard"]
        self.track_pressure = w["track_pressure"]  # by the cures to find for each space left
        self.epidemic = w["epidemic"]

        # Pawns, Events, stored dice and Hot Zones.
        self.presence = _share(w["presence"])  # the share of a region's risk that a pawn lifts
        self.company = w["company"]  # lost for each region with a pawn
        self.cover = w["cover"]  # a die in such a region
        self.source = w["source"]  # a die that a pawn there could sample, against one in stock
        self.protection = _share(w["protection"])
        self.cross = w["cross"]
        self.crosses = _heaped(w["cross_fade"])
        self.shield = w["shield"]
        self.hospital = w["hospital"]
        self.ban = _share(w["ban"])
        self.draw = w["draw"]
        self.helicopter = w["helicopter"]
        self.dollar = w["dollar"]
        self.response_team = w["response_team"]
        self.stored = _heaped(w["stored_fade"])
        self.die = w["die"]  # one more to roll at the start of the turn
        self.bad_zone = w["bad_zone"]
        self.lockdown = w["lockdown"]
        self.roles = [w[name] for name in ROLE_NAMES]

        # Unspent dice.
        self.treat_gain = w["treat_gain"]
        self.sample_gain = w["sample_gain"]
        self.sample_reach = w["sample_reach"]  # of a die that must be treated first
        self.move_gain = w["move_gain"]
        self.move = w["move"]
        self.treat_there = w["treat_there"]  # a Treat that needs a move first
        self.further_treat = w["further_treat"]
        self.rerolls = _heaped(w["reroll_fade"])
        self.promise = w["promise"]  # which unfinished plans to search on from
