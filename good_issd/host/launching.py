"""goodtl on GOOD 1.1.1: GOOD's launchers, over a tree that joins its configs with ours.

GOOD reads one config root and one sweep root, and its harvest rewrites them. So the selected configs are written out
whole, as a copy under storage/launch, and the launchers are pointed there.
"""

import hashlib
import json
import os
import shlex
import sys
import warnings
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any

from GOOD import register
from GOOD.kernel import launch as good_launch
from GOOD.kernel.launchers.basic_launcher import Launcher
from GOOD.utils.args import AutoArgs

from good_issd.errors import InputError, unknown_name
from good_issd.host import config_files as configs
from good_issd.host.config_files import Tree
from good_issd.host.locate import storage_dir
from good_issd.host.patching import rebind
from good_issd.host.run_jobs import make_job
from good_issd.jobs.slurm import run_on_slurm

_DONE = "INFO: ChartInfo"
_LAUNCHERS_THAT_TRAIN = ("SingleLauncher", "MultiLauncher", "SlurmLauncher")


class SlurmLauncher(Launcher):
    """Sends the jobs as one array. sbatch's own variables, such as SBATCH_PARTITION, choose the resources."""

    def __call__(self, jobs_group: list[str], auto_args: Any) -> None:
        jobs = [make_job(shlex.split(command)[1:]) for command in super().__call__(jobs_group, auto_args)]
        run_on_slurm(jobs, storage_dir() / "slurm", None, {})


def plug_in() -> None:
    register.launchers["SlurmLauncher"] = SlurmLauncher
    rebind(good_launch.launch, _launch_from_checkout)


def launch(argv: Sequence[str] | None = None) -> None:
    options = AutoArgs().parse_args(argv)
    if not (options.launcher and options.allow_datasets and (options.allow_rounds or options.sweep_root)):
        raise InputError("goodtl needs --launcher, --allow_datasets, and either --allow_rounds or --sweep_root")
    if options.launcher not in register.launchers:
        raise unknown_name("launcher", options.launcher, register.launchers)
    options.allow_devices = options.allow_devices or [0]
    _point_at_copy(options)
    commands = good_launch.make_list_cmds(options, shlex.quote(str(Path(sys.exec_prefix, "bin", "goodtg"))))
    launcher = register.launchers[options.launcher]()
    make_job(shlex.split(commands[0])[1:])  # GOOD's launchers would hide a mistake that all the jobs share
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Argument .* in the chosen config")
            launcher(commands, options)
    except EOFError:
        raise InputError(
            "GOOD's launchers ask questions: pipe in the answers, as in printf 'u\\ny\\n' | goodtl …"
        ) from None
    if options.launcher in _LAUNCHERS_THAT_TRAIN:
        # They discard each job's output and exit status.
        failed = [
            command for command, last_line in map(launcher.log_reader, commands) if not last_line.startswith(_DONE)
        ]
        if failed:
            raise InputError("these jobs did not finish; run one by hand to see why:\n" + "\n".join(failed))


def _launch_from_checkout() -> None:
    try:
        launch()
    except InputError as error:
        sys.exit(f"error: {error}")


def _point_at_copy(options: Any) -> None:
    root = Path(options.config_root or configs.CONFIG_FOLDER)
    leaves = {leaf: configs.read_config(configs.resolve_config(root / leaf)) for leaf in _selected(root, options)}
    if not leaves:
        raise InputError(f"no config under {root} matches the --allow options")
    files = {Path("configs", leaf): tree for leaf, tree in leaves.items()}
    if options.sweep_root:
        files |= {Path("sweeps", leaf.stem, leaf.parent, "base.yaml"): _grid(options, leaf) for leaf in leaves}
    digest = hashlib.sha256(json.dumps([[str(path), tree] for path, tree in files.items()], default=str).encode())
    copy = storage_dir() / "launch" / digest.hexdigest()[:10]
    for path, tree in files.items():
        configs.write_yaml(copy / path, tree)
    options.config_root = copy / "configs"
    if options.sweep_root:
        options.sweep_root = str(copy / "sweeps")
        final_root = Path(options.final_root or "final_configs").absolute()
        if any(os.path.realpath(final_root) == os.path.realpath(source) for source in configs.search_path(root)):
            raise InputError(f"--final_root would rewrite the source configs in {final_root}: choose another folder")
        options.final_root = str(final_root)
        if options.launcher == "HarvestLauncher" and final_root.exists():
            for leaf in (leaf for leaf in leaves if not (final_root / leaf).exists()):  # GOOD expects them there
                configs.write_yaml(final_root / leaf, leaves[leaf])


def _selected(root: Path, options: Any) -> list[Path]:
    """Dataset/domain/shift/Algorithm.yaml of each config that GOOD's filters admit, in any place on the search path."""
    leaves = set()
    for place, dataset in product(configs.search_path(root), options.allow_datasets):
        for folder in (folder for folder in (place / dataset).glob("*/*") if folder.is_dir()):
            domain, shift = folder.parts[-2:]
            if domain in (options.allow_domains or [domain]) and shift in (options.allow_shifts or [shift]):
                names = (
                    name
                    for name in configs.algorithms_in(folder)
                    if any(part in name for part in options.allow_algs or [""])
                )
                leaves |= {Path(dataset, domain, shift, f"{name}.yaml") for name in names}
    return sorted(leaves)


def _grid(options: Any, leaf: Path) -> Tree:
    """GOOD's place for a sweep, else one file for the algorithm in the sweep root, else the packaged one."""
    root = Path(options.sweep_root)
    places = (
        root / leaf.stem / leaf.parent / "base.yaml",
        root / leaf.name,
        Path(configs.CONFIG_FOLDER, "sweeps", leaf.name),
    )
    for path in (path for place in places for path in configs.search_path(place)):
        if path.is_file():
            grid = configs.read_yaml(path)
            return grid | {"exp_round": options.allow_rounds or grid.get("exp_round", [1, 2, 3])}
    raise InputError(f"there is no sweep for {leaf.stem}: write {places[0]} or {places[1]}")
