"""From a file or a picture to the snapshot that a workspace starts with."""

from dataclasses import dataclass
from pathlib import Path

from core_models.colorize.rendering import has_real_colour
from core_models.errors import InputError
from core_models.imaging import Picture, count_pages, read_picture
from core_models.landscape.label_maps import labels_of, read_labels
from desktop_app.projects.files import ProjectFile
from desktop_app.projects.openraster import SUFFIX
from desktop_app.snapshots.landscape import LandscapeSnapshot
from desktop_app.snapshots.painting import PaintingSnapshot
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.snapshot import Original, Snapshot
from desktop_app.snapshots.steps.color import ColorStep

PAINTING = "painting"
"""The task of a real painting that is to be edited."""


@dataclass(frozen=True)
class SeveralPages:
    count: int


@dataclass(frozen=True, eq=False)
class Opened:
    snapshot: Snapshot
    task: str
    """The workspace to show it in."""
    project: ProjectFile | None = None
    would_lose_color: bool = False
    is_unsaved: bool = False
    """No file holds it."""


class NotALabelMapError(InputError):
    pass


def open_file(path: Path, task: str | None, page: int | None = None) -> Opened | SeveralPages:
    """A project opens in its own workspace. An image opens in `task`'s, or with None where it seems to belong."""
    if path.suffix.lower() == SUFFIX:
        return open_project(path)
    count = count_pages(path)
    if page is None and count > 1:
        return SeveralPages(count)
    page = page or 0
    name = path.stem if count == 1 else f"{path.stem}-p{page + 1}"
    return open_picture(read_picture(path, page), name, task, path, page)


def open_project(path: Path) -> Opened:
    project = ProjectFile(path)
    snapshot = project.read()
    if not isinstance(snapshot, PhotoSnapshot):
        return Opened(snapshot, snapshot.kind, project)
    is_colorized = any(isinstance(step, ColorStep) for step in snapshot.steps)
    return Opened(snapshot, "colorize" if is_colorized and not snapshot.mask else "repair", project)


def open_picture(picture: Picture, name: str, task: str | None, path: Path | None = None, page: int = 0) -> Opened:
    original = Original.of(path) if path else None
    if task == PAINTING:
        return Opened(PaintingSnapshot.of(picture, name, original), task)
    if task == "landscape" or (task is None and has_real_colour(picture)):
        try:
            labels = read_labels(path, page) if path else labels_of(picture, name)  # Only a file has palette indices.
            return Opened(LandscapeSnapshot.unpainted(name, labels, original), "landscape")
        except InputError as error:
            if task:
                raise NotALabelMapError(error.template, **error.values) from error
    if task == "repair":
        return Opened(PhotoSnapshot(name=name, original=original, source=picture), task)
    photo = PhotoSnapshot(name=name, original=original, source=picture, steps=(ColorStep(),))
    return Opened(photo, "colorize", would_lose_color=has_real_colour(picture))
