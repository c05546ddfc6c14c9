import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from desktop_app.language import install_language
from desktop_app.preferences import Preferences, default_home
from desktop_app.window.main_window import MainWindow


def make_application() -> QApplication:
    # Each call into Qt or numpy gives up the GIL, and by default waits 5 ms to have it back from a busy worker.
    sys.setswitchinterval(0.0002)
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Danqing")
    application.setStyle("Fusion")
    return application


def run_window(file: Path | None) -> int:
    application = make_application()
    preferences = Preferences(default_home())
    install_language(application, preferences.get("language"))
    window = MainWindow(preferences)
    window.closed.connect(lambda: application.exit())
    window.show()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C in the terminal ends it at once; autosave keeps the work.

    def start() -> None:
        window.offer_recovery()
        if file:
            window.files.open(file, None)

    QTimer.singleShot(0, start)
    return application.exec()
