"""Leaderboard rows as Markdown, CSV, LaTeX or JSON."""

import csv
import io
import json
import re
from dataclasses import asdict

from good_issd.experiments.leaderboard import Row
from good_issd.files import spreadsheet_text
from good_issd.runs.result import lower_is_better

FORMAT_VERSION = 1
_HEADER = ["Data set", "Method", "Metric", "Seeds", "Validation", "Test", "Against control (95% CI)", "Source", "Notes"]
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"} | {mark: f"\\{mark}" for mark in "&%$#_{}"}


def render(rows: list[Row], form: str) -> str:
    """CSV and JSON keep fractions at full precision; the other two show percentages."""
    if form == "json":
        return json.dumps({"format_version": FORMAT_VERSION, "rows": [asdict(row) for row in rows]}, indent=1)
    if form == "csv":
        return _csv(rows)
    lines = [_HEADER, *map(_cells, rows)]
    used = [column for column in range(len(_HEADER)) if any(line[column] not in ("", "measured") for line in lines[1:])]
    return (markdown if form == "md" else _latex)([[line[column] for column in used] for line in lines])


def number(value: float | None, metric: str, sign: str = "") -> str:
    if value is None:
        return ""
    return f"{value:{sign}.4f}" if lower_is_better(metric) else f"{100 * value:{sign}.2f}"


def mean_and_deviation(row: Row) -> str:
    return number(row.mean, row.metric) + ("" if row.std is None else f" ± {number(row.std, row.metric)}")


def against_control(row: Row) -> str:
    bounds = [number(bound, row.metric, "+") for bound in row.interval or ()]
    return number(row.difference, row.metric, "+") + (f" ({bounds[0]} to {bounds[1]})" if bounds else "")


def markdown(lines: list[list[str]]) -> str:
    escaped = [[re.sub(r"([\\|<>\[\]*`&])", r"\\\1", " ".join(cell.split())) for cell in line] for line in lines]
    return "\n".join(f"| {' | '.join(line)} |" for line in [escaped[0], ["---"] * len(lines[0]), *escaped[1:]])


def _cells(row: Row) -> list[str]:
    scores = [number(row.val, row.metric), mean_and_deviation(row), against_control(row)]
    return [" ".join(row.cell), row.label, row.metric, str(row.seeds or ""), *scores, row.source, "; ".join(row.notes)]


def _latex(lines: list[list[str]]) -> str:
    header, *body = (
        " & ".join("".join(_LATEX.get(mark, mark) for mark in cell) for cell in line) + r" \\" for line in lines
    )
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{'l' * len(lines[0])}}}",
            r"\hline",
            header,
            r"\hline",
            *body,
            r"\hline",
            r"\end{tabular}",
        ]
    )


def _csv(rows: list[Row]) -> str:
    words = ("dataset", "domain", "shift", "algorithm", "variant", "metric", "source", "data_fingerprint")
    numbers = ("seeds", "val", "mean", "std", "difference")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*words, *numbers, "interval_low", "interval_high", "notes"])
    for row in rows:
        values = [*(spreadsheet_text(getattr(row, name)) for name in words), *(getattr(row, name) for name in numbers)]
        writer.writerow([*values, *(row.interval or (None, None)), spreadsheet_text("; ".join(row.notes))])
    return text.getvalue().rstrip("\n")
