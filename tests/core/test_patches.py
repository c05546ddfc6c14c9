import cv2
import numpy as np
import pytest
from skimage import data

from core_models.patches import Search, Source, find_matches, synthesis, synthesize


def square_hole(shape, top, left, side):
    hole = np.zeros(shape[:2], bool)
    hole[top : top + side, left : left + side] = True
    return hole


def fine_detail(image):
    image = image.astype(np.float32)
    return image - cv2.GaussianBlur(image, (0, 0), 1).reshape(image.shape)


@pytest.mark.parametrize("unsearched", [0, 1])
def test_a_pattern_continues_through_a_hole(unsearched):
    tile = cv2.GaussianBlur(np.random.default_rng(0).random((24, 24, 3), np.float32), (0, 0), 1.5)
    image = np.tile(tile, (7, 7, 1))[:157, :163]
    hole = square_hole(image.shape, 60, 60, 30)
    damaged = np.where(hole[..., None], 0, image)
    search = Search(halvings=2, reuse=0, unsearched=unsearched)
    result = synthesize(Source(damaged, allowed=~hole), damaged, hole, search=search)
    assert np.abs(result - image)[hole].mean() < 0.1 * image.std()


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_only_wanted_pixels_change_and_only_allowed_ones_are_copied(dtype):
    top = np.iinfo(dtype).max
    image = np.random.default_rng(0).integers(top // 4, top // 2, (91, 123, 3), dtype)
    hole, forbidden = square_hole(image.shape, 55, 87, 36), square_hole(image.shape, 5, 5, 50)
    image[hole | forbidden] = top
    result = synthesize(Source(image, allowed=~hole & ~forbidden), image, hole)
    assert result.dtype == dtype and (result[~hole] == image[~hole]).all()
    assert result[hole].max() < 0.6 * top
    assert len(np.unique(result[hole])) > min(top // 8, 1000)


def test_guides_say_what_goes_where():
    image = np.hstack([data.grass()[:96, :96] // 3, 170 + data.gravel()[:96, :96] // 3])[..., None]
    is_light = square_hole((128, 128), 32, 32, 64)
    source = Source(image, np.array([[0, 1]], np.float32).repeat(48, 1))
    result = synthesize(source, np.zeros((128, 128, 1), np.uint8), guides=is_light.astype(np.float32))
    assert ((result[..., 0] > 128) == is_light).mean() > 0.93


@pytest.mark.parametrize("most_searched", [10**6, 5000])
def test_grain_is_not_averaged_away(monkeypatch, most_searched):
    monkeypatch.setattr(synthesis, "_MOST_SEARCHED_PIXELS", most_searched)
    grain = np.random.default_rng(0).normal(0.5, 0.05, (128, 128, 1)).astype(np.float32)
    result = synthesize(Source(grain), np.zeros_like(grain))
    assert fine_detail(result).std() == pytest.approx(fine_detail(grain).std(), rel=0.1)


def test_mirroring_offers_what_the_source_lacks():
    ramp = np.tile(np.linspace(0, 1, 16, dtype=np.float32), (64, 4))[..., None]
    guides = ramp[:, ::-1]
    plain, mirrored = (
        synthesize(Source(ramp, ramp), 0 * ramp, guides=guides, search=Search(halvings=1, fine_guides=1, mirror=mirror))
        for mirror in (False, True)
    )
    assert np.abs(mirrored - guides).mean() < 0.01 < np.abs(plain - guides).mean()


def test_the_reuse_penalty_spreads_the_copies():
    places = np.dstack(np.mgrid[:96, :96]).astype(np.float32) / 96_000  # Too faint to count in a match.
    image = np.dstack([data.gravel()[:96, :96] / np.float32(255), places])

    def places_used(reuse):
        result = synthesize(Source(image), 0 * image, search=Search(halvings=2, reuse=reuse))
        return len(np.unique((result[..., 1:] * 96_000 // 4).reshape(-1, 2), axis=0))

    assert places_used(1) > 1.15 * places_used(0)


def test_a_seed_repeats_whatever_the_hole_held():
    image = data.gravel()[:80, :80, None]
    hole = square_hole(image.shape, 21, 21, 30)
    first, again, other = (
        synthesize(Source(image, allowed=~hole), np.where(hole[..., None], held, image), hole, search=Search(seed=seed))
        for seed, held in [(1, 0), (1, 255), (2, 0)]
    )
    assert (first == again).all() and (first != other).any()


def test_progress_rises_and_can_stop_the_work():
    image, shares = data.gravel()[:80, :80, None], []
    synthesize(Source(image), image, progress=shares.append)
    assert shares == sorted(shares) and len(shares) > 10 and 0 <= shares[0] < shares[-1] <= 1
    with pytest.raises(ZeroDivisionError):
        synthesize(Source(image), image, progress=lambda share: 1 / 0)


def test_a_source_without_one_whole_patch_is_refused():
    image = data.gravel()[:40, :40, None]
    with pytest.raises(ValueError, match="no allowed patch"):
        synthesize(Source(image, allowed=square_hole(image.shape, 3, 3, 6)), image)
    assert synthesize(Source(image, allowed=square_hole(image.shape, 3, 3, 7)), image[:1, :2]).shape == (1, 2, 1)


def test_matches_draw_the_same_picture_at_twice_the_size():
    large = cv2.GaussianBlur(data.gravel()[:162, :150], (0, 0), 1)[..., None]
    small = cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)[..., None]
    matches = find_matches(Source(small), np.zeros((45, 61, 1), np.uint8), search=Search(unsearched=1))
    halved = cv2.resize(matches.render(large, zoom=2), (61, 45), interpolation=cv2.INTER_AREA)
    assert np.abs(halved - matches.render(small)[..., 0].astype(int)).mean() < 1.5
    with pytest.raises(ValueError, match="smaller"):
        matches.render(small, zoom=2)


def test_coherence_keeps_larger_pieces_whole():
    image = data.gravel()[:96, :96, None]

    def breaks(coherence):
        field = find_matches(Source(image), image, search=Search(halvings=1, reuse=1, coherence=coherence)).field
        return (np.diff(field[..., 0], axis=1) != 0).mean()

    assert breaks(3) < 0.8 * breaks(0)
