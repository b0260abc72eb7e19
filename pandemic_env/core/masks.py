"""Picking from many action masks at once, each packed eight ids to a byte."""

from typing import Final

from librt.strings import read_u32_le
from mypy_extensions import i64

from pandemic_env.core.bits import count, nth

WORD_BYTES: Final = 4


def pick_from_each(packed: bytes, row_bytes: i64, lots: list[float]) -> list[int]:
    """For each row, the id that lies the share `lot` along its legal ones, or -1 if it has none."""
    picked: list[int] = []
    start: i64 = 0
    for lot in lots:
        picked.append(_pick(packed, start, start + row_bytes, lot))
        start += row_bytes
    return picked


def _pick(packed: bytes, start: i64, end: i64, lot: float) -> i64:
    legal: i64 = 0
    for at in range(start, end, WORD_BYTES):
        legal += count(i64(read_u32_le(packed, at)))
    index = i64(int(lot * float(legal)))
    for at in range(start, end, WORD_BYTES):
        ids = i64(read_u32_le(packed, at))
        if index < count(ids):
            return 8 * (at - start) + nth(ids, index)
        index -= count(ids)
    return -1
