"""For each earlier format, a function from its JSON to that of the next one. Arrays may be given as they are."""

import os
import re
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import asdict

from core_models.imaging import Picture, decode_picture
from core_models.landscape.label_maps import labels_of
from desktop_app.projects.openraster import ArchiveReader
from desktop_app.snapshots.snapshot import Original
from desktop_app.snapshots.steps.repair import RepairStep
from desktop_app.snapshots.tiles import Tiles

State = dict[str, Any]


def _from_format_1(old: State, archive: ArchiveReader) -> State:
    """Format 1 had a kind of project for each workspace, and held the scan's path."""
    task, scan = old["workspace"], Path(old["source_path"] or "")
    convert = {"colorize": _colorize_1, "repair": _repair_1, "landscape": _landscape_1}[task]
    return convert(old, lambda layer: decode_picture(archive.read(f"data/{layer}.png"), archive.name), archive) | {
        "name": old["name"],
        "original": asdict(Original.of(scan)) if os.path.isfile(scan) and os.access(scan, os.R_OK) else None,  # noqa: PTH113
        "models": {task: old["model"]} if old["model"] else {},
    }


def _colorize_1(old: State, layer: Callable[[str], Picture], archive: ArchiveReader) -> State:
    settings = {
        "hints": [(hint["x"], hint["y"], hint["color"]) for hint in old["hints"]],
        "saturation": old["saturation"],
        "warmth": old["warmth"],
        "reference": {"pixels": layer("reference").pixels} if archive.has("data/reference.png") else None,
    }
    field = {"codes": layer("chroma").interleaved(), "model": old["result_by"]} if old["result_by"] else None
    step = {
        "kind": "color",
        "settings": settings,
        "field": field,
        "is_pending": not field,
        "made_by": old["result_by"] or "",
    }
    return {"kind": "photo", "source": _source_1(layer("source"), old), "steps": [step]}


def _repair_1(old: State, layer: Callable[[str], Picture], archive: ArchiveReader) -> State:
    """All repairs were baked into one layer, and so become one step."""
    source, repaired = layer("source"), layer("repaired").pixels
    invented = Tiles.of((layer("invented").pixels[..., 0] > 127) | (repaired != source.pixels).any(2))
    earlier, marks = (
        re.findall(r"repaired with (.+?) by Danqing", b64decode(old[key]["xmp"]).decode(errors="replace"))
        for key in ("metadata", "repaired_metadata")
    )
    steps = []
    if invented.held:
        patch = RepairStep(mask=invented).with_patch_from(repaired).patch
        made_by = " and ".join(dict.fromkeys(marks[len(earlier) :] or marks[-1:] or ["repair-rn"]))
        steps.append({"kind": "repair", "mask": invented, "patch": patch, "made_by": made_by, "is_pending": False})
    faces = old["faces"] and [{"x": x, "y": y, "side": side} for x, y, side in old["faces"]]
    mask = Tiles.of(layer("mask").pixels[..., 0] > 127)
    return {"kind": "photo", "source": _source_1(source, old), "steps": steps, "mask": mask, "faces": faces}


def _source_1(source: Picture, old: State) -> State:
    return {"pixels": source.pixels, "alpha": source.alpha, "profile": source.profile, "metadata": old["metadata"]}


def _landscape_1(old: State, layer: Callable[[str], Picture], archive: ArchiveReader) -> State:
    labels = labels_of(layer("labels"), archive.name)
    settings = {key: old[key] for key in ("seed", "style", "paper", "warm_hue", "cool_hue", "origin")}
    height, width = labels.shape
    return {
        "kind": "landscape",
        "scene": {"width": width, "height": height, "settings": settings, "layers": [{"labels": labels}]},
        "painting": layer("painting").srgb8(),
        "outdated": old["outdated"] and (0, 0, width, height),
        "painted_by": old["result_by"],
        "is_format_1": not old["outdated"],
        "locked": old["locked"],
    }


def _from_format_2(old: State, archive: ArchiveReader) -> State:
    """A mass may say only that it was varied, and not in which turn."""
    for layer in old["scene"].get("layers", ()) if "scene" in old else ():
        for mass in layer.get("masses", ()):
            mass.setdefault("varied", int(mass.pop("is_varied", False)))
    return old


MIGRATIONS: dict[int, Callable[[State, ArchiveReader], State]] = {1: _from_format_1, 2: _from_format_2}
