"""The one thread that loads models, runs them, and reads and writes files."""

import queue
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThread, Signal

from core_models.errors import DanqingError
from core_models.hub import ENCODER
from core_models.progress import Progress
from desktop_app.engines import Engines
from desktop_app.explain import explained
from desktop_app.language import tr

Result = TypeVar("Result")
_REPORT_EVERY = 0.05


class _Cancelled(BaseException):
    """Not an Exception, so that no library's error handling mistakes it for a failure."""


@dataclass(eq=False)
class _Request:
    job: Callable[[Engines, Progress], Any]
    on_done: Callable[[Any], object]
    on_failure: Callable[[DanqingError], object]
    label: str
    channel: str | None
    cancelled: bool = False


class _Thread(QThread):
    def __init__(self, loop: Callable[[], None]) -> None:
        super().__init__()
        self._loop = loop
        self.setStackSize(16 * 2**20)  # Importing torch overflows macOS's default.

    def run(self) -> None:
        self._loop()


class Worker(QObject):
    """Jobs run in order, and their callbacks on the UI thread. A job must hold only data that nothing changes."""

    progressed = Signal(str, float)
    went_idle = Signal()
    warned = Signal(object)
    _finished = Signal(object, object, object)

    def __init__(self, engines: Engines) -> None:
        super().__init__()
        self.engines, engines.warn = engines, self.warned.emit
        self._queue: queue.SimpleQueue[_Request | None] = queue.SimpleQueue()
        self._open: list[_Request] = []
        self._stopped = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._thread = _Thread(self._loop)
        self._thread.start()

    def submit(
        self,
        job: Callable[[Engines, Progress], Result],
        on_done: Callable[[Result], object],
        on_failure: Callable[[DanqingError], object],
        label: str = "",
        channel: str | None = None,
    ) -> None:
        """On a channel the newest request wins: older ones stop, and their results are dropped.

        A request without a channel, such as a save, is always carried out, on quitting too.
        """
        if self._stopped:
            return
        if channel:
            self.cancel(channel)
        self._open.append(request := _Request(job, on_done, on_failure, label, channel))
        self._queue.put(request)

    def cancel(self, channel: str) -> None:
        for request in self._open:
            request.cancelled |= request.channel == channel

    def is_busy(self, channel: str | None = None) -> bool:
        return any(channel is None or (each.channel == channel and not each.cancelled) for each in self._open)

    @property
    def is_writing(self) -> bool:
        return any(request.channel is None for request in self._open)

    def stop(self) -> None:
        self._stopped = True
        for request in self._open:
            request.cancelled |= request.channel is not None
        self._queue.put(None)
        self._thread.wait()

    def _loop(self) -> None:
        while request := self._queue.get():
            self._finished.emit(request, *self._run(request))

    def _run(self, request: _Request) -> tuple[Any, DanqingError | None]:
        progress = self._progress(request, request.label)
        self.engines.download_progress = self._progress(request, tr("Downloading {name}, once only…", name=ENCODER))
        try:
            progress(0)
            return request.job(self.engines, progress), None
        except _Cancelled:
            return None, None
        except Exception as error:
            return None, explained(error)

    def _progress(self, request: _Request, label: str) -> Progress:
        reported = 0.0

        def progress(share: float) -> None:
            nonlocal reported
            if request.cancelled:
                raise _Cancelled
            if label and time.monotonic() - reported > _REPORT_EVERY:
                reported = time.monotonic()
                self.progressed.emit(label, share)

        return progress

    def _deliver(self, request: _Request, result: Any, error: DanqingError | None) -> None:
        self._open.remove(request)
        if self._stopped:
            return
        if error and not request.cancelled:
            request.on_failure(error)
        elif not request.cancelled:
            request.on_done(result)
        if not self._open:
            self.went_idle.emit()
