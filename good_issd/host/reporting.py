"""What a run says about itself: its log lines, warnings and result."""

import logging
import platform
from importlib.metadata import version
from statistics import fmean
from typing import Any

import torch
from torch import Tensor

import good_issd
from good_issd.graphs.edge_metrics import invariant_edge_summary
from good_issd.graphs.loaders import Batches
from good_issd.host.locate import good_version
from good_issd.host.state import Stats
from good_issd.methods import Method
from good_issd.runs.history import History
from good_issd.runs.result import Result, Scores, lower_is_better

logger = logging.getLogger(__name__)
PROBED_GRAPHS = 128
_UNDERFIT_MARGIN = 0.15


def opening_line(config: Any) -> str:
    data = config.dataset
    return (
        f"Training {config.ood.ood_alg} on {data.dataset_name} {data.domain} {data.shift_type} "
        f"(seed {config.random_seed}, {config.device}, GOOD {good_version()}) in {config.ckpt_dir}"
    )


def named_losses(algorithm: Any) -> dict[str, Tensor]:
    """A step's losses by name. Also detaches GOOD's, whose running means would keep each step's graph alive."""
    if hasattr(algorithm, "parts"):
        return algorithm.parts
    algorithm.mean_loss = task = algorithm.mean_loss.detach()
    penalty = algorithm.spec_loss
    if penalty is None:
        return {"task": task}
    parts = penalty if isinstance(penalty, dict) else {"penalty": penalty}
    parts = {name: torch.as_tensor(value).detach().to(task) for name, value in parts.items()}
    algorithm.spec_loss = parts if isinstance(penalty, dict) else parts["penalty"]
    return {"task": task, **parts}


def log_epoch(row: dict[str, Any], max_epoch: int, selected: bool) -> None:
    fields = [f"{name} {value:.4f}" for name, value in row["losses"].items()]
    fields += [f"{split} {stat['score']:.4f}" for split, stat in row["scores"].items() if stat["score"] is not None]
    note = "  (pretraining)" if row["pretraining"] else "  (best so far)" if selected else ""
    logger.info("Epoch %d/%d  %s  %.1f s%s", row["epoch"], max_epoch - 1, "  ".join(fields), row["seconds"], note)
    kept = row["losses"].get("kept", 0.5)
    if not row["pretraining"] and not 0.02 < kept < 0.995:
        logger.warning(
            "%.1f%% of edges are kept, so the mask does %s",
            100 * kept,
            "nothing" if kept > 0.5 else "away with the graph",
        )


def warn_if_underfitted(result: Result) -> None:
    if result.val is None or result.train is None or lower_is_better(result.metric):
        return
    if result.val > result.train + _UNDERFIT_MARGIN:
        logger.warning(
            "the selected epoch scores %.3f on validation but only %.3f on training: it may be undertrained",
            result.val,
            result.train,
        )


@torch.no_grad()
def probe_edges(method: Method, loaders: dict[str, Any], device: torch.device) -> dict[str, dict[str, float]]:
    """The invariant edges' mean score and rank on a fixed sample of each split, where the data marks them."""
    if not method.scores_edges:
        return {}
    summaries = {}
    method.eval()
    for split, batches in loaders.items():
        if isinstance(batches, Batches) and "edge_gt" in batches.dataset.columns:
            count = len(batches.dataset)
            batch = batches.dataset.batch(range(0, count, -(-count // PROBED_GRAPHS))).to(device)
            if batch.edge_gt.any():
                summaries[split.removeprefix("eval_")] = invariant_edge_summary(
                    method.edge_scores(batch), batch.edge_gt.bool(), batch.batch[batch.edge_index[0]], batch.num_graphs
                )
    method.train()
    return summaries


def with_mean_test(stats: Stats) -> Stats:
    """A data set that has only named test sets is scored by their mean."""
    if "test" in stats:
        return stats
    named = [stat for split, stat in stats.items() if split.startswith("test_")]
    values = {key: [value for stat in named if (value := stat[key]) is not None] for key in ("score", "loss")}
    return stats | {"test": {key: fmean(found) if found else None for key, found in values.items()}}


def make_result(config: Any, selected: dict[str, tuple[int, Stats]], history: History, seconds: float = 0) -> Result:
    scores = {validation: _scores(*chosen) for validation, chosen in selected.items()}
    return Result(
        **scores["val"].model_dump(),
        id_selected=scores.get("id_val"),
        algorithm=config.ood.ood_alg,
        dataset=config.dataset.dataset_name,
        domain=config.dataset.domain,
        shift=config.dataset.shift_type,
        seed=config.random_seed,
        round=config.exp_round or None,
        metric=config.data.card.metric,
        settings=config.plan.settings,
        data_fingerprint=config.data.fingerprint,
        data_source=config.data.card.source,
        epochs=len(history.rows),
        seconds=round(history.seconds + seconds, 1),
        versions=versions() | {"device": config.device.type, "threads": str(torch.get_num_threads())},
    )


def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("torch", "torch-geometric", "numpy", "rdkit")}
    return {
        "good-issd": good_issd.__version__,
        "GOOD": good_version(),
        "python": platform.python_version(),
        **libraries,
    }


def _scores(epoch: int, stats: Stats) -> Scores:
    named = {split.removeprefix("test_"): stat["score"] for split, stat in stats.items() if split.startswith("test_")}
    standard = {split: stat["score"] for split, stat in stats.items() if not split.startswith("test_")}
    return Scores(selected_epoch=epoch, named_tests=named, **standard)
