"""Graph-level data sets in the files that GOOD downloads or generates: NAME/domain/processed/shift_split.pt."""

from collections.abc import Iterator
from pathlib import Path

from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.raw import RawFiles
from good_issd.errors import InputError
from good_issd.graphs.molecules import FEATURISERS
from good_issd.graphs.store import GraphStore
from good_issd.graphs.tensor_files import read_pyg_file
from good_issd.nn.card import DataCard


def _split_names(shift: str) -> tuple[str, ...]:
    return ("train", "val", "test") if shift == "no_shift" else ("train", "val", "test", "id_val", "id_test")


def present(folder: Path, domain: str, shift: str) -> bool:
    return all((folder / domain / "processed" / f"{shift}_{split}.pt").is_file() for split in _split_names(shift))


def read(raw: RawFiles, domain: str, shift: str, card: DataCard) -> Benchmark:
    splits = {split: _read_split(raw, f"{domain}/processed/{shift}_{split}.pt", card) for split in _split_names(shift)}
    return Benchmark(splits, card.model_copy(update={"source": "GOOD's files"}))


def build(card: DataCard, shifts: tuple[str, ...], domain: str, raw: RawFiles) -> Iterator[tuple[str, Benchmark]]:
    """Every shift that an archive holds."""
    held = [shift for shift in shifts if raw.find(f"{domain}/processed/{shift}_train.pt")]
    for shift in held or shifts:  # with none, reading the first names the missing file
        yield shift, read(raw, domain, shift, card)


def _read_split(raw: RawFiles, name: str, card: DataCard) -> GraphStore:
    content = read_pyg_file(raw.read(name), f"{name} in {raw.path}")
    store = GraphStore.from_collated(*content[:2]) if isinstance(content, tuple) and len(content) >= 2 else None
    if store is None or "y" not in store.columns:
        raise InputError(f"{name} in {raw.path} is not one of GOOD's data files")
    if card.featuriser == "good":
        featuriser = FEATURISERS["good"]
        for key, sizes in (("x", featuriser.node_categories), ("edge_attr", featuriser.edge_categories)):
            if (store.columns[key] >= store.columns[key].new_tensor(sizes)).any():
                raise InputError(
                    f"{name} in {raw.path} codes atoms or bonds as a recent PyG does, which GOOD's models cannot "
                    "read: delete it and build the data set with `good-issd data prepare`"
                )
    else:
        for key in {"x", "edge_attr"} & set(store.columns):  # LBAPcore's indicators are stored as integers
            store = store.with_column(key, store.columns[key].float(), like=key)
    y = store.columns["y"]
    return (
        store if card.task == "multiclass" else store.with_column("y", y.reshape(len(store), -1).float())
    )  # ZINC's is flat
