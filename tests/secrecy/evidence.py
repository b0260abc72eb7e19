"""What the rulebook lets a seat see, read from the referee's positions and never from a view."""

from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.strains import STRAIN_CARDS
from pandemic_env.board.rules import purposes
from support.board import EMERGENCY_EVENTS, ISOLATED_SAMPLES

HIM = "bioterrorist_0"
INFECTION_RATES = [2, 2, 2, 3, 3, 4, 4]
FORECAST_CARDS = 6

_ON_THE_TABLE = (
    *("turn", "actions_left", "effects", "special_orders", "stations", "cubes", "diseases"),
    *("outbreaks", "infection_marker", "virulent_strain"),
    *("player_discard", "player_removed", "infection_discard", "infection_removed"),
    *("quarantines", "emergency_events", "superbug", "player_plan"),
)
_PEEKING = ("event forecast", "event infection_rumor", "event resource_planning")
_FACE_UP = ("city", "stored_event", "samples", "reminders", "doses")


def confidants(options, agent):
    """The seats whose hands and peeks this one shares, so that it knows all that they do."""
    if options.hands == "private" and options.mode != "solo":
        return [agent]
    if agent == HIM:
        return list(options.agents)  # He hears whatever the players share.
    return [other for other in options.agents if options.side_of(other) == options.side_of(agent)]


def seats_of(options, position):
    """The seats that hold Player cards."""
    seats = [*position["players"], *filter(None, [position.get("cdc")])]
    return dict(zip(options.agents, seats, strict=False))


def teams_of(options, position):
    return dict(zip(options.sides, position.get("teams", []), strict=False))


def pawn_cities(position):
    return frozenset(player["city"] for player in position["players"])


def _roles_face_up(position):
    drafting = any(team.get("roles_dealt") for team in position.get("teams", []))
    return [] if drafting else [player["role"] for player in position["players"]]


def planned_cards(position):
    """The top Player cards that Resource Planning showed, and that are still there."""
    return position["player_deck"][: position.get("player_plan", {}).get("cards", 0)]


def plan_seen(moment, watchers):
    plan = moment.position.get("player_plan")
    shown = plan and moment.game.options.agents[plan["seat"]] in watchers
    return planned_cards(moment.position) if shown else []


def evidence(moment, watchers):
    """All that lies in the watchers' sight at this moment."""
    game, position = moment.game, moment.position
    seen = {key: position.get(key) for key in _ON_THE_TABLE}
    seen |= {key: len(position[key]) for key in ("player_deck", "infection_deck")}
    seen["roles"] = _roles_face_up(position)
    for agent, player in seats_of(game.options, position).items():
        hand = player["hand"] if agent in watchers else len(player["hand"])
        seen[agent] = [hand, *(player.get(key) for key in _FACE_UP)]
    if him := position.get("bioterrorist"):
        in_sight = HIM in watchers or him["city"] in pawn_cities(position)
        hand = him["hand"] if HIM in watchers else len(him["hand"])
        seen[HIM] = [hand, him["captured"], him["city"] if in_sight else None]
    for side, team in teams_of(game.options, position).items():
        own = side == game.options.side_of(watchers[0])
        seen[side] = team if own else [team["station"], team["awards"]]
    if lab := position.get("lab"):
        seen["lab"] = lab | {"sequence_deck": len(lab["sequence_deck"])}
    return seen | {"turns": game.turns, "plan": plan_seen(moment, watchers)}


def player_cards_seen(story, watchers):
    """The Player cards that the watchers have held, or have seen discarded, shown or named."""
    seen = set()
    for moment in story.moments:
        position = moment.position
        seen.update(position["player_discard"], position.get("player_removed", []))
        seen.update(plan_seen(moment, watchers))
        for agent, player in seats_of(story.options, position).items():
            seen.update(player["hand"] if agent in watchers else [])
            seen.update(player.get("reminders", []), filter(None, [player.get("stored_event")]))
    # A watcher's request names a card, but shows nothing of where it is.
    for pick in story.picks:
        names_a_card = pick.word.split()[0] not in ("drive", "shuttle", "start")
        in_secret = pick.move[0] in _PEEKING and pick.word != pick.move[0]
        if names_a_card and pick.agent not in (*watchers, HIM) and not in_secret:
            seen.add(pick.word.split()[-1])
    return seen


