"""The training epochs that the speed benchmark compares. Each contender runs one epoch when called."""

import tempfile
import time
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import Any, NamedTuple
from unittest.mock import patch

import torch
from plain_issd import PlainISSD, task_loss
from torch_geometric.loader import DataLoader

import good_issd
from good_issd.host.locate import good_version
from good_issd.nn.averaging import WeightAverage

good_issd.activate()
GOOD = import_module("GOOD")
entry = import_module("good_issd.host.api").entry
EVALUATED = ("train", "id_val", "id_test", "val", "test")


class Times(NamedTuple):
    """Seconds. A step includes getting its batch, and `loading` is that part of it."""

    step: float
    loading: float
    epoch: float


class TimedBatches:
    def __init__(self, batches: Any) -> None:
        self.batches = batches

    def __len__(self) -> int:
        return len(self.batches)

    def __iter__(self) -> Iterator[Any]:
        self.start = resumed = time.perf_counter()
        self.loading = 0.0
        for batch in self.batches:
            self.loading += time.perf_counter() - resumed
            yield batch
            resumed = time.perf_counter()
        self.end = time.perf_counter()

    def times(self) -> Times:
        """Call when the epoch's evaluation and saving have ended."""
        if torch.cuda.is_available():
            torch.cuda.synchronize()
        return Times((self.end - self.start) / len(self), self.loading / len(self), time.perf_counter() - self.start)


def set_up(config_path: str, flags: list[str], every: int) -> tuple[Any, dict[str, Any]]:
    """A one-epoch config, and every `every`-th graph of each split."""
    config = GOOD.config_summoner(GOOD.args_parser(["--config_path", config_path, "--max_epoch", "1", *flags]))
    dataset = entry.load_dataset(config.dataset.dataset_name, config)
    return config, dataset | {split: dataset[split].subset(range(0, len(dataset[split]), every)) for split in EVALUATED}


def plugin(config: Any, dataset: dict[str, Any]) -> Callable[[], Times]:
    """What goodtg runs: GOOD's loop with our loader, hooks and checkpoints."""
    loader, model = entry.create_dataloader(dataset, config), entry.load_model(config.model.model_name, config)

    def epoch() -> Times:
        with tempfile.TemporaryDirectory() as config.ckpt_dir:
            config.log_path, times = f"{config.ckpt_dir}/log", []
            algorithm = entry.load_ood_alg(config.ood.ood_alg, config)
            pipeline = GOOD.register.pipelines[config.pipeline]("train", model, loader, algorithm, config)
            pipeline.batches = timed = TimedBatches(pipeline.batches)
            # The last thing that an epoch does. The run's closing evaluation is not part of it.
            with patch.object(
                pipeline, "_stop_if_out_of_patience", lambda: pipeline.history.rows and times.append(timed.times())
            ):
                pipeline.train()
        return times[0]

    return epoch


def stock_good(config: Any, dataset: dict[str, Any]) -> Callable[[], Times]:
    """GOOD's own loader, loop, evaluation and saving."""
    loader = dict(GOOD.register.dataloader["BaseDataLoader"].setup(dataset, config))
    loader["train"] = timed = TimedBatches(loader["train"])
    model, algorithm = entry.load_model(config.model.model_name, config), entry.load_ood_alg("ERM", config)

    def epoch() -> Times:
        with tempfile.TemporaryDirectory() as config.ckpt_dir:
            if good_version() == "0.1.0":
                import_module("GOOD.kernel.train").train(model, loader, algorithm, config)
            else:
                GOOD.register.pipelines["Pipeline"]("train", model, loader, algorithm, config).train()
            return timed.times()

    return epoch


def plain(config: Any, dataset: dict[str, Any]) -> Callable[[], Times]:
    """Ordinary PyG, scoring all five splits each epoch as GOOD does. It averages its weights too, and saves nothing."""
    model = PlainISSD(entry.load_model(config.model.model_name, config).method).to(config.device)
    optimizer, average = torch.optim.Adam(model.parameters(), config.train.lr), WeightAverage(model, 0.99)
    timed = TimedBatches(DataLoader(dataset["train"], config.train.train_bs, shuffle=True, drop_last=True))
    evaluated = [DataLoader(dataset[split], config.train.val_bs) for split in EVALUATED]

    def epoch() -> Times:
        model.train()
        for batch in timed:
            optimizer.zero_grad()
            model.loss(batch.to(config.device)).backward()
            optimizer.step()
            average.update()
        model.eval()
        with torch.no_grad(), average.applied():
            for loader in evaluated:
                pairs = [(model(batch.to(config.device)), batch.y) for batch in loader]
                outputs, labels = (torch.cat(part).cpu() for part in zip(*pairs, strict=True))
                task_loss(outputs, labels)
                config.metric.score_func(labels.squeeze().numpy(), outputs.squeeze().numpy())
        return timed.times()

    return epoch
