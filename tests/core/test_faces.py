import cv2
import numpy as np
import pytest
import torch
from skimage import data

from core_models.bounds import Bounds
from core_models.imaging import Picture
from core_models.progress import no_progress
from core_models.repair.faces import find_faces, with_landmarks
from core_models.repair.frame import Frame, turn_point
from core_models.runtime.device import CPU
from tests.pictures import deepened, grey, noise, portrait

HEAD = grey(portrait())[:256, 96:352]
POINTS = np.array([(107.5, 101.5), (151, 104), (128.5, 127), (106, 141), (149, 143.5)])
"""Model-labelled, from an enlargement."""
UNIT = 40


def blot(photo, centre, radius):
    return cv2.circle(np.zeros_like(photo), np.int32(centre).tolist(), radius, 1, -1) > 0


@pytest.mark.parametrize("turns", range(4))
def test_a_plain_frame_has_a_typical_faces_points_which_give_it_back(turns):
    frame = Frame(120, 80, 100, turns)
    left_eye, right_eye, nose, left_corner, right_corner = np.transpose(turn_point(*frame.points.T, (200, 300), turns))
    assert left_eye[0] < nose[0] < right_eye[0] and left_corner[0] < right_corner[0]
    assert left_eye[1] == pytest.approx(right_eye[1]) and left_eye[1] < nose[1] < left_corner[1]
    again = Frame.of(frame.points)
    assert (*again, again.turns) == pytest.approx((120, 80, 100, turns))
    assert np.array_equal(again.points, frame.points)


def test_points_given_in_the_wrong_order_are_put_right():
    points = Frame(120, 80, 100, 1).points
    assert np.array_equal(Frame.of(points[[1, 0, 2, 4, 3]]).points, points)


@pytest.mark.parametrize("lost", [0, 1, 3], ids=["left eye", "right eye", "mouth"])
@pytest.mark.parametrize("degrees", [0, 40, 110, 180])
def test_a_lost_features_points_are_found_at_any_tilt(repairer, degrees, lost):
    turn = cv2.getRotationMatrix2D((128, 128), degrees, 1)
    photo, points = cv2.warpAffine(HEAD, turn, (256, 256)), cv2.transform(POINTS[None] - 0.5, turn)[0] + 0.5
    hole = blot(photo, points[lost] if lost < 3 else points[3:].mean(0), 11 if lost < 3 else 21)
    (face,) = repairer.find_faces(Picture(photo | 255 * hole.view(np.uint8)), hole)
    off = face.points - points  # Nothing tells how wide a lost mouth was, so its middle counts.
    assert np.linalg.norm([*off[:3], off[3:].mean(0)], axis=1).max() < 0.14 * UNIT
    assert face.turns == round(degrees / 90) % 4 * 3 % 4


def test_a_large_grainy_16_bit_scan_has_the_points_of_a_small_one(repairer):
    photo = cv2.resize(HEAD, None, fx=9, fy=9, interpolation=cv2.INTER_CUBIC)
    photo, hole = cv2.addWeighted(photo, 0.8, noise(photo.shape), 0.2, 0), blot(photo, 9 * POINTS[0], 110)
    (face,) = repairer.find_faces(Picture(deepened(photo)), hole)
    assert np.linalg.norm(face.points[:2] / 9 - POINTS[:2], axis=1).max() < 0.06 * UNIT


def test_a_face_that_the_finder_misses_is_found_from_its_lost_eye():
    def blind(grey, hole):
        return torch.full((1, 4, 1, 1), -20.0)

    hole = blot(HEAD, POINTS[1], 11)
    (face,) = find_faces(blind, CPU, Picture(HEAD), hole, Bounds.around(hole), no_progress)
    assert np.linalg.norm(face.points[:2] - POINTS[:2], axis=1).max() < 0.08 * UNIT


@pytest.mark.parametrize("texture", [data.brick, data.grass, data.gravel])
def test_a_blot_in_a_texture_is_no_face(repairer, texture):
    photo = texture()[:256, :256]
    assert repairer.find_faces(Picture(photo), blot(photo, (128, 128), 14)) == []


def test_a_rough_frame_gets_landmarks_unless_it_has_some_or_holds_no_face():
    picture, hole, rough = Picture(HEAD), blot(HEAD, POINTS[0], 11), Frame(137, 94, 220)
    found = with_landmarks(CPU, picture, hole, rough)
    assert tuple(found) == tuple(rough) and np.abs(found.points[:2] - POINTS[:2]).max() < 0.08 * UNIT
    for kept in (Frame.of(rough.points), Frame(220, 220, 40), Frame(-900, 0, 50)):
        assert with_landmarks(CPU, picture, hole, kept) is kept
