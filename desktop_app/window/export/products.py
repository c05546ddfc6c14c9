"""What a finished photo can be exported as. Each product is one function and one entry in PRODUCTS."""

import dataclasses
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta
from msgspec.structs import replace

from core_models.imaging import Metadata, Picture, write_picture
from core_models.imaging.metadata.caption import read_caption
from core_models.imaging.sharing import sharing_copy
from core_models.imaging.writing import FORMAT_SUFFIXES
from core_models.imaging.xmp import marked
from core_models.progress import Progress, part_of
from core_models.settings import tr_noop
from desktop_app.config.language import tr
from desktop_app.snapshots.photo import PhotoSnapshot, RenderCache
from desktop_app.snapshots.steps.step import Stage, Step
from desktop_app.widgets.dialogs import Kinds
from desktop_app.window.export.lettering import type_size, with_text_below
from desktop_app.window.saving import PICTURE_KINDS

_SIZES = ("1024 px", "1600 px", "2048 px", "4096 px", tr_noop("Full size"))


@dataclass(frozen=True)
class SharingSettings:
    longest: Annotated[Literal[1024, 1600, 2048, 4096, 0], Meta(title="Longer side", extra={"labels": _SIZES})] = 2048
    """A smaller photo is never enlarged, and 0 leaves any as it is."""
    quality: Annotated[int, Meta(ge=50, le=100, title="JPEG quality")] = 88
    prints_caption: Annotated[
        bool,
        Meta(
            title="Print the caption and credit below it",
            description="Most social networks and messengers delete a picture's metadata.",
        ),
    ] = False


@dataclass(frozen=True)
class Product:
    title: str
    description: str
    write: Callable[[SharingSettings, PhotoSnapshot, Path, Progress], object]
    ending: str = ""
    """The end of its file's name. Without one it is named for the steps."""
    suffix: str = ""
    """Without one it is a TIFF if the scan is, or else a PNG. Never a JPEG, which would change every pixel."""
    kinds: Kinds = dataclasses.field(default_factory=lambda: PICTURE_KINDS)
    is_shared: bool = False
    """SharingSettings apply to it."""

    def file_name(self, photo: PhotoSnapshot) -> str:
        is_tiff = photo.original and photo.original.suffix in (*FORMAT_SUFFIXES["tiff"], ".dng")
        return f"{photo.name}-{self.ending or photo.result_name}{self.suffix or ('.tif' if is_tiff else '.png')}"


def _write_archival(_: SharingSettings, photo: PhotoSnapshot, path: Path, progress: Progress) -> None:
    write_picture(photo.result(progress), path)


def _write_sharing_copy(settings: SharingSettings, photo: PhotoSnapshot, path: Path, progress: Progress) -> None:
    _write_shared(sharing_copy(photo.result(progress), settings.longest), path, settings)


