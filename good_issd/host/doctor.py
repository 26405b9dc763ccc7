"""What is in use: GOOD, the device, the folders and the mends."""

import shutil
import sysconfig
from pathlib import Path

import torch
from GOOD import register

from good_issd.host.activation import ACTIVATION
from good_issd.host.config_files import PACKAGED
from good_issd.host.locate import good_root, good_version, storage_dir
from good_issd.host.reporting import versions


def diagnose() -> tuple[dict[str, str], list[str]]:
    """The facts by label, and the problems found."""
    gpu = torch.cuda.is_available()
    command = shutil.which("goodtg") or shutil.which("goodtg", path=sysconfig.get_path("scripts"))
    facts = {
        "GOOD": f"{good_version()} in {good_root()}",
        "Versions": ", ".join(f"{name} {version}" for name, version in versions().items()),
        "Device": f"cuda ({torch.cuda.get_device_name()})" if gpu else f"cpu, {torch.get_num_threads()} threads",
        "Storage": str(storage_dir()),
        "Packaged configs": str(PACKAGED),
        "Stood in for": ", ".join(ACTIVATION.stand_ins) or "nothing",
        "Mends": ", ".join(ACTIVATION.mends),
        "Algorithms": ", ".join(sorted(register.ood_algs)),
        "goodtg": command or "not found",
    }
    patched = b"good_issd" in (good_root() / "GOOD" / "__init__.py").read_bytes()
    if command and b"good_issd" not in Path(command).read_bytes() and not patched:
        return facts, [
            f"{command} is not good-issd's: another goodtg has replaced it or comes first on the PATH. Install "
            "good-issd again after GOOD, or apply patches/activate-good-issd.patch to the GOOD checkout."
        ]
    return facts, []
