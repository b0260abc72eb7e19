"""Deals a game again, changing whatever its watchers never got to see."""

from copy import deepcopy

from pandemic_env.board.data.bonus import BONUS_NAMES
from pandemic_env.board.data.teams import GOAL_NAMES
from secrecy.evidence import drafts_seen, infection_cards_glimpsed, player_cards_seen, seats_of
from secrecy.stories import Start
from support.board import CITIES

_TRIES = 200
_MUTATION_CARDS = {"mutation_1", "mutation_2"}


def other_start(story, watchers, random):
    """Who goes first is public and follows from the hands, so it may take a few deals."""
    seen = player_cards_seen(story, watchers)
    happened = story.game.replay().chance
    for _ in range(_TRIES):
        start = Start(story.options, random.randrange(1 << 32), deepcopy(story.start.position))
        start.chance = deepcopy(happened)
        dealt = _redeal_player_cards(story, start, seen, random)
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


def _redeal_player_cards(story, start, seen, random):
    """False if the new hands hold more Events than the game has."""
    first, last = story.moments[0].position, story.moments[-1].position
    deck = first["player_deck"]
    drawn = deck[: len(deck) - len(last["player_deck"])]
    held = {card for player in last["players"] for card in player["hand"]}
    if start.position:
        names = _shuffled({*held, *last["player_deck"]} - seen - {"epidemic"}, random)
        for player in start.position["players"]:
            player["hand"] = _renamed(player["hand"], names)
        rest = _renamed(random.sample(last["player_deck"], len(deck) - len(drawn)), names)
        start.position["player_deck"] = _renamed(drawn, names) + rest
        return True
    events = start.chance["events"][0]
    names = _shuffled({*CITIES, *events} - seen, random)
    held = sum(len(seat["hand"]) for seat in seats_of(story.options, first).values())
    dealt, drawn = _renamed(start.chance["player_cards"][0][:held], names), _renamed(drawn, names)
    if story.options.mode == "team":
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
    chance["strain_cards"] = [[c for c in drawn if c in o] for o in chance.get("strain_cards", [])]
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
    for layer in reversed(start.chance.get("intensify", [])):
        if _MUTATION_CARDS & set(layer) and _MUTATION_CARDS - (unseen & set(layer)):
            # They may swap names as one turns up, so a name no longer tells which has stayed down.
            unseen -= _MUTATION_CARDS
        layer[:] = _renamed(layer, _shuffled(unseen & set(layer), random))
        unseen -= set(layer)
    names = _shuffled(unseen, random)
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
