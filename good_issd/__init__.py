"""iSSD and LiSA for GOOD, the graph out-of-distribution benchmark.

Importing this package is cheap: torch and GOOD load only when a function below needs them.
"""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from torch_geometric.data import Data

    from good_issd.runs.trained import TrainedModel

__version__ = "0.1.0"
__all__ = ["activate", "fit", "load"]


def activate() -> None:
    """Find GOOD, mend it for today's libraries and register this plugin with it. Safe to call repeatedly."""
    import_module("good_issd.host.activation").activate()


def load(run_dir: str | PathLike[str]) -> TrainedModel:
    """Load the model that a run selected on OOD validation. Needs neither GOOD nor the training data."""
    return import_module("good_issd.runs.trained").load(run_dir)


def fit(
    graphs: Sequence[Data],
    out: str | PathLike[str],
    split: str | Sequence[str] = "size",
    algorithm: str = "iSSD",
    label_type: Literal["class", "number"] | None = None,
    **settings: Any,
) -> TrainedModel:
    """Train on PyG graphs that each have a label `y`, save the run in `out`, and return its model.

    `split` is "size", "random", or each graph's "train", "val" or "test". `settings` are those of `goodtg --set`,
    such as max_epoch=30 or edge_budget=0.5.
    """
    activate()
    own, grid = import_module("good_issd.datasets.own"), import_module("good_issd.experiments.grid")
    flags = ["--set", *grid.assignments(settings)] if settings else []
    import_module("good_issd.experiments.fit").fit(
        lambda: own.from_graphs(graphs, split, label_type), Path(out), algorithm, flags
    )
    return load(out)
