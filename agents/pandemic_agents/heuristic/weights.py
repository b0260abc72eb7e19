"""The weights of the score. All are positive, and a value of 1 is roughly one action."""

import json
from importlib.resources import files
from typing import Final, final

from librt.vecs import vec

from pandemic_env.search.board import names

DEFAULTS: Final[dict[str, float]] = json.loads(
    files("pandemic_agents.heuristic").joinpath("weights.json").read_bytes()
)
# For a challenge or a mode, the factors on the weights that count for more or less in it.
_EMPHASIS: Final[dict[str, dict[str, float]]] = json.loads(
    files("pandemic_agents.heuristic").joinpath("emphasis.json").read_bytes()
)
_STEPS: Final = 32


def emphasised(weights: dict[str, float], rules_on: tuple[str, ...]) -> dict[str, float]:
    """The weights, multiplied by the factors of each mode and challenge in play."""
    values = dict(weights)
    for rules in rules_on:
        for name, factor in _EMPHASIS.get(rules, {}).items():
            values[name] *= factor
    return values


def _share(odds: float) -> float:
    """Turn a positive weight into a fraction below 1."""
    return odds / (1 + odds)


def _fading(rate: float, beyond_a_turn: float = 0.0) -> vec[float]:
    """A discount for each count from 0: it starts at 1, and each step divides it by 1 + `rate`.

    `beyond_a_turn` lowers it further from four steps on, since such a trip leaves no action for
    whatever it was made for.
    """
    return vec[float](
        [(1 + rate) ** -step / (1 + beyond_a_turn * (step > 3)) for step in range(_STEPS)]
    )


