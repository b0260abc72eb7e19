"""Finds the packages and compiles their hot modules with mypyc. The rest is in pyproject.toml."""

import os
import re
import runpy
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from types import SimpleNamespace

from setuptools import Distribution, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import CCompilerError, ExecError, PlatformError

build = SimpleNamespace(**runpy.run_path("pandemic_env/_build.py"))

FOLDERS = {"pandemic_env": Path("pandemic_env"), "pandemic_agents": Path("agents/pandemic_agents")}

# Other libraries' types cannot change the C code. Leaving them out makes the build quick, and the
# same whatever is installed; `make lint` checks the types in full.
MYPY_FLAGS = [
    "--config-file=",
    "--follow-imports=silent",
    "--ignore-missing-imports",
    "--no-site-packages",
]
C_FLAGS = [
    # mypyc's checks make one-line helpers look too large to inline at the default limit.
    "-finline-limit=200",
    "-fno-plt",
    # Python's own flags ask for this warning, whose cost grows with the square of a file's length.
    "-Wno-misleading-indentation",
]
# Small functions in the hottest loops, which gcc would call: mypyc's own, and then ours.
INLINED_HELPERS = [
    "PyObject *CPyList_GetItemInt64(PyObject *, int64_t)",
    "PyObject *CPyList_GetItemShort(PyObject *, size_t)",
    "size_t CPyBytes_GetItem(PyObject *, size_t)",
    "size_t CPyByteArray_GetItem(PyObject *, size_t)",
    "bool CPyByteArray_SetItem(PyObject *, size_t, size_t)",
]
INLINED = [
    "bits.lowest",
    "board.rules.machine.work",
    "writer._store",
    "writer.Writer.put",
    "writer.Writer.add",
    "writer.Writer.get",
    "writer.Writer.put_set",
]
# Any branch that calls one of these is rare.
ON_ERROR = ["CPy_AddTraceback", "CPy_TypeErrorTraceback", "CPy_DecRef", "PyErr_Occurred"]
# mypyc gets the test wrong for whether such a constant is set, so any read of one would raise.
UNREADABLE_CONSTANT = r'\.f0 != -113 && PyErr_Occurred.*\n.*final name \\"(\w+)'


class CompiledDistribution(Distribution):
    def has_ext_modules(self):
        return True


class BuildWithMypyc(build_ext):
    """Runs mypyc only when compiling, since pip also runs this file just to read the metadata."""

    def run(self):
        if self.editable_mode and os.environ.get("PANDEMIC_COMPILE_LATER"):
            return  # The Makefile compiles by itself, and need not wait for the install.
        if self.inplace and not self.force and build.fault(FOLDERS) is None:
            return
        if not has_compiler():
            self.warn("no C compiler or Python headers found: pandemic-env will run interpreted")
            return
        stamps = build.stamps(FOLDERS)
        self.adopt(translate_to_c(stamps))
        self.remove_leftovers()
        super().run()
        for package, stamp in stamps.items():
            (self.destination(package) / build.STAMP).write_text(stamp)

    def adopt(self, extensions):
        """Settle the command's options afresh, now that the extensions are known."""
        self.distribution.ext_modules = extensions
        self.swig_opts = None
        self.parallel = True
        self.finalize_options()

    def destination(self, package):
        return FOLDERS[package] if self.inplace else Path(self.build_lib, package)

    def remove_leftovers(self):
        """Drop the stamps until the build is whole, and modules that are no longer compiled."""
        wanted = {Path(self.get_ext_fullpath(ext.name)).resolve() for ext in self.extensions}
        for package in FOLDERS:
            folder = self.destination(package)
            (folder / build.STAMP).unlink(missing_ok=True)
            for path in folder.rglob(f"*{EXTENSION_SUFFIXES[0]}"):
                if path.resolve() not in wanted:
                    path.unlink()


def has_compiler():
    """Only a missing compiler allows an interpreted install. Any other failure stops the build."""
    from distutils import ccompiler, sysconfig  # setuptools' own copy

    compiler = ccompiler.new_compiler()
    sysconfig.customize_compiler(compiler)
    with tempfile.TemporaryDirectory() as folder:
        probe = Path(folder, "probe.c")
        probe.write_text("#include <Python.h>\n")
        try:
            compiler.compile([str(probe)], folder, include_dirs=[sysconfig.get_python_inc()])
        except (CCompilerError, ExecError, PlatformError, OSError):
            return False
    return True


def translate_to_c(packages):
    from mypyc.build import mypycify

    paths = [str(path) for name in packages for path in build.sources(name, FOLDERS[name])]
    # Both packages share one library. Only when it sees the whole program can mypyc prove that
    # attributes are set, and leave out a check at every read.
    with tempfile.TemporaryDirectory() as cache:
        arguments = [*MYPY_FLAGS, f"--cache-dir={cache}", *paths]
        extensions = mypycify(
            arguments, group_name=build.GROUP, opt_level="2", debug_level="0", target_dir="build/c"
        )
    library = next(each for each in extensions if each.name.startswith(build.GROUP))
    code = "".join(Path(file).read_text(encoding="utf-8") for file in library.sources)
    if unreadable := re.search(UNREADABLE_CONSTANT, code):
        raise SystemExit(f"mypyc can't read {unreadable[1]}, a Final tuple of i64: make it a list")
    if os.name == "posix":
        flags = [*C_FLAGS, "-include", str(advise_gcc(code))]
        library.extra_compile_args = [*library.extra_compile_args, *flags]
    return extensions


def advise_gcc(code):
    """A header that says what to inline, and what runs once on import and needs no optimising."""
    bodies = re.findall(r"^char \w+__top_level__\(void\)", code, re.MULTILINE)
    wrappers = re.findall(r"^(PyObject \*CPyPy_\w+\(.*\)) {$", code, re.MULTILINE)
    names = "|".join(INLINED).replace(".", "___")
    ours = re.findall(rf"^(\w+ CPyDef_(?:{names})\(.*\)) {{$", code, re.MULTILINE)
    lines = [
        "#if !defined(__clang__)",
        "#include <CPy.h>",
        "#include <vecs/librt_vecs.h>",
        *(f'{body} __attribute__((cold, optimize("O0")));' for body in bodies),
        *(f"__typeof__({name}) {name} __attribute__((cold));" for name in ON_ERROR),
        *(f"{wrapper} __attribute__((cold));" for wrapper in wrappers),
        "#if !defined(Py_GIL_DISABLED)",
        *(f"inline __attribute__((always_inline)) {each};" for each in INLINED_HELPERS + ours),
        "#endif",
        "#endif",
    ]
    header = Path("build/c/advice.h")
    header.write_text("\n".join(lines) + "\n")
    return header


def packages_in(folder, name):
    inner = find_namespace_packages(folder, exclude=["*__pycache__*"])
    return [name, *(f"{name}.{package}" for package in inner)]


PACKAGE_FOLDERS = {**FOLDERS, "pandemic_agents.configs": Path("configs")}
DATA_SUFFIXES = ["json", "yaml", "npz", "safetensors", "html", "css", "js"]

setup(
    packages=sorted(
        {found for name, folder in PACKAGE_FOLDERS.items() for found in packages_in(folder, name)}
    ),
    package_dir={name: folder.as_posix() for name, folder in PACKAGE_FOLDERS.items()},
    package_data={"": ["py.typed", *(f"*.{suffix}" for suffix in DATA_SUFFIXES)]},
    distclass=CompiledDistribution,
    cmdclass={"build_ext": BuildWithMypyc},
)
