"""Setting a game up, playing it in words and looking at it, through the public interface alone."""

import pytest

from pandemic_env import Game, IllegalMoveError, layout
from pandemic_env.board.options import OPTION_NAMES
from support.board import CITIES, COLOURS, cities_except

# For players whose role doesn't matter, the least intrusive first. None of them affects cubes.
PLAIN_ROLES = ["contingency_planner", "dispatcher", "operations_expert", "scientist", "researcher"]
PLAIN_ROLES += ["local_liaison"]
# Infection cards that stay out of the way of a test set among the blue, yellow or black cities.
FAR_AWAY = ["sydney", "jakarta", "manila", "osaka", "taipei", "seoul", "beijing", "shanghai"]
# The prompts at which a move begins. Any other asks for the next pick of a move.
OPENING_PROMPTS = {"action", "window", "hand_limit", "request", "mutation_events"}
OPENING_PROMPTS |= {"bioterrorist_start", "bioterrorist_action", "bioterrorist_hand_limit"}
OPENING_PROMPTS |= {"bonus_lab_action", "close_line", "consent"}
OPENING_PROMPTS |= {"draft_goal", "draft_roles", "place_team"}
# The prompts that a position can restore.
ACTION_PROMPTS = {"action", "bioterrorist_action"}
TERRORIST = "bioterrorist_0"
CDC = "cdc_0"
# Position keys that skip the next Infect Cities step, to show an Epidemic's own work.
QUIET_NIGHT = {"effects": ["one_quiet_night"]}


def player(role=None, city="atlanta", hand=(), **keys):
    return {"role": role, "city": city, "hand": list(hand), **keys}


def game_at(*players, **keys):
    """Start a game from position keys, options, `seed` and `chance`, given side by side.

    Missing players are added in Santiago, and a player with no role gets a plain one. The
    Infection cards of FAR_AWAY that are named nowhere come next after the listed ones.
    """
    options = {k: keys.pop(k) for k in [*OPTION_NAMES, "seed", "chance"] if k in keys}
    seats = [*(players or [player()])]
    fewest = options.get("players", 4) if options.get("mode") == "team" else 2
    seats += [player(city="santiago")] * (fewest - len(seats)) * (options.get("mode") != "solo")
    spare = (role for role in PLAIN_ROLES if all(seat["role"] != role for seat in seats))
    seats = [seat | {"role": seat["role"] or next(spare)} for seat in seats]
    piles = [keys.get(f"infection_{pile}", []) for pile in ("deck", "bottom", "discard", "removed")]
    piles.append(keys.get("bioterrorist", {}).get("hand", []))
    quiet = [city for city in FAR_AWAY if not any(city in pile for pile in piles)]
    position = keys | {"players": seats, "infection_deck": [*piles[0], *quiet]}
    return Game.from_position(position, **options)


def his_turn(city, hand=(), *players, **keys):
    """Start the Bio-Terrorist's turn. The first of the players, in Atlanta by default, is next."""
    hidden = {"city": city, "hand": list(hand), "captured": city is None}
    keys = {"challenges": ["bioterrorist"], "turn": max(len(players), 2) - 1} | keys
    return game_at(*players, bioterrorist=hidden, phase="bioterrorist", **keys)


def lab_at(*players, lines=None, dishes=None, challenges=(), **keys):
    """Start a Lab game. `lab` holds that key's other entries."""
    lab = keys.pop("lab", {}) | {"lines": lines, "dishes": dishes or {}}
    return game_at(*players, lab=lab, challenges=["lab", *challenges], **keys)


def line(sequence, colour=None, characterized=None, tested=None, **cubes):
    """A research line, by the number of its Sequence card."""
    cards = {"characterized": characterized, "tested": tested}
    return {"sequence": f"sequence_{sequence}", "colour": colour, "cubes": cubes, **cards}


def teams_at(*players, **keys):
    """Start a team game. Seats 0 and 1 are the first team."""
    return game_at(*players, mode="team", **keys)


def cdcs_turn(hand=(), solo=None, **keys):
    """Start a solo game at the CDC's action."""
    cdc = keys.pop("cdc", {}) | {"hand": list(hand)}
    return game_at(solo or player(), mode="solo", cdc=cdc, **{"turn": 1} | keys)


def epidemic_in(city, *drawn_with):
    """Position keys for an Epidemic in this turn's draw, with no infections after it."""
    deck = ["epidemic", *(drawn_with or ["osaka"])]
    return {"player_deck": deck, "infection_bottom": [city]} | QUIET_NIGHT


def blue_strain(*effects):
    """Keys for a game whose Virulent Strain is blue, with these cards in force."""
    virulent = {"colour": "blue", "effects": list(effects)}
    return {"challenges": ["virulent_strain"], "virulent_strain": virulent}


