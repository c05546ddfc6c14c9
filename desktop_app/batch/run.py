"""Running a plan. Results are written and reported one at a time, in order."""

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from core_models.errors import DanqingError, OutputError
from core_models.imaging import write_picture
from core_models.imaging.xmp import is_result, with_recipe
from core_models.progress import Progress, no_progress
from desktop_app.batch.ahead import LANES, Ahead
from desktop_app.batch.companions import Sidecars
from desktop_app.batch.operations import BatchResult, Operation, SkippedError
from desktop_app.batch.plan import Item, plan_batch
from desktop_app.batch.report import REPORT_NAME, Report, Row, sha256
from desktop_app.engines import Engines
from desktop_app.explain import explained

Status = Literal["done", "kept", "skipped", "failed"]


@dataclass(frozen=True)
class Outcome:
    item: Item
    status: Status
    """`kept` is a result that an earlier run made."""
    reason: DanqingError | None = None
    had_colour: bool = False


class Batch:
    """Creating one checks the whole job and loads the model; nothing is written until `step`."""

    def __init__(
        self,
        operation: Operation,
        inputs: Sequence[Path],
        out: Path,
        engines: Engines,
        file_format: str | None = None,
        overwrite: bool = False,
        to_folder: bool = False,
    ) -> None:
        self._operation, self._engines, self._overwrite = operation, engines, overwrite
        companions = Sidecars(operation.companions, operation.companion_suffixes)
        self.plan = plan_batch(
            inputs, out, operation.suffixes, file_format, companions.paths, to_folder, operation.is_exact
        )
        stems = Counter(source.stem.casefold() for source in {item.source for item in self.plan.items})
        self._find_companion = find = lambda item: companions.find(item, stems[item.source.stem.casefold()] == 1)
        self._model = operation.load(engines)
        self.report = Report(self.plan.folder / REPORT_NAME if self.plan.folder else None)
        self.counts: Counter[Status] = Counter()
        self._seconds_making = 0.0
        works_ahead = operation.is_parallel and len(self.plan.items) > 1
        pinned = engines.pinned()
        self._ahead = (
            Ahead(lambda item: operation.apply(pinned, item, find(item), no_progress)) if works_ahead else None
        )

    @property
    def remaining(self) -> int:
        return len(self.plan.items) - self.counts.total()

    @property
    def seconds_left(self) -> float | None:
        return self._seconds_making / self.counts["done"] * self.remaining if self.counts["done"] else None

    def step(self, progress: Progress = no_progress) -> Outcome:
        """Do the next file. Its failure is an outcome; only a report that cannot be written raises."""
        item, started = self.plan.items[self.counts.total()], time.monotonic()
        page = "" if item.page is None else str(item.page + 1)
        row = Row(str(item.source.absolute()), page, str(item.output.absolute()), "", "", self._model, "", "", "")
        if self.plan.folder:
            self.plan.folder.mkdir(parents=True, exist_ok=True)
        try:
            early = self._work_ahead()
            row = row._replace(input_sha256=sha256(item.source))
            row, outcome = self._make(item, row, early, progress)
        except Exception as error:
            outcome = Outcome(item, "skipped" if isinstance(error, SkippedError) else "failed", explained(error))
        note = str(outcome.reason or ("already had colour" if outcome.had_colour else ""))
        self.report.add(row._replace(outcome=outcome.status, note=note))
        self.counts[outcome.status] += 1
        self._seconds_making += (time.monotonic() - started) * (outcome.status == "done")
        return outcome

    def _work_ahead(self) -> Future[BatchResult] | None:
        """Return the work on the present file, if it has been started."""
        if self._ahead is None:
            return None
        coming = self.plan.items[self.counts.total() : self.counts.total() + LANES + 1]
        self._ahead.start(coming, self._overwrite)
        return self._ahead.take(coming[0])

    def _make(self, item: Item, row: Row, early: Future[BatchResult] | None, progress: Progress) -> tuple[Row, Outcome]:
        companion = self._find_companion(item)
        options = [*self._operation.options(), f"weights={self._model.rpartition('@')[2]}"]
        row = row._replace(options=" ".join(options + ([f"with={sha256(companion)[:12]}"] if companion else [])))
        # A result is written whole or not at all, and carries this, so that a later run can tell that it is done.
        recipe = f"source_sha256={row.input_sha256} page={row.page or 1} {row.options}"
        if item.output.exists() and not self._overwrite:
            if (self.plan.folder or item.page is not None) and is_result(item.output, recipe):
                return row._replace(output_sha256=sha256(item.output)), Outcome(item, "kept")
            raise OutputError("{name} already exists, and is replaced only if you ask to overwrite.", name=item.output)
        made = early.result() if early else self._operation.apply(self._engines, item, companion, progress)
        item.output.parent.mkdir(parents=True, exist_ok=True)
        write_picture(replace(made.picture, metadata=with_recipe(made.picture.metadata, recipe)), item.output)
        row = row._replace(output_sha256=sha256(item.output), model=made.model)
        return row, Outcome(item, "done", None, made.had_colour)
