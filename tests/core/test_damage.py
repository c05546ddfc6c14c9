"""Finding and cleaning dust and cracks, with the bundled weights. The damage is not the trainer's."""

import subprocess
import sys

import cv2
import imagecodecs
import numpy as np
import pytest
import torch
from skimage import data

from core_models.damage import pipeline
from core_models.damage.filling import tinted
from core_models.damage.glints import spare_glints
from core_models.damage.healing import heal_specks
from core_models.damage.masks import DamageSettings, mask
from core_models.damage.scales import worth_a_closer_look
from core_models.damage.scoring import Survey, as_levels, damage_map
from core_models.damage.tones import ToneCurve, luma
from core_models.imaging import Picture
from core_models.progress import no_progress
from core_models.repair.frame import Frame
from core_models.repair.pipeline import Repairer
from tests.pictures import error, gap, grey, portrait, sepia

SOUND = grey(portrait())[:250, 96:350]
DAMAGED = SOUND.copy()
CRACK = np.int32([(0, 20), (30, 45), (38, 70), (70, 92), (96, 130), (131, 141), (170, 180), (200, 186), (253, 230)])
cv2.polylines(DAMAGED, [CRACK], False, 250, 1, cv2.LINE_AA)
for x, y in np.random.default_rng(0).integers(5, 245, (40, 2)):
    DAMAGED[y : y + 2, x : x + 2] = 10 if SOUND[y, x] > 128 else 245


@pytest.fixture(scope="module")
def finder():
    return pipeline.DamageFinder(device="cpu")


@pytest.fixture(scope="module")
def repairer():
    return Repairer(device="cpu")


def hole_in(finder, picture):
    return mask(finder.find(picture), DamageSettings())


@pytest.mark.parametrize(
    ("stored", "profile"),
    [
        (np.atleast_3d, None),
        (sepia, None),
        (lambda tones: sepia(tones).astype(np.uint16) * 257, None),
        (lambda tones: np.uint16(65535 * (tones[..., None] / 255) ** 2.2), imagecodecs.cms_profile("gray", gamma=1.0)),
    ],
    ids=["grey", "sepia", "16 bits", "linear"],
)
def test_damage_goes_and_the_rest_stays_bit_for_bit(finder, repairer, stored, profile):
    damaged, sound = (Picture(stored(each), profile=profile) for each in (DAMAGED, SOUND))
    hole = hole_in(finder, damaged)
    cleaned = finder.clean(damaged, hole, repairer)
    assert hole.mean() < 0.08 and np.array_equal(cleaned.pixels[~hole], damaged.pixels[~hole])
    assert error(cleaned.srgb(), sound.srgb()) < 0.5 * error(damaged.srgb(), sound.srgb())
    assert cleaned.profile == profile and b"cleaned with damage-unet" in cleaned.metadata.xmp


@pytest.mark.parametrize("sound", [SOUND, data.page(), data.camera()[60:316, 150:406], data.chelsea()[50:250, 100:380]])
def test_eyes_writing_and_whiskers_stay(finder, repairer, sound):
    picture = Picture(sound)
    cleaned = finder.clean(picture, hole_in(finder, picture), repairer)
    assert (cv2.absdiff(cleaned.pixels, picture.pixels) > 20).mean() < 5e-4


def hung(kind):
    """A dark coat with a light thing hanging across it, as a lens would show it."""
    across = np.linspace(-1, 1, {"rope": 36, "smooth rope": 400, "chain": 70}[kind])
    reach, sag = (35, 110) if kind == "chain" else (140, 25)
    fine = np.zeros((1000, 1000), np.uint8)
    for x, y in zip(125 + reach * across, 150 - sag * across**2, strict=True):
        strand = (12, 5) if kind == "rope" else (5, 5)
        cv2.ellipse(fine, (round(4 * x), round(4 * y)), strand, 25, 0, 360, 255, -1)
    cover = cv2.GaussianBlur(cv2.resize(fine, (250, 250), interpolation=cv2.INTER_AREA) / 255, (0, 0), 0.6)
    return np.uint8(data.grass()[:250, :250] / 8 * (1 - cover) + 40 + 170 * cover), cover > 0.3


