"""Register our data sets with GOOD, and describe whichever data set a run loads."""

import random
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock
from GOOD import register
from GOOD.data.dataset_manager import load_dataset as stock_load_dataset
from munch import Munch

from good_issd.datasets import prepare
from good_issd.datasets.benchmark import DATA_SEED, Benchmark
from good_issd.datasets.catalog import CATALOG
from good_issd.errors import InputError
from good_issd.graphs.store import GraphStore
from good_issd.nn.card import DataCard
from good_issd.nn.spec import TaskKind, TaskSpec

SPLITS = ("train", "val", "test", "id_val", "id_test")
_GOOD_TASKS: dict[TaskKind, str] = {
    "binary": "Binary classification",
    "multiclass": "Multi-label classification",
    "regression": "Regression",
}
_stock_classes = dict(register.datasets)


@dataclass(frozen=True)
class DataFacts:
    """What a run records of its data, kept as `config.data`."""

    task: TaskSpec
    card: DataCard
    fingerprint: str


class _Registered:
    """A data set of ours, in the shape that GOOD's registry expects."""

    @classmethod
    def load(cls, dataset_root: str, domain: str, shift: str = "no_shift", generate: bool = False) -> tuple[Any, Munch]:
        name, root = cls.__name__, Path(dataset_root)
        only_good_generates = name in _stock_classes and name not in ("GOODMotif", "GOODHIV")
        if generate and only_good_generates and not prepare.is_ready(root, name, domain, shift):
            _seed_for_data()
            _stock_classes[name].load(dataset_root, domain, shift, generate=True)
        benchmark = prepare.load(root, name, domain, shift)
        task, card = benchmark.task_spec(), benchmark.card
        # GOOD's models read edge features only in its own molecule coding, and fail if told of any others.
        molecular = card.featuriser == "good"
        meta = Munch(
            dataset_type="mol" if molecular else "syn",
            model_level=card.level,
            dim_node=task.node_features,
            dim_edge=task.edge_features if molecular else 0,
            num_envs=len(benchmark.splits["train"].columns["env_id"].unique()),
            num_classes=task.outputs,
        )
        splits = dict.fromkeys(SPLITS) | benchmark.splits
        return {**splits, "task": _GOOD_TASKS[card.task], "metric": card.metric, "card": card}, meta


class GOODCBAS:
    """GOOD's own generator, run once under the data seed, where GOOD would download or use the run's seed."""

    @staticmethod
    def load(dataset_root: str, domain: str, shift: str = "no_shift", generate: bool = False) -> Any:
        stock, folder = _stock_classes["GOODCBAS"], Path(dataset_root, "GOODCBAS")
        if domain != "color":
            raise InputError(f"GOODCBAS has one domain, color, not '{domain}'")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.parent / ".GOODCBAS.lock"):
            if not folder.is_dir():
                with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                    _seed_for_data()
                    stock.load(scratch, domain, shift, generate=True)
                    shutil.move(Path(scratch, "GOODCBAS"), folder)
        return stock.load(dataset_root, domain, shift)


def register_datasets() -> None:
    for name in (*CATALOG, prepare.OWN_DATA):
        register.datasets[name] = type(name, (_Registered,), {})
    register.datasets["GOODCBAS"] = GOODCBAS


def load_dataset(name: str, config: Any) -> Any:
    dataset = stock_load_dataset(name, config)
    benchmark = as_benchmark(dataset, config)
    config.data = DataFacts(benchmark.task_spec(), benchmark.card, benchmark.fingerprint())
    return dataset


def graph_splits(dataset: dict[str, Any]) -> dict[str, Any]:
    return {name: part for name, part in dataset.items() if (name in SPLITS or name.startswith("test_")) and part}


def as_benchmark(dataset: Any, config: Any) -> Benchmark:
    """View any registered data set, ours or not, as graph stores. GOOD's node-level sets are one graph with masks."""
    if isinstance(dataset, dict):
        splits = {name: GraphStore.wrap(part) or _copy(part) for name, part in graph_splits(dataset).items()}
        if "card" in dataset:
            return Benchmark(splits, dataset["card"])
    else:
        splits = {"train": _copy([dataset[0]])}
    task = next(ours for ours, theirs in _GOOD_TASKS.items() if theirs == config.metric.dataset_task)
    metric = dataset["metric"] if isinstance(dataset, dict) else dataset.metric
    featuriser = "good" if config.dataset.dataset_type == "mol" else None
    return Benchmark(splits, DataCard(task=task, metric=metric, level=config.model.model_level, featuriser=featuriser))


def _copy(graphs: Any) -> GraphStore:
    def used(key: str) -> bool:
        return key in ("x", "edge_index", "edge_attr", "y", "env_id") or key.endswith("_mask")

    return GraphStore.from_graphs(
        [{key: np.atleast_1d(value) for key, value in graph if used(key)} for graph in graphs]
    )


def _seed_for_data() -> None:
    # GOOD reseeds with the run's seed before it builds the model.
    random.seed(DATA_SEED)
    np.random.seed(DATA_SEED)
    torch.manual_seed(DATA_SEED)
