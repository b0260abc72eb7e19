"""The printed values that an owner of the box can replace, and reading a file of them."""

import os
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, model_validator

from pandemic_env.board.data import bonus, lab, teams
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES, STANDARD_COLOURS, colour_of
from pandemic_env.errors import OptionError, explain
from pandemic_env.files import parse_yaml, read_yaml
from pandemic_env.names import NUMBER, Model, keyed_by, one_of

VERSION = 1
MOST_SPOTS = 12
HINTERLAND_LINKS = 18
TEAM_BONUS_NAMES = bonus.BONUS_NAMES[: bonus.ISOLATED_SAMPLE]
SUPERBUG_BONUS_NAMES = bonus.BONUS_NAMES[bonus.REGIONAL_RESPONSE_TEAM :]
STANDARD_COLOUR_NAMES = COLOUR_NAMES[:STANDARD_COLOURS]
# The other awards score through the Goal cards alone.
VALUED_AWARDS = [a for a in teams.AWARD_NAMES if a.split("_")[0] not in STANDARD_COLOUR_NAMES]

Prestige = Annotated[int, NUMBER, Field(ge=0, le=99)]


class Component(Model):
    source: Annotated[str, one_of(["printed", "inferred", "stand_in"], "source")] = "printed"


class Goal(Component):
    cure: Prestige = 0
    eradication: Prestige = 0
    station: Prestige = 0
    outbreak_avoided: Prestige = 0
    awards: Annotated[dict[str, Prestige], keyed_by(teams.AWARD_NAMES, "award")] = Field({})


class Award(Component):
    prestige: Prestige


class BonusCard(Component):
    copies: Annotated[int, NUMBER, Field(ge=0, le=bonus.TEAM_BONUS_CARDS)]


class TeamBonusCard(BonusCard):
    prestige: Prestige


class Hinterland(Component):
    links: Annotated[list[Annotated[str, one_of(CITY_NAMES, "city")]], Field(min_length=1)]


class SequenceCard(Component):
    vials: Annotated[list[Annotated[str, one_of(COLOUR_NAMES, "colour")]], Field(min_length=1)]
    spots: Annotated[
        dict[str, Annotated[int, NUMBER, Field(ge=0)]],
        keyed_by([*STANDARD_COLOUR_NAMES, "gray"], "colour of a spot"),
    ]

    @model_validator(mode="after")
    def _has_spots(self) -> Self:
        if not 1 <= sum(self.spots.values()) <= MOST_SPOTS:
            raise OptionError(f"a card has 1 to {MOST_SPOTS} spots, not {sum(self.spots.values())}")
        return self


class Components(Model):
    """A file's sections. Each replaces the built-in one, but awards are replaced one by one."""

    version: Annotated[int, NUMBER] = VERSION
    goals: list[Goal] | None = None
    awards: Annotated[dict[str, Award], keyed_by(VALUED_AWARDS, "award")] | None = None
    bonus_cards: Annotated[dict[str, TeamBonusCard], keyed_by(TEAM_BONUS_NAMES, "card")] | None = (
        None
    )
    sequence_cards: list[SequenceCard] | None = None
    superbug_bonus_cards: (
        Annotated[dict[str, BonusCard], keyed_by(SUPERBUG_BONUS_NAMES, "card")] | None
    ) = None
    hinterlands: (
        Annotated[dict[str, Hinterland], keyed_by(STANDARD_COLOUR_NAMES, "colour")] | None
    ) = None

    def __hash__(self) -> int:
        return hash(tuple(section is None for section in vars(self).values()))

    @model_validator(mode="before")
    @classmethod
    def _readable(cls, data: Any) -> Any:
        version = data.get("version") if isinstance(data, dict) else None
        if isinstance(version, int) and version != VERSION:
            raise OptionError(f"version: this release reads {VERSION}, not {version}")
        return data

    @model_validator(mode="after")
    def _whole(self) -> Self:
        for section, cards, printed in [
            ("goals", self.goals, teams.GOALS),
            ("bonus_cards", _copies(self.bonus_cards), bonus.TEAM_BONUS_CARDS),
            (
                "superbug_bonus_cards",
                _copies(self.superbug_bonus_cards),
                bonus.SUPERBUG_BONUS_CARDS,
            ),
            ("sequence_cards", self.sequence_cards, lab.SEQUENCE_CARDS),
        ]:
            if cards is not None and len(cards) != printed:
                raise OptionError(f"{section}: the box has {printed} cards, not {len(cards)}")
        curable = {colour for card in self.sequence_cards or () for colour in card.vials}
        if self.sequence_cards and (missing := [c for c in COLOUR_NAMES if c not in curable]):
            raise OptionError(f"sequence_cards: no card has a vial for {', '.join(missing)}")
        if self.hinterlands is not None:
            _check_links(self.hinterlands)
        return self


def _copies(cards: Mapping[str, BonusCard] | None) -> list[str] | None:
    if cards is None:
        return None
    return [name for name, card in cards.items() for _ in range(card.copies)]


def _check_links(hinterlands: Mapping[str, Hinterland]) -> None:
    for colour, name in enumerate(STANDARD_COLOUR_NAMES):
        if name not in hinterlands:
            raise OptionError(f"hinterlands: {name} is missing")
        for city in hinterlands[name].links:
            if colour_of(CITY_NAMES.index(city)) != colour:
                raise OptionError(f"hinterlands: {city} is not {name}")
            if hinterlands[name].links.count(city) > 1:
                raise OptionError(f"hinterlands: {city} is listed twice")
    links = sum(len(hinterland.links) for hinterland in hinterlands.values())
    if links != HINTERLAND_LINKS:
        raise OptionError(f"hinterlands: the box has {HINTERLAND_LINKS} links, not {links}")


def read_components(source: Any) -> Any:
    """Turn a path into its file's content, so that options and results hold the values."""
    if not isinstance(source, str | os.PathLike):
        return source
    data = read_yaml(source)
    if not isinstance(data, dict):
        raise OptionError(f"{source} must hold sections such as `goals:`")
    try:
        return Components.model_validate(data)
    except ValidationError as error:
        raise OptionError(f"{source}: {explain(error)}") from None


@cache
def _built_in() -> Components:
    text = files("pandemic_env.board.data").joinpath("components.yaml").read_bytes()
    return Components.model_validate(parse_yaml(text, "components.yaml"))


def components_in_use(own: Components | None) -> Components:
    """Every section, from the owner's file where it has one."""
    built_in = _built_in()
    if own is None:
        return built_in
    sections = {name: section for name, section in vars(own).items() if section is not None}
    sections["awards"] = (built_in.awards or {}) | (own.awards or {})
    return built_in.model_copy(update=sections)
