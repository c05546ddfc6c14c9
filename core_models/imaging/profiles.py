"""ICC colour management, at the image's own depth."""

import re
from functools import lru_cache

import imagecodecs
import numpy as np

_TAG_TABLE = 132
_SPACES = {1: b"GRAY", 3: b"RGB ", 4: b"CMYK"}


def undated(profile: bytes) -> bytes:
    """lcms stamps the time into a profile that it builds, so that no two would compare equal."""
    return profile[:24] + bytes.fromhex("07d0 0001 0001 0000 0000 0000") + profile[36:]


SRGB = undated(imagecodecs.cms_profile("srgb"))


def fitting_profile(profile: bytes | None, channels: int) -> bytes | None:
    """The profile if it describes such pixels. Viewers ignore one that does not, and so do we."""
    return profile if profile and profile[16:20] == _SPACES[channels] else None


def gamma_of(profile: bytes) -> float | None:
    """The exponent from stored values to light, if the profile's curve is a plain power as lcms writes it."""
    entry = re.search(rb"[kg]TRC(.{4})", profile[_TAG_TABLE:], re.DOTALL)
    curve = profile[int.from_bytes(entry[1]) :][:16] if entry else b""
    return int.from_bytes(curve[12:]) / 65536 if curve.startswith(b"para" + bytes(6)) else None


def display_exponent(profile: bytes | None, channels: int) -> float:
    """The power that gives a linear scan's values about sRGB's tones. Exactly 1 for gammas from 1.7 up."""
    shown = to_srgb(np.full((1, 1, channels), 64, np.uint8), profile).mean()
    exponent = float(np.log(shown.clip(0.01, 0.99)) / np.log(64 / 255))
    return exponent if exponent < 0.77 else 1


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
