"""Algorithm 1 of Lin, Chen and Ye: from a painting to its six-class label map."""

import cv2
import numpy as np
from skimage.segmentation import slic

from core_models.landscape.classes import Label

_WORKING_SIDE = 512
_SUPERPIXEL_SIDE = 16
_MAJORITY = 0.6
# The paper's text has lost the values below; these are ours.
_GREY_LEVELS = 16
_DETAILED_DISSIMILARITY = 1.1
_NEUTRAL_SATURATION = 0.22
_PIGMENT_SATURATION = 0.4


def on_white_paper(rgb: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Divide the colour of the paper out of float RGB. Return the result, about 1 where bare, and that colour."""
    pixels = rgb[::2, ::2].reshape(-1, 3)
    tones = pixels.mean(1)
    low, high = np.quantile(tones, (0.8, 0.97), method="nearest")
    paper = np.maximum(np.median(pixels[(tones >= low) & (tones <= high)], 0), 0.05)
    return rgb / paper, paper


def label_painting(rgb: np.ndarray) -> np.ndarray:
    """Float32 RGB in 0-1, of any size, to uint8 labels of that size."""
    height, width = rgb.shape[:2]
    scale = min(_WORKING_SIDE / min(height, width), 1)
    small = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    labels = _label(on_white_paper(small)[0].clip(0, 1))
    return cv2.resize(labels, (width, height), interpolation=cv2.INTER_NEAREST_EXACT)


def _label(rgb: np.ndarray) -> np.ndarray:
    tone = _cluster_by_tone(rgb)
    rock, vegetation = tone == 1, tone == 2
    pieces = slic(rgb, max(tone.size // _SUPERPIXEL_SIDE**2, 1), max_num_iter=4, start_label=0)
    sizes = np.bincount(pieces.ravel()).clip(1)

    def piece_mean(values: np.ndarray) -> np.ndarray:
        return (np.bincount(pieces.ravel(), values.ravel()) / sizes).astype(np.float32)[pieces]

    mean_colour = np.dstack([piece_mean(rgb[..., channel]) for channel in range(3)])
    hue, saturation, value = cv2.split(cv2.cvtColor(mean_colour, cv2.COLOR_RGB2HSV))
    textured = (piece_mean(vegetation) > _MAJORITY) & (piece_mean(_level_steps(rgb)) > _DETAILED_DISSIMILARITY)
    green_yellow_or_pink = ((hue > 40) & (hue < 150)) | (hue > 320) | (hue < 15)
    pale_foliage = (piece_mean(rock) > _MAJORITY) & green_yellow_or_pink & (saturation > _PIGMENT_SATURATION)
    detailed = (textured & vegetation) | (pale_foliage & (value > 0.5) & (rock | vegetation))

    pixel_hue = cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV)[..., 0]
    mostly_warm = piece_mean(detailed & ((pixel_hue < 70) | (pixel_hue > 310))) > piece_mean(detailed) / 2
    colour = np.where(mostly_warm, Label.WARM, Label.COOL)
    colour[(saturation < _NEUTRAL_SATURATION) | (value < 0.2)] = Label.NEUTRAL
    return np.select([detailed, vegetation, rock], [colour, Label.FREEHAND, Label.ROCK], Label.CLOUD).astype(np.uint8)


def _cluster_by_tone(rgb: np.ndarray) -> np.ndarray:
    """K-means on RGB: 0 for the lightest cluster, 2 for the darkest. A fixed start makes it repeatable."""

    def nearest(pixels: np.ndarray) -> np.ndarray:
        return (np.square(centres).sum(1) - 2 * pixels @ centres.T).argmin(-1)

    sample = rgb[::3, ::3].reshape(-1, 3)
    centres = np.linspace(np.ones(3), np.minimum(np.quantile(sample, 0.02, axis=0), 0.6), 3).astype(np.float32)
    for _ in range(12):
        members = nearest(sample)
        for cluster in np.unique(members):
            centres[cluster] = sample[members == cluster].mean(0)
    centres = centres[np.argsort(-centres.sum(1))]
    return nearest(rgb)


def _level_steps(rgb: np.ndarray) -> np.ndarray:
    """Grey-level steps to the next pixel. Their mean over a region is its co-occurrence dissimilarity."""
    levels = np.floor(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY) * (_GREY_LEVELS - 1e-3))
    across, down = np.diff(levels, axis=1, append=levels[:, -1:]), np.diff(levels, axis=0, append=levels[-1:])
    return (np.abs(across) + np.abs(down)) / 2
