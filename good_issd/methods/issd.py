"""iSSD: prune and randomise spurious edges with a learned selector (https://arxiv.org/abs/2506.05957)."""

from typing import Literal

import torch
from pydantic import Field
from torch import Tensor
from torch_geometric.data import Data

from good_issd.graphs.view import Graphs
from good_issd.methods import issd_losses
from good_issd.methods.base import Losses, Method, TaskLoss, kept_fraction
from good_issd.nn.selector import EdgeSelector, sample_mask, sample_restored
from good_issd.nn.spec import BackboneSettings, EncoderKind, TaskSpec
from good_issd.settings import Settings

_SAMPLED_VIEWS = 4


class ISSDSettings(Settings):
    """The paper's symbols: edge_budget η, spurious_percent K, budget_weight λ₁, diversity_weight λ₂, temperature τ."""

    objective: Literal["released", "printed"] = "released"
    unselected: Literal["dropped", "randomised"] = "dropped"
    edge_budget: float = Field(default=0.85, gt=0, le=1)
    spurious_percent: float = Field(default=90, ge=1, le=100)
    budget_weight: float = Field(default=10, ge=0)
    diversity_weight: float = Field(default=0.001, ge=0)
    selector_layers: int = Field(default=2, ge=1, le=64)
    selector: EncoderKind = "gin"
    temperature: float = Field(default=0.2, gt=0)
    pretrain_epochs: int = Field(default=10, ge=0)


class ISSD(Method):
    """Equation 11: L = L_GT + λ₁ L_e + λ₂ L_div, where L_GT (Equation 6) is the task loss under a sampled edge mask.

    During the first `pretrain_epochs` the predictor trains alone, on whole graphs. Predictions use the keep
    probabilities as a soft mask.

    `unselected="randomised"` is our variant. The predictor trains under A + (1 − A) R, where R restores unselected
    edges at random, and predicts on whole graphs, so that a shift cannot mislead it through the selector.
    """

    name = "iSSD"
    settings_type = ISSDSettings
    positional = ("edge_budget", "spurious_percent", "budget_weight", "diversity_weight", "selector_layers", "selector")
    scores_edges = True
    settings: ISSDSettings

    def __init__(
        self, task: TaskSpec, backbone: BackboneSettings | None = None, settings: Settings | None = None
    ) -> None:
        super().__init__(task, backbone, settings)
        changes = {"encoder": self.settings.selector, "layers": self.settings.selector_layers, "dropout": 0.0}
        self.selector = EdgeSelector(task, self.backbone.model_copy(update=changes))
        self.pretraining = False

    @classmethod
    def refusal(cls, task: TaskSpec) -> str | None:
        if task.level == "node":
            return "it is node-level, and iSSD keeps one label-determining subgraph per graph. LiSA handles nodes."
        return None

    def begin_epoch(self, epoch: int) -> None:
        self.pretraining = epoch < self.settings.pretrain_epochs

    def prepare(self, data: Data) -> None:
        if not self.pretraining and "condensed" not in data:
            data.condensed = self.selector.condense(self.view(data))

    def forward(self, data: Data) -> Tensor:
        graphs = self.view(data)
        if self.pretraining or self.settings.unselected == "randomised":
            return self.predictor(graphs)
        return self.predictor(graphs, self.selector(graphs, data.get("condensed")).sigmoid())

    def edge_scores(self, data: Data) -> Tensor:
        return self.selector(self.view(data), data.get("condensed")).sigmoid()

    def subgraphs(self, data: Data) -> dict[str, Tensor]:
        graphs = self.view(data)
        logits = self.selector(graphs)
        masks = (sample_mask(logits, self.settings.temperature) for _ in range(_SAMPLED_VIEWS))
        return {f"sample {n}": self._seen_by_predictor(graphs, mask) for n, mask in enumerate(masks, start=1)}

    def losses(self, data: Data, task_loss: TaskLoss) -> Losses:
        graphs, settings = self.view(data), self.settings
        if self.pretraining:
            task = task_loss(self.predictor(graphs))
            zero = torch.zeros_like(task)
            return Losses(task, {"task": task, "budget": zero, "diversity": zero, "kept": zero + 1})
        logits = self.selector(graphs, data.get("condensed"))
        mask = sample_mask(logits, settings.temperature)
        task = task_loss(self.predictor(graphs, self._seen_by_predictor(graphs, mask)))
        budget, diversity = self._penalties(graphs, mask, logits.sigmoid())
        total = task + settings.budget_weight * budget + settings.diversity_weight * diversity
        return Losses(total, {"task": task, "budget": budget, "diversity": diversity, "kept": kept_fraction(mask)})

    def _seen_by_predictor(self, graphs: Graphs, mask: Tensor) -> Tensor:
        if self.settings.objective == "released":
            mask = mask * mask.detach()  # the same values, but a dropped edge passes no task gradient to the selector
        return mask + (1 - mask) * sample_restored(graphs) if self.settings.unselected == "randomised" else mask

    def _penalties(self, graphs: Graphs, mask: Tensor, probabilities: Tensor) -> tuple[Tensor, Tensor]:
        budget, percent = self.settings.edge_budget, self.settings.spurious_percent
        if self.settings.objective == "released":
            return (
                issd_losses.released_budget_loss(mask, budget),
                issd_losses.released_diversity_loss(probabilities, percent),
            )
        return (
            issd_losses.printed_budget_loss(mask, graphs.graph_of_edge, graphs.num_graphs, budget),
            issd_losses.printed_diversity_loss(probabilities, graphs.graph_of_edge, graphs.num_graphs, percent),
        )
