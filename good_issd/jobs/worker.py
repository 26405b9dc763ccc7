"""goodtg for a job: `python -m good_issd.jobs.worker PARENT_PID ARGUMENT...`. It does not outlive its parent."""

import os
import sys
import threading
import time
from importlib import import_module


def _exit_with(parent: int) -> None:
    # A parent that is killed outright cannot stop its children, and a stray one would hold the run's folder.
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_exit_with, args=(int(sys.argv[1]),), daemon=True).start()
    import_module("good_issd.cli.good_commands").goodtg(sys.argv[2:])
