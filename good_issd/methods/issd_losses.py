"""iSSD's two penalties, each as the paper prints it and as its authors' code computes it.

Shapes: mask A, probabilities p and graph_of_edge are [E], over directed edges. Each function returns a scalar.
"""

import torch
from torch import Tensor

from good_issd.graphs.segments import lowest_percent, segment_sizes, segment_sum


def printed_budget_loss(mask: Tensor, graph_of_edge: Tensor, num_graphs: int, budget: float) -> Tensor:
    """Equation 7: L_e = mean over graphs of (Σ A / |E| − η)². Graphs without edges are left out."""
    edges = segment_sizes(graph_of_edge, num_graphs)
    kept = segment_sum(mask, graph_of_edge, num_graphs) / edges.clamp(min=1)
    return _mean_where((kept - budget).square(), edges > 0)


def printed_diversity_loss(probabilities: Tensor, graph_of_edge: Tensor, num_graphs: int, percent: float) -> Tensor:
    """Equation 10: L_div = mean over graphs of the mean over S of |p − 1/|S||.

    S is a graph's ⌊K% · |E|⌋ edges of lowest p. Graphs whose S is empty are left out.
    """
    spurious = lowest_percent(probabilities.detach(), graph_of_edge, num_graphs, percent).to(probabilities.dtype)
    sizes = segment_sum(spurious, graph_of_edge, num_graphs)
    uniform = 1 / sizes.clamp(min=1)
    distances = segment_sum((probabilities - uniform[graph_of_edge]).abs() * spurious, graph_of_edge, num_graphs)
    return _mean_where(distances * uniform, sizes > 0)


def released_budget_loss(mask: Tensor, budget: float) -> Tensor:
    """L_e = 4 (r − η) if the batch's kept fraction r is above η, else η − r."""
    if not len(mask):
        return mask.sum()
    excess = mask.mean() - budget
    return torch.maximum(4 * excess, -excess)


def released_diversity_loss(probabilities: Tensor, percent: float) -> Tensor:
    """L_div = ½ Σ over S of |p − 1/|S||, where S is the batch's ⌊K% · |E|⌋ edges of lowest p."""
    size = int(len(probabilities) * percent / 100)
    spurious = probabilities.topk(size, largest=False, sorted=False).values
    return (spurious - 1 / max(size, 1)).abs().sum() / 2


def _mean_where(values: Tensor, counted: Tensor) -> Tensor:
    return (values * counted).sum() / counted.sum().clamp(min=1)
