"""Work out a task from columns of labels as people write them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from good_issd.errors import InputError
from good_issd.nn.card import DataCard
from good_issd.nn.spec import TaskKind

MAX_CLASSES = 100
_MAX_GUESSED_CLASSES = 10
_MISSING = ("", "na", "n/a", "#n/a", "nan", "null")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?")
_NEARLY_NUMBER = re.compile(r"\W*\d[\d.,]*(e[+-]?\d+)?\W*")  # such as >10, (3.5) and 20%
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_POSITIVE = ("active", "positive", "pos", "yes", "y", "true", "toxic")
_METRICS = {"binary": "ROC-AUC", "multiclass": "Accuracy", "regression": "MAE"}


class Column(NamedTuple):
    """Numbers, or each row's place among `classes`. NaN is a missing label."""

    values: NDArray[np.float64]
    classes: tuple[str, ...] = ()


def _fold(cell: str) -> str:
    return " ".join(cell.split()).casefold().replace("−", "-")


def _mostly_numbers(texts: list[str]) -> bool:
    return 2 * sum(bool(_NEARLY_NUMBER.fullmatch(text)) for text in texts) > len(texts)


def could_be_labels(cells: Sequence[str]) -> bool:
    """Numbers that are not a row counter, or words of which there are few."""
    texts = [text for text in map(_fold, cells) if text not in _MISSING]
    if len(set(texts)) < 2:
        return False
    if _mostly_numbers(texts):
        return not (
            all(text.isdecimal() for text in texts)
            and len(texts) > 2
            and all(int(a) < int(b) for a, b in pairwise(texts))
        )
    return len(set(texts)) <= min(MAX_CLASSES, max(len(texts) // 2, 2))


def read_column(name: str, cells: Sequence[str], rows: Sequence[int], as_classes: bool = False) -> Column:
    texts = [_fold(cell) for cell in cells]
    words = [
        (row, text)
        for row, text in zip(rows, texts, strict=True)
        if text not in _MISSING and not _NUMBER.fullmatch(text)
    ]
    present = [text for text in texts if text not in _MISSING]
    if not present:
        raise InputError(f"column '{name}' has no labels")
    if not words:
        return Column(_numbers(name, texts))
    if _mostly_numbers(present) and not as_classes:
        listed = ", ".join(f"row {row}: {text!r}" for row, text in words[:20])
        raise InputError(
            f"column '{name}' has {len(words):,} values that are not plain numbers ({listed}): "
            "mend or blank them, or use --label-type class"
        )
    spelling = {
        text: cell.strip() for text, cell in reversed(list(zip(texts, cells, strict=True))) if text not in _MISSING
    }
    order = sorted(spelling, key=lambda text: (len(spelling) == 2 and _sounds_positive(text, spelling), text))
    place = {text: float(index) for index, text in enumerate(order)}
    return Column(np.array([place.get(text, np.nan) for text in texts]), tuple(spelling[text] for text in order))


def _sounds_positive(text: str, both: Iterable[str]) -> bool:
    """Active, BBB+, or mutagen beside nonmutagen."""
    return text in _POSITIVE or text.endswith("+") or any(other != text and other.endswith(text) for other in both)


def _numbers(name: str, texts: list[str]) -> NDArray[np.float64]:
    commas = [text for text in texts if "," in text]
    if commas and (any("." in text for text in texts) or all(map(_MAYBE_THOUSANDS.fullmatch, commas))):
        raise InputError(
            f"in column '{name}', the comma in {commas[0]} may mark decimals or thousands: use points only"
        )
    return np.array([np.nan if text in _MISSING else float(text.replace(",", ".")) for text in texts])


def make_labels(columns: Mapping[str, Column], label_type: str | None, **card: Any) -> tuple[NDArray[Any], DataCard]:
    """Labels [rows, tasks] as float32, or [rows] as int64 for multi-class. Every row must have at least one."""
    for name, column in columns.items():
        if (np.abs(column.values) > 1e18).any():
            raise InputError(f"column '{name}' has infinite or huge values: take their logarithm")
        if column.classes and label_type == "number":
            raise InputError(f"column '{name}' holds words, so it cannot be read as numbers")
    columns = {name: _as_classes(column, label_type) for name, column in columns.items()}
    counts = [len(column.classes) for column in columns.values()]
    if max(counts) > MAX_CLASSES:
        raise InputError(
            f"the labels have {max(counts):,} classes, above the limit of {MAX_CLASSES}: is it the right column?"
        )
    if len(columns) > 1 and (max(counts) > 2 or min(counts) == 0 < max(counts)):
        raise InputError("several label columns must be all binary, or all numbers (say so with --label-type number)")
    task: TaskKind = "regression" if not max(counts) else "binary" if max(counts) <= 2 else "multiclass"
    values = np.stack([column.values for column in columns.values()], axis=1)
    classes = next(iter(columns.values())).classes if len(columns) == 1 else ()
    labels = values[:, 0].astype(np.int64) if task == "multiclass" else values.astype(np.float32)
    positive = tuple(column.classes[-1] for column in columns.values()) if task == "binary" else ()
    names: dict[str, Any] = {"label_names": tuple(columns), "class_names": classes, "positive_classes": positive}
    return labels, DataCard(task=task, metric=_METRICS[task], **names, **card)


def _as_classes(column: Column, label_type: str | None) -> Column:
    """A few distinct whole numbers are taken to be classes."""
    if column.classes or label_type == "number":
        return column
    distinct = np.unique(column.values[~np.isnan(column.values)])
    if set(distinct) <= {0, 1}:
        return Column(column.values, ("0", "1"))
    if label_type == "class" or (len(distinct) <= _MAX_GUESSED_CLASSES and (distinct % 1 == 0).all()):
        places = np.where(np.isnan(column.values), np.nan, np.searchsorted(distinct, column.values))
        return Column(places, tuple(f"{value:g}" for value in distinct))
    return column
