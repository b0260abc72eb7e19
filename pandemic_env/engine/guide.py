"""The explanations that a game gives to a person or a language model, made from a view alone."""

from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import NamedTuple

from pandemic_env.engine.view import View
from pandemic_env.formats.files import parse_yaml


class MoveHelp(NamedTuple):
    """How a move is written, such as `drive CITY`, and what it does."""

    usage: str
    meaning: str

    @classmethod
    def of(cls, words: str, picks: str, meaning: str) -> "MoveHelp":
        return cls(f"{words} {picks}".strip(), meaning)

    def __str__(self) -> str:
        return f"`{self.usage}`: {self.meaning}"


class Guide:
    """One game's explanations of its rules, moves, cards and prompts.

    The wording is in the game's `data/guide.yaml`. Its subclass adds what depends on the view.
    """

    # The prompts that reveal cards. Their picks can't be typed ahead, as part of the move.
    revealing: tuple[str, ...] = ()
    # The verbs after which the mover may have learned something, such as a card, without a roll.
    revealing_verbs: tuple[str, ...] = ("pass",)

    def __init__(self, game: str) -> None:
        source = files(f"pandemic_env.{game}.data").joinpath("guide.yaml")
        self.wording = parse_yaml(source.read_bytes(), source.name)

    def rules(self, view: View) -> list[str]:
        """A paragraph for the game, and one for each challenge and mode in play."""
        options = view.options.as_dict()
        parts = ["base", *options["challenges"], options.get("mode")]
        return [self.wording["rules"][part] for part in parts if part in self.wording["rules"]]

    def ending(self, view: View) -> str:
        """Why the game ended, in words."""
        return str(self.wording["endings"][view.rules.endings[view.known.ending]])

    def move_help(self, view: View, words: str) -> MoveHelp | None:
        """The help for the move that these words begin, or None if they begin no move."""
        verb, *rest = words.split()
        if verb == "event" and rest:
            return self.events(view).get(rest[0])
        moves = self.wording["moves"]
        found = moves.get(f"{view.prompt}.{verb}", moves.get(verb))
        return None if found is None else MoveHelp.of(verb, *found)

    def move_under_way(self, view: View) -> MoveHelp | None:
        """The help for the move whose next pick the prompt asks for."""
        prompt = view.prompt or ""
        return self.events(view).get(prompt) or self.move_help(view, prompt)

    def question(self, view: View, blocks: list[str]) -> str | None:
        """The question that the prompt asks, or None if the guide has no wording for it.

        `blocks` are those of the legal ids. A wording for one of them comes before the general one.
        """
        prompts = self.wording["prompts"]
        keys = [*(f"{view.prompt}.{block}" for block in blocks), view.prompt]
        template = next((prompts[key] for key in keys if key in prompts), None)
        return None if template is None else template.format_map(self.blanks(view))

    def glossary(self, view: View) -> dict[str, str]:
        """What each name means. A name that is also a verb, as a die's face may be, has both."""
        verbs = {
            verb: self.move_help(view, verb) for verb in self.wording["moves"] if "." not in verb
        }
        entries = {name: str(move_help) for name, move_help in (verbs | self.events(view)).items()}
        for name, meaning in (self.things(view) | self.places(view)).items():
            entries[name] = "\n".join([*filter(None, [entries.get(name)]), f"{name}: {meaning}"])
        return entries

    def events(self, view: View) -> dict[str, MoveHelp]:
        """The help for each Event, by its name."""
        raise NotImplementedError

    def things(self, view: View) -> dict[str, str]:
        """What each role does, and each card or die face that is not an Event."""
        raise NotImplementedError

    def places(self, view: View) -> dict[str, str]:
        """Each city or region, with its neighbours and whatever is there now."""
        raise NotImplementedError

    def atlas(self, view: View) -> list[str]:
        """The map, in lines that stay the same for a whole game."""
        raise NotImplementedError

    def colours(self) -> dict[str, str]:
        """The colour of each name that has one."""
        raise NotImplementedError

    def notes(self, view: View) -> list[str]:
        """Facts that a player could see at the table, but that `view.text()` leaves out."""
        raise NotImplementedError

    def in_play(self, view: View) -> list[str]:
        """The roles, cards and die faces that the seat can see, by their names in the glossary."""
        raise NotImplementedError

    def blanks(self, view: View) -> dict[str, object]:
        """The values for the placeholders in a question's wording."""
        raise NotImplementedError

    def shares_secrets(self, view: View, seat: int) -> bool:
        """Whether that seat knows all that this one does."""
        return True

    def is_optional(self, view: View) -> bool:
        """Whether the prompt offers only optional moves, so that `pass` is the usual answer."""
        raise NotImplementedError

    def is_key_window(self, view: View) -> bool:
        """Whether this window is one of the most useful moments for something that it offers."""
        raise NotImplementedError


@cache
def guide_named(game: str) -> Guide:
    guide: Guide = import_module(f"pandemic_env.{game}.guide").GUIDE
    return guide
