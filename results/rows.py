"""The measured rows that rows.yaml lists: the command behind each, and its committed results."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from good_issd.experiments.collect import collect
from good_issd.host.config_files import read_yaml
from good_issd.runs.result import Result

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Row:
    """`folder` is relative to this one. `arguments` follow the config in `good-issd sweep`, and start with --rounds."""

    folder: str
    config: str
    arguments: str

    @property
    def cell(self) -> str:
        return "/".join(self.folder.split("/")[1:4])

    @property
    def config_path(self) -> str:
        return f"GOOD_configs/{self.cell}/{self.config}.yaml"

    @property
    def good_version(self) -> str:
        return "0.1.0" if self.folder.endswith("-on-0.1.0") else "1.1.1"

    @property
    def rounds(self) -> list[int]:
        return [int(word) for word in self.arguments.split("--")[1].split()[1:]]

    def goodtg_arguments(self, number: int) -> list[str]:
        flags = shlex.split(self.arguments)[1 + len(self.rounds) :]
        return ["--config_path", self.config_path, *flags, "--exp_round", str(number)]


def read_rows() -> dict[str, Row]:
    return {
        f"{place}/{name}": Row(f"{place}/{name}", *command.split(maxsplit=1))
        for place, commands in read_yaml(HERE / "rows.yaml").items()
        for name, command in commands.items()
    }


def runs(folder: str) -> list[Result]:
    """In order of seed; none if the row has not been run."""
    return sorted(collect([HERE / folder]), key=lambda run: run.seed) if (HERE / folder).is_dir() else []
