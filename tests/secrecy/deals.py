"""Deals a game again, changing whatever its watchers never got to see."""

from copy import deepcopy

from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.teams import GOAL_NAMES
from secrecy.evidence import (
    drafts_seen,
    infection_cards_glimpsed,
    planned_cards,
    player_cards_seen,
    seats_of,
)
from secrecy.stories import Start
from support.board import (
    BONUS_CARDS,
    CITIES,
    EMERGENCY_EVENTS,
    ISOLATED_SAMPLES,
    MUTATION_CARDS,
    SUPERBUG_CARDS,
)

_TRIES = 200
_SUPERBUG_BONUS_CARDS = {*ISOLATED_SAMPLES, *BONUS_CARDS[1:]}


def other_start(story, watchers, random):
    """Who goes first is public and follows from the hands, so it may take a few deals."""
    seen, drawn = player_cards_seen(story, watchers), _cards_reached(story, watchers)
    happened = story.game.replay().chance
    for _ in range(_TRIES):
        start = Start(story.options, random.randrange(1 << 32), deepcopy(story.start.position))
        start.chance = deepcopy(happened)
        dealt = _redeal_player_cards(story, start, drawn, seen, random)
        if dealt and start.deal().position()["turn"] == story.moments[0].position["turn"]:
            break
    else:
        start.position, start.chance = deepcopy(story.start.position), deepcopy(happened)
    _redeal_infection_cards(story, start, watchers, random)
    if "lab" in story.options.challenges:
        _redeal_sequence_cards(story, start, random)
    if story.options.mode == "team":
        _redeal_drafts(story, start, watchers, random)
    return start


def _shuffled(cards, random):
    cards = sorted(cards)
    return dict(zip(cards, random.sample(cards, len(cards)), strict=True))


def _renamed(cards, names):
    return [names.get(card, card) for card in cards]


def _cards_reached(story, watchers):
    """The top of the first deck: what was drawn, and any plan that the watchers know in part."""
    deck, last = story.moments[0].position["player_deck"], story.moments[-1]
    left = last.position["player_deck"]
    plans = [moment for moment in story.moments if moment.prompt == "resource_planning"]
    planned = planned_cards(last.position)
    if any(m.agent in watchers or len(m.position["player_deck"]) > len(left) for m in plans):
        left = left[len(planned) :]
    return deck[: len(deck) - len(left)]


def _redeal_position(story, position, drawn, seen, random):
    """A card becomes another of its sort, so that every pile keeps what it is known to hold."""
    rest = position["player_deck"][len(drawn) :]
    held = {card for player in story.moments[-1].position["players"] for card in player["hand"]}
    emergencies = set(EMERGENCY_EVENTS) - set(drawn)
    names = _shuffled({*held, *rest} - seen - {"epidemic", *BONUS_NAMES, *EMERGENCY_EVENTS}, random)
    if "superbug" in story.options.challenges:
        names |= _shuffled(_SUPERBUG_BONUS_CARDS - seen, random)
    if "emergency_events" in story.options.challenges:
        names |= _shuffled(emergencies - seen, random)
    for player in position["players"]:
        player["hand"] = _renamed(player["hand"], names)
    position["player_deck"] = _renamed(drawn + random.sample(rest, len(rest)), names)


def _redeal_player_cards(story, start, drawn, seen, random):
    """False if the new hands hold more Events than the game has."""
    if start.position:
        _redeal_position(story, start.position, drawn, seen, random)
        return True
    first = story.moments[0].position
    events = start.chance["events"][0]
    names = _shuffled({*CITIES, *events} - seen, random)
    held = sum(len(seat["hand"]) for seat in seats_of(story.options, first).values())
    dealt, drawn = _renamed(start.chance["player_cards"][0][:held], names), _renamed(drawn, names)
    if "bonus_cards" in start.chance:
        spare = sorted(set(CITIES) - seen - {*dealt, *drawn})
        drawn = _redeal_bonus_cards(start.chance, drawn, seen, spare, random)
    return _script_deal(start.chance, dealt, drawn)


def _redeal_bonus_cards(chance, drawn, seen, spare, random):
    """An unseen Bonus card becomes another, or, in the top pile, may not have been drawn yet."""
    unseen = [card for card in chance["bonus_cards"][0] if card not in seen]
    random.shuffle(unseen)
    places = [place for place, card in enumerate(drawn) if card in unseen]
    drawn = [unseen.pop() if place in places else card for place, card in enumerate(drawn)]
    top = 0
    for pile in chance["player_pile"]:
        if places and top <= places[-1] and top + len(pile) >= len(drawn) + 2 and spare:
            drawn[places.pop()] = random.choice(spare)
        top += len(pile)
    chance["bonus_cards"] = [[card for card in drawn if card in BONUS_NAMES]]
    return drawn


def _script_deal(chance, dealt, drawn):
    """Script the cards that left the deck. The new seed shuffles all the others."""
    events, shuffles = chance["events"][0], chance["player_cards"]
    in_play = [card for card in [*dealt, *drawn] if card in events]
    enough = len(in_play) <= len(set(events) & set(shuffles[0]))
    chance["events"] = [in_play]
    for purpose in ("strain_cards", "emergency_events"):
        chance[purpose] = [[c for c in drawn if c in box] for box in chance.get(purpose, [])]
    ordinary = [card for card in drawn if card in (*CITIES, *events, *shuffles[-1])]
    chance["player_cards"] = [dealt, ordinary] if len(shuffles) > 1 else [dealt + ordinary]
    piles = []
    for pile in chance["player_pile"]:
        piles.append(drawn[: len(pile)])
        drawn = drawn[len(pile) :]
    chance["player_pile"] = piles
    return enough


def _redeal_infection_cards(story, start, watchers, random):
    """Within each shuffle, the cards that have stayed face down since then change places."""
    last = story.moments[-1].position
    unseen = {*last["infection_deck"], *last.get("bioterrorist", {}).get("hand", [])}
    unseen -= infection_cards_glimpsed(story, watchers)
    purple = set(SUPERBUG_CARDS if "superbug" in story.options.challenges else MUTATION_CARDS)
    for layer in reversed(start.chance.get("intensify", [])):
        if purple & set(layer) and purple - (unseen & set(layer)):
            # They may swap names as one is seen, so a name no longer tells which has stayed down.
            unseen -= purple
        layer[:] = _renamed(layer, _shuffled(unseen & set(layer), random))
        unseen -= set(layer)
    names = _shuffled(unseen - purple, random)
    if start.position:
        piles = [start.position["infection_deck"]]
        piles += [start.position["bioterrorist"]["hand"]] if "bioterrorist" in last else []
        start.position.pop("infection_layers", None)
    else:
        piles = start.chance["infection_deck"]
    for pile in piles:
        pile[:] = _renamed(pile, names)


def _redeal_sequence_cards(story, start, random):
    left = story.moments[-1].position["lab"]["sequence_deck"]
    deck = start.chance["sequence_deck"][-1] or start.position["lab"]["sequence_deck"]
    deck[:] = _renamed(deck, _shuffled(left, random))


def _redeal_drafts(story, start, watchers, random):
    seen = drafts_seen(story, watchers)
    if start.position:
        del start.chance["goals"]
        goals = _shuffled(set(GOAL_NAMES) - seen, random)
        for team in start.position["teams"]:
            team["goal"] = goals.get(team["goal"], team["goal"])
    for deck in (*start.chance.get("goals", []), *start.chance.get("roles", [])):
        deck[:] = _renamed(deck, _shuffled(set(deck) - seen, random))
