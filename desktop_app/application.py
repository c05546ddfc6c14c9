import signal
import sys
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from desktop_app.config.language import install_language
from desktop_app.config.preferences import Preferences, default_home
from desktop_app.window.main_window import MainWindow


def switch_interval(platform: str) -> float:
    """Return how long a thread waits before it asks for the GIL, in seconds.

    Each call into Qt or numpy gives the GIL up, and by default waits 5 ms to have it back from a busy worker. Windows
    waits in whole milliseconds, and spins if asked for less.
    """
    return 0.001 if platform == "win32" else 0.0002


def make_application() -> QApplication:
    sys.setswitchinterval(switch_interval(sys.platform))
    application = QApplication(sys.argv[:1])
    # Otherwise only the last of the mouse's moves during a stall arrives. The platform sets this as it starts.
    application.setAttribute(Qt.ApplicationAttribute.AA_CompressHighFrequencyEvents, False)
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
        window.bench.files.offer_recovery()
        if file:
            window.bench.files.open(file, None)

    QTimer.singleShot(0, lambda: window.warm_up(start))
    return application.exec()
