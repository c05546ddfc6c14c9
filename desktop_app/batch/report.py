"""The CSV report. Rows are only ever added, each as its file finishes."""

import csv
import hashlib
from pathlib import Path
from typing import NamedTuple

from core_models.errors import OutputError

REPORT_NAME = "danqing-report.csv"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    input: str
    page: str
    output: str
    input_sha256: str
    output_sha256: str
    model: str
    options: str
    outcome: str
    note: str


class Report:
    def __init__(self, path: Path | None) -> None:
        self.path = path

    def add(self, row: Row) -> None:
        if self.path is None:
            return
        try:
            # The byte order mark makes Excel read Chinese names right.
            with self.path.open("a", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
                csv.writer(file).writerows([_as_text(row)] if file.tell() else [Row._fields, _as_text(row)])
        except OSError as error:
            raise OutputError(
                "{name} could not be written: {cause}.", name=self.path.name, cause=error.strerror
            ) from error


def _as_text(row: Row) -> Row:
    """A spreadsheet would run a cell that starts like a formula."""
    return Row(*(f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell for cell in row))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
