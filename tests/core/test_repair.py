import cv2
import imagecodecs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.repair.fill import smooth_fill
from core_models.repair.frame import Frame, faces_touching
from tests.pictures import FACE, deepened, error, grey, noise, portrait, sepia

PHOTO = grey(portrait())


def stroke(shape, start, end, width):
    return cv2.line(np.zeros(shape[:2], np.uint8), start, end, 1, width) > 0


def damaged(pixels, hole):
    pixels = np.atleast_3d(pixels).copy()
    pixels[hole] = np.iinfo(pixels.dtype).max
    return Picture(pixels)


EYE = stroke(PHOTO.shape, (198, 101), (210, 101), 20)


def is_at(frame, x, y, side):
    return np.hypot(frame.x - x, frame.y - y) < 0.07 * side and 0.8 < frame.side / side < 1.25


@given(
    shape=st.tuples(st.integers(2, 90), st.integers(2, 90), st.sampled_from([1, 3])),
    dtype=st.sampled_from([np.uint8, np.uint16]),
    share=st.floats(0.01, 0.95),
    blur=st.sampled_from([1, 5, 21]),
    faces=st.none()
    | st.lists(st.builds(Frame, st.integers(-20, 110), st.integers(-20, 110), st.integers(16, 400)), max_size=2),
    seed=st.integers(0, 99),
)
def test_unmasked_pixels_never_change_and_masked_ones_have_no_say(repairer, shape, dtype, share, blur, faces, seed):
    field = cv2.blur(noise(shape[:2], seed=seed).astype(np.float32), (blur, blur))
    hole = field < np.quantile(field, share)
    picture = Picture(noise(shape, dtype, seed), noise(shape[:2], dtype))
    result = repairer.repair(picture, hole, faces)
    assert np.array_equal(picture.pixels, noise(shape, dtype, seed))
    assert np.array_equal(result.pixels[~hole], picture.pixels[~hole])
    assert np.array_equal(result.alpha, picture.alpha)
    assert np.array_equal(result.pixels, repairer.repair(damaged(picture.pixels, hole), hole, faces).pixels)


def test_a_masked_eye_comes_back(repairer):
    repaired = repairer.repair(damaged(PHOTO, EYE), EYE).pixels[..., 0]
    smooth = smooth_fill(PHOTO[..., None].astype(np.float32), EYE)[..., 0]
    assert error(repaired[EYE], PHOTO[EYE]) < 0.8 * error(smooth[EYE], PHOTO[EYE])
    assert repaired[98:105, 198:210].mean() < smooth[98:105, 198:210].mean() - 25


def test_a_masked_eye_is_sharp_and_takes_after_the_other(repairer):
    def detail(photo):
        return np.abs(cv2.Laplacian(photo, cv2.CV_32F))[96:107, 196:212].mean()

    def repaired(photo):
        return repairer.repair(damaged(photo, EYE), EYE, [Frame(*FACE)]).pixels[..., 0]

    shut = PHOTO.copy()
    shut[96:111, 234:258] = cv2.blur(PHOTO, (15, 15))[96:111, 234:258]
    assert detail(repaired(PHOTO)) > max(0.5 * detail(PHOTO), 1.05 * detail(repaired(shut)))


def test_on_a_large_scan_the_eye_comes_back_as_on_a_small_one(repairer):
    def repaired(times):
        photo, hole = (each[:220, 110:340].repeat(times, 0).repeat(times, 1) for each in (PHOTO, EYE))
        frame = Frame(times * (FACE[0] - 110), times * FACE[1], times * FACE[2])
        result = repairer.repair(damaged(photo, hole), hole, [frame]).pixels
        return cv2.resize(result, (230, 220), interpolation=cv2.INTER_AREA)[EYE[:220, 110:340]]

    assert error(repaired(7), repaired(1)) < 15


