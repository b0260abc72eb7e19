"""Games with Emergency Events or the Superbug."""

from support.games import game_at, play, seen


def emergency_at(*players, in_force=(), patient_zero=None, challenges=(), **keys):
    """Start a game with Emergency Events. Naming Patient Zero's city puts that card in force."""
    effects = [*in_force, *["patient_zero"] * bool(patient_zero)]
    emergencies = {"effects": effects, "patient_zero": patient_zero}
    challenges = ["emergency_events", *challenges]
    return game_at(*players, emergency_events=emergencies, challenges=challenges, **keys)


def after_drawing(cards, *players, **keys):
    """The first player passes, and draws these cards, or one and a City card."""
    deck = [cards, "kinshasa"] if isinstance(cards, str) else cards
    return play(emergency_at(*players, player_deck=deck, **keys), "pass")


def in_force(game):
    return set(game.position()["emergency_events"]["effects"])


def superbug_at(*players, factories=None, challenges=(), **keys):
    """Start a Superbug game. With factories, given with their doses, purple is cured."""
    if factories is not None:
        keys["superbug"] = {"factories": factories}
        keys["diseases"] = {"purple": "cured"} | keys.get("diseases", {})
    return game_at(*players, challenges=["superbug", *challenges], **keys)


def factories(game):
    return game.position()["superbug"]["factories"]


def doses(game, seat=0):
    return game.position()["players"][seat].get("doses", 0)


def dose_supply(game):
    return seen(game, game.agents[0])["dose_supply"].item()
