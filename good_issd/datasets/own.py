"""A user's own molecules or graphs, as a benchmark with its split."""

import logging
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data
from tqdm import tqdm

from good_issd.datasets import splits
from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.labels import Column, could_be_labels, make_labels, read_column
from good_issd.datasets.molecule_sets import scaffolds_of
from good_issd.datasets.raw import RawFiles
from good_issd.datasets.table_files import MoleculeTable, TableRow, unreadable
from good_issd.datasets.tu import read_tu, tu_name
from good_issd.errors import InputError, unknown_name
from good_issd.graphs.molecules import FEATURISERS
from good_issd.graphs.store import GraphStore

logger = logging.getLogger(__name__)
MAX_ROWS = 1_000_000
MAX_NODES = 100_000
_SPLIT_WORDS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_SPLIT_WORDS |= dict.fromkeys(("val", "valid", "validation", "dev"), "val")
_REMEDY = (
    "A file that is sorted by label often does this: try --split shuffled-scaffold, size or random, "
    "or assign the splits yourself with --split column:NAME."
)


@dataclass(frozen=True)
class OwnData:
    """Each split's `row` column numbers its graphs as the user knows them."""

    benchmark: Benchmark
    split_kind: str


def from_table(
    path: Path,
    smiles_column: str | None,
    label_columns: Sequence[str],
    split: str,
    skip_invalid: bool,
    label_type: str | None,
) -> OwnData:
    table = MoleculeTable(path, smiles_column)
    if not smiles_column:
        logger.info("Taking the molecules from column '%s'", table.columns[table.smiles])
    rows = []
    for row in table.rows():
        rows.append(row)
        if len(rows) > MAX_ROWS:
            raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows for training")
    split_place = table.column(split.removeprefix("column:")) if split.startswith("column:") else None
    places = [table.column(name) for name in label_columns] or [_find_labels(table, rows, split_place)]
    rows, graphs = _featurise(table, rows, skip_invalid)
    numbers = [row.number for row in rows]
    columns = {
        (name := table.columns[place].strip()): read_column(
            name, [row.cells[place] for row in rows], numbers, label_type == "class"
        )
        for place in places
    }
    chosen = split if split_place is None else [row.cells[split_place] for row in rows]
    return _assemble(
        GraphStore.from_graphs(graphs), columns, numbers, chosen, label_type, featuriser="good", source=path.name
    )


def from_tu(path: Path, split: str, label_type: str | None) -> OwnData:
    raw = RawFiles(path)
    name = tu_name(raw)
    store, labels = read_tu(raw, name, with_attributes=True)
    return _assemble(store, {"label": Column(labels)}, list(range(1, len(store) + 1)), split, label_type, source=name)


def from_graphs(graphs: Sequence[Data], split: str | Sequence[str], label_type: str | None) -> OwnData:
    if not 0 < len(graphs) <= MAX_ROWS:
        raise InputError(f"training takes from 1 to {MAX_ROWS:,} graphs, not {len(graphs):,}")
    arrays = [_arrays(graph, place) for place, graph in enumerate(graphs)]
    shapes = [
        {key: part.shape[1] for key, part in one.items() if key in ("x", "edge_attr", "y")} | {"": set(one)}
        for one in arrays
    ]
    if odd := next((place for place, shape in enumerate(shapes) if shape != shapes[0]), None):
        raise InputError(f"graph {odd} has other attributes, or other numbers of features or labels, than graph 0")
    y = np.concatenate([one.pop("y") for one in arrays])
    columns = {"y" if y.shape[1] == 1 else f"y{task}": Column(y[:, task]) for task in range(y.shape[1])}
    return _assemble(
        GraphStore.from_graphs(arrays), columns, list(range(len(graphs))), split, label_type, source="PyG graphs"
    )


def _arrays(graph: Data, place: int) -> dict[str, Any]:
    if not isinstance(graph, Data) or graph.y is None or not graph.num_nodes:
        raise InputError(f"graph {place} must be a PyG Data with at least one node and a label y")
    edge_index = torch.empty(2, 0) if graph.edge_index is None else graph.edge_index
    if edge_index.dim() != 2 or len(edge_index) != 2 or ((edge_index < 0) | (edge_index >= graph.num_nodes)).any():
        raise InputError(f"graph {place} needs an edge_index of shape [2, E] over nodes 0 to {graph.num_nodes - 1}")
    tensors = {"edge_index": edge_index.long(), "y": torch.as_tensor(graph.y).double().reshape(1, -1)}
    x = torch.ones(graph.num_nodes) if graph.x is None else graph.x
    for key, values, count in (("x", x, graph.num_nodes), ("edge_attr", graph.edge_attr, edge_index.shape[1])):
        if values is not None:
            if len(values) != count or not values.isfinite().all():
                raise InputError(f"graph {place} needs {count} rows of finite numbers in {key}")
            tensors[key] = values.float().reshape(count, values.shape[1:].numel())
    if "edge_gt" in graph:
        tensors["edge_gt"] = graph.edge_gt.bool()
    return {key: tensor.detach().cpu().numpy() for key, tensor in tensors.items()}


