"""Geometry, negatives, tone and finding prints, against pictures whose truth is known."""

from dataclasses import replace
from functools import partial

import cv2
import imagecodecs
import numpy as np
import pytest
from skimage import data

from core_models.imaging import Metadata, Picture
from core_models.prepare.geometry import Framing, Geometry
from core_models.prepare.negative import Film
from core_models.prepare.prints import find_prints
from core_models.prepare.tables import inverse_of, look_up, table_for, with_curve
from core_models.prepare.tone import Fading, ToneSettings
from tests.pictures import deepened, error, gap, grey, lab, mean_chroma, noise, portrait, sepia
from tests.scans import FADINGS, faded, negative_of, scanner_bed, stored

PHOTO = cv2.resize(portrait(), (200, 200), interpolation=cv2.INTER_AREA)
BY_HAND = ToneSettings(auto_contrast=0, remove_cast=0)
FACE_TAG = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    b'<rdf:Description xmlns:MPReg="http://ns.microsoft.com/photo/1.2/t/Region#">'
    b"<MPReg:Rectangle>0.1, 0.2, 0.2, 0.4</MPReg:Rectangle></rdf:Description></rdf:RDF></x:xmpmeta>"
)


def framed(picture, geometry):
    return Framing(picture.size, geometry).apply(picture)


def toned(picture, settings=None):
    return with_curve(picture, partial(Fading.of(picture).toned, settings=settings or ToneSettings()))


def inverted(picture):
    return with_curve(picture, Film.of(picture).positive)


def color_error(pixels, truth):
    return np.linalg.norm((lab(pixels) - lab(truth))[..., 1:], axis=2).mean()


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_crops_turns_and_flips_are_exact(turns, mirrored):
    scan = Picture(noise((41, 1300, 3), np.uint16), noise((41, 1300), np.uint16, 1))
    result = framed(scan, Geometry(0, turns, mirrored, (650, 20.5, 1294, 31)))
    for found, whole in ((result.pixels, scan.pixels), (result.alpha, scan.alpha)):
        assert np.array_equal(found, np.rot90(whole[5:36, 3:1297][:, :: -1 if mirrored else 1], -turns))


def test_a_flip_mirrors_what_is_seen_however_that_is_turned():
    geometry = Geometry(7, 1, box=(90, 100, 120, 80))
    assert gap(framed(Picture(PHOTO), geometry.flipped()).pixels, framed(Picture(PHOTO), geometry).pixels[:, ::-1]) <= 1


def test_straightening_levels_a_line_at_full_depth_and_shows_nothing_from_outside():
    y, x = np.mgrid[:900, :1500] + 0.5
    scan = Picture(np.uint16(20000 + 17 * (y * np.cos(0.1) - x * np.sin(0.1))))
    framing = Framing(scan.size, Geometry(-np.degrees(0.1)))
    result = framing.apply(scan).pixels[..., 0]
    assert np.ptp(result[2:-2], axis=1).max() <= 4 and len(np.unique(result[:, 9])) == len(result)
    assert (framing.corners > -1e-6).all() and (framing.corners < np.add(scan.size, 1e-6)).all()
    assert framing.size[0] / framing.size[1] == pytest.approx(15 / 9, abs=0.01) and framing.size[0] > 1250


def test_a_scan_wider_than_opencv_warps_is_turned():
    scan = Picture(noise((3, 40000)))
    assert np.array_equal(framed(scan, Geometry(turns=1)).pixels, np.rot90(scan.pixels, -1))


@pytest.mark.parametrize("box", [None, (700, 900, 500, 300)])
def test_a_preview_is_the_result_made_small(box):
    scan = Picture(cv2.resize(PHOTO, (2400, 2300), interpolation=cv2.INTER_CUBIC))
    framing = Framing(scan.size, Geometry(5, 3, True, box))
    assert error(framing.preview(scan, 400).pixels, framing.apply(scan).shrunk(400).pixels) < 2.5


