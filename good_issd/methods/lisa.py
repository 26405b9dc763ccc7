"""LiSA: label-invariant subgraph augmentation (Yu, Liang and He, CVPR 2023), from its appendix and released code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

import torch
from pydantic import Field
from torch import Tensor, nn
from torch_geometric.data import Data

from good_issd.errors import InputError
from good_issd.graphs.view import Graphs
from good_issd.methods import lisa_losses
from good_issd.methods.base import Losses, Method, TaskLoss, adam, kept_fraction
from good_issd.nn.encoder import Embedded
from good_issd.nn.generators import EdgeGenerator, EdgeTable, Environment, NodeGenerator
from good_issd.nn.layers import BatchNorm
from good_issd.nn.spec import BackboneSettings, TaskSpec
from good_issd.settings import Settings


class LiSASettings(Settings):
    """generators K, inner_steps T, info_weight α, diversity_weight β, variance_weight w, edge_budget S (nodes)."""

    generators: int = Field(default=3, ge=1, le=64)
    inner_steps: int = Field(default=20, ge=1)
    info_weight: float = Field(default=0.1, ge=0)
    diversity_weight: float = Field(default=0.1, ge=0)
    variance_weight: float = Field(default=0.1, ge=0)
    diversity: Literal["variance", "energy"] = "variance"
    masks: Literal["edge", "node"] = "edge"
    edge_budget: float = Field(default=0.1, gt=0, le=1)


class LiSA(Method):
    """With L_0 the task loss on the intact batch and L_k that under generator k's mask, each batch gets:

    1. T steps of the generators on mean(L_0..L_K) + α · mean_k KL_k − β · diversity;
    2. one step of the predictor on mean(L_0..L_K) + w · Var(L_0..L_K).

    It predicts on whole graphs, so only the intact pass updates the normalisation statistics.
    """

    name = "LiSA"
    settings_type = LiSASettings
    positional = ("info_weight", "diversity_weight", "generators", "inner_steps")
    scores_edges = True
    settings: LiSASettings

    def __init__(
        self, task: TaskSpec, backbone: BackboneSettings | None = None, settings: Settings | None = None
    ) -> None:
        super().__init__(task, backbone, settings)
        if task.kind == "regression" and self.settings.diversity == "energy":
            raise InputError("diversity=energy needs class logits: use diversity=variance for a regression")
        if task.level == "node" and self.settings.masks == "node":
            raise InputError("masks=node is for graph-level tasks: on a node-level task LiSA masks edges")
        self.generators = nn.ModuleList(self._generator() for _ in range(self.settings.generators))
        self.generator_optimizer: torch.optim.Optimizer | None = None

    def _generator(self) -> nn.Module:
        if self.task.level == "node":
            return EdgeTable(self.task.training_edges, self.settings.edge_budget)
        return (EdgeGenerator if self.settings.masks == "edge" else NodeGenerator)(self.backbone.width)

    def optimizers(self, lr: float, weight_decay: float = 0.0) -> list[torch.optim.Optimizer]:
        self.generator_optimizer = torch.optim.AdamW(
            self.generators.parameters(), lr, weight_decay=weight_decay, fused=True
        )
        return [adam(self.predictor.parameters(), lr, weight_decay), self.generator_optimizer]

    def losses(self, data: Data, task_loss: TaskLoss) -> Losses:
        """Trains the generators on this batch, then returns the predictor's loss."""
        graphs = self.view(data)
        # The predictor stands still through the inner steps, so one intact pass serves them all and the outer step.
        embedded = self.predictor.encoder.embed(graphs)
        h = self.predictor.encoder(graphs, embedded=embedded)
        intact = task_loss(self.predictor.decode(h, graphs))
        with _statistics_held(self.predictor):
            with _frozen(self.predictor):
                fixed = Embedded(embedded.nodes.detach(), embedded.edges)
                for _ in range(self.settings.inner_steps):
                    parts = self._step_generators(graphs, fixed, h.detach(), task_loss, data.get("train_mask"))
            with _frozen(self.generators):
                environments = [generator(h, graphs) for generator in self.generators]
            losses = torch.stack(
                [intact, *(task_loss(self._predict_in(one, graphs, embedded)) for one in environments)]
            )
        task, spread = losses.mean(), lisa_losses.variance(losses)
        kept = kept_fraction(torch.stack([environment.edge_mask for environment in environments]))
        return Losses(
            task + self.settings.variance_weight * spread, {"task": task, "variance": spread, **parts, "kept": kept}
        )

    def _step_generators(
        self, graphs: Graphs, embedded: Embedded, h: Tensor, task_loss: TaskLoss, training_nodes: Tensor | None
    ) -> dict[str, Tensor]:
        if self.generator_optimizer is None:
            raise RuntimeError("call optimizers() before training LiSA")
        settings = self.settings
        environments = [generator(h, graphs) for generator in self.generators]
        outputs = torch.stack([self._predict_in(environment, graphs, embedded) for environment in environments])
        losses = torch.stack([task_loss(output) for output in outputs])
        information = lisa_losses.information_loss(torch.stack([environment.logits for environment in environments]))
        if settings.diversity == "variance":
            diversity = lisa_losses.loss_diversity(losses)
        else:
            counted = outputs if training_nodes is None else outputs[:, training_nodes]
            diversity = lisa_losses.energy_diversity(
                counted, exclusive=self.task.kind == "multiclass" and outputs.shape[2] > 1
            )
        # L_0 is left out of the mean's sum, since no generator changes it.
        total = (
            losses.sum() / (len(losses) + 1)
            + settings.info_weight * information
            - settings.diversity_weight * diversity
        )
        self.generator_optimizer.zero_grad()
        total.backward()
        self.generator_optimizer.step()
        return {"information": information.detach(), "diversity": diversity.detach()}

    def _predict_in(self, environment: Environment, graphs: Graphs, embedded: Embedded) -> Tensor:
        h = self.predictor.encoder(graphs, environment.edge_mask, embedded)
        return self.predictor.decode(
            h if environment.node_mask is None else h * environment.node_mask.unsqueeze(1), graphs
        )

    def subgraphs(self, data: Data) -> dict[str, Tensor]:
        graphs = self.view(data)
        h = self.predictor.encoder(graphs)
        return {f"generator {k + 1}": generator(h, graphs).edge_mask for k, generator in enumerate(self.generators)}

    def edge_scores(self, data: Data) -> Tensor:
        return torch.stack(list(self.subgraphs(data).values())).mean(0)


@contextmanager
def _frozen(module: nn.Module) -> Iterator[None]:
    """Skip the gradients of a module's weights; gradients still pass through it."""
    trained = [parameter.requires_grad_(False) for parameter in module.parameters() if parameter.requires_grad]
    try:
        yield
    finally:
        for parameter in trained:
            parameter.requires_grad_(True)


@contextmanager
def _statistics_held(module: nn.Module) -> Iterator[None]:
    norms = [layer for layer in module.modules() if isinstance(layer, BatchNorm)]
    for norm in norms:
        norm.track_running_stats = False
    try:
        yield
    finally:
        for norm in norms:
            norm.track_running_stats = True
