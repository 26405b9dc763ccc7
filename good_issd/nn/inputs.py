"""Turn node and edge features into what the first layer reads."""

from itertools import accumulate

import torch
from torch import Tensor, nn

from good_issd.graphs.sparse import Pattern
from good_issd.graphs.view import Graphs
from good_issd.nn.layers import xavier_linear
from good_issd.nn.spec import TaskSpec


def _first_rows(categories: tuple[int, ...]) -> Tensor:
    """Where each column's values start in a table shared by all columns."""
    return torch.tensor([0, *accumulate(categories[:-1])])


class NodeInputs(nn.Module):
    """The atom encoder, h_v = Σ_c table[c, x_vc], for integer columns; real features pass as they are.

    Real features are mapped linearly to the width if they exceed it, or if edge features are to be added to them.
    Shapes: x [N, node_features] → [N, self.outputs].
    """

    first_rows: Tensor

    def __init__(self, task: TaskSpec, width: int, walk_steps: int) -> None:
        super().__init__()
        self.walk_steps = walk_steps
        self.table = None
        real_features = walk_steps
        if task.node_categories:
            blocks = [nn.init.xavier_uniform_(torch.empty(size, width)) for size in task.node_categories]
            self.table = nn.Parameter(torch.cat(blocks))
            self.register_buffer("first_rows", _first_rows(task.node_categories), persistent=False)
        else:
            real_features += task.node_features
        mapped = task.node_categories or task.edge_features or real_features > width
        self.linear = xavier_linear(real_features, width) if real_features and mapped else None
        self.outputs = width if mapped else real_features

    def forward(self, graphs: Graphs, dtype: torch.dtype) -> Tensor:
        walks = [graphs.walks.to(dtype)] if self.walk_steps and graphs.walks is not None else []
        if self.table is None:
            real = torch.cat([graphs.x.to(dtype), *walks], dim=1) if walks else graphs.x.to(dtype)
            return real if self.linear is None else self.linear(real)
        nodes = torch.arange(graphs.num_nodes, device=graphs.x.device).repeat_interleave(graphs.x.shape[1])
        h = Pattern(nodes, (graphs.x + self.first_rows).flatten(), graphs.num_nodes, len(self.table)).times(self.table)
        return h if self.linear is None else h + self.linear(walks[0])


class EdgeInputs(nn.Module):
    """The bond encoder's input: integer columns as one multi-hot row, so that each layer's table is a linear map.

    Shapes: edge_attr [E, edge_features] → [E, self.outputs].
    """

    first_rows: Tensor

    def __init__(self, task: TaskSpec) -> None:
        super().__init__()
        self.categorical = bool(task.edge_categories)
        self.outputs = sum(task.edge_categories) if task.edge_categories else task.edge_features
        if task.edge_categories:
            self.register_buffer("first_rows", _first_rows(task.edge_categories), persistent=False)

    def forward(self, graphs: Graphs, dtype: torch.dtype) -> Tensor:
        if self.outputs and graphs.edge_attr is None:
            raise ValueError("the model was built for edge features, but the graphs have no edge_attr")
        if graphs.edge_attr is not None and not self.categorical:
            return graphs.edge_attr.to(dtype)
        hot = torch.zeros(graphs.num_edges, self.outputs, dtype=dtype, device=graphs.x.device)
        return hot if graphs.edge_attr is None else hot.scatter_(1, graphs.edge_attr + self.first_rows, 1.0)
