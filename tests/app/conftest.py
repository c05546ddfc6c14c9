import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from desktop_app.widgets import dialogs
from tests.app.studio import Studio


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch):
    """Start the program; again for a later run with the same settings."""
    started = []

    def start():
        started.append(studio := Studio(tmp_path))
        for name in (name for name in dir(dialogs) if name.startswith("ask")):
            monkeypatch.setattr(dialogs, name, studio.answer)
        return studio

    yield start
    for studio in started:
        studio.window.shut_down()
        studio.window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not any(studio.answers for studio in started), "a question was never asked"


@pytest.fixture
def studio(start):
    return start()
