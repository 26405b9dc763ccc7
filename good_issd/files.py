"""Writing files safely, and the format version that every stored file carries."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from good_issd.errors import InputError


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=1) + "\n")


def spreadsheet_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Signed numbers stay as they are."""
    is_formula = re.match(r"\s*[=+@-]", cell) and not re.fullmatch(r"\s*[+-][\d.,]*([eE][+-]?\d+)?\s*", cell)
    return f"'{cell}" if is_formula else cell


def check_format(content: Any, path: Path, supported: int) -> None:
    """Refuse a file that is not ours, or that a later release wrote."""
    version = content.get("format_version") if isinstance(content, dict) else None
    if not isinstance(version, int):
        raise InputError(f"{path} was not written by good-issd: it has no format version")
    if version > supported:
        raise InputError(f"{path} has format version {version}, and this release reads {supported}: upgrade good-issd")


def read_json(path: Path, supported: int) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    check_format(content, path, supported)
    return content
