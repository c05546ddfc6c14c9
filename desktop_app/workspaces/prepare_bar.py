"""The bar over the photo, for what comes before repair and colour. While cropping, it holds that tool's controls."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QFrame, QSizePolicy, QStackedWidget, QWidget

from core_models.errors import OutputError
from core_models.imaging import write_picture
from core_models.imaging.writing import FORMAT_SUFFIXES
from core_models.prepare.geometry import Geometry
from core_models.progress import Progress
from desktop_app.batch.splitting import print_name
from desktop_app.config.language import tr
from desktop_app.editors.photo import PhotoEditor
from desktop_app.snapshots.photo import PhotoSnapshot, is_negative
from desktop_app.snapshots.steps.tone import ToneStep
from desktop_app.widgets import dialogs
from desktop_app.widgets.controls import Slider, button, label, row, tool_button
from desktop_app.workspaces.workspace import FileAccess

_SHAPES = {"1:1": 1, "5:4": 5 / 4, "4:3": 4 / 3, "7:5": 7 / 5, "3:2": 3 / 2, "16:9": 16 / 9}
_STEPS_PER_DEGREE = 10


class PrepareBar(QFrame):
    tone_requested = Signal()

    def __init__(
        self, editor: PhotoEditor, files: FileAccess, crop: QAction, add_command: Callable[..., QAction]
    ) -> None:
        """`crop` chooses the crop tool, and `add_command` makes a command of the workspace."""
        super().__init__()
        self._editor, self._files, self._crop, prepare = editor, files, crop, editor.prepare
        turns = [
            add_command(tr("Rotate Left"), partial(prepare.turn, -1), "Ctrl+L", "rotate-left"),
            add_command(tr("Rotate Right"), partial(prepare.turn, 1), "Ctrl+R", "rotate-right"),
            add_command(tr("Flip Horizontally"), prepare.flip, "", "flip-horizontal"),
            add_command(tr("Flip Vertically"), partial(prepare.flip, True), "", "flip-vertical"),
        ]
        find = add_command(tr("Find Prints"), self._find_prints, "", "view-grid-outline")
        find.setToolTip(tr("Find, crop and straighten each print on this scan."))
        self._negative = add_command(tr("Negative"), prepare.toggle_negative, "Ctrl+Shift+I", "invert-colors")
        self._negative.setCheckable(True)
        tone = add_command(tr("Tone"), self._tone, "T", "tune-variant")
        tone.setToolTip(tr("Bring back a faded print's contrast and colours.") + " (T)")
        self._export = button(tr("Export All Prints…"), self._export_prints, "compact")
        commands = QWidget()
        named = [tool_button(each, with_text=True) for each in (find, self._negative, tone)]
        commands.setLayout(line := row(*named, None, spacing=2))
        line.setContentsMargins(0, 0, 0, 0)
        self._pages = QStackedWidget()  # Both have one height, so the photo stays where it is.
        self._pages.addWidget(commands)
        self._pages.addWidget(self._build_crop_controls())
        self.setObjectName("bar")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)  # It must not widen the window.
        self.setLayout(layout := row(*map(tool_button, turns), self._pages, self._export, spacing=2))
        layout.setContentsMargins(8, 2, 8, 2)
        layout.setStretchFactor(self._pages, 1)

    def refresh(self) -> None:
        prepare = self._editor.prepare
        self._negative.setChecked(is_negative(self._editor.document.steps))
        self._export.setVisible(len(prepare.prints) > 1)
        self._pages.setCurrentIndex(self._crop.isChecked())
        self._angle.show_value(round(prepare.geometry.angle * _STEPS_PER_DEGREE))
        with QSignalBlocker(self._shape):
            self._shape.setCurrentIndex([None, *_SHAPES.values()].index(prepare.shape))
        if len(prepare.prints) > 1:
            self._advice.setText(tr("{count} prints. Click one to work on it.", count=len(prepare.prints)))
        else:
            self._advice.setText(tr("Drag to crop. Right-drag along a level or upright line to straighten."))

    def _build_crop_controls(self) -> QWidget:
        prepare, widest = self._editor.prepare, 45 * _STEPS_PER_DEGREE

        def straighten(position: int) -> None:
            prepare.straighten(position / _STEPS_PER_DEGREE, self._angle.gesture)

        self._angle = Slider(tr("Straighten"), -widest, widest, "°", straighten, _STEPS_PER_DEGREE, True)
        self._angle.setFixedWidth(230)
        self._shape = QComboBox()
        self._shape.addItems([tr("Any shape"), *_SHAPES])
        self._shape.setAccessibleName(tr("Proportions"))
        self._shape.currentTextChanged.connect(lambda name: prepare.fix_shape(_SHAPES.get(name)))
        self._advice = label(style="note", wrap=True)
        self._advice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._advice.setFixedHeight(2 * self.fontMetrics().lineSpacing())
        whole = button(tr("Whole Scan"), lambda: prepare.crop_to(Geometry()))
        controls = QWidget()
        done = button(tr("Done"), self._editor.tool_done.emit, "primary")
        controls.setLayout(line := row(self._angle, self._shape, self._advice, whole, done, spacing=10))
        line.setStretchFactor(self._advice, 1)
        line.setContentsMargins(8, 0, 4, 0)
        return controls

    def _find_prints(self) -> None:
        self._crop.trigger()
        self._editor.prepare.find_prints()

    def _tone(self) -> None:
        self._editor.document.adjust(ToneStep)
        self.tone_requested.emit()

    def _export_prints(self) -> None:
        document = self._editor.document
        if folder := dialogs.ask_folder(self, tr("Export All Prints…")):
            is_tiff = document.original and document.original.suffix in FORMAT_SUFFIXES["tiff"]
            for part, photo in enumerate(self._editor.prepare.each_print()):
                path = folder / (print_name(document.name, part) + (".tif" if is_tiff else ".png"))
                self._files.export_to(path, photo, _write_new)


def _write_new(photo: PhotoSnapshot, path: Path, progress: Progress) -> None:
    """The user chose a folder, and was not asked about any file in it."""
    if path.exists():
        raise OutputError("{name} already exists; choose another folder.", name=path.name)
    write_picture(photo.result(progress), path)
