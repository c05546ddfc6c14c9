import cv2
import numpy as np
import pytest
from skimage import data

from core_models.repair.fill import smooth_fill
from core_models.repair.texture import add_texture


def with_hole(photo, radius=30):
    photo = np.atleast_3d(photo).astype(np.float32)
    rows, columns = np.ogrid[: photo.shape[0], : photo.shape[1]]
    hole = np.hypot(rows - photo.shape[0] / 2, columns - photo.shape[1] / 2) < radius
    return photo, hole, smooth_fill(photo, hole)


def band(image, sigma):
    return cv2.GaussianBlur(image, (0, 0), sigma / 2) - cv2.GaussianBlur(image, (0, 0), sigma)


@pytest.mark.parametrize("texture", [data.grass, data.gravel])
def test_a_wide_hole_is_as_rough_as_the_photo_at_every_size(texture):
    photo, hole, fill = with_hole(texture()[:240, :240] / 255)
    result = add_texture(fill, hole, ~hole, 0.25)
    assert (result[~hole] == photo[~hole]).all()
    for sigma in (1, 2, 4):
        assert band(result, sigma)[hole].std() == pytest.approx(band(photo, sigma)[~hole].std(), rel=0.25)


def test_a_twill_keeps_its_slant_and_its_shading():
    rows, columns = np.mgrid[:200, :200]
    cloth = 0.3 + rows / 600 + 0.08 * np.sin((rows + columns) * 0.7)
    photo, hole, fill = with_hole(cloth[..., None] * [1, 0.9, 0.7], 24)
    result = add_texture(fill, hole, ~hole, 0.5)
    assert np.abs(result - photo)[hole].mean() < 0.3 * np.abs(fill - photo)[hole].mean()


@pytest.mark.parametrize("on_face", [False, True])
def test_a_mesh_in_the_fill_gives_way_to_the_grain_of_the_film(on_face):
    photo, hole, fill = with_hole(np.random.default_rng(0).normal(0.5, 0.02, (200, 200)))
    mesh = np.cos(np.arange(200, dtype=np.float32) * np.pi / 4)[:, None, None] * hole[..., None]
    result = add_texture(fill + 0.05 * mesh, hole, ~hole, 0.125, on_face=on_face)
    assert abs(((result - 0.5) * mesh)[hole].mean()) < 0.003
    assert band(result, 1)[hole].std() == pytest.approx(band(photo, 1).std(), rel=0.2)


def test_with_nothing_to_copy_the_fill_stays():
    _, hole, fill = with_hole(data.gravel()[:40, :40] / 255, 22)
    assert (add_texture(fill, hole, ~hole, 1) == fill).all()
