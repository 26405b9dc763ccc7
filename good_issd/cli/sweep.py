"""Run configs over rounds, or tune them on a grid.

Flags that are not listed here pass on to goodtg.
"""

import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from functools import partial
from pathlib import Path
from typing import Any

import good_issd
from good_issd.errors import InputError


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"'{text}' is not a whole number from 1 up")
    return int(text)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("configs", nargs="+", metavar="CONFIG")
    parser.add_argument("--rounds", nargs="+", type=positive, required=True, metavar="N")
    parser.add_argument("--grid", metavar="FILE", help="a YAML file of names and lists of values")
    parser.add_argument("--trials", type=positive, metavar="N", help="search only N cells, dropping poor ones early")
    parser.add_argument(
        "--out", type=Path, default=Path("tuned_configs"), help="where winners go (default: %(default)s)"
    )
    parser.add_argument(
        "--jobs", type=positive, metavar="N", help="jobs at once (default: one a GPU, or else one a core)"
    )
    parser.add_argument("--executor", choices=("local", "slurm"), default="local")
    parser.add_argument(
        "--slurm", nargs="+", default=[], metavar="NAME=VALUE", help="sbatch options, such as gres=gpu:1"
    )
    parser.add_argument("--dry-run", action="store_true", help="list the jobs and run nothing")
    parser.set_defaults(goodtg_flags=[])


def run(options: Namespace) -> None:
    if options.trials and not options.grid:
        raise InputError("--trials needs a --grid to search")
    good_issd.activate()
    from good_issd.experiments import grid as grids
    from good_issd.experiments import leaderboard, tables
    from good_issd.experiments.collect import collect
    from good_issd.experiments.sweep import Sweep

    sweep = Sweep(options.rounds, options.goodtg_flags, _executor(options))
    by_config = (
        grids.read_grids(options.grid, options.configs) if options.grid else {one: {} for one in options.configs}
    )
    searched = {
        config: grid for config, grid in by_config.items() if options.trials and options.trials < grids.size(grid)
    }
    cells = {config: grids.cells(grid) for config, grid in by_config.items() if config not in searched}
    jobs = [job for config in cells for cell in cells[config] for job in sweep.jobs(config, cell)]
    for config, grid in searched.items():  # a bad value should stop the sweep now, and not when it is drawn
        for name, values in grid.items():
            for value in values:
                sweep.jobs(config, {name: value}, options.rounds[:1])
    if options.dry_run:
        for job in jobs:
            print(f"{'done' if job.finished else 'todo'}  goodtg {shlex.join(job.arguments)}")
        for config, grid in searched.items():
            print(f"{config}: {options.trials} of {grids.size(grid)} cells, chosen as the results come in")
        return
    if jobs:
        sweep.run(jobs)
    cells |= {config: sweep.search(config, grid, options.trials) for config, grid in searched.items()}
    if options.grid:
        for config in cells:
            _report_tuning(sweep, config, cells[config], options.out)
    elif finished := [job.result for job in jobs if job.finished]:
        print(tables.render(leaderboard.build(collect(finished)), "md"))
    if sweep.failed:
        raise InputError("\n".join([f"{len(sweep.failed)} jobs failed", *(job.failure() for job in sweep.failed)]))


def _executor(options: Namespace) -> Any:
    from good_issd.host.locate import storage_dir
    from good_issd.jobs.local import run_locally
    from good_issd.jobs.slurm import run_on_slurm

    if options.executor == "local":
        if options.slurm:
            raise InputError("--slurm needs --executor slurm")
        return partial(run_locally, parallel=options.jobs)
    sbatch = {name: value or True for name, _, value in (word.partition("=") for word in options.slurm)}
    return partial(run_on_slurm, folder=storage_dir() / "slurm", parallel=options.jobs, options=sbatch)


def _report_tuning(sweep: Any, config: str, cells: list[dict[str, Any]], out: Path) -> None:
    """Validation scores only: test scores must not steer tuning."""
    from good_issd.experiments.grid import assignments

    ranking = sweep.ranking(config, cells)
    print(f"{config}: mean OOD validation score of the {len(ranking)} of {len(cells)} cells that finished every round")
    for cell, score in ranking:
        print(f"  {score:.4f}  {' '.join(assignments(cell))}")
    if ranking:
        print(f"Winner: {sweep.write_winner(config, *ranking[0], out)}")
