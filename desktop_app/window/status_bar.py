from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from desktop_app.language import tr
from desktop_app.widgets.controls import label
from desktop_app.worker import Worker

_NOTICE_MS = 6000


class StatusBar(QStatusBar):
    def __init__(self, worker: Worker) -> None:
        super().__init__(sizeGripEnabled=False)
        self._worker, self._notice = worker, ""
        self.activity, self.picture, self.device = label(), label(), label()
        self.activity.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedWidth(120)
        self._forget = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._forget.timeout.connect(self._forget_notice)
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.activity, 1)
        for widget in (self._bar, self.picture, self.device):
            self.addPermanentWidget(widget)
        self._bar.hide()
        worker.progressed.connect(self._show_progress)
        worker.went_idle.connect(self._show_idle)

    def tell(self, notice: str) -> None:
        self._notice = notice
        self.activity.setText(notice)
        self._forget.start()

    def _forget_notice(self) -> None:
        self._notice = ""
        if not self._worker.is_busy():
            self._show_idle()

    def _show_progress(self, text: str, share: float) -> None:
        self.activity.setText(text)
        self._bar.setRange(0, 100 if share else 0)
        self._bar.setValue(round(100 * share))
        self._bar.show()

    def _show_idle(self) -> None:
        self.activity.setText(self._notice)
        self._bar.hide()
        self.device.setText(self._worker.engines.device_in_use)
