"""iSSD and LiSA for GOOD, the graph out-of-distribution benchmark.

Importing this package is cheap: torch and GOOD load only when a function below needs them.
"""

from __future__ import annotations

from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from good_issd.runs.trained import TrainedModel

__version__ = "0.1.0"
__all__ = ["activate", "load"]


def activate() -> None:
    """Find GOOD, mend it for today's libraries and register this plugin with it. Safe to call repeatedly."""
    import_module("good_issd.host.activation").activate()


def load(run_dir: str | PathLike[str]) -> TrainedModel:
    """Load the model that a run selected on OOD validation. Needs neither GOOD nor the training data."""
    return import_module("good_issd.runs.trained").load(run_dir)
