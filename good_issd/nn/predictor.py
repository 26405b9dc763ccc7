"""The predictor f: encoder, readout and head."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from good_issd.graphs.view import Graphs
from good_issd.nn.encoder import Encoder
from good_issd.nn.fused import MaxReadout
from good_issd.nn.spec import BackboneSettings, TaskSpec


def read_out(h: Tensor, graphs: Graphs, kind: str) -> Tensor:
    """The sum, mean or maximum over each graph's nodes, or with `unit` Σ h / ‖Σ h‖₂, as in iSSD's released code.

    Shapes: h [N, width] → [graphs, width].
    """
    if kind == "max":
        return MaxReadout.apply(h, graphs)
    total = graphs.members.times(h)
    if kind == "unit":
        return F.normalize(total, dim=1)
    return total if kind == "sum" else total / graphs.members.by_row.pointer.diff().clamp(min=1).unsqueeze(1)


class Predictor(nn.Module):
    """Logits, or a regression's values, for each graph (or node) under an edge mask.

    A graph's readout feeds a head with two hidden layers; a node's embedding feeds a linear one.
    Shapes: mask [E] → [graphs, outputs], or [N, outputs] on a node-level task.
    """

    target_mean: Tensor
    target_std: Tensor

    def __init__(self, task: TaskSpec, settings: BackboneSettings) -> None:
        super().__init__()
        width = settings.width
        self.readout = settings.readout if task.level == "graph" else None
        self.encoder = Encoder(task, settings)
        hidden = [nn.Linear(width, width), nn.ReLU(), nn.Linear(width, width)] if self.readout else []
        self.head = nn.Sequential(*hidden, nn.ReLU(), nn.Linear(width, task.outputs))
        self.rescaled = task.target_mean is not None
        if self.rescaled:
            self.register_buffer("target_mean", torch.tensor(task.target_mean), persistent=False)
            self.register_buffer("target_std", torch.tensor(task.target_std), persistent=False)

    def forward(self, graphs: Graphs, mask: Tensor | None = None) -> Tensor:
        return self.decode(self.encoder(graphs, mask), graphs)

    def decode(self, h: Tensor, graphs: Graphs) -> Tensor:
        """Finish a prediction from node embeddings h [N, width]."""
        outputs = self.head(read_out(h, graphs, self.readout) if self.readout else h)
        return self.target_mean + self.target_std * outputs if self.rescaled else outputs
