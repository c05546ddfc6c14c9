"""Filling a hole with a few large pieces, cut where they agree (after Efros and Freeman 2001).

A vote of small patches keeps texture, but melts a drawing's contours. A piece keeps whole forms. Each is mirrored or
stretched, so that none is a plain copy.
"""

from typing import NamedTuple

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.filters import wide_blur
from core_models.progress import Progress, no_progress

_STRETCHES = ((-1, 1), (-1.2, 0.92), (0.85, 1.18), (1.2, 0.85), (-0.85, 0.88))
"""Across and down. A negative one mirrors."""
_SIDE, _LAID = 48, 0.4
"""The side of the window that is compared, in searched pixels, and the radius of the piece as a share of that."""
# The weights of a piece's error, chosen by eye. The guides come weighted.
_LINES, _HATCHING, _AVOIDED, _REUSED = 1.0, 4.0, 0.1, 0.8
_MOST_LIFT = 0.07
"""A dark piece is made no paler than by this share, or its bare paper would glow."""


class Cloth(NamedTuple):
    """What pieces are cut from, or laid on. All have one height and width."""

    image: np.ndarray
    """float32 (H, W, 3), near 1 where it is blank."""
    guides: np.ndarray
    """float32 (H, W, G): what else a piece should match."""
    usable: np.ndarray
    """Of a source, float32: 1 where it may be copied, down to 0 where it had better not, and -1 where it must not.
    Of a target, boolean: the known pixels that should go on through the hole."""


