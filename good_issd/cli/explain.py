"""Write a page that shows which edges a trained model keeps."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run_dir", type=Path, metavar="DIR")
    parser.add_argument(
        "table", type=Path, nargs="?", metavar="TABLE", help="molecules to draw (default: the run's test split)"
    )
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="report.html")
    parser.add_argument("--smiles-column", metavar="C")
    parser.add_argument(
        "--figures", type=Path, metavar="FOLDER", help="also write each figure as a file, and the table as JSON"
    )
    parser.add_argument("--figure-format", choices=("svg", "png"), default="svg")


def run(options: Namespace) -> None:
    from good_issd.explain.report import Report

    report = Report(options.run_dir, options.table, options.smiles_column)
    report.write_page(options.out)
    if options.figures:
        report.write_figures(options.figures, options.figure_format)
    logging.getLogger(__name__).info("Wrote %s", options.out)
