"""DrugOOD's ligand-based affinity sets (Ji et al., https://arxiv.org/abs/2201.09637), read from their JSON."""

import json
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.molecule_sets import molecule_store
from good_issd.datasets.raw import RawFiles
from good_issd.datasets.splits import Split, split_store
from good_issd.errors import InputError
from good_issd.nn.card import DataCard

_SPLIT_NAMES = {"train": "train", "val": "ood_val", "test": "ood_test", "id_val": "iid_val", "id_test": "iid_test"}


def build_ec50(domain: str, raw: RawFiles) -> Iterator[tuple[str, Benchmark]]:
    return build(f"core_ec50_{domain}", raw)


def build(subset: str, raw: RawFiles) -> Iterator[tuple[str, Benchmark]]:
    """`subset` is the file's name between "lbap_" and ".json", such as core_ic50_assay."""
    name = f"lbap_{subset}"
    text = raw.read(f"{name}.json", whole=True)
    try:
        content = json.loads(text)
        paths = content.get("cfg", {}).get("path", {})
        records, split = _records(content["split"])
        smiles, domains = (
            [str(record["smiles"]) for record in records],
            [int(record["domain_id"]) for record in records],
        )
        labels = np.array([[record["cls_label"]] for record in records], dtype=np.float32)
    except KeyError as error:
        raise InputError(f"{raw.path} is not a DrugOOD LBAP file: it has no field {error}") from error
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(f"{raw.path} is cut short or is not DrugOOD's JSON: {error}") from error
    if (found := paths.get("task", {}).get("subset", name)) != name:
        raise InputError(f"{raw.path} holds {found}, not {name}")
    if not records or not np.isin(labels, (0, 1)).all():
        raise InputError(f"{raw.path} needs records whose cls_label is 0 or 1")
    release = re.search(r"chembl_?(\d+)", str(paths.get("source_root")), re.IGNORECASE)
    source = f"DrugOOD {name}, ChEMBL {release[1] if release else 'release unknown'}"
    card = DataCard(task="binary", metric="ROC-AUC", featuriser="drugood", source=source)
    yield "covariate", Benchmark(split_store(molecule_store(smiles, labels, "drugood"), split, domains), card)


def _records(published: dict[str, list[Any]]) -> tuple[list[Any], Split]:
    records: list[Any] = []
    split = {}
    for name, published_name in _SPLIT_NAMES.items():
        if name.startswith("id_") and not published.get(published_name):
            continue
        split[name] = list(range(len(records), len(records) + len(published[published_name])))
        records += published[published_name]
    return records, split
