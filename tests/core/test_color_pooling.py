"""One colour for one thing, on made-up predictions."""

import cv2
import numpy as np
import pytest
import torch
from torch.nn import functional

from core_models.bounds import Bounds
from core_models.colorize.analysis import Analysis
from core_models.colorize.backdrop import without_halo
from core_models.colorize.close_ups import View
from core_models.colorize.decoding import decoded, enlivened, evened, revived, without_dark_red, without_maroon
from core_models.colorize.figures import bare_skin
from core_models.colorize.head import soft_bins
from core_models.colorize.heads import without_green_heads
from core_models.colorize.pooling import pooled, upsampled
from core_models.colorize.prediction import CloseUp, Prediction
from core_models.colorize.scalps import lost_scalp
from core_models.imaging import Picture
from core_models.repair.frame import Frame

COAT, SHOULDER, TIE = np.s_[12:30, 6:24], np.s_[12:16, 6:10], np.s_[14:16, 14:16]


def cells(*parts):
    """Return (1, C, 30, 30), with each part's vector laid over the ones before."""
    result = torch.zeros(30, 30, len(parts[0][1]))
    for part, vector in parts:
        result[part] = torch.tensor(vector, dtype=torch.float32)
    return result.permute(2, 0, 1)[None]


def embedding_of(*things):
    return functional.interpolate(cells(*((thing, [20 * n]) for n, thing in enumerate(things, 1))), scale_factor=2)


def logits_of(chroma, floor):
    return (soft_bins(chroma[0].permute(1, 2, 0)) + floor).log().permute(2, 0, 1)[None].log_softmax(1)


def test_a_blotch_takes_its_garments_value_and_a_small_thing_keeps_its_own():
    values = pooled(cells((COAT, [10]), (SHOULDER, [30]), (TIE, [-20])), embedding_of(COAT, TIE), 1.5)[0, 0]
    assert values[SHOULDER].max() < 12 and values[TIE].max() < -19.9 and values[:12].abs().max() < 0.01


def test_a_plum_shoulder_on_a_grey_coat_goes():
    logits = logits_of(cells((SHOULDER, [25, 2])), 1e-3)
    assert decoded(logits)[0, 0][SHOULDER].min() > 15
    assert decoded(evened(logits, embedding_of(COAT), np.full((30, 30), 35)))[0, 0][SHOULDER].max() < 3


def test_a_grey_coat_on_a_lawn_does_not_turn_plum():
    chroma = decoded(logits_of(cells((np.s_[:], [-20, 25]), (COAT, [0, 0])), 1e-6))
    assert chroma[0, 0][COAT].max() < 0.5 and chroma[0, 0, 0, 0] < -15


def guesses(first, second, share):
    """Return logits that give the `second` colours this share of the probability."""
    return ((1 - share) * logits_of(first, 1e-6).exp() + share * logits_of(second, 1e-6).exp()).log()


def test_among_people_a_doubtful_red_coat_is_muted_and_lips_are_not():
    lips = np.s_[3, 14:16]
    logits = guesses(cells((COAT, [0, 0])), cells((COAT, [40, 20]), (lips, [40, 20])), 0.7)
    alone, worn = (decoded(without_dark_red(logits, np.full((30, 30), 48), each))[0, 0] for each in (False, True))
    assert alone[20, 15] > 20 and worn[20, 15] < 3 and worn[lips].min() > 15


def test_a_dark_skirt_is_brown_however_sure_its_red_and_a_brick_wall_stays():
    wall = np.s_[:8, 20:]
    chroma = cells((np.s_[:], [0, 0]), (COAT, [30, 12]), (wall, [30, 12]))
    arguments = logits_of(chroma, 1e-6), embedding_of(COAT, wall), np.full((30, 30), 30.0), [Frame(150, 70, 50)], 300
    a, b = without_maroon(chroma, *arguments)[0]
    assert (a[14:, 6:24] < 0.6 * b[14:, 6:24]).all() and b[COAT].max() < 16 and a[wall].min() > 27


def test_a_look_at_a_figure_gives_its_hand_skin_and_leaves_the_sand():
    scene, hand, sand = np.full((900, 1200), 60, np.uint8), np.s_[420:440, 510:530], np.s_[460:, :]
    scene[hand], scene[sand] = 180, 180

    def view_of(crop):
        is_skin = torch.from_numpy(cv2.resize(crop.pixels, (44, 44))[None, None] > 128)
        return View(logits_of(is_skin * torch.tensor([14.0, 18.0])[:, None, None], 1e-6), None, None)

    whole = View(None, torch.randn(1, 768, 9, 12, generator=torch.Generator().manual_seed(0)), None)
    (skin,) = bare_skin(Picture(scene), [Frame(500, 320, 50)], whole, view_of)
    weight = np.zeros(scene.shape)
    weight[skin.bounds.slices] = skin.weight
    assert weight[hand].mean() > 0.85 and weight.sum() < 1.1 * weight[hand].sum()


