"""Merge the nodes and edges that a selector cannot tell apart, so that it computes each only once.

L layers of GIN give equal embeddings to nodes of equal colour after L rounds of Weisfeiler-Leman refinement.
Keeping one node of each colour, with the edges that enter it, therefore reproduces every embedding, provided that
batch normalisation counts each kept node as often as its colour occurs.
"""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from good_issd.graphs.view import Graphs

# Weighted normalisation costs more per node than the plain kind, so a small saving is not worth taking.
_WORTHWHILE_SHARE = 0.8


class Condensed(NamedTuple):
    """A batch reduced to C node colours and P unordered pairs of colours.

    Shapes: pairs [2, P], pair_of_edge [E]; nodes and multiplicity [C]; edges [E'] and edge_index [2, E'] are the edges
    that enter a kept node. The last four are None when every node is kept.
    """

    pairs: Tensor
    pair_of_edge: Tensor
    nodes: Tensor | None = None
    multiplicity: Tensor | None = None
    edges: Tensor | None = None
    edge_index: Tensor | None = None

    def reduce(self, graphs: Graphs) -> Graphs:
        if self.nodes is None or self.edge_index is None:
            return graphs
        return Graphs(
            x=graphs.x[self.nodes],
            edge_index=self.edge_index,
            edge_attr=None if graphs.edge_attr is None else graphs.edge_attr[self.edges],
            graph_of_node=graphs.graph_of_node[self.nodes],
            num_graphs=graphs.num_graphs,
            walks=None if graphs.walks is None else graphs.walks[self.nodes],
            multiplicity=self.multiplicity,
        )


def condense(graphs: Graphs, rounds: int | None) -> Condensed:
    """Condense for a GIN of `rounds` layers. With None, only the two directions of each edge are merged."""
    if rounds is not None:
        _, colour, multiplicity = _refine(graphs, rounds).unique(return_inverse=True, return_counts=True)
        if len(multiplicity) <= _WORTHWHILE_SHARE * graphs.num_nodes:
            every_node = torch.arange(graphs.num_nodes, device=colour.device)
            nodes = torch.empty_like(multiplicity).scatter_reduce_(0, colour, every_node, "amin", include_self=False)
            ends = colour.take(graphs.edge_index)
            edges = (nodes.take(ends[1]) == graphs.edge_index[1]).nonzero().squeeze(1)
            return Condensed(*_unordered_pairs(ends, len(nodes)), nodes, multiplicity, edges, ends[:, edges])
    return Condensed(*_unordered_pairs(graphs.edge_index, graphs.num_nodes))


def _unordered_pairs(ends: Tensor, size: int) -> tuple[Tensor, Tensor]:
    codes, pair_of_edge = (torch.minimum(*ends) * size + torch.maximum(*ends)).unique(return_inverse=True)
    return torch.stack([codes // size, codes % size]), pair_of_edge


def _refine(graphs: Graphs, rounds: int) -> Tensor:
    """Each node's colour as a 64-bit hash. Two of a batch's 10⁴ colours collide with probability about 10⁻¹²."""
    source, target = graphs.edge_index
    colour = _hash_rows(graphs.x)
    if graphs.walks is not None:
        colour = _scramble(colour) + _hash_rows(graphs.walks)
    edge_colour = 1 if graphs.edge_attr is None else _hash_rows(graphs.edge_attr) + 1
    for _ in range(rounds):
        messages = _scramble(colour.take(source) + edge_colour)
        colour = _scramble(colour.index_add(0, target, messages))
    return colour


def _hash_rows(rows: Tensor) -> Tensor:
    bits = rows.double().contiguous().view(torch.long) if rows.is_floating_point() else rows.long()
    column_salt = _scramble(torch.arange(1, rows.shape[1] + 1, device=rows.device))
    return _scramble(_scramble(bits + column_salt).sum(1))


def _scramble(words: Tensor) -> Tensor:
    """Xor-shift-multiply mixing; the products wrap around."""
    words = (words ^ (words >> 32)) * 0x2545F4914F6CDD1D
    words = (words ^ (words >> 29)) * 0x5851F42D4C957F2D
    return words ^ (words >> 32)
