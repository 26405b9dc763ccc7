"""Score Spurious-Motif runs on medium bases, in none of its splits: python benchmarks/development_sizes.py RUN...

Its validation bases are as small as the training ones, so they cannot tell whether a recipe survives larger bases.
Use these, and not the test set. Each graph has one motif.
"""

import sys

import networkx as nx
import numpy as np
import torch
from development_scores import print_accuracies
from torch_geometric.data import Data

from good_issd.datasets.spurious_motif import with_motifs

GRAPHS = 600
stream = np.random.RandomState(1)
BASES = {
    "tree": lambda: nx.full_rary_tree(stream.randint(2, 4), stream.randint(45, 60)),
    "ladder": lambda: nx.ladder_graph(stream.randint(18, 26)),
    "wheel": lambda: nx.wheel_graph(stream.randint(35, 46)),
}


def with_motif(base: nx.Graph, label: int) -> Data:
    arrays = with_motifs(base, label, 1, stream)
    return Data(x=torch.from_numpy(arrays["x"]), edge_index=torch.from_numpy(arrays["edge_index"]))


if __name__ == "__main__":
    print_accuracies(sys.argv[1:], BASES, with_motif, GRAPHS)
