"""The weights of the score. All are positive, whether they are gains or costs."""

import json
from importlib.resources import files
from itertools import accumulate
from typing import Final, final

from librt.vecs import vec

from pandemic_env.search.dice import COLOURS, DICE_PER_COLOUR, names

DEFAULTS: Final[dict[str, float]] = json.loads(
    files("pandemic_agents.dice_heuristic").joinpath("weights.json").read_bytes()
)
ENOUGH_SAMPLES: Final = 5
_LOOKUP_SIZE: Final = COLOURS * DICE_PER_COLOUR + 1  # enough for any count of dice


def _share(weight: float) -> float:
    """A weight that is used as a fraction, and so must stay below 1."""
    return min(weight, 0.94)


def _powers(fade: float) -> vec[float]:
    """The powers of a fraction, from the 0th."""
    return vec[float]([_share(fade) ** step for step in range(_LOOKUP_SIZE)])


def _diminishing(fade: float) -> vec[float]:
    """The value of 0, 1, 2 and more things, where each adds a fraction of what the last did."""
    return vec[float]([(1 - part) / (1 - _share(fade)) for part in _powers(fade)])


@final
class Weights:
    """The weights as attributes, and the lookup lists that are worked out from them."""

    def __init__(self, w: dict[str, float]) -> None:
        # Cures. Samples are worth a share of one, partly by their number and partly by their odds.
        self.cure = w["cure"]
        self.last_cure = w["last_cure"]
        each = [w[f"sample_{number + 1}"] for number in range(ENOUGH_SAMPLES)]
        self.samples = vec[float](list(accumulate([0.0, *each, *[0.0] * DICE_PER_COLOUR])))
        self.odds = w["odds"] * w["cure"]
        self.wait = min(w["wait"], 0.1)  # the share lost for each turn until their holder acts
        self.together = _share(w["together"])  # what another's samples count for, in one region
        self.courier = _share(w["courier"])  # the same if the Researcher holds them elsewhere
        self.apart = _share(w["apart"])  # the same if anyone else does
        self.locked = w["locked"]  # a die that is locked under a sample
        self.idle = w["idle"]  # a player with at most one die to roll
        # The stock is the dice in the Treatment Center that could become samples. The value of one
        # depends on how many samples of its colour the players have.
        self.stock = vec[float]([w[f"stock_{held}"] for held in range(ENOUGH_SAMPLES + 1)])
        self.stocked = _diminishing(w["stock_fade"])
        self.stock_risk = _share(w["stock_risk"])  # the share that an epidemic would cost

        # The three ways to lose.
        self.defeat = w["defeat"]
        self.outbreak = w["outbreak"]
        self.outbreak_pressure = w["outbreak_pressure"]  # divided by the outbreaks left
        self.near = w["near"]  # an outbreak in the next Infect step
        self.far = w["far"]  # an outbreak in the next `horizon` Infect steps
        self.horizon = w["horizon"]
        self.chain = w["chain"]  # the extra risk where an outbreak would cause another
        self.cured_risk = w["cured_risk"]
        self.region_die = w["region_die"]
        self.cured_heap = w["cured_heap"]  # one Treat takes all the dice of a cured colour
        self.cured_die = w["cured_die"]
        self.center_die = w["center_die"]
        self.cured_center_die = w["cured_center_die"]
        self.scatter = w["scatter"]  # the harm of the Center's dice in an epidemic
        self.epidemic_chances = _powers(w["epidemic_fade"])  # by the spaces in between
        self.empty_bag = w["empty_bag"]
        self.empty_bag_chances = _powers(w["bag_fade"])  # by the dice to spare
        self.biohazard = w["biohazard"]
        self.track_pressure = w["track_pressure"]  # times the cures to find, per space left
        self.epidemic = w["epidemic"]

        # Pawns, Events, stored dice and Hot Zones.
        self.presence = _share(w["presence"])  # the share of a region's risk that a pawn removes
        self.company = w["company"]  # a cost for each occupied region, so that pawns meet
        self.cover = w["cover"]  # a gain for each die in an occupied region
        self.source = w["source"]  # a die beside a pawn, as a share of one in stock
        self.protection = _share(w["protection"])
        self.cross = w["cross"]
        self.crosses = _diminishing(w["cross_fade"])
        self.shield = w["shield"]  # a biohazard that will be ignored
        self.hospital = w["hospital"]
        self.ban = _share(w["ban"])  # the share of risk that a ban on outbreaks removes
        self.draw = w["draw"]  # a die that is drawn from the bag, or spared
        self.helicopter = w["helicopter"]
        self.dollar = w["dollar"]
        self.response_team = w["response_team"]
        self.stored = _diminishing(w["stored_fade"])
        self.die = w["die"]  # one more to roll at the start of the turn
        self.bad_zone = w["bad_zone"]
        self.lockdown = w["lockdown"]
        self.roles = [w[name] for name in names("role")]

        # Unspent dice.
        self.treat_gain = w["treat_gain"]
        self.sample_gain = w["sample_gain"]
        self.sample_reach = w["sample_reach"]  # of a die that must be treated first
        self.move_gain = w["move_gain"]
        self.move = w["move"]
        self.treat_there = w["treat_there"]  # a Treat that needs a move first
        self.further_treat = w["further_treat"]
        self.rerolls = _diminishing(w["reroll_fade"])
        self.promise = w["promise"]  # how much unspent dice count in ranking the beam
