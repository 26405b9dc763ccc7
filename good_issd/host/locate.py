"""Find GOOD, installing its PyPI release if there is none, and the folders that go with it. Imports no torch."""

import importlib.util
import os
import shlex
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import platformdirs
from filelock import FileLock

from good_issd.errors import InputError

REQUIREMENT = "graph-ood==0.1.0"
WHEEL_SHA256 = "2a7c308665f7eb21cd7064abe420c0a46986f1d3487b9433296cfa04778a089d"
NO_INSTALL = "GOOD_ISSD_NO_INSTALL"


def cached_good() -> Path:
    cache_folder = os.environ.get("GOOD_ISSD_CACHE_DIR") or platformdirs.user_cache_dir("good-issd")
    return Path(cache_folder).expanduser().absolute() / "graph-ood-0.1.0"


def find_good() -> Path | None:
    """The folder that holds the GOOD package: an importable one, else our cached copy."""
    spec = importlib.util.find_spec("GOOD")
    if spec and spec.origin:  # a clone's outer folder, also named GOOD, has no origin
        return Path(spec.origin).parent.parent
    return cached_good() if cached_good().is_dir() else None


@cache
def good_root() -> Path:
    """Make GOOD importable, and return the folder that holds it."""
    root = find_good() or _install()
    if root == cached_good() and str(root) not in sys.path:
        sys.path.append(str(root))
        importlib.invalidate_caches()
    return root


def good_version() -> str:
    """GOOD states no version of its own; pipelines are what tell its two releases apart."""
    return "1.1.1" if (good_root() / "GOOD" / "kernel" / "pipelines").is_dir() else "0.1.0"


def storage_dir() -> Path:
    if chosen := os.environ.get("GOOD_STORAGE_DIR"):
        return Path(chosen).expanduser().absolute()
    root = good_root()
    is_checkout = (root / "configs").is_dir() and root.name not in ("site-packages", "dist-packages")
    return (root if is_checkout else Path.cwd()) / "storage"


def _install() -> Path:
    target = cached_good()
    by_hand = f"Install it with: {shlex.quote(sys.executable)} -m pip install --no-deps {REQUIREMENT}"
    if os.environ.get(NO_INSTALL, "").lower() not in ("", "0", "false"):
        raise InputError(f"GOOD is not installed, and {NO_INSTALL} forbids installing it. {by_hand}")
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.parent / ".install.lock"), tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        if not target.is_dir():
            print(f"GOOD is not installed: installing {REQUIREMENT} into {target}", file=sys.stderr)
            requirements, packages = Path(scratch, "requirements.txt"), Path(scratch, "packages")
            requirements.write_text(f"{REQUIREMENT} --hash=sha256:{WHEEL_SHA256}\n")
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--require-hashes"]
            outcome = subprocess.run([*pip, "-r", requirements, "--target", packages], capture_output=True, text=True)
            if outcome.returncode:
                raise InputError(f"pip could not install GOOD:\n{outcome.stderr.strip()}\n{by_hand}")
            packages.rename(target)
    return target
