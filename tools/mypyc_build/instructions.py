"""Lets a few small functions use instructions of the processor that Python has no way to name.

Each gets a line of C before its own code, which still runs wherever that line doesn't apply. With
or without these lines, a program gives the same results.
"""

import re

GNU = "defined(__GNUC__)"
X86 = "defined(__GNUC__) && defined(__x86_64__) && defined(__linux__)"

HELPERS = f"""#if {X86}
#include <immintrin.h>
static inline int64_t population_count(int64_t bits) {{
    __asm__ volatile("popcnt %0, %0" : "+r"(bits) : : "cc");
    return bits;
}}
__attribute__((target("avx512bw")))
static void masked_store(uint8_t *first, uint64_t bits, uint8_t byte) {{
    _mm512_mask_storeu_epi8(first, bits, _mm512_set1_epi8(byte));
}}
#endif
"""
# For each function, where the line applies, and the line. `$name` is an argument.
LINES = {
    "bits.lowest": (GNU, "return $bits ? __builtin_ctzll($bits) : 0;"),
    "bits.count": (
        X86,
        'if (likely(__builtin_cpu_supports("popcnt") && $bits >= 0))'
        " return population_count($bits);",
    ),
    "writer._store_members": (
        X86,
        'if (__builtin_cpu_supports("avx512bw") && $first >= 0 && $first <= $out.len - 64)'
        " { masked_store($out.items + $first, $bits, $byte); return 1; }",
    ),
    "footprints._address": (GNU, "return (intptr_t)$thing;"),
    "footprints._size": (GNU, "return Py_TYPE($thing)->tp_basicsize;"),
    "footprints._address_of_items": (GNU, "return (intptr_t)((PyListObject *)$things)->ob_item;"),
    "footprints._address_of_numbers": (GNU, "return (intptr_t)$numbers.items;"),
    "footprints._prefetch": (GNU, "__builtin_prefetch((void *)(intptr_t)$address, 0, 2);"),
}


def with_instructions(code: str) -> str:
    """mypyc's C code, with `HELPERS` before its first function, and `LINES` in theirs."""
    for name, (condition, line) in LINES.items():
        start = rf"^\w+ CPyDef_{name.replace('.', '___')}\(.*\) {{\n"
        added = f"#if {condition}\n    {line.replace('$', 'cpy_r_')}\n#endif\n"
        code = re.sub(start, rf"\g<0>{added}", code, count=1, flags=re.MULTILINE)
    first = r"^\w+ \*?CPyDef_\w+\(.*\) {\n"
    return re.sub(first, rf"{HELPERS}\g<0>", code, count=1, flags=re.MULTILINE)
