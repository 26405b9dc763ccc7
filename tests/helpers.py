"""Small graphs, models and files for the tests."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from hypothesis import strategies as st
from torch_geometric.data import Batch, Data

from good_issd.methods import BackboneSettings, TaskSpec

ROOT = Path(__file__).parents[1]
SHARED = Path(os.environ.get("GOOD_ISSD_TEST_DATA", ROOT.parent / "shared" / "data"))
needs_data = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the public data sets: set GOOD_ISSD_TEST_DATA")

TASKS = {
    "constant": TaskSpec(node_features=1, outputs=3),
    "real": TaskSpec(node_features=3, edge_features=2, outputs=3),
    "coded": TaskSpec(node_features=2, edge_features=2, node_categories=(2, 3), edge_categories=(2, 2), outputs=3),
}
AWKWARD_EDGES = {
    "no edges": (3, []),
    "one node": (1, []),
    "self-loops": (2, [(0, 0), (0, 1), (1, 0), (1, 1)]),
    "repeated edges": (2, [(0, 1), (1, 0)] * 4),
    "one-way edges": (3, [(0, 1), (1, 2)]),
}


def graph(kind, nodes, edges, label=0):
    edge_index = torch.tensor(edges, dtype=torch.long).reshape(-1, 2).T.contiguous()
    data = Data(x=torch.ones(nodes, 1, dtype=torch.double), edge_index=edge_index, y=torch.tensor([label]))
    if kind == "real":
        data.x, data.edge_attr = torch.randn(nodes, 3).double(), torch.randn(len(edges), 2).double()
    if kind == "coded":
        data.x = (torch.rand(nodes, 2) < 0.1).long() * torch.tensor([1, 2])
        data.edge_attr = (torch.rand(len(edges), 2) < 0.05).long()
    return data


def both_ways(edges):
    return [edge for u, v in edges for edge in ((u, v), (v, u))]


def ordinary_graphs(kind, count=8):
    """Paths with a chord: repetitive enough for the selector to condense them."""
    sizes = [5 + n % 4 for n in range(count)]
    paths = [both_ways([*((u, u + 1) for u in range(size - 1)), (0, 2 + n % 3)]) for n, size in enumerate(sizes)]
    return [graph(kind, size, edges, n % 3) for n, (size, edges) in enumerate(zip(sizes, paths, strict=True))]


def mixed_batch(kind):
    return Batch.from_data_list(
        [*ordinary_graphs(kind, 5) * 2, *(graph(kind, *shape) for shape in AWKWARD_EDGES.values())]
    )


@st.composite
def edge_lists(draw):
    nodes = draw(st.integers(1, 7))
    node = st.integers(0, nodes - 1)
    return nodes, draw(st.lists(st.tuples(node, node), max_size=14))


def small(method, kind, settings=None, **backbone):
    """A double-precision model whose normalisations and ε are not at their initial values."""
    model = method(TASKS[kind], BackboneSettings(**{"width": 8, "layers": 2, **backbone}), settings).double()
    with torch.no_grad():
        for name, tensor in model.state_dict().items():
            if ("norm" in name and tensor.is_floating_point()) or "epsilon" in name:
                tensor.add_(torch.rand_like(tensor) * 0.3)
    return model


def run_python(*arguments, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
