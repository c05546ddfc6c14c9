"""Exports of the painting and of its label map."""

from functools import partial
from pathlib import Path

from core_models.imaging import write_picture
from core_models.imaging.writing import FORMAT_SUFFIXES
from core_models.landscape.label_maps import write_labels
from core_models.progress import Progress
from desktop_app.config.language import tr
from desktop_app.snapshots.landscape import LandscapeSnapshot, PrintOptions, flat_labels
from desktop_app.snapshots.snapshot import Snapshot
from desktop_app.workspaces.workspace import FileAccess


def export_painting(files: FileAccess, work: LandscapeSnapshot, options: PrintOptions) -> None:
    name = f"{work.name}-{work.result_name}" + f"-{options.scale}x" * (options.scale > 1)
    if options.layers:
        files.export(work.printed(options), f"{name}.psd", _write_layers, {"Photoshop": [".psd"]})
        return
    formats = ("PNG", "TIFF", "JPEG", "WebP") if options.paper else ("PNG", "TIFF", "WebP")  # JPEG cannot be clear.
    files.export(
        work.printed(options), f"{name}.png", write_result, {each: FORMAT_SUFFIXES[each.lower()] for each in formats}
    )


def export_labels(files: FileAccess, work: LandscapeSnapshot, as_values: bool) -> None:
    write, kinds = (
        partial(write_labels, flat_labels(work.scene), as_values),
        {"PNG": [".png"], "TIFF": [".tif", ".tiff"]},
    )
    files.write_file(tr("Export Layout…"), kinds, f"{work.name}-labels.png", write)


def write_result(finished: Snapshot, path: Path, progress: Progress) -> None:
    write_picture(finished.result(progress), path)


def _write_layers(finished: Snapshot, path: Path, progress: Progress) -> None:
    from core_models.imaging.layers import Layer, write_layers  # psd-tools is slow to import.

    layers = [Layer(layer.name, layer.picture) for layer in reversed(finished.layers(progress, False))]
    write_layers(layers, finished.result(progress), path)
