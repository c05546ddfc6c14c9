"""Train a Style, with the real trainer in its own process."""

import pytest
from PySide6.QtWidgets import QToolButton

from desktop_app.window import training
from tests.pictures import error, hills, saved

# One small drawing for each manner and a checkpoint at each step, where the real run has four and every thirtieth.
SHORT = """
import sys
from trainers.landscape import sketches
from trainers.landscape.__main__ import main
sketches.SKETCHES, sketches.SIDE = 1, 400
sys.exit(main([*sys.argv[1:], "--steps=12", "--batch-size=2", "--save-every=1"]))
"""


@pytest.fixture
def trainer(studio, monkeypatch):
    monkeypatch.setattr(training, "TRAINER", ("-c", SHORT))
    studio.push("Landscape")
    studio.choose("Train a Style…")
    return studio.window.bench.training


def test_a_style_is_trained_stopped_resumed_and_used(studio, trainer, tmp_path, landscaper):
    (folder := tmp_path / "石涛").mkdir()
    for width in (200, 220):
        saved(folder / f"{width}.png", landscaper.paint(hills(width)))
    studio.push("Choose Paintings…", folder)
    studio.wait_until(lambda: trainer.found.text() == "Pictures in “石涛”: 2.")
    studio.push("Start")
    studio.wait_until(lambda: "Time left" in trainer.summary.text() or not trainer.is_running)
    studio.push("Stop")
    assert trainer.summary.text().startswith("Stopped") and 0 < trainer.bar.value() < 100
    studio.wait_until(lambda: not any(sample.pixmap().isNull() for sample in trainer.samples))
    studio.push("Use This Style")
    halfway = studio.document.models["landscape"]
    studio.push("Resume")
    studio.wait_until(lambda: not trainer.is_running)
    assert trainer.summary.text() == "Finished."
    before = studio.export("before.png")
    studio.push("Use This Style")
    assert studio.window.status.model.text() == "石涛" and studio.document.models["landscape"] != halfway
    assert error(studio.export("after.png"), before) > 0
    (tile,) = (
        each for each in studio.workspace.look.findChildren(QToolButton) if "石涛" in each.text() and each.isVisible()
    )
    assert tile.isChecked() and tile.text() == "石涛"
    tile.click()
    studio.wait_until(lambda: not studio.document.models)
    assert not tile.isChecked()


def test_a_folder_that_will_not_serve_is_explained(studio, trainer, tmp_path):
    (folder := tmp_path / "broken").mkdir()
    studio.push("Choose Paintings…", folder)
    studio.wait_until(lambda: trainer.found.text().endswith(": 0. Training needs two or more."))
    for name in ("a.png", "b.png"):
        (folder / name).write_text("not a picture")
    studio.push("Choose Paintings…", folder)
    studio.wait_until(lambda: trainer.found.text().endswith(": 2."))
    studio.push("Start")
    studio.wait_until(lambda: not trainer.is_running)
    assert "readable and suitable" in trainer.summary.text()
