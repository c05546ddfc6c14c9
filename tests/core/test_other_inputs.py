"""Label maps, hints and tinted prints, as other programs and other times made them."""

import json

import cv2
import imagecodecs
import numpy as np
import pytest
from PIL import Image
from skimage.color import lab2rgb

from core_models.colorize.hints import Hint, read_hints
from core_models.colorize.rendering import has_real_colour
from core_models.errors import InputError
from core_models.imaging import Picture
from core_models.landscape.classes import PALETTE
from core_models.landscape.label_maps import read_labels
from tests.pictures import grey, hills, lab, portrait, saved, sepia

MAP = hills()
ADOBE_RGB = imagecodecs.cms_profile("adobergb")
PASCAL_VOC = [0, 0, 0, 128, 0, 0, 0, 128, 0, 128, 128, 0, 0, 0, 128, 128, 0, 128]


def indexed(path, indices, palette):
    image = Image.fromarray(indices)
    image.putpalette(list(palette))
    image.save(path, optimize=False)
    return path


def test_a_map_in_adobe_rgb_is_read_whether_its_colours_were_converted_or_typed_in(tmp_path):
    converted = imagecodecs.cms_transform(
        PALETTE[MAP], imagecodecs.cms_profile("srgb"), ADOBE_RGB, colorspace="rgb", outcolorspace="rgb"
    )
    for pixels in (converted, PALETTE[MAP]):
        assert np.array_equal(read_labels(saved(tmp_path / "a.png", pixels, profile=ADOBE_RGB)), MAP)


@pytest.mark.parametrize("suffix", [".png", ".tif", ".gif", ".bmp"])
def test_a_map_in_a_foreign_palette_is_read_by_its_indices(tmp_path, suffix):
    for labels in (MAP, MAP.clip(0, 1)):
        assert np.array_equal(read_labels(indexed(tmp_path / f"a{suffix}", labels, PASCAL_VOC)), labels)


def test_a_wrong_colour_among_ours_is_not_explained_away_by_its_index(tmp_path):
    with pytest.raises(InputError, match="not a label map"):
        read_labels(indexed(tmp_path / "a.png", MAP.clip(0, 1), [*PALETTE[0], 0, 0, 255]))


def test_hints_from_a_spreadsheet_are_read(tmp_path):
    (tmp_path / "h.json").write_text(json.dumps([{"X": "12", "Y": " 40.5", "Colour": "AA3322"}]), "utf-16")
    assert read_hints(tmp_path / "h.json", (50, 50)) == (Hint(12, 40, "#aa3322"),)


@pytest.mark.parametrize("x", [float("nan"), "1,234", "", True, None])
def test_a_coordinate_that_is_no_plain_number_is_named(tmp_path, x):
    (tmp_path / "h.json").write_text(json.dumps([{"x": x, "y": 1, "color": "#aa3322"}]))
    with pytest.raises(InputError, match=r"Hint 1 in h\.json needs numbers"):
        read_hints(tmp_path / "h.json", (2000, 50))


def shifted(print_, spots, a, b):
    """A toned print with soft spots of another colour."""
    wash = np.zeros(print_.shape[:2], np.float32)
    for x, y, radius in spots:
        cv2.circle(wash, (x, y), radius, 1, -1)
    colors = lab(print_) + cv2.GaussianBlur(wash, (0, 0), 3)[..., None] * (0, a, b)
    return Picture(np.uint8(255 * lab2rgb(colors) + 0.5))


@pytest.mark.filterwarnings("ignore:Conversion from CIE-LAB")
def test_hand_tinting_is_colour_and_a_stain_or_a_mount_is_not():
    print_ = sepia(grey(portrait()))
    assert has_real_colour(shifted(print_, [(200, 130, 16), (250, 130, 16)], 12, -2))
    assert has_real_colour(shifted(print_, [(150, 330, 60)], -7, -3))
    assert not has_real_colour(shifted(print_, [(150, 330, 60)], 4, 12))
    assert not has_real_colour(shifted(print_, [(0, 256, 36)], -7, -3))


@pytest.mark.filterwarnings("ignore:Conversion from CIE-LAB")
@pytest.mark.parametrize("turns", [0, 1])
def test_toning_that_drifts_across_a_print_is_no_colour_but_rouge_on_it_is(turns):
    drift = np.rot90(np.tile(np.linspace(-7, 7, 512), (512, 1)), turns)
    purple = lab(np.dstack([grey(portrait())] * 3)) + np.array([0, 12, -4]) + drift[..., None] * (0, 0.3, 1)
    print_ = np.uint8(255 * lab2rgb(purple) + 0.5)
    assert not has_real_colour(Picture(print_))
    assert has_real_colour(shifted(print_, [(200, 130, 16), (250, 130, 16)], 6, 14))
