import cv2
import numpy as np
import pytest
from PySide6.QtWidgets import QPushButton

from core_models.errors import ModelError
from core_models.imaging import read_picture
from desktop_app.cli.main import main
from desktop_app.scheduling.scheduler import Lane
from tests.app.studio import RIGHT
from tests.pictures import FACE, deepened, error, gap, grey, lab, portrait, saved

TRUTH = deepened(grey(portrait()))[..., None]
REPAIR_FIRST, AS_IT_IS = 0, 1
ENDS = (190, 80), (260, 140)
SCRATCH = cv2.line(np.zeros((512, 512), np.uint8), *ENDS, 1, 4) > 0
SCAN = np.where(SCRATCH[..., None], 65535, TRUTH).astype(np.uint16)


@pytest.fixture
def opened(studio, tmp_path):
    studio.open("Repair", saved(tmp_path / "scan.tif", SCAN))
    return studio


def test_the_primary_button_is_find_damage_until_there_is_a_mask(opened):
    def primary():
        return [each.text() for each in opened.workspace.findChildren(QPushButton, "primary") if each.isVisible()]

    assert primary() == ["Find Damage"]
    opened.drag(*ENDS)
    assert primary() == ["Repair"]


def test_export_suggests_the_last_run_s_folder_while_it_exists(opened, start, tmp_path):
    (folder := tmp_path / "out").mkdir()
    opened.export("out/a.png")
    later = start()
    later.open("Repair", tmp_path / "scan.tif")
    later.push("Export…", None)
    assert later.suggested.parent == folder
    folder.rename(tmp_path / "moved")
    later.push("Export…", None)
    assert later.suggested.parent == tmp_path


def test_brush_erase_repair_compare_and_export(opened):
    opened.drag(*ENDS)
    opened.drag((300, 400), (340, 400))
    opened.keys("E", "]", "]")
    opened.drag((298, 400), (342, 400))
    mask = opened.document.mask.values > 0
    assert mask[SCRATCH].all() and not mask[200:].any()
    opened.keys("Return")
    repaired = opened.export("out.tif")
    assert repaired.dtype == np.uint16
    assert np.array_equal(repaired[~mask], SCAN[~mask])
    assert error(repaired[SCRATCH], TRUTH[SCRATCH]) < 0.3 * error(SCAN[SCRATCH], TRUTH[SCRATCH])
    assert opened.seen((225, 110))[0] < 240
    opened.keys("\\")
    assert opened.seen((225, 110))[0] > 250
    opened.keys("Ctrl+Z")
    assert np.array_equal(opened.export("export.png", AS_IT_IS), SCAN)
    assert np.array_equal(opened.document.mask.values, mask)
    opened.keys("Ctrl+Y")
    assert np.array_equal(opened.export(), repaired)


def test_the_overlay_covers_every_repair_so_far(opened):
    for ends in (ENDS, ((100, 400), (140, 400))):
        opened.pen(*ends)
        opened.keys("Return")
    assert np.ptp(opened.seen((225, 110))) == 0
    opened.push("Show what was invented")
    assert [np.ptp(opened.seen(point)) > 80 for point in ((225, 110), (120, 400), (120, 430))] == [True, True, False]
    assert not (opened.export() != SCAN)[~opened.document.snapshot().invented.dense()].any()


