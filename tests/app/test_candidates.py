import cv2
import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox

from core_models.bounds import Bounds
from core_models.imaging import Picture, read_picture
from core_models.progress import no_progress
from core_models.repair.features.choices import OTHER_EYE, Feature
from core_models.repair.frame import Frame
from desktop_app.canvas.tools.face_frames import FrameTool
from desktop_app.cli.main import main
from desktop_app.projects.files import read_project, write_project
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.steps.negative import NegativeStep
from desktop_app.snapshots.steps.repair import RepairStep
from desktop_app.snapshots.tiles import Tiles
from tests.pictures import deepened, error, grey, noise, portrait, saved

TRUTH = deepened(grey(portrait()))[:256, 96:352, None]
EYE, MOUTH = (
    cv2.ellipse(np.zeros((256, 256), np.uint8), centre, axes, 0, 0, 360, 1, -1) > 0
    for centre, axes in (((107, 101), (13, 9)), ((128, 145), (25, 10)))
)


def repaired(studio, hole, photo=TRUTH, *steps):
    studio.open("Repair", saved(studio.folder / "scan.tif", np.where(hole[..., None], np.uint16(65535), photo)))
    for kind in steps:
        studio.document.adjust(kind)
    studio.choose("Load Mask…", saved(studio.folder / "mask.png", 255 * hole.view(np.uint8)))
    studio.keys("Return")
    return result(studio)


def result(studio):
    return studio.document.snapshot().result().pixels


def is_checked(studio, name):
    return studio.find(QAbstractButton, name).isChecked()


def test_a_candidate_is_put_in_undone_saved_and_the_same_as_the_seeds(studio, tmp_path):
    first = repaired(studio, EYE)
    assert is_checked(studio, "Candidate 1")
    studio.push("Candidate 3")
    third = result(studio)
    assert np.array_equal(third[~EYE], TRUTH[~EYE]) and error(third[EYE], first[EYE]) > 256
    assert not studio.document.brushed.held and not is_checked(studio, "Candidate 1")
    studio.keys("Ctrl+Z")
    assert np.array_equal(result(studio), first) and is_checked(studio, "Candidate 1")
    studio.keys("Ctrl+Y")
    command = ["repair", str(tmp_path / "scan.tif"), "--mask", str(tmp_path / "mask.png"), "--seed", "2"]
    assert main([*command, "-o", str(tmp_path / "seeded.tif")]) == 0
    assert error(read_picture(tmp_path / "seeded.tif").pixels[EYE], third[EYE]) < 0.7 * error(first[EYE], third[EYE])
    studio.push("More")
    assert np.array_equal(result(studio), third)
    studio.push("Candidate 6")
    write_project(studio.document.snapshot(), tmp_path / "work.ora")
    sixth = result(studio)
    studio.editor.load(read_project(tmp_path / "work.ora"))
    studio.settle()
    assert np.array_equal(result(studio), sixth) and is_checked(studio, "Candidate 6")
    studio.push("Back")
    studio.push("Candidate 1")
    assert error(result(studio)[EYE], first[EYE]) < 64


def test_two_features_are_chosen_apart_and_only_an_eye_has_a_fellow(studio):
    first = repaired(studio, EYE | MOUTH)
    studio.push("Use the other eye")
    copied = result(studio)
    assert error(copied[EYE], first[EYE]) > 256 and np.array_equal(copied[MOUTH], first[MOUTH])
    studio.find(QComboBox, "Feature").activated.emit(1)
    studio.settle()
    assert OTHER_EYE not in studio.editor.candidates.offered
    studio.push("Candidate 2")
    assert error(result(studio)[MOUTH], first[MOUTH]) > 256 and np.array_equal(result(studio)[EYE], copied[EYE])
    studio.push("Done")
    assert not studio.workspace.strip.isVisible()
    studio.workspace.steps.select(RepairStep)
    assert studio.workspace.strip.isVisible()


def test_on_a_negative_a_candidate_is_a_negative_too(studio):
    first = repaired(studio, EYE, 65535 - TRUTH, NegativeStep)
    studio.push("Candidate 2")
    assert 0 < error(result(studio)[EYE], first[EYE]) < 35 * 256


