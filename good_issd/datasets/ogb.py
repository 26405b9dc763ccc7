"""OGB's ogbg-molbbbp and ogbg-molbace (Hu et al., https://arxiv.org/abs/2005.00687)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.molecule_sets import molecule_store, scaffolds_of
from good_issd.datasets.raw import RawFiles
from good_issd.datasets.splits import split_store, train_on_large
from good_issd.nn.card import DataCard

_OGB_SPLIT_FILES = {"train": "train", "val": "valid", "test": "test"}


@dataclass(frozen=True)
class OgbMolecules:
    name: str
    label: str
    molecules: int
    records_sha256: str
    split_sha256: str

    def build(self, domain: str, raw: RawFiles) -> Iterator[tuple[str, Benchmark]]:
        table = raw.table("mol.csv", columns=("smiles", self.label), dtype=str)
        raw.verify(self.name, table["smiles"] + "," + table[self.label], self.molecules, self.records_sha256)
        smiles = table["smiles"].tolist()
        store = molecule_store(smiles, table[[self.label]].to_numpy(np.float32))
        domains: Sequence[Any]
        if domain == "scaffold":
            domains = scaffolds_of(smiles, chirality=True)
            split = {
                name: raw.table(f"scaffold/{file}.csv", header=None, dtype=int)[0].tolist()
                for name, file in _OGB_SPLIT_FILES.items()
            }
            listed = (f"{name},{index}" for name, members in split.items() for index in members)
            raw.verify(f"{self.name}'s scaffold split", listed, self.molecules, self.split_sha256)
        else:
            domains = store.sizes().tolist()
            split = train_on_large(domains)
        card = DataCard(task="binary", metric="ROC-AUC", featuriser="good", source=f"{self.name}, release 1")
        yield "covariate", Benchmark(split_store(store, split, domains), card)


BBBP = OgbMolecules("ogbg-molbbbp", "p_np", 2_039, "a741bfeb0430e9b6", "a30af2620b324113")
BACE = OgbMolecules("ogbg-molbace", "Class", 1_513, "310a8d3f49cd98bf", "bc2dbc8d832cb5a3")
