"""Train on your own table of molecules or TU folder of graphs.

Flags that are not listed here, such as --max_epoch or --set, pass on to goodtg.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import good_issd


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "table", type=Path, metavar="TABLE", help="CSV, TSV, .smi or SDF, gzipped or not; or a TU folder"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR")
    parser.add_argument("--smiles-column", metavar="C")
    parser.add_argument("--label-column", nargs="+", action="extend", default=[], metavar="C")
    parser.add_argument(
        "--label-type", choices=("class", "number"), help="default: up to ten whole numbers are classes"
    )
    parser.add_argument(
        "--split",
        help="scaffold (default for molecules), shuffled-scaffold, size (default for graphs), random or column:NAME",
    )
    parser.add_argument("--algorithm", default="iSSD", metavar="NAME", help="iSSD (default), Control, LiSA, VREx, …")
    parser.add_argument("--skip-invalid", action="store_true", help="go on without unreadable molecules")
    parser.set_defaults(goodtg_flags=[])


def run(options: Namespace) -> None:
    good_issd.activate()
    from good_issd.datasets import own
    from good_issd.experiments.fit import fit

    def read() -> own.OwnData:
        if options.table.is_dir() or options.table.suffix.lower() == ".zip":
            return own.from_tu(options.table, options.split or "size", options.label_type)
        columns = options.smiles_column, options.label_column
        return own.from_table(
            options.table, *columns, options.split or "scaffold", options.skip_invalid, options.label_type
        )

    fit(read, options.out, options.algorithm, options.goodtg_flags)