def test_a_scratch_has_no_candidates(studio):
    repaired(studio, cv2.line(np.zeros((256, 256), np.uint8), (90, 80), (160, 150), 1, 2) > 0)
    assert studio.document.steps[0].repaired_faces and not studio.workspace.strip.isVisible()


def test_a_dragged_point_moves_the_eye_when_the_repair_is_done_again(studio):
    first = repaired(studio, EYE)
    studio.wait_until(lambda: studio.editor.faces)
    points = studio.editor.faces[0].points
    studio.keys("F")
    studio.drag(points[0] - 0.5, points[0] + (3.5, -3.5))
    assert studio.document.faces[0].points - points == pytest.approx(np.array([(4, -3), *[(0, 0)] * 4]), abs=0.6)
    assert np.array_equal(result(studio), first)
    studio.push("Repair Again by These Points")
    (step,) = studio.document.steps
    assert step.repaired_faces == studio.document.faces and error(result(studio)[EYE], first[EYE]) > 5 * 256


def test_repairing_again_keeps_the_chosen_candidate_and_says_so(studio):
    first = repaired(studio, EYE)
    studio.push("Candidate 3")
    third, notices = result(studio), []
    studio.editor.noticed.connect(lambda text, _: notices.append(text))
    studio.keys("F")
    studio.push("Repair Again by These Points")
    assert is_checked(studio, "Candidate 3") and "chosen" in notices[0]
    assert error(result(studio)[EYE], third[EYE]) < 64 < error(first[EYE], third[EYE])


def test_a_choice_follows_its_face_when_the_faces_change_order(studio):
    repaired(studio, EYE)
    studio.push("Use the other eye")
    (step,), photo = studio.document.steps, studio.document.snapshot()

    def choices(*faces):
        return step.to_redo(faces).computed(photo.input_of(step), studio.editor.engines, None, no_progress).choices

    assert choices(Frame(40, 215, 60), *step.repaired_faces) == (((1, Feature.LEFT_EYE), OTHER_EYE),)
    assert choices(Frame(40, 215, 60)) == ()


def test_an_eye_s_thumbnail_shows_the_sound_eye_too(studio):
    repaired(studio, EYE)
    thumbnail = studio.editor.candidates.made[0].thumbnail[..., 0]
    sound_eye = np.uint8(TRUTH[94:114, 139:164, 0] >> 8)
    assert cv2.matchTemplate(np.ascontiguousarray(thumbnail), sound_eye, cv2.TM_CCOEFF_NORMED).max() > 0.98


def test_part_of_a_patch_is_overwritten_across_tiles():
    hole, old, new = noise((600, 600)) > 128, noise((600, 600, 3), seed=1), noise((600, 600, 3), seed=2)
    area, pasted, wanted = Bounds(200, 230, 530, 300), np.zeros_like(old), old.copy()
    step = RepairStep(mask=Tiles.of(hole)).with_patch_from(old)
    step.overwritten(new[area.slices], area).paste(pasted, Bounds.of(old))
    wanted[area.slices] = new[area.slices]
    assert np.array_equal(pasted, wanted * hole[..., None])


def test_the_strip_leaves_with_its_photo_and_no_tint_hides_a_candidate(studio, tmp_path):
    repaired(studio, EYE)
    assert "invented" in studio.document.snapshot().steps[-1].notes[0]
    plain = studio.seen((107, 101))
    studio.workspace.steps.select(RepairStep)
    assert studio.workspace.strip.isVisible() and np.array_equal(studio.seen((107, 101)), plain)
    studio.answers.append(1)
    studio.drop(saved(tmp_path / "next.tif", TRUTH))
    assert studio.document.name == "next" and not studio.workspace.strip.isVisible()


def test_the_strip_leads_to_the_face_s_points_and_the_brush_outlasts_the_photo(studio):
    repaired(studio, MOUTH)
    studio.push("Wrong Place? Move the Points")
    assert studio.workspace.tool is FrameTool
    studio.editor.brush_size = 35
    studio.editor.load(PhotoSnapshot(name="larger", source=Picture(cv2.resize(TRUTH, (512, 512)))))
    assert studio.editor.brush_size == 70
