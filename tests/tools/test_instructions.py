import inspect
import re
from pathlib import Path

import pytest

import pandemic_env
from mypyc_build.instructions import LINES


@pytest.mark.parametrize("name", LINES)
def test_each_line_of_c_fits_a_function_and_its_arguments(name):
    """A function that was renamed would lose its line, and only be slower."""
    module, function = name.split(".")
    source = Path(inspect.getfile(pandemic_env)).with_name("core").joinpath(f"{module}.py")
    signature = re.search(rf"^def {function}\((.*)\)", source.read_text(), re.MULTILINE)
    assert set(re.findall(r"\$(\w+)", LINES[name][1])) == set(re.findall(r"(\w+):", signature[1]))
