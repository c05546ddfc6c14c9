import cv2
import numpy as np
import pytest

from core_models.imaging import Picture
from core_models.repair.features.candidates import Sampler, best_first
from core_models.repair.features.choices import OTHER_EYE, Feature, has_other_eye, lost_features
from core_models.repair.features.crops import crop_feature
from core_models.repair.frame import Frame
from core_models.repair.pipeline import Repairer
from tests.pictures import error, grey, lab, portrait

COLOR = portrait()[:220, 110:340]
GREY = grey(COLOR)[..., None]
POINTS = np.array([(93.5, 101.5), (137.5, 104), (114, 127), (92, 141), (135, 144)])
FACE = Frame.of(POINTS)
RADII = [(13, 8), (13, 8), (12, 11), (27, 12)]


def hole_over(*features, zoom=1):
    hole = np.zeros((220 * zoom, 230 * zoom), np.uint8)
    for feature in features:
        center, radii = np.int32(zoom * feature.center(POINTS)), np.multiply(zoom, RADII[feature])
        cv2.ellipse(hole, center.tolist(), radii.tolist(), 0, 0, 360, 1, -1)
    return hole > 0


EYE = hole_over(Feature.LEFT_EYE)


def repaired(repairer, pixels, hole, face=FACE, **named):
    return repairer.repair(Picture(pixels | np.uint8(255 * hole[..., None])), hole, [face], **named).pixels


def shapes(pixels, hole, zoom=1):
    """What is left in the hole without the grain and the lighting."""
    image = np.float32(pixels[..., 0])
    return (cv2.GaussianBlur(image, (0, 0), zoom) - cv2.GaussianBlur(image, (0, 0), 6 * zoom))[hole]


def likeness(pixels, truth, hole, zoom=1):
    return np.corrcoef(shapes(pixels, hole, zoom), shapes(truth, hole, zoom))[0, 1]


def test_a_feature_is_lost_only_if_most_of_it_is_hidden():
    assert lost_features(FACE, hole_over(Feature.RIGHT_EYE, Feature.MOUTH)) == [Feature.RIGHT_EYE, Feature.MOUTH]
    scratch = cv2.line(np.zeros(EYE.shape, np.uint8), (60, 100), (170, 104), 1, 1) > 0
    assert lost_features(FACE, scratch) == []
    assert lost_features(Frame(900, 900, 186), np.ones_like(EYE)) == []
    assert lost_features(Frame.of(np.full((5, 2), 100.0)), np.ones_like(EYE)) == []


def test_the_other_eye_is_offered_only_if_it_is_there_and_sound():
    assert has_other_eye(FACE, EYE, Feature.LEFT_EYE)
    assert not has_other_eye(FACE, hole_over(Feature.LEFT_EYE, Feature.RIGHT_EYE), Feature.LEFT_EYE)
    assert not has_other_eye(FACE, EYE[:, :120], Feature.LEFT_EYE)
    assert not has_other_eye(FACE, hole_over(Feature.MOUTH), Feature.MOUTH)


@pytest.mark.parametrize(("feature", "least"), [(Feature.LEFT_EYE, 0.6), (Feature.RIGHT_EYE, 0.6), (Feature.NOSE, 0.4)])
def test_a_lost_feature_comes_back(repairer, feature, least):
    hole = hole_over(feature)
    assert likeness(repaired(repairer, GREY, hole), GREY, hole) > least


def test_both_eyes_can_be_lost(repairer):
    hole = hole_over(Feature.LEFT_EYE, Feature.RIGHT_EYE)
    result = repaired(repairer, GREY, hole, choices={(0, Feature.LEFT_EYE): OTHER_EYE})
    assert min(likeness(result, GREY, eye) for eye in (EYE, hole & ~EYE)) > 0.5


def test_lips_in_colour_are_redder_than_the_cheek(repairer):
    hole = hole_over(Feature.MOUTH)
    redness = lab(repaired(repairer, COLOR, hole))[..., 1]
    assert np.quantile(redness[hole], 0.9) > np.median(redness[115:128, 80:100]) + 2


@pytest.mark.parametrize(("chance", "moustached"), [(0.2, [1]), (0.8, [0, 2, 3]), (0.001, [])])
def test_a_mouth_has_a_whole_moustache_or_none_and_the_likelier_comes_first(monkeypatch, chance, moustached):
    monkeypatch.setattr(Sampler, "moustache_chance", lambda *_: chance)
    repairer, hole = Repairer(device="cpu"), cv2.ellipse(np.uint8(0 * EYE), (113, 141), (27, 13), 0, 0, 360, 1, -1) > 0
    lips = [repaired(repairer, GREY, hole, seed=seed)[132:138, 100:128].mean() for seed in range(4)]
    assert [seed for seed, lip in enumerate(lips) if lip < max(lips) - 15] == moustached


def test_a_woman_s_hidden_lip_is_guessed_bare(repairer):
    crop = crop_feature(np.float32(COLOR / 255), hole_over(Feature.MOUTH), POINTS, Feature.MOUTH)
    assert repairer.painter._loaded.moustache_chance(crop, False) < 0.2


