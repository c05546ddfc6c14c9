import threading
from functools import partial

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from desktop_app.widgets import dialogs
from desktop_app.window.export.dialog import CaptionDialog
from desktop_app.workspaces.landscape import sheets
from tests.app.studio import Studio


def working_threads():
    """tqdm keeps one thread for the whole process, and a download's listener ends when its server does."""
    return {thread for thread in threading.enumerate() if not thread.daemon}


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = working_threads()
    yield
    assert working_threads() - before == set()


@pytest.fixture
def no_leaked_widgets(qapp):
    before = set(QApplication.allWidgets())
    yield
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [widget for widget in QApplication.allWidgets() if widget not in before] == []


@pytest.fixture
def start(qtbot, no_leaked_widgets, tmp_path, monkeypatch):
    """Start the program; again for a later run with the same settings. The test answers for the user in dialogs."""
    started = []

    def start(real_dialogs=False):
        started.append(studio := Studio(tmp_path))
        for name in (name for name in dir(dialogs) if name.startswith("ask") and not real_dialogs):
            monkeypatch.setattr(dialogs, name, studio.answer)
        if not real_dialogs:
            monkeypatch.setattr(CaptionDialog, "exec", lambda dialog: studio.fill_in(dialog))
            monkeypatch.setattr(sheets, "ask_print", studio.answer_print)
            for name in ("ask_size", "ask_margins"):
                monkeypatch.setattr(sheets, name, partial(studio.answer, question=name))
        return studio

    yield start
    for studio in started:
        studio.window.shut_down()
        assert not any(thread.isRunning() for thread in studio.scheduler._threads.values())
        studio.window.deleteLater()
        # Qt's connections keep a closed window's Python objects, and over the suite their models came to 10 GB.
        studio.scheduler.engines._loaded.clear()
        studio.scheduler.engines._latest = None
    assert not any(studio.answers for studio in started), "a question was never asked"


@pytest.fixture
def studio(start):
    return start()
