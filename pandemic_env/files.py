"""Reading and writing the files that users keep."""

import json
import os
from collections import Counter
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from pandemic_env.errors import FileFormatError, PandemicError


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise ValueError(f"the key {key!r} is given twice")
    return dict(pairs)


def _read(path: str | os.PathLike[str]) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise FileFormatError(f"can't read {path}: {error.strerror}") from None


def parse_yaml(
    source: bytes | str, origin: str, error: type[PandemicError] = FileFormatError
) -> Any:
    """Plain data from YAML 1.2, where `1e-4` is a number and a repeated key is an error."""
    try:
        return YAML(typ="safe", pure=True).load(source)
    except MarkedYAMLError as fault:
        line = f", line {fault.problem_mark.line + 1}" if fault.problem_mark else ""
        raise error(f"{origin}{line}: {fault.problem}") from None
    except (YAMLError, ValueError, TypeError, RecursionError) as fault:
        raise error(f"{origin} is not YAML: {' '.join(str(fault).split())}") from None


def read_yaml(path: str | os.PathLike[str]) -> Any:
    return parse_yaml(_read(path), str(path))


def read_json(path: str | os.PathLike[str]) -> Any:
    content = _read(path)
    try:
        return json.loads(content, object_pairs_hook=_without_duplicates)
    except (ValueError, RecursionError) as error:
        raise FileFormatError(f"{path} is not valid JSON: {error}") from None


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Replace a file in one step, so that a crash or a full disk leaves the old one whole."""
    target = Path(path)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(target)) from None
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: str | os.PathLike[str], data: Any) -> None:
    write_atomically(path, (json.dumps(data, indent=1) + "\n").encode())
