"""What the paintings offer to a mountain: where their good rock is, and where a contour runs."""

from collections.abc import Sequence

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import blur, distance_to, wide_blur
from core_models.landscape.drawing.curves import ramp
from core_models.landscape.manners.washes import density_of, stains_of, tone_of
from core_models.landscape.painting.sheet import LUMA
from core_models.landscape.reading.parts import Part, land_of, resized

CELL = 8
"""Passages are looked for on a grid of this many canvas pixels."""
_STRANGER = 1.1
"""How unlike rock is for being from another painting."""
_AMPLE = 380_000, 220_000
"""So many pixels of good rock are ample for a scene, and so many are too few."""
_RULED = 70
"""Land that ends in an upright or level line this long has come to the edge of its painting."""


class Quarry:
    """Its planes are float32 over the palette's sheet."""

    def __init__(self, on_white: np.ndarray, parts: np.ndarray, paintings: Sequence[Bounds], is_mineral: bool) -> None:
        """`paintings` are their places on the sheet."""
        is_rock, land = parts == Part.ROCK, land_of(parts).astype(np.float32)
        unwanted = (parts >= Part.WRITING) | stains_of(on_white, is_rock, is_mineral) | _ruled(land)
        unwanted[[0, -1]] = unwanted[:, [0, -1]] = True
        # Often only a part of a hut is read as one.
        self.clearance = np.minimum(distance_to(unwanted) - 2, distance_to(parts == Part.THINGS) - 8).clip(0, 40)
        """How far it is to what must not be copied."""
        density, tone = blur(density_of(on_white), 1), tone_of(on_white)
        across, down = (cv2.Sobel(density, -1, *way) for way in ((1, 0), (0, 1)))
        tensor = [blur(each.sum(2), 1.5) for each in (across * across - down * down, 2 * across * down)]
        edges = np.sqrt(strength := np.hypot(*tensor)) * (self.clearance > 2)
        edges = np.tanh(edges / max(float(np.quantile(edges[is_rock][::5], 0.9)), 0.15))
        busy, trees = wide_blur(edges, 9), blur((parts == Part.TREES).astype(np.float32), 2)
        usual = max(float(np.median(tone[is_rock][::5])), 0.02)
        self.paint = blur(np.tanh(tone / (1.3 * usual)) * (self.clearance > 0), 1.5)
        """From 0 on bare paper to 1 in the darks."""
        self.land = blur(land * ramp(self.paint, 0.1, 0.4), 2)
        coolness = density[..., 2] - density[..., 0]
        self.body = self.land * (0.3 + 0.7 * ramp(coolness, 0.05, 0.35)) if is_mineral else self.land
        """What a crest may be made of. On a blue-green hill, a bare rim is a sliver of the hill behind."""
        self.hazards = 1.1 * trees + 0.35 * busy + 2.5 * (self.clearance < 1)
        """What it costs to cut here."""
        clutter = (
            0.6 * blur(edges, 3) / max(float(edges[is_rock].mean()), 0.1) + 0.5 * blur(self.paint, 2) + trees
        ) / 1.1
        self.sky = (ramp(clutter, 1, 0.2) * (0.75 + 0.25 * (1 - blur(land, 3))) * (self.clearance > 0)).astype(
            np.float32
        )
        """1 in the open, and most of that in mist or on a pale, plain slope. A true skyline has it above."""
        turning = [edges * each / (strength + np.float32(1e-9)) for each in tensor]
        self.edges = cv2.merge([edges, *turning])
        """The strength of lines and steps, and that times their normal at twice its angle."""
        self.density = blur(density, 2)
        hue = np.median((rock := self.density[is_rock][::5]) - (rock @ LUMA)[:, None], 0)
        self.hue = hue - hue @ LUMA
        """That of most of the rock, as a density."""
        bustle = (busy - busy[is_rock].mean()) / (busy[is_rock].std() + 0.02)
        vigor = bustle + (wide_blur(self.paint, 9) - self.paint[is_rock].mean()) / (self.paint[is_rock].std() + 0.02)
        worth = 1.1 * land + 0.9 * self.land - 1 - 2.8 * trees - 12 * (self.clearance < 3)
        worth -= 5.5 * _rippled(*turning)
        # Bridges, paths and streams are seldom read, but they lie by huts and groves.
        worth -= 0.5 * ramp(distance_to((parts == Part.THINGS) | (parts == Part.TREES)).clip(max=99), 30, 0)
        worth -= 8 * _built(on_white) + ramp(bustle, 1.1, 2.2)
        if is_mineral:  # Its own marks are cool, and dark ones on ochre are trunks and roofs.
            worth -= 14 * ramp(wide_blur(ramp(density @ LUMA, -0.35, -0.6) * ramp(coolness, 0.1, -0.05), 6), 0.05, 0.45)
            worth -= 2.5 * _flaked(on_white, is_rock)
        # A repeat is better than a mountain that is one tree, or bare paper.
        worth -= 3 * ramp(wide_blur(trees, 22), 0.6, 0.9) + 6.5 * ramp(wide_blur(self.land, 7), 0.5, 0.1)
        self.worth, self.vigor = in_cells(worth), in_cells(land * (vigor / 2).clip(-1.5, 0.6))
        """In cells: 1 for plain rock; and how much darker and busier it is than usual, in standard deviations."""
        self.scarcity = float(ramp((self.worth > 0).sum() * CELL**2, *_AMPLE))
        """From 0 to 1: how far hills must be cut from faces or made anew, and so lack the painter's own forms."""
        self.looks = _looks(self.density, busy, is_rock, paintings)
        """In cells: what tells one kind of rock from another, in standard deviations."""
        self.flimsiness = in_cells(1 - wide_blur(self.body, 6) + 0.8 * ramp(busy / busy[is_rock].mean(), 0.9, 0.4))
        """In cells: how ill it suits near land, which must be solid and have strokes."""
        self.oddness = ramp(
            np.linalg.norm((own := self.looks[..., :3]) - own[in_cells(is_rock) > 0].mean(0), axis=2), 0, 3
        )
        """In cells, from 0 to 1: how readily a second copy would be known."""
        self.cells = cv2.merge([in_cells(1 - self.sky), *(blur(in_cells(each), 0.8) for each in turning)])
        """In cells, what is not `sky`, and the last two of `edges`."""