def test_a_face_is_found_moved_reshaped_removed_and_drawn(opened):
    opened.wait_until(lambda: opened.editor.faces)
    (found,) = opened.editor.faces
    assert (found.x, found.y) == pytest.approx(FACE[:2], abs=12)
    opened.keys("F")
    opened.drag((224, 110), (254, 130))
    moved = found.points + np.array([30, 20])
    assert opened.document.faces[0].points == pytest.approx(moved, abs=1.5)
    opened.drag(moved[0], moved[1] + (15, 0))
    assert opened.document.faces[0].points[:2] == pytest.approx(np.array([moved[1], moved[1] + (15, 0)]), abs=2.5)
    opened.keys("Ctrl+Z")
    opened.drag((250, 120), button=RIGHT)
    assert opened.document.faces == ()
    opened.keys("B")
    opened.slide("Brush size", 24)
    opened.drag((198, 101), (210, 101))
    opened.keys("Return")
    without = opened.export()
    opened.keys("Ctrl+Z", "F")
    opened.pen(FACE[:2], (FACE[0], FACE[1] + FACE[2] / 4))
    opened.wait_until(lambda: opened.editor.faces[0].landmarks)
    assert opened.editor.faces[0].points[:2] == pytest.approx(found.points[:2], abs=3)
    opened.keys("Return")
    eye = np.s_[98:105, 198:210]
    assert opened.export()[eye].mean() < without[eye].mean() - 15 * 256


def test_the_sample_is_repaired_and_sent_on_to_colorize(studio):
    studio.push("Repair")
    studio.push("Try a Sample")
    studio.keys("Return")
    repaired = studio.export()
    studio.push("Send to Colorize")
    assert studio.workspace.task == "colorize" and studio.document.is_modified
    coloured = lab(studio.export())
    assert np.abs(coloured - lab(repaired))[..., 0].max() < 0.5
    assert coloured[127, 202, 1] > 5


def test_masks_save_and_load_and_a_misfit_is_named(opened, tmp_path):
    opened.drag(*ENDS)
    mask = opened.document.mask.values.copy()
    opened.choose("Save Mask…", tmp_path / "mask.png")
    assert gap(read_picture(tmp_path / "mask.png").pixels[..., 0], 255 * mask) == 0
    opened.push("Clear Mask")
    opened.choose("Load Mask…", tmp_path / "mask.png")
    opened.choose("Load Mask…", saved(tmp_path / "small.png", mask[:9, :9]))
    assert opened.message == "The mask small.png is 9 × 9 pixels, and its photo is 512 × 512."
    assert np.array_equal(opened.document.mask.values, mask)


def test_an_export_asked_for_in_mid_repair_waits_for_it(opened):
    opened.drag(*ENDS)
    opened.workspace.repair.trigger()
    assert opened.export()[SCRATCH].max() < 65000


def test_a_stroke_made_during_a_repair_is_kept_for_the_next(opened):
    opened.drag(*ENDS)
    opened.workspace.repair.trigger()
    opened.drag((100, 400))
    assert opened.export("export.png", AS_IT_IS)[SCRATCH].max() < 65000
    assert opened.document.mask.values[400, 100] and not opened.document.mask.values[SCRATCH].any()


def test_an_export_asks_about_a_mask_that_is_not_repaired(opened, tmp_path):
    opened.drag(*ENDS)
    opened.push("Export…", None)
    assert opened.questions == ["What you have brushed is not repaired yet."]
    assert np.array_equal(opened.export("a.png", AS_IT_IS), SCAN) and opened.suggested.name == "scan-copy.tif"
    assert opened.export("b.png", REPAIR_FIRST)[SCRATCH].max() < 65000 and opened.suggested.name == "scan-repaired.tif"


def test_a_mask_saved_after_a_repair_does_the_same_job_in_a_batch(opened, tmp_path):
    opened.drag(*ENDS)
    opened.keys("Return")
    opened.choose("Save Mask…", None)
    opened.choose("Save Mask…", tmp_path / opened.suggested.name)
    assert main(["repair", str(tmp_path / "scan.tif"), "--mask", str(tmp_path), "-o", str(tmp_path / "batch.tif")]) == 0
    assert np.array_equal(read_picture(tmp_path / "batch.tif").pixels, opened.export())
    assert opened.export()[SCRATCH].max() < 65000


def test_a_warning_from_the_worker_is_shown(opened):
    warning = ModelError("The GPU ran out of memory, so this model now runs on the CPU.")
    opened.editor.submit(Lane.MODELS, "test", lambda _: opened.editor.engines.warn(warning), lambda _: None)
    opened.settle()
    assert opened.message == str(warning)
