"""Tells the leaves in an area from its trunks, twigs and rock, and dabbed leaves from needles and outlined ones."""

import cv2
import numpy as np

from core_models.imaging.filters import disc, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.shapes import carried_on, depth_in, lengthened, soft, touches_of
from core_models.landscape.reading.parts import Part, resized, size_with_area

_FAINTEST = 0.4
"""On rock, a stroke of less optical density than this is the rock's own, and no moss dot or treetop."""


class Leaves:
    """Its planes are float32 (H, W), in 0-1 unless they say otherwise. The thresholds were chosen on four painters."""

    def __init__(self, image: np.ndarray, paper: np.ndarray, mask: np.ndarray, parts: np.ndarray, unit: float) -> None:
        # A solid crown shows no ground between its leaves, so its surroundings stand in.
        near = cv2.morphologyEx(wide_blur(image, 0.5 * unit), cv2.MORPH_CLOSE, disc(round(4 * unit)))
        near = wide_blur(near, unit).clip(0.02)
        around = carried_on(near, ~mask, 12 * unit) if not mask.all() else paper
        self.ground = near + ramp(1 - near.mean(2) / around.mean(2), 0.12, 0.3)[..., None] * (0.92 * around - near)
        """What the leaves were painted on, (H, W, 3)."""
        density = np.log(self.ground.mean(2) / image.mean(2).clip(0.02))
        inked = density[mask & (density > 0.15)]
        full = max(float(np.quantile(inked, 0.75)), 0.2) if inked.size else 0.2
        self.depth = depth = wide_blur(density, 0.5 * unit) / full
        """The ink's optical density, which is 1 in a full stroke."""
        self.grain = density - full * depth
        """And what is finer than that, about 0."""
        self.inside, self.unit, self.touches = ramp(depth_in(mask), 0, 2 * unit), unit, touches_of(depth, unit)
        self._weight, self._ink = depth.clip(0.01) ** 2, ramp(depth, 0.2, 0.6) * mask + np.float32(1e-4)
        of_touch, of_crown, strokes = self.of_touch, self.of_crown, ramp(depth, 0.25, 0.5)

        trunks, twigs = _woody(depth, unit)
        # Among leaves, edges face every way. Those of a limb or a rock's contour all face one way.
        across, along = _edges(depth, unit)
        # Needles may lie side by side, but they have many ends.
        every_way = np.maximum(along / across, 4.5 * along)
        # A narrow fir looks like a trunk, and may stay green in a grove. Chosen by itself, it is meant to turn.
        trunks *= 1 - ramp(float(np.average(trunks, weights=self._ink)), 0.4, 0.55) * ramp(every_way, 0.35, 0.5)
        trunks = np.maximum(trunks, _underfoot(mask, parts, unit))
        is_free = self.inside * ramp(every_way, 0.33, 0.5) * ((parts != Part.ROCK) | (full * depth > _FAINTEST))
        body, bustle = _opened(depth.clip(0), 1.85 * unit - 0.5), of_crown(along, 4)
        fineness = 1 - of_crown(body, 10) / of_crown(depth.clip(0.01), 10)
        merged = of_crown(_opened(ramp(depth, 0.25, 0.45) * (1 - trunks * ramp(every_way, 0.65, 0.45)), 3.5 * unit), 9)
        level = _level(depth.clip(0, 1), unit)
        level = np.maximum(of_crown(level, 14), 0.8 * of_crown(level, 6))
        undabbed = (fineness.clip(0) / 0.32) ** 2 + (merged / 0.42) ** 2 + (level.clip(0) / 0.2) ** 2
        # One tree is painted one way.
        undabbed = ramp(of_touch(np.maximum(undabbed, 1.6 * of_crown(ramp(undabbed, 0.9, 1), 16))), 0.9, 1)

        woody = np.maximum(trunks, twigs)
        leaf = of_touch(strokes * is_free * (1 - woody) * ramp(along / across, 0.33, 0.5))
        # A leaf is among leaves. One that is alone is a knot, a root or a crack in the rock.
        leaf = (
            ramp(leaf, 0.35, 0.5) * ramp(of_touch(of_crown(leaf, 9)), 0.25, 0.35) * ramp(of_touch(bustle), 0.035, 0.05)
        )
        self.dabs = leaf * (1 - undabbed) * ramp(woody, 0.9, 0.5) * ramp(of_touch(of_crown(trunks, 7)), 0.6, 0.45)
        """The touches that are one leaf each."""
        self.needles = ramp(of_touch(is_free * (1 - trunks)), 0.25, 0.45) * undabbed * strokes
        """All other foliage: needles, outlined leaves, level boughs, and wet strokes that have run together."""
        crowd = wide_blur(self.needles, 3.5 * unit)
        self.tufts = ramp(crowd, 0.08, 0.22) * ramp(bustle * (0.7 + merged + 1.3 * crowd), 0.055, 0.08)
        """Where those crowd."""
        self.tufts *= ramp(of_crown(every_way, 3), 0.42, 0.55) * ramp(of_crown(trunks, 3), 0.55, 0.3)
        self.masses = self.tufts * ramp(wide_blur(body, unit), 0.45, 0.8) * ramp(merged, 0.4, 0.55)
        """And where they leave no ground between them."""
        self.trunks = ramp(wide_blur(trunks, unit), 0.3, 0.6)

    def of_touch(self, values: np.ndarray) -> np.ndarray:
        """Return the mean over each touch of the brush."""
        sums, weights = (np.bincount(self.touches.ravel(), (each * self._weight).ravel()) for each in (values, 1))
        return (sums / weights.clip(1e-6)).astype(np.float32)[self.touches]

    def of_crown(self, values: np.ndarray, reach: float) -> np.ndarray:
        """Return the mean over the strokes within about so many units."""
        return wide_blur(values * self._ink, reach * self.unit) / wide_blur(self._ink, reach * self.unit)


