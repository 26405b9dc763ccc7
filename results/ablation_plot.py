"""The plot of the released objective's ablations and sensitivity on GOOD-Motif basis."""

from statistics import fmean

from matplotlib.figure import Figure
from rows import runs

CELL = "runs/GOODMotif/basis/covariate"
PANELS = {
    "what is changed": {
        "nothing": "Released",
        "no $L_e$": "Released-no-budget",
        "no $L_{div}$": "Released-no-diversity",
        "no\npretraining": "Released-no-pretraining",
        "GCN\npredictor": "Released-gcn",
        "GCN\nselector": "Released-gcn-selector",
    },
    "edge budget η": {"0.5": "Released-budget-0.5", "0.75": "Released-budget-0.75", "0.85": "Released"},
    "diversified percentage K": {"50": "Released-percent-50", "70": "Released-percent-70", "90": "Released"},
}


def _accuracies(name: str) -> list[float]:
    return [100 * run.test for run in runs(f"{CELL}/{name}")]


def ablation_plot() -> Figure:
    """A dot for each round, a bar for their mean and a dashed line for the control's."""
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    panels = figure.subplots(1, len(PANELS), sharey=True, width_ratios=[len(rows) for rows in PANELS.values()])
    for axes, (title, rows) in zip(panels, PANELS.items(), strict=True):
        for place, name in enumerate(rows.values()):
            if scores := _accuracies(name):
                axes.plot([place] * len(scores), scores, "o", color="C0", alpha=0.6)
                axes.plot(place, fmean(scores), "_", color="black", markersize=20)
        axes.axhline(fmean(_accuracies("Control")), color="0.5", linestyle="--", label="ERM control")
        axes.set_xticks(range(len(rows)), list(rows))
        axes.set(xlabel=title, xlim=(-0.5, len(rows) - 0.5))
        axes.grid(axis="y", color="0.9")
    panels[0].set_ylabel("OOD test accuracy (%)")
    panels[-1].legend(loc="lower right")
    return figure
