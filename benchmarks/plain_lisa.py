"""LiSA's graph-level step with every pass that the released loop makes: the baseline, and the tests' reference.

It runs on a LiSA model's own layers, so that only the repeated work differs.
"""

import torch
from torch import Tensor
from torch_geometric.data import Batch

from good_issd.methods import LiSA
from good_issd.methods.base import TaskLoss


def _environments(model: LiSA, batch: Batch, task_loss: TaskLoss) -> tuple[Tensor, Tensor]:
    """L_0..L_K, and the mean KL divergence of the masks."""
    graphs, predictor = model.view(batch), model.predictor
    h = predictor.encoder(graphs)
    losses, divergences = [task_loss(predictor.decode(h, graphs))], []
    for generator in model.generators:
        logits, edge_mask, node_mask = generator(h, graphs)
        masked = predictor.encoder(graphs, edge_mask)
        losses.append(task_loss(predictor.decode(masked if node_mask is None else masked * node_mask[:, None], graphs)))
        m = logits.sigmoid().clamp(1e-7, 1 - 1e-7)
        divergences.append((m * (2 * m).log() + (1 - m) * (2 * (1 - m)).log()).mean())
    return torch.stack(losses), torch.stack(divergences).mean()


def plain_step(model: LiSA, batch: Batch, task_loss: TaskLoss, optimizers: list[torch.optim.Optimizer]) -> None:
    settings = model.settings
    for step in range(settings.inner_steps + 1):
        losses, divergence = _environments(model, batch, task_loss)
        if step < settings.inner_steps:
            total = (
                losses.mean() + settings.info_weight * divergence - settings.diversity_weight * losses[1:].sqrt().var()
            )
        else:
            total = losses.mean() + settings.variance_weight * losses.var()
        optimizer = optimizers[step < settings.inner_steps]
        optimizer.zero_grad()
        total.backward()
        optimizer.step()


def our_step(model: LiSA, batch: Batch, task_loss: TaskLoss, optimizers: list[torch.optim.Optimizer]) -> None:
    optimizers[0].zero_grad()
    model.losses(batch, task_loss).total.backward()
    optimizers[0].step()
