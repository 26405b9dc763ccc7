"""Pool runs into rows, and compare each row with its ERM control."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from statistics import fmean, stdev, variance
from typing import Any

from scipy import stats

from good_issd.runs.result import IMPLIED_SETTINGS, Result, lower_is_better

logger = logging.getLogger(__name__)
CONTROL = "Control"
_BASELINES = (CONTROL, "ERM")
_ALGORITHM_KEYS = ("ood_alg", "ood_param", "extra_param", "evaluate_all")


@dataclass
class Row:
    """Scores are fractions, or errors. A quoted row names its `source` and has no per-seed `scores`."""

    dataset: str
    domain: str
    shift: str
    algorithm: str
    metric: str
    mean: float
    std: float | None
    seeds: int | None
    variant: str = ""
    val: float | None = None
    difference: float | None = None
    interval: tuple[float, float] | None = None
    source: str = "measured"
    notes: list[str] = field(default_factory=list)
    scores: dict[int, float] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    data_fingerprint: str = ""
    data_source: str = ""

    @property
    def cell(self) -> tuple[str, str, str]:
        return self.dataset, self.domain, self.shift

    @property
    def label(self) -> str:
        name = "ERM control" if self.algorithm == CONTROL else self.algorithm
        return f"{name} ({self.variant})" if self.variant else name


def build(results: Iterable[Result], select: str = "ood") -> list[Row]:
    """One row for each combination of settings, data and GOOD version. `select` is "ood" or "id" validation."""
    groups: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        place = [result.dataset, result.domain, result.shift, result.algorithm, result.metric]
        groups[json.dumps([*place, _identity(result)], sort_keys=True)].append(result)
    rows = [row for _, runs in sorted(groups.items()) if (row := _pool(runs, select))]
    for row in rows:
        neighbours = [other for other in rows if other.cell == row.cell]
        _name_variant(row, [other for other in neighbours if other.algorithm == row.algorithm])
        _compare_with_control(row, neighbours)
    return rows


def welch_interval(first: Sequence[float], second: Sequence[float]) -> tuple[float, float] | None:
    """The 95% confidence interval of mean(first) − mean(second), not assuming equal variances."""
    if min(len(first), len(second)) < 2:
        return None
    difference = fmean(first) - fmean(second)
    parts = [(variance(sample) / len(sample), len(sample) - 1) for sample in (first, second)]
    total = sum(part for part, _ in parts)
    if not total:
        return difference, difference
    margin = float(stats.t.ppf(0.975, total**2 / sum(part**2 / freedom for part, freedom in parts))) * sqrt(total)
    return difference - margin, difference + margin


def _identity(result: Result) -> dict[str, Any]:
    return IMPLIED_SETTINGS | result.settings | {"data": result.data_fingerprint, "GOOD": result.versions.get("GOOD")}


def _pool(runs: list[Result], select: str) -> Row | None:
    first, scores, validation = runs[0], dict[int, float](), []
    for run in sorted(runs, key=lambda run: run.seed):
        chosen = run if select == "ood" else run.id_selected
        name = f"{run.algorithm} on {run.dataset} {run.domain} {run.shift}, seed {run.seed},"
        if chosen is None or chosen.test is None:
            logger.warning("left out: %s has no %s-selected test score", name, select.upper())
        elif run.seed not in scores:
            scores[run.seed] = chosen.test
            validation.append(chosen.val if select == "ood" else chosen.id_val)
        elif scores[run.seed] != chosen.test:
            logger.warning("left out: %s appears again, with another score (%.4f)", name, chosen.test)
    if not scores:
        return None
    known = [score for score in validation if score is not None]
    return Row(
        *(first.dataset, first.domain, first.shift, first.algorithm, first.metric),
        mean=fmean(scores.values()),
        std=stdev(scores.values()) if len(scores) > 1 else None,
        seeds=len(scores),
        val=fmean(known) if known else None,
        scores=scores,
        settings=_identity(first),
        data_fingerprint=first.data_fingerprint,
        data_source=first.data_source,
        notes=[first.data_source] if "ChEMBL" in first.data_source or "log" in first.settings else [],
    )


def _name_variant(row: Row, same_algorithm: list[Row]) -> None:
    """By the settings in which the algorithm's rows differ."""
    if "log" in row.settings:
        row.variant = row.settings["log"]
        return
    others = [other for other in same_algorithm if "log" not in other.settings]
    differing = (
        name for name, value in row.settings.items() if any(other.settings.get(name) != value for other in others)
    )
    row.variant = ", ".join(f"{name}={row.settings[name]}" for name in differing)


def _compare_with_control(row: Row, neighbours: list[Row]) -> None:
    """The control is the ERM row on the same data whose settings are nearest; among equals, the best on validation."""

    def mismatches(control: Row) -> list[str]:
        return [
            name
            for name, value in control.settings.items()
            if name not in _ALGORITHM_KEYS and row.settings.get(name) != value
        ]

    controls = [
        other
        for other in neighbours
        if other.algorithm in _BASELINES and other.data_fingerprint == row.data_fingerprint
    ]
    if row.algorithm in _BASELINES or not controls:
        return
    sign = 1 if lower_is_better(row.metric) else -1
    control = min(controls, key=lambda other: (len(mismatches(other)), sign * (other.val or 0)))
    row.difference = row.mean - control.mean
    row.interval = welch_interval(list(row.scores.values()), list(control.scores.values()))
    if (differences := mismatches(control)) and "log" not in row.settings:
        row.notes.append(f"its control differs in {', '.join(differences)}")
