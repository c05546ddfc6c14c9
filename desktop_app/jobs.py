"""What the window asks of the worker. Each job ends with the worker's two arguments; `partial` binds the rest."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from core_models.bounds import Bounds
from core_models.colorize.rendering import ColorField, has_real_colour, render
from core_models.colorize.settings import ColorSettings
from core_models.errors import InputError, ModelError
from core_models.imaging import Picture, count_pages, read_picture, write_picture
from core_models.landscape.label_maps import labels_of, painting_picture, trace_painting
from core_models.landscape.settings import PaintSettings
from core_models.progress import Progress
from core_models.repair.frame import Frame
from desktop_app.engines import Engines
from desktop_app.projects.files import read_project, write_project
from desktop_app.projects.openraster import SUFFIX
from desktop_app.projects.snapshots import ColorizeSnapshot, LandscapeSnapshot, RepairSnapshot, Snapshot
from desktop_app.pyramid import Pyramid
from desktop_app.tiles import Tiles

PREVIEW_SIDE = 1100
_REFERENCE_SIDE = 512


@dataclass(frozen=True)
class SeveralPages:
    count: int


@dataclass(frozen=True, eq=False)
class Opened:
    snapshot: Snapshot
    has_colour: bool = False
    is_unsaved: bool = False
    """No file holds it."""


class NotALabelMapError(InputError):
    pass


def open_file(
    path: Path, task: str | None, page: int | None, engines: Engines, progress: Progress
) -> Opened | SeveralPages:
    """A project opens in its own workspace. An image opens in `task`'s, or with None where it seems to belong."""
    if path.suffix.lower() == SUFFIX:
        return Opened(read_project(path))
    count = count_pages(path)
    if page is None and count > 1:
        return SeveralPages(count)
    page = page or 0
    name = path.stem if count == 1 else f"{path.stem}-p{page + 1}"
    return open_picture(read_picture(path, page), name, path, task, engines, progress)


def open_picture(
    picture: Picture, name: str, path: Path | None, task: str | None, engines: Engines, progress: Progress
) -> Opened:
    source_path, file_name = (str(path.absolute()), path.name) if path else (None, name)
    if task == "trace":
        return Opened(LandscapeSnapshot.unpainted(name, trace_painting(picture, file_name), source_path))
    if task == "landscape" or (task is None and has_real_colour(picture)):
        try:
            return Opened(LandscapeSnapshot.unpainted(name, labels_of(picture, file_name), source_path))
        except InputError as error:
            if task:
                raise NotALabelMapError(error.template, **error.values) from error
    if task == "repair":
        empty = Tiles(Bounds.of(picture.pixels))
        return Opened(
            RepairSnapshot(
                name=name, source_path=source_path, source=picture, repaired=picture, mask=empty, invented=empty
            )
        )
    snapshot = ColorizeSnapshot(name=name, source_path=source_path, source=picture, settings=ColorSettings())
    return Opened(snapshot, has_real_colour(picture))


def open_unsaved(
    picture: Picture, name: str, path: Path | None, task: str, engines: Engines, progress: Progress
) -> Opened:
    return replace(open_picture(picture, name, path, task, engines, progress), is_unsaved=True)


def save_project(snapshot: Snapshot, path: Path, engines: Engines, progress: Progress) -> None:
    with suppress(ModelError):  # The work must be saved even where its model cannot be had.
        snapshot = snapshot.finished(engines, progress)
    write_project(snapshot, path, progress)


def export(snapshot: Snapshot, path: Path, enlargement: int, engines: Engines, progress: Progress) -> None:
    snapshot = snapshot.finished(engines, progress)
    if isinstance(snapshot, LandscapeSnapshot):
        write_picture(painting_picture(snapshot.painting, snapshot.painted_by, enlargement), path)
    else:
        write_picture(snapshot.result(progress), path)


def for_screen(picture: Picture, engines: Engines, progress: Progress) -> tuple[Pyramid, Picture]:
    """Also the small copy on which Colorize previews."""
    return Pyramid.of(picture), picture.shrunk(PREVIEW_SIDE)


def for_comparing(source: Picture, repaired: Picture, engines: Engines, progress: Progress) -> tuple[Pyramid, Pyramid]:
    before = Pyramid.of(source)
    return before, before.copy() if repaired is source else Pyramid.of(repaired)


def colorize(
    snapshot: ColorizeSnapshot, shown: Picture, engines: Engines, progress: Progress
) -> tuple[ColorField, Pyramid]:
    field = snapshot.finished(engines, progress).field
    assert field is not None
    return field, Pyramid.of(render(shown, field, progress))


def suggest(picture: Picture, x: int, y: int, model: str | None, engines: Engines, progress: Progress) -> list[str]:
    return engines.colorizer(model).suggestions(picture, x, y)


def read_reference(path: Path, engines: Engines, progress: Progress) -> Picture:
    reference = Picture(read_picture(path).shrunk(_REFERENCE_SIDE).srgb8())
    if not has_real_colour(reference):
        raise InputError("{name} has no colours to take; choose a colour photo.", name=path.name)
    return reference


def find_faces(picture: Picture, mask: Tiles, model: str | None, engines: Engines, progress: Progress) -> list[Frame]:
    """All that can be found in the whole photo, and closer looks around the mask."""
    repairer, hole = engines.repairer(model), mask.dense()
    near = repairer.find_faces(picture, hole, progress) if mask.held else []
    others = repairer.find_faces(picture, hole, progress, mask.bounds)
    return near + [face for face in others if not any(face.overlaps(other) for other in near)]


def repair(
    picture: Picture,
    mask: Tiles,
    faces: tuple[Frame, ...] | None,
    model: str | None,
    engines: Engines,
    progress: Progress,
) -> Picture:
    return engines.repairer(model).repair(picture, mask.dense(), faces, progress)


def paint(
    labels: np.ndarray, settings: PaintSettings, part: Bounds, model: str | None, engines: Engines, progress: Progress
) -> tuple[np.ndarray, str]:
    landscaper = engines.landscaper(model)
    return landscaper.paint(labels, settings, part, progress), landscaper.model.name
