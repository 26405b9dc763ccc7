"""One command, and running it with its output in a file."""

import os
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    """`arguments` are goodtg's. The job is finished when `result` exists, and running it again resumes it."""

    name: str
    arguments: tuple[str, ...]
    result: Path
    log: Path

    @property
    def finished(self) -> bool:
        return self.result.exists()

    def start(self, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
        self.log.parent.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-m", "good_issd.jobs.worker", str(os.getpid()), *self.arguments, "--tr_ctn"]
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                env=os.environ | dict(environment),
            )

    def failure(self) -> str:
        lines = self.log.read_text(errors="replace").splitlines() if self.log.exists() else []
        return f"{self.name} failed: {lines[-1] if lines else 'it wrote nothing'}\n  log: {self.log}"


def thread_limit(threads: int) -> dict[str, str]:
    return dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), str(threads))
