"""Per-seed scores by method."""

import textwrap
from itertools import groupby

from matplotlib.figure import Figure

from good_issd.experiments.leaderboard import Row


def seed_plot(rows: list[Row]) -> Figure:
    """A panel for each data set: a dot for each seed and a bar for the mean. Quoted rows are grey."""
    panels = [list(group) for _, group in groupby(rows, key=lambda row: row.cell)]
    heights = [0.9 + 0.42 * len(panel) for panel in panels]
    figure = Figure(figsize=(9, sum(heights)), layout="constrained")
    for (axes,), panel in zip(figure.subplots(len(panels), squeeze=False, height_ratios=heights), panels, strict=True):
        for height, row in enumerate(panel):
            if row.scores:
                axes.plot(list(row.scores.values()), [height] * len(row.scores), "o", color="C0", alpha=0.6)
                axes.plot(row.mean, height, "|", color="black", markersize=16)
            else:
                axes.errorbar(row.mean, height, xerr=row.std, fmt="s", color="0.55")
        labels = [textwrap.fill(row.label if row.scores else f"{row.label} ({row.source})", 60) for row in panel]
        axes.set_yticks(range(len(panel)), labels, fontsize=8, parse_math=False)
        axes.set_ylim(len(panel) - 0.5, -0.5)
        axes.set_title(" ".join(panel[0].cell), parse_math=False)
        axes.set_xlabel(f"OOD test {panel[0].metric}", parse_math=False)
        axes.grid(axis="x", color="0.9")
    return figure