def test_resolution_and_face_tags_follow():
    result = framed(Picture(noise((50, 100)), metadata=Metadata((600, 300), xmp=FACE_TAG)), Geometry(turns=1))
    assert result.metadata.ppi == (300, 600) and b">0.4, 0.1, 0.4, 0.2<" in result.metadata.xmp


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_colour_negative_loses_its_orange_mask(dtype):
    negative = negative_of(PHOTO, dtype)
    result = inverted(Picture(negative)).pixels
    assert result.dtype == dtype and color_error(~negative, PHOTO) > 20
    assert color_error(result, PHOTO) < 4 and np.abs(lab(result) - lab(PHOTO))[..., 0].mean() < 6


def test_a_negative_is_measured_without_its_holder_and_the_bare_light():
    negative = negative_of(grey(PHOTO))
    plain = inverted(Picture(negative)).pixels
    strip = np.pad(negative, ((40, 0), (0, 0), (0, 0)), constant_values=65535)
    strip = np.pad(strip, ((0, 0), (0, 40), (0, 0)))
    assert error(plain / 257, grey(PHOTO)[..., None]) < 16
    assert error(inverted(Picture(strip)).pixels[40:, :-40] / 257, plain / 257) < 5


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_positive_turns_back_into_its_negative(dtype):
    negative = Picture(negative_of(PHOTO, dtype))
    table = table_for(negative, Film.of(negative).positive)
    back = look_up(look_up(negative.pixels, table), inverse_of(table))
    assert gap(back, negative.pixels) <= 3 and np.mean(back == negative.pixels) > 0.8


@pytest.mark.parametrize("kind", FADINGS)
def test_a_faded_colour_print_gets_its_own_colours_back(kind):
    scan = faded(PHOTO, kind)
    result = toned(Picture(scan)).pixels
    assert color_error(scan, PHOTO) > 15 and color_error(result, PHOTO) < 5
    assert np.abs(lab(result) - lab(PHOTO))[..., 0].mean() < 4


def test_a_faded_sepia_print_gains_contrast_and_keeps_its_hue_unless_asked():
    scan = sepia(np.uint8(100 + 0.4 * grey(PHOTO)))
    result = toned(Picture(scan)).pixels
    assert lab(result)[..., 0].std() > 1.9 * lab(scan)[..., 0].std()
    assert mean_chroma(result) == pytest.approx(mean_chroma(scan), rel=0.2)
    assert mean_chroma(toned(Picture(scan), ToneSettings(keep_sepia=False)).pixels) < 1


def test_a_white_border_and_cracks_do_not_set_the_white_point():
    plain = np.uint8(60 + 0.4 * cv2.resize(grey(PHOTO), (800, 800)))
    worn = cv2.rectangle(cv2.line(plain.copy(), (0, 90), (800, 600), 255, 2), (0, 0), (799, 799), 255, 60)
    assert gap(toned(Picture(worn)).pixels[worn == plain], toned(Picture(plain)).pixels[worn == plain]) <= 8


def test_a_sound_photo_barely_changes_and_a_blank_one_is_not_torn_apart():
    assert error(toned(Picture(grey(PHOTO))).pixels[..., 0], grey(PHOTO)) < 4
    for level in (0, 130, 252):
        blank = level + noise((40, 40, 3)) // 128
        assert np.ptp(toned(Picture(blank)).pixels) <= 16 and inverted(Picture(blank)).size == (40, 40)


def test_a_linear_scan_is_toned_like_an_ordinary_one_and_keeps_its_profile():
    ordinary, profile = Picture(stored(0.3 + grey(PHOTO) / 600, np.uint16)), imagecodecs.cms_profile("gray", gamma=1)
    tones = ordinary.pixels / 65535
    linear = Picture(stored(((tones + 0.055) / 1.055) ** 2.4, np.uint16), profile=profile)
    assert toned(linear).profile == profile and gap(toned(linear).srgb8(), toned(ordinary).srgb8()) <= 1


