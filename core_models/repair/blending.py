"""Making a fill one with the scan around it. Images are float32 (H, W, C)."""

import cv2
import numpy as np

from core_models.repair.fill import smooth_fill

_SURROUND = 24
_FEWEST_SAMPLES = 64
_MOST_OCTAVES = 4
_ONE_TONE = 0.012


def join_at_edge(fill: np.ndarray, image: np.ndarray, hole: np.ndarray) -> np.ndarray:
    """Carry the fill's misfit at the hole's edge into the hole, so that no seam shows."""
    return fill if hole.all() else fill + smooth_fill(image - fill, hole)


def surround_of(target: np.ndarray, hole: np.ndarray) -> np.ndarray:
    """Sound pixels near those to be filled, less the hole's own rim."""
    near = cv2.dilate(target.view(np.uint8), np.ones((2 * _SURROUND + 1,) * 2, np.uint8))
    return near > cv2.dilate(hole.view(np.uint8), np.ones((3, 3), np.uint8))


def add_grain(
    fill: np.ndarray, target: np.ndarray, surround: np.ndarray, scale: float, rng: np.random.Generator
) -> np.ndarray:
    """Make up what the `target` lacks of the surround's grain, in each octave too fine for a network at `scale`."""
    octaves = min(round(-np.log2(scale)), _MOST_OCTAVES)
    if octaves < 1 or surround.sum() < _FEWEST_SAMPLES:
        return fill
    grey = fill.mean(2)
    grain = np.zeros_like(grey)
    for octave in range(octaves):
        noise = rng.standard_normal(grey.shape, np.float32)
        noise = _octave(noise, octave) if octave else noise
        # A low quantile sees the grain, which is everywhere, and not the edges, which are few.
        wanted, unit = (np.quantile(np.abs(_octave(image, octave)[surround]), 0.3) for image in (grey, noise))
        present = np.quantile(np.abs(_octave(grey + grain, octave)[target]), 0.3)
        grain += noise * np.sqrt(max(wanted**2 - present**2, 0)) / unit
    return fill + grain[..., None]


def keep_toning(fill: np.ndarray, image: np.ndarray, sound: np.ndarray) -> np.ndarray:
    """Where the print is grey or sepia, give each filled pixel the colour that the print has at that tone."""
    if image.shape[2] == 1 or not sound.any() or (toning := Toning(image, sound)).misfit > _ONE_TONE:
        return fill
    grey = fill.mean(2, keepdims=True)
    return grey + toning(grey)


def is_monochrome(image: np.ndarray, sound: np.ndarray) -> bool:
    """Return whether the `sound` pixels are those of a grey or toned print."""
    return image.shape[2] == 1 or (bool(sound.any()) and Toning(image, sound).misfit <= _ONE_TONE)


class Toning:
    """A cubic from tone to tint, fitted to the `sound` pixels, of which there must be some."""

    def __init__(self, image: np.ndarray, sound: np.ndarray) -> None:
        step = max(int(np.sqrt(np.count_nonzero(sound) / 16000)), 1)
        samples = image[::step, ::step][sound[::step, ::step]] if sound[::step, ::step].any() else image[sound]
        samples = samples[:: len(samples) // 4000 + 1].astype(float)
        tones = samples.mean(1)
        powers, tints = np.vander(tones, 4), samples - tones[:, None]
        self._curve, self._range = np.linalg.lstsq(powers, tints, rcond=1e-3)[0], (tones.min(), tones.max())
        self.misfit = float((tints - powers @ self._curve).std())

    def __call__(self, tones: np.ndarray) -> np.ndarray:
        """Map (H, W, 1) tones to float32 (H, W, C) tints."""
        return np.polyval(self._curve, tones.clip(*self._range)).astype(np.float32)


def _octave(image: np.ndarray, octave: int) -> np.ndarray:
    finer = cv2.GaussianBlur(image, (0, 0), 0.7 * 2 ** (octave - 1)) if octave else image
    return finer - cv2.GaussianBlur(image, (0, 0), 0.7 * 2**octave)
