"""GOOD-Motif (Gui et al., https://arxiv.org/abs/2206.08452), graph for graph as GOOD's generator draws it.

GOOD spends its time building a networkx graph for each sample and converting it. Here each combination of base and
motif is laid out once, and a sample only adds its random edges. The random numbers are drawn in GOOD's order.
"""

import random
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import networkx as nx
import numpy as np
from tqdm import tqdm

from good_issd.graphs.store import GraphStore

BASES = ("wheel", "tree", "ladder", "star", "path")
# House, cycle and crane. The order of the edges decides the order of edge_index.
MOTIFS = (
    ((1, 2), (4, 3), (3, 2), (4, 1), (0, 1), (0, 4)),
    ((0, 1), (1, 2), (3, 2), (0, 4), (4, 3)),
    ((1, 2), (2, 3), (4, 3), (1, 4), (0, 1), (0, 3)),
)
_MOTIF_NODES = 5
_COVARIATE_WIDTHS = (6, 10, 15, 30, 70)
_CONCEPT_WIDTHS = (10, 40, 70)
_TRAINING_BIASES = (0.99, 0.97, 0.95)

Graph = dict[str, Any]
Splits = dict[str, list[Graph]]


def generate(domain: str, seed: int, total: int = 30_000) -> Iterator[tuple[str, dict[str, GraphStore]]]:
    """Yield each shift with its splits of `total` graphs. The shifts share one random stream, so they come together."""
    with tqdm(total=3 * total, desc=f"GOODMotif {domain}", disable=None, leave=False) as progress:
        sampler = MotifSampler(domain, seed, total, progress.update)
        for shift, draw in (
            ("no_shift", sampler.no_shift),
            ("covariate", sampler.covariate),
            ("concept", sampler.concept),
        ):
            yield shift, {name: GraphStore.from_graphs(graphs) for name, graphs in draw().items()}


@cache
def _layout(base: str, width: int, motif: int) -> tuple[tuple[tuple[int, ...], ...], frozenset[int]]:
    """Each node's neighbours before the motif is attached, and the nodes that a noise edge may touch."""
    if base == "tree":
        graph = nx.balanced_tree(2, max(width.bit_length() - 2, 1))
    else:
        graph = getattr(nx, f"{base}_graph")(width)
    size = len(graph)
    noisy = {"star": range(1), "path": range(1, size - 1)}.get(base, range(size))
    shape = nx.empty_graph(_MOTIF_NODES)
    shape.add_edges_from(MOTIFS[motif])
    graph.add_nodes_from(range(size, size + _MOTIF_NODES))
    graph.add_edges_from((size + u, size + v) for u, v in shape.edges)
    return tuple(tuple(neighbours) for neighbours in graph.copy().adj.values()), frozenset(noisy)


