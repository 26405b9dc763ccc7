"""Plot a run's losses and validation scores by epoch."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run_dir", type=Path, metavar="DIR")
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="FILE", help=".svg, .png or .pdf")


def run(options: Namespace) -> None:
    from good_issd.runs.figures import save_figure, training_curves
    from good_issd.runs.history import HISTORY_FILE, History

    save_figure(training_curves(History.read(options.run_dir / HISTORY_FILE)), options.out)
