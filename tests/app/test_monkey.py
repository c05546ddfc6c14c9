"""Random actions in the window raise nothing, and leave a screen that equals the export."""

import random

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QListWidget, QSlider

from core_models.imaging import Picture
from core_models.landscape.scene import Scene
from desktop_app.projects.files import read_project, write_project
from tests.app.studio import LEFT, RIGHT
from tests.app.test_documents import plain
from tests.pictures import gap, hills, saved, small_photo

SIDE = 96


def act(studio, rng, tabs):
    """Do one thing, and do not wait for it."""

    def visible(kind, within=studio.workspace):
        return [each for each in within.findChildren(kind) if each.isVisible() and each.isEnabled()]

    def is_harmless(each):
        return not each.text().endswith("…") and not each.toolTip().partition(" (")[0].endswith("…")

    menus, workspace = studio.window.menus, studio.workspace
    match rng.choice(["drag"] * 4 + ["command", "command", "button", "slider", "history", "tab", "step", "wait"]):
        case "drag":
            points = [(rng.uniform(-9, SIDE + 9), rng.uniform(-9, SIDE + 9)) for _ in range(rng.randint(1, 4))]
            studio.drag(*points, button=rng.choice([LEFT] * 4 + [RIGHT]), wait=False)
        case "command":
            rng.choice(
                [each for each in [*workspace.tool_actions.values(), *workspace.commands] if is_harmless(each)]
            ).trigger()
        case "button":
            rng.choice([each for each in visible(QAbstractButton) if is_harmless(each)]).click()
        case "slider" if sliders := visible(QSlider):
            slider = rng.choice(sliders)
            slider.setValue(rng.randint(slider.minimum(), min(slider.maximum(), slider.value() + 30)))
        case "history":
            rng.choice([menus.undo, menus.undo, menus.redo]).trigger()
        case "tab":
            menus.tabs[rng.choice(tabs)].trigger()
        case "step" if lists := [each for each in visible(QListWidget) if each.count()]:
            item = (steps := rng.choice(lists)).item(rng.randrange(steps.count()))
            steps.setCurrentItem(item)
            item.setCheckState(rng.choice([Qt.CheckState.Checked, Qt.CheckState.Checked, Qt.CheckState.Unchecked]))
        case "wait":
            studio.settle()
    QApplication.processEvents()


def run_monkey(studio, seed, tabs, count):
    rng = random.Random(seed)
    for _ in range(count):
        act(studio, rng, tabs)
        assert "unexpected" not in studio.message
    studio.settle()
    assert "unexpected" not in studio.message
    studio.window.banner.hide()


@pytest.mark.parametrize("seed", range(3))
def test_on_a_photo(studio, tmp_path, seed):
    studio.open("Repair", saved(tmp_path / "a.png", small_photo(SIDE)))
    run_monkey(studio, seed, ["repair", "repair", "colorize"], 70)
    studio.window.stack.switch_to("repair")
    preview = studio.editor.preview
    studio.wait_until(
        lambda: not (preview._full_size.isActive() or any(map(studio.editor.is_busy, ("preview", "scan"))))
    )
    exported = studio.export("out.png", *[1] * bool(studio.document.mask.tiles.held))
    shown = (preview.after or preview.before).levels[0]
    if not preview.after_framing:  # The canvas crops and turns it.
        shown = studio.document.framing.apply(Picture(shown)).pixels
    assert np.array_equal(shown, np.broadcast_to(exported, shown.shape))


@pytest.mark.parametrize("seed", range(2))
def test_on_a_landscape(studio, tmp_path, seed):
    studio.open("Landscape", saved(tmp_path / "a.png", hills(SIDE, SIDE)))
    studio.editor.inscriber.adjust(text="山水", size=12)
    studio.workspace.tabs.setCurrentIndex(seed % 2)
    run_monkey(studio, seed, ["landscape"], 90)
    shown = studio.editor.easel.pyramid.levels[0].copy()
    assert np.array_equal(shown, studio.export())
    studio.document.choose_model("landscape", None)
    assert gap(studio.export(), shown) <= 2
    end = studio.document.scene
    write_project(studio.document.snapshot(), tmp_path / "a.ora")
    assert plain(read_project(tmp_path / "a.ora").scene) == plain(end)
    while studio.document.history.can_undo:
        studio.document.undo()
    assert plain(studio.document.scene) == plain(Scene.of(hills(SIDE, SIDE)))
