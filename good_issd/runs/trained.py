"""A trained model, loaded from its run folder without GOOD or the training data."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import torch
from torch import Tensor
from torch_geometric.data import Batch, Data

from good_issd.errors import InputError
from good_issd.graphs.molecules import FEATURISERS, Molecule, parse_smiles
from good_issd.methods import METHODS, BackboneSettings, Method, TaskSpec
from good_issd.nn.card import DataCard
from good_issd.runs.folder import CHECKPOINTS, RunFolder

GraphLike: TypeAlias = Data | str | Molecule
_BATCH_SIZE = 128


def describe_model(method: Method, card: DataCard) -> dict[str, Any]:
    """What a checkpoint stores, in plain values, so that `load` can build the model again."""
    parts = {"task": method.task, "backbone": method.backbone, "settings": method.settings, "card": card}
    return {"name": method.name, **{name: part.model_dump() for name, part in parts.items()}}


def load(run_dir: str | PathLike[str]) -> TrainedModel:
    """`run_dir` is a run's folder, or one of its checkpoints."""
    path = Path(run_dir)
    folder, name = (path.parent, path.name) if path.is_file() else (path, CHECKPOINTS["val"])
    checkpoint = RunFolder(folder).read_checkpoint(name)
    if not (stored := checkpoint.get("method")):
        raise InputError(f"{path} holds one of GOOD's own models, which only `goodtg --task test` can load")
    kind = METHODS[stored["name"]]
    with torch.random.fork_rng(devices=[]):  # initialising weights must not move the caller's random stream
        method = kind(
            TaskSpec(**stored["task"]), BackboneSettings(**stored["backbone"]), kind.settings_type(**stored["settings"])
        )
    method.load_state_dict({key.removeprefix("method."): value for key, value in checkpoint["state_dict"].items()})
    return TrainedModel(method.eval(), DataCard(**stored["card"]))


class TrainedModel:
    """Takes PyG `Data` objects or, if it was trained on molecules, SMILES strings and RDKit molecules too.

    `method` is the torch module, on the CPU until you move it; `card` names the task, labels and classes.
    """

    def __init__(self, method: Method, card: DataCard) -> None:
        self.method, self.card = method, card

    @property
    def output_names(self) -> tuple[str, ...]:
        """What each column of a prediction stands for: the classes of a multi-class task, or else the labels."""
        names = self.card.class_names if self.card.task == "multiclass" else self.card.label_names
        return names or tuple(map(str, range(self.method.task.outputs)))

    @torch.no_grad()
    def predict(self, graphs: Iterable[GraphLike] | GraphLike) -> Tensor:
        """Shape [graphs, outputs]: a probability per binary task or per class, or a regression's values.

        A node-level model gives a row per node.
        """
        outputs = [self.method(batch).cpu() for batch in self._batches(graphs)]
        values = torch.cat(outputs) if outputs else torch.empty(0, self.method.task.outputs)
        return {"binary": values.sigmoid(), "multiclass": values.softmax(1), "regression": values}[self.card.task]

    @torch.no_grad()
    def edge_scores(self, graph: GraphLike) -> Tensor:
        """Shape [E]: how strongly each column of `self.graph(graph).edge_index` is kept, from 0 to 1."""
        return self.method.edge_scores(next(self._batches(graph))).cpu()

    def graph(self, item: GraphLike) -> Data:
        """The graph that the model sees, checked against what it was trained on."""
        if not isinstance(item, Data):
            item = self._featurise(item)
        task = self.method.task
        features = {"x": (item.x, task.node_features, task.node_categories)}
        if task.edge_features:
            features["edge_attr"] = item.edge_attr, task.edge_features, task.edge_categories
        graph = Data(edge_index=item.edge_index if item.edge_index is not None else torch.empty(2, 0, dtype=torch.long))
        for key, (values, width, categories) in features.items():
            if values is None and key == "x" and width == 1:
                values = torch.ones(item.num_nodes, 1)
            if values is None or values.shape[1:].numel() != width:
                found = "none" if values is None else values.shape[1:].numel()
                raise InputError(f"the model needs {width} features in {key}, and the graph has {found}")
            if categories and ((values < 0) | (values >= values.new_tensor(categories))).any():
                raise InputError(f"the graph's {key} is not in GOOD's molecule coding: pass its SMILES instead")
            graph[key] = values.reshape(len(values), width).to(torch.long if categories else torch.float)
        if graph.edge_index.numel() and not 0 <= graph.edge_index.min() <= graph.edge_index.max() < len(graph.x):
            raise InputError(f"the graph's edge_index names nodes outside 0 to {len(graph.x) - 1}")
        return graph

    def _featurise(self, item: str | Molecule) -> Data:
        if self.card.featuriser is None:
            raise InputError("this model was not trained on molecules, so it takes graphs and not SMILES")
        molecule = parse_smiles(item) if isinstance(item, str) else item
        if molecule is None:
            raise InputError(f"unreadable SMILES: {item!r}")
        return Data(
            **{key: torch.from_numpy(value) for key, value in FEATURISERS[self.card.featuriser](molecule).items()}
        )

    def _batches(self, items: Iterable[GraphLike] | GraphLike) -> Iterator[Batch]:
        if isinstance(items, Batch):
            items = items.to_data_list()
        single = isinstance(items, Data | str) or hasattr(items, "GetNumAtoms")
        graphs = map(self.graph, [items] if single else items)
        while chunk := list(islice(graphs, _BATCH_SIZE)):
            yield Batch.from_data_list(chunk).to(next(self.method.parameters()).device)
