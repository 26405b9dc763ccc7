"""The loader that replaces GOOD's default one, for every algorithm."""

import copy
import logging
from typing import Any

import torch
from GOOD import register
from torch_geometric.data import Data
from torch_geometric.typing import WITH_TORCH_SPARSE

from good_issd.graphs.loaders import Batches, KeptBatches, ShuffledBatches
from good_issd.graphs.store import GraphStore
from good_issd.graphs.walks import with_walks
from good_issd.host.datasets import graph_splits

logger = logging.getLogger(__name__)
VALIDATION = ("val", "id_val")


class PluginLoader:
    @classmethod
    def setup(cls, dataset: Any, config: Any) -> Any:
        stock = register.dataloader["BaseDataLoader"].setup
        if config.model.model_level == "node":
            # GOOD's GraphSAINT sampler needs torch_sparse, and is kept for GOOD's own models where that is present.
            samples = WITH_TORCH_SPARSE and config.plan.backbone is None and not isinstance(dataset, dict)
            return stock(dataset, config) if samples else _whole_graphs(dataset, config)
        train = config.train
        if train.train_bs > len(dataset["train"]):
            logger.warning(
                "train_bs is capped at the training set's %d graphs, from %d", len(dataset["train"]), train.train_bs
            )
            train.train_bs = len(dataset["train"])
        stores = {}
        for name, part in graph_splits(dataset).items():
            if (store := GraphStore.wrap(part)) is None:
                return stock(dataset, config)
            stores[name] = with_walks(store, config.plan.backbone.walk_steps if config.plan.backbone else 0)
        loaders: dict[str, Batches] = {"train": ShuffledBatches(stores["train"], train.train_bs)}
        stores["eval_train"] = stores.pop("train")
        for name, store in stores.items():
            size = train.test_bs if "test" in name else train.val_bs
            every_epoch = name in VALIDATION or config.plan.run.evaluate_all
            loaders[name] = KeptBatches(store, size, config.device) if every_epoch else Batches(store, size)
        return loaders


def _whole_graphs(dataset: Any, config: Any) -> dict[str, list[Data]]:
    """A node-level epoch is `num_steps` steps on the whole training graph."""
    if isinstance(dataset, dict):
        graphs = {name: _with_norms(part[0]) for name, part in graph_splits(dataset).items()}
    else:
        graph = _with_norms(dataset[0])
        graphs = {name: graph for name in ("train", "val", "test", "id_val", "id_test") if f"{name}_mask" in graph}
    loaders = {name: [graph] for name, graph in graphs.items()}
    return loaders | {"eval_train": loaders["train"], "train": loaders["train"] * config.train.num_steps}


def _with_norms(graph: Data) -> Data:
    """Add the weights that GOOD expects from its sampler, set so that the loss is the training nodes' mean."""
    graph = copy.copy(graph)
    graph.x = graph.x.float()
    graph.node_norm = torch.ones(graph.y.shape) / graph.train_mask.sum().clamp(min=1)
    graph.edge_norm = torch.ones(graph.num_edges)
    return graph
