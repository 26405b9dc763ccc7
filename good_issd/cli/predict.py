"""Add a trained model's predictions to a table of molecules."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

import good_issd


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("run_dir", type=Path, metavar="DIR")
    parser.add_argument("table", type=Path, metavar="TABLE")
    parser.add_argument("-o", "--out", type=Path, required=True, metavar="OUT.csv")
    parser.add_argument("--smiles-column", metavar="C")
    parser.add_argument("--skip-invalid", action="store_true", help="leave the rows of unreadable molecules blank")


def run(options: Namespace) -> None:
    from good_issd.datasets.table_files import MoleculeTable
    from good_issd.experiments.predict import predict_table

    model, table = good_issd.load(options.run_dir), MoleculeTable(options.table, options.smiles_column)
    count = predict_table(model, table, options.out, options.skip_invalid)
    logging.getLogger(__name__).info(
        "Wrote %s: %d molecules, from column '%s'", options.out, count, table.columns[table.smiles]
    )
