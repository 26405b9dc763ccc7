"""Graphs kept as concatenated tensors, from which batches are cut without any Python per graph."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch_geometric.data import Batch, Data, InMemoryDataset


class GraphStore(InMemoryDataset):
    """A PyG data set in PyG's own layout: attribute `key` of graph i is columns[key][slices[key][i]:slices[key][i+1]].

    `edge_index` is cut along its last dimension and numbers each graph's nodes from 0. A list holds one item a graph.
    """

    def __init__(self, columns: Mapping[str, Any], slices: Mapping[str, Tensor]) -> None:
        super().__init__()
        self.columns = dict(columns)
        self.slices = dict(slices)
        self._data = Data(**self.columns)

    @classmethod
    def from_graphs(cls, graphs: Sequence[Mapping[str, Any]]) -> GraphStore:
        """Concatenate graphs given as mappings from attribute name to NumPy array or text."""
        columns: dict[str, Any] = {}
        slices = {}
        for key, first in graphs[0].items():
            parts = [graph[key] for graph in graphs]
            if isinstance(first, str):
                columns[key], slices[key] = parts, torch.arange(len(parts) + 1)
            else:
                axis = _axis(key)
                columns[key] = torch.from_numpy(np.concatenate(parts, axis))
                slices[key] = torch.from_numpy(_pointer(np.array([part.shape[axis] for part in parts])))
        return cls(columns, slices)

    @classmethod
    def wrap(cls, dataset: Any) -> GraphStore | None:
        """Share the tensors of a PyG data set, or return None if only PyG's loader would batch it correctly."""
        if isinstance(dataset, cls):
            return dataset
        ordinary = (
            isinstance(dataset, InMemoryDataset)
            and type(dataset).get is InMemoryDataset.get
            and dataset.transform is None
            and dataset._indices is None
        )
        return cls.from_collated(dataset._data, dataset.slices) if ordinary else None

    @classmethod
    def from_collated(cls, data: Data, slices: Mapping[str, Tensor] | None) -> GraphStore | None:
        """Take the pair that `InMemoryDataset.collate` returns, unless an attribute needs its own batching rule."""
        if type(data) is not Data or slices is None or not {"x", "edge_index"} <= set(slices):
            return None
        for key in set(slices) - {"edge_index"}:
            if "index" in key or "batch" in key or key == "face" or not isinstance(data[key], Tensor | list):
                return None
        return cls({key: data[key] for key in slices}, slices)

    def len(self) -> int:
        return len(self.slices["x"]) - 1

    def sizes(self, key: str = "x") -> Tensor:
        """Each graph's number of rows of an attribute: by default, its number of nodes."""
        return self.slices[key].diff()

    def with_column(self, key: str, values: Tensor, like: str | None = None) -> GraphStore:
        """A store with one more attribute, cut like the attribute `like`, or else one row a graph."""
        pointer = self.slices[like] if like else torch.arange(len(self) + 1)
        return GraphStore({**self.columns, key: values}, {**self.slices, key: pointer})

    def subset(self, indices: Any) -> GraphStore:
        return GraphStore(*self._cut(np.asarray(indices, dtype=np.int64)))

    def batch(self, indices: Any) -> Batch:
        """The batch that PyG's DataLoader would collate from these graphs."""
        columns, slices = self._cut(np.asarray(indices, dtype=np.int64))
        node_pointer = slices["x"].numpy()
        count = len(node_pointer) - 1
        first_node = np.repeat(node_pointer[:-1], np.diff(slices["edge_index"].numpy()))
        columns["edge_index"] += torch.from_numpy(first_node)
        graph_of_node = torch.from_numpy(np.repeat(np.arange(count), np.diff(node_pointer)))
        batch = Batch(**columns, batch=graph_of_node, ptr=slices["x"])
        # What Batch.to_data_list reads.
        batch._num_graphs, batch._slice_dict = count, slices
        batch._inc_dict = dict.fromkeys(slices) | {"edge_index": slices["x"][:-1]}
        return batch

    def _cut(self, indices: NDArray[np.int64]) -> tuple[dict[str, Any], dict[str, Tensor]]:
        columns: dict[str, Any] = {}
        slices = {}
        for key, column in self.columns.items():
            starts = self.slices[key].numpy()[indices]
            sizes = self.slices[key].numpy()[indices + 1] - starts
            pointer = _pointer(sizes)
            rows = np.repeat(starts - pointer[:-1], sizes) + np.arange(pointer[-1])
            slices[key] = torch.from_numpy(pointer)
            if isinstance(column, list):
                columns[key] = [column[row] for row in rows.tolist()]
            else:
                columns[key] = column.index_select(_axis(key), torch.from_numpy(rows))
        return columns, slices


def _axis(key: str) -> int:
    return 1 if key == "edge_index" else 0


def _pointer(sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)
