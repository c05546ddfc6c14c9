import cv2
import numpy as np
import pytest
from PIL import Image

from core_models.catalog import asset
from core_models.errors import InputError
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.label_maps import read_labels, write_labels
from core_models.landscape.labelling import label_painting
from core_models.landscape.settings import PaintSettings
from tests.pictures import grey, hills, noise, portrait, saved

MAP = hills()


def test_algorithm_one_labels_a_constructed_painting():
    painting = np.full((192, 384, 3), 0.95, np.float32)
    leaves = (noise((96, 64, 1)) > 110).astype(np.float32)
    patches = [
        (0.6, 0.6, 0.6),
        (0.12, 0.12, 0.12),
        *(
            np.multiply(tint, 0.35 + 0.65 * leaves)
            for tint in ((0.27, 0.27, 0.27), (0.5, 0.15, 0.08), (0.08, 0.33, 0.24))
        ),
    ]
    for label, patch in enumerate(patches, 1):
        painting[96:, 64 * label : 64 * label + 64] = patch
    labels = label_painting(painting * np.float32([1, 0.93, 0.8]))
    found = [np.bincount(labels[104:184, 64 * label + 8 : 64 * label + 56].ravel()).argmax() for label in Label]
    assert found == list(Label)


@pytest.mark.parametrize("as_values", [False, True])
def test_label_maps_round_trip(tmp_path, as_values):
    write_labels(MAP, as_values, tmp_path / "a.png")
    assert np.array_equal(np.asarray(Image.open(tmp_path / "a.png")), MAP if as_values else PALETTE[MAP])
    assert np.array_equal(read_labels(tmp_path / "a.png"), MAP)


def test_indexed_deep_and_slightly_off_maps_are_read_exactly(tmp_path):
    indexed = Image.fromarray(5 - MAP)
    indexed.putpalette(PALETTE[::-1].tobytes())
    indexed.save(tmp_path / "indexed.png")
    saved(tmp_path / "deep.tif", PALETTE[MAP] * np.uint16(257))
    saved(tmp_path / "off.png", (PALETTE - np.uint8([9, 4, 12]))[MAP])
    saved(tmp_path / "layer.png", PALETTE[MAP] * (MAP > 0)[..., None], alpha=np.uint8(255 * (MAP > 0)))
    for path in tmp_path.iterdir():
        assert np.array_equal(read_labels(path), MAP), path.name


def test_soft_edges_and_jpeg_do_not_make_other_classes(tmp_path):
    labels = cv2.circle(np.zeros((96, 96), np.uint8), (48, 48), 30, Label.FREEHAND, -1)
    Image.fromarray(cv2.GaussianBlur(PALETTE[labels], (0, 0), 0.8)).save(tmp_path / "a.jpg", quality=85)
    found = read_labels(tmp_path / "a.jpg")
    assert set(np.unique(found)) == {Label.CLOUD, Label.FREEHAND}
    assert (found == labels).mean() > 0.98


def test_black_is_freehand_and_a_patch_of_no_class_is_refused(tmp_path):
    dab = np.uint8(MAP == Label.FREEHAND)
    for fields in ({"pixels": 255 - 255 * dab}, {"pixels": 0 * dab, "alpha": 255 * dab}):
        assert np.array_equal(read_labels(saved(tmp_path / "a.png", **fields)), Label.FREEHAND * dab)
    for pixels in (np.where(dab[..., None], np.uint8([0, 0, 255]), PALETTE[MAP]), MAP + 1):
        with pytest.raises(InputError, match="not a label map"):
            read_labels(saved(tmp_path / "a.png", pixels))


def test_photos_and_paintings_are_not_label_maps(tmp_path, landscaper):
    for pixels in (portrait(), grey(portrait()), landscaper.paint(MAP, PaintSettings(style="ink", paper="#ffffff"))):
        with pytest.raises(InputError, match=r"a\.png is not a label map"):
            read_labels(saved(tmp_path / "a.png", pixels))


def test_there_are_four_starter_maps_with_rock_cloud_and_trees():
    maps = [read_labels(path) for path in asset("samples").glob("*.png")]
    assert len(maps) >= 4
    assert all(len(np.unique(labels)) >= 4 for labels in maps)
