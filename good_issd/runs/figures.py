"""Figures as files, and a run's training curves."""

import io
from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from good_issd.errors import InputError
from good_issd.files import atomic_path
from good_issd.runs.history import History

_FORMS = ("svg", "png", "pdf")


def figure_bytes(figure: Figure, form: str) -> bytes:
    stream = io.BytesIO()
    with rc_context({"svg.hashsalt": "good-issd"}):  # the same figure then gives the same file
        figure.savefig(stream, format=form, dpi=150, metadata={"Date": None} if form == "svg" else None)
    return stream.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    if (form := path.suffix.lower().removeprefix(".")) not in _FORMS:
        raise InputError(f"a figure's file name must end in {', '.join(_FORMS)}, unlike {path}")
    with atomic_path(path) as scratch:
        scratch.write_bytes(figure_bytes(figure, form))


def training_curves(history: History) -> Figure:
    """A panel for each logged loss, and one for the scores. Pretraining is shaded."""
    rows = history.rows
    epochs = [row["epoch"] for row in rows]
    panels = {name: {name: [row["losses"].get(name) for row in rows]} for name in rows[-1]["losses"]}
    panels["score"] = {split: [row["scores"][split]["score"] for row in rows] for split in rows[-1]["scores"]}
    figure = Figure(figsize=(3.2 * len(panels), 3), layout="constrained")
    for axes, (title, lines) in zip(figure.subplots(1, len(panels)), panels.items(), strict=True):
        for label, values in lines.items():
            axes.plot(epochs, values, marker=".", label=label)
        if pretraining := sum(row["pretraining"] for row in rows):
            axes.axvspan(-0.5, pretraining - 0.5, color="0.92", zorder=0)
        axes.set(title=title, xlabel="epoch")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.axes[-1].legend()
    return figure
