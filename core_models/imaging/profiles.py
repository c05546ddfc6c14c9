"""ICC colour management, at the image's own depth."""

from functools import lru_cache

import imagecodecs
import numpy as np

_BUILT = imagecodecs.cms_profile("srgb")
# lcms stamps the time into the header, which would give the same result different bytes each run.
SRGB = _BUILT[:24] + bytes.fromhex("07d0 0001 0001 0000 0000 0000") + _BUILT[36:]
_SPACES = {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}


def fitting_profile(profile: bytes | None, channels: int) -> bytes | None:
    """The profile if it describes such pixels. Viewers ignore one that does not, and so do we."""
    return profile if profile and profile[16:20] == _SPACES[channels] else None


def to_srgb(pixels: np.ndarray, profile: bytes | None) -> np.ndarray:
    """Grey, RGB or CMYK integers (H, W, C) to float32 sRGB (H, W, 3) in 0-1."""
    channels, white = pixels.shape[2], int(np.iinfo(pixels.dtype).max)
    if profile and profile != SRGB:
        if channels == 1:
            return _grey_table(profile, white)[pixels[..., 0]]
        return _transform(pixels, profile)
    values = np.divide(pixels, white, dtype=np.float32)
    if channels == 4:
        return (1 - values[..., :3]) * (1 - values[..., 3:])
    return values.repeat(3 // channels, 2)


@lru_cache(4)
def _grey_table(profile: bytes, white: int) -> np.ndarray:
    levels = np.arange(white + 1, dtype=np.min_scalar_type(white))
    return _transform(levels.reshape(-1, 16), profile).reshape(-1, 3)[:, 1:2].repeat(3, 1)


def _transform(pixels: np.ndarray, profile: bytes) -> np.ndarray:
    converted = imagecodecs.cms_transform(
        np.ascontiguousarray(pixels),
        profile,
        SRGB,
        colorspace=profile[16:20].decode().strip().lower(),
        outcolorspace="rgb",
        outdtype=np.uint16,
        # The optimised path is off by up to 7% in the shadows of 16-bit files.
        flags=imagecodecs.CMS.FLAGS.NOOPTIMIZE,
    )
    return np.divide(converted, 65535, dtype=np.float32)
