"""Import GOOD, mend it and register the plugin with it, once a process."""

import importlib
import sys
from dataclasses import dataclass, field

from good_issd.host.locate import good_root, good_version


@dataclass
class Activation:
    started: bool = False
    stand_ins: list[str] = field(default_factory=list)
    mends: list[str] = field(default_factory=list)


ACTIVATION = Activation()


def activate() -> None:
    # A patched checkout calls this again from within the import below.
    if ACTIVATION.started:
        return
    good_root()
    ACTIVATION.started = True
    try:
        _import_good()
    except BaseException:
        ACTIVATION.started = False
        raise
    ACTIVATION.mends = importlib.import_module("good_issd.host.registration").plug_in()


def _import_good() -> None:
    from good_issd.host.import_mends import missing_packages_stood_in, numpy_float_restored

    with missing_packages_stood_in() as ACTIVATION.stand_ins:
        if "GOOD" in sys.modules and not hasattr(sys.modules["GOOD"], "register"):
            # Called from the top of a patched GOOD/__init__.py: run the rest of it now, under the stand-ins.
            importlib.reload(sys.modules["GOOD"])
        if good_version() == "0.1.0":
            with numpy_float_restored():
                importlib.import_module("GOOD.kernel.pipeline")
        else:
            importlib.import_module("GOOD.kernel.main")
            importlib.import_module("GOOD.kernel.launch")
