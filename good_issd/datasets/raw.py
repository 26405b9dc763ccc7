"""Raw input as publishers ship it: a folder, a zip archive or one file, with members gzipped or not."""

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from good_issd.errors import InputError

MAX_BYTES = 8 * 2**30
"""For one member, uncompressed. The largest file of GOOD's sets is well below this."""
_CHUNK = 2**24


class RawFiles:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        self.path = path
        self.single = path.is_file() and path.suffix.lower() != ".zip"
        if self.single:
            self.names = [path.name]
        elif path.is_dir():
            self.names = sorted(member.as_posix() for member in path.rglob("*") if member.is_file())
        else:
            try:
                with zipfile.ZipFile(path) as archive:
                    self.names = sorted(archive.namelist())
            except zipfile.BadZipFile as error:
                raise InputError(f"{path} is empty, cut short or not a zip archive") from error

    def find(self, name: str) -> str | None:
        """The one member whose path ends in `name`, gzipped or not."""
        found = [member for member in self.names if f"/{member}".removesuffix(".gz").endswith(f"/{name}")]
        if len({member.removesuffix(".gz") for member in found}) > 1:
            raise InputError(f"{self.path} holds more than one {name} ({', '.join(found)}): name one data set's folder")
        return found[0] if found else None

    def read(self, name: str, whole: bool = False) -> bytes:
        """A member's bytes. `whole` says that the data set is this one file, so that a lone file may have any name."""
        member = self.names[0] if whole and self.single else self.find(name)
        if member is None:
            raise InputError(f"{self.path} holds no {name}: give the data set's whole folder or zip archive")
        try:
            if self.single or self.path.is_dir():
                with (self.path if self.single else Path(member)).open("rb") as stream:
                    return _read_bounded(stream, member)
            with zipfile.ZipFile(self.path) as archive, archive.open(member) as packed:
                return _read_bounded(packed, member)
        except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
            raise InputError(f"{member} is damaged or cut short: {error}") from error

    def table(self, name: str, whole: bool = False, columns: Iterable[str] = (), **options: Any) -> pd.DataFrame:
        """A member as a CSV table that has at least these columns."""
        content = self.read(name, whole)
        try:
            table = pd.read_csv(io.BytesIO(content), **options)
        except ValueError as error:
            raise InputError(f"{name} in {self.path} is not the expected table: {str(error).strip()}") from error
        if missing := [column for column in columns if column not in table]:
            raise InputError(f"{self.path} is not the expected {name}: it has no column {', '.join(missing)}")
        return table.dropna(how="all")

    def verify(self, name: str, records: Iterable[object], count: int, sha256: str | None) -> None:
        """Check what was parsed rather than the bytes, so that other line endings or packing make no difference."""
        lines = [str(record) for record in records]
        if len(lines) != count:
            raise InputError(
                f"{self.path} has {len(lines):,} records but {name} has {count:,}: it is cut short or another file"
            )
        if sha256 and not hashlib.sha256("\n".join(lines).encode()).hexdigest().startswith(sha256):
            raise InputError(f"{self.path} fails the hash check: its records differ from the published {name}")


def _read_bounded(stream: Any, name: str) -> bytes:
    content = io.BytesIO()
    source = gzip.GzipFile(fileobj=stream) if name.endswith(".gz") else stream
    while chunk := source.read(_CHUNK):
        if content.write(chunk) and content.tell() > MAX_BYTES:
            raise InputError(f"{name} is larger than the limit of {MAX_BYTES // 2**30} GiB")
    if not content.tell():
        raise InputError(f"{name} is empty")
    return content.getvalue()
