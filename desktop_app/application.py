import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from desktop_app.language import install_language
from desktop_app.preferences import Preferences, default_home
from desktop_app.window.main_window import MainWindow


def run_window(file: Path | None) -> int:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Danqing")
    application.setStyle("Fusion")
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
