"""Twitch-Explicit (Rozemberczki et al., https://arxiv.org/abs/1909.13021): one user network a split."""

import json
from collections.abc import Iterator

import numpy as np
import torch
from torch_geometric.utils import to_undirected

from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.raw import RawFiles
from good_issd.errors import InputError
from good_issd.graphs.store import GraphStore
from good_issd.nn.card import DataCard

FEATURES = 3170
# The split that each network forms, with its users and friendships.
NETWORKS = {
    "DE": ("train", 9_498, 153_138),
    "ENGB": ("val", 7_126, 35_324),
    "ES": ("test_ES", 4_648, 59_382),
    "FR": ("test_FR", 6_549, 112_666),
    "PTBR": ("test_PTBR", 1_912, 31_299),
    "RU": ("test_RU", 4_385, 37_304),
    "TW": ("test_TW", 2_772, 63_462),
}


def build(domain: str, raw: RawFiles) -> Iterator[tuple[str, Benchmark]]:
    splits = {split: _network(raw, language) for language, (split, _, _) in NETWORKS.items()}
    yield "covariate", Benchmark(splits, DataCard(task="binary", metric="ROC-AUC", level="node", source="MUSAE Twitch"))


def _network(raw: RawFiles, language: str) -> GraphStore:
    split, users, friendships = NETWORKS[language]
    prefix = f"musae_{language}"
    # The French file lists two users twice.
    target = (
        raw.table(f"{prefix}_target.csv", columns=("new_id", "mature")).drop_duplicates("new_id").sort_values("new_id")
    )
    edges = raw.table(f"{prefix}_edges.csv", dtype=np.int64).to_numpy()
    raw.verify(f"{prefix}_target.csv", target["new_id"], users, None)
    raw.verify(f"{prefix}_edges.csv", edges[:, 0], friendships, None)
    x = np.zeros((users, FEATURES), dtype=bool)
    text = raw.read(f"{prefix}_features.json")
    try:
        for user, features in json.loads(text).items():
            x[int(user), features] = True
    except (ValueError, IndexError, AttributeError) as error:
        raise InputError(f"{prefix}_features.json is cut short or another file: {error}") from error
    graph = {
        "x": x,
        "edge_index": to_undirected(torch.tensor(edges.T.copy())).numpy(),
        "y": target[["mature"]].to_numpy(np.float32),
        "env_id": np.zeros(users, dtype=np.int64),
        **{f"{name}_mask": np.full(users, split.startswith(name)) for name in ("train", "val", "test")},
    }
    return GraphStore.from_graphs([graph])
