"""SAM's masks are made up here, with the faults that it has on faded prints."""

import cv2
import numpy as np
import pytest
import torch

from core_models.bounds import Bounds
from core_models.colorize.head import soft_bins
from core_models.colorize.prediction import CloseUp, Prediction
from core_models.colorize.regions.gaps import without_gaps
from core_models.colorize.regions.ground import up_to_edges
from core_models.colorize.regions.hands import fitted_to_hands, hole_at
from core_models.colorize.regions.mask import Mask, combined
from core_models.colorize.regions.objects import ObjectFinder
from core_models.colorize.regions.outline import Outline, tidied
from core_models.colorize.regions.removal import unwanted_piece
from core_models.colorize.regions.skin import SkinFinder
from core_models.imaging import Picture
from core_models.repair.frame import Frame

CAP, FACE, EAR = np.s_[10:30, 100:140], np.s_[30:70, 100:140], np.s_[36:50, 140:148]
BLOUSE, ARM = np.s_[70:200, 70:170], np.s_[120:200, 170:194]
PARTS = {"cap": CAP, "face": FACE, "ear": EAR, "blouse": BLOUSE, "arm": ARM}


def logits_of(*parts):
    logits = np.full((256, 256), -8, np.float32)
    for part in parts:
        logits[part] = 8
    return logits


class GreedySam:
    """Its middle mask joins the cap to the head, and the blouse to the arm."""

    def embed(self, lightness):
        return []

    def propose(self, embedding, points, is_inside):
        x, y = (256 * points[0]).astype(int)
        part = next(part for part in PARTS.values() if logits_of(part)[y, x] > 0)
        thing = (BLOUSE, ARM) if part in (BLOUSE, ARM) else (CAP, FACE, EAR)
        return np.stack([logits_of(part), logits_of(*thing), logits_of(*PARTS.values())])


def taken(point, extent="thing", has_face=True):
    """Return the names of the parts that a click takes."""
    is_skin = torch.from_numpy(logits_of(FACE, np.s_[144:160, 176:192])[4::8, 4::8] > 0)
    logits = (soft_bins(is_skin[..., None] * torch.tensor([16.0, 20.0])) + 1e-6).log().permute(2, 0, 1)[None]
    features, faces = torch.ones(1, 1, 8, 8), (Frame(120, 44, 60),) * has_face
    prediction = Prediction(logits[:, :2], logits, features, features, features, faces=faces)
    return parts_at(point, extent, prediction, GreedySam())


def parts_at(point, extent, prediction, sam):
    finder = ObjectFinder(Picture(np.full((256, 256), 128, np.uint8)), prediction, sam, None)
    coverage = finder.object_at(point, extent, 0).over(Bounds(0, 0, 256, 256), (256, 256))
    return {name for name, part in PARTS.items() if coverage[part].mean() > 127}


def test_a_click_on_a_garment_leaves_bare_skin():
    assert taken((120, 150)) == {"blouse"}
    assert taken((120, 18)) == {"cap"}


def test_skin_is_taken_only_when_it_is_clicked():
    assert "arm" in taken((182, 150))
    assert {"face", "ear"} <= taken((120, 36))
    assert taken((120, 150), "whole") == {"blouse"}
    assert taken((120, 50), "whole") == set(PARTS)


def test_with_nobody_in_the_photo_nothing_is_skin():
    assert taken((120, 150), has_face=False) == {"blouse", "arm"}


def test_a_far_speck_goes_and_a_piece_beyond_a_strap_stays():
    far, near = np.s_[10:22, 10:22], np.s_[100:112, 174:186]
    logits = tidied(Outline(Bounds(0, 0, 256, 256), logits_of(BLOUSE, far, near)), (120, 150)).logits
    assert np.array_equal(logits > 0, logits_of(BLOUSE, near) > 0)


def test_a_speck_beside_a_garment_goes():
    logits = tidied(Outline(Bounds(0, 0, 256, 256), logits_of(BLOUSE, np.s_[100:104, 174:178])), (120, 150)).logits
    assert np.array_equal(logits > 0, logits_of(BLOUSE) > 0)


