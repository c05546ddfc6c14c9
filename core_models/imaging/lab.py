"""CIE Lab (D65) and sRGB, exactly. OpenCV's tables are off by more than a 16-bit scan's step."""

from functools import cache, lru_cache

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.imaging.picture import Picture, quantise
from core_models.imaging.profiles import SRGB, to_srgb

_TO_XYZ = np.array(
    [[0.4124564, 0.3575761, 0.1804375], [0.2126729, 0.7151522, 0.072175], [0.0193339, 0.119192, 0.9503041]]
)
_TO_XYZ /= _TO_XYZ.sum(1, keepdims=True)
_TO_RGB = np.linalg.inv(_TO_XYZ).tolist()
_LUMINANCE = _TO_XYZ[1].astype(np.float32)
_TO_LAB = np.array([[0, 116, 0, -16], [500, -500, 0, 0], [0, 200, -200, 0]], float)
_KNEE = 6 / 29
_TABLE_TOP = 2**17


def to_lab(srgb: np.ndarray) -> np.ndarray:
    """Float32 (H, W, 3) in 0-1 to L (0-100), a and b."""
    return cv2.transform(_root(cv2.transform(decode_srgb(srgb), _TO_XYZ)), _TO_LAB)


def from_lab(lab: np.ndarray) -> np.ndarray:
    """Float32 Lab (H, W, 3) to sRGB. A colour that sRGB cannot show keeps its lightness, and is mixed with grey."""
    return encode_srgb(cv2.merge(_linear_planes(*cv2.split(lab))).clip(0, 1))


def lightness_of(picture: Picture, area: Bounds) -> np.ndarray:
    """L alone, float32 (H, W). By table where it can be, as this runs over every pixel of a scan."""
    pixels = picture.pixels[area.slices]
    if pixels.shape[2] == 1:
        return _grey_lightness(picture.profile, pixels.dtype).take(pixels[..., 0])
    is_srgb = picture.profile in (None, SRGB)
    linear = _linear_levels(pixels.dtype).take(pixels) if is_srgb else decode_srgb(picture.srgb(area))
    return 116 * _root(cv2.transform(linear, _LUMINANCE[None])) - 16


def pixels_from_lab(lightness: np.ndarray, a: np.ndarray, b: np.ndarray, dtype: np.dtype) -> np.ndarray:
    """As `from_lab`, from three planes straight to integers."""
    table, planes = _srgb_levels(dtype), []
    for plane in _linear_planes(lightness, a, b):
        places = np.sqrt(np.abs(plane, out=plane), out=plane)
        places *= _TABLE_TOP
        planes.append(table.take(places.astype(np.intp), mode="clip"))
    return cv2.merge(planes)


def _linear_planes(lightness: np.ndarray, a: np.ndarray, b: np.ndarray) -> list[np.ndarray]:
    root = (lightness + 16) * (1 / 116)
    y = _cube(root).clip(0, 1)
    x_over, z_over = _cube(root + a * (1 / 500)) - y, _cube(root - b * (1 / 200)) - y
    tints = [per_x * x_over + per_z * z_over for per_x, _, per_z in _TO_RGB]
    highest, lowest = (pick(pick(tints[0], tints[1]), tints[2]) for pick in (np.maximum, np.minimum))
    excess = np.maximum(highest / (1 + 1e-7 - y), lowest / (-1e-7 - y))
    if excess.max() > 1:
        share = 1 / excess.clip(1)
        tints = [tint * share for tint in tints]
    return [y + tint for tint in tints]


def _root(xyz: np.ndarray) -> np.ndarray:
    above = np.maximum(xyz, _KNEE**3)
    return cv2.pow(above, 1 / 3) + (xyz - above) * (1 / (3 * _KNEE**2))


def _cube(root: np.ndarray) -> np.ndarray:
    above = root.clip(_KNEE, 9)
    return above * above * above + (root - above) * (3 * _KNEE**2)


def decode_srgb(srgb: np.ndarray) -> np.ndarray:
    return np.where(srgb <= 0.04045, srgb / 12.92, cv2.pow((srgb + 0.055) / 1.055, 2.4))


def encode_srgb(linear: np.ndarray) -> np.ndarray:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * cv2.pow(linear, 1 / 2.4) - 0.055)


def _every_grey(dtype: np.dtype) -> np.ndarray:
    return np.arange(np.iinfo(dtype).max + 1, dtype=dtype).reshape(-1, 16, 1)


@lru_cache(4)
def _grey_lightness(profile: bytes | None, dtype: np.dtype) -> np.ndarray:
    return to_lab(to_srgb(_every_grey(dtype), profile))[..., 0].flatten()


@cache
def _linear_levels(dtype: np.dtype) -> np.ndarray:
    return decode_srgb(to_srgb(_every_grey(dtype), None))[..., 0].flatten()


@cache
def _srgb_levels(dtype: np.dtype) -> np.ndarray:
    """By the square root of linear light, along which sRGB's steps are nearly even."""
    return quantise(encode_srgb(np.square((np.arange(_TABLE_TOP + 1)[None] + 0.5) / _TABLE_TOP))[0], dtype)
