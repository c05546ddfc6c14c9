"""CIE Lab (D65) and sRGB, exactly. OpenCV's tables are off by more than a 16-bit scan's step."""

import cv2
import numpy as np

_TO_XYZ = np.array(
    [[0.4124564, 0.3575761, 0.1804375], [0.2126729, 0.7151522, 0.072175], [0.0193339, 0.119192, 0.9503041]]
)
_TO_XYZ /= _TO_XYZ.sum(1, keepdims=True)
_TO_RGB = np.linalg.inv(_TO_XYZ)
_TO_LAB = np.array([[0, 116, 0, -16], [500, -500, 0, 0], [0, 200, -200, 0]], float)
_FROM_LAB = np.array([[1 / 116, 1 / 500, 0, 16 / 116], [1 / 116, 0, 0, 16 / 116], [1 / 116, 0, -1 / 200, 16 / 116]])
_KNEE = 6 / 29
_GAMUT_SLACK = 1e-5


def to_lab(srgb: np.ndarray) -> np.ndarray:
    """Float32 (H, W, 3) in 0-1 to L (0-100), a and b."""
    linear = np.where(srgb <= 0.04045, srgb / 12.92, cv2.pow((srgb + 0.055) / 1.055, 2.4))
    xyz = cv2.transform(linear, _TO_XYZ)
    return cv2.transform(np.where(xyz > _KNEE**3, cv2.pow(xyz, 1 / 3), xyz / (3 * _KNEE**2) + 4 / 29), _TO_LAB)


def from_lab(lab: np.ndarray) -> np.ndarray:
    """Float32 Lab (H, W, 3) to sRGB. A colour that sRGB cannot show keeps its lightness and hue, and loses chroma."""
    linear = _to_linear(lab)
    outside = _outside_gamut(linear)
    if outside.any():
        linear[outside] = _to_linear(_pulled_inside(lab[outside][None]))[0]
    linear = linear.clip(0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * cv2.pow(linear, 1 / 2.4) - 0.055)


def _to_linear(lab: np.ndarray) -> np.ndarray:
    root = cv2.transform(lab, _FROM_LAB)
    return cv2.transform(np.where(root > _KNEE, root * root * root, 3 * _KNEE**2 * (root - 4 / 29)), _TO_RGB)


def _outside_gamut(linear: np.ndarray) -> np.ndarray:
    return cv2.inRange(linear, np.full(3, -_GAMUT_SLACK), np.full(3, 1 + _GAMUT_SLACK)) == 0


def _pulled_inside(lab: np.ndarray) -> np.ndarray:
    """Bisect between grey and the colour."""
    step = lab * np.array([0, 1, 1], np.float32)
    inside = lab - step
    for _ in range(8):
        step /= 2
        inside += step * ~_outside_gamut(_to_linear(inside + step))[..., None]
    return inside
