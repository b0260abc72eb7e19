"""Puts the sources' docstrings into the C code that mypyc generates, which leaves them out.

`help()` reads a compiled function's docstring from a table in the C code, and Python can't change
it afterwards. The patterns here fit the version of mypy that `pyproject.toml` pins.
"""

import ast
import re
from pathlib import Path

from mypyc.codegen.cstring import c_string_initializer

MODULE = re.compile(
    r"^static struct PyModuleDef (?P<prefix>\w+)module = {\n"
    r' +PyModuleDef_HEAD_INIT,\n +"(?P<name>[\w.]+)",\n +(?P<doc>NULL), /\* docstring \*/',
    re.MULTILINE,
)
# A table of functions or of properties, or the description of a class.
TABLE = re.compile(
    r"^static (?:PyMethodDef|PyGetSetDef|PyTypeObject) (\w+)(?:\[\])? = {\n.*?^};",
    re.MULTILINE | re.DOTALL,
)
# Where a module stores a class that it has just made.
NEW_CLASS = re.compile(r"^ +(CPyType_\w+) = \(PyTypeObject \*\)\w+;(?P<doc>)$", re.MULTILINE)
# mypyc writes only the signature there, or NULL where it can't print a default value.
DOC = r'PyDoc_STR\((?P<doc>NULL|"(?P<signature>.*)\\n--\\n\\n")\)'
CLASS_DOC = rf"\.tp_doc = {DOC}"
FUNCTION_DOC = rf'",\s+\(PyCFunction\)\w+,\s+METH_[A-Z_| ]+(?P<flags_end>), {DOC}'
PROPERTY_DOC = r'",\s+\(getter\)\w+,\s+(?:NULL|\(setter\)\w+),\s+(?P<doc>NULL), NULL}'


def with_docstrings(code: str, sources: dict[str, Path]) -> str:
    """Add docstrings to the C code of a library.

    Args:
        code: What mypyc generated.
        sources: The file of each module in the library, under the module's name.

    Returns:
        The code with the docstring of every module, class, function, method and property.

    Raises:
        SystemExit: If the code has no place for one of them.
    """
    editor = _Editor(code)
    for name, path in sources.items():
        editor.add_module(name, ast.parse(path.read_bytes()))
    return editor.edited_code()


class _Editor:
    """Collects the changes to the code, which is too long to copy once for each of them."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.modules = {found["name"]: found for found in MODULE.finditer(code)}
        self.tables = {found[1]: found.span() for found in TABLE.finditer(code)}
        self.new_classes = {found[1]: found for found in NEW_CLASS.finditer(code)}
        self.changes: list[tuple[tuple[int, int], str]] = []

    def add_module(self, name: str, module: ast.Module) -> None:
        if not (found := self.modules.get(name)):
            raise _no_place_for(name)
        if doc := ast.get_docstring(module):
            self.changes.append((found.span("doc"), _literal(doc)))
        prefix = found["prefix"]
        for node in module.body:
            if isinstance(node, ast.FunctionDef):
                self.add_function(f"{name}.{node.name}", node, f"{prefix}module_methods")
            elif isinstance(node, ast.ClassDef):
                self.add_class(f"{name}.{node.name}", node, f"{prefix}___{node.name}")

    def add_class(self, name: str, node: ast.ClassDef, c_name: str) -> None:
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        constructor = next((each for each in methods if each.name == "__init__"), None)
        if constructor and ast.get_docstring(constructor):
            raise SystemExit(
                f"help() can't show the docstring of the compiled {name}.__init__: "
                "describe the arguments in the docstring of the class"
            )
        if doc := ast.get_docstring(node):
            template = f"CPyType_{c_name}_template_"
            if template in self.tables:
                self.add_after_signature(self.find(name, template, CLASS_DOC), doc, constructor)
            else:
                self.assign_on_import(name, f"CPyType_{c_name}", doc)
        for method in methods:
            if "property" in map(ast.unparse, method.decorator_list):
                self.add_property(f"{name}.{method.name}", method, f"{c_name}_getseters")
            else:
                self.add_function(f"{name}.{method.name}", method, f"{c_name}_methods")

    def add_function(self, name: str, node: ast.FunctionDef, table: str) -> None:
        if doc := ast.get_docstring(node):
            found = self.find(name, table, '{"' + node.name + FUNCTION_DOC)
            if node.name.endswith("__"):
                # Without this flag, Python shows its own text for a special method like `__call__`.
                self.changes.append((found.span("flags_end"), " | METH_COEXIST"))
            self.add_after_signature(found, doc, node)

    def add_property(self, name: str, node: ast.FunctionDef, table: str) -> None:
        if doc := ast.get_docstring(node):
            found = self.find(name, table, '{"' + node.name + PROPERTY_DOC)
            self.changes.append((found.span("doc"), _literal(doc)))

    def add_after_signature(
        self, found: re.Match[str], doc: str, function: ast.FunctionDef | None
    ) -> None:
        text = _literal(doc)
        if signature := found["signature"]:
            signature = _corrected(signature, function.args) if function else signature
            text = rf'"{signature}\n--\n\n" {text}'
        self.changes.append((found.span("doc"), text))

    def assign_on_import(self, name: str, variable: str, doc: str) -> None:
        """A class such as a named tuple is made by Python, and takes a docstring like any other."""
        if not (found := self.new_classes.get(variable)):
            raise _no_place_for(name)
        # This function sets `__doc__` on any object.
        call = f"PyModule_SetDocString((PyObject *){variable}, {_literal(doc)})"
        self.changes.append((found.span("doc"), f" if ({call} < 0) CPyError_OutOfMemory();"))

    def find(self, name: str, table: str, pattern: str) -> re.Match[str]:
        start, end = self.tables.get(table, (0, 0))
        if not (found := re.compile(pattern).search(self.code, start, end)):
            raise _no_place_for(name)
        return found

    def edited_code(self) -> str:
        pieces, done = [], 0
        for (start, end), text in sorted(self.changes):
            pieces += [self.code[done:start], text]
            done = end
        return "".join([*pieces, self.code[done:]])


def _corrected(signature: str, arguments: ast.arguments) -> str:
    """Where an `i64` or a `float` has a default, mypyc prints every argument as positional-only."""
    if arguments.posonlyargs or not signature.endswith(", /)"):
        return signature
    if after_star := arguments.vararg or next(iter(arguments.kwonlyargs), None):
        star = "*" if arguments.vararg else "*, "
        signature = re.sub(rf"(?<=[( ])(?={after_star.arg}[=,])", star, signature, count=1)
    return signature.removesuffix(", /)") + ")"


def _literal(text: str) -> str:
    return c_string_initializer(text.encode())


def _no_place_for(name: str) -> SystemExit:
    return SystemExit(
        f"the C code from mypyc has no place for the docstring of {name}. Either this is a new "
        f"kind of definition or mypyc has changed: bring the patterns in {__file__} up to date"
    )
