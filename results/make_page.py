"""Write docs/results.md from the result files in this folder: python results/make_page.py"""

import json
from functools import reduce
from operator import getitem
from pathlib import Path
from statistics import fmean, stdev

import jinja2

from good_issd.experiments import leaderboard, tables
from good_issd.experiments.collect import collect
from good_issd.experiments.published import quoted_rows
from good_issd.files import write_text
from good_issd.runs.result import Result

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "results.md"
NOT_RUN = "not run"


def runs(folder: str) -> list[Result]:
    return sorted(collect([HERE / folder]), key=lambda run: run.seed) if (HERE / folder).is_dir() else []


def spread(scores: list[float]) -> str:
    return f"{100 * fmean(scores):.2f} ± {100 * stdev(scores):.2f}" if len(scores) > 1 else NOT_RUN


def by_round(found: list[Result]) -> str:
    return ", ".join(f"{100 * run.test:.1f}" for run in found)


def quoted(cell: str, algorithm: str | None) -> str:
    """From the iSSD paper."""
    rows = (row for row in quoted_rows() if "/".join(row.cell) == cell and "paper" in row.source)
    return next((tables.mean_and_deviation(row) for row in rows if row.algorithm == algorithm), "")


def comparison(cell: str, entries: list[tuple[str, str, str | None]], control: str = "Control") -> str:
    """Each entry is a row's title, its folder under runs/CELL, and its name in the paper."""
    lines = [["method", "validation", "test", "test by round", "against control (95% CI)", "seconds", "quoted"]]
    for title, name, published in entries:
        found = runs(f"runs/{cell}/{name}")
        if not found:
            lines.append([title, "", NOT_RUN, "", "", "", quoted(cell, published)])
            continue
        rows = leaderboard.build([*found, *runs(f"runs/{cell}/{control}")])
        (row,) = (row for row in rows if row.algorithm == found[0].algorithm)
        measured = [tables.number(row.val, row.metric), tables.mean_and_deviation(row), by_round(found)]
        seconds = f"{min(run.seconds for run in found):.0f}"
        lines.append([title, *measured, tables.against_control(row), seconds, quoted(cell, published)])
    return tables.markdown(lines)


def edges(name: str, split: str, *keys: str) -> str:
    """The mean over rounds of one figure from `good-issd explain`."""
    found = (json.loads(path.read_bytes())["splits"][split] for path in (HERE / "edges" / name).glob("*.json"))
    return f"{fmean(reduce(getitem, keys, figures) for figures in found):.2f}"


def render() -> str:
    template = jinja2.Template(
        (HERE / "page.md.jinja").read_text(encoding="utf-8"), trim_blocks=True, keep_trailing_newline=True
    )
    helpers = {helper.__name__: helper for helper in (runs, spread, by_round, quoted, comparison, edges, fmean)}
    return template.render(**helpers, read=lambda name: json.loads((HERE / name).read_bytes()))


if __name__ == "__main__":
    write_text(PAGE, render())
