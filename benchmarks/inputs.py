"""Made from the samples, so that the benchmark needs no data."""

from pathlib import Path

import cv2
import numpy as np
import tifffile
from skimage import data

from core_models.catalog import asset
from core_models.landscape.label_maps import read_labels


def label_map(width: int, height: int) -> np.ndarray:
    return np.tile(read_labels(asset("samples", "autumn-shore.png")), (2, 7))[:height, :width].copy()


def portrait(width: int, height: int, seed: int = 0) -> np.ndarray:
    """16-bit grey, with grain."""
    grey = cv2.cvtColor(data.astronaut(), cv2.COLOR_RGB2GRAY) * np.uint16(240)
    scan = cv2.resize(grey, (width, height), interpolation=cv2.INTER_CUBIC)
    return scan + np.random.default_rng(seed).integers(1500, size=scan.shape, dtype=np.uint16)


def saved_scan(pixels: np.ndarray, path: Path) -> Path:
    tifffile.imwrite(path, pixels)
    return path


def dusty(scan: np.ndarray, specks: int) -> np.ndarray:
    """A copy with light and dark specks of up to a 400th of its width."""
    rng, scan = np.random.default_rng(0), scan.copy()
    for centre in rng.integers(scan.shape[::-1], size=(specks, 2)).tolist():
        axes = rng.integers(1, max(scan.shape[1] // 800, 2) + 1, 2).tolist()
        cv2.ellipse(scan, centre, axes, rng.uniform(0, 180), 0, 360, (int(rng.choice((3000, 62000))),), -1)
    return scan
