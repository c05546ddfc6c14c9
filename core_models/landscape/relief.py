"""The underpainting: a soft, seeded plan of light and shade for a flat label map.

A blob of rock says nothing of ridges or mist, and a small network cannot invent forms that large. This plan is drawn
by rule, at half size; the network, trained on the same plan measured on real paintings, does the brushwork.
"""

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.folds import make_folds
from core_models.landscape.noise import Noise
from core_models.landscape.trees import draw_far_growth, draw_leaves, draw_trunks

REACH = 56
"""In half-size pixels: no part of the plan depends on labels farther away."""
_RUN, _NEAR = 36, 34
# Each style's wash at a crag's foot, flank and crest: the tone that it adds, and the powers that tint red and blue.
_WASHES = {
    "ink": ((0, 1, 1), (0, 1, 1), (0.03, 1, 1)),
    "light-crimson": ((0.06, 0.67, 1.45), (0.05, 0.71, 1.35), (0.03, 0.96, 1.03)),
    "blue-green": ((0.1, 0.75, 1.5), (0.17, 1.3, 1.1), (0.22, 1.5, 0.78)),
}


def make_layout(shares: np.ndarray, area: Bounds, noise: Noise, style: str, wanted: Bounds) -> np.ndarray:
    """The classes' shares (H, W, 6) over `area` of the half-size canvas to the network's layout over `wanted`."""
    shares = _loosened(shares, area, noise)
    land = shares[..., Label.ROCK] + _wooded(shares)
    # Only the distances to crest and foot look far afield.
    near = wanted.grown(_NEAR).clipped(area)
    fields = (field[near.inside(area).slices] for field in (shares, _run_length(land), _run_length(land[::-1])[::-1]))
    return _plan(*fields, area=near, noise=noise, style=style)[wanted.inside(near).slices]


def _plan(
    shares: np.ndarray, below_crest: np.ndarray, above_foot: np.ndarray, *, area: Bounds, noise: Noise, style: str
) -> np.ndarray:
    rock, wooded = shares[..., Label.ROCK].copy(), _wooded(shares)
    land, canopy = rock + wooded, _blur(wooded, 1.5)
    # Mist takes the lower part of a tall mountain, and little of a low bank.
    mist_height = 2 + 0.6 * np.minimum(below_crest + above_foot, _RUN) * (1 + 0.35 * noise.smooth("mist", area, 28, 14))
    clear = _ease(_blur(np.where(land > 0.5, above_foot / mist_height, below_crest * 0).clip(0, 1), 0.8))

    folds = make_folds(noise, area, cv2.dilate(land, np.ones((9, 9), np.uint8)) > 0)
    inner = _ease(_blur(below_crest, 1) / 7 - 0.3)
    # Deep inside a mass, drifts of mist part one rank of crags from the next, whose crests stay sharp.
    drift = _ease(1.8 * noise.smooth("drifts", area, 60, 18) - 0.35) * _ease(below_crest / 18 - 0.7)
    clear *= 1 - _blur(drift * (0.35 + 0.5 * _ease(folds.depth / 14 + folds.cleft)), 0.7)
    outline = np.maximum(np.exp(-below_crest / 1.6), (2 * (1 - _blur(land, 1.2))).clip(0, 1))
    ridge = inner * np.exp(-np.square(folds.depth / 2.2)) * (0.75 + 0.45 * noise.smooth("pressure", area, 9))
    height = np.maximum(np.exp(-below_crest / 22), 0.8 * inner * np.exp(-folds.depth / 16))
    shade = 0.13 + 0.16 * np.exp(-below_crest / 14) + inner * (0.3 * folds.cleft + 0.04 * folds.weight)
    shade += 0.09 * folds.streaks + 0.07 * noise.rough("shade", area, 14)
    line = np.maximum(outline, ridge)
    depth, red, blue = (
        np.interp(height, (0.1, 0.4, 0.75), part).astype(np.float32) for part in zip(*_WASHES[style], strict=True)
    )
    # The ink runs wet and dry across a range, as from one loading of the brush to the next.
    ink = 0.76 + 0.27 * noise.smooth("ink", area, 46, 30)
    # A painter leaves the rock pale behind a tree, to set it off.
    clear *= 1 - 0.9 * _blur(wooded, 4).clip(0, 0.6)
    rock_tone = clear * (depth + ink * (shade.clip(0.02) + 0.33 * line))
    rock_brushwork = clear * (0.8 + 0.5 * _blur(line + inner * folds.cleft, 2))

    freehand, coloured = shares[..., Label.FREEHAND], shares[..., Label.WARM] + shares[..., Label.COOL]
    leaves = draw_leaves(noise, area, canopy, freehand)
    # A forest rises in ranks, dark at the crest and misty below, where a single crown is even.
    leaves *= 1 - 0.6 * _ease(12 * _blur(wooded, 7) - 11) * _ease(folds.depth / 26 + folds.cleft)
    trunks = draw_trunks(noise, area, canopy) * (1 - 0.75 * _ease(2.5 * leaves))
    growth = draw_far_growth(
        noise, area, rock * _ease(3 * clear - 2) * np.maximum(np.exp(-below_crest / 1.6), 0.7 * ridge)
    )
    tone = rock * rock_tone + 0.1 * wooded
    tone += (0.74 + 0.12 * freehand - 0.12 * coloured - tone).clip(0) * leaves
    tone += (0.75 - tone).clip(0) * np.maximum(trunks, 0.9 * growth) + 0.015 + 0.012 * noise.rough("paper", area, 24)
    brushwork = rock * rock_brushwork + 1.8 * wooded - 0.3 * freehand + 1.5 * trunks + 1.2 * growth

    grey = (1 - _blur(rock_tone, 1)).clip(0.05, 1)[..., None]
    wash = rock[..., None] * (grey ** np.dstack([red, blue]) - grey)
    wash += (0.05 * coloured * noise.smooth("pigment", area, 7))[..., None] * np.array([0.4, -1.6], np.float32)
    # In the training pairs, mist is cloud and a trunk stands on rock.
    shares[..., Label.ROCK] = np.maximum(
        rock * _ease(3 * clear), _ease(6 * _blur(trunks + growth + wooded, 1.5)) * (1 - wooded)
    )
    shares[..., Label.CLOUD] = 1 - shares[..., Label.ROCK] - wooded
    return np.dstack([shares, 2 * _blur(tone, 0.6), _blur(brushwork, 2) + 0.11, 5 * _blur(wash, 2)])