def test_a_drab_photo_gets_its_next_guesses_and_a_colourful_one_is_left():
    grey, next_guess = cells((COAT, [0, 0])), cells((np.s_[:], [4, 16]), (COAT, [-2, -16]))
    drab, colourful = guesses(grey, next_guess, 0.25), guesses(grey, next_guess, 0.8)
    before, after = (decoded(each)[0, 1] for each in (drab, enlivened(drab)))
    assert before.abs().max() < 6 and after[0, 0] > 10 and after[20, 15] < -6
    assert torch.equal(enlivened(colourful), colourful)


def test_a_backdrop_keeps_its_colour_up_to_a_sitters_outline():
    sitter = cv2.circle(np.zeros((240, 240), np.float32), (120, 90), 40, 1, -1)
    sitter[125:, 70:170] = 1
    lightness = 50 + sitter * np.random.default_rng(0).normal(12, 3, sitter.shape).astype(np.float32)
    leaked = cv2.GaussianBlur(cv2.dilate(sitter, np.ones((7, 7))), (0, 0), 3)
    chroma = np.float32([-3, -14]) + leaked[..., None] * np.float32([20, 32])
    patches = torch.from_numpy(cv2.resize(leaked, (24, 24), interpolation=cv2.INTER_AREA))
    features = functional.normalize(torch.stack([patches, 1 - patches])[None], dim=1)
    result, _ = without_halo(chroma, lightness, Prediction(*[features] * 5, faces=(Frame(120, 85, 100),)), 240)
    outside, inside = cv2.dilate(sitter, np.ones((7, 7))) == 0, cv2.erode(sitter, np.ones((5, 5))) > 0
    assert chroma[outside][:, 1].max() > 0 and result[outside][:, 1].max() < -12
    assert np.abs(result - chroma)[inside].max() < 1
    assert np.array_equal(without_halo(chroma, lightness, Prediction(*[features] * 5), 240)[0], chroma)


def test_upsampling_keeps_an_edge_sharp():
    values = cells((COAT, [10]))
    assert torch.allclose(upsampled(values, embedding_of(COAT)), functional.interpolate(values, scale_factor=2))


def test_green_hair_turns_brown_and_the_leaves_stay_green():
    head = np.s_[6:20, 10:20]
    chroma, features = cells((np.s_[:], [-15, 20])), cells((np.s_[:], [0, 1]), (head, [1, 0]))
    result = without_green_heads(chroma, features, embedding_of(head), [Frame(150, 130, 160)], (300, 300))[0, 0]
    assert result[head].min() > 0 and (result[:, :10] == -15).all()


def test_a_small_faces_hair_is_neither_green_nor_blue():
    head = np.zeros((40, 40), np.float32)
    head[10:30, 10:30] = 1
    close_up = CloseUp(Bounds(20, 20, 60, 60), np.zeros((40, 40, 2), np.float32), 0 * head, head=head)
    for color in ([-15, 20], [-2, -20]):
        field = cells((np.s_[:], color))
        prediction = Prediction(field, torch.zeros(1, 256, 8, 8), *[torch.ones(1, 1, 8, 8)] * 3, (close_up,))
        chroma = Analysis(Picture(np.full((80, 80), 90, np.uint8)), prediction).chroma("likely")
        assert chroma[36:44, 36:44].min() > -0.1 and np.allclose(chroma[5, 5], color, atol=0.1)


def test_a_faded_shoulder_gets_its_garments_strength_and_a_badge_keeps_its_hue():
    chroma = revived(cells((COAT, [20, 15]), (SHOULDER, [8, 6]), (TIE, [0, -9])), embedding_of(COAT))[0]
    assert chroma[0][SHOULDER].min() > 16 and (chroma[1][TIE] == -9).all() and chroma[0, 25, 20] == 20


@pytest.mark.parametrize(("brow_skin", "brow_toned", "share"), [(0.1, 1, 1), (1, 1, 0), (0.1, 0, 0)])
def test_a_grey_scalp_gets_skin_but_a_hat_and_the_backdrop_do_not(brow_skin, brow_toned, share):
    y, x = np.mgrid[-1:1:64j, -1:1:64j]
    is_scalp, is_face = np.hypot(x, y + 0.2) < 0.2, np.hypot(x, y - 0.15) < 0.2
    features = np.dstack([is_scalp, ~is_scalp]).astype(np.float32)[::2, ::2]
    skin, toned = np.where(is_scalp, brow_skin, is_face), np.where(is_scalp, brow_toned, 1.0)
    found = lost_scalp(lambda down: np.hypot(x / 0.42, (y - down) / 0.56), skin, toned, 0 * x + 70, features)
    assert found[24, 32] == pytest.approx(share) and not found[np.hypot(x, y + 0.2) > 0.26].any()