@final
class Weights:
    """The weights as attributes, and the lookup lists that are worked out from them.

    An attribute has the name of its key in `weights.json`. A list called `by_...` is a discount
    indexed by a count, and one called `to_...` is a discount indexed by a distance in actions.
    """

    def __init__(self, w: dict[str, float]) -> None:
        # Research.
        self.cure = w["cure"]  # over and above a full set at a station
        self.full_set = w["full_set"]
        self.by_missing = _fading(w["missing_fade"])
        self.hand_over = w["hand_over"]  # each one that a cure is expected to need
        self.horizon = w["horizon"]  # the share of future draws that a cure counts on
        self.scarcity = w["scarcity"]  # a colour with no card to spare
        self.by_spare = _fading(w["spare_fade"])
        self.at_station = w["at_station"]
        self.nearly_at_station = w["nearly_at_station"]  # with one card missing
        self.to_station = _fading(w["station_fade"], w["station_far"])
        # The share of a hand-over's gain that counts in advance.
        self.meeting = _share(w["meeting"])
        self.to_meeting = _fading(w["meeting_fade"], w["meeting_far"])
        self.late_meeting = 1 / (1 + w["late_meeting"])  # when someone will have to wait
        self.card = w["card"]
        self.splicing = w["splicing"]  # the Gene Splicer's mixed set
        self.sample = w["sample"]
        self.crowding = w["crowding"]  # a card that the next draw will push out

        # Cubes. `cubes` and `harm` are indexed by the number of cubes in the city.
        self.cubes = vec[float]([0.0, w["one_cube"], w["two_cubes"], w["three_cubes"]])
        self.harm = vec[float]([w["harm_0"], w["harm_1"], w["harm_2"], w["harm_3"]])
        self.soon = w["soon"]  # an infection in the next turn, compared with one in this turn
        self.by_turn = _fading(w["turn_fade"])
        self.recurring = w["recurring"]  # a card that the Epidemics to come will bring back
        self.link = w["link"]  # the extra harm of an outbreak for each neighbouring city
        self.chain = w["chain"]  # more for each neighbour with three cubes
        self.near_chain = w["near_chain"]  # more for each neighbour with two or three
        self.per_outbreak = w["per_outbreak"]  # cubes cost more with each outbreak so far
        self.early = w["early"]  # they cost more early in the game
        self.haste = w["haste"]  # they cost less when cures are urgent
        self.cured_cubes = w["cured_cubes"]
        self.strain = w["strain"]
        self.slippery_slope = w["slippery_slope"]
        self.highly_contagious = w["highly_contagious"]
        self.purple_cubes = w["purple_cubes"]
        self.shortage = w["shortage"]  # a supply of cubes that is running out
        self.by_supply = _fading(w["supply_fade"])
        self.eradication = w["eradication"]
        self.cover = _share(w["cover"])  # the share of a threat that a pawn takes off
        self.to_threat = _fading(w["threat_fade"], w["threat_far"])
        self.healer = w["healer"]  # the Medic's cover, compared with another pawn's
        self.shield = w["shield"]  # the share of later infections that a protected city is spared
        self.by_marker = vec[float]([1.0, 1 / (1 + w["one_marker"]), 1 / (1 + w["two_markers"])])
        self.kept_out = w["kept_out"]  # each draw that a marker stops, whatever the cubes there
        self.die = w["die"]  # the later rolls for the Hinterlands
        self.worse_outbreak = w["worse_outbreak"]  # under Containment Failure or Widespread Panic

        # The map, roles and Events.
        self.network = w["network"]  # each step from the average city to a station
        # A card with no weight of its own has that of `event` or `role`.
        self.events = vec[float]([w.get(name, w["event"]) for name in names("event")])
        self.roles = vec[float]([w.get(name, w["role"]) for name in names("role")])
        self.respite = w["respite"]  # the share of the next Infections that postponing them saves
        self.removal = w["removal"]  # taking an Infection card out of the game
        self.zone_ban = w["zone_ban"]  # the share of an outbreak's harm that is its chain reaction
        self.planning = w["planning"]  # putting the next Player cards in order
        self.cdc_draw = w["cdc_draw"]

        # The lab. `lab_action` is the worth of each action that the next six estimate.
        self.lab_action = w["lab_action"]
        self.sampling = w["sampling"]
        self.rare_sample = w["rare_sample"]  # more for a colour with no cube on the board
        self.errand = w["errand"]  # each step to a sample or a station
        self.new_line = w["new_line"]  # finding and filling a card, beyond filling a plain one
        self.delay = w["delay"]  # each City card that a line has to wait for
        self.sequencing = w["sequencing"]  # what a draw saves when a line is free
        self.good_card = w["good_card"]  # the saving of a card that no draw would beat
        self.foresight = _share(w["foresight"])  # the share of work done early that will fit
        self.stock = w["stock"]  # a cube in a dish, which some later cure may use
        self.superbug_line = w["superbug_line"]  # its few Sequence cards all have many spots
        self.wasted_sample = w["wasted_sample"]  # a purple spot that can no longer be filled
        self.at_lab = w["at_lab"]

        # The team game.
        self.prestige = w["prestige"]
        self.wild_card = w["wild_card"]
        self.other_win = w["other_win"]  # each eradication, once three diseases are cured
        self.by_cities = _fading(w["cities_fade"])

        # Purple.
        self.purple_cure = w["purple_cure"]
        self.antidote = w["antidote"]  # the same cure, against the Bio-Terrorist
        self.drain = w["drain"]  # purple cubes, which use up the Bio-Terrorist's small supply
        self.last_cure = w["last_cure"]
        self.by_uncured = _fading(w["uncured_fade"])
        self.readiness = _share(w["readiness"]) / 2
        self.clean_up = w["clean_up"]  # each step towards a board with no purple
        self.purple_eradication = w["purple_eradication"]
        self.capture = w["capture"]
        self.captured_card = w["captured_card"]
        self.pursuit = _share(w["pursuit"])

        # The Superbug before its cure.
        self.superbug_cure = w["superbug_cure"]
        self.superbug_haste = w["superbug_haste"]  # urgency, by its cities per turn left
        self.by_other_cures = _fading(w["other_cures_fade"])
        self.infected_card = w["infected_card"]  # that of a city with purple, in any hand
        self.infected_pair = w["infected_pair"]  # all those that the cure needs, in one hand
        self.by_infected = _fading(w["infected_fade"])
        self.infected_meeting = _share(w["infected_meeting"])
        self.full_hand = w["full_hand"]  # the rest of the cure's cards
        self.by_filler = _fading(w["filler_fade"])
        self.at_site = w["at_site"]  # being near a station with that hand
        self.no_station = w["no_station"]
        self.response_card = w["response_card"]

        # The Superbug after it.
        self.superbug_eradication = w["superbug_eradication"]  # for each Epidemic that it misses
        self.vaccination = w["vaccination"]  # each city cleared
        self.round_trip = w["round_trip"]  # each step of the tree that joins the cities left
        self.dose = w["dose"]
        self.spare_dose = w["spare_dose"]
        self.dose_shortage = w["dose_shortage"]  # one that the factories won't have made in time
        self.dose_errand = w["dose_errand"]  # a pawn far from its next job
        self.to_errand = _fading(w["errand_fade"])
        self.empty_handed = w["empty_handed"]

        # The Bio-Terrorist's own score.
        self.infection = vec[float]([0.0, w["one_purple"], w["two_purple"], w["three_purple"]])
        self.breeding = w["breeding"]  # cubes in a city whose Infection card is likely to come
        self.exposure = _share(w["exposure"])  # what cubes lose with a pawn on top of them
        self.panic = w["panic"]  # an outbreak
        self.sabotage = w["sabotage"]
        self.infection_card = w["infection_card"]
        self.foothold = w["foothold"]  # the next cube that he could place where he is
        self.captivity = w["captivity"]
        self.drive = w["drive"]  # each move that he has left, and the cost of being spotted

        # The potential of an unfinished plan, which orders the beam.
        self.action = w["action"]  # each action left
        self.promise = w["promise"]  # the best gain that those actions can reach
