"""Our methods in the shapes of GOOD's model and algorithm registries."""

from typing import Any

import torch
from GOOD import register
from GOOD.ood_algorithms.algorithms.BaseOOD import BaseOODAlg
from torch import Tensor, nn
from torch_geometric.data import Data

from good_issd.host.plan import MODELS
from good_issd.methods import METHODS, Losses, Method


class MethodModel(nn.Module):
    """The configured method's networks. With one of GOOD's algorithms, such as VREx, it is the bare backbone."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.method: Method = config.plan.method(config.data.task, config.plan.backbone, config.plan.method_settings)

    def forward(self, data: Data, ood_algorithm: Any = None, **unused: Any) -> Tensor | Losses:
        if self.training and isinstance(ood_algorithm, MethodAlgorithm):
            return self.method.losses(data, ood_algorithm.task_loss)
        return self.method(data)


class MethodAlgorithm(BaseOODAlg):
    """Hands a method the batch's task loss through GOOD's hooks, and GOOD the method's total."""

    def __init__(self, config: Any) -> None:
        super().__init__(config)
        self.loss_function = config.metric.loss_func
        self.parts: dict[str, Tensor] = {}

    def set_up(self, model: MethodModel, config: Any) -> None:
        self.model = model
        self.optimizers = model.method.optimizers(config.train.lr, config.train.weight_decay)
        self.optimizer = self.optimizers[0]
        self.scheduler = torch.optim.lr_scheduler.MultiStepLR(self.optimizer, config.train.mile_stones, gamma=0.1)

    def input_preprocess(
        self, data: Data, targets: Tensor, mask: Tensor, node_norm: Any, *args: Any
    ) -> tuple[Any, ...]:
        self.targets, self.labelled = targets, mask
        return data, targets, mask, node_norm

    def task_loss(self, outputs: Tensor) -> Tensor:
        """The mean over the labels that are present; on a node-level task, over the training nodes."""
        losses = self.loss_function(outputs, self.targets, reduction="none")
        return (losses * self.labelled).sum() / self.labelled.sum().clamp(min=1)

    def loss_calculate(self, losses: Losses, *args: Any) -> Tensor:
        self.parts = losses.parts
        self.mean_loss = losses.parts["task"].detach()
        self.spec_loss = losses.total.detach() - self.mean_loss
        return losses.total

    def loss_postprocess(self, loss: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return loss


def register_methods() -> None:
    for names, base, registry in (
        (MODELS, MethodModel, register.models),
        (METHODS, MethodAlgorithm, register.ood_algs),
    ):
        for name in names:
            if name in registry:
                raise RuntimeError(f"this GOOD already registers '{name}', which good-issd needs: rename one of them")
            registry[name] = type(name, (base,), {})
