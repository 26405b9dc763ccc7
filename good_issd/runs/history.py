"""history.json: one row an epoch. Checkpoint selection and early stopping are functions of it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from good_issd.files import read_json, write_json

FORMAT_VERSION = 1
HISTORY_FILE = "history.json"


@dataclass
class History:
    """A row has epoch, pretraining, lr, seconds, losses {name: mean}, scores {split: {score, loss}} and edges."""

    rows: list[dict[str, Any]] = field(default_factory=list)

    def best_epoch(self, split: str, by: str, lower_is_better: bool) -> int | None:
        """The first epoch after pretraining with the best `by` ("score" or "loss") on a split."""
        sign = 1 if by == "loss" or lower_is_better else -1

        def badness(row: dict[str, Any]) -> float:
            value = row["scores"][split][by]
            return float("inf") if value is None else sign * value

        candidates = [row for row in self.rows if not row["pretraining"] and split in row["scores"]]
        return min(candidates, key=badness)["epoch"] if candidates else None

    @property
    def seconds(self) -> float:
        return sum(row["seconds"] for row in self.rows)

    def write(self, path: Path) -> None:
        write_json(path, {"format_version": FORMAT_VERSION, "epochs": self.rows})

    @classmethod
    def read(cls, path: Path) -> History:
        return cls(read_json(path, FORMAT_VERSION)["epochs"])
