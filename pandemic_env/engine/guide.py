"""What one game explains to a person or a language model. Its answers come from a view alone."""

from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import NamedTuple

from pandemic_env.engine.view import View
from pandemic_env.formats.files import parse_yaml


class Sense(NamedTuple):
    """How a move is written, such as `drive CITY`, and what it does."""

    usage: str
    meaning: str

    @classmethod
    def of(cls, words: str, picks: str, meaning: str) -> "Sense":
        return cls(f"{words} {picks}".strip(), meaning)

    def __str__(self) -> str:
        return f"`{self.usage}`: {self.meaning}"


class Guide:
    """The wording is in each game's `data/guide.yaml`. A subclass adds what depends on the view."""

    # The prompts that show cards, which nobody can name before the move gets there.
    revealing: tuple[str, ...] = ()
    # The verbs after which the mover may know something new, though nothing was rolled.
    drawing: tuple[str, ...] = ("pass",)

    def __init__(self, game: str) -> None:
        source = files(f"pandemic_env.{game}.data").joinpath("guide.yaml")
        self.wording = parse_yaml(source.read_bytes(), source.name)

    def rules(self, view: View) -> list[str]:
        """A paragraph for the game, and one for each challenge and mode in play."""
        options = view.options.as_dict()
        parts = ["base", *options["challenges"], options.get("mode")]
        return [self.wording["rules"][part] for part in parts if part in self.wording["rules"]]

    def ending(self, view: View) -> str:
        return str(self.wording["endings"][view.rules.endings[view.known.ending]])

    def sense(self, view: View, words: str) -> Sense | None:
        """That of the move that these words begin, if they are more than a bare pick."""
        verb, *rest = words.split()
        if verb == "event" and rest:
            return self.events(view).get(rest[0])
        moves = self.wording["moves"]
        found = moves.get(f"{view.prompt}.{verb}", moves.get(verb))
        return None if found is None else Sense.of(verb, *found)

    def move_under_way(self, view: View) -> Sense | None:
        """That of the move whose next pick the prompt asks for."""
        prompt = view.prompt or ""
        return self.events(view).get(prompt) or self.sense(view, prompt)

    def question(self, view: View, sorts: list[str]) -> str | None:
        """What the prompt asks, if it has words of its own or for one of the sorts on offer."""
        prompts = self.wording["prompts"]
        keys = [*(f"{view.prompt}.{sort}" for sort in sorts), view.prompt]
        template = next((prompts[key] for key in keys if key in prompts), None)
        return None if template is None else template.format_map(self.blanks(view))

    def glossary(self, view: View) -> dict[str, str]:
        """What each name means. One that is also a verb, as a die's face may be, has both."""
        senses = {verb: self.sense(view, verb) for verb in self.wording["moves"] if "." not in verb}
        entries = {name: str(sense) for name, sense in (senses | self.events(view)).items()}
        for name, meaning in (self.things(view) | self.places(view)).items():
            entries[name] = "\n".join([*filter(None, [entries.get(name)]), f"{name}: {meaning}"])
        return entries

    def events(self, view: View) -> dict[str, Sense]:
        raise NotImplementedError

    def things(self, view: View) -> dict[str, str]:
        """The roles, and the cards and faces that aren't Events."""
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
        """What a player reads off the table, and the board's text leaves out."""
        raise NotImplementedError

    def in_play(self, view: View) -> list[str]:
        """The roles, cards and faces in the seat's sight, by their names in the glossary."""
        raise NotImplementedError

    def blanks(self, view: View) -> dict[str, object]:
        """The values that a question may quote."""
        raise NotImplementedError

    def shares_secrets(self, view: View, seat: int) -> bool:
        """Whether that seat knows all that this one does."""
        return True

    def is_optional(self, view: View) -> bool:
        """Whether the prompt only offers extras, so that to pass is the usual answer."""
        raise NotImplementedError

    def is_key_window(self, view: View) -> bool:
        """Whether something on offer in this window is at its most useful."""
        raise NotImplementedError


@cache
def guide_named(game: str) -> Guide:
    guide: Guide = import_module(f"pandemic_env.{game}.guide").GUIDE
    return guide
