"""A grid file: each name with the list of its values."""

import json
import logging
from collections.abc import Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from good_issd.errors import InputError
from good_issd.host.config_files import read_yaml, resolve_config

logger = logging.getLogger(__name__)
Grid = dict[str, list[Any]]
Cell = dict[str, Any]
MAX_CELLS = 10_000
_NOT_SWEPT = ("exp_round", "log_file")  # GOOD's sweep files list these too


def read_grids(path: str | Path, configs: Sequence[str]) -> dict[str, Grid]:
    """For each config, the names at the top level and those in a section named after it, such as `VREx:`."""
    content = read_yaml(resolve_config(path))
    names = {config: Path(config).stem for config in configs}
    for section in (
        name for name, values in content.items() if isinstance(values, dict) and name not in names.values()
    ):
        logger.warning("the section '%s' of %s is named after none of the configs, and is not used", section, path)
    grids = {config: _grid_of(content, name, path) for config, name in names.items()}
    if not any(grids.values()):
        raise InputError(f"{path} gives these configs nothing to sweep")
    return grids


def _grid_of(content: dict[str, Any], config_name: str, path: str | Path) -> Grid:
    section = content.get(config_name, {})
    grid = {name: values for name, values in content.items() if not isinstance(values, dict) and name not in _NOT_SWEPT}
    grid |= section if isinstance(section, dict) else {}
    for name, values in grid.items():
        if not isinstance(values, list) or not values:
            raise InputError(f"in {path}, '{name}' needs a list of values, as in {name}: [1, 2]")
    if "extra_param" in grid:  # as in GOOD: one list of values for each position
        positions = (values if isinstance(values, list) else [values] for values in grid["extra_param"])
        grid["extra_param"] = [list(values) for values in product(*positions)]
    return grid


def size(grid: Grid) -> int:
    return prod(map(len, grid.values()))


def cells(grid: Grid) -> list[Cell]:
    if size(grid) > MAX_CELLS:
        raise InputError(
            f"the grid has {size(grid):,} cells, above the limit of {MAX_CELLS:,}: search it with --trials"
        )
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def assignments(cell: Cell) -> list[str]:
    """The words that `--set` takes."""
    return [f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in cell.items()]
