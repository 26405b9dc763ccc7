"""Logging for a run: a line an epoch on the terminal, and GOOD's full log in its file.

GOOD's own logger replaces `print`, stdout and stderr for the whole process; here only its modules' `print` changes.
"""

import logging
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from good_issd.host.patching import good_modules

PACKAGE_LOGGER = logging.getLogger("good_issd")
FILE_ONLY = logging.getLogger("good_issd.file_only")
_LEVELS = {"D": logging.DEBUG, "W": logging.WARNING, "E": logging.ERROR}
_LOOP_MODULES = re.compile(r"GOOD\.kernel\.(main|pipeline|train|evaluation|pipelines\.basic_pipeline)")


class _Console(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.name != FILE_ONLY.name or record.levelno >= logging.WARNING:
            prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
            tqdm.write(prefix + record.getMessage(), file=sys.stderr)


def log_to_console() -> None:
    if not any(isinstance(handler, _Console) for handler in PACKAGE_LOGGER.handlers):
        PACKAGE_LOGGER.addHandler(_Console())
        PACKAGE_LOGGER.setLevel(logging.INFO)


@contextmanager
def log_to_file(path: Path, append: bool) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    handler = logging.FileHandler(path, "a" if append else "w", encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(levelname)s: %(message)s"))
    PACKAGE_LOGGER.addHandler(handler)
    try:
        yield
    except Exception as error:
        handler.emit(logging.makeLogRecord({"levelname": "ERROR", "msg": f"{type(error).__name__}: {error}"}))
        raise
    finally:
        PACKAGE_LOGGER.removeHandler(handler)
        handler.close()


def route_good_prints() -> None:
    for module in good_modules():
        logger = FILE_ONLY if _LOOP_MODULES.fullmatch(module.__name__) else PACKAGE_LOGGER
        vars(module)["print"] = partial(_print, logger)


def restore_good_prints() -> None:
    for module in good_modules():
        vars(module).pop("print", None)


def _print(logger: logging.Logger, *values: Any, **options: Any) -> None:
    """Log what carries one of GOOD's level tags, such as #IN#; print the rest."""
    if tagged := re.match(r"#([A-Z]{1,2})#(.*)", " ".join(map(str, values)), re.DOTALL):
        logger.log(_LEVELS.get(tagged[1], logging.INFO), tagged[2].strip())
    else:
        print(*values, **options)
