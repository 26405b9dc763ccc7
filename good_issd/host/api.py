"""The parts of GOOD whose place depends on its version, under one name each."""

from importlib import import_module
from typing import Any

from good_issd.host.locate import good_version

HAS_LAUNCHERS = good_version() != "0.1.0"

entry: Any = import_module("GOOD.kernel.main" if HAS_LAUNCHERS else "GOOD.kernel.pipeline")
"""The module with GOOD's `main` and `initialize_model_dataset`."""
Pipeline: Any = import_module(
    "GOOD.kernel.pipelines.basic_pipeline" if HAS_LAUNCHERS else "good_issd.host.legacy"
).Pipeline
