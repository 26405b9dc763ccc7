"""How well edge scores find the invariant edges. Shapes: scores, truth and graph_of_edge are [E]."""

from torch import Tensor

from good_issd.graphs.segments import lowest_percent, segment_ranks, segment_sizes


def mean_ranks_from_top(scores: Tensor, graph_of_edge: Tensor, num_graphs: int) -> Tensor:
    """Each edge's place in its graph: near 0 for the highest score, near 1 for the lowest, ties shared."""
    sizes = segment_sizes(graph_of_edge, num_graphs)[graph_of_edge]
    # Ties are broken by position, forwards in one ranking and backwards in the other.
    forwards = segment_ranks(-scores, graph_of_edge, num_graphs)
    backwards = sizes - 1 - segment_ranks(scores, graph_of_edge, num_graphs)
    return ((forwards + backwards) / 2 + 0.5) / sizes


def invariant_edge_summary(scores: Tensor, truth: Tensor, graph_of_edge: Tensor, num_graphs: int) -> dict[str, float]:
    """The invariant edges' mean probability and mean rank: Figures 3 and 4 of the iSSD paper."""
    ranks = mean_ranks_from_top(scores, graph_of_edge, num_graphs)
    return {"probability": scores[truth].mean().item(), "rank": ranks[truth].mean().item()}


def spurious_precision_recall(
    scores: Tensor, truth: Tensor, graph_of_edge: Tensor, num_graphs: int, percent: float
) -> tuple[float, float]:
    """Of each graph's lowest K% of edges, the share that is spurious, and the share of all spurious edges."""
    lowest = lowest_percent(scores, graph_of_edge, num_graphs, percent)
    found = (lowest & ~truth).sum()
    return (found / lowest.sum()).item(), (found / (~truth).sum()).item()
