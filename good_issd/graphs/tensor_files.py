"""Files of tensors and plain values, read without running anything that they contain."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch_geometric.data.data import Data, DataEdgeAttr, DataTensorAttr
from torch_geometric.data.storage import GlobalStorage

from good_issd.errors import InputError
from good_issd.files import atomic_path, check_format


def write_tensors(path: Path, content: dict[str, Any]) -> None:
    with atomic_path(path) as scratch, scratch.open("wb") as stream:
        torch.save(content, stream)


def read_tensors(path: Path, supported: int) -> dict[str, Any]:
    """Read one of our own files, of format version `supported` or older."""
    content = _load(path, str(path))
    check_format(content, path, supported)
    return content


def read_pyg_file(content: bytes, name: str) -> Any:
    """Read what `torch.save` wrote of PyG `Data` objects, tensors and NumPy scalars."""
    with pyg_objects_allowed():
        return _load(io.BytesIO(content), name)


@contextmanager
def pyg_objects_allowed() -> Iterator[None]:
    """Let `torch.load` rebuild PyG's containers and NumPy's scalars, and nothing else, inside the block."""
    scalar = np.float64(0).__reduce__()[0]
    dtypes = {type(np.dtype(code)) for code in "?bBhilqefd"}
    wanted: list[Any] = [Data, DataEdgeAttr, DataTensorAttr, GlobalStorage, np.dtype, *dtypes]
    wanted += [(scalar, f"numpy.{core}.multiarray.scalar") for core in ("core", "_core")]
    # Leaving the block removes what it added, so what the user had allowed must not be added again.
    already = torch.serialization.get_safe_globals()
    with torch.serialization.safe_globals([item for item in wanted if item not in already]):
        yield


def _load(source: Path | io.BytesIO, name: str) -> Any:
    try:
        return torch.load(source, map_location="cpu", weights_only=True)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or error}") from error
    except Exception as error:  # a damaged file fails in many ways, depending on where the damage is
        raise InputError(f"{name} is damaged, cut short, or holds objects that are not safe to load") from error
