"""Message-passing layers. An edge's mask scales its message, so a mask of 0 equals deleting the edge."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from good_issd.graphs.segments import segment_sum
from good_issd.graphs.view import Graphs
from good_issd.nn.fused import GINSum, WeightedNorm


class BatchNorm(nn.BatchNorm1d):
    """Batch normalisation in which row i counts `multiplicity[i]` times, and which accepts a single row."""

    running_mean: Tensor
    running_var: Tensor
    momentum: float

    def forward(self, input: Tensor, multiplicity: Tensor | None = None) -> Tensor:
        if self.training and multiplicity is not None:
            return self._weighted(input, multiplicity.to(input.dtype))
        use_batch = self.training and len(input) > 1
        held = use_batch and not self.track_running_stats
        mean, variance = (None, None) if held else (self.running_mean, self.running_var)
        return F.batch_norm(input, mean, variance, self.weight, self.bias, use_batch, self.momentum, self.eps)

    def _weighted(self, rows: Tensor, multiplicity: Tensor) -> Tensor:
        total = multiplicity.sum()
        normalised, mean, variance = WeightedNorm.apply(rows, self.weight, self.bias, multiplicity / total, self.eps)
        self.running_mean.lerp_(mean, self.momentum)
        self.running_var.lerp_(variance * (total / (total - 1)), self.momentum)
        return normalised


def xavier_linear(inputs: int, outputs: int) -> nn.Linear:
    """A linear map without a bias, which the normalisation after it would cancel."""
    linear = nn.Linear(inputs, outputs, bias=False)
    nn.init.xavier_uniform_(linear.weight)
    return linear


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    if not training or rate == 0:
        return values
    # Several times faster on a CPU than F.dropout's Bernoulli sampler.
    return values * torch.rand_like(values).ge_(rate).div_(1 - rate)


class NodeMLP(nn.Module):
    """Linear(2·width) → BatchNorm → ReLU → Linear(width) → BatchNorm."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.widen, self.inner_norm = xavier_linear(inputs, 2 * width), BatchNorm(2 * width)
        self.narrow, self.outer_norm = xavier_linear(2 * width, width), BatchNorm(width)

    def forward(self, rows: Tensor, multiplicity: Tensor | None = None) -> Tensor:
        if not self.training:  # each normalisation is then an affine map, which folds into the product before it
            return _folded(self.narrow, self.outer_norm, _folded(self.widen, self.inner_norm, rows).relu_())
        hidden = self.inner_norm(self.widen(rows), multiplicity).relu_()
        return self.outer_norm(self.narrow(hidden), multiplicity)


def _folded(linear: nn.Linear, norm: BatchNorm, rows: Tensor) -> Tensor:
    scale = norm.weight * (norm.running_var + norm.eps).rsqrt()
    return F.linear(rows, linear.weight * scale.unsqueeze(1), norm.bias - norm.running_mean * scale)


class GINLayer(nn.Module):
    """h'_v = MLP((1 + ε) h_v + Σ_{u→v} m_uv · ReLU(h_u + W e_uv)), after Xu et al., https://arxiv.org/abs/1810.00826.

    With `raw_input` and no edge features the ReLU is left out, since it would erase negative input features.
    Shapes: h [N, inputs], edges e [E, edge_inputs], mask m [E] → [N, width].
    """

    def __init__(self, inputs: int, width: int, edge_inputs: int, raw_input: bool) -> None:
        super().__init__()
        self.raw_input = raw_input
        self.epsilon = nn.Parameter(torch.zeros(()))
        self.edge_embedding = xavier_linear(edge_inputs, inputs) if edge_inputs else None
        self.mlp = NodeMLP(inputs, width)

    def forward(self, h: Tensor, graphs: Graphs, edges: Tensor, mask: Tensor | None) -> Tensor:
        weight = None if self.edge_embedding is None else self.edge_embedding.weight
        sums = GINSum.apply(h, 1 + self.epsilon, mask, weight, edges, graphs, not self.raw_input)
        return self.mlp(sums, graphs.multiplicity)


class GCNLayer(nn.Module):
    """h'_v = BatchNorm(z_v / d_v + Σ_{u→v} m_uv · z_u / √(d_u d_v)), after Kipf and Welling, arXiv:1609.02907.

    z = Θ ReLU(h), or Θ h with `raw_input`, and d_v = 1 + Σ_{u→v} m_uv. With edge features the message z_u becomes
    ReLU(z_u + W e_uv). Shapes: as `GINLayer`.
    """

    def __init__(self, inputs: int, width: int, edge_inputs: int, raw_input: bool) -> None:
        super().__init__()
        self.raw_input = raw_input
        self.edge_embedding = xavier_linear(edge_inputs, width) if edge_inputs else None
        self.linear, self.norm = xavier_linear(inputs, width), BatchNorm(width)

    def forward(self, h: Tensor, graphs: Graphs, edges: Tensor, mask: Tensor | None) -> Tensor:
        z = self.linear(h if self.raw_input else h.relu())
        source, target = graphs.edge_index
        mask = z.new_ones(graphs.num_edges) if mask is None else mask
        scale = (1 + segment_sum(mask, target, graphs.num_nodes)).rsqrt()
        weight = mask * scale.index_select(0, source) * scale.index_select(0, target)
        if self.edge_embedding is None:
            neighbours = graphs.adjacency.times(z, weight)
        else:
            messages = graphs.sources.times(z).addmm_(edges, self.edge_embedding.weight.T).relu_()
            neighbours = graphs.incoming.times(messages, weight)
        return self.norm(neighbours.addcmul_(z, scale.square().unsqueeze(1)))