@pytest.mark.parametrize("kind", ["rope", "smooth rope", "chain"])
def test_ropes_and_chains_stay_while_the_dust_around_them_goes(finder, kind):
    photo, thing = hung(kind)
    dust = np.zeros_like(photo)
    for x, y in np.random.default_rng(1).integers(5, 245, (60, 2)):
        if not thing[max(y - 12, 0) : y + 12, max(x - 12, 0) : x + 12].any():
            dust[y : y + 2, x : x + 2 + x % 2] = 245
    hole = hole_in(finder, Picture(np.maximum(photo, dust)))
    assert hole[dust > 0].mean() > 0.9 and not hole[thing].any()


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_a_large_scan_s_specks_are_healed_with_its_grain_and_edges(finder, repairer, monkeypatch, dtype):
    monkeypatch.setattr(pipeline, "_LARGE", 0)
    monkeypatch.setattr(finder, "_look", None)
    sound = np.random.default_rng(0).normal(80, 4, (120, 1200, 1))
    sound[60:] += 70
    dusty, hole = sound.copy(), np.zeros(sound.shape[:2], bool)
    for y, x in [(0, 0), (20, 300), (53, 600), (90, 900), (92, 916)]:
        dusty[y : y + 12, x : x + 12], hole[y : y + 14, x : x + 14] = 250, True
    unit = np.iinfo(dtype).max // 255
    picture = Picture(dtype(dusty * unit))
    cleaned = finder.clean(picture, hole, repairer).pixels
    assert np.array_equal(cleaned[~hole], picture.pixels[~hole]) and picture.pixels[0, 0] == 250 * unit
    assert np.abs(cleaned / unit - sound).max() < 25 and 3 < (cleaned[20:34, 300:314] / unit).std() < 5


def test_a_speck_on_something_unique_is_not_healed():
    pixels, hole = np.full((100, 1200, 1), 200, np.uint8), np.zeros((100, 1200), bool)
    cv2.circle(pixels, (600, 50), 9, 30, -1)
    hole[44:56, 594:606] = True
    assert np.array_equal(heal_specks(pixels, hole, ToneCurve(Picture(pixels)), no_progress), hole)


def test_a_large_scan_s_wide_damage_is_found_at_a_smaller_scale(finder, monkeypatch):
    damaged, sound = (
        cv2.resize(each[:150], None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC) for each in (DAMAGED, SOUND)
    )
    damage = cv2.absdiff(damaged, sound) > 40
    found = hole_in(finder, Picture(damaged))[damage].mean()
    monkeypatch.setattr(pipeline, "_SMALLEST_SIDE", 10_000)
    assert found > 0.4 + hole_in(finder, Picture(damaged))[damage].mean()