class _Bolt:
    """The source at one stretch, ready to be compared with any window by Fourier transforms."""

    def __init__(self, source: Cloth, stretch: tuple[float, float], step: float, shape: tuple[int, int]) -> None:
        from scipy.fft import rfft2  # It takes long to import.

        self.scale = np.divide(stretch, step)
        image, guides, usable = (self._shrunk(each) for each in source)
        lines, broad = _lines(image), np.dstack([wide_blur(hatching_of(image, 1), 5), guides])
        bad = cv2.dilate((usable < -1e-3).view(np.uint8), np.ones((_SIDE + 4,) * 2, np.uint8))
        self.penalty = np.where(bad, np.inf, 0).astype(np.float32)[_SIDE // 2 : -_SIDE // 2, _SIDE // 2 : -_SIDE // 2]
        planes = np.dstack([lines, lines**2, broad, (broad**2).sum(2), 1 - usable])
        self.spectra = rfft2(np.moveaxis(planes, 2, 0), shape)
        self.origin = np.array([source.image.shape[1] * (stretch[0] < 0), 0])
        self.rows, self.columns = np.indices(self.penalty.shape, np.float32)

    def _shrunk(self, image: np.ndarray) -> np.ndarray:
        across, down = np.abs(self.scale)
        return cv2.resize(
            image[:, :: int(np.sign(self.scale[0]))], None, fx=across, fy=down, interpolation=cv2.INTER_AREA
        )

    def discourage(self, place: np.ndarray, radius: float) -> None:
        """Make the windows about this place in the source dearer."""
        x, y = (place - self.origin) * self.scale - _SIDE / 2
        self.penalty += (1 - ((self.columns - x) ** 2 + (self.rows - y) ** 2) / radius**2).clip(0)


def quilt(
    source: Cloth,
    target: Cloth,
    hatching: np.ndarray,
    hole: np.ndarray,
    step: float,
    seed: int = 0,
    progress: Progress = no_progress,
) -> np.ndarray | None:
    """Return the target's image with the boolean hole filled, or None if no piece of the source may be used.

    The search sees one pixel for every `step`. Pieces are laid from the rim inwards, each where it goes on best with
    the lines around it, and take the broad colour of their place from the first three guides. `hatching` is what
    `hatching_of` should find in them.
    """
    from scipy.fft import irfft2, next_fast_len, rfft2

    shape = tuple(next_fast_len(round(1.21 * side / step) + 1, True) for side in source.usable.shape)
    if min(source.usable.shape) * 0.84 / step <= _SIDE + 1:
        return None
    bolts = [_Bolt(source, stretch, step, (shape[0], shape[1])) for stretch in _STRETCHES]
    side, rng = round(_SIDE * step), np.random.default_rng(seed)
    image, guides, usable, hatching, left = (_padded(each, side) for each in (*target, hatching, hole))
    inside = np.pad(np.ones_like(hole), side)
    left &= inside
    original, wanted, size = image.copy(), left.copy(), [round(each / step) for each in left.shape[::-1]]
    reach = np.hypot(*(np.indices((side, side)) - side / 2)) / side
    near = np.exp(-np.square(_shrunk(reach, [_SIDE] * 2) / _LAID))
    while left.any():
        progress(1 - left.sum() / wanted.sum())
        x, y = _next_place(left, size, rng)
        box = Bounds(0, 0, side, side).moved(x - side // 2, y - side // 2).slices
        missing, own = left[box], wanted[box]
        known = near * (cv2.erode(_shrunk(~missing & inside[box], [_SIDE] * 2), np.ones((3, 3))) > 0.99)
        known *= 0.3 + 0.7 * _shrunk(usable[box] | own, [_SIDE] * 2)
        new = near * _shrunk(own, [_SIDE] * 2)
        known, new, everywhere = _LINES * known / max(known.sum(), 1), new / max(new.sum(), 1e-6), near / near.sum()
        lines = _lines(_shrunk(np.where(missing[..., None], guides[box][..., :3], image[box]), [_SIDE] * 2))
        wishes = np.moveaxis(np.dstack([_shrunk(each[box], [_SIDE] * 2) for each in (hatching, guides)]), 2, 0)
        weights = 0.8 * new + 0.2 * everywhere
        kernels = np.array(
            [-2 * known * lines, 0.6 * known, *(-2 * weights * wishes), weights, _AVOIDED * new], np.float32
        )
        spectra = rfft2(kernels, shape).conj()
        errors = [irfft2(np.einsum("cij,cij->ij", each.spectra, spectra), shape) for each in bolts]
        busy = float((weights * wishes[:4] ** 2).sum())
        reuse = _REUSED * busy**2 / (busy + 0.002) + 5e-5  # Blank paper may be seen twice.
        found = [
            cv2.minMaxLoc(error[Bounds.of(each.penalty).slices] + reuse * each.penalty)
            for each, error in zip(bolts, errors, strict=True)
        ]
        best = int(np.argmin([each[0] if min(each[2]) >= 0 else np.inf for each in found]))
        bolt, corner = bolts[best], np.array(found[best][2])
        if not np.isfinite(bolt.penalty[corner[1], corner[0]]):
            return None
        for each in bolts:
            each.discourage(bolt.origin + (corner + _SIDE / 2) / bolt.scale, 0.7 * _SIDE)
        pitch = 1 / (bolt.scale * step)
        to_source = np.column_stack([np.diag(pitch), bolt.origin + corner / bolt.scale + pitch / 2 - 0.5])
        flags = cv2.INTER_LANCZOS4 | cv2.WARP_INVERSE_MAP
        piece = cv2.warpAffine(source.image, to_source, (side, side), None, flags, cv2.BORDER_REFLECT).clip(0.02)
        _lay(piece, image[box], guides[box][..., :3], missing, own, usable[box] & inside[box], reach, step)
    return np.where(wanted[..., None], image, original)[side:-side, side:-side]


def _next_place(left: np.ndarray, size: list[int], rng: np.random.Generator) -> tuple[int, int]:
    """Return a pixel still to fill, a little way in from the rim, where most is known."""
    small = _shrunk(left, size)
    worth = (1 - wide_blur(small, _SIDE / 4)) * wide_blur(small, _SIDE / 8) ** 2 * rng.uniform(0.8, 1, small.shape)
    worth = cv2.resize(worth.astype(np.float32), left.shape[::-1])
    x, y = cv2.minMaxLoc(worth, left.view(np.uint8))[3]
    return x, y


def _lay(
    piece: np.ndarray,
    image: np.ndarray,
    color: np.ndarray,
    missing: np.ndarray,
    hole: np.ndarray,
    usable: np.ndarray,
    reach: np.ndarray,
    step: float,
) -> None:
    """Lay a piece on `image`, and clear it from `missing`. Over earlier pieces, its edge runs where the two agree."""
    from skimage.segmentation import watershed

    # Its wash is brought to that of its neighbours, or where it has none to the guide. Strokes have no say.
    theirs = np.where(missing[..., None], color, image)
    ratio = np.log(wide_blur(theirs, step / 2).clip(0.02) / wide_blur(piece, step / 2))
    plain = np.exp(-np.square((np.abs(_lines(piece, step)) + np.abs(_lines(theirs, step))) / 0.06))
    trust = ((plain + 0.01) * np.where(missing, 0.03, 0.02 + (usable | hole))).astype(np.float32)[..., None]
    weighted = np.dstack([ratio * trust, trust])
    sums = wide_blur(weighted, 2.5 * step) + wide_blur(weighted, 10 * step) / 4
    gain = sums[..., :3] / sums[..., 3:]
    piece = piece * np.exp(gain - (gain.mean(2, keepdims=True) - _MOST_LIFT).clip(0))
    glow = wide_blur(piece.mean(2), step) / (1.12 * wide_blur(color.mean(2), 4 * step).clip(0.02))
    piece /= glow.clip(1)[..., None] ** 0.65
    tint = np.log(wide_blur(color, 2 * step).clip(0.02) / wide_blur(piece, 2 * step))  # Or it shows as a blot.
    piece *= np.exp(0.55 * (tint - tint.mean(2, keepdims=True)))
    difference = wide_blur(np.abs(piece - image).mean(2), step / 2) * (hole & ~missing)
    fresh = missing & (reach < _LAID)
    markers = np.where(fresh, 1, 2 * (missing | (reach > 0.48) | (_distance(~fresh) > 8 * step)))
    taken = (watershed(-difference, markers, mask=hole) == 1) | fresh
    share = np.where(
        fresh,
        1,
        wide_blur(
            (taken | missing & (reach < 0.48) | ~hole & (_distance(~taken) < 2 * step)).astype(np.float32), step / 2
        )
        * hole
        * ~missing,
    )
    image += share[..., None] * (piece - image)
    missing &= ~fresh


def _distance(mask: np.ndarray) -> np.ndarray:
    return cv2.distanceTransform(mask.view(np.uint8), cv2.DIST_L2, 3)


def _padded(array: np.ndarray, margin: int) -> np.ndarray:
    return np.pad(array, [(margin, margin)] * 2 + [(0, 0)] * (array.ndim - 2), "edge")


def _shrunk(image: np.ndarray, size: list[int]) -> np.ndarray:
    return cv2.resize(image.astype(np.float32), size, interpolation=cv2.INTER_AREA)


def _lines(image: np.ndarray, step: float = 1) -> np.ndarray:
    """The tone less its broad changes, which are mended as a piece is laid."""
    grey = image.mean(2)
    return wide_blur(grey, 0.6 * step) - wide_blur(grey, 6 * step)


def hatching_of(image: np.ndarray, step: float) -> np.ndarray:
    """Return (H, W, 4): how fast the tone changes in four directions, at the scale that the search sees."""
    down, across = np.gradient(wide_blur(image.mean(2), 0.5 * step) * np.float32(step * _HATCHING))
    return np.abs(np.dstack([across, down, (across + down) * 0.707, (across - down) * 0.707]))