def test_a_tilted_face_gets_a_tilted_eye(repairer):
    turn = cv2.getRotationMatrix2D((115, 120), 35, 1)
    photo, hole = (cv2.warpAffine(each, turn, (230, 220), flags=cv2.INTER_CUBIC) for each in (GREY, np.uint8(EYE)))
    face = Frame.of(POINTS @ turn[:, :2].T + turn[:, 2])
    assert likeness(repaired(repairer, photo[..., None], hole > 0, face), photo[..., None], hole > 0) > 0.6


def test_each_seed_gives_another_eye_and_repeats(repairer):
    eyes = [repaired(repairer, GREY, EYE, seed=seed) for seed in (0, 1, 40)]
    assert min(error(shapes(eyes[i], EYE), shapes(eyes[i - 1], EYE)) for i in range(3)) > 1.5
    assert np.array_equal(repaired(Repairer(device="cpu"), GREY, EYE, seed=1), eyes[1])


def test_a_choice_changes_its_own_feature_and_is_what_its_candidate_showed(repairer):
    hole = hole_over(Feature.LEFT_EYE, Feature.MOUTH)
    plain, wanted = repaired(repairer, GREY, hole), [2, OTHER_EYE]
    shown = repairer.candidates(Picture(GREY), hole, [FACE], 0, Feature.LEFT_EYE, wanted)
    for choice, (box, candidate) in zip(wanted, shown, strict=True):
        result = repaired(repairer, GREY, hole, choices={(0, Feature.LEFT_EYE): choice})
        assert np.array_equal(candidate.pixels, result[box.slices])
        assert error(result[EYE], plain[EYE]) > 3 > error(result[hole & ~EYE], plain[hole & ~EYE])


@pytest.mark.parametrize(("feature", "runs"), [(Feature.LEFT_EYE, 0), (Feature.MOUTH, 2)])
def test_the_generator_runs_only_where_it_shows_and_once_for_all_candidates(feature, runs):
    repairer, calls = Repairer(device="cpu"), []
    repairer._loaded.fill.register_forward_hook(lambda *_: calls.append(1))
    repaired(repairer, COLOR, hole_over(feature))
    assert len(list(repairer.candidates(Picture(COLOR), hole_over(feature), [FACE], 0, feature, range(4)))) == 4
    assert len(calls) <= runs


def test_the_feature_model_is_credited_only_if_it_drew(repairer):
    def record(hole):
        return repairer.repair(Picture(GREY), hole, [FACE]).metadata.xmp

    assert b"repair-features@" in record(EYE) and b"repair-features@" not in record(np.roll(EYE, -40, 0))


def test_a_freak_is_ranked_last():
    crop = crop_feature(np.float32(COLOR / 255), EYE, POINTS, Feature.LEFT_EYE)
    candidates = crop.own + np.random.default_rng(0).normal(0, 0.1, (5, *crop.own.shape)).astype(np.float32)
    candidates[1] = -crop.own
    assert np.array_equal(best_first(candidates, crop)[-1], candidates[1])


@pytest.mark.parametrize("choice", [0, OTHER_EYE])
def test_on_a_large_scan_an_eye_has_the_film_s_grain_and_no_mesh(repairer, choice):
    hole, large = hole_over(Feature.LEFT_EYE, zoom=6), cv2.resize(GREY, None, fx=6, fy=6, interpolation=cv2.INTER_CUBIC)
    scan = np.uint8((large + np.random.default_rng(0).normal(0, 5, large.shape)).clip(0, 255))[..., None]
    result = repaired(repairer, scan, hole, Frame.of(6 * POINTS), choices={(0, Feature.LEFT_EYE): choice})
    assert likeness(result, scan, hole, 6) > 0.6

    def band(pixels, sigma):
        image = np.float32(pixels[..., 0])
        return np.abs(image - cv2.GaussianBlur(image, (0, 0), sigma))[hole].mean()

    for sigma in (0.7, 2, 5):
        assert 0.7 < band(result, sigma) / band(scan, sigma) < 1.3


def test_the_other_eye_is_copied_with_its_finest_lines_and_relit(repairer):
    hole, large = hole_over(Feature.LEFT_EYE, zoom=6), cv2.resize(GREY, None, fx=6, fy=6, interpolation=cv2.INTER_CUBIC)
    lines = 12 * np.sin(np.arange(len(large)) * np.pi / 2)[:, None] * hole_over(Feature.RIGHT_EYE, zoom=6)
    photo = np.uint8((large * np.interp(np.arange(6 * 230), (630, 750), (0.5, 0.9)) + lines).clip(0, 255))[..., None]
    plain, copied = (
        repaired(repairer, photo, hole, Frame.of(6 * POINTS), choices={(0, Feature.LEFT_EYE): each})
        for each in (0, OTHER_EYE)
    )
    in_plain, in_copied = (np.diff(np.int32(each[594:624, 530:590]), 2, 0).std() for each in (plain, copied))
    assert in_copied > 3 * in_plain
    assert copied[hole].mean() == pytest.approx(plain[hole].mean(), rel=0.05)
    assert copied[hole].mean() < 0.75 * photo[hole_over(Feature.RIGHT_EYE, zoom=6)].mean()
