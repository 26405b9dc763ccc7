"""List the data sets, or prepare one."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from good_issd.host.locate import storage_dir


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("list", help="show each data set, its domains and shifts, and whether it is ready")
    prepare = actions.add_parser("prepare", help="build one domain of a data set")
    prepare.add_argument("name", metavar="NAME")
    prepare.add_argument("--domain", required=True)
    prepare.add_argument(
        "--raw", type=Path, metavar="PATH", help="the publisher's file, folder or zip (default: download it)"
    )


def run(options: Namespace) -> None:
    from good_issd.datasets import prepare
    from good_issd.datasets.catalog import CATALOG

    root = storage_dir() / "datasets"
    if options.action == "prepare":
        for title, description in prepare.prepare(root, options.name, options.domain, options.raw).items():
            print(f"{title}\n{description}")
        return
    print(f"{'data set':<16}{'domain':<17}{'shifts':<30}state in {root}")
    for name, source in CATALOG.items():
        extra = sorted(folder.name for folder in (root / "prepared" / name).glob("*/")) if source.any_domain else []
        for domain in dict.fromkeys([*source.domains, *extra]):
            ready = [shift for shift in source.shifts if prepare.is_ready(root, name, domain, shift)]
            state = "not prepared" if source.publisher else "not prepared (generated on first use)"
            if ready:
                state = "ready" if len(ready) == len(source.shifts) else f"ready: {', '.join(ready)}"
            print(f"{name:<16}{domain:<17}{', '.join(source.shifts):<30}{state}")
