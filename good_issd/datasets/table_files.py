"""Read a user's table of molecules (CSV, TSV, .smi or SDF, gzipped or not) as rows of text, a row at a time."""

from __future__ import annotations

import csv
import gzip
import shlex
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice, zip_longest
from pathlib import Path
from typing import IO, Any, NamedTuple

from rdkit import Chem, rdBase

from good_issd.errors import InputError, unknown_name
from good_issd.graphs.molecules import Molecule, parse_smiles

MAX_ATOMS = 2_000
_MAX_SMILES_LENGTH = 10 * MAX_ATOMS
_SAMPLE_ROWS = 200
_SDF_STRUCTURE = "structure"


class TableRow(NamedTuple):
    """`number` is the line in the file, as a spreadsheet shows it, or the record's place in an SDF."""

    number: int
    cells: list[str]


class MoleculeTable:
    """`columns` are the header's names, and `smiles` the place of the molecules among them."""

    def __init__(self, path: Path, smiles_column: str | None = None) -> None:
        self.path = path
        self.form = Path(path.name.lower().removesuffix(".gz")).suffix
        if self.form in (".xls", ".xlsx", ".ods"):
            raise InputError(f"{path} is a spreadsheet: save it as CSV (UTF-8)")
        self.delimiter: str | None = None
        self.header_line = 0
        self.columns = self._sdf_columns() if self.form in (".sdf", ".sd") else self._text_columns(smiles_column)
        self.smiles = self.column(smiles_column) if smiles_column else self._find_smiles()
        if (first := parse_smiles(self.columns[self.smiles])) and first.GetNumAtoms() > 1:
            raise InputError(f"{path} starts with a molecule: add a first line that names the columns")

    def column(self, name: str) -> int:
        """The place of a column. Case and surrounding spaces count only if they must."""
        for fold in (str, lambda text: text.strip().casefold()):
            places = [place for place, column in enumerate(self.columns) if fold(column) == fold(name)]
            if len(places) > 1:
                raise InputError(f"{self.path} has {len(places)} columns named '{name}'")
            if places:
                return places[0]
        raise unknown_name("column", name, self.columns)

    def rows(self) -> Iterator[TableRow]:
        """Every row that is not blank, padded to the header's width."""
        width = len(self.columns)
        if self.form in (".sdf", ".sd"):
            for number, record in enumerate(self._sdf_records(), start=1):
                yield TableRow(number, [record.get(column, "") for column in self.columns])
            return
        for number, cells in self._lines(self.delimiter, width):
            if any(cell.strip() for cell in cells[width:]) and number > self.header_line:
                raise InputError(f"row {number} of {self.path} has {len(cells)} fields, but the header has {width}")
            if number > self.header_line:
                yield TableRow(number, cells[:width] + [""] * (width - len(cells)))

    def molecule(self, row: TableRow) -> Molecule | str:
        """The row's molecule, or else what is wrong with it."""
        text = row.cells[self.smiles].strip()
        molecule = parse_smiles(text) if len(text) <= _MAX_SMILES_LENGTH else None
        if len(text) > _MAX_SMILES_LENGTH or (molecule and molecule.GetNumAtoms() > MAX_ATOMS):
            return f"row {row.number}: larger than the limit of {MAX_ATOMS:,} atoms"
        return molecule or f"row {row.number}: {_fault(text)}"

    @contextmanager
    def _open(self, mode: str, **options: Any) -> Iterator[IO[Any]]:
        opener: Any = gzip.open if self.path.suffix.lower() == ".gz" else open
        try:
            with opener(self.path, mode, **options) as stream:
                yield stream
        except UnicodeDecodeError as error:
            raise InputError(f"{self.path} is not UTF-8 text: save it as CSV (UTF-8)") from error
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{self.path} cannot be read: {getattr(error, 'strerror', None) or error}") from error

    def _lines(self, delimiter: str | None, width: int = 0, strict: bool = True) -> Iterator[TableRow]:
        """With no delimiter, white space separates the cells and the last of `width` takes the rest."""
        with self._open("rt", encoding="utf-8-sig", newline="") as stream:
            split = (line.strip().split(maxsplit=width - 1) for line in stream)
            lines = (
                csv.reader(stream, delimiter=delimiter, skipinitialspace=True, strict=strict) if delimiter else split
            )
            number = 0
            try:
                for number, cells in enumerate(lines, start=1):
                    if "".join(cells).strip():
                        yield TableRow(number, cells)
            except csv.Error as error:
                raise InputError(
                    f"row {number + 1} of {self.path} cannot be read, check its quotes: {error}"
                ) from error

    def _text_columns(self, smiles_column: str | None) -> list[str]:
        is_smi = self.form in (".smi", ".smiles")
        samples = {
            mark: list(islice(self._lines(mark, strict=False), _SAMPLE_ROWS)) for mark in ("\t" if is_smi else "\t;,")
        }
        if not samples["\t"]:
            raise InputError(f"{self.path} is empty")
        # Tabs and semicolons go first, since commas also occur in names and as decimal marks.
        marks = [mark for mark in samples if _usual_width(samples[mark]) > 1]
        marks = [mark for mark in marks if _sets_molecules_apart(samples[mark])] or marks
        self.delimiter = marks[0] if marks else None if is_smi else "\t"
        sample = samples[self.delimiter] if self.delimiter else list(islice(self._lines(None), _SAMPLE_ROWS))
        wanted = {"smiles", (smiles_column or "smiles").strip().casefold()}
        named = (row for row in sample if wanted & {cell.strip().casefold() for cell in row.cells})
        header = next(named, None)
        if header is None and is_smi:
            width = min(len(row.cells) for row in sample)
            return ["smiles", *(f"column{place}" for place in range(2, max(width, _usual_width(sample, cap=2)) + 1))]
        # A title above the header fills one cell, however many a spreadsheet pads it to.
        filled = min(_usual_width(sample), 2)
        header = header or next(
            (row for row in sample if sum(bool(cell.strip()) for cell in row.cells) >= filled), sample[0]
        )
        self.header_line = header.number
        return header.cells

    def _find_smiles(self) -> int:
        if self.form in (".sdf", ".sd"):
            return 0
        sample = list(islice(self.rows(), _SAMPLE_ROWS))
        if not sample:
            raise InputError(f"{self.path} has a header but no rows")
        named = [place for place, column in enumerate(self.columns) if column.strip().casefold() == "smiles"]
        places = named or [
            place for place in range(len(self.columns)) if _mostly_molecules([row.cells[place] for row in sample])
        ]
        if len(places) != 1:
            candidates = shlex.join(self.columns[place] for place in places or range(len(self.columns)))
            raise InputError(
                f"{len(places)} columns of {self.path} hold SMILES: name one with --smiles-column ({candidates})"
            )
        return places[0]

    def _sdf_columns(self) -> list[str]:
        columns = {name: None for record in self._sdf_records() for name in record}
        if not columns:
            raise InputError(f"{self.path} holds no SDF records")
        return list(columns)

    def _sdf_records(self) -> Iterator[dict[str, str]]:
        with self._open("rb") as stream, rdBase.BlockLogs():
            # Unsanitised, so that a record with a bad valence keeps its fields and is reported like a bad SMILES.
            for molecule in Chem.ForwardSDMolSupplier(stream, sanitize=False):
                if molecule is None:
                    yield {_SDF_STRUCTURE: ""}
                    continue
                fields = {name: molecule.GetProp(name).strip() for name in molecule.GetPropNames()}
                title = molecule.GetProp("_Name").strip().lstrip("\ufeff")
                if not Chem.SanitizeMol(molecule, catchErrors=True):
                    Chem.AssignStereochemistry(molecule, cleanIt=True)
                    molecule = Chem.RemoveHs(molecule)
                yield {_SDF_STRUCTURE: "", "title": title, **fields} | {_SDF_STRUCTURE: Chem.MolToSmiles(molecule)}


