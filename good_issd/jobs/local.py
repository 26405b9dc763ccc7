"""Run jobs on this machine, sharing out its cores or GPUs."""

import logging
import os
import subprocess
import time
from collections import deque
from collections.abc import Sequence

import torch

from good_issd.jobs.job import Job, thread_limit

logger = logging.getLogger(__name__)


def slots(parallel: int | None, jobs: int) -> list[dict[str, str]]:
    """The environment of each job that may run at once: by default one a GPU, or else one a core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    gpus = [str(index) for index in range(torch.cuda.device_count())]
    if gpus and (visible := os.environ.get("CUDA_VISIBLE_DEVICES")):
        gpus = visible.split(",")
    parallel = parallel or len(gpus) or cores
    # From `parallel` and not from the jobs left: a CPU run's last digits depend on its number of threads.
    threads = {} if "OMP_NUM_THREADS" in os.environ else thread_limit(max(cores // parallel, 1))
    return [
        threads | ({"CUDA_VISIBLE_DEVICES": gpus[n % len(gpus)]} if gpus else {}) for n in range(min(parallel, jobs))
    ]


def run_locally(jobs: Sequence[Job], parallel: int | None = None) -> None:
    waiting, free = deque(jobs), slots(parallel, len(jobs))
    running: dict[subprocess.Popen[bytes], tuple[Job, dict[str, str]]] = {}
    try:
        while waiting or running:
            while waiting and free:
                job, slot = waiting.popleft(), free.pop()
                running[job.start(slot)] = job, slot
            time.sleep(0.1)
            for process in [process for process in running if process.poll() is not None]:
                job, slot = running.pop(process)
                free.append(slot)
                done = len(jobs) - len(waiting) - len(running)
                logger.info("[%d/%d] %s %s", done, len(jobs), "finished" if job.finished else "FAILED", job.name)
    finally:
        for process in running:
            process.kill()  # a run survives this at any moment
            process.wait()
