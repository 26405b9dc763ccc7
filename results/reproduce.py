"""Run rows of rows.yaml and put their results in this folder: python results/reproduce.py [PART_OF_A_ROW'S_PATH...]

Finished jobs in the storage folder are not run again, and the rows of the other GOOD version are left out.
"""

import logging
import os
import sys

from rows import HERE, read_rows

import good_issd
from good_issd.cli.exits import plain_errors
from good_issd.errors import InputError
from good_issd.runs.result import RESULT_FILE, Result


def reproduce(patterns: list[str]) -> None:
    good_issd.activate()
    from good_issd.host.locate import good_version
    from good_issd.host.run_jobs import make_sweep_job
    from good_issd.jobs.local import run_locally

    rows = [
        row
        for row in read_rows().values()
        if row.good_version == good_version() and any(pattern in row.folder for pattern in patterns or [""])
    ]
    if not rows:
        raise InputError(f"no row for GOOD {good_version()} in rows.yaml matches {' '.join(patterns)}")
    for row in rows:
        jobs = {number: make_sweep_job(row.goodtg_arguments(number)) for number in row.rounds}
        run_locally([job for job in jobs.values() if not job.finished])
        if failures := [job.failure() for job in jobs.values() if not job.finished]:
            raise InputError("\n".join(failures))
        for number, job in jobs.items():
            Result.read(job.result).write(HERE / row.folder / f"round{number}" / RESULT_FILE)
        print(row.folder)


if __name__ == "__main__":
    os.environ["OMP_NUM_THREADS"] = "1"  # for the jobs: a run's last digits depend on its number of threads
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    with plain_errors():
        reproduce(sys.argv[1:])