def rolling(*faces):
    """Keys for a Hinterlands game whose die shows these faces in turn."""
    return {"challenges": ["hinterlands"], "chance": {"hinterlands_die": [[f] for f in faces]}}


def last_player_cards(deck, held=()):
    """Position keys for a Player deck of just these cards."""
    return {"player_deck": list(deck), "player_discard": cities_except(*deck, *held)}


def last_infection_cards(deck, discard=()):
    """Position keys for just these Infection cards: the others have left the game."""
    return {
        "infection_deck": list(deck),
        "infection_discard": list(discard),
        "infection_removed": cities_except(*deck, *discard),
    }


def play(game, *moves):
    """Play moves in words. `player_1: pass` also checks who decides."""
    for move in moves:
        agent, _, words = move.rpartition(": ")
        assert agent in ("", game.agent), f"{move!r}, but the prompt is {prompt(game)}"
        game.play(words)
    return game


def pass_until_turn(game, turn):
    """Pass at every prompt, up to the first prompt of that turn or the end of the game."""
    while game.result is None and game.turns < turn:
        game.play("pass")
    return game


def snapshot(game):
    """All that can be seen of a game, for comparing."""
    return game.position(), game.agent, game.legal_actions(), game.turns, game.state().tobytes()


def assert_refused(game, move, match=None):
    before = snapshot(game), game.log()
    with pytest.raises(IllegalMoveError, match=match):
        game.play(move)
    assert (snapshot(game), game.log()) == before


def prompt(game):
    """Who is asked, and what."""
    return game.agent and (game.agent, game.view(game.agent).prompt)


def choices(game, verb=""):
    """The words of the legal ids, or of those that start with a verb."""
    view = game.view(game.agent)
    words = {view.describe(action) for action in view.legal_actions()}
    return {choice for choice in words if verb in ("", choice.split()[0])}


def apply_words(game, *picks):
    """Apply one id for each of these descriptions, which can leave a move half made."""
    for pick in picks:
        view = game.view(game.agent)
        game.apply({view.describe(action): action for action in view.legal_actions()}[pick])
    return game


def endings_of_move(game, *first_picks):
    """The game after each way to finish a move, found by trying every id at every pick."""
    game = apply_words(game.copy(), *first_picks)
    if game.result is not None or prompt(game)[1] in OPENING_PROMPTS:
        return [game]
    assert game.legal_actions(), "a move was offered that can't be finished"
    return [ending for pick in sorted(choices(game)) for ending in endings_of_move(game, pick)]


def cubes(game, colour):
    """The cubes of one colour, by city."""
    board = game.position()["cubes"]
    return {city: counts[colour] for city, counts in board.items() if colour in counts}


def cubes_of(colour, **counts):
    """The `cubes` key for one colour: `cubes_of("blue", paris=3)`."""
    return {city: {colour: count} for city, count in counts.items()}


def together(*boards):
    """Several `cubes` keys as one."""
    cities = {city for board in boards for city in board}
    return {c: {k: n for board in boards for k, n in board.get(c, {}).items()} for c in cities}


def supply(game, colour):
    return int(seen(game, game.agents[0])["supply"][[*COLOURS, "purple"].index(colour)])


def samples(game, seat=0):
    return game.position()["players"][seat].get("samples", {})


def role_of(game, seat=0):
    return game.position()["players"][seat]["role"]


def terrorist(game):
    return game.position()["bioterrorist"]


def lab(game):
    return game.position()["lab"]


def cdc_hand(game):
    return set(game.position()["cdc"]["hand"])


def markers(game):
    return game.position()["quarantines"]


def awards(game, team=0):
    return set(game.position()["teams"][team]["awards"])


def hand(game, seat=0):
    return set(game.position()["players"][seat]["hand"])


def city_of(game, seat=0):
    return game.position()["players"][seat]["city"]


def pile(game, name):
    """A position's unordered list, such as `player_discard` or `stations`, as a set."""
    return set(game.position().get(name, []))


def actions_left(game):
    return game.position()["actions_left"]


def outbreaks(game):
    return game.position()["outbreaks"]


def diseases(game):
    return game.position()["diseases"]


def seen(game, agent):
    """An agent's observation as named tensors."""
    return layout().split(game.observe(agent)["observation"])


def known_top(game, agent):
    """The cities whose places in the Infection deck an agent knows exactly, from the top down."""
    first, last = (by_city(seen(game, agent)[f"infection_{end}"]) for end in ("first", "last"))
    return sorted((city for city in first if first[city] == last[city]), key=first.get)


def by_city(plane):
    """The entries of a plane that aren't zero."""
    return {city: int(value) for city, value in zip(CITIES, plane, strict=False) if value}
