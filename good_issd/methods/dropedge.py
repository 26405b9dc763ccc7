"""DropEdge (Rong et al., https://arxiv.org/abs/1907.10903): the control for a learned selector."""

import torch
from pydantic import Field
from torch import Tensor
from torch_geometric.data import Data

from good_issd.graphs.view import Graphs
from good_issd.methods.base import Losses, Method, TaskLoss, kept_fraction
from good_issd.settings import Settings


class DropEdgeSettings(Settings):
    """`edge_budget` is the share of edges kept, as in iSSD."""

    edge_budget: float = Field(default=0.85, gt=0, le=1)


class DropEdge(Method):
    """The task loss under a mask A ~ Bernoulli(η), drawn for each direction as in iSSD. Predicts on whole graphs."""

    name = "DropEdge"
    settings_type = DropEdgeSettings
    positional = ("edge_budget",)
    settings: DropEdgeSettings

    def losses(self, data: Data, task_loss: TaskLoss) -> Losses:
        graphs = self.view(data)
        mask = self._draw(graphs)
        task = task_loss(self.predictor(graphs, mask))
        return Losses(task, {"task": task, "kept": kept_fraction(mask)})

    def _draw(self, graphs: Graphs) -> Tensor:
        like = next(self.parameters())
        return torch.rand(graphs.num_edges, dtype=like.dtype, device=like.device).lt_(self.settings.edge_budget)
