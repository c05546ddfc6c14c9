"""The menu's commands for handing a photo over."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec
from PySide6.QtWidgets import QWidget

from core_models.imaging.metadata.caption import Caption, read_caption
from desktop_app.batch.recipes import RECIPE_SUFFIX, Recipe, write_recipe
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.steps.step import Stage
from desktop_app.widgets import dialogs
from desktop_app.window.export.dialog import CaptionDialog, ExportDialog
from desktop_app.window.export.products import INVENTED, SharingSettings
from desktop_app.window.files import Files

Command = Callable[[QWidget, Files, PhotoEditor], None]
_SHARING = "sharing"


def export_photo(window: QWidget, files: Files, editor: PhotoEditor) -> None:
    """Ask what to export and where to, and write it."""
    document, settings = editor.document, SharingSettings()
    if document.mask.tiles.held:
        question = tr("What you have brushed is not repaired yet.")
        if (answer := dialogs.ask(window, question, tr("Repair and Export"), tr("Export as It Is"))) is None:
            return
        if answer == 0:
            editor.repair()
    with suppress(msgspec.DecodeError):  # None are remembered yet.
        settings = msgspec.json.decode(files.preferences.get(_SHARING), type=SharingSettings)
    has_repairs = any(step.stage is Stage.RETOUCH for step in document.snapshot().shown_steps)
    dialog = ExportDialog(window, _caption_of(document), settings, [] if has_repairs else [INVENTED])
    if _run(dialog, document):
        product, settings, photo = dialog.product, dialog.settings, document.snapshot()
        files.preferences.set(_SHARING, msgspec.json.encode(settings).decode())
        files.saver.export(photo, product.file_name(photo), partial(product.write, settings), product.kinds)


def edit_caption(window: QWidget, files: Files, editor: PhotoEditor) -> None:
    _run(CaptionDialog(window, _caption_of(editor.document), tr("Caption, Credit and Date"), tr("OK")), editor.document)


def save_recipe(window: QWidget, files: Files, editor: PhotoEditor) -> None:
    if not (recipe := Recipe.of(editor.document.snapshot())).steps:
        files.noticed.emit(tr("This photo has no step that would hold for other photos."), [])
        return
    name, kinds = f"{editor.document.name}-recipe{RECIPE_SUFFIX}", {tr("Recipes"): [RECIPE_SUFFIX]}
    files.write_file(tr("Save Recipe…"), kinds, name, partial(write_recipe, recipe))


def _caption_of(document: PhotoDocument) -> Caption:
    return document.caption or read_caption(document.source.metadata)


def _run(dialog: CaptionDialog, document: PhotoDocument) -> bool:
    """Return whether the user accepted. If so, a changed caption goes into the document as one undo step."""
    is_accepted = bool(dialog.exec())
    dialog.deleteLater()
    if is_accepted and dialog.caption != _caption_of(document):
        document.change(caption=dialog.caption)
    return is_accepted
