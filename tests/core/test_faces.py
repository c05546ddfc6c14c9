import numpy as np
import pytest

from core_models.repair.frame import Frame, turn_point


@pytest.mark.parametrize("turns", range(4))
def test_a_plain_frame_has_a_typical_faces_points_which_give_it_back(turns):
    frame = Frame(120, 80, 100, turns)
    left_eye, right_eye, nose, left_corner, right_corner = np.transpose(turn_point(*frame.points.T, (200, 300), turns))
    assert left_eye[0] < nose[0] < right_eye[0] and left_corner[0] < right_corner[0]
    assert left_eye[1] == pytest.approx(right_eye[1]) and left_eye[1] < nose[1] < left_corner[1]
    again = Frame.of(frame.points)
    assert (*again, again.turns) == pytest.approx((120, 80, 100, turns))
    assert np.array_equal(again.points, frame.points)
