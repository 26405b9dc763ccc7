"""result.json: a finished run's scores, with all that is needed to compare or repeat it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from good_issd.errors import InputError
from good_issd.files import read_json, write_json
from good_issd.settings import Settings

FORMAT_VERSION = 1
RESULT_FILE = "result.json"
IMPLIED_SETTINGS: dict[str, Any] = {"layer_norm": False}
"""Values that are left out of a run's stored settings, so that runs older than the setting keep their folders."""


def lower_is_better(metric: str) -> bool:
    return metric.upper() in ("MAE", "RMSE")


class Scores(Settings):
    """One checkpoint's scores, as fractions (or errors). A split that is absent or cannot be scored has None."""

    selected_epoch: int
    val: float | None
    test: float | None
    id_val: float | None = None
    id_test: float | None = None
    train: float | None = None
    named_tests: dict[str, float | None] = {}  # noqa: RUF012 (pydantic copies defaults)


class Result(Scores):
    """The scores at the top level are those of the checkpoint selected on OOD validation."""

    algorithm: str
    dataset: str
    domain: str
    shift: str
    seed: int
    metric: str
    settings: dict[str, Any]
    data_fingerprint: str
    round: int | None = None
    id_selected: Scores | None = None
    epochs: int | None = None
    data_source: str = ""
    versions: dict[str, str] = {}  # noqa: RUF012
    seconds: float | None = None

    def write(self, path: Path) -> None:
        write_json(path, {"format_version": FORMAT_VERSION, **self.model_dump()})

    @classmethod
    def read(cls, path: Path) -> Result:
        content = read_json(path, FORMAT_VERSION)
        try:
            return cls(**{name: value for name, value in content.items() if name in cls.model_fields})
        except InputError as error:
            raise InputError(f"{path} is damaged: {error}") from None

    def chart_info(self) -> str:
        """The fields that GOOD's launchers read from a log's last line."""
        fields = [self.test, self.val]
        if self.id_selected:
            fields = [self.id_selected.id_test, self.id_selected.test, self.id_test, *fields]
        return "ChartInfo " + " ".join("nan" if score is None else f"{score:.4f}" for score in fields)

    def summary(self) -> str:
        lines = [f"{self.algorithm} on {self.dataset} {self.domain} {self.shift}, seed {self.seed}, {self.metric}"]
        for title, scores in (("OOD", self), ("ID", self.id_selected)):
            if scores:
                splits = {name: getattr(scores, name) for name in ("train", "id_val", "id_test", "val", "test")}
                shown = (
                    f"{name} {score:.4f}" for name, score in (splits | scores.named_tests).items() if score is not None
                )
                lines.append(f"Selected on {title} validation, epoch {scores.selected_epoch}: {'  '.join(shown)}")
        return "\n".join(lines)
