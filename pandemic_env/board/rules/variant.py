"""The fixed part of a game: which rules are on and who sits where."""

from functools import lru_cache
from typing import Final, final

from mypy_extensions import i64

from pandemic_env.board.components import Components, components_in_use
from pandemic_env.board.data import events, roles, strains
from pandemic_env.board.data.cards import INFECTION_CARD_NAMES, SUPERBUG_INFECTION_NAMES
from pandemic_env.board.data.world import COLOURS, MAIN_BOARD, STANDARD_COLOURS
from pandemic_env.board.options import CHALLENGES, BoardOptions
from pandemic_env.board.rules.printed import Printed, map_with_hinterlands
from pandemic_env.core.bits import bit, count, set_of
from pandemic_env.core.seats import EVERYONE, REFEREE
from pandemic_env.core.state import BaseVariant

_CUBES: Final = 24
_PURPLE_CUBES: Final = 12
_EVENTS_PER_PLAYER: Final = 2


@final
class Variant(BaseVariant):
    """Options in the form that the rules read. Shared between games, and never changed."""

    def __init__(self, options: BoardOptions) -> None:
        super().__init__(options)
        self.options = options
        self.solo = options.mode == "solo"
        self.pawns: i64 = options.pawns  # the players who have a pawn and a role
        self.players: i64 = options.pawns + self.solo  # the seats with Player cards: the CDC too
        self.teams: i64 = options.players // 2 if options.mode == "team" else 0
        self.goal_draft: bool = options.goal_draft
        self.epidemics: i64 = options.epidemics
        self.first_marker_space: i64 = 2 if self.teams else 0
        self.virulent_strain = "virulent_strain" in options.challenges
        self.worldwide_panic = "worldwide_panic" in options.challenges
        self.mutation = "mutation" in options.challenges or self.worldwide_panic
        self.bioterrorist = options.has_bioterrorist
        self.lab = "lab" in options.challenges
        self.quarantines = "quarantines" in options.challenges
        self.hinterlands = "hinterlands" in options.challenges
        self.emergency_events = "emergency_events" in options.challenges
        self.superbug = "superbug" in options.challenges
        self.bonus_cards = self.superbug or self.teams > 0

        has_purple = self.mutation or self.bioterrorist or self.superbug
        self.colours: i64 = COLOURS if has_purple else STANDARD_COLOURS
        # Whether purple starts on the board with a full supply, and so can be the Virulent Strain.
        self.major_purple = self.worldwide_panic or self.superbug
        purple = _CUBES if self.major_purple else _PURPLE_CUBES
        self.infection_names = SUPERBUG_INFECTION_NAMES if self.superbug else INFECTION_CARD_NAMES
        self.cubes = bytes([_CUBES] * STANDARD_COLOURS + [purple])
        needed = self.lab or self.bonus_cards or self.hinterlands
        box = components_in_use(options.components) if needed else Components()
        self.printed = Printed(box, self.teams > 0, self.superbug)
        self.map = map_with_hinterlands(box) if self.hinterlands else MAIN_BOARD

        # The solo player runs the CDC, so nothing is private between them.
        self.private_hands = options.hands == "private" and not self.solo
        self.switches = set_of([i for i, on in enumerate(self.named_switches().values()) if on])
        # for each seat, the seats that see its hand
        self.audiences = _audiences(self.sides, self.private_hands)
        if self.bioterrorist and not self.private_hands:
            # The players may hold no private talk, so he hears whatever they share.
            self.audiences = bytes([EVERYONE] * self.players) + self.audiences[-1:]
        self.side_audiences = _audiences(self.sides, False)  # for each seat, the seats of its side

        self.role_pool = roles.ROLES.set_of(options.role_pool)
        self.fixed_roles = bytes([roles.ROLES.names.index(role) for role in options.roles or ()])
        self.event_pool = events.EVENTS.set_of(options.event_pool)
        self.events: i64 = count(self.event_pool)
        if options.events is None and (options.expansions or options.mode != "coop"):
            self.events = min(self.events, _EVENTS_PER_PLAYER * (options.players + self.solo))
        self.strain_pool = strains.STRAIN_CARDS.set_of(
            strains.STRAIN_CARDS.pool(options.expansions)
        )
        if self.teams:
            self.strain_pool &= ~bit(strains.HIDDEN_POCKET)

    def named_switches(self) -> dict[str, bool]:
        """The rules that an observation marks as on, in its order."""
        return {
            "private_hands": self.private_hands,
            "key_windows": self.key_windows,
            "shaped_reward": self.shaped,
            "solo": self.solo,
            "team": self.teams > 0,
            "goal_draft": self.goal_draft,
            **{challenge: challenge in self.options.challenges for challenge in CHALLENGES},
        }

    def __reduce__(self) -> tuple[object, ...]:
        return variant_of, (self.options,)


def _audiences(sides: bytes, private: bool) -> bytes:
    """For each seat, the set of seats that know its secrets."""
    everyone = bit(len(sides)) - 1
    audiences = bytearray()
    for seat, side in enumerate(sides):
        allies = set_of([other for other in range(len(sides)) if sides[other] == side])
        audience = bit(seat) if private else allies
        audiences.append(EVERYONE if audience == everyone else audience | bit(REFEREE))
    return bytes(audiences)


@lru_cache(maxsize=4096)
def variant_of(options: BoardOptions) -> Variant:
    return Variant(options)
