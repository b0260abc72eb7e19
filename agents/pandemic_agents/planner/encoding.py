"""Ways to encode a count or a set as features."""

from mypy_extensions import i64


def add_zeros(out: list[float], size: i64) -> None:
    for _each in range(size):
        out.append(0.0)


def add_bits(out: list[float], members: i64, size: i64) -> None:
    """Append a 0 or a 1 for each possible member of a set."""
    for member in range(size):
        out.append(1.0 if members >> member & 1 else 0.0)


def add_thermometer(out: list[float], number: i64, size: i64) -> None:
    """Append a thermometer code: whether the number is at least 1, at least 2, and so on."""
    for below in range(size):
        out.append(1.0 if number > below else 0.0)