def _write_comparison(settings: SharingSettings, photo: PhotoSnapshot, path: Path, progress: Progress) -> None:
    after = sharing_copy(photo.result(progress), settings.longest)
    before, size = sharing_copy(photo.framing.apply(photo.source), settings.longest), type_size(after.pixels) * 3 // 2
    left, right = with_text_below(before.pixels, tr("Before"), size), with_text_below(after.pixels, tr("After"), size)
    height = max(len(left), len(right))
    halves = [
        np.pad(half, ((0, height - len(half)), (0, gap), (0, 0)), constant_values=255)
        for half, gap in ((left, size // 2), (right, 0))
    ]
    _write_shared(dataclasses.replace(after, pixels=np.hstack(halves)), path, settings)


def _write_shared(picture: Picture, path: Path, settings: SharingSettings) -> None:
    if settings.prints_caption:
        caption = read_caption(picture.metadata)
        text = "\n".join(filter(None, [caption.text, " · ".join(filter(None, [caption.date, caption.credit]))]))
        picture = dataclasses.replace(picture, pixels=with_text_below(picture.pixels, text, type_size(picture.pixels)))
    write_picture(picture, path, settings.quality)


def _write_invented(_: SharingSettings, photo: PhotoSnapshot, path: Path, progress: Progress) -> None:
    made_by = " ".join(dict.fromkeys(step.made_by for step in photo.patches if step.made_by))
    metadata = marked(Metadata(photo.framing.apply(photo.source).metadata.ppi), "mapped", made_by, None)
    write_picture(Picture(_invented(photo) * np.uint8(255), metadata=metadata), path)


def _invented(photo: PhotoSnapshot) -> np.ndarray:
    """Return which pixels of the result hold any invented value, as bool (H, W)."""
    # Straightening mixes neighbours, some with negative weights, so the marks stand on grey and not on black.
    grey = np.full(photo.source.pixels.shape[:2], 2**15, np.uint16)
    marks = np.where(photo.invented.dense(), np.uint16(2**16 - 1), grey)
    return (photo.framing.apply(Picture(marks)).pixels != photo.framing.apply(Picture(grey)).pixels)[..., 0]


def _write_layers(_: SharingSettings, photo: PhotoSnapshot, path: Path, progress: Progress) -> None:
    from core_models.imaging.layers import Layer, write_layers  # psd-tools is slow to import.

    def rendered(is_wanted: Callable[[Step], bool]) -> Picture:
        return replace(photo, steps=tuple(filter(is_wanted, photo.steps)), cache=RenderCache()).result()

    stages = {step.stage for step in photo.shown_steps}
    result, layers = photo.result(part_of(progress, 0, 0.5)), [Layer(tr("Scan"), photo.framing.apply(photo.source))]
    if stages - {Stage.RETOUCH, Stage.GEOMETRY, Stage.COLOR}:
        layers.append(
            Layer(tr("Scan with its tones corrected"), rendered(lambda step: Stage.RETOUCH < step.stage < Stage.COLOR))
        )
    if photo.patches:
        repaired = rendered(lambda step: step.stage < Stage.COLOR)
        where = _invented(photo) | (repaired.pixels != layers[-1].picture.pixels).any(2)
        alpha = where * (
            repaired.pixels.dtype.type(np.iinfo(repaired.pixels.dtype).max)
            if repaired.alpha is None
            else repaired.alpha
        )
        layers.append(Layer(tr("Repairs"), Picture(repaired.pixels * where[..., None], alpha, repaired.profile)))
    if Stage.COLOR in stages:
        layers.append(Layer(tr("Colour"), result, is_color=True))
    write_layers(layers, result, path)


ARCHIVAL = Product(
    tr_noop("Archival derivative"),
    tr_noop("Full size and depth, with all of the scan's metadata, including any location."),
    _write_archival,
)
INVENTED = Product(
    tr_noop("Map of invented pixels"),
    tr_noop("White where a repair replaced the scan, and black elsewhere. It lines up with the archival derivative."),
    _write_invented,
    "invented",
    kinds={name: PICTURE_KINDS[name] for name in ("PNG", "TIFF")},
)
PRODUCTS = (
    ARCHIVAL,
    Product(
        tr_noop("Sharing copy"),
        tr_noop("A small sRGB picture, marked as altered. It keeps its caption and credit, and no location."),
        _write_sharing_copy,
        "shared",
        ".jpg",
        is_shared=True,
    ),
    Product(
        tr_noop("Before and after"),
        tr_noop("The scan and the result side by side, as a sharing copy."),
        _write_comparison,
        "before-after",
        ".jpg",
        is_shared=True,
    ),
    INVENTED,
    Product(
        tr_noop("Layers"),
        tr_noop("The scan, the repairs and the colour at full depth, as a PSD for Photoshop, GIMP or Krita."),
        _write_layers,
        "layers",
        ".psd",
        {"Photoshop": [".psd"]},
    ),
)
