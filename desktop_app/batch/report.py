"""The CSV report. Rows are only ever added, each as its file finishes."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from core_models.atomic import atomic_write
from core_models.errors import OutputError

REPORT_NAME = "danqing-report.csv"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class Row(NamedTuple):
    input: str
    page: str = ""
    output: str = ""
    input_sha256: str = ""
    output_sha256: str = ""
    model: str = ""
    options: str = ""
    outcome: str = ""
    note: str = ""


_COLUMNS = (*Row._fields, "date")
_UNDATED_HEADER = ",".join(Row._fields).encode()


class Report:
    def __init__(self, path: Path | None) -> None:
        """With no path, nothing is written."""
        self.path = path

    def add(self, row: Row) -> None:
        """Append a row, dated now. Raises OutputError if that fails."""
        if self.path is None:
            return
        cells = [*map(_as_text, row), datetime.now().astimezone().isoformat(timespec="seconds")]
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            _add_date_column(self.path)
            with self.path.open("ab") as file:
                # The byte order mark makes Excel read Chinese names right.
                header = b"" if file.tell() else codecs.BOM_UTF8 + _csv([_COLUMNS]).encode()
                file.write(header + _csv([cells]).encode(errors="backslashreplace"))
        except OSError as error:
            raise OutputError(
                "{name} could not be written: {cause}.", name=self.path.name, cause=error.strerror
            ) from error


def _add_date_column(path: Path) -> None:
    """Give a report that 0.1.0 began an empty date in each row, so that all rows have the same columns."""
    if not path.exists():
        return
    with path.open("rb") as file:
        if file.readline().removeprefix(codecs.BOM_UTF8).rstrip() != _UNDATED_HEADER:
            return
        # Surrogates carry any bytes through, in case a spreadsheet has saved the file in another encoding.
        rows = csv.reader(io.StringIO(file.read().decode(errors="surrogateescape"), newline=""))
    text = _csv([_COLUMNS, *(row + [""] * (len(_COLUMNS) - len(row)) for row in rows if row)])
    with atomic_write(path) as upgraded:
        upgraded.write(text.encode("utf-8-sig", errors="surrogateescape"))


def _csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO(newline="")
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Quote a cell that a spreadsheet would run as a formula."""
    return f"'{cell}" if cell.startswith(_FORMULA_STARTS) else cell