def _loosened(shares: np.ndarray, area: Bounds, noise: Noise) -> np.ndarray:
    """Nudge the edges about, as no hill is a clean curve and no tree a disc."""
    rows, columns = np.indices(shares.shape[:2], np.float32)
    leafy = _ease(3 * _blur(_wooded(shares), 2))
    across = 2 * noise.rough("sway", area, 14) + 3 * leafy * noise.smooth("twigs", area, 6, 2)
    down = 2 * noise.rough("lift", area, 12) + 2 * leafy * noise.smooth("tufts", area, 3)
    # Whole sixteenths add exactly, so that a tile samples just where the whole canvas would.
    x, y = columns + np.rint(16 * across) / 16, rows + np.rint(16 * down) / 16
    halves = (np.ascontiguousarray(half) for half in np.dsplit(shares, 2))
    return np.dstack([cv2.remap(half, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) for half in halves])


def _wooded(shares: np.ndarray) -> np.ndarray:
    return shares @ (np.arange(len(Label)) >= Label.FREEHAND).astype(np.float32)


def _run_length(land: np.ndarray) -> np.ndarray:
    """How far down each pixel is from the cloud above it, up to a limit. A slant counts, at a price."""
    run = np.where(land > 0.5, _RUN, 0).astype(np.float32)
    for row in range(1, len(run)):
        above = run[row - 1]
        slanted = np.minimum(above[:-2], above[2:]) + 0.7
        np.minimum(run[row], above + land[row], out=run[row])
        np.minimum(run[row, 1:-1], slanted + 1, out=run[row, 1:-1])
    return run


def _ease(values: np.ndarray) -> np.ndarray:
    values = values.clip(0, 1)
    return values * values * (3 - 2 * values)


def _blur(values: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(np.ascontiguousarray(values), (2 * int(2.5 * sigma + 0.5) + 1,) * 2, sigma)
