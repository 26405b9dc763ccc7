"""Turn goodtg's arguments into a job, knowing beforehand where it will write."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from good_issd.datasets import prepare
from good_issd.datasets.catalog import CATALOG
from good_issd.errors import InputError
from good_issd.host.arguments import args_parser, check_flags, group_flags
from good_issd.host.config_files import Tree
from good_issd.host.summon import config_summoner, resolved_tree
from good_issd.jobs.job import Job
from good_issd.methods import METHODS
from good_issd.runs.folder import RUN_FILE, RunFolder
from good_issd.runs.result import RESULT_FILE


def make_job(arguments: Sequence[str]) -> Job:
    """Raises `InputError` for any mistake that shows without loading the data."""
    check_flags(arguments)
    config = config_summoner(args_parser(arguments))
    data = config.dataset
    path = next(Path(words[0]) for name, words in group_flags(arguments) if name == "config_path")
    run = f"round {config.exp_round}" if config.exp_round else f"seed {config.random_seed}"
    name = f"{data.dataset_name} {data.domain} {data.shift_type} {path.stem} {run} ({Path(config.ckpt_dir).name})"
    return Job(
        name, tuple(arguments), Path(config.ckpt_dir, RESULT_FILE), Path(config.log_path).with_name("output.txt")
    )


def make_sweep_job(arguments: Sequence[str]) -> Job:
    """A job with a folder of its own, whose result, if it has one, is of the data as it is now."""
    job = make_job(arguments)
    if job.log.parent == job.result.parent:
        raise InputError("a sweep cannot use ckpt_dir, since each of its jobs needs a folder of its own")
    if job.finished and (job.result.parent / RUN_FILE).exists():
        owner = RunFolder(job.result.parent).describe()
        root = (job.result.parent / owner["data_root"]).resolve()
        data = root, *(owner["settings"][key] for key in ("dataset_name", "domain", "shift_type"))
        if data[1] in CATALOG and prepare.is_ready(*data) and _fingerprint(*data) != owner["data_fingerprint"]:
            raise InputError(f"the data has changed since {job.result.parent} was run: move it away, or use --save_tag")
    return job


def _fingerprint(root: Path, name: str, domain: str, shift: str) -> str:
    path = prepare.prepared_path(root, name, domain, shift)
    return _fingerprint_as_of(path.stat().st_mtime_ns if path.exists() else 0, root, name, domain, shift)


@cache
def _fingerprint_as_of(modified: int, root: Path, name: str, domain: str, shift: str) -> str:
    return prepare.load(root, name, domain, shift).fingerprint()


def standalone_config(arguments: Sequence[str]) -> Tree:
    """One config, without includes, that runs as these arguments do."""
    tree, plan = resolved_tree(args_parser(arguments))
    tree["settings"] = plan.named
    if tree["ood"]["ood_alg"] in METHODS:  # or they would override the names
        tree["ood"] |= {"ood_param": None, "extra_param": None}
    return tree
