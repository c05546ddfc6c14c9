"""The last step of every reader: from samples as stored to an upright Picture."""

from dataclasses import replace

import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.picture import Metadata, Picture, quantise
from core_models.imaging.profiles import SRGB, fitting_profile, to_srgb

# For each orientation tag: swap the axes, then step through the rows and the columns this way.
_TURNS = {2: (0, 1, -1), 3: (0, -1, -1), 4: (0, -1, 1), 5: (1, 1, 1), 6: (1, 1, -1), 7: (1, -1, -1), 8: (1, -1, 1)}


def make_picture(
    samples: np.ndarray, colours: int, orientation: int, profile: bytes | None, metadata: Metadata
) -> Picture:
    """`samples` holds 1 (grey), 3 (RGB) or 4 (CMYK) `colours`, and then perhaps alpha."""
    swap, down, across = _TURNS.get(orientation, (0, 1, 1))
    samples = np.atleast_3d(samples)
    samples = (samples.swapaxes(0, 1) if swap else samples)[::down, ::across]
    if swap and metadata.ppi:
        metadata = replace(metadata, ppi=metadata.ppi[::-1])
    pixels = np.ascontiguousarray(samples[..., :colours])
    alpha = np.ascontiguousarray(samples[..., colours]) if samples.shape[2] > colours else None
    profile = fitting_profile(profile, colours)
    to_srgb(pixels[:1, :1], profile)  # A broken profile should fail now, where the file's name is known.
    if colours == 4:
        rgb = np.empty((*pixels.shape[:2], 3), pixels.dtype)
        for strip in Bounds.of(pixels).strips():
            rgb[strip.slices] = quantise(to_srgb(pixels[strip.slices], profile), pixels.dtype)
        pixels, profile = rgb, SRGB
    return Picture(pixels, alpha, profile, metadata)
