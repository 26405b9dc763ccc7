"""Add a model's predictions to a table of molecules, a few hundred rows at a time."""

import csv
import logging
from itertools import islice
from pathlib import Path

from torch import Tensor
from tqdm import tqdm

from good_issd.datasets.table_files import MoleculeTable, unreadable
from good_issd.errors import InputError
from good_issd.files import atomic_path, spreadsheet_text
from good_issd.runs.trained import TrainedModel

logger = logging.getLogger(__name__)
_CHUNK_ROWS = 512


def predict_table(model: TrainedModel, table: MoleculeTable, out: Path, skip_invalid: bool) -> int:
    """Returns the number of molecules predicted. Nothing is written unless the whole table goes through."""
    if out.exists() and out.samefile(table.path):
        raise InputError(f"the output would replace the input {table.path}")
    added = _column_names(model)
    if clash := set(added) & set(table.columns):
        raise InputError(f"{table.path} already has a column '{min(clash)}': rename it")
    problems: list[str] = []
    predicted = 0
    rows = iter(tqdm(table.rows(), desc="Predicting", unit=" rows", disable=None, leave=False))
    with atomic_path(out) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t" if out.suffix.lower() == ".tsv" else ",", lineterminator="\n")
        writer.writerow(map(spreadsheet_text, [*table.columns, *added]))
        while chunk := list(islice(rows, _CHUNK_ROWS)):
            molecules = [table.molecule(row) for row in chunk]
            problems += [molecule for molecule in molecules if isinstance(molecule, str)]
            if problems and not skip_invalid:
                continue  # read on only to list them all
            outputs = model.predict([molecule for molecule in molecules if not isinstance(molecule, str)])
            predicted += len(outputs)
            cells = (_cells(model, output) for output in outputs)
            for row, molecule in zip(chunk, molecules, strict=True):
                writer.writerow(
                    map(
                        spreadsheet_text,
                        [*row.cells, *([""] * len(added) if isinstance(molecule, str) else next(cells))],
                    )
                )
        if problems and not skip_invalid:
            raise InputError(
                unreadable(table.path, problems) + "\nMend them, or leave their rows blank with --skip-invalid"
            )
    if problems:
        logger.warning("%s\nTheir predictions are blank.", unreadable(table.path, problems))
    return predicted


def _column_names(model: TrainedModel) -> list[str]:
    if model.card.task == "multiclass":
        return ["prediction", *(f"probability_{name}" for name in model.output_names)]
    return ["prediction"] if len(model.output_names) == 1 else [f"prediction_{name}" for name in model.output_names]


def _cells(model: TrainedModel, output: Tensor) -> list[str]:
    chosen = [model.output_names[int(output.argmax())]] if model.card.task == "multiclass" else []
    return [*chosen, *(f"{value:.6g}" for value in output.tolist())]
