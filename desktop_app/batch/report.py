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
        self._recipes: dict[str, set[int]] = {}
        if path and path.is_file():
            with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
                for row in (Row(*cells) for cells in csv.reader(file) if len(cells) == len(Row._fields)):
                    if row.outcome == "done":
                        self._recipes.setdefault(row.output_sha256, set()).add(_recipe(row))

    def made_this_way(self, row: Row) -> bool | None:
        """Whether an earlier run made this very output from this input, model and options; None if none made it."""
        recipes = self._recipes.get(row.output_sha256)
        return None if recipes is None else _recipe(_as_text(row)) in recipes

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


def _recipe(row: Row) -> int:
    return hash((row.input_sha256, row.page, row.options))


def _as_text(row: Row) -> Row:
    """A spreadsheet would run a cell that starts like a formula."""
    return Row(*(f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell for cell in row))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
