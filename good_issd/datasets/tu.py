"""Graphs in the TU format (Morris et al., https://arxiv.org/abs/2007.08663), split by size."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.raw import RawFiles
from good_issd.datasets.splits import size_bands, split_store, train_on_small
from good_issd.errors import InputError
from good_issd.graphs.store import GraphStore
from good_issd.nn.card import DataCard

MAX_NODE_LABELS = 10_000


@dataclass(frozen=True)
class TuGraphs:
    """One of the public sets. `bands` are LiSA's largest training and validation sizes, where it gives them."""

    name: str
    graphs: int
    sha256: str | None
    bands: tuple[int, int] | None = None

    def build(self, domain: str, raw: RawFiles) -> Iterator[tuple[str, Benchmark]]:
        store, labels = read_tu(raw, self.name, with_attributes=False)
        sizes = store.sizes().tolist()
        records = zip(sizes, store.sizes("edge_index").tolist(), labels.astype(int).tolist(), strict=True)
        raw.verify(self.name, records, self.graphs, self.sha256)
        classes, y = np.unique(labels.astype(int), return_inverse=True)
        store = store.with_column("y", torch.tensor(y, dtype=torch.float).unsqueeze(1))
        split = size_bands(sizes, *self.bands) if self.bands else train_on_small(sizes, 0.5)
        card = DataCard(
            task="binary", metric="Accuracy", source=f"TUDataset {self.name}", class_names=tuple(map(str, classes))
        )
        yield "covariate", Benchmark(split_store(store, split, sizes), card)


def tu_name(raw: RawFiles) -> str:
    """The prefix of the one TU data set in a folder."""
    files = (PurePosixPath(member).name.removesuffix(".gz") for member in raw.names)
    names = sorted(
        {file.removesuffix("_A.txt") for file in files if file.endswith("_A.txt") and not file.startswith(".")}
    )
    if len(names) != 1:
        raise InputError(f"{raw.path} should hold one NAME_A.txt, as a TU data set does, and it holds {len(names)}")
    return names[0]


def read_tu(raw: RawFiles, name: str, with_attributes: bool) -> tuple[GraphStore, NDArray[np.float64]]:
    """The graphs and their labels. Features are the node attributes, if asked for, then the one-hot node labels."""

    def read(part: str, rows: int | None = None, dtype: type = np.int64) -> NDArray[Any]:
        values = raw.table(f"{name}_{part}.txt", header=None, dtype=dtype).to_numpy()
        if rows not in (None, len(values)) or not np.isfinite(values).all():
            raise InputError(
                f"{name}_{part}.txt is cut short or has gaps: it has {len(values):,} rows, against {rows or 0:,}"
            )
        return values

    graph_of_node = read("graph_indicator")[:, 0] - 1
    if graph_of_node[0] != 0 or not np.isin(np.diff(graph_of_node), (0, 1)).all():
        raise InputError(f"{name}_graph_indicator.txt must number the graphs 1, 2, 3, … in order")
    nodes, graphs = len(graph_of_node), int(graph_of_node[-1]) + 1
    edges = read("A") - 1
    if edges.shape[1] != 2 or edges.min() < 0 or edges.max() >= nodes or np.diff(graph_of_node[edges]).any():
        raise InputError(f"{name}_A.txt must list pairs of nodes from 1 to {nodes:,} that lie in the same graph")
    features = []
    if raw.find(f"{name}_node_labels.txt"):
        codes = read("node_labels", nodes)[:, 0]
        # Counting from 0 or 1 whatever occurs keeps the columns the same in another file of the same kind.
        codes = codes - min(codes.min(), 0)
        if codes.max() >= MAX_NODE_LABELS:
            raise InputError(f"{name}_node_labels.txt has labels above the limit of {MAX_NODE_LABELS:,}")
        features.append(codes[:, None] == np.arange(codes.max() + 1))
    if with_attributes and raw.find(f"{name}_node_attributes.txt"):
        features.insert(0, read("node_attributes", nodes, np.float64))
    x = np.concatenate(features or [np.ones((nodes, 1))], axis=1, dtype=np.float32)

    graph_of_edge = graph_of_node[edges[:, 0]]
    order = np.argsort(graph_of_edge, kind="stable")
    node_pointer, edge_pointer = (
        np.searchsorted(ids, np.arange(graphs + 1)) for ids in (graph_of_node, graph_of_edge[order])
    )
    edge_index = (edges - node_pointer[graph_of_edge, None])[order].T
    store = GraphStore(
        {"x": torch.tensor(x), "edge_index": torch.tensor(np.ascontiguousarray(edge_index))},
        {"x": torch.tensor(node_pointer), "edge_index": torch.tensor(edge_pointer)},
    )
    if raw.find(f"{name}_edge_gt.txt"):
        store = store.with_column("edge_gt", torch.tensor(read("edge_gt", len(edges))[order, 0] > 0), like="edge_index")
    return store, read("graph_labels", graphs, np.float64)[:, 0]


MUTAG = TuGraphs("MUTAG", 188, "ca3a8b03334a8d4a", bands=(15, 20))
DD = TuGraphs("DD", 1_178, None, bands=(200, 300))
PROTEINS = TuGraphs("PROTEINS", 1_113, "8a091ac4f4f0c771")
MUTAGENICITY = TuGraphs("Mutagenicity", 4_337, "9f0e5677ed0c2889")
