"""LiSA's subgraph generators. Each turns a batch into one environment."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from good_issd.graphs.view import Graphs

LOGIT_LIMIT = 10.0


class Environment(NamedTuple):
    """`logits` are those of the mask that the information loss sees. Shapes: edge_mask [E], node_mask [N]."""

    logits: Tensor
    edge_mask: Tensor
    node_mask: Tensor | None = None


class EdgeGenerator(nn.Module):
    """m_uv = σ(MLP([h_u, h_v])). The first layer is applied to nodes, as its two halves. Shape: h [N, width]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.halves = nn.Linear(width, 2 * width)
        self.output = nn.Linear(width, 1)

    def forward(self, h: Tensor, graphs: Graphs) -> Environment:
        hidden = graphs.ends.times(self.halves(h).view(2 * len(h), -1)).relu_()
        logits = self.output(hidden).squeeze(1)
        return Environment(logits, logits.sigmoid())


class NodeGenerator(nn.Module):
    """m_v = σ(MLP(h_v)) and m_uv = (m_u + m_v) / 2. Shape: h [N, width]."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mlp = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, h: Tensor, graphs: Graphs) -> Environment:
        logits = self.mlp(h).squeeze(1).clamp(-LOGIT_LIMIT, LOGIT_LIMIT)
        mask = logits.sigmoid()
        source, target = graphs.edge_index
        return Environment(logits, (mask.index_select(0, source) + mask.index_select(0, target)) / 2, mask)


class EdgeTable(nn.Module):
    """A free logit for each edge of one training graph. The mask keeps the top `share` of them, straight through."""

    def __init__(self, edges: int, share: float) -> None:
        super().__init__()
        self.logits = nn.Parameter(torch.rand(edges))
        self.kept = int(share * edges)

    def forward(self, h: Tensor | None, graphs: Graphs) -> Environment:
        if graphs.num_edges != len(self.logits):
            raise ValueError(
                "on a node-level task LiSA's masks belong to the whole training graph, and this is another"
            )
        logits = self.logits.clamp(-LOGIT_LIMIT, LOGIT_LIMIT)
        soft = logits.sigmoid()
        hard = torch.zeros_like(soft).index_fill_(0, logits.detach().topk(self.kept, sorted=False).indices, 1.0)
        return Environment(logits, hard + (soft - soft.detach()))
