"""Mends of an imported GOOD. Each says what breaks without it, and returns whether this GOOD needed it."""

import inspect
from collections.abc import Callable
from functools import wraps
from types import SimpleNamespace
from typing import Any

import gdown
import torch
from GOOD import register
from torch_geometric.data import Data
from torch_geometric.datasets import MoleculeNet
from torch_geometric.nn import MessagePassing

from good_issd.graphs.molecules import FEATURISERS, parse_smiles
from good_issd.graphs.tensor_files import pyg_objects_allowed
from good_issd.host.patching import good_modules, rebind

_MODELS = "GOOD.networks.models"


def allow_pyg_objects_in_files() -> bool:
    """torch.load refuses GOOD's data files and checkpoints, which hold PyG containers and NumPy scalars."""
    for dataset in register.datasets.values():
        dataset.__init__ = pyg_objects_allowed()(dataset.__init__)
    for pipeline in getattr(register, "pipelines", {}).values():
        pipeline.config_model = pyg_objects_allowed()(pipeline.config_model)
    for module in good_modules("GOOD.networks.model_manager"):
        if hasattr(module, "config_model"):
            rebind(module.config_model, pyg_objects_allowed()(module.config_model))
    return True


def drop_outdated_propagate() -> bool:
    """GCNConv, and GINConv in 0.1.0, override `propagate` with calls to methods that PyG has removed."""
    outdated = {
        layer
        for module in good_modules(_MODELS)
        for layer in vars(module).values()
        if isinstance(layer, type) and layer.__module__ == module.__name__ and "propagate" in vars(layer)
        if "__check_input__" in vars(layer)["propagate"].__code__.co_names and not hasattr(layer, "__check_input__")
    }
    for layer in outdated:
        delattr(layer, "propagate")
    return bool(outdated)


def apply_edge_masks() -> bool:
    """DIR, GSAT, CIGA and GIL switch their masks on through a flag that PyG no longer reads, and so run unmasked."""

    def switching(original: Callable[..., None], on: bool) -> Callable[..., None]:
        @wraps(original)
        def switch(*args: Any) -> None:
            for layer in args[-1].modules():
                if isinstance(layer, MessagePassing):
                    layer.explain = on  # first: once the original has set the private flag, this does nothing
            original(*args)

        return switch

    masking = [module for module in good_modules(_MODELS) if {"set_masks", "clear_masks"} <= set(vars(module))]
    for module in masking:
        vars(module).update(
            set_masks=switching(module.set_masks, True), clear_masks=switching(module.clear_masks, False)
        )
    return bool(masking)


def cluster_on_any_device() -> bool:
    """GIL's k-means asks a GPU for its free memory, and never ends on an evaluation batch smaller than k."""
    modules = good_modules("GOOD.utils.fast_pytorch_kmeans.kmeans")
    for module in modules:
        fit = module.KMeans.fit

        def fit_when_training(self: Any, points: torch.Tensor, fit: Callable[..., Any] = fit, **options: Any) -> Any:
            # Only the training loss reads the clusters, and fewer than k distinct points cannot fill them.
            if torch.is_grad_enabled() and len(points.detach().unique(dim=0)) >= self.n_clusters:
                return fit(self, points, **options)
            self.labels_ = torch.zeros(len(points), dtype=torch.long, device=points.device)
            return self

        module.KMeans.fit = fit_when_training
        module.KMeans.remaining_memory = lambda self: 2**30
    return bool(modules)


def download_without_fuzzy() -> bool:
    """GOOD passes `fuzzy` to gdown.download, which has dropped it."""
    if "fuzzy" in inspect.signature(gdown.download).parameters:
        return False
    rebind(gdown, SimpleNamespace(download=lambda url, fuzzy=True, **options: gdown.download(url, **options)))
    return True


def keep_molecule_coding() -> bool:
    """PyG's MoleculeNet now codes bonds in a way that overflows GOOD's embedding tables."""

    def from_smiles(smiles: str) -> Data:
        if (molecule := parse_smiles(smiles, check_valence=False)) is None:
            return Data(x=torch.empty(0, 9))  # MoleculeNet skips a graph without nodes, with a warning
        return Data(
            **{key: torch.from_numpy(value) for key, value in FEATURISERS["good"](molecule).items()}, smiles=smiles
        )

    rebind(MoleculeNet, lambda *args, **options: MoleculeNet(*args, **options, from_smiles=from_smiles))
    return True


MENDS = (
    allow_pyg_objects_in_files,
    drop_outdated_propagate,
    apply_edge_masks,
    cluster_on_any_device,
    download_without_fuzzy,
    keep_molecule_coding,
)
