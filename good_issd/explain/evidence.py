"""How well a model's edge scores match the ground truth, split by split."""

from typing import Any

import torch
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from sklearn.metrics import roc_auc_score

from good_issd.graphs.edge_metrics import invariant_edge_summary, spurious_precision_recall
from good_issd.graphs.loaders import Batches
from good_issd.graphs.store import GraphStore
from good_issd.methods import Method
from good_issd.runs.history import History

PERCENTS = (10, 20, 30, 40, 50)
SPLIT_TITLES = {
    "train": "train",
    "id_val": "ID validation",
    "id_test": "ID test",
    "val": "OOD validation",
    "test": "OOD test",
}


@torch.no_grad()
def edge_evidence(method: Method, splits: dict[str, GraphStore]) -> dict[str, dict[str, Any]]:
    """For each split with both kinds of edge: ROC-AUC, the invariant edges' score and rank, and Table 8."""
    evidence = {}
    for name in SPLIT_TITLES:
        truth = splits[name].columns.get("edge_gt") if name in splits else None
        if truth is None or truth.all() or not truth.any():
            continue
        store = splits[name]
        scores = torch.cat([method.edge_scores(batch) for batch in Batches(store, 256)])
        edges = (scores, truth.bool(), torch.repeat_interleave(store.sizes("edge_index")), len(store))
        lowest = [spurious_precision_recall(*edges, percent) for percent in PERCENTS]
        evidence[name] = {
            "auc": float(roc_auc_score(truth, scores)),
            **invariant_edge_summary(*edges),
            "spurious_share": 1 - truth.float().mean().item(),
            "precision": dict(zip(PERCENTS, (precision for precision, _ in lowest), strict=True)),
            "recall": dict(zip(PERCENTS, (recall for _, recall in lowest), strict=True)),
        }
    return evidence


def edge_curves(history: History) -> Figure | None:
    """Figures 3 and 4 of the paper, for every split."""
    rows = [row for row in history.rows if row.get("edges")]
    if not rows:
        return None
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    titles = {"probability": "Invariant edges: mean probability", "rank": "Invariant edges: mean rank (0 is the top)"}
    for axes, (key, title) in zip(figure.subplots(1, 2), titles.items(), strict=True):
        for split in (split for split in SPLIT_TITLES if split in rows[0]["edges"]):
            values = [row["edges"][split][key] for row in rows]
            axes.plot([row["epoch"] for row in rows], values, marker=".", label=SPLIT_TITLES[split])
        axes.set(title=title, xlabel="epoch", ylim=(0, 1.02))
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.axes[1].axhline(0.5, color="0.6", linestyle=":", label="chance")
    figure.axes[1].legend(fontsize=8, ncols=2)
    return figure
