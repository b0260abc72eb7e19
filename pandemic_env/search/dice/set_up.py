"""What stays the same throughout a dice game."""

from functools import lru_cache
from typing import Final, final

from mypy_extensions import i64

from pandemic_env.dice.rules.variant import EventCard, Variant


@final
class Event:
    """An Event card.

    Attributes:
        name: Its name.
        cost: The crosses that it takes to buy.
        effect: What it does, among `names("effect")`.
        amount: The number in its effect, such as how many dice it moves.
    """

    def __init__(self, name: str, card: EventCard) -> None:
        self.name: Final = name
        self.cost: Final = card.cost
        self.effect: Final = card.effect
        self.amount: Final = card.amount


@final
class SetUp:
    """The seats, the challenges and the components of a game. Games with equal options share one.

    Attributes:
        players: The number of seats.
        colours: The number of diseases, which is 5 with purple.
        mutation, hot_zones: Whether that challenge is on.
        events: Every Event of both boxes, in the order of the action ids that buy them.
        infection_rates: The printed rate at each space of the infection track.
    """

    def __init__(self, variant: Variant) -> None:
        self._variant: Final = variant
        self.players: Final = variant.players
        self.colours: Final = variant.colours
        self.mutation: Final = variant.mutation
        self.hot_zones: Final = variant.hot_zones
        cards = zip(variant.event_names, variant.events, strict=True)
        self.events: Final = tuple([Event(name, card) for name, card in cards])
        self.infection_rates: Final = tuple([variant.rates[segment] for segment in variant.track])

    def sides(self, role: i64) -> bytes:
        """The face on each of the six sides of a role's dice, which are all alike."""
        return self._variant.roles[role].sides


@lru_cache(maxsize=4096)
def set_up_of(variant: Variant) -> SetUp:
    return SetUp(variant)
