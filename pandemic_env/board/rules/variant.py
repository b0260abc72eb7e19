"""The fixed part of a game: which rules are on and who sits where."""

from functools import lru_cache
from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.data import events, roles, strains
from pandemic_env.board.data.seats import AGENTS, EVERYONE, REFEREE, SIDES
from pandemic_env.board.data.world import COLOURS, STANDARD_COLOURS
from pandemic_env.board.options import CHALLENGES, Options
from pandemic_env.core.bits import bit, count, set_of

# The rules that an observation marks as on, in its order.
SWITCH_NAMES: Final = ["private_hands", "key_windows", "shaped_reward", *CHALLENGES]

_CUBES: Final = 24
_PURPLE_CUBES: Final = 12
_EVENTS_PER_PLAYER: Final = 2


@final
class Variant:
    """Options in the form that the rules read. Shared between games, and never changed."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.agents = options.agents
        self.agent_ids = bytes([AGENTS.index(agent) for agent in options.agents])
        self.sides = bytes([SIDES.index(options.side_of(agent)) for agent in options.agents])
        self.seat_of = {agent: seat for seat, agent in enumerate(options.agents)}
        self.sides_present = sorted(set(self.sides))
        self.players: i64 = options.pawns
        self.epidemics: i64 = options.epidemics
        self.virulent_strain = "virulent_strain" in options.challenges
        self.mutation = "mutation" in options.challenges
        self.bioterrorist = options.has_bioterrorist
        self.colours: i64 = COLOURS if self.mutation or self.bioterrorist else STANDARD_COLOURS
        self.cubes = bytes([_CUBES] * STANDARD_COLOURS + [_PURPLE_CUBES])
        self.private_hands = options.hands == "private"
        self.key_windows = options.event_windows == "key"
        self.shaped = options.reward == "shaped"
        switches = [self.private_hands, self.key_windows, self.shaped]
        switches += [challenge in options.challenges for challenge in CHALLENGES]
        self.switches = set_of([index for index, on in enumerate(switches) if on])
        self.audiences = _audiences(self.sides, self.private_hands)

        expansions = list(options.expansions)
        self.role_pool = roles.ROLES.pool(expansions)
        self.fixed_roles = bytes([roles.ROLES.names.index(role) for role in options.roles or ()])
        self.event_pool = events.EVENTS.pool(expansions)
        if options.events is not None:
            self.event_pool = set_of([events.EVENTS.names.index(name) for name in options.events])
        self.events: i64 = count(self.event_pool)
        if options.events is None and expansions:
            self.events = min(self.events, _EVENTS_PER_PLAYER * options.players)
        self.strain_pool = strains.STRAIN_CARDS.pool(expansions)

    def __reduce__(self) -> tuple[object, ...]:
        return Variant, (self.options,)


def _audiences(sides: bytes, private_hands: bool) -> bytes:
    """For each seat, who sees its hand and its peeks."""
    everyone = bit(len(sides)) - 1
    audiences = bytearray()
    for seat, side in enumerate(sides):
        allies = set_of([other for other in range(len(sides)) if sides[other] == side])
        audience = bit(seat) if private_hands else allies
        audiences.append(EVERYONE if audience == everyone else audience | bit(REFEREE))
    return bytes(audiences)


@lru_cache(maxsize=4096)
def variant_of(options: Options) -> Variant:
    return Variant(options)
