"""All of the window that an empty one does without. Only through this does it load numpy, OpenCV and the library."""

import dataclasses
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from desktop_app.canvas.viewport import Viewport
from desktop_app.config.language import tr
from desktop_app.config.preferences import Preferences
from desktop_app.editors.editor import Editor
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.painting import PaintingEditor
from desktop_app.editors.photo import PhotoEditor
from desktop_app.projects import samples
from desktop_app.projects.opening import PAINTING, Opened
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.window import clipboard
from desktop_app.window.beginnings import STARTER_TITLES
from desktop_app.window.export import flow
from desktop_app.window.files import Files
from desktop_app.window.queue.dialog import BatchDialog
from desktop_app.window.training import TrainingDialog
from desktop_app.window.workspace_stack import WorkspaceStack
from desktop_app.workspaces.colorize import ColorizeWorkspace
from desktop_app.workspaces.landscape import sheets
from desktop_app.workspaces.landscape.workspace import LandscapeWorkspace
from desktop_app.workspaces.painting import PaintingWorkspace
from desktop_app.workspaces.repair import RepairWorkspace
from desktop_app.workspaces.workspace import Workspace, image_kinds


class Workbench:
    """The editors, their files and the dialogs, with the commands that need them."""

    def __init__(self, window: QWidget, stack: WorkspaceStack, scheduler: Scheduler, preferences: Preferences) -> None:
        self._window, self._stack, self._scheduler = window, stack, scheduler
        self.photo_editor, self.landscape_editor = PhotoEditor(scheduler), LandscapeEditor(scheduler)
        self.painting_editor = PaintingEditor(scheduler)
        self.editors: list[Editor[Any]] = [self.photo_editor, self.landscape_editor, self.painting_editor]
        self.files = Files(window, scheduler, preferences, self.editors)
        self.viewports = photo_view, landscape_view, painting_view = [Viewport(window) for _ in self.editors]
        self._parts: dict[str, tuple[type[Workspace[Any]], Editor[Any], Viewport]] = {
            "colorize": (ColorizeWorkspace, self.photo_editor, photo_view),
            "repair": (RepairWorkspace, self.photo_editor, photo_view),
            "landscape": (LandscapeWorkspace, self.landscape_editor, landscape_view),
            "painting": (PaintingWorkspace, self.painting_editor, painting_view),
        }
        self._batch: BatchDialog | None = None
        self.training: TrainingDialog | None = None
        for editor in self.editors:
            editor.about_to_load.connect(partial(self.build_workspaces, editor))
            editor.changed.connect(stack.changed)
        self.files.opened.connect(stack.switch_to)
        self.files.asking_about.connect(stack.show_editor)

    def make_workspace(self, task: str) -> Workspace[Any]:
        kind, editor, viewport = self._parts[task]
        return kind(editor, viewport, self.files)

    def build_workspaces(self, editor: Editor[Any]) -> None:
        for task, (_, shown, _) in self._parts.items():
            if shown is editor:
                self._stack.workspace(task)

    @property
    def batch(self) -> BatchDialog:
        self._batch = self._batch or BatchDialog(self._window, self.files, self.photo_editor, self.landscape_editor)
        return self._batch

    @property
    def is_batch_running(self) -> bool:
        return self._batch is not None and self._batch.is_running

    def shut_down(self) -> None:
        """Call once the scheduler has stopped."""
        if self._batch:
            self._batch.shut_down()
        if self.training:
            self.training.stop()
        self.files.recovery.close()

    def open_sample(self, task: str) -> None:
        sample = samples.grey_photo if task == "colorize" else samples.scratched_photo
        self.files.open_with(partial(sample, tr("sample")))

    def open_starter(self, key: str, name: str) -> None:
        self.files.open_with(partial(samples.starter_scene, key, name))

    def open_blank(self, width: int, height: int) -> None:
        if sheets.fits(self.landscape_editor, width, height):
            self.files.open_with(partial(samples.blank_canvas, tr("landscape"), width, height))

    def choose_blank(self) -> None:
        if size := sheets.ask_size(self._window):
            self.open_blank(*size)

    def choose_painting(self) -> None:
        if path := self.files.choose_input(tr("From a Painting…"), image_kinds()):
            self.files.open(path, PAINTING)

    def open_image(self, image: QImage) -> None:
        self.files.open_with(partial(clipboard.open_image, image, tr("Pasted picture"), self._stack.task))

    def copy(self) -> None:
        if not self._stack.front.copy_selection():
            job = partial(clipboard.result_image, self._stack.editor().document.snapshot(), self._scheduler.engines)
            self._scheduler.submit(Lane.MODELS, job, QApplication.clipboard().setImage, tr("Copying…"), "copy")

    def export(self, *scale: int) -> None:
        if export := self._stack.front.export_flow:
            export(*scale)
        elif self._stack.front.confirm_export():
            self._run_on_photo(flow.export_photo)

    def save_recipe(self) -> None:
        self._run_on_photo(flow.save_recipe)

    def edit_caption(self) -> None:
        self._run_on_photo(flow.edit_caption)

    def show_training(self) -> None:
        if not self.training:
            self.training = TrainingDialog(self._window, self.files.preferences, self._scheduler)
            self.training.chosen.connect(self._use_style)
        self.training.show()
        self.training.raise_()

    def _run_on_photo(self, command: flow.Command) -> None:
        if self._stack.editor() is self.photo_editor:
            command(self._window, self.files, self.photo_editor)

    def _use_style(self, weights: Path) -> None:
        self.files.remember_weights(weights)
        self._stack.switch_to("landscape")
        if (editor := self.landscape_editor).has_document:
            if (document := editor.document).scene.manner:
                document.choose_style(document.settings.style)  # A style from pictures would hide the new brush.
            editor.use_model("landscape", str(weights))
        else:
            self.files.open_with(partial(_starter_scene_in, weights))


def _starter_scene_in(weights: Path) -> Opened:
    key, title = next(iter(STARTER_TITLES.items()))
    opened = samples.starter_scene(key, tr(title))
    return dataclasses.replace(opened, snapshot=replace(opened.snapshot, models={"landscape": str(weights)}))
