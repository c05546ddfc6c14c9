"""Finds the leaves in an area, and tells dabbed leaves from needles and outlined ones."""

import cv2
import numpy as np

from core_models.imaging.filters import disc, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.editing.shapes import carried_on, depth_in, grown, soft, touches_of
from core_models.landscape.reading import Part
from core_models.landscape.reading.close_up import CloseUp
from core_models.landscape.reading.parts import resized, size_with_area


class Leaves:
    """Its planes are float32 (H, W), in 0-1 unless they say otherwise. The thresholds were chosen on four painters."""

    def __init__(self, image: np.ndarray, paper: np.ndarray, mask: np.ndarray, seen: CloseUp, unit: float) -> None:
        size = mask.shape[::-1]
        trees, things, wood = (
            cv2.resize(each, size, interpolation=cv2.INTER_CUBIC)
            for each in (seen.odds[..., Part.TREES], seen.odds[..., Part.THINGS], seen.wood)
        )
        self.inside, self.unit = ramp(depth_in(mask), 0, 2 * unit), unit
        trees = wide_blur(trees, 2 * unit)
        # Where nothing is surely a tree, the selection is taken to mean reeds or blossom.
        trees = np.divide(trees, max(float(np.quantile(trees[mask], 0.97)), 0.2))
        crowns = ramp(trees - 0.35 * wood.clip(0), 0.26, 0.46) * ramp(things, 0.4, 0.2) * ramp(wood, 0.58, 0.38)
        crowns *= ramp(wide_blur(crowns, 6 * unit), 0.15, 0.3)  # What is alone is a knot or a moss dot.
        self.crowns = crowns * _without_scraps(crowns * mask > 0.15, unit)
        """Where the leaves are, to within a stroke or two."""
        # A solid crown shows no ground between its leaves, so its surroundings stand in.
        near = cv2.morphologyEx(wide_blur(image, 0.5 * unit), cv2.MORPH_CLOSE, disc(round(4 * unit)))
        near = wide_blur(near, unit).clip(0.02)
        around = carried_on(near, beside, 12 * unit) if (beside := ~mask | (trees < 0.4)).any() else paper
        self.ground = near + ramp(1 - near.mean(2) / around.mean(2), 0.06, 0.22)[..., None] * (0.95 * around - near)
        """What the leaves were painted on, (H, W, 3)."""
        density = np.log(self.ground.mean(2) / image.mean(2).clip(0.02))
        smooth = wide_blur(density, 0.5 * unit)
        self._ink = ramp(smooth, 0.05, 0.2) * self.crowns * mask + np.float32(1e-4)
        # A pale tree is measured against its own strokes, and not those of a black neighbour.
        self.full = (1.15 * np.sqrt(self.of_crown(smooth**2, 7))).clip(0.2)
        """The optical density of a full stroke round about."""
        self.depth = depth = smooth / self.full
        """The ink's density as a share of that."""
        self.grain = density - smooth
        """And what is finer than a stroke, about 0."""
        self.touches, self._weight = touches_of(depth, unit), depth.clip(0.01) ** 2
        self.strokes = ramp(self.of_touch(self.crowns), 0.35, 0.6) * ramp(soft(self.crowns > 0.3, 1.5 * unit), 0, 0.3)
        """The touches that are leaves. Each turns as a whole, unless it runs on far from the crown."""
        body = cv2.morphologyEx(depth.clip(0), cv2.MORPH_OPEN, disc(round(1.85 * unit - 0.5)))
        self.fine = ramp(1 - self.of_crown(body, 9) / self.of_crown(depth.clip(0.01), 9), 0.31, 0.43)
        """Where they are thin lines: needles, strands and outlines."""
        self.twigs = _twigs(depth, unit) * np.maximum(ramp(wood, 0, 0.2), ramp(trees, 0.9, 0.7))
        """Limbs, ripples and contours that are too slight for the close-up to tell from the leaves round them."""
        self.kinds = self.of_crown(resized(_kinds(seen.features, resized(self._ink, seen.wood.shape[::-1])), size), 4)
        """About 0, with unit spread. It is much the same all over one kind of tree."""

    def of_touch(self, values: np.ndarray) -> np.ndarray:
        """Return the mean over each touch of the brush."""
        sums, weights = (np.bincount(self.touches.ravel(), (each * self._weight).ravel()) for each in (values, 1))
        return (sums / weights.clip(1e-6)).astype(np.float32)[self.touches]

    def of_crown(self, values: np.ndarray, reach: float) -> np.ndarray:
        """Return the mean over the strokes within about so many units."""
        return wide_blur(values * self._ink, reach * self.unit) / wide_blur(self._ink, reach * self.unit)


def _without_scraps(crowns: np.ndarray, unit: float) -> np.ndarray:
    """Return 0 on small crowns that stand apart from far larger ones. In colour, they would be smudges."""
    pieces = cv2.connectedComponents(grown(crowns, 2 * unit).view(np.uint8))[1].astype(int)
    areas = np.bincount(pieces[crowns], minlength=pieces.max() + 1)
    return soft(~(areas < min(0.06 * areas.max(), (24 * unit) ** 2))[pieces] | (pieces == 0), unit)


def _twigs(depth: np.ndarray, unit: float) -> np.ndarray:
    """Return the ink that runs on and is narrow, in 0-1."""
    small = wide_blur(resized(depth.clip(0, 1), size_with_area(depth, depth.size / unit**2)), 0.5)
    runs = np.zeros_like(small)
    for lean in range(-90, 90, 12):
        along = cv2.morphologyEx(small, cv2.MORPH_OPEN, _line(12, lean))
        runs = np.maximum(runs, cv2.morphologyEx(along, cv2.MORPH_TOPHAT, _line(3, lean + 90)))
    # In the thick of a crown, what runs on is only leaves that touch.
    return resized(ramp(cv2.dilate(runs, disc(1)), 0.3, 0.48) * ramp(wide_blur(small, 5), 0.55, 0.4), depth.shape[::-1])


def _line(reach: int, lean: float) -> np.ndarray:
    """Return a kernel that is a line through its middle, so many degrees from upright."""
    x, y = (round(reach * each(np.radians(lean))) for each in (np.sin, np.cos))
    half = cv2.line(np.zeros((2 * reach + 1,) * 2, np.uint8), (reach, reach), (reach + x, reach + y), (1,))
    return np.maximum(half, half[::-1, ::-1])


def _kinds(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the features' first principal component, at unit spread."""
    shares = (weights / weights.sum()).ravel()
    rows = features.reshape(len(shares), -1)
    rows = rows - shares @ rows
    scores = rows @ np.linalg.eigh(rows.T * shares @ rows)[1][:, -1]
    # An eigenvector has either sign. With this one, undergrowth scores high, and gets ochre before rouge.
    scores /= np.copysign(np.sqrt(shares @ scores**2 + 1e-9), (shares * scores) @ np.arange(len(scores)))
    return scores.reshape(weights.shape).astype(np.float32)
