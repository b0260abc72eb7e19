"""A team game whose prestige can be added up by hand."""

from support.board import RED

# These values are made up, to tell sums apart.
COMPONENTS = {
    "goals": [{"cure": 2}, {"cure": 3}] + [{"cure": 5}] * 6,
    "awards": {"first_cure": {"prestige": 10}},
}
# The first team has one action left. It cures red, or else an outbreak loses the game.
# - team_0 then has two cures at 2 each, which is 4.
# - team_1 has one cure at 3, and the first cure at 10, which is 13.
# - team_2 has one cure at 5.
LAST_CURE = {
    "players": [
        {"role": "medic", "city": "atlanta", "hand": RED[:5]},
        *({"role": role} for role in ("researcher", "dispatcher", "scientist")),
        *({"role": role} for role in ("operations_expert", "contingency_planner")),
    ],
    "teams": [
        {"goal": "goal_1", "awards": ["blue_cure"], "station": "atlanta"},
        {"goal": "goal_2", "awards": ["yellow_cure", "first_cure"]},
        {"goal": "goal_3", "awards": ["black_cure"]},
    ],
    "actions_left": 1,
    "diseases": {"blue": "cured", "yellow": "cured", "black": "cured"},
    "cubes": {"tokyo": {"red": 3}, "lima": {"blue": 1, "yellow": 1, "black": 1}},
    "outbreaks": 7,
    "infection_deck": ["tokyo"],
}
OPTIONS = {"mode": "team", "components": COMPONENTS}
