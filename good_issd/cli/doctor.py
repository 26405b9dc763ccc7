"""Say which GOOD, device, folders and mends are in use."""

from argparse import ArgumentParser, Namespace

import good_issd
from good_issd.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    """It takes none."""


def run(options: Namespace) -> None:
    good_issd.activate()
    from good_issd.host.doctor import diagnose

    facts, problems = diagnose()
    for label, fact in facts.items():
        print(f"{label + ':':<18}{fact}")
    if problems:
        raise InputError("\n".join(problems))
