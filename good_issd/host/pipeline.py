"""The hooks through which GOOD's own training loop gains pretraining, selection, early stopping and exact resume."""

import logging
import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

from good_issd.errors import InputError
from good_issd.graphs.loaders import Batches
from good_issd.host import reporting, state
from good_issd.host.adapters import MethodModel
from good_issd.host.api import Pipeline
from good_issd.host.loaders import VALIDATION
from good_issd.host.logs import FILE_ONLY, log_to_file
from good_issd.nn.averaging import WeightAverage
from good_issd.runs.folder import CHECKPOINTS, LAST_CHECKPOINT, RunFolder
from good_issd.runs.history import History
from good_issd.runs.result import Result

logger = logging.getLogger(__name__)


class _OutOfPatience(Exception):
    """Leaves GOOD's loop, which has no other way to stop early."""


@dataclass
class _EpochFeed:
    """Stands in for the training loader: the one place where both GOODs mark an epoch's start and end."""

    size: int
    feed: Callable[[], Iterator[Any]]

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[Any]:
        return self.feed()


class PluginPipeline(Pipeline):
    """Runs a task for any algorithm. The public methods override those that GOOD calls."""

    loader: dict[str, Any]

    def __init__(self, task: str, model: torch.nn.Module, loader: Any, ood_algorithm: Any, config: Any) -> None:
        super().__init__(task, model, dict(loader), ood_algorithm, config)
        self.settings = config.plan.run
        self.folder = RunFolder(Path(config.ckpt_dir))
        self.identity = {
            "seed": config.random_seed,
            "data_fingerprint": config.data.fingerprint,
            "settings": config.plan.settings,
        }
        self.method = model.method if isinstance(model, MethodModel) else None
        for batches in loader.values():
            if self.method and isinstance(batches, Batches):
                batches.prepare = self.method.prepare
        self.batches = loader["train"]
        self.loader["train"] = _EpochFeed(len(self.batches), self._feed_epoch)
        self.history = History()
        self.average: WeightAverage | None = None
        self.resumed: dict[str, Any] | None = None
        self.result: Result | None = None

    def load_task(self) -> None:
        if self.task == "train":
            self.train()
            return
        if self.result is None:
            self.folder.check_owner(self.identity)
            self.result = reporting.make_result(self.config, self._score_selected(), self.history)
        print(f"{self.result.summary()}\nRun folder: {self.folder.path}\nINFO: {self.result.chart_info()}")

    def train(self) -> None:
        resume, data_root = self.config.train.tr_ctn, Path(self.config.dataset.dataset_root)
        with self.folder.claimed(self.identity, data_root, resume), log_to_file(Path(self.config.log_path), resume):
            logger.info(reporting.opening_line(self.config))
            if not self.folder.result.exists():
                with suppress(_OutOfPatience):
                    super().train()
                self._finish()
            self.result = Result.read(self.folder.result)
            FILE_ONLY.info(self.result.summary())
            FILE_ONLY.info(self.result.chart_info())

    def config_model(self, mode: str, load_param: bool = False) -> Any:
        if mode != "train":
            return super().config_model(mode, load_param)
        self.model.to(self.config.device).train()
        if self.folder.last.exists():
            last = self.folder.read_checkpoint(LAST_CHECKPOINT)
            self.model.load_state_dict(last["state_dict"])
            self.history, self.resumed = History(last["history"]), last["training"]
            logger.info("Resuming after epoch %d", last["epoch"])
        elif self.config.train.tr_ctn:
            logger.info("There is no checkpoint to resume from, so training starts at epoch 0")
        self.config.train.ctn_epoch = len(self.history.rows)
        if self.settings.weight_average:
            self.average = WeightAverage(self.model, self.settings.weight_average)
        self._stop_if_out_of_patience()
        return None

    def _feed_epoch(self) -> Iterator[Any]:
        epoch = self.config.train.epoch
        self.started = time.perf_counter()
        self.step_losses: dict[str, list[torch.Tensor]] = defaultdict(list)
        self.stats: state.Stats = {}
        if self.resumed:
            state.restore_training_state(self.resumed, self.ood_algorithm, self.average)
            self.resumed = None
        self._anneal(epoch)
        state.seed_epoch(self.config.random_seed, epoch, self.batches)
        if self.method:
            self.method.begin_epoch(epoch)
        yield from tqdm(self.batches, desc=f"Epoch {epoch}", disable=None, leave=False)
        # Read once an epoch, so that our part of a step never waits for the device.
        self.losses = {name: torch.stack(values).mean().item() for name, values in self.step_losses.items()}
        if not math.isfinite(self.losses.pop("total")) or not all(
            weight.isfinite().all() for weight in self.model.parameters()
        ):
            raise InputError(
                f"the loss became NaN or infinite in epoch {epoch}. Try a lower --lr or smaller penalty weights"
            )

    def _anneal(self, epoch: int) -> None:
        span = min(self.settings.cosine_epochs, self.config.train.max_epoch)
        if span:
            progress = max(epoch - (self.config.train.max_epoch - span), 0) / span
            for group in self.ood_algorithm.optimizer.param_groups:
                group["lr"] = group["initial_lr"] * (1 + math.cos(math.pi * progress)) / 2

    def train_batch(self, data: Any, pbar: Any) -> dict[str, Any]:
        outcome = super().train_batch(data, pbar)
        if self.average:
            self.average.update()
        for name, value in {"total": outcome["loss"], **reporting.named_losses(self.ood_algorithm)}.items():
            self.step_losses[name].append(value.detach())
        return outcome

    def evaluate(self, split: str) -> dict[str, Any]:
        """GOOD asks for five splits an epoch. Selection needs two; the rest wait for the selected checkpoints."""
        if (split in VALIDATION or self.settings.evaluate_all) and self.loader.get(split) is not None:
            with self._evaluation_weights():
                self.stats[split.removeprefix("eval_")] = self._score(split)
        return self.stats.get(split.removeprefix("eval_"), {"score": None, "loss": None})

    def save_epoch(self, epoch: int, *unused: Any) -> None:
        pretraining = getattr(self.method, "pretraining", False)
        row = {"epoch": epoch, "pretraining": pretraining, "lr": self.ood_algorithm.optimizer.param_groups[0]["lr"]}
        row |= {"losses": self.losses, "scores": self.stats}
        self.history.rows.append(row)
        with self._evaluation_weights():
            if self.method and not pretraining:
                row["edges"] = reporting.probe_edges(self.method, self.loader, self.config.device)
            names = [name for split, name in CHECKPOINTS.items() if self._best_epoch(split) == epoch]
            if not self.config.clean_save and epoch % self.config.train.save_gap == 0:
                names.append(f"{epoch}.ckpt")
            for name in names:
                self.folder.write_checkpoint(name, state.model_checkpoint(self.model, self.config, epoch, self.stats))
        row["seconds"] = time.perf_counter() - self.started
        # Written last: until this file is replaced, a resumed run repeats the epoch.
        resume = {"history": self.history.rows, "training": state.training_state(self.ood_algorithm, self.average)}
        self.folder.write_checkpoint(
            LAST_CHECKPOINT, state.model_checkpoint(self.model, self.config, epoch, self.stats) | resume
        )
        self.history.write(self.folder.history)
        reporting.log_epoch(row, self.config.train.max_epoch, selected=self._best_epoch("val") == epoch)
        self._stop_if_out_of_patience()

    def _best_epoch(self, split: str) -> int | None:
        return self.history.best_epoch(split, self.settings.select_on, self.config.metric.lower_better == 1)

    def _stop_if_out_of_patience(self) -> None:
        best, patience = self._best_epoch("val"), self.settings.patience
        if patience and best is not None and len(self.history.rows) - 1 - best >= patience:
            logger.info("Stopping early: validation has not improved for %d epochs", patience)
            raise _OutOfPatience

    def _evaluation_weights(self) -> AbstractContextManager[None]:
        return self.average.applied() if self.average else nullcontext()

    def _score(self, split: str) -> dict[str, float | None]:
        loaders = self.loader
        if split.startswith("test_"):  # GOOD knows only its five names
            self.loader, split = {"test": loaders[split]}, "test"
        try:
            stat = super().evaluate(split)
        finally:
            self.loader = loaders
        return {name: float(value) if math.isfinite(value) else None for name, value in stat.items()}

    def _score_selected(self) -> dict[str, tuple[int, state.Stats]]:
        """For each validation split, the epoch that it selected and that checkpoint's scores on every split."""
        self.model.to(self.config.device)
        if self.method:
            self.method.begin_epoch(self.config.train.max_epoch)
        splits = [split for split, batches in self.loader.items() if split != "train" and batches is not None]
        by_epoch: dict[int, state.Stats] = {}
        selected = {}
        for validation in reversed(
            [split for split in VALIDATION if split in splits]
        ):  # ends with OOD's weights loaded
            checkpoint = self.folder.read_checkpoint(CHECKPOINTS[validation])
            self.model.load_state_dict(checkpoint["state_dict"])
            epoch = checkpoint["epoch"]
            if epoch not in by_epoch:
                by_epoch[epoch] = reporting.with_mean_test(
                    {split.removeprefix("eval_"): self._score(split) for split in splits}
                )
            selected[validation] = epoch, by_epoch[epoch]
        return selected

    def _finish(self) -> None:
        started = time.perf_counter()
        selected = self._score_selected()
        for validation, (_, stats) in selected.items():
            name = CHECKPOINTS[validation]
            self.folder.write_checkpoint(name, self.folder.read_checkpoint(name) | state.good_scores(stats))
        self.history.write(self.folder.history)
        result = reporting.make_result(self.config, selected, self.history, time.perf_counter() - started)
        reporting.warn_if_underfitted(result)
        result.write(self.folder.result)
