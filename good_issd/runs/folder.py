"""A run's folder: which run owns it, and its checkpoints."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from good_issd.errors import InputError
from good_issd.files import read_json, write_json
from good_issd.graphs.tensor_files import read_tensors, write_tensors
from good_issd.runs.history import HISTORY_FILE
from good_issd.runs.result import RESULT_FILE

FORMAT_VERSION = 1
"""Of run.json and of checkpoints."""
CHECKPOINTS = {"val": "best.ckpt", "id_val": "id_best.ckpt"}
LAST_CHECKPOINT = "last.ckpt"
RUN_FILE = "run.json"


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.result, self.history, self.last = (path / name for name in (RESULT_FILE, HISTORY_FILE, LAST_CHECKPOINT))

    def describe(self) -> dict[str, Any]:
        """The owner's seed, settings and data fingerprint, and its data root relative to the folder."""
        return read_json(self.path / RUN_FILE, FORMAT_VERSION)

    def check_owner(self, identity: dict[str, Any]) -> None:
        """Refuse a folder that holds a run with another seed, other settings or other data."""
        if not (self.path / RUN_FILE).exists():
            return
        stored = self.describe()
        ours = {**identity, **identity["settings"]}
        theirs = {**{name: stored.get(name) for name in identity}, **stored["settings"]}
        if differences := sorted(
            name for name in {*ours, *theirs} - {"settings"} if ours.get(name) != theirs.get(name)
        ):
            raise InputError(
                f"{self.path} holds a run that differs in {', '.join(differences)}: move it away or use another folder"
            )

    @contextmanager
    def claimed(self, identity: dict[str, Any], data_root: Path, resume: bool) -> Iterator[None]:
        """Hold the folder while training. Without `resume`, an earlier attempt at the same run is cleared first."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / ".lock").acquire(timeout=0)
        except Timeout:
            raise InputError(f"the same run is already training in {self.path}") from None
        with lock:
            self.check_owner(identity)
            checkpoints = list(self.path.glob("*.ckpt"))
            written = [path for path in (self.result, self.history, *checkpoints) if path.exists()]
            if written and not (self.path / RUN_FILE).exists():
                raise InputError(f"{written[0]} is not from a known run and would be replaced: use another folder")
            if not resume:
                # In this order, a kill in between leaves no result or resume point without its checkpoints.
                for stale in (self.result, self.last, self.history, *checkpoints):
                    stale.unlink(missing_ok=True)
            for abandoned in self.path.glob(".*.partial"):
                abandoned.unlink()
            root = os.path.relpath(data_root.resolve(), self.path.resolve())
            write_json(self.path / RUN_FILE, {"format_version": FORMAT_VERSION, **identity, "data_root": root})
            yield

    def write_checkpoint(self, name: str, content: dict[str, Any]) -> None:
        write_tensors(self.path / name, {**content, "format_version": FORMAT_VERSION})

    def read_checkpoint(self, name: str) -> dict[str, Any]:
        if not (self.path / name).is_file():
            raise InputError(f"there is no {name} in {self.path}: it is not the folder of a run that has been trained")
        return read_tensors(self.path / name, FORMAT_VERSION)
