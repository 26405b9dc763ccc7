"""Read GOOD's untyped config once, into frozen settings, and give each distinct run its own folder."""

from __future__ import annotations

import hashlib
import json
import logging
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from GOOD import register
from pydantic import Field

from good_issd.errors import InputError, unknown_name
from good_issd.host.config_files import Tree
from good_issd.methods import METHODS, BackboneSettings, Method
from good_issd.runs.result import IMPLIED_SETTINGS
from good_issd.settings import Settings

_warn_once = cache(logging.getLogger(__name__).warning)  # a sweep reads a plan for each of its jobs

MODELS = {"MaskedGIN": "gin", "MaskedvGIN": "vgin", "MaskedGCN": "gcn"}
"""Our registered models, and the predictor's encoder in each."""
_NAMED_BACKBONE = {"walk_steps", "layer_norm"}
SECTIONS = ("train", "model", "dataset", "ood")
_GRAPH_LEVEL_ONLY = ("DIR", "GSAT", "CIGA", "GIL")
_NEWER_ALGORITHMS = (*_GRAPH_LEVEL_ONLY, "EERM", "SRGNN")
_NEED_OOD_PARAM = ("IRM", "VREx", "GroupDRO")
_NEED_THEIR_OWN_MODEL = ("Coral", "DANN", "Mixup", *_NEWER_ALGORITHMS)
# Keys that say where or how often things are written, or that GOOD fills in; none changes a score.
_INCIDENTAL = {
    *("task", "random_seed", "exp_round", "gpu_idx", "num_workers", "pytest", "tr_ctn", "ctn_epoch", "epoch", "alpha"),
    *("log_file", "ckpt_root", "ckpt_dir", "save_tag", "save_gap", "clean_save", "dataset_root", "generate"),
    *("dim_node", "dim_edge", "num_classes", "num_envs"),
}


class RunSettings(Settings):
    """Named settings of the training loop, open to every algorithm. The defaults are GOOD's protocol."""

    patience: int = Field(default=0, ge=0)
    cosine_epochs: int = Field(default=0, ge=0)
    weight_average: float = Field(default=0.0, ge=0, lt=1)
    select_on: Literal["score", "loss"] = "score"
    evaluate_all: bool = False


class _Schedule(Settings):
    """The ranges of GOOD's own training values."""

    max_epoch: int = Field(ge=1)
    train_bs: int = Field(ge=1)
    val_bs: int = Field(ge=1)
    test_bs: int = Field(ge=1)
    num_steps: int = Field(ge=1)
    save_gap: int = Field(ge=1)
    lr: float = Field(gt=0)
    weight_decay: float = Field(ge=0)
    mile_stones: tuple[int, ...]


@dataclass(frozen=True)
class RunPlan:
    """`backbone` is None with one of GOOD's models. `settings` is every value that can change a score, by name."""

    run: RunSettings
    method: type[Method]
    method_settings: Settings
    backbone: BackboneSettings | None
    settings: dict[str, Any]

    @classmethod
    def read(cls, tree: Tree, assignments: dict[str, Any]) -> RunPlan:
        """`assignments` beat `ood_param` and `extra_param`, which beat the names under `settings`."""
        algorithm, model, train = tree["ood"]["ood_alg"], tree["model"], tree["train"]
        _check_registered(tree)
        _Schedule(**{name: train[name] for name in _Schedule.model_fields})
        method = METHODS.get(algorithm, Method)
        named = tree["settings"] | (_positional(method, tree["ood"]) if algorithm in METHODS else {}) | assignments
        backbone_names = sorted(_NAMED_BACKBONE) if model["model_name"] in MODELS else []
        known = [*RunSettings.model_fields, *method.settings_type.model_fields, *backbone_names]
        for name in named:
            if name not in known:
                raise unknown_name(f"{algorithm} setting", str(name), known)

        def build(kind: type[Settings], **fixed: Any) -> Any:
            return kind(**{name: value for name, value in named.items() if name in kind.model_fields} | fixed)

        run = build(RunSettings)
        method_settings = _leave_epochs_to_select(build(method.settings_type), train["max_epoch"], assignments)
        backbone = None
        settings = _flatten(tree) | run.model_dump() | method_settings.model_dump()
        if backbone_names:
            sizes = {"layers": model["model_layer"], "width": model["dim_hidden"], "dropout": model["dropout_rate"]}
            backbone = build(
                BackboneSettings, encoder=MODELS[model["model_name"]], readout=model["global_pool"], **sizes
            )
            settings |= dict(backbone.model_dump(include=_NAMED_BACKBONE).items() - IMPLIED_SETTINGS.items())
        elif model["global_pool"] not in ("mean", "max"):  # GOOD takes any other word to mean max
            raise InputError(f"GOOD's models offer mean and max for global_pool, not '{model['global_pool']}'")
        if algorithm in METHODS:  # their values are in the named settings
            del settings["ood_param"], settings["extra_param"]
        return cls(run, method, method_settings, backbone, _canonical(settings))

    @property
    def named(self) -> dict[str, Any]:
        """The values that a config holds under `settings`."""
        backbone = self.backbone.model_dump(include=_NAMED_BACKBONE) if self.backbone else {}
        return self.method_settings.model_dump() | self.run.model_dump() | backbone

    def folder(self, tree: Tree, good_version: str) -> Path:
        """Relative to the checkpoint or log root. Two runs get the same one only if they would compute the same."""
        dataset = tree["dataset"]
        digest = hashlib.sha256(json.dumps([self.settings, dataset["dataset_root"], good_version]).encode()).hexdigest()
        return Path(
            f"round{tree['exp_round']}" if tree["exp_round"] else f"seed{tree['random_seed']}",
            f"{dataset['dataset_name']}_{dataset['domain']}_{dataset['shift_type']}",
            f"{tree['ood']['ood_alg']}_{digest[:10]}",
            str(tree["save_tag"] or ""),
        )


