"""Turn goodtg's arguments into a job, knowing beforehand where it will write."""

from collections.abc import Sequence
from pathlib import Path

from good_issd.host.arguments import args_parser, check_flags, group_flags
from good_issd.host.config_files import Tree
from good_issd.host.summon import config_summoner, resolved_tree
from good_issd.jobs.job import Job
from good_issd.methods import METHODS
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


def standalone_config(arguments: Sequence[str]) -> Tree:
    """One config, without includes, that runs as these arguments do."""
    tree, plan = resolved_tree(args_parser(arguments))
    tree["settings"] = plan.named
    if tree["ood"]["ood_alg"] in METHODS:  # or they would override the names
        tree["ood"] |= {"ood_param": None, "extra_param": None}
    return tree
