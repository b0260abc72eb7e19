"""What a full sweep must see, and the sign of each. Every row of every catalogue is listed."""

from pandemic_env.board.data import emergencies, events
from pandemic_env.board.data.actions import VERB_NAMES
from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.cards import MUTATION_EVENT_NAMES
from pandemic_env.board.data.roles import ROLES
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.rules.state import ENDING_NAMES
from pandemic_env.core.named import names_in
from pandemic_env.core.seats import FIRST_TEAM, SIDES

# A sign for each power. One that starts with a space follows the role's name. A role that isn't
# listed has only to bite.
_POWERS = {
    "contingency_planner": [" allows retrieve", " allows event"],
    "dispatcher": [" allows dispatch"],
    "medic": [
        " changes cubes by treat",
        " changes cubes by pass",
        " changes doses",
        "the Medic clears {colour} from {space}",
    ],
    "operations_expert": [" allows build", " allows operations_flight"],
    "quarantine_specialist": [" changes cubes", " changes outbreaks"],
    "researcher": [" allows give", " allows take", " allows lab_bonus"],
    "scientist": [" allows cure"],
    "archivist": [" allows archive", " changes the prompt by pass"],
    "containment_specialist": [" changes cubes"],
    "epidemiologist": [" allows acquire", " allows lab_bonus"],
    "field_operative": [" allows sample", " allows return_sample", "cure with samples"],
    "generalist": [" changes actions"],
    "troubleshooter": [
        " changes hands by direct",
        "the Troubleshooter looks at the Infection deck",
    ],
    "field_director": [" allows treat_nearby", " allows escort"],
    "local_liaison": [" allows liaise", " allows lab_bonus"],
    "pilot": [" allows fly", " bars a move"],
    "virologist": [" allows suppress", " allows cure"],
    "colonel": [
        " allows cordon",
        " changes markers by quarantine",
        "the Colonel renews the quarantine in {space}",
    ],
    "first_responder": [" allows rush", " allows first_response"],
    "gene_splicer": [" allows cure"],
    "pharmacist": [" allows prescribe", " allows dispense"],
    "veterinarian": [" allows visit", " changes cubes by treat"],
    "cdc": [f"{verb} by cdc" for verb in ("reassign", "exchange", "draw_card", "cure", "drive")],
}
# The strain cards that act at once. The others have to bite.
_STRAIN_NOTES = {
    "hidden_pocket": "{colour} returns from a hidden pocket",
    "unacceptable_loss": "the {colour} supply suffers an unacceptable loss",
    "uncounted_populations": "{colour} grows among uncounted populations",
}
_CHALLENGE_NOTES = [
    "the Infection card is a Mutation card",
    "the Infection card is a Superbug card",
    "the Superbug emerges in {space}",
    "the factory in {space} makes a dose",
    "the quarantine holds in {space}",
    "the Hinterlands die shows {colour}",
    "the Hinterlands die is blank",
    "{space} flares out",
    "the Bio-Terrorist is out of the game",
    "{colour} is no longer eradicated",
]
# These only ever follow another word.
_PICKS = ("done", "any", "samples")


def _powers() -> list[str]:
    signs = [(role, sign) for role in ROLES.names for sign in _POWERS.get(role, [" bites"])]
    return [role + sign if sign.startswith(" ") else sign for role, sign in signs]


def _biting(cards: int, names: list[str]) -> list[str]:
    return [f"{card} bites" for card in names_in(cards, names)]


def _endings() -> list[str]:
    winners = {
        "coop": ["players"],
        "solo": ["players"],
        "bioterrorist": ["players", "bioterrorist"],
        "team": [*SIDES[FIRST_TEAM:], "a tie"],
    }
    return [
        *(f"ends by {reason}" for reason in dict.fromkeys([*ENDING_NAMES[1:], "purple cubes"])),
        *(f"{game} game goes to {side}" for game in winners for side in [*winners[game], "nobody"]),
        *("won by eradications", "won with purple off the board", "won against the Superbug"),
    ]


_EMERGENCIES = emergencies.EMERGENCIES.names
EXPECTED = {
    "Role powers": _powers(),
    "Events": [
        *(f"event {card}" for card in events.EVENTS.names),
        *_biting(events.LASTING, events.EVENTS.names),
    ],
    "Virulent Strain cards": [_STRAIN_NOTES.get(c, f"{c} bites") for c in STRAIN_CARDS.names],
    "Mutation Events": [f"{card} takes effect" for card in MUTATION_EVENT_NAMES],
    "Emergency Events": [
        *(f"{card} takes effect" for card in _EMERGENCIES),
        *_biting(emergencies.LASTING, _EMERGENCIES),
    ],
    "Bonus cards": [f"{'respond' if 'response' in c else 'cure'} with {c}" for c in BONUS_NAMES],
    "Challenges": _CHALLENGE_NOTES,
    "Moves": [verb for verb in [*VERB_NAMES, *events.POWER_NAMES] if verb not in _PICKS],
    "Endings": _endings(),
}
