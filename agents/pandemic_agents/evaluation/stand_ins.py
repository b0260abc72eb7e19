"""Which made-up values a game depends on, so that a result can say so."""

from collections.abc import Mapping, Sequence

from pandemic_env.board.options import BoardOptions
from pandemic_env.dice.components import InUse
from pandemic_env.dice.options import DiceOptions
from pandemic_env.options.base import Options
from pandemic_env.options.components import Component

Section = Mapping[str, Component] | Sequence[Component] | None


def stand_ins(options: Options) -> list[str]:
    """The sections of `components.yaml` that these games use and that hold a stand-in."""
    if isinstance(options, DiceOptions):
        sections = _dice_sections(options)
    else:
        assert isinstance(options, BoardOptions)
        sections = options.sections_in_play
    return [name for name, section in sections.items() if _has_stand_in(section)]


def _dice_sections(options: DiceOptions) -> dict[str, Section]:
    box = InUse(options.components)
    dealt = box.events if options.expansions else box.base_events
    events = dealt if options.events is None else options.events
    return {
        "track": [box.track],
        "roles": [box.roles[name] for name in options.roles or box.roles],
        "events": [box.events[name] for name in events],
    }


def _has_stand_in(section: Section) -> bool:
    parts = section.values() if isinstance(section, Mapping) else section or ()
    return any(part.source == "stand_in" for part in parts)
