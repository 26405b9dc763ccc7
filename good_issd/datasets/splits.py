"""Splitting rules and training environments, on positions in a list of graphs."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch

from good_issd.datasets.benchmark import DATA_SEED
from good_issd.graphs.store import GraphStore

Split = dict[str, list[int]]
ENVIRONMENTS = 10


def cut_between_domains(domains: Sequence[Any], starts: Sequence[int]) -> list[int]:
    """Number the parts of a sorted list: part k begins at the first change of domain at or after starts[k]."""
    parts: list[int] = []
    part = -1
    for position, domain in enumerate(domains):
        new_domain = position == 0 or domain != domains[position - 1]
        if new_domain and part + 1 < len(starts) and position >= starts[part + 1]:
            part += 1
        parts.append(part)
    return parts


def environments(ordered_domains: Sequence[Any]) -> list[int]:
    """Up to ten environments of about equal size, made of neighbouring domains, as in GOOD's covariate splits."""
    size = len(ordered_domains) // ENVIRONMENTS
    return cut_between_domains(ordered_domains, [n * size for n in range(ENVIRONMENTS)])


def split_store(store: GraphStore, split: Mapping[str, Sequence[int]], domains: Sequence[Any]) -> dict[str, GraphStore]:
    """Cut a store into splits, adding each graph's position as `idx`, and `env_id` (-1 outside training)."""
    train = sorted(split["train"], key=domains.__getitem__)
    env_id = torch.full((len(store),), -1)
    env_id[train] = torch.tensor(environments([domains[n] for n in train]), dtype=torch.long)
    store = store.with_column("env_id", env_id).with_column("idx", torch.arange(len(store)))
    return {name: store.subset(members) for name, members in split.items()}


def scaffold_split(scaffolds: Sequence[str], shuffle_ties: bool = False) -> Split:
    """OGB's rule: whole scaffold groups, largest first, fill training to 80% and validation to 90%.

    Of equally large groups, OGB takes the later in the file first.
    """
    place = np.random.RandomState(DATA_SEED).permutation(len(scaffolds)) if shuffle_ties else range(len(scaffolds))
    groups = defaultdict(list)
    for position, scaffold in enumerate(scaffolds):
        groups[scaffold].append(position)
    split: Split = {"train": [], "val": [], "test": []}
    for group in sorted(groups.values(), key=lambda group: (len(group), place[group[0]]), reverse=True):
        if len(split["train"]) + len(group) <= 0.8 * len(scaffolds):
            split["train"] += group
        elif len(split["train"]) + len(split["val"]) + len(group) <= 0.9 * len(scaffolds):
            split["val"] += group
        else:
            split["test"] += group
    return split


def train_on_large(sizes: Sequence[int]) -> Split:
    """The smallest fifth, shuffled and halved, validates and tests."""
    order, tenth = np.argsort(sizes, kind="stable"), len(sizes) // 10
    small = np.random.RandomState(DATA_SEED).permutation(order[: 2 * tenth])
    return {"train": order[2 * tenth :].tolist(), "val": small[:tenth].tolist(), "test": small[tenth:].tolist()}


def train_on_small(sizes: Sequence[int], share: float) -> Split:
    """The smallest `share` train, and the rest is halved by size for validation and test. Ties are shuffled."""
    shuffled = np.random.RandomState(DATA_SEED).permutation(len(sizes))
    return _cut(shuffled[np.argsort(np.asarray(sizes)[shuffled], kind="stable")].tolist(), share, (1 + share) / 2)


def size_bands(sizes: Sequence[int], train_up_to: int, val_up_to: int) -> Split:
    band = np.digitize(sizes, [train_up_to, val_up_to], right=True)
    return {name: np.flatnonzero(band == n).tolist() for n, name in enumerate(("train", "val", "test"))}


def random_split(count: int) -> Split:
    return _cut(np.random.RandomState(DATA_SEED).permutation(count).tolist(), 0.8, 0.9)


def _cut(order: list[int], train_share: float, val_share: float) -> Split:
    train_end, val_end = int(len(order) * train_share), int(len(order) * val_share)
    return {"train": order[:train_end], "val": order[train_end:val_end], "test": order[val_end:]}
