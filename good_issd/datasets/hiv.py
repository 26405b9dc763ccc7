"""GOOD-HIV from MoleculeNet's HIV.csv, with the splits and environments of GOOD 1.1.1.

The three shifts draw from one random stream, in GOOD's order, so that each molecule lands where GOOD puts it.
"""

import random
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
import torch

from good_issd.datasets.benchmark import DATA_SEED, Benchmark
from good_issd.datasets.molecule_sets import molecule_store, scaffolds_of
from good_issd.datasets.raw import RawFiles
from good_issd.datasets.splits import ENVIRONMENTS, Split, cut_between_domains, environments
from good_issd.nn.card import DataCard

CARD = DataCard(task="binary", metric="ROC-AUC", featuriser="good", source="MoleculeNet HIV")
# The concept shift's passes: the split that a pass fills, how strongly it ties label to domain, and its share.
_CONCEPT_PASSES = (("train", 0.95, 0.3), ("test", 0.95, 0.5), ("train", 0.9, 0.6), ("train", 0.85, 1.0))

Assignment = tuple[Split, dict[int, int]]
"""Each split's molecules, and the environment of those that have one."""


def build(domain: str, raw: RawFiles) -> Iterator[tuple[str, Benchmark]]:
    table = raw.table("HIV.csv", whole=True, columns=("smiles", "HIV_active"), dtype=str)
    raw.verify("HIV.csv", table["smiles"] + "," + table["HIV_active"], 41_127, "53316b499c45fc62")
    return split_molecules(table["smiles"].tolist(), table["HIV_active"].astype(int).tolist(), domain)


def split_molecules(smiles: list[str], labels: list[int], domain: str) -> Iterator[tuple[str, Benchmark]]:
    store = molecule_store(smiles, np.array(labels, dtype=np.float32)[:, None])
    store = store.with_column("idx", torch.arange(len(store)))
    domains: Sequence[Any] = scaffolds_of(smiles, chirality=False) if domain == "scaffold" else store.sizes().tolist()
    ordered = sorted(range(len(smiles)), key=domains.__getitem__)
    stream = random.Random(DATA_SEED)
    assignments = {
        "no_shift": _no_shift(len(smiles), stream),
        "covariate": _covariate(ordered[::-1] if domain == "size" else ordered, domains, stream),
        "concept": _concept([list(group) for _, group in groupby(ordered, domains.__getitem__)], labels, stream),
    }
    for shift, (split, environment) in assignments.items():
        whole = store.with_column("env_id", torch.tensor([environment.get(n, -1) for n in range(len(store))]))
        yield shift, Benchmark({name: whole.subset(members) for name, members in split.items()}, CARD)


def _no_shift(count: int, stream: random.Random) -> Assignment:
    order = list(range(count))
    stream.shuffle(order)
    train_end, val_end = int(count * 0.6), int(count * 0.8)
    split = {"train": order[:train_end], "val": order[train_end:val_end], "test": order[val_end:]}
    return split, {molecule: stream.randint(0, ENVIRONMENTS - 1) for molecule in split["train"]}


def _covariate(ordered: list[int], domains: Sequence[Any], stream: random.Random) -> Assignment:
    count = len(ordered)
    parts = cut_between_domains([domains[n] for n in ordered], [0, int(count * 0.8), int(count * 0.9)])
    split: Split = {"train": [], "val": [], "test": []}
    for molecule, part in zip(ordered, parts, strict=True):
        split[("train", "val", "test")[part]].append(molecule)
    environment = dict(zip(split["train"], environments([domains[n] for n in split["train"]]), strict=True))
    return _with_id_splits(split, int(count * 0.1), stream), environment


def _concept(groups: list[list[int]], labels: list[int], stream: random.Random) -> Assignment:
    """Training favours actives in the first half of the domains and inactives in the second; test does the reverse."""
    in_first_half = np.cumsum([0, *map(len, groups[:-1])]) < len(labels) / 2
    split: Split = {"train": [], "val": [], "test": []}
    environment: dict[int, int] = {}
    current = -1
    for name, bias, share in _CONCEPT_PASSES:
        current += name == "train"
        for n, group in enumerate(groups):
            favoured_label = int(in_first_half[n] == (name == "train"))
            taken = _draw_biased(group, labels, favoured_label, bias, share, stream)
            split[name] += taken
            environment |= dict.fromkeys(taken, current)
            groups[n] = [molecule for molecule in group if molecule not in environment]
    split["val"] = [molecule for group in groups for molecule in group]
    for _ in range(2 * len(split["val"])):  # GOOD draws for these too, though it takes them all
        stream.random()
    return _with_id_splits(split, int(len(split["train"]) * 0.15), stream), environment


def _draw_biased(
    group: list[int], labels: list[int], favoured: int, bias: float, share: float, stream: random.Random
) -> list[int]:
    taken, last_left = [], {}
    for molecule in group:
        picked, draw = stream.random() < share, stream.random()
        if picked and (draw < bias if labels[molecule] == favoured else draw > bias):
            taken.append(molecule)
        else:
            last_left[labels[molecule]] = molecule
    # A domain that has both labels never enters with only one.
    absent = {0, 1} - {labels[molecule] for molecule in taken}
    return taken + [last_left[label] for label in absent if taken and label in last_left]


def _with_id_splits(split: Split, size: int, stream: random.Random) -> Split:
    train = split["train"]
    stream.shuffle(train)
    return {**split, "train": train[: -2 * size], "id_val": train[-2 * size : -size], "id_test": train[-size:]}
