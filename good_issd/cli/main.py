"""`good-issd`: everything but training a single config, which is `goodtg`."""

import argparse
from collections.abc import Sequence

import good_issd
from good_issd.cli import curves, data, doctor, explain, fit, leaderboard, predict, sweep
from good_issd.cli.exits import plain_errors

_VERBS = (doctor, data, sweep, leaderboard, curves, fit, predict, explain)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(
        prog="good-issd", description="iSSD and LiSA for GOOD. Train one config with goodtg."
    )
    parser.add_argument("--version", action="version", version=good_issd.__version__)
    verbs = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _VERBS:
        summary = module.__doc__ or ""
        name = module.__name__.rpartition(".")[2]
        verb = verbs.add_parser(name, help=summary.splitlines()[0], description=summary, allow_abbrev=False)
        verb.set_defaults(run=module.run)
        module.add_arguments(verb)
    options, rest = parser.parse_known_args(argv)
    if rest and not hasattr(options, "goodtg_flags"):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options.goodtg_flags = rest
    with plain_errors():
        from good_issd.host.logs import log_to_console

        log_to_console()
        options.run(options)


if __name__ == "__main__":
    main()
