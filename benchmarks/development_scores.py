"""What the development-shift scripts share: scoring finished runs on generated graphs of three classes."""

import json
from collections.abc import Callable, Mapping

import networkx as nx
import torch
from torch_geometric.data import Data

import good_issd


def print_accuracies(
    folders: list[str],
    bases: Mapping[str, Callable[[], nx.Graph]],
    with_motif: Callable[[nx.Graph, int], Data],
    count: int,
) -> None:
    """As JSON: for each base type, each run's accuracy on the same `count` graphs."""
    labels = torch.arange(count) % 3
    shifts = {name: [with_motif(base(), label) for label in labels.tolist()] for name, base in bases.items()}
    models = [good_issd.load(folder) for folder in folders]
    accuracies = {
        name: [round((model.predict(graphs).argmax(1) == labels).float().mean().item(), 4) for model in models]
        for name, graphs in shifts.items()
    }
    print(json.dumps({"format_version": 1, "accuracy": accuracies}))
