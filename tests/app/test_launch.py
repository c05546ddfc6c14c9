"""The window as it is at the start, in a process of its own."""

import os
import subprocess
import sys

from desktop_app.projects.starters import STARTERS
from desktop_app.window.beginnings import STARTER_TITLES

_START = """
import sys
from desktop_app.application import make_application
from desktop_app.cli.main import main
from desktop_app.config.preferences import Preferences, default_home
from desktop_app.window.main_window import MainWindow
from desktop_app.window.workspace_stack import PAGES

application = make_application()
window = MainWindow(Preferences(default_home()))
window.show()
application.processEvents()
for task in PAGES:
    window.stack.switch_to(task)
print(*sys.modules)
window.warm_up(application.exit)
application.exec()
window.shut_down()
print(*sys.modules)
"""


def test_the_window_starts_without_the_slow_libraries(tmp_path):
    home = os.environ | {"DANQING_HOME": str(tmp_path)}
    lines = subprocess.check_output([sys.executable, "-c", _START], env=home, text=True).splitlines()
    empty, warm = (set(line.split()) for line in lines)
    assert "PySide6" in empty and empty & {"numpy", "cv2", "PIL"} == set()
    assert "desktop_app.window.workbench" in warm
    assert warm & {"torch", "numba", "transformers", "psd_tools", "skimage"} == set()


def test_every_starter_is_offered():
    assert list(STARTER_TITLES) == list(STARTERS)
