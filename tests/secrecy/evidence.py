"""What the rulebook lets a seat see, read from the referee's positions and never from a view."""

from pandemic_env.board.data.events import EVENTS
from pandemic_env.board.data.strains import STRAIN_CARDS
from support.board import CITIES

HIM = "bioterrorist_0"
INFECTION_RATES = [2, 2, 2, 3, 3, 4, 4]
FORECAST_CARDS = 6

_ON_THE_TABLE = (
    *("turn", "actions_left", "effects", "special_orders", "stations", "cubes", "diseases"),
    *("outbreaks", "infection_marker", "virulent_strain"),
    *("player_discard", "player_removed", "infection_discard", "infection_removed"),
)
_FACE_UP = ("role", "city", "stored_event", "samples", "reminders")


def confidants(options, agent):
    """The seats whose hands and peeks this one shares. They all know the same."""
    if options.hands == "private":
        return [agent]
    return [other for other in options.agents if options.side_of(other) == options.side_of(agent)]


def seats_of(options, position):
    return dict(zip(options.agents, position["players"], strict=False))


def pawn_cities(position):
    return frozenset(player["city"] for player in position["players"])


def evidence(moment, watchers):
    """All that lies in the watchers' sight at this moment."""
    game, position = moment.game, moment.position
    seen = {key: position.get(key) for key in _ON_THE_TABLE}
    seen |= {key: len(position[key]) for key in ("player_deck", "infection_deck")}
    for agent, player in seats_of(game.options, position).items():
        hand = player["hand"] if agent in watchers else len(player["hand"])
        seen[agent] = [hand, *(player.get(key) for key in _FACE_UP)]
    if him := position.get("bioterrorist"):
        in_sight = HIM in watchers or him["city"] in pawn_cities(position)
        hand = him["hand"] if HIM in watchers else len(him["hand"])
        seen[HIM] = [hand, him["captured"], him["city"] if in_sight else None]
    return seen | {"turns": game.turns}


def player_cards_seen(story, watchers):
    """The Player cards that the watchers have held, or have seen discarded, shown or named."""
    seen = set()
    for moment in story.moments:
        position = moment.position
        seen.update(position["player_discard"], position.get("player_removed", []))
        for agent, player in seats_of(story.options, position).items():
            seen.update(player["hand"] if agent in watchers else [])
            seen.update(player.get("reminders", []), filter(None, [player.get("stored_event")]))
    for pick in story.picks:
        # Asking for a card shows that the asker lacks it, and nothing of where it is.
        asks = pick.verb in ("take", "acquire") and pick.agent not in watchers
        if asks or pick.verb in ("give", "cure") or pick.word.startswith("direct "):
            seen.update(pick.word.split()[-1:] if pick.agent != HIM else [])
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
        if moment.game.turns > turn:
            turn = moment.game.turns
            agent, player = list(seats_of(story.options, position).items())[position["turn"]]
            if player["role"] == "troubleshooter" and agent in watchers:
                seen.update(position["infection_deck"][: _infection_rate(position)])
    return seen


def _infection_rate(position):
    banned = "commercial_travel_ban" in position.get("effects", [])
    return 1 if banned else INFECTION_RATES[position["infection_marker"]]


def secrets(moment, watchers):
    """The things that twins are meant to differ in, by name."""
    game, position = moment.game, moment.position
    seats = seats_of(game.options, position)
    hidden = [player["hand"] for agent, player in seats.items() if agent not in watchers]
    cards = [*position["player_deck"], *(card for hand in hidden for card in hand)]
    him = position.get("bioterrorist", {})
    return {
        "next Player card": position["player_deck"][:1],
        "next Infection card": position["infection_deck"][:1],
        "bottom Infection card": position["infection_deck"][-1:],
        "Epidemics' places": [card == "epidemic" for card in position["player_deck"]],
        "Events in the game": set(cards) & set(EVENTS.names),
        "Virulent Strain cards": set(cards) & set(STRAIN_CARDS.names),
        "hands": hidden,
        "who holds an Event": [any(card not in CITIES for card in hand) for hand in hidden],
        "peeks": [
            [position["infection_deck"][place - 1] for place in player.get("peeked", [])]
            for agent, player in seats.items()
            if agent not in watchers
        ],
        "his city": him.get("city"),
        "his hand": him.get("hand"),
    }
