"""From the network's coarse opinion of each patch to a part for each pixel."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from core_models import hub
from core_models.catalog import asset
from core_models.imaging.filters import disc
from core_models.landscape.reading.paper import paper_of
from core_models.landscape.reading.parts import Part, Reading, densest, land_of, resized, size_with_area
from core_models.progress import Progress, no_progress, part_of
from core_models.settings import tr_noop

if TYPE_CHECKING:
    from core_models.colorize.encoder import Encoder
    from core_models.landscape.reading.network import ReaderHead

ENCODER = replace(
    hub.DINOV2,
    failure=tr_noop(
        "Reading a painting needs the {repo} encoder ({megabytes} MB), and it could not be downloaded ({cause}). "
        "Connect and try again, or set HF_ENDPOINT to a mirror of Hugging Face."
    ),
)


@dataclass(frozen=True)
class _Tuning:
    """Chosen by eye on the training scrolls."""

    cell: int = 14
    """Edges are settled with this many pixels to the side of a patch."""
    writing: tuple[float, float] = (0.3, 0.5)
    """The odds at the edge of writing, and those that it must reach somewhere. Better to lose rock than copy a word."""
    contour: float = 0.65
    """The blur, in canvas pixels, at which a painting's lines stand out most."""
    smallest_canvas: int = 280
    """However bold its strokes, a picture is taken to be this many canvas pixels across."""


_TUNING = _Tuning()


def read_painting(rgb: np.ndarray, progress: Progress = no_progress, encoder_folder: Path | None = None) -> Reading:
    """Read uint8 sRGB (H, W, 3), on the CPU. Raise DownloadError if the encoder is absent and cannot be fetched."""
    from core_models.landscape.reading.network import patch_features, summary_of  # torch takes long to import.

    encoder, head = networks(hub.fetch(ENCODER, part_of(progress, 0, 0.2), encoder_folder))
    odds = head.parts(patch_features(encoder, rgb, progress=part_of(progress, 0.2, 0.9))).softmax(2).numpy()
    is_photograph = float(head.photograph(summary_of(encoder, rgb))) > 0
    parts = _settled(rgb, odds)
    return Reading(parts, zoom_of(rgb, parts), is_photograph)


@lru_cache(1)
def networks(encoder_folder: Path) -> "tuple[Encoder, ReaderHead]":
    from core_models.colorize.encoder import load_encoder
    from core_models.landscape.reading.network import ReaderHead
    from core_models.runtime.device import CPU, quickest_float
    from core_models.runtime.weights import load_weights

    head = load_weights(asset("weights", "landscape-reader.safetensors"), [ReaderHead], CPU)
    return load_encoder(encoder_folder / hub.WEIGHTS_FILE, CPU).to(quickest_float(CPU)), head


def _settled(rgb: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """Move the edges between parts to where the paint begins and ends. `odds` is (rows, columns, parts)."""
    from core_models.colorize.smoothing import fit_to_lightness

    cell = _TUNING.cell
    size = odds.shape[1] * cell, odds.shape[0] * cell
    small, odds = resized(rgb, size), resized(odds, size)
    paper = paper_of(small, odds.argmax(2))
    paint = np.abs(np.log((small + np.float32(8)) / (255 * paper + 8))).max(2)
    # Closed, the strokes of a crown or a rock are one patch of paint.
    paint = cv2.morphologyEx(cv2.GaussianBlur(paint, (0, 0), 0.8), cv2.MORPH_CLOSE, disc(2))
    guide = 60 * np.tanh(paint / 0.4)
    slope, offset = fit_to_lightness(guide, odds, cell)
    fitted = (odds + 3 * (slope * guide[..., None] + offset)) / 4
    fitted[..., Part.PAPER] += 0.25 * (1 - guide / 12).clip(-1, 1)
    fitted[..., Part.WRITING :] = -1
    parts = cv2.medianBlur(fitted.argmax(2).astype(np.uint8), 3)
    parts[_mount(odds[..., Part.MOUNT] > 0.5)] = Part.MOUNT
    if (painted := land_of(parts)).any():  # Bare islands in a mount are mount too.
        sheets = cv2.connectedComponents((parts != Part.MOUNT).astype(np.uint8))[1]
        parts[~np.isin(sheets, np.unique(sheets[painted]))] = Part.MOUNT
    parts[_writing(odds[..., Part.WRITING])] = Part.WRITING
    return cv2.resize(parts, rgb.shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT)


def _writing(odds: np.ndarray) -> np.ndarray:
    faint, sure = (odds > least for least in _TUNING.writing)
    pieces = cv2.connectedComponents(faint.astype(np.uint8))[1]
    return cv2.dilate(np.isin(pieces, np.unique(pieces[sure])).astype(np.uint8), disc(_TUNING.cell // 2)) > 0


def _mount(seen: np.ndarray) -> np.ndarray:
    """Keep what reaches the picture's edge, and carry a border on along all of its side."""
    pieces = cv2.connectedComponents(seen.astype(np.uint8))[1]
    mount = seen & np.isin(pieces, np.concatenate([pieces[[0, -1]].ravel(), pieces[:, [0, -1]].ravel()]))
    rows, columns = np.zeros(len(seen), bool), np.zeros(seen.shape[1], bool)
    for lines, shares in ((rows, mount.mean(1)), (columns, mount.mean(0))):
        lines[:] = shares > 0.65
        for rim in (slice(_TUNING.cell // 2), slice(-_TUNING.cell // 2, None)):  # A narrow one is seen only in spots.
            lines[rim] |= shares[rim].max() > shares.min() + 0.12
    return cv2.dilate((mount | rows[:, None] | columns).astype(np.uint8), disc(_TUNING.cell // 3)) > 0


def zoom_of(rgb: np.ndarray, parts: np.ndarray) -> float:
    """Estimate `Reading.zoom` from the width of the strokes in rock and trees."""
    largest = max(min(parts.shape) / _TUNING.smallest_canvas, 1)
    # Made small enough to measure, a whole handscroll would have lost its finer strokes.
    stretch = densest(land_of(parts), *(min(side, 2 * min(parts.shape)) for side in parts.shape[::-1]))
    rgb, parts = rgb[stretch.slices], parts[stretch.slices]
    size = size_with_area(rgb, min(parts.size, 1.5e6))
    grey = resized(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), size).astype(np.float32)
    where = resized(land_of(parts) * np.uint8(255), size) == 255
    if not where.any():
        return 1.0
    # A line's curvature falls away once the blur is as wide as the line. The grain of the paper is gone before.
    sigmas = np.array([0.8, 1.2, 1.8, 2.7, 4, 6])
    curved = (cv2.Laplacian(cv2.GaussianBlur(grey, (0, 0), sigma), -1)[where] for sigma in sigmas)
    strengths = np.array([np.quantile(each[::3], 0.98) for each in curved]).clip(1e-6) * sigmas**1.5
    weights = (strengths / strengths.max()) ** 8
    width = np.exp(np.average(np.log(sigmas), weights=weights)) * parts.shape[1] / size[0]
    return round(float(np.clip(width / _TUNING.contour, 1, largest)), 2)
