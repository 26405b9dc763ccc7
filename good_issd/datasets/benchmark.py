"""A data set with its splits: its checks, fingerprint and file."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

import torch

from good_issd.errors import InputError
from good_issd.graphs.molecules import FEATURISERS
from good_issd.graphs.store import GraphStore
from good_issd.graphs.tensor_files import read_tensors, write_tensors
from good_issd.nn.card import DataCard
from good_issd.nn.spec import TaskSpec

FORMAT_VERSION = 1
DATA_SEED = 123
"""Seeds every generator and random split, whatever the run's seed. It is the one GOOD built its files with."""


@dataclass(frozen=True)
class Benchmark:
    """Splits are named train, val and test, and optionally id_val, id_test and further test sets test_NAME."""

    splits: dict[str, GraphStore]
    card: DataCard

    def save(self, path: Path) -> None:
        splits = {name: {"columns": store.columns, "slices": store.slices} for name, store in self.splits.items()}
        write_tensors(path, {"format_version": FORMAT_VERSION, "card": self.card.model_dump(), "splits": splits})

    @classmethod
    def read(cls, path: Path) -> Benchmark:
        content = read_tensors(path, FORMAT_VERSION)
        return cls(
            {name: GraphStore(**parts) for name, parts in content["splits"].items()}, DataCard(**content["card"])
        )

    def fingerprint(self) -> str:
        """A hash of every split's graphs and labels, in order, and of the training environments."""
        digest = hashlib.sha256()
        for name, store in sorted(self.splits.items()):
            keys = ["x", "edge_index", "edge_attr", "y", *sorted(key for key in store.columns if key.endswith("_mask"))]
            for key in [*keys, "env_id"] if name == "train" else keys:
                if key in store.columns:
                    digest.update(f"{name} {key}".encode())
                    digest.update(store.columns[key].contiguous().numpy())
                    digest.update(store.slices[key].numpy().tobytes())
        return digest.hexdigest()[:16]

    def task_spec(self) -> TaskSpec:
        columns = self.splits["train"].columns
        y, edge_attr = columns["y"], columns.get("edge_attr")
        featuriser = FEATURISERS.get(self.card.featuriser or "")
        scale = {}
        if self.card.task == "regression":
            mean = y.nanmean(0)
            std = (y - mean).square().nanmean(0).sqrt()
            scale = {"target_mean": mean.tolist(), "target_std": torch.where(std > 0, std, 1).tolist()}
        return TaskSpec(
            node_features=columns["x"].shape[1:].numel(),
            edge_features=0 if edge_attr is None else edge_attr.shape[1:].numel(),
            outputs=max(int(y.max()) + 1, len(self.card.class_names)) if self.card.task == "multiclass" else y.shape[1],
            node_categories=featuriser.node_categories if featuriser else None,
            edge_categories=featuriser.edge_categories if featuriser else None,
            kind=self.card.task,
            level=self.card.level,
            training_edges=columns["edge_index"].shape[1] if self.card.level == "node" else 0,
            **scale,
        )

    def check(self, remedy: str = "") -> None:
        """Refuse a split that cannot be trained on or scored."""
        for name, store in self.splits.items():
            if not len(store):
                raise InputError(f"the {name} split is empty. {remedy}".strip())
            labels = store.columns["y"].reshape(len(store.columns["y"]), -1).float()
            distinct = max(len(column[~column.isnan()].unique()) for column in labels.T)
            if distinct < 2 and self.card.task != "regression":
                raise InputError(f"the {name} split's {len(labels):,} labels have only one class. {remedy}".strip())

    def describe(self) -> str:
        """One line a split: its size and class counts."""
        lines = []
        for name, store in self.splits.items():
            y = store.columns["y"]
            line = f"{name:<10}{len(y):>8,} {self.card.level}s"
            if self.card.task != "regression":
                values, counts = y[~y.isnan()].long().unique(return_counts=True)
                names = [self.card.class_names[value] if self.card.class_names else value for value in values.tolist()]
                line += f"   over {y.shape[1]} tasks, " if y.shape[1:].numel() > 1 else "   "
                line += ", ".join(f"class {n}: {count:,}" for n, count in zip(names, counts.tolist(), strict=True))
            lines.append(line)
        return "\n".join(lines)
