"""Jobs run in order on their lane's thread, and their callbacks on the UI thread."""

import queue
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, Signal

from core_models import hub
from core_models.errors import DanqingError, DownloadError
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.runtime.engines import Engines
from desktop_app.runtime.explain import explained

Result = TypeVar("Result")
_REPORT_EVERY = 0.05


class Lane(Enum):
    """Each has its own thread, so that a save never waits for a model, nor a model for a download."""

    MODELS = auto()
    """The only one that may use the engines."""
    FILES = auto()
    SCREEN = auto()
    STROKE = auto()
    """Follows a stroke that is being made, and so waits for nothing else."""
    DOWNLOADS = auto()
    OUTLINES = auto()
    """Finds the object under the pointer, which takes seconds the first time."""


class _Cancelled(BaseException):
    """Not an Exception, so that no library's error handling mistakes it for a failure."""


class _DownloadNeeded(BaseException):
    """Sets a job aside, to be started again once its argument has been downloaded."""


@dataclass(eq=False)
class _Request:
    lane: Lane
    job: Callable[[Progress], Any]
    on_done: Callable[[Any], object]
    on_failure: Callable[[DanqingError], object]
    label: str
    channel: str | None
    is_export: bool = False
    share: float = 0
    cancelled: bool = False
    waits_for: hub.Download | None = None


class _Thread(QThread):
    def __init__(self, run_request: Callable[[_Request], object]) -> None:
        super().__init__()
        self.requests: queue.SimpleQueue[_Request | None] = queue.SimpleQueue()
        self._run_request = run_request
        self.setStackSize(16 * 2**20)  # Importing torch overflows macOS's default.
        self.start()

    def run(self) -> None:
        while request := self.requests.get():
            self._run_request(request)
            del request  # It may hold a huge scan.


class Scheduler(QObject):
    progressed = Signal()
    """`activity` has changed."""
    finished_job = Signal()
    failed = Signal(object)
    """A job with no handler of its own failed, or a model gave a warning."""
    _finished = Signal(object, object, object)

    def __init__(self, engines: Engines) -> None:
        super().__init__()
        self.engines, engines.warn, engines.download = engines, self.failed.emit, _set_aside
        engines.waits_for_downloads = False
        self._open: list[_Request] = []
        self._stopped = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._threads = {lane: _Thread(self._run) for lane in Lane}

    def submit(
        self,
        lane: Lane,
        job: Callable[[Progress], Result],
        on_done: Callable[[Result], object],
        label: str = "",
        channel: str | None = None,
        on_failure: Callable[[DanqingError], object] | None = None,
        is_export: bool = False,
    ) -> None:
        """Queue a job, which must hold only data that nothing changes.

        On a channel the newest request wins: older ones stop, and their results are dropped. A request without a
        channel, such as a save, is always carried out, unless it `is_export` and the user cancels it.
        """
        if self._stopped:
            return
        if channel:
            self.cancel(channel)
        request = _Request(lane, job, on_done, on_failure or self.failed.emit, label, channel, is_export)
        self._open.append(request)
        self._threads[lane].requests.put(request)
        if label:
            self.progressed.emit()

    def cancel(self, channel: str) -> None:
        for request in self._open:
            request.cancelled |= request.channel == channel
        self._open = [request for request in self._open if not (request.cancelled and request.waits_for)]

    def cancel_downloads(self) -> None:
        for request in self._open:
            request.cancelled |= request.lane is Lane.DOWNLOADS
        self._release(None, DownloadError("The download was cancelled."))

    def cancel_exports(self) -> None:
        for request in [each for each in self._open if each.is_export and not each.cancelled]:
            request.cancelled = True
            if request.waits_for:
                self._open.remove(request)
            request.on_failure(DanqingError("The export was cancelled."))
        self.progressed.emit()

    @property
    def activity(self) -> tuple[str, float] | None:
        """The label and the share done of a download, or else of the oldest labelled job, even one still waiting."""
        shown = (each for each in self._open if each.label and not (each.cancelled or each.waits_for))
        first = min(shown, key=lambda each: each.lane is not Lane.DOWNLOADS, default=None)
        return (first.label, first.share) if first else None

    @property
    def is_exporting(self) -> bool:
        return any(each.is_export and not each.cancelled for each in self._open)

    def is_busy(self, channel: str | None = None) -> bool:
        return any(channel is None or (each.channel == channel and not each.cancelled) for each in self._open)

    def is_running(self, *lanes: Lane) -> bool:
        return any(each.lane in lanes and not (each.cancelled or each.waits_for) for each in self._open)

    @property
    def is_writing(self) -> bool:
        return any(request.channel is None and not request.cancelled for request in self._open)

    def stop(self) -> None:
        """Cancel all that has a channel, and wait for the rest."""
        self._stopped = True
        for request in self._open:
            request.cancelled |= request.channel is not None
        for thread in self._threads.values():
            thread.requests.put(None)
        for thread in self._threads.values():
            thread.wait()

    def _run(self, request: _Request) -> None:
        reported, result, error = 0.0, None, None

        def progress(share: float) -> None:
            nonlocal reported
            if request.cancelled:
                raise _Cancelled
            if request.label and time.monotonic() - reported > _REPORT_EVERY:
                reported, request.share = time.monotonic(), share
                self.progressed.emit()

        try:
            progress(0)
            result = request.job(progress)
        except _Cancelled:
            pass
        except _DownloadNeeded as needed:
            error = needed.args[0]
        except Exception as failure:
            error = explained(failure)
        self._finished.emit(request, result, error)

    def _deliver(self, request: _Request, result: Any, error: DanqingError | hub.Download | None) -> None:
        if self._stopped or request.cancelled:
            self._open.remove(request)
        elif isinstance(error, hub.Download):
            request.waits_for = error
            self._download(error)
        else:
            self._open.remove(request)
            request.on_failure(error) if error else request.on_done(result)
        self.finished_job.emit()

    def _download(self, download: hub.Download) -> None:
        if not self.is_busy(channel := f"download/{download.repo}"):
            label = tr("Downloading {name}, once only…", name=download.repo)
            release = partial(self._release, download)
            self.submit(Lane.DOWNLOADS, partial(hub.fetch, download), lambda _: release(None), label, channel, release)

    def _release(self, download: hub.Download | None, error: DanqingError | None) -> None:
        """Start again, or fail, the jobs that wait for this download, or with None for any."""
        for request in [each for each in self._open if each.waits_for and download in (each.waits_for, None)]:
            request.waits_for = None
            if error:
                self._finished.emit(request, None, error)
            else:
                self._threads[request.lane].requests.put(request)


def _set_aside(download: hub.Download) -> None:
    raise _DownloadNeeded(download)