def test_a_right_click_takes_a_neighbours_sleeve_though_sam_sees_half_the_coat_there():
    sleeve, upper_half = np.s_[80:96, 170:210], np.s_[70:140, 70:170]
    confused = logits_of(sleeve, upper_half) / 6
    piece = unwanted_piece(logits_of(BLOUSE, sleeve) > 0, (88, 195), [(180, 120)], [confused] * 4)
    assert piece[80:96, 176:210].all() and not piece[:, :168].any()


def test_a_right_click_takes_all_of_a_clear_object_and_leaves_no_thread():
    answers = [logits_of(np.s_[30:70, 100:120]), *[logits_of(np.s_[11:70, 101:139])] * 3]
    piece = unwanted_piece(logits_of(CAP, FACE, BLOUSE) > 0, (45, 112), [(180, 120)], answers)
    assert piece[10:68, 100:140].all() and not piece[70:].any()


def test_the_ground_reaches_a_figure_that_it_fades_before_and_goes_no_further_where_there_is_no_edge():
    street, logits = np.full((256, 256), 170, np.uint8), np.full((256, 256), -1, np.float32)
    street[BLOUSE], logits[120:], logits[:204, 66:174], logits[BLOUSE] = 50, 1, -1, -8
    grown = up_to_edges(Outline(Bounds(0, 0, 256, 256), logits), Picture(street))
    assert min(grown.at((68, 160)), grown.at((120, 202))) > 0 > max(grown.at((72, 160)), grown.at((20, 117)))


def test_an_unsure_edge_is_smoothed():
    noise = np.kron(np.random.default_rng(0).normal(0, 0.4, (64, 64)), np.ones((4, 4)))
    ragged = np.float32((np.arange(256)[:, None] - 128) / 25 + noise)
    before, after = (
        np.abs(np.diff(each > 0, axis=1)).sum()
        for each in (ragged, tidied(Outline(Bounds(0, 0, 256, 256), ragged), (128, 240)).logits)
    )
    assert after < before / 4


class ShawlSam:
    """It never parts the face from the shawl round it."""

    embed = GreedySam.embed

    def propose(self, embedding, points, is_inside):
        return np.stack([logits_of(np.s_[10:70, 84:140], BLOUSE)] * 3)


@pytest.mark.parametrize("faces", [(), (Frame(120, 44, 60),)])
def test_a_face_inside_a_shawl_keeps_its_skin_unless_it_is_clicked(faces):
    crop = Bounds(80, 0, 160, 100)
    face = CloseUp(crop, np.zeros((100, 80, 2), np.float32), np.float32(logits_of(FACE) > 0)[crop.slices])
    logits, features = torch.zeros(1, 256, 8, 8), torch.ones(1, 1, 8, 8)
    prediction = Prediction(logits[:, :2], logits, features, features, features, (face,), faces)
    assert parts_at((120, 150), "thing", prediction, ShawlSam()) == {"cap", "blouse"}
    assert "face" in parts_at((120, 50), "thing", prediction, ShawlSam())


class ObedientSam:
    """It is unsure of its first answer, and heeds further clicks."""

    embed = GreedySam.embed

    def __init__(self, *first):
        self._first = set(first)

    def propose(self, embedding, points, is_inside):
        names = self._first.copy()
        for (x, y), is_on in zip((256 * points).astype(int), is_inside, strict=True):
            (names.update if is_on else names.difference_update)(
                name for name, part in PARTS.items() if logits_of(part)[y, x] > 0
            )
        answer = logits_of(*map(PARTS.get, names)) / 4
        return np.stack([answer, answer, logits_of(*PARTS.values())])


