"""What is kept up to date piece by piece equals what would be made afresh."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from core_models.bounds import Bounds
from core_models.imaging import Picture
from desktop_app.documents.raster import Mask
from desktop_app.editors.pyramid import Pyramid
from desktop_app.snapshots.tiles import Tiles
from tests.pictures import noise

WHOLE = Bounds(0, 0, 2101, 301)
boxes = st.builds(
    lambda x, y, width, height: Bounds(x, y, x + width, y + height).clipped(WHOLE),
    *(st.integers(least, most) for least, most in ((0, 2100), (0, 300), (1, 400), (1, 400))),
)
SCAN = Picture(noise((301, 2101, 3), np.uint16), noise((301, 2101), np.uint16, 1))


@given(boxes)
def test_a_pyramid_redrawn_in_part(area):
    pyramid, pixels = Pyramid.of(SCAN), SCAN.pixels.copy()
    pixels[area.slices] = 9000
    changed = Picture(pixels, SCAN.alpha)
    pyramid.redraw(area, Picture(pixels[area.slices], SCAN.alpha[area.slices]))
    assert len(pyramid.levels) == 4
    assert all(map(np.array_equal, pyramid.levels, Pyramid.of(changed).levels))


@given(st.lists(st.tuples(boxes, st.integers(0, 1), st.booleans()), max_size=5))
def test_a_masks_tiles_and_levels(strokes):
    mask, taken = Mask(Tiles.of(noise((301, 2101)) == 0)), []
    for area, value, is_undone in strokes:
        taken.append((mask.tiles, mask.values.copy()))
        mask.write(area, np.ones((area.height, area.width), bool), value)
        if (edit := mask.end_stroke()) and is_undone:
            edit.undo()
            assert np.array_equal(mask.values, taken[-1][1])
    assert all(np.array_equal(tiles.dense(), values) for tiles, values in [*taken, (mask.tiles, mask.values)])
    assert np.array_equal(mask.levels[2], np.pad(mask.values, (0, 3)).reshape(76, 4, 526, 4).max((1, 3)))
