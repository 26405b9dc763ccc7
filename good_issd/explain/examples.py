"""Choose the graphs that a report draws, and caption them."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Data

from good_issd.datasets.labels import read_column
from good_issd.datasets.table_files import MoleculeTable
from good_issd.errors import InputError
from good_issd.graphs.store import GraphStore
from good_issd.runs.trained import TrainedModel

CANDIDATES = 300
_PER_SECTION = 8
_CAPTIONED_TASKS = 4


@dataclass(frozen=True)
class Example:
    """`labels` [tasks] is NaN where unknown, and holds the class's number for a multi-class task."""

    name: str
    graph: Data
    labels: Tensor


def from_store(store: GraphStore) -> list[Example]:
    graphs = {place: store[place] for place in range(0, len(store), -(-len(store) // CANDIDATES))}
    return [
        Example(f"row {int(graph.row)}" if "row" in graph else f"test graph {place}", graph, graph.y.flatten().float())
        for place, graph in graphs.items()
    ]


def from_table(model: TrainedModel, table: MoleculeTable) -> list[Example]:
    """The first readable molecules, with their labels if the table has the model's label columns."""
    rows = [row for row in islice(table.rows(), CANDIDATES) if not isinstance(table.molecule(row), str)]
    if not rows:
        raise InputError(f"none of the first {CANDIDATES} molecules in {table.path} is readable")
    labels = np.full((len(rows), max(len(model.card.label_names), 1)), np.nan)
    classes = [name.casefold() for name in model.card.class_names]
    for task, name in enumerate(model.card.label_names):
        try:
            column = read_column(name, [row.cells[table.column(name)] for row in rows], [row.number for row in rows])
        except InputError:
            continue
        for place, value in enumerate(column.values):
            text = (column.classes[int(value)] if column.classes and not np.isnan(value) else f"{value:g}").casefold()
            labels[place, task] = value if not classes else classes.index(text) if text in classes else np.nan
    examples = []
    for row, label in zip(rows, torch.tensor(labels), strict=True):
        graph = model.graph(smiles := row.cells[table.smiles].strip())
        graph.smiles = smiles
        examples.append(Example(f"row {row.number}", graph, label))
    return examples


def sections(model: TrainedModel, examples: list[Example]) -> dict[str, list[tuple[Example, str]]]:
    """Captioned examples under their headings."""
    outputs = model.predict([example.graph for example in examples])
    errors = [_error(model, output, example.labels) for example, output in zip(examples, outputs, strict=True)]
    known = [place for place, error in enumerate(errors) if not np.isnan(error)]
    if not known:
        chosen = {"Predictions": list(range(len(examples)))[: 2 * _PER_SECTION]}
    elif model.card.task == "regression":
        known.sort(key=errors.__getitem__)
        chosen = {
            "Smallest errors": known[: (len(known) + 1) // 2][:_PER_SECTION],
            "Largest errors": known[::-1][: len(known) // 2][:_PER_SECTION],
        }
    else:
        groups = {
            "Right predictions": [n for n in known if not errors[n]],
            "Wrong predictions": [n for n in known if errors[n]],
        }
        chosen = {
            f"{title} ({len(group)} of {len(known)} looked at)": _varied(group, examples)
            for title, group in groups.items()
        }
    return {
        title: [(examples[place], _caption(model, outputs[place], examples[place])) for place in places]
        for title, places in chosen.items()
    }


def _varied(places: list[int], examples: list[Example]) -> list[int]:
    """Take each label in turn, so that a rare class is shown too."""
    labels = [str(examples[place].labels.tolist()) for place in places]
    turns = [labels[:n].count(label) for n, label in enumerate(labels)]
    return [place for _, place in sorted(zip(turns, places, strict=True))][:_PER_SECTION]


def _error(model: TrainedModel, output: Tensor, labels: Tensor) -> float:
    if model.card.task == "multiclass":
        output = output.argmax()
    return ((output.round() if model.card.task == "binary" else output) - labels).abs().nanmean().item()


def _caption(model: TrainedModel, output: Tensor, example: Example) -> str:
    card, labels = model.card, example.labels.tolist()

    def truth(label: float) -> str:
        return (
            "" if np.isnan(label) else f", true {card.class_names[int(label)] if card.class_names else f'{label:.3g}'}"
        )

    if card.task == "multiclass":
        return f"{example.name}: {model.output_names[int(output.argmax())]} ({output.max():.2f}){truth(labels[0])}"
    names = (
        model.output_names if len(output) > 1 else [f"P({card.class_names[1]})" if card.class_names else "predicted"]
    )
    labels += [np.nan] * len(output)
    parts = [
        f"{name} {value:.2f}{truth(label)}" for name, value, label in zip(names, output.tolist(), labels, strict=False)
    ]
    return f"{example.name}: " + "\n".join(parts[:_CAPTIONED_TASKS])
