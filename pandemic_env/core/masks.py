"""Picking a random legal id from each of many action masks, packed eight ids to a byte."""

from typing import Final

from librt.strings import BytesWriter, read_f64_le, read_i64_le, write_i64_le
from mypy_extensions import i64

from pandemic_env.core.bits import count, nth

WORD_BYTES: Final = 7  # so that a word is never negative
_WORD: Final = (1 << 8 * WORD_BYTES) - 1


def pick_from_each(packed: bytes, words: i64, uniforms: bytes) -> bytes:
    """For each row of masks, the legal id that its random number selects, or -1 if it has none.

    A row of `packed` is `words` words of `WORD_BYTES` bytes, and then one byte of padding.
    `uniforms` has a float in [0, 1) for each row. Those floats and the returned ids are
    little-endian, with 8 bytes each.
    """
    picked = BytesWriter()
    for row in range(i64(len(uniforms)) // 8):
        start = row * (words * WORD_BYTES + 1)
        write_i64_le(picked, _pick(packed, start, words, read_f64_le(uniforms, 8 * row)))
    return picked.getvalue()


def _pick(packed: bytes, start: i64, words: i64, uniform: float) -> i64:
    legal: i64 = 0
    for word in range(words):
        legal += count(read_i64_le(packed, start + word * WORD_BYTES) & _WORD)
    index = i64(int(uniform * float(legal)))
    for word in range(words):
        ids = read_i64_le(packed, start + word * WORD_BYTES) & _WORD
        if index < count(ids):
            return 8 * WORD_BYTES * word + nth(ids, index)
        index -= count(ids)
    return -1
