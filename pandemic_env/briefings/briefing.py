"""All that a seat needs to be told in order to decide."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from pandemic_env.briefings.menu import Choice, list_choices, read_answer, sorts_on_offer
from pandemic_env.briefings.rehearsal import is_mid_move
from pandemic_env.engine.guide import Sense, guide_named
from pandemic_env.engine.view import View
from pandemic_env.errors import OptionError
from pandemic_env.formats.spelling import hint, normalise

_NOUNS = {
    "space": "a place",
    "card": "a card",
    "purple_card": "a card",
    "colour": "a colour",
    "seat": "a player",
    "role": "a role",
    "face": "a die",
    "zone": "a Hot Zone die",
}
_HOW_TO_ANSWER = (
    "Answer with one move, in words or by its number. A move that ends in ... has more picks: "
    "write them after it, or you will be asked for each."
)
_HOW_TO_GO_ON = "Answer with the next pick, in words or by its number, or with all that remain."


class Briefing:
    """A view in words. It is made from the view alone, so it keeps the same secrets.

    `news` replaces the view's own, for a caller that knows better what its reader has been told.
    """

    def __init__(self, view: View, news: Sequence[str] | None = None) -> None:
        if not isinstance(view, View):
            raise OptionError(f"expected a View, such as game.view(agent), not {view!r:.60}")
        self.view = view
        self.news = list((view.news or ()) if news is None else news)
        self.guide = guide_named(view.rules.name)

    @cached_property
    def choices(self) -> list[Choice]:
        """One for each legal action."""
        return list_choices(self.view, self.guide)

    def read(self, answer: str) -> list[int]:
        """The actions that an answer means, for this prompt and the next ones of the same move.

        A wrong answer raises an `IllegalMoveError` that can be shown to whoever gave it.
        """
        return read_answer(self.view, self.guide, self.choices, answer)

    def about(self, name: str) -> str:
        """What a place, role, card, face or verb is."""
        glossary, key = self._glossary, normalise(name).removeprefix("event_")
        if key not in glossary:
            raise OptionError(f"nothing is called {name!r:.60}{hint(key, glossary)}")
        return glossary[key]

    def names(self, moves: bool = True) -> list[str]:
        """All that `about` knows, or just what isn't a verb."""
        return [name for name in self._glossary if moves or name not in self.guide.wording["moves"]]

    @cached_property
    def _glossary(self) -> dict[str, str]:
        return self.guide.glossary(self.view)

    def rules(self) -> list[str]:
        return self.guide.rules(self.view)

    def atlas(self) -> list[str]:
        return self.guide.atlas(self.view)

    def board(self) -> list[str]:
        return [*self.view.text().splitlines(), *self.guide.notes(self.view)]

    def in_play(self) -> list[str]:
        """What the roles and cards in sight, and those among the choices, do."""
        things = self.guide.things(self.view)
        offered = [choice.words.split()[-1] for choice in self.choices]
        names = self.guide.in_play(self.view) + [name for name in offered if name in things]
        named = [name for name in dict.fromkeys(names) if name in self._glossary]
        return [self._glossary[name].splitlines()[-1] for name in named]

    def question(self) -> str:
        view = self.view
        if view.known.ending:
            return f"The game is over: {self.guide.ending(view)}."
        if view.prompt is None:
            return "You have nothing to decide just now."
        sorts = sorts_on_offer(view)
        if question := self.guide.question(view, sorts):
            return question
        nouns = dict.fromkeys(_NOUNS[sort] for sort in sorts if sort in _NOUNS)
        move = self.guide.move_under_way(view) or view.prompt
        return f"Pick {' or '.join(nouns) or 'what comes next'}, for {move}."

    def groups(self) -> list[tuple[list[Choice], Sense | None]]:
        """The choices, with those that begin alike together."""
        grouped = groupby(self.choices, lambda choice: choice.sense)
        return [(list(choices), sense) for sense, choices in grouped]

    def moves(self) -> list[str]:
        lines = []
        for choices, sense in self.groups():
            listed = "  ".join(map(str, choices))
            lines.append(listed if sense is None else f"{listed} -- {explained(choices, sense)}")
        return lines

    def text(self, rules: bool = True) -> str:
        """The whole briefing. The rules and the map come first, and are the same all game."""
        view = self.view
        sections = {
            "Rules of Pandemic": self.rules() if rules else [],
            "Map": self.atlas() if rules else [],
            "Roles and cards in play": self.in_play(),
            "Since your last move": self.news,
            "The table now": self.board(),
            f"You are {view.agent}, on the side {view.side}": [self.question(), *self.moves()],
        }
        parts = ["\n".join([f"## {title}", *lines]) for title, lines in sections.items() if lines]
        if self.choices:
            parts.append(_HOW_TO_GO_ON if is_mid_move(view) else _HOW_TO_ANSWER)
        return "\n\n".join(parts)

    def __str__(self) -> str:
        return self.text()


def explained(choices: list[Choice], sense: Sense) -> str:
    """What a group of choices does, and how it is written if the list doesn't show that."""
    return str(sense) if any(choice.unfinished for choice in choices) else sense.meaning
