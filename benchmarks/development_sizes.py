"""Score Spurious-Motif runs on medium bases, in none of its splits: python benchmarks/development_sizes.py RUN...

Its validation bases are as small as the training ones, so they cannot tell whether a recipe survives larger bases.
Use these, and not the test set. Each graph has one motif.
"""

import json
import sys

import networkx as nx
import numpy as np
import torch
from torch_geometric.data import Data

import good_issd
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
    labels = torch.arange(GRAPHS) % 3
    shifts = {name: [with_motif(base(), label) for label in labels.tolist()] for name, base in BASES.items()}
    models = [good_issd.load(folder) for folder in sys.argv[1:]]
    accuracies = {
        name: [round((model.predict(graphs).argmax(1) == labels).float().mean().item(), 4) for model in models]
        for name, graphs in shifts.items()
    }
    print(json.dumps({"format_version": 1, "accuracy": accuracies}))
