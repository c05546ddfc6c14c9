"""A seal: carved from typed characters, or lifted from a picture of an impression."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

import cv2
import numpy as np
from msgspec import Meta

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.picture import Picture, as_float
from core_models.landscape.writing import fonts
from core_models.landscape.writing.imprint import Imprint, encode, mottle
from core_models.landscape.writing.inscription import visible_text
from core_models.landscape.writing.tracing import draw_discs, trace
from core_models.settings import tr_noop

MAX_CHARACTERS = 16
_CINNABAR = "#a53e30"
_CUT_LABELS = tr_noop("White on red"), tr_noop("Red on white")
_SHAPE_LABELS = tr_noop("Square"), tr_noop("Tall")


@dataclass(frozen=True)
class SealSettings:
    text: str = ""
    cut: Annotated[Literal["intaglio", "relief"], Meta(title="Carving", extra={"labels": _CUT_LABELS})] = "intaglio"
    """Intaglio is 白文, and relief 朱文."""
    shape: Annotated[Literal["square", "tall"], Meta(title="Shape", extra={"labels": _SHAPE_LABELS})] = "square"
    size: Annotated[int, Meta(ge=8, le=300, title="Seal size", extra={"unit": "px"})] = 24
    wear: Annotated[float, Meta(ge=0, le=1, title="Wear")] = 0.5
    font: str = ""
    """The path of a font file, such as a seal script's. When empty, an installed one is used."""
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Seal(Imprint):
    settings: SealSettings | None = None
    """None for an imported seal."""


def carve_seal(settings: SealSettings, x: float = 0, y: float = 0) -> Seal:
    """Carve and stamp a seal, centred on a point. Raise InputError if its text is empty, too long or in no font."""
    characters = [character for character in visible_text(settings.text) if not character.isspace()]
    if not 1 <= len(characters) <= MAX_CHARACTERS:
        raise InputError("A seal holds from 1 to {limit} characters.", limit=MAX_CHARACTERS)
    faces = fonts.choose_faces(characters, settings.font, fonts.FOR_CARVING)
    rng = np.random.default_rng(settings.seed)
    height = max(4 * settings.size, 384)
    width = height if settings.shape == "square" else round(height * 0.52)
    is_relief = settings.cut == "relief"

    lines = np.zeros((height, width), np.uint8)
    field = Bounds.of(lines).grown(-round(width * (0.105 if is_relief else 0.075)))
    cells = _cells(field, characters, settings.shape == "tall")
    if len(cells) == 2 and cells[0].left > cells[1].left:
        # Side by side they would read as the halves of one character, so a ruled line (界格) parts them.
        (right, left), gutter, rule = cells, round(0.055 * width), round(0.012 * width)
        cells = [right._replace(left=right.left + gutter), left._replace(right=left.right - gutter)]
        top, bottom = field.grown(3 * rule * is_relief)[1::2]
        lines[top:bottom, left.right - rule : left.right + rule] = 255
    for character, face, cell in zip(characters, faces, cells, strict=True):
        _carve(lines[cell.slices], face, character, is_relief, keep_shape=face.file == settings.font)
    stone = _block(lines.shape, width * 0.03)
    raised = np.maximum(lines / 255, stone - _block(lines.shape, width * 0.068)) if is_relief else stone - lines / 255
    coverage = _impression(raised.astype(np.float32), settings.wear, rng)
    return Seal(png=encode(coverage), color=_CINNABAR, x=x, y=y, height=settings.size, settings=settings)