def _opened(plane: np.ndarray, radius: float) -> np.ndarray:
    return cv2.morphologyEx(plane, cv2.MORPH_OPEN, disc(round(radius)))


def _edges(depth: np.ndarray, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the steepness of the ink, for each unit, across the strokes and along them."""
    smooth = wide_blur(depth, 0.75 * unit)
    x, y = (cv2.Sobel(smooth, -1, *way) * (unit / 8) for way in ((1, 0), (0, 1)))
    xx, yy, xy = (wide_blur(each, 2.5 * unit) for each in (x * x, y * y, x * y))
    spread = np.hypot(xx - yy, 2 * xy)
    return np.sqrt((xx + yy + spread) / 2 + 1e-9), np.sqrt((xx + yy - spread).clip(0) / 2)


def _woody(depth: np.ndarray, unit: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the trunks and contours, in 0-1: ink that runs on, is narrow, and does not lie level. And the twigs."""
    small = resized(depth.clip(0, 1), size_with_area(depth, depth.size / unit**2))
    runs = np.zeros_like(small)
    for blur, length, width, leans in ((0.5, 15, 6, range(-60, 61, 15)), (0.9, 27, 9, range(-20, 21, 10))):
        smooth = wide_blur(small, blur)
        for lean in leans:
            along = cv2.morphologyEx(smooth, cv2.MORPH_OPEN, _line(length, lean))
            runs = np.maximum(runs, cv2.morphologyEx(along, cv2.MORPH_TOPHAT, _line(width, lean + 90)))
    # The trunk of a far fir is hidden by level strokes, which make it seem one column.
    level, smooth = _level(small, 1), wide_blur(small, 0.5)
    twigs = np.zeros_like(small)
    for lean in range(-90, 90, 15):
        along = cv2.morphologyEx(smooth, cv2.MORPH_OPEN, _line(12, lean))
        twigs = np.maximum(twigs, cv2.morphologyEx(along, cv2.MORPH_TOPHAT, _line(3, lean + 90)))
    twigs = ramp(cv2.dilate(twigs, disc(1)), 0.25, 0.42) * ramp(wide_blur(small, 5), 0.6, 0.45)
    woody = np.maximum(
        ramp(runs, 0.18, 0.38) * ramp(level, 0.1, -0.1),
        cv2.morphologyEx(
            ramp(level, -0.45, -0.7) * ramp(cv2.dilate(smooth, disc(2)), 0.1, 0.3), cv2.MORPH_OPEN, _line(14, 0)
        ),
    )
    # Where boughs cross a trunk or its bark is scaly, it is known from the stretches above and below.
    upright = cv2.morphologyEx(cv2.dilate(woody, disc(1)), cv2.MORPH_OPEN, _line(6, 0))
    upright = cv2.morphologyEx(cv2.dilate(upright, np.ones((1, 3))), cv2.MORPH_CLOSE, _line(18, 0))
    # A broad one is dark from side to side, which a fir is not.
    broad = cv2.morphologyEx(ramp(wide_blur(small, 1.5), 0.3, 0.5), cv2.MORPH_OPEN, _line(24, 0))
    broad = cv2.morphologyEx(broad, cv2.MORPH_TOPHAT, _line(8, 90)) * ramp(level, 0.2, 0.05)
    woody = np.maximum.reduce([woody, upright * ramp(smooth, 0.2, 0.4), cv2.dilate(broad, disc(1))])
    # In the thick of a crown, what runs on is only leaves that touch, unless it leads out to a trunk.
    clear = ramp(wide_blur(ramp(small, 0.25, 0.5), 8), 0.68, 0.52)
    leads = cv2.dilate(cv2.morphologyEx(woody * clear, cv2.MORPH_OPEN, _line(12, 0)), np.ones((91, 7)))
    woody *= np.maximum(clear, leads)
    return resized(woody, depth.shape[::-1]), resized(twigs, depth.shape[::-1])


def _level(depth: np.ndarray, unit: float) -> np.ndarray:
    """From -1 where all strokes are upright to 1 where all lie level."""
    smooth = wide_blur(depth, 0.7 * unit)
    across, down = (wide_blur(cv2.Sobel(smooth, -1, *way) ** 2, 4 * unit) for way in ((1, 0), (0, 1)))
    return (down - across) / (down + across + 1e-6)


def _underfoot(mask: np.ndarray, parts: np.ndarray, unit: float) -> np.ndarray:
    """From 0 to 1 on what trees stand on, with its roots and moss: the rock at the bottom of the mask."""
    is_rock = parts == Part.ROCK
    below = lengthened(mask & (parts == Part.TREES), len(mask)) & is_rock
    ground = lengthened((below & ~lengthened(~is_rock[::-1], round(25 * unit))[::-1])[::-1], round(12 * unit))[::-1]
    return soft(ground, 2 * unit)


def _line(reach: int, lean: float) -> np.ndarray:
    """Return a kernel that is a line through its middle, so many degrees from upright."""
    x, y = (round(reach * each(np.radians(lean))) for each in (np.sin, np.cos))
    half = cv2.line(np.zeros((2 * reach + 1,) * 2, np.uint8), (reach, reach), (reach + x, reach + y), (1,))
    return np.maximum(half, half[::-1, ::-1])
