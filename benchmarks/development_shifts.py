"""Score GOOD-Motif runs on bases that are in none of its splits: python benchmarks/development_shifts.py RUN_FOLDER...

Use these, and not the test set, to design a recipe. Their labels have no noise, so 1.0 is within reach.
"""

import random
import sys

import networkx as nx
import torch
from development_scores import print_accuracies
from torch_geometric.data import Data

from good_issd.datasets.motif import MOTIFS

GRAPHS = 900
stream = random.Random(1)


def random_tree() -> nx.Graph:
    nodes = stream.randint(5, 20)
    return nx.from_prufer_sequence([stream.randrange(nodes) for _ in range(nodes - 2)])


def spider() -> nx.Graph:
    graph = nx.empty_graph(1)
    for _ in range(3):
        nx.add_path(graph, [0, *range(len(graph), len(graph) + stream.randint(2, 6))])
    return graph


BASES = {
    "random tree": random_tree,
    "spider": spider,
    "ring": lambda: nx.cycle_graph(stream.randint(8, 18)),
    "grid": lambda: nx.convert_node_labels_to_integers(nx.grid_2d_graph(3, stream.randint(3, 6))),
}


def with_motif(graph: nx.Graph, label: int) -> Data:
    size = len(graph)
    graph.add_edges_from([(size, stream.randrange(size)), *((size + u, size + v) for u, v in MOTIFS[label])])
    noise = [(stream.randrange(size), stream.randrange(len(graph))) for _ in range(graph.number_of_edges() // 20)]
    graph.add_edges_from((u, v) for u, v in noise if u != v)
    return Data(x=torch.ones(len(graph), 1), edge_index=torch.tensor(list(graph.to_directed().edges)).T)


if __name__ == "__main__":
    print_accuracies(sys.argv[1:], BASES, with_motif, GRAPHS)
