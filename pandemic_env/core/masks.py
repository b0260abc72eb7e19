"""Picking from many action masks at once, each packed eight ids to a byte."""

from typing import Final

from librt.strings import BytesWriter, read_f64_le, read_i64_le, write_i64_le
from mypy_extensions import i64

from pandemic_env.core.bits import count, nth

WORD_BYTES: Final = 7  # so that a word is never negative
_WORD: Final = (1 << 8 * WORD_BYTES) - 1


def pick_from_each(packed: bytes, words: i64, lots: bytes) -> bytes:
    """For each row, the id that lies the share `lot` along its legal ones, or -1 if it has none.

    A row is some words and a spare byte. The lots and the ids are little-endian, 8 bytes each.
    """
    picked = BytesWriter()
    for row in range(i64(len(lots)) // 8):
        start = row * (words * WORD_BYTES + 1)
        write_i64_le(picked, _pick(packed, start, words, read_f64_le(lots, 8 * row)))
    return picked.getvalue()


def _pick(packed: bytes, start: i64, words: i64, lot: float) -> i64:
    legal: i64 = 0
    for word in range(words):
        legal += count(read_i64_le(packed, start + word * WORD_BYTES) & _WORD)
    index = i64(int(lot * float(legal)))
    for word in range(words):
        ids = read_i64_le(packed, start + word * WORD_BYTES) & _WORD
        if index < count(ids):
            return 8 * WORD_BYTES * word + nth(ids, index)
        index -= count(ids)
    return -1
