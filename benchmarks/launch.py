"""From starting Python to a window that has been drawn and has answered an event."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.measuring import Row, Setting, duration, medians, seconds, user_environment, within

_LEAVE_ONCE_SHOWN = """
import os, sys
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication, QMainWindow

def run_until_shown(self):
    while not any(window.isExposed() for window in self.topLevelWindows()):
        self.processEvents()
    self.processEvents()
    while "ready" in sys.argv and not any("bench" in vars(window) for window in self.topLevelWidgets()):
        self.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    os._exit(0)

QApplication.exec = run_until_shown
"""
_EMPTY = f"""{_LEAVE_ONCE_SHOWN}
app = QApplication([]); window = QMainWindow(); window.resize(1360, 840); window.show(); app.exec()
"""
# Qt loads where it does for a user. Loaded before our own code, it would hook every import.
_OURS = f"""
from desktop_app.cli import main

def load_qt(load=main.load_qt):
    load()
    exec({_LEAVE_ONCE_SHOWN!r}, {{}})

main.load_qt = load_qt
raise SystemExit(main.main([]))
"""


def launch(setting: Setting) -> Iterator[Row]:
    run = partial(subprocess.run, check=True, env=user_environment(setting))
    commands = [_OURS], [_OURS, "ready"], [_EMPTY]
    ours, ready, empty = medians(
        9, *(partial(seconds, partial(run, [sys.executable, "-c", *each])) for each in commands)
    )
    yield within("Launch to a window that takes input", ours, "an empty PySide6 window", empty, 3)
    yield Row("The same, until the workspace is loaded too", duration(ready), "", "", "", None)
