"""Translates Python modules to C with mypyc."""

import re
import tempfile
from pathlib import Path

from mypyc.build import mypycify, write_file
from setuptools import Extension

from mypyc_build.docstrings import with_docstrings
from mypyc_build.instructions import with_instructions

C_FOLDER = Path("build/c")
# Other libraries' types cannot change the C code. Leaving them out makes the build quick, and the
# same whatever is installed; `make lint` checks the types in full.
MYPY_FLAGS = [
    "--config-file=",
    "--follow-imports=silent",
    "--ignore-missing-imports",
    "--no-site-packages",
]
# mypyc gets the test wrong for whether such a constant is set, so any read of one would raise.
UNREADABLE_CONSTANT = r'\.f0 != -113 && PyErr_Occurred.*\n.*final name \\"(\w+)'


def translate_to_c(sources: dict[str, Path], group: str) -> list[Extension]:
    """Write the C code of some modules to `C_FOLDER`.

    The modules share one library. Only when it sees the whole program can mypyc prove that
    attributes are set, and leave out a check at every read.

    Args:
        sources: The file of each module, under the module's name.
        group: The library's name, as that of a module.

    Returns:
        The extensions to compile: the library, and then a small loader for each module.

    Raises:
        SystemExit: If the types are wrong, or the code would not work as the sources do.
    """
    with tempfile.TemporaryDirectory() as cache:
        arguments = [*MYPY_FLAGS, f"--cache-dir={cache}", *map(str, sources.values())]
        extensions = mypycify(
            arguments, group_name=group, opt_level="2", debug_level="0", target_dir=str(C_FOLDER)
        )
    library = extensions[0]
    (generated,) = map(Path, library.sources)
    code = generated.read_text(encoding="utf-8")
    if unreadable := re.search(UNREADABLE_CONSTANT, code):
        raise SystemExit(f"mypyc can't read {unreadable[1]}, a Final tuple of i64: make it a list")

    # A second file, since mypyc would rewrite its own every time if we changed it. `write_file`
    # keeps the date of a file whose content is the same, so that it is not compiled again.
    documented = str(generated.with_name("with_docstrings.c"))
    write_file(documented, with_docstrings(with_instructions(code), sources))
    library.sources = [documented]
    return extensions