def test_a_soft_scan_s_dust_is_not_marked_again_and_wider_at_each_halving(finder):
    sound = cv2.resize(SOUND[:128, :256], None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
    dusty = sound.copy()
    for centre in np.random.default_rng(0).integers(sound.shape[::-1], size=(150, 2)).tolist():
        cv2.circle(dusty, centre, 3, 255, -1)
    hole, dust = hole_in(finder, Picture(dusty)), cv2.absdiff(dusty, sound) > 40
    assert hole[dust].mean() > 0.95 and hole.sum() < 3.2 * dust.sum()


def test_one_core_and_several_give_the_same_photo(finder, repairer, monkeypatch):
    monkeypatch.setattr(pipeline, "_TILE", 96)
    picture, usual, results = Picture(DAMAGED[:192, :192]), torch.get_num_threads(), []
    for cores in (1, 2):
        torch.set_num_threads(cores)
        try:
            results.append(finder.clean(picture, hole_in(finder, picture), repairer).pixels)
            assert torch.get_num_threads() == cores
        finally:
            torch.set_num_threads(usual)
    assert error(*results) < 0.1 < error(results[0], picture.pixels)


def test_tiles_leave_no_seams(finder, repairer, monkeypatch):
    picture = Picture(DAMAGED[:240, :240])
    hole = hole_in(finder, picture)
    whole = finder.clean(picture, hole, repairer).pixels
    monkeypatch.setattr(pipeline, "_TILE", 96)
    assert (hole_in(finder, picture) != hole).sum() < 0.1 * hole.sum()
    assert error(finder.clean(picture, hole, repairer).pixels[hole], whole[hole]) < 3


def test_a_brushed_loss_is_inpainted_without_a_ghost(finder, repairer):
    sound = np.tile(np.linspace(60, 110, 160).astype(np.uint8), (160, 1))
    torn, hole = sound.copy(), np.zeros(sound.shape, bool)
    torn[55:105, 55:105], hole[50:110, 50:110] = 235, True
    assert gap(finder.clean(Picture(torn), hole, repairer).pixels[..., 0], sound) < 20


@pytest.mark.parametrize("tone", [20, 150, 255])
@pytest.mark.parametrize("width", [1, 4, 9])
def test_a_marked_line_of_any_tone_leaves_no_trace(finder, repairer, tone, width):
    sound = np.random.default_rng(0).normal(90, 3, (96, 96)).astype(np.uint8)
    cracked, hole = (
        cv2.line(ground, (0, 20), (95, 70), value, thickness)
        for ground, value, thickness in ((sound.copy(), tone, width), (np.zeros_like(sound), 1, width + 4))
    )
    mended = finder.clean(Picture(cracked), hole.view(bool), repairer, []).pixels[..., 0]
    assert abs(mended[cracked != sound].mean() - 90) < 5


def test_a_large_scan_s_soft_hair_leaves_no_ghost(finder, repairer):
    sound, hair = np.random.default_rng(0).normal(170, 2, (128, 256)), np.zeros((128, 256))
    hair = cv2.GaussianBlur(cv2.line(hair, (30, 50), (226, 80), 1, 7), (0, 0), 3)
    cleaned = finder.clean(Picture(np.uint8(sound - 90 * hair)), hair > 0.02, repairer, []).pixels[..., 0]
    assert abs((cleaned - sound)[hair > 0.6].mean()) < 6


def test_an_edge_under_a_loosely_marked_scratch_stays_sharp(finder, repairer):
    sound = np.tile(np.uint8([60, 170]).repeat(48), (96, 1))
    scratched, hole = sound.copy(), np.zeros(sound.shape, bool)
    scratched[47:49], hole[40:56] = 250, True
    assert gap(finder.clean(Picture(scratched), hole, repairer, []).pixels[..., 0], sound) < 40


def test_scattered_marks_are_mended_once_each_and_in_small_windows():
    hole = np.zeros((1000, 1600), bool)
    hole[5::240, 5::190] = hole[760:775, 760:775] = True
    parts, times = pipeline._around_marks(hole), np.zeros(hole.shape, int)
    for tile, _ in parts:
        times[tile.slices] += 1
    assert (times[hole] == 1).all() and sum(window.width * window.height for _, window in parts) < hole.size / 4


def test_a_glint_is_spared_but_not_a_crack_across_the_other_eye():
    face = Frame.of(np.array([(50, 50), (130, 50), (90, 90), (60, 130), (120, 130)], float))
    grey, found = np.full((180, 180), 170, np.uint8), np.full((180, 180), 255, np.uint8)
    for x in (50, 130):
        cv2.circle(grey, (x, 50), 8, 30, -1)
    grey[47:50, 51:54] = grey[:, 129:131] = 250
    spare_glints(found, grey, ToneCurve(Picture(grey)), [face])
    assert not found[47:50, 51:54].any() and found[:, 90:].all() and (found == 0).sum() < 100


def test_a_white_margin_does_not_bleach_the_toning_beside_it():
    sound, hole = np.full((64, 64, 3), (0.4, 0.25, 0.05), np.float32), np.zeros((64, 64), bool)
    sound[:20], hole[18:30] = 1, True
    assert np.abs(tinted(np.where(hole[..., None], 1, sound), hole, luma(sound)) - sound).max() < 0.01


def test_transparent_pixels_are_not_damage(finder):
    alpha = np.full_like(DAMAGED, 255)
    alpha[:, :128] = 0
    hole = hole_in(finder, Picture(DAMAGED, alpha))
    assert hole[:, 128:].any() and not hole[:, :128].any()


@pytest.mark.parametrize("shape", [(1, 1, 1), (3, 1100, 3), (17, 2, 3)])
def test_slivers_are_handled(finder, repairer, shape):
    picture = Picture(np.full(shape, 90, np.uint8))
    assert finder.clean(picture, hole_in(finder, picture), repairer) is picture


def believed(logit, is_light=True, sensitivity=50):
    """The hole, where the network gave these log-odds."""
    survey = Survey(as_levels(logit), np.broadcast_to(is_light, logit.shape))
    return mask(damage_map([survey]), DamageSettings(sensitivity))


def test_a_doubtful_mark_counts_only_in_a_photo_with_sure_ones():
    logit = np.full((200, 200), -6.0)
    logit[190, 190] = 0
    assert not believed(logit).any()
    logit[10:100:12, 10:100:12] = 5
    assert believed(logit)[190, 190]


def test_a_doubtful_line_counts_among_sure_lines_and_not_among_dust():
    logit = np.full((200, 200), -6.0)
    logit[180:182, 20:180] = 0.5
    logit[10:100:12, 10:190:12] = 5
    assert not believed(logit)[170:].any() and believed(logit, sensitivity=100)[180, 20:180].all()
    logit[10:100:12, 10:190] = 5
    assert believed(logit)[180, 20:180].all()


def test_a_line_is_no_evidence_for_itself():
    logit = np.full((200, 200), -6.0)
    logit[180:182] = 1.5
    assert not believed(logit).any()
    logit[20:22] = 1.5
    assert believed(logit)[180].all()


def test_dark_dust_does_not_vouch_for_a_white_speck():
    logit, is_light = np.full((200, 200), -6.0), np.zeros((200, 200), bool)
    logit[10:100:12, 10:190:12] = 5
    logit[160:163, 50:53] = logit[160:163, 150:153] = 0.5
    is_light[130:, 100:] = True
    hole = believed(logit, is_light)
    assert hole[161, 51] and not hole[130:, 100:].any()


def test_a_faint_mark_in_a_dusty_photo_goes_only_if_it_is_tiny():
    logit = np.full((200, 200), -6.0)
    logit[10:100:12, 10:190:12] = 5
    logit[160:162, 50:52] = logit[160:168, 150:158] = -1.3
    hole = believed(logit)
    assert hole[161, 51] and not hole[130:, 100:].any()


def test_a_large_scan_s_specks_need_no_closer_look_but_its_cracks_get_one():
    logit = np.full((2000, 3000), -6.0)
    logit[::50, ::50] = 5
    assert not worth_a_closer_look(as_levels(logit))
    logit[1010, 1010:1060] = 0
    ((tile, window),) = worth_a_closer_look(as_levels(logit))
    assert (logit[tile.slices] == 0).sum() == 50 and window == tile.grown(16)


def test_an_overview_keeps_to_the_trace_of_the_scale_above():
    logit, finer = np.full((300, 300), -6.0), np.full((600, 600), -6.0)
    logit[50:53, 50:53] = logit[199:203, 50:250] = 6
    finer[400:404] = -2
    surveys = [Survey(as_levels(each), np.ones(each.shape, bool)) for each in (finer, logit)]
    hole = mask(damage_map(surveys), DamageSettings())
    assert hole[400:404, 102:498].all() and not hole[:399].any() and not hole[405:].any()


def test_the_slider_needs_no_torch():
    script = "import sys, core_models.damage.masks; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
