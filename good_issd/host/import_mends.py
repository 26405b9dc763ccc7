"""Stand-ins that let GOOD be imported. They exist only during the import, and only for what is missing."""

import importlib.util
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, NoReturn

import numpy as np
from torch import Tensor
from torch_geometric.typing import SparseTensor  # PyG must look for torch_sparse before it is stood in for

from good_issd.errors import InputError


def _needs(package: str, purpose: str) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise InputError(f"{purpose} needs the package {package}, which is not installed")

    return refuse


def _transpose(index: Tensor, value: Tensor, m: int, n: int, coalesced: bool = True) -> tuple[Tensor, Tensor]:
    """torch_sparse.transpose in the one form that GOOD calls it."""
    if coalesced:
        _needs("torch_sparse", "a coalesced transpose")()
    return index.flip(0), value


_STAND_INS: dict[str, dict[str, Any]] = {
    "torch_sparse": {
        "SparseTensor": SparseTensor,
        "transpose": _transpose,
        "matmul": _needs("torch_sparse", "a SparseTensor"),
    },
    "dig.xgraph.dataset": {"SentiGraphDataset": _needs("dive-into-graphs", "generating GOOD-SST2 or GOOD-Twitter")},
    "ogb.nodeproppred": {"PygNodePropPredDataset": _needs("ogb", "generating GOOD-Arxiv")},
    "pynvml": {},
    "distutils.dir_util": {"copy_tree": lambda source, target: shutil.copytree(source, target, dirs_exist_ok=True)},
}


@contextmanager
def missing_packages_stood_in() -> Iterator[list[str]]:
    """Without this, importing GOOD fails on packages that it imports at the top but seldom uses. Yields their names."""
    missing = [name for name in _STAND_INS if not importlib.util.find_spec(name.partition(".")[0])]
    added = []
    for name in missing:
        parts = name.split(".")
        for depth in range(1, len(parts) + 1):
            module = sys.modules[".".join(parts[:depth])] = ModuleType(".".join(parts[:depth]))
            added.append(module.__name__)
            if depth > 1:
                setattr(sys.modules[".".join(parts[: depth - 1])], parts[depth - 1], module)
        vars(module).update(_STAND_INS[name])
    try:
        yield [name.partition(".")[0] for name in missing]
    finally:
        for name in added:
            del sys.modules[name]


@contextmanager
def numpy_float_restored() -> Iterator[None]:
    """Without this, 0.1.0's evaluation module fails on the annotation np.float."""
    vars(np)["float"] = float
    try:
        yield
    finally:
        del vars(np)["float"]
