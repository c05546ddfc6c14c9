import cv2
import numpy as np
import pytest

from core_models.imaging import Picture
from core_models.repair.edges.drawing import continue_edges

ROWS, COLUMNS = np.mgrid[:440, :520]
HOLE = np.hypot((COLUMNS - 260) / 110, (ROWS - 220) / 75) < 1
GRAIN = 6
SHIRTS = {
    "slanted": COLUMNS - 0.45 * ROWS > 150,
    "curved": np.hypot(COLUMNS - 620, ROWS - 160) < 380,
    "corner": (COLUMNS - 0.5 * ROWS > 130) & (COLUMNS + 0.4 * ROWS < 360),
    "band": np.abs(COLUMNS + 0.3 * ROWS - 320) < 14,
}


def scan(shirt):
    clean = cv2.GaussianBlur(np.where(shirt, 215.0, 50.0), (0, 0), 1.5)
    return clean, np.uint8(clean + np.random.default_rng(0).normal(0, GRAIN, clean.shape))


@pytest.mark.parametrize("name", SHIRTS)
def test_an_edge_crosses_a_wide_hole_sharp_and_in_its_place(repairer, name):
    clean, photo = scan(SHIRTS[name])
    repaired = repairer.repair(Picture(photo[..., None]), HOLE, []).pixels[..., 0]
    calm = cv2.GaussianBlur(repaired.astype(float), (0, 0), 1.5)
    near_edge = cv2.morphologyEx(SHIRTS[name].view(np.uint8), cv2.MORPH_GRADIENT, np.ones((13, 13))) > 0
    assert np.mean(np.abs(calm - clean)[HOLE & ~near_edge] > 20) < 0.005
    assert np.mean(((calm > 132) != SHIRTS[name])[HOLE & near_edge]) < 0.12
    assert (repaired - calm)[HOLE & ~near_edge].std() == pytest.approx(GRAIN, rel=0.3)


def test_a_coloured_edge_keeps_its_colours_and_what_the_hole_held_has_no_say(repairer):
    photo = np.where(SHIRTS["slanted"][..., None], np.uint8([230, 210, 150]), np.uint8([30, 50, 110]))
    repaired = repairer.repair(Picture(photo), HOLE, []).pixels
    assert np.quantile(np.abs(repaired.astype(int) - photo)[HOLE], 0.95) <= 2
    assert np.array_equal(repairer.repair(Picture(photo * ~HOLE[..., None]), HOLE, []).pixels, repaired)


def test_no_edge_is_drawn_in_grain_or_from_a_line_that_ends_in_the_hole():
    def drawn(shirt):
        edges = continue_edges(np.float32(scan(shirt)[1][..., None] / 255), HOLE, HOLE)
        return bool(edges and edges.cores.any())

    assert not drawn(np.zeros_like(HOLE))
    assert not drawn((np.abs(COLUMNS - 260) < 3) & (ROWS < 200))
    assert drawn(np.abs(COLUMNS - 260) < 3)
