"""Build GOOD's config from a config file and flags. GOOD's launchers call this too, so they find a run's log."""

import warnings
from pathlib import Path
from typing import Any

from GOOD import definitions
from GOOD.utils import config_reader
from munch import munchify

from good_issd.errors import InputError, unknown_name
from good_issd.host.arguments import good_flags
from good_issd.host.config_files import PACKAGED, Tree, read_config, read_yaml
from good_issd.host.locate import good_version, storage_dir
from good_issd.host.plan import MODELS, SECTIONS, RunPlan
from good_issd.runs.folder import CHECKPOINTS

PIPELINE, LOADER = "PluginPipeline", "PluginLoader"


def resolved_tree(args: Any) -> tuple[Tree, RunPlan]:
    """The config with every flag applied, and its plan."""
    tree = read_config(Path(args.config_path))
    named = tree.pop("settings")  # GOOD would warn of each, and overwrite any that is named like a flag
    if tree["model"]["model_name"] in MODELS:
        _check_keys(tree, args.config_path)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Argument .* in the chosen config")
        config_reader.args2config(tree, args)
    assignments: dict[str, Any] = {}
    for name, value in getattr(args, "assignments", {}).items():
        owner = next((part for part in (*(tree[section] for section in SECTIONS), tree) if name in part), assignments)
        owner[name] = value
    if args.random_seed is not None and args.exp_round is None:
        tree["exp_round"] = None  # or a round in the file would override the flag
    for name, limit in (("random_seed", 2**32), ("exp_round", 10**6)):
        value = 0 if name == "exp_round" and tree[name] is None else tree[name]
        if not (isinstance(value, int) and 0 <= value < limit):
            raise InputError(f"{name} takes whole numbers from 0 to {limit - 1:,}, not {value!r}")
    tree["settings"] = named
    return tree, RunPlan.read(tree, assignments)


def config_summoner(args: Any) -> Any:
    tree, plan = resolved_tree(args)
    folder, storage = plan.folder(tree, good_version()), storage_dir()
    config = munchify(tree)
    config.plan = plan
    if config.pipeline == "Pipeline":
        config.pipeline = PIPELINE
    if config.dataset.dataloader_name == "BaseDataLoader":
        config.dataset.dataloader_name = LOADER
    definitions.STORAGE_DIR = config_reader.STORAGE_DIR = str(storage)
    config_reader.process_configs(config)
    run_dir = Path(tree["ckpt_dir"] or Path(config.ckpt_root, folder)).absolute()
    config.ckpt_dir = str(run_dir)
    config.test_ckpt, config.id_test_ckpt = (str(run_dir / name) for name in CHECKPOINTS.values())
    config.log_path = str((run_dir if tree["ckpt_dir"] else storage / "log" / folder) / f"{config.log_file}.log")
    return config


def _check_keys(tree: Tree, path: str) -> None:
    """Others' algorithms may read keys of their own, but ours read none, so an unknown key is a mistake."""
    defaults = read_yaml(PACKAGED / "base.yaml")
    for given, known in ((tree, defaults), *((tree[section], defaults[section]) for section in SECTIONS)):
        for key in given:
            if key not in known and (key not in good_flags() or any(key in defaults[section] for section in SECTIONS)):
                error = unknown_name("key", str(key), known)
                raise InputError(f"in {path}: {error} Named settings go under 'settings'.")
