"""The arguments in an agent's name, as in `module:Class(temperature=0.5)`.

They are parsed as Python's literals, and never evaluated as code.
"""

import ast
from typing import Any, Final, NamedTuple

from pandemic_agents.errors import AgentError

# What Python's parser and `literal_eval` raise for a text that they can't read.
UNREADABLE: Final = (SyntaxError, ValueError, TypeError, RecursionError, MemoryError)
SPELLINGS: Final = {"true": "True", "false": "False", "none": "None", "null": "None"}


class Arguments(NamedTuple):
    positional: list[Any]
    named: dict[str, Any]


def without_arguments(name: str) -> str:
    """`module:Class`, from a name that may go on with arguments."""
    return name.partition("(")[0].rstrip()


def arguments_in(name: str) -> Arguments | None:
    """The arguments of a name, or None if it has no parentheses.

    Raises:
        AgentError: They are not the arguments of one call, or one of them is not a literal.
    """
    if "(" not in name:
        return None
    if (call := call_in(name)) is None:
        raise AgentError(f"cannot read the arguments of {name:.200}: {_advice_on_syntax(name)}")
    named: dict[str, Any] = {}
    for keyword in call.keywords:
        if keyword.arg is None:
            raise AgentError(f"{name:.200} has `**`: write each argument as name=value")
        if keyword.arg in named:
            raise AgentError(f"{name:.200} gives {keyword.arg} twice: keep one")
        named[keyword.arg] = _literal(keyword.value, name)
    return Arguments([_literal(each, name) for each in call.args], named)


def call_in(name: str) -> ast.Call | None:
    """The syntax of a name from its first parenthesis on, if that is one list of arguments."""
    try:
        call = ast.parse("f(" + name.partition("(")[2], mode="eval").body
    except UNREADABLE:
        return None
    return call if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) else None


def _advice_on_syntax(name: str) -> str:
    if name.count("(") > name.count(")"):
        return (
            "a parenthesis is not closed. Put the whole agent in quotes, for the shell, and in "
            "quotes again if it is an item of a list"
        )
    return "write them as in Python, such as module:Class(temperature=0.5, style='bold')"


def _literal(node: ast.expr, name: str) -> Any:
    try:
        return ast.literal_eval(node)
    except UNREADABLE:
        raise AgentError(
            f"an agent's arguments must be literals, and those of {name:.200} are not: "
            + _advice_on_value(node)
        ) from None


def _advice_on_value(node: ast.expr) -> str:
    word = node.id if isinstance(node, ast.Name) else ""
    if word.lower() in SPELLINGS:
        return f"write {SPELLINGS[word.lower()]} for {word}"
    return (
        "use numbers, text in quotes, True, False, None, and tuples, lists, sets or dicts of those"
        + (
            f". For text, write '{word:.60}', and put double quotes around the agent"
            if word
            else ""
        )
    )
