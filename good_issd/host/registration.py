"""Everything that activation changes in an imported GOOD, in one place."""

import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any
from unittest.mock import patch

import GOOD
from GOOD import register
from GOOD.utils.logger import pbar_setting

from good_issd.errors import InputError
from good_issd.host import arguments, datasets, summon
from good_issd.host.adapters import register_methods
from good_issd.host.api import HAS_LAUNCHERS, entry
from good_issd.host.loaders import PluginLoader
from good_issd.host.logs import log_to_console, restore_good_prints, route_good_prints
from good_issd.host.mends import MENDS
from good_issd.host.patching import rebind
from good_issd.host.pipeline import PluginPipeline

_stock_main, _stock_logger = entry.main, entry.load_logger


def plug_in() -> list[str]:
    """Returns the names of the mends that this GOOD needed."""
    applied = [mend.__name__ for mend in MENDS if mend()]
    if HAS_LAUNCHERS:
        import_module("good_issd.host.launching").plug_in()
    else:
        import_module("good_issd.host.legacy").add_newer_interfaces()
        applied.append("add_newer_interfaces")
    register_methods()
    datasets.register_datasets()
    register.pipelines[summon.PIPELINE] = PluginPipeline
    register.dataloader[summon.LOADER] = PluginLoader
    rebind(GOOD.args_parser, arguments.args_parser)
    rebind(GOOD.config_summoner, summon.config_summoner)
    rebind(entry.load_dataset, datasets.load_dataset)
    rebind(_stock_main, _main)
    entry.load_logger = _load_logger
    pbar_setting["disable"] = True
    log_to_console()
    route_good_prints()
    return applied


def run_goodtg(argv: Sequence[str]) -> None:
    """Hand a command line to GOOD's own `main`."""
    arguments.check_flags(argv)
    with patch.object(sys, "argv", ["goodtg", *argv]):
        _stock_main()


def _load_logger(config: Any) -> None:
    """Our pipeline writes its own log. One that is not derived from it still gets GOOD's logger."""
    if not issubclass(register.pipelines.get(config.pipeline, PluginPipeline), PluginPipeline):
        restore_good_prints()
        _stock_logger(config)


def _main() -> None:
    """What a patched checkout's own goodtg calls."""
    try:
        run_goodtg(sys.argv[1:])
    except InputError as error:
        sys.exit(f"error: {error}")
