"""GOOD's command line, with `--set`, booleans that can be false, and no `eval`."""

import re
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any, get_type_hints

from GOOD.utils import args as good_args

from good_issd.errors import InputError, unknown_name
from good_issd.host.config_files import parse_value, resolve_config

_stock_parser = good_args.args_parser
# GOOD parses these and then overwrites them.
_DERIVED = {"log_path", "test_ckpt", "id_test_ckpt", "tensorboard_logdir", "ctn_epoch", "epoch", "alpha"}
_DERIVED |= {"dim_node", "dim_edge", "num_classes", "num_envs", "dataset_type"}


@cache
def good_flags() -> dict[str, Any]:
    """Each flag's type, read from GOOD's parsers so that flags added to a checkout count too."""
    flags: dict[str, Any] = {"extra_param": list, "clean_save": bool}
    sections = get_type_hints(good_args.CommonArgs)
    for name, kind in sections.items():
        flags |= get_type_hints(kind) if isinstance(kind, type) and issubclass(kind, good_args.Tap) else {name: kind}
    return flags


def group_flags(argv: Sequence[str]) -> list[tuple[str, list[str]]]:
    """Pair each `--flag` or `--flag=value` with the words after it. Words before any flag get the name ""."""
    groups: list[tuple[str, list[str]]] = [("", [])]
    for word in argv:
        if flag := re.fullmatch(r"--([^=]+)(?:=(.*))?", word, re.DOTALL):
            groups.append((flag[1], [] if flag[2] is None else [flag[2]]))
        else:
            groups[-1][1].append(word)
    return [(name, words) for name, words in groups if name or words]


def check_flags(argv: Sequence[str]) -> None:
    """Refuse what GOOD would drop without a word."""
    groups = group_flags(argv)
    for name, words in groups:
        if not name:
            raise InputError(f"'{words[0]}' belongs to no flag. Name a config with --config_path")
        if name != "set" and name not in good_flags():
            raise unknown_name("flag", f"--{name}", [f"--{known}" for known in (*good_flags(), "set")])
        if len(words) > 1 and good_flags().get(name) in (int, float, str, bool):
            raise InputError(f"--{name} takes one value, not {len(words)}: {' '.join(words)}")
    given = {name for name, _ in groups}
    given |= {word.partition("=")[0] for name, words in groups if name == "set" for word in words}
    if ignored := given & _DERIVED:
        raise InputError(f"'{min(ignored)}' cannot be set, because GOOD works its value out")
    if {"exp_round", "random_seed"} <= given:
        raise InputError("--exp_round sets the seed, so it cannot be given with --random_seed")


def args_parser(argv: Sequence[str] | None = None) -> Any:
    """GOOD's parsed arguments, plus `assignments`: the names and values given to --set."""
    stock: list[str] = []
    ours: dict[str, Any] = {}
    assignments: dict[str, Any] = {}
    for name, words in group_flags(sys.argv[1:] if argv is None else argv):
        if name == "set":
            assignments |= dict(map(_assignment, words or [""]))
        elif name == "extra_param":
            ours[name] = [parse_value(word) for word in words]
        elif good_flags().get(name) is bool:
            ours[name] = _boolean(name, words)
        elif name == "config_path" and words:
            stock += ["--config_path", str(resolve_config(words[0]))]
        elif name:
            stock += [f"--{name}={words[0]}"] if len(words) == 1 else [f"--{name}", *words]
    if "--config_path" not in stock:
        raise InputError("name a config, as in --config_path GOOD_configs/GOODMotif/basis/covariate/iSSD.yaml")
    args = _stock_parser(stock)
    for name, value in ours.items():
        sections = (args.train, args.dataset, args.model, args.ood)
        if owner := next((section for section in (*sections, args) if hasattr(section, name)), None):
            setattr(owner, name, value)
        else:  # 0.1.0 lacks the flag
            assignments = {name: value} | assignments
    args.assignments = assignments
    return args


def _assignment(word: str) -> tuple[str, Any]:
    name, _, value = word.partition("=")
    if not name or not value:
        raise InputError(f"--set takes NAME=VALUE, as in --set edge_budget=0.75, not '{word}'")
    return name, parse_value(value)


def _boolean(name: str, words: list[str]) -> bool:
    value = parse_value(words[0]) if words else True
    if value not in (True, False):
        raise InputError(f"--{name} takes true or false, not '{words[0]}'")
    return bool(value)