def _check_registered(tree: Tree) -> None:
    algorithm, model = tree["ood"]["ood_alg"], tree["model"]["model_name"]
    for section, key in (
        ("dataset", "dataset_name"),
        ("dataset", "domain"),
        ("ood", "ood_alg"),
        ("model", "model_name"),
    ):
        if not isinstance(tree[section][key], str):
            raise InputError(f"the config must name {section}.{key}")
    if algorithm in _GRAPH_LEVEL_ONLY and model == f"{algorithm}GCN" and model not in register.models:
        raise InputError(f"GOOD's {algorithm} handles graph-level tasks only, and this config is node-level")
    if algorithm in _NEWER_ALGORITHMS and algorithm not in register.ood_algs:
        raise InputError(f"{algorithm} is not in GOOD 0.1.0: put a checkout of GOOD 1.1.1 on PYTHONPATH")
    for kind, name, registry in (
        ("algorithm", algorithm, register.ood_algs),
        ("model", model, register.models),
        ("data set", tree["dataset"]["dataset_name"], register.datasets),
    ):
        if name not in registry:
            raise unknown_name(kind, name, registry)
    if algorithm in _NEED_OOD_PARAM and not isinstance(tree["ood"]["ood_param"], int | float):
        raise InputError(f"{algorithm} needs its weight: give --ood_param")
    if algorithm in METHODS and model not in MODELS:
        raise InputError(f"{algorithm} needs one of the models {', '.join(MODELS)}, not {model}")
    if algorithm in _NEED_THEIR_OWN_MODEL and model in MODELS:
        raise InputError(f"{algorithm} needs its own model from GOOD, not {model}")


def _positional(method: type[Method], ood: Tree) -> dict[str, Any]:
    """Name GOOD's positional values. A choice travels as its index, since GOOD 1.1.1 evaluates the words."""
    if not isinstance(ood["extra_param"], list | None):
        raise InputError("extra_param must be a list of numbers; named values go under 'settings'")
    first = None if ood["ood_param"] == -1 else ood["ood_param"]  # GOOD writes -1 for "none"
    values = [first, *(ood["extra_param"] or [])]
    if any(value is not None for value in values[len(method.positional) :]):
        order = ", ".join(method.positional) or "nothing"
        raise InputError(f"too many values in ood_param and extra_param: for {method.name} they carry {order}")
    named = {name: value for name, value in zip(method.positional, values, strict=False) if value is not None}
    for name, value in named.items():
        choices = get_args(method.settings_type.model_fields[name].annotation)
        if value in range(len(choices)):
            named[name] = choices[int(value)]
    return named


def _leave_epochs_to_select(settings: Settings, max_epoch: int, assignments: dict[str, Any]) -> Settings:
    pretraining = getattr(settings, "pretrain_epochs", 0)
    if pretraining < max_epoch:
        return settings
    if "pretrain_epochs" in assignments:
        raise InputError(f"pretrain_epochs={pretraining} leaves none of max_epoch={max_epoch} epochs to select from")
    _warn_once(f"pretrain_epochs is cut from {pretraining} to {max_epoch // 2}, to fit max_epoch={max_epoch}")
    return settings.model_copy(update={"pretrain_epochs": max_epoch // 2})


def _flatten(tree: Tree) -> dict[str, Any]:
    flat = {key: value for key, value in tree.items() if key not in (*SECTIONS, "settings")}
    for section in SECTIONS:
        flat |= {f"{section}.{key}" if key in flat else key: value for key, value in tree[section].items()}
    return {key: value for key, value in flat.items() if key not in _INCIDENTAL}


def _canonical(settings: dict[str, Any]) -> dict[str, Any]:
    """As JSON would store it, sorted, and with 10.0 written as 10, so that equal values hash alike."""
    text = json.dumps(settings, sort_keys=True, default=str)
    return json.loads(
        text, parse_float=lambda number: int(float(number)) if float(number).is_integer() else float(number)
    )
