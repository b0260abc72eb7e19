"""Checking scripted chance: the outcomes that a user or a save lists for each use of chance."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, TypeAdapter, ValidationError

from pandemic_env.core.chance import Purpose, Script
from pandemic_env.core.state import BaseVariant
from pandemic_env.engine.rulebook import Rulebook
from pandemic_env.errors import OptionError
from pandemic_env.formats.messages import explain
from pandemic_env.formats.schemas import NUMBER
from pandemic_env.formats.spelling import with_known_keys

_Item = Annotated[str | int, NUMBER]
_SHUFFLES: TypeAdapter[list[list[_Item]]] = TypeAdapter(list[list[_Item]])


def _one_item(outcome: Any) -> Any:
    """A roll or a draw as a list of one item. A user may give the item without the list."""
    items = outcome if isinstance(outcome, list | tuple) else [outcome]
    if len(items) > 1:
        raise OptionError("each roll or draw is one item, so list them with no inner brackets")
    return items


_ROLLS: TypeAdapter[list[list[_Item]]] = TypeAdapter(
    list[Annotated[list[_Item], BeforeValidator(_one_item)]]
)


def checked_script(rules: Rulebook, variant: BaseVariant, chance: Mapping[str, Any]) -> Script:
    """Check a user's `chance`, and give every purpose and item its standard name."""
    if not isinstance(chance, Mapping):
        raise OptionError(f"chance maps each use of chance to its outcomes, not {chance!r:.60}")
    named = with_known_keys(chance, list(rules.purposes), "use of chance")
    return {
        purpose: [
            [rules.outcome_name(variant, purpose, item) for item in items]
            for items in _outcomes(rules.purposes[purpose], outcomes)
        ]
        for purpose, outcomes in named.items()
    }


def _outcomes(purpose: Purpose, outcomes: Any) -> list[list[_Item]]:
    try:
        return (_ROLLS if purpose.single else _SHUFFLES).validate_python(outcomes)
    except ValidationError as error:
        raise OptionError(f"chance: {purpose.name}: {explain(error)}") from None
