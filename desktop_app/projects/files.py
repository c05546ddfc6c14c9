"""Which layers and which JSON each workspace's snapshot becomes, and back. See docs/files.md."""

import base64
import re
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.hints import parse_hints
from core_models.colorize.rendering import ColorField
from core_models.colorize.settings import ColorSettings
from core_models.imaging import Metadata, Picture
from core_models.landscape.classes import PALETTE, Label
from core_models.landscape.label_maps import labels_of
from core_models.landscape.settings import SEEDS, STYLES, PaintSettings
from core_models.progress import Progress, no_progress
from core_models.repair.frame import Frame
from desktop_app.projects.openraster import Archive, Layer, read_archive, write_archive
from desktop_app.projects.snapshots import ColorizeSnapshot, LandscapeSnapshot, RepairSnapshot, Snapshot
from desktop_app.tiles import Tiles

_BINARY_METADATA = ("exif", "xmp", "iptc")
_Contents = tuple[list[Layer], dict[str, Picture], dict[str, Any]]


def write_project(snapshot: Snapshot, path: Path, progress: Progress = no_progress, quick: bool = False) -> None:
    """`quick` leaves out a layer that is slow to make and that only other programs need."""
    match snapshot:
        case ColorizeSnapshot():
            layers, extras, state = _colorize_contents(snapshot, progress, quick)
        case RepairSnapshot():
            layers, extras, state = _repair_contents(snapshot)
        case LandscapeSnapshot():
            layers, extras, state = _landscape_contents(snapshot)
    common = {"name": snapshot.name, "source_path": snapshot.source_path, "model": snapshot.model}
    write_archive(path, layers, extras, {"workspace": snapshot.task, **common, **state})


def read_project(path: Path) -> Snapshot:
    with read_archive(path) as archive:
        state = archive.state
        common = {key: None if state[key] is None else str(state[key]) for key in ("source_path", "model")}
        read = {"colorize": _read_colorize, "repair": _read_repair, "landscape": _read_landscape}[state["workspace"]]
        return read(archive, {"name": str(state["name"]), **common})


def _colorize_contents(snapshot: ColorizeSnapshot, progress: Progress, quick: bool) -> _Contents:
    settings, field = snapshot.settings, snapshot.field
    layers, extras = [Layer("source", snapshot.source, visible=quick or not field)], {}
    if field and not quick:
        layers.insert(0, Layer("colorized", snapshot.result(progress)))
    if field:
        extras["chroma"] = Picture(field.codes[..., 0], field.codes[..., 1])
    if settings.reference:
        extras["reference"] = settings.reference
    state = {
        "metadata": _metadata_state(snapshot.source),
        "hints": [hint._asdict() for hint in settings.hints],
        "saturation": settings.saturation,
        "warmth": settings.warmth,
        "result_by": field.model if field else None,
    }
    return layers, extras, state


def _read_colorize(archive: Archive, common: dict[str, Any]) -> Snapshot:
    state = archive.state
    source = _with_metadata(archive.picture("source"), state["metadata"])
    settings = ColorSettings(
        parse_hints(state["hints"], archive.name, source.size),
        _within(state["saturation"], 0, 2),
        _within(state["warmth"], -1, 1),
        archive.picture("reference") if archive.has("reference") else None,
    )
    field = None
    if state["result_by"]:
        codes = archive.picture("chroma").interleaved()
        _require(codes.dtype == np.uint16 and codes.shape[2:] == (2,))
        field = ColorField(codes, str(state["result_by"]))
    return ColorizeSnapshot(**common, source=source, settings=settings, field=field)


def _repair_contents(snapshot: RepairSnapshot) -> _Contents:
    layers = [
        Layer("mask", Picture(snapshot.mask.dense() * np.uint8(255)), visible=False),
        Layer("invented", Picture(snapshot.invented.dense() * np.uint8(255)), visible=False),
        Layer("repaired", snapshot.repaired),
        Layer("source", snapshot.source, visible=False),
    ]
    state = {
        "metadata": _metadata_state(snapshot.source),
        "repaired_metadata": _metadata_state(snapshot.repaired),
        "faces": snapshot.faces,
    }
    return layers, {}, state


def _read_repair(archive: Archive, common: dict[str, Any]) -> Snapshot:
    state = archive.state
    source = _with_metadata(archive.picture("source"), state["metadata"])
    repaired = _with_metadata(archive.picture("repaired"), state["repaired_metadata"])
    mask, invented = (archive.picture(layer).pixels[..., 0] > 127 for layer in ("mask", "invented"))
    _require(mask.shape == invented.shape == source.pixels.shape[:2] and source.pixels.shape == repaired.pixels.shape)
    far = 10 * max(source.size)
    faces = state["faces"] and [
        Frame(_within(x, -far, far), _within(y, -far, far), _within(side, 8, far), int(_within(turns, 0, 3)))
        for x, y, side, turns in (Frame(*face) for face in state["faces"])
    ]
    return RepairSnapshot(
        **common,
        source=source,
        repaired=repaired,
        mask=Tiles.of(mask),
        invented=Tiles.of(invented),
        faces=None if faces is None else tuple(faces),
    )


def _landscape_contents(snapshot: LandscapeSnapshot) -> _Contents:
    layers = [Layer("painting", snapshot.result(no_progress)), Layer("labels", Picture(PALETTE[snapshot.labels]))]
    state = {
        **asdict(snapshot.settings),
        "locked": sorted(snapshot.locked),
        "outdated": snapshot.outdated,
        "result_by": snapshot.painted_by,
    }
    return layers, {}, state


def _read_landscape(archive: Archive, common: dict[str, Any]) -> Snapshot:
    state = archive.state
    labels, painting = labels_of(archive.picture("labels"), archive.name), archive.picture("painting").srgb8()
    _require(painting.shape[:2] == labels.shape and state["style"] in STYLES)
    _require(re.fullmatch("#[0-9a-f]{6}", state["paper"]) is not None)
    left, top = (int(_within(offset, -(2**24), 2**24)) for offset in state["origin"])
    warm, cool = (int(_within(state[hue], -180, 180)) for hue in ("warm_hue", "cool_hue"))
    return LandscapeSnapshot(
        **common,
        labels=labels,
        settings=PaintSettings(
            int(_within(state["seed"], 0, SEEDS - 1)), state["style"], state["paper"], warm, cool, (left, top)
        ),
        painting=painting,
        outdated=state["outdated"] and Bounds(*map(int, state["outdated"])).clipped(Bounds.of(labels)),
        painted_by=str(state["result_by"]),
        locked=frozenset(int(Label(label)) for label in state["locked"]),
    )


def _metadata_state(picture: Picture) -> dict[str, Any]:
    """A PNG would round the ppi, so the metadata is kept apart as well."""
    state = asdict(picture.metadata)
    return state | {key: base64.b64encode(state[key]).decode() for key in _BINARY_METADATA}


def _with_metadata(picture: Picture, state: dict[str, Any]) -> Picture:
    exif, xmp, iptc = (base64.b64decode(state[key]) for key in _BINARY_METADATA)
    ppi = state["ppi"] and (float(state["ppi"][0]), float(state["ppi"][1]))
    return replace(
        picture, metadata=Metadata(ppi, exif, xmp, iptc, {key: str(text) for key, text in state["texts"].items()})
    )


def _within(value: float, low: float, high: float) -> float:
    _require(low <= value <= high)
    return value


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("the project contradicts itself")
