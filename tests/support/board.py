"""The printed board, entered apart from the engine's data so that each checks the other."""

# City, colour, population in thousands, and its links to the cities further down.
_BOARD = """
atlanta          blue     4715  chicago washington miami
chicago          blue     9121  montreal san_francisco los_angeles mexico_city
essen            blue      575  london milan paris st_petersburg
london           blue     8586  madrid new_york paris
madrid           blue     5427  new_york paris sao_paulo algiers
milan            blue     5232  paris istanbul
montreal         blue     3429  new_york washington
new_york         blue    20464  washington
paris            blue    10755  algiers
san_francisco    blue     5864  los_angeles manila tokyo
st_petersburg    blue     4879  istanbul moscow
washington       blue     4679  miami
bogota           yellow   8702  buenos_aires lima mexico_city miami sao_paulo
buenos_aires     yellow  13639  sao_paulo
johannesburg     yellow   3888  khartoum kinshasa
khartoum         yellow   4887  kinshasa lagos cairo
kinshasa         yellow   9046  lagos
lagos            yellow  11547  sao_paulo
lima             yellow   9121  mexico_city santiago
los_angeles      yellow  14900  mexico_city sydney
mexico_city      yellow  19463  miami
miami            yellow   5582
santiago         yellow   6015
sao_paulo        yellow  20186
algiers          black    2946  cairo istanbul
baghdad          black    6204  cairo istanbul karachi riyadh tehran
cairo            black   14718  istanbul riyadh
chennai          black    8865  delhi kolkata mumbai bangkok jakarta
delhi            black   22242  karachi kolkata mumbai tehran
istanbul         black   13576  moscow
karachi          black   20711  mumbai riyadh tehran
kolkata          black   14374  bangkok hong_kong
moscow           black   15512  tehran
mumbai           black   16910
riyadh           black    5037
tehran           black    7419
bangkok          red      7151  ho_chi_minh_city hong_kong jakarta
beijing          red     17311  seoul shanghai
ho_chi_minh_city red      8314  hong_kong jakarta manila
hong_kong        red      7106  manila shanghai taipei
jakarta          red     26063  sydney
manila           red     20767  sydney taipei
osaka            red      2871  taipei tokyo
seoul            red     22547  shanghai tokyo
shanghai         red     13482  taipei tokyo
sydney           red      3785
taipei           red      8338
tokyo            red     13189
"""
_ROWS = [line.split() for line in _BOARD.strip().splitlines()]

CITIES = [row[0] for row in _ROWS]
COLOUR_OF = {row[0]: row[1] for row in _ROWS}
POPULATION = {row[0]: 1000 * int(row[2]) for row in _ROWS}
LINKS = {frozenset((row[0], other)) for row in _ROWS for other in row[3:]}
NEIGHBOURS = {city: [other for other in CITIES if {city, other} in LINKS] for city in CITIES}

COLOURS = ["blue", "yellow", "black", "red"]
CITIES_OF = {colour: [city for city in CITIES if COLOUR_OF[city] == colour] for colour in COLOURS}
BLUE, YELLOW, BLACK, RED = CITIES_OF.values()

BASE_ROLES = [
    "contingency_planner",
    "dispatcher",
    "medic",
    "operations_expert",
    "quarantine_specialist",
    "researcher",
    "scientist",
]
BASE_EVENTS = ["airlift", "forecast", "government_grant", "one_quiet_night", "resilient_population"]

BRINK_ROLES = [
    "archivist",
    "containment_specialist",
    "epidemiologist",
    "field_operative",
    "generalist",
    "troubleshooter",
]
BRINK_EVENTS = [
    "borrowed_time",
    "commercial_travel_ban",
    "mobile_hospital",
    "new_assignment",
    "rapid_vaccine_deployment",
    "re_examined_research",
    "remote_treatment",
    "special_orders",
]
STRAIN_CARDS = [
    "chronic_effect",
    "complex_molecular_structure",
    "government_interference",
    "hidden_pocket",
    "rate_effect",
    "slippery_slope",
    "unacceptable_loss",
    "uncounted_populations",
]
MUTATION_EVENTS = ["the_mutation_threatens", "the_mutation_spreads", "the_mutation_intensifies"]
MUTATION_CARDS = ["mutation_1", "mutation_2"]

LAB_ROLES = ["field_director", "local_liaison", "pilot", "virologist"]
LAB_EVENTS = ["improved_sanitation", "infection_zone_ban", "sequencing_breakthrough"]
LAB_STRAIN_CARDS = ["highly_contagious", "resistant_to_treatment"]
WILD_CARD = "related_genetic_structure"
BONUS_CARDS = [WILD_CARD, *(f"regional_response_team_{colour}" for colour in COLOURS)]
EMERGENCY_ROLES = ["colonel", "first_responder", "gene_splicer", "pharmacist", "veterinarian"]
EMERGENCY_BOX_EVENTS = [
    "advance_team",
    "emergency_conference",
    "emergency_response",
    "infection_rumor",
    "local_initiative",
    "resource_planning",
    "sample_delivery",
]
EMERGENCY_EVENTS = [
    "cdc_planes_grounded",
    "containment_failure",
    "disease_hot_spot",
    "disease_zones_expand",
    "limited_options",
    "logistics_failure",
    "patient_zero",
    "sanitation_breakdown",
    "time_runs_out",
    "widespread_panic",
]
SUPERBUG_CARDS = ["superbug_1", "superbug_2"]
ISOLATED_SAMPLES = [f"isolated_disease_sample_{colour}" for colour in COLOURS]
HINTERLANDS = [f"hinterland_{colour}" for colour in COLOURS]

DISHES = ["sample_1", "sample_2", "centrifuge", "separator", "growth"]
# Each Sequence card's vials, and its spots.
_SEQUENCES = [
    *[([colour], {colour: 4}) for colour in COLOURS],
    (["blue", "yellow"], {"gray": 2, "blue": 1, "yellow": 3}),
    (["blue", "red"], {"gray": 2, "blue": 1, "red": 3}),
    (["blue", "black"], {"gray": 2, "blue": 3, "black": 1}),
    (["yellow", "red"], {"gray": 2, "yellow": 1, "red": 3}),
    (["yellow", "black"], {"gray": 2, "yellow": 1, "black": 3}),
    (["red", "black"], {"gray": 2, "red": 1, "black": 3}),
    ([*COLOURS, "purple"], {"gray": 2, "yellow": 4, "red": 1, "blue": 1}),
    ([*COLOURS, "purple"], {"gray": 2, "black": 4, "red": 1, "yellow": 1}),
    ([*COLOURS, "purple"], {"gray": 2, "red": 4, "blue": 1, "black": 1}),
    ([*COLOURS, "purple"], {"gray": 2, "blue": 4, "black": 1, "yellow": 1}),
]
SEQUENCES = {f"sequence_{number}": card for number, card in enumerate(_SEQUENCES, 1)}


def spots(sequence, cure):
    """The cubes that fill a Sequence card for this cure."""
    printed = dict(SEQUENCES[sequence][1])
    printed[cure] = printed.get(cure, 0) + printed.pop("gray", 0)
    return printed


def within(connections, city):
    """The cities that many connections away or fewer, this one included."""
    reached = {city}
    for _ in range(connections):
        reached |= {other for near in reached for other in NEIGHBOURS[near]}
    return reached


def cities_except(*names):
    return [city for city in CITIES if city not in names]