def unreadable(path: Path, problems: list[str]) -> str:
    return "\n  ".join([f"{len(problems):,} molecules in {path} cannot be used:", *problems])


def _fault(text: str) -> str:
    if not text:
        return "no readable structure"
    with rdBase.BlockLogs():
        unchecked = Chem.MolFromSmiles(text, sanitize=False) if text.isascii() else None
        problems = Chem.DetectChemistryProblems(unchecked) if unchecked else ()
    reason = problems[0].Message().strip() if problems else "not valid SMILES"
    return f"{text if text.isprintable() else repr(text)} ({reason})"


def _sets_molecules_apart(rows: list[TableRow]) -> bool:
    return any(_mostly_molecules(column) for column in zip_longest(*(row.cells for row in rows[-20:]), fillvalue=""))


def _usual_width(rows: list[TableRow], cap: int | None = None) -> int:
    """The commonest number of cells; of equally common ones, the largest."""
    counts = Counter(min(len(row.cells), cap or len(row.cells)) for row in rows)
    return max(counts, key=lambda width: (counts[width], width), default=0)


def _mostly_molecules(cells: Sequence[str]) -> bool:
    """Single letters, such as the classes B and C or Y and N, are valid SMILES too, so they do not count."""
    texts = [cell for cell in cells if len(cell) <= _MAX_SMILES_LENGTH and cell.strip()]
    molecules = [molecule for molecule in map(parse_smiles, texts) if molecule]
    return 2 * len(molecules) >= len(texts) and any(molecule.GetNumAtoms() > 2 for molecule in molecules)
