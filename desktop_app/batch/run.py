"""Running a plan. Results are written and reported one at a time, in order."""

import re
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Literal

from core_models.checksums import sha256
from core_models.errors import DanqingError, Note, OutputError
from core_models.imaging import write_picture
from core_models.imaging.metadata.sidecar import xmp_sidecar
from core_models.imaging.results import FileState, inspect_file
from core_models.imaging.xmp import with_recipe
from core_models.progress import Progress, no_progress
from desktop_app.batch.folders import identity
from desktop_app.batch.item import Item
from desktop_app.batch.operations import Operation, SkippedError
from desktop_app.batch.plan import plan_batch
from desktop_app.batch.prefetch import WORKERS, Prefetcher
from desktop_app.batch.report import REPORT_NAME, Report, Row
from desktop_app.batch.results import check_replaceable, format_recipe, read_origin
from desktop_app.projects.opening import Opened
from desktop_app.projects.openraster import SUFFIX
from desktop_app.runtime.engines import Engines
from desktop_app.runtime.explain import explained

Status = Literal["done", "kept", "skipped", "failed"]


@dataclass(frozen=True)
class Outcome:
    item: Item
    status: Status
    """`kept` is a result that an earlier run made."""
    reason: DanqingError | None = None
    """Why it was skipped or failed."""
    notes: tuple[Note, ...] = ()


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
        self.plan = plan_batch(operation, inputs, out, file_format, to_folder)
        self._model = operation.load(engines)
        self.report = Report(self.plan.folder / REPORT_NAME if self.plan.folder else None)
        self.counts: Counter[Status] = Counter()
        self._seconds_working = 0.0
        # Large enough for a document and its mask, so that neither is hashed again for each page.
        self._cached_sha256 = lru_cache(maxsize=4)(lambda path, _modified: sha256(path))
        self._prefetcher: Prefetcher | None = None
        if operation.is_parallel and len(self.plan.items) > 1:
            pinned, find = engines.pinned(), self.plan.sidecars.find
            self._prefetcher = Prefetcher(lambda item, progress: operation.apply(pinned, item, find(item), progress))

    @property
    def remaining(self) -> int:
        return len(self.plan.items) - self.counts.total()

    @property
    def seconds_left(self) -> float | None:
        return self._seconds_working / self.counts["done"] * self.remaining if self.counts["done"] else None

    def step(self, progress: Progress = no_progress) -> Outcome:
        """Do the next file. Its failure is an outcome; only a report that cannot be written raises."""
        item, started = self.plan.items[self.counts.total()], time.monotonic()
        try:
            row, outcome = self._attempt(self._split(item), progress)
            remarks = [outcome.reason] if outcome.reason else outcome.notes
            self.report.add(row._replace(outcome=outcome.status, note="; ".join(map(str, remarks))))
        except BaseException:  # Ctrl-C and the window's Stop as well.
            self.close()
            raise
        self.counts[outcome.status] += 1
        self._seconds_working += (time.monotonic() - started) * (outcome.status == "done")
        if self._prefetcher:
            self._prefetcher.release(item)
        if not self.remaining:
            self.close()
        return outcome

    def open(self, item: Item) -> Opened:
        """Return an item's source as a document, with the steps of this batch. Any thread may call it."""
        return self._operation.open(item, self.plan.sidecars.find(item))

    def close(self) -> None:
        """End the background threads. Call it on giving a batch up between steps, on the thread that calls `step`."""
        if self._prefetcher:
            self._prefetcher.close()
            self._prefetcher = None

    def _split(self, item: Item) -> Item:
        """Put an item for each of its prints in a scan's place in the plan, and return the first."""
        splitter, at = self._operation.splitter, self.counts.total()
        if not splitter or item.parts or item.error or item.source.suffix.lower() == SUFFIX:
            return item
        try:
            prints = splitter.items_for(item, None if self._overwrite else self._sha256(item.source))
        except Exception as error:
            return replace(item, error=explained(error))
        for index, each in enumerate(prints):
            if (key := identity(each.output)) and key in self.plan.inputs:
                refusal = OutputError("{name} is an input, and an input is never replaced.", name=each.output)
                prints[index] = replace(each, error=refusal)
        self.plan.items[at : at + 1] = prints
        return prints[0]

    def _attempt(self, item: Item, progress: Progress) -> tuple[Row, Outcome]:
        page = "" if item.page is None else str(item.page + 1)
        row = Row(str(item.source.absolute()), page, str(item.output.absolute()), model=self._model)
        if item.error:
            return row._replace(output=""), Outcome(item, "failed", item.error)
        try:
            self._prefetch()
            row = row._replace(input_sha256=self._sha256(item.source))
            return self._make(item, row, progress)
        except Exception as error:
            return row, Outcome(item, "skipped" if isinstance(error, SkippedError) else "failed", explained(error))

    def _prefetch(self) -> None:
        if self._prefetcher is None:
            return
        coming = self.plan.items[self.counts.total() : self.counts.total() + WORKERS + 1]
        self._prefetcher.start(
            item for item in coming if not item.error and (self._overwrite or identity(item.output) is None)
        )

    def _make(self, item: Item, row: Row, progress: Progress) -> tuple[Row, Outcome]:
        sidecar = self.plan.sidecars.find(item)
        options = self._options("+".join(re.findall(r"@([0-9a-f]+)(?: |$)", self._model)) or self._model, sidecar)
        if captions := xmp_sidecar(item.source):
            options += f" xmp={self._sha256(captions)[:12]}"
        if item.parts:
            options += f" print={item.part + 1}/{item.parts}"
        row = row._replace(options=options)
        if not self._overwrite and self._is_finished(item, row, sidecar):
            return row._replace(output_sha256=sha256(item.output)), Outcome(item, "kept")
        check_replaceable(item.output)
        prefetched = self._prefetcher.result(item, progress) if self._prefetcher else None
        result = prefetched or self._operation.apply(self._engines, item, sidecar, progress)
        metadata = with_recipe(result.picture.metadata, format_recipe(row.input_sha256, item.page, row.options))
        item.output.parent.mkdir(parents=True, exist_ok=True)
        check_replaceable(item.output)  # Again, as a large scan takes minutes.
        write_picture(replace(result.picture, metadata=metadata), item.output)
        row = row._replace(output_sha256=sha256(item.output), model=result.model)
        return row, Outcome(item, "done", notes=result.notes)

    def _is_finished(self, item: Item, row: Row, sidecar: Path | None) -> bool:
        """Whether an earlier run made this very result, whole. Raises OutputError if another file has its name."""
        state = inspect_file(item.output).state
        if state in (FileState.MISSING, FileState.EMPTY, FileState.TRUNCATED):
            return False
        earlier = () if self._operation.models.keys() & self._operation.tasks else self._operation.earlier_weights
        accepted = [row.options, *(self._options(weights, sidecar) for weights in earlier)]
        recipes = [format_recipe(row.input_sha256, item.page, options) for options in accepted]
        can_resume = self.plan.folder or item.page is not None or item.parts > 1
        if can_resume and (origin := read_origin(item.output)) and origin.recipe in recipes:
            return True
        check_replaceable(item.output)  # Do not suggest overwriting where that would be refused too.
        raise OutputError("{name} already exists, and is replaced only if you ask to overwrite.", name=item.output)

    def _options(self, weights: str, sidecar: Path | None) -> str:
        words = [*self._operation.options(), f"weights={weights}"]
        return " ".join(words + ([f"with={self._sha256(sidecar)[:12]}"] if sidecar else []))

    def _sha256(self, path: Path) -> str:
        return self._cached_sha256(path, path.stat().st_mtime_ns)
