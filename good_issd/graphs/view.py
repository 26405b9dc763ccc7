"""What the networks read from a batch, with each sparse pattern built once and shared by all layers."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor
from torch_geometric.data import Batch, Data

from good_issd.graphs.sparse import Pattern


@dataclass(frozen=True, eq=False)
class Graphs:
    """A batch of N nodes and E directed edges. Messages flow from edge_index[0] to edge_index[1].

    Shapes: x [N, features], edge_index [2, E], edge_attr [E, features], graph_of_node [N], walks [N, steps].
    `multiplicity` [N] says how many nodes each node stands for, in a condensed batch.
    """

    x: Tensor
    edge_index: Tensor
    edge_attr: Tensor | None
    graph_of_node: Tensor
    num_graphs: int
    walks: Tensor | None = None
    multiplicity: Tensor | None = None

    @classmethod
    def of(cls, data: Data) -> Graphs:
        """View a PyG batch, or a single graph."""
        if data.batch is None:
            graph_of_node, num_graphs = data.edge_index.new_zeros(len(data.x)), 1
        else:
            graph_of_node = data.batch
            num_graphs = data.num_graphs if isinstance(data, Batch) else int(data.batch.max()) + 1
        edge_attr = None if data.edge_attr is None else _as_matrix(data.edge_attr)
        return cls(_as_matrix(data.x), data.edge_index, edge_attr, graph_of_node, num_graphs, data.get("walks"))

    @property
    def num_nodes(self) -> int:
        return len(self.x)

    @property
    def num_edges(self) -> int:
        return self.edge_index.shape[1]

    @cached_property
    def graph_of_edge(self) -> Tensor:
        return self.graph_of_node.index_select(0, self.edge_index[0])

    @cached_property
    def adjacency(self) -> Pattern:
        """[N, N]: sums, for each node, the sources of its incoming edges."""
        return Pattern(self.edge_index[1], self.edge_index[0], self.num_nodes, self.num_nodes)

    @cached_property
    def sources(self) -> Pattern:
        """[E, N]: copies each edge's source node."""
        return Pattern(self._count_to(self.num_edges), self.edge_index[0], self.num_edges, self.num_nodes)

    @cached_property
    def incoming(self) -> Pattern:
        """[N, E]: sums each node's incoming edges."""
        return Pattern(self.edge_index[1], self._count_to(self.num_edges), self.num_nodes, self.num_edges)

    @cached_property
    def ends(self) -> Pattern:
        """[E, 2N]: adds row 2u to row 2v + 1 for each edge u → v."""
        rows = torch.cat([2 * self.edge_index[0], 2 * self.edge_index[1] + 1])
        return Pattern(self._count_to(self.num_edges).repeat(2), rows, self.num_edges, 2 * self.num_nodes)

    @cached_property
    def members(self) -> Pattern:
        """[graphs, N]: sums each graph's nodes."""
        return Pattern(self.graph_of_node, self._count_to(self.num_nodes), self.num_graphs, self.num_nodes)

    def _count_to(self, size: int) -> Tensor:
        return torch.arange(size, device=self.edge_index.device)


def _as_matrix(features: Tensor) -> Tensor:
    return features.unsqueeze(1) if features.dim() == 1 else features
