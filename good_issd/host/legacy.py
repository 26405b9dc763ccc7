"""Make GOOD 0.1.0 offer what 1.1.1 offers: a Pipeline class around its loop, and two more registries."""

from importlib import import_module
from typing import Any
from unittest.mock import patch

import GOOD.kernel.pipeline as entry
from GOOD import register
from GOOD.kernel.evaluation import evaluate
from GOOD.kernel.train import train_batch
from GOOD.networks import model_manager
from GOOD.networks.model_manager import load_model
from GOOD.utils.initial import init
from GOOD.utils.train import TrainHelper, nan2zero_get_mask

from good_issd.host.patching import rebind

loop = import_module("GOOD.kernel.train")


class Pipeline:
    """Runs 0.1.0's own `train` function, routing what it calls to methods that a subclass can override."""

    def __init__(self, task: str, model: Any, loader: Any, ood_algorithm: Any, config: Any) -> None:
        self.task, self.model, self.loader, self.ood_algorithm, self.config = task, model, loader, ood_algorithm, config

    def train(self) -> None:
        self.config.train_helper = _AlgorithmHelper(self)
        with patch.multiple(
            loop,
            config_model=lambda model, mode, config: self.config_model(mode),
            train_batch=lambda model, data, algorithm, pbar, config: self.train_batch(data, pbar),
            evaluate=lambda model, loader, algorithm, split, config: self.evaluate(split),
        ):
            loop.train(self.model, self.loader, self.ood_algorithm, self.config)

    def train_batch(self, data: Any, pbar: Any) -> dict[str, Any]:
        return train_batch(self.model, data, self.ood_algorithm, pbar, self.config)

    def evaluate(self, split: str) -> dict[str, Any]:
        return evaluate(self.model, self.loader, self.ood_algorithm, split, self.config)

    def config_model(self, mode: str, load_param: bool = False) -> Any:
        return model_manager.config_model(self.model, mode, self.config, load_param)


class _AlgorithmHelper(TrainHelper):
    """In 1.1.1 the algorithm owns the optimiser, the pipeline saves, and config.train.epoch is kept current."""

    def __init__(self, pipeline: Any) -> None:
        super().__init__()
        self.pipeline = pipeline

    def set_up(self, model: Any, config: Any) -> None:
        algorithm = self.pipeline.ood_algorithm
        config.train.epoch = config.train.ctn_epoch
        if hasattr(algorithm, "set_up"):
            algorithm.set_up(model, config)
        else:
            TrainHelper.set_up(algorithm, model, config)
        self.optimizer, self.scheduler = algorithm.optimizer, algorithm.scheduler

    def save_epoch(self, epoch: int, *rest: Any) -> None:
        self.pipeline.save_epoch(epoch, *rest)
        self.pipeline.config.train.epoch = epoch + 1


def _load_task(task: str, model: Any, loader: Any, ood_algorithm: Any, config: Any) -> None:
    # GOOD calls this to train and again to test, and 1.1.1 gives both calls one pipeline.
    pipeline = config.get("loaded_pipeline")
    if pipeline is None or pipeline.model is not model:
        pipeline = config.loaded_pipeline = register.pipelines[config.pipeline](
            task, model, loader, ood_algorithm, config
        )
    pipeline.task = task
    pipeline.load_task()


def _load_seeded_model(name: str, config: Any) -> Any:
    init(config)
    return load_model(name, config)


def _mask_shaped_like_targets(data: Any, task: str, config: Any) -> tuple[Any, Any]:
    # A [N] mask times a binary task's [N, 1] losses would broadcast to [N, N].
    mask, targets = nan2zero_get_mask(data, task, config)
    return (None, None) if mask is None else (mask.reshape(targets.shape), targets)


def add_newer_interfaces() -> None:
    stock_loader = entry.create_dataloader
    register.pipelines = {}
    register.dataloader = {"BaseDataLoader": type("BaseDataLoader", (), {"setup": staticmethod(stock_loader)})}
    rebind(
        stock_loader, lambda dataset, config: register.dataloader[config.dataset.dataloader_name].setup(dataset, config)
    )
    rebind(entry.load_task, _load_task)
    rebind(load_model, _load_seeded_model)
    rebind(nan2zero_get_mask, _mask_shaped_like_targets)
