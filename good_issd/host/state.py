"""What a checkpoint holds: GOOD's fields, our description of the model, and what an exact resume needs."""

import random
import warnings
from typing import Any

import numpy as np
import torch

from good_issd.host.adapters import MethodModel
from good_issd.nn.averaging import WeightAverage
from good_issd.runs.trained import describe_model

Stats = dict[str, dict[str, float | None]]
"""Each evaluated split's score and loss."""


def seed_epoch(seed: int, epoch: int, loader: Any) -> None:
    """Make an epoch's randomness a function of the seed and epoch alone, so that no generator's state is stored."""
    value = int(np.random.SeedSequence([seed, epoch]).generate_state(1)[0])
    random.seed(value)
    np.random.seed(value)
    torch.manual_seed(value)
    if generator := getattr(loader, "generator", None):
        generator.manual_seed(value)


def good_scores(stats: Stats) -> dict[str, Any]:
    """Under GOOD's keys, with losses as tensors. A split that has not been evaluated has None."""
    fields: dict[str, Any] = {}
    for split in ("train", "id_val", "id_test", "val", "test"):
        stat = stats.get(split, {})
        loss = stat.get("loss")
        fields |= {f"{split}_score": stat.get("score"), f"{split}_loss": None if loss is None else torch.tensor(loss)}
    return fields


def model_checkpoint(model: torch.nn.Module, config: Any, epoch: int, stats: Stats) -> dict[str, Any]:
    description = describe_model(model.method, config.data.card) if isinstance(model, MethodModel) else None
    return {
        "state_dict": model.state_dict(),
        "epoch": epoch,
        "max epoch": config.train.max_epoch,
        "dataset": config.dataset.dataset_name,
        "settings": config.plan.settings,
        "method": description,
        **good_scores(stats),
    }


def training_state(algorithm: Any, average: WeightAverage | None) -> dict[str, Any]:
    return {
        "optimizers": [optimizer.state_dict() for optimizer in _optimizers(algorithm)],
        "scheduler_epoch": algorithm.scheduler.last_epoch,
        "average": average and {"steps": average.steps, "weights": average.average},
    }


def restore_training_state(state: dict[str, Any], algorithm: Any, average: WeightAverage | None) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*lr_scheduler.step")
        for _ in range(state["scheduler_epoch"]):
            algorithm.scheduler.step()
        for optimizer, stored in zip(_optimizers(algorithm), state["optimizers"], strict=True):
            optimizer.load_state_dict(stored)
        algorithm.scheduler.step()  # GOOD steps it after saving
    if average:
        average.steps = state["average"]["steps"]
        for weights, stored in zip(average.average, state["average"]["weights"], strict=True):
            weights.copy_(stored)


def _optimizers(algorithm: Any) -> list[torch.optim.Optimizer]:
    return getattr(algorithm, "optimizers", [algorithm.optimizer])
