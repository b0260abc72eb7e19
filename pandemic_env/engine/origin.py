"""`Origin`: the deal, position or sampled view from which a game began."""

from typing import final

from mypy_extensions import mypyc_attr

from pandemic_env.core.chance import Script
from pandemic_env.core.journal import Journal
from pandemic_env.core.offers import Offers
from pandemic_env.core.state import BaseState, BaseVariant, Listener
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.engine.view import View, view_in_variant
from pandemic_env.formats.schemas import Model


@final
@mypyc_attr(acyclic=True)
class Origin:
    """How a game began. Together with the ids chosen since, it is enough to play the game again."""

    def __init__(
        self,
        rules: Rulebook,
        variant: BaseVariant,
        seed: int,
        position: Model | None = None,
        script: Script | None = None,
        view: View | None = None,
    ) -> None:
        self.rules = rules
        self.variant = variant
        self.seed = seed
        self.position = position
        self.script = script
        self.view = view

    def __reduce__(self) -> tuple[object, ...]:
        return Origin, (self.rules, self.variant, self.seed, self.position, self.script, self.view)

    def with_history(self, history: int) -> "Origin":
        """The same beginning, with another value of the option `history`."""
        options = self.variant.resolved.model_copy(update={"history": history})
        variant = self.rules.variant(options)
        view = None if self.view is None else view_in_variant(self.view, variant)
        return Origin(self.rules, variant, self.seed, self.position, self.script, view)

    def begin(
        self, offers: Offers, journal: Journal | None = None, clock: Listener | None = None
    ) -> BaseState:
        """Make the game's first state, and put the legal ids of its first prompt in `offers`."""
        if self.view is not None:
            s = self.view.sample_state(self.seed, offers)
            s.journal = journal
            return s
        s = self.rules.blank(self.variant)
        s.chance.seed(self.seed)
        s.chance.script = self.script
        s.clock = clock
        if journal is not None:
            s.journal = journal
            s.chance.record = {}
        self.rules.begin(s, self.position, offers)
        return s
