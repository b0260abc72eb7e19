"""The games that twins are played in, who is watched, and which secrets must come to differ."""

from secrecy.evidence import HIM
from secrecy.lockstep import Scenario

DECKS = ["next Player card", "next Infection card", "bottom Infection card"]
HANDS = ["hands", "who holds an Event", "who was asked", "steps"]
ROUTE = ["his city", "his hand", "his drives", "Direct or Charter", "steps"]

RIVALS = [*HANDS, "Goals", "Bonus cards held", "who holds a Bonus card"]

_TEAMS = {"mode": "team", "epidemics": 4, "reward": "shaped"}
_PRIVATE = {"hands": "private", "reward": "shaped"}
_BRINK = {"expansions": ["on_the_brink"]}
_HUNT = {"challenges": ["bioterrorist"], "epidemics": 4, "reward": "shaped"}
_PEEKS = {"events": ["forecast", "airlift", "resilient_population", "new_assignment"]}
_PLANS = {
    "events": ["resource_planning", "infection_rumor", "sample_delivery", "emergency_response"]
}
_EMERGENCIES = ["Emergency Events in the game", "Emergency Events' places"]

SCENARIOS = {
    "open hands": Scenario(
        {"players": 2, "reward": "shaped"}, "player_0", [*DECKS, "Epidemics' places"]
    ),
    "private hands": Scenario(
        {"players": 3, "roles": ["researcher", "medic", "dispatcher"], **_PRIVATE},
        "player_1",
        [*DECKS, *HANDS, "requests that could be met"],
    ),
    "private hands, late in the game": Scenario(
        {"players": 3, **_PRIVATE, **_BRINK}, "player_2", [*DECKS, *HANDS], late=True
    ),
    "private peeks, key windows": Scenario(
        {"players": 2, "roles": ["epidemiologist", "troubleshooter"], "event_windows": "key"}
        | _PRIVATE
        | _PEEKS,
        "player_0",
        [*DECKS, "hands", "peeks", "Forecasts"],
    ),
    "the Troubleshooter's own peek": Scenario(
        {"players": 2, "roles": ["troubleshooter", "archivist"], **_PRIVATE}, "player_0", DECKS
    ),
    "Virulent Strain and Mutation": Scenario(
        {"challenges": ["virulent_strain", "mutation"], "epidemics": 4, **_PRIVATE},
        "player_3",
        [*DECKS, *HANDS, "Events in the game", "Virulent Strain cards"],
    ),
    "hunting him": Scenario(
        {"players": 3, **_HUNT}, "player_0", [*DECKS, *ROUTE, "his start", "Events in the game"]
    ),
    "hunting him with private hands, late in the game": Scenario(
        {"players": 4, **_HUNT, **_PRIVATE}, "player_0", [*DECKS, *ROUTE, *HANDS], late=True
    ),
    "as he sees open hands": Scenario(
        {"players": 3, "roles": ["troubleshooter", "scientist"], **_HUNT, **_PEEKS},
        HIM,
        [*DECKS, "Epidemics' places"],
        seeds=range(4),
    ),
    "as he sees the players": Scenario(
        {"players": 3, "roles": ["troubleshooter", "scientist"], **_HUNT, **_PRIVATE, **_PEEKS},
        HIM,
        [*DECKS, *HANDS, "peeks", "Forecasts"],
    ),
    "as he sees the players, late in the game": Scenario(
        {"players": 4, **_HUNT, **_PRIVATE}, HIM, [*DECKS, *HANDS], late=True
    ),
    "rival teams": Scenario(_TEAMS, "team_0_player_0", [*DECKS, *RIVALS]),
    "three teams that draft, with private hands": Scenario(
        {"players": 6, "goal_draft": True, **_TEAMS, **_PRIVATE, **_BRINK},
        "team_1_player_0",
        [*RIVALS, "Goals passed over", "roles dealt", "roles picked"],
        stop_within=4,
    ),
    "rival teams, late in the game": Scenario(
        _TEAMS, "team_1_player_1", [*DECKS, *HANDS, "Goals"], late=True
    ),
    "the Lab, hunting him": Scenario(
        {"players": 3, **_HUNT, **_PRIVATE, "challenges": ["bioterrorist", "lab"]},
        "player_1",
        [*DECKS, *HANDS, *ROUTE, "next Sequence card"],
    ),
    "solo in the Lab": Scenario(
        {"mode": "solo", "players": 1, "epidemics": 4, "challenges": ["lab"], "reward": "shaped"},
        "player_0",
        [*DECKS, "next Sequence card"],
    ),
    "emergencies in the Hinterlands, with private hands": Scenario(
        {"players": 2, "roles": ["veterinarian", "first_responder"], "epidemics": 4}
        | {"challenges": ["emergency_events", "hinterlands"], **_PRIVATE, **_PLANS},
        "player_0",
        [*DECKS, *HANDS, *_EMERGENCIES, "next rolls", "planned cards", "gifts"],
        stop_at=("infection_rumor", "resource_planning"),
        plays=("first_response", "event emergency_response", "event resource_planning"),
        seeds=range(8),
    ),
    "the Superbug with private hands, late in the game": Scenario(
        {"players": 3, "roles": ["researcher", "pharmacist", "gene_splicer"]}
        | {"challenges": ["superbug", "emergency_events"], **_PRIVATE, **_PLANS},
        "player_0",
        [*DECKS, *HANDS, *_EMERGENCIES, "Samples held", "prescriptions", "gifts"],
        late=True,
        stop_at=("take", "infection_rumor"),
        plays=("cure", "prescribe", "event infection_rumor", "event sample_delivery"),
        seeds=range(8),
    ),
    "rival teams against the Superbug": Scenario(
        {"challenges": ["superbug", "emergency_events"], **_TEAMS, **_PLANS},
        "team_1_player_0",
        [
            *DECKS,
            *HANDS,
            *_EMERGENCIES,
            "Bonus cards in the game",
            "Samples held",
            "planned cards",
        ],
        plays=("event resource_planning", "event sample_delivery", "event emergency_response"),
        seeds=range(8),
    ),
    "hunting him in the Hinterlands": Scenario(
        {"players": 3, **_HUNT, "challenges": ["bioterrorist", "hinterlands"], **_PLANS},
        "player_0",
        [*DECKS, *ROUTE, "next rolls"],
        seeds=range(4),
    ),
    "as he sees their plans": Scenario(
        {"players": 3, **_HUNT, "challenges": ["bioterrorist", "emergency_events"]}
        | _PRIVATE
        | _PLANS,
        HIM,
        [*DECKS, *HANDS, *_EMERGENCIES, "planned cards", "gifts", "who could respond"],
        plays=("event resource_planning", "event infection_rumor", "event emergency_response"),
        seeds=range(8),
    ),
}
