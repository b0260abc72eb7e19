"""Runs the frames on the stack from one decision to the next."""

from importlib import import_module
from importlib.resources import files

from mypy_extensions import i64

from pandemic_env.board.data import actions

# Importing a rule module registers its kinds of frame.
from pandemic_env.board.rules import bonus_cards, cures, drawing, infecting, sharing, stations, turn  # noqa: F401
from pandemic_env.board.rules.kinds import KINDS
from pandemic_env.board.rules.state import State
from pandemic_env.board.rules.words import spell
from pandemic_env.core.offers import Offers


def _import_boxes(rules: str) -> None:
    """Every module in a box's folder, so that a new card's file needs no mention elsewhere."""
    for box in files(rules).iterdir():
        for path in box.iterdir() if box.is_dir() else ():
            if path.name.endswith(".py") and path.name[0].isalpha():
                import_module(f"{rules}.{box.name}.{path.name.removesuffix('.py')}")


_import_boxes("pandemic_env.board.rules")


def list_offers(s: State, out: Offers) -> None:
    """List the answers to the prompt on top of the stack."""
    out.clear()
    if not s.ending:
        frame = s.stack[-1]
        KINDS[frame.kind].offer(s, frame, out)


def run_to_prompt(s: State, out: Offers) -> None:
    """Run until someone is asked, even with only one answer, or until the game ends."""
    while not s.ending:
        frame = s.stack[-1]
        s.shielded = 0  # each piece of work is one effect, for a quarantine marker
        if KINDS[frame.kind].run(s, frame):
            break
    list_offers(s, out)


def answer(s: State, action: i64, chosen: bool) -> None:
    """Give a legal answer to the prompt on top of the stack."""
    frame = s.stack[-1]
    kind = KINDS[frame.kind]
    if s.journal is not None:
        resumes = kind.may_pause and s.journal.has_news()
        s.journal.answering(s.variant.agents[frame.seat], kind.continues and not resumes, chosen)
        s.journal.extend_move(spell(s, frame.seat, action), kind.audience(s, frame, action))
    if action != actions.PASS and action != actions.WAIT:
        s.changed()
    kind.answer(s, frame, action)


def skip_forced(s: State, out: Offers) -> None:
    """From a prompt, go on to the first one that holds a real choice."""
    while not s.ending and out.forced():
        answer(s, out.at(0), False)
        run_to_prompt(s, out)


def advance(s: State, out: Offers) -> None:
    run_to_prompt(s, out)
    skip_forced(s, out)


def step(s: State, action: i64, out: Offers) -> None:
    """Apply a legal action, and run on to the next decision."""
    answer(s, action, True)
    advance(s, out)