@pytest.mark.parametrize("profile", [None, imagecodecs.cms_profile("adobergb")])
def test_plain_settings_keep_every_bit(profile):
    scan = Picture(deepened(faded(PHOTO)), profile=profile)
    assert np.array_equal(toned(scan, BY_HAND).pixels, scan.pixels)


def test_levels_and_the_curve_put_tones_where_they_say():
    ramp = Picture(np.arange(256, dtype=np.uint8)[None])
    levels = toned(ramp, replace(BY_HAND, black=50, white=150, midtones=2)).pixels[0, :, 0]
    assert levels[[0, 50, 75, 150, 200]].tolist() == pytest.approx([0, 0, 127.5, 255, 255], abs=0.5)
    curve = toned(ramp, replace(BY_HAND, curve=((0.2, 0.6), (0.4, 0.6)))).pixels[0, :, 0]
    assert curve[[0, 51, 80, 102, 255]].tolist() == [0, 153, 153, 153, 255] and (np.diff(curve.astype(int)) >= 0).all()


PRINTS = [cv2.resize(each, (220, 300), interpolation=cv2.INTER_AREA) for each in (portrait(), data.coffee())] * 2


@pytest.mark.parametrize(("lid", "border"), [(245, 0), (245, 12), (18, 0), ((40, 60, 120), 12)])
def test_prints_are_found_and_straightened_under_any_lid(lid, border):
    places = [(180, 230, 4), (490, 210, -9), (170, 640, 0.7), (500, 660, 20)]
    bed = Picture(scanner_bed([(each, *at) for each, at in zip(PRINTS, places, strict=True)], lid, (700, 900), border))
    found = find_prints(bed)
    assert [each.angle for each in found] == pytest.approx([-tilt for *_, tilt in places], abs=0.2)
    for geometry, truth in zip(found, PRINTS, strict=True):
        result = framed(bed, geometry)
        assert result.size == pytest.approx((220 + 2 * border, 300 + 2 * border), abs=4)
        assert cv2.matchTemplate(result.pixels, truth[9:-9, 9:-9], cv2.TM_CCOEFF_NORMED).max() > 0.95


def test_prints_that_touch_or_lie_in_a_corner_inside_a_dark_rim_are_parted():
    bed = scanner_bed([(PRINTS[0], 113, 153, 0), (PRINTS[1], 333, 250, 0), (PRINTS[0], 300, 650, 3)], 245, (700, 900))
    found = find_prints(Picture(cv2.rectangle(bed, (0, 0), (699, 899), (30, 30, 30), 3)))
    assert np.abs(np.array([each.box for each in found])[:, :2] - [(113, 153), (333, 250), (300, 650)]).max() < 4


def test_a_white_border_with_a_faint_shadow_stays_on_its_print():
    bed = scanner_bed([(cv2.resize(PHOTO, (560, 780)), 420, 500, 4)], 243, (1000, 2200), border=30)
    (found,) = find_prints(Picture(bed))
    assert found.box[2:] == pytest.approx((620, 840), abs=8)


def test_a_square_print_is_cut_out_bit_for_bit():
    bed, picture = np.full((2400, 1500), 62000, np.uint16), deepened(grey(cv2.resize(PHOTO, (601, 803))) // 2)
    bed[333:1136, 205:806] = picture
    (found,) = find_prints(Picture(bed))
    assert np.array_equal(framed(Picture(bed), found).pixels[..., 0], picture)


def test_one_photo_is_not_taken_for_prints():
    bust = cv2.ellipse(np.full((300, 220), 235, np.uint8), (110, 150), (60, 90), 0, 0, 360, 70, -1)
    sea = np.vstack([np.full((120, 200), 230, np.uint8), grey(PHOTO) // 2])
    for photo in (portrait(), data.camera(), data.coins(), bust, sea, np.zeros((90, 90), np.uint8), noise((2, 900))):
        assert find_prints(Picture(photo)) == []
