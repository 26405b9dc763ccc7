"""iSSD as one would write it in ordinary PyG: the benchmark's baseline, and the reference for the tests.

It has the same architecture as good_issd's, with MessagePassing layers, one embedding table per feature column and
the edge MLP applied to every directed edge. Loops over graphs remain only in the printed objective.
"""

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.data import Batch
from torch_geometric.nn import MessagePassing, global_add_pool, global_max_pool, global_mean_pool
from torch_geometric.typing import OptTensor
from torch_geometric.utils import scatter

from good_issd.methods import ISSD, BackboneSettings, TaskSpec

POOLS = {
    "sum": global_add_pool,
    "mean": global_mean_pool,
    "max": global_max_pool,
    "unit": lambda h, batch: (total := global_add_pool(h, batch)) / total.norm(dim=1, keepdim=True),
}


def same(ours: nn.Module) -> nn.Module:
    """A stock torch layer with the weights of one of ours."""
    if isinstance(ours, nn.Linear):
        layer = nn.Linear(ours.in_features, ours.out_features, bias=ours.bias is not None)
    else:
        layer = nn.BatchNorm1d(ours.num_features)
    layer.to(ours.weight.dtype).load_state_dict(ours.state_dict())
    return layer


def mlp(ours: nn.Module) -> nn.Sequential:
    return nn.Sequential(same(ours.widen), same(ours.inner_norm), nn.ReLU(), same(ours.narrow), same(ours.outer_norm))


class Columns(nn.Module):
    """The usual atom or bond encoder."""

    def __init__(self, table: Tensor, categories: tuple[int, ...]) -> None:
        super().__init__()
        blocks = table.detach().split(list(categories))
        self.tables = nn.ModuleList(
            nn.Embedding.from_pretrained(block.clone().contiguous(), freeze=False) for block in blocks
        )

    def forward(self, codes: Tensor) -> Tensor:
        return sum(table(codes[:, column]) for column, table in enumerate(self.tables))


class Conv(MessagePassing):
    def __init__(self, ours: nn.Module, task: TaskSpec) -> None:
        super().__init__(aggr="add")
        self.raw_input, self.is_gin = ours.raw_input, hasattr(ours, "mlp")
        if self.is_gin:
            self.epsilon, self.mlp = nn.Parameter(ours.epsilon.detach().clone()), mlp(ours.mlp)
        else:
            self.linear, self.norm = same(ours.linear), same(ours.norm)
        self.bonds = None
        if task.edge_features:
            embedding = ours.edge_embedding
            self.bonds = Columns(embedding.weight.T, task.edge_categories) if task.edge_categories else same(embedding)

    def forward(self, h: Tensor, edge_index: Tensor, edge_attr: Tensor | None, mask: Tensor | None) -> Tensor:
        bonds = None if self.bonds is None else self.bonds(edge_attr)
        if self.is_gin:
            return self.mlp((1 + self.epsilon) * h + self.propagate(edge_index, x=h, bonds=bonds, weight=mask))
        z = self.linear(h if self.raw_input else h.relu())
        mask = z.new_ones(edge_index.shape[1]) if mask is None else mask
        degree = 1 + scatter(mask, edge_index[1], dim_size=len(z))
        weight = mask / (degree[edge_index[0]] * degree[edge_index[1]]).sqrt()
        return self.norm(z / degree[:, None] + self.propagate(edge_index, x=z, bonds=bonds, weight=weight))

    def message(self, x_j: Tensor, bonds: OptTensor, weight: OptTensor) -> Tensor:
        if bonds is not None:
            x_j = (x_j + bonds).relu()
        elif self.is_gin and not self.raw_input:
            x_j = x_j.relu()
        return x_j if weight is None else x_j * weight[:, None]


class Encoder(nn.Module):
    def __init__(self, ours: nn.Module, task: TaskSpec) -> None:
        super().__init__()
        inputs = ours.node_inputs
        if task.node_categories:
            self.atoms = Columns(inputs.table, task.node_categories)
        else:
            self.atoms = nn.Identity() if inputs.linear is None else same(inputs.linear)
        self.layers = nn.ModuleList(Conv(layer, task) for layer in ours.layers)
        self.virtual_node = nn.ModuleList(mlp(update) for update in ours.virtual_node)

    def forward(self, data: Batch, mask: Tensor | None = None) -> Tensor:
        h, state = self.atoms(data.x), 0
        for depth, layer in enumerate(self.layers):
            h = layer(h, data.edge_index, data.edge_attr, mask)
            if depth < len(self.virtual_node):
                state = self.virtual_node[depth](global_add_pool(h, data.batch) + state).relu()
                h = h + state[data.batch]
        return h


class PlainPredictor(nn.Module):
    def __init__(self, ours: nn.Module, task: TaskSpec, backbone: BackboneSettings) -> None:
        super().__init__()
        self.pool = POOLS[backbone.readout]
        self.encoder = Encoder(ours.encoder, task)
        self.head = nn.Sequential(*(same(part) if isinstance(part, nn.Linear) else nn.ReLU() for part in ours.head))

    def forward(self, data: Batch, mask: Tensor | None = None) -> Tensor:
        return self.head(self.pool(self.encoder(data, mask), data.batch))


class PlainISSD(nn.Module):
    """Built from one of our models, whose sizes, settings and current weights it copies."""

    def __init__(self, ours: ISSD) -> None:
        super().__init__()
        self.settings = ours.settings
        self.predictor = PlainPredictor(ours.predictor, ours.task, ours.backbone)
        self.selector = Encoder(ours.selector.encoder, ours.task)
        self.edge_mlp = nn.Sequential(same(ours.selector.hidden), nn.ReLU(), same(ours.selector.output))

    def edge_logits(self, data: Batch) -> Tensor:
        h = self.selector(data)
        return self.edge_mlp(h.index_select(0, data.edge_index[0]) + h.index_select(0, data.edge_index[1])).squeeze(1)

    def forward(self, data: Batch) -> Tensor:
        return self.predictor(data, self.edge_logits(data).sigmoid())

    def loss(self, data: Batch) -> Tensor:
        settings, logits = self.settings, self.edge_logits(data)
        soft = torch.sigmoid((logits + torch.rand_like(logits).logit(eps=1e-7)) / settings.temperature)
        mask = (soft > 0.5).to(soft.dtype) - soft.detach() + soft
        if settings.objective == "released":
            outputs = self.predictor(data, mask * (soft > 0.5))
            excess = mask.mean() - settings.edge_budget
            budget = 4 * excess.relu() + (-excess).relu()
            diversity = self.distances(logits).sum() / 2
        else:
            outputs = self.predictor(data, mask)
            graphs = [data.batch[data.edge_index[0]] == n for n in range(data.num_graphs)]
            budget = torch.stack(
                [(mask[edges].mean() - settings.edge_budget) ** 2 for edges in graphs if edges.any()]
            ).mean()
            distances = [self.distances(logits[edges]) for edges in graphs]
            diversity = torch.stack([distance.mean() for distance in distances if len(distance)]).mean()
        return task_loss(outputs, data.y) + settings.budget_weight * budget + settings.diversity_weight * diversity

    def distances(self, logits: Tensor) -> Tensor:
        lowest = logits.sigmoid().sort().values[: int(len(logits) * self.settings.spurious_percent / 100)]
        return (lowest - 1 / max(len(lowest), 1)).abs()


def task_loss(outputs: Tensor, labels: Tensor) -> Tensor:
    return (
        F.binary_cross_entropy_with_logits(outputs, labels)
        if labels.is_floating_point()
        else F.cross_entropy(outputs, labels)
    )