def _find_labels(table: MoleculeTable, rows: list[TableRow], split_place: int | None) -> int:
    others = [place for place in range(len(table.columns)) if place not in (table.smiles, split_place)]
    places = [place for place in others if could_be_labels([row.cells[place] for row in rows])]
    if len(places) != 1:
        candidates = shlex.join(table.columns[place] for place in places or others)
        advice = f"Choose one or several of them: --label-column {candidates}" if others else "It has no other column"
        raise InputError(f"{len(places)} columns of {table.path} look like labels. {advice}")
    logger.info("Taking the labels from column '%s'", table.columns[places[0]])
    return places[0]


def _featurise(
    table: MoleculeTable, rows: list[TableRow], skip_invalid: bool
) -> tuple[list[TableRow], list[dict[str, Any]]]:
    kept, graphs, problems = [], [], []
    for row in tqdm(rows, desc="Reading molecules", disable=None, leave=False):
        molecule = table.molecule(row)
        if isinstance(molecule, str):
            problems.append(molecule)
        else:
            kept.append(row)
            graphs.append({**FEATURISERS["good"](molecule), "smiles": row.cells[table.smiles].strip()})
    if problems and not (skip_invalid and kept):
        raise InputError(unreadable(table.path, problems) + "\nMend them, or go on without them with --skip-invalid")
    if problems:
        logger.warning(unreadable(table.path, problems))
    return kept, graphs


def _assemble(
    store: GraphStore,
    columns: dict[str, Column],
    rows: list[int],
    split: str | Sequence[str],
    label_type: str | None,
    **card: str,
) -> OwnData:
    if (largest := int(store.sizes().max())) > MAX_NODES:
        raise InputError(f"a graph has {largest:,} nodes, above the limit of {MAX_NODES:,}")
    if not isinstance(split, str) and len(split) != len(store):
        raise InputError(f"the split names {len(split):,} graphs, but there are {len(store):,}")
    labelled = np.flatnonzero(~np.isnan([column.values for column in columns.values()]).all(axis=0)).tolist()
    if not labelled:
        raise InputError("no graph has a label")
    if len(labelled) < len(store):
        unlabelled = [str(rows[place]) for place in sorted(set(range(len(store))) - set(labelled))]
        logger.warning(
            "%d rows have no label and are left out, from row %s", len(unlabelled), ", ".join(unlabelled[:20])
        )
    columns = {name: column._replace(values=column.values[labelled]) for name, column in columns.items()}
    labels, described = make_labels(columns, label_type, **card)
    store, rows = store.subset(labelled).with_column("y", torch.from_numpy(labels)), [rows[place] for place in labelled]
    store = store.with_column("row", torch.tensor(rows))
    members, domains = _split(store, split if isinstance(split, str) else [split[place] for place in labelled], rows)
    benchmark = Benchmark(splits.split_store(store, members, domains), described)
    benchmark.check(_REMEDY)
    return OwnData(benchmark, split if isinstance(split, str) else "given")


def _split(store: GraphStore, split: str | Sequence[str], rows: list[int]) -> tuple[splits.Split, Sequence[Any]]:
    """The splits' members, and the domains from which training environments are made."""
    sizes = store.sizes().tolist()
    if not isinstance(split, str):
        names = [_SPLIT_WORDS.get(word.strip().casefold()) for word in split]
        if None in names:
            place = names.index(None)
            raise InputError(f"row {rows[place]} has the split {split[place]!r}: write train, val or test")
        return {name: [n for n, given in enumerate(names) if given == name] for name in ("train", "val", "test")}, sizes
    if split == "size":
        return splits.train_on_small(sizes, 0.8), sizes
    if split == "random":
        return splits.random_split(len(store)), sizes
    if "smiles" not in store.columns:
        raise InputError(f"graphs that are not molecules are split by size or at random, not by '{split}'")
    if split not in ("scaffold", "shuffled-scaffold"):
        raise unknown_name("split", split, ("scaffold", "shuffled-scaffold", "size", "random", "column:NAME"))
    scaffolds = scaffolds_of(store.columns["smiles"], chirality=True)
    return splits.scaffold_split(scaffolds, shuffle_ties=split != "scaffold"), scaffolds