def import_seal(picture: Picture, x: float = 0, y: float = 0, size: float = SealSettings.size) -> Seal:
    """Lift an impression off its paper, cropped. A red one keeps its colour, and a black one becomes cinnabar."""
    small = picture.shrunk(1600)
    rgb = small.srgb()
    if small.alpha is not None:
        rgb = 1 + (rgb - 1) * as_float(small.alpha)[..., None]
    # As a ratio, redness is the same in a photo's light and shade, and is nil in black writing beside the seal.
    redness = (rgb[..., 0] - rgb[..., 1]) / (rgb[..., 0] + 0.15)
    is_red = np.ptp(np.quantile(redness, [0.005, 0.999])) > 0.2
    amount = redness if is_red else 1 - rgb.mean(2)
    levels = cv2.normalize(amount, np.empty(0), 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
    inked = cv2.threshold(levels, 0, 1, cv2.THRESH_OTSU)[1]
    area = Bounds.around(cv2.medianBlur(inked, 3))
    paste, paper = inked > 0, inked == 0
    if area is None or not paper.any() or np.median(amount[paste]) - np.median(amount[paper]) < 0.12:
        raise InputError("No seal was found in this picture. Use a red or black impression on light paper.")
    low, high = np.median(amount[paper]), np.quantile(amount[paste], 0.75)
    area = area.grown(2).clipped(Bounds.of(amount))
    coverage = ((amount[area.slices] - low) / (high - low) * 1.15 - 0.15).clip(0, 1) * 0.94
    color = np.median(rgb[amount >= high], axis=0)
    name = "#" + bytes(np.rint(color * 255).astype(np.uint8)).hex() if is_red else _CINNABAR
    return Seal(png=encode(coverage), color=name, x=x, y=y, height=size)


def _cells(field: Bounds, characters: list[str], is_tall: bool) -> list[Bounds]:
    """Share the face among the characters: in columns from the right, or in rows from the left for Latin letters."""
    count = len(characters)
    is_latin = all(ord(character) < 0x2E80 for character in characters)
    groups = math.ceil(count / 4) if is_tall else math.ceil(math.sqrt(count))
    if is_latin:
        groups = math.ceil(count / (2 if is_tall and count > 3 else groups))
    cells = []
    for group in range(groups):
        # The shorter columns come first: in a name of three characters, the surname stands alone.
        members = (count + group) // groups
        for member in range(members):
            across, down = (group / groups, (group + 1) / groups), (member / members, (member + 1) / members)
            across, down = (down, across) if is_latin else ((1 - across[1], 1 - across[0]), down)
            (left, right), (top, bottom) = np.multiply(across, field.width), np.multiply(down, field.height)
            cells.append(Bounds(round(left), round(top), round(right), round(bottom)).moved(field.left, field.top))
    return cells


def _carve(cell: np.ndarray, face: fonts.Face, character: str, is_relief: bool, keep_shape: bool) -> None:
    """Fill a cell with one character, its lines of one width and evenly spaced, as on a Han seal."""
    from scipy.ndimage import gaussian_filter1d  # It would slow the window's launch.

    size = np.array(cell.shape[::-1])
    gap = max(round(size.min() * 0.04), 1)
    strokes = () if keep_shape else trace(face, character)
    if not strokes:
        cell[gap:-gap, gap:-gap] = cv2.resize(fonts.glyph(face, character), tuple(size - 2 * gap))
        return
    points = np.concatenate(strokes)
    spacing = np.sqrt(size.prod()) / max(len(points) / fonts.EM, 3)
    radius = min(spacing * (0.13 if is_relief else 0.2), size.min() * (0.035 if is_relief else 0.095))
    bins = np.linspace(points.min(0) - 1e-3, points.max(0) + 1e-3, 49)
    shares = []
    for axis in range(2):
        crowding = gaussian_filter1d(np.histogram(points[:, axis], bins[:, axis])[0].astype(float), 4)
        share = np.append(0, np.cumsum(crowding + 0.35 * crowding.mean()))
        # A character of one line, such as 一, stays a line.
        shares.append(0.5 + (share / share[-1] - 0.5) * (1 if np.ptp(points[:, axis]) > 0.2 else 0.02))
    for stroke in strokes:
        dense = cv2.resize(stroke, (2, 4 * len(stroke)))
        spread = np.stack([np.interp(dense[:, axis], bins[:, axis], shares[axis]) for axis in range(2)], 1)
        inset = gap + radius
        draw_discs(cell, np.column_stack([inset + spread * (size - 2 * inset), np.full(len(spread), radius)]))


def _block(shape: tuple[int, ...], inset: float) -> np.ndarray:
    """Return a rectangle with rounded corners, as float coverage."""
    rounding = shape[1] * 0.08
    y, x = (np.abs(np.arange(side) + 0.5 - side / 2) - (side / 2 - inset - rounding) for side in shape)
    return (rounding - np.hypot(x.clip(0), y.clip(0)[:, None])).clip(0, 1)


def _impression(raised: np.ndarray, wear: float, rng: np.random.Generator) -> np.ndarray:
    """Return what the raised parts of a chipped stone leave, under an uneven hand and a fibrous paste."""
    shape, unit = raised.shape, len(raised) / 100
    rows, columns = np.indices(shape, np.float32)
    sway = [unit * 0.75 * mottle(rng, shape, 22 * unit) for _ in range(2)]
    soft = cv2.GaussianBlur(cv2.remap(raised, columns + sway[0], rows + sway[1], cv2.INTER_LINEAR), (0, 0), 0.9 * unit)
    rim = 1 - cv2.GaussianBlur(_block(shape, 7 * unit), (0, 0), 2 * unit)
    chips = (mottle(rng, shape, 8 * unit) + 0.4 * mottle(rng, shape, 2.5 * unit) - 2.6 + wear * (0.5 + 2 * rim)).clip(0)
    edge = 0.46 + (0.03 + 0.07 * wear) * (mottle(rng, shape, 5 * unit) + 0.6 * mottle(rng, shape, 1.3 * unit))
    body = ((soft - edge - chips * min(3 * wear, 1.2)) * 7 + 0.5).clip(0, 1) * (soft > 0.05)
    pressure = mottle(rng, shape, 38 * unit)
    starved = (mottle(rng, shape, 0.9 * unit) - 0.6 * pressure - 1.6 + 1.1 * wear).clip(0, 1)
    return body * (0.85 + 0.06 * pressure + 0.05 * mottle(rng, shape, 2 * unit)) * (1 - 0.7 * starved)