class MotifSampler:
    def __init__(self, domain: str, seed: int, total: int, count_graph: Callable[[], object] = int) -> None:
        self.domain, self.total, self.count_graph = domain, total, count_graph
        self.python, self.numpy = random.Random(seed), np.random.RandomState(seed)

    def graph(self, base: int, width: int, motif: int, environment: int = -1) -> Graph:
        """A base with the motif joined at a random node, up to 5% noise edges, and a label redrawn one time in ten."""
        layout, noisy = _layout(BASES[base], width, motif)
        neighbours = [list(row) for row in layout]
        nodes = len(neighbours)
        base_nodes = nodes - _MOTIF_NODES
        anchor = int(self.numpy.permutation(base_nodes)[0])
        neighbours[anchor].append(base_nodes)
        neighbours[base_nodes].insert(0, anchor)
        for _ in range(int(sum(map(len, neighbours)) // 2 * 0.05)):
            u = v = 0
            while u == v or v in neighbours[u]:
                u, v = self.numpy.randint(nodes), self.numpy.randint(nodes)
            if u in noisy or v in noisy:
                neighbours[u].append(v)
                neighbours[v].append(u)
        sources = [u for u, row in enumerate(neighbours) for _ in row]
        edge_index = np.array([sources, [v for row in neighbours for v in row]], dtype=np.int64)
        label = self.python.randint(0, 2) if self.python.random() < 0.1 else motif
        numbers = np.array([[label], [environment], [base], [motif]], dtype=np.int64)
        self.count_graph()
        return {
            "x": np.ones((nodes, 1), dtype=np.float32),
            "edge_index": edge_index,
            "node_gt": (np.arange(nodes) >= base_nodes).astype(np.int64),
            "edge_gt": edge_index.min(axis=0) >= base_nodes,
            **dict(zip(("y", "env_id", "basis_id", "motif_id"), numbers, strict=True)),
        }

    def no_shift(self) -> Splits:
        graphs = [
            self.graph(self._any_base(), self._usual_width(), motif)
            for motif in range(3)
            for _ in range(self.total // 3)
        ]
        self.python.shuffle(graphs)
        train_end, val_end = int(len(graphs) * 0.6), int(len(graphs) * 0.8)
        size = train_end // 3
        groups = [*(graphs[n * size : (n + 1) * size] for n in range(3)), graphs[train_end:val_end], graphs[val_end:]]
        for environment, group in enumerate(groups):
            for graph in group:
                graph["env_id"][0] = environment
        return {"train": graphs[: 3 * size], "val": groups[3], "test": groups[4]}

    def covariate(self) -> Splits:
        """Train on environments 0 to 2 (bases or widths), validate on 3 and test on 4."""
        held_out = int(self.total * 0.1)
        train = [self._covariate_graph(None) for _ in range(int(self.total * 0.8))]
        val, test = ([self._covariate_graph(environment) for _ in range(held_out)] for environment in (3, 4))
        return self._with_id_splits(train, val, test, held_out)

    def concept(self) -> Splits:
        """The base or width follows the motif in 95 to 99% of training graphs, 30% of validation and none of test."""
        train = [
            self._concept_graph(bias, environment)
            for environment, bias in enumerate(_TRAINING_BIASES)
            for _ in range(int(self.total * 0.6) // 3)
        ]
        val, test = ([self._concept_graph(bias, -1) for _ in range(int(self.total * 0.2))] for bias in (0.3, 0.0))
        return self._with_id_splits(train, val, test, int(len(train) * 0.15))

    def _covariate_graph(self, environment: int | None) -> Graph:
        pick = self.python.randint
        if self.domain == "basis":
            motif = pick(0, 2)
            base = pick(0, 2) if environment is None else environment
            return self.graph(base, self._usual_width(), motif, base)
        band = pick(0, 2) if environment is None else environment
        base, motif = pick(0, 4), pick(0, 2)
        return self.graph(base, _COVARIATE_WIDTHS[band] + pick(-5, 5), motif, band)

    def _concept_graph(self, bias: float, environment: int) -> Graph:
        pick = self.python.randint
        if self.domain == "basis":
            motif, width = pick(0, 2), self._usual_width()
            return self.graph(motif if self.python.random() < bias else pick(0, 2), width, motif, environment)
        base, motif = self._any_base(), pick(0, 2)
        band = motif if self.python.random() < bias else pick(0, 2)
        return self.graph(base, _CONCEPT_WIDTHS[band] + pick(-5, 5), motif, environment)

    def _with_id_splits(self, train: list[Graph], val: list[Graph], test: list[Graph], size: int) -> Splits:
        self.python.shuffle(train)
        id_splits = {"id_val": train[-2 * size : -size], "id_test": train[-size:]}
        return {"train": train[: -2 * size], "val": val, "test": test, **id_splits}

    def _any_base(self) -> int:
        return int(self.numpy.choice(5, p=[0.2] * 5))

    def _usual_width(self) -> int:
        return 10 + int(self.numpy.randint(-5, 6))