def drafts_seen(story, watchers):
    """The Goals and roles that were dealt to the watchers' team, or have been turned over."""
    seen, won = set(), story.game.result and story.game.result.winners
    for moment in story.moments:
        seen.update(_roles_face_up(moment.position))
        for side, team in teams_of(story.options, moment.position).items():
            if side == story.options.side_of(watchers[0]):
                seen.update(team.get("goals_dealt", []), team.get("roles_dealt", []))
                seen.update([team["goal"], team.get("other_goal")])
            elif won:
                seen.add(team["goal"])
    return seen


def infection_cards_glimpsed(story, watchers):
    """The face-down Infection cards that the watchers have looked at."""
    seen, turn = set(), 0
    for moment in story.moments:
        position = moment.position
        if HIM in watchers:
            seen.update(position["bioterrorist"]["hand"])
        if moment.prompt == "forecast" and moment.agent in watchers:
            seen.update(position["infection_deck"][:FORECAST_CARDS])
        if moment.prompt == "infection_rumor" and moment.agent in watchers:
            seen.update(position["infection_deck"][: _infection_rate(position)])
        if moment.game.turns > turn:
            turn = moment.game.turns
            if _troubleshooter_starting(story.options, position) in watchers:
                seen.update(position["infection_deck"][: _infection_rate(position)])
    return seen


def _troubleshooter_starting(options, position):
    """Her agent, if this turn is hers or her team's."""
    size = 2 if options.mode == "team" else 1
    starting = list(seats_of(options, position).items())[position["turn"] :][:size]
    return next((agent for agent, seat in starting if seat.get("role") == "troubleshooter"), None)


def _infection_rate(position):
    banned = "commercial_travel_ban" in position.get("effects", [])
    return 1 if banned else INFECTION_RATES[position["infection_marker"]]


def _next_rolls(game):
    chance = game.true_state.copy().chance
    return [chance.roll(purposes.HINTERLANDS_DIE, bytes(range(5))) for _ in range(2)]


def secrets(moment, watchers):
    """The things that twins are meant to differ in, by name."""
    game, position = moment.game, moment.position
    seats = seats_of(game.options, position)
    hidden = [player["hand"] for agent, player in seats.items() if agent not in watchers]
    cards = [*position["player_deck"], *(card for hand in hidden for card in hand)]
    him, teams = position.get("bioterrorist", {}), position.get("teams", [])
    return {
        "next Player card": position["player_deck"][:1],
        "next Infection card": position["infection_deck"][:1],
        "bottom Infection card": position["infection_deck"][-1:],
        "Epidemics' places": [card == "epidemic" for card in position["player_deck"]],
        "Events in the game": set(cards) & set(EVENTS.names),
        "Virulent Strain cards": set(cards) & set(STRAIN_CARDS.names),
        "Emergency Events in the game": set(cards) & set(EMERGENCY_EVENTS),
        "Emergency Events' places": [card in EMERGENCY_EVENTS for card in position["player_deck"]],
        "Bonus cards in the game": sorted(card for card in cards if card in BONUS_NAMES),
        "Samples held": [[card for card in hand if card in ISOLATED_SAMPLES] for hand in hidden],
        "planned cards": planned_cards(position),
        "next rolls": "hinterlands" in game.options.challenges and _next_rolls(game),
        "hands": hidden,
        "who holds an Event": [not set(hand).isdisjoint(EVENTS.names) for hand in hidden],
        "Bonus cards held": [[card for card in hand if card in BONUS_NAMES] for hand in hidden],
        "who holds a Bonus card": [not set(hand).isdisjoint(BONUS_NAMES) for hand in hidden],
        "peeks": [
            [position["infection_deck"][place - 1] for place in player.get("peeked", [])]
            for agent, player in seats.items()
            if agent not in watchers
        ],
        "his city": him.get("city"),
        "his hand": him.get("hand"),
        "Goals": [team["goal"] for team in teams],
        "Goals passed over": [team.get("other_goal") for team in teams],
        "roles dealt": [team.get("roles_dealt") for team in teams],
        "roles picked": [team.get("roles_picked") for team in teams],
        "next Sequence card": position.get("lab", {}).get("sequence_deck", [])[:1],
    }
