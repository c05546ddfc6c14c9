"""The window as it is at the start, in a process of its own."""

import os
import subprocess
import sys

import pytest

_START = """
import sys
from desktop_app.application import make_application
from desktop_app.cli.main import main
from desktop_app.config.preferences import Preferences, default_home
from desktop_app.window.main_window import MainWindow

application = make_application()
window = MainWindow(Preferences(default_home()))
window.show()
application.processEvents()
window.shut_down()
print(*sys.modules)
"""


@pytest.fixture
def imported(tmp_path):
    home = os.environ | {"DANQING_HOME": str(tmp_path)}
    return set(subprocess.check_output([sys.executable, "-c", _START], env=home, text=True).split())


def test_the_window_starts_without_the_slow_libraries(imported):
    assert "PySide6" in imported
    assert imported & {"torch", "numba", "scipy", "transformers", "psd_tools", "skimage"} == set()
    assert "desktop_app.batch.run" not in imported
