"""Run configs over rounds and grids, and choose among cells on OOD validation alone."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import fmean

import optuna

from good_issd.errors import InputError
from good_issd.experiments import grid as grids
from good_issd.experiments.grid import Cell, Grid
from good_issd.host.arguments import group_flags
from good_issd.host.config_files import resolve_config, write_yaml
from good_issd.host.run_jobs import make_sweep_job, standalone_config
from good_issd.jobs.job import Job
from good_issd.runs.result import Result, lower_is_better

logger = logging.getLogger(__name__)
WAVE = 6
"""Cells that a budgeted search tries at a time. Fixed, so that a restarted search retraces its steps on any machine."""
_SET_BY_SWEEP = ("config_path", "exp_round", "random_seed", "ckpt_dir", "task", "tr_ctn")


@dataclass
class Sweep:
    rounds: Sequence[int]
    flags: Sequence[str]
    execute: Callable[[Sequence[Job]], None]
    failed: list[Job] = field(default_factory=list)

    def __post_init__(self) -> None:
        if clash := [name for name, _ in group_flags(self.flags) if name in _SET_BY_SWEEP]:
            raise InputError(f"a sweep sets --{clash[0]} itself")
        self.rounds = list(dict.fromkeys(self.rounds))
        self._job = cache(make_sweep_job)  # GOOD's parser takes a twentieth of a second

    def arguments(self, config: str, cell: Cell) -> list[str]:
        chosen = ["--set", *grids.assignments(cell)] if cell else []
        return ["--config_path", str(resolve_config(config)), *self.flags, *chosen]

    def jobs(self, config: str, cell: Cell, rounds: Sequence[int] | None = None) -> list[Job]:
        return [
            self._job((*self.arguments(config, cell), "--exp_round", str(number))) for number in rounds or self.rounds
        ]

    def run(self, jobs: Sequence[Job]) -> None:
        """Run those that are not finished, once each, and note the failures."""
        distinct = list({job.result: job for job in jobs}.values())
        waiting = [job for job in distinct if not job.finished and job not in self.failed]
        logger.info(
            "%d jobs: %d finished already, %d to run", len(distinct), len(distinct) - len(waiting), len(waiting)
        )
        if waiting:
            self.execute(waiting)
        self.failed += [job for job in waiting if not job.finished]

    def search(self, config: str, grid: Grid, trials: int) -> list[Cell]:
        """Try `trials` distinct cells that TPE proposes, a round at a time, dropping the worse half as rounds go by."""
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        sampler = optuna.samplers.TPESampler(seed=0, n_startup_trials=WAVE, constant_liar=True)
        pruner = optuna.pruners.SuccessiveHalvingPruner(min_resource=1, reduction_factor=2)
        study = optuna.create_study(direction="maximize", sampler=sampler, pruner=pruner)
        tried: list[Cell] = []
        while (left := min(trials, grids.size(grid)) - len(tried)) > 0 and (
            wave := _propose(study, grid, tried, min(left, WAVE))
        ):
            tried += wave.values()
            for done, number in enumerate(self.rounds, start=1):
                self.run([job for cell in wave.values() for job in self.jobs(config, cell, [number])])
                merits = {trial: merit(self.jobs(config, cell, self.rounds[:done])) for trial, cell in wave.items()}
                # Best first, since the pruner compares a trial only with those that reported before it.
                for trial in sorted(wave, key=lambda trial: -(merits[trial] or 0)):
                    if not _goes_on(study, trial, merits[trial], done, last=done == len(self.rounds)):
                        del wave[trial]
        return tried

    def ranking(self, config: str, cells: Sequence[Cell]) -> list[tuple[Cell, float]]:
        """The cells that finished every round, best first, with their mean OOD validation score."""
        scored = [(cell, value) for cell in cells if (value := merit(self.jobs(config, cell))) is not None]
        return [(cell, abs(value)) for cell, value in sorted(scored, key=lambda pair: -pair[1])]

    def write_winner(self, config: str, cell: Cell, score: float, folder: Path) -> Path:
        tree = standalone_config(self.arguments(config, cell))
        data, source = tree["dataset"], resolve_config(config)
        path = folder / data["dataset_name"] / data["domain"] / data["shift_type"] / source.name
        if path.exists() and (
            path.samefile(source) or not path.read_bytes().startswith(b"# Chosen by good-issd sweep")
        ):
            raise InputError(f"the winner would replace {path}: choose another --out")
        rounds = ", ".join(map(str, self.rounds))
        write_yaml(
            path, tree, f"Chosen by good-issd sweep: mean OOD validation score {score:.4f} over rounds {rounds}."
        )
        return path


def merit(jobs: Sequence[Job]) -> float | None:
    """The mean OOD validation score, negated if lower is better. None unless every job has one."""
    results = [Result.read(job.result) for job in jobs if job.finished]
    scores = [
        -result.val if lower_is_better(result.metric) else result.val for result in results if result.val is not None
    ]
    return fmean(scores) if len(scores) == len(jobs) else None


def _propose(study: optuna.Study, grid: Grid, tried: list[Cell], count: int) -> dict[optuna.Trial, Cell]:
    wave: dict[optuna.Trial, Cell] = {}
    for _ in range(100 * count):
        trial = study.ask()
        cell = {name: values[trial.suggest_categorical(name, range(len(values)))] for name, values in grid.items()}
        if cell in tried or cell in wave.values():
            study.tell(trial, state=optuna.trial.TrialState.FAIL)
        else:
            wave[trial] = cell
        if len(wave) == count:
            break
    return wave


def _goes_on(study: optuna.Study, trial: optuna.Trial, value: float | None, rounds_done: int, last: bool) -> bool:
    if value is None:
        study.tell(trial, state=optuna.trial.TrialState.FAIL)
        return False
    trial.report(value, rounds_done)
    if last:
        study.tell(trial, value)
    elif trial.should_prune():
        study.tell(trial, state=optuna.trial.TrialState.PRUNED)
        return False
    return not last
