"""Figures quoted from the iSSD paper and GOOD's leaderboard, and how a measured row's protocol differs from theirs."""

import csv
from pathlib import Path
from typing import Any

from good_issd.experiments.leaderboard import Row

_PAPER, _GOOD = "iSSD paper", "GOOD leaderboard"
_PAPER_WIDTHS = {"GOODMotif": 300, "GOODHIV": 128, "BBBP": 64}
_GOOD_SPECIAL = {"GOODCMNIST": {"model_layer": 5, "max_epoch": 500, "train_bs": 128}, "GOODPCBA": {"model_layer": 5}}


def quoted_rows() -> list[Row]:
    with Path(__file__).with_name("published.csv").open(encoding="utf-8") as stream:
        return [
            Row(
                line["dataset"],
                line["domain"],
                line["shift"],
                line["algorithm"],
                line["metric"],
                mean=float(line["mean"]),
                std=float(line["std"]) if line["std"] else None,
                seeds=None,
                source=f"quoted: {line['source']}",
            )
            for line in csv.DictReader(stream)
        ]


def with_published(rows: list[Row], select: str) -> list[Row]:
    """Add the quoted rows of each data set that has measured ones (or all, if none has), and flag the protocols."""
    cells = {row.cell for row in rows}
    quoted = [row for row in quoted_rows() if row.cell in cells or not cells]
    for row in rows:
        for source in (_PAPER, _GOOD):
            is_quoted = any(other.cell == row.cell and source in other.source for other in quoted)
            if is_quoted and (differences := _differences(row, source, select)):
                row.notes.append(f"protocol differs from the {source}: {', '.join(differences)}")
    return sorted([*rows, *quoted], key=lambda row: row.cell)


def _differences(row: Row, source: str, select: str) -> list[str]:
    if "log" in row.settings:
        return ["perhaps, since a log records too little"]
    protocol: dict[str, Any]
    if source == _GOOD:
        protocol = {
            "model_layer": 3,
            "dim_hidden": 300,
            "global_pool": "mean",
            "max_epoch": 200,
            "train_bs": 32,
            "seeds": 10,
        }
        protocol |= _GOOD_SPECIAL.get(row.dataset, {})
    else:
        protocol = {"model_layer": 4, "global_pool": "sum", "train_bs": 64, "seeds": 4}
        protocol |= {"dim_hidden": _PAPER_WIDTHS[row.dataset]} if row.dataset in _PAPER_WIDTHS else {}
        protocol |= {"release": "ChEMBL 30"} if row.dataset == "EC50" else {}
    protocol |= {"weight_average": 0, "walk_steps": 0, "layer_norm": False}
    protocol |= {"unselected": "dropped", "validation": "ood"}
    ours = row.settings | {"seeds": row.seeds, "validation": select, "release": row.data_source.rpartition(", ")[2]}
    return [f"{name} {ours[name]} (not {value})" for name, value in protocol.items() if ours.get(name, value) != value]
