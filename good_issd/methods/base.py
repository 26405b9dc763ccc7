"""What every method offers to a training loop, GOOD's or your own."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn
from torch_geometric.data import Data

from good_issd.errors import InputError
from good_issd.graphs.view import Graphs
from good_issd.graphs.walks import return_probabilities
from good_issd.nn.predictor import Predictor
from good_issd.nn.spec import BackboneSettings, TaskSpec
from good_issd.settings import Settings

TaskLoss = Callable[[Tensor], Tensor]
"""Maps a batch's outputs to its mean loss against the labels."""


class Losses(NamedTuple):
    """The scalar to minimise, and named scalars to log. `parts` always has "task"."""

    total: Tensor
    parts: dict[str, Tensor]


class Method(nn.Module):
    """A predictor and a way to train it. By itself it is empirical risk minimisation (ERM).

    Calling a method predicts: [graphs, outputs], deterministically and independently of the batch after `eval()`.
    """

    name: ClassVar[str] = "Control"
    settings_type: ClassVar[type[Settings]] = Settings
    positional: ClassVar[tuple[str, ...]] = ()
    """The settings that GOOD's `ood_param` and then `extra_param` carry, in order."""
    scores_edges: ClassVar[bool] = False

    def __init__(
        self, task: TaskSpec, backbone: BackboneSettings | None = None, settings: Settings | None = None
    ) -> None:
        super().__init__()
        if reason := self.refusal(task):
            raise InputError(f"{self.name} cannot train on this task: {reason}")
        self.task = task
        self.backbone = backbone or BackboneSettings()
        self.settings = settings or self.settings_type()
        # Built first, so that one seed gives every method the same initial predictor.
        self.predictor = Predictor(task, self.backbone)

    @classmethod
    def refusal(cls, task: TaskSpec) -> str | None:
        """Why the method cannot handle a task, or None if it can."""
        return None

    def forward(self, data: Data) -> Tensor:
        return self.predictor(self.view(data))

    def losses(self, data: Data, task_loss: TaskLoss) -> Losses:
        loss = task_loss(self.predictor(self.view(data)))
        return Losses(loss, {"task": loss})

    def optimizers(self, lr: float, weight_decay: float = 0.0) -> list[torch.optim.Optimizer]:
        """Call once, with the model on its device. The loop steps the first; `losses` steps any others."""
        return [adam(self.parameters(), lr, weight_decay)]

    def begin_epoch(self, epoch: int) -> None:
        """Called before each epoch, counting from 0."""

    def prepare(self, data: Data) -> None:
        """Attach to a batch what can be computed from it ahead of time, on the CPU. Optional: it only saves time."""

    def edge_scores(self, data: Data) -> Tensor:
        """How strongly the method keeps each edge, in [0, 1]. Shape: [E]."""
        raise InputError(f"a {self.name} model scores no edges: train iSSD or LiSA for that")

    def subgraphs(self, data: Data) -> dict[str, Tensor]:
        """Named edge masks [E] like those that the predictor saw in training."""
        return {}

    def view(self, data: Data) -> Graphs:
        graphs = Graphs.of(data)
        if not self.backbone.walk_steps or graphs.walks is not None:
            return graphs
        return replace(
            graphs, walks=return_probabilities(graphs.edge_index, graphs.num_nodes, self.backbone.walk_steps)
        )


def adam(parameters: Iterable[nn.Parameter], lr: float, weight_decay: float) -> torch.optim.Optimizer:
    return torch.optim.Adam(parameters, lr=lr, weight_decay=weight_decay, fused=True)


def kept_fraction(mask: Tensor) -> Tensor:
    """The mean of a mask, for the log. Nothing is dropped from a batch without edges."""
    return mask.detach().mean() if mask.numel() else mask.new_ones(())
