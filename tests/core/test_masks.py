import cv2
import imagecodecs
import numpy as np
import pytest
from PIL import Image
from skimage import data

from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.repair.masks import read_mask
from tests.pictures import deepened, grey, lab, noise, portrait, saved

CLEAN = cv2.resize(data.coffee(), (300, 200), interpolation=cv2.INTER_AREA)
SCRATCH = cv2.line(np.zeros((200, 300), np.uint8), (40, 30), (250, 170), 1, 6) > 0
WHITE = SCRATCH * np.uint8(255)


def painted(pixels, where, color, opacity=1.0):
    share = opacity * where[..., None]
    return np.uint8(np.round(pixels * (1 - share) + share * np.array(color)))


PHOTO = Picture(painted(CLEAN, SCRATCH, [255] * 3))


def grown(hole, pixels):
    return cv2.dilate(hole.view(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0


@pytest.mark.parametrize("mode", ["1", "L", "RGB", "RGBA", "P", "I;16"])
def test_white_on_black_is_read_exactly(tmp_path, mode):
    image = Image.fromarray(WHITE * np.uint16(257)) if mode == "I;16" else Image.fromarray(WHITE).convert(mode)
    image.save(tmp_path / "m.png")
    assert np.array_equal(read_mask(tmp_path / "m.png", PHOTO), SCRATCH)


def test_white_on_a_clear_layer_is_a_mask_even_if_the_photo_hides_under_it(tmp_path):
    for pixels in (np.full_like(WHITE, 255), PHOTO.pixels):
        assert np.array_equal(read_mask(saved(tmp_path / "m.png", pixels, alpha=WHITE), PHOTO), SCRATCH)


def test_red_on_black_ones_on_zeros_and_black_on_a_clear_layer_are_masks(tmp_path):
    red = np.dstack([WHITE, 0 * WHITE, 0 * WHITE])
    for fields in ({"pixels": red}, {"pixels": np.uint16(SCRATCH)}, {"pixels": 0 * WHITE, "alpha": WHITE}):
        assert np.array_equal(read_mask(saved(tmp_path / "m.png", **fields), PHOTO), SCRATCH)


def test_a_soft_stroke_counts_to_its_rim_and_a_faint_one_not_at_all(tmp_path):
    soft = cv2.GaussianBlur(WHITE, (0, 0), 2.5)
    faint = cv2.circle(np.zeros_like(soft), (250, 40), 10, 90, -1)
    assert np.array_equal(read_mask(saved(tmp_path / "m.png", soft + faint), PHOTO), soft > 0)


def test_a_soft_mask_leaves_no_pale_smear(tmp_path, repairer):
    face = portrait()[:256, 96:352]
    soft = cv2.GaussianBlur(cv2.line(np.zeros((256, 256), np.uint8), (85, 70), (175, 160), 255, 11), (0, 0), 3)
    photo = Picture(painted(face, soft / 255, [255] * 3))
    repaired = repairer.repair(photo, read_mask(saved(tmp_path / "m.png", soft), photo)).pixels
    assert lab(repaired)[soft > 127, 0].mean() == pytest.approx(lab(face)[soft > 127, 0].mean(), abs=4)
    assert np.array_equal(repaired[soft == 0], face[soft == 0])


@pytest.mark.parametrize("quality", [75, 95])
def test_jpeg_ripples_are_no_rim(tmp_path, quality):
    Image.fromarray(WHITE).save(tmp_path / "m.jpg", quality=quality)
    hole = read_mask(tmp_path / "m.jpg", PHOTO)
    assert hole[SCRATCH].all()
    assert hole.sum() < 1.02 * SCRATCH.sum()


@pytest.mark.parametrize("under", [None, 0])
def test_what_is_erased_from_the_photo_is_the_hole(tmp_path, under):
    pixels = PHOTO.pixels if under is None else painted(CLEAN, SCRATCH, [under] * 3)
    assert np.array_equal(read_mask(saved(tmp_path / "m.png", pixels, alpha=~WHITE), PHOTO), SCRATCH)


@pytest.mark.parametrize(("color", "opacity"), [((255, 0, 0), 1), ((0, 0, 0), 1), ((0, 255, 0), 0.3)])
def test_what_is_painted_on_the_photo_is_the_hole(tmp_path, color, opacity):
    path = saved(tmp_path / "m.png", painted(PHOTO.pixels, SCRATCH, color, opacity))
    assert np.array_equal(read_mask(path, PHOTO), SCRATCH)


def test_white_paint_over_a_white_scratch_takes_in_the_scratch(tmp_path):
    hole = read_mask(saved(tmp_path / "m.png", painted(CLEAN, grown(SCRATCH, 3), [255] * 3)), PHOTO)
    assert hole[SCRATCH].all()
    assert not hole[~grown(SCRATCH, 3)].any()


def test_the_painted_copy_may_differ_in_depth_channels_profile_or_format(tmp_path):
    scan = Picture(deepened(grey(PHOTO.pixels)), profile=imagecodecs.cms_profile("gray", gamma=1.4))
    for name, pixels in (("as-stored.png", np.dstack([grey(PHOTO.pixels)] * 3)), ("converted.png", scan.srgb8())):
        assert np.array_equal(read_mask(saved(tmp_path / name, painted(pixels, SCRATCH, (255, 0, 0))), scan), SCRATCH)
    Image.fromarray(painted(CLEAN, SCRATCH, (255, 0, 0))).save(tmp_path / "m.jpg", quality=80)
    hole = read_mask(tmp_path / "m.jpg", PHOTO)
    assert hole[SCRATCH].all()
    assert not hole[~grown(SCRATCH, 4)].any()


@pytest.mark.parametrize("name", ["m.png", "m.jpg"])
def test_the_photo_itself_is_refused(tmp_path, name):
    Image.fromarray(PHOTO.pixels).save(tmp_path / name, quality=75)
    with pytest.raises(InputError, match="is the photo itself"):
        read_mask(tmp_path / name, PHOTO)


def test_a_mask_is_no_copy_of_a_dark_photo(tmp_path):
    night = Picture(painted(CLEAN * (np.arange(300) > 270)[:, None], SCRATCH, [255] * 3))
    assert np.array_equal(read_mask(saved(tmp_path / "m.png", WHITE), night), SCRATCH)


@pytest.mark.parametrize(
    ("pixels", "cause"),
    [
        (~WHITE, "looks inverted"),
        (noise((300, 200)), r"m\.png is 200 × 300 pixels, and its photo is 300 × 200"),
        (WHITE // 4, "too faintly"),
        (portrait()[:200, :300], "looks like a photo"),
    ],
    ids=["inverted", "size", "faint", "another photo"],
)
def test_masks_that_would_do_harm_are_explained(tmp_path, pixels, cause):
    with pytest.raises(InputError, match=cause):
        read_mask(saved(tmp_path / "m.png", pixels), PHOTO)
