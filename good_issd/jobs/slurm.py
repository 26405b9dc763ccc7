"""Run jobs as a Slurm array, through submitit."""

import logging
import os
import shutil
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import submitit

from good_issd.errors import InputError
from good_issd.files import write_text
from good_issd.jobs.job import Job, thread_limit

logger = logging.getLogger(__name__)
_DEFAULTS = {"job_name": "good-issd", "time": 24 * 60, "cpus_per_task": 1}
_MAX_TIMEOUTS = 100
_POLL_SECONDS = 5


class _Task(submitit.helpers.Checkpointable):
    """Being checkpointable makes submitit requeue it at a time limit or pre-emption; the job then resumes itself."""

    def __call__(self, job: Job) -> int:
        return job.start(thread_limit(int(os.environ.get("SLURM_CPUS_PER_TASK", 1)))).wait()


def run_on_slurm(jobs: Sequence[Job], folder: Path, parallel: int | None, options: Mapping[str, Any]) -> None:
    """Wait until every job has left the queue. `options` are sbatch's, such as partition, time or gres."""
    if not shutil.which("sbatch"):
        raise InputError("sbatch is not on the PATH, so jobs cannot be sent to Slurm")
    chosen = _DEFAULTS | {name.replace("-", "_"): value for name, value in options.items()}
    named = {name: chosen.pop(name) for name in _DEFAULTS}
    if not str(named["time"]).isdecimal():  # submitit computes with it when the time runs out
        raise InputError(f"give Slurm's time in whole minutes, not as {named['time']}")
    named["time"] = int(str(named["time"]))
    # An earlier command that was killed has left its array running.
    unfinished = [job for job in jobs if not job.finished]
    for earlier in {note.read_text() for job in unfinished if (note := _array_note(job)).exists()}:
        _wait_for(earlier)
    if not (jobs := [job for job in jobs if not (job.finished and job in unfinished)]):
        return
    executor = submitit.SlurmExecutor(folder, max_num_timeout=_MAX_TIMEOUTS)
    executor.update_parameters(**named, array_parallelism=parallel or 256, additional_parameters=chosen)
    try:
        submitted = executor.map_array(_Task(), jobs)
    except submitit.core.utils.FailedJobError as error:
        raise InputError(f"Slurm refused the jobs: {error}") from error
    array = submitted[0].job_id.partition("_")[0]
    logger.info("Submitted %d jobs as Slurm array %s; Slurm's logs are in %s", len(jobs), array, folder)
    try:
        for job in jobs:
            write_text(_array_note(job), array)
        _wait_for(array)
    except BaseException:
        for task in submitted:
            with suppress(Exception):
                task.cancel(check=False)
        raise


def _array_note(job: Job) -> Path:
    return job.log.with_name("slurm-array.txt")


def _wait_for(array: str) -> None:
    while _in_queue(array):
        time.sleep(_POLL_SECONDS)


def _in_queue(array: str) -> bool:
    # submitit asks sacct, which a cluster without accounting does not answer.
    queue = subprocess.run(["squeue", "--noheader", "--format=%i", f"--jobs={array}"], capture_output=True, text=True)
    return bool(queue.stdout.strip()) if queue.returncode == 0 else "Invalid job id" not in queue.stderr
