"""Spurious-Motif (Wu et al., https://arxiv.org/abs/2201.12872), to CIGA's rules but with edges stored both ways."""

import re
from collections.abc import Iterator
from typing import Any

import networkx as nx
import numpy as np
from tqdm import tqdm

from good_issd.datasets.benchmark import DATA_SEED, Benchmark
from good_issd.errors import InputError
from good_issd.graphs.store import GraphStore
from good_issd.nn.card import DataCard

# Cycle, house and crane. Class k favours base k: tree, ladder and wheel.
MOTIFS = (
    ((0, 1), (1, 2), (2, 3), (3, 4), (4, 0)),
    ((1, 2), (2, 3), (3, 4), (4, 1), (0, 1), (0, 4)),
    ((1, 2), (2, 3), (3, 4), (4, 1), (0, 1), (0, 3)),
)
GRAPHS_PER_CLASS = {"train": 3000, "val": 1000, "test": 1000}


def parse_domain(domain: str) -> tuple[float, int]:
    """The bias and the number of motifs: bias90 is (0.9, 1) and bias40x2 is (0.4, 2)."""
    match = re.fullmatch(r"bias(\d+(?:\.\d+)?)(x2)?", domain)
    if not match or float(match[1]) > 100:
        raise InputError(
            f"SpuriousMotif's domain is a bias in percent, as in bias90, or bias90x2 for two motifs, not '{domain}'"
        )
    return float(match[1]) / 100, 2 if match[2] else 1


def build(domain: str) -> Iterator[tuple[str, Benchmark]]:
    bias, copies = parse_domain(domain)
    stream = np.random.RandomState(DATA_SEED)
    splits = {}
    for name, count in GRAPHS_PER_CLASS.items():
        labels = tqdm(stream.permutation(3 * count) % 3, desc=f"SpuriousMotif {name}", disable=None, leave=False)
        splits[name] = GraphStore.from_graphs([_graph(int(label), name, bias, copies, stream) for label in labels])
    card = DataCard(task="multiclass", metric="Accuracy", source="generated", class_names=("cycle", "house", "crane"))
    yield "concept", Benchmark(splits, card)


def _base(kind: int, label: int, split: str, copies: int, stream: np.random.RandomState) -> nx.Graph:
    large = split == "test"
    if kind == 1:
        return nx.ladder_graph(stream.randint(30, 50) if large else stream.randint(8, 12))
    if kind == 2:
        return nx.wheel_graph(stream.randint(60, 80) if large else stream.randint(15, 20))
    # CIGA's shallow training trees for classes 1 and 2 are a further shortcut. Two motifs need two base nodes.
    shallow = split == "train" and label > 0
    height = stream.randint(3, 6) if large else stream.randint(copies - 1, 3) if shallow else 3
    return nx.balanced_tree(stream.randint(2, 4), height)


def _graph(label: int, split: str, bias: float, copies: int, stream: np.random.RandomState) -> dict[str, Any]:
    favoured = bias if split == "train" else 1 / 3
    kind = int(stream.choice(3, p=[favoured if base == label else (1 - favoured) / 2 for base in range(3)]))
    graph = with_motifs(_base(kind, label, split, copies, stream), label, copies, stream)
    return graph | {"env_id": np.array([kind], dtype=np.int64)}


def with_motifs(graph: nx.Graph, label: int, copies: int, stream: np.random.RandomState) -> dict[str, Any]:
    """Add the label's motifs and 5% of random edges to a base, in place, and draw its node features."""
    base_nodes = len(graph)
    for anchor in stream.choice(base_nodes, copies, replace=False):
        first = len(graph)
        graph.add_edges_from([(int(anchor), first), *((first + u, first + v) for u, v in MOTIFS[label])])
    for _ in range(int(0.05 * graph.number_of_edges())):
        u = v = 0
        while u == v or graph.has_edge(u, v):
            u, v = stream.randint(len(graph)), stream.randint(len(graph))
        if min(u, v) < base_nodes:
            graph.add_edge(u, v)
    edge_index = np.array(sorted((u, v) for u in graph for v in graph[u]), dtype=np.int64).T.copy()
    return {
        "x": stream.random_sample((len(graph), 4)).astype(np.float32),
        "edge_index": edge_index,
        "edge_gt": edge_index.min(axis=0) >= base_nodes,
        "y": np.array([label], dtype=np.int64),
    }