def _looks(density: np.ndarray, busy: np.ndarray, is_rock: np.ndarray, paintings: Sequence[Bounds]) -> np.ndarray:
    """Return tone, coolness, busyness and the fineness of the strokes, and then a plane for each painting."""
    grey = density @ LUMA
    fineness = busy / (wide_blur(np.abs(grey - blur(grey, 4)), 12) + 0.02)
    looks = in_cells(np.dstack([wide_blur(grey, 12), wide_blur(density[..., 2] - density[..., 0], 12), busy, fineness]))
    homes = np.zeros((*looks.shape[:2], len(paintings)), np.float32)
    for number, place in enumerate(paintings):
        homes[..., number][place.cells(CELL, CELL).slices] = _STRANGER
    return np.dstack([looks / (looks[in_cells(is_rock) > 0].std(0) + 0.04), homes])


def in_cells(plane: np.ndarray) -> np.ndarray:
    return resized(plane.astype(np.float32), (plane.shape[1] // CELL, plane.shape[0] // CELL))


def around(image: np.ndarray, area: Bounds) -> np.ndarray:
    """Return an area of an image, with zeros where it overhangs."""
    part, shared = np.zeros((area.height, area.width, *image.shape[2:]), image.dtype), area.clipped(Bounds.of(image))
    if not shared.is_empty:
        part[shared.inside(area).slices] = image[shared.slices]
    return part


def grid_of(area: Bounds, scale: int = 1) -> np.ndarray:
    """Return the middles of an area's pixels at a scale, as complex64 canvas positions (H, W)."""
    across, down = ((np.arange(scale * area[k], scale * area[k + 2]) + 0.5) / scale - 0.5 for k in (0, 1))
    return np.add.outer((1j * down).astype(np.complex64), across.astype(np.float32))


def sampled(plane: np.ndarray, points: np.ndarray, method: int = cv2.INTER_LINEAR) -> np.ndarray:
    """Return an image's values at complex points (H, W). Those beyond its edge get the nearest."""
    across, down = points.real.astype(np.float32), points.imag.astype(np.float32)
    return cv2.remap(plane, across, down, method, borderMode=cv2.BORDER_REPLICATE)


def _rippled(upright: np.ndarray, slanting: np.ndarray) -> np.ndarray:
    """Return where the strokes lie level, in 0-1. That is water or a marsh, even if it was read as rock."""
    level = -wide_blur(upright, 9) - 0.6 * np.abs(wide_blur(slanting, 9))
    return ramp(level, 0.05, 0.2)


def _built(on_white: np.ndarray) -> np.ndarray:
    """Return where thin, level lines lie close, in 0-1: roofs, bridges and steps that the reading has missed."""
    grey = cv2.transform(on_white, LUMA[None])
    thin = cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((4, 1))) / blur(grey, 2).clip(0.1)
    level = cv2.morphologyEx(cv2.dilate(thin, np.ones((2, 1))), cv2.MORPH_OPEN, np.ones((1, 11)))
    return ramp(wide_blur(ramp(level, 0.12, 0.25), 5), 0.06, 0.2)


def _flaked(on_white: np.ndarray, is_rock: np.ndarray) -> np.ndarray:
    """Return where a mineral colour has come off in pale specks, in 0-1."""
    grey = cv2.transform(on_white, LUMA[None])
    specks = wide_blur((grey / cv2.medianBlur(grey, 5).clip(0.1) - 1).clip(0), 6)
    return ramp(specks / (np.median(specks[is_rock][::5]) + 0.005), 1.2, 2)


def _ruled(land: np.ndarray) -> np.ndarray:
    rim = cv2.morphologyEx(land, cv2.MORPH_GRADIENT, np.ones((4, 4)))
    lines = (cv2.morphologyEx(rim, cv2.MORPH_OPEN, np.ones(shape)) for shape in ((_RULED, 1), (1, 2 * _RULED)))
    return cv2.dilate(sum(lines, np.zeros_like(land)), np.ones((7, 7))) > 0
