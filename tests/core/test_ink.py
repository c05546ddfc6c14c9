import pytest

from core_models.bounds import Bounds
from core_models.landscape.drawing.ink import draw_strokes
from core_models.landscape.drawing.marks import rasterize_figures
from core_models.landscape.scene import InkStroke


def level(y=50, width=24, wetness=0.5, darkness=0.35, left=20):
    return InkStroke(tuple((left + x, y, 1) for x in range(0, 200, 4)), width, wetness, darkness)


def tone(*strokes):
    return 1 - rasterize_figures(draw_strokes(strokes), Bounds(0, 0, 260, 100), 1).flat().mean(2)


def test_tone_varies_along_and_across_a_stroke_and_it_lifts():
    ink = tone(level())
    assert ink[43:47, 40:120].mean() > 1.3 * ink[54:58, 40:120].mean()
    assert ink[46:54, 30:50].mean() > 1.15 * ink[46:54, 130:150].mean()
    assert ink[:, 205].sum() < 0.4 * ink[:, 60].sum()


def test_a_dry_stroke_breaks_and_a_wet_one_bleeds():
    dry, damp, wet = (tone(level(wetness=wetness, darkness=0.9)) for wetness in (0, 0.5, 1))
    assert (dry[45:55, 60:150] < 0.15).mean() > 0.2 and wet[45:55, 60:150].min() > 0.4
    assert (wet > 0.02).sum() > 1.25 * (damp > 0.02).sum()


def test_wet_strokes_run_together():
    one, two = (tone(*[level(wetness=0.9)] * count)[46:54, 50:140].mean() for count in (1, 2))
    assert one < two < 1.3 * one


def test_a_moved_stroke_keeps_its_brushwork():
    assert draw_strokes([level()])[0].moved(7, 9).key == draw_strokes([level(y=59, left=27)])[0].key


@pytest.mark.parametrize("width", [1, 4, 60])
@pytest.mark.parametrize("wetness", [0.3, 1])
def test_a_click_leaves_a_dot(width, wetness):
    assert tone(InkStroke(()), InkStroke(((50, 50, 1),), width, wetness))[48:52, 48:52].max() > 0.15
