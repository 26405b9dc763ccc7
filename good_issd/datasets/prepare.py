"""Fetch, build and load benchmarks under a data root, safely when several runs start at once."""

import logging
import sys
from pathlib import Path

import gdown
import pooch
from filelock import FileLock

from good_issd.datasets import good_files
from good_issd.datasets.benchmark import Benchmark
from good_issd.datasets.catalog import CATALOG, Publisher, find_source
from good_issd.datasets.raw import RawFiles
from good_issd.errors import InputError
from good_issd.files import atomic_path

logger = logging.getLogger(__name__)

OWN_DATA = "Own"
"""The data set that `good-issd fit` registers. Its data root is the output folder, which holds `OWN_FILE`."""
OWN_FILE = "data.pt"


def prepared_path(root: Path, name: str, domain: str, shift: str) -> Path:
    # Apart from GOOD's own folders, because GOOD regenerates a data set whose folder exists but lacks its files.
    return root / "prepared" / name / domain / f"{shift}.pt"


def is_ready(root: Path, name: str, domain: str, shift: str) -> bool:
    downloaded = find_source(name, domain, shift).good_card is not None and good_files.present(
        root / name, domain, shift
    )
    return downloaded or prepared_path(root, name, domain, shift).is_file()


def load(root: Path, name: str, domain: str, shift: str) -> Benchmark:
    """The prepared data, else the files that GOOD downloaded, else data prepared now."""
    if name == OWN_DATA:
        return Benchmark.read(root / OWN_FILE)
    source = find_source(name, domain, shift)
    path = prepared_path(root, name, domain, shift)
    if not is_ready(root, name, domain, shift):
        with _lock(root, name):
            if not path.is_file():
                _build(root, name, domain, None)
    if source.good_card and not path.is_file():
        return good_files.read(RawFiles(root / name), domain, shift, source.good_card)
    return Benchmark.read(path)


def prepare(root: Path, name: str, domain: str, raw: Path | None = None) -> dict[str, str]:
    """Build every shift of a domain, replacing what is there, and describe each."""
    if not find_source(name, domain).publisher and raw:
        raise InputError(f"{name} is generated, so it takes no raw file")
    with _lock(root, name):
        return _build(root, name, domain, raw)


def _lock(root: Path, name: str) -> FileLock:
    (root / "prepared").mkdir(parents=True, exist_ok=True)
    return FileLock(root / "prepared" / f".{name}.lock")


def _build(root: Path, name: str, domain: str, raw: Path | None) -> dict[str, str]:
    source = CATALOG[name]
    logger.info("Preparing %s %s in %s", name, domain, root)
    inputs = [RawFiles(raw or _fetch(source.publisher, root, name, domain))] if source.publisher else []
    descriptions = {}
    for shift, benchmark in source.build(domain, *inputs):
        benchmark.check(f"Check the raw data of {name} {domain}.")
        benchmark.save(prepared_path(root, name, domain, shift))
        descriptions[f"{name} {domain} {shift} ({benchmark.card.source})"] = benchmark.describe()
    return descriptions


def _fetch(publisher: Publisher, root: Path, name: str, domain: str) -> Path:
    path = root / "raw" / publisher.file.format(domain=domain)
    for candidate in (path, path.with_name(f"{path.name}.gz")):
        if candidate.is_file():
            return candidate
    advice = (
        f"Get {path.name} from {publisher.address} and put it at {path}, "
        f"or run: good-issd data prepare {name} --domain {domain} --raw PATH"
    )
    if not publisher.direct:
        raise InputError(f"{name} needs a file that has no direct download. {advice}")
    logger.info("Downloading %s", publisher.address)
    try:
        with atomic_path(path) as scratch:
            _download(publisher, scratch)
    except ValueError as error:
        raise InputError(f"the download of {path.name} fails the hash check. {advice}") from error
    except (OSError, gdown.exceptions.FileURLRetrievalError) as error:
        raise InputError(f"{path.name} could not be downloaded ({type(error).__name__}). {advice}") from error
    return path


def _download(publisher: Publisher, path: Path) -> None:
    if "drive.google.com" in publisher.address:  # Drive puts a confirmation page before a large file
        gdown.download(publisher.address, str(path))
        return
    pooch.get_logger().setLevel(logging.WARNING)
    pooch.retrieve(
        publisher.address, publisher.sha256, fname=path.name, path=path.parent, progressbar=sys.stderr.isatty()
    )