@pytest.mark.parametrize(
    ("first", "material"), [({"blouse", "arm"}, {"blouse"}), ({"blouse"}, {"blouse", "arm"}), ({"blouse"}, {"blouse"})]
)
def test_an_outline_is_corrected_to_the_material_that_was_clicked(first, material):
    is_material = torch.from_numpy(logits_of(*map(PARTS.get, material))[2::4, 2::4] > 0)
    features, logits = torch.stack([is_material, ~is_material])[None].float(), torch.zeros(1, 256, 8, 8)
    prediction = Prediction(logits[:, :2], logits, features, features, features, affinity=8 * features)
    assert parts_at((110, 150), "thing", prediction, ObedientSam(*first)) == material


def test_a_close_look_finds_the_face_of_a_small_figure_that_the_whole_photo_missed():
    street = np.full((800, 1000), 60, np.uint8)
    street[400:420, 510:530] = 180
    figure = Mask(Bounds(500, 400, 540, 500), np.full((100, 40), 255, np.uint8))

    def predict(crop):
        is_skin = torch.from_numpy(crop.pixels[1::2, 1::2] > 128)
        logits = (soft_bins(is_skin * torch.tensor([16.0, 20.0])) + 1e-6).log().permute(2, 0, 1)[None]
        return Prediction(*[logits] * 5)

    skin = SkinFinder(Picture(street), predict(Picture(street[:16, :16])), lambda *_: None)
    shawl, face = (skin.fitted(figure, click, predict, False, None) for click in ((520, 470), (520, 410)))
    assert shawl.holds((520, 430)) and shawl.holds((503, 410)) and not shawl.holds((520, 410))
    assert face.holds((520, 410))


WHOLE, HAND, ROUND_HAND = Bounds(0, 0, 256, 256), np.s_[130:146, 108:132], np.s_[122:154, 100:140]


def lap(cloth, hand, hole):
    """A photo of a hand on a dress, and the dress's mask with or without too large a hole."""
    pixels, coverage = np.full((256, 256), cloth, np.uint8), np.uint8(255 * (logits_of(BLOUSE) > 0))
    pixels[HAND], coverage[ROUND_HAND] = hand, 0 if hole else 255
    return Picture(pixels), Mask(WHOLE, coverage)


def ends_at_the_hand(mask):
    inside = mask.over(WHOLE, (256, 256)) > 127
    cloth = (logits_of(BLOUSE) > 0) & (logits_of(np.s_[128:148, 106:134]) < 0)
    return inside[cloth].all() and not inside[HAND].any() and not inside[logits_of(BLOUSE) < 0].any()


@pytest.mark.parametrize("hole", [False, True])
@pytest.mark.parametrize("tones", [(50, 190), (220, 90)])
def test_a_garment_ends_at_the_edge_of_a_hand_though_the_skin_is_a_blur(tones, hole):
    picture, dress = lap(*tones, hole)
    belief = Outline(WHOLE, cv2.GaussianBlur(np.float32(logits_of(HAND) > 0), (0, 0), 7))
    assert ends_at_the_hand(fitted_to_hands(dress, (120, 90), picture, belief, (), cuts=True))


@pytest.mark.parametrize("logit", [2, 8])
def test_the_ground_between_spokes_is_left_and_a_pattern_that_sam_is_sure_of_is_not(logit):
    pixels, logits = np.where(logits_of(BLOUSE) > 0, 40, 190).astype(np.uint8), logits_of(BLOUSE)
    for left in (85, 110, 135):
        pixels[100:170, left : left + 15], logits[100:170, left : left + 15] = 190, logit
    wheel = Mask(WHOLE, np.uint8(255 * (logits > 0)))
    left = without_gaps(wheel, Outline(WHOLE, logits), (120, 80), Picture(pixels)).over(WHOLE, (256, 256)) > 127
    assert np.array_equal(left, pixels < 128 if logit == 2 else logits > 0)


def test_a_click_in_a_hole_fills_all_of_its_cloth():
    picture, dress = lap(50, 190, True)
    assert ends_at_the_hand(combined([(dress, False), (hole_at((103, 125), dress, picture), False)]))
    assert hole_at((60, 125), dress, picture) is None
