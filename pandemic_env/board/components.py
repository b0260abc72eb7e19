"""The printed values that an owner of the box can replace, and reading a file of them."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator

from pandemic_env.board.data import bonus, lab, teams
from pandemic_env.board.data.world import CITY_NAMES, COLOUR_NAMES, STANDARD_COLOURS, colour_of
from pandemic_env.errors import OptionError
from pandemic_env.formats.schemas import NUMBER, keyed_by, one_of
from pandemic_env.options.components import Box, Component, built_in

MOST_SPOTS = 12
HINTERLAND_LINKS = 18
TEAM_BONUS_NAMES = bonus.BONUS_NAMES[: bonus.ISOLATED_SAMPLE]
SUPERBUG_BONUS_NAMES = bonus.BONUS_NAMES[bonus.REGIONAL_RESPONSE_TEAM :]
STANDARD_COLOUR_NAMES = COLOUR_NAMES[:STANDARD_COLOURS]
# The awards with a prestige value of their own. The others score only through the Goal cards.
VALUED_AWARDS = [a for a in teams.AWARD_NAMES if a.split("_")[0] not in STANDARD_COLOUR_NAMES]
# The challenge or mode that reads each section.
READ_BY = {
    "goals": "team",
    "awards": "team",
    "bonus_cards": "team",
    "sequence_cards": "lab",
    "superbug_bonus_cards": "superbug",
    "hinterlands": "hinterlands",
}

Prestige = Annotated[int, NUMBER, Field(ge=0, le=99)]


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


class Components(Box):
    """The sections of a components file.

    Each replaces the built-in section, except that `awards` replaces only the awards that it lists.
    """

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

    @model_validator(mode="after")
    def _has_every_card(self) -> Self:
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


def components_in_use(own: Components | None) -> Components:
    """Every section, from the owner's file where it has one."""
    box = built_in(Components, "pandemic_env.board.data")
    if own is None:
        return box
    sections = {name: section for name, section in vars(own).items() if section is not None}
    sections["awards"] = (box.awards or {}) | (own.awards or {})
    return box.model_copy(update=sections)
