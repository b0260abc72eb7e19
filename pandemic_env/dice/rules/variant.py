"""The fixed part of a dice game: its options and components, in the form that the rules read."""

from functools import lru_cache
from typing import Final, final

from mypy_extensions import i64

from pandemic_env.core.bits import bit, set_of
from pandemic_env.core.chance import Purpose
from pandemic_env.core.state import BaseVariant
from pandemic_env.dice import components
from pandemic_env.dice.data import cards, faces
from pandemic_env.dice.data.world import COLOURS, STANDARD_COLOURS
from pandemic_env.dice.options import DiceOptions
from pandemic_env.dice.rules import purposes

NO_SLOT: Final = 11  # the slot of a face that the die lacks, whose count is always 0
_HALVES: Final = [faces.SPARE_FLY, faces.SPARE_TREAT, faces.SECOND_FLIGHT]


@final
class RoleCard:
    """A role's dice and powers.

    Its dice are all alike, so a group of them is a tally with nine slots: the die's six sides, and
    then the three halves (see `hand.py`). `faces` gives each slot's face, and `slots` each face's
    first slot.
    """

    def __init__(self, role: components.Role) -> None:
        self.dice: i64 = role.dice
        self.sides = bytes([faces.FACE_NAMES.index(face) for face in role.faces])
        self.powers = set_of([list(cards.POWERS).index(power) for power in role.powers])
        self.faces = self.sides + bytes(_HALVES)  # by slot
        self.slots = bytes(
            [self.faces.index(f) if f in self.faces else NO_SLOT for f in range(faces.SLOTS)]
        )


NO_ROLE: Final = RoleCard(
    components.Role.model_construct(dice=0, faces=["biohazard"] * faces.SIDES)
)


@final
class EventCard:
    def __init__(self, event: components.Event, players: int) -> None:
        self.cost: i64 = event.cost if isinstance(event.cost, int) else players
        self.effect: i64 = list(cards.EFFECTS).index(event.effect)
        self.amount: i64 = event.amount


@final
class Variant(BaseVariant):
    """Options and components in the form that the rules read. Shared, and never changed."""

    def __init__(self, options: DiceOptions) -> None:
        super().__init__(options)
        self.options = options
        self.players: i64 = options.players
        self.mutation = "mutation" in options.challenges
        self.hot_zones = "hot_zones" in options.challenges
        self.colours: i64 = COLOURS if self.mutation else STANDARD_COLOURS
        self.draft = len(options.expansions) > 0
        switches = [self.key_windows, self.shaped, self.draft, self.mutation, self.hot_zones]
        self.switches = set_of([index for index, on in enumerate(switches) if on])

        box = components.InUse(options.components)
        segments = box.track.segments
        self.rates = bytes([segment.rate for segment in segments])
        # The segment of each space.
        self.track = bytes([at for at, part in enumerate(segments) for _ in range(part.spaces)])
        self.start: i64 = box.track.starts[options.difficulty]

        self.roles = [RoleCard(box.roles[name]) for name in cards.ROLE_NAMES]
        self.role_pool = bit(len(cards.ROLE_NAMES) if self.draft else cards.BASE_ROLES) - 1
        self.fixed_roles = bytes([cards.ROLE_NAMES.index(role) for role in options.roles or ()])
        self.event_names = list(box.events)
        self.events = [EventCard(event, options.players) for event in box.events.values()]
        pool = list(box.events if self.draft else box.base_events)
        in_play = pool if options.events is None else list(options.events)
        self.event_pool = set_of([self.event_names.index(name) for name in in_play])
        self.event_draw = Purpose(
            purposes.EVENTS.index, purposes.EVENTS.name, self.event_names, single=True
        )

    def __reduce__(self) -> tuple[object, ...]:
        return variant_of, (self.options,)


@lru_cache(maxsize=1024)
def variant_of(options: DiceOptions) -> Variant:
    return Variant(options)
