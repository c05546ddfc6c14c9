"""Label maps and paintings as pictures, to read and to write."""

from pathlib import Path

import cv2
import numpy as np

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging import Metadata, Picture, read_picture, write_picture
from core_models.imaging.picture import as_float
from core_models.imaging.profiles import SRGB
from core_models.imaging.reading import read_palette_indices
from core_models.imaging.xmp import GENERATED, marked
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.settings import MAX_MEGAPIXELS, MAX_SIDE, PRINT_PPI, canvas_fits

_NEAR = 40
_MOST_STRAYS = 0.12


def read_labels(path: Path, page: int = 0) -> np.ndarray:
    """As `labels_of`. An indexed image in a foreign palette, as segmentation tools save, is read by its indices."""
    picture = read_picture(path, page)
    check_canvas(path.name, *picture.size)
    indices = read_palette_indices(path, page)
    if indices is not None and indices.max() < len(Label) and _has_foreign_palette(picture, indices):
        return indices.copy()
    return labels_of(picture, path.name)


def check_canvas(name: str, width: int, height: int) -> None:
    if not canvas_fits(width, height):
        raise InputError(
            "{name} is too large for a canvas, whose limits are {side} pixels a side and {area} megapixels.",
            name=name,
            side=MAX_SIDE,
            area=MAX_MEGAPIXELS,
        )


def labels_of(picture: Picture, name: str) -> np.ndarray:
    """uint8 (H, W) from the palette's colours or from grey values 0-5. What is clear or plain white is cloud."""
    check_canvas(name, *picture.size)
    pixels = picture.pixels
    clear = np.zeros(pixels.shape[:2], bool) if picture.alpha is None else as_float(picture.alpha) < 0.5
    brightest = pixels[~clear].max(initial=0)
    is_black_on_clear = brightest == 0 and clear.any()
    if brightest < len(Label) and not is_black_on_clear:
        return np.where(clear, Label.CLOUD, pixels[..., 0]).astype(np.uint8)
    pixels = _painted_colors(picture)
    labels, distances = np.empty(clear.shape, np.uint8), np.empty(clear.shape, np.float32)
    for strip in Bounds.of(labels).strips():
        gaps = _palette_gaps(pixels[strip.slices])
        labels[strip.slices], distances[strip.slices] = gaps.argmin(2), gaps.min(2)
    labels[clear], distances[clear] = Label.CLOUD, 0
    strays = (distances > _NEAR).view(np.uint8)
    has_stray_area = strays.mean() > _MOST_STRAYS or cv2.erode(strays, np.ones((7, 7), np.uint8)).any()
    if has_stray_area or 0 < brightest < _NEAR / 2 or _is_shaded(pixels):
        raise InputError(
            "{name} is not a label map: it should hold flat areas of the six class colours, or grey values 0 to 5.",
            name=name,
        )
    return _without_fringes(labels, distances)


def _has_foreign_palette(picture: Picture, indices: np.ndarray) -> bool:
    """Half its colours belong to no class. A class's own colour would show that it was painted by ours, carelessly."""
    colors = picture.pixels.reshape(indices.size, -1)[np.unique(indices, return_index=True)[1]]
    gaps = _palette_gaps(colors[None])[0]
    has_class_color = (gaps[:, [Label.CLOUD, Label.ROCK, Label.WARM, Label.COOL]] < _NEAR / 4).any()
    return bool((gaps.min(1) > _NEAR).mean() >= 0.5 and not has_class_color)


def _palette_gaps(pixels: np.ndarray) -> np.ndarray:
    """From (H, W, C) integers to each one's distance from each class's colour, (H, W, 6), in 8-bit levels."""
    colors = 255 * as_float(pixels)[:, :, None]
    return np.linalg.norm(colors.clip(PALETTE.min()) - PALETTE, axis=3)  # Clipped, so that black is freehand.


def _painted_colors(picture: Picture) -> np.ndarray:
    """In a document with its own profile, the palette's numbers were either typed in as they are or converted."""
    if picture.profile in (None, SRGB):
        return picture.pixels
    readings = picture.pixels, picture.srgb8()
    return min(readings, key=lambda pixels: _palette_gaps(_sample(pixels)).min(2).mean())


def _sample(pixels: np.ndarray) -> np.ndarray:
    return pixels[:: 1 + len(pixels) // 256, :: 1 + pixels.shape[1] // 256]


def _is_shaded(pixels: np.ndarray) -> bool:
    """Three of the classes are near white, grey and black, so a grey photo or an ink painting is near the palette."""
    tones = as_float(_sample(pixels)).mean(2)
    counts = np.sort(np.bincount((tones * 32).astype(int).ravel()))
    return bool(counts[-8:].sum() < 0.8 * tones.size)


def _without_fringes(labels: np.ndarray, distances: np.ndarray) -> np.ndarray:
    """A soft edge between black and pale blue passes through grey. Give such pixels to the classes on either side."""
    if not distances.any():
        return labels
    solid = cv2.erode(labels, np.ones((3, 3), np.uint8)) == cv2.dilate(labels, np.ones((3, 3), np.uint8))
    # A paint program may have shifted each class's colour a little, all over.
    shifts = np.array(
        [np.median(distances[flat]) if (flat := solid & (labels == label)).any() else 0 for label in Label]
    )
    trusted = (distances <= _NEAR) & (solid | (distances < 2 + shifts[labels]))
    if not trusted.any():
        return labels
    _, nearest = cv2.distanceTransformWithLabels(
        (~trusted).view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    beside = (cv2.dilate((trusted & (labels == label)).view(np.uint8), np.ones((7, 7), np.uint8)) for label in Label)
    plausible = np.take_along_axis(np.dstack(list(beside)), labels[..., None], 2)[..., 0] > 0
    return np.where(plausible, labels, labels[trusted][nearest - 1])


def labels_over(labels: np.ndarray, area: Bounds) -> np.ndarray:
    """Past the canvas's edge the map runs straight on, so that the edge is painted like the middle."""
    rows = np.arange(area.top, area.bottom).clip(0, labels.shape[0] - 1)
    return labels[rows][:, np.arange(area.left, area.right).clip(0, labels.shape[1] - 1)]


def write_labels(labels: np.ndarray, as_values: bool, path: Path) -> None:
    """As grey values 0-5, or in the palette's colours."""
    metadata = marked(Metadata(), "labelled", "", None)
    write_picture(Picture(labels if as_values else PALETTE[labels], metadata=metadata), path)


def painting_picture(painting: np.ndarray, model: str, scale: int = 1) -> Picture:
    """Return uint8 RGB or RGBA, painted at `scale`, as it is exported. Every scale prints at the same size."""
    pixels, alpha = (painting, None) if painting.shape[2] == 3 else (painting[..., :3], painting[..., 3])
    return Picture(pixels, alpha, SRGB, marked(Metadata(ppi=(PRINT_PPI * scale,) * 2), "painted", model, GENERATED))


def trace_painting(picture: Picture, name: str) -> np.ndarray:
    """The label map of a real painting, by Algorithm 1."""
    from core_models.landscape.labelling import label_painting  # scikit-image takes long to import.

    check_canvas(name, *picture.size)
    return label_painting(picture.srgb())
