"""Write docs/results.md and its plot from the result files in this folder: python results/make_page.py"""

import json
from collections import defaultdict
from functools import reduce
from operator import getitem
from statistics import fmean, stdev

import jinja2
from ablation_plot import ablation_plot
from rows import HERE, read_rows, runs

from good_issd.experiments import tables
from good_issd.experiments.leaderboard import welch_interval
from good_issd.experiments.published import quoted_rows
from good_issd.files import atomic_path, write_text
from good_issd.runs.result import Result

PAGE = HERE.parent / "docs" / "results.md"
PLOT = PAGE.with_name("ablations.png")
NOT_RUN = "not run"
SHORT_PAIR = ("Reported", "ReportedControl")
ROWS = read_rows()
Entry = tuple[str, str, str | None]
"""A table row's title, its name in rows.yaml, and its algorithm's name in the paper."""


def spread(scores: list[float]) -> str:
    if not scores:
        return NOT_RUN
    return f"{100 * fmean(scores):.2f}" + (f" ± {100 * stdev(scores):.2f}" if len(scores) > 1 else "")


def score(cell: str, name: str, split: str = "test") -> str:
    return spread([getattr(run, split) for run in runs(f"runs/{cell}/{name}")])


def by_round(found: list[Result]) -> str:
    return ", ".join(f"{100 * run.test:.1f}" for run in found)


def difference(cell: str, name: str, baseline: str) -> str:
    """Of the mean test scores, with Welch's 95% interval if both rows have more than two rounds."""
    ours, theirs = ([100 * run.test for run in runs(f"runs/{cell}/{row}")] for row in (name, baseline))
    if name == baseline or not ours or not theirs:
        return ""
    interval = welch_interval(ours, theirs) if min(len(ours), len(theirs)) > 2 else None
    return f"{fmean(ours) - fmean(theirs):+.2f}" + (" ({:+.2f} to {:+.2f})".format(*interval) if interval else "")


def quoted(cell: str, algorithm: str | None) -> str:
    """From the iSSD paper."""
    rows = (row for row in quoted_rows() if "/".join(row.cell) == cell and "paper" in row.source)
    return next((tables.mean_and_deviation(row) for row in rows if row.algorithm == algorithm), "")


def seconds(folder: str) -> str:
    return f"{min(run.seconds for run in runs(folder)):.0f}" if runs(folder) else ""


def _line(cell: str, entry: Entry, baseline: str) -> list[str]:
    title, name, published = entry
    found = runs(f"runs/{cell}/{name}")
    validation = f"{100 * fmean(run.val for run in found):.2f}" if found else ""
    measured = [validation, score(cell, name), by_round(found), difference(cell, name, baseline)]
    return [title, *measured, seconds(f"runs/{cell}/{name}"), quoted(cell, published)]


def _table(lines: list[list[str]], first: str, against: str) -> str:
    header = [first, "validation", "test", "test by round", f"against {against} (95% CI)", "seconds", "quoted"]
    used = [column for column in range(len(header)) if any(line[column] for line in lines)]
    return tables.markdown([[line[column] for column in used] for line in (header, *lines)])


def comparison(cell: str, entries: list[Entry], baseline: str = "Control", against: str = "control") -> str:
    return _table([_line(cell, entry, baseline) for entry in entries], "method", against)


def pairs(cells: dict[str, str], method: str = "Reported", published: bool = True) -> str:
    """iSSD and its control in each of several cells, given by title."""
    entries = (("iSSD", method, "iSSD"), ("control", f"{method}Control", "ERM"))
    lines = [
        _line(cell, (f"{title}, {role}", name, paper if published else None), f"{method}Control")
        for title, cell in cells.items()
        for role, name, paper in entries
    ]
    return _table(lines, "data and method", "control")


def short_pairs(cells: dict[str, str]) -> str:
    """`Reported.yaml` and its control, one line to a cell."""
    lines = [
        [title, *(f"{score(cell, name)} ({by_round(runs(f'runs/{cell}/{name}'))})" for name in SHORT_PAIR)]
        for title, cell in cells.items()
    ]
    return tables.markdown([["data", "iSSD, test (by round)", "control, test (by round)"], *lines])


def commands(cell: str, *names: str) -> str:
    """The sweeps behind a cell's rows; those with the same arguments share a line."""
    configs = defaultdict(list)
    for row in (ROWS[folder] for name in names if (folder := f"runs/{cell}/{name}") in ROWS):
        configs[row.arguments].append(row.config)
    files = {flags: stems[0] if len(stems) == 1 else f"{{{','.join(stems)}}}" for flags, stems in configs.items()}
    return "\n".join(f"good-issd sweep GOOD_configs/{cell}/{stem}.yaml {flags}" for flags, stem in files.items())


def tuning(cell: str, name: str) -> str:
    """The mean validation score alone."""
    return f"{100 * fmean(run.val for run in runs(f'tuning/{cell}/{name}')):.2f}"


def core_hours() -> str:
    return f"{sum(run.seconds for folder in ROWS for run in runs(folder)) / 3600:.1f}"


def edges(name: str, split: str, *keys: str) -> str:
    """The mean over rounds of one figure from `good-issd explain`."""
    found = (json.loads(path.read_bytes())["splits"][split] for path in (HERE / "edges" / name).glob("*.json"))
    return f"{fmean(reduce(getitem, keys, figures) for figures in found):.2f}"


def render() -> str:
    template = jinja2.Template(
        (HERE / "page.md.jinja").read_text(encoding="utf-8"),
        trim_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    figures = (runs, spread, by_round, quoted, tuning, core_hours, edges, fmean)
    helpers = {helper.__name__: helper for helper in (*figures, comparison, pairs, short_pairs, commands)}
    return template.render(**helpers, read=lambda name: json.loads((HERE / name).read_bytes()))


if __name__ == "__main__":
    write_text(PAGE, render())
    with atomic_path(PLOT) as scratch:
        ablation_plot().savefig(scratch, format="png", dpi=110)
