"""Gather results from result.json files and from the logs of stock GOOD."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from good_issd.errors import InputError
from good_issd.runs.result import RESULT_FILE, Result, Scores

logger = logging.getLogger(__name__)
_TAIL_BYTES = 8192
_SHIFT = "(?P<shift>covariate|concept|no_shift)"
# The folders above a log, in 1.1.1 and in 0.1.0.
_LOG_PATHS = (
    rf"/round(?P<round>\d+|None)/(?P<dataset>[^/_]+)_(?P<domain>[^/]+?)_{_SHIFT}/(?P<rest>[^/]+/[^/]+wd/(?P<algorithm>[^/_]+).*)",
    rf"/round(?P<round>\d+|None)/(?P<dataset>[^/]+)/(?P<domain>[^/]+)/{_SHIFT}/(?P<rest>(?P<algorithm>[^/]+)/[^/]+)$",
)
_METRICS = {"ACCURACY": "Accuracy", "AVERAGE PRECISION": "Average Precision"}


def collect(paths: Iterable[Path]) -> list[Result]:
    """A damaged or unfinished file is named in a warning and left out."""
    results = []
    for file in dict.fromkeys(file.resolve() for path in paths for file in _files(path)):
        try:
            if result := _read_stock_log(file) if file.suffix == ".log" else Result.read(file):
                results.append(result)
        except (InputError, OSError) as error:
            logger.warning("left out: %s", error)
    return results


def _files(path: Path) -> Iterator[Path]:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    yield from sorted([*path.rglob(RESULT_FILE), *path.rglob("*.log")]) if path.is_dir() else [path]


def _read_stock_log(path: Path) -> Result | None:
    """None for a log that is not in one of stock GOOD's folders, which ours are not."""
    place = next(filter(None, (re.search(pattern, path.as_posix()) for pattern in _LOG_PATHS)), None)
    if not place:
        return None
    with path.open("rb") as stream:
        stream.seek(max(path.stat().st_size - _TAIL_BYTES, 0))
        tail = stream.read().decode(errors="replace")
    chart = re.search(r"^INFO: ChartInfo((?: \d+\.\d+){2}|(?: \d+\.\d+){5})\s*\Z", tail, re.MULTILINE)
    metric, epochs = (
        re.search(r"^Train (?!Loss)(.+?):", tail, re.MULTILINE),
        re.findall(r"INFO: Checkpoint (\d+)", tail),
    )
    if not (chart and metric and epochs):
        raise InputError(f"{path} does not end with GOOD's report: the run is unfinished or the log is damaged")
    *in_domain, test, val = map(float, chart[1].split())
    id_selected = None
    if in_domain:
        id_selected = Scores(
            selected_epoch=epochs[max(len(epochs) - 2, 0)], id_test=in_domain[0], test=in_domain[1], val=None
        )
    number = None if place["round"] == "None" else int(place["round"])
    return Result(
        algorithm=place["algorithm"],
        dataset=place["dataset"],
        domain=place["domain"],
        shift=place["shift"],
        selected_epoch=epochs[-1],
        val=val,
        test=test,
        id_test=in_domain[2] if in_domain else None,
        id_selected=id_selected,
        round=number,
        seed=97 * number + 13 if number else 123,
        metric=_METRICS.get(metric[1], metric[1]),
        settings={"log": place["rest"]},
        data_fingerprint="unknown",
        data_source="stock GOOD log",
    )
