"""Faded prints, negatives and scanner beds, made by formula from a picture whose truth is known."""

import cv2
import numpy as np

FADINGS = {
    "red": ((0.42, 0.2, 0.2), (0.95, 0.88, 0.8), (0.85, 1, 1.05)),
    "yellow": ((0.22, 0.2, 0.12), (0.93, 0.87, 0.62), (1, 1, 1.2)),
    "magenta": ((0.3, 0.14, 0.3), (0.95, 0.8, 0.88), (0.9, 1.15, 0.95)),
}
"""The black, the white and the gamma of each channel."""


def stored(tones, dtype):
    return (tones.clip(0, 1) * np.iinfo(dtype).max + 0.5).astype(dtype)


def faded(rgb, kind="red", dtype=np.uint8):
    black, white, gamma = map(np.array, FADINGS[kind])
    return stored(black + (white - black) * (rgb / 255) ** gamma, dtype)


def negative_of(pixels, dtype=np.uint16):
    """Film with a gamma near 0.6. Colour film has an orange mask, and a different contrast in each layer."""
    pixels = np.atleast_3d(pixels)
    mask, gamma = ((0.25, 0.6, 0.85), (0.55, 0.6, 0.68)) if pixels.shape[2] == 3 else (0.15, 0.62)
    density = mask + np.array(gamma) * np.log10(1 + (pixels / 255) ** 2.2 / 0.012)
    return stored(10 ** (-density / 2.2), dtype)


def scanner_bed(prints, lid, size=(850, 1170), border=0, noise=1.5, seed=0):
    """Lay (RGB picture, x, y, clockwise degrees) prints under an unevenly lit, dusty lid. Each casts a faint shadow."""
    rng, (width, height) = np.random.default_rng(seed), size
    bed = np.ones((height, width, 3), np.float32) * lid + np.linspace(-4, 3, width, dtype=np.float32)[:, None]
    for x, y in rng.integers(0, size, (30, 2)).tolist():
        cv2.circle(bed, (x, y), 1, (128, 128, 128), -1)
    for picture, x, y, tilt in prints:
        paper = cv2.copyMakeBorder(picture, *[border] * 4, cv2.BORDER_CONSTANT, value=(244, 243, 240))
        centre = np.subtract(paper.shape[1::-1], 1) / 2
        matrix = cv2.getRotationMatrix2D(centre.tolist(), -tilt, 1)
        matrix[:, 2] += np.subtract((x, y), 0.5) - centre
        cover = cv2.warpAffine(np.ones(paper.shape, np.float32), matrix, size)
        bed *= 1 - 0.3 * cv2.GaussianBlur(cover, (0, 0), 1.2)
        bed = bed * (1 - cover) + cv2.warpAffine(paper.astype(np.float32), matrix, size)
    return (bed + noise * rng.standard_normal(bed.shape, np.float32)).round().clip(0, 255).astype(np.uint8)
