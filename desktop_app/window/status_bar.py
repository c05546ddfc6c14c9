from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QStatusBar

from desktop_app.config.language import tr
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.widgets.controls import button, label

_NOTICE_MS = 6000


class StatusBar(QStatusBar):
    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(sizeGripEnabled=False)
        self._scheduler, self._notice = scheduler, ""
        self.activity, self.picture, self.model, self.device = label(), label(), label(), label()
        self.activity.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(tr("Progress"))
        self.bar.setFixedWidth(120)
        self._cancel_download = button(tr("Cancel Download"), scheduler.cancel_downloads, "compact")
        self._cancel_export = button(tr("Cancel Export"), scheduler.cancel_exports, "compact")
        self._notice_timer = QTimer(self, singleShot=True, interval=_NOTICE_MS)
        self._notice_timer.timeout.connect(lambda: self.tell(""))
        self.setContentsMargins(8, 0, 8, 0)
        self.addWidget(self.activity, 1)
        for widget in (self.bar, self._cancel_download, self._cancel_export, self.picture, self.model, self.device):
            self.addPermanentWidget(widget)
        scheduler.progressed.connect(self._refresh)
        scheduler.finished_job.connect(self._refresh)
        self._refresh()

    def tell(self, notice: str) -> None:
        self._notice = notice
        self._refresh()
        if notice:
            self._notice_timer.start()

    def _refresh(self) -> None:
        activity = self._scheduler.activity
        text, share = activity or (self._notice, 0)
        self.activity.setText(text)
        self.bar.setRange(0, 100 if share else 0)
        self.bar.setValue(round(100 * share))
        self.bar.setVisible(activity is not None)
        self._cancel_download.setVisible(self._scheduler.is_running(Lane.DOWNLOADS))
        self._cancel_export.setVisible(self._scheduler.is_exporting)
        self.device.setText(self._scheduler.engines.device_in_use)
