"""Iterate over a graph store in batches."""

import copy
from collections.abc import Callable, Iterator

import torch
from torch_geometric.data import Batch

from good_issd.graphs.store import GraphStore


class Batches:
    """`prepare` may attach precomputed tensors to each batch before it is handed out."""

    def __init__(self, dataset: GraphStore, batch_size: int) -> None:
        self.dataset, self.batch_size = dataset, batch_size
        self.prepare: Callable[[Batch], None] = lambda batch: None

    def __len__(self) -> int:
        return -(-len(self.dataset) // self.batch_size)

    def __iter__(self) -> Iterator[Batch]:
        return self._cut(torch.arange(len(self.dataset)))

    def _cut(self, order: torch.Tensor) -> Iterator[Batch]:
        for indices in order.split(self.batch_size):
            batch = self.dataset.batch(indices.numpy())
            self.prepare(batch)
            yield batch


class ShuffledBatches(Batches):
    """Full batches only, since GOOD skips a short one. The order comes from torch's global generator."""

    def __len__(self) -> int:
        return len(self.dataset) // self.batch_size

    def __iter__(self) -> Iterator[Batch]:
        return self._cut(torch.randperm(len(self.dataset))[: len(self) * self.batch_size])


class KeptBatches(Batches):
    """Batches that are built once and stay on the device, for a split that is evaluated every epoch."""

    def __init__(self, dataset: GraphStore, batch_size: int, device: torch.device) -> None:
        super().__init__(dataset, batch_size)
        self.device = device
        self.kept: list[Batch] = []

    def __iter__(self) -> Iterator[Batch]:
        self.kept = self.kept or [batch.to(self.device) for batch in super().__iter__()]
        for batch in self.kept:
            self.prepare(batch)
            yield copy.copy(batch)  # an algorithm may rebind a batch's attributes
