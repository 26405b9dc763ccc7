"""Tabulate finished runs: mean ± standard deviation over seeds, beside the ERM control."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from good_issd.errors import InputError
from good_issd.host.locate import storage_dir


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="default: the storage folder")
    parser.add_argument("--format", choices=("md", "csv", "latex", "json"), default="md")
    parser.add_argument(
        "--select", choices=("ood", "id"), default="ood", help="the validation set that chose the epoch"
    )
    parser.add_argument("--published", action="store_true", help="add the paper's and GOOD's figures, marked as quoted")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw per-seed scores by method (.svg, .png or .pdf)")


def run(options: Namespace) -> None:
    from good_issd.experiments import leaderboard, published, tables
    from good_issd.experiments.collect import collect

    folders = options.folders or [storage_dir()]
    rows = leaderboard.build(collect(folders), options.select)
    if options.published:
        rows = published.with_published(rows, options.select)
    if not rows:
        raise InputError(f"there are no finished runs to show in {', '.join(map(str, folders))}")
    if options.plot:
        from good_issd.experiments.plots import seed_plot
        from good_issd.runs.figures import save_figure

        save_figure(seed_plot(rows), options.plot)
    print(tables.render(rows, options.format))