@pytest.mark.parametrize(("scale", "left", "top"), [(0.3, 700, 40), (1, 20, 200)])
def test_a_small_or_off_centre_face_is_found(repairer, scale, left, top):
    scene = np.full((760, 900), 120, np.uint8)
    inset = cv2.resize(PHOTO, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    scene[top : top + len(inset), left : left + len(inset)] = inset
    x, y, side = left + scale * FACE[0], top + scale * FACE[1], scale * FACE[2]
    hole = stroke(scene.shape, (int(x), int(y)), (int(x + side / 6), int(y)), int(side / 12))
    (found,) = repairer.find_faces(damaged(scene, hole), hole)
    assert is_at(found, x, y, side)


def test_a_group_is_repaired_face_by_face(repairer):
    one, hole = PHOTO[:256, 96:352], EYE[:256, 96:352]
    group, holes = np.hstack([one, one[:, ::-1], one]), np.hstack([hole, hole[:, ::-1], hole])
    assert len(repairer.find_faces(damaged(group, holes), holes)) == 3
    repaired = repairer.repair(damaged(group, holes), holes).pixels[..., 0]
    faceless = repairer.repair(damaged(group, holes), holes, []).pixels[..., 0]
    for third in np.split(np.arange(768), 3):
        within = holes & np.isin(np.arange(768), third)
        assert error(repaired[within], group[within]) < 0.9 * error(faceless[within], group[within])


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_face_on_its_side_or_upside_down_is_repaired_as_when_upright(repairer, turns):
    photo, hole = PHOTO[:240, 96:400], EYE[:240, 96:400]
    scan = damaged(photo, hole)
    found = repairer.find_faces(scan, hole)
    candidates = [repairer.repair(scan, hole, found, seed=seed).pixels for seed in range(4)]
    turned, turned_hole = damaged(np.rot90(photo, -turns), np.rot90(hole, -turns)), np.rot90(hole, -turns)
    assert [face.turns for face in repairer.find_faces(turned, turned_hole)] == [turns]
    repaired, faceless = (np.rot90(repairer.repair(turned, turned_hole, faces).pixels, turns) for faces in (None, []))
    # The points differ by a fraction of a pixel, which can reorder candidates that are nearly as good.
    upright = min(candidates, key=lambda each: error(repaired[hole], each[hole]))
    assert error(repaired[hole], upright[hole]) < 0.3 * error(faceless[hole], upright[hole])


def test_a_linear_scan_is_repaired_like_an_ordinary_one(repairer):
    linear, profile = np.uint16(65535 * (PHOTO / 255) ** 2.2), imagecodecs.cms_profile("gray", gamma=1.0)
    scan = Picture(damaged(linear, EYE).pixels, profile=profile)
    faces = repairer.find_faces(scan, EYE)
    assert is_at(faces[0], *FACE)
    repaired, ordinary = repairer.repair(scan, EYE, faces), repairer.repair(damaged(PHOTO, EYE), EYE, faces).pixels[EYE]
    assert error(255 * (repaired.pixels[EYE] / 65535) ** (1 / 2.2), ordinary) < 2
    assert np.array_equal(repaired.pixels[~EYE, 0], linear[~EYE])


def test_a_caller_learns_whether_a_face_is_at_the_damage(repairer):
    corners = stroke(PHOTO.shape, (20, 20), (20, 30), 5) | stroke(PHOTO.shape, (480, 400), (480, 410), 5)
    faces = repairer.find_faces(damaged(PHOTO, corners), corners)
    assert any(is_at(face, *FACE) for face in faces_touching(faces, EYE))
    assert faces_touching(faces, corners) == []


def test_a_given_frame_brings_a_face_where_damage_hides_it(repairer):
    hole = cv2.circle(np.zeros_like(PHOTO), (224, 120), 48, 1, -1) > 0
    repaired = repairer.repair(damaged(PHOTO, hole), hole, [Frame(*FACE)]).pixels[..., 0]
    eyes, cheeks = (repaired[rows][:, np.r_[198:208, 241:251]].mean() for rows in (np.s_[99:106], np.s_[118:128]))
    assert eyes < cheeks - 25


def test_no_face_appears_in_a_hole_in_a_wall(repairer):
    wall = np.uint8(np.linspace(120, 160, 300) + np.random.default_rng(0).normal(0, 1, (300, 300)))
    hole = cv2.circle(np.zeros_like(wall), (150, 150), 60, 1, -1) > 0
    assert repairer.find_faces(damaged(wall, hole), hole) == []
    assert error(repairer.repair(damaged(wall, hole), hole).pixels[..., 0][hole], wall[hole]) < 4


def test_a_thin_scratch_on_a_large_scan_is_filled_at_full_resolution(repairer):
    stripes = np.uint8(128 + 60 * np.sin(np.arange(3000) * 2 * np.pi / 9))[None].repeat(2400, 0)
    hole = stroke(stripes.shape, (1200, 1200), (1700, 1200), 2)
    repaired = repairer.repair(damaged(stripes, hole), hole, [Frame(1500, 1100, 1500)]).pixels[..., 0]
    assert error(repaired[hole], stripes[hole]) < 0.4 * stripes[hole].std()


def test_the_patch_has_the_tone_and_grain_of_its_surroundings(repairer):
    film = np.uint8(np.random.default_rng(0).normal(140, 8, (200, 200)))
    hole = stroke(film.shape, (60, 100), (140, 100), 40)
    patch = repairer.repair(damaged(film, hole), hole).pixels[hole]
    assert patch.mean() == pytest.approx(film.mean(), abs=2)
    assert patch.std() == pytest.approx(8, rel=0.2)


def test_grey_stays_grey_sepia_stays_sepia_and_sixteen_bits_stay_sixteen(repairer):
    def patch(pixels):
        return repairer.repair(damaged(pixels, EYE), EYE, [Frame(*FACE)]).pixels[EYE]

    assert np.ptp(patch(np.dstack([PHOTO] * 3)), axis=1).max() == 0
    toned = patch(sepia(PHOTO))
    assert np.abs(toned.astype(int) - sepia(toned[:, 1])).max() <= 4
    deep = patch(deepened(PHOTO))
    assert deep.dtype == np.uint16
    assert len(np.unique(deep % 257)) > 150


def test_ten_repairs_leave_the_rest_bit_identical(repairer):
    scan, rng = Picture(deepened(portrait()[:256, 96:352])), np.random.default_rng(0)
    picture, ever = scan, np.zeros((256, 256), bool)
    for _ in range(10):
        hole = stroke(ever.shape, *rng.integers(256, size=(2, 2)).tolist(), 7)
        picture, ever = repairer.repair(picture, hole, [Frame(128, 101, 186)]), ever | hole
    assert np.array_equal(picture.pixels[~ever], scan.pixels[~ever])
    assert (picture.pixels[ever] != scan.pixels[ever]).mean() > 0.99


def test_a_mask_of_everything_is_refused(repairer):
    with pytest.raises(InputError, match="whole photo"):
        repairer.repair(Picture(PHOTO), np.ones(PHOTO.shape, bool))


def test_the_fill_alone_is_the_repair_in_the_hole_and_nothing_outside(repairer):
    hole = stroke((90, 260), (10, 30), (250, 60), 5)  # It takes several runs, each of which sees the last one's fill.
    picture = damaged(PHOTO[300:390, 100:360], hole)
    fill = repairer.fill(picture, hole, [])
    assert np.array_equal(fill[hole], repairer.repair(picture, hole, []).pixels[hole])
    assert fill[hole].any() and not fill[~hole].any()
